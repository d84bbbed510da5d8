//! Trees whose copies share their parts, and so cost almost nothing: [`Value`] for JSON, and [`Tree`] for any map.

mod edit;
mod map;
mod recent;

pub use map::{Iter, Probe, Tree};

use super::text::{self, Text};
use std::rc::Rc;

/// Builds a map. Entries whose value is null or `None` are left out.
#[macro_export]
macro_rules! map {
    ($($key:literal: $value:expr),* $(,)?) => {
        $crate::value::Value::from_fields(&mut [$(($key, $crate::value::Value::from($value))),*])
    };
}

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Text),
    List(Rc<Vec<Value>>),
    /// Sorted by key, as Kubernetes prints it.
    Map(Rc<Vec<(Text, Value)>>),
}

/// Up to this size a map is scanned, which is faster than bisecting it.
const SCANNED_ENTRIES: usize = 64;

pub const NULL: &Value = &Value::Null;

impl Value {
    #[doc(hidden)]
    pub fn from_fields(fields: &mut [(&str, Value)]) -> Value {
        let mut entries = Vec::with_capacity(fields.len());
        for (key, value) in fields.iter_mut().filter(|(_, value)| !value.is_null()) {
            let (Ok(at) | Err(at)) = position(&entries, key);
            entries.insert(at, (text::shared(key), std::mem::take(value)));
        }
        Value::Map(Rc::new(entries))
    }

    /// Of two entries with one key, the later wins.
    pub fn from_entries(mut entries: Vec<(Text, Value)>) -> Value {
        entries.reverse();
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            entries = super::sorted(entries, &|a, b| a.0.cmp(&b.0));
            entries.dedup_by(|later, first| later.0 == first.0);
        }
        Value::Map(Rc::new(entries))
    }

    /// A map that, if it is small, prints its entries in this order. It can be read, but must not be changed or compared.
    pub fn in_given_order(entries: Vec<(Text, Value)>) -> Value {
        if entries.len() <= SCANNED_ENTRIES { Value::Map(Rc::new(entries)) } else { Value::from_entries(entries) }
    }

    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
        items.into_iter().map(Into::into).collect::<Vec<Value>>().into()
    }

    /// The entry under `key`, or null.
    #[inline]
    pub fn get(&self, key: &str) -> &Value {
        self.entry(key).unwrap_or(NULL)
    }

    /// The entry under `key`, which tells an explicit null from an absent key.
    #[inline]
    pub fn entry(&self, key: &str) -> Option<&Value> {
        let entries = self.entries();
        index_of(entries, key).map(|at| &entries[at].1)
    }

    /// Follows a dotted path of keys, such as `spec.replicas`.
    // Inlined, a literal path is split when it is compiled. The page does without, since that makes the code larger.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn at(&self, path: &str) -> &Value {
        match split_first_key(path) {
            Some((key, deeper)) => self.get(key).follow(deeper),
            None => self.get(path),
        }
    }

    fn follow(&self, path: &str) -> &Value {
        let (mut value, mut path) = (self, path);
        while value.is_map() {
            let Some((key, deeper)) = split_first_key(path) else { return value.get(path) };
            (value, path) = (value.get(key), deeper);
        }
        NULL
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn has(&self, path: &str) -> bool {
        !self.at(path).is_null()
    }

    /// The string at `path`, or `""`.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn str_at(&self, path: &str) -> &str {
        self.at(path).str()
    }

    /// The integer at `path`, or 0.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn int_at(&self, path: &str) -> i64 {
        self.at(path).int().unwrap_or(0)
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn bool_at(&self, path: &str) -> bool {
        matches!(self.at(path), Value::Bool(true))
    }

    /// The list at `path`, or an empty one.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn items_at(&self, path: &str) -> &[Value] {
        self.at(path).items()
    }

    pub fn str(&self) -> &str {
        if let Value::Str(text) = self { text } else { "" }
    }

    pub fn text(&self) -> Text {
        if let Value::Str(text) = self { text.clone() } else { Text::default() }
    }

    pub fn int(&self) -> Option<i64> {
        if let Value::Int(number) = self { Some(*number) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        if let Value::Float(number) = self { Some(*number) } else { self.int().map(|number| number as f64) }
    }

    pub fn items(&self) -> &[Value] {
        if let Value::List(items) = self { items } else { &[] }
    }

    pub fn entries(&self) -> &[(Text, Value)] {
        if let Value::Map(entries) = self { entries } else { &[] }
    }

    /// The items of a list, or the values of a map.
    pub fn children(&self) -> impl Iterator<Item = &Value> {
        self.items().iter().chain(self.entries().iter().map(|(_, child)| child))
    }

    /// The first item of this list whose `field` is `wanted`, or null.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn find(&self, field: &str, wanted: &str) -> &Value {
        position_of(self.items(), field, wanted).map_or(NULL, |at| &self.items()[at])
    }

    /// Whether this list holds the string `wanted`.
    pub fn holds(&self, wanted: &str) -> bool {
        self.items().iter().any(|item| item.str() == wanted)
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self, Value::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Value::List(_))
    }

    pub fn is_str(&self) -> bool {
        matches!(self, Value::Str(_))
    }

    /// What Go's `omitempty` leaves out.
    pub fn is_zero(&self) -> bool {
        match self {
            Value::Null | Value::Bool(false) | Value::Int(0) => true,
            Value::Str(text) => text.is_empty(),
            Value::List(items) => items.is_empty(),
            Value::Map(entries) => entries.is_empty(),
            _ => false,
        }
    }

    /// Null in place of a zero value, so that setting it leaves the field out.
    pub fn nonzero(self) -> Value {
        if self.is_zero() { Value::Null } else { self }
    }

    /// Whether both are the very same list or map, and not just equal ones.
    #[inline]
    pub(crate) fn is_same(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::List(a), Value::List(b)) => Rc::ptr_eq(a, b),
            (Value::Map(a), Value::Map(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// About the bytes that it would take if it shared nothing. It is the same on every machine.
    pub(crate) fn size(&self) -> u64 {
        const NODE_BYTES: u64 = 48;
        let text = self.entries().iter().fold(self.str().len(), |bytes, (key, _)| bytes + key.len());
        NODE_BYTES + text as u64 + self.children().map(Value::size).sum::<u64>()
    }

    /// The type that Go decodes it to, which kubectl's messages name.
    pub(crate) fn go_type(&self) -> &'static str {
        match self {
            Value::Null => "<nil>",
            Value::Bool(_) => "bool",
            Value::Int(_) => "int64",
            Value::Float(_) => "float64",
            Value::Str(_) => "string",
            Value::List(_) => "[]interface {}",
            Value::Map(_) => "map[string]interface {}",
        }
    }

    /// The name that JSON Schema gives this value's type.
    pub fn type_name(&self) -> &'static str {
        match self {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Int(_) => "integer",
            Value::Float(_) => "number",
            Value::Str(_) => "string",
            Value::List(_) => "array",
            Value::Map(_) => "object",
        }
    }
}

