//! From the text of a program to a filter.

use super::Filter;
use crate::value::json::{self};

const MAX_NESTING: usize = 60;

/// From the loosest binding to the tightest.
const OPERATORS: [&[&str]; 7] =
    [&["|"], &[","], &["//"], &["or"], &["and"], &["==", "!=", "<=", ">=", "<", ">"], &["+"]];

pub(super) const PLAIN_FUNCTIONS: [&str; 11] =
    ["length", "keys", "not", "sort", "unique", "first", "last", "add", "type", "tostring", "to_entries"];

pub(super) const FUNCTIONS_OF_ONE: [&str; 8] =
    ["select", "map", "has", "join", "sort_by", "startswith", "endswith", "contains"];

/// The error is the text from which it could not go on.
pub(super) fn parse(program: &str) -> Result<Filter, &str> {
    let mut parser = Parser { rest: program, budget: 2000, depth: 0 };
    parser.binary(0).filter(|_| parser.rest.trim().is_empty()).ok_or(parser.rest.trim())
}

struct Parser<'a> {
    rest: &'a str,
    /// Bounds the size of the tree, and with it the depth of a long chain.
    budget: usize,
    depth: usize,
}

fn binary(operator: &'static str, left: Filter, right: Filter) -> Filter {
    Filter::Binary(operator, Box::new(left), Box::new(right))
}

fn field(of: Filter, name: Filter) -> Filter {
    Filter::Index(Box::new(of), Box::new(name))
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> Option<()> {
        self.rest = self.rest.trim_start().strip_prefix(token)?;
        self.budget = self.budget.checked_sub(10)?;
        Some(())
    }

    fn name(&mut self) -> Option<&'a str> {
        let length = self.rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
        let (name, rest) = self.rest.split_at(length);
        self.rest = rest;
        (length > 0).then_some(name)
    }

    fn binary(&mut self, level: usize) -> Option<Filter> {
        let Some(operators) = OPERATORS.get(level) else { return self.postfix() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator).is_some()) {
            left = binary(operator, left, self.binary(level + 1)?);
        }
        Some(left)
    }

    /// The filter before `closer`.
    fn enclosed(&mut self, closer: &str) -> Option<Filter> {
        self.depth += 1;
        let inside = (self.depth < MAX_NESTING).then(|| self.binary(0))??;
        self.depth -= 1;
        self.eat(closer).map(|()| inside)
    }

    fn postfix(&mut self) -> Option<Filter> {
        let mut filter = if self.rest.trim_start().starts_with('.') { Filter::Identity } else { self.term()? };
        loop {
            filter = if self.eat("[]").is_some() {
                Filter::Each(Box::new(filter))
            } else if self.eat("[").is_some() {
                field(filter, self.enclosed("]")?)
            } else if self.eat("?").is_some() {
                Filter::Try(Box::new(filter))
            } else if self.eat(".").is_none() {
                return Some(filter);
            } else if self.rest.starts_with('"') {
                field(filter, self.term()?)
            } else if let Some(name) = self.name() {
                field(filter, Filter::Literal(name.into()))
            } else {
                filter
            };
        }
    }

    fn term(&mut self) -> Option<Filter> {
        if self.eat("(").is_some() {
            return self.enclosed(")");
        } else if self.eat("[]").is_some() {
            return Some(Filter::Literal(Vec::new().into()));
        } else if self.eat("[").is_some() {
            return Some(Filter::Collect(Box::new(self.enclosed("]")?)));
        } else if self.eat("{").is_some() {
            return self.object();
        } else if self.eat("\"").is_some() {
            return self.string();
        }
        let sign = if self.eat("-").is_some() { "-" } else { "" };
        self.rest = self.rest.trim_start();
        let (start, word) = (self.rest, self.name()?);
        if let Some(name) = FUNCTIONS_OF_ONE.iter().find(|name| **name == word) {
            return self.eat("(").and_then(|()| Some(Filter::Call(name, Box::new(self.enclosed(")")?))));
        }
        let call = PLAIN_FUNCTIONS
            .iter()
            .find(|name| **name == word)
            .map(|name| Filter::Call(name, Box::new(Filter::Identity)));
        let found = call.or_else(|| json::parse(&format!("{sign}{word}")).ok().map(Filter::Literal));
        self.rest = if found.is_some() { self.rest } else { start };
        found
    }

    /// The rest of a string, in which `\(...)` holds a filter.
    fn string(&mut self) -> Option<Filter> {
        let mut is_escaped = false;
        let end = self.rest.find(|letter| {
            let ends = letter == if is_escaped { '(' } else { '"' };
            is_escaped = letter == '\\' && !is_escaped;
            ends
        })?;
        let is_last = self.rest[end..].starts_with('"');
        let text = Filter::Literal(json::parse(&format!("\"{}\"", &self.rest[..end - usize::from(!is_last)])).ok()?);
        self.rest = &self.rest[end + 1..];
        if is_last {
            return Some(text);
        }
        let inserted = binary("|", self.enclosed(")")?, Filter::Call("tostring", Box::new(Filter::Identity)));
        Some(binary("+", binary("+", text, inserted), self.string()?))
    }

    fn object(&mut self) -> Option<Filter> {
        let mut entries = Vec::new();
        while self.eat("}").is_none() {
            self.rest = self.rest.trim_start();
            let name = self.name();
            let key = name.map(|name| Filter::Literal(name.into())).or_else(|| self.term())?;
            let value = if self.eat(":").is_some() {
                self.binary(2)?
            } else {
                field(Filter::Identity, Filter::Literal(name?.into()))
            };
            entries.push((key, value));
            self.eat(",");
        }
        Some(Filter::Object(entries))
    }
}
