//! What runs the cluster in the browser: the controls, Play's timer, and long runs that leave the page its turns.

use super::{PAGE, Page, browser, redraw, update, update_unseen};
use crate::kubectl::{has_descriptions, install_descriptions};
use crate::operator;
use crate::shell::{Reply, WaitMode};
use crate::workspace::ExecCall;
use gloo_timers::callback::Timeout;
use gloo_timers::future::TimeoutFuture;
use std::cell::Cell;
use wasm_bindgen::prelude::*;

/// How long the cluster may run before the page gets a turn, in milliseconds.
const SLICE: f64 = 10.0;
/// Nobody watches a long run step by step, so it takes longer turns, and is drawn only this often.
const LONG_SLICE: f64 = 40.0;
const LONG_FRAME: f64 = 500.0;

thread_local! {
    static IS_SCHEDULED: Cell<bool> = const { Cell::new(false) };
    static IS_DRAW_DUE: Cell<bool> = const { Cell::new(false) };
}

/// Work that has taken long enough to be shown with its progress and a way to stop it.
pub struct LongRun {
    pub position: usize,
    /// How many parts are done, and how many there are, if that is known.
    pub share: Option<(usize, usize)>,
    pub is_stopped: bool,
}

fn for_a_while(limit: f64, work: &mut dyn FnMut() -> bool) -> bool {
    let end = browser::now() + limit;
    while work() {
        if browser::now() >= end {
            return true;
        }
    }
    false
}

/// Sets the timer for the next beat, if anything is running.
pub fn schedule(page: &Page) {
    let is_hurried = page.playground.wait_mode() == Some(WaitMode::Hurried);
    if (is_hurried || page.is_playing() && !page.is_off_screen) && !IS_SCHEDULED.replace(true) {
        Timeout::new(if is_hurried { 0 } else { page.speed.pause() }, beat).forget();
    }
}

fn beat() {
    IS_SCHEDULED.set(false);
    update(|page| {
        if page.playground.wait_mode() == Some(WaitMode::Hurried) {
            for_a_while(SLICE, &mut || page.playground.hurry());
        } else if page.is_playing() && !page.is_off_screen {
            for_a_while(if page.speed.pause() == 0 { SLICE } else { 0.0 }, &mut || {
                play_once(page);
                page.is_playing()
            });
        }
    });
}

fn play_once(page: &mut Page) {
    match &mut page.comparison {
        Some(comparison) => comparison.step(),
        None => page.playground.play_once(),
    }
}

fn set_playing(page: &mut Page, is_playing: bool) {
    *page.comparison.as_mut().map_or(&mut page.playground.is_playing, |it| &mut it.is_playing) = is_playing;
}

pub fn toggle_play(page: &mut Page) {
    set_playing(page, !page.is_playing());
    if page.is_playing() {
        play_once(page);
    }
}

pub fn step(page: &mut Page) {
    set_playing(page, false);
    match &mut page.comparison {
        Some(comparison) => comparison.step(),
        None => _ = page.playground.step(),
    }
}

pub fn back(page: &mut Page) {
    match &mut page.comparison {
        Some(comparison) => comparison.back(),
        None => page.playground.back(),
    }
}

pub fn reset(page: &mut Page) {
    match &mut page.comparison {
        Some(comparison) => comparison.restart(),
        None => page.playground.reset(),
    }
}

/// Fetches what these commands need and the page did not load.
pub async fn prepare_for(commands: &str) {
    if commands.contains("operator") && !operator::is_loaded() && browser::load_interpreter().await.is_truthy() {
        operator::install(|source, function, argument, host| {
            let callback = Closure::<dyn Fn(String, String) -> String>::new(move |name: String, arguments: String| {
                host(&name, &arguments)
            });
            browser::interpret(source, function, argument, callback.as_ref())
        });
    }
    if commands.contains("explain")
        && !has_descriptions()
        && let Some(text) = browser::fetch_descriptions().await.as_string()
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

/// Calls `advance` until it returns no more progress. Returns whether the user let it come to its end.
pub async fn run_long(advance: &mut dyn FnMut(&mut Page) -> Option<LongRun>) -> bool {
    let (mut drawn, mut progress) = (browser::now(), None);
    loop {
        let has_more = PAGE.with_borrow_mut(|page| {
            for_a_while(LONG_SLICE, &mut || {
                progress = advance(page);
                progress.is_some()
            })
        });
        let is_stopped = PAGE.with_borrow(|page| page.long_run.as_ref().is_some_and(|run| run.is_stopped));
        if !has_more || is_stopped {
            PAGE.with_borrow_mut(|page| page.long_run = None);
            return !has_more;
        }
        if browser::now() - drawn > LONG_FRAME {
            update(|page| page.long_run = progress.take());
            drawn = browser::now();
        }
        TimeoutFuture::new(0).await;
    }
}

/// The caller gets its answer first, and the commands that it runs in one go share one draw.
fn draw_soon() {
    if !IS_DRAW_DUE.replace(true) {
        wasm_bindgen_futures::spawn_local(async {
            browser::next_task().await;
            IS_DRAW_DUE.set(false);
            redraw();
        });
    }
}

/// Runs a command line at full speed, until it ends, the user stops it, or other work is opened.
pub async fn exec(line: &str) -> Reply {
    prepare_for(line).await;
    let (mut call, serial) = PAGE.with_borrow(|page| (ExecCall::new(line, &page.playground), page.playground.serial));
    let mut reply = None;
    run_long(&mut |Page { playground, .. }| {
        playground.is_playing = false;
        let dropped = || Some(Reply { output: String::new(), status: 130 });
        reply = if playground.serial == serial { call.advance(playground) } else { dropped() };
        let position = playground.session.sim.position();
        reply.is_none().then_some(LongRun { position, share: None, is_stopped: false })
    })
    .await;
    let reply = update_unseen(|page| reply.unwrap_or_else(|| call.limited(Some(0)).finish(&mut page.playground)));
    draw_soon();
    reply
}
