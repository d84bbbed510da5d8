//! A place in an object under validation, and the forms that a complaint about it takes.

use crate::apiserver::formats::Format;
use crate::apiserver::{Cause, Rule};
use crate::value::text::join;
use crate::value::{Value, json};
use std::cell::RefCell;
use std::ops::Deref;

const MOST_CAUSES: usize = 200;

#[derive(Clone)]
pub struct Field<'a> {
    pub value: &'a Value,
    pub path: String,
    rule: Option<Rule>,
    causes: &'a RefCell<Vec<Cause>>,
}

impl Deref for Field<'_> {
    type Target = Value;

    fn deref(&self) -> &Value {
        self.value
    }
}

impl<'a> Field<'a> {
    pub fn root(value: &'a Value, causes: &'a RefCell<Vec<Cause>>) -> Field<'a> {
        Field { value, path: String::new(), rule: None, causes }
    }

    pub fn get(&self, path: &str) -> Field<'a> {
        let dot = if self.path.is_empty() { "" } else { "." };
        Field { value: self.value.at(path), path: format!("{}{dot}{path}", self.path), rule: None, causes: self.causes }
    }

    /// The field, if it is set.
    pub fn given(&self, path: &str) -> Option<Field<'a>> {
        self.has(path).then(|| self.get(path))
    }

    pub fn each(&self, path: &str) -> Vec<Field<'a>> {
        let list = self.get(path);
        let item =
            |(index, value)| Field { value, path: format!("{}[{index}]", list.path), rule: None, causes: self.causes };
        list.value.items().iter().enumerate().map(item).collect()
    }

    /// The same place, with another value in it.
    pub fn holding<'b>(&self, value: &'b Value) -> Field<'b>
    where
        'a: 'b,
    {
        Field { value, path: self.path.clone(), rule: None, causes: self.causes }
    }

    pub fn keyed(&self, key: &str) -> Field<'a> {
        Field { value: self.value.get(key), path: format!("{}[{key}]", self.path), rule: None, causes: self.causes }
    }

    /// The same place, for a complaint that breaks this rule.
    pub fn under(&self, rule: Rule) -> Field<'a> {
        Field { rule: Some(rule), ..self.clone() }
    }

    pub fn complain(&self, message: String) {
        self.report(Rule::Other, self.value, message);
    }

    fn report(&self, usual_rule: Rule, value: &Value, message: String) {
        let mut causes = self.causes.borrow_mut();
        if causes.len() < MOST_CAUSES && !causes.iter().any(|cause| cause.path == self.path && cause.message == message)
        {
            causes.push(Cause::broken(&self.path, self.rule.clone().unwrap_or(usual_rule), value, message));
        }
    }

    pub fn required(&self, detail: &str) {
        self.report(
            Rule::Required,
            self,
            format!("Required value{}{detail}", if detail.is_empty() { "" } else { ": " }),
        );
    }

    /// Complains if the field is absent or empty, and returns whether it is there.
    pub fn require(&self) -> bool {
        if self.is_zero() {
            self.required("");
        }
        !self.is_zero()
    }

    pub fn forbidden(&self, detail: &str) {
        self.complain(format!("Forbidden: {detail}"));
    }

    pub fn invalid(&self, detail: &str) {
        self.invalid_as(self.value, detail);
    }

    pub fn invalid_as(&self, shown: &Value, detail: &str) {
        self.report(Rule::Other, shown, format!("Invalid value: {}: {detail}", show(shown)));
    }

    pub fn duplicate(&self) {
        self.report(Rule::Unique, self, format!("Duplicate value: {}", show(self)));
    }

    pub fn one_of(&self, choices: &[&str]) {
        if !choices.contains(&self.str()) {
            let all = join(choices.iter().map(|choice| json::quote(choice)), ", ");
            self.report(
                Rule::one_of(choices),
                self,
                format!("Unsupported value: {}: supported values: {all}", json::quote(self.str())),
            );
        }
    }

    pub fn one_of_if_set(&self, choices: &[&str]) {
        if !self.is_null() {
            self.one_of(choices);
        }
    }

    pub fn format(&self, format: Format) {
        self.format_of(self.str(), format);
    }

    /// Checks a string that stands somewhere in this field, such as a key.
    pub fn format_of(&self, text: &str, format: Format) {
        format
            .problems(text)
            .iter()
            .for_each(|problem| self.under(Rule::Format(format)).invalid_as(&text.into(), problem));
    }

    pub fn format_if_set(&self, format: Format) {
        if !self.is_zero() {
            self.format(format);
        }
    }

    pub fn require_format(&self, format: Format) {
        if self.require() {
            self.format(format);
        }
    }

    pub fn not_negative(&self, paths: &[&str]) {
        for path in paths.iter().filter(|path| self.int_at(path) < 0) {
            self.get(path).under(Rule::NotNegative).invalid("must be greater than or equal to 0");
        }
    }

    /// Complains if `seen` holds this value already, and adds it.
    pub fn unique(&self, seen: &mut Value) {
        if std::mem::replace(seen.slot(&self.to_string()), true.into()) == true.into() {
            self.duplicate();
        }
    }
}

fn show(value: &Value) -> String {
    if value.is_str() { json::quote(value.str()) } else { json::compact(value) }
}
