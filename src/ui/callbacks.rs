//! What the JavaScript side can ask of the page, and the steps that the page reports to it.
//! The type `Page` in `static/page/page.js` describes each callback.

use super::{PAGE, Page, browser, driver, editor, lesson, opening, terminal, update};
use crate::map;
use crate::phrase::{Phrase, set_language};
use crate::value::yaml::decode_bytes;
use crate::value::{Value, json};
use crate::workspace::saving;
use std::cell::Cell;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

/// Of a longer jump forward, only the last steps are reported.
const MOST_REPORTED: usize = 1000;

const NAMES: [&str; 11] =
    ["press", "notify", "withdraw", "configure", "speak", "type", "edit", "suggest", "snapshot", "exec", "open"];

thread_local! {
    /// The work and the position that were last reported.
    static REPORTED: Cell<(usize, usize)> = const { Cell::new((usize::MAX, 0)) };
}

fn as_json(value: &Value) -> JsValue {
    json::compact(value).into()
}

fn answer(name: &str, first: String, second: String) -> JsValue {
    match name {
        "press" => update(|page| press(page, &first)),
        "notify" => update(|page| page.playground.notice = Some(Phrase::verbatim(&first))),
        "withdraw" => update(|page| _ = page.playground.notice.take_if(|notice| notice.to_string() == first)),
        "configure" => update(|page| page.configure(page.layout.is_embedded, &first)),
        "speak" => update(|page| speak(page, &first)),
        "edit" => editor::edit(&first, &second),
        "type" => return terminal::handle_key(first, second).into(),
        "suggest" => return editor::suggest(first, second).into(),
        "snapshot" => return as_json(&PAGE.with_borrow(snapshot)),
        "exec" => return future_to_promise(exec(first)).into(),
        _ => return future_to_promise(open(first)).into(),
    }
    JsValue::UNDEFINED
}

async fn exec(line: String) -> Result<JsValue, JsValue> {
    let reply = driver::exec(&line).await;
    Ok(as_json(&map! {"output": reply.output, "status": reply.status}))
}

async fn open(request: String) -> Result<JsValue, JsValue> {
    Ok(opening::open(json::parse(&request).unwrap_or_default()).await.into())
}

pub fn connect() {
    for name in NAMES {
        let callback = move |first: Option<String>, second: Option<String>| {
            answer(name, first.unwrap_or_default(), second.unwrap_or_default())
        };
        browser::register(name, Closure::<dyn Fn(_, _) -> JsValue>::new(callback).into_js_value());
    }
    let open_file =
        |name: String, bytes: Vec<u8>, purpose: String| opening::open_file(&name, &decode_bytes(&bytes), &purpose);
    browser::register("openFile", Closure::<dyn Fn(String, Vec<u8>, String)>::new(open_file).into_js_value());
    browser::connect();
}

fn press(page: &mut Page, action: &str) {
    match action {
        "step" => driver::step(page),
        "back" => driver::back(page),
        "play" => driver::toggle_play(page),
        "autoplay" => page.playground.is_playing = true,
        "start" | "end" if page.comparison.is_some() => {}
        "start" => page.playground.seek(0),
        "end" => page.playground.seek(usize::MAX),
        "apply" => page.playground.apply(),
        "editor-loaded" => page.has_editor = true,
        "on-screen" | "off-screen" => page.is_off_screen = action == "off-screen",
        "saved" | "unsaved" => page.is_unsaved = action == "unsaved",
        "saved-changed" => {}
        "close-menu" => page.menu = None,
        "close-dialog" => page.dialog = None,
        _ => (page.playground.selected, page.menu) = (None, None),
    }
}

fn speak(page: &mut Page, catalogue: &str) {
    set_language(catalogue);
    editor::forget_shown();
    lesson::translate(page);
}

/// The work, and what the list of saved work shows of it.
pub fn snapshot(page: &Page) -> Value {
    let playground = &page.playground;
    let title =
        playground.title().map(|title| title.to_string().into()).or(playground.file().map(|file| file.name.clone()));
    map! {
        "serial": playground.serial,
        "title": title.unwrap_or_default(),
        "position": playground.session.sim.position(),
        "hasOwnWork": playground.journal.has_own_work(&playground.session),
        "work": saving::encode(playground),
    }
}

/// Tells an embedding page of each step since the last call or, after going back, of the step that is now shown.
pub fn report_steps(page: &Page) {
    let (sim, serial) = (&page.playground.session.sim, page.playground.serial);
    let (now, (reported_serial, reported)) = (sim.position(), REPORTED.replace((serial, sim.position())));
    if !page.layout.is_embedded || (reported_serial, reported) == (serial, now) {
        return;
    }
    let first = if reported_serial == serial && reported < now { reported + 1 } else { now };
    for position in first.max(now.saturating_sub(MOST_REPORTED - 1))..=now {
        let summary = sim.summary(position);
        let detail = map! {
            "position": position,
            "time": summary.map_or(sim.first_world().now(), |summary| summary.time).stopwatch(),
            "controller": summary.and_then(|summary| summary.controller).map_or("", |controller| controller.name),
            "headline": summary.map(|summary| summary.headline.to_string()).unwrap_or_default(),
        };
        browser::emit("step", &json::compact(&detail));
    }
}
