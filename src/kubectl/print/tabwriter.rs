//! Lining up columns.

use crate::value::text::join;

/// Pads tab-separated cells as Go's tabwriter does: a column runs over neighbouring lines that all have it.
pub fn align(text: &str, padding: usize) -> String {
    let rows: Vec<Vec<&str>> = text.split('\n').map(|line| line.split('\t').collect()).collect();
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..rows.iter().map(Vec::len).max().unwrap_or(0) {
        let mut first = 0;
        for block in rows.chunk_by(|a, b| a.len() > column + 1 && b.len() > column + 1) {
            let width = block
                .iter()
                .filter_map(|row| row.get(column))
                .map(|cell| cell.chars().count() + padding)
                .max()
                .unwrap_or(0);
            for (row, line) in block.iter().zip(&mut lines[first..]) {
                let cell = row.get(column).copied().unwrap_or_default();
                line.push_str(cell);
                line.extend(std::iter::repeat_n(
                    ' ',
                    if row.len() > column + 1 { width - cell.chars().count() } else { 0 },
                ));
            }
            first += block.len();
        }
    }
    join(lines.iter().map(|line| line.trim_end_matches(' ')), "\n")
}
