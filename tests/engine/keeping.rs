//! No action destroys what a user typed.

use crate::lessons::FIXTURE;
use crate::reopening::assert_reopens;
use crate::saving::{reopened, rolling_update};
use kubestep::shell::WaitMode;
use kubestep::workspace::lesson::LessonProgress;
use kubestep::workspace::saving::{self, FileKind, identify};
use kubestep::workspace::{Line, Playground};

fn text(playground: &Playground, name: &str) -> String {
    playground.session.desk.read(name).unwrap_or_default().to_string()
}

fn replace_in(playground: &mut Playground, name: &str, old: &str, new: &str) {
    let edited = text(playground, name).replace(old, new);
    playground.session.desk.write(name, &edited);
}

/// `kubectl edit` waits, and its file asks for five replicas.
pub fn editing(line: &str) -> Playground {
    let mut playground = rolling_update();
    playground.submit(line);
    replace_in(&mut playground, "edit-web.yaml", "\n  replicas: 3\n  rev", "\n  replicas: 5\n  rev");
    playground
}

pub fn replicas(playground: &mut Playground) -> String {
    playground.exec("kubectl get deployment web -o jsonpath={.spec.replicas}").output
}

fn edited_lesson() -> Playground {
    let mut playground = Playground::studying(LessonProgress::new("", FIXTURE).unwrap());
    playground.turn_to(1);
    replace_in(&mut playground, "web.yaml", "kind:", "# mine\nkind:");
    playground
}

#[test]
fn an_edit_goes_on_waiting_through_other_commands_back_and_a_reload() {
    let mut playground = editing("kubectl edit deployment/web; echo after");
    playground.submit("kubectl get pods");
    playground.submit("kubectl get pods -w");
    playground.submit("sim settle");
    while playground.hurry() {}
    playground.back();
    for mut playground in [reopened(&playground), playground] {
        assert_eq!(playground.wait_mode(), Some(WaitMode::Editing));
        playground.apply();
        assert!(matches!(playground.terminal.last(), Some(Line::Output(_, text)) if text.ends_with("edited\nafter\n")));
        assert_eq!((replicas(&mut playground).as_str(), playground.wait_mode()), ("5", None));
    }
}

#[test]
fn edits_are_kept_in_a_tab_when_their_command_is_stopped_or_run_again() {
    let undone_reset = |playground: &mut Playground| {
        playground.reset();
        playground.undo_reset();
    };
    type Way<'a> = &'a dyn Fn(&mut Playground);
    let ways: [(Way, &str); 4] = [
        (&Playground::interrupt, "edit-web.yaml"),
        (&undone_reset, "edit-web.yaml"),
        (&|playground| playground.submit("kubectl edit deployment/web"), "edit-web-2.yaml"),
        (&|playground| _ = playground.exec("kubectl edit deployment/web"), "edit-web-2.yaml"),
    ];
    for (way, name) in ways {
        let mut playground = editing("kubectl edit deployment/web");
        way(&mut playground);
        assert!(text(&playground, name).contains("replicas: 5"), "{name}");
        assert_reopens(&playground, &saving::encode(&playground), name);
    }
}

#[test]
fn an_edit_that_is_stopped_with_no_change_leaves_no_tab() {
    let mut playground = rolling_update();
    playground.submit("kubectl edit deployment/web");
    playground.interrupt();
    assert_eq!(playground.session.desk.files.len(), 1);
}

#[test]
fn a_lessons_previous_and_next_keep_edits_also_across_a_reload() {
    let mut playground = edited_lesson();
    playground.turn_to(0);
    assert!(!text(&playground, "web.yaml").contains("# mine") && playground.has_own_work());
    for mut playground in [reopened(&playground), playground] {
        playground.turn_to(1);
        assert!(text(&playground, "web.yaml").contains("# mine"));
    }
}

#[test]
fn undoing_a_turn_of_the_page_keeps_the_edits_of_both_parts() {
    let mut playground = edited_lesson();
    playground.turn_to(0);
    playground.add_file("first.yaml", "# also mine");
    playground.undo_reset();
    assert!(text(&playground, "web.yaml").contains("# mine"));
    playground.turn_to(0);
    assert_eq!(text(&playground, "first.yaml"), "# also mine");
}

#[test]
fn leaving_a_lesson_brings_the_edits_of_its_other_parts_along() {
    let mut playground = edited_lesson();
    playground.turn_to(0);
    playground.leave_lesson();
    assert!(playground.study.is_none() && text(&playground, "web-2.yaml").contains("# mine"));
}

#[test]
fn show_me_keeps_the_attempt_that_its_solution_overwrites() {
    let lesson = FIXTURE.replace("--replicas=4", "--replicas=4; echo '# theirs' > web.yaml");
    for (attempt, tabs) in [("kind:", 1), ("# mine\nkind:", 2)] {
        let mut playground = Playground::studying(LessonProgress::new("", &lesson).unwrap());
        replace_in(&mut playground, "web.yaml", "kind:", attempt);
        playground.show_solution();
        let files = &playground.session.desk.files;
        assert_eq!((files.len(), &*files[0].text), (tabs, "# theirs\n"));
        assert!(files[1..].iter().all(|copy| copy.text.contains(attempt)));
    }
}

