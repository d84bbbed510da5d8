//! YAML as `kubectl -o yaml` prints it: lists not indented, long strings folded at 80 columns.

use super::scalar;
use crate::value::{Value, json};

const WIDTH: usize = 80;
/// A longer key is marked with `?`, since a parser looks only so far ahead for the colon.
const LONGEST_PLAIN_KEY: usize = 128;

pub fn write(value: &Value) -> String {
    let mut out = String::new();
    node(value, 0, &mut out);
    out
}

/// Writes `value` from the current column, and its further lines at `indent`.
fn node(value: &Value, indent: usize, out: &mut String) {
    match value {
        Value::Map(entries) if !entries.is_empty() => {
            for (index, (key, child)) in entries.iter().enumerate() {
                pad(if index == 0 { 0 } else { indent }, out);
                if key.len() > LONGEST_PLAIN_KEY {
                    out.extend(["? ", &one_line(key), "\n"]);
                    pad(indent, out);
                    out.push_str(": ");
                    node(child, indent + 2, out);
                    continue;
                }
                out.push_str(&one_line(key));
                out.push(':');
                let inner = if child.is_list() { indent } else { indent + 2 };
                if child.items().is_empty() && child.entries().is_empty() {
                    out.push(' ');
                } else {
                    out.push('\n');
                    pad(inner, out);
                }
                node(child, inner, out);
            }
        }
        Value::List(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                pad(if index == 0 { 0 } else { indent }, out);
                out.push_str("- ");
                node(item, indent + 2, out);
            }
        }
        Value::Str(text) if fits_block(text) => block(text, indent.max(2), out),
        Value::Str(text) => fold(&one_line(text), indent.max(2), out),
        other => {
            out.push_str(&json::compact(other));
            out.push('\n');
        }
    }
}

fn pad(indent: usize, out: &mut String) {
    out.extend(std::iter::repeat_n(' ', indent));
}

fn needs_escape(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn fits_block(text: &str) -> bool {
    let has_stray_blank = text.contains(" \n") || text.ends_with(' ');
    text.contains('\n') && !has_stray_blank && !text.chars().any(|letter| letter != '\n' && needs_escape(letter))
}

fn block(text: &str, indent: usize, out: &mut String) {
    out.push_str(if text.starts_with([' ', '\n']) { "|2" } else { "|" });
    let keeps_blank_lines = text.ends_with("\n\n") || text == "\n";
    out.push_str(if keeps_blank_lines {
        "+\n"
    } else if text.ends_with('\n') {
        "\n"
    } else {
        "-\n"
    });
    for line in text.lines() {
        pad(if line.is_empty() { 0 } else { indent }, out);
        out.push_str(line);
        out.push('\n');
    }
}

/// The string bare if that reads back the same, or else in the quotes that kubectl would choose.
fn one_line(text: &str) -> String {
    if reads_as_other_type(text) || text.chars().any(needs_escape) {
        let quoted = json::quote(text);
        let escape = |letter| if needs_escape(letter) { format!("\\u{:04X}", letter as u32) } else { letter.into() };
        return quoted.chars().map(escape).collect();
    }
    let starts_with_syntax = text.starts_with(|first| "#,[]{}&*!|>'\"%@` ".contains(first))
        || ["- ", "? ", "---", "..."].iter().any(|start| text.starts_with(start))
        || ["-", "?"].contains(&text);
    if starts_with_syntax || text.contains(": ") || text.contains(" #") || text.ends_with([':', ' ']) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    text.into()
}

fn reads_as_other_type(text: &str) -> bool {
    let shape: String =
        text.chars().take(11).map(|letter| if letter.is_ascii_digit() { '9' } else { letter }).collect();
    let is_timestamp = shape == "9999-99-99" || shape == "9999-99-99T";
    let is_base_60 = text.split_once(':').is_some_and(|(first, rest)| {
        first.parse::<u32>().is_ok()
            && rest.split(':').all(|part| part.len() < 3 && part.parse().is_ok_and(|n: u8| n < 60))
    });
    let is_special = ["<<", ".inf", "-.inf", "+.inf", ".nan"].iter().any(|word| text.eq_ignore_ascii_case(word));
    scalar::resolve(text).is_some() || is_timestamp || is_base_60 || is_special
}

/// Breaks at the first lone space after the line has passed the width.
fn fold(text: &str, indent: usize, out: &mut String) {
    let mut column = out.rsplit('\n').next().map_or(0, |line| line.chars().count());
    let bytes = text.as_bytes();
    let quotes = usize::from(text.starts_with(['"', '\'']));
    for (at, letter) in text.char_indices() {
        let inside = at > quotes && at + 1 + quotes < text.len();
        if letter == ' ' && column > WIDTH && inside && bytes[at - 1] != b' ' && bytes[at + 1] != b' ' {
            out.push('\n');
            pad(indent, out);
            column = indent;
        } else {
            out.push(letter);
            column += 1;
        }
    }
    out.push('\n');
}
