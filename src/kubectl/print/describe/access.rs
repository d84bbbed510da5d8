//! Roles and their bindings.

use super::Page;
use crate::api::Object;
use crate::kubectl::print::plain;
use crate::schema::strategic::go_map;
use crate::value::Value;

/// A row for each resource and name, with all the verbs that any rule allows on it.
pub(super) fn role(page: &mut Page, role: &Object) {
    let (mut resources, mut urls) = (Value::Null, Value::Null);
    let allow = |verbs: &mut Value, rule: &Value| {
        for verb in rule.items_at("verbs") {
            if !verbs.holds(verb.str()) {
                verbs.items_mut().push(verb.clone());
            }
        }
    };
    for rule in role.items_at("rules") {
        for (group, resource) in rule
            .items_at("apiGroups")
            .iter()
            .flat_map(|group| rule.items_at("resources").iter().map(move |it| (group, it.str())))
        {
            let (name, subresource) = resource.split_at(resource.find('/').unwrap_or(resource.len()));
            let (dot, names) = (if group.is_zero() { "" } else { "." }, rule.items_at("resourceNames"));
            for only in names.iter().map(Value::str).chain(names.is_empty().then_some("")) {
                allow(resources.slot(&format!("{name}{dot}{group}{subresource}\t[]\t[{only}]")), rule);
            }
        }
        rule.items_at("nonResourceURLs").iter().for_each(|url| allow(urls.slot(&format!("\t[{url}]\t[]")), rule));
    }
    let rows =
        resources.entries().iter().chain(urls.entries()).map(|(what, verbs)| format!("{what}\t{}", go_map(verbs)));
    page.table("PolicyRule:", "Resources\tNon-Resource URLs\tResource Names\tVerbs", rows.collect());
}

pub(super) fn binding(page: &mut Page, binding: &Object) {
    page.line("Role:");
    page.fields(binding, "  Kind=roleRef.kind,  Name=roleRef.name");
    let row = |subject: &Value| ["kind", "name", "namespace"].map(|field| plain(subject.get(field))).join("\t");
    page.table("Subjects:", "Kind\tName\tNamespace", binding.items_at("subjects").iter().map(row).collect());
}
