//! The bundled operators, and what any script can and cannot do.

use crate::support::{all, headlines, run, session};
use kubestep::api::{Kind, Pod};
use kubestep::shell::Session;

fn operating(name: &str) -> Session {
    session(&format!(
        "sim operator install {name}; sim operator run {name}; kubectl apply -f {name}-sample.yaml; sim settle"
    ))
}

fn pods(session: &Session) -> Vec<String> {
    all(session, Kind::Pod).iter().map(|pod| pod.name().trim_start_matches("application-sample").to_string()).collect()
}

/// A Room, under a script whose `reconcile` has this body.
fn scripted(body: &str) -> Session {
    let mut session = session("sim operator install thermostat; kubectl apply -f thermostat-sample.yaml");
    session
        .desk
        .write("mine.rhai", &format!("fn setup() {{ #{{ reconciles: \"Room\" }} }}\nfn reconcile(key) {{\n{body}\n}}"));
    run(&mut session, "sim operator run mine.rhai");
    session
}

#[test]
fn the_thermostat_cools_a_warm_room_and_leaves_a_cool_one() {
    let mut session = operating("thermostat");
    let status = "kubectl get room study -o jsonpath='{.status.temperature} {.status.cooling}'";
    assert_eq!(run(&mut session, status), "27 true");
    assert_eq!(run(&mut session, &format!("sim wait 1h; {status}")), "24 false");
    let warmer = "kubectl patch room study --type=merge -p '{\"spec\":{\"target\":30}}' >/dev/null";
    assert_eq!(run(&mut session, &format!("{warmer}; sim wait 1h; {status}")), "24 false");
}

#[test]
fn the_naive_application_has_each_of_its_faults() {
    let mut session = operating("application-naive");
    assert_eq!(pods(&session), ["-0", "-1", "-2"]);
    run(&mut session, "kubectl delete pod application-sample-1; sim wait 5m");
    assert_eq!(pods(&session), ["-0", "-2"], "it does not heal");
    let second_run = run(&mut session, "kubectl scale application application-sample --replicas=1; sim step");
    assert!(second_run.contains("AlreadyExists") && second_run.contains("in 60s"), "{second_run}");
    run(&mut session, "sim wait 5m");
    assert_eq!(pods(&session), ["-0", "-2"], "it never shrinks");
    run(&mut session, "kubectl delete application --all; sim settle");
    assert_eq!(pods(&session), ["-0", "-2"], "it leaves its pods behind");
}

#[test]
fn the_right_application_heals_shrinks_replaces_reports_and_cleans_up() {
    let mut session = operating("application");
    run(&mut session, "kubectl delete pod application-sample-1; sim settle");
    assert_eq!(pods(&session), ["-0", "-1", "-2"]);
    run(
        &mut session,
        "sed -i -e s/1.27/1.28/ -e 's/replicas: 3/replicas: 2/' application-sample.yaml; kubectl apply -f application-sample.yaml; sim settle",
    );
    assert_eq!(
        run(&mut session, "kubectl get pods -o jsonpath='{.items[*].spec.containers[0].image}'"),
        "nginx:1.28 nginx:1.28"
    );
    assert_eq!(run(&mut session, "kubectl get application -o jsonpath='{..readyReplicas}'"), "2");
    run(&mut session, "kubectl delete application --all; sim settle");
    assert!(pods(&session).is_empty() && !headlines(&session).iter().any(|it| it.contains("failed")));
}

#[test]
fn sampledb_sets_up_backs_up_and_takes_a_snapshot_before_it_goes() {
    let mut session = operating("sampledb");
    assert_eq!(run(&mut session, "kubectl get sampledb -o jsonpath='{..phase}'"), "Ready");
    run(&mut session, "sim wait 11m");
    let is_backup =
        |pod: &kubestep::api::Object| pod.name().starts_with("orders-backup") && Pod(pod).phase() == "Succeeded";
    assert!(all(&session, Kind::Pod).iter().any(is_backup));
    run(
        &mut session,
        "sim image sampledb-snapshot:1 forever; kubectl delete sampledb orders --wait=false; sim wait 1m",
    );
    assert_eq!((all(&session, Kind::StatefulSet).len(), all(&session, Kind::PersistentVolume).len()), (1, 1));
    run(&mut session, "sim image sampledb-snapshot:1 ok; sim settle");
    assert!([Kind::Pod, Kind::StatefulSet, Kind::PersistentVolume].iter().all(|kind| all(&session, *kind).is_empty()));
}

