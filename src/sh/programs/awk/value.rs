//! awk's values, which are numbers and texts at once.

use crate::sh::format::float;
use crate::sh::scope::Weighed;
use crate::value::Text;
use std::cmp::Ordering;

const SIGNIFICANT_DIGITS: usize = 6;
/// Whole numbers up to here are exact, and are printed in full.
const LARGEST_EXACT: f64 = 1e16;

#[derive(Clone, Default, PartialEq)]
pub enum Value {
    #[default]
    Unset,
    Number(f64),
    Text(Text),
    /// From a record: it compares as a number if it looks like one.
    Input(Text),
}

/// The length of the number that `text` starts with.
pub fn number_length(text: &str) -> usize {
    let sign = |from: usize| from + usize::from(text[from..].starts_with(['+', '-']));
    let digits = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(sign(0));
    let end = if text[whole..].starts_with('.') { digits(whole + 1) } else { whole };
    if !text[..end].contains(|letter: char| letter.is_ascii_digit()) {
        return 0;
    }
    let exponent = text[end..].starts_with(['e', 'E']).then(|| sign(end + 1));
    exponent.filter(|start| digits(*start) > *start).map_or(end, digits)
}

impl Value {
    pub fn number(&self) -> f64 {
        match self {
            Value::Unset => 0.0,
            Value::Number(number) => *number,
            Value::Text(text) | Value::Input(text) => {
                let text = text.trim_start();
                text[..number_length(text)].parse().unwrap_or(0.0)
            }
        }
    }

    pub fn text(&self) -> Text {
        match self {
            Value::Unset => Text::default(),
            Value::Number(number) if number.fract() == 0.0 && number.abs() < LARGEST_EXACT => {
                (*number as i64).to_string().into()
            }
            Value::Number(number) => float(*number, 'g', SIGNIFICANT_DIGITS).into(),
            Value::Text(text) | Value::Input(text) => text.clone(),
        }
    }

    pub fn is_numeric(&self) -> bool {
        match self {
            Value::Unset | Value::Number(_) => true,
            Value::Text(_) => false,
            Value::Input(text) => !text.trim().is_empty() && number_length(text.trim()) == text.trim().len(),
        }
    }

    pub fn is_true(&self) -> bool {
        if self.is_numeric() { self.number() != 0.0 } else { !self.text().is_empty() }
    }

    pub fn compare(&self, other: &Value) -> Ordering {
        match self.is_numeric() && other.is_numeric() {
            true => self.number().partial_cmp(&other.number()).unwrap_or(Ordering::Less),
            false => self.text().cmp(&other.text()),
        }
    }
}

impl From<bool> for Value {
    fn from(is_true: bool) -> Value {
        Value::Number(u8::from(is_true).into())
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Value {
        Value::Number(count as f64)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::Text(text.into())
    }
}

impl Weighed for Value {
    fn bytes(&self) -> usize {
        if let Value::Text(text) | Value::Input(text) = self { text.len() } else { 0 }
    }
}
