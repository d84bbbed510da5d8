//! What the page's scripts can ask of it. The type `Page` in `static/page/page.js` mirrors this.

use super::browser::to_js;
use super::store::Store;
use crate::phrase::Phrase;
use crate::workspace::completion;
use crate::workspace::page::{Action, DialogAction, EditorAction, LayoutAction, Request, TransportAction};
use js_sys::Promise;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub(super) struct Page {
    store: Store,
}

/// A completion, as CodeMirror takes it.
#[derive(Serialize)]
struct Completion {
    label: String,
    apply: String,
    detail: String,
}

impl Page {
    pub(super) fn of(store: &Store) -> Page {
        Page { store: store.clone() }
    }
}

#[wasm_bindgen]
impl Page {
    pub fn exec(&self, line: String) -> Promise {
        self.store.call(|call| Action::Exec(call, line))
    }

    /// An embedding page's message is part of the request, so a wrong shape is thrown back as an error.
    pub fn open(&self, request: JsValue) -> Result<Promise, JsValue> {
        let request: Request = serde_wasm_bindgen::from_value(request)?;
        Ok(self.store.call(|call| Action::Open(request, Some(call))))
    }

    pub fn snapshot(&self) -> JsValue {
        to_js(&self.store.state().snapshot())
    }

    pub fn notify(&self, text: &str) {
        self.store.dispatch(Action::Notify(Phrase::verbatim(text)));
    }

    pub fn withdraw(&self, text: String) {
        self.store.dispatch(Action::Withdraw(text));
    }

    #[wasm_bindgen(js_name = setLanguage)]
    pub fn set_language(&self, catalogue: String) {
        self.store.dispatch(Action::SetLanguage(catalogue));
    }

    #[wasm_bindgen(js_name = choosePanels)]
    pub fn choose_panels(&self, names: String) {
        self.store.dispatch(Action::Layout(LayoutAction::ChoosePanels(names)));
    }

    #[wasm_bindgen(js_name = setPresenting)]
    pub fn set_presenting(&self, is_presenting: bool) {
        self.store.dispatch(Action::Layout(LayoutAction::SetPresenting(is_presenting)));
    }

    #[wasm_bindgen(js_name = setOnScreen)]
    pub fn set_on_screen(&self, is_on_screen: bool) {
        self.store.dispatch(Action::Layout(LayoutAction::SetOnScreen(is_on_screen)));
    }

    pub fn autoplay(&self) {
        self.store.dispatch(Action::Transport(TransportAction::Autoplay));
    }

    #[wasm_bindgen(js_name = setSaved)]
    pub fn set_saved(&self, is_saved: bool) {
        self.store.dispatch(Action::SetSaved(is_saved));
    }

    #[wasm_bindgen(js_name = savedChanged)]
    pub fn saved_changed(&self) {
        self.store.dispatch(Action::Dialog(DialogAction::SavedChanged));
    }

    #[wasm_bindgen(js_name = closeDialog)]
    pub fn close_dialog(&self) {
        self.store.dispatch(Action::Dialog(DialogAction::Close));
    }

    pub fn write(&self, name: &str, text: &str) {
        self.store.dispatch(Action::Editor(EditorAction::Write { name: name.into(), text: text.into() }));
    }

    pub fn apply(&self) {
        self.store.dispatch(Action::Editor(EditorAction::Apply));
    }

    pub fn suggest(&self, before: &str, after: &str) -> JsValue {
        let suggestions = completion::suggest(before, after).into_iter();
        let completions = suggestions.map(|it| Completion { label: it.label, apply: it.text, detail: it.detail });
        to_js(&completions.collect::<Vec<_>>())
    }
}
