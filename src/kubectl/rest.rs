//! The REST paths, for kubectl's `--raw` and `curl`.

use super::Kubectl;
use super::containers::proxy;
use super::info::{api_versions, version_info};
use super::request_log::status_of;
use super::select::{Query, present_version};
use crate::api::{Key, Kind, Object, Selector};
use crate::apiserver::{
    ApiError, ApiResult, ApiServer, DeleteOptions, OnConflict, Patch, Propagation, Reason, Store, Strictness,
};
use crate::command::io::{Failure, Flow, Outcome};
use crate::map;
use crate::phrase::Phrase;
use crate::schema::decode::in_go_order;
use crate::sim::World;
use crate::value::{Value, base64, json, yaml};

/// Deleting any other kind is answered with a Status, if the object goes at once.
const RETURNED_WHEN_DELETED: [Kind; 4] = [Kind::Pod, Kind::Service, Kind::ServiceAccount, Kind::ResourceQuota];

/// The server names a client that names no manager after its program.
const DEFAULT_MANAGER: &str = "curl";
const APPLY_PATCH: &str = "application/apply-patch+yaml";

pub struct Request<'a> {
    pub method: &'a str,
    pub path: &'a str,
    pub content_type: &'a str,
    pub body: &'a str,
}

fn ordered(fields: Vec<(&str, Value)>) -> Value {
    Value::in_given_order(fields.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

fn success(deleted: &Object) -> Value {
    let kind = deleted.kind();
    let details = [("name", deleted.name()), ("group", kind.group()), ("kind", kind.plural()), ("uid", deleted.uid())];
    let details = details.into_iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| (key, text.into()));
    let status =
        [("kind", "Status".into()), ("apiVersion", "v1".into()), ("metadata", map! {}), ("status", "Success".into())];
    ordered(status.into_iter().chain([("details", ordered(details.collect()))]).collect())
}

/// `--raw PATH`.
pub(super) fn raw(kubectl: &mut Kubectl, method: &str) -> Outcome {
    let path = kubectl.args.text("raw").to_string();
    let request = Request { method, path: &path, content_type: "", body: "" };
    if let Some(response) = proxy::serve(kubectl.world, &request) {
        return proxy::print(response?, kubectl.io);
    }
    let answer = serve(kubectl.world, &request);
    kubectl.log(method, &path, status_of(&answer));
    let answer = answer
        .map_err(|error| Failure { hints: advice(kubectl.world, &path).into_iter().collect(), ..error.into() })?;
    kubectl.print_warnings();
    kubectl.io.line(&if answer.is_str() { answer.str().into() } else { json::compact(&answer) });
    Ok(Flow::Done)
}

/// For a path in a group or a version that no longer has its resource, such as `extensions/v1beta1`.
pub(crate) fn advice(world: &World, path: &str) -> Option<Phrase> {
    let segments: Vec<&str> = path.split('?').next()?.split('/').filter(|part| !part.is_empty()).collect();
    let (["apis", group, version, "namespaces", _, resource, ..] | ["apis", group, version, resource, ..]) =
        segments[..]
    else {
        return None;
    };
    let kinds = world.store().kinds();
    let is_served =
        kinds.iter().any(|kind| (kind.group(), kind.version(), kind.plural()) == (group, version, resource));
    present_version(&kinds, resource).filter(|_| !is_served)
}

fn refuse<T>(reason: Reason, message: &str) -> ApiResult<T> {
    Err(ApiError::new(reason, message.into()))
}

/// The field that scaling an object sets.
pub fn replicas_path(store: &Store, object: &Object) -> ApiResult<String> {
    let built_in = object.has("spec.replicas").then_some("spec.replicas");
    let path = store.definition(object.kind()).map_or(built_in, |definition| definition.scale_path("specReplicasPath"));
    path.map(String::from).ok_or_else(|| {
        if object.kind().is_custom() { ApiError::not_found(object.key()) } else { ApiError::no_such_path() }
    })
}

/// The `scale` subresource.
pub fn scale_of(store: &Store, object: &Object) -> ApiResult<Value> {
    let replicas = object.int_at(&replicas_path(store, object)?);
    let status_path =
        store.definition(object.kind()).and_then(|it| it.scale_path("statusReplicasPath")).unwrap_or("status.replicas");
    let mut metadata = object.get("metadata").clone();
    metadata
        .entries_mut()
        .retain(|(key, _)| ["name", "namespace", "uid", "resourceVersion", "creationTimestamp"].contains(&&**key));
    let status =
        map! {"replicas": object.int_at(status_path), "selector": Selector::of(object.at("spec.selector")).to_string()};
    let spec = map! {"replicas": Value::from(replicas).nonzero()};
    Ok(map! {"kind": "Scale", "apiVersion": "autoscaling/v1", "metadata": metadata, "spec": spec, "status": status})
}

fn write(api: &mut ApiServer, object: &Object, subresource: &str, body: &Value) -> ApiResult {
    api.set_subresource(subresource);
    match subresource {
        "" => api.put(object.key(), body, Strictness::Warn),
        "status" => api.put_status(object.key(), body),
        "scale" => {
            let scaled = object.with(&replicas_path(&api.store, object)?, body.int_at("spec.replicas"));
            api.put(object.key(), &scaled, Strictness::Warn)
        }
        _ => Err(ApiError::no_such_path()),
    }
}

pub fn patch(api: &mut ApiServer, object: &Object, subresource: &str, patch: &Patch) -> ApiResult {
    let (Patch::Strategic(change) | Patch::Merge(change) | Patch::Json(change)) = patch;
    let base = match subresource {
        "scale" => scale_of(&api.store, object)?,
        _ if json::compact(change).contains("managedFields") => api.with_managed_fields(object).value().clone(),
        _ => object.value().clone(),
    };
    let patched = patch.applied_to(object.kind(), &base)?;
    let strategic = if let Patch::Strategic(change) = patch { Some(change) } else { None };
    if subresource.is_empty() {
        api.put_patched(object.key(), &patched, strategic, Strictness::Warn)
    } else {
        write(api, object, subresource, &patched)
    }
}

fn percent_decode(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let byte = piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok());
        bytes.push(byte.unwrap_or(b'%'));
        bytes.extend(&piece.as_bytes()[if byte.is_some() { 2 } else { 0 }..]);
    }
    String::from_utf8_lossy(&bytes).into()
}

