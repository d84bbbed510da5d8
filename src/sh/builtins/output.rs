//! `echo` and `printf`.

use crate::sh::Dialect;
use crate::sh::escapes::{Octal, unescape};
use crate::sh::format::{Arguments, format};
use crate::sh::machine::{Machine, Step, misused};
use crate::sh::task::Origin;

pub fn echo(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let is_dash = machine.task.dialect == Dialect::Dash && machine.task.origin != Origin::Program;
    let is_flags = |word: &&String| match word.strip_prefix('-') {
        Some(letters) if is_dash => letters == "n",
        Some(letters) => !letters.is_empty() && letters.chars().all(|letter| "neE".contains(letter)),
        None => false,
    };
    let (flags, words) = arguments.split_at(arguments.iter().take_while(is_flags).count());
    let flags = flags.concat();
    let mut text = words.join(" ");
    let mut ends_line = !flags.contains('n');
    if is_dash || flags.rfind('e') > flags.rfind('E') {
        let unescaped = unescape(&text, Octal::AfterZero);
        ends_line &= !unescaped.is_cut;
        text = unescaped.text;
    }
    text.extend(ends_line.then_some('\n'));
    machine.print(&text);
    Ok(0)
}

struct Words<'a> {
    rest: &'a [String],
    invalid: Vec<String>,
}

impl Words<'_> {
    /// `'a` stands for the letter's code.
    fn number<T: Default + From<u32>>(&mut self, parse: fn(&str) -> Option<T>) -> T {
        let text = self.text();
        let code = text.strip_prefix(['\'', '"']).and_then(|rest| rest.chars().next());
        let number = code.map(|letter| u32::from(letter).into()).or_else(|| parse(text.trim_start()));
        self.invalid.extend((number.is_none() && !text.is_empty()).then_some(text));
        number.unwrap_or_default()
    }
}

impl Arguments for Words<'_> {
    fn text(&mut self) -> String {
        self.rest.split_off_first().cloned().unwrap_or_default()
    }

    fn integer(&mut self) -> i64 {
        self.number(|text| match text.strip_prefix("0x") {
            Some(digits) => i64::from_str_radix(digits, 16).ok(),
            None => i64::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }).ok(),
        })
    }

    fn float(&mut self) -> f64 {
        self.number(|text| text.parse().ok())
    }
}

pub fn printf(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let (variable, arguments) = match arguments {
        [flag, name, rest @ ..] if flag == "-v" && machine.task.dialect == Dialect::Bash => (Some(name), rest),
        [flag, rest @ ..] if flag == "--" => (None, rest),
        all => (None, all),
    };
    let (template, rest) = arguments.split_first().ok_or(misused("usage: printf format [arguments]"))?;
    let template = unescape(template, Octal::Bare).text;
    let mut words = Words { rest, invalid: Vec::new() };
    let mut output = String::new();
    loop {
        let left = words.rest.len();
        format(&template, &mut words, &mut output, machine.process.memory)?;
        if words.rest.is_empty() || words.rest.len() == left {
            break;
        }
    }
    for text in words.invalid {
        machine.complain(&format!("{text}: invalid number"));
    }
    match variable {
        Some(name) => machine.assign(name, output.into())?,
        None => machine.print(&output),
    }
    Ok(machine.outcome())
}
