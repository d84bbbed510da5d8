//! View models: what each part of the page shows of the [`State`](super::page::State), as small values.
//!
//! A component is drawn again only if its view model has changed. None holds the cluster, and a large group of pods is
//! a count, so building and comparing them costs little however large the cluster is.

pub mod chart;
pub mod comparison;
pub mod containers;
pub mod dialogs;
pub mod dock;
pub mod editor;
pub mod explanation;
pub mod frame;
pub mod header;
pub mod inspector;
pub mod lesson;
pub mod map;
pub mod picture;
pub mod transport;
pub mod why;

use super::page::Control;
use crate::api::Key;
use crate::phrase::Phrase;
use crate::say;
use crate::shell::Session;
use crate::value::Text;
use std::ops::Deref;
use std::rc::Rc;

/// Something large that never changes, and so is compared by pointer.
pub struct Shared<T>(pub Rc<T>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Shared<T> {
        Shared(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Shared<T>) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// A button that runs a command.
#[derive(Clone, PartialEq)]
pub struct ControlView {
    pub control: Control,
    /// For the tooltip. Without one, the button is disabled.
    pub command: Option<Text>,
    pub is_on: bool,
}

impl ControlView {
    fn of(session: &Session, control: Control) -> ControlView {
        ControlView { command: control.command(session).map(Text::from), is_on: control.is_on(session), control }
    }

    fn enabled_if(mut self, is_possible: bool) -> ControlView {
        self.command.take_if(|_| !is_possible);
        self
    }
}

/// Words that open an object in the inspector.
#[derive(Clone, PartialEq)]
pub struct Link {
    pub key: Key,
    pub text: Text,
}

impl Link {
    fn new(key: &Key, text: &str) -> Link {
        Link { key: key.clone(), text: text.into() }
    }

    /// Such as "ReplicaSet web-5d9c".
    fn with_kind(key: &Key) -> Link {
        Link::new(key, &format!("{} {}", key.kind.name(), key.name))
    }
}

/// What stands for the end of a list that is cut short.
fn and_more(count: usize) -> Option<Phrase> {
    (count > 0).then(|| say!("and {count} more", count))
}
