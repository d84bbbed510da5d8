//! What takes longer than one action: `exec` calls, commands at full speed, and waits for a download.
//!
//! They run in slices, between which the browser has its turns. An action that touches the work meanwhile is queued, so
//! the result never depends on how fast the machine or the network is.

use super::{Action, CallId, EditorAction, Effect, State, Timer, TransportAction};
use crate::command::web::readable_address;
use crate::shell::{Download, Reply, WaitMode, WebAnswer};
use crate::value::Text;
use crate::workspace::{ExecCall, Pane, Playground};
use std::collections::VecDeque;

/// How long the cluster may run before the browser gets a turn, in milliseconds.
pub(super) const SLICE: f64 = 10.0;
/// Nobody watches a long run step by step, so it is drawn only this often.
const LONG_FRAME: f64 = 500.0;

#[derive(Default)]
pub(crate) struct Tasks {
    /// What is shown of the present long run, once it has taken a while.
    pub(crate) long_run: Option<LongRun>,
    pub(super) is_scheduled: bool,
    exec: Option<(CallId, ExecCall)>,
    /// An action that cannot be applied by halves, and the download that it is known to need.
    postponed: Option<(Action, Download)>,
    queue: VecDeque<Action>,
    fetching: Vec<Download>,
    /// The addresses on the web that have been asked for.
    asked: Vec<Text>,
    /// The download that has just failed, which the postponed action must now do without.
    failed: Option<Download>,
    /// When the present long run began, or was last drawn.
    last_frame: Option<f64>,
}

/// Work that has taken long enough to be shown with its progress and a way to stop it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LongRun {
    pub position: usize,
    /// How many parts are done, and how many there are, if that is known.
    pub share: Option<(usize, usize)>,
}

impl Tasks {
    pub(super) fn has_queued_edit(&self) -> bool {
        self.queue.iter().any(|action| matches!(action, Action::Editor(EditorAction::Write { .. })))
    }

    pub(super) fn queue_first(&mut self, actions: Vec<Action>) {
        actions.into_iter().rev().for_each(|action| self.queue.push_front(action));
    }
}

impl State {
    /// Applies an action, or queues it behind the command that is under way.
    pub(super) fn accept(&mut self, action: Action) {
        if matches!(action, Action::Open(..) | Action::Transport(TransportAction::Reset | TransportAction::UndoReset)) {
            self.stop_exec();
        }
        if action.takes_turns() && self.is_busy() { self.tasks.queue.push_back(action) } else { self.apply(action) }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.tasks.exec.is_some() || !self.tasks.queue.is_empty() || self.waits_for_network()
    }

    fn waits_for_network(&self) -> bool {
        self.download_for_command().is_some() || self.playground.awaited_address().is_some()
    }

    fn download_for_command(&self) -> Option<Download> {
        let postponed = self.tasks.postponed.as_ref().map(|(_, download)| *download);
        postponed.or(self.playground.session.desk.awaited_download)
    }

    /// The download that holds up a command, or the opening of other work.
    pub(crate) fn awaited_download(&self) -> Option<Download> {
        self.download_for_command().or_else(|| self.opening.as_ref()?.stage.awaited_download())
    }

    pub(super) fn start_exec(&mut self, call: CallId, line: String) {
        match &mut self.opening {
            Some(opening) => opening.later.push(Action::Exec(call, line)),
            None => self.tasks.exec = Some((call, ExecCall::new(&line, &self.playground))),
        }
    }

    /// Works for a while, if there is anything to do and no timer is set for it.
    pub(super) fn run_slice(&mut self) {
        if self.can_advance() && !self.tasks.is_scheduled {
            let start = (self.clock)();
            loop {
                self.advance();
                if !self.can_advance() || (self.clock)() - start >= SLICE {
                    break;
                }
            }
            self.tasks.last_frame.get_or_insert(start);
        }
        if !self.is_long_run() {
            self.tasks.last_frame = None;
            self.tasks.long_run = None;
        }
        if let Some(download) = self.awaited_download() {
            self.fetch(download);
        }
        if let Some(address) = self.playground.awaited_address().filter(|it| !self.tasks.asked.contains(it)).cloned() {
            self.tasks.asked.push(address.clone());
            self.emit(Effect::FetchAddress { source: readable_address(&address), address });
        }
    }

    pub(super) fn receive(&mut self, address: &Text, answer: &WebAnswer) {
        self.tasks.asked.retain(|asked| asked != address);
        self.playground.receive(address, answer);
    }

    fn is_long_run(&self) -> bool {
        self.tasks.exec.is_some() || self.opening.is_some()
    }

    pub(super) fn is_hurried(&self) -> bool {
        self.playground.wait_mode() == Some(WaitMode::Hurried)
    }

    /// Whether a timer will bring more work at once.
    pub(super) fn is_under_way(&self) -> bool {
        self.can_advance() || self.should_play()
    }

