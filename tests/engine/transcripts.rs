//! Replays the recordings of a real control plane, and compares all that two real runs agree on.

use fancy_regex::Regex;
use kubestep::shell::{Session, transcript};
use std::path::PathBuf;
use std::sync::LazyLock;

static MASKS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let masks = [
        (r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "<uid>"),
        (r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z", "<time>"),
        (r"\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d \+0000", "<time>"),
        (r"\b10\.(96|244)\.\d+\.\d+\b", "<ip>"),
        (r#"(resourceVersion"?: ?)"\d+""#, "$1<version>"),
        (r#"(?<![^-= "])[4-9bcdf]{7,10}\b"#, "<hash>"),
        (r"(?<=-)[bcdfghjklmnpqrstvwxz24-9]{5}\b", "<id>"),
        (r"(?<=-)\d{8}\b", "<minute>"),
        (r"\bErrImagePull\b", "ImagePullBackOff"),
        (r#" in scheme "[^"]*""#, ""),
    ];
    masks.into_iter().map(|(pattern, mask)| (Regex::new(pattern).unwrap(), mask)).collect()
});
static AGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?<!\S)(\d+[smhd](\d+[smh])?|<invalid>)(?=[\s)]|$)").unwrap());
static AGE_HEADER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b(AGE|Age|DURATION|LAST SEEN)\b").unwrap());
static TABLE_ROW: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(\S+ {3,}){3}").unwrap());

fn comparable(output: &[String]) -> Vec<String> {
    let (mut lines, mut has_ages) = (Vec::new(), false);
    for line in output.iter().filter(|line| !line.trim().is_empty() && !line.starts_with("hint: ")) {
        let mut line =
            MASKS.iter().fold(line.clone(), |line, (pattern, mask)| pattern.replace_all(&line, *mask).into());
        if has_ages || TABLE_ROW.is_match(&line).unwrap() {
            line = AGE.replace_all(&line, "<age>").into();
        }
        has_ages |= AGE_HEADER.is_match(&line).unwrap();
        let indent = &line[..line.len() - line.trim_start().len()];
        lines.push(format!("{indent}{}", line.split_whitespace().collect::<Vec<_>>().join(" ")));
    }
    lines.retain(|line| !line.chars().all(|letter| "- ".contains(letter)));
    // Rows that are in the order of their generated names are in no order. Events are in the order of time.
    let is_unordered = |line: &String| {
        (line.contains("<hash>") || line.contains("<id>"))
            && !["Normal", "Warning"].iter().any(|it| line.trim_start().starts_with(it))
    };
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
