//! The everyday part of jq: paths, `[]`, pipes, construction, comparison, and a few functions.

use super::Call;
use crate::shell::io::Outcome;
use crate::value::fuel::Fuel;
use crate::value::json::{self, Style};
use crate::value::text::join;
use crate::value::{Text, Value, jsonpath, sorted};
use crate::{map, say};

const MAX_NESTING: usize = 60;
const MAX_RESULTS: usize = 1_000_000;
/// From the loosest binding to the tightest.
const OPERATORS: [&[&str]; 7] =
    [&["|"], &[","], &["//"], &["or"], &["and"], &["==", "!=", "<=", ">=", "<", ">"], &["+"]];
const PLAIN_FUNCTIONS: [&str; 11] =
    ["length", "keys", "not", "sort", "unique", "first", "last", "add", "type", "tostring", "to_entries"];
const FUNCTIONS_OF_ONE: [&str; 8] = ["select", "map", "has", "join", "sort_by", "startswith", "endswith", "contains"];

enum Filter {
    Identity,
    Literal(Value),
    Index(Box<Filter>, Box<Filter>),
    Each(Box<Filter>),
    Try(Box<Filter>),
    Binary(&'static str, Box<Filter>, Box<Filter>),
    Collect(Box<Filter>),
    Object(Vec<(Filter, Filter)>),
    Call(&'static str, Box<Filter>),
}

type Results = Result<Vec<Value>, String>;

pub fn run(call: &mut Call) -> Outcome<()> {
    let program = call.args.positional.first().cloned().unwrap_or(".".into());
    let mut parser = Parser { rest: &program, budget: 2000, depth: 0 };
    let filter = parser.binary(0).filter(|_| parser.rest.trim().is_empty()).ok_or_else(|| {
        let known = format!("{} {}", PLAIN_FUNCTIONS.join(" "), FUNCTIONS_OF_ONE.join(" "));
        let hint =
            say!("This jq has paths, `[]`, `|`, `,`, construction, comparisons and these functions: {known}.", known);
        call.fail(&format!("error: cannot read the program at: {}", parser.rest.trim())).hint(hint).status(3)
    })?;
    let inputs = json::parse_stream_in_order(&call.input(1)?)
        .map_err(|why| call.fail(&format!("parse error: {why}")).status(2))?;
    let style = Style { indent: if call.args.is("compact-output") { 0 } else { 2 }, escape_markup: false };
    let inputs = Value::from(inputs);
    let fuel = Fuel::for_query_of(&inputs);
    for input in inputs.items() {
        for result in
            filter.apply(input, &fuel).map_err(|why| call.fail(&format!("error (at <stdin>): {why}")).status(5))?
        {
            call.io.line(&if result.is_str() && call.args.is("raw-output") {
                result.str().into()
            } else {
                style.write(&result)
            });
        }
    }
    Ok(())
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

fn is_truthy(value: &Value) -> bool {
    !matches!(value, Value::Null | Value::Bool(false))
}

fn members(value: &Value) -> Results {
    match value {
        Value::List(items) => Ok(items.to_vec()),
        Value::Map(entries) => Ok(entries.iter().map(|(_, member)| member.clone()).collect()),
        Value::Null => Err("Cannot iterate over null".into()),
        other => Err(format!("Cannot iterate over {} ({other:?})", other.type_name())),
    }
}

fn flat_map(values: Vec<Value>, each: &dyn Fn(&Value) -> Results) -> Results {
    let mut all = Vec::new();
    for value in &values {
        all.append(&mut each(value)?);
        if all.len() > MAX_RESULTS {
            return Err(format!("more than {MAX_RESULTS} results"));
        }
    }
    Ok(all)
}

impl Filter {
    fn apply(&self, input: &Value, fuel: &Fuel) -> Results {
        let results = self.evaluate(input, fuel)?;
        // `?` and `//` swallow errors, so this also finds out whether the fuel ran out below.
        fuel.spend(1)?;
        results.iter().try_for_each(|result| fuel.spend_on(result)).map(|()| results)
    }

    fn evaluate(&self, input: &Value, fuel: &Fuel) -> Results {
        let pairs = |left: &Filter, right: &Filter, combine: &dyn Fn(&Value, &Value) -> Result<Value, String>| {
            flat_map(left.apply(input, fuel)?, &|a| {
                right.apply(input, fuel)?.iter().map(|b| fuel.spend_on(a).and_then(|()| combine(a, b))).collect()
            })
        };
        match self {
            Filter::Identity => Ok(vec![input.clone()]),
            Filter::Literal(value) => Ok(vec![value.clone()]),
            Filter::Index(of, key) => pairs(of, key, &index),
            Filter::Each(of) => flat_map(of.apply(input, fuel)?, &members),
            Filter::Try(inner) => Ok(inner.apply(input, fuel).unwrap_or_default()),
            Filter::Collect(inner) => Ok(vec![inner.apply(input, fuel)?.into()]),
            Filter::Binary("|", left, right) => flat_map(left.apply(input, fuel)?, &|value| right.apply(value, fuel)),
            Filter::Binary(",", left, right) => Ok([left.apply(input, fuel)?, right.apply(input, fuel)?].concat()),
            Filter::Binary("//", left, right) => {
                let found: Vec<Value> =
                    left.apply(input, fuel).unwrap_or_default().into_iter().filter(is_truthy).collect();
                if found.is_empty() { right.apply(input, fuel) } else { Ok(found) }
            }
            Filter::Binary("and", left, right) => pairs(left, right, &|a, b| Ok((is_truthy(a) && is_truthy(b)).into())),
            Filter::Binary("or", left, right) => pairs(left, right, &|a, b| Ok((is_truthy(a) || is_truthy(b)).into())),
            Filter::Binary("+", left, right) => pairs(left, right, &add),
            Filter::Binary(operator, left, right) => {
                pairs(left, right, &|a, b| Ok(jsonpath::compare(a, operator, b).into()))
            }
            Filter::Object(entries) => entries.iter().try_fold(vec![map! {}], |partials, (key, value)| {
                flat_map(partials, &|partial| {
                    pairs(key, value, &|key, value| {
                        fuel.spend(partial.entries().len())?;
                        add(partial, &Value::in_given_order(vec![(key.text(), value.clone())]))
                    })
                })
            }),
            Filter::Call(name, argument) => function(name, argument, input, fuel),
        }
    }
}

fn index(of: &Value, key: &Value) -> Result<Value, String> {
    match (of, key) {
        (Value::Null | Value::Map(_), Value::Str(name)) => Ok(of.get(name).clone()),
        (Value::Null | Value::List(_), Value::Int(at)) => {
            let at = usize::try_from(if *at < 0 { at + of.items().len() as i64 } else { *at });
            Ok(at.ok().and_then(|at| of.items().get(at)).into())
        }
        (_, Value::Str(_)) => Err(format!("Cannot index {} with {key:?}", of.type_name())),
        _ => Err(format!("Cannot index {} with number", of.type_name())),
    }
}

fn add(a: &Value, b: &Value) -> Result<Value, String> {
    let is_small = a.str().len() + a.items().len() < 8 * MAX_RESULTS;
    match (a, b, a.number().zip(b.number())) {
        (Value::Null, other, _) | (other, Value::Null, _) => Ok(other.clone()),
        (.., Some((a, b))) => Ok((a + b).into()),
        (Value::Str(a), Value::Str(b), _) if is_small => Ok(format!("{a}{b}").into()),
        (Value::List(a), Value::List(b), _) if is_small => Ok(Value::list(a.iter().chain(b.iter()))),
        (Value::Map(first), Value::Map(second), _) => Ok(Value::in_given_order(
            first.iter().filter(|(key, _)| b.entry(key).is_none()).chain(second.iter()).cloned().collect(),
        )),
        _ => Err(format!("{} and {} cannot be added", a.type_name(), b.type_name())),
    }
}

fn function(name: &str, argument: &Filter, input: &Value, fuel: &Fuel) -> Results {
    let given = || Ok::<Value, String>(argument.apply(input, fuel)?.into_iter().next().unwrap_or_default());
    let as_entry = |(key, value): &(Text, Value)| map! {"key": key, "value": value};
    Ok(vec![match name {
        "select" => {
            return Ok(argument.apply(input, fuel)?.iter().filter(|it| is_truthy(it)).map(|_| input.clone()).collect());
        }
        "map" => flat_map(members(input)?, &|member| argument.apply(member, fuel))?.into(),
        "length" => (input.str().chars().count() + input.items().len() + input.entries().len()).into(),
        "keys" if input.is_list() => Value::list(0..input.items().len()),
        "keys" => Value::list(sorted(input.entries().iter().map(|(key, _)| key).collect(), &Ord::cmp)),
        "not" => (!is_truthy(input)).into(),
        "sort" | "sort_by" | "unique" => {
            let keyed = members(input)?
                .into_iter()
                .map(|member| (argument.apply(&member, fuel).unwrap_or_default().pop().unwrap_or_default(), member));
            let mut keyed = sorted(keyed.collect(), &|a, b| jsonpath::order(&a.0, &b.0));
            keyed.dedup_by(|a, b| name == "unique" && a.0 == b.0);
            Value::list(keyed.into_iter().map(|(_, member)| member))
        }
        "first" => index(input, &0.into())?,
        "last" => index(input, &(-1).into())?,
        "add" => members(input)?.iter().try_fold(Value::Null, |sum, member| {
            fuel.spend((sum.str().len() / 8 + sum.items().len() + sum.entries().len()) / 16)
                .and_then(|()| add(&sum, member))
        })?,
        "type" => input.type_name().replace("integer", "number").into(),
        "tostring" => input.to_string().into(),
        "to_entries" => Value::list(input.entries().iter().map(as_entry)),
        "has" => input.entry(given()?.str()).is_some().into(),
        "join" => {
            let (members, separator) = (members(input)?, given()?);
            fuel.spend(members.len().saturating_mul(separator.str().len()) / 8)?;
            let words = members.iter().map(|it| if it.is_null() { String::new() } else { it.to_string() });
            join(words, separator.str()).into()
        }
        "startswith" => input.str().starts_with(given()?.str()).into(),
        "endswith" => input.str().ends_with(given()?.str()).into(),
        _ if input.is_str() => input.str().contains(given()?.str()).into(),
        _ => {
            let is_there = |wanted: &Value| fuel.spend_on(input).is_ok() && input.items().contains(wanted);
            given()?.items().iter().all(is_there).into()
        }
    }])
}
