//! Saved work, and the transcript and chart that can be exported of it.

use crate::support::Dice;
use kubestep::phrase::set_language;
use kubestep::shell::{Session, transcript};
use kubestep::workspace::examples::{EXAMPLES, Example};
use kubestep::workspace::saving::{self, Replay};
use kubestep::workspace::{Playground, chart};

const LINES: [&str; 16] = [
    "kubectl scale deployment web --replicas=5",
    "kubectl set image deployment/web nginx=nginx:1.91",
    "kubectl rollout undo deployment/web",
    "kubectl rollout restart deployment/web; kubectl rollout status deployment/web; kubectl label node node-1 a=b",
    "kubectl delete pods -l app=web",
    "kubectl drain node-2 --ignore-daemonsets && kubectl uncordon node-2",
    "kubectl get pods -w",
    "kubectl edit deployment web",
    "kubectl get replicasets",
    "sim settle",
    "sim wait 7s",
    "sim back 4; kubectl annotate deployment web note=$N --overwrite",
    "N=7",
    "kubectl create namespace other; kubectl config set-context --current --namespace=other",
    "kubectl config set-context --current --namespace=default",
    "echo '# more' >> web.yaml",
];

pub fn rolling_update() -> Playground {
    Playground::new(Example::named("rolling-update"))
}

pub fn reopened(playground: &Playground) -> Playground {
    Replay::new(&saving::encode(playground)).unwrap().run()
}

/// Whatever a user can do, in any order.
fn use_at_random(playground: &mut Playground, dice: &mut Dice) {
    match dice.below(12) {
        0..=2 => (0..dice.below(8)).for_each(|_| _ = playground.step()),
        3 => playground.back(),
        4 => playground.seek(dice.below(playground.session.sim.end() + 1)),
        5 | 6 => playground.submit(dice.pick(&LINES)),
        7 => playground.run(dice.pick(&LINES[..3])),
        8 => (0..dice.below(40)).for_each(|_| _ = playground.hurry()),
        9 => playground.interrupt(),
        _ => {
            let file = playground.file().unwrap().clone();
            let replicas = format!("replicas: {}", dice.below(4) + 1);
            let edited: Vec<String> = (file.text.lines())
                .map(|line| if line.starts_with("  replicas:") { format!("  {replicas}") } else { line.into() })
                .collect();
            playground.session.desk.write(&file.name, &edited.join("\n"));
            if dice.below(3) > 0 {
                playground.apply();
            }
        }
    }
}

#[test]
fn any_use_of_the_page_reopens_as_the_same_cluster_files_and_timeline() {
    for seed in 0..40 {
        let (mut playground, mut dice) = (rolling_update(), Dice(seed));
        (0..25).for_each(|_| use_at_random(&mut playground, &mut dice));
        let (ours, copy) = (&playground.session, reopened(&playground));
        let theirs = &copy.session;
        assert_eq!((theirs.sim.position(), theirs.sim.end()), (ours.sim.position(), ours.sim.end()), "seed {seed}");
        assert!(theirs.sim.world() == ours.sim.world(), "seed {seed}");
        let state = |session: &Session| {
            let mut files = session.desk.files.clone();
            files.sort_by_key(|file| file.name.clone());
            (files, session.desk.settings())
        };
        assert_eq!(state(theirs), state(ours), "seed {seed}");
        assert!(reopened(&copy).session.sim.world() == ours.sim.world(), "seed {seed}");
    }
}

#[test]
fn every_example_reopens_at_its_step_and_resets_to_its_opening() {
    for example in EXAMPLES {
        let mut playground = Playground::new(Some(example));
        let opening = playground.session.sim.world().clone();
        playground.step();
        let mut copy = reopened(&playground);
        assert!(copy.session.sim.world() == playground.session.sim.world(), "{}", example.id);
        copy.reset();
        assert!(*copy.session.sim.world() == opening && copy.example.unwrap().id == example.id, "{}", example.id);
    }
}

