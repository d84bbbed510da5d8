//! The lessons that come with kubestep.

use crate::phrase::Phrase;
use crate::say;

/// A lesson's name in `lessons/LANGUAGE/`, and its title.
pub type Listing = (&'static str, fn() -> Phrase);

pub const COURSE: [Listing; 15] = [
    ("control-loop", || say!("The control loop")),
    ("first-pod", || say!("From apply to a running pod")),
    ("state", || say!("Where desired and actual live")),
    ("healing", || say!("Healing, labels and owners")),
    ("scaling", || say!("Scaling, and reading the counts")),
    ("rolling-update", || say!("The rolling update")),
    ("bad-release", || say!("A bad release")),
    ("pause", || say!("Pause, several edits, resume")),
    ("workloads", || say!("StatefulSet, DaemonSet, Job and CronJob")),
    ("operator", || say!("Your first operator")),
    ("stuck-rollouts", || say!("Five stuck rollouts")),
    ("restarts", || say!("Why a container restarts")),
    ("probes", || say!("The three probes")),
    ("services", || say!("Services and DNS")),
    ("no-downtime", || say!("A rollout that loses no request")),
];
