//! The editor's tabs, the place where CodeMirror goes, and Apply with what it would do.

use super::hooks::{use_value, use_window_event, value_of};
use super::store::{Store, use_store};
use super::widgets::{button, each, flag, icon_button, paragraph, plain, small_button, span, words};
use super::{Props, browser};
use crate::phrase::tr;
use crate::say;
use crate::value::Text;
use crate::workspace::page::{Action, EditorAction};
use crate::workspace::view::editor::{ApplyView, EditorView, Verdict};
use wasm_bindgen_futures::spawn_local;
use web_sys::Element;
use yew::prelude::*;

#[function_component]
pub(super) fn Editor(Props { view }: &Props<EditorView>) -> Html {
    let store = &use_store();
    let edit = |symbol, label, action| icon_button(store, symbol, label, Action::Editor(action));
    let tab = |name: &Text| {
        html! {
            <span class="tab" data-open={flag(view.open_file.as_ref() == Some(name))}>
                { button(store, name.clone(), Action::Editor(EditorAction::Select(name.clone()))) }
                { edit("close", plain(&say!("Close {name}", name)), EditorAction::Close(name.clone())) }
            </span>
        }
    };
    html! {
        <section class="source" role="region" aria-label={tr("Editor")} hidden={!view.is_shown}>
            <div class="tabs">
                <div class="files">{ each(&view.files, &tab) }</div>
                if let Some(name) = &view.closed_file {
                    { edit("reset", plain(&say!("Reopen {name}", name)), EditorAction::Reopen) }
                }
                { edit("plus", tr("New file"), EditorAction::New) }
                { icon_button(store, "open", tr("Open files"), Action::ChooseFiles(None)) }
            </div>
            <TextArea plain_text={view.plain_text.clone()} is_shown={view.is_shown} />
            { apply_bar(store, &view.apply) }
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct TextAreaProps {
    plain_text: Option<Text>,
    is_shown: bool,
}

/// A plain text area until CodeMirror has come. That is fetched once it would be seen, and after a failure again when
/// the user goes into the text area or comes online.
#[function_component]
fn TextArea(TextAreaProps { plain_text, is_shown }: &TextAreaProps) -> Html {
    let (store, parent, attempt) = (use_store(), use_node_ref(), use_state(|| 0_usize));
    let area = use_value(plain_text.clone().unwrap_or_default().into(), 0);
    {
        let (store, parent, area) = (store.clone(), parent.clone(), area.clone());
        use_effect_with((*is_shown && plain_text.is_some(), *attempt), move |(is_wanted, _)| {
            if let Some(parent) = parent.cast().filter(|_| *is_wanted) {
                spawn_local(mount(store, parent, area));
            }
        });
    }
    let try_again = Callback::from(move |_: Event| attempt.set(*attempt + 1));
    use_window_event("online", try_again.clone());
    let oninput = store.callback(|event: InputEvent| {
        Action::Editor(EditorAction::Write { name: Text::default(), text: value_of(&event).into() })
    });
    html! {
        <div class="text">
            if plain_text.is_some() {
                <textarea
                    ref={area}
                    aria-label={tr("File")}
                    title={tr("File")}
                    spellcheck="false"
                    {oninput}
                    onfocus={try_again.reform(FocusEvent::into)}
                />
            }
            <div ref={parent} id="editor" />
        </div>
    }
}

async fn mount(store: Store, parent: Element, area: NodeRef) {
    if browser::mount_editor(parent).await.is_truthy() {
        let has_focus = area.cast::<Element>().is_some_and(|area| area.matches(":focus").unwrap_or(false));
        store.dispatch(Action::Editor(EditorAction::Loaded));
        if has_focus {
            store.dispatch(Action::Editor(EditorAction::GoToLine(usize::MAX)));
        }
    }
}

fn apply_bar(store: &Store, view: &ApplyView) -> Html {
    let verdict = match &view.verdict {
        Verdict::Error { advice, line, fix } => html! {
            <p class="error">
                <button class="link" onclick={store.on_click(Action::Editor(EditorAction::GoToLine(*line)))}>
                    { words(advice) }
                </button>
                { fix.map(|index| small_button(store, tr("Fix"), Action::Editor(EditorAction::Fix(index)))) }
            </p>
        },
        Verdict::NoEffect(why) => paragraph(why),
        Verdict::Effects(effects) => html! { <p class="effect">{ each(effects, &span) }</p> },
    };
    let onclick = store.on_click(Action::Editor(EditorAction::Apply));
    html! {
        <div class="apply">
            <button title="Ctrl+Enter" data-primary={flag(view.is_next)} disabled={!view.is_possible} {onclick}>
                { plain(&view.label) }
            </button>
            { verdict }
        </div>
    }
}
