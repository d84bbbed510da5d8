//! What must hold of each parser for any text, besides that it does not panic. The tests use these checks too.

use kubestep::api::cron::Schedule;
use kubestep::api::{Duration, Selector, Time};
use kubestep::shell::{Execution, Reply, Session, complete, quote, what_is_missing};
use kubestep::value::jsonpath::{Path, Template};
use kubestep::value::quantity::Quantity;
use kubestep::value::{Value, json, yaml};
use kubestep::workspace::lesson::{Lesson, LessonProgress};
use kubestep::workspace::saving::{self, Replay};

pub type Check = fn(&str);

/// Each has examples in `seeds/NAME.txt`, parted by blank lines.
pub const ALL: [(&str, Check); 14] = [
    ("arithmetic", arithmetic),
    ("awk", awk),
    ("cron", cron),
    ("jq", jq),
    ("jsonpath", jsonpath),
    ("lesson", lesson),
    ("link", link),
    ("printf", printf),
    ("quantity", quantity),
    ("sed", sed),
    ("selector", selector),
    ("shell", shell),
    ("test", test),
    ("yaml", yaml),
];

const DOCUMENT: &str = r#"{"kind":"List","items":[
    {"metadata":{"name":"a","labels":{"x.y/z":"é"}},"spec":{"replicas":9223372036854775807,"ports":[80,443]}},
    {"metadata":{"name":"b"},"spec":{"replicas":-1.5,"paused":true,"ports":[],"image":null}}]}"#;

thread_local! {
    static CLUSTER: Session = {
        let mut session = Session::default();
        session.exec("kubectl create deployment web --image=app:1 --replicas=2; sim settle");
        session.desk.write("list.json", DOCUMENT);
        session
    };
}

/// Its output and status, if it ends within a few turns. A program may rightly loop for ever.
fn briefly(line: &str) -> Option<Reply> {
    let (mut session, mut execution) = (CLUSTER.with(Session::clone), Execution::new(line));
    session.desk.write("table", "NAME N\nweb 3\n\ndb é中 10\nweb -4.5e1");
    let status = execution.poll(&mut session)?;
    Some(execution.into_reply(status))
}

fn arithmetic(text: &str) {
    let Some(reply) = briefly(&format!("E={}; echo $((E))", quote(text))) else { return };
    assert!(reply.status != 0 || reply.output.trim_end().parse::<i64>().is_ok(), "{reply:?}");
}

fn awk(text: &str) {
    briefly(&format!("awk -- {} table", quote(text)));
}

fn printf(text: &str) {
    let Some(reply) = briefly(&format!("printf -- {} é中 -7 3.5 '' 2", quote(text))) else { return };
    assert!(text.contains(['%', '\\', '\r']) || reply.output == text);
}

fn sed(text: &str) {
    for flags in ["-e", "-nEe"] {
        briefly(&format!("sed {flags} {} table", quote(text)));
    }
}

fn test(text: &str) {
    let words: Vec<String> = text.split(' ').map(quote).collect();
    let [plain, bracketed] =
        ["test {}", "[ {} ]"].map(|form| briefly(&form.replace("{}", &words.join(" "))).unwrap().status);
    assert!(plain <= 2 && plain == bracketed);
}

fn cron(text: &str) {
    let Ok(schedule) = Schedule::parse(text) else { return };
    let Some(first) = schedule.next(Time::START) else { return };
    assert!(first > Time::START && schedule.next(first).is_none_or(|second| second > first));
    if matches!(schedule, Schedule::Fields { .. }) {
        assert_eq!(schedule.next(first + Duration(-1)), Some(first));
    }
}

fn jq(text: &str) {
    let reply = CLUSTER.with(Session::clone).exec(&format!("jq -c -- {} list.json 2>/dev/null", quote(text)));
    assert!([0, 3, 5].contains(&reply.status) || text.contains("halt"), "{reply:?}");
    assert!(reply.output.is_empty() || reply.output.ends_with('\n'));
}

fn jsonpath(text: &str) {
    let document = json::parse(DOCUMENT).unwrap();
    let rendered = Template::parse(text).and_then(|template| template.render(&document));
    assert!(text.contains('{') || rendered.as_deref() == Ok(text));
    _ = Path::parse_relaxed(text).and_then(|path| path.find(&document));
}

