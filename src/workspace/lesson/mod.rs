//! Lessons: Markdown files with set-ups, questions and goals. `docs/lessons.md` describes the format.

mod course;
mod drafts;
pub mod markdown;
mod progress;
mod reader;
mod solving;
mod stored;
mod verifying;
mod view;

pub use course::{COURSE, Listing};
pub use progress::LessonProgress;
pub use view::View;

// The name of earlier releases.
#[doc(hidden)]
pub use LessonProgress as Study;

use crate::shell::{File, transcript};
use crate::value::text::join;
use markdown::Node;

/// The latest format. Each has the rules of the same number.
pub const VERSION: i64 = 2;

#[derive(Debug, Default)]
pub struct Lesson {
    pub title: String,
    pub parts: Vec<Part>,
}

impl Lesson {
    /// All of its set-ups, checks and solutions, to tell what the page must load for it.
    pub fn commands(&self) -> String {
        let tasks = self.parts.iter().flat_map(|part| &part.tasks);
        let of_tasks = tasks.flat_map(|task| task.solution.iter().chain(task.check.iter().map(|check| &check.command)));
        join(self.parts.iter().flat_map(|part| &part.setup).chain(of_tasks), "\n")
    }
}

/// One page of a lesson. It starts from what the set-ups and solutions of the earlier ones leave.
#[derive(Debug, Default)]
pub struct Part {
    pub title: String,
    pub line: usize,
    pub prose: Vec<Node>,
    /// Whether it starts from a new cluster instead.
    pub is_fresh: bool,
    pub files: Vec<File>,
    pub setup: Vec<String>,
    pub view: View,
    pub tasks: Vec<Task>,
}

/// A goal or, with choices, a question.
#[derive(Debug, Default)]
pub struct Task {
    pub title: Vec<Node>,
    pub line: usize,
    pub prose: Vec<Node>,
    pub choices: Vec<Vec<Node>>,
    pub answer: usize,
    pub hints: Vec<Node>,
    /// Commands, with what they print once the cluster is as wanted.
    pub check: Vec<transcript::Entry>,
    pub solution: Vec<String>,
    /// Shown once it is done.
    pub afterword: Vec<Node>,
    pub view: View,
}
