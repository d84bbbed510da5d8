//! What applying one object would do, in a sentence or two.

use crate::api::{LAST_APPLIED, Object};
use crate::kubectl::Applied;
use crate::phrase::Phrase;
use crate::say;
use crate::value::diff::{self, FieldChange};
use crate::value::text::join;

const MOST_FIELDS_NAMED: usize = 3;

/// `None` if nothing would change.
pub fn of(Applied { before, after, .. }: &Applied) -> Option<Phrase> {
    let (kind, name) = (after.kind(), after.name());
    let Some(before) = before else { return Some(say!("Creates {kind} {name}.", kind, name)) };
    let mut others = diff::fields(before, after);
    others.retain(|change| !["resourceVersion", "generation", LAST_APPLIED].iter().any(|it| change.path.ends_with(it)));
    let mut sentences = Vec::new();
    if before.replicas() != after.replicas() {
        others.retain(|change| change.path != "spec.replicas");
        sentences.push(say!(
            "Scales {name} from {from} to {to}.",
            name,
            from = before.replicas(),
            to = after.replicas()
        ));
    }
    if let Some(change) = diff::fields(before.template(), after.template()).first() {
        others.retain(|other| !other.path.ends_with(&format!("template.{}", change.path)));
        sentences.push(rollout(after, change));
    }
    match names(&others) {
        Some(field) if sentences.is_empty() => {
            sentences.push(say!("Changes {field} of {name}. No pod is replaced.", field, name));
        }
        Some(fields) => sentences.push(say!("Also changes {fields}.", fields)),
        None => {}
    }
    sentences.into_iter().reduce(|first, second| say!("{first} {second}", first, second))
}

fn rollout(workload: &Object, change: &FieldChange) -> Phrase {
    let (field, from, to) = (short(change), change.before.to_string(), change.after.to_string());
    let cause = match (change.before.is_null(), change.after.is_null()) {
        (true, _) => say!("{field} is new", field),
        (_, true) => say!("{field} is gone", field),
        _ => say!("{field} changes from {from} to {to}", field, from, to),
    };
    let name = workload.name();
    if workload.bool_at("spec.paused") {
        say!("Starts a rollout of {name} once it is resumed: {cause}.", name, cause)
    } else if workload.kind().rollout().is_some() {
        say!("Starts a rollout of {name}: {cause}.", name, cause)
    } else {
        say!("Changes only the later pods of {name}: {cause}.", name, cause)
    }
}

fn names(changes: &[FieldChange]) -> Option<Phrase> {
    let fields = join(changes.iter().take(MOST_FIELDS_NAMED).map(short), ", ");
    match changes.len().saturating_sub(MOST_FIELDS_NAMED) {
        _ if changes.is_empty() => None,
        0 => Some(say!("{fields}", fields)),
        count => Some(say!("{fields} and {count:other field}", fields, count)),
    }
}

fn short(change: &FieldChange) -> &str {
    change.path.rsplit("].").next().unwrap_or(&change.path).trim_start_matches("spec.")
}
