//! A command that cannot answer until the cluster has moved.

use super::Session;
use super::io::{Io, Outcome};
use crate::api::{Duration, Time};
use crate::sim::{RunLimit, World};

/// With no timeout, a wait ends after this long, or sooner once nothing is left but retries.
const LONGEST_WAIT: Duration = Duration::from_seconds(86_400);
const LONGEST_WAIT_ON_RETRIES: Duration = Duration::from_seconds(1200);
const MOST_STEPS: usize = 2_000_000;

/// How the page should run the cluster for a wait. Outside the page, all run at full speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WaitMode {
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
type Interrupt = Box<dyn FnOnce(&mut Session, &mut Io)>;

pub struct Wait {
    pub mode: WaitMode,
    /// `None` waits for as long as there is hope.
    limit: Option<RunLimit>,
    pub(crate) poll: Poll,
    /// What it does at Ctrl-C, before it is ended.
    pub(crate) on_interrupt: Option<Interrupt>,
    pub(crate) is_exhausted: bool,
    /// If set, the wait has no end of its own, and the clock stops for a poll this often.
    period: Option<Duration>,
    /// Whether steps of the cluster can bring its answer.
    pub(crate) is_on_cluster: bool,
    started: Option<Time>,
    steps: usize,
}

impl Wait {
    pub fn new(
        mode: WaitMode,
        limit: Option<RunLimit>,
        poll: impl FnMut(&mut Session, &mut Io, bool) -> Outcome<bool> + 'static,
    ) -> Wait {
        Wait {
            mode,
            limit,
            poll: Box::new(poll),
            on_interrupt: None,
            is_exhausted: false,
            period: None,
            is_on_cluster: true,
            started: None,
            steps: 0,
        }
    }

    /// For a command that acts again after each `period`, and ends by itself.
    pub fn ticking(
        mode: WaitMode,
        period: Duration,
        poll: impl FnMut(&mut Session, &mut Io, bool) -> Outcome<bool> + 'static,
    ) -> Wait {
        Wait { period: Some(period), ..Wait::new(mode, None, poll) }
    }

    /// For something that no step can bring, so that a push ends the wait.
    pub(crate) fn outside_the_cluster(
        mode: WaitMode,
        poll: impl FnMut(&mut Session, &mut Io, bool) -> Outcome<bool> + 'static,
    ) -> Wait {
        Wait { is_on_cluster: false, ..Wait::new(mode, None, poll) }
    }

    /// Lets simulated time pass.
    pub fn until(time: Time) -> Wait {
        Wait::new(WaitMode::Hurried, Some(RunLimit::Time(time)), |_, _, is_over| Ok(is_over))
    }

    fn next_tick(&self, now: Time) -> Option<Time> {
        let waited = now - self.started.unwrap_or(now);
        self.period.map(|period| now + Duration(period.0 - waited.0.rem_euclid(period.0)))
    }

    /// The time that the clock must not pass before it has been polled.
    pub(crate) fn deadline(&self, now: Time) -> Option<Time> {
        self.next_tick(now).or(if let Some(RunLimit::Time(end)) = self.limit { Some(end) } else { None })
    }

    /// Whether it would end without any time passing.
    pub(crate) fn ends_at_next_push(&self, world: &World) -> bool {
        let awaits_rest = self.mode == WaitMode::Hurried && matches!(self.limit, Some(RunLimit::Patience(_)));
        !self.is_on_cluster
            || self.mode == WaitMode::Editing
            || self.limit.is_some_and(|limit| awaits_rest && world.next_time(limit).is_none())
    }

    /// Takes one step on the command's behalf, or finds that there is none to take.
    pub(crate) fn push(&mut self, session: &mut Session, command: &str) {
        if !self.is_on_cluster {
            self.is_exhausted = true;
            return;
        }
        let now = session.sim.world().now();
        let waited = now - *self.started.get_or_insert(now);
        let tick = self.next_tick(now).map(RunLimit::Time);
        let limit = tick.or(self.limit).unwrap_or(if waited < LONGEST_WAIT_ON_RETRIES {
            RunLimit::ANY
        } else {
            RunLimit::EVENTFUL
        });
        self.steps += 1;
        let is_hopeless =
            self.steps > MOST_STEPS || self.limit.is_none() && waited > LONGEST_WAIT || self.mode == WaitMode::Editing;
        if is_hopeless || !session.sim.step(limit) {
            self.is_exhausted = is_hopeless || tick.is_none();
            if let (RunLimit::Time(end), false) = (limit, is_hopeless) {
                session.sim.act(command, |world| world.advance_clock(end));
            }
        }
    }
}
