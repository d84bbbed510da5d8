//! The page's `update`, with no browser.

use crate::browser::Tab;
use kubestep::api::{Key, Kind};
use kubestep::shell::{File, WaitMode};
use kubestep::workspace::page::{
    Action, Control, EditorAction, LayoutAction, LessonAction, Menu, Options, Request, RequestedFile, TerminalAction,
    Timer, TransportAction,
};
use kubestep::workspace::panels::Panel;
use kubestep::workspace::saving::FileKind;
use kubestep::workspace::view::header::{HeaderView, NoticesView};
use kubestep::workspace::view::picture::PictureView;
use kubestep::workspace::{Line, Pane};

const LONG: &str = "kubectl create cronjob tick --image=a --schedule='* * * * *'; sim wait 8000h";

fn first_screen() -> Tab {
    Tab::new(&Options::default())
}

fn press(tab: &mut Tab, action: TransportAction) {
    tab.send(Action::Transport(action));
}

fn web() -> Key {
    Key::new(Kind::Deployment, "default", "web")
}

#[test]
fn three_clicks_on_the_same_button_add_three_replicas() {
    let mut tab = first_screen();
    let picture = PictureView::of(&tab.state.playground);
    let (_, replicas, up) = picture.cards[0].controls.scale.as_ref().unwrap();
    assert_eq!((*replicas, up.command.as_deref()), (3, Some("kubectl scale deployment/web --replicas=4")));
    for expected in ["4", "5", "6"] {
        tab.send(Action::Control(up.control.clone()));
        assert_eq!(tab.exec("kubectl get deployment web -o jsonpath={.spec.replicas}").output, expected);
    }
}

#[test]
fn a_switch_goes_by_the_present_state_and_a_control_of_a_deleted_object_does_nothing() {
    let mut tab = first_screen();
    for expected in ["true", ""] {
        tab.send(Action::Control(Control::TogglePaused(web())));
        assert_eq!(tab.exec("kubectl get deployment web -o jsonpath={.spec.paused}").output, expected);
    }
    tab.exec("kubectl delete deployment web");
    let before = tab.position();
    tab.send(Action::Control(Control::Scale(web(), 1)));
    assert_eq!(tab.position(), before);
}

#[test]
fn a_view_model_changes_only_with_what_it_shows() {
    let mut tab = first_screen();
    let before = PictureView::of(&tab.state.playground);
    tab.send(Action::Editor(EditorAction::Write { name: "".into(), text: "# typing".into() }));
    assert!(PictureView::of(&tab.state.playground) == before);
    press(&mut tab, TransportAction::Step);
    assert!(PictureView::of(&tab.state.playground) != before);
}

#[test]
fn exec_calls_are_answered_in_order_and_a_click_does_not_cut_in() {
    let mut tab = first_screen();
    let calls = ["sim settle", "kubectl get deployment web -o jsonpath={.status.updatedReplicas}"];
    let calls = calls.map(|line| tab.start_exec(line));
    tab.send(Action::Control(Control::Scale(web(), 1)));
    assert_eq!(tab.replies, []);
    tab.settle();
    assert_eq!(tab.replies.iter().map(|(call, _)| *call).collect::<Vec<_>>(), calls);
    assert_eq!(tab.replies[1].1.output, "3");
    assert_eq!(tab.exec("kubectl get deployment web -o jsonpath={.spec.replicas}").output, "4");
}

#[test]
fn a_long_call_shows_its_progress_and_is_ended_by_stop_or_by_other_work() {
    for ending in [Action::Stop, Action::Open(Request::example("job"), None), Action::Transport(TransportAction::Reset)]
    {
        let mut tab = Tab::blank();
        tab.start_exec(LONG);
        assert!(tab.fire(Timer::Slice) && tab.fire(Timer::Slice));
        assert_eq!(NoticesView::of(&tab.state).long_run.map(|run| run.position), Some(tab.position()));
        tab.send(ending);
        tab.settle();
        assert_eq!(tab.replies[0].1.status, 130);
        assert_eq!(NoticesView::of(&tab.state).long_run, None);
    }
}

#[test]
fn play_has_one_timer_waits_off_screen_and_ends_by_itself() {
    let mut tab = first_screen();
    for _ in 0..3 {
        press(&mut tab, TransportAction::TogglePlay);
    }
    assert_eq!(tab.timers, [Timer::Play]);
    tab.send(Action::Layout(LayoutAction::SetOnScreen(false)));
    let paused = tab.position();
    assert!(tab.fire(Timer::Play) && !tab.fire(Timer::Play));
    assert_eq!(tab.position(), paused);
    tab.send(Action::Layout(LayoutAction::SetOnScreen(true)));
    while tab.fire(Timer::Play) {}
    assert!(!tab.state.playground.is_playing && !tab.state.playground.has_story_left());
}

