//! `kubectl explain`.

mod custom;
mod layout;

use super::{Kubectl, kind_named};
use crate::api::Kind;
use crate::command::download::{Download, descriptions};
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::say;
use crate::schema::{Field, Type};
use crate::value::{json, sorted};
use layout::{choices_line, field_heading, wrapped};

pub fn has_descriptions() -> bool {
    descriptions().is_some()
}

/// With an empty `field`, the description of the type itself.
pub fn field_description(of: &Type, field: &str) -> String {
    let prefix = format!("{}.{field} ", of.id);
    let found = descriptions().and_then(|all| all.lines().find_map(|line| line.strip_prefix(&prefix)));
    found.and_then(|quoted| json::parse(quoted).ok()).map(|text| text.str().into()).unwrap_or_default()
}

fn list_fields(of: &'static Type, is_recursive: bool, ancestors: &mut Vec<&'static str>, out: &mut String) {
    ancestors.push(of.id);
    let margin = " ".repeat(2 * ancestors.len());
    for field in sorted(of.fields.iter().collect(), &|a, b| a.name.cmp(b.name)) {
        *out += &format!(
            "{margin}{}\t<{}>{}\n",
            field.name,
            field.shape.label(),
            if field.is_required() { " -required-" } else { "" }
        );
        *out += &choices_line(&margin, &field.choices());
        match field.shape.element().filter(|inner| !ancestors.contains(&inner.id)) {
            _ if !is_recursive => *out += &(wrapped(&field_description(of, field.name), 4) + "\n"),
            Some(inner) => list_fields(inner, true, ancestors, out),
            None => {}
        }
    }
    ancestors.pop();
}

pub(super) fn explain(kubectl: &mut Kubectl) -> Outcome {
    let Some(mut path) = kubectl.args.positional.first().map(|word| word.trim_end_matches('.').split('.')) else {
        return Err(Failure::error(
            "You must specify the type of resource to explain. Use \"kubectl api-resources\" for a complete list of supported resources.",
        ));
    };
    let kind = kind_named(kubectl.world, path.next().unwrap_or_default())?;
    let group = if kind.group().is_empty() { String::new() } else { format!("GROUP:      {}\n", kind.group()) };
    kubectl.io.line(&format!("{group}KIND:       {}\nVERSION:    {}\n", kind.name(), kind.version()));
    if let Some(definition) = kubectl.world.store().definition(kind) {
        let text = custom::explain(definition.schema(), path, kubectl.args.is("recursive"))?;
        kubectl.io.line(&text);
        return Ok(Flow::Done);
    }
    let (mut inside, mut field) = (kind.shape().element(), None::<(&Type, &Field)>);
    for name in path {
        field = inside.and_then(|of| Some((of, of.field(name)?)));
        inside = field.ok_or_else(|| Failure::error(format!("field \"{name}\" does not exist")))?.1.shape.element();
    }
    let subject = Subject { kind, field, inside, is_recursive: kubectl.args.is("recursive") };
    if !has_descriptions() {
        return Ok(Download::Descriptions.before(kubectl.desk, move |_, io| {
            subject.print(io);
            Ok(())
        }));
    }
    subject.print(kubectl.io);
    Ok(Flow::Done)
}

/// A built-in kind, or a field of one.
struct Subject {
    kind: Kind,
    /// With the type that it is a field of.
    field: Option<(&'static Type, &'static Field)>,
    /// The type whose fields are listed.
    inside: Option<&'static Type>,
    is_recursive: bool,
}

impl Subject {
    fn print(&self, io: &mut Io) {
        let Subject { kind, field, inside, is_recursive } = *self;
        let mut out = String::new();
        if let Some((_, field)) = field {
            out += &field_heading(field.name, &field.shape.label(), &field.choices());
        }
        out += "DESCRIPTION:\n";
        for (of, name) in field.map(|(of, field)| (of, field.name)).into_iter().chain(inside.map(|of| (of, ""))) {
            out += &wrapped(&field_description(of, name), 4);
        }
        if let Some(of) = inside {
            out += "\nFIELDS:\n";
            list_fields(of, is_recursive, &mut Vec::new(), &mut out);
        }
        io.line(&out);
        if !has_descriptions() {
            io.hint(&say!("The descriptions could not be loaded, so only names and types are shown."));
        } else if kind.shape().element().is_none() {
            io.hint(&say!("The fields of {kind} are not known here.", kind));
        }
    }
}
