//! `test`, `[` and the comparisons of `[[`.

use crate::sh::arithmetic::{self, holds};
use crate::sh::machine::{Machine, Step, misused, not_simulated};
use crate::sh::pattern::Pattern;
use crate::sh::regex::{Flavour, Regex};
use crate::sh::syntax::MAX_NESTING;
use crate::sh::task::Origin;
use crate::sh::{Dialect, Metadata};

const NUMERIC: [&str; 6] = ["-eq", "-ne", "-lt", "-le", "-gt", "-ge"];
const OTHER_BINARY: [&str; 7] = ["=", "==", "!=", "<", ">", "-nt", "-ot"];

pub fn bracket(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    match arguments.split_last() {
        Some((last, inside)) if last == "]" => test(machine, inside),
        _ => Err(misused(if machine.task.dialect == Dialect::Bash { "missing `]'" } else { "missing ]" })),
    }
}

pub fn test(machine: &mut Machine, arguments: &[String]) -> Step<i32> {
    let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let mut test = Test { machine, rest: &words, depth: 0 };
    let is_true = !words.is_empty() && test.alternatives()?;
    match (test.rest, test.machine.task.dialect) {
        ([], _) => Ok((!is_true).into()),
        ([_], Dialect::Bash) if words.len() == 2 => Err(misused(format!("{}: unary operator expected", words[0]))),
        (_, Dialect::Bash) => Err(misused("too many arguments")),
        (_, Dialect::Dash) => Err(misused(format!("{}: unexpected operator", words[0]))),
        ([word, ..], Dialect::Busybox) => Err(misused(format!("{word}: unknown operand"))),
    }
}

struct Test<'a, 'm> {
    machine: &'a mut Machine<'m>,
    rest: &'a [&'a str],
    depth: usize,
}

impl Test<'_, '_> {
    fn eat(&mut self, word: &str) -> bool {
        self.rest.first() == Some(&word) && self.rest.split_off_first().is_some()
    }

    fn alternatives(&mut self) -> Step<bool> {
        let mut is_any = false;
        loop {
            let mut is_all = self.primary()?;
            while self.eat("-a") {
                is_all &= self.primary()?;
            }
            is_any |= is_all;
            if !self.eat("-o") {
                return Ok(is_any);
            }
        }
    }

    fn is_binary(&self, word: &str) -> bool {
        let is_dash = self.machine.task.dialect == Dialect::Dash && self.machine.task.origin != Origin::Program;
        (NUMERIC.contains(&word) || OTHER_BINARY.contains(&word)) && !(is_dash && word == "==")
    }

    fn primary(&mut self) -> Step<bool> {
        let (is_true, rest) = match self.rest {
            [] => return Err(misused("argument expected")),
            [left, sign, right, rest @ ..] if self.is_binary(sign) => (binary(self.machine, left, sign, right)?, rest),
            [opener @ ("!" | "("), rest @ ..] if !rest.is_empty() => {
                self.rest = rest;
                self.depth += 1;
                if self.depth > MAX_NESTING {
                    return Err(misused("the expression nests too deeply"));
                }
                let is_true = if *opener == "!" { !self.primary()? } else { self.alternatives()? };
                self.depth -= 1;
                return if *opener == "!" || self.eat(")") { Ok(is_true) } else { Err(misused("`)' expected")) };
            }
            [sign, operand, rest @ ..] if is_unary(sign) => (unary(self.machine, sign, operand)?, rest),
            [word, rest @ ..] => (!word.is_empty(), rest),
        };
        self.rest = rest;
        Ok(is_true)
    }
}

fn is_unary(word: &str) -> bool {
    matches!(word.as_bytes(), [b'-', letter] if b"bcdefghkLnprsStuvwxzGO".contains(letter))
}

fn unary(machine: &mut Machine, sign: &str, operand: &str) -> Step<bool> {
    let has: fn(Metadata) -> bool = match sign {
        "-n" => return Ok(!operand.is_empty()),
        "-z" => return Ok(operand.is_empty()),
        "-v" => return Ok(machine.parameter(operand).is_some()),
        "-t" => return Ok(machine.process.is_interactive),
        "-c" => return Ok(operand == "/dev/null"),
        "-e" => |_| true,
        "-f" => |file| !file.is_folder,
        "-d" => |file| file.is_folder,
        "-s" => |file| file.is_folder || file.size > 0,
        "-r" => |file| file.mode & 0o444 != 0,
        "-w" => |file| file.mode & 0o222 != 0,
        "-x" => |file| file.mode & 0o111 != 0,
        // There are no links, devices, named pipes or sockets among the files.
        "-h" | "-L" | "-b" | "-p" | "-S" => |_| false,
        _ => return Err(not_simulated(sign)),
    };
    Ok(machine.metadata(operand).is_ok_and(has))
}

fn binary(machine: &mut Machine, left: &str, sign: &str, right: &str) -> Step<bool> {
    let dialect = machine.task.dialect;
    let integer = |text: &str| {
        text.trim().parse::<i64>().map_err(|_| match dialect {
            Dialect::Bash => misused(format!("{text}: integer expression expected")),
            Dialect::Dash => misused(format!("Illegal number: {text}")),
            Dialect::Busybox => misused(format!("{text}: bad number")),
        })
    };
    let mut modified = |path| machine.metadata(path).ok().map(|file| file.modified);
    Ok(match sign {
        "-nt" => modified(left) > modified(right),
        "-ot" => modified(left) < modified(right),
        _ if NUMERIC.contains(&sign) => holds(sign, integer(left)?.cmp(&integer(right)?)),
        _ => holds(sign, left.cmp(right)),
    })
}

/// One comparison inside `[[ … ]]`.
pub fn compare_extended(machine: &mut Machine, operands: &[String]) -> Step<bool> {
    match operands.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [word] => Ok(!word.is_empty()),
        [sign, operand] if is_unary(sign) => unary(machine, sign, operand),
        [text, sign @ ("=" | "==" | "!="), pattern] => {
            Ok(Pattern::new(pattern).matches(machine, text)? != (sign == "!="))
        }
        [text, "=~", pattern] => Regex::new(machine, pattern, Flavour::Extended)?.is_match(machine, text),
        [left, sign, right] if NUMERIC.contains(&sign) => {
            Ok(holds(sign, arithmetic::evaluate(machine, left)?.cmp(&arithmetic::evaluate(machine, right)?)))
        }
        [left, sign, right] if OTHER_BINARY.contains(&sign) => binary(machine, left, sign, right),
        _ => Err(misused("conditional binary operator expected")),
    }
}
