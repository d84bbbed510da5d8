//! Reads a tree as the API server reads it into Go structs and prints it again.

use super::{Form, Shape, Type};
use crate::map;
use crate::value::quantity::Quantity;
use crate::value::{NULL, Value, base64};
use std::fmt::Write;

/// A value that cannot be read as its field's type.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub path: String,
    pub expected: Shape,
    /// What Go says.
    pub message: String,
}

pub struct Decoded {
    /// Without unknown fields and omitted zeros, and with quantities in their canonical spelling.
    pub value: Value,
    pub unknown_fields: Vec<String>,
}

pub fn decode(shape: Shape, value: &Value) -> Result<Decoded, Mismatch> {
    let mut decoder = Decoder::default();
    let value = decoder.value(shape, value)?;
    Ok(Decoded { value, unknown_fields: decoder.unknown_fields })
}

/// Reads only `metadata`, as kubectl does before it knows the kind.
pub(crate) fn check_metadata(object: &Value) -> Result<(), Mismatch> {
    let (Some(metadata), Some(of)) = (object.entry("metadata"), Type::named("ObjectMeta")) else { return Ok(()) };
    let mut decoder = Decoder { go_path: ".metadata".into(), owner: "metadataOnlyObject", ..Decoder::default() };
    decoder.inside(format_args!(".metadata"), of.shape(), metadata).map(drop)
}

/// Calls `change` on every struct in the tree, outer ones first.
pub fn for_each_struct(shape: Shape, value: &mut Value, change: fn(&Type, &mut Value)) {
    let Some(of) = shape.element() else { return };
    match shape.form() {
        Form::List(item) => value.items_mut().iter_mut().for_each(|each| for_each_struct(item, each, change)),
        Form::Struct(_) => {
            change(of, value);
            for (key, child) in value.entries_mut() {
                if let Some(field) = of.field(key) {
                    for_each_struct(field.shape, child, change);
                }
            }
        }
        _ => {}
    }
}

/// The tree with each struct's fields in Go's order, as the REST API prints them. It is fit only for printing.
pub fn in_go_order(shape: Shape, value: &Value) -> Value {
    match shape.form() {
        Form::List(item) if value.is_list() => Value::list(value.items().iter().map(|each| in_go_order(item, each))),
        Form::Struct(of) if value.is_map() => {
            let fields =
                of.fields.iter().filter_map(|it| Some((it.name.into(), in_go_order(it.shape, value.entry(it.name)?))));
            Value::in_given_order(fields.collect())
        }
        _ => value.clone(),
    }
}

#[derive(Default)]
struct Decoder {
    path: String,
    /// Go's errors name the fields on the way, but no index or map key.
    go_path: String,
    owner: &'static str,
    unknown_fields: Vec<String>,
}

impl Decoder {
    fn value(&mut self, shape: Shape, value: &Value) -> Result<Value, Mismatch> {
        let fits_int32 = |number: &i64| i32::try_from(*number).is_ok();
        match (shape.form(), value) {
            (Form::Any, _)
            | (Form::String | Form::IntOrString | Form::Time, Value::Str(_))
            | (Form::Int64, Value::Int(_))
            | (Form::Bool, Value::Bool(_)) => Ok(value.clone()),
            (Form::Int32 | Form::IntOrString, Value::Int(number)) if fits_int32(number) => Ok(value.clone()),
            (form, Value::Null) => self.zero(&form),
            (Form::Quantity, _) => match Quantity::parse(&value.to_string()) {
                Ok(quantity) => Ok(quantity.to_string().into()),
                Err(message) => Err(self.mismatch(shape, message.into())),
            },
            (Form::Bytes, Value::Str(text)) => match base64::decode(text) {
                Ok(bytes) => Ok(base64::encode(&bytes).into()),
                Err(offset) => Err(self.mismatch(shape, format!("illegal base64 data at input byte {offset}"))),
            },
            (Form::List(item), Value::List(items)) => {
                let each =
                    items.iter().enumerate().map(|(index, each)| self.inside(format_args!("[{index}]"), item, each));
                Ok(each.collect::<Result<Vec<Value>, _>>()?.into())
            }
            (Form::Map(item), Value::Map(_)) => {
                let mut decoded = value.clone();
                for (key, each) in decoded.entries_mut() {
                    *each = self.inside(format_args!(".{key}"), item, each)?;
                }
                Ok(decoded)
            }
            (Form::Struct(of), Value::Map(_)) => self.fields(of, value),
            _ => Err(self.wrong_type(shape, value)),
        }
    }

    fn inside(&mut self, step: std::fmt::Arguments, shape: Shape, value: &Value) -> Result<Value, Mismatch> {
        let parent = self.path.len();
        _ = write!(self.path, "{step}");
        let decoded = self.value(shape, value)?;
        self.path.truncate(parent);
        Ok(decoded)
    }

