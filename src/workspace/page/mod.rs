//! The page as a state machine: [`update`] applies an [`Action`] to the [`State`], and returns [`Effect`]s for the
//! browser to carry out. What those find comes back as further actions.
//!
//! ```
//! use kubestep::workspace::page::{Action, Options, State, TransportAction, update};
//!
//! let mut state = State::new(&Options::default(), || 0.0);
//! let before = state.playground.session.sim.position();
//! update(&mut state, Action::Transport(TransportAction::Step));
//! assert_eq!(state.playground.session.sim.position(), before + 1);
//! ```

mod action;
mod comparing;
mod controls;
mod dialogs;
mod editor;
mod effect;
mod layout;
mod lessons;
mod opening;
mod request;
mod sections;
mod set_up;
mod stages;
mod state;
mod step_events;
mod tasks;
mod terminal;
mod transport;
mod update;

pub use action::{Action, CallId};
pub use comparing::CompareAction;
pub use controls::Control;
pub use dialogs::{Dialog, DialogAction, Export, SavedWork, Sharing};
pub use editor::{EditorAction, EditorFile};
pub use effect::{Effect, Timer};
pub use layout::{LayoutAction, Menu};
pub use lessons::LessonAction;
pub use request::{Request, RequestedFile};
pub use sections::{OpenSections, Section};
pub use state::{Options, Snapshot, State};
pub use step_events::StepEvent;
pub use tasks::LongRun;
pub use terminal::TerminalAction;
pub use transport::{Speed, TransportAction};
pub use update::update;
