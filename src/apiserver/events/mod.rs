//! Events, thinned as Kubernetes' clients thin them. They stay small structs until somebody lists them.

mod object;

use crate::api::container::{Container, Role};
use crate::api::{Duration, Field, Key, Kind, Object, Time};
use crate::value::tree::Tree;
use crate::value::{Text, sorted, text};
use std::rc::Rc;

const KUBELET: &str = "kubelet";
const LIFETIME: Duration = Duration::from_seconds(3600);
/// From this many different messages with one reason, within the window, they are combined into one event.
const MOST_SIMILAR: usize = 9;
const SIMILAR_WINDOW: Duration = Duration::from_seconds(600);
const COMBINED: &str = "(combined from similar events): ";
/// A source may send a burst of events about an object, and after that one for each refill.
const BURST: i64 = 25;
const REFILL: Duration = Duration::from_seconds(300);
/// Beyond this, the events of the oldest objects are forgotten early. Those of 150,000 new pods take two thirds of it.
const MOST_BYTES: u64 = 256 << 20;
/// What an event takes besides its words.
const EVENT_BYTES: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Severity {
    Normal,
    Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub severity: Severity,
    pub reason: Text,
    pub message: Text,
    pub source: Text,
    pub count: i64,
    pub first: Time,
    pub last: Time,
    pub about: Key,
    uid: Text,
    /// The `resourceVersion` of what it is about.
    version: u32,
    container: Option<Text>,
    is_of_init_container: bool,
    /// The node whose kubelet reported it.
    host: Option<Text>,
    /// Orders events of the same instant.
    pub serial: u64,
}

/// What a component has to say of an object, or of one container of a pod.
#[derive(Clone, Copy)]
pub(crate) struct Report<'a> {
    pub about: &'a Object,
    pub container: Option<Container<'a>>,
    pub severity: Severity,
    pub reason: &'a str,
    pub message: &'a str,
}

#[derive(Clone, Default, PartialEq)]
pub struct EventLog {
    /// By the birth of the object that they are about.
    by_object: Tree<u64, Rc<Vec<Rc<Event>>>>,
    serial: u64,
    swept: Time,
    bytes: u64,
}

impl EventLog {
    pub fn record(&mut self, about: &Object, source: &str, severity: Severity, reason: &str, message: &str, now: Time) {
        self.report(source, Report { about, container: None, severity, reason, message }, now);
    }

    pub(crate) fn report(&mut self, source: &str, report: Report, now: Time) {
        let Report { about, container, severity, reason, message } = report;
        let container_name = container.map(Container::shared_name);
        self.sweep(now);
        let events = self.by_object.slot(&about.born());
        let is_kin = |event: &&Rc<Event>| *event.source == *source && event.severity == severity;
        let (mut sent, mut since, mut similar) = (0, now, 0);
        for event in events.iter().filter(is_kin) {
            (sent, since) = (sent + event.count, since.min(event.first));
            let is_recent = now - event.last < SIMILAR_WINDOW;
            similar += usize::from(*event.reason == *reason && *event.message != *message && is_recent);
        }
        if sent < BURST + (now - since).0 / REFILL.0 {
            let find =
                |is: &dyn Fn(&Event) -> bool| events.iter().position(|e| is_kin(&e) && *e.reason == *reason && is(e));
            let (earlier, message) = match find(&|it| *it.message == *message && it.container == container_name) {
                None if similar >= MOST_SIMILAR => {
                    (find(&|it| it.message.starts_with(COMBINED)), format!("{COMBINED}{message}").into())
                }
                repeated => (repeated, text::shared(message)),
            };
            let events = Rc::make_mut(events);
            let earlier = earlier.map(|at| events.remove(at));
            self.bytes -= earlier.as_deref().map_or(0, Event::size);
            self.serial += 1;
            events.reserve_exact(1);
            events.push(Rc::new(Event {
                severity,
                reason: text::shared(reason),
                message,
                source: text::shared(source),
                count: earlier.as_ref().map_or(1, |earlier| earlier.count + 1),
                first: earlier.map_or(now, |earlier| earlier.first),
                last: now,
                about: about.key().clone(),
                uid: about.field(Field::Uid).text(),
                version: about.field(Field::ResourceVersion).str().parse().unwrap_or(0),
                container: container_name,
                is_of_init_container: container.is_some_and(|container| container.role != Role::Main),
                host: (source == KUBELET).then(|| match about.kind() {
                    Kind::Node => about.key().name.clone(),
                    _ => about.field(Field::NodeName).text(),
                }),
                serial: self.serial,
            }));
            self.bytes += events.last().map_or(0, |event| event.size());
        }
        while self.bytes > MOST_BYTES
            && let Some((&oldest, _)) = self.by_object.iter().next()
        {
            self.keep(oldest, Vec::new());
        }
    }

