//! Time zones, by the rule that each follows at present. The table is built in, so every machine agrees.

use super::{Duration, Time};

const TABLE: &str = include_str!("zones.txt");
const MINUTE: i64 = 60_000;
const DAY: i64 = 1440 * MINUTE;

/// The default is UTC. Offsets are in minutes ahead of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Zone {
    standard: i64,
    saving: Option<DaylightSaving>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct DaylightSaving {
    offset: i64,
    start: Changeover,
    end: Changeover,
}

/// Such as 02:00 on the second Sunday of March. Week 5 is the last.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Changeover {
    month: i64,
    week: i64,
    weekday: i64,
    minute: i64,
}

impl Changeover {
    fn of(numbers: &[i64]) -> Option<Changeover> {
        let &[month, week, weekday, minute] = numbers else { return None };
        Some(Changeover { month, week, weekday, minute })
    }

    /// `offset` is the one that it ends.
    fn in_year(self, year: i64, offset: i64) -> Time {
        let first = Time::of_date(year, self.month, 1);
        let days = (self.weekday - first.civil().weekday).rem_euclid(7) + 7 * (self.week - 1);
        let is_past_month = (first + Duration(days * DAY)).civil().month != self.month;
        let days = if is_past_month { days - 7 } else { days };
        first + Duration(days * DAY + (self.minute - offset) * MINUTE)
    }
}

impl Zone {
    pub fn named(name: &str) -> Option<Zone> {
        let mut rows = TABLE.lines().filter_map(|line| line.split_once('\t'));
        let (rule, _) = rows.find(|(_, names)| names.split(' ').any(|each| each == name))?;
        let numbers: Vec<i64> = rule.split(' ').filter_map(|number| number.parse().ok()).collect();
        let (&standard, rest) = numbers.split_first()?;
        let saving = rest.split_first().and_then(|(&offset, changes)| {
            let (start, end) = changes.split_at(changes.len() / 2);
            Some(DaylightSaving { offset, start: Changeover::of(start)?, end: Changeover::of(end)? })
        });
        Some(Zone { standard, saving })
    }

    /// How far its clocks are ahead of UTC at `time`, and when that next changes.
    pub fn offset_at(self, time: Time) -> (Duration, Option<Time>) {
        let Some(saving) = self.saving else { return (Duration(self.standard * MINUTE), None) };
        let year = time.civil().year;
        let changes = [year, year + 1].into_iter().flat_map(|year| {
            [(saving.start, self.standard), (saving.end, saving.offset)]
                .map(|(change, offset)| (change.in_year(year, offset), offset))
        });
        let next = changes.filter(|(at, _)| *at > time).min();
        (Duration(next.map_or(self.standard, |(_, offset)| offset) * MINUTE), next.map(|(at, _)| at))
    }

    /// As its clocks show it: `2026-01-01T09:00:00+08:00`.
    pub fn timestamp(self, time: Time) -> String {
        let (offset, _) = self.offset_at(time);
        let (wall, minutes) = ((time + offset).to_string(), offset.0.abs() / MINUTE);
        if offset == Duration::ZERO {
            return wall;
        }
        let sign = if offset < Duration::ZERO { '-' } else { '+' };
        format!("{}{sign}{:02}:{:02}", wall.trim_end_matches('Z'), minutes / 60, minutes % 60)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::cron::Schedule;

    fn runs(schedule: &str, zone: &str, after: &str) -> [String; 3] {
        let (schedule, zone) = (Schedule::parse(schedule).unwrap(), Zone::named(zone).unwrap());
        let mut time = Time::of(&after.into()).unwrap();
        std::array::from_fn(|_| {
            time = schedule.next_in(zone, time).unwrap();
            zone.timestamp(time)
        })
    }

    #[test]
    fn a_time_that_the_clocks_skip_has_no_run() {
        assert_eq!(
            runs("30 2 * * *", "America/New_York", "2026-03-07T00:00:00Z"),
            ["2026-03-07T02:30:00-05:00", "2026-03-09T02:30:00-04:00", "2026-03-10T02:30:00-04:00"]
        );
    }

    #[test]
    fn a_time_that_the_clocks_repeat_has_two_runs() {
        assert_eq!(
            runs("30 2 * * *", "Europe/Berlin", "2026-10-24T12:00:00Z"),
            ["2026-10-25T02:30:00+02:00", "2026-10-25T02:30:00+01:00", "2026-10-26T02:30:00+01:00"]
        );
    }

    #[test]
    fn the_south_saves_daylight_over_the_new_year() {
        assert_eq!(
            runs("0 0 1 1,7 *", "Australia/Adelaide", "2025-12-01T00:00:00Z"),
            ["2026-01-01T00:00:00+10:30", "2026-07-01T00:00:00+09:30", "2027-01-01T00:00:00+10:30"]
        );
    }
}
