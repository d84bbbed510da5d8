//! A controller's hands: it reads its cache, writes through the API server, and says what it is thinking.

use super::{Environment, LoopLine, Memory, Requeue, Rules, Story, Trigger};
use crate::api::container::Container;
use crate::api::{Key, Kind, Object, Time};
use crate::apiserver::{ApiError, ApiResult, ApiServer, DeleteOptions, Reason, Report, Severity, Store};
use crate::node::{ContainerRuntime, Nodes};
use crate::phrase::Phrase;
use crate::say;
use crate::value::Value;

/// More lines than anyone would read.
const MOST_LINES: usize = 12;

pub struct Context<'a> {
    pub(super) api: &'a mut ApiServer,
    /// Set while its watch is delayed. A cache that is up to date is the store itself.
    pub(super) stale_cache: Option<&'a Store>,
    pub(super) component: &'static str,
    /// How many writes it may make before it crashes.
    pub(super) writes_left: Option<usize>,
    pub(super) has_crashed: bool,
    pub(super) story: Story,
    /// In a crowd, only one story is kept. The others need not work out their words.
    pub(crate) is_heard: bool,
    pub(crate) rules: Rules,
    pub environment: &'a Environment,
    /// What it remembers about this key. A crash erases it.
    pub memory: Memory,
    pub settings: Value,
    pub wake: &'a Trigger,
    pub(crate) nodes: &'a mut Nodes,
}

/// A context that owns all that it needs, for an interpreter's callbacks, which cannot borrow.
#[derive(Default)]
pub struct Detached {
    api: ApiServer,
    stale_cache: Option<Store>,
    component: &'static str,
    writes_left: Option<usize>,
    has_crashed: bool,
    story: Story,
}

impl Detached {
    pub fn with<T>(&mut self, work: impl FnOnce(&mut Context) -> T) -> T {
        let mut context = Context {
            api: &mut self.api,
            stale_cache: self.stale_cache.as_ref(),
            component: self.component,
            writes_left: self.writes_left,
            has_crashed: self.has_crashed,
            story: std::mem::take(&mut self.story),
            is_heard: true,
            rules: Rules::default(),
            environment: &Environment::default(),
            memory: Memory::default(),
            settings: Value::Null,
            wake: &Trigger::Timer,
            nodes: &mut Nodes::default(),
        };
        let result = work(&mut context);
        (self.writes_left, self.has_crashed, self.story) = (context.writes_left, context.has_crashed, context.story);
        result
    }
}

