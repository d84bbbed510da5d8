//! Backslash escapes, as `echo -e`, `printf`, `$'…'`, `tr` and `awk` read them.

/// How a byte is written in octal.
#[derive(Clone, Copy, PartialEq)]
pub enum Octal {
    /// `\101`, in a format.
    Bare,
    /// `\0101`, for `echo`. There `\c` ends the output, and a backslash before a quote stays.
    AfterZero,
}

pub struct Unescaped {
    pub text: String,
    /// It ended at `\c`.
    pub is_cut: bool,
}

pub fn unescape(text: &str, octal: Octal) -> Unescaped {
    let mut bytes = Vec::new();
    let mut rest = text;
    let mut is_cut = false;
    while let Some((before, after)) = rest.split_once('\\') {
        bytes.extend(before.bytes());
        is_cut = octal == Octal::AfterZero && after.starts_with('c');
        rest = if is_cut { "" } else { read_escape(after, octal, &mut bytes) };
    }
    bytes.extend(rest.bytes());
    Unescaped { text: String::from_utf8_lossy(&bytes).into(), is_cut }
}

/// Reads what follows a backslash, and returns the rest.
fn read_escape<'a>(text: &'a str, octal: Octal, bytes: &mut Vec<u8>) -> &'a str {
    let (code, rest) = match text.as_bytes() {
        [b'0', ..] if octal == Octal::AfterZero => number(text, 8, 4),
        [b'0'..=b'7', ..] => number(text, 8, 3),
        [b'x', digit, ..] if digit.is_ascii_hexdigit() => number(&text[1..], 16, 2),
        [b'u', digit, ..] if digit.is_ascii_hexdigit() => {
            let (code, rest) = number(&text[1..], 16, 4);
            bytes.extend(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER).to_string().bytes());
            return rest;
        }
        [quote @ (b'"' | b'\''), ..] if octal == Octal::Bare => (u32::from(*quote), &text[1..]),
        _ => match text.chars().next().and_then(control_letter) {
            Some(control) => (control.into(), &text[1..]),
            None => ('\\'.into(), text),
        },
    };
    bytes.push(code as u8);
    rest
}

fn control_letter(letter: char) -> Option<char> {
    "abefnrtv\\".find(letter).and_then(|at| "\x07\x08\x1b\x0c\n\r\t\x0b\\".chars().nth(at))
}

fn number(text: &str, radix: u32, most_digits: usize) -> (u32, &str) {
    let (digits, rest) = text.split_at(text.chars().take(most_digits).take_while(|it| it.is_digit(radix)).count());
    (u32::from_str_radix(digits, radix).unwrap_or(0), rest)
}
