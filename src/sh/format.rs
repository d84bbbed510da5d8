//! printf's formats, for the program and for awk.

use super::escapes::{Octal, unescape};
use super::machine::{Step, Stop, failed};
use super::syntax::quote;

const WIDEST: usize = 65_535;
const DEFAULT_PRECISION: usize = 6;

/// Each call takes the next argument, or stands in for a missing one.
pub trait Arguments {
    fn text(&mut self) -> String;
    fn integer(&mut self) -> i64;
    fn float(&mut self) -> f64;
    fn letter(&mut self) -> String {
        self.text().chars().take(1).collect()
    }
}

struct Conversion<'a> {
    flags: &'a str,
    width: i64,
    precision: Option<usize>,
}

fn split_while(text: &str, is_inside: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|letter| !is_inside(letter)).unwrap_or(text.len()))
}

/// A width or a precision, and the rest.
fn size<'a>(text: &'a str, arguments: &mut dyn Arguments) -> Step<(i64, &'a str)> {
    let (digits, rest) = split_while(text, |letter| letter.is_ascii_digit());
    let (size, rest) = match text.strip_prefix('*') {
        Some(rest) => (arguments.integer(), rest),
        None => (if digits.is_empty() { 0 } else { digits.parse().unwrap_or(i64::MAX) }, rest),
    };
    if size.unsigned_abs() >= WIDEST as u64 {
        return Err(failed(format!("a width or precision must be under {WIDEST}")));
    }
    Ok((size, rest))
}

/// Goes through the format once, and adds at most about `room` bytes to `output`.
pub fn format(mut rest: &str, arguments: &mut dyn Arguments, output: &mut String, room: usize) -> Step {
    while let Some((before, after)) = rest.split_once('%') {
        output.push_str(before);
        let (flags, after) = split_while(after, |letter| "-+ #0'".contains(letter));
        let (width, after) = size(after, arguments)?;
        let precision = after.strip_prefix('.').map(|after| size(after, arguments)).transpose()?;
        let after = precision.map_or(after, |(_, after)| after).trim_start_matches(['l', 'h']);
        let conversion = Conversion { flags, width, precision: precision.and_then(|(it, _)| it.try_into().ok()) };
        let mut letters = after.chars();
        output.push_str(&conversion.apply(letters.next().unwrap_or(' '), arguments)?);
        if output.len() > room {
            return Err(Stop::OutOfMemory);
        }
        rest = letters.as_str();
    }
    output.push_str(rest);
    Ok(())
}

impl Conversion<'_> {
    fn apply(&self, letter: char, arguments: &mut dyn Arguments) -> Step<String> {
        let cut = |text: String| text.chars().take(self.precision.unwrap_or(usize::MAX)).collect::<String>();
        Ok(match letter {
            '%' => "%".into(),
            's' => self.padded(&cut(arguments.text())),
            'b' => self.padded(&cut(unescape(&arguments.text(), Octal::AfterZero).text)),
            'q' => self.padded(&quote(&arguments.text())),
            'c' => self.padded(&arguments.letter()),
            'd' | 'i' | 'u' | 'x' | 'X' | 'o' => self.integer(letter, arguments.integer()),
            'f' | 'F' | 'e' | 'E' | 'g' | 'G' => {
                let value = arguments.float();
                let digits =
                    float(value.abs(), letter.to_ascii_lowercase(), self.precision.unwrap_or(DEFAULT_PRECISION));
                let digits = if letter.is_ascii_uppercase() { digits.to_ascii_uppercase() } else { digits };
                self.number(self.sign(value < 0.0), &digits)
            }
            _ => return Err(failed(format!("%{letter}: invalid format"))),
        })
    }

    fn integer(&self, letter: char, value: i64) -> String {
        let prefix = |prefix| if self.flags.contains('#') && value != 0 { prefix } else { "" };
        let (prefix, digits) = match letter {
            'x' => (prefix("0x"), format!("{value:x}")),
            'X' => (prefix("0X"), format!("{value:X}")),
            'o' => (prefix("0"), format!("{value:o}")),
            'u' => ("", (value as u64).to_string()),
            _ => (self.sign(value < 0), value.unsigned_abs().to_string()),
        };
        match self.precision {
            Some(least) => self.padded(&format!("{prefix}{digits:0>least$}")),
            None => self.number(prefix, &digits),
        }
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        if is_negative { "-" } else { ["+", " "].into_iter().find(|flag| self.flags.contains(flag)).unwrap_or("") }
    }

    fn number(&self, prefix: &str, digits: &str) -> String {
        let has_zeros = self.flags.contains('0') && !self.flags.contains('-') && self.width > 0;
        let least = if has_zeros { (self.width as usize).saturating_sub(prefix.len()) } else { 0 };
        self.padded(&format!("{prefix}{digits:0>least$}"))
    }

    fn padded(&self, text: &str) -> String {
        let padding = " ".repeat((self.width.unsigned_abs() as usize).saturating_sub(text.len()));
        if self.flags.contains('-') || self.width < 0 { [text, &padding].concat() } else { padding + text }
    }
}

/// As `%f`, `%e` or `%g` writes it.
pub fn float(value: f64, style: char, precision: usize) -> String {
    if !value.is_finite() {
        return value.to_string().to_ascii_lowercase();
    }
    let decimals = if style == 'g' { precision.max(1) - 1 } else { precision };
    let scientific = format!("{value:.decimals$e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent: i64 = exponent.parse().unwrap_or(0);
    let trimmed = |digits: &str| -> String {
        let has_spare_zeros = style == 'g' && digits.contains('.');
        if has_spare_zeros { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }.into()
    };
    match style {
        'f' => format!("{value:.precision$}"),
        'g' if (-4..=decimals as i64).contains(&exponent) => {
            trimmed(&format!("{value:.*}", ((decimals as i64 - exponent) as usize).min(WIDEST)))
        }
        _ => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}
