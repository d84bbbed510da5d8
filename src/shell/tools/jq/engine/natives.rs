//! The functions that are written in Rust: jaq's, and ours where jaq's reach the machine, differ from jq's or have no limit.

use super::{Json, limits};
use jaq_core::native::{self, Filter, Fun, bome, unary, v};
use jaq_core::{RunPtr, ValT};
use jaq_json::{Error, Num, Rc, Val, ValR, read};
use jaq_std::ValT as _;

const REPLACED_FUNCTIONS: [&str; 7] =
    ["debug_empty", "env", "fromjson", "localtime", "now", "stderr_empty", "strflocaltime"];
pub const REPLACED_DEFINITIONS: [&str; 1] = ["setpath"];

pub fn all() -> impl Iterator<Item = Fun<Json>> {
    let jaqs = jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs());
    let others = own().into_iter().chain(jaq_std::input::funs::<Json>());
    jaqs.filter(|(name, ..)| !REPLACED_FUNCTIONS.contains(name)).chain(others.map(native::run::<Json>))
}

fn own() -> [Filter<RunPtr<Json>>; 13] {
    [
        ("!whole", v(0), |(_, value)| {
            limits::weigh_whole(&value);
            bome(Ok(without_point(value)))
        }),
        ("!shallow", v(0), |(_, value)| {
            limits::spend_on(limits::own_bytes(&value));
            bome(Ok(without_point(value)))
        }),
        ("!bounded", v(0), |(_, value)| {
            limits::check_size(limits::own_bytes(&value));
            bome(Ok(value))
        }),
        ("!multiply", v(2), |(mut context, _)| {
            let (right, left) = (context.pop_var(), context.pop_var());
            for (text, count) in [(&left, &right), (&right, &left)] {
                limits::check_size((limits::own_bytes(text) as f64 * count.as_f64().unwrap_or(0.0)) as usize);
            }
            bome(left * right)
        }),
        ("!divide", v(2), |(mut context, _)| {
            let (right, left) = (context.pop_var(), context.pop_var());
            let by_zero =
                || Error::str(format!("number ({left}) and number (0) cannot be divided because the divisor is zero"));
            bome(if left.as_f64().is_some() && right.as_f64() == Some(0.0) { Err(by_zero()) } else { left / right })
        }),
        ("_concatenate", v(1), |input| unary(input, concatenate)),
        ("setpath", v(2), |(mut context, root)| {
            let (new, path) = (context.pop_var(), context.pop_var());
            bome(steps(&path).and_then(|path| set(root, path, new)))
        }),
        ("_delete", v(1), |input| unary(input, |root, path| delete(root, steps(&path)?))),
        ("fromjson", v(0), |(_, text)| {
            let parse = |json| {
                limits::check_nesting(json).map_err(Error::str)?;
                read::parse_single(json).map_err(|why| Error::str(format!("{why} (while parsing {text})")))
            };
            bome(text.try_as_utf8_bytes().and_then(parse))
        }),
        ("now", v(0), |(context, _)| bome(Ok(without_point(context.data().now.into())))),
        ("debug_empty", v(0), |(context, value)| complain(context.data(), &format!("[\"DEBUG:\",{value}]\n"))),
        ("stderr_empty", v(0), |(context, value)| match &value {
            Val::TStr(text) => complain(context.data(), &String::from_utf8_lossy(text)),
            value => complain(context.data(), &value.to_string()),
        }),
        ("input_filename", v(0), |_| bome(Ok(Val::Null))),
    ]
}

fn complain<'a>(surroundings: &super::Surroundings, text: &str) -> jaq_core::ValXs<'a, Val> {
    limits::spend_on(text.len());
    surroundings.errors.borrow_mut().push_str(text);
    Box::new(std::iter::empty())
}

/// jq has one kind of number, so `4 / 2` prints as 2.
fn without_point(value: Val) -> Val {
    const LARGEST_EXACT: f64 = 9e15;
    match value {
        Val::Num(Num::Float(number)) if number.fract() == 0.0 && number.abs() < LARGEST_EXACT => {
            Val::Num(Num::from_integral(number as i64))
        }
        other => other,
    }
}

