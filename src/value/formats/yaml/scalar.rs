//! What an unquoted word means in YAML 1.1, which is what kubectl reads.

use crate::value::Value;

/// The null, boolean or number that `word` spells, if it spells one.
pub fn resolve(word: &str) -> Option<Value> {
    match word {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Some(true.into()),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Some(false.into()),
        _ if word.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) => number(word),
        _ => None,
    }
}

fn number(word: &str) -> Option<Value> {
    let plain = word.replace('_', "");
    let digits = plain.strip_prefix(['+', '-']).unwrap_or(&plain);
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'o' | b'O', ..] => (8, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', _, ..] => (8, digits),
        _ => (10, digits),
    };
    if let Some(size) = i64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['+', '-'])) {
        return Some(Value::Int(if plain.starts_with('-') { -size } else { size }));
    }
    let looks_decimal = plain.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    plain.parse::<f64>().ok().filter(|number| looks_decimal && number.is_finite()).map(Value::from)
}
