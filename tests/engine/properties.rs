//! What must hold in every run. A failure names its seed.

use crate::support::{Dice, all, run, session, workload};
use kubestep::api::{Deployment, Kind, Object, Pod, conditions};
use kubestep::shell::Session;
use kubestep::sim::RunLimit;
use kubestep::workspace::chart;
use kubestep::workspace::picture::{self, State};

fn random_deployment(dice: &mut Dice) -> Session {
    let surge = dice.pick(&["0", "1", "2", "10%", "25%", "60%", "100%"]);
    let unavailable = dice.pick(if surge == "0" { &["1", "3", "10%", "50%"] } else { &["0", "1", "25%", "100%"] });
    let least = if dice.below(8) == 0 { 51 } else { 1 };
    let (replicas, wait) = (least + dice.below(12), dice.pick(&["0", "0", "4"]));
    let spec = format!(
        "replicas: {replicas}, minReadySeconds: {wait}, strategy: {{rollingUpdate: {{maxSurge: {surge}, maxUnavailable: {unavailable}}}}},"
    );
    let probe = dice.pick(&["", "readinessProbe: {tcpSocket: {port: 80}, initialDelaySeconds: 3},"]);
    session(&format!(
        "{}sim image app:bad missing; sim image app:sick unready; sim wait 60s",
        workload("Deployment", &spec, "", probe)
    ))
}

fn random_release(dice: &mut Dice) -> String {
    match dice.below(6) {
        0 => "kubectl rollout undo deploy/deployment".into(),
        1 => format!("kubectl rollout {} deploy/deployment", dice.pick(&["pause", "resume", "resume"])),
        _ => format!("kubectl set image deploy/deployment main=app:{}", dice.pick(&["1", "2", "3", "bad", "sick"])),
    }
}

#[test]
fn a_rollout_never_breaks_its_surge_or_availability_bound() {
    for seed in 0..120 {
        let dice = &mut Dice(seed);
        let mut session = random_deployment(dice);
        for _ in 0..4 {
            session.exec(&random_release(dice));
            for _ in 0..dice.below(150) {
                session.sim.step(RunLimit::EVENTFUL);
                let (deployment, pods) = (all(&session, Kind::Deployment).remove(0), all(&session, Kind::Pod));
                let (limits, now) = (Deployment(&deployment).limits().unwrap(), session.sim.world().now());
                let active: Vec<&Object> = pods.iter().filter(|pod| pod.is_active()).collect();
                let available = active
                    .iter()
                    .filter(|pod| Pod(pod).is_available(kubestep::api::workload::min_ready(&deployment), now));
                assert!(
                    active.len() as i64 <= limits.ceiling(),
                    "seed {seed}: over the ceiling at step {}",
                    session.sim.position()
                );
                assert!(
                    available.count() as i64 >= limits.floor(),
                    "seed {seed}: under the floor at step {}",
                    session.sim.position()
                );
            }
        }
    }
}

#[test]
fn a_rollout_converges_whatever_came_before() {
    for seed in 0..100 {
        let dice = &mut Dice(seed);
        let mut session = random_deployment(dice);
        for _ in 0..6 {
            let scale = format!("kubectl scale deploy/deployment --replicas={}", dice.below(14));
            session.exec(&if dice.below(3) == 0 { scale } else { random_release(dice) });
            (0..dice.below(60)).for_each(|_| _ = session.sim.step(RunLimit::EVENTFUL));
        }
        session.exec(
            "kubectl rollout resume deploy/deployment; kubectl set image deploy/deployment main=app:last; sim wait 10m",
        );
        let (deployment, pods) = (all(&session, Kind::Deployment).remove(0), all(&session, Kind::Pod));
        assert!(Deployment(&deployment).is_complete(), "seed {seed}");
        assert_eq!(pods.len() as i64, deployment.replicas(), "seed {seed}");
        assert!(
            pods.iter().all(|pod| pod.is_ready() && kubestep::api::pod::images(pod.get("spec")) == "app:last"),
            "seed {seed}"
        );
        assert_eq!(session.sim.world().next_time(RunLimit::ANY), None, "seed {seed}: not at rest");
    }
}

