//! A step's cause and its writes, in a form that the page and the command line both show.

use super::{Trace, World};
use crate::api::{Key, LAST_APPLIED, Object};
use crate::apiserver::Change;
use crate::phrase::{Phrase, tr};
use crate::runtime::{Item, LoopLine, Requeue, Trigger};
use crate::value::diff::{self, FieldChange};
use crate::value::text::join;
use crate::value::{NULL, Text, Value, sorted};
use crate::{map, say};
use std::fmt::Write as _;

/// All that one step did to one object.
pub struct Write {
    pub key: Key,
    pub verb: Phrase,
    pub is_creation: bool,
    pub is_deletion: bool,
    pub fields: Vec<FieldChange>,
}

/// Fields that change with every write, or say again what another says.
fn is_noise(path: &str) -> bool {
    let endings = [
        "resourceVersion",
        "Time",
        "At",
        ".message",
        ".uid",
        "creationTimestamp",
        LAST_APPLIED,
        "imageID",
        "podIPs[0].ip",
    ];
    let repeats_name = path.ends_with("].name") || path.ends_with("].type");
    let echoes_readiness =
        ["[ContainersReady]", "[PodReadyToStartContainers]", "[Initialized]", "].started", "[Ready].reason"];
    repeats_name
        || echoes_readiness.iter().any(|part| path.contains(part))
        || endings.iter().any(|end| path.ends_with(end)) && !path.ends_with("restartedAt")
}

/// What is worth showing of a new object.
fn essentials(object: &Object) -> Value {
    let images = |spec: &Value| {
        Value::list(
            spec.items_at("containers").iter().map(|it| map! {"name": it.get("name"), "image": it.get("image")}),
        )
    };
    let mut shown = map! {};
    shown.set("metadata.labels", object.labels());
    shown.set("metadata.ownerReferences", object.controller().entry("name"));
    shown.set("spec.replicas", object.at("spec.replicas"));
    if let Some(path) = object.kind().pod_spec_path() {
        shown.set(&format!("{path}.containers"), images(object.at(&path)));
    }
    shown
}

fn fields(change: &Change) -> Vec<FieldChange> {
    let mut fields = match (&change.before, &change.after) {
        (Some(before), Some(after)) => diff::fields(before, after),
        (None, Some(created)) => diff::fields(NULL, &essentials(created)),
        _ => Vec::new(),
    };
    let is_empty = |field: &FieldChange| field.path.is_empty() || field.before.is_null() && field.after == map! {};
    fields.retain(|field| !is_noise(&field.path) && !is_empty(field));
    // What was asked for comes before what was observed, and counts before conditions.
    let rank = |field: &FieldChange| match field.path.as_str() {
        path if path.starts_with("spec") || path == "metadata.deletionTimestamp" => 0,
        path if path.starts_with("metadata") || path.ends_with("observedGeneration") => 3,
        path if path.contains('[') => 2,
        _ => 1,
    };
    sorted(fields, &|a, b| rank(a).cmp(&rank(b)))
}

/// The first `most` objects that a step wrote to, and how many there were in all.
pub fn writes(trace: &Trace, most: usize) -> (Vec<Write>, usize) {
    let mut merged: Vec<Change> = Vec::new();
    for write in &trace.writes {
        match merged.iter_mut().rev().take(8).find(|earlier| earlier.object().born() == write.object().born()) {
            Some(earlier) if earlier.before.is_some() || write.after.is_some() => {
                earlier.after.clone_from(&write.after)
            }
            _ => merged.push(write.clone()),
        }
    }
    let describe = |change: &Change| {
        let verb = match (&change.before, &change.after) {
            (None, _) => say!("created"),
            (_, None) => say!("removed"),
            (Some(before), Some(after)) if after.is_deleting() && !before.is_deleting() => say!("marked for deletion"),
            _ => say!("updated"),
        };
        let (is_creation, is_deletion) = (change.before.is_none(), change.after.is_none());
        Write { key: change.object().key().clone(), verb, is_creation, is_deletion, fields: fields(change) }
    };
    (merged.iter().take(most).map(describe).collect(), merged.len())
}

fn shown(value: &Value) -> String {
    if value.is_null() { "unset".into() } else { value.to_string().chars().take(80).collect() }
}

