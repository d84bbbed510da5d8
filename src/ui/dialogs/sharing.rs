//! The Share and Embed dialogs.

use crate::phrase::{Phrase, tr};
use crate::say;
use crate::ui::Props;
use crate::ui::store::{Store, use_store};
use crate::ui::widgets::{Select, button, checkbox, each, icon, plain, primary_button, remark, section, span};
use crate::value::Text;
use crate::workspace::page::{Action, DialogAction, Export};
use crate::workspace::panels::Panel;
use crate::workspace::saving::FileKind;
use crate::workspace::view::dialogs::{CopyableView, EmbedView, ShareView};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

pub(super) fn share(store: &Store, view: &ShareView) -> Html {
    let about = say!(
        "The link holds the files, the commands and step {position}, so everyone sees the same pods. No server gets any of it.",
        position = view.position
    );
    let export = |label: Text, export: Export| {
        let onclick = store.on_click(Action::Dialog(DialogAction::Export(export)));
        let disabled = export == Export::Chart && !view.has_chart;
        html! { <button title={export.file_name()} {disabled} {onclick}>{ label }</button> }
    };
    let files = html! {
        <div class="actions">
            { export(tr("Export the work"), Export::Work) }
            { export(tr("Export a transcript"), Export::Transcript) }
            { export(tr("Export the chart"), Export::Chart) }
            { button(store, tr("Import a file"), Action::ChooseFiles(Some(FileKind::Work))) }
        </div>
    };
    html! {
        <div>
            { remark(&about) }
            { each(&view.warnings, &warning) }
            <Copyable view={view.link.clone()} />
            { section(tr("Files"), files) }
        </div>
    }
}

pub(super) fn embed(store: &Store, view: &EmbedView) -> Html {
    let mut starts = vec![tr("Start at this step")];
    starts.extend(view.file.as_ref().map(|name| plain(&say!("Start by applying {name}", name))));
    let on_choose = store.callback(|index| Action::Dialog(DialogAction::StartFromFile(index == 1)));
    let panel = |panel: &Panel| {
        checkbox(store, panel.title(), view.panels.has(*panel), Action::Dialog(DialogAction::TogglePanel(*panel)))
    };
    html! {
        <div>
            { view.warning.as_ref().map(warning) }
            <div class="actions">
                <Select label={tr("Start")} options={starts} chosen={usize::from(view.starts_from_file)} {on_choose} />
                { checkbox(store, tr("Play by itself"), view.autoplays, Action::Dialog(DialogAction::ToggleAutoplay)) }
            </div>
            { section(tr("Panels"), html! { <div class="actions">{ each(&Panel::ALL, &panel) }</div> }) }
            { section(tr("One tag"), html! { <Copyable view={view.element.clone()} /> }) }
            { section(tr("Or a plain iframe, at this step"), html! { <Copyable view={view.frame.clone()} /> }) }
        </div>
    }
}

fn warning(words: &Phrase) -> Html {
    html! { <p class="obstacle" role="alert">{ icon("flag") }{ span(words) }</p> }
}

#[function_component]
fn Copyable(Props { view }: &Props<CopyableView>) -> Html {
    let (store, area) = (&use_store(), use_node_ref());
    // Where the page may not use the clipboard, the user can.
    use_effect_with((area.clone(), view.copied == Some(false)), |(area, has_failed)| {
        if let Some(area) = area.cast::<HtmlTextAreaElement>().filter(|_| *has_failed) {
            area.select();
        }
    });
    let copy = Action::Dialog(DialogAction::Copy { field: view.field, text: view.text.to_string() });
    let status = view.copied.map(|has_worked| if has_worked { tr("Copied") } else { tr("Press Ctrl+C") });
    let label = plain(&view.label);
    html! {
        <div class="copyable">
            <textarea ref={area} id={view.field} aria-label={label.clone()} title={label} readonly=true value={view.text.clone()} />
            <div>
                { primary_button(store, tr("Copy"), copy, view.is_primary) }
                <p class="muted" role="status">{ status.unwrap_or_default() }</p>
            </div>
        </div>
    }
}