fn lesson(text: &str) {
    // A seed cannot hold a blank line.
    let text = text.replace("¶", "\n");
    let Ok(lesson) = Lesson::parse(&text) else { return };
    for task in lesson.parts.iter().flat_map(|part| &part.tasks) {
        assert!(if task.choices.is_empty() { !task.check.is_empty() } else { task.answer < task.choices.len() });
        assert!((1..=text.matches('\n').count() + 1).contains(&task.line));
    }
    let study = LessonProgress::new("", &text).unwrap();
    assert_eq!(LessonProgress::from_value(&study.to_value(), "").unwrap().to_value(), study.to_value());
}

/// The JSON in a link. Whatever opens can be saved and read again.
fn link(text: &str) {
    let Ok(mut replay) = Replay::new(text) else { return };
    for _ in 0..60 {
        replay.advance();
    }
    let mut playground = replay.finish();
    playground.follow_lesson();
    assert!(Replay::new(&saving::encode(&playground)).is_ok());
}

fn quantity(text: &str) {
    let Ok(quantity) = Quantity::parse(text) else { return };
    for quantity in [quantity, quantity.rounded_to_millis()] {
        let again = Quantity::parse(&quantity.to_string()).unwrap();
        assert!(!again.exceeds(quantity) && !quantity.exceeds(again), "{quantity} reads back as {again}");
    }
    assert!(Quantity::default().exceeds(quantity) || !quantity.exceeds(quantity.plus(quantity)));
}

fn selector(text: &str) {
    let Ok(selector) = Selector::parse(text) else { return };
    let (printed, requirements) = (selector.to_string(), selector.requirements());
    _ = Selector::of(&selector.to_value());
    let mut words = requirements.iter().flat_map(|each| each.values.iter().chain([&each.key]));
    if words.all(|word| !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || "-_./".contains(it))) {
        let again = Selector::parse(&printed).unwrap();
        let labels = requirements.iter().map(|each| (each.key.clone(), each.values.first().into()));
        let labels = Value::from_entries(labels.collect());
        assert_eq!((again.matches(&labels), again.to_string()), (selector.matches(&labels), printed));
    }
}

fn shell(text: &str) {
    let mut session = CLUSTER.with(Session::clone);
    // The shell drops the carriage returns of a pasted line, even in quotes.
    let word = format!("-{}", text.replace('\r', ""));
    assert_eq!(session.exec(&format!("echo -n {}", quote(&word))).output, word);
    what_is_missing(text);
    complete(&session, text);
    // A command may rightly wait for a simulated year, so it gets only a few steps.
    let mut execution = Execution::new(text);
    for _ in 0..10 {
        match execution.poll(&mut session) {
            Some(status) => return assert!((0..=255).contains(&status)),
            None => execution.push(&mut session),
        }
    }
}

/// Equal but for the last bits of a float, which serde_json reads exactly only with a feature that costs Wasm.
fn is_alike(a: &Value, b: &Value) -> bool {
    let keys = |value: &Value| value.entries().iter().map(|(key, _)| key.clone()).collect::<Vec<_>>();
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => (a - b).abs() <= a.abs() * 1e-14 + f64::MIN_POSITIVE,
        (Value::Map(_), Value::Map(_)) | (Value::List(_), Value::List(_)) => {
            keys(a) == keys(b)
                && a.items().len() == b.items().len()
                && a.children().zip(b.children()).all(|(a, b)| is_alike(a, b))
        }
        _ => a == b,
    }
}

fn yaml(text: &str) {
    yaml::suspects(text);
    for document in yaml::parse(text).documents.iter().flat_map(yaml::Document::items) {
        assert!(document.marks().iter().all(|mark| mark.line >= document.first_line));
        // kubectl prints only maps.
        let value = kubestep::map! {"value": document.value};
        for printed in [yaml::write(&value), json::pretty(&value)] {
            match yaml::parse_one(&printed) {
                Ok(again) => assert!(is_alike(&again, &value), "{again} is not {value}, printed as:\n{printed}"),
                Err(error) => assert!(error.message.contains("limit"), "{}, printed as:\n{printed}", error.message),
            }
        }
    }
}
