//! Every lesson and example, played in Chinese. Only names, and the output of real programs, stay English.

use crate::support::{run, session};
use fancy_regex::Regex;
use kubestep::operator::{BUNDLED, scaffold};
use kubestep::phrase::{Phrase, Piece, entries, set_language};
use kubestep::shell::{Session, Stream};
use kubestep::sim::describe_wake;
use kubestep::workspace::examples::EXAMPLES;
use kubestep::workspace::lesson::markdown::{self, Form, Node};
use kubestep::workspace::lesson::{COURSE, LessonProgress};
use kubestep::workspace::{Line, Playground};
use std::collections::BTreeSet;

const CATALOGUE: &str = include_str!("../../static/zh.txt");
const MOST_PRESSES: usize = 60;
/// One that is no part of a name such as `web-0`, `nginx:1.27` or `maxSurge`.
const WORD: &str = r"(?<![A-Za-z0-9_./:=-])[a-z]{2,}(?![A-Za-z0-9_/=-]|[.:][a-z0-9])";

/// Gathers the English that a reader of Chinese would meet.
struct Reader {
    word: Regex,
    /// The words that the catalogue itself keeps, such as `kubelet`.
    terms: BTreeSet<String>,
    english: BTreeSet<String>,
}

impl Reader {
    fn new() -> Reader {
        set_language(CATALOGUE);
        let mut reader = Reader { word: Regex::new(WORD).unwrap(), terms: BTreeSet::new(), english: BTreeSet::new() };
        let values_and_code = Regex::new(r"\{\w+\}|`[^`]*`").unwrap();
        let translations = entries(CATALOGUE).into_iter().map(|(_, chinese)| chinese);
        reader.terms = translations.flat_map(|text| reader.words(&values_and_code.replace_all(&text, " "))).collect();
        reader
    }

    fn words(&self, text: &str) -> Vec<String> {
        self.word.find_iter(text).map(|found| found.unwrap().as_str().into()).collect()
    }

    fn read(&mut self, phrase: &Phrase) {
        let is_english = |piece: &Piece| matches!(piece, Piece::Words(text) if self.words(text).iter().any(|it| !self.terms.contains(it)));
        if phrase.pieces().iter().any(is_english) {
            self.english.insert(phrase.to_string());
        }
    }

    /// In plain text a name looks like a word, so each line that has words must also have Chinese.
    fn read_lines(&mut self, text: &str) {
        let english: Vec<_> = text.lines().filter(|line| line.is_ascii() && self.words(line).len() > 1).collect();
        self.english.extend(english.into_iter().map(String::from));
    }

    fn read_prose(&mut self, node: &Node) {
        match &node.form {
            Form::Fence(_) | Form::FrontMatter | Form::Element("code") => {}
            Form::Text(text) if self.words(text).windows(3).any(|words| text.contains(&words.join(" "))) => {
                self.english.insert(text.clone());
            }
            _ => node.children.iter().for_each(|child| self.read_prose(child)),
        }
    }

    fn read_steps(&mut self, session: &Session, first: usize) {
        let mut sim = session.sim.clone();
        for position in first..=session.sim.position() {
            sim.seek(position);
            let Some((trace, run)) = sim.trace().and_then(|trace| Some((trace, trace.run()?))) else { continue };
            let story = &run.story;
            let told = [trace.actor(), trace.headline(), describe_wake(&run.item)];
            let lines = [&told[..], &story.actual, &story.desired, &story.reasoning, &story.deeds];
            lines.into_iter().flatten().for_each(|line| self.read(line));
        }
    }

    fn read_work(&mut self, playground: &mut Playground) {
        self.read_steps(&playground.session, playground.opening);
        playground.refresh_review();
        let review = playground.review();
        let advice = review.findings.iter().map(|finding| &finding.note.advice);
        advice.chain(&review.effects).chain(&playground.notice).for_each(|phrase| self.read(phrase));
        for line in &playground.terminal {
            if let Line::Output(Stream::Hint, hint) = line {
                self.read_lines(hint);
            }
        }
    }

    #[track_caller]
    fn met_no_english(self) {
        assert_eq!(self.english, BTreeSet::new());
    }
}

#[test]
fn english_is_noticed_and_names_are_not() {
    let mut reader = Reader::new();
    reader.read(&Phrase::verbatim("kubelet 在 node-1 上启动了 nginx:1.27，maxSurge 为 1。"));
    assert!(reader.english.is_empty());
    reader.read(&Phrase::verbatim("4 too warm"));
    reader.read_lines("hint: Stop it now.");
    markdown::parse("先 press the button 再看 `kubectl get pods`").iter().for_each(|node| reader.read_prose(node));
    assert_eq!(reader.english.len(), 3);
}

