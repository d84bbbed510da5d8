//! Operators: controllers whose reconcile is a Rhai script.

mod bundled;
mod calls;
#[cfg(not(target_arch = "wasm32"))]
mod interpreter;

pub use bundled::{BUNDLED, Bundle, scaffold};

use crate::api::{Duration, Key, Kind, Pod};
use crate::apiserver::{ApiError, ApiResult, Change, Reason};
use crate::runtime::{Context, Controller, Pace, Requeue, Rules, Trigger, Urgency, Watch};
use crate::value::{Value, json};
use crate::{map, say};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// After this many reconciles of one key with no time passing, it is slowed to one a second, so that the clock can move.
const MOST_RUNS_AT_ONCE: i64 = 200;
/// After this many wake-ups in a row by its own write to the status, that is pointed out.
const MOST_ECHOES: i64 = 4;

/// History keeps the message of every failed step.
const LONGEST_FAULT: usize = 2000;

/// Takes a script, a function's name, its arguments and a way to call back. All values are JSON.
type Interpreter = fn(&str, &str, &str, Rc<dyn Fn(&str, &str) -> String>) -> String;

#[cfg(not(target_arch = "wasm32"))]
const BUILT_IN: Option<Interpreter> = Some(interpreter::run);
#[cfg(target_arch = "wasm32")]
const BUILT_IN: Option<Interpreter> = None;

thread_local! {
    static INTERPRETER: Cell<Option<Interpreter>> = const { Cell::new(BUILT_IN) };
    /// Controllers are `'static`, so one is kept for good for each name.
    static CONTROLLERS: RefCell<Vec<&'static Controller>> = const { RefCell::new(Vec::new()) };
}

/// For the page, once it has fetched the interpreter.
pub fn install(interpreter: Interpreter) {
    INTERPRETER.set(Some(interpreter));
}

pub fn is_loaded() -> bool {
    INTERPRETER.get().is_some()
}

/// Why a script failed.
#[derive(Debug)]
pub struct Fault {
    /// From 1; 0 if it is not known.
    pub line: usize,
    pub message: String,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.line > 0 { write!(f, "line {}: {}", self.line, self.message) } else { f.write_str(&self.message) }
    }
}

fn call(
    source: &str,
    function: &str,
    arguments: &[Value],
    host: impl Fn(&str, &[Value]) -> ApiResult<Value> + 'static,
) -> Result<Value, Fault> {
    let interpret =
        INTERPRETER.get().ok_or(Fault { line: 0, message: "the Rhai interpreter could not be loaded".into() })?;
    let host = move |name: &str, arguments: &str| {
        json::compact(&match host(name, json::parse(arguments).unwrap_or_default().items()) {
            Ok(value) => map! {"value": value},
            Err(error) if error.is_limit() => map! {"limit": error.message},
            Err(error) => map! {"error": map! {"reason": format!("{:?}", error.reason), "message": error.message}},
        })
    };
    let answer = json::parse(&interpret(source, function, &json::compact(&Value::list(arguments)), Rc::new(host)))
        .unwrap_or_default();
    match answer.entry("error") {
        Some(error) => Err(Fault {
            line: answer.int_at("line") as usize,
            message: error.entry("message").unwrap_or(error).to_string().chars().take(LONGEST_FAULT).collect(),
        }),
        None => Ok(answer.get("value").clone()),
    }
}

/// Runs a script's `setup`, and returns what it declares, with the script itself as `source`.
pub fn settings(source: &str) -> Result<Value, Fault> {
    let declared =
        call(source, "setup", &[], |name, _| Err(ApiError::new(Reason::Script, format!("setup cannot call {name}"))))?;
    let fault = |message: String| Fault {
        line: source.lines().position(|line| line.contains("fn setup")).map_or(0, |at| at + 1),
        message,
    };
    let known = ["reconciles", "owns", "generation_changes_only"];
    if let Some((stray, _)) = declared.entries().iter().find(|(name, _)| !known.contains(&&**name)) {
        return Err(fault(format!("setup returns {stray}, which is not one of {}", known.join(", "))));
    }
    if declared.str_at("reconciles").is_empty() {
        return Err(fault("setup must return a map that names a kind, such as #{ reconciles: \"Room\" }".into()));
    }
    Ok(declared.with("source", source))
}

