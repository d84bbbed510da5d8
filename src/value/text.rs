//! Small tools for strings: sharing, hashing and spelling.

use super::Text;
use std::cell::RefCell;
use std::cmp::Ordering;

const RECENT_SLOTS: usize = 2048;

thread_local! {
    static RECENT: RefCell<Vec<Option<Text>>> = RefCell::new(vec![None; RECENT_SLOTS]);
}

/// Reuses a recent copy of a short string, since every pod repeats the same few dozen keys and words.
pub fn shared(text: &str) -> Text {
    if text.len() > 32 {
        return text.into();
    }
    let slot = digest(0, text) as usize;
    RECENT.with_borrow_mut(|recent| match &mut recent[slot % RECENT_SLOTS] {
        Some(known) if same(known.as_bytes(), text.as_bytes()) => known.clone(),
        slot => slot.insert(text.into()).clone(),
    })
}

/// `a == b`, and at once for two views of one string.
#[inline(always)]
pub fn same(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && (a.as_ptr() == b.as_ptr() || have_same_bytes(a, b))
}

/// For two of one length. The last word overlaps the one before it, so no bytes are left over.
fn have_same_bytes(mut a: &[u8], mut b: &[u8]) -> bool {
    let ([.., a0, a1, a2, a3], [.., b0, b1, b2, b3]) = (a, b) else { return compare(a, b) == Ordering::Equal };
    if u32::from_ne_bytes([*a0, *a1, *a2, *a3]) != u32::from_ne_bytes([*b0, *b1, *b2, *b3]) {
        return false;
    }
    while let ([a0, a1, a2, a3, a_rest @ ..], [b0, b1, b2, b3, b_rest @ ..]) = (a, b) {
        if u32::from_ne_bytes([*a0, *a1, *a2, *a3]) != u32::from_ne_bytes([*b0, *b1, *b2, *b3]) {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    true
}

/// `a.cmp(b)`, four bytes at a time. In Wasm the standard one takes a byte at a time.
pub fn compare(mut a: &[u8], mut b: &[u8]) -> Ordering {
    while let ([a0, a1, a2, a3, a_rest @ ..], [b0, b1, b2, b3, b_rest @ ..]) = (a, b)
        && u32::from_ne_bytes([*a0, *a1, *a2, *a3]) == u32::from_ne_bytes([*b0, *b1, *b2, *b3])
    {
        (a, b) = (a_rest, b_rest);
    }
    while let ([first, a_rest @ ..], [second, b_rest @ ..]) = (a, b) {
        if *first != *second {
            return first.cmp(second);
        }
        (a, b) = (a_rest, b_rest);
    }
    a.len().cmp(&b.len())
}

/// A quick hash, to stand for `text` in an index. Nothing that is printed may depend on it.
pub fn digest(seed: u64, text: &str) -> u64 {
    let (mut rest, mut state) = (text.as_bytes(), scramble(seed));
    while let [a, b, c, d, e, f, g, h, later @ ..] = rest {
        (state, rest) = (scramble(state ^ u64::from_le_bytes([*a, *b, *c, *d, *e, *f, *g, *h])), later);
    }
    let mut tail = 1;
    while let [byte, later @ ..] = rest {
        (tail, rest) = (tail << 8 | u64::from(*byte), later);
    }
    scramble(state ^ tail)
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
    let scored = candidates.iter().map(|each| (distance(word.as_bytes(), each.to_ascii_lowercase().as_bytes()), *each));
    scored.min().filter(|(edits, _)| *edits <= (word.len() / 3).clamp(1, 3)).map(|(_, best)| best)
}

/// Edits from one word to the other, where swapping two neighbours counts as one.
pub fn distance(a: &[u8], b: &[u8]) -> usize {
    let mut rows = vec![(0..=b.len()).collect::<Vec<usize>>()];
    for i in 1..=a.len() {
        let mut row = vec![i];
        for j in 1..=b.len() {
            let replace = rows[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            let swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            let swap = if swapped { rows[i - 2][j - 2] + 1 } else { replace };
            row.push(replace.min(swap).min(rows[i - 1][j] + 1).min(row[j - 1] + 1));
        }
        rows.push(row);
    }
    rows[a.len()][b.len()]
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
