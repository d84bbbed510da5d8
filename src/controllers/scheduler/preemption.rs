//! Preemption: a pod that fits nowhere may have pods of lower priority deleted, and then waits for their room.

use super::filter::Candidate;
use super::{ENOUGH_NODES, Refusal, count_alike};
use crate::api::{Kind, Object, Pod, Rules, Time};
use crate::apiserver::budget;
use crate::apiserver::{ApiResult, Change, Group, Store};
use crate::controllers::pods;
use crate::phrase::Phrase;
use crate::runtime::Context;
use crate::say;
use crate::value::sorted;
use std::borrow::Cow;
use std::cmp::Reverse;

/// The pods that must go from one node, the most important first.
pub struct Plan {
    pub node: Object,
    victims: Vec<Object>,
    /// How many of them a PodDisruptionBudget would have kept.
    violations: usize,
}

/// The cluster as a pod finds it: those that wait for a nominated node are there already, unless it outranks them.
pub fn with_nominees(store: &Store, pod: Pod) -> Store {
    let mut seen = store.clone();
    for nominee in
        store.nominees().filter(|other| other.born() != pod.born() && Pod(other).priority() >= pod.priority())
    {
        let placed = nominee.revised(nominee.with("spec.nodeName", Pod(nominee).nominated_node()));
        seen.apply(&Change { before: Some(nominee.clone()), after: Some(placed) });
    }
    seen
}

fn outranked<'a>(store: &'a Store, pod: Pod, node: &str) -> impl Iterator<Item = &'a Object> + use<'a> {
    let priority = pod.priority();
    store.members(Group::OnNode(node)).filter(move |other| !other.is_finished() && Pod(other).priority() < priority)
}

/// Why the pod may not preempt now, in the words of the scheduler's event.
pub fn ineligibility(cx: &mut Context, store: &Store, pod: Pod) -> Option<&'static str> {
    if pod.preemption_policy() == "Never" {
        cx.reason(say!("Its `preemptionPolicy` is `Never`, so no pod has to make way for it."));
        return Some("not eligible due to preemptionPolicy=Never.");
    }
    let node = pod.nominated_node()?;
    let count = outranked(store, pod, node).filter(|other| other.is_deleting() && Pod(other).is_disrupted()).count();
    (count > 0).then(|| {
        cx.reason(say!("It waits for {count:preempted pod} on {node} to stop.", count, node));
        "not eligible due to a terminating pod on the nominated node."
    })
}

/// The plan that does the least harm, or why no node has one.
pub fn plan(cx: &mut Context, candidate: &Candidate, refused: &[(&Object, Vec<Refusal>)]) -> Result<Plan, String> {
    let (store, pod) = (candidate.store, candidate.pod);
    let outranks_any = store.has_priority_below(pod.priority());
    let (mut plans, mut failures) = (Vec::new(), Vec::new());
    for (node, refusals) in refused {
        let lower = if outranks_any { outranked(store, pod, node.name()).collect() } else { Vec::new() };
        if refusals.iter().any(|it| !it.is_about_others) {
            failures.push(Cow::from("Preemption is not helpful for scheduling"));
        } else if lower.is_empty() {
            failures.push(Cow::from("No preemption victims found for incoming pod"));
        } else {
            match plan_for(store, pod, node, lower) {
                Ok(plan) => plans.push(plan),
                Err(messages) => failures.extend(messages.into_iter().map(Cow::from)),
            }
        }
        if plans.len() >= ENOUGH_NODES && plans.iter().any(|plan| plan.violations == 0) {
            break;
        }
    }
    let priority = pod.priority();
    let plans = sorted(plans, &|a, b| a.harm().cmp(&b.harm()));
    if let Some(best) = plans.first() {
        cx.reason(say!(
            "Its priority is {priority}. On {count:node}, deleting pods of lower priority would make room.",
            priority,
            count = plans.len()
        ));
        plans.get(1).inspect(|next| cx.reason(best.advantage_over(next)));
    } else if outranks_any {
        cx.reason(say!(
            "Its priority is {priority}, but deleting pods of lower priority would help on no node.",
            priority
        ));
    }
    plans.into_iter().next().ok_or_else(|| {
        format!(
            "0/{} nodes are available: {}.",
            refused.len(),
            count_alike(&mut failures.iter().map(|failure| &**failure))
        )
    })
}

