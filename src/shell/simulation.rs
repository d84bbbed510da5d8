//! `sim`: the commands that only a simulator can have.

mod traffic;
mod why;

use super::Session;
use crate::api::{Duration, Key, Kind};
use crate::args::{Args, Flag};
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::command::wait::{Wait, WaitMode};
use crate::phrase::{Phrase, tr};
use crate::runtime::{ImageBehaviour, Pace, Rules};
use crate::say;
use crate::sim::{MOST_NODES, Resize, RunLimit, World};
use crate::value::quantity::Quantity;
use crate::value::text::{closest, join};

const MOST_PRINTED_STEPS: usize = 10_000;

/// A command's form, and what it does.
pub(super) type Usage = (&'static str, fn() -> Phrase);

pub const COMMANDS: [Usage; 20] = [
    ("step [N]", || say!("Run one reconcile, or N, and explain each.")),
    ("back [N]", || say!("Go back one step, or N.")),
    ("fork", || say!("After going back, drop the steps ahead and start a new future here.")),
    ("settle", || say!("Run until the controllers are idle and every pod has started or stopped.")),
    ("wait DURATION", || say!("Run for that much simulated time, such as 30s.")),
    ("skip", || say!("Run to the next time that a CronJob is due.")),
    ("scaling", || say!("Print each change to the size of a Deployment's ReplicaSets since the last call.")),
    ("image [IMAGE ok|missing|unready|crash|oom|forever|default]", || {
        say!("Override what an image does, take that back with `default`, or list the overrides.")
    }),
    ("nodes N", || say!("Add or remove nodes until there are N.")),
    ("node NAME down|up", || say!("Make a node stop or resume reporting.")),
    ("load WORKLOAD AMOUNT|off", || {
        say!("Set the CPU or the memory that a workload's pods use in all, such as 1500m or 600Mi.")
    }),
    ("traffic [SERVICE N|off]", || {
        say!("Send N requests a second to a Service, or count those that were sent and failed.")
    }),
    ("why TYPE/NAME", || say!("Trace an object back to your command, and say what holds it up now.")),
    ("pause CONTROLLER", || say!("Stop a controller. Its queue keeps filling.")),
    ("resume CONTROLLER", || say!("Let it run again.")),
    ("delay CONTROLLER DURATION", || say!("Let its cache see each change that much later. 0 ends the delay.")),
    ("crash CONTROLLER [now|off]", || {
        say!("Crash it between two writes of its next reconcile that has two, or at once.")
    }),
    ("operator install|run|stop|deploy|undeploy|uninstall NAME", || {
        say!("Work with an operator. sim operator, alone, says more.")
    }),
    ("queues", || say!("List the controllers, their queues and their faults.")),
    ("rules [N]", || say!("Print the version of the simulation's rules, or set it on a new cluster.")),
];

pub fn run(session: &mut Session, words: &[String], title: &str, io: &mut Io) -> Outcome {
    let arguments = words.get(1..).unwrap_or_default();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let world = session.sim.world();
    match words[..] {
        [] | ["help" | "--help" | "-h"] => {
            io.print(&crate::kubectl::print::table::align(
                &COMMANDS.map(|(form, what)| format!("sim {form}\t{}\n", what())).concat(),
                3,
            ));
        }
        ["settle"] => return Ok(Flow::Wait(Wait::new(WaitMode::Hurried, Some(RunLimit::SETTLED), is_settled))),
        ["wait", time] => return Ok(Flow::Wait(Wait::until(world.now() + duration(time)?))),
        ["skip"] => {
            return world
                .next_cron_run()
                .map(|due| Flow::Wait(Wait::until(due)))
                .ok_or_else(|| Failure::error(say!("no CronJob is due to run")));
        }
        ["step"] => step(session, 1, io),
        ["step", steps] => step(session, count(steps, MOST_PRINTED_STEPS)?, io),
        ["back"] => back(session, 1, io),
        ["back", steps] => back(session, count(steps, u32::MAX as usize)?, io),
        ["fork"] => session.sim.fork(title),
        ["scaling"] => scaling(session, io),
        ["image"] => {
            world.environment.images.iter().for_each(|(image, how)| io.line(&format!("{image} {}", how.name())))
        }
        ["traffic", ..] => traffic::run(session, arguments, title, io)?,
        ["why", ..] => why::run(session, arguments, io)?,
        ["queues"] => queues(world, io),
        ["rules"] => io.line(&u32::from(world.rules()).to_string()),
        ["rules", number] => set_rules(session, number)?,
        ["operator", ref rest @ ..] => return super::operators::run(session, rest, title, io),
        _ => session.sim.act(title, |world| interfere(world, &session.desk.namespace, &words))?,
    }
    Ok(Flow::Done)
}

fn interfere(world: &mut World, namespace: &str, words: &[&str]) -> Outcome<()> {
    match *words {
        ["image", image, "default"] => world.override_image(image, None),
        ["image", image, how] => {
            let behaviour = ImageBehaviour::ALL.into_iter().find(|each| each.name() == how);
            world.set_image(image, behaviour.ok_or_else(|| usage("image"))?);
        }
        ["nodes", number] => world.set_node_count(count(number, MOST_NODES)?),
        ["node", name, state @ ("down" | "up")] => {
            world.set_node_down(&world.api.get(&Key::new(Kind::Node, "", name))?, state == "down")
        }
        ["load", workload, amount] => {
            let (kind, name) = workload.split_once('/').unwrap_or(("deployment", workload));
            let workload = world.api.get(&Key::new(crate::kubectl::kind_named(world, kind)?, namespace, name))?;
            let bytes = Quantity::parse(amount).ok().filter(|_| amount.ends_with("Mi") || amount.ends_with("Gi"));
            if let Some(bytes) = bytes.map(Quantity::units).filter(|bytes| (1..=1 << 40).contains(bytes)) {
                world.set_memory_load(workload.key(), bytes);
                return Ok(());
            }
            let load =
                Quantity::parse(amount).ok().map(Quantity::millis).filter(|load| (0..=1_000_000_000).contains(load));
            if load.is_none() && amount != "off" {
                return Err(usage("load"));
            }
            world.set_load(workload.key(), load);
        }
        ["load", workload, "-n", namespace, amount] => interfere(world, namespace, &["load", workload, amount])?,
        [verb @ ("pause" | "resume"), name] => world.set_paused(controller(world, name)?, verb == "pause"),
        ["delay", name, time] => {
            let name = controller(world, name)?;
            if name == "scheduler" || world.worker(name).is_some_and(|worker| worker.controller.pace == Pace::Last) {
                return Err(Failure::error(say!("a delayed cache is not simulated for the {name}", name)));
            }
            world.set_delay(name, duration(time)?);
        }
        ["crash", name] => world.set_doomed(controller(world, name)?, true),
        ["crash", name, "off"] => world.set_doomed(controller(world, name)?, false),
        ["crash", name, "now"] => world.restart(controller(world, name)?),
        _ => return Err(usage(words[0])),
    }
    Ok(())
}

/// It is not a step, so that positions are the same with and without it.
fn set_rules(session: &mut Session, number: &str) -> Outcome<()> {
    let rules = number.parse::<u32>().ok().and_then(|number| Rules::try_from(number).ok()).ok_or_else(|| {
        Failure::error(say!("there are no rules \"{number}\"", number))
            .hint(say!("Under rules 1 every image is assumed to work. Under rules 2 containers run their commands."))
    })?;
    if rules == session.sim.world().rules() {
        return Ok(());
    }
    if session.sim.position() > 0 {
        return Err(Failure::error(say!("the rules can be set only on a new cluster")));
    }
    session.sim.start_again(World::new(rules));
    Ok(())
}

fn usage(command: &str) -> Failure {
    match COMMANDS.iter().find(|(form, _)| form.split(' ').next() == Some(command)) {
        Some((form, _)) => Failure::error(say!("usage: sim {form}", form)),
        None => Failure::error(say!("unknown command \"{command}\" for \"sim\"", command))
            .hint(say!("`sim help` lists the commands.")),
    }
}

fn parse_args(words: &[String], flags: &'static str) -> Outcome<Args> {
    Args::parse(words, &Flag::list(flags).collect::<Vec<_>>()).map_err(Failure::error)
}

fn count(text: &str, most: usize) -> Outcome<usize> {
    text.parse()
        .ok()
        .filter(|count| *count <= most)
        .ok_or_else(|| Failure::error(say!("\"{text}\" is not a whole number from 0 to {most}", text, most)))
}

fn duration(text: &str) -> Outcome<Duration> {
    let is_sensible = |time: &Duration| (0..=366 * 86_400).contains(&time.seconds());
    Duration::parse(text)
        .filter(is_sensible)
        .ok_or_else(|| Failure::error(say!("\"{text}\" is not a duration of up to a year, such as 30s or 5m", text)))
}

fn controller(world: &World, word: &str) -> Outcome<&'static str> {
    let short = match word.trim_end_matches("-controller") {
        "rs" => "replicaset",
        "proxy" => "kube-proxy",
        "gc" | "garbagecollector" => "garbage-collector",
        "hpa" => "horizontal-pod-autoscaler",
        "node" => "node-lifecycle",
        other => other,
    };
    let names: Vec<&str> = world.workers().iter().map(|worker| worker.controller.name).collect();
    names.iter().copied().find(|name| *name == short).ok_or_else(|| {
        let failure = Failure::error(say!("there is no controller \"{word}\"", word));
        failure.hint(match closest(short, &names) {
            Some(name) => say!("Did you mean {name}?", name),
            None => say!("The controllers are {all}.", all = join(&names, ", ")),
        })
    })
}

