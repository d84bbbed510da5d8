//! What containers do that no recording shows: assumptions, bounds, timing and Back.

use crate::support::{headlines, run, session, workload};
use kubestep::api::Kind;
use kubestep::shell::Session;
use kubestep::workspace::picture;

fn script(name: &str, script: &str) -> String {
    format!("kubectl run {name} --image=busybox:1.36 -- sh -c '{script}'\n")
}

fn status(session: &mut Session, pod: &str) -> String {
    let row = run(session, &format!("kubectl get pod {pod} --no-headers"));
    row.split_whitespace().skip(1).take(2).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_unknown_image_is_assumed_to_work_and_a_hint_says_so_once() {
    let mut session = Session::default();
    let created = run(&mut session, "kubectl run shop --image=example/shop:1");
    assert!(created.contains("hint: kubestep does not know example/shop:1"), "{created}");
    run(&mut session, "sim settle");
    assert_eq!(status(&mut session, "shop"), "1/1 Running");
    assert_eq!(run(&mut session, "kubectl run again --image=example/shop:1"), "pod/again created\n");
    assert_eq!(run(&mut session, "kubectl run known --image=nginx"), "pod/known created\n");
}

#[test]
fn kubectl_names_the_fields_that_have_no_effect_unless_they_restate_a_default() {
    let hints = |pod: &str, container: &str| {
        let output = run(&mut session("sim image app:1 ok"), &workload("Deployment", "", pod, container));
        output.lines().filter(|line| line.starts_with("hint: ")).map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(
        hints("shareProcessNamespace: true,", "securityContext: {privileged: true},"),
        ["privileged", "shareProcessNamespace"]
            .map(|name| format!("hint: Not simulated: {name} is valid, but has no effect here."))
    );
    assert!(hints("hostPID: false, nodeSelector: {privileged: a},", "resources: {limits: {cpu: 1}},").is_empty());
}

#[test]
fn a_look_up_that_goes_past_the_cluster_dns_says_so() {
    let overrides = r#"{"spec":{"dnsPolicy":"Default"}}"#;
    let mut session =
        session(&format!("kubectl run box --image=busybox --overrides='{overrides}' -- sleep 99; sim settle"));
    for command in ["wget -qO- kubernetes.default", "nslookup kubernetes.default.svc.cluster.local"] {
        let reply = session.exec(&format!("kubectl exec box -- {command}"));
        assert!(reply.status != 0 && reply.output.contains("only the cluster's DNS"), "{}", reply.output);
    }
}

#[test]
fn the_picture_counts_endpoints_that_were_written_by_hand() {
    let session = session(
        "kubectl create -f - <<'EOF'\napiVersion: v1\nkind: Service\nmetadata: {name: db}\nspec: {ports: [{port: 80}]}\n---\n\
         apiVersion: v1\nkind: Endpoints\nmetadata: {name: db}\nsubsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]\n\
         EOF\nsim settle",
    );
    let world = session.sim.world();
    let service = world.store().find(Kind::Service, "default", "db").unwrap();
    assert_eq!(picture::gist(world, service).unwrap().to_string(), "1 ready endpoint");
}

#[test]
fn a_slip_in_a_known_name_is_missing() {
    let mut session = session("kubectl run web --image=ngnix; sim wait 4s");
    assert!(["0/1 ErrImagePull", "0/1 ImagePullBackOff"].contains(&&*status(&mut session, "web")));
}

#[test]
fn sim_image_overrides_a_known_image_until_it_is_taken_back() {
    let mut session = session("sim image nginx oom; kubectl run web --image=nginx --restart=Never; sim settle");
    assert_eq!(status(&mut session, "web"), "0/1 OOMKilled");
    run(&mut session, "sim image nginx default; kubectl run next --image=nginx --restart=Never; sim settle");
    assert_eq!(status(&mut session, "next"), "1/1 Running");
}

#[test]
fn databases_need_their_password() {
    for (image, variable) in [("postgres:17", "POSTGRES_PASSWORD"), ("mysql:8", "MYSQL_ROOT_PASSWORD")] {
        let start = format!("kubectl run --image={image} --restart=Never");
        let mut session = session(&format!("{start} bare; {start} set --env={variable}=x; sim settle"));
        assert_eq!([status(&mut session, "bare"), status(&mut session, "set")], ["0/1 Error", "1/1 Running"]);
        assert!(run(&mut session, "kubectl logs bare").contains(variable));
    }
}

#[test]
fn a_runaway_uses_up_only_its_own_allowance() {
    let pods = [
        script("busy", "while true; do :; done"),
        script("loud", "while true; do echo 0123456789012345678901234567890123456789; done"),
        script("calm", "sleep 3600"),
    ];
    let mut session = session(&(pods.concat() + "sim settle; sim wait 30s"));
    assert_eq!(run(&mut session, "kubectl exec calm -- echo here"), "here\n");
    assert_eq!(run(&mut session, "kubectl exec busy -- echo here"), "here\n");
    assert!((1000..=256 << 10).contains(&run(&mut session, "kubectl logs loud").len()));
}

#[test]
fn a_variable_that_keeps_growing_gets_its_container_killed() {
    let mut session = session(&(script("greedy", "x=x; while true; do x=$x$x; done") + "sim wait 600s"));
    let reason = "kubectl get pod greedy -o jsonpath='{.status.containerStatuses[0].lastState.terminated.reason}'";
    assert_eq!(run(&mut session, reason), "OOMKilled");
}

#[test]
fn a_container_sees_nothing_of_the_host() {
    let mut session = session(&(script("box", "sleep 3600") + "sim settle"));
    let here = std::env::current_dir().unwrap().join("Cargo.toml");
    assert_eq!(session.exec(&format!("kubectl exec box -- cat '{}'", here.display())).status, 1);
    assert!(!run(&mut session, "kubectl exec box -- env").contains("CARGO"));
}

#[test]
fn more_surge_makes_a_rollout_quicker() {
    let seconds = ["2", "5", "'100%'"].map(|surge| {
        let spec = format!("replicas: 10, strategy: {{rollingUpdate: {{maxSurge: {surge}, maxUnavailable: 0}}}},");
        let mut session =
            session(&(workload("Deployment", &spec, "", "").replace("app:1", "nginx:1.27") + "sim settle"));
        let start = session.sim.world().now();
        run(&mut session, "kubectl set image deployment/deployment main=nginx:1.28; sim settle");
        (session.sim.world().now() - start).seconds()
    });
    assert!(seconds[0] > seconds[1] && seconds[1] > seconds[2], "{seconds:?}");
    assert_eq!(seconds[2], 3);
}

#[test]
fn back_restores_files_and_logs() {
    let mut session =
        session(&(script("clock", "while true; do echo tick; echo tick >> /tmp/ticks; sleep 5; done") + "sim settle"));
    let look = "kubectl logs clock; kubectl exec clock -- cat /tmp/ticks";
    let (position, before) = (session.sim.position(), run(&mut session.clone(), look));
    run(&mut session, "sim wait 30s; kubectl exec clock -- sh -c 'echo more >> /tmp/ticks'");
    assert_ne!(run(&mut session, look), before);
    let steps = session.sim.position() - position;
    run(&mut session, &format!("sim back {steps}"));
    assert_eq!(run(&mut session, look), before);
}

#[test]
fn a_step_tells_what_the_probe_asked_and_what_followed() {
    let probe = "readinessProbe: {httpGet: {path: /healthz, port: 80}, periodSeconds: 2}, \
                 lifecycle: {postStart: {exec: {command: [touch, /usr/share/nginx/html/healthz]}}},";
    let mut session = session(&(workload("Deployment", "", "", probe).replace("app:1", "nginx:1.27") + "sim settle"));
    run(&mut session, "kubectl exec deployment/deployment -- rm /usr/share/nginx/html/healthz; sim wait 10s");
    let told = headlines(&session);
    assert!(told.iter().any(|it| it.contains("/healthz") && it.contains("got 404, 3 times of 3")), "{told:#?}");
}

#[test]
fn an_endpoint_has_the_hostname_of_a_pod_in_its_subdomain() {
    let service = "kubectl create service clusterip statefulset --clusterip=None --tcp=80\n";
    let mut session = session(&(workload("StatefulSet", "serviceName: statefulset,", "", "") + service + "sim settle"));
    for query in [
        "endpointslices -l kubernetes.io/service-name=statefulset -o jsonpath='{.items[0].endpoints[0].hostname}'",
        "endpoints statefulset -o jsonpath='{.subsets[0].addresses[0].hostname}' 2> /dev/null",
    ] {
        assert_eq!(run(&mut session, &format!("kubectl get {query}")), "statefulset-0");
    }
}

#[test]
fn a_finished_exec_leaves_the_terminal_in_its_container() {
    let mut session = session("kubectl run -it box --image=busybox --restart=Never -- sh");
    run(&mut session, "kubectl exec box -- true");
    assert_eq!(run(&mut session, "hostname"), "box\n");
}

#[test]
fn a_refused_request_says_so_if_the_controllers_have_not_caught_up() {
    let mut session = session("kubectl create deployment web --image=nginx; sim settle");
    run(&mut session, "kubectl expose deployment web --port=80");
    let request = "curl -s $(kubectl get service web -o jsonpath={.spec.clusterIP})";
    assert!(session.exec(request).output.contains("has not caught up"));
    assert!(run(&mut session, &format!("sim settle; {request}")).contains("Welcome to nginx!"));
    assert!(!session.exec(&format!("{request}:81")).output.contains("has not caught up"));
}

#[test]
fn each_job_of_an_unknown_image_gets_the_hint() {
    let mut session = session("kubectl create job first --image=python:3; sim settle");
    assert!(run(&mut session, "kubectl create job second --image=python:3").contains("does not know python:3"));
}

#[test]
fn a_step_quotes_the_command_that_it_starts() {
    let mut session = session(&script("app", "echo up; sleep 600"));
    assert!(run(&mut session, "sim step 6").contains("sh -c 'echo up; sleep 600'"));
}
