//! The commands that mark nodes: cordon, uncordon and taint.

use super::Kubectl;
use crate::api::Object;
use crate::command::io::{Failure, Outcome};
use crate::value::Value;
use crate::{map, say};

impl Kubectl<'_> {
    pub(super) fn nodes(&mut self) -> Outcome<Vec<Object>> {
        let names = self.args.positional.iter().map(|word| word.rsplit('/').next().unwrap_or(word).to_string());
        self.targets(&["nodes".to_string()].into_iter().chain(names).collect::<Vec<_>>())
    }

    pub(super) fn set_cordon(&mut self, nodes: &[Object], cordons: bool) -> Outcome {
        let done = if cordons { "cordoned" } else { "uncordoned" };
        self.for_each(nodes, &mut |kubectl, node| match node.bool_at("spec.unschedulable") == cordons {
            true => kubectl.report(node.key(), node, &format!("already {done}")),
            false => kubectl.send_and_report(node, node.with("spec.unschedulable", cordons), done),
        })
    }
}

/// `cordon` and `uncordon`.
pub(super) fn cordon(kubectl: &mut Kubectl) -> Outcome {
    let nodes = kubectl.nodes()?;
    kubectl.set_cordon(&nodes, kubectl.verb.name == "cordon")
}

pub(super) fn taint(kubectl: &mut Kubectl) -> Outcome {
    let is_taint = |word: &String| word.contains(['=', ':']) || word.ends_with('-');
    let (specs, names): (Vec<String>, Vec<String>) = kubectl.args.positional.iter().cloned().partition(is_taint);
    if specs.is_empty() {
        return Err(Failure::error("at least one taint update is required"));
    }
    let nodes = kubectl.targets(&names)?;
    kubectl.for_each(&nodes, &mut |kubectl, node| {
        let (mut taints, mut added, mut has_removed) = (node.items_at("spec.taints").to_vec(), Vec::new(), false);
        for spec in &specs {
            let (spec, removes) = spec.strip_suffix('-').map_or((spec.as_str(), false), |spec| (spec, true));
            let (pair, effect) = spec.split_once(':').unwrap_or((spec, ""));
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            let count = taints.len();
            taints.retain(|taint| taint.str_at("key") != key || !effect.is_empty() && taint.str_at("effect") != effect);
            match (removes, taints.len() < count) {
                (true, true) => has_removed = true,
                (true, false) => return Err(Failure::error(format!("taint \"{spec}\" not found"))),
                _ if !["NoSchedule", "PreferNoSchedule", "NoExecute"].contains(&effect) => {
                    let failure = kubectl.usage(&format!("invalid taint effect: {effect}, unsupported taint effect"));
                    return Err(failure.hint(say!("End it with `:NoSchedule`, `:PreferNoSchedule` or `:NoExecute`.")));
                }
                (false, true) if !kubectl.args.is("overwrite") => {
                    return Err(Failure::error(format!(
                        "node {} already has {key} taint(s) with same effect(s) and --overwrite is false",
                        node.name()
                    )));
                }
                _ => added.push(map! {"key": key, "value": value, "effect": effect}),
            }
        }
        let done = match (added.is_empty(), has_removed || kubectl.args.is("overwrite")) {
            (true, _) => "untainted",
            (false, true) => "modified",
            (false, false) => "tainted",
        };
        kubectl.send_and_report(node, node.with("spec.taints", Value::list(added.into_iter().chain(taints))), done)
    })
}
