//! What an embed adds to its example, lesson or link: files, commands, and presses of Step.

use super::{Request, RequestedFile};
use crate::phrase::Phrase;
use crate::say;
use crate::shell::{commands_in, is_manifest, quote};
use crate::workspace::{ExecCall, Playground};
use std::collections::VecDeque;

const MOST_PRESSES: usize = 10_000;

pub(super) struct SetUp {
    pub(super) playground: Playground,
    commands: VecDeque<String>,
    running: Option<(String, ExecCall)>,
    presses: usize,
    problem: Option<Phrase>,
}

impl SetUp {
    pub(super) fn is_asked_by(request: &Request) -> bool {
        request.files.is_some() || request.setup.is_some() || request.step.is_some()
    }

    pub(super) fn new(mut playground: Playground, request: &Request) -> SetUp {
        // The example's words would describe another start.
        playground.example = None;
        let files = request.files.as_deref().unwrap_or_default();
        let desk = &mut playground.session.desk;
        desk.files.retain(|file| files.is_empty() || !file.text.is_empty());
        let mut commands = VecDeque::new();
        for RequestedFile { name, text } in files {
            desk.write(name, text);
            commands.extend(is_manifest(name).then(|| format!("kubectl apply -f {}", quote(name))));
        }
        commands.extend(commands_in(request.setup.as_deref().unwrap_or_default()));
        let presses = presses(request.step.as_deref().unwrap_or_default());
        SetUp { playground, commands, running: None, presses: *presses.as_ref().unwrap_or(&0), problem: presses.err() }
    }

    /// Takes one step. Returns whether there is more.
    pub(super) fn advance(&mut self) -> bool {
        if let Some((command, call)) = &mut self.running {
            let Some(reply) = call.advance(&mut self.playground) else { return true };
            if reply.status != 0 {
                let output = reply.output.lines().next().unwrap_or_default();
                self.problem = Some(say!("{command} failed: {output}", command, output));
            }
            self.running = None;
            return reply.status == 0;
        }
        if let Some(command) = self.commands.pop_front() {
            let call = ExecCall::new(&command, &self.playground);
            self.running = Some((command, call));
            return true;
        }
        let Some(presses) = self.presses.checked_sub(1) else { return false };
        self.presses = presses;
        self.playground.has_story_left() && self.playground.step()
    }

    /// Hands the work over as far as it has come. Reset then returns to here.
    pub(super) fn finish(self) -> Playground {
        let SetUp { mut playground, running, problem, .. } = self;
        if let Some((_, call)) = running {
            call.limited(Some(0)).finish(&mut playground);
        }
        let notice = problem.or(playground.notice.take());
        playground.hand_over();
        playground.notice = notice;
        playground
    }
}

fn presses(step: &str) -> Result<usize, Phrase> {
    match step {
        "" => Ok(0),
        "end" => Ok(MOST_PRESSES),
        _ => {
            let count = step.parse().ok().filter(|count| *count <= MOST_PRESSES);
            count.ok_or_else(|| say!("`step` is a number up to 10000, or `end`, but not {step}.", step))
        }
    }
}
