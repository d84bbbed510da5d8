//! kubectl's output formats.

mod cells;
pub mod columns;
pub mod describe;
mod go_template;
mod metrics;
pub mod table;
mod tabwriter;

use crate::api::{Selector, Time};
use crate::command::ShellState;
use crate::command::io::{Failure, Outcome};
use crate::value::jsonpath::{Path, Template};
use crate::value::text::join;
use crate::value::{Value, json, yaml};
use go_template::GoTemplate;

const FORMATS: &str =
    "go-template,go-template-file,json,jsonpath,jsonpath-as-json,jsonpath-file,name,template,templatefile";

pub(super) enum Format {
    Table { wide: bool },
    Name,
    Json,
    Yaml,
    Template(Template, String),
    TemplateAsJson(Template, String),
    GoTemplate(GoTemplate),
    Columns(Vec<(String, Path)>),
}

impl Format {
    /// Reads `-o`, and `--template` if there is one. Only `get` has tables.
    pub fn parse(output: &str, template: Option<&str>, has_tables: bool, desk: &ShellState) -> Outcome<Format> {
        let (name, argument) = output.split_once('=').unwrap_or((output, template.unwrap_or_default()));
        let text = || match desk.read(argument) {
            _ if argument.is_empty() => Err(Failure::error("template format specified but no template given")),
            _ if !name.ends_with("file") => Ok(argument.to_string()),
            Some(text) => Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n")),
            None => Err(Failure::error(format!(
                "error reading template {argument}, open {argument}: no such file or directory"
            ))),
        };
        match name {
            "" | "wide" if template.is_none() => Ok(Format::Table { wide: name == "wide" }),
            "name" => Ok(Format::Name),
            "json" => Ok(Format::Json),
            "yaml" => Ok(Format::Yaml),
            "jsonpath" | "jsonpath-file" | "jsonpath-as-json" => {
                let text = text()?;
                let parsed = Template::parse(&text)
                    .map_err(|why| Failure::error(format!("error parsing jsonpath {text}, {why}")))?;
                Ok(if name == "jsonpath-as-json" {
                    Format::TemplateAsJson(parsed, text)
                } else {
                    Format::Template(parsed, text)
                })
            }
            "" | "go-template" | "go-template-file" | "template" | "templatefile" => {
                let text = text()?;
                GoTemplate::parse(&text)
                    .map(Format::GoTemplate)
                    .map_err(|why| Failure::error(format!("error parsing template {text}, {why}")))
            }
            "custom-columns" => argument.split(',').map(custom_column).collect::<Outcome<_>>().map(Format::Columns),
            "custom-columns-file" => columns_in_file(&text()?).map(Format::Columns),
            _ => {
                let (columns, wide) =
                    if has_tables { ("custom-columns,custom-columns-file,", ",wide") } else { ("", "") };
                Err(Failure::error(format!(
                    "unable to match a printer suitable for the output format \"{output}\", allowed formats are: {columns}{FORMATS}{wide},yaml"
                )))
            }
        }
    }

    /// One object or list, in a format that needs nothing but the tree.
    pub fn render(&self, value: &Value) -> Outcome<String> {
        match self {
            Format::Json => Ok(json::pretty(value) + "\n"),
            Format::Yaml => Ok(yaml::write(value)),
            Format::Template(template, text) => template.render(value).map_err(|why| jsonpath_failure(text, &why)),
            Format::TemplateAsJson(template, text) => {
                let results = template.results(value).map_err(|why| jsonpath_failure(text, &why))?;
                Ok(results.iter().map(|found| json::pretty(found) + "\n").collect())
            }
            Format::GoTemplate(template) => template.render(value).map_err(|why| {
                let (report, quoted) = (debugging_report(&template.source, &why), json::quote(&template.source));
                Failure::plain(format!("{report}\n\nerror: error executing template {quoted}: {why}"))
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

/// A line of headers, and then one of paths.
fn columns_in_file(text: &str) -> Outcome<Vec<(String, Path)>> {
    let [headers, paths] =
        [0, 1].map(|at| text.lines().nth(at).unwrap_or_default().split_whitespace().collect::<Vec<_>>());
    if headers.len() != paths.len() {
        let (headers, paths) = (headers.len(), paths.len());
        return Err(Failure::error(format!(
            "number of headers ({headers}) and field specifications ({paths}) don't match"
        )));
    }
    headers.iter().zip(paths).map(|(header, path)| custom_column(&format!("{header}:{path}"))).collect()
}

fn debugging_report(template: &str, why: &str) -> String {
    format!(
        "Error executing template: {why}. Printing more information for debugging the template:\n\ttemplate was:\n\t\t{template}"
    )
}

fn jsonpath_failure(template: &str, why: &str) -> Failure {
    Failure::error(format!("error executing jsonpath {}: {}", json::quote(template), debugging_report(template, why)))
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
