//! The parts of kubectl, the REST API and etcdctl whose output no recording can hold.

use crate::support::{run, session};
use kubestep::shell::Session;
use kubestep::value::{Value, base64, json};

const WEB: &str = "kubectl create deployment web --image=nginx:1.27 --replicas=2; sim settle";

#[track_caller]
fn fail(session: &mut Session, line: &str) -> String {
    let reply = session.exec(line);
    assert_ne!(reply.status, 0, "{line}\n{}", reply.output);
    reply.output
}

fn first_line_as_json(output: &str) -> Value {
    json::parse(output.lines().next().unwrap()).unwrap()
}

fn managers(session: &mut Session, what: &str) -> String {
    run(
        session,
        &format!("kubectl get {what} -o jsonpath='{{range ..managedFields[*]}}{{.manager}}/{{.subresource}} {{end}}'"),
    )
}

#[test]
fn nothing_that_the_real_kubectl_has_is_called_unknown() {
    let table = std::fs::read_to_string("src/kubectl/verbs/real.txt").unwrap();
    let (rows, mut refused) = (table.lines().map(|line| line.split_once(':').unwrap()), 0);
    let (global, mut session) = (rows.clone().next().unwrap().1, Session::default());
    for (command, flags) in rows.skip(1) {
        for flag in flags.split_whitespace().chain(global.split_whitespace()) {
            let (long, short) = flag.split_once(',').map_or((flag, None), |(long, short)| (long, Some(short)));
            for spelled in short.map(|short| format!("-{short}=1")).into_iter().chain([format!("--{long}=1")]) {
                let output = session.exec(&format!("kubectl {command} {spelled} --help")).output;
                assert!(!output.starts_with("error: unknown"), "kubectl {command} {spelled}\n{output}");
                refused += usize::from(output.contains("is not simulated"));
            }
        }
    }
    assert!(refused > 1000);
    assert!(fail(&mut session, "kubectl --as ann get pods").starts_with("error: --as is not simulated\n"));
    assert!(
        fail(&mut session, "kubectl auth can-i get pods").starts_with("error: kubectl auth can-i is not simulated\n")
    );
    assert!(fail(&mut session, "kubectl apply set-last-applied").contains("set-last-applied is not simulated"));
}

#[test]
fn verbosity_six_prints_the_requests() {
    let mut session = session(WEB);
    let mut requests = |line: &str| {
        let output = session.exec(&format!("kubectl {line} -v=6")).output;
        let request = |line: &str| Some(line.split_once("verb=")?.1.split_once(" milli")?.0.replace('"', ""));
        output.lines().filter_map(request).map(|it| it.replace("url=https://127.0.0.1:6443", "")).collect::<Vec<_>>()
    };
    let web = "/apis/apps/v1/namespaces/default/deployments/web";
    assert_eq!(
        requests("get pods -A -l a=b --field-selector status.phase=Running"),
        ["GET /api/v1/pods?fieldSelector=status.phase%3DRunning&labelSelector=a%3Db&limit=500 status=200 OK"]
    );
    assert_eq!(requests("get pod x"), ["GET /api/v1/namespaces/default/pods/x status=404 Not Found"]);
    assert_eq!(
        requests("scale deploy web --replicas=3"),
        [format!("GET {web} status=200 OK"), format!("PATCH {web}/scale status=200 OK")]
    );
    assert_eq!(requests("label deploy web a=b")[1], format!("PATCH {web}?fieldManager=kubectl-label status=200 OK"));
    assert_eq!(
        requests("create ns default --dry-run=server"),
        ["POST /api/v1/namespaces?dryRun=All&fieldManager=kubectl-create&fieldValidation=Strict status=409 Conflict"]
    );
    assert_eq!(
        requests("run p --image=nginx"),
        ["POST /api/v1/namespaces/default/pods?fieldManager=kubectl-run status=201 Created"]
    );
    assert!(requests("run q --image=nginx --dry-run=client").is_empty());
    assert_eq!(requests("delete deploy web"), [format!("DELETE {web} status=200 OK")]);
}