#[test]
fn what_cannot_be_opened_leaves_the_work_and_says_why() {
    let mut tab = Tab::blank();
    tab.exec("echo mine > note.txt");
    for (request, words) in [
        (Request::example("absent"), "There is no example absent"),
        (Request::lesson("absent"), "This lesson could not be opened. There is no lesson absent"),
        (Request::lesson("https://example.com/absent"), "This lesson could not be opened."),
        (Request::work("{"), "This work could not be opened. It is damaged"),
    ] {
        tab.open(request);
        assert_eq!(tab.opened.pop(), Some(false));
        assert!(tab.notice().starts_with(words), "{}", tab.notice());
        assert_eq!(tab.exec("cat note.txt").output, "mine\n");
    }
}

#[test]
fn an_embed_is_set_up_reports_each_step_and_resets_to_its_start() {
    let mut tab = Tab::new(&Options { is_blank: true, is_embedded: true, ..Options::default() });
    let file =
        RequestedFile { name: "app.yaml".into(), text: include_str!("../../src/workspace/examples/web.yaml").into() };
    tab.open(Request { files: Some(vec![file]), step: Some("2".into()), is_first: true, ..Request::default() });
    let start = tab.position();
    assert!(start > 2 && tab.state.shows(Panel::Explanation) && !tab.state.shows(Panel::Editor));
    tab.steps.clear();
    tab.exec("sim settle");
    assert!(tab.steps.iter().map(|step| step.position).eq(start + 1..=tab.position()));
    press(&mut tab, TransportAction::Reset);
    assert_eq!((tab.position(), tab.steps.last().unwrap().position), (start, start));
}

#[test]
fn a_lesson_goes_on_where_it_was_left_and_the_menu_shows_how_far() {
    let mut tab = Tab::blank();
    tab.open(Request::lesson("control-loop"));
    while let Some(study) = tab.state.playground.study.clone().filter(|study| study.task().is_some()) {
        tab.send(Action::Lesson(LessonAction::Answer { task: study.solved, choice: 0 }));
        tab.send(Action::Lesson(LessonAction::ShowSolution));
    }
    tab.send(Action::Lesson(LessonAction::TurnTo(1)));
    tab.open(Request::example("job"));
    tab.send(Action::Layout(LayoutAction::ToggleMenu(Menu::Lessons)));
    assert!(HeaderView::of(&tab.state).course[0].progress.as_ref().unwrap().to_string().starts_with("1 of "));
    tab.open(Request::lesson("control-loop"));
    assert_eq!(tab.state.playground.study.as_ref().unwrap().part, 1);
}

#[test]
fn the_prompt_continues_an_open_quote_and_recalls_commands_also_after_a_reload() {
    let mut tab = first_screen();
    tab.enter("echo 'one");
    assert_eq!(tab.prompt, "echo 'one\n");
    for line in ["kubectl get pods", "echo two", "echo two", "clear", ""] {
        tab.enter(line);
    }
    let reloaded = tab.reloaded();
    for mut tab in [tab, reloaded] {
        tab.prompt = "draft".into();
        let (earlier, later) = (TerminalAction::Earlier as fn(String) -> _, TerminalAction::Later as fn(String) -> _);
        let recalled = [earlier, earlier, earlier, earlier, later, later, later].map(|key| {
            tab.send(Action::Terminal(key(tab.prompt.clone())));
            tab.prompt.clone()
        });
        assert_eq!(
            recalled,
            ["clear", "echo two", "kubectl get pods", "kubectl get pods", "echo two", "clear", "draft"]
        );
    }
}

#[test]
fn a_double_click_on_reset_can_be_undone() {
    for request in [Request::example("rolling-update"), Request::lesson("healing")] {
        let mut tab = Tab::blank();
        tab.open(request);
        tab.exec("echo mine > note.txt; kubectl create namespace mine");
        for action in [TransportAction::Reset, TransportAction::Reset, TransportAction::UndoReset] {
            press(&mut tab, action);
        }
        assert_eq!(tab.exec("cat note.txt; kubectl get namespace mine -o name").output, "mine\nnamespace/mine\n");
    }
}

#[test]
fn the_editor_is_told_when_a_file_of_the_same_name_is_another_works() {
    let mut tab = first_screen();
    let first = tab.editor.take().unwrap();
    tab.open(Request::example("rolling-update"));
    let second = tab.editor.take().unwrap();
    assert!(first.name == second.name && first.text == second.text && first.work != second.work);
}

