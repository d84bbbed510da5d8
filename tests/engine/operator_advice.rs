//! What the terminal and the editor say about an operator's script before it runs.

use crate::browser::Tab;
use crate::support::{run, session};
use kubestep::shell::{File, Session};
use kubestep::workspace::Playground;
use kubestep::workspace::examples::Example;
use kubestep::workspace::page::{Action, Dialog, DialogAction, LayoutAction, Request};
use kubestep::workspace::panels::Panel;
use kubestep::workspace::review::review;
use kubestep::workspace::view::dialogs::DialogView;

const SCRIPT: &str = "// It owns \"Pod\".\nfn setup() {\n    #{\n        reconciles: \"Room\",\n        owns: [\"Pod\"],\n    }\n}\nfn reconcile(key) { done() }\n";

fn with_script(setup: &str, script: &str) -> Session {
    let mut session = session(&format!("{setup}\nsim operator install thermostat"));
    session.desk.write("mine.rhai", script);
    session
}

#[test]
fn each_mistake_in_setup_is_named_on_its_line_and_mended_where_that_is_certain() {
    let cases = [
        ("[\"Pod\"]", "\"Pod\"", 5, "owns is a list of kinds", true),
        ("[\"Pod\"]", "#{ kind: \"Pod\" }", 5, "owns is a list of kinds", false),
        ("[\"Pod\"]", "[\"pod\"]", 5, "Write \"Pod\".", true),
        ("[\"Pod\"]", "[\"pods\"]", 5, "Write \"Pod\".", true),
        ("\"Room\"", "\"rooms\"", 4, "Write \"Room\".", true),
        ("[\"Pod\"]", "[\"Deploymnet\"]", 5, "unless you meant Deployment", false),
        ("[\"Pod\"]", "[\"Certificate\"]", 5, "no kind Certificate yet", false),
        ("\"Room\"", "[\"Room\"]", 4, "names one kind", false),
        ("owns:", "own:", 5, "Did you mean owns?", false),
        ("owns: [\"Pod\"]", "watches: []", 5, "It has reconciles, owns, generation_changes_only.", false),
        ("owns: [\"Pod\"]", "generation_changes_only: \"true\"", 5, "must be true or false", false),
        ("reconcile(key)", "reconcile(name, namespace)", 8, "needs a function reconcile(key)", false),
        ("fn reconcile", "fn Reconcile", 0, "needs a function reconcile(key)", false),
        ("fn setup", "fn set_up", 0, "needs a function setup()", false),
        ("[\"Pod\"]", "list(\"Pod\")", 5, "setup cannot call list", false),
    ];
    for (right, wrong, line, advice, has_fix) in cases {
        let script = SCRIPT.replace(right, wrong);
        let mut session = with_script("", &script);
        let reply = session.exec("sim operator run mine");
        assert!(reply.status == 1 && reply.output.contains(advice), "{wrong}: {}", reply.output);
        assert!(!reply.output.contains("sim operator install") && session.sim.world().worker("mine").is_none());

        let found = review(session.sim.world(), &File { name: "mine.rhai".into(), text: script.as_str().into() }, "");
        let note = &found.first_error().unwrap().note;
        assert!(note.line == line && note.advice.to_string().contains(advice), "{wrong}: {note:?}");
        assert_eq!((!note.fix.is_empty()).then(|| note.applied_to(&script)), has_fix.then(|| SCRIPT.into()), "{wrong}");
    }
}

#[test]
fn a_kind_whose_definition_is_at_hand_gets_the_command_that_installs_it() {
    let reply = session("sim operator new demo.example.com v1 Note").exec("sim operator run note");
    assert!(reply.output.ends_with("hint: Apply its CRD first: sim operator install note.\n"), "{}", reply.output);
}

