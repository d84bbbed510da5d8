//! From `deploy/web`, `pods -l app=web` or `-f FILE` to the objects that are meant.

use super::Kubectl;
use crate::api::{Key, Kind, Object, Selector};
use crate::apiserver::{ApiError, ApiResult, ApiServer, Event, Reason};
use crate::command::io::{Failure, Outcome};
use crate::phrase::Phrase;
use crate::say;
use crate::sim::World;
use crate::value::text::closest;
use crate::value::{NULL, Text};

const NO_RESOURCES: &str = "You must provide one or more resources by argument or filename.
Example resource specifications include:
   '-f rsrc.yaml'
   '--filename=rsrc.json'
   '<resource> <name>'
   '<resource>'";

pub fn kind_named(world: &World, word: &str) -> Outcome<Kind> {
    let kinds = world.store().kinds();
    kinds.iter().copied().find(|kind| kind.answers_to(word)).ok_or_else(|| {
        if ["cs", "componentstatus", "componentstatuses"].contains(&word) {
            return Failure::error("componentstatuses are not simulated");
        }
        let failure = Failure::error(format!(
            "the server doesn't have a resource type \"{}\"",
            word.split('.').next().unwrap_or(word)
        ));
        if let Some(hint) = word.split_once('.').and_then(|(name, _)| present_version(&kinds, name)) {
            return failure.hint(hint);
        }
        match closest(word, &kinds.iter().map(|kind| kind.plural()).collect::<Vec<_>>()) {
            Some(name) => failure.hint(say!("Did you mean {name}?", name)),
            None => failure,
        }
    })
}

/// For a resource that was asked for in a group or a version that does not have it.
pub(super) fn present_version(kinds: &[Kind], resource: &str) -> Option<Phrase> {
    let kind = *kinds.iter().find(|kind| !kind.is_custom() && kind.answers_to(resource))?;
    Some(say!("In Kubernetes 1.34 the apiVersion of {kind} is {version}.", kind, version = kind.api_version()))
}

/// One kind, or all those of a category such as `all`.
fn kinds_named(world: &World, word: &str) -> Outcome<Vec<Kind>> {
    let is_member = |kind: &Kind| {
        (kind.is_custom() || word == "all") && kind.names().categories.split(',').any(|category| category == word)
    };
    let members: Vec<Kind> = world.store().kinds().into_iter().filter(is_member).collect();
    if members.is_empty() { Ok(vec![kind_named(world, word)?]) } else { Ok(members) }
}

fn is_selected(object: &Object, labels: &Selector, fields: &Selector) -> bool {
    let field = |path: &str| match path {
        "source" if object.has("source.component") => object.str_at("source.component").into(),
        "source" => object.str_at("reportingComponent").into(),
        "status.successful" => object.int_at("status.succeeded").to_string(),
        "spec.unschedulable" => object.bool_at(path).to_string(),
        _ if object.at(path).is_null() => String::new(),
        _ => object.at(path).to_string(),
    };
    labels.matches(object.labels()) && fields.requirements().iter().all(|rule| rule.accepts(Some(&field(&rule.key))))
}

/// Which objects a command is about. It can be asked again as the cluster changes.
#[derive(Clone, Default)]
pub struct Query {
    pub kinds: Vec<Kind>,
    /// Objects that were named. Without any, it is about all of the kinds.
    pub keys: Vec<Key>,
    /// Empty for all namespaces.
    pub namespace: Text,
    pub labels: String,
    pub fields: String,
}

impl Query {
    pub fn is_single(&self) -> bool {
        self.keys.len() == 1
    }

