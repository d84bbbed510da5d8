//! What a container has printed.

use super::container::SHOWN_CHARACTERS;
use super::network::Batch;
use crate::api::{Duration, Time};
use crate::phrase::Phrase;
use crate::sh::Stream;
use crate::value::{Text, Value, sorted};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::rc::Rc;

/// Stands for the time in a server's line, so that one text serves every pod and every repetition.
pub(crate) const WHEN: &str = "\0";
/// Past this size a container's log rotates, and loses its older half.
pub(crate) const LOG_BYTES: usize = 256 << 10;
/// What an entry costs beside its text.
const ENTRY_BYTES: usize = 64;
const MOST_REPEATS: usize = 16;
const MOST_BATCHES: usize = 64;
const MOST_HINTS: usize = 8;
/// Of one repeated line, only so many of the latest are shown.
const MOST_REPETITIONS: i64 = 1000;

/// How a server writes the time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stamp {
    /// 01/Jan/2026:00:00:00 +0000
    Common,
    /// 2026/01/01 00:00:00
    Slashed,
    /// 2026-01-01T00:00:00Z
    Iso,
    /// 2026-01-01 00:00:00
    Spaced,
    /// 01 Jan 2026 00:00:00
    Written,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Words {
    pub text: Text,
    /// How to fill in [`WHEN`].
    pub stamp: Option<Stamp>,
}

#[derive(Clone, PartialEq)]
struct Entry {
    time: Time,
    stream: Stream,
    words: Words,
}

/// The line that a passing probe leaves each period. It is written out only when somebody reads the log.
#[derive(Clone, PartialEq)]
struct Repeat {
    source: usize,
    words: Words,
    first: Time,
    period: Duration,
    until: Option<Time>,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Log {
    entries: Rc<VecDeque<Entry>>,
    /// How many entries rotation has taken.
    dropped: usize,
    bytes: usize,
    repeats: Vec<Repeat>,
    /// The lines of counted traffic, which are likewise written out only for a reader.
    batches: Vec<(Rc<Words>, Batch)>,
    /// What kubestep has to say about the output, each thing once.
    hints: Vec<Phrase>,
}

/// How far a reader has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cursor {
    entries: usize,
    hints: usize,
    time: Time,
}

/// A line with its line break, or the beginning of one.
pub(crate) struct Line {
    pub time: Time,
    pub stream: Stream,
    pub text: String,
}

impl Stamp {
    pub fn write(self, time: Time) -> String {
        let (iso, long) = (time.to_string(), time.long());
        let (date, clock) = (&iso[..10], &iso[11..19]);
        match self {
            Stamp::Common => format!("{}:{clock} +0000", long[5..16].replace(' ', "/")),
            Stamp::Slashed => format!("{} {clock}", date.replace('-', "/")),
            Stamp::Spaced => format!("{date} {clock}"),
            Stamp::Written => long[5..25].into(),
            Stamp::Iso => iso,
        }
    }
}

impl Words {
    pub fn plain(text: impl Into<Text>) -> Words {
        Words { text: text.into(), stamp: None }
    }

    pub fn dated(stamp: Stamp, text: impl Into<Value>) -> Words {
        let mut text: Value = text.into();
        text.share();
        Words { text: text.text(), stamp: Some(stamp) }
    }

    pub fn at(&self, time: Time) -> Cow<'_, str> {
        self.stamp.map_or(Cow::Borrowed(&self.text), |stamp| self.text.replace(WHEN, &stamp.write(time)).into())
    }
}

impl Log {
    /// `room` is the size at which it rotates.
    pub(super) fn push(&mut self, time: Time, stream: Stream, words: Words, room: usize) {
        if words.text.is_empty() {
            return;
        }
        let entries = Rc::make_mut(&mut self.entries);
        self.bytes += words.text.len() + ENTRY_BYTES;
        // Most servers log a line or two, and a queue would start with room for four.
        if entries.len() < 4 {
            entries.reserve_exact(1);
        }
        entries.push_back(Entry { time, stream, words });
        if self.bytes > room {
            while self.bytes > room / 2 && entries.len() > 1 {
                self.bytes -= entries.pop_front().map_or(0, |entry| entry.words.text.len() + ENTRY_BYTES);
                self.dropped += 1;
            }
        }
    }

