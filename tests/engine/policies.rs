//! What no recording can show of autoscalers, time zones, preemption and ownership.

use crate::support::{all, headlines, run, session, workload};
use kubestep::api::{Kind, conditions};
use kubestep::shell::Session;

const REQUESTS: &str = "resources: {requests: {cpu: 100m, memory: 100Mi}},";
const HALF_THE_CPU: &str =
    "{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}";

fn autoscaler(target: &str, fields: &str) -> String {
    format!(
        "kubectl apply -f - <<'EOF'\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {{name: auto}}\n\
         spec: {{{fields} maxReplicas: 50, scaleTargetRef: {target}}}\nEOF\n"
    )
}

/// A Deployment that has run for a minute, and a new autoscaler with these fields.
fn scaled(replicas: i64, pod: &str, fields: &str) -> Session {
    let web = workload("Deployment", &format!("replicas: {replicas},"), pod, REQUESTS);
    session(
        &(web
            + "sim wait 1m\n"
            + autoscaler("{apiVersion: apps/v1, kind: Deployment, name: deployment}", fields).as_str()),
    )
}

fn size_after(session: &mut Session, line: &str) -> i64 {
    run(session, line);
    all(session, Kind::Deployment)[0].replicas()
}

fn reason(session: &Session, condition: &str) -> String {
    conditions::get(&all(session, Kind::HorizontalPodAutoscaler)[0], condition).str_at("reason").into()
}

#[test]
fn idle_pods_read_nothing_and_go_after_five_minutes() {
    let mut session = scaled(3, "", &format!("metrics: [{HALF_THE_CPU}],"));
    assert!(run(&mut session, "sim wait 20s; kubectl get hpa").contains("cpu: 0%/50%"));
    assert_eq!(reason(&session, "AbleToScale"), "ScaleDownStabilized");
    assert_eq!(size_after(&mut session, "sim wait 5m"), 1);
    assert_eq!(reason(&session, "ScalingLimited"), "TooFewReplicas");
}

#[test]
fn a_sidecar_with_no_request_stops_scaling_and_an_init_container_does_not_count() {
    let metrics = format!("metrics: [{HALF_THE_CPU}],");
    let mut session = scaled(2, "initContainers: [{name: logs, image: a, restartPolicy: Always}],", &metrics);
    assert_eq!(size_after(&mut session, "sim load deployment 200m; sim wait 1m"), 2);
    let events = run(&mut session, "kubectl get events --field-selector type=Warning");
    assert!(
        events.contains("failed to get cpu utilization: missing request for cpu in container logs of Pod"),
        "{events}"
    );

    let mut session =
        scaled(2, "initContainers: [{name: first, image: a, resources: {requests: {cpu: 1}}}],", &metrics);
    assert_eq!(size_after(&mut session, "sim load deployment 200m; sim wait 2m"), 4);
}

#[test]
fn the_largest_proposal_wins_and_an_unknown_metric_forbids_only_shrinking() {
    let memory = "{type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 100Mi}}}";
    let hits = "{type: Pods, pods: {metric: {name: hits}, target: {type: AverageValue, averageValue: 1k}}}";
    let mut session = scaled(2, "", &format!("metrics: [{HALF_THE_CPU}, {memory}, {hits}],"));
    assert_eq!(size_after(&mut session, "sim load deployment 150m; sim load deployment 400Mi; sim wait 2m"), 4);
    assert!(run(&mut session, "kubectl describe hpa").contains("New size: 4; reason: memory resource above target"));
    assert_eq!(size_after(&mut session, "sim load deployment off; sim wait 10m"), 4);
    assert_eq!(reason(&session, "ScalingActive"), "FailedGetPodsMetric");
}

#[test]
fn policies_set_the_pace_in_both_directions() {
    let up = "scaleUp: {policies: [{type: Pods, value: 2, periodSeconds: 60}]}";
    let down = "scaleDown: {stabilizationWindowSeconds: 0, selectPolicy: Min, \
                policies: [{type: Percent, value: 10, periodSeconds: 60}, {type: Pods, value: 4, periodSeconds: 60}]}";
    let mut session = scaled(10, "", &format!("metrics: [{HALF_THE_CPU}], behavior: {{{up}, {down}}},"));
    assert_eq!(size_after(&mut session, "sim load deployment 2; sim wait 70s"), 12);
    assert_eq!(reason(&session, "ScalingLimited"), "ScaleUpLimit");
    assert_eq!(size_after(&mut session, "sim wait 1m"), 14);
    run(&mut session, "sim load deployment 700m; sim wait 2m");
    // A tenth of 14 rounds up to 2.
    assert_eq!(size_after(&mut session, "sim load deployment off; sim wait 20s"), 12);
    assert_eq!(reason(&session, "ScalingLimited"), "ScaleDownLimit");
    let disable = r#"kubectl patch hpa auto -p '{"spec":{"behavior":{"scaleDown":{"selectPolicy":"Disabled"}}}}'"#;
    assert_eq!(size_after(&mut session, &format!("{disable}; sim wait 10m")), 12);
}

