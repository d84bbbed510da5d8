//! `sim why`, and the coach and the banner that share its diagnosis.

use crate::browser::Tab;
use crate::support::{all, run, session, workload};
use kubestep::api::{Key, Kind};
use kubestep::shell::Session;
use kubestep::workspace::examples::Example;
use kubestep::workspace::page::{Action, LayoutAction, Options, TransportAction};
use kubestep::workspace::view::explanation::ExplanationView;
use kubestep::workspace::view::inspector::InspectorView;
use kubestep::workspace::{Playground, Prompt, picture};

const WEB: &str = "kubectl create deployment web --image=nginx:1.27 --replicas=3; sim settle";

/// The command that the chain starts from, and who acted after it.
fn chain(session: &mut Session, object: &str) -> Vec<String> {
    let answer = run(session, &format!("sim why {object}"));
    let lines: Vec<&str> = answer.lines().take_while(|line| !line.is_empty()).collect();
    let name = |link: &[&str]| match link[0].split_once(": ").unwrap().1 {
        "You" => link[1].trim().to_string(),
        actor => actor.trim_end_matches(" controller").to_string(),
    };
    let mut names: Vec<String> = lines.chunks(2).map(name).collect();
    names.dedup();
    names
}

fn newest_pod(session: &Session) -> String {
    format!("pod/{}", all(session, Kind::Pod).iter().max_by_key(|pod| pod.born()).unwrap().name())
}

#[test]
fn a_pod_is_traced_back_to_the_command_that_it_came_of() {
    for (commands, start) in [
        (
            "kubectl set image deploy/web nginx=nginx:1.28; kubectl annotate deploy web a=b",
            &["kubectl set image deploy/web nginx=nginx:1.28", "Deployment"][..],
        ),
        ("kubectl scale deploy web --replicas=4", &["kubectl scale deploy web --replicas=4", "Deployment"]),
        ("kubectl delete pods --all --wait=false", &["kubectl delete pods --all --wait=false"]),
        ("kubectl delete rs --all --wait=false", &["kubectl delete rs --all --wait=false", "Deployment"]),
        ("sim node node-2 down", &["sim node node-2 down", "Node", "Taint eviction"]),
    ] {
        let mut session = session(&format!("{WEB}; {commands}; sim wait 7m; kubectl create configmap other"));
        let pod = newest_pod(&session);
        assert_eq!(chain(&mut session, &pod), [start, &["ReplicaSet", "Scheduler", "Kubelet"]].concat());
    }
}

#[test]
fn a_workload_is_followed_down_to_a_pod_and_a_pod_that_is_gone_says_who_removed_it() {
    let mut session = session(WEB);
    let old = newest_pod(&session);
    run(&mut session, "kubectl rollout restart deploy/web; sim settle");
    let restart = ["kubectl rollout restart deploy/web", "Deployment", "ReplicaSet"];
    assert_eq!(chain(&mut session, "deploy web"), [&restart[..], &["Scheduler", "Kubelet"]].concat());
    assert!(chain(&mut session, &old).join(",").contains(&restart.join(",")));
    assert!(run(&mut session, &format!("sim why {old}")).ends_with("It is gone.\n"));
    assert!(run(&mut session, "sim why namespace/default").starts_with("It was there from the start."));
    assert!(session.exec("sim why pod/never").output.contains("pods \"never\" not found"));
    assert!(session.exec("sim why web").output.contains("usage: sim why"));
}

