//! `kubectl create token`.

use crate::api::{Key, Kind};
use crate::apiserver::names;
use crate::command::io::{Failure, Flow, Outcome};
use crate::kubectl::Kubectl;
use crate::value::{Value, json};
use crate::{map, say};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

const ISSUER: &str = "https://kubernetes.default.svc.cluster.local";
const DEFAULT_SECONDS: i64 = 3600;
const LEAST_SECONDS: i64 = 600;

pub(in crate::kubectl) fn token(kubectl: &mut Kubectl) -> Outcome {
    let refuse = |why: String| Failure::error(format!("failed to create token: {why}"));
    let key = Key::new(Kind::ServiceAccount, &kubectl.namespace, &kubectl.new_name()?);
    let account = kubectl.world.api.get(&key).map_err(|error| refuse(error.message))?;
    let seconds =
        kubectl.args.duration("duration").map(|it| it.seconds()).filter(|it| *it != 0).unwrap_or(DEFAULT_SECONDS);
    if seconds < LEAST_SECONDS {
        return Err(refuse(format!(
            "TokenRequest.authentication.k8s.io \"\" is invalid: spec.expirationSeconds: Invalid value: {seconds}: \
             may not specify a duration less than 10 minutes"
        )));
    }
    let (now, audiences) = (kubectl.world.now().0 / 1000, kubectl.args.all("audience"));
    let identity = map! {"name": account.name(), "uid": account.uid()};
    let claims = map! {
        "aud": Value::list(if audiences.is_empty() { vec![ISSUER] } else { audiences }),
        "exp": now + seconds,
        "iat": now,
        "iss": ISSUER,
        "jti": names::uid(now as u64),
        "kubernetes.io": map! {"namespace": account.namespace(), "serviceaccount": identity},
        "nbf": now,
        "sub": format!("system:serviceaccount:{}:{}", account.namespace(), account.name()),
    };
    let signed = [map! {"alg": "HS256"}, claims].map(|part| URL_SAFE_NO_PAD.encode(json::compact(&part))).join(".");
    kubectl.io.line(&format!("{signed}.{}", URL_SAFE_NO_PAD.encode(hmac_sha256::HMAC::mac(&signed, ISSUER))));
    kubectl.afterthoughts.push(say!("Its middle part holds the real claims, in Base64. Nothing here checks a token."));
    Ok(Flow::Done)
}
