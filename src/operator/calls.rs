//! The functions that a script can call: its client of the API server.

use super::script::Refusal;
use super::sentence;
use crate::api::{Key, Kind, ORPHAN_FINALIZER, Object, Selector, Time};
use crate::apiserver::{ApiError, DeleteOptions, Patch, Propagation, Reason, Strictness};
use crate::runtime::{Context, Detached};
use crate::value::{Value, json, text};
use crate::{map, say};

const MOST_CALLS: usize = 2000;
/// By all the `list` calls of one reconcile, whether or not they match.
const MOST_LISTED: usize = 2_000_000;
/// More than the largest value of a script, so a longer list is refused before it is written out.
const MOST_LIST_BYTES: u64 = 8 << 20;
const LONGEST_LINE: usize = 400;
const LONGEST_REQUEUE_SECONDS: f64 = 1e9;

pub struct Client {
    context: Detached,
    /// The key under reconciliation, whose namespace is the default.
    key: Key,
    calls: usize,
    listed: usize,
}

type Answer<T = Value> = Result<T, Refusal>;

fn wrong_arguments(name: &str) -> Refusal {
    Refusal::Misuse(say!("{name} cannot take these arguments", name))
}

/// Adds the reference, or replaces one to the same owner. An object has at most one controller.
fn with_controller(object: &Value, owner: &Value, reference: Value) -> Answer {
    let (namespace, home) = (object.str_at("metadata.namespace"), owner.str_at("metadata.namespace"));
    if !namespace.is_empty() && !home.is_empty() && namespace != home {
        let message = format!(
            "cross-namespace owner references are disallowed, owner's namespace {home}, obj's namespace {namespace}"
        );
        return Err(ApiError::new(Reason::Invalid, message).into());
    }
    let is_other = |known: &&Value| ["kind", "name"].iter().any(|field| known.get(field) != reference.get(field));
    let others = || object.items_at("metadata.ownerReferences").iter().filter(is_other);
    if let Some(rival) = others().find(|other| other.bool_at("controller")) {
        let (name, kind) = (object.str_at("metadata.name"), rival.get("kind"));
        let message =
            format!("Object {namespace}/{name} is already owned by another {kind} controller {}", rival.get("name"));
        return Err(ApiError::new(Reason::AlreadyOwned, message).into());
    }
    Ok(object.with("metadata.ownerReferences", Value::list(others().chain([&reference]))))
}

impl Client {
    pub fn new(context: Detached, key: Key) -> Client {
        Client { context, key, calls: 0, listed: 0 }
    }

    pub fn finish(&mut self) -> Detached {
        std::mem::take(&mut self.context)
    }

    pub fn call(&mut self, name: &str, arguments: &[Value]) -> Answer {
        self.calls += 1;
        if self.calls > MOST_CALLS {
            return Err(Refusal::Limit(say!("one reconcile may make at most {most} calls", most = MOST_CALLS)));
        }
        self.context.with(|cx| {
            let result = Call { cx, home: &self.key, listed: &mut self.listed }.dispatch(name, arguments);
            if let Err(refusal) = &result {
                cx.reason(say!("{name} failed with {reason}.", name, reason = refusal.reason()));
            }
            result
        })
    }
}

struct Call<'a, 'b> {
    cx: &'a mut Context<'b>,
    home: &'a Key,
    listed: &'a mut usize,
}

impl Call<'_, '_> {
    fn dispatch(&mut self, name: &str, arguments: &[Value]) -> Answer {
        let words = |value: &Value| sentence(&value.to_string().chars().take(LONGEST_LINE).collect::<String>());
        match (name, arguments) {
            ("get" | "find", [kind, key]) => {
                let key = self.key_of(self.kind(kind.str())?, key);
                let found = self.cx.get(&key).map(|object| object.value().clone());
                return if name == "find" {
                    Ok(found.into())
                } else {
                    found.ok_or_else(|| ApiError::not_found(&key).into())
                };
            }
            ("list", [kind, labels @ ..]) if labels.len() < 2 => {
                let selector = labels.first().map(Selector::of_labels).unwrap_or_default();
                return self.list(self.kind(kind.str())?, &selector);
            }
            ("set_owner", [object, owner]) if object.is_map() && owner.has("metadata.uid") => {
                let reference = Object::new(self.place(owner)?.0, owner.clone(), 0).as_controller();
                if !self.cx.live().rules.enforces_policies() {
                    return Ok(object.with("metadata.ownerReferences", vec![reference]));
                }
                return with_controller(object, owner, reference);
            }
            ("has_finalizer", [object, finalizer]) => {
                return Ok(object.at("metadata.finalizers").holds(finalizer.str()).into());
            }
            ("now", []) => return Ok((self.cx.now() - Time::START).seconds().into()),
            ("hash", [value]) => return Ok(format!("{:08x}", text::hash(&[&json::compact(value)]) >> 32).into()),
            ("requeue_after", [seconds]) if seconds.number().is_some() => {
                let seconds = seconds.number().filter(|seconds| *seconds > 0.0);
                let seconds = seconds.map_or(0.0, |seconds| seconds.clamp(0.001, LONGEST_REQUEUE_SECONDS));
                return Ok(map! {"requeue_after_ms": (seconds * 1000.0) as i64});
            }
            ("sleep", _) => {
                return Err(Refusal::Misuse(say!("a script cannot sleep: return `requeue_after(seconds)`")));
            }
            ("done", []) => {}
            ("log", [line]) => self.cx.reason(words(line)),
            ("desired", [line]) => self.cx.desired(words(line)),
            ("actual", [line]) => self.cx.actual(words(line)),
            ("event", [object, reason, message]) => {
                let about = self.cx.live().get(&self.place(object)?.0)?;
                self.cx.event(&about, reason.str(), &message.to_string());
            }
            (_, [object, rest @ ..]) if object.is_map() => return self.write(name, object, rest),
            _ => return Err(wrong_arguments(name)),
        }
        Ok(Value::Null)
    }

