//! Each module uses only those above it, and only the last knows the browser.

use std::path::{Path, PathBuf};

const LAYERS: [&str; 18] = [
    "phrase",
    "value",
    "schema",
    "api",
    "apiserver",
    "sh",
    "args",
    "node",
    "runtime",
    "controllers",
    "operator",
    "sim",
    "diagnosis",
    "command",
    "kubectl",
    "shell",
    "workspace",
    "ui",
];

pub fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")].into_iter().filter(|file| file.exists()).collect(),
    }
}

/// The first name of each path that starts at the crate's root, also inside `crate::{a, b::{c, d}}`.
fn modules_named(source: &str) -> Vec<&str> {
    let paths = source.split("crate::").skip(1).flat_map(|path| match path.strip_prefix('{') {
        Some(group) => members(group),
        None => vec![path],
    });
    paths
        .filter_map(|path| path.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next())
        .collect()
}

/// `group` starts just inside a brace. Each member runs on to the end of the text.
fn members(group: &str) -> Vec<&str> {
    let mut found = vec![group];
    let mut depth = 0;
    for (at, letter) in group.char_indices() {
        match letter {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => found.push(&group[at + 1..]),
            _ => {}
        }
    }
    found
}

#[test]
fn grouped_imports_are_seen() {
    let source =
        "use crate::{map, sim::{World, ui},\n    shell::Session as S};\nuse crate::api;\ncrate::say!(\"a, b\");";
    assert_eq!(modules_named(source), ["map", "sim", "shell", "api", "say"]);
}

#[test]
fn no_layer_reaches_down() {
    for (index, layer) in LAYERS.iter().enumerate() {
        let files = sources(&Path::new("src").join(layer));
        assert!(!files.is_empty(), "{layer}");
        for file in files {
            let text = std::fs::read_to_string(&file).unwrap();
            let lower = modules_named(&text).into_iter().find(|module| LAYERS[index + 1..].contains(module));
            assert_eq!(lower, None, "{}", file.display());
        }
    }
}

#[test]
fn only_the_page_knows_the_browser_a_clock_or_an_order_that_varies() {
    let forbidden = ["yew::", "web_sys::", "js_sys::", "wasm_bindgen", "HashMap", "HashSet", "std::time"];
    let files = LAYERS.iter().filter(|layer| **layer != "ui").flat_map(|layer| sources(&Path::new("src").join(layer)));

    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        assert_eq!(forbidden.iter().find(|name| text.contains(*name)), None, "{}", file.display());
    }
}
