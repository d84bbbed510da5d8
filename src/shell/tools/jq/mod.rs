//! The everyday part of jq: paths, `[]`, pipes, construction, comparison, and a few functions.

mod evaluate;
mod parse;

use super::Call;
use crate::command::io::Outcome;
use crate::say;
use crate::value::Value;
use crate::value::fuel::Fuel;
use crate::value::json::{self, Style};
use parse::{FUNCTIONS_OF_ONE, PLAIN_FUNCTIONS, parse};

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

pub fn run(call: &mut Call) -> Outcome<()> {
    let program = call.args.positional.first().cloned().unwrap_or(".".into());
    let filter = parse(&program).map_err(|rest| {
        let known = format!("{} {}", PLAIN_FUNCTIONS.join(" "), FUNCTIONS_OF_ONE.join(" "));
        let hint =
            say!("This jq has paths, `[]`, `|`, `,`, construction, comparisons and these functions: {known}.", known);
        call.fail(&format!("error: cannot read the program at: {rest}")).hint(hint).status(3)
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