/// What put a key in its queue: "ReplicaSet web-5d8 changing: status.readyReplicas 1 → 2".
pub fn describe_wake(item: &Item) -> Phrase {
    let cause = match &item.wake {
        Trigger::Timer => say!("its own timer"),
        Trigger::Retry(failures) => say!("a retry, after {failures:failure}", failures),
        Trigger::Outside(reason) => reason.clone(),
        Trigger::Change(change) => {
            let (kind, name) = (change.kind(), change.object().name());
            let all = fields(change);
            let telling = ["availableReplicas", "[Ready].status"]
                .iter()
                .find_map(|end| all.iter().find(|it| it.path.ends_with(end)));
            match (&change.before, &change.after, telling.or(all.first())) {
                (None, ..) => say!("the new {kind} {name}", kind, name),
                (_, None, _) => say!("the removal of {kind} {name}", kind, name),
                (.., Some(field)) if field.path == "metadata.deletionTimestamp" => {
                    say!("the deletion of {kind} {name}", kind, name)
                }
                (.., Some(FieldChange { path, before, after })) => {
                    let field = path
                        .rsplit("].")
                        .next()
                        .filter(|last| *last != "status")
                        .unwrap_or(path)
                        .trim_start_matches("status.");
                    let before = if before.is_null() && after.int().is_some() { "0".into() } else { shown(before) };
                    let after =
                        if after.is_null() && before.parse::<i64>().is_ok() { "0".into() } else { shown(after) };
                    match before.as_str() {
                        "unset" => say!("{name}: {field} was set to {after}", name, field, after),
                        _ => say!("{name}: {field} went from {before} to {after}", name, field, before, after),
                    }
                }
                _ => say!("a change to {kind} {name}", kind, name),
            }
        }
    };
    if item.merged == 0 { cause } else { say!("{cause}, and {merged:earlier change}", cause, merged = item.merged) }
}

impl LoopLine {
    pub const ALL: [LoopLine; 4] = [LoopLine::ReadActual, LoopLine::ReadDesired, LoopLine::Compare, LoopLine::Act];

    pub fn label(self) -> Phrase {
        match self {
            LoopLine::ReadActual => say!("read actual"),
            LoopLine::ReadDesired => say!("read desired"),
            LoopLine::Compare => say!("compare"),
            LoopLine::Act => say!("act"),
        }
    }
}

impl Trace {
    /// When the controller will come back to this key unprompted.
    pub fn follow_up(&self) -> Option<Phrase> {
        let run = self.run()?;
        let Requeue::At(time, _) = run.next else { return None };
        let delay = time - self.time;
        Some(match run.error {
            Some(_) => say!("It will try again in {delay}. The wait doubles with each failure.", delay),
            None => say!("It will look again in {delay} if nothing wakes it sooner.", delay),
        })
    }

    /// The whole explanation as plain text. `world` is the state that the step left.
    pub fn to_text(&self, position: usize, world: &World) -> String {
        let when = say!("Step {position} at {time}", position, time = self.time.stopwatch());
        let mut text = format!("{when}: {}\n  {}\n", self.actor(), self.headline());
        let mut row = |label: Text, lines: Vec<String>| {
            for (index, line) in lines.iter().enumerate() {
                let label = if index == 0 { &label } else { "" };
                // A Chinese character is two columns wide.
                let width = 10usize.saturating_sub(label.chars().filter(|letter| !letter.is_ascii()).count());
                _ = writeln!(text, "  {label:width$}{line}");
            }
        };
        let lines = |phrases: &[Phrase]| phrases.iter().map(ToString::to_string).collect();
        row(
            tr("Clock"),
            (self.jumped.0 > 0).then(|| say!("jumped {time}", time = self.jumped).to_string()).into_iter().collect(),
        );
        row(tr("Traffic"), self.requests(world).iter().map(|(line, _)| line.to_string()).collect());
        if let Some(run) = self.run() {
            row(tr("Key"), vec![run.item.key.to_string()]);
            row(tr("Woken by"), lines(&[describe_wake(&run.item)]));
            row(tr("Actual"), lines(&run.story.actual));
            row(tr("Desired"), lines(&run.story.desired));
            row(tr("So"), lines(&run.story.reasoning));
            row(tr("Error"), lines(run.failure().as_slice()));
            row(tr("Ended on"), lines(&[run.story.ended_on.label()]));
            row(tr("Timer"), lines(self.follow_up().as_slice()));
        }
        let (writes, count) = writes(self, 10);
        let mut wrote = Vec::new();
        for Write { key, verb, fields, .. } in &writes {
            wrote.push(format!("{key} {verb}"));
            wrote.extend(
                fields
                    .iter()
                    .map(|field| format!("  {}: {} -> {}", field.path, shown(&field.before), shown(&field.after))),
            );
        }
        wrote
            .extend((count > writes.len()).then(|| say!("and {count} more", count = count - writes.len()).to_string()));
        row(tr("Wrote"), wrote);
        let queued = world
            .queued(5)
            .into_iter()
            .map(|(worker, item)| format!("{} ({})", worker.controller.title(), item.key.name));
        row(
            tr("Queued"),
            vec![Some(join(queued, ", ")).filter(|all| !all.is_empty()).unwrap_or(tr("nobody").to_string())],
        );
        text
    }
}