#[test]
fn a_kind_may_not_have_the_name_of_another() {
    for (kind, why) in [("Service", "already, in v1"), ("Room", "home.example.com/v1"), ("Kubelet", "built-in")] {
        let mut session = with_script("", SCRIPT);
        let files = session.desk.files.len();
        let reply = session.exec(&format!("sim operator new demo.example.com v1 {kind}"));
        assert!(reply.status == 1 && reply.output.contains(why), "{}", reply.output);
        assert_eq!(session.desk.files.len(), files);
    }
    let mut session = session("sim operator new demo.example.com v1 Shop");
    run(
        &mut session,
        "sed -i s/Shop/Service/ shop-crd.yaml; sed -i s/Shop/Service/ shop.rhai; sim operator install shop",
    );
    let reply = session.exec("sim operator run shop");
    assert!(reply.status == 1 && reply.output.contains("both services and shops.demo.example.com"), "{}", reply.output);
}

#[test]
fn under_the_first_rules_what_ran_still_runs_with_a_hint() {
    let mut session = with_script("sim rules 1", &SCRIPT.replace("[\"Pod\"]", "\"Pod\""));
    assert!(run(&mut session, "sim operator run mine").starts_with("hint: line 5: owns is a list"));
    assert!(run(&mut session, "sim operator new demo.example.com v1 Service").contains("hint: The cluster has"));
    assert!(session.sim.world().worker("mine").is_some() && session.desk.file("service.rhai").is_some());
}

#[test]
fn the_editor_says_whether_its_script_is_the_one_that_runs() {
    let mut playground = Playground::new(Example::named("thermostat"));
    let verdict = |playground: &mut Playground| {
        playground.refresh_review();
        (playground.review().effects[0].to_string(), playground.review().changes_anything)
    };
    let running = ("This script is running. Run starts it again.".to_string(), false);
    assert_eq!(verdict(&mut playground), running);
    let edited = playground.file().unwrap().text.replace("(60)", "(30)");
    playground.session.desk.write("thermostat.rhai", &edited);
    assert!(matches!(verdict(&mut playground), (words, true) if words.starts_with("Your changes are not running")));
    playground.apply();
    assert_eq!(verdict(&mut playground), running);
    playground.run("sim operator stop thermostat");
    assert_eq!(verdict(&mut playground).0, "Starts this reconciler for Room.");
}

#[test]
fn new_operator_answers_in_its_dialog_and_then_in_the_terminal_or_in_a_notice() {
    let create = |tab: &mut Tab, kind: &str| {
        tab.send(Action::Dialog(DialogAction::Open(Dialog::NewOperator)));
        tab.send(Action::Dialog(DialogAction::CreateOperator(["a.example.com", "v1", kind].map(String::from).into())));
        tab.settle();
        if let DialogView::NewOperator(why) = DialogView::of(&tab.state) {
            why.map(|why| why.to_string())
        } else {
            None
        }
    };
    let mut tab = Tab::blank();
    tab.send(Action::Layout(LayoutAction::BringUp(Panel::Events)));
    assert!(create(&mut tab, "Service").unwrap().contains("has the kind Service already"));
    assert_eq!(create(&mut tab, "Shop"), None);
    assert!(tab.state.shows(Panel::Terminal) && tab.notice().is_empty());
    assert!(create(&mut tab, "Shop").unwrap().starts_with("shop.rhai exists already"));
    tab.send(Action::Layout(LayoutAction::ChoosePanels("editor picture".into())));
    assert_eq!(create(&mut tab, "Cafe"), None);
    assert!(tab.notice().contains("Apply cafe-crd.yaml, run cafe.rhai"), "{}", tab.notice());
}

#[test]
fn the_editor_translates_the_comments_of_a_bundled_script_and_leaves_the_file_as_it_is() {
    let mut tab = Tab::blank();
    tab.open(Request::example("thermostat"));
    let english = tab.editor.take().unwrap();
    tab.send(Action::SetLanguage(include_str!("../../static/zh.txt").into()));
    let chinese = tab.editor.take().unwrap();
    assert!(english.glosses.is_empty() && english.text == chinese.text);
    assert_eq!((chinese.glosses.len(), &chinese.glosses[0]), (2, &(1, "一个不涉及 Pod 的控制循环。".into())));
}
