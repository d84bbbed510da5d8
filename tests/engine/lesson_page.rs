//! A lesson on the page: while it comes, in another language, and where the terminal is out of sight.

use crate::browser::Tab;
use crate::lessons::FIXTURE;
use kubestep::workspace::page::{Action, EditorAction, LessonAction, Request, TerminalAction, TransportAction};
use kubestep::workspace::view::header::NoticesView;
use kubestep::workspace::view::lesson::LessonView;

const ADDRESS: &str = "https://example.com/slow.md";

#[test]
fn a_slow_lesson_is_announced_and_opens_only_if_the_user_has_waited_for_it() {
    let cases = [
        (Action::Transport(TransportAction::Step), true),
        (Action::Stop, false),
        (Action::Editor(EditorAction::Write { name: "".into(), text: "# mine".into() }), false),
        (Action::Terminal(TerminalAction::Run("kubectl create namespace mine".into())), false),
    ];
    for (meanwhile, opens) in cases {
        let mut tab = Tab::blank();
        tab.is_lesson_slow = true;
        tab.open(Request::lesson(ADDRESS));
        assert_eq!(NoticesView::of(&tab.state).download.unwrap().to_string(), "Loading the lesson…");
        tab.send(meanwhile);
        tab.send(Action::Lesson(LessonAction::Fetched(ADDRESS.into(), Ok(FIXTURE.into()))));
        tab.settle();
        assert_eq!((tab.state.playground.study.is_some(), &tab.opened[..]), (opens, &[opens][..]));
        assert_eq!(tab.notice().starts_with("This lesson could not be opened. You "), !opens, "{}", tab.notice());
        assert_eq!(NoticesView::of(&tab.state).download, None);
    }
}

#[test]
fn a_lesson_that_an_example_has_replaced_comes_back_in_the_present_language() {
    let mut tab = Tab::blank();
    tab.open(Request::lesson("control-loop"));
    tab.exec("echo mine > note.txt");
    tab.open(Request::example("job"));
    tab.language = "zh";
    tab.send(Action::SetLanguage(include_str!("../../static/zh.txt").into()));
    tab.send(Action::Transport(TransportAction::UndoReset));
    assert_eq!(tab.state.playground.study.as_ref().unwrap().lesson.title, "控制循环");
}

#[test]
fn the_block_that_was_run_last_has_its_output() {
    let mut tab = Tab::blank();
    tab.open(Request::lesson_text(FIXTURE));
    let blocks = ["$ kubectl get deployments -o name\n", "sim settle\nsim wait 1s\n"];
    let mut outputs_after = |block: &str| {
        tab.send(Action::Lesson(LessonAction::Run(block.into())));
        tab.settle();
        let last_run = LessonView::of(&tab.state).unwrap().last_run.unwrap();
        blocks.map(|each| last_run.output_of(each))
    };
    assert_eq!(outputs_after(blocks[0]), [Some("deployment.apps/web".into()), None]);
    assert_eq!(outputs_after(blocks[1]), [None, Some("Done. It printed nothing.".into())]);
}
