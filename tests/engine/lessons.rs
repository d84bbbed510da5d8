//! The course, and the format that it is written in.

use kubestep::phrase::set_language;
use kubestep::workspace::Playground;
use kubestep::workspace::lesson::markdown::{self, Form, Node};
use kubestep::workspace::lesson::{COURSE, Lesson, LessonProgress};
use kubestep::workspace::saving::{self, Replay};

pub const FIXTURE: &str = include_str!("../fixtures/lesson-1.md");

fn text_of(language: &str, id: &str) -> String {
    std::fs::read_to_string(format!("lessons/{language}/{id}.md")).unwrap()
}

fn verdict(text: &str) -> Result<usize, String> {
    let verified = LessonProgress::new("", text).and_then(|study| Playground::studying(study).verify_lesson());
    verified.map_err(|why| why.to_string())
}

fn studying() -> Playground {
    Playground::studying(LessonProgress::new("", FIXTURE).unwrap())
}

fn solved(playground: &mut Playground) -> usize {
    playground.follow_lesson();
    playground.study.as_ref().unwrap().solved
}

#[test]
fn every_goal_of_the_course_is_unmet_before_its_solution_and_met_after_it() {
    assert_eq!(std::fs::read_dir("lessons/en").unwrap().count(), COURSE.len());
    for (id, _) in COURSE {
        assert!(verdict(&text_of("en", id)).unwrap_or_else(|why| panic!("{id}: {why}")) >= 3, "{id}");
    }
}

#[test]
fn each_chinese_lesson_does_what_the_english_one_does_and_both_have_the_menus_title() {
    let workings = |lesson: &Lesson| {
        let tasks = lesson.parts.iter().flat_map(|part| &part.tasks);
        let tasks = tasks.map(|it| {
            format!("{:?}", (&it.check, &it.solution, &it.view, it.answer, it.choices.len(), it.hints.len()))
        });
        let parts = lesson
            .parts
            .iter()
            .map(|it| format!("{:?}", (&it.files, &it.setup, &it.view, it.is_fresh, it.tasks.len())));
        parts.chain(tasks).collect::<Vec<_>>()
    };
    for (id, title) in COURSE {
        let [english, chinese] =
            [("en", ""), ("zh", include_str!("../../static/zh.txt"))].map(|(language, catalogue)| {
                set_language(catalogue);
                let lesson = Lesson::parse(&text_of(language, id)).unwrap();
                assert_eq!(lesson.title, title().to_string());
                lesson
            });
        assert_eq!(workings(&chinese), workings(&english), "{id}");
    }
}

#[test]
fn a_lesson_of_format_1_plays_whole_also_as_windows_saves_it() {
    assert_eq!(verdict(FIXTURE), Ok(3));
    assert_eq!(verdict(&format!("\u{feff}{}", FIXTURE.replace('\n', "\r\n"))), Ok(3));
}

#[test]
fn carriage_returns_end_lines_and_non_breaking_spaces_are_spaces() {
    assert_eq!(verdict(&FIXTURE.replace('\n', "\r")), Ok(3));
    assert_eq!(verdict(&FIXTURE.replace(' ', "\u{a0}")), Ok(3));
}

#[test]
fn a_lesson_runs_under_the_rules_of_its_format() {
    for (front_matter, rules) in [("", "1\n"), ("kubestep: 1\n", "1\n"), ("kubestep: 2\n", "2\n")] {
        let text = FIXTURE.replace("kubestep: 1\n", front_matter);
        let mut playground = Playground::studying(LessonProgress::new("", &text).unwrap());
        playground.turn_to(2);
        assert_eq!(playground.exec("sim rules").output, rules);
        assert!(playground.rules_offer().is_none());
    }
}

#[test]
fn a_state_from_before_the_part_began_meets_no_check() {
    let text = FIXTURE.replace("{.items[0].spec.replicas}\n3", "{.items[0].spec.replicas}\n2");
    let mut playground = Playground::studying(LessonProgress::new("", &text).unwrap());
    playground.turn_to(1);
    playground.answer(0);
    for position in (0..playground.opening).rev().chain([playground.opening]) {
        playground.seek(position);
        assert_eq!(solved(&mut playground), 0, "at {position}");
    }
    playground.seek(playground.opening - 5);
    playground.run("kubectl scale deployment web --replicas=2; sim step 2");
    (0..10).for_each(|_| _ = playground.step());
    assert_eq!(solved(&mut playground), 1);
}

#[test]
fn going_back_solves_no_task_of_the_course() {
    for (id, _) in COURSE {
        let study = LessonProgress::new(id, &text_of("en", id)).unwrap();
        let (lesson, mut playground) = (study.lesson.clone(), Playground::studying(study));
        for (index, part) in lesson.parts.iter().enumerate() {
            let Some(task) = part.tasks.first().filter(|task| !task.check.is_empty()) else { continue };
            playground.turn_to(index);
            playground.answer(task.answer);
            for position in (0..playground.opening).rev().take(40) {
                playground.seek(position);
                assert_eq!(solved(&mut playground), 0, "{id}, {}, at {position}", part.title);
            }
        }
    }
}

#[test]
fn progress_stays_with_its_part_when_another_is_put_before_it() {
    let mut playground = studying();
    playground.show_solution();
    playground.turn_to(1);
    let progress = playground.study.as_ref().unwrap().progress();
    let longer = FIXTURE.replace("## One number", "## Welcome\n\nHello.\n\n## One number");
    let mut study = LessonProgress::new("", &longer).unwrap();
    study.recall(&progress);
    assert_eq!((study.part, study.done), (2, vec![1]));

    playground.clear_lesson_progress();
    let study = playground.study.unwrap();
    assert_eq!((study.part, study.done), (0, vec![]));
}

