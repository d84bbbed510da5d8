//! Operators: controllers whose reconcile is a Rhai script.

mod bundled;
mod calls;
#[cfg(not(target_arch = "wasm32"))]
mod interpreter;
mod script;
mod setup;

pub(crate) use bundled::sentence;
pub use bundled::{BUNDLED, Bundle, scaffold};
pub use script::{Fault, install, is_loaded};
pub use setup::settings;
pub(crate) use setup::{Flaw, flaws};

use crate::api::{Duration, Key, Kind, Pod};
use crate::apiserver::{ApiError, ApiResult, Change, Reason};
use crate::runtime::{Context, Controller, Pace, Requeue, Rules, Trigger, Urgency, Watch};
use crate::value::Value;
use crate::{map, say};
use std::cell::RefCell;
use std::rc::Rc;

/// After this many reconciles of one key with no time passing, it is slowed to one a second, so that the clock can move.
const MOST_RUNS_AT_ONCE: i64 = 200;
/// After this many wake-ups in a row by its own write to the status, that is pointed out.
const MOST_ECHOES: i64 = 4;

thread_local! {
    /// Controllers are `'static`, so one is kept for good for each name.
    static CONTROLLERS: RefCell<Vec<&'static Controller>> = const { RefCell::new(Vec::new()) };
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
    let result = script::call(&source, "reconcile", &[argument], move |name, arguments| {
        shared.borrow_mut().call(name, arguments)
    });
    cx.reattach(client.borrow_mut().finish());
    note_restlessness(cx, key, before.as_ref().map(|object| object.get("status")));
    let returned = result.map_err(|fault| {
        cx.blame_script(fault.with_line());
        ApiError::new(Reason::Script, fault.to_string())
    })?;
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
