//! What a script's `setup` declares, and the mistakes that can be made in it.

use super::script::{Fault, Refusal, call};
use crate::api::Kind;
use crate::phrase::Phrase;
use crate::say;
use crate::value::Value;
use crate::value::text::closest;
use crate::value::yaml::Note;

const FIELDS: [&str; 3] = ["reconciles", "owns", "generation_changes_only"];

/// Something that `setup` or the script around it gets wrong, although it runs.
pub(crate) struct Flaw {
    pub note: Note,
    /// The name that it gives, if no kind has it.
    pub unknown_kind: Option<String>,
}

fn call_alone(source: &str, function: &str) -> Result<Value, Fault> {
    call(source, function, &[], |name, _| Err(Refusal::Misuse(say!("`setup` cannot call {name}", name))))
}

/// `signature` is such as `setup/0`.
fn defines(source: &str, signature: &str) -> Result<bool, Fault> {
    call_alone(source, "").map(|functions| functions.holds(signature))
}

/// Runs a script's `setup`, and returns what it declares, with the script itself as `source`.
pub fn settings(source: &str) -> Result<Value, Fault> {
    let fault = |word: &str, why: Phrase| Err(Fault::new(line_in_setup(source, word).0, why));
    if !defines(source, "setup/0")? {
        return fault("", say!("the script needs a function `setup()`, which names the kind that it reconciles"));
    }
    let declared = call_alone(source, "setup")?;
    if let Some((stray, _)) = declared.entries().iter().find(|(name, _)| !FIELDS.contains(&&**name)) {
        let why = match closest(stray, &FIELDS) {
            Some(right) => say!("`setup` has no field {stray}. Did you mean {right}?", stray, right),
            None => say!("`setup` has no field {stray}. It has {all}.", stray, all = FIELDS.join(", ")),
        };
        return fault(stray, why);
    }
    if declared.str_at("reconciles").is_empty() {
        let example = "#{ reconciles: \"Room\" }";
        return fault("reconciles", say!("`setup` must return a map that names one kind, such as {example}", example));
    }
    Ok(declared.with("source", source))
}

/// What is wrong with a script's settings in a cluster that has these kinds.
pub(crate) fn flaws(settings: &Value, kinds: &[Kind]) -> Vec<Flaw> {
    let source = settings.str_at("source");
    let (owns, filter) = (settings.get("owns"), settings.get("generation_changes_only"));
    let mut notes = Vec::new();
    if !owns.is_null() && !owns.is_list() {
        let advice = say!("`owns` is a list of kinds, such as {example}.", example = "[\"Pod\"]");
        let written = format!("\"{owns}\"");
        notes.push(note(source, "owns", advice, Some((&written, &format!("[{written}]")))));
    }
    if !matches!(filter, Value::Null | Value::Bool(_)) {
        let name = "generation_changes_only";
        notes.push(note(source, name, say!("{name} must be `true` or `false`.", name), None));
    }
    if defines(source, "reconcile/1").is_ok_and(|is_defined| !is_defined) {
        let line = source.lines().position(|line| line.contains("fn reconcile")).map_or(0, |at| at + 1);
        notes.push(Note::new(line, say!("The script needs a function `reconcile(key)`, with that one parameter.")));
    }
    let named = [settings.get("reconciles")].into_iter().chain(owns.items());
    let of_kinds = named.filter_map(|name| flaw_in_kind(source, &name.to_string(), kinds));
    notes.into_iter().map(|note| Flaw { note, unknown_kind: None }).chain(of_kinds).collect()
}

fn flaw_in_kind(source: &str, name: &str, kinds: &[Kind]) -> Option<Flaw> {
    let written = format!("\"{name}\"");
    let mut namesakes = kinds.iter().filter(|kind| kind.name() == name).map(|kind| kind.resource());
    if let Some(one) = namesakes.next() {
        let advice = say!(
            "{name} is the kind of both {one} and {other}, and a script cannot tell them apart. Rename yours.",
            name,
            one,
            other = namesakes.next()?
        );
        return Some(Flaw { note: note(source, &written, advice, None), unknown_kind: None });
    }
    let meant = kinds.iter().find(|kind| kind.answers_to(name)).map(|kind| format!("\"{}\"", kind.name()));
    let advice = match (&meant, closest(name, &kinds.iter().map(|kind| kind.name()).collect::<Vec<_>>())) {
        (Some(right), _) => say!("A script names a kind as `kind:` does in a manifest. Write {right}.", right),
        (None, Some(similar)) => {
            say!("There is no kind {name} yet. Apply its CRD first, unless you meant {similar}.", name, similar)
        }
        (None, None) => say!("There is no kind {name} yet. Apply its CRD first.", name),
    };
    let change = meant.as_deref().map(|right| (written.as_str(), right));
    Some(Flaw { note: note(source, &written, advice, change), unknown_kind: Some(name.into()) })
}

/// Advice on the line that has `word`. It has a fix if that line has the first text of `change`.
fn note(source: &str, word: &str, advice: Phrase, change: Option<(&str, &str)>) -> Note {
    let (number, line) = line_in_setup(source, word);
    match change.filter(|(old, _)| line.matches(old).count() == 1) {
        Some((old, new)) => Note::new(number, advice).replacing_with(Some(line.replace(old, new))),
        None => Note::new(number, advice),
    }
}

/// The number and the text of the first line of `setup` that has `word` outside a comment, or else of its heading.
fn line_in_setup<'a>(source: &'a str, word: &str) -> (usize, &'a str) {
    let has = |line: &str, word: &str| line.split("//").next().is_some_and(|code| code.contains(word));
    let mut lines = (1..).zip(source.lines()).skip_while(|(_, line)| !has(line, "fn setup"));
    let Some(heading) = lines.next() else { return (0, "") };
    let body = lines.take_while(|(_, line)| !line.trim_start().starts_with("fn "));
    [heading].into_iter().chain(body).find(|(_, line)| has(line, word)).unwrap_or(heading)
}
