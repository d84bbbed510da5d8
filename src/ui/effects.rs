//! The one place where effects are carried out.

use super::browser::{self, FileReceiver, from_js, to_js};
use super::store::Store;
use crate::command::download::install_jq;
use crate::kubectl::install_descriptions;
use crate::operator;
use crate::phrase::Phrase;
use crate::shell::{Download, File, Reply, WebAnswer};
use crate::value::Text;
use crate::value::yaml::{MAX_BYTES, decode_bytes};
use crate::workspace::page::{Action, DialogAction, Effect, LessonAction, Timer};
use crate::workspace::saving::FileKind;
use gloo_timers::callback::Timeout;
use serde::Serialize;
use std::pin::Pin;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlTextAreaElement;
use yew::NodeRef;

/// `Reply` in `static/embed/kube-step.d.ts` describes it.
#[derive(Serialize)]
struct ExecReply {
    output: String,
    status: i32,
}

pub(super) fn carry_out(store: &Store, effects: Vec<Effect>) {
    for effect in effects {
        carry_out_one(store, effect);
    }
}

fn carry_out_one(store: &Store, effect: Effect) {
    match effect {
        Effect::Draw => store.draw(),
        Effect::DrawSoon => draw_soon(store.clone()),
        Effect::SetTimer(Timer::Slice, _) => dispatch_later(store, Box::pin(next_slice())),
        Effect::SetTimer(timer, delay) => {
            let store = store.clone();
            Timeout::new(delay, move || store.dispatch(Action::Timer(timer))).forget();
        }

        Effect::Reply(call, Reply { output, status }) => store.answer(call, &to_js(&ExecReply { output, status })),
        Effect::Opened(call, is_whole) => store.answer(call, &is_whole.into()),
        Effect::ReportStep(step) => browser::report_step(to_js(&step)),

        Effect::Fetch(download) => dispatch_later(store, Box::pin(fetch(download))),
        Effect::FetchAddress { address, source } => dispatch_later(store, Box::pin(fetch_address(address, source))),
        Effect::FetchLesson(name) => dispatch_later(store, Box::pin(fetch_lesson(name))),
        Effect::ReadProgress(lesson) => {
            let progress = browser::read_progress(&lesson);
            store.dispatch(Action::Lesson(LessonAction::ProgressRead(lesson, progress)));
        }
        Effect::WriteProgress(lesson, progress) => browser::write_progress(&lesson, &progress),
        Effect::ClearProgress(lesson) => browser::clear_progress(&lesson),

        Effect::ListSaved => store.dispatch(Action::Dialog(DialogAction::Listed(from_js(browser::list_saved())))),
        Effect::OpenSaved(slot) => browser::open_saved(&slot),
        Effect::ExportSaved(slot) => browser::export_saved(&slot),
        Effect::DeleteSaved(slot) => browser::delete_saved(&slot),
        Effect::Pack(work) => dispatch_later(store, Box::pin(pack(work))),
        Effect::OpenFullPage(work) => browser::open_full_page(&work),
        Effect::ChooseFiles(wanted) => browser::choose_files(wanted.is_none(), file_receiver(store, wanted)),
        Effect::SaveFile { name, text } => browser::download(name, &text),
        Effect::Copy { field, text } => dispatch_later(store, Box::pin(copy(field, text))),

        Effect::ShowFile(file) => browser::show_file(to_js(&file)),
        Effect::GoToLine(line) => browser::go_to_line(line),
        Effect::ApplyFix(index) => browser::apply_fix(index),
        Effect::FillPrompt { pane, before, after } => fill_prompt(store.prompt(pane), &before, &after),
        Effect::FocusPrompt(pane) => store.focus_once_drawn(pane),

        Effect::RememberSections(names) => browser::remember_sections(&names),
        Effect::RememberPresenting(is_presenting) => browser::remember_presenting(is_presenting),
        Effect::ToggleTheme => browser::toggle_theme(),
        Effect::SwitchLanguage => browser::switch_language(),
    }
}

