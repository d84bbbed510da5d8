//! Counts a filter's work, so that none can hang the page or fill its memory.

use jaq_json::{Num, Val};
use std::cell::Cell;

/// A step is one term that is evaluated, or one node that is built or printed.
const FREE_STEPS: usize = 3_000_000;
const STEPS_PER_INPUT_BYTE: usize = 10;
const BYTES_PER_STEP: usize = 32;
const LARGEST_TEXT: usize = 128 << 20;
const LONGEST_PROGRAM: usize = 100_000;
const LARGEST_NUMBER_BITS: u64 = 4096;
const MOST_NESTING: usize = 256;
/// In the page the stack ends sooner, with the same trap.
const MOST_STACK_BYTES: usize = 16 << 20;

thread_local! {
    static STEPS_LEFT: Cell<usize> = const { Cell::new(0) };
    static STACK_START: Cell<usize> = const { Cell::new(0) };
}

fn stack_position() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

fn require(is_within: bool) {
    if !is_within {
        std::panic::resume_unwind(Box::new(()));
    }
}

pub fn start(input_bytes: usize, program_bytes: usize) {
    STEPS_LEFT.set(FREE_STEPS.saturating_add(input_bytes.saturating_mul(STEPS_PER_INPUT_BYTE)));
    STACK_START.set(stack_position());
    require(program_bytes <= LONGEST_PROGRAM);
}

fn spend(steps: usize) {
    require(steps <= STEPS_LEFT.get());
    STEPS_LEFT.set(STEPS_LEFT.get() - steps);
}

pub fn step() {
    spend(1);
    require(stack_position().abs_diff(STACK_START.get()) <= MOST_STACK_BYTES);
}

pub fn check_size(bytes: usize) {
    require(bytes <= LARGEST_TEXT);
}

/// Pays for a text that is about to be made.
pub fn spend_on(bytes: usize) {
    check_size(bytes);
    spend(1 + bytes / BYTES_PER_STEP);
}

/// The bytes of a value without those of its parts.
pub fn own_bytes(value: &Val) -> usize {
    match value {
        Val::TStr(text) | Val::BStr(text) => text.len(),
        Val::Arr(items) => items.len() * 16,
        Val::Obj(entries) => entries.len() * 32,
        Val::Num(Num::BigInt(number)) => {
            require(number.bits() <= LARGEST_NUMBER_BITS);
            0
        }
        _ => 0,
    }
}

/// Pays for every node, also for one that is shared, since printing or comparing would visit it each time.
pub fn weigh_whole(value: &Val) {
    weigh_from(value, 0);
}

fn weigh_from(value: &Val, depth: usize) {
    require(depth <= MOST_NESTING);
    match value {
        Val::Arr(items) => items.iter().for_each(|item| weigh_from(item, depth + 1)),
        Val::Obj(entries) => {
            entries.iter().flat_map(|(key, item)| [key, item]).for_each(|part| weigh_from(part, depth + 1))
        }
        scalar => return spend_on(own_bytes(scalar)),
    }
    spend(1);
}

/// jaq's reader recurses, so it must not be given text that nests too deeply.
pub fn check_nesting(json: &[u8]) -> Result<(), String> {
    let (mut depth, mut is_in_string, mut is_escaped) = (0_usize, false, false);
    for byte in json {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = is_in_string,
            b'"' => is_in_string = !is_in_string,
            b'[' | b'{' if !is_in_string => depth += 1,
            b']' | b'}' if !is_in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MOST_NESTING {
            return Err("Exceeds depth limit for parsing".into());
        }
    }
    Ok(())
}

pub fn check_depth(path_length: usize) {
    require(path_length <= MOST_NESTING);
}