/// The index of the first item whose `field` is `wanted`.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub fn position_of(items: &[Value], field: &str, wanted: &str) -> Option<usize> {
    items.iter().position(|item| item.str_at(field) == wanted)
}

/// `path.split_once('.')`, without the search that is built for long texts.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn split_first_key(path: &str) -> Option<(&str, &str)> {
    let (key, rest) = path.split_at_checked(path.bytes().position(|byte| byte == b'.')?)?;
    Some((key, rest.strip_prefix('.')?))
}

/// Inlined, it compares a literal key without a call.
#[inline]
fn index_of(entries: &[(Text, Value)], key: &str) -> Option<usize> {
    if entries.len() > SCANNED_ENTRIES {
        return index_among_many(entries, key);
    }
    entries.iter().position(|(each, _)| *key == **each)
}

#[cold]
fn index_among_many(entries: &[(Text, Value)], key: &str) -> Option<usize> {
    position(entries, key).ok()
}

fn position(entries: &[(Text, Value)], key: &str) -> Result<usize, usize> {
    entries.binary_search_by(|(each, _)| (**each).cmp(key))
}

impl PartialEq for Value {
    /// Most of the parts of two versions are the very same, which needs no call.
    #[inline]
    fn eq(&self, other: &Value) -> bool {
        let is_same_text = matches!((self, other), (Value::Str(a), Value::Str(b)) if Rc::ptr_eq(a, b));
        is_same_text || self.is_same(other) || self.has_the_content_of(other)
    }
}

impl Value {
    fn has_the_content_of(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::Float(a), Value::Float(b)) => a == b,
            (Value::Str(a), Value::Str(b)) => a == b,
            (Value::List(a), Value::List(b)) => a == b,
            (Value::Map(a), Value::Map(b)) => {
                let is_same = |((key, a), (other, b)): (&(Text, Value), &(Text, Value))| {
                    (Rc::ptr_eq(key, other) || key == other) && a == b
                };
                a.len() == b.len() && a.iter().zip(b.iter()).all(is_same)
            }
            _ => false,
        }
    }
}

macro_rules! value_from {
    ($($source:ty => |$it:ident| $value:expr;)*) => {
        $(impl From<$source> for Value {
            fn from($it: $source) -> Value {
                $value
            }
        })*
    };
}

value_from! {
    bool => |it| Value::Bool(it);
    i32 => |it| Value::Int(it.into());
    i64 => |it| Value::Int(it);
    usize => |it| Value::Int(it as i64);
    f64 => |it| if it.fract() == 0.0 && it.abs() < 9e18 { Value::Int(it as i64) } else { Value::Float(it) };
    &str => |it| Value::Str(text::shared(it));
    String => |it| Value::Str(it.into());
    Text => |it| Value::Str(it);
    &Text => |it| Value::Str(it.clone());
    &Value => |it| it.clone();
    Vec<Value> => |it| Value::List(Rc::new(it));
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Null, Into::into)
    }
}
