//! The terminal: its scrollback, and the prompt below that.

use super::prompt::press_key;
use crate::phrase::tr;
use crate::say;
use crate::shell::Stream;
use crate::ui::hooks::{focus, scroll_to_start, use_scrolling};
use crate::ui::store::use_store;
use crate::ui::widgets::{button, each, flag, remark, words};
use crate::ui::{Props, browser};
use crate::workspace::Line;
use crate::workspace::page::{Action, TerminalAction};
use crate::workspace::view::dock::TerminalView;
use yew::prelude::*;

#[function_component]
pub(super) fn Terminal(Props { view }: &Props<TerminalView>) -> Html {
    let store = use_store();
    // Its column is reversed, so its start is the latest output.
    let node = use_scrolling((view.lines.len(), view.lines.last().cloned()), Callback::from(scroll_to_start));
    let prompt = store.prompt().clone();
    let focus_prompt = Callback::from(move |_| {
        if !browser::has_selection() {
            focus(prompt.cast());
        }
    });
    let onkeydown = {
        let store = store.clone();
        Callback::from(move |event| press_key(&store, &event))
    };
    let greeting = say!(
        "Try `kubectl get pods`, or paste the commands of any tutorial. `help` lists what there is, and Tab completes."
    );
    html! {
        <div ref={node} class="panel terminal" data-used={flag(view.is_used)} hidden={!view.is_shown} onclick={focus_prompt}>
            <div>
                <div role="log" aria-label={tr("Terminal")}>{ remark(&greeting) }{ each(&view.lines, &line) }</div>
                <div class="prompt" data-prompt={view.prompt.clone()} data-busy={flag(view.busy.is_some())}>
                    <textarea
                        ref={store.prompt()}
                        id="prompt"
                        aria-label={tr("Command")}
                        rows="1"
                        spellcheck="false"
                        autocapitalize="off"
                        autocomplete="off"
                        {onkeydown}
                    />
                    if let Some(doing) = &view.busy {
                        <span class="busy">
                            { words(doing) }
                            { button(&store, tr("Stop (Ctrl-C)"), Action::Terminal(TerminalAction::Interrupt)) }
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
        Line::Output(Stream::Out, text) => (None, text),
        Line::Output(Stream::Error, text) => (Some("stderr"), text),
        Line::Output(Stream::Hint, text) => (Some("hint"), text),
    };
    html! { <pre {class}>{ text.clone() }</pre> }
}