#[test]
fn a_deployed_operator_reconciles_only_while_its_pod_is_ready() {
    let mut session = session("sim pause kubelet; sim operator install application; sim operator deploy application");
    run(&mut session, "kubectl apply -f application-sample.yaml; sim settle");
    assert_eq!(pods(&session).len(), 1);
    run(&mut session, "sim resume kubelet; sim settle");
    assert_eq!(pods(&session).len(), 4);
    run(&mut session, "sim operator undeploy application; sim operator uninstall application; sim settle");
    assert!(pods(&session).is_empty() && all(&session, Kind::CustomResourceDefinition).is_empty());
}

#[test]
fn a_paused_operator_stays_paused_when_its_pod_turns_ready_and_resuming_gives_it_no_pod() {
    let deploy =
        "sim operator install application; sim operator deploy application; kubectl apply -f application-sample.yaml";
    let mut paused = session(&format!("{deploy}; sim pause application; sim settle"));
    assert_eq!(pods(&paused).len(), 1);
    run(&mut paused, "sim resume application; sim settle");
    assert_eq!(pods(&paused).len(), 4);
    let unready = session(&format!("sim pause kubelet; {deploy}; sim resume application; sim settle"));
    assert_eq!(pods(&unready).len(), 1);
}

#[test]
fn a_runaway_script_ends_its_reconcile_with_a_clear_error() {
    let cases = [
        ("loop {}", "endless loop"),
        ("let s = \"x\"; loop { s += s; }", "1 MiB"),
        ("let a = []; a.pad(2000000000, 0);", "50000 items"),
        ("reconcile(key)", "recursion"),
        ("timestamp()", "line 3: Function not found"),
        ("sleep(1)", "a script cannot sleep"),
        ("let s = \"\"; s.pad(900000, \"x\"); s.replace(\"x\", s)", "a value grew past"),
        ("get(\"Pod\", \"absent\")", "line 3: pods \"absent\" not found"),
    ];
    for (body, words) in cases {
        let text = run(&mut scripted(body), "sim step");
        assert!(text.contains(words) && text.contains("try again in 5ms"), "{body}\n{text}");
    }
}

#[test]
fn a_script_can_tell_errors_apart_and_back_works_across_its_steps() {
    let body = r#"let room = get("Room", key); patch(room, #{ spec: #{ target: 20 } });
        try { room.spec.target = 21; update(room); } catch (error) { log(`caught ${error.reason}`); }"#;
    let mut session = scripted(body);
    let text = run(&mut session, "sim step");
    assert!(text.contains("caught Conflict"), "{text}");
    assert_eq!(run(&mut session, "sim back >/dev/null; kubectl get room study -o jsonpath='{.spec.target}'"), "24");
    assert_eq!(run(&mut session, "sim step"), text);
}

#[test]
fn an_operator_that_wakes_itself_is_pointed_out_and_cannot_stop_the_clock() {
    let mut session = scripted(
        r#"let room = get("Room", key); room.status = #{ temperature: (room.status?.temperature ?? 0) + 1 }; update_status(room);"#,
    );
    assert!(run(&mut session, "sim step 6").contains("keeps waking itself"));
    run(&mut session, "sim settle; sim wait 1m");
    assert!(session.sim.end() < 100);
}

#[test]
fn a_large_definition_applies_and_one_past_the_annotation_limit_says_how() {
    for (fields, fits) in [(1500, true), (4000, false)] {
        let mut session = session("sim operator new demo.example.com v1 Shop");
        let words = "word ".repeat(20);
        let extra: String =
            (0..fields).map(|n| format!("          field{n}: {{type: string, description: {words}}}\n")).collect();
        let definition =
            run(&mut session, "cat shop-crd.yaml").replace("          spec:\n", &format!("{extra}          spec:\n"));
        session.desk.write("shop-crd.yaml", &definition);
        let reply = session.exec("kubectl apply -f shop-crd.yaml");
        assert_eq!((reply.status == 0, reply.output.contains("--server-side")), (fits, !fits), "{}", reply.output);
        run(&mut session, "kubectl apply --server-side -f shop-crd.yaml && kubectl apply -f shop-sample.yaml");
    }
}
