//! The fields of every built-in type, from a table that `tools/schema.py` generates out of the real OpenAPI.
//!
//! A line of the table is a type and its fields, each `name:shape:flags:merge key:choices`.

pub(crate) mod apply_patch;
pub mod custom;
pub mod decode;
pub mod strategic;

use std::sync::LazyLock;

static TYPES: LazyLock<Vec<Type>> = LazyLock::new(|| include_str!("fields.txt").lines().map(Type::parse).collect());

pub struct Type {
    /// Unique in the table: a name that several groups use ends in `@group`.
    pub id: &'static str,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: &'static str,
    pub shape: Shape,
    flags: &'static str,
    /// The field by which items of this list are told apart in a patch.
    pub merge_key: &'static str,
    choices: &'static str,
}

/// The code of a field's type, such as `[Container` for a list of containers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape(&'static str);

pub enum Form {
    String,
    Int32,
    Int64,
    Bool,
    Quantity,
    IntOrString,
    Time,
    Bytes,
    Any,
    List(Shape),
    Map(Shape),
    Struct(&'static Type),
}

impl Type {
    fn parse(line: &'static str) -> Type {
        let mut words = line.split(' ');
        Type { id: words.next().unwrap_or_default(), fields: words.map(Field::parse).collect() }
    }

    pub fn named(id: &str) -> Option<&'static Type> {
        TYPES.binary_search_by(|each| each.id.cmp(id)).ok().map(|at| &TYPES[at])
    }

    pub fn name(&self) -> &'static str {
        self.id.split('@').next().unwrap_or(self.id)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub fn field_names(&self) -> Vec<&'static str> {
        self.fields.iter().map(|field| field.name).collect()
    }

    pub fn shape(&self) -> Shape {
        Shape(self.id)
    }
}

impl Field {
    fn parse(word: &'static str) -> Field {
        let mut parts = word.splitn(5, ':');
        let mut next = || parts.next().unwrap_or_default();
        Field { name: next(), shape: Shape(next()), flags: next(), merge_key: next(), choices: next() }
    }

    pub fn is_required(&self) -> bool {
        self.flags.contains('!')
    }

    /// Go prints it even when nobody set it, like a container's `resources: {}`.
    fn is_always_printed(&self) -> bool {
        self.flags.contains('=')
    }

    /// It is a pointer in Go, so `0` and `false` differ from absent.
    fn keeps_zero(&self) -> bool {
        self.flags.contains('0')
    }

    /// A patch adds to this list, where it would replace any other.
    pub(crate) fn merges(&self) -> bool {
        self.flags.contains('+')
    }

    /// Its fields exclude each other, so `apply` drops those that the file does not name.
    fn retains_keys(&self) -> bool {
        self.flags.contains('^')
    }

    pub fn choices(&self) -> Vec<&'static str> {
        self.choices.split(',').filter(|choice| !choice.is_empty()).collect()
    }
}

impl Shape {
    pub const ANY: Shape = Shape("a");

    pub fn form(self) -> Form {
        match self.0.as_bytes() {
            b"s" => Form::String,
            b"i" => Form::Int32,
            b"l" => Form::Int64,
            b"b" => Form::Bool,
            b"q" => Form::Quantity,
            b"x" => Form::IntOrString,
            b"t" => Form::Time,
            b"y" => Form::Bytes,
            [b'[', ..] => Form::List(Shape(&self.0[1..])),
            [b'{', ..] => Form::Map(Shape(&self.0[1..])),
            _ => Type::named(self.0).map_or(Form::Any, Form::Struct),
        }
    }

    /// The struct that this is, or is a list or map of.
    pub fn element(self) -> Option<&'static Type> {
        Type::named(self.0.trim_start_matches(['[', '{']))
    }

    pub fn field(self, name: &str) -> Option<&'static Field> {
        self.element()?.field(name)
    }

    /// As `kubectl explain` writes it.
    pub fn label(self) -> String {
        match self.form() {
            Form::String | Form::Time | Form::Bytes => "string".into(),
            Form::Int32 | Form::Int64 => "integer".into(),
            Form::Bool => "boolean".into(),
            Form::Quantity => "Quantity".into(),
            Form::IntOrString => "IntOrString".into(),
            Form::Any => "Object".into(),
            Form::List(item) => format!("[]{}", item.label()),
            Form::Map(item) => format!("map[string]{}", item.label()),
            Form::Struct(of) => of.name().into(),
        }
    }
}
