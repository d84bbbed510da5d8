//! Sets of completion indexes, which a Job writes as `0-2,5`.

use crate::value::text::join;
use crate::value::{json, sorted};
use std::fmt;

/// Inclusive ranges, in order and apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Indexes(Vec<(i64, i64)>);

impl Indexes {
    /// Skips the parts that it cannot read.
    pub fn read(text: &str) -> Indexes {
        Indexes::merged(
            text.split(',').filter_map(|part| range(part).ok()).filter(|(first, last)| first <= last).collect(),
        )
    }

    /// Takes only indexes that rise, and that are below `completions`.
    pub fn parse(text: &str, completions: i64) -> Result<Indexes, String> {
        let mut previous = -1;
        for part in text.split(',').filter(|_| !text.is_empty()) {
            let (first, last) = range(part)?;
            for index in [first].into_iter().chain(part.contains('-').then_some(last)) {
                if index >= completions {
                    return Err(format!("too large index: \"{index}\""));
                }
                if index <= previous {
                    return Err(format!("non-increasing order, previous: {previous}, current: {index}"));
                }
                previous = index;
            }
        }
        Ok(Indexes::read(text))
    }

    fn merged(ranges: Vec<(i64, i64)>) -> Indexes {
        let mut merged: Vec<(i64, i64)> = Vec::new();
        for (first, last) in sorted(ranges, &Ord::cmp) {
            match merged.last_mut() {
                Some((_, end)) if first <= *end + 1 => *end = last.max(*end),
                _ => merged.push((first, last)),
            }
        }
        Indexes(merged)
    }

    #[must_use]
    pub fn with(&self, more: &[i64]) -> Indexes {
        Indexes::merged(self.0.iter().copied().chain(more.iter().map(|index| (*index, *index))).collect())
    }

    #[must_use]
    pub fn union(&self, other: &Indexes) -> Indexes {
        Indexes::merged([&self.0[..], &other.0].concat())
    }

    pub fn count(&self) -> i64 {
        self.0.iter().map(|(first, last)| last - first + 1).sum()
    }

    pub fn count_shared(&self, other: &Indexes) -> i64 {
        self.count() + other.count() - self.union(other).count()
    }

    pub fn contains(&self, index: i64) -> bool {
        self.0.get(self.0.partition_point(|(_, last)| *last < index)).is_some_and(|(first, _)| *first <= index)
    }

    /// The indexes below `end` that it lacks, in order.
    pub fn gaps(&self, end: i64) -> impl Iterator<Item = i64> {
        let starts = [0].into_iter().chain(self.0.iter().map(|(_, last)| last + 1));
        let stops = self.0.iter().map(|(first, _)| *first).chain([end]);
        starts.zip(stops).flat_map(move |(start, stop)| start.max(0)..stop.min(end))
    }
}

fn range(part: &str) -> Result<(i64, i64), String> {
    let index = |text: &str| {
        let number = text.parse::<i32>().map(i64::from);
        number.map_err(|_| format!("cannot convert string to integer for index: {}", json::quote(text)))
    };
    match part.split_once('-').unwrap_or((part, part)) {
        (_, last) if last.contains('-') => Err(format!(
            "the fragment {} violates the requirement that an index interval can have at most two parts separated by '-'",
            json::quote(part)
        )),
        (first, last) => Ok((index(first)?, index(last)?)),
    }
}

impl fmt::Display for Indexes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |&(first, last): &(i64, i64)| match last - first {
            0 => first.to_string(),
            1 => format!("{first},{last}"),
            _ => format!("{first}-{last}"),
        };
        f.write_str(&join(self.0.iter().map(text), ","))
    }
}
