//! jq as a Wasm module of its own, which `static/boot/jq.js` loads.
#![cfg(target_arch = "wasm32")]
#![forbid(unsafe_code)]

#[path = "../src/shell/tools/jq/engine/mod.rs"]
mod engine;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn run(arguments: Vec<String>, files: Vec<String>, environment: Vec<String>, input: &str, now: f64) -> Vec<String> {
    engine::run(&arguments, &files, &environment, input, now)
}

/// Makes the next call run in a new instance, with fresh memory. That call must be [`warm_up`].
#[wasm_bindgen]
pub fn discard() {
    wasm_bindgen::handler::schedule_reinit();
}

/// Takes no arguments, because wasm-bindgen would copy those into the discarded instance before it makes the new one.
#[wasm_bindgen(js_name = warmUp)]
pub fn warm_up() {}