fn patched(container: &str) -> String {
    let patch = format!(r#"{{"spec":{{"template":{{"spec":{{"containers":[{{"name":"nginx",{container}}}]}}}}}}}}"#);
    format!("kubectl patch deploy web -p '{patch}'")
}

#[test]
fn each_hold_up_is_named_and_its_cure_ends_it() {
    let restart = "kubectl rollout restart deploy/web";
    let undo = Some("kubectl rollout undo deploy/web");
    // With no cure of our own, the one that the answer ends with is run.
    for (fault, words, cure) in [
        ("kubectl set image deploy/web nginx=nginx:1.91".to_string(), "nginx:1.91 does not exist", None),
        (
            "kubectl set image deploy/web nginx=nginx:1.91; sim settle; kubectl set image deploy/web nginx=ngnix"
                .into(),
            "Did you mean nginx?",
            None,
        ),
        ("sim image app:2 crash; kubectl set image deploy/web nginx=app:2".into(), "keeps crashing", None),
        (patched(r#""readinessProbe":{"httpGet":{"path":"/no","port":80}}"#), "asked for /no and got 404", undo),
        (patched(r#""readinessProbe":{"tcpSocket":{"port":81}}"#), "It listens on port 80", undo),
        (patched(r#""readinessProbe":{"exec":{"command":["cat","/no"]}}"#), "readiness probe ran cat /no", undo),
        (patched(r#""command":["sh","-c","echo no database; exit 3"]"#), "code 3, after it logged no database", undo),
        (patched(r#""command":["nothing"]"#), "cannot run nothing", undo),
        (
            patched(r#""envFrom":[{"configMapRef":{"name":"x"}}]"#),
            "configmap \"x\" not found",
            Some("kubectl create configmap x"),
        ),
        (patched(r#""resources":{"requests":{"cpu":"5"}}"#), "Even an empty node", undo),
        (
            format!("{}; sim settle; {restart}", patched(r#""resources":{"requests":{"cpu":"3"}}"#)),
            "requests 3 of cpu",
            None,
        ),
        (
            format!("kubectl create quota q --hard=pods=3; sim settle; {restart}"),
            "exceeded quota",
            Some("kubectl delete quota q"),
        ),
        (format!("sim pause scheduler; {restart}"), "Scheduler, which you have paused", None),
        (format!("sim pause kubelet; {restart}"), "Kubelet, which you have paused", None),
        (format!("sim pause deployment; {restart}"), "Deployment controller, which you have paused", None),
        ("kubectl rollout pause deploy/web; kubectl set env deploy/web A=b".into(), "It is paused", None),
        ("sim node node-1 down".into(), "node-1, which is down", None),
    ] {
        let mut session = session(&format!("{WEB}; {fault}; sim wait 1m"));
        let answer = run(&mut session, "sim why deploy/web");
        assert!(answer.split("\nNow: ").nth(1).is_some_and(|now| now.contains(words)), "{fault}\n{answer}");
        let at_once = run(
            &mut session,
            &format!("{}; sim step 3 > /dev/null; sim why deploy/web", cure.unwrap_or(answer.lines().last().unwrap())),
        );
        assert!(at_once.split("\nNow: ").nth(1).is_none_or(|now| !now.contains(words)), "{fault}\n{at_once}");
        let later = run(&mut session, "kubectl rollout status deploy/web; sim why deploy/web");
        assert!(later.ends_with("Nothing holds it up.\n"), "{fault}\n{later}");
    }
}

#[test]
fn a_readiness_gate_is_named_and_its_cure_opens_it() {
    let gated = workload("Deployment", "", "readinessGates: [{conditionType: example.com/open}],", "");
    let mut session = session(&format!("{gated}sim settle"));
    let answer = run(&mut session, "sim why deploy/deployment");
    assert!(answer.contains("readiness gate example.com/open"), "{answer}");
    assert!(!answer.contains("is running and ready"), "{answer}");
    let cure = answer.lines().last().unwrap();
    let later = run(&mut session, &format!("{cure}; sim settle; sim why deploy/deployment"));
    assert!(later.ends_with("Nothing holds it up.\n"), "{later}");
}

#[test]
fn other_kinds_have_their_own_hold_ups() {
    let set = workload("StatefulSet", "replicas: 2,", "", "");
    let bad_and_back = "sim settle; kubectl set image sts/statefulset main=nginx:1.91; sim settle; kubectl rollout undo sts/statefulset";
    let liveness = r#"{"spec":{"containers":[{"name":"a","image":"nginx","livenessProbe":{"httpGet":{"path":"/no","port":80}}}]}}"#;
    for (commands, object, words) in [
        (format!("{set}{bad_and_back}"), "sts/statefulset", "kubectl delete pod statefulset-1"),
        ("kubectl create job j --image=busybox -- false; sim wait 20m".into(), "job/j", "The Job has given up"),
        ("kubectl run a --image=busybox".into(), "pod/a", "ends with code 0"),
        (
            format!("kubectl run a --image=nginx --overrides='{liveness}'; sim wait 40s"),
            "pod/a",
            "liveness probe asked for /no",
        ),
        ("kubectl create service clusterip s --tcp=80".into(), "svc/s", "app=s matches no pod"),
        (format!("{WEB}; kubectl expose deploy web --port=8080"), "svc/web", "Set the Service's targetPort to 80"),
    ] {
        let answer = run(&mut session(&format!("{commands}; sim settle")), &format!("sim why {object}"));
        assert!(answer.split("\nNow: ").nth(1).is_some_and(|now| now.contains(words)), "{commands}\n{answer}");
    }
}

fn opened(example: &str) -> Tab {
    let mut tab = Tab::new(&Options::default());
    tab.state.playground = Playground::new(Example::named(example));
    tab
}

/// What the coach and the first card's banner say once Play has stopped.
fn advice_after_play(tab: &mut Tab) -> (String, Option<String>) {
    let playground = &mut tab.state.playground;
    while playground.has_story_left() && playground.step() {}
    playground.refresh_review();
    let banner = picture::draw(playground.session.sim.world(), &[]).cards[0].obstacle.as_ref().map(ToString::to_string);
    let coach = ExplanationView::of(&tab.state).coach.unwrap();
    let context = coach.context.map(|context| context.to_string()).unwrap_or_default();
    (format!("{context} {} {}", coach.advice, coach.command.unwrap_or_default()), banner)
}

#[test]
fn the_cluster_is_not_at_rest_while_a_paused_controller_has_work() {
    for controller in ["replicaset", "kubelet", "endpointslice"] {
        let mut tab = opened("rolling-update");
        tab.exec(&format!("sim pause {controller}"));
        let (coach, _) = advice_after_play(&mut tab);
        assert!(coach.ends_with(&format!("sim resume {controller}")) && !coach.contains("at rest"), "{coach}");
    }
}

#[test]
fn nothing_is_awaited_once_the_pods_of_a_dead_node_are_replaced() {
    let (coach, banner) = advice_after_play(&mut opened("node-failure"));
    assert!(banner.is_none() && !coach.contains("Waiting"), "{coach} {banner:?}");
}

#[test]
fn after_undo_the_bad_release_is_neither_blamed_nor_offered_again() {
    for (example, warning) in [("bad-image", "does not work"), ("wrong-probe", "would take that back")] {
        let mut tab = opened(example);
        let (coach, banner) = advice_after_play(&mut tab);
        assert!(coach.contains(&banner.unwrap()), "{coach}");
        tab.exec("kubectl rollout undo deployment/web");
        assert_eq!(picture::draw(tab.state.playground.session.sim.world(), &[]).cards[0].obstacle, None);
        let (coach, banner) = advice_after_play(&mut tab);
        assert!(banner.is_none() && coach.contains(warning), "{coach}");
        assert!(tab.state.playground.prompt() != Prompt::Apply);
    }
}

#[test]
fn a_failing_operator_is_named_after_play() {
    let mut tab = opened("thermostat");
    let script = r#"fn setup() { #{ reconciles: "Room" } } fn reconcile(key) { throw "too cold"; }"#;
    let reply = tab.exec(&format!("echo '{script}' > thermostat.rhai; sim operator run thermostat.rhai"));
    assert_eq!(reply.status, 0, "{}", reply.output);
    let (coach, banner) = advice_after_play(&mut tab);
    assert!(coach.contains("has failed on") && banner.unwrap().contains("too cold"), "{coach}");
}

#[test]
fn the_chain_stays_whole_while_its_links_are_followed() {
    let mut tab = opened("rolling-update");
    tab.exec("sim settle");
    let pod: Key = all(&tab.state.playground.session, Kind::Pod)[0].key().clone();
    tab.send(Action::Layout(LayoutAction::AskWhy(pod.clone())));
    let links = |tab: &Tab| InspectorView::of(&tab.state).unwrap().why.map(|why| why.links);
    let positions: Vec<usize> = links(&tab).unwrap().iter().map(|link| link.position).collect();
    tab.send(Action::Transport(TransportAction::Seek(positions[0])));
    let after = links(&tab).unwrap();
    assert!(after.len() == positions.len() && after[0].is_present && positions.len() >= 5);
    tab.send(Action::Layout(LayoutAction::AskWhy(pod)));
    assert!(links(&tab).is_none());
}
