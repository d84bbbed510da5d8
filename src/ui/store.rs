//! The owner of the page's state, and the way from a component to it.

use super::hooks::focus;
use super::{browser, effects};
use crate::workspace::Pane;
use crate::workspace::page::{Action, CallId, State, update};
use js_sys::{Function, Promise};
use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;
use wasm_bindgen::JsValue;
use yew::prelude::*;

#[derive(Clone)]
pub(super) struct Store(Rc<Inner>);

struct Inner {
    state: RefCell<State>,
    /// Draws the root component again.
    redraw: RefCell<Callback<()>>,
    is_draw_due: Cell<bool>,
    /// The calls from JavaScript that wait for an answer, each with the function that resolves its promise.
    calls: RefCell<Vec<(CallId, Function)>>,
    last_call: Cell<u32>,
    /// The terminals' inputs, which an effect fills at once, so that the next key already finds the new text.
    prompts: [NodeRef; 2],
    /// The pane whose prompt gets the focus, once the draw that shows it is done.
    wanted_focus: Cell<Option<Pane>>,
}

impl PartialEq for Store {
    fn eq(&self, other: &Store) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Store {
    pub(super) fn new(state: State) -> Store {
        Store(Rc::new(Inner {
            state: RefCell::new(state),
            redraw: RefCell::default(),
            is_draw_due: Cell::default(),
            calls: RefCell::default(),
            last_call: Cell::default(),
            prompts: Default::default(),
            wanted_focus: Cell::default(),
        }))
    }

    pub(super) fn state(&self) -> Ref<'_, State> {
        self.0.state.borrow()
    }

    /// Starts to draw through `redraw`, and carries out what the new state has asked for.
    pub(super) fn attach(&self, redraw: Callback<()>) {
        self.0.redraw.replace(redraw);
        let effects = self.0.state.borrow_mut().take_effects();
        effects::carry_out(self, effects);
    }

    /// The state is free again before the effects are carried out, so they may dispatch in turn.
    pub(super) fn dispatch(&self, action: Action) {
        let effects = update(&mut self.0.state.borrow_mut(), action);
        effects::carry_out(self, effects);
    }

    /// A listener that sends this action.
    pub(super) fn on_click(&self, action: Action) -> Callback<MouseEvent> {
        let store = self.clone();
        Callback::from(move |_| store.dispatch(action.clone()))
    }

    /// A listener that makes an action of what it is given.
    pub(super) fn callback<T>(&self, action: impl Fn(T) -> Action + 'static) -> Callback<T> {
        let store = self.clone();
        Callback::from(move |value| store.dispatch(action(value)))
    }

    /// Dispatches an action whose effect will [`answer`](Store::answer) the promise.
    pub(super) fn call(&self, action: impl FnOnce(CallId) -> Action) -> Promise {
        let call = CallId(self.0.last_call.get().wrapping_add(1));
        self.0.last_call.set(call.0);
        let promise = Promise::new(&mut |resolve, _| self.0.calls.borrow_mut().push((call, resolve)));
        self.dispatch(action(call));
        promise
    }

    pub(super) fn answer(&self, call: CallId, answer: &JsValue) {
        let mut calls = self.0.calls.borrow_mut();
        if let Some(index) = calls.iter().position(|(waiting, _)| *waiting == call) {
            _ = calls.remove(index).1.call1(&JsValue::NULL, answer);
        }
    }

    pub(super) fn draw(&self) {
        self.0.is_draw_due.set(false);
        self.0.redraw.borrow().emit(());
    }

    /// Notes that a draw is due. Returns whether that is news.
    pub(super) fn want_draw(&self) -> bool {
        !self.0.is_draw_due.replace(true)
    }

    pub(super) fn focus_once_drawn(&self, pane: Pane) {
        self.0.wanted_focus.set(Some(pane));
    }

    pub(super) fn finish_draw(&self) {
        focus(self.0.wanted_focus.take().and_then(|pane| self.prompt(pane).cast()));
        browser::report_draw();
    }

    pub(super) fn prompt(&self, pane: Pane) -> &NodeRef {
        &self.0.prompts[pane as usize]
    }
}

/// What the root gives every component.
#[derive(Clone, PartialEq)]
pub(super) struct PageContext {
    pub(super) store: Store,
    /// A view model is the same in every language, so this is what draws a component again in a new one.
    pub(super) language_changes: usize,
}

/// Gives the store, and draws the component again when the language changes.
#[hook]
pub(super) fn use_store() -> Store {
    use_context::<PageContext>().expect("components are inside the app").store
}
