//! What a controller is given: a watch, a work queue, a cache, a memory, and a way to explain itself.

mod context;
mod crowd;
mod environment;
mod lag;
mod memory;
mod queue;
mod story;
mod watch;
mod worker;

pub use crate::api::Rules;
pub use context::{Context, Detached};
pub(crate) use crowd::BACKGROUND_RANK;
pub use environment::{Environment, ImageBehaviour};
pub use memory::Memory;
pub use queue::{Item, Trigger, Turn, Urgency, WorkQueue};
pub use story::{LoopLine, Story};
pub use watch::Watch;
pub(crate) use worker::Batch;
pub use worker::{Run, Worker};

// The names of earlier releases.
#[doc(hidden)]
pub use {Requeue as Next, Trigger as Wake, Urgency as Patience, WorkQueue as Agenda};

use crate::api::{Duration, Key, Time};
use crate::apiserver::{ApiResult, Change};
use crate::phrase::Phrase;
use crate::say;

pub struct Controller {
    /// What `sim pause` calls it.
    pub name: &'static str,
    pub title: fn() -> Phrase,
    /// The source of its events.
    pub component: &'static str,
    pub pace: Pace,
    /// Turns a change in the cluster into the keys that need a look.
    pub watch: fn(&mut Watch, &Change),
    /// Moves one object toward its desired state. An error is retried with back-off.
    pub reconcile: fn(&mut Context, &Key) -> ApiResult<Requeue>,
}

impl Controller {
    pub fn title(&self) -> Phrase {
        if self.pace == Pace::Scripted {
            say!("{title} {name}", title = (self.title)(), name = self.name)
        } else {
            (self.title)()
        }
    }
}

impl PartialEq for Controller {
    fn eq(&self, other: &Controller) -> bool {
        self.name == other.name
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// One key a step.
    Single,
    /// One key a step, by a script that its worker holds.
    Scripted,
    /// Its keys are pods, so a crowd of them is handled in one step.
    Batched,
    /// Batched, and runs only while no other controller has work. That makes rollouts repeatable.
    Last,
}

/// When a key wants its next look, if no change brings one sooner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Requeue {
    Done,
    At(Time, Urgency),
}

impl Requeue {
    /// A look at a deadline or the end of a wait, if there is one.
    pub fn at(time: Option<Time>) -> Requeue {
        time.map_or(Requeue::Done, |time| Requeue::At(time, Urgency::Later))
    }

    pub fn after(now: Time, delay: Duration) -> Requeue {
        Requeue::At(now + delay, Urgency::Later)
    }
}
