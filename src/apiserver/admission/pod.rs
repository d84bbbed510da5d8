//! What a new pod is asked and given: the limits on pods, its account, its priority and its tolerations.

use super::priority;
use crate::api::node::{NOT_READY, UNREACHABLE, is_tolerated};
use crate::api::{Key, Kind, Object, pod};
use crate::apiserver::{ApiError, ApiResult, ApiServer, defaults, names};
use crate::map;
use crate::value::text::hash;
use crate::value::{Value, json};

/// Pods that fit on no node. It stops a huge `replicas` long before memory runs out.
const WAITING_POD_LIMIT: i64 = 5_000;

const TOKEN_PATH: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

const TOKEN_VOLUME: &str = r#"{"defaultMode":420,"sources":[
    {"serviceAccountToken":{"expirationSeconds":3607,"path":"token"}},
    {"configMap":{"name":"kube-root-ca.crt","items":[{"key":"ca.crt","path":"ca.crt"}]}},
    {"downwardAPI":{"items":[{"path":"namespace","fieldRef":{"apiVersion":"v1","fieldPath":"metadata.namespace"}}]}}]}"#;

// Every pod shares these.
thread_local! {
    static TOKEN_SOURCES: Value = json::parse(TOKEN_VOLUME).expect("valid JSON");
    static BRIEF_TOLERATIONS: [Value; 2] = [NOT_READY, UNREACHABLE]
        .map(|taint| map! {"key": taint, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300});
}

fn use_account(key: &Key, spec: &mut Value, account: &Object) {
    spec.set("serviceAccountName", account.name());
    spec.set("serviceAccount", account.name());
    spec.fill("imagePullSecrets", account.get("imagePullSecrets"));
    let wish = spec.entry("automountServiceAccountToken").or(account.entry("automountServiceAccountToken"));
    let has_token = |container: &Value| !container.get("volumeMounts").find("mountPath", TOKEN_PATH).is_null();
    if wish == Some(&false.into()) || pod::all_containers(spec).all(has_token) {
        return;
    }
    let name = Value::from(format!("kube-api-access-{}", names::suffix(hash(&[&key.name]), u64::MAX)));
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
        let spec = pod.slot("spec");
        priority::resolve(&self.store, key, spec)?;
        use_account(key, spec, &account);
        for toleration in BRIEF_TOLERATIONS.with(Clone::clone) {
            // It has the key and the effect of its taint.
            if !is_tolerated(spec, &toleration) {
                spec.slot("tolerations").items_mut().push(toleration);
            }
        }
        // The pods of one template come out the same, and then keep one spec in memory.
        spec.share();
        Ok(())
    }
}