/// The answer to a request. A string stands for a plain-text body.
pub fn serve(world: &mut World, request: &Request) -> ApiResult<Value> {
    let (path, query) = request.path.split_once('?').unwrap_or((request.path, ""));
    let mut parameters = Value::Null;
    for (name, value) in query.split('&').filter_map(|pair| pair.split_once('=')) {
        parameters.put(name, percent_decode(&value.replace('+', " ")).into());
    }
    if is_on(&parameters, "watch") {
        return refuse(Reason::BadRequest, "the parameter watch is not simulated: use kubectl get --watch");
    }
    let mut scratch = parameters.has("dryRun").then(|| world.api.clone());
    let api = scratch.as_mut().unwrap_or(&mut world.api);
    let manager =
        parameters.entry("fieldManager").map(Value::text).or(api.field_manager()).unwrap_or(DEFAULT_MANAGER.into());
    api.as_manager(&manager, |api| route(api, request, path, &parameters))
}

fn is_on(parameters: &Value, name: &str) -> bool {
    !matches!(parameters.str_at(name), "" | "0" | "false")
}

fn route(api: &mut ApiServer, request: &Request, path: &str, parameters: &Value) -> ApiResult<Value> {
    let (segments, kinds) = (path.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>(), api.store.kinds());
    let (version, rest) = match segments[..] {
        ["api", version, ref rest @ ..] => (version.to_string(), rest),
        ["apis", group, version, ref rest @ ..] => (format!("{group}/{version}"), rest),
        _ => return discovery(&segments, &kinds),
    };
    let served: Vec<Kind> = kinds.into_iter().filter(|kind| kind.api_version() == version).collect();
    let (namespace, rest) = match rest {
        [] if !served.is_empty() => return Ok(resource_list(&version, &served)),
        ["namespaces", namespace, rest @ ..] if rest.first().is_some_and(|next| *next != "status") => {
            (*namespace, rest)
        }
        _ => ("", rest),
    };
    let kind =
        served.into_iter().find(|kind| rest.first() == Some(&kind.plural())).ok_or_else(ApiError::no_such_path)?;
    let is_placed = kind.is_namespaced() != namespace.is_empty();
    let body = yaml::parse_one(request.body).or_else(|error| refuse(Reason::BadRequest, &error.message))?;
    let complete = |body: &Value| {
        let mut body = body.with("metadata.namespace", Value::from(namespace).nonzero());
        body.fill("kind", kind.name());
        body.fill("apiVersion", kind.api_version());
        body
    };
    let strictness =
        if parameters.str_at("fieldValidation") == "Strict" { Strictness::Strict } else { Strictness::Warn };
    let (object, subresource) = match (request.method, &rest[1..]) {
        ("GET", []) if is_placed || namespace.is_empty() => return list(api, kind, namespace, parameters),
        ("POST", []) if is_placed => (api.post(kind, &complete(&body), strictness)?, ""),
        ("PATCH", [name, more @ ..])
            if is_placed && request.content_type == APPLY_PATCH && matches!(more, [] | ["status"]) =>
        {
            if !parameters.has("fieldManager") {
                let why = "PatchOptions.meta.k8s.io \"\" is invalid: fieldManager: Required value: is required for apply patch";
                return refuse(Reason::Invalid, why);
            }
            let on_conflict = if is_on(parameters, "force") { OnConflict::Force } else { OnConflict::Refuse };
            let mut manifest = complete(&body);
            manifest.fill("metadata.name", *name);
            if manifest.str_at("metadata.name") != *name {
                return refuse(Reason::BadRequest, "the name of the object does not match the name on the URL");
            }
            api.set_subresource(more.first().unwrap_or(&""));
            (api.apply(&Key::new(kind, namespace, name), &manifest, on_conflict)?, "")
        }
        (method, [name, more @ ..]) if is_placed && more.len() < 2 => {
            let (object, subresource) =
                (api.get(&Key::new(kind, namespace, name))?, more.first().copied().unwrap_or_default());
            let answered = match (method, subresource) {
                ("GET", "" | "status" | "scale") => object,
                ("PUT", "") => api.put(object.key(), &complete(&body), strictness)?,
                ("PUT", _) => write(api, &object, subresource, &complete(&body))?,
                ("PATCH", _) => patch(api, &object, subresource, &patch_of(request.content_type, body)?)?,
                ("DELETE", "") => {
                    let options = delete_options(api, kind, &body, parameters);
                    let deleted = api.delete(object.key(), options)?;
                    if api.store.get(object.key()).is_none() && !RETURNED_WHEN_DELETED.contains(&kind) {
                        return Ok(success(&deleted));
                    }
                    deleted
                }
                _ => return Err(ApiError::no_such_path()),
            };
            (answered, subresource)
        }
        (_, []) if is_placed => {
            return refuse(Reason::MethodNotAllowed, "the server does not allow this method on the requested resource");
        }
        _ => return Err(ApiError::no_such_path()),
    };
    if subresource == "scale" {
        scale_of(&api.store, &object)
    } else {
        Ok(in_go_order(kind.shape(), &api.with_managed_fields(&object)))
    }
}

