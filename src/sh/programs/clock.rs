//! sleep, usleep and date.

use super::Program;
use crate::api::{Duration, Time};
use crate::sh::machine::{Machine, Step, Stop, failed, not_simulated};
use crate::sh::options::Options;

const MONTHS: &str = "January February March April May June July August September October November December";
const WEEKDAYS: &str = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";
/// About 3,000 years. A longer interval never ends.
const MOST_SECONDS: f64 = 1e11;

/// Reads `2`, `0.5` or `3m`. `infinity` is `None`.
pub fn interval(text: &str) -> Step<Option<Duration>> {
    let units = [('s', 1.0), ('m', 60.0), ('h', 3600.0), ('d', 86_400.0)];
    let with_unit = units.into_iter().find_map(|(unit, seconds)| Some((text.strip_suffix(unit)?, seconds)));
    let (number, unit) = with_unit.unwrap_or((text, 1.0));
    let seconds = number.parse::<f64>().ok().filter(|number| *number >= 0.0);
    let seconds = seconds.ok_or_else(|| failed(format!("invalid time interval '{text}'")))? * unit;
    Ok((seconds < MOST_SECONDS).then(|| Duration((seconds * 1000.0).round() as i64)))
}

/// Until this time, or for ever.
#[derive(Clone, PartialEq)]
struct Sleep(Option<Time>);

impl Program for Sleep {
    fn resume(&mut self, machine: &mut Machine) -> Step {
        Err(if self.0.is_some_and(|end| end <= machine.host.now()) { Stop::Exit(0) } else { Stop::Blocked(self.0) })
    }
}

pub fn sleep(machine: &mut Machine, arguments: &[String]) -> Step {
    if arguments.is_empty() {
        return Err(failed("missing operand"));
    }
    let mut end = Some(machine.host.now());
    for text in arguments {
        let length = interval(text).map_err(|stop| match machine.is_busybox() {
            true => failed(format!("invalid number '{text}'")),
            false => stop,
        })?;
        end = end.zip(length).map(|(end, length)| end + length);
    }
    machine.start(Sleep(end));
    Ok(())
}

pub fn usleep(machine: &mut Machine, arguments: &[String]) -> Step {
    let text = arguments.concat();
    let microseconds: u32 = text.parse().map_err(|_| failed(format!("invalid number '{text}'")))?;
    machine.start(Sleep(Some(machine.host.now() + Duration(microseconds.div_ceil(1000).into()))));
    Ok(())
}

pub fn date(machine: &mut Machine, arguments: &[String]) -> Step {
    let spelled_out = |word: &String| match word.strip_prefix("-I").or(word.strip_prefix("--iso-8601")) {
        Some("" | "date" | "=date") => "+%F".into(),
        Some("s" | "seconds" | "=seconds") => "+%FT%T+00:00".into(),
        _ => word.clone(),
    };
    let arguments: Vec<String> = arguments.iter().map(spelled_out).collect();
    let options = Options::parse(machine, "d=date R:rfc-email u:utc", &arguments)?;
    let time = match options.get('d') {
        None | Some("now") => machine.host.now(),
        Some(text) => {
            let seconds = text.strip_prefix('@').and_then(|seconds| seconds.parse().ok());
            let stamp = || Time::of(&text.into()).filter(|time| time.to_string() == text);
            let time = seconds.map(|seconds| Time(0) + Duration::from_seconds(seconds)).or_else(stamp);
            time.ok_or_else(|| not_simulated("a date other than @SECONDS or 2026-01-01T00:00:00Z"))?
        }
    };
    let template = match options.operands.first() {
        Some(word) => word.strip_prefix('+').ok_or_else(|| failed(format!("invalid date '{word}'")))?,
        None if options.has('R') => "%a, %d %b %Y %T %z",
        None => "%a %b %e %T %Z %Y",
    };
    machine.print_line(&format_time(time, template)?);
    Ok(())
}

/// As strftime, in UTC.
pub fn format_time(time: Time, template: &str) -> Step<String> {
    let mut text = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('%') {
        let (flags, after) = after.split_at(after.find(|it: char| !"-:0123456789".contains(it)).unwrap_or(after.len()));
        let mut letters = after.chars();
        let letter = letters.next().unwrap_or('%');
        let field = field(time, letter)?;
        text.push_str(before);
        text.push_str(match (flags, letter) {
            ("", _) => &field,
            ("-", _) => Some(field.trim_start_matches(['0', ' '])).filter(|it| !it.is_empty()).unwrap_or("0"),
            (":", 'z') => "+00:00",
            (digits, 'N') => field.get(..digits.parse().unwrap_or(field.len())).unwrap_or(&field),
            _ => return Err(not_simulated(&format!("%{flags}{letter}"))),
        });
        rest = letters.as_str();
    }
    Ok(text + rest)
}

fn field(time: Time, letter: char) -> Step<String> {
    let civil = time.civil();
    let name = |names: &'static str, index: i64| names.split(' ').nth(index as usize).unwrap_or("???");
    let two_digits = |number: i64| format!("{number:02}");
    Ok(match letter {
        'Y' => civil.year.to_string(),
        'y' => two_digits(civil.year % 100),
        'm' => two_digits(civil.month),
        'd' => two_digits(civil.day),
        'e' => format!("{:2}", civil.day),
        'H' => two_digits(civil.hour),
        'I' => two_digits((civil.hour + 11) % 12 + 1),
        'M' => two_digits(civil.minute),
        'S' => two_digits(civil.second),
        'N' => format!("{:03}000000", time.0.rem_euclid(1000)),
        's' => time.0.div_euclid(1000).to_string(),
        'p' => if civil.hour < 12 { "AM" } else { "PM" }.into(),
        'A' => name(WEEKDAYS, civil.weekday).into(),
        'a' => name(WEEKDAYS, civil.weekday)[..3].into(),
        'B' => name(MONTHS, civil.month - 1).into(),
        'b' | 'h' => name(MONTHS, civil.month - 1)[..3].into(),
        'u' => ((civil.weekday + 6) % 7 + 1).to_string(),
        'w' => civil.weekday.to_string(),
        'Z' => "UTC".into(),
        'z' => "+0000".into(),
        'n' => "\n".into(),
        't' => "\t".into(),
        '%' => "%".into(),
        'F' => format_time(time, "%Y-%m-%d")?,
        'T' | 'X' => format_time(time, "%H:%M:%S")?,
        'R' => format_time(time, "%H:%M")?,
        'r' => format_time(time, "%I:%M:%S %p")?,
        'D' | 'x' => format_time(time, "%m/%d/%y")?,
        'c' => format_time(time, "%a %b %e %T %Y")?,
        _ => return Err(not_simulated(&format!("%{letter}"))),
    })
}
