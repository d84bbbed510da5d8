//! Absurd numbers and endless runs meet a stated limit, and the cluster goes on working.

use crate::support::{all, run, session, workload};
use kubestep::api::Kind;
use kubestep::shell::Session;
use kubestep::sim::RunLimit;

const MOST: i32 = i32::MAX;

fn refusals(session: &Session) -> Vec<String> {
    let world = session.sim.world();
    let events = world.api.events.all(world.now()).into_iter();
    events.filter(|event| &*event.reason == "FailedCreate").map(|event| event.message.to_string()).collect()
}

#[test]
fn the_largest_size_of_a_replicaset_statefulset_or_job_is_accepted_and_meets_the_pod_limit() {
    let (replicas, jobs) = (format!("replicas: {MOST},"), format!("completions: {MOST},"));
    let cases = [
        ("ReplicaSet", replicas.clone(), ""),
        ("StatefulSet", format!("{replicas} podManagementPolicy: Parallel,"), ""),
        ("Job", format!("{jobs} parallelism: {MOST},"), "restartPolicy: Never,"),
        ("Job", format!("{jobs} parallelism: 100000, completionMode: Indexed,"), "restartPolicy: Never,"),
    ];
    for (kind, spec, pod) in cases {
        let mut session = session(&workload(kind, &spec, pod, ""));
        while refusals(&session).is_empty() {
            assert!(session.sim.step(RunLimit::EVENTFUL) && session.sim.position() < 200, "{kind}: never refused");
        }
        assert!(refusals(&session)[0].contains("kubestep simulates at most 5,000 pods that fit on no node"), "{kind}");
        assert!((5000..7000).contains(&all(&session, Kind::Pod).len()), "{kind}");
    }
}

#[test]
fn the_largest_ordered_statefulset_stops_at_the_first_pod_that_has_no_room() {
    let mut session = session("sim nodes 1");
    run(&mut session, &(workload("StatefulSet", &format!("replicas: {MOST},"), "", "") + "sim settle"));
    let pods = all(&session, Kind::Pod);
    assert_eq!((pods.len(), pods.iter().filter(|pod| pod.is_ready()).count()), (111, 110));
}

#[test]
fn a_cronjob_leaves_no_more_behind_after_a_week_than_after_a_day() {
    let mut session = session("kubectl create cronjob tick --image=app:1 --schedule='*/10 * * * *'; sim wait 1d30s");
    let holdings = |session: &Session| {
        let world = session.sim.world();
        let waiting: usize = world.workers().iter().map(|worker| worker.queue.len() + worker.timers.len()).sum();
        (world.store().all().count(), world.api.events.all(world.now()).len(), waiting)
    };
    let after_a_day = holdings(&session);
    run(&mut session, "sim wait 6d");
    assert_eq!(holdings(&session), after_a_day);
}

#[test]
fn history_forgets_its_oldest_commands_and_can_still_replay_the_rest() {
    let mut session = session("kubectl create deployment web --image=app:1");
    let mut worlds = Vec::new();
    for turn in 0..10_100 {
        session.sim.act("a command", |world| world.set_doomed("job", turn % 2 == 0));
        if turn >= 10_090 {
            session.sim.step(RunLimit::ANY);
            worlds.push((session.sim.position(), session.sim.world().clone()));
        }
    }
    assert!((7500..=10_000).contains(&(session.sim.end() - session.sim.start())));
    for (position, world) in worlds {
        session.sim.seek(0);
        assert_eq!(session.sim.position(), session.sim.start());
        session.sim.seek(position);
        assert!(*session.sim.world() == world);
    }
}

#[test]
fn the_latest_events_are_the_end_of_the_whole_log() {
    let session = session("sim image app:1 crash; kubectl create deploy web --image=app:1 --replicas=4; sim wait 30m");
    let (events, now) = (&session.sim.world().api.events, session.sim.world().now());
    let whole = events.all(now);
    for count in [0, 1, 20, whole.len(), whole.len() + 1] {
        assert_eq!(events.latest(count, now), whole[whole.len().saturating_sub(count)..]);
    }
}

#[test]
fn a_short_program_cannot_ask_for_endless_work() {
    let mut session = session("kubectl get nodes -o json > nodes.json");
    let programs = [
        format!("jq '{}.' nodes.json", "[.,.]|".repeat(30)),
        format!("jq '{}tostring' nodes.json", "(.,.,.,.)|".repeat(9)),
        format!("jq 'tostring{}' nodes.json", "|.+.".repeat(40)),
        format!("kubectl get nodes -o jsonpath='{{.items{}{}}}'", "[?($.items".repeat(15), ")]".repeat(15)),
    ];
    for program in programs {
        let reply = session.exec(&program);
        assert!(reply.status != 0 && reply.output.contains("kubestep's limit"), "{program}: {:.200}", reply.output);
    }
}

#[test]
fn only_the_pods_of_a_large_workload_move_in_crowds() {
    let mut session = session("kubectl create deployment large --image=app:1 --replicas=51");
    run(&mut session, "kubectl create deployment small --image=app:1 --replicas=4; sim settle");
    run(&mut session, "kubectl set image deployment large small app=app:2");
    let mut most_at_once = [0, 0];
    while session.sim.step(RunLimit::SETTLED) {
        let trace = session.sim.trace().unwrap();
        if trace.controller().unwrap().name == "kubelet" {
            let moved: Vec<&str> = trace.writes.iter().filter_map(|it| it.after.as_ref()).map(|it| it.name()).collect();
            let is_small = moved.iter().any(|name| name.starts_with("small"));
            let most = &mut most_at_once[usize::from(is_small)];
            *most = moved.len().max(*most);
        }
    }
    assert!(most_at_once[0] > 10 && most_at_once[1] == 1, "{most_at_once:?}");
}