#[test]
fn a_future_that_was_replaced_is_not_saved_and_its_secret_goes_with_it() {
    let mut playground = rolling_update();
    assert!(!saving::holds_secret(&playground));
    playground.run("kubectl create secret generic db --from-literal=password=hunter2");
    playground.run("kubectl delete secret db");
    assert!(saving::holds_secret(&playground));
    playground.seek(playground.opening);
    playground.run("kubectl scale deployment web --replicas=1");
    assert!(!saving::holds_secret(&playground) && !saving::encode(&playground).contains("hunter2"));
}

#[test]
fn a_secret_in_a_file_that_was_never_applied_is_noticed() {
    for text in ["kind: Secret", "kind:   'Secret'", r#"{"kind": "Secret"}"#] {
        let mut playground = rolling_update();
        playground.add_file("secret.yaml", text);
        assert!(saving::holds_secret(&playground), "{text}");
    }
}

#[test]
fn work_of_format_1_opens_whole() {
    let mut playground = Replay::new(include_str!("../fixtures/work-1.kubestep.json")).unwrap().run();
    assert_eq!(playground.file().map(|file| (&*file.name, &*file.text)), Some(("笔记.yaml", "# 期望状态 <b>\n")));
    assert_eq!(playground.example.unwrap().id, "rolling-update");
    let pods =
        playground.exec("kubectl get pods --no-headers -o custom-columns=N:.metadata.name,I:.spec.containers[0].image");
    assert_eq!(pods.output, include_str!("../fixtures/work-1.pods.txt"));
}

#[test]
fn damaged_work_is_refused_with_its_cause() {
    let whole = saving::encode(&rolling_update());
    for (text, cause) in [
        (whole[..whole.len() / 2].to_string(), "cut short"),
        (whole.replace("\"version\":2", "\"version\":3"), "newer kubestep (format 3)"),
        (whole.replace("\"rules\":2", "\"rules\":3"), "newer kubestep (rules 3)"),
        (whole.replace("\"handOver\"", "\"handOvr\""), "of its log is damaged"),
        ("{\"kind\": \"Pod\"}".into(), "not kubestep's"),
    ] {
        let why = Replay::new(&text).err().unwrap().to_string();
        assert!(why.contains(cause), "{why}");
    }
}

#[test]
fn work_that_is_stopped_while_it_opens_still_has_its_last_files() {
    let mut playground = rolling_update();
    playground.add_file("late.yaml", "# mine");
    let mut replay = Replay::new(&saving::encode(&playground)).unwrap();
    (0..10).for_each(|_| _ = replay.advance());
    let stopped = replay.finish();
    assert!(stopped.session.sim.position() < playground.session.sim.position());
    assert_eq!(stopped.session.desk.files, playground.session.desk.files);
}

#[test]
fn the_exported_transcript_ends_at_the_same_cluster_in_any_language() {
    let mut playground = rolling_update();
    playground.step();
    playground.submit("kubectl rollout status deployment/web");
    (0..5).for_each(|_| _ = playground.step());
    playground.submit("sim step; kubectl scale deployment web --replicas=4");
    playground.back();
    set_language(include_str!("../../static/zh.txt"));
    let text = saving::transcript(&playground);
    set_language("");
    let mut session = Session::default();
    for entry in transcript::parse(&text) {
        assert_eq!(entry.replay(&mut session), entry);
    }
    assert!(session.sim.world().store() == playground.session.sim.world().store(), "{text}");
}

#[test]
fn the_exported_chart_has_a_colour_for_each_revision_and_both_bounds() {
    let mut playground = rolling_update();
    playground.run("sim settle");
    let svg = chart::chart(&playground.session.sim, None).unwrap().into_svg();
    for part in ["<title>Pods of web over time", "#2f6bdb", "#0b7d6c", "surge ceiling 4", "availability floor 3"] {
        assert!(svg.contains(part), "{part} is not in {svg}");
    }
}
