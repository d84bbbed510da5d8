//! Translations, looked up by their English text.

use std::cell::RefCell;
use std::rc::Rc;

type Entries = Vec<(Rc<str>, Rc<str>)>;

thread_local! {
    /// Sorted, and empty for English.
    static ENTRIES: RefCell<Entries> = RefCell::default();
}

/// The English text and the translation of each entry of a catalogue such as `static/zh.txt`.
pub fn entries(catalogue: &str) -> Vec<(String, String)> {
    let lines = catalogue.lines().filter(|line| !line.is_empty() && !line.starts_with("# "));
    let mut lines = lines.map(|line| line.replace("\\n", "\n"));
    std::iter::from_fn(|| lines.next().zip(lines.next())).collect()
}

/// Chooses the language of all that is displayed from now on. An empty catalogue is English.
pub fn set_language(catalogue: &str) {
    let mut sorted = Entries::new();
    for (english, translation) in entries(catalogue) {
        let place = sorted.partition_point(|(each, _)| **each < *english);
        sorted.insert(place, (english.into(), translation.into()));
    }
    ENTRIES.set(sorted);
}

/// A label or a template in the chosen language. Give it a literal, so that the catalogue's test finds it.
pub fn tr(english: &str) -> Rc<str> {
    ENTRIES.with_borrow(|entries| match entries.binary_search_by(|(each, _)| (**each).cmp(english)) {
        Ok(found) => entries[found].1.clone(),
        Err(_) => english.into(),
    })
}

/// For text that must not depend on the language, because a program will compare it.
pub fn in_english<T>(work: impl FnOnce() -> T) -> T {
    let chosen = ENTRIES.take();
    let result = work();
    ENTRIES.set(chosen);
    result
}
