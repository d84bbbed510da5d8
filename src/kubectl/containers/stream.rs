//! Following a process in a container until it ends, or until it waits for the user.
//!
//! While it waits, the terminal is attached to it: each line that is typed goes to the process.

use super::run;
use crate::api::container::Container;
use crate::api::{Key, Kind, Pod};
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::command::wait::{Wait, WaitMode};
use crate::command::{Attachment, Session};
use crate::node::{ContainerId, ContainerRuntime, Cursor, Instance, Log, Purpose, Task};
use crate::say;
use crate::sh::{Dialect, Process, Signal};
use crate::sim::World;
use std::cell::RefCell;
use std::rc::Rc;

/// What the terminal gives a process to read.
pub(super) enum Input {
    /// This text, and then its end.
    Text(String),
    /// Whatever the user types.
    Terminal,
    /// Nothing, and its input stays as it is.
    Untouched,
}

/// Prints what a process prints, from one look to the next.
pub(super) struct Follower {
    pub link: Attachment,
    cursor: Cursor,
    is_interactive: bool,
}

pub(super) enum State {
    Running,
    /// The terminal is now attached to it.
    WaitsForUser,
    Exited(i32),
}

impl Attachment {
    pub(super) fn to(container: Container, purpose: Purpose) -> Attachment {
        Attachment {
            namespace: container.pod.namespace().into(),
            pod: container.pod.name().into(),
            born: container.pod.born(),
            container: container.index,
            restarts: container.status().restarts(),
            session: if let Purpose::Session(number) = purpose { Some(number) } else { None },
            origin: None,
        }
    }

    pub(super) fn id(&self) -> ContainerId {
        ContainerId { pod: self.born, index: self.container }
    }

    pub(super) fn key(&self) -> Key {
        Key::new(Kind::Pod, &self.namespace, &self.pod)
    }

    fn purpose(&self) -> Purpose {
        self.session.map_or(Purpose::Main, Purpose::Session)
    }

    pub(super) fn spec<'a>(&self, world: &'a World) -> Option<Container<'a>> {
        Pod(world.store().get(&self.key()).filter(|pod| pod.born() == self.born)?).containers().nth(self.container)
    }

    /// `None` once the container has been replaced or removed.
    fn task<'a>(&self, world: &'a World) -> Option<(&'a Instance, &'a Task)> {
        self.spec(world).filter(|container| container.status().restarts() == self.restarts)?;
        let instance = world.nodes().instance(self.id())?;
        Some((instance, instance.task(self.purpose())?))
    }

    fn output<'a>(&self, world: &'a World) -> Option<&'a Log> {
        let (instance, task) = self.task(world)?;
        if self.session.is_some() { task.output.as_deref() } else { Some(&instance.log) }
    }
}

impl Follower {
    /// Gives the process its input. It is followed from its first output on.
    pub fn start(world: &mut World, link: Attachment, input: Input) -> Follower {
        let is_interactive = matches!(input, Input::Terminal);
        let feed = |process: &mut Process| match input {
            Input::Text(text) => {
                process.feed(&text);
                process.close_input();
            }
            Input::Terminal => process.make_interactive(),
            Input::Untouched => {}
        };
        world.operate(|runtime| runtime.talk(link.id(), link.purpose(), feed));
        Follower { link, cursor: Cursor::default(), is_interactive }
    }

    /// Leaves out what it has printed so far.
    pub fn skip_past_output(&mut self, world: &World) {
        self.cursor = self.link.output(world).map(|log| log.end(world.now())).unwrap_or_default();
    }

    pub fn look(&mut self, world: &World, io: &mut Io) -> State {
        if let Some(log) = self.link.output(world) {
            log.read(self.cursor, world.now()).iter().for_each(|line| io.push(line.stream, &line.text));
            log.hints(self.cursor).iter().for_each(|advice| io.hint(advice));
            self.cursor = log.end(world.now());
        }
        let Some((_, task)) = self.link.task(world) else { return State::Exited(Signal::Kill.status()) };
        match (task.exit, task.process()) {
            (Some((code, _)), _) => State::Exited(code),
            (_, Some(process)) if self.is_interactive && (process.is_at_prompt() || process.wants_input()) => {
                State::WaitsForUser
            }
            _ => State::Running,
        }
    }

    /// Answers at once if it can, and else waits for the process.
    pub fn follow(self) -> Flow {
        Stage::Following(self).into_wait()
    }
}

pub(super) enum Stage {
    /// `kubectl run` waits for the container to start.
    Arriving(run::Arrival),
    Following(Follower),
    /// The process has ended, and `kubectl run` has yet to clear up.
    Leaving(run::Departure),
}

