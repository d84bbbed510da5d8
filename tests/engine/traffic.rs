//! `sim traffic`, and a kube-proxy that is behind.

use crate::support::{all, run, session};
use kubestep::api::Kind;
use kubestep::shell::Session;
use kubestep::workspace::chart::chart;

const SLOW: &str = r#""command":["sh","-c","sleep 4; exec nginx -g \"daemon off;\""]"#;
const PROBE: &str = r#""readinessProbe":{"httpGet":{"path":"/","port":80},"periodSeconds":1}"#;
const HOOK: &str = r#""lifecycle":{"preStop":{"sleep":{"seconds":5}}}"#;

/// Three pods behind a Service. `container` holds further fields of theirs.
fn web(container: &[&str]) -> Session {
    let fields = [&[r#""name":"nginx""#], container].concat().join(",");
    session(&format!(
        r#"kubectl create deployment web --image=nginx:1.27 --replicas=3 && kubectl expose deployment web --port=80
kubectl patch deployment web -p '{{"spec":{{"template":{{"spec":{{"containers":[{{{fields}}}]}}}}}}}}' && sim wait 1m"#
    ))
}

/// SENT, OK and FAILED of the first row.
fn counts(session: &mut Session) -> [i64; 3] {
    let table = run(session, "sim traffic");
    let cells: Vec<&str> = table.split_whitespace().collect();
    assert_eq!(cells[..4], ["SERVICE", "SENT", "OK", "FAILED"]);
    [5, 6, 7].map(|at| cells[at].parse().unwrap())
}

fn lost_in_a_rollout(mut session: Session, faults: &str) -> i64 {
    run(&mut session, &format!("{faults}\nsim traffic web 90; kubectl rollout restart deployment/web; sim wait 2m"));
    let [sent, ok, failed] = counts(&mut session);
    assert_eq!((sent, ok + failed), (10_800, 10_800));
    failed
}

#[test]
fn an_hour_of_requests_takes_one_step_and_back_restores_the_counts() {
    let mut session = web(&[]);
    run(&mut session, "sim traffic web 1000; sim wait 1500ms");
    let position = session.sim.position();
    run(&mut session, "sim wait 1h");
    assert_eq!((counts(&mut session), session.sim.position()), ([3_601_500, 3_601_500, 0], position + 1));
    run(&mut session, "sim back");
    assert_eq!(counts(&mut session), [1500, 1500, 0]);
}

#[test]
fn the_counts_outlast_a_change_of_rate_and_off_and_start_again_with_on() {
    let mut session = web(&[]);
    run(
        &mut session,
        "sim traffic svc/web 10; sim wait 2s; sim traffic web 1; sim wait 3s; sim traffic off; sim wait 9s",
    );
    assert_eq!(counts(&mut session), [23, 23, 0]);
    run(&mut session, "sim traffic web 5; sim wait 1s");
    assert_eq!(counts(&mut session), [5, 5, 0]);
}

#[test]
fn the_servers_log_each_request_once() {
    let mut session = web(&[]);
    run(&mut session, "sim traffic web 7; sim wait 100ms; sim wait 900ms; sim wait 5s");
    for pod in all(&session, Kind::Pod) {
        assert_eq!(run(&mut session, &format!("kubectl logs {} | grep -c 'GET / '", pod.name())), "14\n");
    }
}

#[test]
fn a_late_kube_proxy_loses_requests_to_stopped_pods_unless_they_sleep_first() {
    assert_eq!(lost_in_a_rollout(web(&[]), ""), 0);
    // Each of three pods is gone a second after its deletion, and gets a third of the requests for one more.
    assert_eq!(lost_in_a_rollout(web(&[]), "sim delay kube-proxy 2s"), 90);
    assert_eq!(lost_in_a_rollout(web(&[HOOK]), "sim delay kube-proxy 2s"), 0);
    assert!(lost_in_a_rollout(web(&[HOOK]), "sim delay kube-proxy 8s") > 0);
    assert_eq!(lost_in_a_rollout(web(&[]), "sim delay kube-proxy 2s; sim delay kube-proxy 0"), 0);
}

#[test]
fn a_slow_starter_loses_requests_unless_it_has_a_readiness_probe() {
    assert_eq!(lost_in_a_rollout(web(&[SLOW]), ""), 360);
    assert_eq!(lost_in_a_rollout(web(&[SLOW, PROBE]), ""), 0);
}

#[test]
fn a_paused_kube_proxy_keeps_its_rules_for_single_requests_too() {
    let mut session = web(&[]);
    run(&mut session, "kubectl run client --image=busybox -- sleep 9999; sim settle; sim pause kube-proxy");
    run(&mut session, "kubectl expose deployment web --name=late --port=80; sim settle");
    let ask = "kubectl exec client -- wget -T 1 -qO- late";
    assert_ne!(session.exec(ask).status, 0);
    run(&mut session, "sim resume kube-proxy; sim settle");
    assert!(run(&mut session, ask).contains("Welcome to nginx"));
}

#[test]
fn each_failure_is_put_down_to_its_cause() {
    for (fault, cause) in [
        // Terminating pods serve for one more second.
        ("kubectl scale deployment web --replicas=0", "27 requests to web found no ready pod"),
        ("kubectl delete service web", "30 requests to web found no ready pod"),
        ("sim node node-2 down", "10 requests to web went to a machine that did not answer"),
        ("sim traffic web 3 --path=/missing", "30 requests to web got an HTTP error"),
        (r#"kubectl patch service web -p '{"spec":{"ports":[{"port":80,"targetPort":81}]}}'"#, "was not listening"),
    ] {
        let mut session = web(&[]);
        let report = run(&mut session, &format!("sim traffic web 3; {fault}; sim wait 10s; sim traffic"));
        assert!(report.contains(cause), "{report}");
    }
}

#[test]
fn bad_arguments_are_refused_and_change_nothing() {
    let mut session = web(&[]);
    let position = session.sim.position();
    for (arguments, words) in [
        ("nobody 5", "services \"nobody\" not found"),
        ("deployment/web 5", "is not a Service"),
        ("web many", "not a whole number"),
        ("web 1000001", "from 0 to 1000000"),
        ("web 5 --port=81", "no TCP port 81"),
        ("kubernetes 5", "not simulated"),
        ("web", "usage: sim traffic"),
    ] {
        let reply = session.exec(&format!("sim traffic {arguments}"));
        assert!(reply.status == 1 && reply.output.contains(words), "{}", reply.output);
    }
    assert_eq!(session.sim.position(), position);
}

fn autoscaled(image: &str) -> Session {
    session(&format!(
        "kubectl create deployment app --image={image}; kubectl set resources deployment app --requests=cpu=200m --limits=cpu=500m
kubectl expose deployment app --port=80; kubectl autoscale deployment app --cpu=50% --max=10; sim wait 1m"
    ))
}

fn replicas(session: &Session) -> i64 {
    all(session, Kind::Deployment)[0].replicas()
}

#[test]
fn an_autoscaler_follows_the_traffic_up_and_down() {
    let mut session = autoscaled("nginx:1.27");
    run(&mut session, "sim traffic app 300; sim wait 4m");
    assert_eq!(replicas(&session), 6);
    assert!(run(&mut session, "sim why deployment/app").contains("sim traffic app 300"));
    run(&mut session, "sim traffic app off; sim wait 7m");
    assert_eq!(replicas(&session), 1);
}

#[test]
fn an_autoscaler_follows_the_loop_of_the_walkthrough() {
    let mut session = autoscaled("registry.k8s.io/hpa-example");
    run(
        &mut session,
        "kubectl run load --image=busybox:1.28 -- sh -c 'while sleep 0.01; do wget -q -O- http://app; done'",
    );
    run(&mut session, "sim wait 4m");
    assert!((5..=8).contains(&replicas(&session)), "{}", replicas(&session));
    run(&mut session, "kubectl delete pod load --now; sim wait 7m");
    assert_eq!(replicas(&session), 1);
}

#[test]
fn requests_go_on_through_a_proxy_and_load_the_pods_behind_it() {
    let mut session = autoscaled("nginx:1.27");
    let site = "server { listen 80; location / { proxy_pass http://app; } }";
    let command = format!(r#"echo "{site}" > /etc/nginx/conf.d/default.conf; exec nginx -g "daemon off;""#);
    run(&mut session, &format!("kubectl run front --image=nginx --port=80 --command -- sh -c '{command}'"));
    run(&mut session, "kubectl expose pod front; sim settle; sim traffic front 200; sim wait 4m");
    assert_eq!((replicas(&session), counts(&mut session)), (4, [48_000, 48_000, 0]));
}

#[test]
fn the_chart_and_its_file_show_the_failures_and_a_key() {
    let mut session = web(&[]);
    run(
        &mut session,
        "sim delay kube-proxy 2s; sim traffic web 90; kubectl rollout restart deployment/web; sim wait 20s",
    );
    let svg = chart(&session.sim, None).unwrap().into_svg();
    for words in [">90 of 1800 requests failed in all<", ">revision 1<", ">revision 2<", ">traffic<", ">failed<"] {
        assert!(svg.contains(words), "{words} in {svg}");
    }
}

#[test]
fn the_chart_of_a_deleted_workload_ends_with_no_pods() {
    for cascade in ["background", "foreground", "orphan"] {
        let mut session = web(&[]);
        run(&mut session, &format!("kubectl delete deployment web --cascade={cascade}; sim settle"));
        let chart = chart(&session.sim, None).unwrap();
        assert_eq!((&*chart.now().workload.name, chart.now().bands.len()), ("web", 0), "{cascade}");
    }
}
