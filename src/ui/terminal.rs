//! The terminal: its scrollback, and the keys of its prompt.

use super::widgets::{Element, button, tag};
use super::{Page, driver, update};
use crate::phrase::tr;
use crate::say;
use crate::shell::{Chunk, Stream, WaitMode, complete, what_is_missing};
use crate::workspace::Line;

/// Earlier commands, for the up and down arrows.
#[derive(Default)]
pub struct Recall {
    lines: Vec<String>,
    /// How far back the prompt is, and what had been typed before going there.
    depth: usize,
    draft: String,
}

pub fn view(page: &Page) -> Element {
    let playground = &page.playground;
    let line = |line: &Line| match line {
        Line::Command(command) => tag("pre.typed").text(command),
        Line::Output(stream, text) => tag(["pre", "pre.stderr", "pre.hint"][*stream as usize]).text(text),
    };
    let greeting = say!(
        "Try `kubectl get pods`, or paste the commands of any tutorial. `help` lists what there is, and Tab completes."
    );
    let prompt =
        tag("textarea").attribute("id", "prompt").attribute("aria-label", &tr("Command")).attribute("rows", "1");
    let prompt =
        prompt.attribute("spellcheck", "false").attribute("autocapitalize", "off").attribute("autocomplete", "off");
    let busy = playground.wait_mode().map(|mode| {
        let doing = match mode {
            WaitMode::Hurried | WaitMode::Paced => say!("Running the cluster…"),
            WaitMode::Watching => say!("Watching. Step or Play to see changes."),
            WaitMode::Editing => say!("Waiting for Save in the editor."),
        };
        tag("span.busy").phrase(&doing).child(button(&tr("Stop (Ctrl-C)")).on_click(|page| page.playground.interrupt()))
    });
    let log = tag("div")
        .attribute("role", "log")
        .attribute("aria-label", &tr("Terminal"))
        .child(tag("p.muted").phrase(&greeting))
        .children(playground.terminal.iter().map(line));
    let prompt = tag("div.prompt").flag("data-busy", busy.is_some()).child(prompt).maybe(busy);
    tag("div.panel.terminal")
        .flag("data-used", !page.recall.lines.is_empty())
        .child(tag("div").child(log).child(prompt))
}

/// Starts a command line, once the page has what that needs.
pub fn submit(line: String) {
    wasm_bindgen_futures::spawn_local(async move {
        driver::prepare_for(&line).await;
        update(|page| page.playground.submit(line.trim_end()));
    });
}

/// Handles Enter, Tab, an arrow or Ctrl-C at the prompt, and returns the prompt's new text.
pub fn handle_key(key: String, text: String) -> String {
    update(|Page { playground, recall, .. }| match key.as_str() {
        "Enter" if what_is_missing(&text).is_some() => text + "\n",
        "Enter" => {
            recall.depth = 0;
            recall
                .lines
                .extend(Some(text.clone()).filter(|line| !line.trim().is_empty() && recall.lines.last() != Some(line)));
            submit(text);
            String::new()
        }
        "Tab" => {
            let completion = complete(&playground.session, &text);
            if completion.line == text && !completion.choices.is_empty() {
                playground.print(vec![Chunk { stream: Stream::Hint, text: completion.choices.join("  ") }]);
            }
            completion.line
        }
        "ArrowUp" | "ArrowDown" => {
            if recall.depth == 0 {
                recall.draft = text;
            }
            recall.depth = if key == "ArrowUp" {
                (recall.depth + 1).min(recall.lines.len())
            } else {
                recall.depth.saturating_sub(1)
            };
            recall.lines.get(recall.lines.len() - recall.depth).unwrap_or(&recall.draft).clone()
        }
        _ => {
            playground.interrupt();
            String::new()
        }
    })
}
