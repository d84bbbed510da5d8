//! Waiting for the interpreter or the field descriptions changes when things happen, and never what happens.

use crate::browser::Tab;
use kubestep::shell::Download;
use kubestep::workspace::Line;
use kubestep::workspace::page::{Action, EditorAction, LessonAction, Request, TerminalAction, TransportAction};
use kubestep::workspace::view::header::NoticesView;

const START_THERMOSTAT: &str = "sim operator install thermostat; sim operator run thermostat";

fn without_downloads() -> Tab {
    let mut tab = Tab::blank();
    tab.has_downloads = false;
    tab
}

/// Does the same in a tab that has the downloads and in one that must wait for `download`, and compares the two.
#[track_caller]
fn comes_to_the_same(download: Download, script: impl Fn(&mut Tab)) {
    let (mut ready, mut waiting) = (Tab::blank(), without_downloads());
    script(&mut ready);
    script(&mut waiting);
    assert_eq!((&ready.fetching[..], &waiting.fetching[..]), (&[][..], &[download][..]));
    assert!(Download::withheld(|| NoticesView::of(&waiting.state)).download.is_some());
    waiting.has_downloads = true;
    waiting.end_downloads();
    ready.settle();
    let [expected, got] = [&ready, &waiting].map(|tab| &tab.state.playground);
    assert!(got.session.sim.world() == expected.session.sim.world());
    assert_eq!(waiting.state.snapshot().work, ready.state.snapshot().work);
    assert_eq!(scrollback(&waiting), scrollback(&ready));
    assert_eq!((&waiting.replies, &waiting.opened, waiting.notice()), (&ready.replies, &ready.opened, ready.notice()));
}

fn scrollback(tab: &Tab) -> String {
    let lines = tab.state.playground.terminal.iter().map(|line| match line {
        Line::Command(command) => format!("$ {command}\n"),
        Line::InContainer { prompt, line } => format!("{prompt} {line}\n"),
        Line::Output(_, text) => text.to_string(),
    });
    lines.collect()
}

#[test]
fn a_command_that_only_mentions_them_fetches_nothing() {
    let mut tab = without_downloads();
    tab.enter("kubectl create configmap operator --from-literal=explain=1; sim operator install thermostat");
    assert_eq!(tab.exec("kubectl get configmap operator -o name").output, "configmap/operator\n");
    assert_eq!(tab.fetching, []);
}

#[test]
fn a_command_that_hides_its_need_waits_all_the_same() {
    comes_to_the_same(Download::Interpreter, |tab| {
        tab.enter("sim oper''ator install thermostat; A=oper; sim ${A}ator run thermostat");
    });
}

#[test]
fn commands_buttons_and_edits_queue_behind_it_in_order() {
    comes_to_the_same(Download::Interpreter, |tab| {
        tab.enter(&format!("{START_THERMOSTAT}; kubectl apply -f thermostat-sample.yaml"));
        tab.send(Action::Transport(TransportAction::Step));
        tab.enter("sim wait 5s");
        tab.start_exec("kubectl get rooms -o yaml");
        tab.settle();
        tab.send(Action::Editor(EditorAction::Write { name: "note.txt".into(), text: "later".into() }));
        tab.enter("cat note.txt; sim operator stop thermostat");
    });
}

#[test]
fn explain_waits_in_a_pipe_and_in_an_exec_call() {
    comes_to_the_same(Download::Descriptions, |tab| {
        tab.start_exec("echo first; kubectl explain deploy.spec.paused | grep -c Indicates; echo last");
        tab.start_exec("echo next");
    });
}

#[test]
fn examples_lessons_embeds_and_saved_work_wait() {
    let mut author = Tab::blank();
    author.enter(&format!("{START_THERMOSTAT}; kubectl apply -f thermostat-sample.yaml; kubectl get rooms -w"));
    author.send(Action::Transport(TransportAction::Step));
    author.exec("sim operator run thermostat; sim wait 3s");
    for request in [
        Request::example("thermostat"),
        Request::lesson_text(&format!("# Title\n\n## Part\n\n```sh setup\n{START_THERMOSTAT}\n```\n")),
        Request { setup: Some(START_THERMOSTAT.into()), step: Some("2".into()), ..Request::default() },
        Request::work(&author.state.snapshot().work),
    ] {
        comes_to_the_same(Download::Interpreter, |tab| {
            tab.open(request.clone());
            tab.start_exec("sim queues");
        });
    }
}

#[test]
fn a_later_part_of_a_lesson_waits() {
    let lesson = format!("# Title\n\n## One\n\nWords.\n\n## Two\n\n```sh setup\n{START_THERMOSTAT}\n```\n");
    comes_to_the_same(Download::Interpreter, |tab| {
        tab.open(Request::lesson_text(&lesson));
        assert_eq!(tab.fetching, []);
        tab.send(Action::Lesson(LessonAction::TurnTo(1)));
    });
}

#[test]
fn a_failed_download_says_so_and_is_tried_again_at_the_next_use() {
    let mut tab = without_downloads();
    tab.enter(START_THERMOSTAT);
    tab.enter("echo after");
    tab.end_downloads();
    let printed = scrollback(&tab);
    assert!(printed.contains("could not be fetched") && printed.ends_with("after\n"), "{printed}");
    assert_eq!(tab.fetching, []);

    tab.enter("sim operator run thermostat");
    assert_eq!(tab.fetching, [Download::Interpreter]);
    tab.has_downloads = true;
    tab.end_downloads();
    assert!(tab.exec("sim queues").output.contains("thermostat"));
}

#[test]
fn work_that_cannot_have_its_interpreter_is_not_opened() {
    let mut tab = without_downloads();
    tab.exec("echo mine > note.txt");
    tab.open(Request::example("thermostat"));
    tab.end_downloads();
    assert_eq!(tab.opened, [false]);
    assert!(tab.notice().contains("could not be fetched"), "{}", tab.notice());
    assert_eq!(tab.exec("cat note.txt").output, "mine\n");
}

#[test]
fn ctrl_c_ends_the_wait_and_lets_the_queue_go_on() {
    let mut tab = without_downloads();
    tab.enter(&format!("{START_THERMOSTAT}; touch never"));
    tab.enter("echo next");
    tab.send(Action::Terminal(TerminalAction::Cancel));
    tab.settle();
    assert!(scrollback(&tab).ends_with("^C\n$ echo next\nnext\n"), "{}", scrollback(&tab));
    tab.has_downloads = true;
    tab.end_downloads();
    assert!(!tab.exec("sim queues").output.contains("thermostat"));
    assert!(tab.state.playground.session.desk.file("never").is_none());
}

#[test]
fn jq_keeps_its_input_while_it_waits_and_a_lesson_whose_checks_use_it_waits_to_open() {
    comes_to_the_same(Download::Jq, |tab| tab.enter("seq 2 | jq '. + 1' | xargs -I N kubectl create configmap cN"));
    comes_to_the_same(Download::Jq, |tab| tab.enter("watch 'kubectl get ns -o json | jq .kind'"));
    let lesson = Request::lesson_text(&std::fs::read_to_string("lessons/en/healing.md").unwrap());
    let mut learner = Tab::blank();
    learner.open(lesson.clone());
    for request in [lesson, Request::work(&learner.state.snapshot().work)] {
        comes_to_the_same(Download::Jq, |tab| tab.open(request.clone()));
    }
}
