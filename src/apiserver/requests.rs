//! Writes from outside, which are decoded, defaulted and validated before they are believed.

use super::{ApiError, ApiResult, ApiServer, Cause, Fault, Reason, Rule, defaults};
use crate::api::{Key, Kind, split_api_version};
use crate::map;
use crate::schema::decode::{Decoded, Mismatch, decode, go_type_missed, value_at};
use crate::schema::{custom, strategic};
use crate::value::text::join;
use crate::value::{Value, json, patch};

/// What to do about a field that the kind does not have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strictness {
    Strict,
    Warn,
    Ignore,
}

pub enum Patch {
    Strategic(Value),
    Merge(Value),
    Json(Value),
}

/// Why a request could not be read as its kind. A write and a patch put that in different words.
struct Undecodable {
    why: String,
    causes: Vec<Cause>,
}

impl Undecodable {
    fn because(cause: Cause) -> Undecodable {
        Undecodable { why: cause.message.clone(), causes: vec![cause] }
    }

    fn blame_body(self, kind: Kind, manifest: &Value) -> ApiError {
        ApiError::undecodable(kind, manifest.str_at("kind"), &self.why, self.causes)
    }

    /// `strategic` is the patch, if it was a strategic one.
    fn blame_patch(self, patched: &Value, strategic: Option<&Value>) -> ApiError {
        let missed = self.causes.iter().find_map(|cause| match cause.fault {
            Fault::WrongType(shape) if strategic.is_some() => go_type_missed(&cause.path, shape, &cause.value),
            _ => None,
        });
        let why = missed.map_or(self.why, |wanted| format!("unrecognized type: {wanted}"));
        let shown = strategic.map_or_else(|| json::compact(patched), strategic::go_map);
        let message = format!("patch: Invalid value: {}: {why}", json::quote(&shown));
        ApiError { causes: self.causes, ..ApiError::new(Reason::Invalid, message) }
    }
}

impl Patch {
    pub fn applied_to(&self, kind: Kind, live: &Value) -> ApiResult<Value> {
        match self {
            Patch::Merge(change) => Ok(patch::merge(live, change)),
            Patch::Strategic(_) if kind.is_custom() => {
                let why = format!(
                    "application/strategic-merge-patch+json is not supported by {}, Kind={}",
                    kind.api_version(),
                    kind.name()
                );
                Err(ApiError::new(Reason::UnsupportedMediaType, why))
            }
            Patch::Strategic(change) => {
                strategic::patch(kind.shape(), live, change).map_err(|why| ApiError::new(Reason::Unknown, why))
            }
            Patch::Json(operations) if !operations.is_list() => {
                let why =
                    "error decoding patch: json: cannot unmarshal object into Go value of type []handlers.jsonPatchOp";
                Err(ApiError::new(Reason::BadRequest, why.into()))
            }
            Patch::Json(operations) => patch::apply_operations(live, operations.items()).map_err(|failed| ApiError {
                causes: vec![Cause::broken("", Rule::Other, operations, failed)],
                ..ApiError::new(
                    Reason::Invalid,
                    "the server rejected our request due to an error in our request".into(),
                )
            }),
        }
    }
}

impl ApiServer {
    /// The kind that a manifest's `apiVersion` and `kind` ask for. Like kubectl, it lets a lower-case kind through.
    pub fn kind_of(&self, manifest: &Value) -> Option<Kind> {
        let (version, name) = (manifest.str_at("apiVersion"), manifest.str_at("kind"));
        let is_served = |kind: &Kind| kind.api_version() == version || is_old_autoscaler(*kind, version);
        self.store
            .kinds()
            .into_iter()
            .filter(is_served)
            .find(|kind| kind.name() == name || kind.name().to_ascii_lowercase() == name)
    }

    pub fn post(&mut self, kind: Kind, manifest: &Value, strictness: Strictness) -> ApiResult {
        let object = self.read_request(kind, manifest, strictness).map_err(|it| it.blame_body(kind, manifest))?;
        if object.has("metadata.resourceVersion") && self.store.get(&Key::of(kind, &object)).is_none() {
            let message = "resourceVersion should not be set on objects to be created";
            return Err(ApiError::new(Reason::BadRequest, message.into()));
        }
        self.create_checked(kind, object, true)
    }

    pub fn put(&mut self, key: &Key, manifest: &Value, strictness: Strictness) -> ApiResult {
        let object =
            self.read_request(key.kind, manifest, strictness).map_err(|it| it.blame_body(key.kind, manifest))?;
        self.put_decoded(key, object)
    }