    fn fields(&mut self, of: &'static Type, value: &Value) -> Result<Value, Mismatch> {
        let (outer, go_parent) = (self.owner, self.go_path.len());
        let mut decoded = map! {};
        for (key, given) in value.entries() {
            let Some(field) = of.field(key) else {
                self.unknown_fields.push(format!("{}.{key}", self.path)[1..].into());
                continue;
            };
            if given.is_null() {
                continue;
            }
            self.owner = of.name();
            _ = write!(self.go_path, ".{key}");
            let child = self.inside(format_args!(".{key}"), field.shape, given)?;
            self.go_path.truncate(go_parent);
            let is_pointer = matches!(field.shape.form(), Form::Struct(_) | Form::IntOrString | Form::Any);
            if !child.is_zero() || is_pointer || field.keeps_zero() {
                decoded.put(key, child);
            }
        }
        for field in of.fields.iter().filter(|field| field.is_always_printed()) {
            if decoded.entry(field.name).is_none() {
                decoded.put(field.name, self.zero(&field.shape.form())?);
            }
        }
        self.owner = outer;
        Ok(decoded)
    }

    fn zero(&mut self, form: &Form) -> Result<Value, Mismatch> {
        Ok(match form {
            Form::Struct(of) => self.fields(of, &Value::Null)?,
            Form::Int32 | Form::Int64 | Form::IntOrString => 0.into(),
            Form::Bool => false.into(),
            Form::Quantity => "0".into(),
            Form::String | Form::Bytes => "".into(),
            _ => Value::Null,
        })
    }

    fn mismatch(&self, expected: Shape, message: String) -> Mismatch {
        Mismatch { path: self.path.trim_start_matches('.').into(), expected, message }
    }

    fn wrong_type(&self, shape: Shape, value: &Value) -> Mismatch {
        let found = match (value, shape.form()) {
            (Value::Int(_) | Value::Float(_), Form::Int32 | Form::Int64 | Form::IntOrString) => {
                format!("number {value}")
            }
            (Value::Int(_), _) => "number".into(),
            (Value::Bool(_), _) => "bool".into(),
            _ => value.type_name().into(),
        };
        let wanted = go_type_of_field(&self.go_path, shape);
        let (owner, path) = (self.owner, &self.go_path);
        self.mismatch(
            shape,
            format!("json: cannot unmarshal {found} into Go struct field {owner}{path} of type {wanted}"),
        )
    }
}

/// What stands at the path of a [`Mismatch`], such as `spec.ports[0].port`. A map's keys may hold dots.
pub(crate) fn value_at<'a>(root: &'a Value, path: &str) -> &'a Value {
    let path = path.strip_prefix('.').unwrap_or(path);
    if path.is_empty() {
        return root;
    }
    if let Some((index, rest)) = path.strip_prefix('[').and_then(|rest| rest.split_once(']')).filter(|_| root.is_list())
    {
        let item = index.parse().ok().and_then(|index: usize| root.items().get(index));
        return item.map_or(NULL, |item| value_at(item, rest));
    }
    let mut steps = root.entries().iter().filter_map(|(key, child)| Some((child, path.strip_prefix(&**key)?)));
    let longest = steps.rfind(|(_, rest)| rest.is_empty() || rest.starts_with(['.', '[']));
    longest.map_or(NULL, |(child, rest)| value_at(child, rest))
}

/// The Go type that `found` is not. `None` if its type is right, and only its spelling is wrong.
pub(crate) fn go_type_missed(path: &str, expected: Shape, found: &Value) -> Option<String> {
    match expected.form() {
        Form::Quantity => None,
        Form::Bytes if found.is_str() => None,
        _ => Some(go_type_of_field(path, expected)),
    }
}

fn go_type_of_field(path: &str, shape: Shape) -> String {
    match path.rsplit('.').next() {
        Some("imagePullPolicy") => "v1.PullPolicy".into(),
        Some("protocol") => "v1.Protocol".into(),
        Some("restartPolicy") => "v1.RestartPolicy".into(),
        _ => go_type(shape),
    }
}

fn go_type(shape: Shape) -> String {
    match shape.form() {
        Form::Int32 | Form::IntOrString => "int32".into(),
        Form::Int64 => "int64".into(),
        Form::Bool => "bool".into(),
        Form::Bytes => "[]uint8".into(),
        Form::List(item) => format!("[]{}", go_type(item)),
        Form::Map(item) if matches!(item.form(), Form::Quantity) => "v1.ResourceList".into(),
        Form::Map(item) => format!("map[string]{}", go_type(item)),
        Form::Struct(of) => format!("v1.{}", of.name()),
        _ => "string".into(),
    }
}
