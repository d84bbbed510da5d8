//! Controllers read through indexes. They must decide what going through every object would. A failure names its seed.

use crate::support::{Dice, all, session, workload};
use kubestep::api::workload::{REVISION_HASH, min_ready};
use kubestep::api::{Kind, Object, Pod};
use kubestep::apiserver::{Change, Store};
use kubestep::controllers::scheduler;
use kubestep::shell::Session;
use kubestep::sim::{RunLimit, Sample, World};

const ZONE: &str = "topology.kubernetes.io/zone";
const NODES: usize = 6;

fn cluster(dice: &mut Dice) -> Session {
    let wait = format!("minReadySeconds: {},", dice.pick(&["0", "0", "3"]));
    let (policy, retention) = (dice.pick(&["OrderedReady", "Parallel"]), dice.pick(&["Retain", "Delete"]));
    let stateful = format!(
        "{wait} replicas: 5, podManagementPolicy: {policy}, persistentVolumeClaimRetentionPolicy: {{whenScaled: {retention}}}, \
         volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}}}}}],"
    );
    let limit = dice.pick(&["maxUnavailable: 1", "maxUnavailable: 40%", "maxUnavailable: 0, maxSurge: 2"]);
    let term = |app: &str| format!("topologyKey: {ZONE}, labelSelector: {{matchLabels: {{app: {app}}}}}");
    let spread = format!(
        "topologySpreadConstraints: [{{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, {}}}],",
        term("deployment")
    );
    let apart = format!(
        "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{{{}}}]}}}},",
        term("replicaset")
    );
    let zones = (1..=NODES).map(|node| format!("kubectl label node node-{node} {ZONE}=z{}\n", node % 3));
    let lines = [
        format!("sim nodes {NODES}; sim image app:bad missing\n{}", zones.collect::<String>()),
        workload("StatefulSet", &stateful, "", ""),
        workload("DaemonSet", &format!("{wait} updateStrategy: {{rollingUpdate: {{{limit}}}}},"), "", ""),
        workload("Deployment", "replicas: 5,", &spread, ""),
        workload("ReplicaSet", "replicas: 2,", &apart, ""),
        workload("Job", "completions: 30, parallelism: 2, backoffLimit: 99,", "restartPolicy: Never,", ""),
        "kubectl expose deployment deployment --port=80; kubectl create quota most --hard=pods=500\n".into(),
        "kubectl create pdb keep --selector=app=deployment --min-available=1".into(),
    ];
    session(&lines.concat())
}

fn random_command(dice: &mut Dice, session: &Session) -> String {
    let (pods, node) = (all(session, Kind::Pod), format!("node-{}", 1 + dice.below(NODES)));
    let pod = pods.get(dice.below(pods.len().max(1))).map_or("none", Object::name);
    let app = dice.pick(&["deployment", "statefulset", "daemonset", "replicaset"]);
    match dice.below(12) {
        0 | 1 => format!("kubectl set image {app}/{app} main=app:{}", dice.pick(&["1", "2", "3", "bad"])),
        2 | 3 => format!("kubectl scale {app}/{app} --replicas={}", dice.below(8)),
        4 => format!("kubectl delete pod {pod} --wait=false"),
        5 => format!("kubectl label pod {pod} --overwrite app={app}"),
        6 => format!("kubectl label node {node} --overwrite {ZONE}{}", dice.pick(&["-", "=z0", "=z3"])),
        7 => format!("kubectl taint node {node} mine{}", dice.pick(&[":NoSchedule", ":NoExecute", "-", "-"])),
        8 => format!("kubectl patch service deployment -p '{{\"spec\":{{\"selector\":{{\"app\":\"{app}\"}}}}}}'"),
        9 => {
            let selector = dice.pick(&["null", "{\"topology.kubernetes.io/zone\":\"z0\"}"]);
            format!(
                "kubectl patch {app} {app} -p '{{\"spec\":{{\"template\":{{\"spec\":{{\"nodeSelector\":{selector}}}}}}}}}'"
            )
        }
        10 => format!(
            "kubectl patch service deployment -p '{{\"spec\":{{\"publishNotReadyAddresses\":{}}}}}'",
            dice.below(2) == 0
        ),
        _ => format!("sim nodes {}", NODES - 1 + dice.below(3)),
    }
}

fn without_indexes(world: &World) -> World {
    let mut copy = world.clone();
    copy.api.store = Store::default();
    world.store().all().for_each(|object| copy.api.store.apply(&Change { before: None, after: Some(object.clone()) }));
    copy
}

/// Calls `check` before each step of runs with random commands.
fn before_steps(check: fn(&World, &str)) {
    for seed in 0..8 {
        let dice = &mut Dice(seed);
        let mut session = cluster(dice);
        for _ in 0..20 {
            for _ in 0..dice.below(90) {
                check(session.sim.world(), &format!("seed {seed}, step {}", session.sim.position()));
                session.sim.step(RunLimit::EVENTFUL);
            }
            session.exec(&random_command(dice, &session));
        }
    }
}

#[test]
fn a_step_is_the_same_with_indexes_that_were_kept_and_with_new_ones() {
    before_steps(|world, at| {
        let [kept, new] = [world.clone(), without_indexes(world)].map(|mut it| it.step(RunLimit::EVENTFUL));
        assert!(kept == new, "{at}");
    });
}

fn count(pods: &[&Object], counts: impl Fn(&Object) -> bool) -> i64 {
    pods.iter().filter(|pod| counts(pod)).count() as i64
}

