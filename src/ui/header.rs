//! The top bar with its menus, and the notices that float below it.

use super::dialogs::Dialog;
use super::layout::PANES;
use super::widgets::{Element, button, icon, icon_button, tag};
use super::{Page, browser, dock, opening, sharing};
use crate::phrase::{Phrase, tr};
use crate::value::json;
use crate::workspace::comparison::Comparison;
use crate::workspace::examples::{EXAMPLES, Example};
use crate::workspace::lesson::{COURSE, Listing};
use crate::workspace::saving;
use crate::{map, say};

#[derive(Clone, Copy, PartialEq)]
pub enum Menu {
    Lessons,
    Examples,
}

fn plain(label: &str, action: fn(&mut Page)) -> Element {
    tag("button.plain").text(label).on_click(action)
}

pub fn view(page: &Page) -> Element {
    let playground = &page.playground;
    let undo = playground.undo_label().filter(|_| page.comparison.is_none());
    let undo = undo.map(|label| tag("button.small").phrase(&label).on_click(|page| page.playground.undo_reset()));
    if page.layout.is_embedded {
        let full_page = icon_button("outward", &tr("Open in kubestep"));
        return tag("header")
            .child(tag("h1.unseen").text("kubestep"))
            .child(tag("div.tabs").children(page.offered(&PANES).into_iter().map(|panel| dock::tab(page, panel))))
            .maybe(undo.filter(|_| playground.replaced_own_work()))
            .child(full_page.on_click(|page| browser::open_full_page(&saving::encode(&page.playground))));
    }
    let menu = |menu: Menu, name: &str, content: fn() -> Element| {
        let is_open = page.menu == Some(menu);
        let opener = tag("button.plain.opener").state("aria-expanded", is_open).text(name).child(icon("down"));
        tag("nav")
            .attribute("aria-label", name)
            .child(opener.on_click(move |page| page.menu = (!is_open).then_some(menu)))
            .maybe(is_open.then(content))
    };
    let compare = plain(&tr("Compare"), |page| {
        page.playground.is_playing = false;
        page.comparison = page.comparison.take().xor(Comparison::new(&page.playground));
    });
    let compare = compare
        .attribute("title", &tr("Fork at this step, and play two update strategies side by side"))
        .state("aria-pressed", page.comparison.is_some())
        .flag("disabled", Comparison::subject(playground).is_none());
    let saved = if page.is_unsaved { tr("Not saved") } else { tr("Saved") };
    let tools = tag("div.tools")
        .child(compare)
        .child(plain(&tr("New operator"), |page| page.dialog = Some(Dialog::Operator)))
        .child(plain(&tr("Share"), |page| sharing::open(page, false)))
        .child(plain(&tr("Embed"), |page| sharing::open(page, true)))
        .child(plain(&saved, |page| page.dialog = Some(Dialog::Saved)).flag("data-bad", page.is_unsaved));
    tag("header")
        .child(tag("h1").child(icon("logo")).text("kubestep"))
        .child(menu(Menu::Lessons, &tr("Lessons"), lessons))
        .child(menu(Menu::Examples, &tr("Examples"), examples))
        .maybe(
            playground.title().filter(|_| playground.study.is_none()).map(|title| tag("span.current").phrase(&title)),
        )
        .maybe(undo.filter(|_| playground.study.is_none() || playground.replaced_own_work()))
        .child(tools)
        .child(tag("span.version").text(&tr("Simulates Kubernetes 1.34")))
        .child(tag("button.plain.language").text(&tr("中文")).on_click(|_| browser::switch_language()))
        .child(icon_button("theme", &tr("Switch between light and dark")).on_click(|_| browser::toggle_theme()))
}

fn example(example: Option<&'static Example>) -> Element {
    let (title, blurb): (Phrase, Phrase) = match example {
        Some(example) => ((example.title)(), (example.blurb)()),
        None => (say!("Empty cluster"), say!("Three nodes, for a manifest of your own.")),
    };
    let entry = tag("button").child(tag("strong").phrase(&title)).child(tag("span").phrase(&blurb));
    entry.on_click(move |_| opening::open_soon(map! {"example": example.map(|example| example.id)}))
}

fn examples() -> Element {
    let groups: Vec<&[Example]> = EXAMPLES.chunk_by(|a, b| (a.group)() == (b.group)()).collect();
    let column = |(index, group): (usize, &&'static [Example])| {
        let entries = group.iter().map(Some).chain((index + 1 == groups.len()).then_some(None)).map(example);
        tag("div").child(tag("h2").phrase(&(group[0].group)())).children(entries)
    };
    tag("div.menu").children(groups.iter().enumerate().map(column))
}

fn lessons() -> Element {
    let entry = |(index, (id, title)): (usize, Listing)| {
        let progress = json::parse(&browser::read_progress(id)).unwrap_or_default();
        let (done, parts) = (progress.items_at("done").len() as i64, progress.int_at("parts"));
        let state =
            (done > 0).then(|| if done < parts { say!("{done} of {parts}", done, parts) } else { say!("Done") });
        tag("button")
            .child(tag("span.number").text(&(index + 1).to_string()))
            .child(tag("strong").phrase(&title()))
            .maybe(state.map(|state| tag("span.badge").flag("data-good", done >= parts).phrase(&state)))
            .on_click(move |_| opening::open_soon(map! {"lesson": id}))
    };
    let own = tag("div.actions").child(button(&tr("Open a file")).on_click(|_| browser::choose_files("lesson"))).child(
        button(&tr("Open a URL")).on_click(|page| (page.menu, page.dialog) = (None, Some(Dialog::LessonAddress))),
    );
    tag("div.menu.course")
        .child(tag("h2").text(&tr("The course")))
        .children(COURSE.into_iter().enumerate().map(entry))
        .child(tag("h2").text(&tr("A lesson of your own")))
        .child(own)
}

pub fn notice(page: &Page) -> Element {
    let long_run = page.long_run.as_ref().map(|run| {
        let bar = tag("progress").label(&tr("Progress"));
        let bar = match run.share {
            Some((done, all)) => bar.attribute("max", &all.to_string()).attribute("value", &done.to_string()),
            None => bar,
        };
        let stop = button(&tr("Stop")).on_click(|page| page.long_run.iter_mut().for_each(|run| run.is_stopped = true));
        let words =
            tag("span").attribute("aria-hidden", "true").phrase(&say!("Step {position}", position = run.position));
        tag("div").child(bar).child(words).child(stop)
    });
    let notice = page.playground.notice.as_ref().map(|notice| {
        tag("div")
            .child(tag("span").phrase(notice))
            .child(icon_button("close", &tr("Dismiss")).on_click(|page| page.playground.notice = None))
    });
    tag("div.notice").attribute("role", "status").maybe(long_run).maybe(notice)
}
