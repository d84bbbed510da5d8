//! The record of one step.

use crate::api::{Duration, Pod, Time};
use crate::apiserver::Change;
use crate::phrase::Phrase;
use crate::runtime::{Controller, Run};
use crate::say;
use crate::value::Text;

#[derive(Clone, PartialEq)]
pub struct Trace {
    pub time: Time,
    /// How far the clock jumped first, because nothing was queued.
    pub jumped: Duration,
    pub act: Act,
    pub writes: Vec<Change>,
    /// The controllers whose watch queued a key, or set a timer, on hearing of the writes.
    pub(crate) woken: Vec<&'static Controller>,
}

#[derive(Clone, PartialEq)]
pub enum Act {
    /// Something that the user did.
    Command(Text),
    Reconcile(&'static Controller, Box<Run>),
    /// Delayed changes reached a controller's cache.
    Delivery(&'static Controller, usize),
}

/// How much a step matters to the story.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Weight {
    /// It changed nothing.
    Quiet,
    /// It only brought a status up to date.
    Bookkeeping,
    #[default]
    Key,
}

impl Trace {
    pub fn controller(&self) -> Option<&'static Controller> {
        match self.act {
            Act::Command(_) => None,
            Act::Reconcile(controller, _) | Act::Delivery(controller, _) => Some(controller),
        }
    }

    pub fn run(&self) -> Option<&Run> {
        if let Act::Reconcile(_, run) = &self.act { Some(run) } else { None }
    }

    pub fn weight(&self) -> Weight {
        let is_news =
            |run: &Run| !run.story.deeds.is_empty() || run.has_crashed || run.error.is_some() && !run.is_retry();
        match &self.act {
            Act::Command(_) => Weight::Key,
            Act::Reconcile(_, run) if is_news(run) => Weight::Key,
            Act::Reconcile(_, run) if run.error.is_none() && self.writes.is_empty() => Weight::Quiet,
            _ => Weight::Bookkeeping,
        }
    }

    /// Who ran: "Deployment controller", "Kubelet on node-2".
    pub fn actor(&self) -> Phrase {
        let Some(controller) = self.controller() else { return say!("You") };
        let alone = self.run().is_some_and(|run| run.others == 0) && controller.name == "kubelet";
        match self.writes.first().map(|write| Pod(write.object()).node()).filter(|node| alone && !node.is_empty()) {
            Some(node) => say!("Kubelet on {node}", node),
            None => controller.title(),
        }
    }

    /// The step in one sentence.
    pub fn headline(&self) -> Phrase {
        let run = match &self.act {
            Act::Command(command) => return say!("{command}", command = command.lines().next().unwrap_or_default()),
            Act::Delivery(_, count) => return say!("{count:delayed change} reached its cache.", count),
            Act::Reconcile(_, run) => run,
        };
        let sentence = match (&run.error, &run.story.deeds[..]) {
            _ if run.has_crashed => return say!("Crashed after one write, and restarted with no memory."),
            _ if let Some(why) = &run.story.script_fault => say!("Its script failed: {why}", why),
            (Some(error), []) => {
                say!("The API server refused its write: {reason}.", reason = format!("{:?}", error.reason))
            }
            (_, [first, second]) => say!("{first} {second}", first, second),
            (_, [first, rest @ ..]) if !rest.is_empty() => {
                say!("{first} And {count:more action}.", first, count = rest.len())
            }
            _ => run.story.headline().cloned().unwrap_or(say!("There was nothing to do.")),
        };
        if run.others == 0 {
            sentence
        } else {
            say!("{sentence} Likewise for {others} more.", sentence, others = run.others)
        }
    }
}
