//! The interpreter as a Wasm module of its own, which `static/boot/interpreter.js` loads.
#![cfg(target_arch = "wasm32")]
#![forbid(unsafe_code)]

#[path = "../src/operator/interpreter/mod.rs"]
mod interpreter;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn run(source: &str, function: &str, arguments: &str, host: js_sys::Function) -> String {
    let call = move |name: &str, arguments: &str| {
        host.call2(&JsValue::NULL, &name.into(), &arguments.into())
            .ok()
            .and_then(|answer| answer.as_string())
            .unwrap_or_default()
    };
    interpreter::run(source, function, arguments, std::rc::Rc::new(call))
}

/// Makes the next call run in a new instance, with fresh memory. That call must be [`warm_up`].
#[wasm_bindgen]
pub fn discard() {
    wasm_bindgen::handler::schedule_reinit();
}

/// Takes no arguments, because wasm-bindgen would copy those into the discarded instance before it makes the new one.
#[wasm_bindgen(js_name = warmUp)]
pub fn warm_up() {}
