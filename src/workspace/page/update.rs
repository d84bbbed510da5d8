//! The one way in which the page changes.

use super::{Action, Effect, State, Timer};
use crate::phrase::set_language;
use crate::workspace::{Pane, saving};

pub fn update(state: &mut State, action: Action) -> Vec<Effect> {
    let is_slice = matches!(action, Action::Timer(Timer::Slice) | Action::Exec(..));
    // A draw that follows long work gets a task of its own, so that the two together do not hold the page up.
    let is_long = is_slice || action == Action::Timer(Timer::Play);
    let timed_from = matches!(action, Action::Timer(_)).then(|| state.playground.session.sim.position());
    state.accept(action);
    state.run_slice();
    let sim = &state.playground.session.sim;
    let is_within_a_step = sim.is_working_ahead() && timed_from == Some(sim.position()) && state.is_under_way();
    if !is_within_a_step && (!is_slice || state.take_frame()) {
        state.catch_up();
        let has_caller = state.effects.iter().any(|effect| matches!(effect, Effect::Reply(..)));
        state.emit(if is_long || has_caller { Effect::DrawSoon } else { Effect::Draw });
    }
    state.schedule_slice();
    state.schedule_play();
    state.take_effects()
}

impl State {
    /// Applies an action whose turn has come.
    pub(super) fn apply(&mut self, action: Action) {
        let is_own_work = action.is_own_work();
        match action {
            Action::Transport(action) => self.apply_transport(action),
            Action::Editor(action) => self.apply_editor(action),
            Action::Terminal(action) => self.apply_terminal(Pane::First, action),
            Action::SecondTerminal(action) => self.apply_terminal(Pane::Second, action),
            Action::Lesson(action) => self.apply_lesson(action),
            Action::Compare(action) => self.apply_compare(action),
            Action::Dialog(action) => self.apply_dialog(action),
            Action::Layout(action) => self.apply_layout(action),
            Action::Control(control) => self.apply_control(&control),

            Action::Exec(call, line) => self.start_exec(call, line),
            Action::Open(request, call) => self.start_opening(request, call),
            Action::ChooseFiles(wanted) => self.emit(Effect::ChooseFiles(wanted)),
            Action::OpenFile(file, wanted) => self.open_file(&file, wanted),
            Action::AdoptLatestRules => self.reopen_under_latest_rules(),
            Action::DeclineLatestRules => self.declined_rules_for = Some(self.playground.serial),
            Action::Stop => self.stop(),

            Action::Notify(notice) => self.playground.notice = Some(notice),
            Action::Withdraw(text) => _ = self.playground.notice.take_if(|notice| notice.to_string() == text),
            Action::Dismiss => self.playground.notice = None,
            Action::ToggleTheme => self.emit(Effect::ToggleTheme),
            Action::SwitchLanguage => self.emit(Effect::SwitchLanguage),
            Action::SetLanguage(catalogue) => {
                set_language(&catalogue);
                self.language_changes += 1;
                self.translate_lesson();
            }
            Action::OpenFullPage => self.emit(Effect::OpenFullPage(saving::encode(&self.playground))),

            Action::Timer(Timer::Play) => self.play_beat(),
            Action::Timer(Timer::Slice) => self.tasks.is_scheduled = false,
            Action::Fetched(download) => self.finish_download(download),
            Action::Answered(address, answer) => self.receive(&address, &answer),
            Action::SetSaved(is_saved) => self.is_unsaved = !is_saved,
        }
        if is_own_work {
            self.give_up_fetching_lesson();
        }
    }
}
