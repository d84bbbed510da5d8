//! The functions that `static/page/bridge.js` gathers. Each is described where it is defined.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "/static/page/bridge.js")]
extern "C" {
    pub fn root() -> web_sys::Element;
    pub fn options() -> String;
    pub fn now() -> f64;
    pub fn register(name: &str, callback: JsValue);
    pub fn connect();
    pub fn emit(name: &str, detail: &str);

    #[wasm_bindgen(js_name = afterDraw)]
    pub fn after_draw();
    #[wasm_bindgen(js_name = nextTask)]
    pub async fn next_task();
    #[wasm_bindgen(js_name = valueOf)]
    pub fn value_of(event: &web_sys::Event) -> String;
    #[wasm_bindgen(js_name = toggleTheme)]
    pub fn toggle_theme();
    #[wasm_bindgen(js_name = switchLanguage)]
    pub fn switch_language();
    #[wasm_bindgen(js_name = reportCrash)]
    pub fn report_crash(message: &str);

    #[wasm_bindgen(js_name = showFile)]
    pub fn show_file(name: &str, text: &str, marks: &str);
    #[wasm_bindgen(js_name = goToLine)]
    pub fn go_to_line(line: usize);
    #[wasm_bindgen(js_name = applyFix)]
    pub fn apply_fix(index: usize);

    #[wasm_bindgen(js_name = fetchDescriptions)]
    pub async fn fetch_descriptions() -> JsValue;
    #[wasm_bindgen(js_name = fetchLesson, catch)]
    pub async fn fetch_lesson(name: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = loadInterpreter)]
    pub async fn load_interpreter() -> JsValue;
    pub fn interpret(source: &str, function: &str, argument: &str, host: &JsValue) -> String;

    #[wasm_bindgen(js_name = chooseFiles)]
    pub fn choose_files(purpose: &str);
    pub fn download(name: &str, text: &str);
    pub fn copy(field: &str);
    pub async fn pack(work: &str) -> JsValue;
    #[wasm_bindgen(js_name = siteUrl)]
    pub fn site_url() -> String;
    #[wasm_bindgen(js_name = openFullPage)]
    pub fn open_full_page(work: &str);

    #[wasm_bindgen(js_name = listSaved)]
    pub fn list_saved() -> String;
    #[wasm_bindgen(js_name = openSaved)]
    pub fn open_saved(slot: &str);
    #[wasm_bindgen(js_name = exportSaved)]
    pub fn export_saved(slot: &str);
    #[wasm_bindgen(js_name = deleteSaved)]
    pub fn delete_saved(slot: &str);
    #[wasm_bindgen(js_name = readProgress)]
    pub fn read_progress(lesson: &str) -> String;
    #[wasm_bindgen(js_name = writeProgress)]
    pub fn write_progress(lesson: &str, progress: &str);
}
