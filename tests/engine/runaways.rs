//! A script or an operator that runs away meets a limit that names itself, and the cluster goes on working.

use crate::support::{all, run, session};
use kubestep::api::{Key, Kind};
use kubestep::apiserver::{ApiServer, Severity, Strictness};
use kubestep::map;
use kubestep::shell::Session;
use kubestep::sim::{RunLimit, World};
use kubestep::value::Value;

/// Makes `text`, which is nearly as long as a value may be.
const TEXT: &str = r#"let text = ""; text.pad(1000000, "x");"#;

/// A Room, under a script whose `reconcile` has this body.
fn scripted(setup: &str, body: &str) -> Session {
    let mut session =
        session(&format!("{setup}\nsim operator install thermostat; kubectl apply -f thermostat-sample.yaml"));
    let script = format!("fn setup() {{ #{{ reconciles: \"Room\" }} }}\nfn reconcile(key) {{\n{body}\n}}\n{HELPERS}");
    session.desk.write("mine.rhai", &script);
    run(&mut session, "sim operator run mine.rhai");
    session
}

const HELPERS: &str = "
fn room(name) { #{ kind: \"Room\", metadata: #{ name: name }, spec: #{ target: 20 } } }
fn wrap() { loop { this = [this]; } }
fn ignore(a, b) {}";

/// Takes a step, and returns why its reconcile failed.
fn failure(session: &mut Session) -> Option<String> {
    assert!(session.sim.step(RunLimit::ANY));
    Some(session.sim.trace()?.run()?.error.as_ref()?.message.clone())
}

#[test]
fn each_way_to_spend_time_or_memory_meets_its_limit() {
    let cases = [
        ("try { loop {} } catch {}".into(), "300000 operations"),
        ("let a = [3, 1, 2]; a.sort(|x, y| { loop {} });".into(), "300000 operations"),
        (format!("{TEXT} loop {{ text.contains('y'); }}"), "100000000 items"),
        (
            format!("{TEXT} let all = []; for n in 0..9000 {{ let own = text + n; all.push(|| own); }}"),
            "100000000 items",
        ),
        (format!("{TEXT} loop {{ let own = text + 1; let keep = || own; }}"), "512 MiB"),
        (format!("{TEXT} let keys = #{{}}; for n in 0..9000 {{ keys[text + n] = 1; }}"), "100000000 items"),
        (format!("{TEXT} let a = []; a.pad(9000, Fn(\"ignore\").curry(text));"), "512 MiB"),
        (format!("{TEXT} let a = []; a.pad(9000, 0); a.for_each(Fn(\"ignore\").curry(text));"), "512 MiB"),
        (format!("{TEXT} loop {{ hash(text); }}"), "512 MiB"),
        ("loop { let a = []; a.pad(50000, 0); }".into(), "512 MiB"),
        ("let a = []; loop { a = [a]; }".into(), "100 deep"),
        ("let a = []; [1].map(|n| { loop { a = [a]; } });".into(), "100 deep"),
        ("let a = []; a.wrap();".into(), "100 deep"),
        ("let f = || 1; loop { let g = f; f = || g; }".into(), "100 deep, which keeps too much memory"),
        (format!("{TEXT} let f = || 1; loop {{ let t = text + 1; let g = f; f = || [g, t]; }}"), "100000000 items"),
        ("let m = #{}; m.f = || m; m.to_json()".into(), "100 deep"),
        ("loop { try { now(); } catch {} }".into(), "at most 2000 calls"),
    ];
    for (body, words) in cases {
        let why = failure(&mut scripted("", &body)).unwrap_or_default();
        assert!(why.contains(words), "{body}\n{why}");
    }
}

#[test]
fn the_limit_on_operations_is_exact() {
    const LAST_PASSING: usize = 149_997;
    let passes = |turns: usize| failure(&mut scripted("", &format!("for n in 0..{turns} {{ n; }}"))).is_none();
    assert_eq!([passes(LAST_PASSING), passes(LAST_PASSING + 1)], [true, false]);
}

#[test]
fn a_script_that_is_too_long_or_doubles_its_constants_is_refused() {
    let refusal = |source: &str| kubestep::operator::settings(source).unwrap_err().message;
    assert!(refusal(&"// a comment\n".repeat(100_000)).contains("limit of 1 MiB"));
    let doublings: String = (1..60).map(|n| format!("const A{n} = [A{0}, A{0}];", n - 1)).collect();
    assert!(refusal(&format!("fn setup() {{ const A0 = 1; {doublings} }}")).contains("50000 items"));
}

#[test]
fn honest_work_on_many_pods_stays_within_the_limits() {
    let body = r#"let pods = list("Pod"); let names = []; let pairs = 0;
        for at in 0..pods.len() {
            names.push(pods[at].metadata.name);
            pairs += pods.filter(|other| other.spec.nodeName == "node-1").len().sign();
        }
        names.sort(|a, b| if a < b { -1 } else { 1 });
        let padded = "a"; padded.pad(4, "xy"); padded.pad(9, "");
        let numbers = [3, 1, 2]; numbers.pad(4, 0);
        throw `${pairs} ${names[0] < names[1]} ${padded} ${numbers.order(|a, b| a > b)} ${#{ a: 1 }.to_json()}`;"#;
    let mut session = scripted("kubectl create deployment web --image=app:1 --replicas=60; sim settle", body);
    assert_eq!(failure(&mut session).unwrap(), r#"line 11: 60 true axyx [3, 2, 1, 0] {"a":1}"#);
}

#[test]
fn a_list_is_limited_in_what_it_returns_and_in_what_it_goes_through() {
    let pods = "sim nodes 12; kubectl create deployment web --image=app:1 --replicas=1200; sim settle";
    let cases =
        [("list(\"Pod\")", "a list grew past 8 MiB"), ("loop { list(\"Pod\", #{ a: \"b\" }); }", "2000000 objects")];
    for (body, words) in cases {
        let why = failure(&mut scripted(pods, body)).unwrap();
        assert!(why.contains(words), "{why}");
    }
}

#[test]
fn an_operator_that_breeds_its_own_kind_is_refused_by_name_even_if_it_catches_errors() {
    let mut session = scripted("", "for n in 0..500 { try { create(room(`${key.name}-${n}`)); } catch {} }");
    let why = (0..25).find_map(|_| failure(&mut session)).unwrap();
    assert!(why.ends_with("is forbidden: kubestep simulates at most 10,000 rooms"), "{why}");
    run(&mut session, "sim operator stop mine; kubectl delete room study; kubectl apply -f thermostat-sample.yaml");
}

#[test]
fn keys_of_deleted_objects_cannot_fill_a_queue() {
    let mut session = scripted("", "for n in 0..900 { delete(create(room(`${key.name}-${n}`))); }");
    let lengths = (0..23).map(|_| {
        assert_eq!(failure(&mut session), None);
        session.sim.world().worker("mine").unwrap().queue.len()
    });
    assert!((19_000..20_100).contains(&lengths.max().unwrap()));
}

#[test]
fn a_delay_of_zero_is_no_requeue_except_under_the_first_rules() {
    for (setup, body, timers) in [("", "0", 0), ("", "-5", 0), ("", "0.0001", 1), ("sim rules 1", "0", 1)] {
        let mut session = scripted(setup, &format!("requeue_after({body})"));
        assert_eq!(failure(&mut session), None);
        assert_eq!(session.sim.world().worker("mine").unwrap().timers.len(), timers, "{setup} {body}");
    }
}

fn config_map(name: usize, text: &Value) -> Value {
    let metadata = map! {"name": format!("c{name}"), "namespace": "default"};
    map! {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": map! {"text": text}}
}

/// The tests share it, so that they count gigabytes without using them.
fn mebibyte() -> Value {
    "x".repeat(1 << 20).into()
}

fn first_refusal(api: &mut ApiServer, kind: Kind, text: &Value) -> String {
    let refusal = (0..).find_map(|name| api.create(kind, config_map(name, text)).err());
    api.take_changes();
    refusal.unwrap().message
}

#[test]
fn objects_are_limited_by_kind_and_in_all() {
    let mut api = World::default().api;
    let kinds = [Kind::ConfigMap, Kind::Secret, Kind::Role, Kind::RoleBinding, Kind::Lease, Kind::LimitRange];
    let refusals = kinds.map(|kind| first_refusal(&mut api, kind, &Value::Null));
    assert!(refusals[0].ends_with("kubestep simulates at most 50,000 configmaps"), "{}", refusals[0]);
    assert!(refusals[5].ends_with("kubestep simulates at most 300,000 objects"), "{}", refusals[5]);
}

#[test]
fn a_cluster_that_is_full_takes_nothing_larger_until_something_goes() {
    let mut world = World::default();
    assert!(first_refusal(&mut world.api, Kind::ConfigMap, &mebibyte()).ends_with("at most 256 MiB of objects"));
    world.set_node_count(4);
    assert_eq!(world.store().nodes().len(), 3);
    let key = Key::new(Kind::ConfigMap, "default", "c0");
    let larger = world.api.get(&key).unwrap().with("data.more", "y");
    assert!(world.api.put(&key, &larger, Strictness::Strict).is_err());
    world.api.put(&key, &config_map(0, &"small".into()), Strictness::Strict).unwrap();
    world.api.create(Kind::ConfigMap, config_map(1000, &Value::Null)).unwrap();
}

#[test]
fn history_and_a_delayed_watch_let_go_of_large_old_versions() {
    let mut session = session("kubectl create configmap c0; sim delay job 1000h");
    let (key, text) = (Key::new(Kind::ConfigMap, "default", "c0"), mebibyte());
    for turn in 0..600 {
        let object = config_map(0, &text).with("data.turn", turn.to_string());
        session.sim.act("a write", |world| world.api.put(&key, &object, Strictness::Strict)).unwrap();
        assert!(session.sim.world().worker("job").unwrap().backlog() <= 256);
    }
    assert!((384..512).contains(&(session.sim.end() - session.sim.start())));
}

#[test]
fn a_delayed_watch_catches_up_when_it_is_too_many_changes_behind() {
    let mut session = session("kubectl create configmap c0; sim delay job 1000h");
    let key = Key::new(Kind::ConfigMap, "default", "c0");
    let mut backlog_after = |turns: std::ops::Range<i64>| {
        session
            .sim
            .act("writes", |world| turns.for_each(|turn| _ = world.api.update(&key, config_map(0, &turn.into()))));
        session.sim.world().worker("job").unwrap().backlog()
    };
    assert_eq!([backlog_after(0..50_000), backlog_after(50_000..50_001)], [50_000, 0]);
}

#[test]
fn the_events_of_the_oldest_objects_make_way() {
    let session = session("sim nodes 300");
    let (mut events, now) = (session.sim.world().api.events.clone(), session.sim.world().now());
    let (mut nodes, message) = (all(&session, Kind::Node), mebibyte());
    nodes.sort_by_key(|node| node.born());
    for node in &nodes {
        events.record(node, "test", Severity::Normal, "Said", message.str(), now);
    }
    assert_eq!(events.all(now).len(), 255);
    assert_eq!([&nodes[0], &nodes[299]].map(|node| events.about(node, now).len()), [0, 1]);
}
