//! Behaviour that no recording shows: explanations, kubelets, faults and load.

use crate::support::{all, headlines, run, session, workload};
use kubestep::api::{Kind, Pod};
use kubestep::shell::Session;

fn statuses(session: &Session) -> Vec<String> {
    all(session, Kind::Pod).iter().map(|pod| Pod(pod).summary()).collect()
}

/// Each STATUS that the only pod shows in this many steps.
fn life(session: &mut Session, steps: usize) -> Vec<String> {
    let mut seen: Vec<String> =
        (0..steps).flat_map(|_| if session.sim.forward() { statuses(session) } else { Vec::new() }).collect();
    seen.dedup();
    seen
}

#[test]
fn a_node_that_is_added_after_a_failed_one_was_removed_is_alive() {
    for (pause, removal) in
        [("1s", "kubectl delete node node-3"), ("1m", "kubectl delete node node-3"), ("1m", "sim nodes 2")]
    {
        let mut session = session("kubectl create deployment web --image=nginx:1.27 --replicas=3; sim settle");
        run(&mut session, &format!("sim node node-3 down; sim wait {pause}; {removal}; sim nodes 3; sim wait 2m"));
        let ready = |kind| all(&session, kind).iter().filter(|object| object.is_ready()).count();
        assert_eq!((ready(Kind::Node), ready(Kind::Pod)), (3, 3), "{removal} after {pause}");
    }
}

#[test]
fn the_first_step_makes_the_replicaset_and_no_pod() {
    let mut session = session("kubectl create deployment web --image=nginx --replicas=3; sim step");
    assert_eq!((all(&session, Kind::ReplicaSet).len(), all(&session, Kind::Pod).len()), (1, 0));
    run(&mut session, "sim step");
    assert_eq!(all(&session, Kind::Pod).len(), 3);
}

#[test]
fn a_step_explains_itself_with_its_numbers() {
    let mut session = session(
        "kubectl create deployment web --image=nginx:1 --replicas=10; sim settle; kubectl set image deploy/web nginx=nginx:2",
    );
    let text = run(&mut session, "sim step");
    for part in [
        "Deployment controller",
        "25% of 10 rounds up to 3, so at most 10 + 3 = 13 pods",
        "rounds down to 2",
        "spec.replicas: 10 -> 8",
        "Ended on  act",
    ] {
        assert!(text.contains(part), "{part}\n{text}");
    }
    assert_eq!(run(&mut session, "sim step >/dev/null; sim back"), text);
}

#[test]
fn every_step_has_a_sentence_with_all_its_values_filled_in() {
    for example in kubestep::workspace::examples::EXAMPLES {
        let text = run(&mut example.session(), "sim step 150");
        assert!(text.contains("Woken by") && !text.contains("There was nothing to do"), "{text}");
        assert!(text.lines().all(|line| !line.contains('{') || line.contains("->")), "{text}");
    }
}

#[test]
fn a_pod_passes_through_the_real_states() {
    assert_eq!(life(&mut session("kubectl run a --image=nginx"), 9), ["Pending", "ContainerCreating", "Running"]);
    let missing = life(&mut session("kubectl run a --image=nginx:1.161"), 5);
    assert_eq!(missing, ["Pending", "ContainerCreating", "ErrImagePull", "ImagePullBackOff", "ErrImagePull"]);
    let crashing = life(&mut session("sim image a crash; kubectl run a --image=a"), 8);
    assert_eq!(crashing[2..], ["Running", "Error", "Running", "Error", "CrashLoopBackOff", "Running"]);
    let with_init = workload("Deployment", "", "initContainers: [{name: first, image: a}],", "");
    assert_eq!(life(&mut session(&with_init), 40), ["Pending", "Init:0/1", "PodInitializing", "Running"]);
}

#[test]
fn a_probe_delays_readiness_and_a_hook_delays_the_end() {
    let slow = "readinessProbe: {tcpSocket: {port: 80}, initialDelaySeconds: 20}, lifecycle: {preStop: {sleep: {seconds: 9}}},";
    let mut session = session(&(workload("Deployment", "", "", slow) + "sim wait 21s"));
    assert!(statuses(&session) == ["Running"] && !all(&session, Kind::Pod)[0].is_ready());
    run(&mut session, "sim wait 1s");
    assert!(all(&session, Kind::Pod)[0].is_ready());
    run(&mut session, "kubectl delete deploy --all; sim wait 9s");
    assert_eq!(statuses(&session), ["Terminating"]);
    run(&mut session, "sim wait 1s");
    assert!(statuses(&session).is_empty());
}

#[test]
fn a_pod_waits_for_its_configmap_and_its_secret() {
    let needy = workload(
        "Deployment",
        "",
        "volumes: [{name: a, secret: {secretName: keys}}],",
        "envFrom: [{configMapRef: {name: settings}}],",
    );
    let mut session = session(&(needy + "sim wait 10m"));
    assert_eq!(statuses(&session), ["ContainerCreating"]);
    run(&mut session, "kubectl create secret generic keys; sim settle");
    assert_eq!(statuses(&session), ["CreateContainerConfigError"]);
    run(&mut session, "kubectl create configmap settings; sim settle");
    assert_eq!(statuses(&session), ["Running"]);
}

