//! Simulated time, in whole milliseconds, and the ways Kubernetes writes it.

use crate::phrase::{Arg, ToArg};
use crate::value::{Memo, Value};
use std::fmt;
use std::ops::{Add, Sub};

const DAY: i64 = 86_400_000;

/// Milliseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub i64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Duration(pub i64);

/// A time on the calendar, in UTC.
pub struct Civil {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
    /// 0 is Sunday.
    pub weekday: i64,
}

impl Time {
    /// 2026-01-01T00:00:00Z, when every cluster starts.
    pub const START: Time = Time(1_767_225_600_000);

    /// Reads a timestamp such as `2026-01-01T00:00:00Z`.
    pub fn of(value: &Value) -> Option<Time> {
        let text = value.str().as_bytes().get(..19)?;
        let part = |start: usize, end: usize| {
            let with = |number: i64, digit: &u8| digit.is_ascii_digit().then(|| number * 10 + i64::from(digit - b'0'));
            text[start..end].iter().try_fold(0, with)
        };
        let seconds = part(11, 13)? * 3600 + part(14, 16)? * 60 + part(17, 19)?;
        Some(Time(Time::of_date(part(0, 4)?, part(5, 7)?, part(8, 10)?).0 + seconds * 1000))
    }

    pub(crate) fn of_date(year: i64, month: i64, day: i64) -> Time {
        // Years that start in March put the leap day last.
        let (year, month) = if month <= 2 { (year - 1, month + 9) } else { (year, month - 3) };
        Time((year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469) * DAY)
    }

    pub fn civil(self) -> Civil {
        let (days, seconds) = (self.0.div_euclid(DAY), self.0.rem_euclid(DAY) / 1000);
        let (era, day_of_era) = ((days + 719_468).div_euclid(146_097), (days + 719_468).rem_euclid(146_097));
        let year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
        let day_of_year = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
        let from_march = (5 * day_of_year + 2) / 153;
        Civil {
            year: era * 400 + year_of_era + i64::from(from_march >= 10),
            month: (from_march + 2) % 12 + 1,
            day: day_of_year - (153 * from_march + 2) / 5 + 1,
            hour: seconds / 3600,
            minute: seconds / 60 % 60,
            second: seconds % 60,
            weekday: (days + 4).rem_euclid(7),
        }
    }

    /// As `kubectl describe` prints it: `Thu, 01 Jan 2026 00:00:00 +0000`.
    pub fn long(self) -> String {
        let Civil { year, month, day, hour, minute, second, weekday } = self.civil();
        let weekday = &"SunMonTueWedThuFriSat"[weekday as usize * 3..][..3];
        let month = &"JanFebMarAprMayJunJulAugSepOctNovDec"[(month as usize - 1) * 3..][..3];
        format!("{weekday}, {day:02} {month} {year} {hour:02}:{minute:02}:{second:02} +0000")
    }

