//! The DaemonSet controller: one pod on each node that the template allows.

mod posts;
mod rolling;

use super::muster::Muster;
use super::ownership::ClaimedPods;
use super::pods;
use super::revisions::{self, History};
use crate::api::node::{NOT_READY, REQUIRED, UNREACHABLE, UNSCHEDULABLE};
use crate::api::placement::Toleration;
use crate::api::workload::{REVISION_HASH, TEMPLATE_GENERATION, min_ready};
use crate::api::{DaemonSet, Key, Kind, Object, Pod, Template, pod};
use crate::apiserver::index::{Class, Query, Scope};
use crate::apiserver::{ApiResult, Change};
use crate::runtime::{Context, Controller, Pace, Requeue, Watch};
use crate::value::Value;
use crate::{map, say};
use posts::{Daemons, Post};

pub const CONTROLLER: Controller = Controller {
    name: "daemonset",
    title: || say!("DaemonSet controller"),
    component: "daemonset-controller",
    pace: Pace::Single,
    watch,
    reconcile,
};

/// Every daemon pod tolerates these, so that it stays on a node in trouble.
const TOLERATED: [(&str, &str); 6] = [
    (NOT_READY, "NoExecute"),
    (UNREACHABLE, "NoExecute"),
    ("node.kubernetes.io/disk-pressure", "NoSchedule"),
    ("node.kubernetes.io/memory-pressure", "NoSchedule"),
    ("node.kubernetes.io/pid-pressure", "NoSchedule"),
    (UNSCHEDULABLE, "NoSchedule"),
];

/// The nodes to create a pod for, and the pods to delete.
#[derive(Default)]
struct Moves {
    create_on: Vec<Object>,
    delete: Vec<Object>,
}

fn watch(watch: &mut Watch, change: &Change) {
    watch.own(change, Kind::DaemonSet);
    watch.owned(change, Kind::Pod, Kind::DaemonSet);
    if change.after.is_none() {
        watch.owned(change, Kind::ControllerRevision, Kind::DaemonSet);
    }
    let Some(node) = change.after.as_ref().filter(|it| it.kind() == Kind::Node) else { return };
    // A node wakes a DaemonSet only if a pod must come or go, so a NoSchedule taint leaves the status as it was.
    for set in watch.cache.list(Kind::DaemonSet, "") {
        let post = Post::at(node.clone(), Template(&daemon_template(&set, "")).spec());
        let file = |pod: &Object| vec![Class::of("node", Pod(pod).intended_node()).entry()];
        let by_node = watch.cache.index(Scope::PodsOf(set.uid()), Query::new("intended nodes", &[]), &file);
        let must_act = if by_node.size(&Class::of("node", node.name())) > 0 { !post.may_stay } else { post.should_run };
        if must_act {
            watch.wake(set.key());
        }
    }
}

fn reconcile(cx: &mut Context, key: &Key) -> ApiResult<Requeue> {
    let Some(set) = cx.get(key) else { return cx.gone(key) };
    if set.is_deleting() {
        return cx.rest(say!("{name} is being deleted, so it replaces no pod.", name = key.name));
    }
    let claimed = ClaimedPods::of(cx, &set)?;
    let history = History::bring_up_to_date(cx, &set)?;
    let template = daemon_template(&set, revisions::pod_label(&history.latest));
    let (hash, spec) = (revisions::pod_label(&history.latest), Template(&template).spec());
    let pods = Muster::take(&claimed, posts::index(&claimed, &set, hash, spec), min_ready(&set), cx.now());
    let (daemons, homeless) = Daemons::survey(DaemonSet(&set), hash, spec, &claimed, &pods);
    let eligible = daemons.eligible();
    cx.actual(say!("{have:pod}, {ready} ready", have = pods.count, ready = pods.ready));
    cx.desired(say!(
        "One pod of {images} on each of {eligible:node}",
        images = pod::images(Template(&template).spec()),
        eligible
    ));

    let mut outcome = Ok(());
    if let Some(why) = pods::unmet_expectations(cx) {
        cx.remark(why);
    } else {
        cx.remark(say!("Each eligible node has its pod, so there is nothing to do."));
        let mut moves = daemons.cover_nodes(cx);
        // One that was bound to the missing node is left to the node controller.
        moves.delete.extend(homeless.into_iter().filter(|pod| !pod.is_deleting() && Pod(pod).node().is_empty()));
        if moves.create_on.is_empty() && moves.delete.is_empty() {
            moves = rolling::plan(cx, &daemons);
        }
        let new_pods = moves.create_on.iter().take(pods::BURST).map(|node| pod_for(&set, &template, node)).collect();
        outcome = pods::create_with_slow_start(cx, &set, new_pods);
        // A refused pod does not hold up the deletions.
        if outcome.is_ok() || cx.live().rules.enforces_policies() {
            outcome = outcome.and(pods::delete(cx, &set, &moves.delete));
        }
    }
    daemons.report(cx)?;
    outcome?;
    history.trim(cx, &set, &pods)?;
    Ok(Requeue::at(pods::next_available(&pods.unhealthy, min_ready(&set), cx.now())))
}

