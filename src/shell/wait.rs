//! A command that cannot answer until the cluster has moved.

use super::Session;
use super::io::{Io, Outcome};
use crate::api::{Duration, Time};
use crate::sim::Horizon;

/// With no timeout, a wait ends after this long, or sooner once nothing is left but retries.
const LONGEST_WAIT: Duration = Duration::from_seconds(86_400);
const LONGEST_WAIT_ON_RETRIES: Duration = Duration::from_seconds(1200);
const MOST_STEPS: usize = 2_000_000;

/// How the page should run the cluster for a wait. Outside the page, all run at full speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manner {
    /// At full speed: `sim settle`.
    Hurried,
    /// At the speed of Play: `kubectl rollout status`.
    Paced,
    /// Only when the user steps, until Ctrl-C: `kubectl get -w`.
    Watching,
    /// Not at all, until the file is saved: `kubectl edit`.
    Editing,
}

/// Looks at the cluster, and answers whether the command is done. The flag says that it will move no further.
type Poll = Box<dyn FnMut(&mut Session, &mut Io, bool) -> Outcome<bool>>;

pub struct Wait {
    pub manner: Manner,
    /// `None` waits for as long as there is hope.
    horizon: Option<Horizon>,
    pub(super) poll: Poll,
    pub(super) is_exhausted: bool,
    /// If set, the wait has no end of its own, and the clock stops for a poll this often.
    period: Option<Duration>,
    started: Option<Time>,
    steps: usize,
}

impl Wait {
    pub fn new(
        manner: Manner,
        horizon: Option<Horizon>,
        poll: impl FnMut(&mut Session, &mut Io, bool) -> Outcome<bool> + 'static,
    ) -> Wait {
        Wait { manner, horizon, poll: Box::new(poll), is_exhausted: false, period: None, started: None, steps: 0 }
    }

    /// For a command that acts again after each `period`, and ends by itself.
    pub fn ticking(
        manner: Manner,
        period: Duration,
        poll: impl FnMut(&mut Session, &mut Io, bool) -> Outcome<bool> + 'static,
    ) -> Wait {
        Wait { period: Some(period), ..Wait::new(manner, None, poll) }
    }

    /// Lets simulated time pass.
    pub fn until(time: Time) -> Wait {
        Wait::new(Manner::Hurried, Some(Horizon::Time(time)), |_, _, is_over| Ok(is_over))
    }

    /// Takes one step on the command's behalf, or finds that there is none to take.
    pub(super) fn push(&mut self, session: &mut Session, command: &str) {
        let now = session.sim.world().now();
        let waited = now - *self.started.get_or_insert(now);
        let tick = self.period.map(|period| Horizon::Time(now + Duration(period.0 - waited.0.rem_euclid(period.0))));
        let horizon = tick.or(self.horizon).unwrap_or(if waited < LONGEST_WAIT_ON_RETRIES {
            Horizon::ANY
        } else {
            Horizon::EVENTFUL
        });
        self.steps += 1;
        let is_hopeless = self.steps > MOST_STEPS
            || self.horizon.is_none() && waited > LONGEST_WAIT
            || self.manner == Manner::Editing;
        if is_hopeless || !session.sim.step(horizon) {
            self.is_exhausted = is_hopeless || tick.is_none();
            if let (Horizon::Time(end), false) = (horizon, is_hopeless) {
                session.sim.act(command, |world| world.advance_clock(end));
            }
        }
    }
}
