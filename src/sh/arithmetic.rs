//! `$((…))`: C's operators on 64-bit integers.

use super::Dialect;
use super::machine::{Machine, Step, Stop};
use super::syntax::MAX_NESTING;
use super::syntax::tree::name_length;

/// A variable may hold an expression that names others, so a short text can stand for very many operands.
const MOST_OPERANDS: usize = 1_000_000;

/// Each with its precedence. A sign comes before any that it starts with.
#[rustfmt::skip]
const OPERATORS: [(&str, u8); 19] = [
    ("||", 1), ("&&", 2), ("|", 3), ("^", 4), ("&", 5), ("==", 6), ("!=", 6), ("<<", 8), (">>", 8), ("<=", 7),
    (">=", 7), ("<", 7), (">", 7), ("+", 9), ("-", 9), ("**", 11), ("*", 10), ("/", 10), ("%", 10),
];
const ASSIGNING: [&str; 11] = ["<<=", ">>=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "="];

enum Fault {
    Syntax,
    DivisionByZero,
    TooLarge,
    Other(Stop),
}

type Number = Result<i64, Fault>;

struct Evaluator<'a, 'm> {
    machine: &'a mut Machine<'m>,
    rest: &'a str,
    depth: usize,
    operands: usize,
    /// This is the side of `&&`, `||` or `?:` that is only read.
    is_skipped: bool,
}

pub fn evaluate(machine: &mut Machine, text: &str) -> Step<i64> {
    let dialect = machine.task.dialect;
    let mut evaluator = Evaluator { machine, rest: text, depth: 0, operands: 0, is_skipped: false };
    let value = evaluator.whole();
    let Evaluator { operands, rest, .. } = evaluator;
    let token = rest.to_string();
    machine.spend(operands / 4);
    value.map_err(|fault| {
        Stop::Fatal(match (fault, dialect) {
            (Fault::Other(stop), _) => return stop,
            (Fault::TooLarge, _) => "expression recursion level exceeded".into(),
            (Fault::Syntax, Dialect::Busybox) => "arithmetic syntax error".into(),
            (Fault::Syntax, Dialect::Dash) => format!("arithmetic expression: expecting primary: \"{text}\""),
            (Fault::Syntax, Dialect::Bash) => {
                format!("{text}: syntax error in expression (error token is \"{token}\")")
            }
            (Fault::DivisionByZero, Dialect::Busybox) => "divide by zero".into(),
            (Fault::DivisionByZero, Dialect::Dash) => format!("arithmetic expression: division by zero: \"{text}\""),
            (Fault::DivisionByZero, Dialect::Bash) => format!("{text}: division by 0"),
        })
    })
}

fn constant(text: &str) -> Option<i64> {
    let (radix, digits) = match text.split_once('#') {
        Some((base, digits)) => (base.parse().ok().filter(|base| (2..=36).contains(base))?, digits),
        None if text.starts_with("0x") || text.starts_with("0X") => (16, &text[2..]),
        None => (if text.starts_with('0') { 8 } else { 10 }, text),
    };
    let add_digit =
        |sum: i64, digit: char| Some(sum.wrapping_mul(radix.into()).wrapping_add(digit.to_digit(radix)?.into()));
    digits.chars().try_fold(0, add_digit).filter(|_| !digits.is_empty())
}

impl Evaluator<'_, '_> {
    fn eat(&mut self, sign: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, sign: &str) -> Result<(), Fault> {
        if self.eat(sign) { Ok(()) } else { Err(Fault::Syntax) }
    }

    fn nested(&mut self, is_skipped: bool, part: &dyn Fn(&mut Self) -> Number) -> Number {
        self.operands += 1;
        if self.depth > 2 * MAX_NESTING || self.operands > MOST_OPERANDS {
            return Err(Fault::TooLarge);
        }
        let was_skipped = self.is_skipped;
        self.is_skipped |= is_skipped;
        self.depth += 1;
        let value = part(self);
        self.depth -= 1;
        self.is_skipped = was_skipped;
        value
    }

    fn whole(&mut self) -> Number {
        let value = if self.rest.trim().is_empty() { 0 } else { self.sequence()? };
        if self.rest.trim().is_empty() { Ok(value) } else { Err(Fault::Syntax) }
    }

    fn sequence(&mut self) -> Number {
        let mut value = self.nested(false, &Self::assignment)?;
        while self.eat(",") {
            value = self.nested(false, &Self::assignment)?;
        }
        Ok(value)
    }

    fn assignment(&mut self) -> Number {
        let text = self.rest.trim_start();
        let (name, after) = text.split_at(name_length(text));
        let after = after.trim_start();
        let sign = ASSIGNING.into_iter().find(|sign| after.starts_with(sign) && !after.starts_with("=="));
        let Some(sign) = sign.filter(|_| !name.is_empty()) else { return self.choice() };
        self.rest = &after[sign.len()..];
        let mut value = self.nested(false, &Self::assignment)?;
        if sign != "=" {
            let old = self.variable(name)?;
            value = self.apply(sign.trim_end_matches('='), old, value)?;
        }
        self.store(name, value)
    }

    fn choice(&mut self) -> Number {
        let condition = self.binary(1)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let if_true = self.nested(condition == 0, &Self::sequence)?;
        self.expect(":")?;
        let if_false = self.nested(condition != 0, &Self::assignment)?;
        Ok(if condition != 0 { if_true } else { if_false })
    }

    fn binary(&mut self, least_precedence: u8) -> Number {
        let mut left = self.unary()?;
        loop {
            self.rest = self.rest.trim_start();
            let next = OPERATORS.into_iter().find(|(sign, _)| self.rest.starts_with(sign));
            let Some((sign, precedence)) = next.filter(|(_, it)| *it >= least_precedence) else { return Ok(left) };
            self.eat(sign);
            let is_decided = sign == "&&" && left == 0 || sign == "||" && left != 0;
            let right = self.nested(is_decided, &|this| this.binary(precedence + u8::from(sign != "**")))?;
            left = self.apply(sign, left, right)?;
        }
    }

    fn apply(&self, sign: &str, left: i64, right: i64) -> Number {
        Ok(match sign {
            _ if self.is_skipped => 0,
            "/" | "%" if right == 0 => return Err(Fault::DivisionByZero),
            "/" => left.wrapping_div(right),
            "%" => left.wrapping_rem(right),
            "*" => left.wrapping_mul(right),
            "**" => left.wrapping_pow(right.try_into().map_err(|_| Fault::Syntax)?),
            "+" => left.wrapping_add(right),
            "-" => left.wrapping_sub(right),
            "<<" => left.wrapping_shl(right as u32),
            ">>" => left.wrapping_shr(right as u32),
            "&" => left & right,
            "|" => left | right,
            "^" => left ^ right,
            "&&" => (left != 0 && right != 0).into(),
            "||" => (left != 0 || right != 0).into(),
            _ => holds(sign, left.cmp(&right)).into(),
        })
    }

    fn unary(&mut self) -> Number {
        let text = self.rest.trim_start();
        for (sign, change) in [("++", 1), ("--", -1)] {
            if let Some(after) = text.strip_prefix(sign).filter(|after| name_length(after) > 0) {
                let (name, rest) = after.split_at(name_length(after));
                self.rest = rest;
                let old = self.variable(name)?;
                return self.store(name, old.wrapping_add(change));
            }
        }
        let Some(sign) = ["-", "+", "!", "~"].into_iter().find(|sign| self.eat(sign)) else { return self.operand() };
        let value = self.nested(false, &Self::unary)?;
        Ok(match sign {
            "-" => value.wrapping_neg(),
            "!" => (value == 0).into(),
            "~" => !value,
            _ => value,
        })
    }

    fn operand(&mut self) -> Number {
        if self.eat("(") {
            let value = self.sequence()?;
            return self.expect(")").map(|()| value);
        }
        let is_inside = |byte: &u8| byte.is_ascii_alphanumeric() || b"_#".contains(byte);
        let (token, rest) = self.rest.split_at(self.rest.bytes().take_while(is_inside).count());
        if name_length(token) == 0 {
            let value = constant(token).ok_or(Fault::Syntax)?;
            self.rest = rest;
            return Ok(value);
        }
        self.rest = rest;
        let value = self.variable(token)?;
        if let Some((_, change)) = [("++", 1), ("--", -1)].into_iter().find(|(sign, _)| self.eat(sign)) {
            self.store(token, value.wrapping_add(change))?;
        }
        Ok(value)
    }

    fn variable(&mut self, name: &str) -> Number {
        let Some(text) = self.machine.parameter(name).filter(|_| !self.is_skipped) else { return Ok(0) };
        let mut inner = Evaluator { machine: &mut *self.machine, rest: &text, ..*self };
        inner.operands += text.len() / 8;
        let value = inner.whole();
        self.operands = inner.operands;
        value
    }

    fn store(&mut self, name: &str, value: i64) -> Number {
        if !self.is_skipped {
            self.machine.assign(name, value.to_string().into()).map_err(Fault::Other)?;
        }
        Ok(value)
    }
}

/// Whether a comparison such as `<=` is true of two values in this order.
pub fn holds(sign: &str, order: std::cmp::Ordering) -> bool {
    match sign {
        "<" | "-lt" => order.is_lt(),
        "<=" | "-le" => order.is_le(),
        ">" | "-gt" => order.is_gt(),
        ">=" | "-ge" => order.is_ge(),
        "!=" | "-ne" => order.is_ne(),
        _ => order.is_eq(),
    }
}