pub fn controller(name: &str) -> &'static Controller {
    CONTROLLERS.with_borrow_mut(|known| {
        known.iter().copied().find(|controller| controller.name == name).unwrap_or_else(|| {
            let name = &*name.to_string().leak();
            let made = &*Box::leak(Box::new(Controller {
                name,
                title: || say!("Operator"),
                component: name,
                pace: Pace::Scripted,
                watch,
                reconcile,
            }));
            known.push(made);
            made
        })
    })
}

fn watch(watch: &mut Watch, change: &Change) {
    let (settings, object) = (watch.settings(), change.object());
    if change.kind() == Kind::Pod && object.namespace() == settings.str_at("home") {
        let is_up =
            watch.cache.list(Kind::Pod, object.namespace()).iter().any(|pod| pod.is_active() && Pod(pod).is_ready());
        watch.hold(!is_up);
    }
    let kind_name = settings.str_at("reconciles");
    let is_filtered = settings.bool_at("generation_changes_only") && !change.touches("metadata.generation");
    let own = (change.kind().name() == kind_name && !is_filtered).then(|| object.key().clone());
    let owners = change.sides().filter(|_| settings.get("owns").holds(change.kind().name())).filter_map(|child| {
        let owner = Some(child.controller()).filter(|owner| owner.str_at("kind") == kind_name)?;
        Some(
            child
                .key()
                .sibling(watch.cache.kind_in_group(owner.str_at("apiVersion"), kind_name)?, owner.str_at("name")),
        )
    });
    let mut keys: Vec<Key> = own.into_iter().chain(owners).collect();
    keys.dedup();
    for key in keys {
        let notes = watch.memory(&key).notes;
        if notes.int_at("echoes") >= MOST_ECHOES || notes.int_at("runs") >= MOST_RUNS_AT_ONCE {
            watch.wake_by(&key, watch.now + Duration::from_seconds(1), Urgency::Endless);
        } else {
            watch.wake(&key);
        }
    }
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let (source, now, before) = (cx.settings.get("source").text(), cx.now(), cx.get(key));
    let client = Rc::new(RefCell::new(calls::Client::new(cx.detach(), key.clone())));
    let (shared, argument) = (client.clone(), map! {"name": &key.name, "namespace": &key.namespace});
    let result =
        call(&source, "reconcile", &[argument], move |name, arguments| shared.borrow_mut().call(name, arguments));
    cx.reattach(client.borrow_mut().finish());
    note_restlessness(cx, key, before.as_ref().map(|object| object.get("status")));
    let returned = result.map_err(|fault| ApiError::new(Reason::Script, fault.to_string()))?;
    // A delay of zero means no requeue, as in controller-runtime. Under the first rules it meant a millisecond.
    let shortest = if cx.rules == Rules::AssumedImages { 1 } else { 0 };
    let Some(millis) =
        returned.get("requeue_after_ms").int().map(|millis| millis.max(shortest)).filter(|millis| *millis > 0)
    else {
        return cx.rest(say!("The script changed nothing, and asks for no further look."));
    };
    cx.remark(say!("The script changed nothing, and asks for another look in {delay}.", delay = Duration(millis)));
    // A script that keeps asking while it changes nothing may do so for ever.
    let is_idle = cx.live().changes().is_empty();
    Ok(Requeue::At(now + Duration(millis), if is_idle { Urgency::Endless } else { Urgency::Later }))
}

/// Counts the runs of this instant, and those that only the script's own write to the status brought about.
fn note_restlessness(cx: &mut Context, key: &Key, status_before: Option<&Value>) {
    let (notes, now) = (cx.memory.notes.clone(), cx.now());
    let is_own_status = |change: &Change| change.object().key() == key && !change.touches("metadata.generation");
    let is_echo =
        matches!(cx.wake, Trigger::Change(change) if is_own_status(change)) || notes.int_at("echoes") >= MOST_ECHOES;
    let rewrote = cx.live().store.get(key).map(|object| object.get("status")) != status_before;
    let echoes = if is_echo && rewrote { notes.int_at("echoes") + 1 } else { 0 };
    let runs = if notes.int_at("at") == now.0 { notes.int_at("runs") + 1 } else { 1 };
    cx.memory.notes = if cx.get(key).is_some() {
        map! {"at": now.0, "runs": runs, "echoes": echoes}
    } else {
        Value::Null
    };
    if echoes >= MOST_ECHOES {
        cx.reason(say!("It keeps waking itself: each write to the status is a change, which queues it again. Write only what differs, or set `generation_changes_only`. It is slowed to one run a second."));
    } else if runs >= MOST_RUNS_AT_ONCE {
        cx.reason(say!("It has run {runs} times with no time passing, so its next run waits a second.", runs));
    }
}
