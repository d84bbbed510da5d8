//! Going from part to part. Each starts from the same cluster for everyone, but the learner's edits wait in it.

use super::LessonProgress;
use crate::shell::File;
use crate::workspace::Playground;

/// A file as the learner left it in another part than the present one.
#[derive(Clone)]
pub(super) struct Draft {
    pub part: usize,
    pub file: File,
}

impl LessonProgress {
    pub(in crate::workspace) fn drafted_files(&self) -> impl Iterator<Item = &File> {
        self.drafts.iter().map(|draft| &draft.file)
    }
}

impl Playground {
    /// Goes to the start of a part of the lesson, with the files as the learner left them there.
    pub fn turn_to(&mut self, part: usize) {
        let Some(mut study) = self.study.clone().filter(|study| part < study.lesson.parts.len()) else { return };
        let waiting: Vec<Draft>;
        (waiting, study.drafts) = self.all_drafts().into_iter().partition(|draft| draft.part == part);
        study.part = part;
        let serial = self.serial;
        self.replace(Playground::studying(study));
        self.serial = serial;
        waiting.iter().for_each(|draft| self.session.desk.write(&draft.file.name, &draft.file.text));
    }

    /// Closes the lesson. The edits that waited in its other parts become tabs.
    pub fn leave_lesson(&mut self) {
        for Draft { file, .. } in self.study.take().into_iter().flat_map(|study| study.drafts) {
            if !self.session.desk.files.contains(&file) {
                self.session.desk.write(&self.free_name(&file.name), &file.text);
            }
        }
    }

    /// Those of the other parts, and the files that differ from what the present part began with.
    fn all_drafts(&self) -> Vec<Draft> {
        let (Some(study), Some(origin)) = (&self.study, &self.origin) else { return Vec::new() };
        let edited = self.session.desk.files.iter().filter(|file| !origin.session.desk.files.contains(file));
        study.drafts.iter().cloned().chain(edited.map(|file| Draft { part: study.part, file: file.clone() })).collect()
    }

    /// Undo reset can lead to another part of the same lesson, which must know of the edits that were made since.
    pub(in crate::workspace) fn hand_drafts_to(&self, other: &mut Playground) {
        let (Some(ours), Some(theirs)) = (&self.study, &mut other.study) else { return };
        if self.serial != other.serial || ours.part == theirs.part {
            return;
        }
        let latest: Vec<Draft>;
        (latest, theirs.drafts) = self.all_drafts().into_iter().partition(|draft| draft.part == theirs.part);
        latest.iter().for_each(|draft| other.session.desk.write(&draft.file.name, &draft.file.text));
    }
}
