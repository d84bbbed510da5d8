//! The Chinese catalogue has every sentence of the source, and no other.

use crate::layers::sources;
use fancy_regex::Regex;
use kubestep::phrase::{entries, set_language};
use kubestep::shell::Session;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const CATALOGUE: &str = include_str!("../../static/zh.txt");

fn finder(pattern: &str) -> impl Fn(&str) -> BTreeSet<String> {
    let regex = Regex::new(pattern).unwrap();
    move |text| regex.captures_iter(text).map(|found| found.unwrap()[1].to_string()).collect()
}

fn scripts(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| scripts(&entry.unwrap().path())).collect(),
        Err(_) if path.extension() == Some("js".as_ref()) => vec![path.to_path_buf()],
        Err(_) => Vec::new(),
    }
}

fn templates() -> BTreeSet<String> {
    let files = sources(Path::new("src")).into_iter().chain(scripts(Path::new("static")));
    let code = files.map(|path| {
        let text = std::fs::read_to_string(path).unwrap();
        let lines = text.split("#[cfg(test)]").next().unwrap().lines();
        lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
    });
    let continuation = Regex::new(r"\\\n\s*").unwrap();
    let said = finder(r#"(?s)\b(?:say!|tr)\(\s*"((?:[^"\\]|\\.)*)""#);
    let literals = code.flat_map(|code| said(&code));
    literals.map(|it| continuation.replace_all(&it, "").replace("\\\"", "\"").replace("\\n", "\n")).collect()
}

#[test]
fn every_sentence_is_translated_and_none_is_left_over() {
    let (templates, entries) = (templates(), entries(CATALOGUE));
    let translated: BTreeSet<String> = entries.iter().map(|(english, _)| english.clone()).collect();
    let words = finder(r"(?<![{\w])(\w+)");
    let has_words = |template: &&String| !words(template).is_empty();
    assert_eq!(templates.difference(&translated).filter(has_words).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(translated.difference(&templates).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(translated.len(), entries.len(), "an entry is repeated");
}

#[test]
fn a_translation_keeps_the_values_and_the_code() {
    let [plain_values, values, code] = [r"\{(\w+)\}", r"\{(\w+)[:}]", "`([^`]*)`"].map(finder);
    for (english, chinese) in entries(CATALOGUE) {
        assert_eq!(plain_values(&chinese), values(&english), "{english}");
        assert_eq!(code(&chinese), code(&english), "{english}");
    }
}

#[test]
fn explanations_and_hints_are_chinese_while_kubectl_and_the_cluster_stay_as_they_are() {
    let [(english, first), (chinese, second)] = ["", CATALOGUE].map(|catalogue| {
        set_language(catalogue);
        let mut session = Session::default();
        let lines = [
            "kubectl create deployment web --image=nginx:1.91",
            "sim step",
            "kubectl get podz",
            "sim settle; kubectl describe pods",
        ];
        (lines.map(|line| session.exec(line).output), session)
    });
    assert!(chinese[1].contains("期望状态") && !chinese[1].contains("Desired"), "{}", chinese[1]);
    assert_eq!(chinese[2].lines().next(), english[2].lines().next());
    assert!(chinese[2].lines().any(|line| line.starts_with("hint: ") && !line.is_ascii()), "{}", chinese[2]);
    assert_eq!((&chinese[0], &chinese[3]), (&english[0], &english[3]));
    assert!(first.sim.world() == second.sim.world());
}
