//! The scheduler binds each new pod to a node: it rules out those that cannot take it, and picks the best of the rest.

mod domains;
mod filter;
mod preemption;
mod refusal;
mod score;
mod topology;
mod volumes;

use crate::api::{Key, Kind, Object, Pod, Rules, conditions, node};
use crate::apiserver::{ApiResult, Change, Group, Store};
use crate::runtime::{Context, Controller, Pace, Requeue, Urgency, Watch};
use crate::say;
use crate::value::sorted;
use crate::value::text::join;
use filter::{Candidate, Offer};
pub use refusal::Refusal;

/// In a large cluster it stops looking once it has this many nodes to choose from.
const ENOUGH_NODES: usize = 20;
const MOST_EXPLAINED: usize = 6;

pub const CONTROLLER: Controller = Controller {
    name: "scheduler",
    title: || say!("Scheduler"),
    component: "default-scheduler",
    pace: Pace::Batched,
    watch,
    reconcile,
};

fn is_waiting(pod: &Object) -> bool {
    let pod = Pod(pod);
    pod.node().is_empty()
        && pod.is_active()
        && pod.scheduling_gates().is_none()
        && pod.scheduler_name() == "default-scheduler"
}

/// The queue is in the order of priority.
fn enqueue(watch: &mut Watch, pod: &Object) {
    match Pod(pod).priority() {
        priority if priority == 0 || !watch.rules.enforces_policies() => watch.wake(pod.key()),
        priority => watch.line_up(pod.key(), (-priority, pod.born()), watch.now, Urgency::Soon),
    }
}

fn watch(watch: &mut Watch, change: &Change) {
    let (object, cache) = (change.object(), watch.cache);
    let may_help = match object.kind() {
        Kind::Pod if Pod(object).node().is_empty() => {
            if change.after.is_some() && is_waiting(object) && change.alters(Object::spec) {
                enqueue(watch, object);
            }
            // The room that was kept for a nominee is free again.
            let was_nominee = change.before.as_ref().is_some_and(|before| Pod(before).nominated_node().is_some());
            was_nominee && change.after.as_ref().is_none_or(|after| Pod(after).nominated_node().is_none())
        }
        _ if cache.cluster_tally().unschedulable == 0 => return,
        Kind::Pod => {
            change.after.is_none()
                || object.is_finished()
                || change.alters(|pod| Pod(pod).node())
                || change.alters(Object::labels)
        }
        Kind::Node | Kind::PersistentVolumeClaim => true,
        Kind::PersistentVolume => {
            watch.rules.enforces_policies() && change.after.is_some() && !object.has("spec.claimRef")
        }
        _ => false,
    };
    // Pods that fitted nowhere are set aside, until something happens that might make room for them.
    let is_arrival = object.kind() == Kind::Pod && change.after.is_some() && change.alters(|pod| Pod(pod).node());
    if may_help
        && cache.cluster_tally().unschedulable > 0
        && watch.is_first(if is_arrival { "arrival" } else { "room" })
    {
        let minds_others =
            |pod: &Object| !Pod(pod).pod_affinity().is_null() || !Pod(pod).spread_constraints().is_empty();
        let set_aside = cache.members(Group::OnNode("")).filter(|pod| !pod.conditions().is_empty() && is_waiting(pod));
        set_aside.filter(|pod| !is_arrival || minds_others(pod)).for_each(|pod| enqueue(watch, pod));
    }
}

/// Why each node cannot take the pod now, or `None` if it can.
pub fn verdicts(store: &Store, pod: &Object) -> Vec<(Object, Option<Refusal>)> {
    let seen = preemption::with_nominees(store, Pod(pod));
    let candidate = Candidate::new(&seen, Pod(pod), Rules::default());
    store.nodes().iter().map(|node| (node.clone(), candidate.refusals(node).into_iter().next())).collect()
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(pod) = cx.get(key) else { return cx.gone(key) };
    let name = pod.name();
    if !is_waiting(&pod) {
        return cx.rest(say!("Pod {name} needs no node any more.", name));
    }
    cx.actual(say!("Pod {name} has no node", name));
    cx.desired(say!("Every pod on a node that has room for it"));
    let store = preemption::with_nominees(cx.cache(), Pod(&pod));
    let nodes = store.nodes().clone();
    if let Some(problem) = volumes::unusable_claim(&store, Pod(&pod), cx.rules) {
        cx.reason(say!("No node can help: {problem}.", problem));
        let hopeless = if cx.rules.enforces_policies() { " not found" } else { "" };
        return give_up(cx, &pod, &unavailable(nodes.len(), &problem, hopeless), None);
    }
    let candidate = Candidate::new(&store, Pod(&pod), cx.rules);
    let nominated = Pod(&pod).nominated_node().and_then(|name| nodes.iter().find(|node| node.name() == name));
    let (fitting, refused) = match nominated.and_then(|node| candidate.offer_of(node)) {
        Some(offer) => {
            cx.reason(say!("It tries {node} first, where pods were preempted for it.", node = offer.node.name()));
            (vec![offer], Vec::new())
        }
        None => search(&candidate, &nodes),
    };
    for node in refused.iter().take(if cx.is_heard { MOST_EXPLAINED } else { 0 }) {
        cx.reason(say!("Not {node}: {why}.", node = node.name(), why = candidate.refusals(node)[0].explanation));
    }
    let Some((node, why)) = score::best(&candidate, &fitting) else {
        let refused: Vec<_> = refused.into_iter().map(|node| (node, candidate.refusals(node))).collect();
        return make_room(cx, &candidate, &refused);
    };
    cx.reason(why);
    let mut bound = pod.value().clone();
    bound.slot("spec").put("nodeName", (&node.key().name).into());
    conditions::set(&mut bound, conditions::new("PodScheduled", "True", "", "", cx.now()));
    bound.slot("status").share();
    // The pods of one template on one node keep one spec in memory.
    if let Some(twin) = store.newest(Group::OnNode(node.name())).filter(|it| it.spec() == bound.get("spec")) {
        bound.put("spec", twin.spec().clone());
    }
    let reservations = candidate.volumes.reservations(&node).unwrap_or_default();
    drop(candidate);
    drop(store);
    volumes::reserve(cx, reservations)?;
    cx.writer()?.bind(key, bound)?;
    cx.event(&pod, "Scheduled", &format!("Successfully assigned {}/{name} to {}", pod.namespace(), node.name()));
    cx.did(say!("Bound pod {name} to {node}.", name, node = node.name()));
    Ok(Requeue::Done)
}