    pub(super) fn push_batch(&mut self, words: Words, batch: &Batch) {
        if !self.batches.iter_mut().any(|(earlier_words, earlier)| **earlier_words == words && earlier.extend(batch)) {
            self.batches.push((Rc::new(words), batch.clone()));
            self.batches.drain(..self.batches.len().saturating_sub(MOST_BATCHES));
        }
    }

    pub(super) fn start_repeating(&mut self, source: usize, words: Words, first: Time, period: Duration) {
        if self.repeats.len() >= MOST_REPEATS
            && let Some(oldest) = self.repeats.iter().position(|repeat| repeat.until.is_some())
        {
            self.repeats.remove(oldest);
        }
        self.repeats.reserve_exact(1);
        self.repeats.push(Repeat { source, words, first, period, until: None });
    }

    /// Ends the repeated line of one source or, with `None`, of all.
    pub(super) fn stop_repeating(&mut self, source: Option<usize>, now: Time) {
        for repeat in self.repeats.iter_mut().filter(|repeat| source.is_none_or(|source| source == repeat.source)) {
            repeat.until.get_or_insert(now);
        }
    }

    pub(super) fn add_hint(&mut self, advice: Phrase) {
        if self.hints.len() < MOST_HINTS && !self.hints.contains(&advice) {
            self.hints.push(advice);
        }
    }

    pub fn hints(&self, cursor: Cursor) -> &[Phrase] {
        self.hints.get(cursor.hints..).unwrap_or_default()
    }

    pub fn has_rotated(&self) -> bool {
        self.dropped > 0
    }

    pub fn end(&self, now: Time) -> Cursor {
        Cursor { entries: self.dropped + self.entries.len(), hints: self.hints.len(), time: now }
    }

    /// The lines from `cursor` up to now, oldest first.
    pub fn read(&self, cursor: Cursor, now: Time) -> Vec<Line> {
        let unread = self.entries.iter().skip(cursor.entries.saturating_sub(self.dropped));
        let mut pieces: Vec<(Time, Stream, &Words)> = unread.map(|it| (it.time, it.stream, &it.words)).collect();
        for repeat in &self.repeats {
            pieces.extend(repeat.times(cursor.time, now).map(|time| (time, Stream::Out, &repeat.words)));
        }
        for (words, batch) in &self.batches {
            pieces.extend(batch.times(cursor.time, MOST_REPETITIONS).map(|time| (time, Stream::Out, &**words)));
        }
        if !self.repeats.is_empty() || !self.batches.is_empty() {
            pieces = sorted(pieces, &|a, b| a.0.cmp(&b.0));
        }
        let mut lines: Vec<Line> = Vec::new();
        for (time, stream, words) in pieces {
            for piece in words.at(time).split_inclusive('\n') {
                match lines.last_mut().filter(|line| line.stream == stream && !line.text.ends_with('\n')) {
                    Some(unfinished) => unfinished.text.push_str(piece),
                    None => lines.push(Line { time, stream, text: piece.into() }),
                }
            }
        }
        lines
    }

    /// The beginning of the last line with anything in it that the container has printed since `cursor`.
    pub fn last_line(&self, cursor: Cursor) -> Option<String> {
        let mut unread = self.entries.iter().skip(cursor.entries.saturating_sub(self.dropped));
        let entry = unread.rfind(|entry| !entry.words.text.trim().is_empty())?;
        Some(entry.words.at(entry.time).trim_end().lines().next_back()?.chars().take(SHOWN_CHARACTERS).collect())
    }

    pub fn text(&self, now: Time) -> String {
        self.read(Cursor::default(), now).into_iter().map(|line| line.text).collect()
    }
}

impl Repeat {
    /// Its times after `after`, up to and including `now`.
    fn times(&self, after: Time, now: Time) -> impl Iterator<Item = Time> {
        let count_by = |time: Time| if time < self.first { 0 } else { (time - self.first).0 / self.period.0 + 1 };
        let last = count_by(self.until.map_or(now, |until| until.min(now)));
        (count_by(after).max(last - MOST_REPETITIONS)..last).map(|index| self.first + Duration(index * self.period.0))
    }
}