fn is_settled(session: &mut Session, _: &mut Io, is_over: bool) -> Outcome<bool> {
    if is_over && session.sim.world().next_time(RunLimit::SETTLED).is_some() {
        return Err(Failure::error(say!("the cluster is still busy after 2,000,000 steps")));
    }
    Ok(is_over)
}

fn explain(session: &Session, io: &mut Io) {
    match session.sim.trace() {
        Some(trace) => io.print(&trace.to_text(session.sim.position(), session.sim.world())),
        None => io.line(&tr("Step 0: a new cluster.")),
    }
}

fn step(session: &mut Session, steps: usize, io: &mut Io) {
    for _ in 0..steps {
        if !session.sim.forward() {
            return io.line(&tr("Nothing is queued, and no timer is set: the cluster is at rest."));
        }
        explain(session, io);
    }
}

fn back(session: &mut Session, steps: usize, io: &mut Io) {
    session.sim.seek(session.sim.position().saturating_sub(steps));
    session.desk.scaling_mark = session.desk.scaling_mark.min(session.sim.position());
    explain(session, io);
}

fn scaling(session: &mut Session, io: &mut Io) {
    let end = session.sim.position();
    let summaries = (session.desk.scaling_mark + 1..=end).filter_map(|position| session.sim.summary(position));
    for Resize { deployment, revision, from, to } in summaries.flat_map(|summary| &summary.resizes) {
        io.line(&format!("{deployment} revision {revision}: {from} -> {to}"));
    }
    session.desk.scaling_mark = end;
}

fn queues(world: &World, io: &mut Io) {
    let mut table = String::from("CONTROLLER\tQUEUED\tTIMERS\tFAULTS\tNEXT\n");
    for worker in world.workers() {
        let delay = (worker.delay() > Duration::ZERO).then(|| format!("delay={}", worker.delay()));
        let faults = [worker.is_stopped().then(|| "paused".into()), delay, worker.is_doomed.then(|| "crash".into())];
        let faults = crate::kubectl::print::or_none(join(faults.into_iter().flatten(), ","));
        let next =
            crate::kubectl::print::or_none(worker.queue.first().map(|item| item.key.to_string()).unwrap_or_default());
        table +=
            &format!("{}\t{}\t{}\t{faults}\t{next}\n", worker.controller.name, worker.queue.len(), worker.timers.len());
    }
    io.print(&crate::kubectl::print::table::align(&table, 3));
}
