//! `kubectl apply --prune`, which deletes what an earlier apply made and the files no longer have.

use super::Kubectl;
use super::manifests::Manifest;
use super::request_log::{object_path, status_of};
use crate::api::{Key, Kind, LAST_APPLIED, Selector};
use crate::apiserver::DeleteOptions;
use crate::command::io::{Failure, Outcome};
use crate::value::{Value, sorted};

const DEFAULT_KINDS: &str = "ConfigMap Endpoints PersistentVolumeClaim Pod ReplicationController Secret Service Job CronJob \
    Ingress DaemonSet Deployment ReplicaSet StatefulSet Namespace PersistentVolume";

impl Kubectl<'_> {
    /// The kinds to prune, which are none without `--prune`.
    pub(super) fn kinds_to_prune(&self) -> Outcome<Vec<Kind>> {
        let allowed = self.args.all("prune-allowlist");
        if !self.args.is("prune") {
            return Ok(Vec::new());
        }
        if self.args.get("selector").is_none() && !self.args.is("all") {
            return Err(Failure::error(
                "all resources selected for prune without explicitly passing --all. To prune all resources, pass the --all flag. \
                 If you did not mean to prune all resources, specify a label selector",
            ));
        }
        if allowed.is_empty() {
            return Ok(DEFAULT_KINDS.split(' ').filter_map(Kind::built_in).collect());
        }
        let kind = |given: &str| {
            let (version, name) = given.trim_start_matches("core/").rsplit_once('/').unwrap_or_default();
            let invalid = || {
                Failure::error(format!("invalid GroupVersionKind format: {given}, please follow <group/version/kind>"))
            };
            self.world.store().kind_in_group(version, name).ok_or_else(invalid)
        };
        allowed.into_iter().map(kind).collect()
    }

    /// Looks only in the namespaces of the objects that were applied.
    pub(super) fn prune(&mut self, kinds: &[Kind], applied: &[Manifest]) -> Outcome<()> {
        let selector = Selector::parse(self.args.text("selector")).map_err(Failure::error)?;
        let kept: Vec<Key> = sorted(applied.iter().map(|manifest| manifest.key.clone()).collect(), &Ord::cmp);
        let namespaces = Value::from_entries(kept.iter().map(|key| (key.namespace.clone(), true.into())).collect());
        for kind in kinds {
            for object in self.world.store().list(*kind, "") {
                let is_in_scope = !kind.is_namespaced() || namespaces.entry(object.namespace()).is_some();
                let is_left_over =
                    !object.annotation(LAST_APPLIED).is_empty() && kept.binary_search(object.key()).is_err();
                if is_in_scope && is_left_over && selector.matches(object.labels()) {
                    let deleted = self.world.api.delete(object.key(), DeleteOptions::default());
                    self.log("DELETE", &object_path(object.key()), status_of(&deleted));
                    self.report(object.key(), deleted?.value(), "pruned")?;
                }
            }
        }
        Ok(())
    }
}
