//! Replays the recordings of a real control plane, and compares all that two real runs agree on.

use fancy_regex::Regex;
use kubestep::shell::{Session, transcript};
use serde_json::Value;
use std::path::PathBuf;
use std::sync::LazyLock;

/// The recorder's `tools/real/comparison.py` reads the same table, and passes the same examples.
static RULES: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../transcripts/masks.json")).unwrap());
static MASKS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    RULES["masks"].as_array().unwrap().iter().map(|pair| (regex(&pair[0]), pair[1].as_str().unwrap())).collect()
});
static PATTERNS: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    ["skipped", "age", "age_header", "table_row", "generated_name", "event"].map(|name| regex(&RULES[name]))
});

fn regex(pattern: &Value) -> Regex {
    Regex::new(pattern.as_str().unwrap()).unwrap()
}

fn comparable(output: &[String]) -> Vec<String> {
    let [skipped, age, age_header, table_row, generated_name, event] = &*PATTERNS;
    let has = |pattern: &Regex, line: &str| pattern.is_match(line).unwrap();
    let (mut lines, mut has_ages) = (Vec::new(), false);
    for line in output.iter().filter(|line| !has(skipped, line)) {
        let mut line =
            MASKS.iter().fold(line.clone(), |line, (pattern, mask)| pattern.replace_all(&line, *mask).into());
        if has_ages || has(table_row, &line) {
            line = age.replace_all(&line, "<age>").into();
        }
        has_ages |= has(age_header, &line);
        let indent = &line[..line.len() - line.trim_start().len()];
        lines.push(format!("{indent}{}", line.split_whitespace().collect::<Vec<_>>().join(" ")));
    }
    // Rows that are in the order of their generated names are in no order. Events are in the order of time.
    let is_unordered = |line: &String| has(generated_name, line) && !has(event, line);
    lines.chunk_by_mut(|a, b| is_unordered(a) && is_unordered(b)).for_each(<[String]>::sort);
    lines
}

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
fn masking_agrees_with_the_recorder() {
    let lines = |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).unwrap();
    for example in RULES["examples"].as_array().unwrap() {
        assert_eq!(comparable(&lines(&example["printed"])), lines(&example["compared"]));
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
