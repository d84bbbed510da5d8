//! The shell and its tools.

use crate::support::{run, session};
use kubestep::shell::{Session, complete};

const WEB: &str = "kubectl create deployment web --image=nginx --replicas=2; sim settle";

#[test]
fn the_shell_reads_what_tutorials_write() {
    let cases = [
        ("$ echo one # a comment\n# another\n$ echo 'a  b' \"c $NONE\"d \\\n e", "one\na  b c d e\n"),
        ("export A=$(echo 1 2); B=x; echo \"$A\" ${B}y `echo z`", "1 2 xy z\n"),
        ("false && echo no || echo yes; false; echo $?", "yes\n1\n"),
        ("cat <<EOF | sort -r > f\r\na\r\nb\r\nEOF\r\necho c >> f; tail -n +2 f", "a\nc\n"),
        ("cat absent 2>&1 | wc -l; cat absent 2>/dev/null; true", "1\n"),
        ("echo a-b | sed 's/\\(a\\)-/\\1+/' | grep -o 'a+b\\|x'", "a+b\n"),
        (
            r#"echo '{"l":[{"n":"a","v":1},{"n":"b","v":2}]}' | jq -c '.l[] | select(.v > 1) | {z: .n, v, s: "\(.v)!"}'"#,
            "{\"z\":\"b\",\"v\":2,\"s\":\"2!\"}\n",
        ),
    ];
    for (line, expected) in cases {
        assert_eq!(Session::default().exec(line).output, expected, "{line}");
    }
}

#[test]
fn what_is_not_simulated_says_so() {
    let mut session = session(WEB);
    for line in [
        "k get deploy web -o yaml | k apply --force -f -",
        "k get po --kubeconfig=a",
        "k get po --server-print=false",
        "k set subject rolebinding a",
        "k debug web -it --image=a",
    ] {
        let reply = session.exec(line);
        assert!(reply.status == 1 && reply.output.contains("not simulated"), "{line}: {}", reply.output);
    }
}

#[test]
fn curl_reaches_the_store_only_through_the_proxy() {
    let mut session = session(WEB);
    let url = "localhost:8001/apis/apps/v1/namespaces/default/deployments/web";
    assert_eq!(session.exec(&format!("curl {url}")).status, 7);
    run(
        &mut session,
        &format!(
            "kubectl proxy &\ncurl -X PATCH -H 'Content-Type: application/merge-patch+json' -d '{{\"spec\":{{\"replicas\":5}}}}' {url}/scale"
        ),
    );
    assert_eq!(run(&mut session, &format!("curl -s http://{url} | jq .spec.replicas")), "5\n");
    assert_eq!(run(&mut session, &format!("curl {url}x | jq .code")), "404\n");
    assert_eq!(session.exec("curl example.com").status, 6);
}

#[test]
fn a_watch_prints_each_change_until_the_cluster_settles() {
    let mut session = session("kubectl run a --image=nginx");
    assert_eq!(
        run(&mut session, "kubectl get pods -w --no-headers -o custom-columns=P:.status.phase | uniq"),
        "Pending\nRunning\n"
    );
}

#[test]
fn tab_completes_verbs_kinds_flags_and_live_names() {
    let session = session(&format!("{WEB}; alias kg='kubectl get'; mkdir app; touch app/web.yaml"));
    let cases = [
        ("kubec", "kubectl "),
        ("k rollout und", "k rollout undo "),
        ("k get deplo", "k get deployments "),
        ("k scale deploy/w", "k scale deploy/web "),
        ("k scale deploy web --rep", "k scale deploy web --replicas "),
        ("k set image deploy/web n", "k set image deploy/web nginx="),
        ("$ kubectl get deplo", "$ kubectl get deployments "),
        ("[root@master01 ~]# kubec", "[root@master01 ~]# kubectl "),
        ("k get pods --namespace=kube-s", "k get pods --namespace=kube-system "),
        ("k config use-", "k config use-context "),
        ("k config use-context k", "k config use-context kubestep "),
        ("for n in 1; do watch k get deplo", "for n in 1; do watch k get deployments "),
        ("kg deploy w", "kg deploy web "),
        ("k apply -f ap", "k apply -f app/"),
        ("cat app/w", "cat app/web.yaml "),
        ("sim pause repl", "sim pause replicaset "),
    ];
    for (typed, completed) in cases {
        assert_eq!(complete(&session, typed).line, completed);
    }
    assert_eq!(complete(&session, "k delete pod ").choices.len(), 2);
}

#[test]
fn an_input_over_a_limit_changes_nothing() {
    let mut session = Session::default();
    session.desk.write(
        "big.yaml",
        &format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\n---\na: {}", "[".repeat(200)),
    );
    assert!(session.exec("kubectl apply -f big.yaml").output.contains("100 levels of nesting"));
    assert_eq!(session.sim.end(), 0);
}