fn patch_of(content_type: &str, body: Value) -> ApiResult<Patch> {
    match content_type {
        "application/strategic-merge-patch+json" => Ok(Patch::Strategic(body)),
        "application/merge-patch+json" => Ok(Patch::Merge(body)),
        "application/json-patch+json" => Ok(Patch::Json(body)),
        _ => refuse(
            Reason::UnsupportedMediaType,
            "the body of the request was in an unknown format - accepted media types include: \
             application/json-patch+json, application/merge-patch+json, application/apply-patch+yaml, \
             application/strategic-merge-patch+json",
        ),
    }
}

/// The options may be in the body or in the query.
fn delete_options(api: &mut ApiServer, kind: Kind, body: &Value, parameters: &Value) -> DeleteOptions {
    let option = |name: &str| body.entry(name).or(parameters.entry(name)).map(Value::to_string).unwrap_or_default();
    let propagation = Propagation::named(&option("propagationPolicy")).unwrap_or_else(|| api.default_propagation(kind));
    DeleteOptions { propagation, grace_seconds: option("gracePeriodSeconds").parse().ok() }
}

fn list(api: &ApiServer, kind: Kind, namespace: &str, parameters: &Value) -> ApiResult<Value> {
    let [labels, fields] = ["labelSelector", "fieldSelector"].map(|name| parameters.str_at(name).to_string());
    let is_filtered = !labels.is_empty() || !fields.is_empty();
    let mut objects =
        Query { kinds: vec![kind], keys: Vec::new(), namespace: namespace.into(), labels, fields }.run(api)?;
    if let Some(token) = parameters.entry("continue").filter(|token| !token.is_zero()) {
        let last =
            base64::decode(token.str()).ok().and_then(|bytes| json::parse(&String::from_utf8_lossy(&bytes)).ok());
        let Some(last) = last else { return refuse(Reason::BadRequest, "continue key is not valid") };
        objects.retain(|object| (object.namespace(), object.name()) > (last.str_at("namespace"), last.str_at("name")));
    }
    let limit = parameters.str_at("limit").parse().ok().filter(|limit| *limit > 0).unwrap_or(usize::MAX);
    let mut metadata = vec![("resourceVersion", api.revision().to_string().into())];
    if objects.len() > limit {
        let last = map! {"namespace": objects[limit - 1].namespace(), "name": objects[limit - 1].name()};
        metadata.push(("continue", base64::encode(json::compact(&last).as_bytes()).into()));
        metadata.extend((!is_filtered).then(|| ("remainingItemCount", (objects.len() - limit).into())));
    }
    let item = |object: &Object| {
        in_go_order(
            kind.shape(),
            &api.with_managed_fields(object).with("kind", Value::Null).with("apiVersion", Value::Null),
        )
    };
    Ok(ordered(vec![
        ("kind", format!("{}List", kind.name()).into()),
        ("apiVersion", kind.api_version().into()),
        ("metadata", ordered(metadata)),
        ("items", Value::list(objects.iter().take(limit).map(item))),
    ]))
}

