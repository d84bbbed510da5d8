//! `kubectl create role`, `clusterrole` and their bindings.

use crate::api::Kind;
use crate::command::io::{Failure, Outcome};
use crate::kubectl::generate::pairs;
use crate::kubectl::{Kubectl, kind_named};
use crate::map;
use crate::value::Value;

const VERBS: &str = "* get delete list create update patch watch proxy deletecollection use bind escalate impersonate";

fn distinct(given: Vec<&str>) -> Value {
    let firsts = given.iter().enumerate().filter(|(at, word)| !given[..*at].contains(word));
    Value::list(firsts.map(|(_, word)| *word)).nonzero()
}

/// One rule for each API group that `--resource` names, and one for URLs.
fn rules(kubectl: &mut Kubectl) -> Outcome<Value> {
    let args = &kubectl.args;
    let verbs = distinct(if args.list("verb").contains(&"*") { vec!["*"] } else { args.list("verb") });
    let urls = distinct(args.list("non-resource-url"));
    if verbs.is_null() {
        return Err(Failure::error("at least one verb must be specified"));
    }
    if args.get("resource").is_none() && urls.is_null() {
        return Err(Failure::error("at least one resource must be specified"));
    }
    let is_odd = |verb: &&Value| args.get("resource").is_some() && !VERBS.split(' ').any(|each| each == verb.str());
    for verb in verbs.items().iter().filter(is_odd) {
        kubectl.io.error(&format!("Warning: '{verb}' is not a standard resource verb"));
    }
    let mut groups = Value::Null;
    for word in args.list("resource") {
        let (name, subresource) = word.split_at(word.find('/').unwrap_or(word.len()));
        let (plural, group) = match name.split_once('.').unwrap_or((name, "")) {
            any @ ("*", _) => any,
            _ => kind_named(kubectl.world, name).map(|kind| (kind.plural(), kind.group())).map_err(|failure| {
                Failure { message: failure.message.trim_start_matches("error: ").into(), ..failure }
            })?,
        };
        let (resources, resource) = (groups.slot(group), format!("{plural}{subresource}"));
        if !resources.holds(&resource) {
            resources.items_mut().push(resource.into());
        }
    }
    let names = distinct(args.all("resource-name"));
    let rules = groups.entries().iter().map(|(group, resources)| {
        map! {"apiGroups": Value::list([group]), "resources": resources, "resourceNames": &names, "verbs": &verbs}
    });
    Ok(Value::list(rules.chain(urls.is_list().then(|| map! {"nonResourceURLs": &urls, "verbs": &verbs}))))
}

pub(in crate::kubectl) fn role(kubectl: &mut Kubectl) -> Outcome {
    let rules = rules(kubectl)?;
    kubectl.create_named(Kind::Role, map! {"rules": rules})
}

pub(in crate::kubectl) fn cluster_role(kubectl: &mut Kubectl) -> Outcome {
    let role = match pairs(kubectl.args.list("aggregation-rule"))? {
        Value::Null => map! {"rules": rules(kubectl)?},
        labels => map! {"aggregationRule": map! {"clusterRoleSelectors": vec![map! {"matchLabels": labels}]}},
    };
    kubectl.create_named(Kind::ClusterRole, role)
}

/// `rolebinding` and `clusterrolebinding`.
pub(in crate::kubectl) fn binding(kubectl: &mut Kubectl) -> Outcome {
    let kind = if kubectl.verb.name == "create rolebinding" { Kind::RoleBinding } else { Kind::ClusterRoleBinding };
    let (args, group) = (&kubectl.args, kind.group());
    let role = match (args.get("role"), args.get("clusterrole")) {
        (Some(name), None) => map! {"apiGroup": group, "kind": "Role", "name": name},
        (None, Some(name)) => map! {"apiGroup": group, "kind": "ClusterRole", "name": name},
        _ if kind == Kind::RoleBinding => {
            return Err(Failure::error("exactly one of clusterrole or role must be specified"));
        }
        _ => return Err(Failure::error("required flag(s) \"clusterrole\" not set")),
    };
    let mut subjects = Vec::new();
    for (flag, sort) in [("user", "User"), ("group", "Group")] {
        subjects.extend(args.all(flag).into_iter().map(|name| map! {"apiGroup": group, "kind": sort, "name": name}));
    }
    for account in args.all("serviceaccount") {
        let parts = account.split_once(':').filter(|(namespace, name)| !namespace.is_empty() && !name.is_empty());
        let (namespace, name) = parts.ok_or_else(|| Failure::error("serviceaccount must be <namespace>:<name>"))?;
        subjects.push(map! {"kind": "ServiceAccount", "namespace": namespace, "name": name});
    }
    kubectl.create_named(kind, map! {"roleRef": role, "subjects": Value::from(subjects).nonzero()})
}
