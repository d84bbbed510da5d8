//! kubectl's output formats.

mod cells;
pub mod columns;
pub mod describe;
pub mod table;
mod tabwriter;

use crate::api::{Selector, Time};
use crate::command::io::{Failure, Outcome};
use crate::value::jsonpath::{Path, Template};
use crate::value::text::join;
use crate::value::{Value, json, yaml};

const FORMATS: &str = "custom-columns,custom-columns-file,go-template,go-template-file,json,jsonpath,jsonpath-as-json,\
    jsonpath-file,name,template,templatefile,wide,yaml";

pub(super) enum Format {
    Table { wide: bool },
    Name,
    Json,
    Yaml,
    Template(Template, String),
    Columns(Vec<(String, Path)>),
}

impl Format {
    /// Reads `-o`, and `--template` if there is one.
    pub fn parse(output: &str, template: Option<&str>) -> Outcome<Format> {
        let (name, argument) = output.split_once('=').unwrap_or((output, template.unwrap_or_default()));
        let path_template = |text: &str| match Template::parse(text) {
            Ok(_) if text.is_empty() => Err(Failure::error("template format specified but no template given")),
            Ok(template) => Ok(Format::Template(template, text.into())),
            Err(why) => Err(Failure::error(format!("error parsing jsonpath {text}, {why}"))),
        };
        match name {
            "" | "wide" if template.is_none() => Ok(Format::Table { wide: name == "wide" }),
            "name" => Ok(Format::Name),
            "json" => Ok(Format::Json),
            "yaml" => Ok(Format::Yaml),
            "jsonpath" => path_template(argument),
            "" | "go-template" | "template" => path_template(&from_go_template(argument)?),
            "custom-columns" => argument.split(',').map(custom_column).collect::<Outcome<_>>().map(Format::Columns),
            _ if FORMATS.split(',').any(|real| real == name) || name == "kyaml" => {
                Err(Failure::error(format!("-o {name} is not simulated")))
            }
            _ => Err(Failure::error(format!(
                "unable to match a printer suitable for the output format \"{output}\", allowed formats are: {FORMATS}"
            ))),
        }
    }

    /// One object or list, in a format that needs nothing but the tree.
    pub fn render(&self, value: &Value) -> Outcome<String> {
        match self {
            Format::Json => Ok(json::pretty(value) + "\n"),
            Format::Yaml => Ok(yaml::write(value)),
            Format::Template(template, text) => template.render(value).map_err(|why| {
                let more =
                    format!("Printing more information for debugging the template:\n\ttemplate was:\n\t\t{text}");
                Failure::error(format!(
                    "error executing jsonpath {}: Error executing template: {why}. {more}",
                    json::quote(text)
                ))
            }),
            _ => Err(Failure::error("this command cannot print in that format")),
        }
    }
}

fn custom_column(spec: &str) -> Outcome<(String, Path)> {
    let malformed =
        || Failure::error(format!("unexpected custom-columns spec: {spec}, expected <header>:<json-path-expr>"));
    let (header, path) = spec.split_once(':').ok_or_else(malformed)?;
    Ok((header.into(), Path::parse_relaxed(path).map_err(Failure::error)?))
}

/// The JSONPath for a Go template that has only fields, strings, `range` and `index`.
fn from_go_template(template: &str) -> Outcome<String> {
    let mut pieces = template.split("{{");
    let mut converted = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let (action, after) =
            piece.split_once("}}").ok_or_else(|| Failure::error("error parsing template: unclosed action"))?;
        let action = action.trim();
        let path = match action.split([' ', '(', ')']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
            _ if action.starts_with('"') => action.into(),
            [only] if only == "end" || only.starts_with('.') => only.into(),
            ["range", list] => format!("range {list}[*]"),
            ["index", list, index, ref field @ ..] if field.len() < 2 => format!("{list}[{index}]{}", field.concat()),
            _ => {
                return Err(Failure::error(format!(
                    "{{{{{action}}}}} is not simulated: Go templates here have fields, strings, range and index"
                )));
            }
        };
        converted += &format!("{{{path}}}{after}");
    }
    Ok(converted)
}

pub fn or_none(text: String) -> String {
    or(text, "<none>")
}

pub fn or(text: String, fallback: &str) -> String {
    if text.is_empty() { fallback.into() } else { text }
}

/// A scalar as text, with nothing for null.
pub fn plain(value: &Value) -> String {
    if value.is_null() { String::new() } else { value.to_string() }
}

/// `a=b,c=d`.
pub fn labels(labels: &Value) -> String {
    or_none(join(labels.entries().iter().map(|(key, value)| format!("{key}={value}")), ","))
}

pub fn selector(selector: &Value) -> String {
    or_none(Selector::of(selector).to_string())
}

/// One field of each item of a list, with commas between.
pub fn each(list: &Value, path: &str) -> String {
    join(list.items().iter().map(|item| plain(if path.is_empty() { item } else { item.at(path) })), ",")
}

pub fn since(timestamp: &Value, now: Time) -> String {
    Time::of(timestamp).map(|time| (now - time).age()).unwrap_or_default()
}
