//! A document as the columns of its keys and dashes. That rules out most repairs, at a fraction of a parser's cost.

use crate::value::text::{indent_of, key_column};
use crate::value::yaml;

const USUAL_STEP: usize = 2;

/// A line that starts with a key or a dash.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// Its index among all the document's lines.
    pub line: usize,
    pub indent: usize,
    /// The width of the `- ` that starts a list item, or 0.
    dash: usize,
    pub key: Option<&'a str>,
    /// It has no value of its own, so what follows may be inside it.
    is_open: bool,
}

impl<'a> Row<'a> {
    /// Also returns the value on the line.
    fn read(line: usize, text: &'a str) -> Option<(Row<'a>, &'a str)> {
        let indent = indent_of(text);
        let code = text.split(" #").next().unwrap_or(text).trim_ascii();
        let is_item = code == "-" || code.starts_with("- ");
        let content = if is_item { code[1..].trim_ascii_start() } else { code };
        let entry = content.split_once(": ").or(content.strip_suffix(':').map(|key| (key, "")));
        let is_whole = |key: &str| !key.starts_with(['[', '{']) && key.matches(['"', '\'']).count().is_multiple_of(2);
        let entry = entry.filter(|(key, _)| is_whole(key));
        let value = entry.map_or(content, |(_, value)| value.trim_ascii_start());
        let row = Row {
            line,
            indent,
            dash: if is_item { key_column(text) - indent } else { 0 },
            key: entry.map(|(key, _)| key),
            is_open: value.is_empty() || value.starts_with(['|', '>', '&']),
        };
        (is_item || entry.is_some()).then_some((row, value))
    }

    pub fn key_column(&self) -> usize {
        self.indent + self.dash
    }

    fn is_item(&self) -> bool {
        self.dash > 0
    }

    /// Whether `later` is indented as something inside this row. A list may start in its key's own column.
    pub fn holds(&self, later: &Row) -> bool {
        let is_level_list = later.is_item() && self.key.is_some() && later.indent == self.key_column();
        self.is_open && (later.indent > self.key_column() || is_level_list)
    }
}

/// How far indentation strays from one style. Less is tidier.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Untidiness {
    /// Levels that are not one step deep.
    pub odd_steps: usize,
    /// Lists that are indented under their key where most are not, or the other way round.
    odd_lists: usize,
}

pub struct Outline<'a> {
    pub rows: Vec<Row<'a>>,
    /// By how much most levels are indented.
    pub step: usize,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Outline<'a> {
        let mut rows = Vec::new();
        let mut open_brackets = 0;
        let still_open = |before: usize, code: &str| {
            (before + code.matches(['[', '{']).count()).saturating_sub(code.matches([']', '}']).count())
        };
        for (number, line) in yaml::structural_lines(text) {
            if open_brackets > 0 || line.trim_ascii_start().starts_with(['[', '{']) {
                open_brackets = still_open(open_brackets, line);
            } else if let Some((row, value)) = Row::read(number - 1, line) {
                rows.push(row);
                open_brackets = if value.starts_with(['[', '{']) { still_open(0, value) } else { 0 };
            }
        }
        Outline { step: commonest_step(&rows), rows }
    }

    /// The rows that `index` is inside of, going by their indentation, innermost first.
    pub fn ancestors(&self, index: usize) -> Vec<usize> {
        let mut ancestors = Vec::new();
        let mut inner = self.rows[index];
        for (earlier, row) in self.rows[..index].iter().enumerate().rev() {
            if row.indent < inner.indent || row.holds(&inner) {
                ancestors.push(earlier);
                inner = *row;
            }
        }
        ancestors
    }
}

fn commonest_step(rows: &[Row]) -> usize {
    let levels = rows.windows(2).filter(|pair| pair[0].holds(&pair[1]) && !pair[1].is_item());
    let steps: Vec<usize> = levels.map(|pair| pair[1].indent - pair[0].key_column()).collect();
    // Of equally common ones the last wins.
    let likely = [3, 4, USUAL_STEP];
    likely.into_iter().max_by_key(|step| steps.iter().filter(|each| *each == step).count()).unwrap_or(USUAL_STEP)
}

/// `None` if some row lines up with nothing, so that YAML would refuse it.
pub fn untidiness<'a>(rows: impl Iterator<Item = Row<'a>>, step: usize) -> Option<Untidiness> {
    // The column of each map and list that is open, and whether it is a list.
    let mut open: Vec<(usize, bool)> = Vec::new();
    let mut previous: Option<Row> = None;
    let (mut odd_steps, mut level_lists, mut indented_lists) = (0, 0, 0);
    for row in rows {
        let place = (row.indent, row.is_item());
        match previous {
            None => open.push(place),
            Some(parent) if parent.holds(&row) => {
                match row.indent - parent.key_column() {
                    0 => level_lists += 1,
                    depth if depth != step => odd_steps += 1,
                    _ => indented_lists += usize::from(row.is_item()),
                }
                open.push(place);
            }
            Some(_) => open.truncate(open.iter().rposition(|each| *each == place)? + 1),
        }
        if row.is_item() && row.key.is_some() {
            open.push((row.key_column(), false));
        }
        previous = Some(row);
    }
    Some(Untidiness { odd_steps, odd_lists: usize::min(level_lists, indented_lists) })
}