fn resource_list(version: &str, kinds: &[Kind]) -> Value {
    let resource = |kind: &Kind| {
        ordered(vec![
            ("name", kind.plural().into()),
            ("namespaced", kind.is_namespaced().into()),
            ("kind", kind.name().into()),
        ])
    };
    ordered(vec![
        ("kind", "APIResourceList".into()),
        ("groupVersion", version.into()),
        ("resources", Value::list(kinds.iter().map(resource))),
    ])
}

fn discovery(segments: &[&str], kinds: &[Kind]) -> ApiResult<Value> {
    let grouped = || {
        api_versions(kinds)
            .into_iter()
            .filter(|version| *version != "autoscaling/v1")
            .filter_map(|it| Some((it, it.split_once('/')?)))
    };
    let group = |(both, (name, version)): (&str, (&str, &str))| {
        let version = map! {"groupVersion": both, "version": version};
        map! {"name": name, "versions": vec![version.clone()], "preferredVersion": version}
    };
    match segments {
        [] => {
            let fixed = ["/api", "/api/v1", "/apis", "/healthz", "/version"].map(String::from);
            Ok(map! {"paths": Value::list(fixed.into_iter().chain(grouped().map(|(both, _)| format!("/apis/{both}"))))})
        }
        ["healthz" | "livez" | "readyz"] => Ok("ok".into()),
        ["version"] => Ok(version_info()),
        ["api"] => Ok(map! {"kind": "APIVersions", "versions": Value::list(["v1"])}),
        ["apis"] => Ok(map! {"kind": "APIGroupList", "apiVersion": "v1", "groups": Value::list(grouped().map(group))}),
        ["apis", name] => grouped()
            .find(|(_, (each, _))| each == name)
            .map(|it| group(it).with("kind", "APIGroup"))
            .ok_or_else(ApiError::no_such_path),
        _ => Err(ApiError::no_such_path()),
    }
}
