//! What may change in a claim, and the keys that each type of Secret needs.

use crate::api::{Claim, Object};
use crate::apiserver::Rule;
use crate::apiserver::validation::field::Field;
use crate::value::Value;
use crate::value::quantity::Quantity;

pub fn claim_update(spec: &Field, old: &Object) {
    let mut fixed = spec.value.clone();
    let unset = ["volumeName", "storageClassName"].into_iter().filter(|path| !old.spec().has(path));
    let resizable = ["resources.requests", "volumeAttributesClassName"].into_iter().filter(|_| Claim(old).is_bound());
    unset.chain(resizable).for_each(|path| fixed.set(path, old.spec().at(path)));
    if fixed != *old.spec() {
        spec.under(Rule::Immutable).forbidden(
            "spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims",
        );
    }
    let size = spec.get("resources.requests.storage");
    let is_below = |other: &Value| Quantity::of(other).exceeds(Quantity::of(&size));
    if is_below(Claim(old).size()) && is_below(old.at("status.capacity.storage")) {
        size.forbidden("field can not be less than status.capacity");
    }
}

pub fn secret(root: &Field) {
    let data = root.get("data");
    let is_missing = |key: &&&str| data.entry(key).is_none();
    let keys: &[&str] = match root.str_at("type").strip_prefix("kubernetes.io/").unwrap_or_default() {
        // Either of the two is enough.
        "basic-auth" if ["username", "password"].iter().all(|key| is_missing(&key)) => &["username", "password"],
        "ssh-auth" => &["ssh-privatekey"],
        "tls" => &["tls.crt", "tls.key"],
        "dockerconfigjson" => &[".dockerconfigjson"],
        "dockercfg" => &[".dockercfg"],
        _ => &[],
    };
    keys.iter().filter(is_missing).for_each(|key| data.keyed(key).required(""));
}
