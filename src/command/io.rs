//! What a command reads and prints, and how it fails.

use super::wait::Wait;
use crate::apiserver::{ApiError, Reason};
use crate::phrase::Phrase;
pub use crate::sh::Stream;
use crate::value::Text;
use std::fmt::Display;

#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    pub stream: Stream,
    pub text: String,
}

#[derive(Default)]
pub struct Io {
    pub stdin: Option<String>,
    /// The exported variables.
    pub environment: Vec<(Text, Text)>,
    pub chunks: Vec<Chunk>,
}

impl Io {
    pub fn push(&mut self, stream: Stream, text: &str) {
        match self.chunks.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.stream == stream => last.text.push_str(text),
            last => {
                if let Some(unfinished) = last.filter(|last| stream == Stream::Hint && !last.text.ends_with('\n')) {
                    unfinished.text.push('\n');
                }
                self.chunks.push(Chunk { stream, text: text.into() });
            }
        }
    }

    pub fn print(&mut self, text: &str) {
        self.push(Stream::Out, text);
    }

    pub fn line(&mut self, text: &str) {
        self.print(text);
        self.print("\n");
    }

    pub fn error(&mut self, text: &str) {
        self.push(Stream::Error, text);
        self.push(Stream::Error, "\n");
    }

    pub fn hint(&mut self, advice: &Phrase) {
        self.push(Stream::Hint, &format!("hint: {}\n", advice.to_string().replace('\n', " ")));
    }

    /// Prints a failure, and returns the command's exit status.
    pub fn fail(&mut self, failure: &Failure) -> i32 {
        if !failure.message.is_empty() {
            self.error(&failure.message);
        }
        failure.hints.iter().for_each(|hint| self.hint(hint));
        failure.status
    }
}

pub enum Flow {
    Done,
    /// The command goes on while the cluster runs.
    Wait(Wait),
}

pub type Outcome<T = Flow> = Result<T, Failure>;

#[derive(Clone, Debug)]
pub struct Failure {
    pub message: String,
    pub hints: Vec<Phrase>,
    pub status: i32,
}

impl Failure {
    pub fn plain(message: impl Into<String>) -> Failure {
        Failure { message: message.into(), hints: Vec::new(), status: 1 }
    }

    /// With kubectl's `error: ` before it.
    pub fn error(message: impl Display) -> Failure {
        Failure::prefixed(&message)
    }

    fn prefixed(message: &dyn Display) -> Failure {
        Failure::plain(format!("error: {message}"))
    }

    /// An exit status of 1, with nothing more to say.
    pub fn silent() -> Failure {
        Failure::plain("")
    }

    #[must_use]
    pub fn hint(mut self, advice: Phrase) -> Failure {
        self.hints.push(advice);
        self
    }

    #[must_use]
    pub fn status(self, status: i32) -> Failure {
        Failure { status, ..self }
    }

    /// The server's refusal as kubectl prints it. `doing` is such as `error when creating "web.yaml": `.
    pub fn from_server(error: &ApiError, doing: &str) -> Failure {
        let reason = if error.reason == Reason::Unknown { String::new() } else { format!(" ({:?})", error.reason) };
        Failure::plain(format!("Error from server{reason}: {doing}{error}"))
    }
}

impl From<ApiError> for Failure {
    fn from(error: ApiError) -> Failure {
        let (Reason::Invalid, Some(key)) = (error.reason, &error.key) else {
            let is_invalid = error.reason == Reason::Invalid;
            return if is_invalid {
                Failure::plain(format!("The request is invalid: {error}"))
            } else {
                Failure::from_server(&error, "")
            };
        };
        let bullet = if error.causes.len() > 1 { "\n* " } else { "" };
        let causes: String = error.causes.iter().map(|cause| format!("{bullet}{cause}")).collect();
        Failure::plain(format!("The {} \"{}\" is invalid: {causes}", key.kind.name(), key.name))
    }
}