#[test]
fn a_file_opens_as_what_it_is() {
    let mut author = Tab::blank();
    author.exec("echo theirs > note.txt");
    let work: serde_json::Value = serde_json::from_str(&author.state.snapshot().work).unwrap();
    let pretty = File { name: "saved.json".into(), text: serde_json::to_string_pretty(&work).unwrap().into() };
    let manifest = File { name: "pod.yaml".into(), text: "apiVersion: v1\nkind: Pod\n".into() };
    let mut tab = Tab::blank();
    tab.send(Action::OpenFile(pretty, None));
    tab.settle();
    assert_eq!(tab.exec("cat note.txt").output, "theirs\n");
    tab.send(Action::OpenFile(manifest.clone(), Some(FileKind::Work)));
    assert_eq!((tab.state.playground.file(), tab.notice()), (Some(&manifest), String::new()));
}

#[test]
fn a_replay_that_differs_says_so_and_does_not_count_as_opened() {
    let mut author = Tab::blank();
    author.exec("kubectl create deployment web --image=nginx --replicas=2");
    author.exec("sim settle");
    let mut tab = Tab::blank();
    tab.open(Request::work(&author.state.snapshot().work.replace("--replicas=2", "--replicas=3")));
    assert_eq!(tab.opened, [false]);
    assert!(tab.notice().contains("--replicas=3"), "{}", tab.notice());
}

#[test]
fn an_embed_of_saved_work_resets_to_its_authors_step() {
    let mut author = first_screen();
    author.exec("kubectl scale deployment web --replicas=5; sim step 7");
    let mut tab = Tab::new(&Options { is_blank: true, is_embedded: true, ..Options::default() });
    tab.open(Request { is_first: true, ..Request::work(&author.state.snapshot().work) });
    tab.exec("sim settle");
    press(&mut tab, TransportAction::Reset);
    assert!(tab.state.playground.session.sim.world() == author.state.playground.session.sim.world());
}

fn printed(tab: &Tab, pane: Pane) -> String {
    let lines = tab.state.playground.scrollback(pane).iter();
    lines.filter_map(|line| if let Line::Output(_, text) = line { Some(&**text) } else { None }).collect()
}

#[test]
fn a_watch_in_the_second_terminal_sees_what_the_first_does_also_after_a_reload() {
    let mut tab = first_screen();
    tab.send(TerminalAction::Enter("kubectl get deployments -w".into()).in_pane(Pane::Second));
    tab.enter("kubectl scale deployment web --replicas=5; sim settle");
    for tab in [&tab, &tab.reloaded()] {
        assert!(printed(tab, Pane::Second).contains("5/5") && !printed(tab, Pane::First).contains("5/5"));
        assert_eq!(tab.state.playground.wait_mode_in(Pane::Second), Some(WaitMode::Watching));
    }
    crate::reopening::assert_transcript_holds(&tab.state.playground, "two-terminals");
}

#[test]
fn a_command_typed_while_saved_work_opens_runs_in_that_work() {
    let work = first_screen().state.snapshot().work;
    let mut tab = Tab::blank();
    tab.send(Action::Open(Request { is_first: true, ..Request::work(&work) }, None));
    tab.enter("kubectl scale deployment web --replicas=6");
    assert_eq!(tab.exec("kubectl get deployment web -o jsonpath={.spec.replicas}").output, "6");
}

#[test]
fn a_watch_lists_every_write_of_a_hurried_command_in_order() {
    let mut tab = first_screen();
    tab.enter("sim settle");
    tab.send(TerminalAction::Enter("kubectl get pods --watch-only --output-watch-events".into()).in_pane(Pane::Second));
    tab.enter("kubectl run brief --image=nginx; sim settle; kubectl delete pod brief --wait=false; sim settle");
    let text = printed(&tab, Pane::Second);
    let cells = |row: &str| row.split_whitespace().take(4).collect::<Vec<_>>().join(" ").replace(" brief", "");
    let mut rows: Vec<String> = text.lines().skip(1).map(cells).collect();
    rows.dedup();
    let life = [
        "ADDED 0/1 Pending",
        "MODIFIED 0/1 Pending",
        "MODIFIED 0/1 ContainerCreating",
        "MODIFIED 1/1 Running",
        "MODIFIED 1/1 Terminating",
    ];
    assert_eq!(rows[..5], life, "{text}");
    assert!(rows.last().unwrap().starts_with("DELETED"), "{text}");
}