fn dispatch_later(store: &Store, action: Pin<Box<dyn Future<Output = Action>>>) {
    let store = store.clone();
    spawn_local(async move { store.dispatch(action.await) });
}

/// A browser stretches a chain of timers to 4 ms each, and to a second in a hidden tab.
async fn next_slice() -> Action {
    browser::next_task().await;
    Action::Timer(Timer::Slice)
}

fn draw_soon(store: Store) {
    if store.want_draw() {
        spawn_local(async move {
            browser::next_task().await;
            store.draw();
        });
    }
}

/// If it fails, the script that fetches it has shown a notice.
async fn fetch(download: Download) -> Action {
    match download {
        Download::Interpreter => {
            if browser::load_interpreter().await.is_truthy() {
                operator::install(interpret);
            }
        }
        Download::Jq => {
            if browser::load_jq().await.is_truthy() {
                install_jq(|words, files, environment, input, now| {
                    browser::run_jq(words.to_vec(), files.to_vec(), environment.to_vec(), input, now)
                });
            }
        }
        Download::Descriptions => {
            if let Some(text) = browser::fetch_descriptions().await.as_string() {
                install_descriptions(text);
            }
        }
    }
    Action::Fetched(download)
}

/// Takes the name of a function of the cluster and its arguments, and gives its result.
type Host = Rc<dyn Fn(&str, &str) -> String>;

fn interpret(source: &str, function: &str, argument: &str, host: Host) -> String {
    let host = Closure::<dyn Fn(_, _) -> String>::new(move |name: String, arguments: String| host(&name, &arguments));
    browser::interpret(source, function, argument, host.as_ref())
}

async fn fetch_address(address: Text, source: String) -> Action {
    let outcome = browser::fetch_address(&source, MAX_BYTES).await;
    let answer = match outcome.as_string().as_deref() {
        Some("size") => WebAnswer::TooLarge,
        Some("time") => WebAnswer::TimedOut,
        Some(_) => WebAnswer::Unreadable,
        None => {
            let pair = js_sys::Array::from(&outcome);
            let text = decode_bytes(&js_sys::Uint8Array::from(pair.get(1)).to_vec());
            WebAnswer::Response(pair.get(0).as_f64().unwrap_or_default() as u16, text.into())
        }
    };
    Action::Answered(address, answer)
}

async fn fetch_lesson(name: Text) -> Action {
    let text = match browser::fetch_lesson(&name).await {
        Ok(text) => Ok(text.as_string().unwrap_or_default()),
        Err(why) => Err(Phrase::verbatim(&why.as_string().unwrap_or_default())),
    };
    Action::Lesson(LessonAction::Fetched(name, text))
}

async fn pack(work: String) -> Action {
    let code = browser::pack(&work).await.as_string().unwrap_or_default();
    Action::Dialog(DialogAction::Packed { site: browser::site_url(), code })
}

async fn copy(field: &'static str, text: String) -> Action {
    Action::Dialog(DialogAction::Copied(field, browser::copy(&text).await.is_truthy()))
}

/// A function for JavaScript to call with each file that the user has chosen or dropped.
pub(super) fn file_receiver(store: &Store, wanted: Option<FileKind>) -> JsValue {
    let store = store.clone();
    let receive = FileReceiver::new(move |name: String, bytes: Vec<u8>| {
        store.dispatch(Action::OpenFile(File { name: name.into(), text: decode_bytes(&bytes).into() }, wanted));
    });
    receive.into_js_value()
}

fn fill_prompt(prompt: &NodeRef, before: &str, after: &str) {
    if let Some(prompt) = prompt.cast::<HtmlTextAreaElement>() {
        let caret = before.encode_utf16().count() as u32;
        prompt.set_value(&[before, after].concat());
        _ = prompt.set_selection_range(caret, caret);
    }
}
