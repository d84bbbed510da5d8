//! The functions of `static/bridge.js`, and the editor that it loads.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/static/bridge.js")]
extern "C" {
    pub fn root() -> web_sys::Element;

    #[wasm_bindgen(js_name = hasParameter)]
    pub fn has_parameter(name: &str) -> bool;

    pub fn now() -> f64;

    #[wasm_bindgen(js_name = toggleTheme)]
    pub fn toggle_theme();

    #[wasm_bindgen(js_name = reportCrash)]
    pub fn report_crash(message: &str);

    #[wasm_bindgen(js_name = afterDraw)]
    pub fn after_draw();

    #[wasm_bindgen(js_name = chooseFiles)]
    pub fn choose_files();

    /// Resolves to the text, or to `undefined` if it cannot be had.
    #[wasm_bindgen(js_name = fetchText)]
    pub async fn fetch_text(name: &str) -> JsValue;

    /// Resolves to whether it could be loaded.
    #[wasm_bindgen(js_name = loadInterpreter)]
    pub async fn load_interpreter() -> JsValue;

    pub fn interpret(source: &str, function: &str, argument: &str, host: &JsValue) -> String;

    /// Asks for a group, a version and a kind, and runs `sim operator new` with them.
    #[wasm_bindgen(js_name = askForOperator)]
    pub fn ask_for_operator();

    /// Hands over the callbacks. Each is described in the type `Callbacks` there.
    pub fn connect(
        exec: JsValue,
        press: JsValue,
        add_file: JsValue,
        type_in_terminal: JsValue,
        edit: JsValue,
        suggest: JsValue,
    );

    /// `findings` is JSON.
    #[wasm_bindgen(js_name = showFile)]
    pub fn show_file(name: &str, text: &str, findings: &str);

    #[wasm_bindgen(js_name = goToLine)]
    pub fn go_to_line(line: usize);

    /// Applies the fix of the finding with this index.
    #[wasm_bindgen(js_name = applyFix)]
    pub fn apply_fix(index: usize);

    /// The value of the field that an event came from.
    #[wasm_bindgen(js_name = valueOf)]
    pub fn value_of(event: &web_sys::Event) -> String;
}