    /// The time since the cluster started, as a stopwatch shows it: `1:05`.
    pub fn stopwatch(self) -> String {
        let seconds = (self - Time::START).seconds();
        match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
            (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
            (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Civil { year, month, day, hour, minute, second, .. } = self.civil();
        write!(f, "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z")
    }
}

impl From<Time> for Value {
    fn from(time: Time) -> Value {
        thread_local! {
            static STAMP: Memo<i64, Value> = const { Memo::of(|seconds| Time(seconds * 1000).to_string().into()) };
        }
        // One step writes the same timestamp many times.
        STAMP.with(|stamp| stamp.call(time.0.div_euclid(1000)))
    }
}

impl Duration {
    pub const ZERO: Duration = Duration(0);

    /// Capped at 3,000 years, so that sums of times cannot overflow.
    pub const fn from_seconds(seconds: i64) -> Duration {
        const MOST: i64 = 100_000_000_000;
        Duration(
            if seconds > MOST {
                MOST
            } else if seconds < -MOST {
                -MOST
            } else {
                seconds
            } * 1000,
        )
    }

    pub fn seconds(self) -> i64 {
        self.0 / 1000
    }

    /// Reads Go's form: `90s`, `1m30s`, `1.5h`, `500ms`. Also takes `d` for days.
    pub fn parse(text: &str) -> Option<Duration> {
        let is_digit = |letter: char| letter.is_ascii_digit() || letter == '.';
        let (mut rest, mut total) = (text.strip_prefix('-').unwrap_or(text), 0.0);
        while rest != "0" {
            let (number, tail) = rest.split_at(rest.find(|letter| !is_digit(letter))?);
            let (unit, tail) = tail.split_at(tail.find(is_digit).unwrap_or(tail.len()));
            let units = [("ms", 1.0), ("s", 1e3), ("m", 6e4), ("h", 3.6e6), ("d", 8.64e7)];
            total += number.parse::<f64>().ok()? * units.iter().find(|(name, _)| *name == unit)?.1;
            rest = if tail.is_empty() { "0" } else { tail };
        }
        (total < 1e13).then_some(Duration(if text.starts_with('-') { -total } else { total } as i64))
    }

    /// `base`, doubled `doublings` times, up to `cap`.
    pub fn backoff(base: Duration, doublings: i64, cap: Duration) -> Duration {
        Duration(base.0 << doublings.clamp(0, 30)).min(cap)
    }

    /// As kubectl's AGE column prints it, with less detail the older it is.
    pub fn age(self) -> String {
        let seconds = self.seconds().max(0);
        let (minutes, hours, days) = (seconds / 60, seconds / 3600, seconds / 86_400);
        let pair = |big: i64, big_unit: char, small: i64, small_unit: char| match small {
            0 => format!("{big}{big_unit}"),
            _ => format!("{big}{big_unit}{small}{small_unit}"),
        };
        match () {
            () if seconds < 120 => format!("{seconds}s"),
            () if minutes < 180 => pair(minutes, 'm', if minutes < 10 { seconds % 60 } else { 0 }, 's'),
            () if hours < 48 => pair(hours, 'h', if hours < 8 { minutes % 60 } else { 0 }, 'm'),
            () if days < 730 => pair(days, 'd', if days < 8 { hours % 24 } else { 0 }, 'h'),
            () => pair(days / 365, 'y', if days < 2920 { days % 365 } else { 0 }, 'd'),
        }
    }
}

/// Go's form: `5m0s`.
impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.seconds() / 3600, self.seconds() / 60 % 60, self.seconds() % 60) {
            (0, 0, 0) if self.0 != 0 => write!(f, "{}ms", self.0),
            (0, 0, seconds) => write!(f, "{seconds}s"),
            (0, minutes, seconds) => write!(f, "{minutes}m{seconds}s"),
            (hours, minutes, seconds) => write!(f, "{hours}h{minutes}m{seconds}s"),
        }
    }
}

impl ToArg for Duration {
    fn to_arg(&self) -> Arg {
        Arg::Amount(if self.0 < 1000 { self.to_string() } else { self.age() }.into())
    }
}

impl ToArg for Time {
    fn to_arg(&self) -> Arg {
        Arg::Amount(self.stopwatch().into())
    }
}

impl Add<Duration> for Time {
    type Output = Time;

    fn add(self, duration: Duration) -> Time {
        Time(self.0.saturating_add(duration.0))
    }
}

impl Add for Duration {
    type Output = Duration;

    fn add(self, other: Duration) -> Duration {
        Duration(self.0.saturating_add(other.0))
    }
}

impl Sub for Time {
    type Output = Duration;

    fn sub(self, earlier: Time) -> Duration {
        Duration(self.0.saturating_sub(earlier.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timestamps_survive_a_round_trip_across_leap_days() {
        assert_eq!(Time::START.long(), "Thu, 01 Jan 2026 00:00:00 +0000");
        for day in 0..1500 {
            let time = Time::START + Duration::from_seconds(day * 86_400 + 3661);
            assert_eq!(Time::of(&time.into()), Some(time));
        }
    }

    #[test]
    fn ages_lose_detail_as_kubectls_do() {
        let ages = [119, 124, 600, 11_000, 200_000].map(|seconds| Duration::from_seconds(seconds).age());
        assert_eq!(ages, ["119s", "2m4s", "10m", "3h3m", "2d7h"]);
    }

    #[test]
    fn durations_need_a_unit() {
        assert_eq!(Duration::parse("1m30s"), Some(Duration(90_000)));
        assert_eq!(Duration::parse("0"), Some(Duration::ZERO));
        assert_eq!(Duration::parse("30"), None);
    }
}