    fn list(&mut self, kind: Kind, selector: &Selector) -> Answer {
        let (mut found, mut bytes) = (Vec::new(), 0);
        for object in self.cx.cache().each(kind, &self.home.namespace) {
            *self.listed += 1;
            if selector.matches(object.labels()) {
                bytes += object.size();
                found.push(object.value().clone());
            }
            if bytes > MOST_LIST_BYTES {
                let most = (MOST_LIST_BYTES >> 20) as usize;
                return Err(Refusal::Limit(say!("a list grew past {most} MiB. Give it labels to select by", most)));
            }
        }
        if *self.listed > MOST_LISTED {
            let why = say!("the lists of one reconcile may go through at most {most} objects", most = MOST_LISTED);
            return Err(Refusal::Limit(why));
        }
        Ok(found.into())
    }

    fn write(&mut self, name: &str, object: &Value, rest: &[Value]) -> Answer {
        let ((key, object), revision) = (self.place(object)?, self.cx.live().revision());
        let finalizers = |removed: &Value| {
            object.items_at("metadata.finalizers").iter().filter(|it| *it != removed).cloned().collect::<Vec<_>>()
        };
        let api = self.cx.writer()?;
        let (written, deed) = match (name, rest) {
            ("create", []) => (api.post(key.kind, &object, Strictness::Strict)?, say!("Created")),
            ("update", []) => (api.put(&key, &object, Strictness::Strict)?, say!("Updated")),
            ("update_status", []) => (api.put_status(&key, &object)?, say!("Updated the status of")),
            ("delete", [] | [_]) => {
                let propagation = match rest.first() {
                    None => api.default_propagation(key.kind),
                    Some(policy) => Propagation::named(policy.str()).ok_or_else(|| wrong_arguments(name))?,
                };
                (api.delete(&key, DeleteOptions { propagation, grace_seconds: None })?, say!("Deleted"))
            }
            ("patch", [change]) => {
                let patched = Patch::Merge(change.clone()).applied_to(key.kind, api.get(&key)?.value())?;
                (api.put(&key, &patched, Strictness::Strict)?, say!("Patched"))
            }
            ("add_finalizer", [finalizer]) => {
                let held =
                    object.with("metadata.finalizers", [finalizers(finalizer), vec![finalizer.clone()]].concat());
                (api.put(&key, &held, Strictness::Strict)?, say!("Added a finalizer to"))
            }
            ("remove_finalizer", [finalizer]) => (
                api.put(&key, &object.with("metadata.finalizers", finalizers(finalizer)), Strictness::Strict)?,
                say!("Removed a finalizer from"),
            ),
            _ => return Err(wrong_arguments(name)),
        };
        if api.revision() > revision {
            self.cx.did(say!("{deed} {kind} {name}.", deed, kind = key.kind, name = written.name()));
            if name == "delete" && rest.is_empty() && written.has_finalizer(ORPHAN_FINALIZER) {
                self.cx.reason(say!("By default the API leaves a Job's pods behind. To delete them too, pass `Background` as the second argument."));
            }
        }
        Ok(written.value().clone())
    }

    fn kind(&self, name: &str) -> Answer<Kind> {
        let own = Some(self.home.kind).filter(|kind| kind.name() == name);
        let found = own.or_else(|| self.cx.cache().kinds().into_iter().find(|kind| kind.name() == name));
        found.ok_or_else(|| Refusal::Misuse(say!("there is no kind {name}", name = json::quote(name))))
    }

    /// `given` is a name, or a map with a name and perhaps a namespace.
    fn key_of(&self, kind: Kind, given: &Value) -> Key {
        let home = if self.home.namespace.is_empty() { "default" } else { &self.home.namespace };
        let namespace = Some(given.str_at("namespace")).filter(|given| !given.is_empty()).unwrap_or(home);
        Key::new(kind, namespace, given.entry("name").unwrap_or(given).str())
    }

    /// An object's key, and the object with the `apiVersion` and namespace that a script may leave out.
    fn place(&self, object: &Value) -> Answer<(Key, Value)> {
        let key = self.key_of(self.kind(object.str_at("kind"))?, object.get("metadata"));
        let mut complete = object.with("metadata.namespace", Value::from(&key.namespace).nonzero());
        complete.fill("apiVersion", key.kind.api_version());
        Ok((key, complete))
    }
}
