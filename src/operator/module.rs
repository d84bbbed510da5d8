//! The interpreter as a Wasm module of its own. It is the root of the `rhai` example, and no part of the library.
#![cfg(target_arch = "wasm32")]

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