#[test]
fn every_lesson_is_chinese_from_start_to_end() {
    let mut reader = Reader::new();
    for (id, _) in COURSE {
        let text = std::fs::read_to_string(format!("lessons/zh/{id}.md")).unwrap();
        markdown::parse(&text).iter().for_each(|node| reader.read_prose(node));
        let study = LessonProgress::new(id, &text).unwrap();
        let (lesson, mut playground) = (study.lesson.clone(), Playground::studying(study));
        for (index, part) in lesson.parts.iter().enumerate() {
            playground.turn_to(index);
            for task in &part.tasks {
                playground.answer(task.answer);
                playground.show_solution();
            }
            assert!(playground.study.as_ref().unwrap().task().is_none(), "{id}: {}", part.title);
            reader.read_work(&mut playground);
        }
    }
    reader.met_no_english();
}

#[test]
fn every_example_is_chinese() {
    let mut reader = Reader::new();
    for example in EXAMPLES {
        let mut playground = Playground::new(Some(example));
        (0..MOST_PRESSES).for_each(|_| _ = playground.step());
        reader.read_work(&mut playground);
    }
    reader.met_no_english();
}

#[test]
fn the_bundled_scripts_are_chinese_also_when_things_change_and_go() {
    let mut reader = Reader::new();
    for name in BUNDLED.map(|bundle| bundle.name).into_iter().chain(["shop"]) {
        let sample = format!("{name}-sample.yaml");
        let session = session(&format!(
            "sim operator new demo.example.com v1 Shop; sim operator install {name}; sim operator run {name}
            kubectl apply -f {sample}; sim wait 6m
            sed -i -e s/1.27/1.28/ -e 's/replicas: 3/replicas: 2/' {sample}; kubectl apply -f {sample}; sim wait 2m
            kubectl delete -f {sample} --wait=false; sim wait 2m"
        ));
        reader.read_steps(&session, 0);
    }
    reader.met_no_english();
}

#[test]
fn every_comment_of_the_bundled_scripts_has_a_translation() {
    let translated: BTreeSet<String> = entries(CATALOGUE).into_iter().map(|(english, _)| english).collect();
    for [(_, script), ..] in BUNDLED.map(|bundle| bundle.files()).into_iter().chain([scaffold("a.b", "v1", "Shop")]) {
        for comment in script.lines().filter_map(|line| line.trim().strip_prefix("// ")) {
            assert!(translated.contains(comment), "{comment}");
        }
    }
}

#[test]
fn kubesteps_own_commands_answer_in_chinese() {
    let mut reader = Reader::new();
    let mut session = Session::default();
    for line in [
        "help",
        "sim help",
        "sim stepp",
        "sim step many",
        "sim wait long",
        "sim pause nobody",
        "sim node",
        "sim skip",
        "sim operator",
        "sim operator new a b c",
        "sim operator new demo.example.com v1 Service",
        "sim operator new demo.example.com v1 Shop",
        "sim operator new demo.example.com v1 Shop",
        "sim operator run Shop",
        "sim operator stop shop",
    ] {
        reader.read_lines(&session.exec(line).output);
    }
    reader.met_no_english();
}

#[test]
fn a_scripts_failure_is_told_in_chinese_while_the_script_hears_english() {
    let mut reader = Reader::new();
    let stepped = |body: &str| {
        let mut session = session("sim operator install thermostat; kubectl apply -f thermostat-sample.yaml");
        let script = format!("fn setup() {{ #{{ reconciles: \"Room\" }} }}\nfn reconcile(key) {{ {body} }}");
        session.desk.write("mine.rhai", &script);
        run(&mut session, "sim operator run mine; sim step");
        session.sim.trace().unwrap().clone()
    };
    for body in ["loop {}", "reconcile(key)", "sleep(1)", "done(1)", "loop { now(); }", "list(\"Absent\")"] {
        let headline = stepped(body).headline();
        let has_quotation = |piece: &Piece| matches!(piece, Piece::Code(code) if code.contains(' '));
        assert!(
            headline.to_string().contains("脚本出错") && !headline.pieces().iter().any(has_quotation),
            "{headline}"
        );
        reader.read(&headline);
    }
    reader.met_no_english();
    let caught = stepped("try { done(1) } catch (error) { throw `caught: ${error.message}` }").headline();
    assert!(caught.to_string().ends_with("caught: done cannot take these arguments"), "{caught}");
}
