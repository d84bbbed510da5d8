//! What the editor says about a file, and its fixes.

use crate::support::session;
use kubestep::shell::{File, Session};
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
    ];
    let old =
        WEB.replace("apps/v1", "extensions/v1beta1").replace("  selector:\n    matchLabels:\n      app: web\n", "");
    let texts = mistakes.iter().map(|(right, wrong, line)| (WEB.replacen(right, wrong, 1), *line)).chain([(old, 1)]);
    for (text, line) in texts {
        let found = reviewed(&Session::default(), &text);
        let note = &found.first_error().unwrap_or_else(|| panic!("no error in\n{text}")).note;
        assert_eq!(note.line, line, "{}\n{text}", note.advice);
        let edit = |(number, line): (usize, &str)| {
            note.fix.iter().find(|fix| fix.0 == number).map_or(Some(line.into()), |fix| fix.1.clone())
        };
        let mended = (1..).zip(text.lines()).filter_map(edit).collect::<Vec<String>>().join("\n");
        assert_eq!(reviewed(&Session::default(), &mended).first_error(), None, "{}\n{mended}", note.advice);
    }
}

#[test]
fn fields_and_kinds_with_no_effect_are_marked() {
    let text = format!(
        "{WEB}        livenessProbe:\n          tcpSocket: {{port: 80}}\n---\napiVersion: v1\nkind: LimitRange\nmetadata: {{name: a}}"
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
