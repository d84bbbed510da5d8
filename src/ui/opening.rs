//! Opening saved work, a lesson, an example, or an embed's files.

use super::driver::{self, LongRun};
use super::{PAGE, browser, update};
use crate::phrase::Phrase;
use crate::shell::{commands_in, is_manifest, quote};
use crate::value::text::join;
use crate::value::{Value, json};
use crate::workspace::Playground;
use crate::workspace::examples::{EXAMPLES, Example};
use crate::workspace::lesson::LessonProgress;
use crate::workspace::saving::Replay;
use crate::{map, operator, say};

const MOST_OPENING_STEPS: i64 = 10_000;

/// Opens what `request` asks for, from a control of the page.
pub fn open_soon(request: Value) {
    wasm_bindgen_futures::spawn_local(async move { _ = open(request).await });
}

/// `request` is described by the type `Request` in `static/page/page.js`. Returns whether all of it is open.
/// If none of it can be, the present work stays, and a notice says why.
pub async fn open(request: Value) -> bool {
    let opened = if request.has("work") {
        work(request.str_at("work")).await.map_err(|why| say!("This work could not be opened. {why}", why))
    } else if request.has("lesson") || request.has("lessonText") {
        let study = study(request.str_at("lesson"), request.str_at("lessonText")).await;
        let playground = study.map(|study| (Playground::studying(study), true));
        playground.map_err(|why| say!("This lesson could not be opened. {why}", why))
    } else {
        example(request.str_at("example")).await.map(|playground| (playground, true))
    };
    let is_whole = update(|page| match opened {
        Ok((mut playground, is_whole)) => {
            if request.bool_at("isFirst") {
                playground.notice = playground.notice.or(page.playground.notice.take());
            }
            page.playground.replace(playground);
            (page.comparison, page.dialog, page.menu) = (None, None, None);
            if request.bool_at("isFirst") {
                page.playground.forget_replaced();
            }
            is_whole
        }
        Err(why) => {
            (page.playground.notice, page.dialog) = (Some(why), None);
            false
        }
    });
    if is_whole && ["files", "setup", "step"].iter().any(|key| request.has(key)) {
        set_up(&request).await;
    }
    is_whole
}

async fn example(id: &str) -> Result<Playground, Phrase> {
    let example = Example::named(id);
    if example.is_none() && !id.is_empty() {
        let all = join(EXAMPLES.iter().map(|example| example.id), ", ");
        return Err(say!("There is no example {id}. The examples are {all}.", id, all));
    }
    if example.is_some_and(Example::has_operator) {
        driver::prepare_for("operator").await;
    }
    Ok(Playground::new(example))
}

/// The Markdown of a lesson of the course in the present language, or of the one at an address.
pub async fn lesson_text(name: &str) -> Result<String, Phrase> {
    match browser::fetch_lesson(name).await {
        Ok(text) => Ok(text.as_string().unwrap_or_default()),
        Err(why) => Err(Phrase::verbatim(&why.as_string().unwrap_or_default())),
    }
}

/// `name` is that of a lesson of the course, or an address. Without one, `text` is the lesson.
async fn study(name: &str, text: &str) -> Result<LessonProgress, Phrase> {
    let id = if name.contains(['.', '/']) { "" } else { name };
    LessonProgress::check_id(id)?;
    let text = if name.is_empty() { text.into() } else { lesson_text(name).await? };
    let mut study = LessonProgress::new(id, &text)?;
    driver::prepare_for(&study.lesson.commands()).await;
    study.recall(&json::parse(&browser::read_progress(&study.id)).unwrap_or_default());
    Ok(study)
}

async fn work(text: &str) -> Result<(Playground, bool), Phrase> {
    let mut replay = Replay::new(text)?;
    let lesson = replay.course_lesson().to_string();
    let course_text = if lesson.is_empty() { String::new() } else { lesson_text(&lesson).await.unwrap_or_default() };
    replay.take_up_lesson(&course_text);
    let commands = replay.commands();
    driver::prepare_for(&commands).await;
    if commands.contains("sim operator") && !operator::is_loaded() {
        return Err(say!("It needs the interpreter for operators, which could not be fetched."));
    }
    let is_whole = driver::run_long(&mut |_| {
        let (done, all, position) = replay.progress();
        replay.advance().then_some(LongRun { position, share: Some((done, all)), is_stopped: false })
    })
    .await;
    Ok((replay.finish(), is_whole))
}

/// Writes and applies an embed's files, runs its commands, and presses Step. Reset then returns to here.
async fn set_up(request: &Value) {
    let files = request.items_at("files");
    let names = files.iter().map(|file| file.str_at("name"));
    let applied = names.filter(|name| is_manifest(name)).map(|name| format!("kubectl apply -f {}", quote(name)));
    PAGE.with_borrow_mut(|page| {
        // The example's words would describe another start.
        page.playground.example = None;
        let desk = &mut page.playground.session.desk;
        desk.files.retain(|file| files.is_empty() || !file.text.is_empty());
        files.iter().for_each(|file| desk.write(file.str_at("name"), file.str_at("text")));
    });
    let mut notice = None;
    for command in applied.chain(commands_in(request.str_at("setup"))) {
        let reply = driver::exec(&command).await;
        if reply.status != 0 {
            let output = reply.output.lines().next().unwrap_or_default();
            notice = Some(say!("{command} failed: {output}", command, output));
            break;
        }
    }
    let step = request.str_at("step");
    let mut presses = match step.parse::<i64>() {
        _ if step.is_empty() || notice.is_some() => 0,
        _ if step == "end" => MOST_OPENING_STEPS,
        Ok(presses @ 0..=MOST_OPENING_STEPS) => presses,
        _ => {
            notice = Some(say!("`step` is a number up to 10000, or `end`, but not {step}.", step));
            0
        }
    };
    driver::run_long(&mut |page| {
        presses -= 1;
        let has_moved = presses >= 0 && page.playground.has_story_left() && page.playground.step();
        has_moved.then(|| LongRun { position: page.playground.session.sim.position(), share: None, is_stopped: false })
    })
    .await;
    update(|page| {
        let notice = notice.or(page.playground.notice.take());
        page.playground.hand_over();
        page.playground.notice = notice;
    });
}

/// Opens a file as what it is: a lesson, exported work, or else a tab of the editor. `purpose` can insist on the first two.
pub fn open_file(name: &str, text: &str, purpose: &str) {
    let is_work =
        name.ends_with(".kubestep.json") || text.trim_start().starts_with('{') && text.contains(r#""kubestep":"work""#);
    match purpose {
        "lesson" => open_soon(map! {"lessonText": text}),
        "work" => open_soon(map! {"work": text}),
        _ if name.ends_with(".md") => open_file(name, text, "lesson"),
        _ if is_work => open_file(name, text, "work"),
        _ => update(|page| page.playground.add_file(name, text)),
    }
}
