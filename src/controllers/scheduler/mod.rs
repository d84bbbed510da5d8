//! The scheduler binds each new pod to a node: it rules out those that cannot take it, and picks the best of the rest.

mod domains;
mod filter;
mod refusal;
mod score;
mod topology;

use crate::api::{Key, Kind, Object, Pod, conditions, node};
use crate::apiserver::{ApiResult, Change, Group, Store};
use crate::runtime::{Context, Controller, Pace, Requeue, Watch};
use crate::say;
use crate::value::sorted;
use crate::value::text::join;
use filter::Candidate;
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

fn watch(watch: &mut Watch, change: &Change) {
    let (object, cache) = (change.object(), watch.cache);
    let may_help = match object.kind() {
        Kind::Pod if Pod(object).node().is_empty() => {
            if change.after.is_some() && is_waiting(object) && change.alters(Object::spec) {
                watch.wake(object.key());
            }
            false
        }
        _ if cache.cluster_tally().unschedulable == 0 => return,
        Kind::Pod => {
            change.after.is_none()
                || object.is_finished()
                || change.alters(|pod| Pod(pod).node())
                || change.alters(Object::labels)
        }
        Kind::Node | Kind::PersistentVolumeClaim => true,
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
        set_aside.filter(|pod| !is_arrival || minds_others(pod)).for_each(|pod| watch.wake(pod.key()));
    }
}

/// Why each node cannot take the pod now, or `None` if it can.
pub fn verdicts(store: &Store, pod: &Object) -> Vec<(Object, Option<Refusal>)> {
    let candidate = Candidate::new(store, Pod(pod));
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
    let store = cx.cache().clone();
    let nodes = store.nodes().clone();
    if let Some(problem) = filter::unusable_claim(&store, Pod(&pod)) {
        cx.reason(say!("No node can help: {problem}.", problem));
        return give_up(cx, &pod, nodes.len(), &problem);
    }
    let candidate = Candidate::new(&store, Pod(&pod));
    let (fitting, refused) = search(&candidate, &nodes);
    for node in refused.iter().take(MOST_EXPLAINED) {
        cx.reason(say!("Not {node}: {why}.", node = node.name(), why = candidate.refusals(node)[0].explanation));
    }
    let Some((node, why)) = score::best(&candidate, &fitting) else {
        let refused: Vec<_> = refused.into_iter().map(|node| (node, candidate.refusals(node))).collect();
        let messages = refused.iter().flat_map(|(_, refusals)| refusals).map(|refusal| refusal.message.as_str());
        return give_up(cx, &pod, nodes.len(), &count_alike(messages.collect()));
    };
    cx.reason(why);
    let mut bound = pod.with("spec.nodeName", &node.key().name);
    conditions::set(&mut bound, conditions::new("PodScheduled", "True", "", "", cx.now()));
    bound.slot("status").share();
    drop(candidate);
    drop(store);
    cx.writer()?.bind(key, bound)?;
    cx.event(&pod, "Scheduled", &format!("Successfully assigned {}/{name} to {}", pod.namespace(), node.name()));
    cx.did(say!("Bound pod {name} to {node}.", name, node = node.name()));
    Ok(Requeue::Done)
}

/// The nodes that fit, and those that were refused on the way: all of them if none fits, else at least the first few.
fn search<'a>(candidate: &Candidate, nodes: &'a [Object]) -> (Vec<&'a Object>, Vec<&'a Object>) {
    // Each search starts somewhere else, so that a large cluster fills evenly.
    let start = match nodes.len() {
        ..=ENOUGH_NODES => 0,
        count => (candidate.pod.born() * ENOUGH_NODES as u64 % count as u64) as usize,
    };
    let in_turn = nodes[start..].iter().chain(&nodes[..start]);
    let pin =
        node::pinned_to(candidate.pod.spec()).and_then(|name| nodes.binary_search_by(|it| it.name().cmp(name)).ok());
    if let Some(only) = pin.map(|at| &nodes[at]).filter(|node| candidate.fits(node)) {
        return (vec![only], in_turn.filter(|node| node.born() != only.born()).take(MOST_EXPLAINED).collect());
    }
    let (mut fitting, mut refused) = (Vec::new(), Vec::new());
    for node in in_turn {
        if candidate.fits(node) {
            fitting.push(node)
        } else {
            refused.push(node)
        }
        if fitting.len() == ENOUGH_NODES {
            break;
        }
    }
    (fitting, refused)
}

/// `1 node(s) were unschedulable, 2 Insufficient cpu`.
fn count_alike(messages: Vec<&str>) -> String {
    let messages = sorted(messages, &Ord::cmp);
    let counted = messages.chunk_by(|a, b| a == b).map(|alike| format!("{} {}", alike.len(), alike[0]));
    join(sorted(counted.collect(), &Ord::cmp), ", ")
}

fn give_up(cx: &mut Context, pod: &Object, nodes: usize, why: &str) -> ApiResult<Requeue> {
    let message = if nodes == 0 {
        "no nodes available to schedule pods".into()
    } else {
        format!("0/{nodes} nodes are available: {why}.")
    };
    let mut marked = pod.value().clone();
    conditions::set(&mut marked, conditions::new("PodScheduled", "False", "Unschedulable", &message, cx.now()));
    marked.slot("status").share();
    cx.warn(pod, "FailedScheduling", &message);
    cx.update_status(pod, &marked)?;
    let outcome = say!("No node can take {name}, so it stays Pending.", name = pod.name());
    if pod.conditions().is_empty() {
        cx.did(outcome)
    } else {
        cx.remark(outcome)
    }
    Ok(Requeue::Done)
}