#[test]
fn back_then_forward_equals_a_straight_run() {
    for seed in 0..20 {
        let dice = &mut Dice(seed);
        let mut session = random_deployment(dice);
        let first = session.sim.position();
        let mut straight = vec![(session.sim.world().clone(), session.sim.trace().cloned())];
        for _ in 0..300 {
            if dice.below(30) == 0 || !session.sim.forward() {
                session.exec(&random_release(dice));
            }
            straight.truncate(session.sim.position() - first);
            straight.push((session.sim.world().clone(), session.sim.trace().cloned()));
        }
        for _ in 0..30 {
            session.sim.seek(first + dice.below(straight.len()));
            (0..dice.below(8).min(session.sim.end() - session.sim.position())).for_each(|_| _ = session.sim.forward());
            let (world, trace) = &straight[session.sim.position() - first];
            assert!(
                session.sim.world() == world && session.sim.trace() == trace.as_ref(),
                "seed {seed}, step {}",
                session.sim.position()
            );
        }
    }
}

#[test]
fn a_replicaset_reports_what_a_count_of_its_pods_gives_however_they_are_meddled_with() {
    for seed in 0..30 {
        let (dice, mut session) = (&mut Dice(seed), session(&workload("ReplicaSet", "replicas: 4,", "", "")));
        for _ in 0..8 {
            run(&mut session, "sim settle");
            let (set, pods) = (all(&session, Kind::ReplicaSet).remove(0), all(&session, Kind::Pod));
            let own: Vec<&Object> = pods.iter().filter(|pod| pod.is_controlled_by(&set) && pod.is_active()).collect();
            assert_eq!((own.len(), set.int_at("status.replicas")), (4, 4), "seed {seed}");
            assert!(own.iter().all(|pod| pod.label("app") == "replicaset"), "seed {seed}");
            let (pod, owner) = (pods[dice.below(pods.len())].name(), set.as_controller());
            let owners = |list: String| {
                format!("kubectl patch pod {pod} --type=merge -p '{{\"metadata\":{{\"ownerReferences\":[{list}]}}}}'")
            };
            session.exec(&match dice.below(6) {
                0 => format!("kubectl label pod {pod} --overwrite app={}", dice.pick(&["other", "replicaset"])),
                1 => format!("kubectl label pod {pod} extra=1"),
                2 => owners(String::new()),
                3 => owners(format!("{owner},{}", owner.with("controller", false))),
                4 => owners(owner.with("controller", false).to_string()),
                _ => format!("kubectl delete pod {pod} --wait=false"),
            });
        }
    }
}

#[test]
fn the_counts_of_a_crowd_and_the_chart_agree_with_the_pods_and_the_history() {
    let dice = &mut Dice(1);
    let mut session =
        session("sim image app:bad missing; kubectl create deploy deployment --image=app:1 --replicas=90");
    for turn in 0..60 {
        session.exec(&format!("kubectl set image deploy/deployment *=app:{}", dice.pick(&["1", "2", "bad"])));
        (0..dice.below(200)).for_each(|_| _ = session.sim.step(RunLimit::EVENTFUL));
        session.sim.seek(session.sim.position().saturating_sub(dice.below(20)));
        let (sim, world) = (&session.sim, session.sim.world());
        let picture = picture::draw(world, &[]);
        for row in picture.cards.iter().flat_map(|card| &card.rows).filter(|row| row.pods.is_empty()) {
            let pods = world.store().owned(row.object.as_ref().unwrap(), Kind::Pod);
            let count = |state| pods.iter().filter(|pod| State::of(world, pod, None) == state).count();
            assert!(row.counts.iter().all(|(state, pods)| count(*state) == *pods), "turn {turn}");
            assert_eq!(row.counts.iter().map(|(_, pods)| pods).sum::<usize>(), pods.len(), "turn {turn}");
        }
        let chart = chart::chart(sim, None).unwrap();
        let latest = |end: usize| (0..=end).rev().find_map(|position| sim.summary(position)?.samples.last());
        assert_eq!(Some(chart.columns[chart.reached - 1].sample), latest(sim.position()), "turn {turn}");
        assert_eq!(chart.columns.last().map(|column| column.sample), latest(sim.end()), "turn {turn}");
    }
}

