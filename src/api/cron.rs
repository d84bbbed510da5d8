//! Cron schedules, with the syntax and the error messages of the parser that Kubernetes uses.

use super::zone::Zone;
use super::{Duration, Time};

const MINUTE: i64 = 60_000;
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
const WEEKDAYS: &str = "sun mon tue wed thu fri sat";
/// Set in a field that was written as `*`.
const STAR: u64 = 1 << 63;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Schedule {
    /// A bit for each value that matches.
    Fields {
        minutes: u64,
        hours: u64,
        days: u64,
        months: u64,
        weekdays: u64,
    },
    Every(Duration),
}

impl Schedule {
    pub fn parse(text: &str) -> Result<Schedule, String> {
        if let Some(period) = text.strip_prefix("@every ") {
            let invalid = || format!("failed to parse duration {text}: time: invalid duration \"{period}\"");
            let period = Duration::parse(period).ok_or_else(invalid)?;
            return Ok(Schedule::Every(Duration::from_seconds(period.seconds().max(1))));
        }
        let spelled_out = match text {
            "@yearly" | "@annually" => "0 0 1 1 *",
            "@monthly" => "0 0 1 * *",
            "@weekly" => "0 0 * * 0",
            "@daily" | "@midnight" => "0 0 * * *",
            "@hourly" => "0 * * * *",
            _ if text.starts_with('@') => return Err(format!("unrecognized descriptor: {text}")),
            _ => text,
        };
        let fields: Vec<&str> = spelled_out.split_whitespace().collect();
        let [minutes, hours, days, months, weekdays] = fields[..] else {
            return Err(format!("expected exactly 5 fields, found {}: [{}]", fields.len(), fields.join(" ")));
        };
        Ok(Schedule::Fields {
            minutes: field(minutes, 0, 59, "")?,
            hours: field(hours, 0, 23, "")?,
            days: field(days, 1, 31, "")?,
            months: field(months, 1, 12, MONTHS)?,
            weekdays: field(weekdays, 0, 6, WEEKDAYS)?,
        })
    }

    /// [`Schedule::next`], by the clocks of a zone.
    pub(crate) fn next_in(self, zone: Zone, mut after: Time) -> Option<Time> {
        const CHANGES_IN_FIVE_YEARS: usize = 10;
        for _ in 0..=CHANGES_IN_FIVE_YEARS {
            let (offset, change) = zone.offset_at(after + Duration(1));
            let run = Time(self.next(after + offset)?.0 - offset.0);
            match change.filter(|change| *change <= run && !matches!(self, Schedule::Every(_))) {
                Some(change) => after = Time(change.0 - 1),
                None => return Some(run),
            }
        }
        None
    }

    /// The first run later than `after`, if there is one within five years.
    pub fn next(self, after: Time) -> Option<Time> {
        let (minutes, hours, days, months, weekdays) = match self {
            Schedule::Every(period) => return Some(Time(after.0 / 1000 * 1000) + period),
            Schedule::Fields { minutes, hours, days, months, weekdays } => (minutes, hours, days, months, weekdays),
        };
        let round_up = |time: Time, unit: i64| Time((time.0.div_euclid(unit) + 1) * unit);
        let has = |bits: u64, value: i64| bits >> value & 1 == 1;
        let mut time = round_up(after, MINUTE);
        while (time - after).seconds() < 5 * 366 * 86_400 {
            let at = time.civil();
            // When both day fields are restricted, either may match.
            let (on_day, on_weekday) = (has(days, at.day), has(weekdays, at.weekday));
            let is_day = if (days | weekdays) & STAR != 0 { on_day && on_weekday } else { on_day || on_weekday };
            time = match () {
                () if !is_day || !has(months, at.month) => round_up(time, 1440 * MINUTE),
                () if !has(hours, at.hour) => round_up(time, 60 * MINUTE),
                () if !has(minutes, at.minute) => round_up(time, MINUTE),
                () => return Some(time),
            };
        }
        None
    }
}

fn field(text: &str, least: u64, most: u64, names: &str) -> Result<u64, String> {
    let number = |word: &str| {
        let named = names.split(' ').position(|name| !name.is_empty() && name.eq_ignore_ascii_case(word));
        let invalid = |_| format!("failed to parse int from {word}: strconv.Atoi: parsing \"{word}\": invalid syntax");
        named.map_or_else(|| word.parse::<u64>().map_err(invalid), |index| Ok(index as u64 + least))
    };
    let mut bits = 0;
    for part in text.split(',').filter(|part| !part.is_empty()) {
        if let Some(mark) =
            [('/', "slashes"), ('-', "hyphens")].iter().find(|(mark, _)| part.matches(*mark).count() > 1)
        {
            return Err(format!("too many {}: {part}", mark.1));
        }
        let (range, step) = part.split_once('/').map_or((part, None), |(range, step)| (range, Some(step)));
        let is_star = range == "*" || range == "?";
        let (start, end) = match range.split_once('-') {
            _ if is_star => (least, most),
            Some((start, end)) => (number(start)?, number(end)?),
            None => (number(range)?, if step.is_some() { most } else { number(range)? }),
        };
        let step = step.map_or(Ok(1), number)?;
        match () {
            () if start < least => return Err(format!("beginning of range ({start}) below minimum ({least}): {part}")),
            () if end > most => return Err(format!("end of range ({end}) above maximum ({most}): {part}")),
            () if start > end => {
                return Err(format!("beginning of range ({start}) beyond end of range ({end}): {part}"));
            }
            () if step == 0 => return Err(format!("step of range should be a positive number: {part}")),
            () => bits |= if is_star && step == 1 { STAR } else { 0 },
        }
        bits = (start..=end).step_by(step.min(64) as usize).fold(bits, |bits, value| bits | 1 << value);
    }
    Ok(bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_run(schedule: &str) -> Option<String> {
        Schedule::parse(schedule).unwrap().next(Time::START).map(|time| time.to_string())
    }

    #[test]
    fn the_next_run_honours_steps_names_and_either_day_field() {
        assert_eq!(first_run("*/15 * * * *").unwrap(), "2026-01-01T00:15:00Z");
        assert_eq!(first_run("30 9 * feb MON-fri").unwrap(), "2026-02-02T09:30:00Z");
        assert_eq!(first_run("0 0 20 * sat").unwrap(), "2026-01-03T00:00:00Z");
        assert_eq!(first_run("0 0 30 2 *"), None);
    }
}