#[test]
fn a_taken_name_raises_the_collision_count() {
    let mut session = session(&(workload("Deployment", "", "", "") + "sim step"));
    let name = all(&session, Kind::ReplicaSet)[0].name().to_string();
    let squatter = workload("ReplicaSet", "", "", "").replace("name: replicaset", &format!("name: {name}"));
    run(&mut session, &format!("sim back\n{squatter}sim settle"));
    assert_eq!(all(&session, Kind::Deployment)[0].int_at("status.collisionCount"), 1);
    assert_eq!(all(&session, Kind::ReplicaSet).len(), 2);
}

#[test]
fn a_delayed_cache_gives_a_conflict_and_a_retry_but_no_extra_pod() {
    let mut session =
        session(&(workload("Deployment", "replicas: 2,", "", "") + "sim settle; sim delay replicaset 2s"));
    run(
        &mut session,
        "kubectl scale deploy deployment --replicas=4; sim wait 1s; kubectl scale deploy deployment --replicas=5",
    );
    let text = run(&mut session, "sim step 300");
    for part in [
        "refused its write: Conflict",
        "It will try again in 5ms",
        "It will try again in 10ms",
        "does not show 2 of its own writes",
    ] {
        assert!(text.contains(part), "{part}\n{text}");
    }
    assert_eq!(run(&mut session, "kubectl get events | grep -c 'Created pod'"), "5\n");
}

#[test]
fn a_crash_between_two_writes_is_made_good_from_state_alone() {
    let mut session =
        session("sim crash replicaset; kubectl create deployment web --image=nginx --replicas=3; sim step 2");
    assert_eq!(all(&session, Kind::Pod).len(), 1);
    assert!(headlines(&session).last().unwrap().starts_with("Crashed"));
    run(&mut session, "sim settle");
    assert_eq!(statuses(&session), ["Running"; 3]);
}

#[test]
fn the_autoscaler_grows_at_once_tolerates_a_tenth_and_shrinks_after_five_minutes() {
    let web = workload("Deployment", "replicas: 2,", "", "resources: {requests: {cpu: 200m}},");
    let mut session = session(&(web + "kubectl autoscale deploy deployment --max=10 --cpu=50%"));
    let mut size_after = |line: &str| {
        run(&mut session, line);
        all(&session, Kind::Deployment)[0].replicas()
    };
    assert_eq!(size_after("sim load deployment 216m; sim wait 1m"), 2);
    assert_eq!(size_after("sim load deployment 700m; sim wait 16s"), 4);
    assert_eq!(size_after("sim wait 1m"), 7);
    assert_eq!(size_after("sim load deployment 100m; sim wait 4m"), 7);
    assert_eq!(size_after("sim wait 90s"), 1);
}

#[test]
fn a_cronjob_replaces_allows_and_misses_as_its_policy_says() {
    let jobs_after = |patch: &str, line: &str| {
        let create = "sim image a forever; kubectl create cronjob tick --image=a --schedule='*/10 * * * *'";
        all(
            &session(&format!("{create}; kubectl patch cj tick -p '{{\"spec\":{patch}}}'; {line}; sim settle")),
            Kind::Job,
        )
        .len()
    };
    assert_eq!(jobs_after(r#"{"concurrencyPolicy":"Allow"}"#, "sim settle; sim skip; sim skip; sim skip"), 3);
    assert_eq!(jobs_after(r#"{"concurrencyPolicy":"Replace"}"#, "sim wait 35m"), 1);
    assert_eq!(jobs_after("{}", "sim pause cronjob; sim wait 35m; sim resume cronjob"), 1);
    assert_eq!(
        jobs_after(r#"{"startingDeadlineSeconds":60}"#, "sim pause cronjob; sim wait 35m; sim resume cronjob"),
        0
    );
}

#[test]
fn the_default_storage_class_binds_a_statefulsets_claims() {
    let claims = "replicas: 2, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],";
    let mut session = session(&(workload("StatefulSet", claims, "", "") + "sim settle"));
    assert_eq!(statuses(&session), ["Running"; 2]);
    run(&mut session, "kubectl delete sts --all; kubectl delete pvc data-statefulset-1; sim settle");
    assert_eq!(all(&session, Kind::PersistentVolume).len(), 1);
}

#[test]
fn the_largest_replica_count_meets_the_pod_limit() {
    let mut session = session("kubectl create deployment web --image=nginx --replicas=2147483647; sim settle");
    assert!(run(&mut session, "kubectl describe rs").contains("ReplicaFailure"));
    assert!(run(&mut session, "kubectl get rs -o yaml").contains("kubestep simulates at most"));
    assert!(all(&session, Kind::Pod).len() < 7000);
}
