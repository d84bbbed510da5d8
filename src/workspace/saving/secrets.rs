//! Whether sharing the work would give a Secret away.

use crate::api::Kind;
use crate::workspace::Playground;
use regex_lite::Regex;

/// A Secret's manifest in YAML or JSON, also with its quotes escaped.
const MANIFEST: &str = r#"\b[Kk]ind["'\\]*\s*:\s*["'\\]*[Ss]ecret(?:["'\\,}\s]|$)"#;

/// Whether the work holds a Secret anywhere: in the cluster, in a file, or in a command of its past.
pub fn holds_secret(playground: &Playground) -> bool {
    let sim = &playground.session.sim;
    sim.world().store().each(Kind::Secret, "").next().is_some()
        || playground.journal.entries.iter().any(|entry| entry.footprint.has_written_secret)
        || has_unsent_secret(playground)
}

/// One that never reached the cluster is in the work all the same: in a file, a dry run, or a command that failed.
fn has_unsent_secret(playground: &Playground) -> bool {
    let manifest = Regex::new(MANIFEST).expect("a valid pattern");
    // Most texts do not have the word at all, and a search for it is far quicker than the pattern.
    let is_manifest = |text: &str| text.contains("ecret") && manifest.is_match(text);
    let log = playground.journal.to_log(&playground.session);
    let written = log.iter().flat_map(|entry| &entry.files).flat_map(|change| &change.text);
    let drafts = playground.study.iter().flat_map(|study| study.drafted_files());
    let present = playground.session.desk.files.iter().chain(drafts).map(|file| &file.text);
    let mut lines = log.iter().filter_map(|entry| entry.action.as_ref()?.line());
    let mut fetched = log.iter().flat_map(|entry| entry.settings.get("fetched").children());
    written.chain(present).any(|text| is_manifest(text))
        || fetched.any(|answer| is_manifest(answer.str_at("text")))
        || lines.any(|line| is_manifest(line) || creates_secret(line))
}

fn creates_secret(line: &str) -> bool {
    let mut words = line.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
    words.any(|word| word == "create") && words.any(|word| word == "secret")
}