    /// Those that exist.
    pub fn run(&self, api: &ApiServer) -> ApiResult<Vec<Object>> {
        let (labels, fields) = (self.parse(&self.labels)?, self.parse(&self.fields)?);
        if let Some(unknown) =
            fields.requirements().iter().find(|it| !self.kinds.iter().all(|kind| is_selectable(*kind, &it.key)))
        {
            let (kind, path) = (self.kinds[0], &unknown.key);
            return Err(self.refusal(&match kind {
                Kind::Job => format!("field label \"{path}\" not supported for Job"),
                _ if kind.is_custom() || !own_fields(kind).is_empty() => format!("field label not supported: {path}"),
                _ => {
                    format!("\"{path}\" is not a known field selector: only \"metadata.name\", \"metadata.namespace\"")
                }
            }));
        }
        let may_match = |event: &Event| {
            let mut rules = fields.requirements().iter();
            labels.matches(NULL)
                && rules.all(|rule| event.selectable(&rule.key).is_none_or(|it| rule.accepts(Some(it))))
        };
        let list = |kind: &Kind| match kind {
            Kind::Event => api.list_events(&self.namespace, &may_match),
            _ => api.list(*kind, &self.namespace),
        };
        let mut objects: Vec<Object> = match self.keys[..] {
            [] => self.kinds.iter().flat_map(list).collect(),
            _ => self.keys.iter().filter_map(|key| api.get(key).ok()).collect(),
        };
        objects.retain(|it| is_selected(it, &labels, &fields));
        Ok(objects)
    }

    /// Tells whether [`Query::run`] would find an object.
    pub(super) fn filter(&self) -> ApiResult<impl Fn(&Object) -> bool> {
        let (labels, fields) = (self.parse(&self.labels)?, self.parse(&self.fields)?);
        let is_in_scope = move |object: &Object| match self.keys[..] {
            [] => {
                self.kinds.contains(&object.kind())
                    && (self.namespace.is_empty() || ["", &self.namespace].contains(&object.namespace()))
            }
            _ => self.keys.contains(object.key()),
        };
        Ok(move |object: &Object| is_in_scope(object) && is_selected(object, &labels, &fields))
    }

    fn parse(&self, selector: &str) -> ApiResult<Selector> {
        Selector::parse(selector).map_err(|why| self.refusal(&why))
    }

    fn refusal(&self, why: &str) -> ApiError {
        let kind = self.kinds.first().copied().unwrap_or(Kind::Pod);
        let resource = format!("{}/{}, Resource={}", kind.group(), kind.version(), kind.plural());
        let selectors = format!("label selector \"{}\", field selector \"{}\"", self.labels, self.fields);
        ApiError::new(Reason::BadRequest, format!("Unable to find \"{resource}\" that match {selectors}: {why}"))
    }
}

/// The fields that a selector may name, beside the name and the namespace.
fn own_fields(kind: Kind) -> &'static str {
    match kind {
        Kind::Pod => {
            "spec.nodeName spec.restartPolicy spec.schedulerName spec.serviceAccountName status.phase status.podIP"
        }
        Kind::Event => "reason source type reportingComponent",
        Kind::Node => "spec.unschedulable",
        Kind::Namespace => "status.phase",
        Kind::Secret => "type",
        Kind::Service => "spec.clusterIP spec.type",
        Kind::Job => "status.successful",
        _ => "",
    }
}

fn is_selectable(kind: Kind, path: &str) -> bool {
    let own = own_fields(kind);
    let is_involved = kind == Kind::Event && path.starts_with("involvedObject.");
    is_involved || ["metadata.name", "metadata.namespace"].into_iter().chain(own.split(' ')).any(|each| each == path)
}