#[test]
fn what_controllers_wrote_has_managers_too() {
    let mut session = session(WEB);
    assert_eq!(managers(&mut session, "rs"), "kube-controller-manager/ kube-controller-manager/status ");
    assert_eq!(managers(&mut session, "pods"), "kube-controller-manager/ kubelet/status ".repeat(2));
    run(&mut session, "kubectl get deploy web -o json | grep -v -e resourceVersion > web.json");
    assert!(!run(&mut session, "cat web.json").contains("managedFields"));
    run(&mut session, "kubectl autoscale deploy web --min=4 --max=5; sim wait 30s");
    let refusal = fail(&mut session, "kubectl apply --server-side -f web.json");
    assert!(refusal.contains(r#"conflict with "kube-controller-manager" with subresource "scale""#), "{refusal}");
}

#[test]
fn an_object_that_is_made_again_has_no_managers_from_before() {
    let mut session = session("kubectl create cm a; kubectl label cm a x=y; kubectl delete cm a");
    run(&mut session, "kubectl create cm a --from-literal=k=v --field-manager=me");
    assert_eq!(managers(&mut session, "cm a"), "me/ ");
}

#[test]
fn the_rest_api_applies_and_names_what_it_lacks() {
    let mut session = session("kubectl proxy");
    let url = "localhost:8001/api/v1/namespaces/default/configmaps";
    let mut apply = |query: &str, value: &str| {
        let header = "Content-Type: application/apply-patch+yaml";
        run(&mut session, &format!("curl -s -X PATCH -H '{header}' -d 'data: {{k: {value}}}' '{url}/a?{query}'"))
    };
    assert!(apply("", "one").contains("fieldManager: Required value"));
    assert!(apply("fieldManager=a", "one").contains(r#""manager": "a""#));
    assert!(apply("fieldManager=b", "two").contains(r#"conflict with \"a\": .data.k"#));
    assert!(apply("fieldManager=b&force=true&dryRun=All", "two").contains(r#""k": "two""#));
    assert_eq!(run(&mut session, "kubectl get cm a -o jsonpath={.data.k}"), "one");
    assert!(run(&mut session, &format!("curl -s '{url}?watch=true'")).contains("not simulated"));
    let hint = "hint: In Kubernetes 1.34 the apiVersion of Ingress is networking.k8s.io/v1.\n";
    assert!(
        run(&mut session, "curl -s localhost:8001/apis/extensions/v1beta1/namespaces/default/ingresses")
            .ends_with(hint)
    );
    assert!(fail(&mut session, "kubectl get --raw /apis/networking.k8s.io/v1beta1/ingresses").ends_with(hint));
    assert!(fail(&mut session, "kubectl get ingresses.extensions").ends_with(hint));
}

#[test]
fn etcdctl_prints_json_with_base64_and_counts_writes() {
    let mut session = session("kubectl create cm a; kubectl create cm b; kubectl label cm a x=y");
    let all =
        first_line_as_json(&run(&mut session, "etcdctl get /registry/configmaps/default --prefix --limit=1 -w json"));
    let entry = &all.items_at("kvs")[0];
    let decoded = |field| String::from_utf8(base64::decode(entry.str_at(field)).unwrap()).unwrap();
    assert_eq!(decoded("key"), "/registry/configmaps/default/a");
    assert_eq!(json::parse(&decoded("value")).unwrap().str_at("metadata.labels.x"), "y");
    assert_eq!((entry.int_at("version"), entry.int_at("mod_revision") - entry.int_at("create_revision")), (2, 2));
    assert_eq!((all.int_at("count"), all.bool_at("more")), (3, true));
    assert_eq!(all.at("header.revision"), entry.get("mod_revision"));
    assert!(!first_line_as_json(&run(&mut session, "etcdctl get /none -w json")).has("kvs"));
}

#[test]
fn a_token_holds_the_claims_of_its_account() {
    let token = run(&mut Session::default(), "kubectl create token default --audience=shop --duration=2h");
    let part = token.split('.').nth(1).unwrap().replace('-', "+").replace('_', "/");
    let bytes = base64::decode(&format!("{part}{}", "=".repeat((4 - part.len() % 4) % 4))).unwrap();
    let claims = json::parse(std::str::from_utf8(&bytes).unwrap()).unwrap();
    assert_eq!(claims.str_at("sub"), "system:serviceaccount:default:default");
    assert_eq!((claims.int_at("exp") - claims.int_at("iat"), claims.get("aud").holds("shop")), (7200, true));
}

#[test]
fn a_field_selector_finds_the_events_that_a_search_of_all_finds() {
    let mut session = session(&format!("{WEB}; kubectl run bad --image=nginx:1.161 -n kube-system; sim settle"));
    let all = json::parse(&run(&mut session, "kubectl get events -A -o json")).unwrap();
    for (path, value) in [
        ("reason", "Scheduled"),
        ("type", "Warning"),
        ("reportingComponent", "kubelet"),
        ("involvedObject.kind", "ReplicaSet"),
        ("involvedObject.name", "bad"),
        ("involvedObject.apiVersion", "apps/v1"),
        ("metadata.namespace", "kube-system"),
        ("metadata.name", all.items_at("items")[0].str_at("metadata.name")),
    ] {
        for (operator, is_equal) in [("=", true), ("!=", false)] {
            let line = format!("kubectl get events -A -o json --field-selector '{path}{operator}{value}'");
            let wanted = Value::list(all.items_at("items").iter().filter(|it| (it.str_at(path) == value) == is_equal));
            assert!(!wanted.is_zero(), "{line}");
            assert_eq!(json::parse(&run(&mut session, &line)).unwrap().get("items"), &wanted, "{line}");
        }
    }
}

#[test]
fn runaway_templates_and_kustomizations_are_stopped() {
    let mut session = session("kubectl create cm a --from-literal=k=v");
    let doubling = format!("{{{{$a := .kind}}}}{}", "{{$a = print $a $a}}".repeat(60));
    for (template, why) in [
        (r#"{{define "a"}}{{template "a" .}}{{end}}{{template "a" .}}"#.to_string(), "maximum template depth"),
        (doubling, "limit on work"),
        (format!("{}{}", "{{range $}}".repeat(40), "{{end}}".repeat(40)), "limit on work"),
        (format!("{{{{{}}}}}", "(".repeat(5000)), "nests more than"),
        (r#"{{printf "%99999999d" 1}}"#.into(), "limit on length"),
    ] {
        assert!(fail(&mut session, &format!("kubectl get cm a -o go-template='{template}'")).contains(why), "{why}");
    }
    let template = r#"{{range $k, $v := .data}}{{- if eq $k "é" | not -}}{{printf "%-3s" (index $ `kind`)}}{{else}}{{end}}{{end}}"#;
    for (end, _) in template.char_indices() {
        assert!(session.exec(&format!("kubectl get cm a -o go-template='{}'", &template[..end])).status <= 1);
    }
    session.desk.write("loop/kustomization.yaml", "resources: [.]");
    assert!(fail(&mut session, "kubectl kustomize loop").contains("cycle detected"));
    session.desk.write("odd/kustomization.yaml", "replacements: []");
    assert!(fail(&mut session, "kubectl apply -k odd").contains("replacements in a kustomization is not simulated"));
}

#[test]
fn files_with_a_byte_order_mark_and_crlf_make_the_same_objects() {
    let built = |mark: &str, line_end: &str| {
        let mut session = Session::default();
        let files =
            [("kustomization.yaml", "configMapGenerator:\n- name: a\n  envs: [a.env]\n"), ("a.env", "A=1\nB=2\n")];
        files
            .iter()
            .for_each(|(name, text)| session.desk.write(name, &format!("{mark}{}", text.replace('\n', line_end))));
        run(&mut session, "kubectl kustomize")
    };
    assert_eq!(built("\u{feff}", "\r\n"), built("", "\n"));
}

#[test]
fn under_the_first_rules_what_was_refused_still_is() {
    let mut session = session("sim rules 1");
    run(&mut session, "kubectl create cm a --dry-run=client -o yaml > a.yaml; kubectl apply --server-side -f a.yaml");
    let revision = session.sim.world().api.revision();
    for line in ["create role a --verb=get --resource=pods", "label cm a x=y -v=6", "apply --server-side -f a.yaml"] {
        assert!(fail(&mut session, &format!("kubectl {line}")).contains("earlier version"), "{line}");
    }
    assert_eq!(session.sim.world().api.revision(), revision);
}

#[test]
fn minikube_names_an_address_at_which_a_service_answers() {
    let mut session =
        session(&format!("minikube start; {WEB}; kubectl expose deploy web --port=80 --type=NodePort; sim settle"));
    let port = "$(kubectl get svc web -o go-template='{{(index .spec.ports 0).nodePort}}')";
    for url in [format!("http://$(minikube ip):{port}"), "$(minikube service web --url)".into()] {
        assert!(run(&mut session, &format!("curl -s {url}")).contains("nginx"), "{url}");
    }
    assert!(fail(&mut session, "minikube service kubernetes --url").contains("has no node port"));
    assert!(fail(&mut session, "minikube dashboard").contains("not simulated"));
}

#[test]
fn top_shares_the_load_among_pods_and_adds_it_up_by_node() {
    let mut session = session(WEB);
    assert!(fail(&mut session, "kubectl top pods").contains("metrics not available yet"));
    run(&mut session, "kubectl run idle --image=nginx; sim load web 800m; sim wait 1m");
    let mut column = |what: &str, at: usize| {
        let rows = run(&mut session, &format!("kubectl top {what} --no-headers | cat"));
        let cells =
            rows.lines().filter(|row| !row.starts_with("hint")).filter_map(|row| row.split_whitespace().nth(at));
        cells.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(column("pods", 1), "0m 400m 400m");
    assert_eq!(column("pod -l app=web --containers", 1), "nginx nginx");
    assert_eq!(
        column("pods --sort-by=cpu --sum", 0).split(' ').skip(2).collect::<Vec<_>>(),
        ["idle", "________", "800m"]
    );
    assert_eq!(column("nodes --sort-by=cpu", 2), "10% 10% 0%");
}
