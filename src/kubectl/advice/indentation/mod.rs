//! Mends a slip of indentation by search: it tries small shifts, and keeps the one that parses and fits the kind best.
//!
//! The editor runs this on every key while a file has an error, so its work is bounded: it looks at one document, near
//! the error, and parses a fixed number of bytes at most.

mod outline;
mod shifts;

use super::fit::Fit;
use crate::apiserver::ApiServer;
use crate::phrase::Phrase;
use crate::say;
use crate::value::text::indent_of;
use crate::value::yaml::{self, Note};
use outline::Outline;
use shifts::Shift;

/// A larger document gets advice, but no search.
pub(super) const LARGEST_DOCUMENT: usize = 32 << 10;
const MOST_BYTES_TRIED: usize = 256 << 10;
const MOST_TRIALS: usize = 48;
/// Slips of up to this many spaces are all equally likely, and likelier than any other.
const USUAL_SLIP: usize = 2;
/// If a second error stops the parser further down, only this many rows after the first are looked at.
const SHORT_VIEWS: [usize; 2] = [8, 3];

struct Trial {
    shift: Shift,
    fit: Fit,
}

impl Trial {
    /// What speaks against it. Two trials that are level in this are equally likely to be what was meant.
    fn doubts(&self) -> ([usize; 3], [usize; 3]) {
        let is_far = self.shift.by.unsigned_abs() > USUAL_SLIP;
        (self.fit.errors(), [self.fit.empties, self.shift.untidiness.odd_steps, is_far.into()])
    }

    fn is_rival_of(&self, best: &Trial) -> bool {
        let mends_the_same = self.fit.misfits == best.fit.misfits;
        self.doubts() == best.doubts() && mends_the_same && self.fit.document.value != best.fit.document.value
    }

    /// Whether a field is still out of place at either edge of the lines that moved.
    fn leaves_a_misfit(&self) -> bool {
        let marks = self.fit.document.marks();
        let edges = [self.shift.lines.start + 1, self.shift.lines.end + 1];
        marks.iter().any(|mark| edges.contains(&mark.line) && self.fit.misfits.contains(&mark.path))
    }
}

/// Advice in place of an error at `line`, if indentation is the cause. It has a fix unless two readings are as likely.
pub(crate) fn repair(api: &ApiServer, file: &str, line: usize) -> Option<Note> {
    let (first_line, text) = yaml::document_at(file, line).filter(|(_, text)| text.len() <= LARGEST_DOCUMENT)?;
    let as_written = Fit::of(api, &text);
    if as_written.as_ref().is_some_and(Fit::is_flawless) {
        return None;
    }
    let lines: Vec<&str> = text.lines().collect();
    let outline = Outline::of(&text);
    let near = outline.rows.iter().rposition(|row| first_line + row.line <= line);
    let near = near.or((!outline.rows.is_empty()).then_some(0))?;
    let short_views = SHORT_VIEWS.iter().filter_map(|rows| Some(outline.rows.get(near + rows)?.line));
    let mut views = [lines.len()].into_iter().chain(short_views.filter(|_| as_written.is_none()));
    let trials = views.find_map(|end| Some(trials(api, &lines[..end], near)).filter(|trials| !trials.is_empty()))?;

    let effort = |shift: &Shift| (shift.untidiness, shift.lines.len(), shift.by.unsigned_abs());
    let best = trials.iter().min_by_key(|trial| (trial.doubts(), effort(&trial.shift)))?;
    if as_written.is_some_and(|fit| fit.errors() <= best.fit.errors()) || best.leaves_a_misfit() {
        return None;
    }
    let document = Placed { outline, first_line, file_lines: yaml::lines(file).collect() };
    match trials.iter().filter(|trial| trial.is_rival_of(best)).min_by_key(|trial| effort(&trial.shift)) {
        Some(rival) => document.either(&best.shift, &rival.shift),
        None => document.fix(&best.shift),
    }
}

/// The likeliest shifts after which `lines` parse.
fn trials(api: &ApiServer, lines: &[&str], near: usize) -> Vec<Trial> {
    let text = lines.join("\n");
    let shifts = shifts::around(&Outline::of(&text), lines, near);
    let affordable = MOST_TRIALS.min(MOST_BYTES_TRIED / text.len().max(1));
    let try_out = |shift: Shift| Some(Trial { fit: Fit::of(api, &shift.applied_to(lines))?, shift });
    shifts.into_iter().take(affordable).filter_map(try_out).collect()
}

/// A document in its file, whose lines may have a margin that the document's lack.
struct Placed<'a> {
    outline: Outline<'a>,
    first_line: usize,
    file_lines: Vec<&'a str>,
}

impl Placed<'_> {
    fn line(&self, index: usize) -> Option<&str> {
        self.file_lines.get(self.first_line - 1 + index).copied()
    }

    fn fix(&self, shift: &Shift) -> Option<Note> {
        let (has, needs) = (indent_of(self.line(shift.lines.start)?), self.needs(shift)?);
        let advice = match shift.lines.len() {
            1 => say!("This line is indented by {has:space}. It needs {needs}.", has, needs),
            count => say!(
                "This line is indented by {has:space}. It needs {needs}, and the {more:line} after it must move too.",
                has,
                needs,
                more = count - 1
            ),
        };
        let edit = |index| Some((self.first_line + index, Some(shift.move_line(self.line(index)?))));
        let fix = shift.lines.clone().map(edit).collect::<Option<_>>()?;
        Some(Note { line: self.first_line + shift.lines.start, advice, fix })
    }

    fn either(&self, one: &Shift, other: &Shift) -> Option<Note> {
        let advice = if one.row == other.row && one.by != other.by {
            say!(
                "This line is indented by {has:space}. It needs {one}, or {other}.",
                has = indent_of(self.line(one.lines.start)?),
                one = self.needs(one)?,
                other = self.needs(other)?
            )
        } else {
            say!(
                "The indentation is wrong from here, and can be mended in more than one way. Line up the fields that belong together."
            )
        };
        Some(Note::new(self.first_line + one.lines.start.min(other.lines.start), advice))
    }

    fn needs(&self, shift: &Shift) -> Option<Phrase> {
        let wanted = indent_of(&shift.move_line(self.line(shift.lines.start)?));
        let moved = shift.move_row(self.outline.rows[shift.row]);
        let parent = self.outline.rows[..shift.row].iter().rfind(|row| row.holds(&moved) && row.key.is_some());
        Some(match parent.and_then(|row| row.key) {
            Some(parent) => say!("{wanted} to be under {parent}", wanted, parent),
            None => say!("{wanted} to be at the top level", wanted),
        })
    }
}