fn concatenate(texts: Val, separator: Val) -> ValR {
    let texts: Vec<Val> = texts.values().collect::<Result<_, _>>()?;
    let parts = texts.iter().map(Val::try_as_utf8_bytes).collect::<Result<Vec<_>, _>>()?;
    let separator = if parts.len() > 1 { separator.try_as_utf8_bytes()? } else { &[] };
    limits::spend_on(parts.iter().fold(0, |bytes: usize, part| bytes.saturating_add(part.len() + separator.len())));
    Ok(Val::utf8_str(parts.join(separator)))
}

fn steps(path: &Val) -> Result<&[Val], Error> {
    let Val::Arr(steps) = path else { return Err(Error::str("Path must be specified as an array")) };
    limits::check_depth(steps.len());
    Ok(steps)
}

/// The items that an index or a slice picks from a list of this length. An index may lie past its end.
fn span(step: &Val, length: usize) -> Option<std::ops::Range<usize>> {
    let position = |index: &Val| {
        let index = index.as_f64()?;
        Some(if index < 0.0 { index + length as f64 } else { index })
    };
    let Val::Obj(slice) = step else {
        let index = position(step).filter(|index| *index >= 0.0)? as usize;
        return Some(index..index.saturating_add(1));
    };
    let bound = |name: &str, open| {
        slice.get(&Val::from(name.to_string())).and_then(position).map_or(open, |it| (it as usize).min(length))
    };
    Some(bound("start", 0)..bound("end", length).max(bound("start", 0)))
}

fn set(root: Val, path: &[Val], new: Val) -> ValR {
    let Some((step, rest)) = path.split_first() else { return Ok(new) };
    match (root, step) {
        (Val::Null, Val::TStr(_)) => set(Val::obj(Default::default()), path, new),
        (Val::Null, Val::Num(_) | Val::Obj(_)) => set(Val::from_iter([]), path, new),
        (Val::Obj(mut entries), Val::TStr(_)) => {
            let slot = Rc::make_mut(&mut entries).entry(step.clone()).or_default();
            *slot = set(std::mem::take(slot), rest, new)?;
            Ok(Val::Obj(entries))
        }
        (Val::Arr(mut list), Val::Num(_) | Val::Obj(_)) => {
            let span = span(step, list.len()).ok_or_else(|| Error::str("Out of bounds negative array index"))?;
            let items = Rc::make_mut(&mut list);
            if let Val::Obj(_) = step {
                let replacement = set(items[span.clone()].iter().cloned().collect(), rest, new)?;
                items.splice(span, replacement.values().collect::<Result<Vec<_>, _>>()?);
            } else {
                limits::spend_on(span.end.saturating_sub(items.len()).saturating_mul(16));
                items.resize(items.len().max(span.end), Val::Null);
                items[span.start] = set(std::mem::take(&mut items[span.start]), rest, new)?;
            }
            Ok(Val::Arr(list))
        }
        (other, _) => Err(Error::index(other, step.clone())),
    }
}

fn delete(root: Val, path: &[Val]) -> ValR {
    match (root, path) {
        (_, []) | (Val::Null, _) => Ok(Val::Null),
        (Val::Obj(mut entries), [step, rest @ ..]) => {
            let own = Rc::make_mut(&mut entries);
            if rest.is_empty() {
                own.shift_remove(step);
            } else if let Some(slot) = own.get_mut(step) {
                *slot = delete(std::mem::take(slot), rest)?;
            }
            Ok(Val::Obj(entries))
        }
        (Val::Arr(mut list), [step @ (Val::Num(_) | Val::Obj(_)), rest @ ..]) => {
            if let Some(span) = span(step, list.len()).filter(|span| span.end <= list.len()) {
                let items = Rc::make_mut(&mut list);
                if rest.is_empty() {
                    items.drain(span);
                } else if let Val::Obj(_) = step {
                    let kept = delete(items[span.clone()].iter().cloned().collect(), rest)?;
                    items.splice(span, kept.values().collect::<Result<Vec<_>, _>>()?);
                } else {
                    items[span.start] = delete(std::mem::take(&mut items[span.start]), rest)?;
                }
            }
            Ok(Val::Arr(list))
        }
        (other, [step, ..]) => Err(Error::index(other, step.clone())),
    }
}
