//! The functions that `static/page/bridge.js` gathers. Each is described where it is defined.

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

/// Takes a file's name and its bytes.
pub(super) type FileReceiver = Closure<dyn Fn(String, Vec<u8>)>;

#[wasm_bindgen(raw_module = "/static/page/bridge.js")]
extern "C" {
    pub(super) fn root() -> web_sys::Element;
    pub(super) fn options() -> JsValue;
    pub(super) fn now() -> f64;
    #[wasm_bindgen(js_name = nextTask)]
    pub(super) async fn next_task();

    pub(super) fn connect(page: JsValue);
    #[wasm_bindgen(js_name = reportDraw)]
    pub(super) fn report_draw();
    #[wasm_bindgen(js_name = reportStep)]
    pub(super) fn report_step(step: JsValue);
    #[wasm_bindgen(js_name = reportCrash)]
    pub(super) fn report_crash(message: &str);

    #[wasm_bindgen(js_name = toggleTheme)]
    pub(super) fn toggle_theme();
    #[wasm_bindgen(js_name = rememberSections)]
    pub(super) fn remember_sections(names: &str);
    #[wasm_bindgen(js_name = rememberPresenting)]
    pub(super) fn remember_presenting(is_presenting: bool);
    #[wasm_bindgen(js_name = switchLanguage)]
    pub(super) fn switch_language();

    #[wasm_bindgen(js_name = mountEditor)]
    pub(super) async fn mount_editor(parent: web_sys::Element) -> JsValue;
    #[wasm_bindgen(js_name = showFile)]
    pub(super) fn show_file(file: JsValue);
    #[wasm_bindgen(js_name = goToLine)]
    pub(super) fn go_to_line(line: usize);
    #[wasm_bindgen(js_name = applyFix)]
    pub(super) fn apply_fix(index: usize);

    #[wasm_bindgen(js_name = fetchDescriptions)]
    pub(super) async fn fetch_descriptions() -> JsValue;
    #[wasm_bindgen(js_name = fetchLesson, catch)]
    pub(super) async fn fetch_lesson(name: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = fetchAddress)]
    pub(super) async fn fetch_address(address: &str, most_bytes: usize) -> JsValue;
    #[wasm_bindgen(js_name = loadJq)]
    pub(super) async fn load_jq() -> JsValue;
    #[wasm_bindgen(js_name = runJq)]
    pub(super) fn run_jq(
        words: Vec<String>,
        files: Vec<String>,
        environment: Vec<String>,
        input: &str,
        now: f64,
    ) -> Vec<String>;
    #[wasm_bindgen(js_name = loadInterpreter)]
    pub(super) async fn load_interpreter() -> JsValue;
    pub(super) fn interpret(source: &str, function: &str, argument: &str, host: &JsValue) -> String;

    #[wasm_bindgen(js_name = chooseFiles)]
    pub(super) fn choose_files(allows_several: bool, receive: JsValue);
    #[wasm_bindgen(js_name = receiveDroppedFiles)]
    pub(super) fn receive_dropped_files(receive: JsValue);
    pub(super) fn download(name: &str, text: &str);
    pub(super) async fn copy(text: &str) -> JsValue;
    pub(super) async fn pack(work: &str) -> JsValue;
    #[wasm_bindgen(js_name = siteUrl)]
    pub(super) fn site_url() -> String;
    #[wasm_bindgen(js_name = openFullPage)]
    pub(super) fn open_full_page(work: &str);

    #[wasm_bindgen(js_name = listSaved)]
    pub(super) fn list_saved() -> JsValue;
    #[wasm_bindgen(js_name = openSaved)]
    pub(super) fn open_saved(slot: &str);
    #[wasm_bindgen(js_name = exportSaved)]
    pub(super) fn export_saved(slot: &str);
    #[wasm_bindgen(js_name = deleteSaved)]
    pub(super) fn delete_saved(slot: &str);
    #[wasm_bindgen(js_name = readProgress)]
    pub(super) fn read_progress(lesson: &str) -> String;
    #[wasm_bindgen(js_name = writeProgress)]
    pub(super) fn write_progress(lesson: &str, progress: &str);
    #[wasm_bindgen(js_name = clearProgress)]
    pub(super) fn clear_progress(lesson: &str);
}

pub(super) fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_throw()
}

/// For values that the page's own scripts have made, so that a wrong shape is a bug.
pub(super) fn from_js<T: DeserializeOwned>(value: JsValue) -> T {
    serde_wasm_bindgen::from_value(value).unwrap_throw()
}

pub(super) fn window() -> web_sys::Window {
    web_sys::window().unwrap_throw()
}

/// Whether any text on the page is selected.
pub(super) fn has_selection() -> bool {
    window().get_selection().ok().flatten().is_some_and(|selection| selection.to_string().length() > 0)
}
