//! Applying a filter to a value.

use super::Filter;
use crate::map;
use crate::value::fuel::Fuel;
use crate::value::text::join;
use crate::value::{Text, Value, jsonpath, sorted};

const MAX_RESULTS: usize = 1_000_000;

type Results = Result<Vec<Value>, String>;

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
    pub(super) fn apply(&self, input: &Value, fuel: &Fuel) -> Results {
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
