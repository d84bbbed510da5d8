//! `kubectl get --watch`: a row for each write, also for those that were made while it did not look.

use super::Kubectl;
use super::get::render;
use super::print::Format;
use super::print::table::Table;
use super::select::Query;
use crate::api::{Kind, Object};
use crate::apiserver::Change;
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::command::wait::{Wait, WaitMode};
use crate::say;
use crate::sim::{Fingerprint, RunLimit, Sim, World};
use crate::value::sorted;

/// Steps that it has missed are taken again on a copy, so there must not be too many.
const MOST_MISSED_STEPS: usize = 2000;
const MOST_MISSED_WRITES: u64 = 2000;

struct Printer {
    format: Format,
    table: Table,
    names_events: bool,
}

impl Printer {
    fn print(&mut self, world: &World, io: &mut Io, event: &'static str, objects: &[Object]) -> Outcome<()> {
        self.table.event = self.names_events.then_some(event);
        let is_tabular = matches!(self.format, Format::Table { .. } | Format::Columns(_));
        for some in objects.chunks(if is_tabular { objects.len().max(1) } else { 1 }) {
            io.print(&render(world, &self.format, &mut self.table, some, true)?);
            io.print(if matches!(self.format, Format::Yaml) { "---\n" } else { "" });
            self.table.has_header = false;
        }
        Ok(())
    }
}

/// Where the watch last looked.
#[derive(Clone)]
struct Bookmark {
    position: usize,
    fingerprint: Fingerprint,
    revision: u64,
    events: u64,
}

impl Bookmark {
    fn of(sim: &Sim) -> Bookmark {
        let api = &sim.world().api;
        let (position, fingerprint) = (sim.position(), sim.fingerprint());
        Bookmark { position, fingerprint, revision: api.revision(), events: api.events.serial() }
    }

    /// It is not, after going back.
    fn is_in_past_of(&self, sim: &Sim) -> bool {
        (sim.start()..sim.position()).contains(&self.position) && sim.fingerprint_at(self.position) == self.fingerprint
    }
}

struct Watch {
    query: Query,
    printer: Printer,
    known: Vec<Object>,
    /// The first look sets it.
    bookmark: Option<Bookmark>,
}

impl Watch {
    fn look(&mut self, sim: &Sim, io: &mut Io) -> Outcome<()> {
        let (world, now) = (sim.world(), Bookmark::of(sim));
        let Some(last) = self.bookmark.replace(now.clone()) else { return Ok(()) };
        if (last.revision, last.events) == (now.revision, now.events) {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.known, self.query.run(&world.api)?);
        // Events are not among a step's writes.
        if !last.is_in_past_of(sim) || self.query.kinds.contains(&Kind::Event) {
            return self.print_difference(world, io, before);
        }
        let (steps, writes) = (now.position - last.position, now.revision.saturating_sub(last.revision));
        if steps > 1 && (steps > MOST_MISSED_STEPS || writes > MOST_MISSED_WRITES) {
            io.hint(&say!(
                "Too much happened at once for the watch to list it all. These rows show how things stand now."
            ));
            return self.print_difference(world, io, before);
        }
        let mut outcome = Ok(());
        sim.retrace(last.position, &mut |world, writes| {
            outcome = outcome.clone().and_then(|()| self.print_writes(world, io, writes));
        });
        outcome
    }

    fn print_writes(&mut self, world: &World, io: &mut Io, writes: &[Change]) -> Outcome<()> {
        let is_selected = self.query.filter()?;
        let event_of =
            |write: &Change| match [&write.before, &write.after].map(|it| it.as_ref().is_some_and(&is_selected)) {
                [false, true] => Some(("ADDED", write.after.clone()?)),
                [true, true] => Some(("MODIFIED", write.after.clone()?)),
                [true, false] => Some(("DELETED", write.before.clone()?)),
                [false, false] => None,
            };
        let events: Vec<(&'static str, Object)> = writes.iter().filter_map(event_of).collect();
        for alike in events.chunk_by(|a, b| a.0 == b.0) {
            let objects: Vec<Object> = alike.iter().map(|(_, object)| object.clone()).collect();
            self.printer.print(world, io, alike[0].0, &objects)?;
        }
        Ok(())
    }

    fn print_difference(&mut self, world: &World, io: &mut Io, before: Vec<Object>) -> Outcome<()> {
        let (before, now) = (sorted(before, &|a, b| a.key().cmp(b.key())), &self.known);
        let place = |list: &[Object], object: &Object| list.binary_search_by(|each| each.key().cmp(object.key())).ok();
        let mut print = |event, from: &[Object], wanted: &dyn Fn(&Object) -> bool| {
            let objects: Vec<Object> = from.iter().filter(|it| wanted(it)).cloned().collect();
            self.printer.print(world, io, event, &objects)
        };
        print("ADDED", now, &|it| place(&before, it).is_none())?;
        print("MODIFIED", now, &|it| place(&before, it).is_some_and(|at| before[at] != *it))?;
        print("DELETED", &before, &|it| it.kind() != Kind::Event && place(now, it).is_none())
    }
}

pub(super) fn watch(kubectl: &mut Kubectl, query: Query, known: Vec<Object>, table: Table) -> Outcome {
    if query.kinds.len() > 1 || query.keys.len() > 1 {
        return Err(Failure::error("you may only specify a single resource type"));
    }
    if !kubectl.failures.is_empty() {
        return Ok(Flow::Done);
    }
    let format = std::mem::replace(&mut kubectl.format, Format::Name);
    let mut printer = Printer { format, table, names_events: kubectl.args.is("output-watch-events") };
    if !kubectl.args.is("watch-only") {
        printer.print(kubectl.world, kubectl.io, "ADDED", &known)?;
    }
    let mut watch = Watch { query, printer, known, bookmark: None };
    Ok(Flow::Wait(Wait::new(WaitMode::Watching, Some(RunLimit::SETTLED), move |session, io, is_over| {
        watch.look(&session.sim, io).map(|()| is_over)
    })))
}
