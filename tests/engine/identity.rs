//! Nothing is taken for something else: neither a name with the same digest, nor an earlier answer.

use crate::support::{all, run, session, workload};
use kubestep::api::{Key, Kind};
use kubestep::apiserver::Group;
use kubestep::shell::Session;

const TWINS: [&str; 2] = ["settings-for-web", "t9nzeaaa1veh6whe"];

#[test]
fn two_names_with_one_digest_are_two_objects() {
    let [first, second] = TWINS.map(|name| Key::new(Kind::ConfigMap, "default", name));
    assert_eq!(first.digest, second.digest, "the test needs names that collide");
    assert_ne!(first, second);
    let mut session = Session::default();
    for name in TWINS {
        run(&mut session, &format!("kubectl create configmap {name} --from-literal=own={name}"));
    }
    let own = |name: &str| format!("kubectl get configmap {name} -o jsonpath='{{.data.own}}'");
    assert_eq!(TWINS.map(|name| run(&mut session, &own(name))), TWINS);
    run(&mut session, &format!("kubectl delete configmap {}", TWINS[0]));
    assert_eq!(run(&mut session, &own(TWINS[1])), TWINS[1]);
    assert_eq!(session.exec(&own(TWINS[0])).status, 1);
}

#[test]
fn two_keys_with_one_digest_have_their_own_place_in_a_queue() {
    use kubestep::api::Time;
    use kubestep::runtime::{Item, Trigger, Urgency, WorkQueue};
    let keys = TWINS.map(|name| Key::new(Kind::ConfigMap, "default", name));
    let mut queue = WorkQueue::default();
    for (place, key) in (0..).zip(keys.clone()) {
        let turn = (0, place);
        queue.insert(
            turn,
            Item { key, wake: Trigger::Timer, merged: 0, turn, due: Time::START, patience: Urgency::Soon },
        );
    }
    assert_eq!(queue.remove(&keys[0]).unwrap().key, keys[0]);
    assert_eq!(queue.iter().map(|item| &item.key).collect::<Vec<_>>(), [&keys[1]]);
}

#[test]
fn a_key_finds_whatever_has_its_name_now_and_nothing_else_of_its_birth() {
    let mut session = session("kubectl create configmap first");
    let key = all(&session, Kind::ConfigMap).iter().find(|it| it.name() == "first").unwrap().key().clone();
    let born = |session: &Session| session.sim.world().store().get(&key).map(|it| it.born());
    let first_birth = born(&session).unwrap();
    session.sim.seek(0);
    run(&mut session, "kubectl create configmap second");
    assert!(all(&session, Kind::ConfigMap).iter().any(|it| it.born() == first_birth));
    assert_eq!(born(&session), None);
    run(&mut session, "kubectl create configmap first");
    assert_eq!(born(&session), Some(first_birth + 1));
}

#[test]
fn a_kubelet_has_one_turn_for_a_name_however_often_its_pod_is_replaced() {
    let create = r#"kubectl run web --image=nginx --overrides='{"spec":{"nodeName":"node-1"}}'"#;
    let mut session = session(&format!("sim pause kubelet; {create}"));
    for _ in 0..3 {
        run(&mut session, &format!("kubectl delete pod web --force --grace-period=0; {create}"));
        let (queue, pod) = (&session.sim.world().worker("kubelet").unwrap().queue, &all(&session, Kind::Pod)[0]);
        assert_eq!(queue.len(), 1);
        for key in [pod.key(), &Key::new(Kind::Pod, "default", "web")] {
            assert_eq!(queue.get(key).unwrap().turn.1, pod.born());
        }
    }
}

#[test]
fn a_probes_first_run_finds_what_has_changed_since_the_start() {
    let probe = "readinessProbe: {httpGet: {path: /, port: 80}, initialDelaySeconds: 20}";
    let pod = format!(
        "{{apiVersion: v1, kind: Pod, metadata: {{name: web}}, spec: {{containers: [{{name: web, image: nginx, {probe}}}]}}}}"
    );
    for (meddling, ready) in [("true", "true"), ("rm /usr/share/nginx/html/index.html", "false")] {
        let mut session = session(&format!("echo '{pod}' | kubectl create -f -; sim wait 10s"));
        run(&mut session, &format!("kubectl exec web -- {meddling}; sim wait 15s"));
        assert_eq!(run(&mut session, "kubectl get pod web -o jsonpath='{.status.containerStatuses[0].ready}'"), ready);
        assert_eq!(run(&mut session, "kubectl logs web").matches("kube-probe").count(), 1, "after {meddling}");
    }
}

#[test]
fn a_pod_is_admitted_with_its_service_account_as_that_is_now() {
    let mut session = session("kubectl create deployment web --image=app:1; sim settle");
    let change = r#"{"automountServiceAccountToken":false,"imagePullSecrets":[{"name":"registry"}]}"#;
    run(&mut session, &format!("kubectl patch serviceaccount default -p '{change}'"));
    run(&mut session, "kubectl scale deployment web --replicas=2; sim settle");
    let mut pods = all(&session, Kind::Pod);
    pods.sort_by_key(|pod| pod.born());
    let given: Vec<_> = pods.iter().map(|pod| (pod.has("spec.volumes"), pod.has("spec.imagePullSecrets"))).collect();
    assert_eq!(given, [(true, false), (false, true)]);
}

#[test]
fn a_tally_vouches_for_an_owners_pods_only_while_each_has_the_labels_of_its_template() {
    let vouches = |session: &Session| {
        let set = &all(session, Kind::ReplicaSet)[0];
        session.sim.world().store().tally(Group::OwnedBy(set.uid())).are_all_as_made_by(set)
    };
    let mut session = session(&(workload("ReplicaSet", "replicas: 3,", "", "") + "sim settle"));
    for pod in all(&session, Kind::Pod) {
        assert!(vouches(&session));
        run(&mut session, &format!("kubectl label pod {} extra=1", pod.name()));
        assert!(!vouches(&session));
        run(&mut session, &format!("kubectl label pod {} extra-", pod.name()));
    }
    run(&mut session, r#"kubectl patch rs replicaset -p '{"spec":{"template":{"metadata":{"labels":{"new":"1"}}}}}'"#);
    assert!(!vouches(&session));
}