impl Context<'_> {
    /// Hands everything over until [`Context::reattach`].
    pub fn detach(&mut self) -> Detached {
        let Context { component, writes_left, has_crashed, .. } = *self;
        let (api, story) = (std::mem::take(self.api), std::mem::take(&mut self.story));
        Detached { api, stale_cache: self.stale_cache.cloned(), component, writes_left, has_crashed, story }
    }

    pub fn reattach(&mut self, detached: Detached) {
        (*self.api, self.story) = (detached.api, detached.story);
        (self.writes_left, self.has_crashed) = (detached.writes_left, detached.has_crashed);
    }

    pub fn now(&self) -> Time {
        self.api.now
    }

    pub fn cache(&self) -> &Store {
        self.stale_cache.unwrap_or(&self.api.store)
    }

    /// The API server itself, for the rare read that must not be stale.
    pub fn live(&self) -> &ApiServer {
        self.api
    }

    pub(crate) fn runtime(&mut self) -> ContainerRuntime<'_> {
        self.environment.runtime(self.nodes, &self.api.store, self.api.now)
    }

    pub fn get(&self, key: &Key) -> Option<Object> {
        self.cache().get(key).cloned()
    }

    /// Ends a reconcile whose object no longer exists.
    pub fn gone(&mut self, key: &Key) -> ApiResult<Requeue> {
        self.memory = Memory::default();
        self.remark(say!("{kind} {name} is gone, so there is nothing to do.", kind = key.kind, name = key.name));
        Ok(Requeue::Done)
    }

    /// Ends a reconcile that has no reason to act.
    pub fn rest(&mut self, why: Phrase) -> ApiResult<Requeue> {
        self.remark(why);
        Ok(Requeue::Done)
    }

    pub(crate) fn blame_script(&mut self, why: Phrase) {
        self.story.script_fault = Some(why);
    }

    /// The API server, for one write.
    pub fn writer(&mut self) -> ApiResult<&mut ApiServer> {
        self.story.ended_on = LoopLine::Act;
        self.has_crashed = self.writes_left == Some(0);
        self.writes_left = self.writes_left.map(|left| left.saturating_sub(1));
        if self.has_crashed {
            Err(ApiError::new(Reason::BadRequest, "the controller crashed".into()))
        } else {
            Ok(self.api)
        }
    }

    pub fn create(&mut self, kind: Kind, object: Value) -> ApiResult {
        self.writer()?.create(kind, object)
    }

    /// Writes a changed copy of `old`. It fails with Conflict if `old` is out of date.
    pub fn update(&mut self, old: &Object, changed: Value) -> ApiResult {
        if changed == *old.value() { Ok(old.clone()) } else { self.writer()?.update(old.key(), changed) }
    }

    pub fn update_status(&mut self, old: &Object, changed: &Value) -> ApiResult {
        if changed == old.value() { Ok(old.clone()) } else { self.writer()?.update_status(old.key(), changed) }
    }

    pub(crate) fn replace_status(&mut self, old: &Object, status: Value) -> ApiResult<()> {
        if status == *old.status() { Ok(()) } else { self.writer()?.replace_status(old, status).map(drop) }
    }

    /// Changes the latest version of an object, so it cannot conflict. An object that is gone needs no change.
    pub fn patch(&mut self, key: &Key, change: &dyn Fn(&Object) -> Value) -> ApiResult<Option<Object>> {
        let Some(latest) = self.api.store.get(key).cloned() else { return Ok(None) };
        self.update(&latest, change(&latest)).map(Some)
    }

    /// Returns whether the object was still there.
    pub fn delete(&mut self, object: &Object) -> ApiResult<bool> {
        self.delete_with(object, DeleteOptions::default())
    }

    pub fn delete_with(&mut self, object: &Object, options: DeleteOptions) -> ApiResult<bool> {
        let api = self.writer()?;
        let is_there = api.store.latest(object).is_some();
        if is_there { api.delete(object.key(), options).map(|_| true) } else { Ok(false) }
    }

    pub fn event(&mut self, about: &Object, reason: &str, message: &str) {
        self.report(Report { about, container: None, severity: Severity::Normal, reason, message });
    }

    pub fn warn(&mut self, about: &Object, reason: &str, message: &str) {
        self.report(Report { about, container: None, severity: Severity::Warning, reason, message });
    }

    pub(crate) fn event_of(&mut self, container: Container, reason: &str, message: &str) {
        let (about, container) = (container.pod.0, Some(container));
        self.report(Report { about, container, severity: Severity::Normal, reason, message });
    }

    pub(crate) fn warn_of(&mut self, container: Container, reason: &str, message: &str) {
        let (about, container) = (container.pod.0, Some(container));
        self.report(Report { about, container, severity: Severity::Warning, reason, message });
    }

    fn report(&mut self, report: Report) {
        if !self.has_crashed {
            self.api.events.report(self.component, report, self.api.now);
        }
    }

    pub fn actual(&mut self, fact: Phrase) {
        self.tell(LoopLine::ReadActual, |story| &mut story.actual, fact);
    }

    pub fn desired(&mut self, fact: Phrase) {
        self.tell(LoopLine::ReadDesired, |story| &mut story.desired, fact);
    }

    pub fn reason(&mut self, thought: Phrase) {
        self.tell(LoopLine::Compare, |story| &mut story.reasoning, thought);
    }

    /// Says what it did. Such a step is never folded away.
    pub fn did(&mut self, deed: Phrase) {
        self.tell(LoopLine::Act, |story| &mut story.deeds, deed);
    }

    /// Sums up a step with no deeds. The last remark stands.
    pub fn remark(&mut self, remark: Phrase) {
        if !self.story.desired.is_empty() && self.story.ended_on < LoopLine::Compare {
            self.story.ended_on = LoopLine::Compare;
        }
        self.story.remark = Some(remark);
    }

    fn tell(&mut self, line: LoopLine, part: fn(&mut Story) -> &mut Vec<Phrase>, phrase: Phrase) {
        if line > self.story.ended_on {
            self.story.ended_on = line;
        }
        let lines = part(&mut self.story);
        if self.is_heard && lines.len() < MOST_LINES && !self.has_crashed && !lines.contains(&phrase) {
            lines.push(phrase);
        }
    }
}
