//! What the editor says about a file, and its fixes.

use crate::support::session;
use kubestep::shell::{File, Session};
use kubestep::workspace::Playground;
use kubestep::workspace::completion::suggest;
use kubestep::workspace::review::{Level, Review, review};

const WEB: &str = include_str!("../../src/workspace/examples/web.yaml");

fn reviewed(session: &Session, text: &str) -> Review {
    review(session.sim.world(), &File { name: "web.yaml".into(), text: text.into() }, "default")
}

#[test]
fn it_says_what_applying_would_do_and_because_of_which_field() {
    let session = session(&format!("kubectl apply -f - <<EOF\n{WEB}EOF"));
    let effects = |text: &str| reviewed(&session, text).effects.iter().map(ToString::to_string).collect::<String>();
    assert_eq!(effects(WEB), "");
    assert_eq!(effects(&WEB.replace("replicas: 3", "replicas: 5")), "Scales web from 3 to 5.");
    assert_eq!(
        effects(&WEB.replace("1.27", "1.28")),
        "Starts a rollout of web: image changes from nginx:1.27 to nginx:1.28."
    );
    assert!(effects(&WEB.replace("maxSurge: 25%", "maxSurge: 2")).contains("maxSurge of web. No pod is replaced"));
}

#[test]
fn each_usual_mistake_is_found_on_its_line_and_mended_by_its_fix() {
    let mistakes = [
        ("replicas: 3", "replica: 3", 6),
        ("replicas: 3", "replicas: \"3\"", 6),
        ("  replicas: 3", "\treplicas: 3", 6),
        ("replicas: 3", "replicas：3", 6),
        ("  replicas: 3", "\u{a0}\u{a0}replicas: 3", 6),
        ("matchLabels", "matchlabels", 13),
        ("type: RollingUpdate", "type: Rolling", 8),
        ("kind: Deployment", "kind: deployment", 2),
        ("        ports:\n        - containerPort", "        containerPort", 23),
        ("        - containerPort", "          containerPort", 23),
        ("containerPort: 80", "containerPort: 80\n        dnsPolicy: Default", 25),
        ("containerPort: 80", "containerPort: 80\n        env:\n        - name: A\n          value: yes # on", 27),
        (
            "containerPort: 80",
            "containerPort: 80\n        resources:\n          limits:\n            memory: 512MB",
            27,
        ),
        ("        image", "          image", 22),
        ("image: nginx", "image:nginx", 22),
        ("apiVersion", "```yaml\napiVersion", 1),
        ("apiVersion", "$ cat web.yaml\napiVersion", 1),
        ("- name", "-name", 21),
        ("- containerPort", "-containerPort", 24),
        ("replicas: 3", "replicas = 3", 6),
        ("replicas: 3", "replicas: ３", 6),
        ("containerPort: 80", "containerPort: 80,", 24),
        ("kind: Deployment", "kind: Ｄｅｐｌｏｙｍｅｎｔ", 2),
        (
            "containerPort: 80",
            "containerPort: 80\n        readinessProbe:\n          httpGet:\n            port: \"80\"",
            27,
        ),
    ];
    let old =
        WEB.replace("apps/v1", "extensions/v1beta1").replace("  selector:\n    matchLabels:\n      app: web\n", "");
    let texts = mistakes.iter().map(|(right, wrong, line)| (WEB.replacen(right, wrong, 1), *line)).chain([(old, 1)]);
    for (text, line) in texts {
        let found = reviewed(&Session::default(), &text);
        let note = &found.first_error().unwrap_or_else(|| panic!("no error in\n{text}")).note;
        assert_eq!(note.line, line, "{}\n{text}", note.advice);
        let mended = note.applied_to(&text);
        assert_eq!(reviewed(&Session::default(), &mended).first_error(), None, "{}\n{mended}", note.advice);
    }
}

#[test]
fn fields_and_kinds_with_no_effect_are_marked() {
    let text = format!(
        "{WEB}        resizePolicy:\n        - {{resourceName: cpu, restartPolicy: NotRequired}}\n---\napiVersion: coordination.k8s.io/v1\nkind: Lease\nmetadata: {{name: a}}"
    );
    let marks: Vec<_> =
        reviewed(&Session::default(), &text).findings.iter().map(|it| (it.level, it.note.line)).collect();
    assert_eq!(marks, [(Level::NotSimulated, 25), (Level::NotSimulated, 29)]);
}

#[test]
fn completion_offers_the_fields_and_values_of_the_place() {
    let labels = |typed: &str| suggest(&format!("{WEB}{typed}"), "").into_iter().map(|it| it.label).collect::<Vec<_>>();
    assert!(labels("        ").contains(&"readinessProbe".into()) && labels("  ").contains(&"minReadySeconds".into()));
    assert_eq!(labels("          protocol: "), ["SCTP", "TCP", "UDP"]);
}

#[test]
fn every_field_that_would_change_is_named() {
    let session = session(&format!("kubectl apply -f - <<EOF\n{WEB}EOF"));
    let effect = |text: &str| reviewed(&session, text).effects[0].to_string();
    let surging = WEB.replace("maxSurge: 25%", "maxSurge: 2");
    assert_eq!(
        effect(&surging.replace("1.27", "1.28")),
        "Starts a rollout of web: image changes from nginx:1.27 to nginx:1.28. \
         Also changes strategy.rollingUpdate.maxSurge."
    );
    assert_eq!(
        effect(&surging.replace("replicas: 3", "replicas: 5")),
        "Scales web from 3 to 5. Also changes strategy.rollingUpdate.maxSurge."
    );
}

