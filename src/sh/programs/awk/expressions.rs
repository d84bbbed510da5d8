//! Reading an awk expression.

use super::functions::FUNCTIONS;
use super::statements::Reader;
use super::tree::{Expression, Place};
use super::value::number_length;
use crate::sh::escapes::{Octal, unescape};
use crate::sh::machine::{Step, misused, not_simulated};
use crate::sh::regex::{Flavour, Regex};

const CONCATENATION: u8 = 6;
const UNARY: u8 = 9;
/// Each with its precedence. A sign comes before any that it starts with.
#[rustfmt::skip]
const OPERATORS: [(&str, u8); 16] = [
    ("||", 1), ("&&", 2), ("!~", 4), ("~", 4), ("<=", 5), (">=", 5), ("==", 5), ("!=", 5), ("<", 5), (">", 5),
    ("+", 7), ("-", 7), ("*", 8), ("/", 8), ("%", 8), ("^", 10),
];
const MEMBERSHIP: (&str, u8) = ("in", 3);
const ASSIGNING: [&str; 7] = ["+=", "-=", "*=", "/=", "%=", "^=", "="];

fn binary(sign: &'static str, left: Expression, right: Expression) -> Expression {
    Expression::Binary(sign, Box::new(left), Box::new(right))
}

impl Reader<'_, '_> {
    pub fn expression(&mut self) -> Step<Expression> {
        self.descend()?;
        let mut expression = self.operation(1)?;
        if self.eat("?") {
            let if_true = self.expression()?;
            self.expect(":")?;
            expression = Expression::Choice(Box::new([expression, if_true, self.expression()?]));
        }
        self.depth -= 1;
        Ok(expression)
    }

    pub fn list(&mut self) -> Step<Vec<Expression>> {
        let mut items = vec![self.expression()?];
        while self.eat(",") {
            self.skip_lines();
            items.push(self.expression()?);
        }
        Ok(items)
    }

    fn list_before(&mut self, closer: &str) -> Step<Vec<Expression>> {
        let was_printing = std::mem::replace(&mut self.is_printing, false);
        let items = if self.peek().starts_with(closer) { Vec::new() } else { self.list()? };
        self.is_printing = was_printing;
        self.expect(closer).map(|()| items)
    }

    pub fn subscript(&mut self) -> Step<Option<Expression>> {
        self.eat("[").then(|| self.list_before("]").map(Expression::Group)).transpose()
    }

    fn next_operator(&mut self) -> Option<(&'static str, u8)> {
        let text = self.peek();
        match OPERATORS.into_iter().find(|(sign, _)| text.starts_with(sign)) {
            Some((">", _)) if self.is_printing => None,
            None if self.word() == MEMBERSHIP.0 => Some(MEMBERSHIP),
            None if !self.is_at_keyword()
                && text.starts_with(|it: char| it.is_ascii_alphanumeric() || "_\"$(.".contains(it)) =>
            {
                Some(("", CONCATENATION))
            }
            operator => operator,
        }
    }

    fn operation(&mut self, least_precedence: u8) -> Step<Expression> {
        let outer_depth = self.depth;
        self.descend()?;
        let mut left = self.unary()?;
        while let Some((sign, precedence)) = self.next_operator().filter(|(_, it)| *it >= least_precedence) {
            self.descend()?;
            self.eat(sign);
            if matches!(sign, "&&" | "||") {
                self.skip_lines();
            }
            left = match sign {
                "in" => Expression::In(Box::new(left), self.name()?),
                _ => binary(sign, left, self.operation(precedence + u8::from(sign != "^"))?),
            };
        }
        self.depth = outer_depth;
        Ok(left)
    }

    fn step_sign(&mut self) -> Option<f64> {
        [("++", 1.0), ("--", -1.0)].into_iter().find(|(sign, _)| self.eat(sign)).map(|(_, change)| change)
    }

    fn unary(&mut self) -> Step<Expression> {
        if let Some(change) = self.step_sign() {
            let Expression::Place(place) = self.primary()? else { return Err(self.unexpected()) };
            return Ok(Expression::Assign(place, "+", Box::new(Expression::Number(change))));
        } else if self.eat("!") {
            return Ok(Expression::Not(Box::new(self.operation(UNARY)?)));
        } else if let Some(sign) = ["-", "+"].into_iter().find(|sign| self.eat(sign)) {
            return Ok(binary(sign, Expression::Number(0.0), self.operation(UNARY)?));
        }
        let place = match self.primary()? {
            Expression::Place(place) => place,
            other => return Ok(other),
        };
        if let Some(change) = self.step_sign() {
            return Ok(Expression::AfterUse(place, change));
        }
        Ok(match ASSIGNING.into_iter().find(|sign| !self.peek().starts_with("==") && self.eat(sign)) {
            Some(sign) => Expression::Assign(place, sign.trim_end_matches('='), Box::new(self.expression()?)),
            None => Expression::Place(place),
        })
    }

    fn primary(&mut self) -> Step<Expression> {
        self.descend()?;
        let primary = if self.eat("$") {
            let index = if self.peek().starts_with(['+', '-']) { self.unary()? } else { self.primary()? };
            Expression::Place(Place::Field(Box::new(index)))
        } else if self.eat("(") {
            Expression::Group(self.list_before(")")?)
        } else if self.eat("\"") {
            Expression::Text(unescape(&self.delimited('"')?.replace("\\/", "/"), Octal::Bare).text.into())
        } else if self.eat("/") {
            let pattern = self.delimited('/')?;
            self.machine.check_work()?;
            Expression::Regex(Regex::new(self.machine, &pattern, Flavour::Escaped)?)
        } else if let length @ 1.. = number_length(self.rest) {
            let (digits, rest) = self.rest.split_at(length);
            self.rest = rest;
            Expression::Number(digits.parse().unwrap_or(0.0))
        } else {
            self.named()?
        };
        self.depth -= 1;
        Ok(primary)
    }

    fn delimited(&mut self, closer: char) -> Step<String> {
        let mut is_escaped = false;
        let is_end = |letter| {
            let is_end = letter == closer && !is_escaped;
            is_escaped = letter == '\\' && !is_escaped;
            is_end
        };
        let (text, rest) = self.rest.split_once(is_end).ok_or(misused(format!("missing closing {closer}")))?;
        self.rest = rest;
        Ok(text.into())
    }

    /// A variable, an element or a call.
    fn named(&mut self) -> Step<Expression> {
        let name = self.name()?;
        if let Some((function, counts)) = FUNCTIONS.iter().find(|(function, _)| **function == *name) {
            let arguments = if self.eat("(") { self.list_before(")")? } else { Vec::new() };
            return match counts.contains(&arguments.len()) {
                true => Ok(Expression::Call(function, arguments)),
                false => Err(misused(format!("wrong number of arguments in call to {name}"))),
            };
        } else if self.rest.starts_with('(') {
            return Err(not_simulated(&format!("the function {name}")));
        }
        Ok(Expression::Place(match self.subscript()? {
            Some(subscript) => Place::Element(name, Box::new(subscript)),
            None => Place::Variable(name),
        }))
    }
}
