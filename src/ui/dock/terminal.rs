//! The terminals: each has its scrollback, and the prompt below that.

use super::prompt::press_key;
use crate::phrase::tr;
use crate::say;
use crate::shell::Stream;
use crate::ui::hooks::{focus, scroll_to_start, use_scrolling};
use crate::ui::store::use_store;
use crate::ui::widgets::{aria, button, each, flag, icon, remark, words};
use crate::ui::{Props, browser};
use crate::workspace::page::{Action, TerminalAction};
use crate::workspace::view::dock::{PaneView, TerminalView};
use crate::workspace::{Line, Pane};
use yew::prelude::*;

#[function_component]
pub(super) fn Terminals(Props { view }: &Props<TerminalView>) -> Html {
    let onclick = use_store().on_click(Action::Terminal(TerminalAction::ToggleSplit));
    let label = tr("Second terminal");
    html! {
        <div class="terminals" hidden={!view.is_shown}>
            { each(&view.panes, &|pane| html! { <Terminal key={pane.pane as usize} view={pane.clone()} /> }) }
            <button class="plain" aria-label={label.clone()} title={label} aria-pressed={aria(view.panes.len() > 1)} {onclick}>
                { icon("split") }
            </button>
        </div>
    }
}

#[function_component]
fn Terminal(Props { view }: &Props<PaneView>) -> Html {
    let (store, pane) = (use_store(), view.pane);
    // Its column is reversed, so its start is the latest output.
    let node = use_scrolling((view.lines.len(), view.lines.last().cloned()), Callback::from(scroll_to_start));
    let prompt = store.prompt(pane).clone();
    let focus_prompt = Callback::from(move |_| {
        if !browser::has_selection() {
            focus(prompt.cast());
        }
    });
    let onkeydown = {
        let store = store.clone();
        Callback::from(move |event| press_key(&store, pane, &event))
    };
    let (id, name, prompt_name, greeting) = match pane {
        Pane::First => (
            "prompt",
            tr("Terminal"),
            tr("Command"),
            say!(
                "Try `kubectl get pods`, or paste the commands of any tutorial. `help` lists what there is, and Tab completes."
            ),
        ),
        Pane::Second => (
            "second-prompt",
            tr("Output of the second terminal"),
            tr("Command in the second terminal"),
            say!("Leave `kubectl get pods -w` running here while you type in the other."),
        ),
    };
    html! {
        <div ref={node} class="panel terminal" onclick={focus_prompt}>
            <div>
                <div role="log" aria-label={name}>{ remark(&greeting) }{ each(&view.lines, &line) }</div>
                <div class="prompt" data-prompt={view.prompt.clone()} data-busy={flag(view.busy.is_some())}>
                    <textarea
                        ref={store.prompt(pane)}
                        {id}
                        aria-label={prompt_name}
                        rows="1"
                        spellcheck="false"
                        autocapitalize="off"
                        autocomplete="off"
                        {onkeydown}
                    />
                    if let Some(doing) = &view.busy {
                        <span class="busy">
                            { words(doing) }
                            { button(&store, tr("Stop (Ctrl-C)"), TerminalAction::Interrupt.in_pane(pane)) }
                        </span>
                    }
                </div>
            </div>
        </div>
    }
}

fn line(line: &Line) -> Html {
    let (class, text) = match line {
        Line::Command(command) => (Some("typed"), command),
        Line::InContainer { prompt, line } => {
            return html! { <pre class="typed" data-prompt={prompt.clone()}>{ line.clone() }</pre> };
        }
        Line::Output(Stream::Out, text) => (None, text),
        Line::Output(Stream::Error, text) => (Some("stderr"), text),
        Line::Output(Stream::Hint, text) => (Some("hint"), text),
    };
    html! { <pre {class}>{ text.clone() }</pre> }
}
