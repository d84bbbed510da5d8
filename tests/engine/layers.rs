//! Each module uses only those above it, and only the last knows the browser.

use std::path::{Path, PathBuf};

const LAYERS: [&str; 15] = [
    "phrase",
    "value",
    "schema",
    "api",
    "apiserver",
    "sh",
    "runtime",
    "controllers",
    "operator",
    "sim",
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

#[test]
fn no_layer_reaches_down() {
    for (index, layer) in LAYERS.iter().enumerate() {
        let files = sources(&Path::new("src").join(layer));
        assert!(!files.is_empty(), "{layer}");
        let lower =
            LAYERS[index + 1..].iter().flat_map(|lower| [format!("crate::{lower}::"), format!("crate::{lower};")]);
        let browser = ["yew::", "web_sys::", "wasm_bindgen", "HashMap", "std::time"]
            .map(String::from)
            .into_iter()
            .filter(|_| *layer != "ui");
        let forbidden: Vec<String> = lower.chain(browser).collect();
        // These two make the interpreter's own Wasm module, which reads a clock to stop a script that runs away.
        let is_interpreter =
            |file: &&PathBuf| file.ends_with("operator/module.rs") || file.ends_with("operator/interpreter.rs");
        for file in files.iter().filter(|file| !is_interpreter(file)) {
            let text = std::fs::read_to_string(file).unwrap();
            assert_eq!(forbidden.iter().find(|name| text.contains(*name)), None, "{}", file.display());
        }
    }
}
