//! Small tools for strings: sharing, hashing and spelling.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

pub type Text = Rc<str>;

const RECENT_SLOTS: usize = 2048;
const LONGEST_SHARED: usize = 64;

thread_local! {
    static RECENT: RefCell<Vec<Option<Text>>> = RefCell::new(vec![None; RECENT_SLOTS]);
}

/// Reuses a recent copy of a short string, since every pod repeats the same few dozen keys and words.
pub fn shared(text: &str) -> Text {
    if text.len() > LONGEST_SHARED {
        return text.into();
    }
    let slot = digest(0, text) as usize;
    RECENT.with_borrow_mut(|recent| match &mut recent[slot % RECENT_SLOTS] {
        Some(known) if **known == *text => known.clone(),
        slot => slot.insert(text.into()).clone(),
    })
}

#[doc(hidden)]
pub fn same(a: &[u8], b: &[u8]) -> bool {
    a == b
}

#[doc(hidden)]
pub fn compare(a: &[u8], b: &[u8]) -> Ordering {
    a.cmp(b)
}

/// A quick hash, to speed up a search. Two texts can share one, so the search must end by comparing the texts.
pub fn digest(seed: u64, text: &str) -> u64 {
    let (words, rest) = text.as_bytes().as_chunks();
    let state = words.iter().fold(scramble(seed), |state, word| scramble(state ^ u64::from_le_bytes(*word)));
    scramble(state ^ rest.iter().fold(1, |tail, byte| tail << 8 | u64::from(*byte)))
}

/// The same on every platform and in every release: generated names depend on it.
pub fn hash(parts: &[&str]) -> u64 {
    let mut state: u64 = 0xcbf2_9ce4_8422_2325;
    for part in parts {
        for byte in part.bytes() {
            state = (state ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
        state = state.rotate_left(7);
    }
    scramble(state)
}

/// SplitMix64's finalizer: near inputs give unrelated outputs.
pub fn scramble(seed: u64) -> u64 {
    let mixed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: &[&'a str]) -> Option<&'a str> {
    if word.len() > 64 {
        return None;
    }
    let word = word.to_ascii_lowercase();
    let scored = candidates.iter().map(|each| (strsim::osa_distance(&word, &each.to_ascii_lowercase()), *each));
    scored.min().filter(|(edits, _)| *edits <= (word.len() / 3).clamp(1, 3)).map(|(_, best)| best)
}

#[doc(hidden)]
pub fn distance(a: &[u8], b: &[u8]) -> usize {
    strsim::osa_distance(&String::from_utf8_lossy(a), &String::from_utf8_lossy(b))
}

pub fn join<T: AsRef<str>>(parts: impl IntoIterator<Item = T>, separator: &str) -> String {
    let mut joined = String::new();
    for (index, part) in parts.into_iter().enumerate() {
        joined.push_str(if index == 0 { "" } else { separator });
        joined.push_str(part.as_ref());
    }
    joined
}

pub fn capitalised(word: &str) -> String {
    word.split_at_checked(1).map_or(word.into(), |(first, rest)| first.to_ascii_uppercase() + rest)
}

/// How many spaces a line starts with.
pub fn indent_of(line: &str) -> usize {
    line.bytes().take_while(|byte| *byte == b' ').count()
}

/// The column at which a line of YAML has its key, after any indentation and dashes.
pub fn key_column(line: &str) -> usize {
    line.bytes().take_while(|byte| b" -".contains(byte)).count()
}

#[cfg(test)]
mod tests {
    use super::{closest, compare, same};

    #[test]
    fn strings_compare_as_the_standard_library_has_it() {
        let base = b"abcdefghijklmnopq";
        let changed = |at: usize| [&base[..at], b"Z", &base[at + 1..]].concat();
        let texts: Vec<Vec<u8>> =
            (0..base.len()).flat_map(|at| (0..=base.len()).map(move |end| changed(at)[..end].to_vec())).collect();
        for (a, b) in texts.iter().flat_map(|a| texts.iter().map(move |b| (a, b))) {
            assert_eq!((compare(a, b), same(a, b)), (a.cmp(b), a == b));
        }
    }

    #[test]
    fn a_near_miss_is_corrected_and_a_far_one_is_not() {
        let fields = ["replicas", "selector", "image"];
        assert_eq!(closest("replica", &fields), Some("replicas"));
        assert_eq!(closest("iamge", &fields), Some("image"));
        assert_eq!(closest("colour", &fields), None);
    }
}
