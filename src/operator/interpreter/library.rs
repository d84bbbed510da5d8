//! Stand-ins for those of Rhai's own functions that could outgrow a limit unseen, or differ between machines.

use super::limits::{MOST_ITEMS, MOST_STRING_BYTES, Overrun};
use super::meter::{self, Outcome};
use super::size::BYTES_PER_VISIT;
use rhai::{Array, Blob, Dynamic, Engine, FnPtr, ImmutableString, Map, NativeCallContext};

pub fn register(engine: &mut Engine) {
    engine.register_fn("replace", replace);
    engine.register_fn("replace", |text: &mut ImmutableString, from: char, to: &str| {
        replace(text, &from.to_string(), to)
    });
    engine.register_fn("pad", pad_text);
    engine.register_fn("pad", |text: &mut ImmutableString, length: i64, with: char| {
        pad_text(text, length, &with.to_string())
    });
    engine.register_fn("pad", pad_array);
    engine.register_fn("pad", pad_blob);
    engine.register_fn("to_json", to_json);
    for name in ["sort", "sort_by"] {
        engine.register_fn(name, |context: NativeCallContext, items: &mut Array, comparer: FnPtr| {
            merge_sort(&context, items, &comparer).map(|sorted| *items = sorted)
        });
    }
    for name in ["order", "order_by"] {
        engine.register_fn(name, |context: NativeCallContext, items: Array, comparer: FnPtr| {
            merge_sort(&context, &items, &comparer)
        });
    }
}

/// Rhai's own builds the result before it checks the size.
fn replace(text: &mut ImmutableString, from: &str, to: &str) -> Outcome<()> {
    let added = text.matches(from).count().saturating_mul(to.len());
    if added > MOST_STRING_BYTES {
        return meter::stop(Overrun::ValueSize);
    }
    meter::make((text.len() + added) as u64)?;
    *text = text.replace(from, to).into();
    Ok(())
}

/// How many items, each of `item_bytes`, are missing from `length`. They are paid for.
fn shortfall(present: usize, length: i64, most: usize, item_bytes: u64) -> Outcome<usize> {
    if length > most as i64 {
        return meter::stop(Overrun::ValueSize);
    }
    let missing = (length.max(0) as usize).saturating_sub(present);
    meter::make(item_bytes.saturating_mul(missing as u64)).map(|()| missing)
}

/// Rhai's own never ends if `with` is empty.
fn pad_text(text: &mut ImmutableString, length: i64, with: &str) -> Outcome<()> {
    let missing = shortfall(text.chars().count(), length, MOST_STRING_BYTES, char::MAX.len_utf8() as u64)?;
    text.make_mut().extend(with.chars().cycle().take(missing));
    Ok(())
}

fn pad_array(items: &mut Array, length: i64, with: Dynamic) -> Outcome<()> {
    let missing = shortfall(items.len(), length, MOST_ITEMS, meter::measure(&with)?.bytes)?;
    items.resize(items.len() + missing, with);
    Ok(())
}

fn pad_blob(bytes: &mut Blob, length: i64, with: i64) -> Outcome<()> {
    let missing = shortfall(bytes.len(), length, MOST_ITEMS, 1)?;
    bytes.resize(bytes.len() + missing, with as u8);
    Ok(())
}

/// Rhai's own follows closures into what they capture, where they can lead in a circle or to one value many times.
fn to_json(map: Map) -> Outcome<String> {
    let whole = Dynamic::from_map(map);
    meter::make(meter::measure(&whole)?.visits * BYTES_PER_VISIT)?;
    Ok(rhai::format_map_as_json(&whole.cast()))
}

/// Rhai's own panics if the comparer contradicts itself, and goes on after a limit has ended the script.
fn merge_sort(context: &NativeCallContext, items: &[Dynamic], comparer: &FnPtr) -> Outcome<Array> {
    if items.len() < 2 {
        return Ok(items.to_vec());
    }
    let (left, right) = items.split_at(items.len() / 2);
    let mut left = merge_sort(context, left, comparer)?.into_iter().peekable();
    let mut sorted = Array::with_capacity(items.len());
    for item in merge_sort(context, right, comparer)? {
        while let Some(earlier) = left.peek()
            && !precedes(context, &item, earlier, comparer)?
        {
            sorted.extend(left.next());
        }
        sorted.push(item);
    }
    sorted.extend(left);
    Ok(sorted)
}

/// A comparer says so with a negative number, or with `true`. As in Rhai, one that fails leaves the two as they are.
fn precedes(context: &NativeCallContext, a: &Dynamic, b: &Dynamic, comparer: &FnPtr) -> Outcome<bool> {
    meter::make(meter::measure(a)?.bytes + meter::measure(b)?.bytes)?;
    match comparer.call_raw(context, None, [a.clone(), b.clone()]) {
        Ok(answer) => Ok(answer.as_int().map_or(answer.as_bool() == Ok(true), |order| order < 0)),
        Err(error) if error.is_catchable() => Ok(false),
        Err(error) => Err(error),
    }
}
