//! The functions of Go's templates, and the two that kubectl adds.

use crate::schema::strategic::go_map;
use crate::sh::{self, Arguments};
use crate::value::jsonpath::order;
use crate::value::text::join;
use crate::value::{Value, base64, json};

const NAMES: &str = "and or not len index slice print println printf eq ne lt le gt ge exists base64decode";
const LONGEST_FORMATTED: usize = 8 << 20;

pub fn check_name(name: &str) -> Result<(), String> {
    match name {
        "html" | "js" | "urlquery" | "call" | "block" => Err(format!("\"{name}\" is not simulated")),
        _ if NAMES.split(' ').any(|known| known == name) => Ok(()),
        _ => Err(format!("function \"{name}\" not defined")),
    }
}

/// `types` are Go's names for those of the arguments.
pub fn call(name: &str, arguments: &[Value], types: &[&str]) -> Result<Value, String> {
    let check_types = |at: usize| match arguments[0].go_type() == arguments[at].go_type() {
        true => Ok(()),
        false => Err(format!("incompatible types for comparison: {} and {}", types[0], types[at])),
    };
    Ok(match (name, arguments) {
        // The caller stops at the argument that decides.
        ("and" | "or", [.., last]) => last.clone(),
        ("not", [value]) => value.is_zero().into(),
        ("len", [Value::Null]) => return Err("reflect: call of reflect.Value.Type on zero Value".into()),
        ("len", [Value::Str(text)]) => text.len().into(),
        ("len", [value @ (Value::List(_) | Value::Map(_))]) => value.children().count().into(),
        ("len", [_]) => return Err(format!("len of type {}", types[0])),
        ("index", [value, keys @ ..]) => keys.iter().try_fold(value, index)?.clone(),
        ("exists", [value, keys @ ..]) => keys.iter().try_fold(value, index).is_ok_and(|it| !it.is_null()).into(),
        ("slice", [value, bounds @ ..]) => slice(value, bounds).ok_or("index out of range")?,
        ("print", _) => {
            let is_spaced = |at: usize| at > 0 && !arguments[at - 1].is_str() && !arguments[at].is_str();
            let word = |(at, value)| format!("{}{}", if is_spaced(at) { " " } else { "" }, go_map(value));
            join(arguments.iter().enumerate().map(word), "").into()
        }
        ("println", _) => (join(arguments.iter().map(go_map), " ") + "\n").into(),
        ("printf", [format, values @ ..]) => printf(format.str(), values, &types[1..])?.into(),
        ("eq" | "ne", [left, others @ ..]) if !others.is_empty() => {
            (1..arguments.len()).filter(|at| !arguments[*at].is_null() && !left.is_null()).try_for_each(check_types)?;
            (others.contains(left) == (name == "eq")).into()
        }
        ("lt" | "le" | "gt" | "ge", [left, right]) => {
            if [left, right].iter().any(|side| !side.is_str() && side.number().is_none()) {
                return Err("invalid type for comparison".into());
            }
            check_types(1)?;
            let order = if name.starts_with('l') { order(left, right) } else { order(right, left) };
            (order.is_lt() || order.is_eq() && name.ends_with('e')).into()
        }
        ("base64decode", [Value::Str(text)]) => {
            let bytes = base64::decode(text)
                .map_err(|at| format!("base64 decode failed: illegal base64 data at input byte {at}"))?;
            String::from_utf8_lossy(&bytes).as_ref().into()
        }
        _ => return Err("wrong number or type of args".into()),
    })
}

fn index<'a>(value: &'a Value, key: &Value) -> Result<&'a Value, String> {
    match (value, key) {
        (Value::Map(_), Value::Str(key)) => Ok(value.get(key)),
        (Value::List(items), Value::Int(at)) => {
            usize::try_from(*at).ok().and_then(|at| items.get(at)).ok_or_else(|| format!("index out of range: {at}"))
        }
        (Value::Null, _) => Err("index of untyped nil".into()),
        _ => Err(format!("can't index item of type {} with type {}", value.go_type(), key.go_type())),
    }
}

fn slice(value: &Value, bounds: &[Value]) -> Option<Value> {
    let bound = |at: usize, default| bounds.get(at).map_or(Some(default), |it| usize::try_from(it.int()?).ok());
    match value {
        Value::Str(text) => text.get(bound(0, 0)?..bound(1, text.len())?).map(Value::from),
        _ => value.items().get(bound(0, 0)?..bound(1, value.items().len())?).map(Value::list),
    }
}

struct Argument<'a>(&'a Value);

impl Arguments for Argument<'_> {
    fn text(&mut self) -> String {
        go_map(self.0)
    }

    fn integer(&mut self) -> i64 {
        self.0.int().unwrap_or(0)
    }

    fn float(&mut self) -> f64 {
        self.0.number().unwrap_or(0.0)
    }
}

/// As in C, except that a value of the wrong type is shown with a complaint.
fn printf(mut format: &str, values: &[Value], types: &[&str]) -> Result<String, String> {
    let (mut out, mut values) = (String::new(), values.iter().zip(types.iter().copied()));
    let typed =
        |(value, sort): (&Value, &str)| if value.is_null() { sort.into() } else { format!("{sort}={}", go_map(value)) };
    while let Some((before, rest)) = format.split_once('%') {
        out.push_str(before);
        let from_verb = rest.trim_start_matches(|letter: char| letter.is_ascii_digit() || "+-#. ".contains(letter));
        let (options, mut letters) = (&rest[..rest.len() - from_verb.len()], from_verb.chars());
        let verb = letters.next().unwrap_or(' ');
        format = letters.as_str();
        let (in_c, value) = match (verb, (verb != '%').then(|| values.next()).flatten()) {
            ('%', _) => ('s', "%".into()),
            (_, None) => ('s', format!("%!{verb}(MISSING)").into()),
            ('T', Some((_, sort))) => ('s', sort.into()),
            ('q', Some((Value::Str(text), _))) => ('s', json::quote(text).into()),
            ('v', Some((value, _)))
            | ('t', Some((value @ Value::Bool(_), _)))
            | ('s', Some((value @ (Value::Str(_) | Value::List(_) | Value::Map(_)), _))) => ('s', value.clone()),
            ('d' | 'x' | 'X' | 'o', Some((value @ Value::Int(_), _)))
            | ('f' | 'e' | 'g', Some((value @ Value::Float(_), _))) => (verb, value.clone()),
            (_, Some(argument)) => ('s', format!("%!{verb}({})", typed(argument)).into()),
        };
        sh::format(&format!("%{options}{in_c}"), &mut Argument(&value), &mut out, LONGEST_FORMATTED)
            .map_err(|_| "the result is over kubestep's limit on length")?;
    }
    let extra = join(values.map(typed), ", ");
    Ok(if extra.is_empty() { out + format } else { format!("{out}{format}%!(EXTRA {extra})") })
}
