//! A program's life: it starts, then serves or waits, and ends by itself or on a signal.

use super::{Call, Ending, Server, Tool};
use crate::api::Time;
use crate::node::guest::Guest;
use crate::node::{ContainerId, ContainerRuntime, Purpose, Task};
use crate::sh::{Host, ProgramId, Progress, Signal, Stream, Streams};
use crate::value::Text;

#[derive(Clone, PartialEq)]
pub(crate) struct Command {
    pub tool: &'static Tool,
    pub words: Vec<String>,
    /// `None` stands for the container's own.
    pub environment: Option<Vec<(Text, Text)>>,
    pub folder: String,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Program {
    Starting(Box<Command>),
    Serving(Server),
    /// It will print this, and exit.
    Ending {
        at: Time,
        stream: Stream,
        text: String,
        code: i32,
    },
}

impl Program {
    fn exiting(at: Time, code: i32) -> Program {
        Program::Ending { at, stream: Stream::Out, text: String::new(), code }
    }

    pub fn server(&self) -> Option<&Server> {
        if let Program::Serving(server) = self { Some(server) } else { None }
    }

    pub fn server_mut(&mut self) -> Option<&mut Server> {
        if let Program::Serving(server) = self { Some(server) } else { None }
    }
}

impl Guest<'_, '_> {
    pub(in crate::node) fn resume_program(&mut self, id: ProgramId, streams: &mut Streams) -> Progress {
        let now = self.now();
        match self.runtime.nodes.instance(self.id).and_then(|instance| instance.program(id)) {
            Some(Program::Starting(_)) if streams.is_input_redirected && !streams.is_input_closed => {
                Progress::Waiting(None)
            }
            Some(Program::Starting(command)) => {
                let next = self.call(&command.clone(), streams);
                self.runtime.replace_program(self.id, id, Some(next));
                self.resume_program(id, streams)
            }
            Some(Program::Serving(_)) => Progress::Waiting(None),
            Some(Program::Ending { at, .. }) if *at > now => Progress::Waiting(Some(*at)),
            Some(Program::Ending { stream, text, code, .. }) => {
                let code = *code;
                streams.output.push((*stream, text.clone()));
                self.runtime.replace_program(self.id, id, None);
                Progress::Exited(code)
            }
            None => Progress::Exited(Signal::Kill.status()),
        }
    }

    fn call(&mut self, command: &Command, streams: &mut Streams) -> Program {
        let input = if streams.is_input_redirected { std::mem::take(&mut streams.input) } else { String::new() };
        let mut call =
            Call { runtime: self.runtime, id: self.id, command, input, output: Vec::new(), hints: Vec::new() };
        let ending = (command.tool.run)(&mut call);
        let Call { output, hints, .. } = call;
        streams.output.extend(output);
        hints.into_iter().for_each(|advice| self.hint(advice));
        let now = self.now();
        match ending {
            Ending::Exit(code) => Program::exiting(now, code),
            Ending::Later { after, stream, text, code } => Program::Ending { at: now + after, stream, text, code },
            Ending::Serve(server) => Program::Serving(*server),
            Ending::Detach(server) => {
                if let Some(instance) = self.runtime.nodes.instance_mut(self.id) {
                    instance.add_program(Program::Serving(*server));
                }
                self.runtime.touch(self.id.pod);
                Program::exiting(now, 0)
            }
        }
    }

    pub(in crate::node) fn signal_program(&mut self, id: ProgramId, signal: Signal) {
        let Some(program) = self.runtime.nodes.instance(self.id).and_then(|instance| instance.program(id)) else {
            return;
        };
        let code = match program.server().map(|server| server.daemon.exit_on_signal) {
            _ if signal == Signal::Kill => return self.runtime.replace_program(self.id, id, None),
            Some(Some(code)) if matches!(signal, Signal::Term | Signal::Quit | Signal::Int) => code,
            Some(Some(_)) => return,
            // A server with no handler is taken to be process 1, which no default action ends.
            Some(None) if self.purpose == Purpose::Main => return,
            Some(None) | None => signal.status(),
        };
        self.runtime.stop_program(self.id, id, code);
    }
}

impl ContainerRuntime<'_> {
    /// Has a program exit now. The task that waits for it notices at its next run.
    pub(in crate::node) fn stop_program(&mut self, container: ContainerId, id: ProgramId, code: i32) {
        let now = self.now;
        self.replace_program(container, id, Some(Program::exiting(now, code)));
        let tasks = self.nodes.instance_mut(container).into_iter().flat_map(|instance| &mut instance.tasks);
        tasks.filter(|task| task.program() == Some(id)).for_each(|task| task.wake = Some(now));
    }

    pub(in crate::node) fn replace_program(&mut self, container: ContainerId, id: ProgramId, next: Option<Program>) {
        let Some(programs) = self.nodes.instance_mut(container).map(|instance| &mut instance.programs) else { return };
        let Some(at) = programs.iter().position(|(each, _)| *each == id) else { return };
        let concerns_a_server = programs[at].1.server().or(next.as_ref().and_then(Program::server)).is_some();
        match next {
            Some(next) => programs[at].1 = next,
            None => _ = programs.remove(at),
        }
        if concerns_a_server {
            self.touch(container.pod);
        }
    }

    /// A task that only lets time pass.
    pub(in crate::node) fn sleeping_task(&mut self, container: ContainerId, purpose: Purpose, until: Time) -> Task {
        let program = self.nodes.instance_mut(container).map(|it| it.add_program(Program::exiting(until, 0)));
        program.map_or(Task::empty(purpose), |program| Task::of_program(purpose, program, Some(until)))
    }
}
