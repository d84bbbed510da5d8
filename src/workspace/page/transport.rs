//! Reset, Back, Step, Play and the timeline, for the playground or for a comparison.

use super::tasks::SLICE;
use super::{Action, Effect, State, Timer};
use crate::sim::Weight;
use crate::workspace::Playground;

#[derive(Clone, Debug, PartialEq)]
pub enum TransportAction {
    Step,
    Back,
    TogglePlay,
    /// Starts to play, with the first step after the usual pause.
    Autoplay,
    Seek(usize),
    /// Goes to a step, and shows its explanation in the inspector's place.
    Explain(usize),
    Reset,
    UndoReset,
    SetSpeed(Speed),
    /// Steps that weigh less are passed over.
    SetFold(Weight),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Speed {
    Half,
    #[default]
    Normal,
    Double,
    Fivefold,
    Max,
}

impl Speed {
    pub const ALL: [Speed; 5] = [Speed::Half, Speed::Normal, Speed::Double, Speed::Fivefold, Speed::Max];

    /// Between two steps, in milliseconds.
    pub fn pause(self) -> u32 {
        match self {
            Speed::Half => 2000,
            Speed::Normal => 1000,
            Speed::Double => 500,
            Speed::Fivefold => 200,
            Speed::Max => 0,
        }
    }
}

#[derive(Default)]
pub(crate) struct Transport {
    pub(crate) speed: Speed,
    is_scheduled: bool,
}

impl State {
    pub(super) fn apply_transport(&mut self, action: TransportAction) {
        match (action, &mut self.comparison) {
            (TransportAction::Step, Some(comparison)) => {
                comparison.is_playing = false;
                comparison.step();
            }
            (TransportAction::Step, None) => {
                self.playground.is_playing = false;
                self.playground.step();
            }
            (TransportAction::Back, Some(comparison)) => comparison.back(),
            (TransportAction::Back, None) => self.playground.back(),
            (TransportAction::Reset, Some(comparison)) => comparison.restart(),
            (TransportAction::Reset, None) if self.playground.study.is_some() => {
                self.run_whole(Action::Transport(TransportAction::Reset), &Playground::reset);
            }
            (TransportAction::Reset, None) => self.playground.reset(),
            (TransportAction::Seek(_) | TransportAction::Explain(_) | TransportAction::UndoReset, Some(_)) => {}
            (TransportAction::Seek(position), None) => self.playground.seek(position),
            (TransportAction::Explain(position), None) => {
                self.playground.selected = None;
                self.playground.seek(position);
            }
            (TransportAction::UndoReset, None) => self.playground.undo_reset(),
            (TransportAction::TogglePlay, _) => self.toggle_play(),
            (TransportAction::Autoplay, _) => self.playground.is_playing = true,
            (TransportAction::SetSpeed(speed), _) => self.transport.speed = speed,
            (TransportAction::SetFold(fold), _) => self.playground.fold = fold,
        }
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.comparison.as_ref().map_or(self.playground.is_playing, |comparison| comparison.is_playing)
    }

    fn toggle_play(&mut self) {
        match &mut self.comparison {
            Some(comparison) => comparison.is_playing = !comparison.is_playing,
            None => self.playground.is_playing = !self.playground.is_playing,
        }
        if self.is_playing() {
            self.play_once();
        }
    }

    fn play_once(&mut self) {
        match &mut self.comparison {
            Some(comparison) => comparison.step(),
            None if self.transport.speed == Speed::Max => self.playground.play_briefly(),
            None => self.playground.play_once(),
        }
    }

    /// Play waits for a command that is under way, and for an embed to come back on screen.
    pub(super) fn should_play(&self) -> bool {
        self.is_playing() && !self.layout.is_off_screen && !self.is_busy() && !self.is_hurried()
    }

    pub(super) fn schedule_play(&mut self) {
        if self.should_play() && !std::mem::replace(&mut self.transport.is_scheduled, true) {
            self.emit(Effect::SetTimer(Timer::Play, self.transport.speed.pause()));
        }
    }

    /// One step or, at the highest speed, as many as fit in a slice.
    pub(super) fn play_beat(&mut self) {
        self.transport.is_scheduled = false;
        let start = (self.clock)();
        while self.should_play() {
            self.play_once();
            if self.transport.speed != Speed::Max || (self.clock)() - start >= SLICE {
                break;
            }
        }
    }
}
