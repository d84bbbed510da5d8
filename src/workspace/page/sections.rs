//! The parts of a step's explanation that unfold on demand.

use crate::value::text::join;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    Reasoning,
    Writes,
    Queue,
    Story,
}

/// Their names among the stored preferences.
const NAMES: [&str; 4] = ["reasoning", "writes", "queue", "story"];

#[derive(Clone, Copy, PartialEq)]
pub struct OpenSections([bool; NAMES.len()]);

impl Default for OpenSections {
    fn default() -> OpenSections {
        OpenSections::parse("story")
    }
}

impl OpenSections {
    pub(super) fn parse(names: &str) -> OpenSections {
        OpenSections(NAMES.map(|name| names.split(' ').any(|each| each == name)))
    }

    pub(super) fn names(self) -> String {
        join(NAMES.into_iter().zip(self.0).filter_map(|(name, is_open)| is_open.then_some(name)), " ")
    }

    pub fn has(self, section: Section) -> bool {
        self.0[section as usize]
    }

    pub(super) fn set(&mut self, section: Section, is_open: bool) {
        self.0[section as usize] = is_open;
    }
}
