//! Claims that wait for a pod, where no recording can show them: the recorded cluster provisions nothing.

use crate::support::{run, session, workload};

const CLAIMS: &str = "replicas: 2, podManagementPolicy: Parallel, volumeClaimTemplates: [{metadata: {name: data}, \
    spec: {storageClassName: late, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],";

fn create(manifest: &str) -> String {
    format!("kubectl create -f - <<'EOF'\n{manifest}\nEOF\n")
}

fn waiting_class(provisioner: &str) -> String {
    create(&format!(
        "apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {{name: late}}\n\
         provisioner: {provisioner}\nvolumeBindingMode: WaitForFirstConsumer"
    ))
}

fn local_volume(node: &str) -> String {
    let term = format!("{{matchExpressions: [{{key: kubernetes.io/hostname, operator: In, values: [{node}]}}]}}");
    create(&format!(
        "apiVersion: v1\nkind: PersistentVolume\nmetadata: {{name: on-{node}}}\n\
         spec: {{storageClassName: late, capacity: {{storage: 1Gi}}, accessModes: [ReadWriteOnce], local: {{path: /d}}, \
         nodeAffinity: {{required: {{nodeSelectorTerms: [{term}]}}}}}}"
    ))
}

#[test]
fn a_class_that_waits_provisions_only_once_a_pod_is_scheduled() {
    let set = workload("StatefulSet", CLAIMS, "", "");
    let mut session = session(&format!("sim pause scheduler\n{}{set}sim settle", waiting_class("example.com/disks")));
    let phases = "kubectl get pvc -o jsonpath='{.items[*].status.phase}'";
    assert_eq!(run(&mut session, phases), "Pending Pending");
    run(&mut session, "sim resume scheduler; kubectl rollout status sts/statefulset");
    assert_eq!(run(&mut session, phases), "Bound Bound");
}

#[test]
fn two_pods_never_count_on_one_local_volume_and_a_new_one_lets_the_second_start() {
    let (class, set) = (waiting_class("kubernetes.io/no-provisioner"), workload("StatefulSet", CLAIMS, "", ""));
    let mut session = session(&format!("{class}{}{set}sim settle", local_volume("node-2")));
    let nodes = "kubectl get pods -o jsonpath='{range .items[*]}[{.spec.nodeName}]{end}'";
    assert_eq!(run(&mut session, nodes), "[node-2][]");
    let why = run(&mut session, "sim why pod/statefulset-1");
    assert!(why.contains("no free volume that suits claim data-statefulset-1"), "{why}");
    run(&mut session, &format!("{}sim settle", local_volume("node-3")));
    assert_eq!(run(&mut session, nodes), "[node-2][node-3]");
    run(&mut session, "kubectl delete pods --all; kubectl rollout status sts/statefulset");
    assert_eq!(run(&mut session, nodes), "[node-2][node-3]");
}
