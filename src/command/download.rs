//! The large, rarely used parts that the page fetches when a command first needs them. The command line has them built in.

use super::io::{Flow, Io, Outcome};
use super::wait::{Wait, WaitMode};
use super::{Session, ShellState};
use crate::operator;
use std::cell::Cell;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Download {
    /// Rhai, which runs operators.
    Interpreter,
    /// Kubernetes' own descriptions of its fields, which are half a megabyte.
    Descriptions,
    Jq,
}

/// Takes the arguments, the files, the environment, the input and the time. It answers nothing at a limit.
pub(crate) type Jq = fn(&[String], &[String], &[String], &str, f64) -> Vec<String>;

static DESCRIPTIONS: OnceLock<String> = OnceLock::new();
static JQ: OnceLock<Jq> = OnceLock::new();

thread_local! {
    static IS_WITHHELD: Cell<bool> = const { Cell::new(false) };
}

pub fn install_descriptions(text: String) {
    _ = DESCRIPTIONS.set(text);
}

#[cfg(target_arch = "wasm32")]
pub(crate) fn install_jq(jq: Jq) {
    _ = JQ.set(jq);
}

pub(crate) fn fetched_jq() -> Option<Jq> {
    JQ.get().copied()
}

pub(crate) fn descriptions() -> Option<&'static str> {
    #[cfg(not(target_arch = "wasm32"))]
    let all = Some(include_str!("../../static/explain.txt"));
    #[cfg(target_arch = "wasm32")]
    let all = DESCRIPTIONS.get().map(String::as_str);
    all.filter(|_| !IS_WITHHELD.get())
}

impl Download {
    pub(crate) const ALL: [Download; 3] = [Download::Interpreter, Download::Descriptions, Download::Jq];

    pub(crate) fn is_loaded(self) -> bool {
        match self {
            Download::Interpreter => operator::is_loaded() && !IS_WITHHELD.get(),
            Download::Descriptions => descriptions().is_some(),
            Download::Jq => (cfg!(not(target_arch = "wasm32")) || fetched_jq().is_some()) && !IS_WITHHELD.get(),
        }
    }

    /// Does `work` as a page does that has fetched none.
    pub fn withheld<T>(work: impl FnOnce() -> T) -> T {
        let was_withheld = IS_WITHHELD.replace(true);
        let result = work();
        IS_WITHHELD.set(was_withheld);
        result
    }

    /// Runs `command` once the download has come or failed, and sets `awaited_download` until then.
    ///
    /// The wait takes no step. It ends when whoever runs the line clears that field, or pushes instead of fetching.
    pub(crate) fn before(
        self,
        desk: &mut ShellState,
        command: impl Fn(&mut Session, &mut Io) -> Outcome<()> + 'static,
    ) -> Flow {
        desk.awaited_download = Some(self);
        Flow::Wait(Wait::outside_the_cluster(WaitMode::Hurried, move |session, io, is_over| {
            if session.desk.awaited_download.is_some() && !is_over {
                return Ok(false);
            }
            session.desk.awaited_download = None;
            if !self.is_loaded() {
                session.desk.missed_download = Some(self);
            }
            command(session, io).map(|()| true)
        }))
    }
}
