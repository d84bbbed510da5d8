//! A field that its kind does not have: misspelt, or indented too far or not far enough.

use super::Source;
use crate::api::Kind;
use crate::say;
use crate::schema::{Field, Form, Type};
use crate::value::text::{closest, indent_of};
use crate::value::yaml::Note;

impl Source<'_> {
    pub(super) fn unknown_field(&self, kind: Kind, path: &str) -> Note {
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
        if let Some(right) = spelled.filter(|right| right.eq_ignore_ascii_case(name)) {
            return self.respell(path, name, right);
        }
        if let Some((home, _)) = ancestors.iter().rev().find(|(_, of)| of.field(name).is_some()) {
            return self.outdent(path, name, home);
        }
        let holds_it = |field: &&Field| field.shape.field(name).is_some();
        let is_written = |field: &&Field| self.own_line(&format!("{parent_path}.{}", field.name)).is_some();
        let homes = || parent.fields.iter().filter(holds_it);
        match (spelled, homes().find(is_written).or(homes().next())) {
            (Some(right), _) => self.respell(path, name, right),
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

    fn respell(&self, path: &str, name: &str, right: &str) -> Note {
        let note = self.note(path, say!("There is no field {name}. Did you mean {right}?", name, right));
        let line = self.line(note.line);
        let key = [":", "\":", "':"].iter().find_map(|end| line.find(&format!("{name}{end}")));
        match key {
            Some(at) => note.replacing_with(Some(format!("{}{right}{}", &line[..at], &line[at + name.len()..]))),
            None => note,
        }
    }

    /// For a field that kubectl itself looks for, such as `kind` or `metadata.name`, if the file has one much like it.
    pub(crate) fn misspelt(&self, path: &str) -> Option<Note> {
        let (parent, right) = path.rsplit_once('.').unwrap_or(("", path));
        let holder = if parent.is_empty() { self.value } else { self.value.at(parent) };
        let mut names = holder.entries().iter().map(|(name, _)| &**name);
        let name = names.find(|name| *name != right && closest(name, &[right]).is_some())?;
        Some(self.respell(format!("{parent}.{name}").trim_start_matches('.'), name, right))
    }

    pub(crate) fn nameless(&self) -> Note {
        let misspelt = self.misspelt("metadata").or_else(|| self.misspelt("metadata.name"));
        misspelt.unwrap_or_else(|| self.note("metadata", say!("Add a `name` under `metadata`.")))
    }

    /// Where shifting the lines is enough, the search for a repair gives other advice, with a fix.
    fn outdent(&self, path: &str, name: &str, home: &str) -> Note {
        let advice = match home {
            "" => say!("{name} does not belong here, but at the top level.", name),
            _ => say!("{name} does not belong here, but directly under {home}.", name, home),
        };
        self.note(path, advice)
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
        let starts_list = is_list && home_line.is_none_or(|home| home + 1 == line);
        if home_line.is_none() || starts_list {
            note.fix = self.block(line).map(|number| (number, Some(format!("  {}", self.line(number))))).collect();
            let (margin, text) = self.line(line).split_at(indent_of(self.line(line)));
            let heading = if home_line.is_none() { format!("{margin}{home_name}:\n") } else { String::new() };
            note.fix[0].1 = Some(format!("{heading}{margin}{}{text}", if starts_list { "- " } else { "  " }));
        }
        note
    }
}
