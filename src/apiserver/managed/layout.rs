//! How finely a value can be shared among managers: as a whole, by key, or item by item.

use crate::api::Kind;
use crate::apiserver::Store;
use crate::schema::{Form, Shape};
use crate::value::{NULL, Value, json};

/// The structs that OpenAPI marks as atomic.
const ATOMIC_TYPES: &str = "ConfigMapKeySelector EndpointAddress EndpointPort FileKeySelector LabelSelector \
    LocalObjectReference MatchResources NamedRuleWithOperations NodeSelector NodeSelectorTerm ObjectFieldSelector \
    ObjectReference OwnerReference ParamKind ParamRef ResourceFieldSelector RoleRef ScopeSelector SecretKeySelector \
    SecretReference ServiceBackendPort Subject TopologySelectorTerm TypedLocalObjectReference Variable";

/// Where OpenAPI's list and map types differ from what a strategic patch does. Each rule is as in [`Layout::rule`].
const EXCEPTIONS: [(&str, &str, &str); 13] = [
    ("CSIDriverSpec", "volumeLifecycleModes", "set"),
    ("Container", "ports", "containerPort,protocol"),
    ("CustomResourceDefinitionStatus", "conditions", "type"),
    ("EphemeralContainer", "ports", "containerPort,protocol"),
    ("JobStatus", "conditions", "atomic"),
    ("PodSpec", "nodeSelector", "atomic"),
    ("PodSpec", "topologySpreadConstraints", "topologyKey,whenUnsatisfiable"),
    ("PodStatus", "hostIPs", "atomic"),
    ("ReplicationControllerSpec", "selector", "atomic"),
    ("ResourceRequirements", "claims", "name"),
    ("ServiceSpec", "ports", "port,protocol"),
    ("ServiceSpec", "selector", "atomic"),
    ("ValidatingAdmissionPolicyBindingSpec", "validationActions", "set"),
];

#[derive(Clone, Copy)]
pub(super) struct Layout<'a> {
    shape: Shape,
    /// A custom kind's OpenAPI schema, in the place of a shape.
    schema: &'a Value,
    /// `atomic`, `set`, or the keys of a list's items with commas between. If empty, only a map has parts.
    rule: &'a str,
    /// Whether it is a declared field of a struct, and not an entry of a map or an item of a list.
    pub is_field: bool,
    is_root: bool,
}

/// A value within another that can have a manager of its own.
pub(super) struct Part<'a, 'v> {
    /// As `managedFields` writes it: `f:name`, `k:{"name":"web"}` or `v:"text"`.
    pub step: String,
    pub layout: Layout<'a>,
    pub value: &'v Value,
}

impl<'a> Layout<'a> {
    pub fn of(store: &'a Store, kind: Kind) -> Layout<'a> {
        let schema = store.definition(kind).map_or(NULL, |definition| definition.schema());
        Layout { shape: kind.shape(), schema, rule: "", is_field: true, is_root: true }
    }

    fn inner(shape: Shape, schema: &'a Value) -> Layout<'a> {
        let rule = schema.entry("x-kubernetes-list-type").unwrap_or(schema.get("x-kubernetes-map-type")).str();
        let is_atomic = matches!(shape.form(), Form::Struct(of) if ATOMIC_TYPES.split(' ').any(|it| it == of.name()));
        Layout { shape, schema, rule: if is_atomic { "atomic" } else { rule }, is_field: false, is_root: false }
    }

    pub fn entry(self, key: &str) -> Layout<'a> {
        let shape = if self.is_root && key == "metadata" { Kind::ConfigMap.shape() } else { self.shape };
        match shape.form() {
            Form::Map(item) => Layout::inner(item, NULL),
            Form::Struct(of) => {
                let Some(field) = of.field(key) else { return Layout::inner(Shape::ANY, NULL) };
                let inner = Layout::inner(field.shape, NULL);
                let rule = match EXCEPTIONS.iter().find(|(owner, name, _)| *name == key && *owner == of.name()) {
                    Some((_, _, rule)) => rule,
                    None if !field.merges() => inner.rule,
                    None if field.merge_key.is_empty() => "set",
                    None => field.merge_key,
                };
                Layout { rule, is_field: true, ..inner }
            }
            _ => match self.schema.get("properties").entry(key) {
                Some(declared) => Layout { is_field: true, ..Layout::inner(Shape::ANY, declared) },
                None => Layout::inner(Shape::ANY, self.schema.get("additionalProperties")),
            },
        }
    }

    /// What it must be, if it is a scalar.
    pub fn form(self) -> Form {
        match self.schema.str_at("type") {
            "integer" | "number" => Form::Int64,
            "string" => Form::String,
            "boolean" => Form::Bool,
            _ => self.shape.form(),
        }
    }

    /// Whether the schema has a place for `key`.
    pub fn admits(self, key: &str) -> bool {
        let is_closed = matches!(self.shape.form(), Form::Struct(_))
            || self.schema.has("properties") && !self.schema.bool_at("x-kubernetes-preserve-unknown-fields");
        !is_closed || self.entry(key).is_field || self.is_root && ["apiVersion", "kind"].contains(&key)
    }

    pub fn has_parts(self, value: &Value) -> bool {
        self.rule != "atomic" && (value.is_map() || value.is_list() && !self.rule.is_empty())
    }

    pub fn parts<'v>(self, value: &'v Value) -> Vec<Part<'a, 'v>> {
        if !self.has_parts(value) {
            return Vec::new();
        }
        let shape = if let Form::List(item) = self.shape.form() { item } else { Shape::ANY };
        let layout = Layout::inner(shape, self.schema.get("items"));
        let items = value.items().iter().map(|value| Part { step: self.step_to(value), layout, value });
        let entries = value.entries().iter();
        items
            .chain(entries.map(|(key, value)| Part { step: format!("f:{key}"), layout: self.entry(key), value }))
            .collect()
    }

    fn step_to(self, item: &Value) -> String {
        let keys: Vec<&str> = match self.rule {
            "set" => return format!("v:{}", json::compact(item)),
            "map" => self.schema.items_at("x-kubernetes-list-map-keys").iter().map(Value::str).collect(),
            keys => keys.split(',').collect(),
        };
        let default = |key: &str| match key {
            _ if self.schema.is_map() => self.schema.at("items.properties").get(key).get("default").clone(),
            "protocol" => "TCP".into(),
            _ => "".into(),
        };
        let identity =
            keys.into_iter().map(|key| (key.into(), item.entry(key).cloned().unwrap_or_else(|| default(key))));
        format!("k:{}", json::compact(&Value::from_entries(identity.collect())))
    }
}
