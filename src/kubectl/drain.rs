//! `kubectl drain`.

use super::{DryRun, Kubectl};
use crate::api::{Duration, Kind, Object, Selector, Time};
use crate::apiserver::{DeleteOptions, Group};
use crate::command::Session;
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::command::wait::{Wait, WaitMode};
use crate::value::text::join;

pub const FLAGS: &str = "selector,l= pod-selector= ignore-daemonsets force delete-emptydir-data disable-eviction grace-period# timeout~ dry-run?";

const RETRY: Duration = Duration::from_seconds(5);

/// With no timeout, the real kubectl would retry for ever.
const LONGEST_DRAIN: Duration = Duration::from_seconds(600);

fn names(pods: &[&Object]) -> String {
    join(pods.iter().map(|pod| format!("{}/{}", pod.namespace(), pod.name())), ", ")
}

/// Which pods it is about, the flag that lets them through, the warning with that flag, and the error without.
type Check<'a> = (&'a dyn Fn(&Object) -> bool, &'a str, &'a str, &'a str);

/// The pods of a node that a drain removes, after the checks that each need a flag to get past.
fn removable_pods(kubectl: &mut Kubectl, node: &Object) -> Outcome<Vec<Object>> {
    let selector = Selector::parse(kubectl.args.text("pod-selector")).map_err(Failure::error)?;
    let pods: Vec<&Object> = kubectl
        .world
        .store()
        .members(Group::OnNode(node.name()))
        .filter(|pod| selector.matches(pod.labels()))
        .collect();
    let is_daemon = |pod: &Object| pod.controller_key(Kind::DaemonSet).is_some();
    let has_scratch =
        |pod: &Object| !is_daemon(pod) && pod.items_at("spec.volumes").iter().any(|volume| volume.has("emptyDir"));
    let checks: [Check; 3] = [
        (
            &is_daemon,
            "ignore-daemonsets",
            "ignoring DaemonSet-managed Pods",
            "DaemonSet-managed Pods (use --ignore-daemonsets to ignore)",
        ),
        (
            &has_scratch,
            "delete-emptydir-data",
            "deleting Pods with local storage",
            "Pods with local storage (use --delete-emptydir-data to override)",
        ),
        (
            &|pod| pod.controller().is_null(),
            "force",
            "deleting Pods that declare no controller",
            // The real message says "cannot delete" twice.
            "cannot delete Pods that declare no controller (use --force to override)",
        ),
    ];
    let (mut warnings, mut obstacles) = (Vec::new(), Vec::new());
    for (applies, flag, warning, obstacle) in checks {
        let affected: Vec<&Object> = pods.iter().copied().filter(|pod| !pod.is_finished() && applies(pod)).collect();
        match kubectl.args.is(flag) {
            _ if affected.is_empty() => {}
            true => warnings.push(format!("{warning}: {}", names(&affected))),
            false => obstacles.push(format!("cannot delete {obstacle}: {}", names(&affected))),
        }
    }
    if !obstacles.is_empty() {
        return Err(undrained(node, &obstacles));
    }
    if !warnings.is_empty() {
        kubectl.io.error(&format!("Warning: {}", warnings.join("; ")));
    }
    Ok(pods.into_iter().filter(|pod| !is_daemon(pod)).cloned().collect())
}

fn undrained(node: &Object, why: &[String]) -> Failure {
    let (name, all) = (node.name(), if why.len() > 1 { format!("[{}]", why.join(", ")) } else { why.concat() });
    Failure::error(format!(
        "unable to drain node \"{name}\" due to error: {all}, continuing command...\nThere are pending nodes to be drained:\n {name}\n{}",
        why.join("\n")
    ))
}

/// A drain under way.
struct Drain {
    /// The nodes that are left, the next one last, each with the pods that are still on it.
    nodes: Vec<(Object, Vec<Object>)>,
    next_attempt: Time,
    give_up: Time,
    timeout: Duration,
    options: DeleteOptions,
    skips_budgets: bool,
}

pub(super) fn drain(kubectl: &mut Kubectl) -> Outcome {
    let nodes = kubectl.nodes()?;
    kubectl.set_cordon(&nodes, true)?;
    let mut work = Vec::new();
    for node in nodes {
        work.insert(0, (node.clone(), removable_pods(kubectl, &node)?));
    }
    if kubectl.dry_run != DryRun::No {
        for (node, pods) in work.iter().rev() {
            pods.iter()
                .for_each(|pod| kubectl.io.line(&format!("evicting pod {}{}", names(&[pod]), kubectl.dry_run_note())));
            kubectl.report(node.key(), node, "drained")?;
        }
        return Ok(Flow::Done);
    }
    let (now, args) = (kubectl.world.now(), &kubectl.args);
    let timeout = args.duration("timeout").filter(|time| *time > Duration::ZERO).unwrap_or(LONGEST_DRAIN);
    let options = DeleteOptions {
        grace_seconds: args.int("grace-period").filter(|seconds| *seconds >= 0),
        ..DeleteOptions::default()
    };
    let mut drain = Drain {
        nodes: work,
        next_attempt: now,
        give_up: now + timeout,
        timeout,
        options,
        skips_budgets: args.is("disable-eviction"),
    };
    let title = format!("kubectl drain {}", args.positional.join(" "));
    Ok(Flow::Wait(Wait::ticking(WaitMode::Paced, RETRY, move |session, io, _| drain.advance(session, io, &title))))
}

impl Drain {
    fn advance(&mut self, session: &mut Session, io: &mut Io, title: &str) -> Outcome<bool> {
        let now = session.sim.world().now();
        while let Some((node, pods)) = self.nodes.last_mut() {
            if now >= self.give_up {
                let why = |pod: &Object| {
                    format!(
                        "error when evicting pods/\"{}\" -n \"{}\": global timeout reached: {}",
                        pod.name(),
                        pod.namespace(),
                        self.timeout
                    )
                };
                return Err(undrained(node, &pods.iter().map(why).collect::<Vec<_>>()));
            }
            if now >= self.next_attempt {
                self.next_attempt = now + RETRY;
                session.sim.act(title, |world| {
                    for pod in pods
                        .iter()
                        .filter(|pod| world.store().latest(pod).is_some_and(|live| !live.is_deleting()))
                        .collect::<Vec<_>>()
                    {
                        io.line(&format!("evicting pod {}", names(&[pod])));
                        let result = if self.skips_budgets {
                            world.api.delete(pod.key(), self.options)
                        } else {
                            world.api.evict(pod.key(), self.options)
                        };
                        if let Err(error) = result {
                            io.error(&format!(
                                "error when evicting pods/\"{}\" -n \"{}\" (will retry after 5s): {error}",
                                pod.name(),
                                pod.namespace()
                            ));
                        }
                    }
                });
            }
            pods.extract_if(.., |pod| session.sim.world().store().latest(pod).is_none())
                .for_each(|pod| io.line(&format!("{} evicted", pod.key())));
            if !pods.is_empty() {
                return Ok(false);
            }
            io.line(&format!("{} drained", node.key()));
            self.nodes.pop();
            self.next_attempt = now;
        }
        Ok(true)
    }
}
