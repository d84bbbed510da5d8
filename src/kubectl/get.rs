//! The commands that show objects: get and describe.

use super::select::Query;
use super::watch::watch;
use super::{Kubectl, rest};
use crate::api::{Key, Object};
use crate::apiserver::ApiError;
use crate::command::io::{Failure, Flow, Outcome};
use crate::kubectl::print::table::Table;
use crate::kubectl::print::{Format, describe};
use crate::map;
use crate::sim::World;
use crate::value::jsonpath::{self, Path};
use crate::value::quantity::Quantity;
use crate::value::text::join;
use crate::value::{Value, sorted};

pub const FLAGS: &str = "output,o= template= watch,w watch-only output-watch-events show-labels label-columns,L= \
    show-kind no-headers sort-by= ignore-not-found raw= subresource=";

pub(super) fn get(kubectl: &mut Kubectl) -> Outcome {
    if kubectl.args.get("raw").is_some() {
        return rest::raw(kubectl, "GET");
    }
    if kubectl.args.positional.is_empty() && kubectl.args.get("filename").is_none() {
        kubectl.io.error("You must specify the type of resource to get. Use \"kubectl api-resources\" for a complete list of supported resources.\n");
        let explain = "Use \"kubectl explain <resource>\" for a detailed description of that resource (e.g. kubectl explain pods).";
        return Err(kubectl.usage(&format!("Required resource not specified.\n{explain}")));
    }
    let query = kubectl.query(&kubectl.args.positional.clone())?;
    let mut objects = kubectl.fetch(&query)?;
    if let Some(path) = kubectl.args.get("sort-by") {
        objects = sort(objects, path)?;
    }
    if kubectl.shows_managed_fields() {
        objects = objects.iter().map(|object| kubectl.world.api.with_managed_fields(object)).collect();
    }
    let args = &kubectl.args;
    let is_scale = match args.text("subresource") {
        "" | "status" => false,
        "scale" => true,
        _ => return Err(ApiError::no_such_path().into()),
    };
    if is_scale {
        objects = objects
            .iter()
            .map(|it| Ok(Object::new(it.key().clone(), rest::scale_of(kubectl.world.store(), it)?, it.born())))
            .collect::<Outcome<_>>()?;
    }
    let mut table = Table {
        is_wide: matches!(kubectl.format, Format::Table { wide: true }),
        has_header: !args.is("no-headers"),
        with_namespace: args.is("all-namespaces"),
        with_kind: query.kinds.len() > 1 || args.is("show-kind"),
        with_labels: args.is("show-labels"),
        label_columns: args.list("label-columns").into_iter().map(String::from).collect(),
        ..Table::default()
    };
    if args.is("watch") || args.is("watch-only") {
        return watch(kubectl, query, objects, table);
    }
    let is_quiet = !kubectl.failures.is_empty() || args.is("ignore-not-found");
    if objects.is_empty() && matches!(kubectl.format, Format::Table { .. }) && !is_quiet {
        kubectl.io.error(&nothing_found(&query));
    } else if !objects.is_empty() || !is_quiet || query.keys.len() > 1 {
        kubectl.io.print(&render(kubectl.world, &kubectl.format, &mut table, &objects, query.is_single())?);
    }
    Ok(Flow::Done)
}

pub(super) fn nothing_found(query: &Query) -> String {
    let is_local = !query.namespace.is_empty() && query.kinds.iter().all(|kind| kind.is_namespaced());
    if is_local { format!("No resources found in {} namespace.", query.namespace) } else { "No resources found".into() }
}

fn sort(objects: Vec<Object>, path: &str) -> Outcome<Vec<Object>> {
    let parsed = Path::parse_relaxed(path).map_err(Failure::error)?;
    let key = |object: &Object| match parsed.find(object).unwrap_or_default().first() {
        Some(Value::Str(text)) => Quantity::parse(text).map_or(text.into(), |amount| amount.millis().into()),
        found => found.copied().into(),
    };
    if !objects.is_empty() && objects.iter().all(|object| parsed.find(object).unwrap_or_default().is_empty()) {
        return Err(Failure::error(format!(
            "couldn't find any field with path \"{{.{}}}\" in the list of objects",
            path.trim_matches(['{', '.', '}'])
        )));
    }
    let keyed: Vec<(Value, Object)> = objects.into_iter().map(|object| (key(&object), object)).collect();
    let ordered = sorted(keyed, &|a, b| {
        if a.1.kind() == b.1.kind() { jsonpath::order(&a.0, &b.0) } else { a.1.kind().cmp(&b.1.kind()) }
    });
    Ok(ordered.into_iter().map(|(_, object)| object).collect())
}

pub(super) fn render(
    world: &World,
    format: &Format,
    table: &mut Table,
    objects: &[Object],
    is_single: bool,
) -> Outcome<String> {
    match (format, objects) {
        (Format::Table { .. }, _) => Ok(table.render(world, objects)),
        (Format::Columns(columns), _) => table.render_custom(columns, objects),
        (Format::Name, _) => Ok(objects.iter().map(|object| format!("{}\n", object.key())).collect()),
        (_, [object]) if is_single => format.render(object),
        _ => {
            let items = Value::list(objects.iter().map(Object::value));
            format.render(
                &map! {"apiVersion": "v1", "kind": "List", "items": items, "metadata": map! {"resourceVersion": ""}},
            )
        }
    }
}

pub(super) fn describe(kubectl: &mut Kubectl) -> Outcome {
    let mut query = kubectl.query(&kubectl.args.positional.clone())?;
    // A name that is not there is taken as the start of names.
    let expand = |key: &Key| {
        let is_meant =
            |object: &&Object| kubectl.world.store().get(key).is_none() && object.name().starts_with(&*key.name);
        let longer: Vec<Key> = kubectl
            .world
            .store()
            .list(key.kind, &key.namespace)
            .iter()
            .filter(is_meant)
            .map(|it| it.key().clone())
            .collect();
        if longer.is_empty() { vec![key.clone()] } else { longer }
    };
    query.keys = query.keys.iter().flat_map(expand).collect();
    let objects = kubectl.fetch(&query)?;
    if objects.is_empty() && kubectl.failures.is_empty() {
        kubectl.io.error(&nothing_found(&query));
    }
    let with_events = kubectl.args.get("show-events") != Some("false");
    kubectl.io.print(&join(objects.iter().map(|it| describe::describe(kubectl.world, it, with_events)), "\n\n"));
    Ok(Flow::Done)
}
