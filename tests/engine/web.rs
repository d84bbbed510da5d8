//! Files from the web: only a typed command asks for one, and the work keeps the answer.

use crate::browser::Tab;
use crate::shell::scrollback;
use kubestep::shell::{Session, WebAnswer, transcript};
use kubestep::workspace::page::{Action, Request, TerminalAction};
use kubestep::workspace::saving;

const ADDRESS: &str = "https://files.example/a.yaml";
const MANIFEST: &str = "{apiVersion: v1, kind: Secret, metadata: {name: fetched}}\n";

fn answer(tab: &mut Tab, answer: WebAnswer) {
    let [(address, _)] = &std::mem::take(&mut tab.asked)[..] else { panic!("one address must be awaited") };
    tab.send(Action::Answered(address.as_str().into(), answer));
    tab.settle();
}

fn found() -> WebAnswer {
    WebAnswer::Response(200, MANIFEST.into())
}

#[test]
fn a_reload_and_a_transcript_need_no_network() {
    let mut tab = Tab::blank();
    tab.enter(&format!("kubectl apply -f {ADDRESS}; curl -s {ADDRESS} | wc -l; wget -q {ADDRESS}"));
    tab.enter("cat a.yaml");
    (0..3).for_each(|_| answer(&mut tab, found()));
    let playground = &tab.state.playground;
    let printed = scrollback(playground);
    assert!(printed.ends_with(&format!("secret/fetched created\n1\n$ cat a.yaml\n{MANIFEST}")), "{printed}");

    let again = tab.reloaded();
    assert_eq!((scrollback(&again.state.playground), &again.asked[..]), (printed, &[][..]));
    assert!(again.state.playground.session.sim.world() == playground.session.sim.world());

    let mut session = Session::default();
    for entry in transcript::parse(&saving::transcript(playground)) {
        assert_eq!(entry.replay(&mut session), entry);
    }
    assert!(session.sim.world() == playground.session.sim.world());
}

#[test]
fn a_secret_that_was_only_fetched_is_warned_of() {
    let mut tab = Tab::blank();
    tab.enter(&format!("curl -s {ADDRESS} > /dev/null"));
    answer(&mut tab, found());
    assert!(saving::holds_secret(&tab.state.playground));
}

#[test]
fn opened_work_scripts_and_requests_with_a_body_never_fetch() {
    let mut author = Tab::blank();
    author.enter(&format!("kubectl apply -f {ADDRESS}; kubectl apply -f {ADDRESS}"));
    let mut reader = Tab::blank();
    reader.open(Request::work(&author.state.snapshot().work));
    assert!(reader.exec(&format!("kubectl apply -f {ADDRESS}")).output.contains("that you type in the page"));
    reader.enter(&format!("curl -X POST -d a=b {ADDRESS}; kubectl apply -f http://files.example/a.yaml"));
    assert_eq!((reader.asked.len(), reader.state.playground.wait_mode()), (0, None));
}

#[test]
fn a_failure_names_its_cause_and_ctrl_c_ends_the_wait() {
    let mut tab = Tab::blank();
    for (failure, words) in [
        (WebAnswer::Response(404, "".into()), "server reported 404 Not Found, status code=404"),
        (WebAnswer::Unreadable, "CORS"),
        (WebAnswer::TooLarge, "8 MiB"),
        (WebAnswer::TimedOut, "30 seconds"),
    ] {
        tab.enter(&format!("kubectl create --filename={ADDRESS}"));
        answer(&mut tab, failure);
        assert!(scrollback(&tab.state.playground).contains(words), "{words}");
    }
    tab.enter(&format!("kubectl apply -f {ADDRESS}"));
    tab.send(Action::Terminal(TerminalAction::Cancel));
    answer(&mut tab, found());
    assert_eq!(tab.exec("kubectl get secrets -o name").output, "");
}

#[test]
fn kubernetes_examples_are_read_from_their_repository() {
    let raw = "https://raw.githubusercontent.com";
    for (typed, source) in [
        ("https://k8s.io/examples/pods/a.yaml", "/kubernetes/website/main/content/en/examples/pods/a.yaml"),
        (
            "https://kubernetes.io/zh-cn/examples/a/b/c/d.yaml",
            "/kubernetes/website/main/content/zh-cn/examples/a/b/c/d.yaml",
        ),
        ("https://github.com/owner/project/raw/main/a.yaml", "/owner/project/main/a.yaml"),
    ] {
        let mut tab = Tab::blank();
        tab.enter(&format!("kubectl apply -f {typed}"));
        assert_eq!(tab.asked, [(typed.into(), format!("{raw}{source}"))]);
    }
}
