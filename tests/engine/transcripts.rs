//! Replays the recordings of a real control plane, and compares all that two real runs agree on.

use kubestep::shell::masking::comparable;
use kubestep::shell::{Session, transcript};
use std::path::PathBuf;

pub fn recordings(folder: &str) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        std::fs::read_dir(format!("tests/transcripts/{folder}")).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

fn replay_all(folder: &str) {
    for path in recordings(folder) {
        let mut session = Session::default();
        for recorded in transcript::parse(&std::fs::read_to_string(&path).unwrap()) {
            let replayed = recorded.replay(&mut session);
            assert_eq!(
                comparable(&replayed.output),
                comparable(&recorded.output),
                "{}: $ {}",
                path.display(),
                recorded.command
            );
        }
    }
}

#[test]
fn deployments_match_the_real_cluster() {
    replay_all("deployment");
}

#[test]
fn the_api_matches_the_real_cluster() {
    replay_all("api");
}

#[test]
fn custom_resources_match_the_real_cluster() {
    replay_all("operators");
}

#[test]
fn other_workloads_match_the_real_cluster() {
    replay_all("workloads");
}

#[test]
fn nodes_and_policies_match_the_real_cluster() {
    replay_all("cluster");
}

#[test]
fn containers_match_the_real_node() {
    replay_all("containers");
}

#[test]
fn tutorials_match_the_real_cluster() {
    replay_all("tutorials");
}