#[test]
fn a_custom_kind_is_scaled_through_its_subresource() {
    let objects = "kubectl apply -f - <<'EOF'
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: sites.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Site, plural: sites}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources:
      scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .spec.pods}
EOF
kubectl apply -f - <<'EOF'
apiVersion: example.com/v1
kind: Site
metadata: {name: shop}
spec: {size: 2}
EOF
";
    let site =
        autoscaler("{apiVersion: example.com/v1, kind: Site, name: shop}", &format!("metrics: [{HALF_THE_CPU}],"));
    let mut session =
        session(&(workload("Deployment", "replicas: 2,", "", REQUESTS) + objects + site.as_str() + "sim wait 1m"));
    assert_eq!(reason(&session, "ScalingActive"), "InvalidSelector");
    run(&mut session, r#"kubectl patch site shop --type=merge -p '{"spec":{"pods":"app=deployment"}}'"#);
    assert_eq!(
        run(&mut session, "sim load site/shop 150m; sim wait 20s; kubectl get site shop -o jsonpath={.spec.size}"),
        "3"
    );
}

#[test]
fn a_cronjob_runs_by_the_clocks_of_its_zone() {
    let create = r#"kubectl create cronjob tick --image=a --schedule='0 9 * * *'; kubectl patch cj tick -p '{"spec":{"timeZone":"Asia/Shanghai"}}'"#;
    let mut session = session(&format!("{create}; sim wait 59m"));
    assert!(all(&session, Kind::Job).is_empty());
    run(&mut session, "sim wait 2m");
    let scheduled = "batch.kubernetes.io/cronjob-scheduled-timestamp";
    assert_eq!(all(&session, Kind::Job)[0].annotation(scheduled), "2026-01-01T09:00:00+08:00");
}

#[test]
fn preemption_explains_itself_and_spares_what_a_budget_protects() {
    let pod = |name: &str, class: &str| {
        let spec = format!(
            r#"{{"priorityClassName":"{class}","containers":[{{"name":"a","image":"a","resources":{{"requests":{{"cpu":3}}}}}}]}}"#
        );
        format!("kubectl run {name} --image=a --overrides='{{\"spec\":{spec}}}'; sim settle\n")
    };
    let classes =
        "sim nodes 2; kubectl create priorityclass low --value=1; kubectl create priorityclass high --value=9\n";
    let budget = "kubectl create pdb keep --selector=run=young --min-available=1; sim settle\n";
    let session =
        session(&[classes, &pod("old", "low"), &pod("young", "low"), budget, &pod("urgent", "high")].concat());
    let story = headlines(&session).join("\n");
    assert!(story.contains("Preempted old, of priority 1, to make room for urgent on node-1."), "{story}");
}

#[test]
fn the_first_rules_ignore_policies() {
    let label = "kubectl label namespace default pod-security.kubernetes.io/enforce=restricted";
    assert_eq!(all(&session(&format!("sim rules 1; {label}; kubectl run a --image=a")), Kind::Pod).len(), 1);
}

/// What a reconciler of Secrets explains when it runs `body` beside a Job with a running pod.
fn after_script(body: &str) -> (Session, String) {
    let script = format!("fn setup() {{ #{{ reconciles: \"Secret\" }} }}\nfn reconcile(key) {{ {body}; done() }}");
    let mut session = session(&format!(
        "sim image a forever; kubectl create job work --image=a; kubectl create secret generic go; sim settle\n\
         cat > op.rhai <<'EOF'\n{script}\nEOF\nsim operator run op.rhai"
    ));
    let story = run(&mut session, "sim step");
    run(&mut session, "sim wait 1m");
    (session, story)
}

#[test]
fn an_object_has_one_controller_and_a_deleted_job_leaves_its_pods() {
    let (_, story) = after_script(
        r#"try { set_owner(list("Pod")[0], get("Secret", key)) } catch (error) { log(error.reason + ": " + error.message) }"#,
    );
    assert!(
        story.contains("AlreadyOwned: Object default/work-") && story.contains("by another Job controller work"),
        "{story}"
    );
    let (session, story) = after_script(r#"delete(get("Job", "work"))"#);
    assert!(all(&session, Kind::Pod)[0].is_orphan() && story.contains("leaves a Job's pods behind"), "{story}");
    let (session, _) = after_script(r#"delete(get("Job", "work"), "Background")"#);
    assert!(all(&session, Kind::Pod).is_empty());
}