#[test]
fn ctrl_c_ends_the_loop_of_kubectl_run_and_removes_its_pod() {
    let mut tab = first_screen();
    tab.enter("sim settle");
    let line = "kubectl run -it --rm load --image=busybox --restart=Never -- sh -c 'while sleep 30; do echo x; done'";
    tab.send(TerminalAction::Enter(line.into()).in_pane(Pane::Second));
    tab.enter("sim wait 40s");
    tab.send(TerminalAction::Interrupt.in_pane(Pane::Second));
    assert!(printed(&tab, Pane::Second).contains("pod \"load\" deleted"), "{}", printed(&tab, Pane::Second));
    tab.enter("sim settle");
    assert!(tab.exec("kubectl get pod load").output.contains("NotFound"));
    crate::reopening::assert_transcript_holds(&tab.state.playground, "interrupted-run");
}

#[test]
fn a_command_typed_right_after_exit_does_not_keep_the_pod() {
    let mut tab = first_screen();
    tab.exec("kubectl run -it --rm box --image=busybox -- sh");
    tab.enter("exit");
    tab.enter("sim wait 1m");
    assert!(tab.exec("kubectl get pod box").output.contains("NotFound"));
}

#[test]
fn step_stops_at_each_longer_wait_of_a_crash_loop() {
    let mut tab = Tab::blank();
    tab.exec("kubectl run app --image=busybox -- sh -c 'sleep 2; exit 1'");
    let mut story = String::new();
    for _ in 0..30 {
        tab.send(Action::Transport(TransportAction::Step));
        story += &tab.state.playground.session.sim.trace().unwrap().headline().to_string();
    }
    for wait in ["in 10s", "in 20s", "in 40s", "in 80s"] {
        assert!(story.contains(wait), "{wait}: {story}");
    }
}

#[test]
fn ctrl_c_from_elsewhere_stops_a_watch_and_spares_an_edit() {
    let mut tab = first_screen();
    tab.enter("kubectl edit deployment web");
    tab.send(TerminalAction::Enter("kubectl get pods -w".into()).in_pane(Pane::Second));
    (0..2).for_each(|_| tab.send(Action::Terminal(TerminalAction::InterruptAny)));
    let modes = [Pane::First, Pane::Second].map(|pane| tab.state.playground.wait_mode_in(pane));
    assert_eq!(modes, [Some(WaitMode::Editing), None]);
}

#[test]
fn presenter_mode_calls_up_one_panel_at_a_time_and_escape_undoes_one_thing_at_a_time() {
    let mut tab = Tab::new(&Options { is_presenting: true, ..Options::default() });
    let shown = |tab: &Tab| [Panel::Editor, Panel::Terminal, Panel::Chart].map(|panel| tab.state.shows(panel));
    assert_eq!(shown(&tab), [false; 3]);
    for (action, expected) in [
        (LayoutAction::BringUp(Panel::Editor), [true, false, false]),
        (LayoutAction::BringUp(Panel::Editor), [false; 3]),
        (LayoutAction::BringUp(Panel::Terminal), [false, true, false]),
        (LayoutAction::Escape, [false; 3]),
        (LayoutAction::Escape, [true; 3]),
    ] {
        tab.send(Action::Layout(action));
        assert_eq!(shown(&tab), expected);
    }
}

#[test]
fn in_an_embed_an_edit_brings_up_the_editor_or_ends_for_lack_of_one() {
    let mut tab = Tab::new(&Options { is_embedded: true, ..Options::default() });
    let edit = Action::Terminal(TerminalAction::Enter("kubectl edit namespace default".into()));
    tab.send(Action::Layout(LayoutAction::BringUp(Panel::Terminal)));
    tab.send(edit.clone());
    assert!(tab.state.shows(Panel::Editor));
    tab.send(Action::Terminal(TerminalAction::Interrupt));
    assert!(tab.state.shows(Panel::Terminal));
    tab.send(Action::Layout(LayoutAction::ChoosePanels("picture terminal".into())));
    tab.send(edit);
    assert_eq!(tab.state.playground.wait_mode(), None);
}

#[test]
fn the_images_tab_counts_only_what_the_user_has_overridden() {
    use kubestep::workspace::panels::Panel;
    use kubestep::workspace::view::dock::DockView;
    let faults =
        |tab: &Tab| DockView::of(&tab.state).tabs?.iter().find(|it| it.panel == Panel::Images).map(|it| it.faults);
    let mut tab = Tab::blank();
    assert_eq!(faults(&tab), Some(0));
    tab.exec("sim image app:2 crash");
    assert_eq!(faults(&tab), Some(1));
}