    /// Keeps only these of an object's events.
    fn keep(&mut self, born: u64, kept: Vec<Rc<Event>>) {
        let size = |events: &[Rc<Event>]| events.iter().map(|event| event.size()).sum::<u64>();
        self.bytes += size(&kept);
        let former =
            if kept.is_empty() { self.by_object.remove(&born) } else { self.by_object.insert(born, Rc::new(kept)) };
        self.bytes -= former.map_or(0, |events| size(&events));
    }

    /// Forgets what has expired, twice an hour.
    fn sweep(&mut self, now: Time) {
        if (now - self.swept).0 < LIFETIME.0 / 2 {
            return;
        }
        self.swept = now;
        for (born, events) in self.by_object.clone().iter() {
            let kept: Vec<Rc<Event>> = events.iter().filter(|event| event.is_live(now)).cloned().collect();
            if kept.len() < events.len() {
                self.keep(*born, kept);
            }
        }
    }

    /// Oldest first.
    pub fn about(&self, object: &Object, now: Time) -> Vec<&Event> {
        self.by_object
            .get(&object.born())
            .into_iter()
            .flat_map(|all| all.iter().map(Rc::as_ref))
            .filter(|event| event.is_live(now))
            .collect()
    }

    /// Oldest first.
    pub fn all(&self, now: Time) -> Vec<&Event> {
        self.since(0, now)
    }

    pub(crate) fn unsorted(&self, now: Time) -> impl Iterator<Item = &Event> {
        self.by_object.iter().flat_map(|(_, all)| all.iter().map(Rc::as_ref)).filter(move |event| event.is_live(now))
    }

    /// The last `count` of [`EventLog::all`], without sorting the rest.
    pub fn latest(&self, count: usize, now: Time) -> Vec<&Event> {
        // An event that repeats gives up its serial, so the latest serials may belong to too few.
        let mut span = 4 * count as u64 + 1;
        loop {
            let mut events = self.since(self.serial.saturating_sub(span), now);
            if events.len() >= count || span >= self.serial {
                return events.split_off(events.len().saturating_sub(count));
            }
            span *= 16;
        }
    }

    fn since(&self, serial: u64, now: Time) -> Vec<&Event> {
        let mut found = Vec::new();
        for (_, events) in self.by_object.iter() {
            let newer = events.iter().rev().take_while(|event| event.serial > serial);
            found.extend(newer.map(Rc::as_ref).filter(|event| event.is_live(now)));
        }
        sorted(found, &|a, b| a.serial.cmp(&b.serial))
    }

    /// Grows with every event.
    pub fn serial(&self) -> u64 {
        self.serial
    }
}

impl Event {
    fn size(&self) -> u64 {
        (EVENT_BYTES + self.reason.len() + self.message.len()) as u64
    }

    fn is_live(&self, now: Time) -> bool {
        now - self.last < LIFETIME
    }

    pub fn severity_name(&self) -> &'static str {
        if self.severity == Severity::Normal { "Normal" } else { "Warning" }
    }

    pub(crate) fn namespace(&self) -> &str {
        if self.about.namespace.is_empty() { "default" } else { &self.about.namespace }
    }
}
