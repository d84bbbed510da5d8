//! What a new pod is asked and given: the limits on pods, its account, its priority and its tolerations.

use super::priority;
use crate::api::node::{NOT_READY, UNREACHABLE, is_tolerated};
use crate::api::{Key, Kind, Object, pod};
use crate::apiserver::{ApiError, ApiResult, ApiServer, defaults, names};
use crate::map;
use crate::value::text::hash;
use crate::value::{Memo, Text, Value, json};

/// Pods that fit on no node. It stops a huge `replicas` long before memory runs out.
const WAITING_POD_LIMIT: i64 = 5_000;

const TOKEN_PATH: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

const TOKEN_VOLUME: &str = r#"{"defaultMode":420,"sources":[
    {"serviceAccountToken":{"expirationSeconds":3607,"path":"token"}},
    {"configMap":{"name":"kube-root-ca.crt","items":[{"key":"ca.crt","path":"ca.crt"}]}},
    {"downwardAPI":{"items":[{"path":"namespace","fieldRef":{"apiVersion":"v1","fieldPath":"metadata.namespace"}}]}}]}"#;

thread_local! {
    /// Every pod shares it.
    static TOKEN_SOURCES: Value = json::parse(TOKEN_VOLUME).expect("valid JSON");
    /// The pods of one template come out the same, and so keep one spec in memory.
    static COMPLETED_SPEC: Memo<Request, Value> = const { Memo::of(completed_spec) };
}

/// All that the rest of a pod's spec follows from.
#[derive(PartialEq)]
struct Request {
    /// The pod's name, or the prefix that it will be made from.
    name: Text,
    spec: Value,
    account: Object,
    /// Its priority, and its policy on preemption.
    grant: (i64, Text),
}

fn completed_spec(Request { name, spec, account, grant: (priority, policy) }: &Request) -> Value {
    let mut spec = spec.clone();
    spec.set("priority", *priority);
    spec.fill("preemptionPolicy", policy);
    use_account(name, &mut spec, account);
    for taint in [NOT_READY, UNREACHABLE] {
        if !is_tolerated(&spec, &map! {"key": taint, "effect": "NoExecute"}) {
            let for_five_minutes =
                map! {"key": taint, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300};
            spec.slot("tolerations").items_mut().push(for_five_minutes);
        }
    }
    spec.share();
    spec
}

fn use_account(pod_name: &str, spec: &mut Value, account: &Object) {
    spec.set("serviceAccountName", account.name());
    spec.set("serviceAccount", account.name());
    spec.fill("imagePullSecrets", account.get("imagePullSecrets"));
    let wish = spec.entry("automountServiceAccountToken").or(account.entry("automountServiceAccountToken"));
    let has_token = |container: &Value| !container.get("volumeMounts").find("mountPath", TOKEN_PATH).is_null();
    if wish == Some(&false.into()) || pod::all_containers(spec).all(has_token) {
        return;
    }
    let name = Value::from(format!("kube-api-access-{}", names::suffix(hash(&[pod_name]), u64::MAX)));
    for list in ["initContainers", "containers"] {
        for container in spec.each_at(list).iter_mut().filter(|container| !has_token(container)) {
            container
                .slot("volumeMounts")
                .items_mut()
                .push(map! {"name": &name, "mountPath": TOKEN_PATH, "readOnly": true});
        }
    }
    spec.slot("volumes").items_mut().push(map! {"name": name, "projected": TOKEN_SOURCES.with(Value::clone)});
}

impl ApiServer {
    pub(super) fn admit_pod(&self, key: &Key, pod: &mut Value) -> ApiResult<()> {
        if self.store.cluster_tally().unschedulable >= WAITING_POD_LIMIT {
            return Err(ApiError::over_limit(key, "5,000 pods that fit on no node"));
        }
        let account_name = pod.get("spec").entry("serviceAccountName").map_or("default", Value::str);
        let account =
            self.store.find(Kind::ServiceAccount, &key.namespace, account_name).cloned().ok_or_else(|| {
                let account = format!("{}/{account_name}: serviceaccount \"{account_name}\"", key.namespace);
                ApiError::forbidden(key, &format!("error looking up service account {account} not found"))
            })?;
        defaults::fill_outer(Kind::Pod, pod);
        self.apply_policies(key, pod)?;
        let grant = priority::resolve(&self.store, key, pod.get("spec"))?;
        let request = Request { name: key.name.clone(), spec: pod.get("spec").clone(), account, grant };
        pod.put("spec", COMPLETED_SPEC.with(|completed| completed.call(request)));
        Ok(())
    }
}
