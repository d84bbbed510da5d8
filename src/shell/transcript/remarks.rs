//! The comments that mean something: the format, where a command ends, and what was done that is no command.

use crate::shell::log::LogEntry;
use crate::sim::Sim;

pub const VERSION: u32 = 2;

const HEADER: &str = "## A kubestep transcript, format ";
const ARRIVAL: &str = "## ends at step ";
pub(crate) const BEFORE: &str = "## before: ";
pub(crate) const MEANWHILE: &str = "## meanwhile: ";

pub(crate) fn header() -> String {
    format!("{HEADER}{VERSION}.")
}

pub(super) fn format_in(comment: &str) -> Option<u32> {
    comment.strip_prefix(HEADER)?.trim_end().trim_end_matches('.').parse().ok()
}

pub(crate) fn arrival(sim: &Sim) -> String {
    format!("{ARRIVAL}{}, cluster {}", sim.position(), sim.fingerprint())
}

pub(super) fn is_arrival(comment: &str) -> bool {
    comment.strip_prefix(ARRIVAL).is_some_and(|rest| rest.contains(", cluster "))
}

pub(crate) fn write(prefix: &str, entry: &LogEntry) -> String {
    format!("{prefix}{}", serde_json::to_string(entry).unwrap_or_default())
}

pub(super) fn read(prefix: &str, comments: &[String]) -> serde_json::Result<Vec<LogEntry>> {
    let texts = comments.iter().filter_map(|comment| comment.strip_prefix(prefix));
    texts.filter(|text| text.starts_with('{')).map(serde_json::from_str).collect()
}