    fn can_advance(&self) -> bool {
        let can_open = self.opening.as_ref().is_some_and(|opening| opening.stage.can_advance());
        !self.waits_for_network() && (self.is_busy() || self.is_hurried() || can_open)
    }

    /// Does the next small piece of work.
    fn advance(&mut self) {
        let awaits_steps = self.tasks.exec.as_ref().map_or_else(|| self.is_hurried(), |(_, exec)| exec.is_waiting());
        if awaits_steps && self.playground.session.sim.work_ahead() {
            return;
        }
        if self.tasks.exec.is_some() {
            self.advance_exec();
        } else if self.tasks.queue.is_empty()
            && self.opening.as_ref().is_some_and(|opening| opening.stage.can_advance())
        {
            self.advance_opening();
        } else if self.is_hurried() {
            self.playground.hurry();
        } else if let Some(action) = self.tasks.queue.pop_front() {
            // It must find the lesson and the review as it would have, had it not been queued.
            self.catch_up();
            self.apply(action);
        }
    }

    fn advance_exec(&mut self) {
        let Some((call, exec)) = &mut self.tasks.exec else { return };
        self.playground.is_playing = false;
        if let Some(reply) = exec.advance(&mut self.playground) {
            let call = *call;
            self.tasks.exec = None;
            self.reply(call, reply);
        }
    }

    fn stop_exec(&mut self) {
        if let Some((call, exec)) = self.tasks.exec.take() {
            let reply = exec.limited(Some(0)).finish(&mut self.playground);
            self.reply(call, reply);
        }
    }

    fn reply(&mut self, call: CallId, reply: Reply) {
        // The caller hears of its command's steps before it gets the answer.
        self.report_steps();
        self.emit(Effect::Reply(call, reply));
    }

    /// Whether the slice that has just run should be drawn.
    pub(super) fn take_frame(&mut self) -> bool {
        let Some(last_frame) = self.tasks.last_frame.filter(|_| self.can_advance()) else { return true };
        let now = (self.clock)();
        if now - last_frame < LONG_FRAME {
            return false;
        }
        let of_exec = LongRun { position: self.playground.session.sim.position(), share: None };
        self.tasks.long_run = Some(self.opening.as_ref().map_or(of_exec, |opening| opening.stage.progress()));
        self.tasks.last_frame = Some(now);
        true
    }

    pub(super) fn schedule_slice(&mut self) {
        if self.can_advance() && !std::mem::replace(&mut self.tasks.is_scheduled, true) {
            self.emit(Effect::SetTimer(Timer::Slice, 0));
        }
    }

    pub(super) fn stop(&mut self) {
        if self.tasks.exec.is_some() {
            self.stop_exec();
        } else if self.download_for_command().is_some() {
            self.interrupt(None);
        } else {
            self.stop_opening();
        }
    }

    /// Ctrl-C, in a pane or for the command that sets the pace. An `exec` call is not a terminal's, and goes on.
    pub(super) fn interrupt(&mut self, pane: Option<Pane>) {
        if self.tasks.exec.is_none() && self.tasks.postponed.take().is_none() {
            // A wait for a download holds up both terminals.
            match pane.filter(|_| self.download_for_command().is_none()) {
                Some(pane) => self.playground.interrupt_in(pane),
                None => self.playground.interrupt(),
            }
        }
    }

    pub(super) fn fetch(&mut self, download: Download) {
        if !self.tasks.fetching.contains(&download) {
            self.tasks.fetching.push(download);
            self.emit(Effect::Fetch(download));
        }
    }

    /// Lets all that waited for a download go on, with it or without.
    pub(super) fn finish_download(&mut self, download: Download) {
        self.tasks.fetching.retain(|each| *each != download);
        self.playground.forget_review();
        self.resume_opening(download);
        if let Some((action, _)) = self.tasks.postponed.take_if(|(_, needed)| *needed == download) {
            self.tasks.failed = (!download.is_loaded()).then_some(download);
            self.apply(action);
            self.tasks.failed = None;
        } else if self.playground.session.desk.awaited_download == Some(download) {
            if self.tasks.exec.is_some() { self.advance_exec() } else { self.playground.resume_command() }
        }
    }

    /// Does `deed`, whose commands cannot pause. While a download is missing, it is first tried on a copy of the work:
    /// if a command there asks for the download, `action` is applied again once that has come.
    pub(super) fn run_whole(&mut self, action: Action, deed: &dyn Fn(&mut Playground)) {
        if self.tasks.failed.is_none() && !Download::ALL.into_iter().all(Download::is_loaded) {
            let mut copy = Playground::default();
            copy.session = self.playground.session.clone();
            copy.session.desk.missed_download = None;
            copy.study = self.playground.study.clone();
            copy.open_file = self.playground.open_file.clone();
            copy.fold = self.playground.fold;
            deed(&mut copy);
            if let Some(download) = copy.session.desk.missed_download {
                self.tasks.postponed = Some((action, download));
                return;
            }
        }
        deed(&mut self.playground);
    }
}