impl Stage {
    pub fn into_wait(self) -> Flow {
        let polled = Rc::new(RefCell::new(self));
        let interrupted = polled.clone();
        let mut wait = Wait::new(WaitMode::Paced, None, move |session, io, is_over| {
            polled.borrow_mut().poll(session, io, is_over)
        });
        wait.on_interrupt = Some(Box::new(move |session, io| interrupted.borrow_mut().interrupt(session, io)));
        Flow::Wait(wait)
    }

    /// With `-it`, Ctrl-C goes to the process, and `--rm` follows if that ends it.
    fn interrupt(&mut self, session: &mut Session, io: &mut Io) {
        match self {
            Stage::Following(Follower { link, is_interactive: true, .. }) => {
                session.sim.act("^C", |world| world.operate(|runtime| runtime.interrupt(link.id(), link.purpose())));
            }
            Stage::Leaving(_) => {}
            Stage::Arriving(_) | Stage::Following(_) => return,
        }
        if let Err(failure) = self.poll(session, io, true) {
            io.fail(&failure);
        }
    }

    fn poll(&mut self, session: &mut Session, io: &mut Io, is_over: bool) -> Outcome<bool> {
        let follower = match self {
            Stage::Arriving(arrival) => {
                let Some(follower) = arrival.poll(session, io, is_over)? else { return Ok(false) };
                *self = Stage::Following(follower);
                return self.poll(session, io, is_over);
            }
            Stage::Following(follower) => follower,
            Stage::Leaving(departure) => return departure.poll(session, io, is_over),
        };
        let code = match follower.look(session.sim.world(), io) {
            State::Exited(code) => code,
            State::WaitsForUser => {
                if session.desk.connections.attachment.replace(follower.link.clone()).is_none() {
                    io.hint(&say!(
                        "What you type now runs inside {pod}, but for `kubectl` and `sim`. `exit` or Ctrl-D leaves it.",
                        pod = follower.link.pod
                    ));
                }
                return Ok(true);
            }
            State::Running if is_over => {
                return Err(
                    Failure::silent().hint(say!("The command is still running in the container, and may never end."))
                );
            }
            State::Running => return Ok(false),
        };
        session.desk.connections.attachment.take_if(|attachment| *attachment == follower.link);
        match follower.link.origin {
            Some(origin) => {
                *self = Stage::Leaving(run::Departure::new(follower.link.clone(), origin, code));
                self.poll(session, io, is_over)
            }
            None if code == 0 || follower.link.session.is_none() => Ok(true),
            None => Err(Failure::plain(format!("command terminated with exit code {code}")).status(code)),
        }
    }
}

/// Hands a line to the process that the terminal is attached to. `^C` and `^D` stand for those keys.
pub(crate) fn type_line(session: &mut Session, line: &str) -> Outcome {
    let Some(link) = session.desk.connections.attachment.clone() else { return Ok(Flow::Done) };
    if link.task(session.sim.world()).is_none_or(|(_, task)| task.exit.is_some()) {
        session.desk.connections.attachment = None;
        let hint = say!(
            "The process that you were typing to is gone, so this line was not run. You are back in the terminal."
        );
        return Err(Failure::plain("command terminated with exit code 137").status(Signal::Kill.status()).hint(hint));
    }
    let mut follower = Follower { link, cursor: Cursor::default(), is_interactive: true };
    follower.skip_past_output(session.sim.world());
    let (id, purpose, line) = (follower.link.id(), follower.link.purpose(), line.trim_end_matches('\n'));
    let deliver = |runtime: &mut ContainerRuntime| match line {
        "^C" => runtime.interrupt(id, purpose),
        "^D" => runtime.talk(id, purpose, Process::close_input),
        _ => runtime.talk(id, purpose, |process| process.feed(&format!("{line}\n"))),
    };
    session.sim.act(line, |world| world.operate(deliver));
    Ok(follower.follow())
}

/// The prompt of the shell that the terminal is attached to, if it is attached.
pub(crate) fn prompt(session: &Session) -> Option<String> {
    let (link, world) = (session.desk.connections.attachment.as_ref()?, session.sim.world());
    let process = link.task(world).and_then(|(_, task)| task.process()).filter(|process| !process.wants_input());
    let Some((process, container)) = process.zip(link.spec(world)) else { return Some(">".into()) };
    let (user, dialect) = world.inspect(|runtime| (runtime.user(link.id()).user, runtime.base(link.id()).dialect()));
    let is_bash = process.tasks().first().is_some_and(|(_, command)| command.ends_with("bash"));
    let (folder, sign) = (process.folder(), if user == 0 { '#' } else { '$' });
    Some(match dialect {
        _ if is_bash => {
            format!("{}@{}:{folder}{sign}", if user == 0 { "root" } else { "user" }, container.pod.hostname())
        }
        Dialect::Busybox => format!("{folder} {sign}"),
        Dialect::Dash | Dialect::Bash => sign.into(),
    })
}
