//! Tables with aligned columns.

pub use super::tabwriter::align;

use super::{columns, or_none};
use crate::api::Object;
use crate::command::io::{Failure, Outcome};
use crate::schema::strategic::go_map;
use crate::sim::World;
use crate::value::jsonpath::Path;
use crate::value::text::join;

/// The narrowest column of `kubectl get`.
const LEAST_WIDTH: usize = 6;

/// How `kubectl get` lays out its rows.
#[derive(Default)]
pub struct Table {
    pub is_wide: bool,
    pub has_header: bool,
    pub with_namespace: bool,
    pub with_kind: bool,
    pub with_labels: bool,
    pub label_columns: Vec<String>,
    /// For `--output-watch-events`.
    pub event: Option<&'static str>,
    /// Kept, so that a watch's later rows line up with its first.
    pub widths: Vec<usize>,
}

impl Table {
    pub fn render(&mut self, world: &World, objects: &[Object]) -> String {
        let groups: Vec<&[Object]> = objects.chunk_by(|a, b| a.kind() == b.kind()).collect();
        let table = |group: &&[Object]| {
            if groups.len() > 1 {
                self.widths.clear();
            }
            let rows: Vec<Vec<(String, String)>> = group.iter().map(|object| self.cells(world, object)).collect();
            let header = rows[0].iter().map(|(name, _)| name.clone()).collect();
            self.lay_out(header, rows.into_iter().map(|row| row.into_iter().map(|(_, cell)| cell).collect()).collect())
        };
        join(groups.iter().map(table).collect::<Vec<_>>(), if self.has_header { "\n" } else { "" })
    }

    fn cells(&self, world: &World, object: &Object) -> Vec<(String, String)> {
        let name = if self.with_kind { object.key().to_string() } else { object.name().into() };
        let mut cells = columns::of(world, object, name, self.is_wide);
        if self.with_namespace && !object.namespace().is_empty() {
            cells.insert(0, ("NAMESPACE".into(), object.namespace().into()));
        }
        cells.splice(0..0, self.event.map(|event| ("EVENT".into(), event.into())));
        let header = |label: &str| label.rsplit('/').next().unwrap_or(label).to_ascii_uppercase();
        cells.extend(self.label_columns.iter().map(|label| (header(label), object.label(label).into())));
        cells.extend(self.with_labels.then(|| ("LABELS".into(), super::labels(object.labels()))));
        cells
    }

    pub(crate) fn render_custom(&mut self, columns: &[(String, Path)], objects: &[Object]) -> Outcome<String> {
        let cell = |path: &Path, object: &Object| {
            let found = path.find(object).map_err(Failure::error)?;
            Ok(or_none(join(found.into_iter().map(go_map), ",")))
        };
        let rows = objects
            .iter()
            .map(|object| columns.iter().map(|(_, path)| cell(path, object)).collect())
            .collect::<Outcome<_>>()?;
        Ok(self.lay_out(columns.iter().map(|(header, _)| header.clone()).collect(), rows))
    }

    fn lay_out(&mut self, header: Vec<String>, mut rows: Vec<Vec<String>>) -> String {
        self.widths.resize(header.len(), LEAST_WIDTH);
        rows.splice(0..0, self.has_header.then_some(header));
        for row in &rows {
            row.iter().zip(&mut self.widths).for_each(|(cell, width)| *width = (cell.chars().count() + 3).max(*width));
        }
        let padded =
            |(cell, width): (&String, &usize)| [cell.as_str(), &" ".repeat(width - cell.chars().count())].concat();
        let line = |row: &Vec<String>| row.iter().zip(&self.widths).map(padded).collect::<String>();
        rows.iter().map(|row| line(row).trim_end().to_string() + "\n").collect()
    }
}