impl Kubectl<'_> {
    /// Reads `KIND[,KIND] [NAME...]` or `KIND/NAME...`, or else the files of `-f`.
    pub(super) fn query(&mut self, words: &[String]) -> Outcome<Query> {
        let everywhere = self.args.is("all-namespaces");
        let mut query = Query {
            namespace: if everywhere { "".into() } else { self.namespace.clone() },
            labels: self.args.text("selector").into(),
            fields: self.args.text("field-selector").into(),
            ..Query::default()
        };
        if self.args.get("filename").is_some() {
            if !words.is_empty() {
                return Err(Failure::error(
                    "when paths, URLs, or stdin is provided as input, you may not specify a resource by arguments as well",
                ));
            }
            query.keys = self.manifests()?.into_iter().map(|manifest| manifest.key).collect();
            if query.keys.is_empty() {
                return Err(Failure::silent());
            }
        } else if words.iter().any(|word| word.contains('/')) {
            for word in words {
                let Some((kind, name)) = word.split_once('/') else {
                    return Err(Failure::error(
                        "there is no need to specify a resource type as a separate argument when passing arguments in resource/name \
                         form (e.g. 'kubectl get resource/<resource_name>' instead of 'kubectl get resource resource/<resource_name>'",
                    ));
                };
                query.keys.push(Key::new(kind_named(self.world, kind)?, &self.namespace, name));
            }
        } else {
            let (kinds, names) = words.split_first().ok_or_else(|| Failure::error(NO_RESOURCES))?;
            for word in kinds.split(',').filter(|word| !word.is_empty()) {
                query.kinds.extend(kinds_named(self.world, word)?);
            }
            query.keys = query
                .kinds
                .iter()
                .flat_map(|kind| names.iter().map(|name| Key::new(*kind, &self.namespace, name)))
                .collect();
        }
        for key in &query.keys {
            query.kinds.extend(Some(key.kind).filter(|kind| !query.kinds.contains(kind)));
        }
        let is_named = !query.keys.is_empty() && !words.is_empty();
        if is_named && (!query.labels.is_empty() || self.args.is("all")) {
            return Err(Failure::error("name cannot be provided when a selector is specified"));
        }
        if is_named && everywhere && query.kinds.iter().any(|kind| kind.is_namespaced()) {
            return Err(Failure::error("a resource cannot be retrieved by name across all namespaces"));
        }
        query.kinds.iter().for_each(|kind| self.warn_if_deprecated(*kind));
        Ok(query)
    }

    /// The objects of a query. Each that was named and does not exist is a failure.
    pub(super) fn fetch(&mut self, query: &Query) -> Outcome<Vec<Object>> {
        self.log_query(query);
        let api = &self.world.api;
        // When kubectl cannot read an object, it checks the namespace. `delete` does not read first.
        let lacking_namespace = |key: &Key| match key.kind.is_namespaced() && self.verb.name != "delete" {
            true => api.get(&Key::new(Kind::Namespace, "", &key.namespace)).err(),
            false => None,
        };
        let missing =
            query.keys.iter().filter_map(|key| api.get(key).err().map(|error| lacking_namespace(key).unwrap_or(error)));
        for error in missing.filter(|_| !self.args.is("ignore-not-found")).collect::<Vec<_>>() {
            let file = self.args.get("filename").filter(|_| self.verb.name == "delete");
            let doing =
                file.map(|file| format!("error when deleting \"{}\": ", if file == "-" { "STDIN" } else { file }));
            let mut failure = Failure::from_server(&error, &doing.unwrap_or_default());
            failure.hints.extend(error.key.as_ref().and_then(|key| self.near_miss(key)));
            self.defer(failure);
            self.last_missing = Some(error);
        }
        Ok(query.run(&self.world.api)?)
    }

    pub(super) fn near_miss(&self, key: &Key) -> Option<Phrase> {
        let others = self.world.store().list(key.kind, &key.namespace);
        if let Some(name) = closest(&key.name, &others.iter().map(Object::name).collect::<Vec<_>>()) {
            return Some(say!("Did you mean {name}?", name));
        }
        let stem = key.name.rsplitn(3, '-').last().filter(|_| [Kind::Pod, Kind::ReplicaSet].contains(&key.kind))?;
        let name = others.iter().map(Object::name).find(|name| name.starts_with(stem))?;
        Some(say!("Generated names differ from cluster to cluster. Here there is {name}.", name))
    }

    /// The objects for a command that changes them, which never takes a bare kind to mean all of it.
    pub(super) fn targets(&mut self, words: &[String]) -> Outcome<Vec<Object>> {
        if self.args.is("local") {
            if self.args.get("filename").is_none() {
                return Err(Failure::error("you must specify resources by --filename when --local is set."));
            }
            return Ok(self.manifests()?.into_iter().map(|it| Object::new(it.key, it.document.value, 0)).collect());
        }
        let query = self.query(words)?;
        if query.keys.is_empty() && query.labels.is_empty() && query.fields.is_empty() && !self.args.is("all") {
            return Err(Failure::error("resource(s) were provided, but no name was specified"));
        }
        self.fetch(&query)
    }

    pub(super) fn named_targets(&mut self) -> Outcome<Vec<Object>> {
        self.targets(&self.args.positional.clone())
    }

    /// The arguments as those that name objects, and those of the form `KEY=VALUE` or `KEY-`.
    pub(super) fn split_pairs(&self) -> (Vec<String>, Vec<String>) {
        self.args.positional.iter().cloned().partition(|word| !word.contains('=') && !word.ends_with('-'))
    }
}
