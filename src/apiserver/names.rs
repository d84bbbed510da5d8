//! Names and UIDs that look random, and are the same in every run.

use crate::value::text::{hash, scramble};
use crate::value::{Value, json};

/// No vowels, so no words.
const ALPHABET: &[u8; 27] = b"bcdfghjklmnpqrstvwxz2456789";

pub fn uid(serial: u64) -> String {
    let (high, low) = (scramble(serial), scramble(!serial));
    // The version and the variant of a random UUID.
    let (high, low) = (high & !0xf000 | 0x4000, low & !(0b11 << 62) | 0b10 << 62);
    let mut uid = String::with_capacity(36);
    for place in 0..32 {
        if matches!(place, 8 | 12 | 16 | 20) {
            uid.push('-');
        }
        let digit = (if place < 16 { high } else { low }) >> (60 - place % 16 * 4) & 0xf;
        uid.push(b"0123456789abcdef"[digit as usize].into());
    }
    uid
}

/// Five letters. They depend on nothing but the arguments, so saved commands that name a pod keep finding it.
pub fn suffix(prefix_hash: u64, count: u64) -> String {
    let bits = scramble(prefix_hash.wrapping_add(count));
    (0..5).map(|place| char::from(ALPHABET[(bits / 27u64.pow(place) % 27) as usize])).collect()
}

/// The `pod-template-hash` of a template. It has the form of Kubernetes' hashes, but not their values.
pub fn template_hash(template: &Value, collisions: i64) -> String {
    let number = hash(&[&json::compact(template), &collisions.to_string()]) % 4_000_000_000 + 100_000_000;
    number.to_string().bytes().map(|digit| char::from(ALPHABET[usize::from(digit) % 27])).collect()
}