/// Takes all the `lower` pods away, then gives back each that leaves room: the protected and the important ones first.
fn plan_for(store: &Store, pod: Pod, node: &Object, lower: Vec<&Object>) -> Result<Plan, Vec<String>> {
    let mut cleared = store.clone();
    lower.iter().for_each(|other| cleared.apply(&Change { before: Some((*other).clone()), after: None }));
    let refusals = Candidate::new(&cleared, pod, Rules::default()).refusals(node);
    if !refusals.is_empty() {
        return Err(refusals.into_iter().map(|refusal| refusal.message).collect());
    }
    let by_importance = |a: &&Object, b: &&Object| importance(b).cmp(&importance(a));
    let (protected, others) = split_by_budgets(store, sorted(lower, &by_importance));
    let mut victims = Vec::new();
    for other in protected.iter().chain(&others) {
        let mut spared = cleared.clone();
        spared.apply(&Change { before: None, after: Some((*other).clone()) });
        if Candidate::new(&spared, pod, Rules::default()).fits(node) {
            cleared = spared;
        } else {
            victims.push(*other);
        }
    }
    let violations = victims.iter().filter(|victim| protected.contains(victim)).count();
    Ok(Plan { node: node.clone(), victims: sorted(victims, &by_importance).into_iter().cloned().collect(), violations })
}

/// By priority, and then by how long it has run.
fn importance(pod: &Object) -> (i64, Reverse<(Time, u64)>) {
    (Pod(pod).priority(), Reverse((Pod(pod).accepted_at().unwrap_or(Time(i64::MAX)), pod.born())))
}

/// Those whose deletion, after the ones before them, would break a PodDisruptionBudget, and the rest.
fn split_by_budgets<'a>(store: &Store, pods: Vec<&'a Object>) -> (Vec<&'a Object>, Vec<&'a Object>) {
    let budgets = store.each(Kind::PodDisruptionBudget, "");
    let mut allowances: Vec<(&Object, i64)> = budgets.map(|it| (it, it.int_at("status.disruptionsAllowed"))).collect();
    pods.into_iter().partition(|pod| {
        let mut is_protected = false;
        for (object, allowed) in &mut allowances {
            if object.namespace() == pod.namespace() && budget::covers(object, pod) {
                *allowed -= 1;
                is_protected |= *allowed < 0;
            }
        }
        is_protected
    })
}

impl Plan {
    fn highest_priority(&self) -> i64 {
        self.victims.first().map_or(0, |victim| Pod(victim).priority())
    }

    /// Compared in order. Each priority counts from the lowest that there can be, so fewer victims always weigh less.
    fn harm(&self) -> [i64; 4] {
        let weight = self.victims.iter().map(|victim| Pod(victim).priority() - i64::from(i32::MIN)).sum();
        let started = self.victims.first().and_then(|victim| Pod(victim).accepted_at()).unwrap_or(Time(i64::MAX));
        [self.violations as i64, self.highest_priority(), weight, -started.0]
    }

    fn advantage_over(&self, other: &Plan) -> Phrase {
        let node = self.node.name();
        match self.harm().into_iter().zip(other.harm()).position(|(own, others)| own != others) {
            Some(0) => say!("{node} breaks the fewest disruption budgets: {count}.", node, count = self.violations),
            Some(1) => say!(
                "On {node} the most important victim has the lowest priority: {priority}.",
                node,
                priority = self.highest_priority()
            ),
            Some(2) => say!("{node} loses the least, with {count:victim}.", node, count = self.victims.len()),
            Some(_) => say!("On {node} the victims have run for the shortest time.", node),
            None => say!("They would lose the same, so it takes the first."),
        }
    }

    pub fn carry_out(&self, cx: &mut Context, pod: Pod) -> ApiResult<()> {
        let (name, node) = (pod.name(), self.node.name());
        if self.violations > 0 {
            cx.reason(say!(
                "A disruption budget protects {count} of the victims, but preemption has no other way.",
                count = self.violations
            ));
        }
        for victim in self.victims.iter().filter(|victim| !victim.is_deleting()) {
            let message = format!("{}: preempting to accommodate a higher priority pod", pod.scheduler_name());
            pods::mark_disrupted(cx, victim, "PreemptionByScheduler", &message)?;
            cx.delete(victim)?;
            cx.event(victim, "Preempted", &format!("Preempted by pod {} on node {node}", pod.uid()));
            cx.did(say!(
                "Preempted {victim}, of priority {priority}, to make room for {name} on {node}.",
                victim = victim.name(),
                priority = Pod(victim).priority(),
                name,
                node
            ));
        }
        let is_displaced =
            |other: &&Object| Pod(other).nominated_node() == Some(node) && Pod(other).priority() < pod.priority();
        for displaced in cx.live().store.nominees().filter(is_displaced).cloned().collect::<Vec<_>>() {
            cx.update_status(&displaced, &displaced.with("status.nominatedNodeName", None::<&str>))?;
            cx.reason(say!(
                "{other} has a lower priority, and loses its claim to {node}.",
                other = displaced.name(),
                node
            ));
        }
        Ok(())
    }
}
