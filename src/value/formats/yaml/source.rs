//! From a file as people save it to the text of its documents.

use super::{Limit, MAX_DEPTH, MAX_NODES};
use crate::value::text::{indent_of, key_column};

/// UTF-8, or the UTF-16 that PowerShell's `>` writes. Bytes that are neither become U+FFFD, which gets a warning.
pub fn decode_bytes(bytes: &[u8]) -> String {
    let (unit, body): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xff, 0xfe, body @ ..] => (u16::from_le_bytes, body),
        [0xfe, 0xff, body @ ..] => (u16::from_be_bytes, body),
        [1..=127, 0, 1..=127, 0, ..] => (u16::from_le_bytes, bytes),
        [0, 1..=127, 0, 1..=127, ..] => (u16::from_be_bytes, bytes),
        _ => return String::from_utf8_lossy(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)).into_owned(),
    };
    String::from_utf16_lossy(&body.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect::<Vec<_>>())
}

/// Drops byte order marks, carriage returns and indentation that all lines share. Line numbers stay as they were.
pub fn tidy(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines = || text.split_inclusive('\n').map(|line| line.trim_start_matches('\u{feff}'));
    let mut margin: Option<&str> = None;
    for line in lines().filter(|line| !is_blank_or_comment(line)) {
        let shared = margin.unwrap_or(line).bytes().zip(line.bytes());
        margin = Some(&line[..shared.take_while(|(a, b)| a == b && b" \t".contains(a)).count()]);
    }
    let mut tidied = String::with_capacity(text.len());
    for line in lines() {
        let line = line.strip_prefix(margin.unwrap_or_default()).unwrap_or(line);
        // A tab left on an otherwise empty line is invisible, yet YAML refuses it.
        let only_blanks = line.contains('\t') && line.trim_ascii().is_empty();
        tidied.push_str(if only_blanks { "\n" } else { line });
    }
    tidied
}

/// Also those that a carriage return alone ends, as for the parser.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

pub fn is_blank_or_comment(line: &str) -> bool {
    line.trim_ascii_start().bytes().next().is_none_or(|first| first == b'#')
}

/// Each document's text, with the line on which it starts.
pub fn split(text: &str) -> Vec<(usize, &str)> {
    let (mut parts, mut start, mut first_line, mut offset) = (Vec::new(), 0, 1, 0);
    let mut has_content = false;
    for (index, line) in text.split_inclusive('\n').enumerate() {
        if line.strip_prefix("---").is_some_and(is_blank_or_comment) {
            parts.extend(has_content.then(|| (first_line, &text[start..offset])));
            (start, first_line, has_content) = (offset + line.len(), index + 2, false);
        } else {
            has_content |= !is_blank_or_comment(line) && !line.starts_with('%');
        }
        offset += line.len();
    }
    parts.extend(has_content.then(|| (first_line, &text[start..])));
    parts
}

/// The first line and the tidied text of the document that holds `line`.
pub fn document_at(text: &str, line: usize) -> Option<(usize, String)> {
    let tidied = tidy(text);
    let (first_line, part) = split(&tidied).into_iter().rfind(|(first_line, _)| *first_line <= line)?;
    Some((first_line, part.into()))
}

/// The lines that are YAML's own syntax, numbered from 1: the contents of `|` and `>` blocks are left out.
pub fn structural_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut block_under: Option<usize> = None;
    (1..).zip(lines(text)).filter(move |(_, line)| {
        if block_under.is_some_and(|indent| indent_of(line) > indent || line.trim_ascii().is_empty()) {
            return false;
        }
        let code = line.split(" #").next().unwrap_or(line).trim_ascii_end();
        let header = code.trim_end_matches(|letter: char| letter.is_ascii_digit() || "+-".contains(letter));
        let opens_block = header.ends_with(" |") || header.ends_with(" >");

        block_under = opens_block.then(|| if code.contains(": ") { key_column(line) } else { indent_of(line) });
        !is_blank_or_comment(line)
    })
}

/// Refuses what is plainly over a limit before the parser sees it: it is quadratic in open brackets, and holds every
/// node in memory before the first can be counted.
pub fn check_outline(text: &str) -> Result<(), Limit> {
    let (mut depth, mut nodes) = (0usize, 0);
    for (_, line) in structural_lines(text) {
        let bytes = line.as_bytes();
        let (mut quote, mut starts_value, mut dashes, mut at) = (None, true, 0, 0);
        while let Some(&byte) = bytes.get(at) {
            let before_blank = bytes.get(at + 1).is_none_or(|next| *next == b' ');
            match byte {
                b'\\' if quote == Some(b'"') => at += 1,
                _ if quote.is_some() => quote = quote.filter(|open| *open != byte),
                b'"' | b'\'' if starts_value => quote = Some(byte),
                b'#' if at > 0 && bytes[at - 1] == b' ' => break,
                b'[' | b'{' if starts_value || depth > 0 => (depth, nodes, starts_value) = (depth + 1, nodes + 1, true),
                b']' | b'}' => depth = depth.saturating_sub(1),
                b',' if depth > 0 => (nodes, starts_value) = (nodes + 1, true),
                b':' if before_blank || depth > 0 => (nodes, starts_value) = (nodes + 2, true),
                b'-' | b'?' if before_blank && starts_value => (nodes, dashes) = (nodes + 1, dashes + 1),
                b'&' | b'!' if starts_value => at += bytes[at..].iter().take_while(|byte| **byte != b' ').count(),
                b' ' | b'\t' => {}
                _ => starts_value = false,
            }
            if depth + dashes > MAX_DEPTH {
                return Err(Limit::Depth);
            }
            at += 1;
        }
    }
    if nodes > MAX_NODES { Err(Limit::Nodes) } else { Ok(()) }
}
