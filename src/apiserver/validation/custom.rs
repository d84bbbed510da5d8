//! CustomResourceDefinitions, and the objects of the kinds that they define.

use super::field::Field;
use crate::api::{Definition, Object};
use crate::apiserver::Rule;
use crate::apiserver::formats::Format;
use crate::schema::custom::{self, Keyword, Problem};
use crate::schema::decode::value_at;

pub fn definition(root: &Field, old: Option<&Object>) {
    let (spec, names) = (root.get("spec"), root.get("spec.names"));
    if root.str_at("metadata.name") != format!("{}.{}", names.str_at("plural"), spec.str_at("group")) {
        root.get("metadata.name").invalid("must be spec.names.plural+\".\"+spec.group");
    }
    spec.get("group").require_format(Format::DnsSubdomain);
    if !spec.str_at("group").contains('.') {
        spec.get("group").invalid("should be a domain with at least one dot");
    }
    spec.get("scope").one_of(&["Cluster", "Namespaced"]);
    let versions = spec.each("versions");
    for version in &versions {
        version.get("name").format(Format::ServiceName);
        if !version.has("schema.openAPIV3Schema") {
            version.get("schema.openAPIV3Schema").required("");
        }
    }
    if versions.iter().filter(|version| version.bool_at("storage")).count() != 1 {
        spec.get("versions")
            .invalid_as(&versions.len().into(), "must have exactly one version marked as storage version");
    }
    names.get("plural").require_format(Format::ServiceName);
    names.get("kind").require_format(Format::KindName);
    if old.is_some_and(|old| old.at("spec.scope") != spec.at("scope")) {
        spec.get("scope").under(Rule::Immutable).invalid("field is immutable");
    } else if old.is_some_and(|old| Definition(old).kind() != Definition(root).kind()) {
        spec.forbidden(
            "changing a definition's kind or stored version is not simulated: delete it, and create it again",
        );
    }
}

pub fn object(root: &Field, definition: Definition) {
    for Problem { path, keyword, message } in custom::problems(definition.schema(), root, "") {
        let rule = match keyword {
            Keyword::Enum(choices) => Rule::OneOf(choices.items().iter().map(ToString::to_string).collect()),
            Keyword::Required => Rule::Required,
            Keyword::Other => Rule::Other,
        };
        root.get(&path).holding(value_at(root, &path)).under(rule).complain(message);
    }
    if let Some(mut replicas) = definition.scale_path("specReplicasPath").and_then(|path| root.given(path)) {
        replicas.path.insert(0, '.');
        if replicas.int().is_none_or(|count| count < 0) {
            replicas.invalid("should be a non-negative integer");
        }
    }
}