#[test]
fn work_whose_lesson_cannot_be_fetched_must_not_be_saved_over_the_original() {
    let study = LessonProgress::new("pause", include_str!("../../lessons/en/pause.md")).unwrap();
    let opened = reopened(&Playground::studying(study));
    assert!(opened.study.is_none() && opened.differs_from_saved());
}

#[test]
fn every_closed_tab_can_be_reopened() {
    let mut playground = Playground::new(None);
    ["a.yaml", "b.yaml"].into_iter().for_each(|name| playground.add_file(name, "# mine"));
    ["a.yaml", "b.yaml", "app.yaml"].into_iter().for_each(|name| playground.close_file(name));
    for name in ["b.yaml", "a.yaml"] {
        playground.reopen_file();
        assert_eq!(text(&playground, name), "# mine");
    }
    assert!(playground.closed_file.is_none());
}

#[test]
fn reset_in_a_lesson_is_saved_apart_from_the_edits_that_it_drops() {
    let mut playground = edited_lesson();
    let serial = playground.serial;
    playground.reset();
    assert!(!text(&playground, "web.yaml").contains("# mine") && playground.serial != serial);
}

#[test]
fn undo_reset_survives_further_resets_and_untouched_examples() {
    for mut playground in [rolling_update(), edited_lesson()] {
        playground.add_file("mine.yaml", "# mine");
        playground.reset();
        playground.reset();
        playground.open(None);
        playground.undo_reset();
        assert_eq!(text(&playground, "mine.yaml"), "# mine");
    }
}

#[test]
fn reset_in_an_embed_returns_to_the_authors_step() {
    for mut authors in [rolling_update(), edited_lesson()] {
        authors.run("kubectl scale deployment web --replicas=6");
        (0..3).for_each(|_| _ = authors.step());
        let mut embed = reopened(&authors);
        embed.pin_start();
        for _ in 0..2 {
            embed.run("kubectl delete deployment web; rm web.yaml");
            embed.reset();
            assert!(embed.session.sim.world() == authors.session.sim.world());
            assert_eq!(embed.session.desk.files, authors.session.desk.files);
            assert_eq!(embed.study.is_some(), authors.study.is_some());
        }
    }
}

#[test]
fn the_history_after_a_reload_has_the_users_lines_and_not_the_set_ups() {
    let mut playground = rolling_update();
    ["kubectl get pods -w", "echo a", "echo a", " ", "clear"].into_iter().for_each(|line| playground.submit(line));
    assert_eq!(reopened(&playground).history(), ["kubectl get pods -w".into(), "echo a".into(), "clear".into()]);
}

#[test]
fn a_secret_is_noticed_however_it_came_into_the_work() {
    for (line, is_secret) in [
        ("kubectl create secret -n default generic db --from-literal=a=b; kubectl delete secret db", true),
        ("S=secret; kubectl create $S generic db --from-literal=a=b; kubectl delete $S db", true),
        ("kubectl create secret -n absent generic db --from-literal=a=b", true),
        (r#"echo "{\"kind\": \"Secret\"}" > /dev/null"#, true),
        ("kubectl get secrets; kubectl create configmap secret-generic", false),
        ("echo 'kind: SecretStore' > store.yaml", false),
    ] {
        let mut playground = rolling_update();
        playground.submit(line);
        assert_eq!(saving::holds_secret(&playground), is_secret, "{line}");
        assert_eq!(saving::holds_secret(&reopened(&playground)), is_secret, "{line}");
    }
}

#[test]
fn a_file_is_opened_as_what_it_is_and_a_wrong_choice_is_named() {
    use FileKind::{Lesson, Tab, Work};
    let work = saving::encode(&rolling_update());
    let pretty = format!("\u{feff}{:#}", serde_json::from_str::<serde_json::Value>(&work).unwrap());
    let manifest = r#"{"apiVersion": "v1", "kind": "ConfigMap", "data": {"kubestep":"work"}}"#;
    let transcript = saving::transcript(&rolling_update());
    for (name, text, wanted, expected) in [
        ("a.json", &*pretty, None, Ok(Work)),
        ("a.json", &work[..200], Some(Work), Ok(Work)),
        ("a.json", manifest, None, Ok(Tab)),
        ("A.MD", "", None, Ok(Lesson)),
        ("a.txt", FIXTURE, None, Ok(Lesson)),
        ("a.txt", "# A comment", None, Ok(Tab)),
        ("a.yaml", "apiVersion: v1", Some(Work), Ok(Tab)),
        ("a.yaml", "apiVersion: v1", Some(Lesson), Ok(Tab)),
        ("a.md", FIXTURE, Some(Work), Ok(Lesson)),
        ("a.json", &work, Some(Lesson), Ok(Work)),
        ("a.txt", &transcript, Some(Work), Err("is a transcript")),
        ("a.txt", "Hello", Some(Work), Err("not kubestep's saved work")),
    ] {
        match (identify(name, text, wanted), expected) {
            (Err(why), Err(words)) => assert!(why.to_string().contains(words), "{why}"),
            (found, _) => assert_eq!(found.ok(), expected.ok(), "{name}: {text}"),
        }
    }
}
