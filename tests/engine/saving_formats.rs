//! Fingerprints, rules, and the versions of saved work and transcripts.

use crate::command_line::{kubestep, save};
use crate::keeping::{editing, replicas};
use crate::reopening::{assert_reopens, assert_transcript_holds};
use crate::saving::{reopened, rolling_update};
use kubestep::phrase::set_language;
use kubestep::runtime::Rules;
use kubestep::shell::{Download, Session};
use kubestep::workspace::saving::{self, Replay};
use kubestep::workspace::{Line, Playground};

const PODS: &str = "kubectl get pods --no-headers -o custom-columns=N:.metadata.name,I:.spec.containers[0].image";
const WORK_1: &str = include_str!("../fixtures/work-1.kubestep.json");
const WORK_2: &str = include_str!("../fixtures/work-2.kubestep.json");
const TRANSCRIPT_2: &str = include_str!("../fixtures/transcript-2.txt");

fn step(playground: &mut Playground, presses: usize) {
    (0..presses).for_each(|_| _ = playground.step());
}

#[test]
fn a_command_that_retraced_a_future_which_was_later_replaced_reopens_at_the_same_step() {
    let mut playground = rolling_update();
    playground.run("sim settle");
    let settled = playground.session.sim.position();
    playground.run("kubectl scale deployment web --replicas=8");
    step(&mut playground, 5);
    playground.seek(settled - 6);
    playground.submit("sim step 20");
    playground.seek(settled);
    playground.submit("kubectl set image deployment/web nginx=nginx:1.29");
    step(&mut playground, 4);
    assert_reopens(&playground, &saving::encode(&playground), "retraced");
    assert_transcript_holds(&playground, "retraced");
}

#[test]
fn the_transcript_has_an_edit_that_was_saved_after_steps_and_the_rest_of_its_block() {
    let mut playground = editing("echo first\nkubectl edit deployment/web\necho last");
    step(&mut playground, 4);
    playground.apply();
    let text = assert_transcript_holds(&playground, "edited");
    assert!(text.contains("\nfirst\ndeployment.apps/web edited\nlast\n") && !text.contains("Conflict"), "{text}");
    assert_eq!(replicas(&mut playground), "5");
}

#[test]
fn the_transcript_does_not_run_what_ctrl_c_cancelled() {
    let mut playground = rolling_update();
    playground.submit("kubectl rollout status deployment/web\nkubectl delete deployment web");
    step(&mut playground, 3);
    playground.interrupt();
    let text = assert_transcript_holds(&playground, "cancelled");
    assert!(text.ends_with("[130]\n") && !text.contains("deleted"), "{text}");
}

#[test]
fn output_that_looks_like_a_comment_or_a_command_stays_output() {
    let mut playground = Playground::new(None);
    playground.submit("echo '> a'; echo '## b'; echo '$ c'; echo '> d'");
    assert!(assert_transcript_holds(&playground, "escaped").ends_with("\\> a\n\\## b\n\\$ c\n> d\n"));
}

#[test]
fn a_command_whose_download_failed_fails_again_when_the_work_is_reopened() {
    let mut playground = Playground::new(None);
    playground.run("sim operator install thermostat");
    assert_eq!(Download::withheld(|| playground.exec("sim operator run thermostat")).status, 1);
    assert_eq!(playground.exec("sim operator run thermostat").status, 0);
    assert_reopens(&playground, &saving::encode(&playground), "offline");
    assert_transcript_holds(&playground, "offline");
}

#[test]
fn a_replay_that_differs_names_the_command_and_keeps_every_file_and_command() {
    let mut playground = rolling_update();
    let lines =
        ["sim settle", "kubectl scale deployment web --replicas=5", "kubectl get pods > pods.txt", "sim settle"];
    lines.into_iter().for_each(|line| playground.run(line));
    playground.add_file("mine.yaml", "# mine");
    let mut opened = Replay::new(&saving::encode(&playground).replace("--replicas=5", "--replicas=4")).unwrap().run();

    assert!(opened.differs_from_saved());
    let notice = opened.notice.take().unwrap().to_string();
    assert!(notice.starts_with("From kubectl scale deployment web --replicas=4 on"), "{notice}");
    assert_eq!(opened.session.desk.files, playground.session.desk.files);
    assert_eq!(opened.terminal.iter().filter(|line| matches!(line, Line::Command(_))).count(), lines.len());
    let exported = reopened(&opened);
    assert!(!exported.differs_from_saved() && exported.history().len() == lines.len());
}

