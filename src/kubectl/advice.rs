//! The cure for each of the API server's complaints, with the line that it is about and, where it is certain, a fix.

use crate::api::Kind;
use crate::apiserver::{ApiError, Cause, Fault, Reason};
use crate::phrase::Phrase;
use crate::schema::{Field, Form, Shape, Type};
use crate::value::text::{closest, indent_of, key_column};
use crate::value::yaml::{self, Document, Mark, Note};
use crate::value::{Value, json};
use crate::{map, say};

/// A document, with the text of its file, to point into and to mend.
pub struct Source<'a> {
    value: &'a Value,
    lines: Vec<&'a str>,
    marks: Vec<Mark>,
    first_line: usize,
}

/// A note as one line for the terminal.
pub fn with_line(note: &Note) -> Phrase {
    if note.line == 0 {
        note.advice.clone()
    } else {
        say!("line {line}: {advice}", line = note.line, advice = note.advice)
    }
}

impl<'a> Source<'a> {
    pub fn new(file_text: &'a str, document: &'a Document) -> Source<'a> {
        Source {
            value: &document.value,
            lines: file_text.lines().collect(),
            marks: document.marks(),
            first_line: document.first_line,
        }
    }

    pub fn note(&self, path: &str, advice: Phrase) -> Note {
        let first = self.marks.first().map_or(self.first_line, |mark| mark.line);
        Note::new(yaml::line_of(&self.marks, path).unwrap_or(first), advice)
    }

    fn line(&self, number: usize) -> &'a str {
        self.lines.get(number.wrapping_sub(1)).copied().unwrap_or_default()
    }

    /// The line of this very field, if the field has it to itself.
    fn own_line(&self, path: &str) -> Option<usize> {
        let line = self.marks.iter().rfind(|mark| mark.path == path)?.line;
        (self.marks.iter().filter(|mark| mark.line == line).count() == 1).then_some(line)
    }

    /// A note that can replace the value on the field's line.
    fn revalue(&self, path: &str, advice: Phrase, change: &dyn Fn(&str) -> String) -> Note {
        let note = self.note(path, advice);
        let Some((key, rest)) = self.own_line(path).and_then(|line| self.line(line).split_once(": ")) else {
            return note;
        };
        let (value, comment) = rest.split_at(rest.find(" #").unwrap_or(rest.len()));
        note.replacing_with(Some(format!("{key}: {}{comment}", change(value.trim()))))
    }

    /// The lines of a field: its own, and those indented under it.
    fn block(&self, first: usize) -> std::ops::Range<usize> {
        let indent = indent_of(self.line(first));
        let is_inside =
            |line: &str| indent_of(line) > indent || indent_of(line) == indent && line.trim_start().starts_with("- ");
        first..(first + 1..).find(|number| !is_inside(self.line(*number))).unwrap_or(first)
    }

    /// Advice for each cause of a refusal.
    pub fn cures(&self, kind: Kind, error: &ApiError) -> Vec<Note> {
        if error.reason == Reason::NotFound && error.key.as_ref().is_some_and(|key| key.kind == Kind::Namespace) {
            let command = format!("kubectl create namespace {}", error.key.as_ref().map_or("", |key| &key.name));
            return vec![self.note("metadata.namespace", say!("Create the namespace first: {command}.", command))];
        }
        let cure = |cause: &Cause| match cause.fault {
            Fault::UnknownField => self.unknown_field(kind, &cause.path),
            Fault::WrongType(expected) => self.wrong_type(&cause.path, expected, &cause.message),
            Fault::BrokenRule => self.broken_rule(kind, cause),
        };
        error.causes.iter().take(8).map(cure).collect()
    }

    fn unknown_field(&self, kind: Kind, path: &str) -> Note {
        let (parent_path, name) = path.rsplit_once('.').unwrap_or(("", path));
        let mut ancestors: Vec<(&str, &Type)> = kind.shape().element().map(|root| ("", root)).into_iter().collect();
        for end in parent_path.match_indices('.').map(|(at, _)| at).chain([parent_path.len()]).filter(|end| *end > 0) {
            let field =
                parent_path[..end].rsplit('.').next().and_then(|last| last.split('[').next()).unwrap_or_default();
            ancestors.extend(
                ancestors
                    .last()
                    .and_then(|(_, of)| of.field(field)?.shape.element())
                    .map(|of| (&parent_path[..end], of)),
            );
        }
        let Some((_, parent)) = ancestors.pop() else {
            return self.note(path, say!("There is no field {name} here.", name));
        };
        let spelled = closest(name, &parent.field_names());
        let respell = |right: &str| {
            let note = self.note(path, say!("There is no field {name}. Did you mean {right}?", name, right));
            let fixed = self.line(note.line).replacen(name, right, 1);
            note.replacing_with(Some(fixed))
        };
        if let Some(right) = spelled.filter(|right| right.eq_ignore_ascii_case(name)) {
            return respell(right);
        }
        if let Some((home, _)) = ancestors.iter().rev().find(|(_, of)| of.field(name).is_some()) {
            return self.outdent(path, name, home);
        }
        let holds_it = |field: &&Field| field.shape.field(name).is_some();
        let is_written = |field: &&Field| self.own_line(&format!("{parent_path}.{}", field.name)).is_some();
        let homes = || parent.fields.iter().filter(holds_it);
        match (spelled, homes().find(is_written).or(homes().next())) {
            (Some(right), _) => respell(right),
            (None, Some(home)) => self.indent(
                path,
                name,
                &format!("{parent_path}.{}", home.name),
                matches!(home.shape.form(), Form::List(_)),
            ),
            (None, None) => self.note(
                path,
                say!(
                    "{owner} has no field {name}. `kubectl explain` lists those that it has.",
                    owner = parent.name(),
                    name
                ),
            ),
        }
    }

    fn outdent(&self, path: &str, name: &str, home: &str) -> Note {
        let mut note = self.note(
            path,
            match home {
                "" => say!("{name} is indented too far. It belongs at the top level.", name),
                _ => say!("{name} is indented too far. It belongs directly under {home}.", name, home),
            },
        );
        let is_child = |mark: &&Mark| mark.path.rsplit_once('.').map_or("", |(parent, _)| parent) == home;
        let (Some(line), Some(sibling)) = (self.own_line(path), self.marks.iter().find(is_child)) else { return note };
        let wanted = key_column(self.line(sibling.line));
        let (block, surplus) = (self.block(line), indent_of(self.line(line)).saturating_sub(wanted));
        // Only if no later line would end up inside the field.
        if indent_of(self.line(block.end)) <= wanted && !self.line(line).trim_start().starts_with('-') {
            note.fix = block.map(|number| (number, Some(self.line(number)[surplus..].into()))).collect();
        }
        note
    }

    fn indent(&self, path: &str, name: &str, home: &str, is_list: bool) -> Note {
        let home_name = home.rsplit('.').next().unwrap_or(home);
        let mut note = self.note(
            path,
            match is_list {
                true => {
                    say!("{name} belongs in an item of the list {home_name}, one level further in.", name, home_name)
                }
                false => say!("{name} belongs under {home_name}, one level further in.", name, home_name),
            },
        );
        let Some(line) = self.own_line(path).filter(|line| !self.line(*line).trim_start().starts_with('-')) else {
            return note;
        };
        let home_line = self.own_line(home.trim_start_matches('.'));
        if home_line.is_none_or(|home| self.block(home).end == line) {
            note.fix = self.block(line).map(|number| (number, Some(format!("  {}", self.line(number))))).collect();
            let (margin, text) = self.line(line).split_at(indent_of(self.line(line)));
            let heading = if home_line.is_none() { format!("{margin}{home_name}:\n") } else { String::new() };
            let starts_list = is_list && home_line.is_none_or(|home| home + 1 == line);
            note.fix[0].1 = Some(format!("{heading}{margin}{}{text}", if starts_list { "- " } else { "  " }));
        }
        note
    }

    pub fn wrong_type(&self, path: &str, expected: Shape, message: &str) -> Note {
        let name = path.rsplit('.').next().unwrap_or(path);
        let has = |what: &str| message.contains(&format!("unmarshal {what}"));
        match expected.form() {
            Form::String if has("number") || has("bool") => {
                let advice = say!(
                    "Quote this: {name} must be a string, and YAML reads it as a number or as true or false.",
                    name
                );
                self.revalue(path, advice, &|value| json::quote(value))
            }
            Form::Int32 | Form::Int64 | Form::Bool if has("string") => {
                let advice = say!("{name} must be of type {wanted}, with no quotes.", name, wanted = expected.label());
                self.revalue(path, advice, &|value| value.trim_matches(['"', '\'']).into())
            }
            Form::Quantity => {
                let advice = say!("Write sizes as `512Mi` or `1Gi`, and CPU as `500m` or `2`: no `B`, and no space.");
                self.revalue(path, advice, &|value| {
                    let (number, unit) =
                        value.split_at(value.find(|letter: char| letter.is_ascii_alphabetic()).unwrap_or(value.len()));
                    let size = unit.chars().next().filter(|first| "kmgtKMGT".contains(*first));
                    size.map_or(value.into(), |size| {
                        format!("{}{}i", number.trim_matches(['"', '\'', ' ']), size.to_ascii_uppercase())
                    })
                })
            }
            Form::List(_) if has("object") => {
                let mut note = self.note(path, say!("{name} is a list: start each item with `- `.", name));
                for number in self.own_line(path).map_or(0..0, |line| line + 1..self.block(line).end) {
                    let (margin, text) = self.line(number).split_at(indent_of(self.line(number)));
                    note.fix.push((
                        number,
                        Some(format!("{margin}{}{text}", if note.fix.is_empty() { "- " } else { "  " })),
                    ));
                }
                note
            }
            Form::List(_) => self
                .revalue(path, say!("{name} is a list: put its items in `[ ]`.", name), &|value| format!("[{value}]")),
            Form::Struct(_) | Form::Map(_) if has("array") => {
                self.note(path, say!("{name} is not a list: take away the `-` before its fields.", name))
            }
            Form::Struct(_) | Form::Map(_) => {
                self.note(path, say!("{name} holds fields. Each is `key: value`, with a space after the colon.", name))
            }
            Form::Bytes => self.note(path, say!("Values under `data` are Base64. Plain text goes under `stringData`.")),
            _ => self.note(path, say!("{name} must be of type {wanted}.", name, wanted = expected.label())),
        }
    }

    fn broken_rule(&self, kind: Kind, Cause { path, message, .. }: &Cause) -> Note {
        let name = path.rsplit('.').next().unwrap_or(path);
        if let Some((given, choices)) =
            message.strip_prefix("Unsupported value: ").and_then(|rest| rest.split_once(": supported values: "))
        {
            let choices: Vec<&str> = choices.split(", ").map(|choice| choice.trim_matches('"')).collect();
            let (path, given) = if given.starts_with('{') {
                (&format!("{path}.type"), self.value.at(path).str_at("type"))
            } else {
                (path, given.trim_matches('"'))
            };
            let right = closest(given, &choices)
                .or(choices.iter().copied().find(|choice| choices.len() == 1 || choice.starts_with(given)));
            return match right {
                Some(right) => self.revalue(path, say!("Write {right} here.", right), &|_| right.into()),
                None => self.note(path, say!("Use one of {all}.", all = choices.join(", "))),
            };
        }
        let advice = match () {
            () if path == "kind" => {
                return self.revalue(path, say!("Write {right} here.", right = kind.name()), &|_| kind.name().into());
            }
            () if path == "spec.selector" && message.starts_with("Required") => {
                return self
                    .with_selector(self.note("spec", say!("Add a `selector` that matches the template's labels.")));
            }
            () if path == "metadata.annotations" && message.starts_with("Too long") => {
                say!(
                    "Apply keeps a copy of the file in an annotation, and this one is too large. Use `kubectl apply --server-side`."
                )
            }
            () if message.contains("does not match template") => {
                say!("Every label in `spec.selector` must also be in the template's labels.")
            }
            () if message.contains("field is immutable") || message.contains("updates") => {
                say!("This cannot be changed. Delete the object and create it again, or use `kubectl replace --force`.")
            }
            () if message.contains("when strategy `type` is 'Recreate'") => {
                say!("Recreate has no surge. Remove `rollingUpdate`, or set it to `null`.")
            }
            () if message.contains("`maxSurge` is 0") => {
                say!("With both at 0 no pod could ever be replaced. Raise one of them.")
            }
            () if message.contains("RFC 1123") || message.contains("DNS-1035") => {
                say!("Use only lower-case letters, digits and `-`.")
            }
            () if message.contains("valid values: \"OnFailure\"") => {
                say!("A Job's pods must end. Set `restartPolicy` to `Never` or `OnFailure`.")
            }
            () if message.starts_with("Required") => say!("Add the missing field {name} here.", name),
            () if message.starts_with("Not found") => say!("Add a volume of this name under `volumes`."),
            () if message.starts_with("Duplicate") => say!("Give it a name of its own."),
            () => say!("Change {name}.", name),
        };
        self.note(path, advice)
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
        let spelled = closest(name, &kinds.iter().map(|kind| kind.name()).collect::<Vec<_>>());
        match kinds.iter().find(|kind| Some(kind.name()) == spelled) {
            Some(kind) if kind.api_version() != self.value.str_at("apiVersion") => {
                let version = kind.api_version();
                let advice = if kind.is_custom() {
                    say!("Here {kind} is served only in its storage version, {version}.", kind, version)
                } else {
                    say!("In Kubernetes 1.34 the apiVersion of {kind} is {version}.", kind, version)
                };
                let note = self.revalue("apiVersion", advice, &|_| version.into());
                if kind.group() == "apps" { self.with_selector(note) } else { note }
            }
            Some(kind) => {
                self.revalue("kind", say!("Did you mean {name}?", name = kind.name()), &|_| kind.name().into())
            }
            None if !name.is_ascii() => self.note("kind", say!("Write the kind in plain ASCII letters.")),
            None => self.note(
                "kind",
                say!("{name} is not part of Kubernetes. Apply its CustomResourceDefinition first.", name),
            ),
        }
    }
}
