//! The small changes that are tried: a line, or a run of lines, moved sideways.

use super::outline::{Outline, Row, Untidiness, untidiness};
use crate::value::sorted;
use crate::value::text::indent_of;
use crate::value::yaml::is_blank_or_comment;
use std::ops::Range;

/// A run may start this many rows before or after the error, or at any row that the error is inside of.
const REACH: usize = 10;
const MOST_ENDS: usize = 16;

#[derive(Clone)]
pub struct Shift {
    /// The index of the first row that moves.
    pub row: usize,
    /// Indexes among the document's lines.
    pub lines: Range<usize>,
    /// To the right.
    pub by: isize,
    pub untidiness: Untidiness,
}

impl Shift {
    pub fn move_line(&self, line: &str) -> String {
        if line.trim_ascii().is_empty() {
            return line.into();
        }
        let indent = indent_of(line);
        " ".repeat(indent.saturating_add_signed(self.by)) + &line[indent..]
    }

    pub fn move_row<'a>(&self, mut row: Row<'a>) -> Row<'a> {
        if self.lines.contains(&row.line) {
            row.indent = row.indent.saturating_add_signed(self.by);
        }
        row
    }

    pub fn applied_to(&self, lines: &[&str]) -> String {
        let mut text = String::new();
        for (index, line) in lines.iter().enumerate() {
            if self.lines.contains(&index) {
                text.push_str(&self.move_line(line));
            } else {
                text.push_str(line);
            }
            text.push('\n');
        }
        text
    }
}

/// The shifts around the row `near` after which all rows line up. The tidiest come first, and of those the nearest.
pub fn around(outline: &Outline, lines: &[&str], near: usize) -> Vec<Shift> {
    let rows = &outline.rows;
    let mut starts: Vec<usize> = (near.saturating_sub(REACH)..rows.len().min(near + REACH)).collect();
    let far_ancestors = outline.ancestors(near.saturating_sub(1)).into_iter().filter(|row| row + REACH < near);
    starts.extend(far_ancestors);
    let mut shifts = Vec::new();
    for start in starts {
        for column in columns(outline, start) {
            let by = column as isize - rows[start].indent as isize;
            for end in ends(rows, lines, start, by) {
                let shift = Shift { row: start, lines: rows[start].line..end, by, untidiness: Untidiness::default() };
                let moved = untidiness(rows.iter().map(|row| shift.move_row(*row)), outline.step);
                shifts.extend(moved.map(|untidiness| Shift { untidiness, ..shift }));
            }
        }
    }
    let rank = |shift: &Shift| (shift.untidiness.odd_steps, shift.row.abs_diff(near));
    sorted(shifts, &|a, b| rank(a).cmp(&rank(b)))
}

/// Where else a row could start: in line with a row that is still open or with the next, or inside the one before it.
fn columns(outline: &Outline, index: usize) -> Vec<usize> {
    let rows = &outline.rows;
    let mut columns = vec![0];
    columns.extend(rows.get(index + 1).map(|next| next.indent));
    if let Some(previous) = index.checked_sub(1) {
        columns.push(rows[previous].key_column() + outline.step);
        for open in outline.ancestors(previous).into_iter().chain([previous]) {
            columns.extend([rows[open].indent, rows[open].key_column()]);
        }
    }
    let mut columns = sorted(columns, &Ord::cmp);
    columns.dedup();
    columns.retain(|column| *column != rows[index].indent);
    columns
}

/// Where a run from `start` could end. One that slipped left seems to hold the rows that were its siblings.
fn ends(rows: &[Row], lines: &[&str], start: usize, by: isize) -> Vec<usize> {
    let first = rows[start];
    let before_comments = |end: usize| (0..end).rfind(|line| !is_blank_or_comment(lines[*line]));
    let inside = rows[start + 1..].iter().take_while(|row| row.indent >= first.indent).count();
    let (within, after) = rows[start + 1..].split_at(inside);
    let siblings = within.iter().filter(|row| row.indent <= first.indent.saturating_add_signed(by.max(0)));
    let limits =
        siblings.take(MOST_ENDS).map(|row| row.line).chain([after.first().map_or(lines.len(), |row| row.line)]);
    let mut ends = vec![first.line + 1];
    ends.extend(limits.filter_map(before_comments).map(|last| last + 1));
    ends.dedup();
    ends
}