#[test]
fn an_edit_is_still_saved_in_a_replay_that_differs() {
    let mut playground = editing("kubectl label deployment web a=b\nkubectl edit deployment/web");
    playground.apply();
    let work = saving::encode(&playground).replace("a=b", "a=b; kubectl label deployment web c=d");
    let mut opened = Replay::new(&work).unwrap().run();
    assert!(opened.differs_from_saved() && opened.wait_mode().is_none());
    assert_eq!(replicas(&mut opened), "5");
}

#[test]
fn fingerprints_are_the_same_in_every_language() {
    let work = |catalogue| {
        set_language(catalogue);
        let mut playground = rolling_update();
        playground.run("sim step 9; sim image nginx:1.28 crash; sim wait 1m");
        saving::encode(&playground)
    };
    assert_eq!(work(include_str!("../../static/zh.txt")), work(""));
}

#[test]
fn the_rules_can_be_set_only_on_a_new_cluster_and_that_is_no_step() {
    let mut session = Session::default();
    assert_eq!(session.exec("sim rules; sim rules 1; sim rules").output, "2\n1\n");
    assert_eq!((session.sim.end(), session.exec("sim rules 3").status), (0, 1));
    session.exec("kubectl create namespace a");
    assert_eq!(["sim rules 1", "sim rules 2"].map(|line| session.exec(line).status), [0, 1]);
}

#[test]
fn work_of_version_1_keeps_its_rules_until_the_user_starts_again() {
    let old = Replay::new(WORK_1).unwrap().run();
    assert!(assert_transcript_holds(&old, "old").contains("$ sim rules 1\n"));
    let mut playground = reopened(&old);
    assert!(playground.session.sim.world() == old.session.sim.world() && playground.rules_offer().is_some());

    playground.adopt_latest_rules();
    assert_eq!(playground.session.sim.world().rules(), Rules::default());
    assert!(playground.rules_offer().is_none() && !playground.differs_from_saved());
    assert_eq!((playground.history(), &playground.session.desk.files), (old.history(), &old.session.desk.files));
    assert_eq!(replicas(&mut playground), "4");
    assert_reopens(&playground, &saving::encode(&playground), "adopted");

    playground.undo_reset();
    playground.reset();
    assert_eq!(playground.session.sim.world().rules(), Rules::AssumedImages);
}

#[test]
fn work_of_version_2_opens_whole() {
    let mut playground = Replay::new(WORK_2).unwrap().run();
    assert!(!playground.differs_from_saved());
    assert_eq!(playground.file().map(|file| (&*file.name, &*file.text)), Some(("笔记.yaml", "# 期望状态 <b>\r\n")));
    assert_eq!(playground.exec(PODS).output, include_str!("../fixtures/work-2.pods.txt"));
}

#[test]
fn work_with_running_containers_opens_whole() {
    let mut playground = Replay::new(include_str!("../fixtures/work-2-rules-2.kubestep.json")).unwrap().run();
    assert!(!playground.differs_from_saved());
    let state = playground.exec("kubectl get pods; sim traffic").output;
    for part in ["CrashLoopBackOff   4 ", "fetch-rbb2g", "web-55cbb9885c-sgpfd", "9300   9200   100"] {
        assert!(state.contains(part), "{part}: {state}");
    }
}

#[test]
fn a_transcript_of_format_2_holds_unless_its_cluster_differs_or_it_is_newer() {
    for (text, status) in [
        (TRANSCRIPT_2.into(), 0),
        (TRANSCRIPT_2.replace("containerPort: 80", "containerPort: 81"), 1),
        (TRANSCRIPT_2.replace("\"do\"", "\"od\""), 1),
        (TRANSCRIPT_2.replace("format 2", "format 3"), 2),
    ] {
        save("exported-2.txt", text.as_bytes());
        let (report, got) = kubestep(&["check", "exported-2.txt"], b"");
        assert_eq!(got, Some(status), "{report}");
    }
}
