//! How well a document's structure fits its kind. Values are left aside: no change of indentation should hide a bad one.

use super::repeated_keys::repeats;
use crate::api::Kind;
use crate::apiserver::{ApiServer, Rule, Strictness};
use crate::schema::{Form, Shape, Type, custom};
use crate::value::Value;
use crate::value::text::closest;
use crate::value::yaml::{self, Document};

pub struct Fit {
    pub document: Document,
    lacks_kind: bool,
    /// The paths of fields that are unknown or repeated, or that hold a list, a map or a scalar in place of another.
    pub misfits: Vec<String>,
    /// Required fields that are absent.
    missing: usize,
    /// Maps and lists with nothing in them. They are valid, but seldom meant.
    pub empties: usize,
}

impl Fit {
    /// `None` unless `text` is one document that parses.
    pub fn of(api: &ApiServer, text: &str) -> Option<Fit> {
        let parsed = yaml::parse(text);
        let [document] = &parsed.documents[..] else { return None };
        let mut fit =
            Fit { document: document.clone(), lacks_kind: false, misfits: Vec::new(), missing: 0, empties: 0 };
        fit.misfits.extend(repeats(&document.marks()).into_iter().map(|(_, again)| again.path.clone()));
        let is_list = document.value.entry("items").is_some();
        for (index, item) in document.items().iter().enumerate() {
            fit.add_object(api, &item.value, &if is_list { format!("items[{index}]") } else { String::new() });
        }
        parsed.error.is_none().then_some(fit)
    }

    /// What the server would refuse, the gravest first. Less is better.
    pub fn errors(&self) -> [usize; 3] {
        [self.lacks_kind.into(), self.misfits.len(), self.missing]
    }

    pub fn is_flawless(&self) -> bool {
        self.errors() == [0; 3]
    }

    fn add_object(&mut self, api: &ApiServer, object: &Value, path: &str) {
        self.lacks_kind |= !object.get("kind").is_str() || !object.get("apiVersion").is_str();
        let kind = api.kind_of(object).or(Kind::built_in(object.str_at("kind")));
        if kind.is_none_or(Kind::is_custom) {
            let metadata = Type::named("ObjectMeta").map_or(Shape::ANY, Type::shape);
            self.add(metadata, object.get("metadata"), &child(path, "metadata"));
        }
        let Some(kind) = kind else { return };
        match api.store.definition(kind) {
            Some(definition) => custom::conform(definition.schema(), &mut object.clone(), "", &mut self.misfits),
            None => self.add(kind.shape(), object, path),
        }
        let refusal = api.clone().post(kind, &object.with("metadata.namespace", "default"), Strictness::Ignore).err();
        let causes = refusal.map(|error| error.causes).unwrap_or_default();
        self.missing +=
            causes.iter().filter(|it| matches!(it.rule, Rule::Required | Rule::SelectorMatchesTemplate)).count();
    }

    fn add(&mut self, shape: Shape, value: &Value, path: &str) {
        match (shape.form(), value) {
            (Form::Any, _) => {}
            (_, Value::Null) => self.empties += 1,
            (Form::List(item), Value::List(items)) => {
                for (index, each) in items.iter().enumerate() {
                    self.add(item, each, &format!("{path}[{index}]"));
                }
            }
            (Form::Map(item), Value::Map(_)) => {
                for (key, each) in value.entries() {
                    // Labels take any key, so a number among them is most likely a field that strayed there.
                    if matches!(item.form(), Form::String) && !each.is_str() {
                        self.misfits.push(child(path, key));
                    } else {
                        self.add(item, each, &child(path, key));
                    }
                }
            }
            (Form::Struct(of), Value::Map(_)) => self.add_fields(of, value, path),
            (Form::List(_) | Form::Map(_) | Form::Struct(_), _) | (_, Value::List(_) | Value::Map(_)) => {
                self.misfits.push(path.into());
            }
            _ => {}
        }
    }

    fn add_fields(&mut self, of: &Type, value: &Value, path: &str) {
        for (key, given) in value.entries() {
            let path = child(path, key);
            let Some(field) = of.field(key) else {
                self.misfits.push(path);
                continue;
            };
            self.add(field.shape, given, &path);
            // A misspelt field is not mended by making it a label.
            if matches!(field.shape.form(), Form::Map(_)) {
                let is_misspelt = |name: &str| closest(name, &of.field_names()).is_some_and(|right| right != name);
                let strays = given.entries().iter().filter(|(name, each)| each.is_str() && is_misspelt(name));
                self.misfits.extend(strays.map(|(name, _)| child(&path, name)));
            }
        }
    }
}

fn child(path: &str, key: &str) -> String {
    if path.is_empty() { key.into() } else { format!("{path}.{key}") }
}
