//! `column -t` and `envsubst`, which tutorials use around kubectl.

use super::Call;
use crate::command::io::{Failure, Outcome};
use crate::command::read;
use crate::sh::name_length;
use crate::value::yaml::MAX_BYTES;

/// Both can make far more text than they are given.
fn check_size(name: &str, output: &str) -> Outcome<()> {
    if output.len() > 4 * MAX_BYTES {
        Err(Failure::plain(format!("{name}: the output is over kubestep's limit of 32 MiB")))
    } else {
        Ok(())
    }
}

pub fn column(call: &mut Call) -> Outcome<()> {
    if !call.args.is("table") {
        return Err(Failure::plain("column: only `column -t` is simulated"));
    }
    let text = match call.args.positional.first() {
        Some(path) => read(&call.session.desk, "column", path)?,
        None => call.io.stdin.take().unwrap_or_default(),
    };
    let cells_of = |line| match call.args.get("separator") {
        Some(separators) => str::split(line, |letter| separators.contains(letter)).collect(),
        None => str::split_whitespace(line).collect::<Vec<&str>>(),
    };
    let rows: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).map(cells_of).collect();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (index, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[index] = cell.chars().count().max(widths[index]);
    }
    let mut output = String::new();
    for row in rows {
        for (index, cell) in row.iter().enumerate() {
            let gap =
                if index + 1 == row.len() { "\n".into() } else { " ".repeat(widths[index] + 2 - cell.chars().count()) };
            output.extend([*cell, &gap]);
        }
        check_size("column", &output)?;
    }
    call.io.print(&output);
    Ok(())
}

/// The name in the `NAME` or `{NAME}` that the text after a `$` starts with, and the rest.
fn reference(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('{');
    let (name, rest) = inner.unwrap_or(text).split_at(name_length(inner.unwrap_or(text)));
    Some((name, if inner.is_some() { rest.strip_prefix('}')? } else { rest })).filter(|_| !name.is_empty())
}

/// With an argument, it replaces only the variables that this names.
pub fn envsubst(call: &mut Call) -> Outcome<()> {
    let text = call.io.stdin.take().unwrap_or_default();
    let is_wanted = |name: &str| {
        let names_it = |list: &String| list.split('$').skip(1).filter_map(reference).any(|(each, _)| each == name);
        call.args.positional.first().is_none_or(names_it)
    };
    let mut pieces = text.split('$');
    let mut output = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let value_of =
            |name: &str| call.io.environment.iter().find(|(each, _)| **each == *name).map_or("", |(_, value)| value);
        output.extend(
            reference(piece)
                .filter(|(name, _)| is_wanted(name))
                .map_or(["$", piece], |(name, rest)| [value_of(name), rest]),
        );
        check_size("envsubst", &output)?;
    }
    call.io.print(&output);
    Ok(())
}
