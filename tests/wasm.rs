//! The engine and the page, as WebAssembly in Chromium.
#![cfg(target_arch = "wasm32")]

use gloo_timers::future::TimeoutFuture;
use kubestep::shell::Session;
use wasm_bindgen::JsCast;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
fn a_rollout_runs_to_its_end_and_back() {
    let mut session = Session::default();
    session.exec("kubectl create deployment web --image=nginx:1 --replicas=3; sim settle");
    let (position, before) = (session.sim.position(), session.sim.world().clone());
    let reply = session.exec("kubectl set image deploy/web nginx=nginx:2; kubectl rollout status deploy/web");
    assert!(reply.output.ends_with("successfully rolled out\n"), "{}", reply.output);
    session.sim.seek(position);
    assert!(*session.sim.world() == before);
}

#[wasm_bindgen_test]
async fn the_step_button_makes_the_second_replicaset() {
    let document = web_sys::window().unwrap().document().unwrap();
    let root = document.create_element("div").unwrap();
    root.set_id("app");
    document.body().unwrap().append_child(&root).unwrap();
    kubestep::ui::start();
    let find = async |selector: &str| {
        for _ in 0..500 {
            match document.query_selector(selector).unwrap() {
                Some(found) => return found.unchecked_into::<web_sys::HtmlElement>(),
                None => TimeoutFuture::new(10).await,
            }
        }
        panic!("{selector} never appeared");
    };
    find(".transport [data-primary]").await.click();
    assert!(find(".row + .row").await.text_content().unwrap().contains("nginx:1.28"));
}
