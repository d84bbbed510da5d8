//! `sim why`: the steps that made an object what it is, and what holds it up now.

use super::{parse_args, usage};
use crate::api::Key;
use crate::command::io::{Io, Outcome};
use crate::diagnosis::{all_clear, diagnose};
use crate::kubectl::kind_named;
use crate::say;
use crate::shell::Session;

pub(super) fn run(Session { sim, desk }: &Session, words: &[String], io: &mut Io) -> Outcome<()> {
    let (args, world) = (parse_args(words, "namespace,n=")?, sim.world());
    let (kind, name) = match args.words()[..] {
        [both] => both.split_once('/').ok_or_else(|| usage("why"))?,
        [kind, name] => (kind, name),
        _ => return Err(usage("why")),
    };
    let key = Key::new(kind_named(world, kind)?, args.get("namespace").unwrap_or(&desk.namespace), name);
    let chain = sim.causes(&key, sim.position());
    if chain.is_empty() {
        world.api.get(&key)?;
        io.line(&say!("It was there from the start.").to_string());
    }
    for (position, step) in chain.into_iter().filter_map(|position| Some((position, sim.summary(position)?))) {
        let when = say!("Step {position} at {time}", position, time = step.time.stopwatch());
        io.line(&format!("{when}: {}\n  {}", step.actor(), step.headline));
    }
    let Some(object) = world.store().get(&key) else {
        io.line(&format!("\n{}", say!("It is gone.")));
        return Ok(());
    };
    match diagnose(world, object) {
        None => io.line(&format!("\n{}", all_clear(world, object))),
        Some(found) => {
            let (now, cure) = (say!("Now: {cause}", cause = found.cause), say!("Cure: {cure}", cure = found.cure));
            io.line(&format!("\n{now}\n{cure}"));
            found.command(&desk.namespace).into_iter().for_each(|command| io.line(&format!("  {command}")));
        }
    }
    Ok(())
}