/// The nodes that fit, and those that were refused on the way: all of them if none fits, else at least the first few.
fn search<'a>(candidate: &Candidate, nodes: &'a [Object]) -> (Vec<Offer<'a>>, Vec<&'a Object>) {
    // Each search starts somewhere else, so that a large cluster fills evenly.
    let start = match nodes.len() {
        ..=ENOUGH_NODES => 0,
        count => (candidate.pod.born() * ENOUGH_NODES as u64 % count as u64) as usize,
    };
    let in_turn = nodes[start..].iter().chain(&nodes[..start]);
    let pin =
        node::pinned_to(candidate.pod.spec()).and_then(|name| nodes.binary_search_by(|it| it.name().cmp(name)).ok());
    if let Some(only) = pin.and_then(|at| candidate.offer_of(&nodes[at])) {
        let others = in_turn.filter(|node| node.born() != only.node.born()).take(MOST_EXPLAINED).collect();
        return (vec![only], others);
    }
    let (mut fitting, mut refused) = (Vec::with_capacity(ENOUGH_NODES), Vec::new());
    for node in in_turn {
        match candidate.offer_of(node) {
            Some(offer) => fitting.push(offer),
            None => refused.push(node),
        }
        if fitting.len() == ENOUGH_NODES {
            break;
        }
    }
    (fitting, refused)
}

/// `1 node(s) were unschedulable, 2 Insufficient cpu`.
fn count_alike(messages: &mut dyn Iterator<Item = &str>) -> String {
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for message in messages {
        match counts.iter_mut().find(|(known, _)| *known == message) {
            Some((_, count)) => *count += 1,
            None => counts.push((message, 1)),
        }
    }
    let counted = counts.into_iter().map(|(message, count)| format!("{count} {message}"));
    join(sorted(counted.collect(), &Ord::cmp), ", ")
}

fn unavailable(nodes: usize, why: &str, sequel: &str) -> String {
    if nodes == 0 {
        "no nodes available to schedule pods".into()
    } else {
        format!("0/{nodes} nodes are available: {why}.{sequel}")
    }
}

/// For a pod that every node has refused: preempts if that would help, and reports why it has to wait.
fn make_room(cx: &mut Context, candidate: &Candidate, refused: &[(&Object, Vec<Refusal>)]) -> ApiResult<Requeue> {
    let pod = candidate.pod;
    let mut messages = refused.iter().flat_map(|(_, refusals)| refusals).map(|refusal| refusal.message.as_str());
    let why = count_alike(&mut messages);
    let message = |sequel: &str| unavailable(refused.len(), &why, sequel);
    let obstacle = |obstacle: &str| message(&format!(" no new claims to deallocate, preemption: {obstacle}"));
    if !cx.rules.enforces_policies() {
        return give_up(cx, &pod, &message(""), None);
    }
    if let Some(ineligibility) = preemption::ineligibility(cx, candidate.store, pod) {
        return give_up(cx, &pod, &obstacle(ineligibility), pod.nominated_node());
    }
    match preemption::plan(cx, candidate, refused) {
        Ok(plan) => {
            plan.carry_out(cx, pod)?;
            give_up(cx, &pod, &message(""), Some(plan.node.name()))
        }
        Err(why_not) => give_up(cx, &pod, &obstacle(&why_not), None),
    }
}

fn give_up(cx: &mut Context, pod: &Object, message: &str, nominated: Option<&str>) -> ApiResult<Requeue> {
    let mut marked = pod.with("status.nominatedNodeName", nominated);
    conditions::set(&mut marked, conditions::new("PodScheduled", "False", "Unschedulable", message, cx.now()));
    marked.slot("status").share();
    cx.warn(pod, "FailedScheduling", message);
    cx.update_status(pod, &marked)?;
    let outcome = match nominated {
        Some(node) => say!("Pod {name} stays Pending until there is room on {node}.", name = pod.name(), node),
        None => say!("No node can take {name}, so it stays Pending.", name = pod.name()),
    };
    if pod.conditions().is_empty() {
        cx.did(outcome)
    } else {
        cx.remark(outcome)
    }
    Ok(Requeue::Done)
}
