//! A field that its kind does not have: misspelt, or indented too far or not far enough.

use super::Source;
use crate::api::Kind;
use crate::say;
use crate::schema::{Field, Form, Type};
use crate::value::text::{closest, indent_of, key_column};
use crate::value::yaml::{Mark, Note};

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
}