fn daemon_template(set: &Object, hash: &str) -> Value {
    let mut template = set.template().clone();
    let labels = template.slot_at("metadata.labels");
    labels.put(REVISION_HASH, hash.into());
    labels.put("pod-template-generation", set.annotation(TEMPLATE_GENERATION).into());
    let tolerations = template.slot_at("spec.tolerations").items_mut();
    for (key, effect) in TOLERATED {
        tolerations.retain(|own| Toleration(own).key() != key || Toleration(own).effect() != effect);
        tolerations.push(map! {"key": key, "operator": "Exists", "effect": effect});
    }
    template
}

/// The controller does not bind the pod. It pins it with node affinity, and the scheduler does the rest.
fn pod_for(set: &Object, template: &Value, node: &Object) -> Value {
    let mut pod = pods::from_template(set, template);
    let only_here = map! {"key": "metadata.name", "operator": "In", "values": Value::list([node.name()])};
    let terms = vec![map! {"matchFields": vec![only_here]}];
    pod.slot_at("spec.affinity.nodeAffinity").put(REQUIRED, map! {"nodeSelectorTerms": terms});
    pod
}

impl Daemons<'_> {
    fn is_available(&self, cx: &Context, pod: &Object) -> bool {
        Pod(pod).is_available(min_ready(&self.set), cx.now())
    }

    fn cover_nodes(&self, cx: &mut Context) -> Moves {
        let mut moves = Moves::default();
        for Post { node, pods, should_run, may_stay } in &self.posts {
            let (name, mut kept) = (node.name(), Vec::<&Object>::new());
            // Only a DaemonSet that surges may start a pod beside one that is still terminating.
            if *should_run && pods.iter().all(|pod| pod.is_deleting() && self.set.surges()) {
                cx.reason(say!("{name} is eligible and has no pod.", name));
                moves.create_on.push(node.clone());
            }
            for pod in pods.iter().filter(|pod| !pod.is_deleting()) {
                // While surging, a node may hold one old pod and one new.
                let is_double = kept.iter().any(|other| !self.set.surges() || self.is_new(other) == self.is_new(pod));
                match () {
                    () if !may_stay => cx.reason(say!("{name} is no longer eligible.", name)),
                    () if pod.is_finished() => cx.reason(say!("The pod on {name} has ended.", name)),
                    () if is_double => cx.reason(say!("{name} has more than one pod.", name)),
                    () => {
                        kept.push(pod);
                        continue;
                    }
                }
                moves.delete.push(pod.clone());
            }
        }
        moves
    }

    fn report(&self, cx: &mut Context) -> ApiResult<()> {
        let oldest: Vec<&Object> = self.wanted().filter_map(|post| post.pods.first()).collect();
        let count = |counts: &dyn Fn(&Object) -> bool| oldest.iter().filter(|pod| counts(pod)).count();
        let serving = self.settled_serving();
        let (desired, available) = (self.eligible(), serving + count(&|pod| self.is_available(cx, pod)));
        let is_misplaced = |post: &&Post| !post.should_run && !post.pods.is_empty();
        let status = map! {
            "observedGeneration": self.set.generation(),
            "desiredNumberScheduled": desired,
            "currentNumberScheduled": self.settled() + oldest.len(),
            "numberMisscheduled": self.posts.iter().filter(is_misplaced).count(),
            "numberReady": serving + count(&|pod| pod.is_ready()),
            "updatedNumberScheduled": Value::from(self.settled_new + count(&|pod| self.is_new(pod))).nonzero(),
            "numberAvailable": Value::from(available).nonzero(),
            "numberUnavailable": Value::from(desired - available).nonzero(),
        };
        cx.update_status(&self.set, &self.set.with("status", status)).map(drop)
    }
}
