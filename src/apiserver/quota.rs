//! ResourceQuota: what each object is charged, and the refusal when a namespace has no more.

use super::index::{Class, Query, Scope, Term};
use super::{ApiError, ApiResult, Store};
use crate::api::{Key, Kind, Object, Rules, pod};
use crate::value::quantity::Quantity;
use crate::value::text::join;
use crate::value::{Value, sorted};

const CHARGE: &str = "charge";

/// The side and the resource that a quota's line sums over pods: `requests.cpu`, `limits.memory`, or a bare `cpu`.
fn pod_resource(line: &str) -> Option<(&str, &str)> {
    match line.split_once('.') {
        Some((side @ ("requests" | "limits"), resource)) if resource != "storage" => Some((side, resource)),
        _ => ["cpu", "memory", "ephemeral-storage"].contains(&line).then_some(("requests", line)),
    }
}

/// The kind of object that a line limits.
pub fn charged_kind(line: &str) -> Option<Kind> {
    match line {
        "requests.storage" => Some(Kind::PersistentVolumeClaim),
        _ if pod_resource(line).is_some() => Some(Kind::Pod),
        _ => Kind::BUILT_IN.iter().copied().find(|kind| kind.resource() == line.trim_start_matches("count/")),
    }
}

fn charge(line: &str, object: &Value) -> Quantity {
    match pod_resource(line) {
        Some((side, resource)) => pod::total(object.get("spec"), side, resource),
        None if line == "requests.storage" => Quantity::of(object.at("spec.resources.requests.storage")),
        None => Quantity::from_millis(1000),
    }
}

pub fn used(store: &Store, namespace: &str, line: &str) -> Quantity {
    let Some(kind) = charged_kind(line) else { return Quantity::default() };
    let file = |object: &Object| {
        let counts = !object.is_finished() || line.starts_with("count/");
        Vec::from_iter(counts.then(|| Class::of(CHARGE, &*charge(line, object).to_string()).at(&object.key().name)))
    };
    let index = store.index(Scope::All(kind, namespace), Query::new("quota", &[&line.into()]), &file);
    let alike = index.classes(Term::Word(CHARGE)).filter_map(|it| Some((index.members(it).next()?, index.size(it))));
    // A sum is written in the notation of its first term.
    let alike = sorted(alike.collect(), &|(a, _), (b, _)| a.key().cmp(b.key()));
    alike.into_iter().fold(Quantity::default(), |sum, (first, count)| sum.plus(charge(line, first).times(count)))
}

pub fn admit(store: &Store, key: &Key, object: &Value) -> ApiResult<()> {
    admit_under(Rules::default(), store, key, object)
}

pub(super) fn admit_under(rules: Rules, store: &Store, key: &Key, object: &Value) -> ApiResult<()> {
    let speaks_for_containers = rules.enforces_policies() && !object.at("spec.resources").is_zero();
    let quotas = if key.namespace.is_empty() { Vec::new() } else { store.list(Kind::ResourceQuota, &key.namespace) };
    for quota in quotas.iter().filter(|quota| !quota.has("spec.scopes") && !quota.has("spec.scopeSelector")) {
        let lines = || quota.at("spec.hard").entries().iter().filter(|(line, _)| charged_kind(line) == Some(key.kind));
        let unspecified: Vec<String> = lines().filter_map(|(line, _)| unspecified(line, object)).collect();
        if !unspecified.is_empty() && !speaks_for_containers {
            let why = format!("failed quota: {}: must specify {}", quota.name(), join(unspecified, "; "));
            return Err(ApiError::forbidden(key, &why));
        }
        let amounts = lines()
            .map(|(line, hard)| (line, [charge(line, object), used(store, &key.namespace, line), Quantity::of(hard)]));
        let over: Vec<_> =
            amounts.filter(|(_, [asked, used, hard])| asked.millis() > 0 && used.plus(*asked).exceeds(*hard)).collect();
        if !over.is_empty() {
            let [asked, used, hard] =
                [0, 1, 2].map(|at| join(over.iter().map(|(line, all)| format!("{line}={}", all[at])), ","));
            let why = format!("exceeded quota: {}, requested: {asked}, used: {used}, limited: {hard}", quota.name());
            return Err(ApiError::forbidden(key, &why));
        }
    }
    Ok(())
}

/// A quota on CPU or memory obliges every container to state its own, unless the pod does.
fn unspecified(line: &str, pod: &Value) -> Option<String> {
    let (side, resource) = pod_resource(line).filter(|(_, resource)| ["cpu", "memory"].contains(resource))?;
    let silent =
        pod::all_containers(pod.get("spec")).filter(|container| !container.get("resources").get(side).has(resource));
    let names = join(sorted(silent.map(|container| container.str_at("name")).collect(), &Ord::cmp), ",");
    (!names.is_empty()).then(|| format!("{line} for: {names}"))
}