#[test]
fn show_me_tells_a_learner_who_did_something_else_to_reset() {
    let mut playground = studying();
    playground.run("kubectl delete deployment web");
    playground.show_solution();
    assert!(playground.notice.take().unwrap().to_string().contains("Press Reset"));
    playground.reset();
    playground.seek(0);
    playground.show_solution();
    assert!(playground.notice.is_none() && solved(&mut playground) == 1);
}

#[test]
fn undo_reset_brings_a_lesson_back_in_the_present_language() {
    let mut playground = Playground::studying(LessonProgress::new("pause", &text_of("en", "pause")).unwrap());
    playground.turn_to(1);
    playground.run("kubectl get pods");
    playground.reset();
    let chinese = text_of("zh", "pause");
    playground.translate_lesson("pause", &chinese).unwrap();
    playground.undo_reset();
    let study = playground.study.unwrap();
    assert_eq!((&study.lesson.title, study.part), (&Lesson::parse(&chinese).unwrap().title, 1));
}

#[test]
fn the_lesson_in_the_manual_plays() {
    let manual = std::fs::read_to_string("docs/lessons.md").unwrap();
    assert_eq!(verdict(manual.split("````").nth(1).unwrap().trim_start_matches("markdown\n")), Ok(2));
}

#[test]
fn a_goal_is_met_whichever_way_the_learner_gets_there() {
    let by_editor = |playground: &mut Playground| {
        let text = playground.file().unwrap().text.replace("replicas: 2", "replicas: 4");
        playground.session.desk.write("web.yaml", &text);
        playground.apply();
        while playground.step() {}
    };
    let passing_through = |playground: &mut Playground| {
        playground.run("kubectl patch deploy web -p '{\"spec\":{\"replicas\":6}}'; sim settle")
    };
    for way in [&by_editor as &dyn Fn(&mut Playground), &passing_through] {
        let mut playground = studying();
        assert_eq!(solved(&mut playground), 0);
        way(&mut playground);
        assert_eq!(solved(&mut playground), 1);
    }
}

#[test]
fn a_question_waits_for_both_the_answer_and_the_step() {
    for answers_first in [true, false] {
        let mut playground = studying();
        playground.turn_to(1);
        for is_answering in [answers_first, !answers_first] {
            assert_eq!(solved(&mut playground), 0);
            if is_answering { playground.answer(1) } else { _ = playground.step() }
        }
        assert_eq!(solved(&mut playground), 1);
    }
}

#[test]
fn saved_work_brings_back_its_own_lesson_at_the_same_task() {
    let mut playground = studying();
    playground.show_solution();
    playground.turn_to(1);
    playground.answer(1);
    playground.show_solution();
    let study = Replay::new(&saving::encode(&playground)).unwrap().run().study.unwrap();
    assert_eq!((study.part, study.solved, study.done, study.answers), (1, 1, vec![0], vec![Some(1), None]));
}

#[test]
fn an_authors_mistake_is_named_with_its_line() {
    for (right, wrong, line_of, cause) in [
        ("--replicas=4", "--replicas=3", "### Get four", "does not meet the check"),
        ("--replicas=4", "--replica=4", "### Get four", "unknown flag"),
        ("readyReplicas}\n4", "readyReplicas}\n2", "### Get four", "met before the solution"),
        (
            "sim settle",
            "kubectl create cronjob a --image=a --schedule=@hourly; sim wait 8000h",
            "kubectl create cronjob",
            "too long",
        ),
        ("apply -f web.yaml", "apply -f absent.yaml", "kubectl apply", "failed"),
        ("lines: 5-6", "lines: 5-60", "### Get four", "web.yaml ends at 10"),
        ("highlight: figures", "highlight: chart", "### Get four", "needs the panel chart"),
        (" controls terminal", "", "### Get four", "needs steps"),
        ("```console check", "```check", "```check", "Put a language before check"),
        ("sh solution", "solution", "```solution", "Put a language before solution"),
        ("highlight: figures", "highlight: numbers", "```yaml settings", "highlight cannot be numbers"),
        ("sh solution", "sh solutions", "```sh solutions", "but not solutions"),
        ("- [x] The R", "- [ ] The R", "- [ ] The R", "one [x]"),
        ("kubestep: 1", "kubestep: 3", "---", "formats 1 and 2, not 3"),
    ] {
        let text = FIXTURE.replacen(right, wrong, 1);
        let line = text.lines().position(|line| line.starts_with(line_of)).unwrap() + 1;
        let why = verdict(&text).unwrap_err();
        assert!(why.starts_with(&format!("Line {line}: ")) && why.contains(cause), "{why}");
    }
}

#[test]
fn markup_is_text_and_only_web_addresses_are_links() {
    fn links(nodes: &[Node]) -> Vec<String> {
        let own = |node: &Node| if let Form::Link(address) = &node.form { Some(address.clone()) } else { None };
        nodes.iter().flat_map(|node| own(node).into_iter().chain(links(&node.children))).collect()
    }
    let blocks =
        markdown::parse("<script>a()</script>\n\n<!-- note -->\n\n[a](javascript:a()) <b>b</b> [c](https://c.example)");
    assert_eq!(blocks.iter().map(Node::text).collect::<Vec<_>>(), ["<script>a()</script>\n", "a <b>b</b> c"]);
    assert_eq!(links(&blocks), ["https://c.example"]);
}
