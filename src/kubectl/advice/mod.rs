//! The cure for each of the API server's complaints, with the line that it is about and, where it is certain, a fix.

mod first_error;
mod fit;
mod indentation;
mod repeated_keys;
mod source;
mod unknown_field;
mod wrong_type;

pub use source::Source;

use crate::api::Kind;
use crate::apiserver::{ApiError, Cause, Fault, Reason, Rule};
use crate::phrase::Phrase;
use crate::value::Value;
use crate::value::text::{closest, indent_of};
use crate::value::yaml::{self, Note};
use crate::{map, say};

pub(crate) use first_error::reconsider;
pub(crate) use indentation::repair;

const LONGEST_QUOTATION: usize = 160;

/// A note as one line for the terminal.
pub fn with_line(note: &Note) -> Phrase {
    note.advice.on_line(note.line)
}

impl Source<'_> {
    /// Advice for each cause of a refusal.
    pub fn cures(&self, kind: Kind, error: &ApiError) -> Vec<Note> {
        if error.reason == Reason::NotFound && error.key.as_ref().is_some_and(|key| key.kind == Kind::Namespace) {
            let command = format!("kubectl create namespace {}", error.key.as_ref().map_or("", |key| &key.name));
            return vec![self.note("metadata.namespace", say!("Create the namespace first: {command}.", command))];
        }
        let cure = |cause: &Cause| match cause.fault {
            Fault::UnknownField => self.unknown_field(kind, &cause.path),
            Fault::WrongType(expected) => self.retype(&cause.path, expected, &cause.value),
            Fault::BrokenRule => self.broken_rule(kind, cause),
        };
        error.causes.iter().take(8).map(cure).collect()
    }

    fn broken_rule(&self, kind: Kind, Cause { path, rule, value, message, .. }: &Cause) -> Note {
        let name = path.rsplit('.').next().unwrap_or(path);
        let advice = match rule {
            // A strategy is refused as a whole for its `type`.
            Rule::OneOf(choices) if value.is_map() => {
                return self.choose(&format!("{path}.type"), value.get("type"), choices);
            }
            Rule::OneOf(choices) => return self.choose(path, value, choices),
            Rule::KindAsRegistered => return self.replace_with(path, kind.name()),
            Rule::Required if path == "spec.selector" => {
                return self
                    .with_selector(self.note("spec", say!("Add a `selector` that matches the template's labels.")));
            }
            Rule::Required => say!("Add the missing field {name} here.", name),
            Rule::AnnotationsFit if path == "metadata.annotations" => say!(
                "Apply keeps a copy of the file in an annotation, and this one is too large. Use `kubectl apply --server-side`."
            ),
            Rule::SelectorMatchesTemplate => {
                say!("Every label in `spec.selector` must also be in the template's labels.")
            }
            Rule::Immutable => {
                say!("This cannot be changed. Delete the object and create it again, or use `kubectl replace --force`.")
            }
            Rule::RecreateHasNoRollingUpdate => {
                say!("Recreate has no surge. Remove `rollingUpdate`, or set it to `null`.")
            }
            Rule::RolloutCanMove => say!("With both at 0 no pod could ever be replaced. Raise one of them."),
            Rule::Format(format) if format.is_misspelt_dns_name(value.str()) => {
                say!("Use only lower-case letters, digits and `-`.")
            }
            Rule::JobPodsEnd => say!("A Job's pods must end. Set `restartPolicy` to `Never` or `OnFailure`."),
            Rule::VolumeExists => say!("Add a volume of this name under `volumes`."),
            Rule::WithinLimits => say!("Delete objects that you no longer need, to make room."),
            Rule::Unique => say!("Give it a name of its own."),
            Rule::NotNegative => say!("{name} cannot be negative. Use 0 or more.", name),
            Rule::CountOrPercent => {
                let advice = say!("{name} is a number with no quotes, such as `3`, or a share, such as `25%`.", name);
                let meant = value.str().replace(' ', "").replace('％', "%");
                let is_valid = meant.strip_suffix('%').unwrap_or(&meant).parse::<u16>().is_ok();
                return self.revalue(path, advice, &|_| is_valid.then(|| meant.clone()));
            }
            _ if ["port", "targetPort"].contains(&name) && wrong_type::is_plain_number(value.str()) => {
                let advice = say!("In quotes, {name} is the name of a port. Write a number with no quotes.", name);
                return self.revalue(path, advice, &|_| Some(value.str().into()));
            }
            _ => say!("The API server refuses {name}: {why}", name, why = opening_words(message)),
        };
        self.note(path, advice)
    }

    fn choose(&self, path: &str, given: &Value, choices: &[String]) -> Note {
        let given = if given.is_null() { String::new() } else { given.to_string() };
        let choices: Vec<&str> = choices.iter().map(String::as_str).collect();
        let is_obvious = |choice: &&str| choices.len() == 1 || choice.starts_with(&given);
        match closest(&given, &choices).or(choices.iter().copied().find(is_obvious)) {
            Some(right) => self.replace_with(path, right),
            None => self.note(path, say!("Use one of {all}.", all = choices.join(", "))),
        }
    }

    fn replace_with(&self, path: &str, right: &str) -> Note {
        self.revalue(path, say!("Write {right} here.", right), &|_| Some(right.into()))
    }

    /// Adds to a note's fix the selector that `apps/v1` requires, and older versions made from the template's labels.
    fn with_selector(&self, mut note: Note) -> Note {
        let labels = self.value.at("spec.template.metadata.labels");
        if let Some(line) =
            self.own_line("spec.template").filter(|_| !self.value.has("spec.selector") && labels.is_map())
        {
            let margin = " ".repeat(indent_of(self.line(line)));
            let selector = yaml::write(&map! {"selector": map! {"matchLabels": labels}});
            let selector: String = selector.lines().map(|each| format!("{margin}{each}\n")).collect();
            note.fix.push((line, Some(selector + self.line(line))));
        }
        note
    }

    /// For an `apiVersion` and `kind` that the server does not have.
    pub fn unknown_kind(&self, kinds: &[Kind]) -> Note {
        let name = self.value.str_at("kind");
        let spelled = closest(&yaml::half_width(name), &kinds.iter().map(|kind| kind.name()).collect::<Vec<_>>());
        match kinds.iter().find(|kind| Some(kind.name()) == spelled) {
            Some(kind) if kind.api_version() != self.value.str_at("apiVersion") => {
                let version = kind.api_version();
                let advice = if kind.is_custom() {
                    say!("Here {kind} is served only in its storage version, {version}.", kind, version)
                } else {
                    say!("In Kubernetes 1.34 the apiVersion of {kind} is {version}.", kind, version)
                };
                let note = self.revalue("apiVersion", advice, &|_| Some(version.into()));
                if kind.group() == "apps" { self.with_selector(note) } else { note }
            }
            Some(kind) => {
                self.revalue("kind", say!("Did you mean {name}?", name = kind.name()), &|_| Some(kind.name().into()))
            }
            None if !name.is_ascii() => self.note("kind", say!("Write the kind in plain ASCII letters.")),
            None => self.note(
                "kind",
                say!("{name} is not part of Kubernetes. Apply its CustomResourceDefinition first.", name),
            ),
        }
    }
}

/// Some of the server's messages go on with examples and a regular expression.
fn opening_words(message: &str) -> String {
    let claim = message.split(" (e.g. ").next().unwrap_or(message);
    claim.chars().take(LONGEST_QUOTATION).collect()
}
