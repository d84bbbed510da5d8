//! What runs the cluster in the browser: Play's timer, the keys, and `window.kubestep.exec`.

use super::{PAGE, Page, browser, editor, terminal, update};
use crate::shell::kubectl::{has_descriptions, install_descriptions};
use crate::shell::{Job, Manner};
use crate::value::json;
use crate::value::yaml::decode_bytes;
use crate::{map, operator};
use gloo_timers::callback::Timeout;
use gloo_timers::future::TimeoutFuture;
use std::cell::Cell;
use wasm_bindgen::prelude::*;

/// How long the cluster may run before the page gets a turn, in milliseconds.
const SLICE: f64 = 10.0;
/// Nobody watches `exec`, so it takes longer turns.
const EXEC_SLICE: f64 = 50.0;

thread_local! {
    static IS_SCHEDULED: Cell<bool> = const { Cell::new(false) };
}

fn for_a_while(limit: f64, work: &mut dyn FnMut() -> bool) {
    let end = browser::now() + limit;
    while work() && browser::now() < end {}
}

/// Sets the timer for the next beat, if anything is running.
pub fn schedule(page: &Page) {
    let is_hurried = page.playground.manner() == Some(Manner::Hurried);
    if (is_hurried || page.playground.is_playing) && !IS_SCHEDULED.replace(true) {
        Timeout::new(if is_hurried { 0 } else { page.speed.pause() }, beat).forget();
    }
}

fn beat() {
    IS_SCHEDULED.set(false);
    update(|Page { playground, speed, .. }| {
        if playground.manner() == Some(Manner::Hurried) {
            for_a_while(SLICE, &mut || playground.hurry());
        } else if playground.is_playing {
            for_a_while(if speed.pause() == 0 { SLICE } else { 0.0 }, &mut || {
                playground.play_once();
                playground.is_playing
            });
        }
    });
}

pub fn toggle_play(page: &mut Page) {
    page.playground.is_playing ^= true;
    if page.playground.is_playing {
        page.playground.play_once();
    }
}

pub fn step(page: &mut Page) {
    page.playground.is_playing = false;
    page.playground.step();
}

fn press(action: String) {
    update(|page| match action.as_str() {
        "step" => step(page),
        "back" => page.playground.back(),
        "play" => toggle_play(page),
        "start" => page.playground.seek(0),
        "end" => page.playground.seek(usize::MAX),
        "apply" => page.playground.apply(),
        "interrupt" => page.playground.interrupt(),
        "editor-loaded" => page.has_editor = true,
        "outside-menu" => page.is_menu_open = false,
        _ => (page.playground.selected, page.is_menu_open) = (None, false),
    });
}

/// Fetches what a command line needs and the page did not load.
pub async fn prepare_for(line: &str) {
    if line.contains("operator") && !operator::is_loaded() && browser::load_interpreter().await.is_truthy() {
        operator::install(|source, function, argument, host| {
            let callback = Closure::<dyn Fn(String, String) -> String>::new(move |name: String, arguments: String| {
                host(&name, &arguments)
            });
            browser::interpret(source, function, argument, callback.as_ref())
        });
    }
    if line.contains("explain")
        && !has_descriptions()
        && let Some(text) = browser::fetch_text("explain.txt").await.as_string()
    {
        install_descriptions(text);
    }
}

/// Does something once the interpreter has been loaded, or has failed to.
pub fn with_interpreter(action: impl FnOnce(&mut Page) + 'static) {
    wasm_bindgen_futures::spawn_local(async move {
        prepare_for("operator").await;
        update(action);
    });
}

async fn exec(line: String) -> Result<JsValue, JsValue> {
    prepare_for(&line).await;
    let (mut job, mut status) = (Job::new(&line), None);
    loop {
        PAGE.with_borrow_mut(|page| {
            page.playground.is_playing = false;
            for_a_while(EXEC_SLICE, &mut || {
                status = job.poll(&mut page.playground.session);
                job.push(&mut page.playground.session);
                status.is_none()
            });
        });
        if let Some(status) = status {
            let reply = update(|page| page.playground.conclude(&line, job, status));
            return Ok(json::compact(&map! {"output": reply.output, "status": reply.status}).into());
        }
        TimeoutFuture::new(0).await;
    }
}

pub fn connect() {
    let add_file = |name: String, bytes: Vec<u8>| update(|page| page.playground.add_file(&name, &decode_bytes(&bytes)));
    browser::connect(
        Closure::<dyn Fn(String) -> JsValue>::new(|line| wasm_bindgen_futures::future_to_promise(exec(line)).into())
            .into_js_value(),
        Closure::<dyn Fn(String)>::new(press).into_js_value(),
        Closure::<dyn Fn(String, Vec<u8>)>::new(add_file).into_js_value(),
        Closure::<dyn Fn(String, String) -> String>::new(terminal::handle_key).into_js_value(),
        Closure::<dyn Fn(String, String) -> String>::new(editor::edit).into_js_value(),
        Closure::<dyn Fn(String, String) -> String>::new(editor::suggest).into_js_value(),
    );
}