#[test]
fn a_fix_keeps_what_a_value_meant_or_is_not_offered() {
    let limited = format!("{WEB}        resources:\n          limits:\n            cpu: 1\n            memory: 1Gi\n");
    let cases = [
        ("cpu: 1", "cpu: 100 m", "thousandths", Some("cpu: 100m")),
        ("cpu: 1", "cpu: 2 cores", "in cores", Some("cpu: 2")),
        ("cpu: 1", "cpu: 1GB", "in cores", None),
        ("memory: 1Gi", "memory: 512 MiB", "sizes", Some("memory: 512Mi")),
        ("memory: 1Gi", "memory: 1,5GB", "sizes", None),
        ("memory: 1Gi", "memory: much", "sizes", None),
        ("replicas: 3", "replicas: ten", "in digits", None),
        ("replicas: 3", "replicas: '010'", "in digits", None),
        ("replicas: 3", "replicas: -1", "cannot be negative", None),
        ("maxSurge: 25%", "maxSurge: \"3\"", "no quotes", Some("maxSurge: 3")),
        ("maxSurge: 25%", "maxSurge: 30 %", "no quotes", Some("maxSurge: 30%")),
        ("maxSurge: 25%", "maxSurge: half", "no quotes", None),
        ("maxUnavailable: 25%", "maxUnavailable: 200%", "must not be greater than 100%", None),
        ("kind:", "Kind:", "Did you mean kind?", Some("kind:")),
        ("apiVersion:", "apiversion:", "Did you mean apiVersion?", Some("apiVersion:")),
        ("metadata:", "Metadata:", "Did you mean metadata?", Some("metadata:")),
        ("apiVersion:", "1 apiVersion:", "line numbers", None),
        ("name: web", "nmae: web", "Did you mean name?", Some("name: web")),
        ("metadata:\n  name: web", "metadata:name: weblabels:app: web", "lost its line breaks", None),
    ];
    for (right, wrong, advice, fixed) in cases {
        let text = limited.replacen(right, wrong, 1);
        let found = reviewed(&Session::default(), &text);
        let note = &found.first_error().unwrap().note;
        assert!(note.advice.to_string().contains(advice), "{wrong}: {}", note.advice);
        let mended = (!note.fix.is_empty()).then(|| note.applied_to(&text));
        assert_eq!(mended, fixed.map(|fixed| limited.replacen(right, fixed, 1)), "{wrong}");
    }
}

#[test]
fn a_comment_in_json_is_named_and_deleted() {
    let json = |first: &str, second: &str| {
        format!(
            "{{\n{first}  \"apiVersion\": \"v1\",{second}\n  \"kind\": \"ConfigMap\",\n  \
             \"metadata\": {{\"name\": \"a\"}},\n  \"data\": {{\"url\": \"a // b\"}}\n}}\n"
        )
    };
    assert_eq!(reviewed(&Session::default(), &json("", "")).findings, []);
    for text in [json("  // the version\n", ""), json("", " // the version"), json("", " /* the version */")] {
        let found = reviewed(&Session::default(), &text);
        let note = &found.first_error().unwrap().note;
        assert!(note.advice.to_string().contains("comments"), "{}", note.advice);
        assert_eq!(note.applied_to(&text), json("", ""));
    }
}

#[test]
fn a_key_written_twice_is_marked_once_in_the_editor_and_in_the_terminal() {
    let text = format!("{WEB}        ports:\n        - containerPort: 443\n");
    let advice = "spec.template.spec.containers[0].ports is written twice, so what line 23 gives it is lost.";
    let found = reviewed(&Session::default(), &text);
    let [finding] = &found.findings[..] else { panic!("{:?}", found.findings) };
    assert_eq!((finding.level, finding.note.line), (Level::Warning, 25));
    assert!(finding.note.advice.to_string().starts_with(advice));
    let reply = Session::default().exec(&format!("kubectl apply -f - <<EOF\n{text}EOF"));
    assert!(reply.status == 0 && reply.output.contains(&format!("hint: line 25: {advice}")), "{}", reply.output);
}

#[test]
fn the_notice_that_nothing_was_applied_goes_when_the_file_is_mended() {
    let mut playground = Playground::new(None);
    playground.session.desk.write("app.yaml", &WEB.replace("replicas", "replica"));
    playground.apply();
    playground.refresh_review();
    assert!(playground.notice.is_some());
    playground.session.desk.write("app.yaml", WEB);
    playground.refresh_review();
    assert_eq!(playground.notice, None);
}

#[test]
fn advice_is_the_same_for_every_kind_of_line_end() {
    for (right, wrong) in [("  replicas", "   replicas"), ("replicas", "replica"), ("  replicas", "\treplicas")] {
        let text = WEB.replace(right, wrong);
        for end in ["\r\n", "\r"] {
            let saved = text.replace('\n', end);
            let found = reviewed(&Session::default(), &saved);
            assert_eq!(found.findings, reviewed(&Session::default(), &text).findings, "{wrong} {end:?}");
            assert_eq!(found.first_error().unwrap().note.applied_to(&saved), WEB);
        }
    }
}

#[test]
fn full_width_characters_are_suspected_in_a_name_and_not_in_prose() {
    let text = WEB.replace("nginx:1.27", "nginx：1.27");
    assert_eq!(reviewed(&Session::default(), &text).findings[0].note.applied_to(&text), WEB);
    let noted = WEB.replacen("  name: web\n", "  name: web\n  annotations:\n    note: 网站：首页（１）\n", 1);
    assert_eq!(reviewed(&Session::default(), &noted).findings, []);
}
