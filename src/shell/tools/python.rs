//! `python -m json.tool`, which is how many tutorials print JSON.

use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::command::{Session, read};
use crate::say;
use crate::value::json::{self, Style};

pub fn run(session: &mut Session, arguments: &[String], _: &str, io: &mut Io) -> Outcome {
    let args = super::parse_flags("python", "module,m= indent# no-ensure-ascii", arguments).ok();
    let Some(args) = args.filter(|args| args.text("module") == "json.tool") else {
        let failure = Failure::plain("python: only `python -m json.tool` is simulated");
        return Err(failure.hint(say!("`jq` and `awk` can pick from JSON and from text.")));
    };
    let text = match args.positional.first() {
        Some(path) => read(&session.desk, "python", path)?,
        None => io.stdin.take().unwrap_or_default(),
    };
    let values = json::parse_stream_in_order(&text).map_err(|why| Failure::plain(why.to_string()))?;
    let [value] = &values[..] else {
        return Err(Failure::plain(if values.is_empty() {
            "Expecting value: line 1 column 1 (char 0)"
        } else {
            "Extra data"
        }));
    };
    let written =
        Style { indent: args.int("indent").unwrap_or(4).clamp(1, 16) as usize, escape_markup: false }.write(value);
    let mut escaped = String::new();
    for letter in written.chars() {
        if letter.is_ascii() || args.is("no-ensure-ascii") {
            escaped.push(letter);
        } else {
            escaped.extend(letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        }
    }
    io.line(&escaped);
    Ok(Flow::Done)
}
