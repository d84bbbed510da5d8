//! Valid fields that have no effect here, and saying so.

use super::Kubectl;
use super::manifests::Manifest;
use crate::phrase::Phrase;
use crate::say;
use crate::value::Value;

const NAMES: &str = "capabilities privileged seccompProfile seLinuxOptions appArmorProfile sysctls grpc resizePolicy \
    restartPolicyRules runtimeClassName hostNetwork hostPID hostIPC hostUsers shareProcessNamespace imagePullSecrets \
    resourceClaims managedBy tolerance x-kubernetes-validations scopes scopeSelector externalTrafficPolicy \
    internalTrafficPolicy loadBalancerIP dataSource";
/// The keys in these maps are the user's own words.
const FREE_MAPS: [&str; 4] = ["labels", "annotations", "matchLabels", "nodeSelector"];

fn is_inert(name: &str) -> bool {
    NAMES.split(' ').any(|each| each == name)
}

/// For the editor, which also marks `limits`. Nearly every manifest has those, so kubectl does not mention them.
pub fn has_no_effect(path: &str) -> bool {
    path.ends_with("resources.limits") || path.rsplit('.').next().is_some_and(is_inert)
}

pub fn remark(name: &str) -> Phrase {
    say!("Not simulated: {name} is valid, but has no effect here.", name)
}

/// Leaves out those that only restate their default, as an exported object's do.
fn collect<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
    value.items().iter().for_each(|item| collect(item, found));
    for (key, field) in value.entries().iter().filter(|(key, _)| !FREE_MAPS.contains(&&**key)) {
        if is_inert(key) && !field.is_zero() && field.str() != "Cluster" {
            found.push(key);
        }
        collect(field, found);
    }
}

impl Kubectl<'_> {
    pub(super) fn mention_inert_fields(&mut self, manifest: &Manifest) {
        let mut names = Vec::new();
        if !manifest.key.kind.is_custom() {
            collect(manifest.value.get("spec"), &mut names);
        }
        names.into_iter().for_each(|name| self.mention(remark(name)));
    }
}
