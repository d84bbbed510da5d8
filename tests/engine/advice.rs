//! A refusal names its path, rule and value, and advice follows from those, whatever words the value holds.

use kubestep::api::Kind;
use kubestep::apiserver::{Cause, Rule, Strictness};
use kubestep::shell::File;
use kubestep::sim::World;
use kubestep::value::{Value, yaml};
use kubestep::workspace::review::review;

fn pod(container: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: Pod, metadata: {{name: a, namespace: default}}, spec: {{containers: [{container}]}}}}"
    )
}

fn cause(manifest: &str) -> (String, Rule, Value) {
    let refusal = World::default().api.post(Kind::Pod, &yaml::parse_one(manifest).unwrap(), Strictness::Strict);
    let Cause { path, rule, value, .. } = refusal.unwrap_err().causes.remove(0);
    (path, rule, value)
}

fn advice(manifest: &str) -> String {
    let found = review(&World::default(), &File { name: "a.yaml".into(), text: manifest.into() }, "default");
    found.first_error().unwrap().note.advice.to_string()
}

#[test]
fn a_cause_has_its_path_rule_and_value() {
    let policies = Rule::OneOf(["Always", "IfNotPresent", "Never"].map(String::from).into());
    let cases = [
        ("{name: a}", "image", Rule::Required, Value::Null),
        ("{name: a, image: b, imagePullPolicy: Often}", "imagePullPolicy", policies, "Often".into()),
        ("{name: a, image: b, env: [{name: A, value: 3}]}", "env[0].value", Rule::Schema, 3.into()),
        ("{name: a, image: b, resources: {limits: {a.b/c: 1x}}}", "resources.limits.a.b/c", Rule::Schema, "1x".into()),
    ];
    for (container, path, rule, value) in cases {
        assert_eq!(cause(&pod(container)), (format!("spec.containers[0].{path}"), rule, value));
    }
}

#[test]
fn a_value_that_reads_like_another_error_gets_its_own_advice() {
    assert_eq!(advice(&pod("{name: Check_updates, image: b}")), "Use only lower-case letters, digits and -.");
    let misleading = pod("{name: a, image: b, imagePullPolicy: 'x: supported values: y'}");
    assert_eq!(advice(&misleading), "Use one of Always, IfNotPresent, Never.");
}

#[test]
fn the_choices_of_a_custom_kind_may_hold_commas() {
    let definition = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: teas.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Tea, plural: teas}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, properties: {order: {type: string, enum: ['Earl Grey, hot', Green]}}}}
";
    let mut world = World::default();
    world.api.post(Kind::CustomResourceDefinition, &yaml::parse_one(definition).unwrap(), Strictness::Strict).unwrap();
    let text = "{apiVersion: example.com/v1, kind: Tea, metadata: {name: a}, order: Earl Grey hot}";
    let found = review(&world, &File { name: "a.yaml".into(), text: text.into() }, "default");
    assert_eq!(found.first_error().unwrap().note.advice.to_string(), "Write Earl Grey, hot here.");
}