    fn put_decoded(&mut self, key: &Key, object: Value) -> ApiResult {
        let name = object.str_at("metadata.name");
        if *name != *key.name {
            let message = format!("the name of the object ({name}) does not match the name on the URL ({})", key.name);
            return Err(ApiError::new(Reason::BadRequest, message));
        }
        if Key::of(key.kind, &object) != *key {
            let message = "the namespace of the provided object does not match the namespace sent on the request";
            return Err(ApiError::new(Reason::BadRequest, message.into()));
        }
        self.update_checked(key, object, true)
    }

    pub fn put_status(&mut self, key: &Key, manifest: &Value) -> ApiResult {
        if !self.has_status(key.kind) {
            return Err(ApiError::not_found(key));
        }
        let mut object =
            self.read_request(key.kind, manifest, Strictness::Warn).map_err(|it| it.blame_body(key.kind, manifest))?;
        if key.kind.is_custom() {
            super::validation::check(self, key, &self.get(key)?.with("status", object.get("status")), None)?;
        }
        self.usage.admit_update(&self.get(key)?, &object)?;
        let old = self.get(key)?;
        let record = self.record_of_status(&old, &mut object);
        let updated = self.update_status(key, &object)?;
        self.managers.keep(key, record.filter(|_| updated != old));
        Ok(updated)
    }

    /// Like `put`, for an object that came out of a patch: the server then blames the patch for what it cannot decode.
    /// `strategic` is the patch, if it was a strategic one.
    pub fn put_patched(
        &mut self,
        key: &Key,
        patched: &Value,
        strategic: Option<&Value>,
        strictness: Strictness,
    ) -> ApiResult {
        let object =
            self.read_request(key.kind, patched, strictness).map_err(|it| it.blame_patch(patched, strategic))?;
        self.put_decoded(key, object)
    }

    fn decode(&self, kind: Kind, manifest: &Value) -> Result<Decoded, Mismatch> {
        let Some(definition) = self.store.definition(kind) else { return decode(kind.shape(), manifest) };
        // The metadata of a custom kind is the same as any other's.
        let Decoded { value, mut unknown_fields } =
            decode(Kind::ConfigMap.shape(), &map! {"metadata": manifest.get("metadata")})?;
        let mut value = manifest.with("metadata", value.get("metadata"));
        custom::conform(definition.schema(), &mut value, "", &mut unknown_fields);
        Ok(Decoded { value, unknown_fields })
    }

    fn read_request(&mut self, kind: Kind, manifest: &Value, strictness: Strictness) -> Result<Value, Undecodable> {
        let (version, spelled) = (manifest.str_at("apiVersion"), manifest.str_at("kind"));

        if spelled != kind.name() {
            let why = format!("no kind \"{spelled}\" is registered for version \"{version}\"");
            return Err(Undecodable::because(Cause::broken("kind", Rule::KindAsRegistered, manifest.get("kind"), why)));
        }
        let manifest = if is_old_autoscaler(kind, version) { upgrade_autoscaler(manifest) } else { manifest.clone() };
        let Decoded { mut value, unknown_fields } = self.decode(kind, &manifest).map_err(|mismatch| {
            let Mismatch { path, expected, message } = mismatch;
            let value = value_at(&manifest, &path).clone();
            Undecodable::because(Cause { path, message, fault: Fault::WrongType(expected), rule: Rule::Schema, value })
        })?;
        let describe = |path: String| Cause {
            message: format!("unknown field \"{path}\""),
            path,
            fault: Fault::UnknownField,
            rule: Rule::Schema,
            value: Value::Null,
        };
        let unknown: Vec<Cause> = unknown_fields.into_iter().take(100).map(describe).collect();
        match strictness {
            Strictness::Strict if !unknown.is_empty() => {
                let all = join(unknown.iter().map(|cause| &cause.message), ", ");
                return Err(Undecodable { why: format!("strict decoding error: {all}"), causes: unknown });
            }
            Strictness::Warn => self.warnings.extend(unknown.into_iter().map(|cause| cause.message)),
            _ => {}
        }
        value.set("apiVersion", kind.api_version());
        if !kind.is_namespaced() {
            value.remove("metadata.namespace");
        }
        defaults::fill_all(kind, &mut value);
        if self.rules.enforces_policies() {
            defaults::fill_policies(kind, &mut value);
        }
        self.bytes_received += value.size();
        Ok(value)
    }
}

/// The one kind that 1.34 serves in two versions.
fn is_old_autoscaler(kind: Kind, api_version: &str) -> bool {
    kind == Kind::HorizontalPodAutoscaler && split_api_version(api_version) == (kind.group(), "v1")
}

fn upgrade_autoscaler(manifest: &Value) -> Value {
    let mut upgraded = manifest.with("status", map! {});
    if let Some(percent) = manifest.at("spec.targetCPUUtilizationPercentage").int() {
        upgraded.remove("spec.targetCPUUtilizationPercentage");
        upgraded.set("spec.metrics", vec![defaults::cpu_target(percent)]);
    }
    upgraded
}
