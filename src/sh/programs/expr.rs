//! expr.

use crate::sh::arithmetic::holds;
use crate::sh::machine::{Machine, Step, Stop, misused};
use crate::sh::regex::{Flavour, Regex, translate};
use crate::sh::syntax::MAX_NESTING;

/// From those that bind least to those that bind most.
const LEVELS: [&[&str]; 6] =
    [&["|"], &["&"], &["=", "==", "!=", "<", "<=", ">", ">="], &["+", "-"], &["*", "/", "%"], &[":"]];

struct Expression<'a, 'm> {
    machine: &'a mut Machine<'m>,
    rest: &'a [String],
    depth: usize,
}

fn is_null(value: &str) -> bool {
    value.is_empty() || value.parse() == Ok(0_i64)
}

pub fn run(machine: &mut Machine, arguments: &[String]) -> Step {
    let mut expression = Expression { machine, rest: arguments, depth: 0 };
    let value = expression.level(0)?;
    if !expression.rest.is_empty() {
        return Err(misused("syntax error"));
    }
    machine.print_line(&value);
    Err(Stop::Exit(is_null(&value).into()))
}

fn integer(text: &str) -> Step<i64> {
    text.parse().map_err(|_| misused("non-integer argument"))
}

impl Expression<'_, '_> {
    fn level(&mut self, level: usize) -> Step<String> {
        let Some(signs) = LEVELS.get(level) else { return self.operand() };
        let mut left = self.level(level + 1)?;
        while let Some((sign, rest)) = self.rest.split_first().filter(|(word, _)| signs.contains(&word.as_str())) {
            self.rest = rest;
            let right = self.level(level + 1)?;
            left = self.apply(left, sign, right)?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Step<String> {
        let word = self.rest.split_off_first().filter(|_| self.depth < MAX_NESTING).ok_or(misused("syntax error"))?;
        self.depth += 1;
        let value = match word.as_str() {
            "(" => {
                let value = self.level(0)?;
                self.rest.split_off_first().filter(|word| *word == ")").ok_or(misused("syntax error"))?;
                value
            }
            "length" => self.operand()?.chars().count().to_string(),
            "substr" => {
                let text = self.operand()?;
                let start = self.operand()?.parse::<usize>().unwrap_or(0).checked_sub(1);
                let length = self.operand()?.parse().unwrap_or(0);
                text.chars().skip(start.unwrap_or(text.len())).take(length).collect()
            }
            _ => word.clone(),
        };
        self.depth -= 1;
        Ok(value)
    }

    fn apply(&mut self, left: String, sign: &str, right: String) -> Step<String> {
        let calculate: fn(i64, i64) -> Option<i64> = match sign {
            "|" => return Ok([left, right].into_iter().find(|value| !is_null(value)).unwrap_or("0".into())),
            "&" => return Ok(if is_null(&left) || is_null(&right) { "0".into() } else { left }),
            ":" => return self.matched(&left, &right),
            "/" | "%" if integer(&right)? == 0 => return Err(misused("division by zero")),
            "+" => i64::checked_add,
            "-" => i64::checked_sub,
            "*" => i64::checked_mul,
            "/" => i64::checked_div,
            "%" => i64::checked_rem,
            _ => {
                let numbers = integer(&left).ok().zip(integer(&right).ok());
                let order = numbers.map_or(left.cmp(&right), |(left, right)| left.cmp(&right));
                return Ok(u8::from(holds(sign, order)).to_string());
            }
        };
        calculate(integer(&left)?, integer(&right)?)
            .map(|value| value.to_string())
            .ok_or(misused("result out of range"))
    }

    /// The first group, or else the length of the match.
    fn matched(&mut self, text: &str, pattern: &str) -> Step<String> {
        let regex = Regex::compile(self.machine, &format!("^(?:{})", translate(pattern, Flavour::Basic)?))?;
        let mut value = String::from(if pattern.contains("\\(") { "" } else { "0" });
        regex.each_match(self.machine, text, &mut |_, captures, range| {
            value = captures.get(1).map_or(text[range].chars().count().to_string(), |group| group.as_str().into());
            Ok(false)
        })?;
        Ok(value)
    }
}
