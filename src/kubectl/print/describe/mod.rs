//! `kubectl describe`. Each part writes lines with tabs, which are aligned at the end.

mod access;
mod containers;
mod network;
mod node;
mod others;
mod pod;
mod policies;
mod storage;
pub(super) mod workloads;

use super::tabwriter::align;
use super::{or_none, plain};
use crate::api::{Kind, LAST_APPLIED, Object, Time};
use crate::apiserver::Event;
use crate::sim::World;
use crate::value::Value;
use crate::value::text::join;

const LONGEST_ANNOTATION: usize = 140;

#[derive(Default)]
struct Page(String);

impl Page {
    /// A label with its value. Indentation is part of the label.
    fn row(&mut self, label: &str, value: &str) {
        self.0.extend([label, ":\t", value, "\n"]);
    }

    fn value(&mut self, label: &str, value: &Value) {
        self.row(label, &plain(value));
    }

    /// Rows of `Label=path`, separated by commas. After `?`, a row is left out when its value is absent.
    fn fields(&mut self, object: &Value, rows: &str) {
        for (label, path) in rows.split(',').filter_map(|row| row.split_once('=')) {
            let value = object.at(path.trim_start_matches('?'));
            if !value.is_null() || !path.starts_with('?') {
                self.value(label, value);
            }
        }
    }

    fn time(&mut self, label: &str, timestamp: &Value) {
        Time::of(timestamp).into_iter().for_each(|time| self.row(label, &time.long()));
    }

    fn line(&mut self, text: &str) {
        self.0.extend([text, "\n"]);
    }

    /// One value a line, or `<none>`.
    fn list(&mut self, label: &str, values: Vec<String>) {
        self.row(label, &or_none(values.join("\n\t")));
    }

    fn labels(&mut self, label: &str, labels: &Value) {
        self.list(label, labels.entries().iter().map(|(key, value)| format!("{key}={value}")).collect());
    }

    fn annotations(&mut self, label: &str, annotations: &Value) {
        let entry = |key: &str, value: &str| match key.len() + value.len() + 2 > LONGEST_ANNOTATION
            || value.contains('\n')
        {
            true => {
                format!("{key}:{}", value.lines().map(|line| format!("\n\t  {}", shortened(line))).collect::<String>())
            }
            false => format!("{key}: {value}"),
        };
        let shown = annotations.entries().iter().filter(|(key, _)| **key != *LAST_APPLIED);
        self.list(label, shown.map(|(key, value)| entry(key, value.str().trim_end_matches('\n'))).collect());
    }

    fn identity(&mut self, object: &Object) {
        self.fields(object, "Name=metadata.name,Namespace=?metadata.namespace");
    }

    fn metadata(&mut self, object: &Object) {
        self.labels("Labels", object.labels());
        self.annotations("Annotations", object.annotations());
    }

    fn controller(&mut self, object: &Object) {
        if let owner @ Value::Map(_) = object.controller() {
            self.row("Controlled By", &format!("{}/{}", owner.get("kind"), owner.get("name")));
        }
    }

    /// A heading, then a table with underlined headers.
    fn table(&mut self, heading: &str, headers: &str, rows: Vec<String>) {
        let rule =
            join(headers.split('\t').map(|header| "-".repeat(if header == "Age" { 4 } else { header.len() })), "\t");
        self.line(&format!("{heading}\n  {headers}\n  {rule}"));
        rows.iter().for_each(|row| self.line(&format!("  {row}")));
    }

    fn events(&mut self, events: &[&Event], now: Time) {
        if events.is_empty() {
            return self.row("Events", "<none>");
        }
        let row = |it: &&Event| {
            format!(
                "{}\t{}\t{}\t{}\t{}",
                it.severity_name(),
                it.reason,
                event_age(it, now),
                it.source,
                it.message.trim()
            )
        };
        self.table("Events:", "Type\tReason\tAge\tFrom\tMessage", events.iter().map(row).collect());
    }

    /// The object's conditions, with the fields that the headers name.
    fn conditions(&mut self, object: &Object, headers: &str) {
        let row = |condition: &Value| {
            join(headers.split('\t').map(|header| condition.str_at(&header.to_ascii_lowercase())), "\t")
        };
        if object.has("status.conditions") {
            self.table("Conditions:", headers, object.items_at("status.conditions").iter().map(row).collect());
        }
    }
}

fn shortened(line: &str) -> String {
    if line.chars().count() > LONGEST_ANNOTATION - 2 {
        line.chars().take(LONGEST_ANNOTATION - 2).collect::<String>() + "..."
    } else {
        line.into()
    }
}

/// `5s`, or `5s (x3 over 1m)` for one that has repeated.
pub fn event_age(event: &Event, now: Time) -> String {
    let last = (now - event.last).age();
    if event.count > 1 { format!("{last} (x{} over {})", event.count, (now - event.first).age()) } else { last }
}

/// A pod template with its tabs left in, as `rollout history` prints it.
pub fn template(template: &Value) -> String {
    let mut page = Page::default();
    pod::template(&mut page, template);
    page.0
}

pub fn describe(world: &World, object: &Object, with_events: bool) -> String {
    let mut page = Page::default();
    let is_access_rule = object.kind().group() == Kind::Role.group();
    if is_access_rule || object.kind() == Kind::Ingress {
        page.row("Name", object.name())
    } else {
        page.identity(object)
    }
    match object.kind() {
        Kind::Pod => pod::pod(&mut page, object, world.now()),
        kind => match workloads::printer(kind).and_then(|printer| printer.describe) {
            Some(describe) => describe(&mut page, world, object),
            None => others::describe(&mut page, world, object),
        },
    }
    if with_events
        && !is_access_rule
        && ![Kind::Secret, Kind::Namespace, Kind::ResourceQuota, Kind::LimitRange].contains(&object.kind())
    {
        page.events(&world.api.events.about(object, world.now()), world.now());
    }
    align(&page.0, 2)
}
