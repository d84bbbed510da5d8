//! Translations, looked up by their English text.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

thread_local! {
    /// Empty for English.
    static ENTRIES: RefCell<BTreeMap<String, Rc<str>>> = RefCell::default();
}

/// The English text and the translation of each entry of a catalogue such as `static/zh.txt`.
pub fn entries(catalogue: &str) -> Vec<(String, String)> {
    let lines = catalogue.lines().filter(|line| !line.is_empty() && !line.starts_with("# "));
    let mut lines = lines.map(|line| line.replace("\\n", "\n"));
    std::iter::from_fn(|| lines.next().zip(lines.next())).collect()
}

/// Chooses the language of all that is displayed from now on. An empty catalogue is English.
pub fn set_language(catalogue: &str) {
    ENTRIES.set(entries(catalogue).into_iter().map(|(english, translation)| (english, translation.into())).collect());
}

/// A label or a template in the chosen language. Give it a literal, so that the catalogue's test finds it.
pub fn tr(english: &str) -> Rc<str> {
    ENTRIES.with_borrow(|entries| entries.get(english).cloned()).unwrap_or_else(|| english.into())
}

/// For text that must not depend on the language, because a program will compare it.
pub fn in_english<T>(work: impl FnOnce() -> T) -> T {
    let chosen = ENTRIES.take();
    let result = work();
    ENTRIES.set(chosen);
    result
}