const BREAKABLE: [&str; 10] = [
    "deployment",
    "replicaset",
    "statefulset",
    "daemonset",
    "job",
    "gc",
    "node",
    "taint-eviction",
    "scheduler",
    "kubelet",
];

fn random_fault(dice: &mut Dice, session: &Session) -> String {
    let (controller, node, kind) =
        (dice.pick(&BREAKABLE), 1 + dice.below(3), dice.pick(&["deployment", "statefulset", "daemonset"]));
    let pods = all(session, Kind::Pod);
    match dice.below(13) {
        0 => format!("sim pause {controller}"),
        1 => format!("sim resume {controller}"),
        2 | 3 => format!("sim delay {controller} {}s", 1 + dice.below(5)),
        4 | 5 => format!("sim crash {controller} {}", dice.pick(&["", "", "now"])),
        6 => format!("sim node node-{node} {}", dice.pick(&["down", "up"])),
        7 => format!("kubectl {} node-{node}", dice.pick(&["cordon", "uncordon"])),
        8 => format!("kubectl scale {kind}/{kind} --replicas={}", dice.below(7)),
        9 => format!("kubectl set image {kind}/{kind} main=app:{}", dice.pick(&["1", "2", "bad"])),
        10 if !pods.is_empty() => format!("kubectl delete pod {} --wait=false", pods[dice.below(pods.len())].name()),
        11 => "kubectl delete rs --all --wait=false".into(),
        _ => format!("sim wait {}s", dice.pick(&["3", "20", "400"])),
    }
}

#[test]
fn once_faults_are_lifted_the_cluster_converges_with_no_leaked_or_duplicate_pods() {
    let workloads = [
        workload("Deployment", "replicas: 4,", "", ""),
        workload("StatefulSet", "replicas: 3,", "", ""),
        workload("DaemonSet", "", "", ""),
        workload("Job", "completions: 6, parallelism: 2, backoffLimit: 99,", "restartPolicy: Never,", ""),
    ];
    for seed in 0..150 {
        let (dice, mut session) = (&mut Dice(seed), session(&(workloads.concat() + "sim image app:bad missing")));
        for _ in 0..16 {
            session.exec(&random_fault(dice, &session));
            (0..dice.below(25)).for_each(|_| _ = session.sim.step(RunLimit::EVENTFUL));
        }
        for controller in BREAKABLE {
            session.exec(&format!("sim resume {controller}; sim crash {controller} off; sim delay {controller} 0"));
        }
        (1..=3)
            .for_each(|node| _ = run(&mut session, &format!("sim node node-{node} up; kubectl uncordon node-{node}")));
        run(&mut session, "sim image app:bad ok; sim wait 2h");

        let pods = all(&session, Kind::Pod);
        let of = |app: &'static str| pods.iter().filter(move |pod| pod.label("app") == app);
        for (kind, app) in
            [(Kind::Deployment, "deployment"), (Kind::StatefulSet, "statefulset"), (Kind::DaemonSet, "daemonset")]
        {
            let owner = all(&session, kind).remove(0);
            let image = owner.template().items_at("spec.containers")[0].get("image");
            assert_eq!(of(app).count() as i64, owner.at("spec.replicas").int().unwrap_or(3), "seed {seed}: {app}");
            assert!(
                of(app).all(|pod| pod.is_ready()
                    && pod.is_active()
                    && pod.items_at("spec.containers")[0].get("image") == image),
                "seed {seed}: {app}"
            );
        }
        let mut nodes: Vec<&str> = of("daemonset").map(|pod| Pod(pod).node()).collect();
        nodes.sort();
        assert_eq!(nodes, ["node-1", "node-2", "node-3"], "seed {seed}");
        let job = all(&session, Kind::Job).remove(0);
        assert!(
            conditions::holds(&job, "Complete") && job.int_at("status.succeeded") == 6,
            "seed {seed}: {:?}",
            job.get("status")
        );
        assert!(of("job").all(|pod| pod.is_finished() && !pod.has("metadata.finalizers")), "seed {seed}");
        let has_owner = |pod: &Object| session.sim.world().store().all().any(|owner| pod.is_controlled_by(owner));
        assert!(pods.iter().all(has_owner), "seed {seed}: a pod has leaked");
        assert_eq!(session.sim.world().next_time(RunLimit::ANY), None, "seed {seed}: not at rest");
    }
}
