//! Resource quantities such as `500m` and `1Gi`, with their canonical spelling.

use crate::value::Value;
use std::fmt;

const NANO: i128 = 1_000_000_000;
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const BAD_FORM: &str = "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";
const BAD_SUFFIX: &str = "unable to parse quantity's suffix";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Quantity {
    nanos: i128,
    notation: Notation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Notation {
    #[default]
    Decimal,
    Binary,
    Exponent,
}

impl Quantity {
    pub fn parse(text: &str) -> Result<Quantity, &'static str> {
        let text = text.trim();
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (number, suffix) = unsigned.split_at(unsigned.bytes().take_while(|c| b"0123456789.".contains(c)).count());
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let tail = suffix.trim_start_matches(|c| "eEinumkKMGTP".contains(c));
        let tail_is_digits = tail.strip_prefix(['+', '-']).unwrap_or(tail).bytes().all(|c| c.is_ascii_digit());
        if number.is_empty() || fraction.contains('.') || !tail_is_digits {
            return Err(BAD_FORM);
        }
        let (notation, tens, twos) = scale_of(suffix).ok_or(BAD_SUFFIX)?;
        let fraction = &fraction[..fraction.len().min(18)];
        let digits = whole.bytes().chain(fraction.bytes());
        let scaled = digits.fold(0i128, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()));
        let scaled = scaled.saturating_mul(1 << twos);
        let shift = i64::from(tens) + 9 - fraction.len() as i64;
        let power = 10i128.saturating_pow(shift.unsigned_abs().min(64) as u32);
        let nanos = if shift >= 0 { scaled.saturating_mul(power) } else { divide_up(scaled, power) };
        let nanos = nanos.min(i128::from(i64::MAX) * NANO);
        Ok(Quantity { nanos: if text.starts_with('-') { -nanos } else { nanos }, notation })
    }

    /// The quantity in a field that has been validated already; zero if it is absent.
    pub fn of(value: &Value) -> Quantity {
        match value {
            Value::Null => Quantity::default(),
            Value::Str(text) => Quantity::parse(text).unwrap_or_default(),
            other => Quantity::parse(&other.to_string()).unwrap_or_default(),
        }
    }

    pub fn from_millis(millis: i64) -> Quantity {
        Quantity { nanos: i128::from(millis) * 1_000_000, notation: Notation::Decimal }
    }

    pub fn from_bytes(bytes: i64) -> Quantity {
        Quantity { nanos: i128::from(bytes) * NANO, notation: Notation::Binary }
    }

    /// Thousandths, rounded up.
    pub fn millis(self) -> i64 {
        divide_up(self.nanos, 1_000_000).clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    /// Whole units, rounded up.
    pub fn units(self) -> i64 {
        divide_up(self.nanos, NANO).clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    pub fn exceeds(self, other: Quantity) -> bool {
        self.nanos > other.nanos
    }

    #[must_use]
    pub fn plus(self, other: Quantity) -> Quantity {
        let notation = if self.nanos == 0 { other.notation } else { self.notation };
        Quantity { nanos: self.nanos.saturating_add(other.nanos), notation }
    }

    #[must_use]
    pub(crate) fn times(self, count: usize) -> Quantity {
        Quantity { nanos: self.nanos.saturating_mul(count as i128), ..self }
    }

    /// The API server keeps resources to a thousandth.
    #[must_use]
    pub fn rounded_to_millis(self) -> Quantity {
        Quantity { nanos: divide_up(self.nanos, 1_000_000) * 1_000_000, ..self }
    }
}

/// A suffix as its notation, power of ten and power of two.
fn scale_of(suffix: &str) -> Option<(Notation, i32, u32)> {
    if let Some(step) = DECIMAL.iter().position(|each| *each == suffix) {
        return Some((Notation::Decimal, step as i32 * 3 - 9, 0));
    }
    if let Some(step) = BINARY.iter().position(|each| *each == suffix) {
        return Some((Notation::Binary, 0, step as u32 * 10));
    }
    Some((Notation::Exponent, suffix.strip_prefix(['e', 'E'])?.parse().ok()?, 0))
}

fn divide_up(number: i128, divisor: i128) -> i128 {
    number / divisor + i128::from(number % divisor > 0)
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reduce = |mut number: i128, base: i128, most: usize| {
            let mut steps = 0;
            while number % base == 0 && steps < most {
                (number, steps) = (number / base, steps + 1);
            }
            (number, steps)
        };
        if self.nanos == 0 {
            return f.write_str("0");
        }
        if self.notation == Notation::Binary && self.nanos % NANO == 0 && self.nanos.abs() >= 1024 * NANO {
            let (number, steps) = reduce(self.nanos / NANO, 1024, BINARY.len() - 1);
            return write!(f, "{number}{}", BINARY[steps]);
        }
        match reduce(self.nanos, 1000, DECIMAL.len() - 1) {
            (number, steps) if self.notation == Notation::Exponent && steps != 3 => {
                write!(f, "{number}e{}", steps as i32 * 3 - 9)
            }
            (number, steps) => write!(f, "{number}{}", DECIMAL[steps]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_take_their_canonical_spelling() {
        let cases = [("0.5", "500m"), ("1024Mi", "1Gi"), ("1.5Gi", "1536Mi"), ("1000m", "1"), ("129e6", "129e6")];
        for (given, canonical) in cases.into_iter().chain([("0.1Gi", "107374182400m"), ("2000", "2k"), ("0Gi", "0")]) {
            assert_eq!(Quantity::parse(given).unwrap().to_string(), canonical);
        }
    }

    #[test]
    fn bad_quantities_get_the_real_messages() {
        assert_eq!(Quantity::parse("512MB"), Err(BAD_FORM));
        assert_eq!(Quantity::parse("512mi"), Err(BAD_SUFFIX));
    }

    #[test]
    fn a_huge_exponent_saturates() {
        assert_eq!(Quantity::parse("9e2147483647").unwrap().units(), i64::MAX);
    }
}