#[test]
fn what_a_controller_reports_is_what_a_count_of_the_pods_gives() {
    before_steps(|world, at| {
        let mut next = world.clone();
        let Some(trace) = next.step(RunLimit::EVENTFUL) else { return };
        // A status counts the pods as they were before the step, but for those that it adopts or releases.
        let has_moved_pods =
            trace.writes.iter().any(|it| it.kind() == Kind::Pod && it.sides().count() == 2 && it.touches_owners());
        let run = trace.run().filter(|run| run.error.is_none() && !has_moved_pods);
        let Some(object) = run.and_then(|run| next.store().get(&run.item.key)) else { return };
        let (pods, now) = (world.store().list(Kind::Pod, ""), trace.time);
        let own: Vec<&Object> = pods.iter().filter(|pod| pod.is_controlled_by(object)).collect();
        let is_available = |pod: &Object| Pod(pod).is_available(min_ready(object), now);
        let labelled = |app: &str| pods.iter().filter(|pod| pod.label("app") == app).collect::<Vec<_>>();
        let expected = match object.kind() {
            Kind::StatefulSet => vec![
                ("replicas", own.len() as i64),
                ("readyReplicas", count(&own, Object::is_ready)),
                ("availableReplicas", count(&own, is_available)),
                (
                    "updatedReplicas",
                    count(&own, |pod| {
                        !pod.is_deleting() && pod.label(REVISION_HASH) == object.str_at("status.updateRevision")
                    }),
                ),
            ],
            Kind::DaemonSet => {
                let spec = object.template().get("spec");
                let is_eligible = |node: &&Object| {
                    !node.items_at("spec.taints").iter().any(|taint| taint.str_at("key") == "mine")
                        && kubestep::api::node::is_selected(spec, node)
                };
                let nodes: Vec<&Object> = world.store().nodes().iter().filter(is_eligible).collect();
                let on = |node: &&Object| {
                    own.iter()
                        .copied()
                        .filter(|pod| Pod(pod).intended_node() == node.name())
                        .min_by_key(|pod| pod.born())
                };
                let oldest: Vec<&Object> = nodes.iter().filter_map(on).collect();
                vec![
                    ("desiredNumberScheduled", nodes.len() as i64),
                    ("currentNumberScheduled", oldest.len() as i64),
                    ("numberReady", count(&oldest, Object::is_ready)),
                    ("numberAvailable", count(&oldest, is_available)),
                ]
            }
            Kind::PodDisruptionBudget => vec![
                ("expectedPods", labelled("deployment").len() as i64),
                ("currentHealthy", count(&labelled("deployment"), |pod| pod.is_ready() && !pod.is_deleting())),
            ],
            Kind::Service => {
                let mut listed = labelled(object.str_at("spec.selector.app"));
                listed.retain(|pod| !pod.is_finished() && pod.has("status.podIP"));
                listed.sort_by_key(|pod| pod.born());
                let slices = next.store().owned(object, Kind::EndpointSlice);
                let names = slices.iter().flat_map(|it| it.items_at("endpoints")).map(|it| it.str_at("targetRef.name"));
                return assert!(names.eq(listed.iter().map(|pod| pod.name())), "{at}");
            }
            _ => return,
        };
        for (field, count) in expected {
            assert_eq!(object.get("status").int_at(field), count, "{at}: {field} of {}", object.key());
        }
        if object.kind() != Kind::PodDisruptionBudget {
            let bands = Sample::of(world.store(), object, now).bands;
            let serving = count(&own, |pod| pod.is_active() && is_available(pod));
            assert_eq!(bands.iter().map(|band| band.available).sum::<i64>(), serving, "{at}");
        }
    });
}

#[test]
fn the_scheduler_refuses_the_nodes_that_a_count_of_the_pods_in_each_zone_rules_out() {
    before_steps(|world, at| {
        let (store, pods) = (world.store(), world.store().list(Kind::Pod, ""));
        let zone_of = |pod: &Object| store.find(Kind::Node, "", Pod(pod).node()).map_or("", |node| node.label(ZONE));
        let waiting = pods.iter().filter(|pod| Pod(pod).node().is_empty() && !pod.has("spec.nodeSelector"));
        for pod in waiting.filter(|pod| pod.controller().str_at("kind") == "ReplicaSet") {
            let in_zone = |zone: &str, is_wanted: &dyn Fn(&Object) -> bool| {
                pods.iter().filter(|it| !it.is_finished() && zone_of(it) == zone && is_wanted(it)).count()
            };
            let spread = |zone: &str| in_zone(zone, &|it| it.label("app") == "deployment" && !it.is_deleting());
            let zones = store.nodes().iter().map(|node| node.label(ZONE)).filter(|zone| !zone.is_empty());
            let least = zones.map(spread).min().unwrap_or(0);
            let repels = |it: &Object| it.has("spec.affinity.podAntiAffinity");
            let verdicts = scheduler::verdicts(store, pod);
            for (node, refusal) in verdicts.iter().filter(|(node, _)| !node.has("spec.taints")) {
                let (zone, app) = (node.label(ZONE), pod.label("app"));
                let is_skewed = zone.is_empty() || spread(zone) + usize::from(app == "deployment") > least + 1;
                let is_near = |is_wanted: &dyn Fn(&Object) -> bool| !zone.is_empty() && in_zone(zone, is_wanted) > 0;
                let is_refused = pod.has("spec.topologySpreadConstraints") && is_skewed
                    || repels(pod) && is_near(&|it| it.label("app") == "replicaset")
                    || app == "replicaset" && is_near(&repels);
                assert_eq!(refusal.is_some(), is_refused, "{at}: {} on {}", pod.name(), node.name());
            }
        }
    });
}
