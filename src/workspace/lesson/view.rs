//! How a lesson wants the page to look.

use crate::phrase::Phrase;
use crate::say;
use crate::sim::Weight;
use crate::value::text::join;
use crate::value::{Text, Value};
use crate::workspace::panels::{Panel, Panels};
use crate::workspace::saving::fold_named;

/// What can be highlighted apart from the panels, and the panel that it is in.
const DETAILS: [(&str, Panel); 8] = [
    ("apply", Panel::Editor),
    ("step", Panel::Controls),
    ("loop", Panel::Explanation),
    ("figures", Panel::Picture),
    ("actions", Panel::Picture),
    ("revisions", Panel::Picture),
    ("pods", Panel::Picture),
    ("queued", Panel::Explanation),
];

#[derive(Clone, Debug, Default)]
pub struct View {
    pub panels: Option<Panels>,
    pub highlight: Option<&'static str>,
    /// The file that the editor opens, and the first and last of the lines that it marks.
    pub file: Option<Text>,
    pub lines: Option<(i64, i64)>,
    pub fold: Option<Weight>,
}

impl View {
    /// What a later part keeps of it.
    pub(super) fn lasting(&self) -> View {
        View { panels: self.panels, fold: self.fold, ..View::default() }
    }

    pub(super) fn shows(&self, panel: Panel) -> bool {
        self.panels.is_none_or(|panels| panels.has(panel))
    }

    /// The panel that is highlighted, or that holds what is.
    pub(crate) fn highlighted_panel(&self) -> Option<Panel> {
        let mut all = Panel::ALL.map(|panel| (panel.name(), panel)).into_iter().chain(DETAILS);
        all.find(|(name, _)| Some(*name) == self.highlight).map(|(_, panel)| panel)
    }

    pub(super) fn set(&mut self, key: &str, value: &Value) -> Result<(), Phrase> {
        let text = if value.is_list() { join(value.items().iter().map(Value::str), " ") } else { value.to_string() };
        let wrong = |allowed: &str| say!("{key} cannot be {text}. Use {allowed}.", key, text, allowed);
        match key {
            "panels" => self.panels = Some(Panels::parse(&text)?),
            "highlight" => {
                let all = [&Panel::NAMES[..], &DETAILS.map(|(name, _)| name)].concat();
                self.highlight = Some(all.iter().find(|name| **name == text).ok_or_else(|| wrong(&all.join(", ")))?);
            }
            "file" => self.file = Some(text.into()),
            "lines" => {
                let (first, last) = text.split_once('-').unwrap_or((&text, &text));
                let lines = first.trim().parse().ok().zip(last.trim().parse().ok());
                self.lines =
                    Some(lines.filter(|(first, last)| (1..=*last).contains(first)).ok_or_else(|| wrong("5-9"))?);
            }
            "steps" => self.fold = Some(fold_named(&text).ok_or_else(|| wrong("key, writes, all"))?),
            _ => {
                return Err(say!(
                    "There is no setting {key} here. There are `panels`, `highlight`, `file`, `lines`, `steps` and, for a part, `fresh`.",
                    key
                ));
            }
        }
        Ok(())
    }
}
