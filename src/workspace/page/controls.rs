//! The buttons and fields that stand for commands.
//!
//! A control says what the user wants, and its command is worked out when it is used. So three quick clicks on Scale up
//! add three replicas, whether or not the page was drawn between them.

use super::State;
use crate::api::{Duration, Key, Kind, Object};
use crate::runtime::ImageBehaviour;
use crate::shell::{Session, quote};
use crate::value::Text;

/// The key of the taint that the Taint button sets.
const TAINT: &str = "maintenance";
/// The requests a second that the Traffic switch sends.
const RATE: &str = "100";

#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    /// By this many replicas.
    Scale(Key, i64),
    /// That of the first container.
    SetImage(Key, String),
    UndoRollout(Key),
    TogglePaused(Key),
    ToggleSuspended(Key),
    SkipToNextRun,
    /// In millicores.
    SetLoad(Key, i64),
    /// To this Service.
    ToggleTraffic(Key),
    Delete(Key),
    SetImageBehaviour(Text, Option<ImageBehaviour>),

    AddNode,
    ToggleCordon(Key),
    Drain(Key),
    ToggleTaint(Key),
    ToggleNodeDown(Key),
    RemoveNode(Key),

    // These three name a controller.
    ToggleControllerPaused(&'static str),
    ToggleCacheDelay(&'static str),
    ToggleCrash(&'static str),
}

impl Control {
    /// Whether it is a switch that is on, so that its command turns it off.
    pub(crate) fn is_on(&self, session: &Session) -> bool {
        let world = session.sim.world();
        let is_set = |key: &Key, path: &str| world.store().get(key).is_some_and(|object| object.bool_at(path));
        match self {
            Control::TogglePaused(key) => is_set(key, "spec.paused"),
            Control::ToggleSuspended(key) => is_set(key, "spec.suspend"),
            Control::ToggleCordon(key) => is_set(key, "spec.unschedulable"),
            Control::ToggleTaint(key) => {
                world.store().get(key).is_some_and(|node| !node.at("spec.taints").find("key", TAINT).is_null())
            }
            Control::ToggleTraffic(key) => world.flow(key).is_some_and(|flow| flow.rate > 0),
            Control::ToggleNodeDown(key) => world.environment.silent_since(&key.name).is_some(),
            Control::ToggleControllerPaused(name) => world.worker(name).is_some_and(|worker| worker.is_paused),
            Control::ToggleCacheDelay(name) => world.worker(name).is_some_and(|worker| worker.delay() > Duration::ZERO),
            Control::ToggleCrash(name) => world.worker(name).is_some_and(|worker| worker.is_doomed),
            _ => false,
        }
    }

    /// What it would run now, if it can do anything.
    pub fn command(&self, session: &Session) -> Option<String> {
        let store = session.sim.world().store();
        let target = |key: &Key| target(session, key);
        let is_on = self.is_on(session);
        let switch = |on: &'static str, off: &'static str| if is_on { off } else { on };
        Some(match self {
            Control::Scale(key, change) => {
                let replicas = Some(store.get(key)?.replicas() + change).filter(|replicas| *replicas >= 0)?;
                format!("kubectl scale {} --replicas={replicas}", target(key))
            }
            Control::SetImage(key, image) => {
                let container = store.get(key)?.template().items_at("spec.containers").first()?.str_at("name");
                format!("kubectl set image {} {}", target(key), quote(&format!("{container}={}", image.trim())))
            }
            Control::UndoRollout(key) => format!("kubectl rollout undo {}", target(key)),
            Control::TogglePaused(key) => format!("kubectl rollout {} {}", switch("pause", "resume"), target(key)),
            Control::ToggleSuspended(key) => {
                format!(r#"kubectl patch {} -p '{{"spec":{{"suspend":{}}}}}'"#, target(key), !is_on)
            }
            Control::SkipToNextRun => "sim skip".into(),
            Control::SetLoad(key, load) => format!("sim load {} {load}m", target(key)),
            Control::ToggleTraffic(key) => {
                format!("sim traffic {} {}", target(key).trim_start_matches("service/"), switch(RATE, "off"))
            }
            Control::Delete(key) if store.get(key).is_some_and(Object::is_deleting) => return None,
            Control::Delete(key) => format!("kubectl delete {} --wait=false", target(key)),
            Control::SetImageBehaviour(image, behaviour) => {
                format!("sim image {} {}", quote(image), behaviour.map_or("default", ImageBehaviour::name))
            }

            Control::AddNode => format!("sim nodes {}", store.each(Kind::Node, "").count() + 1),
            Control::ToggleCordon(node) => format!("kubectl {} {}", switch("cordon", "uncordon"), node.name),
            Control::Drain(node) => format!("kubectl drain {} --ignore-daemonsets --delete-emptydir-data", node.name),
            Control::ToggleTaint(node) => {
                format!("kubectl taint node {} {TAINT}:NoExecute{}", node.name, switch("", "-"))
            }
            Control::ToggleNodeDown(node) => format!("sim node {} {}", node.name, switch("down", "up")),
            Control::RemoveNode(node) => format!("kubectl delete node {}", node.name),

            Control::ToggleControllerPaused(name) => format!("sim {} {name}", switch("pause", "resume")),
            Control::ToggleCacheDelay(name) => format!("sim delay {name} {}", switch("2s", "0")),
            Control::ToggleCrash(name) => format!("sim crash {name}{}", switch("", " off")),
        })
    }
}

/// How kubectl is told of an object: `deployment/web`, with its namespace unless that is the current one.
fn target(session: &Session, key: &Key) -> String {
    let is_elsewhere = !key.namespace.is_empty() && key.namespace != session.desk.namespace;
    let name = quote(&format!("{}/{}", key.kind.name().to_ascii_lowercase(), key.name));
    if is_elsewhere { format!("{name} -n {}", key.namespace) } else { name }
}

impl State {
    pub(super) fn apply_control(&mut self, control: &Control) {
        let playground = &mut self.playground;
        let Some(command) = control.command(&playground.session) else { return };
        match control {
            // These wait for the cluster, which the user should see moving.
            Control::Drain(_) | Control::SkipToNextRun => playground.submit(&command),
            // This one is also in the inspector, which stays open.
            Control::SetImageBehaviour(..) => {
                let selected = playground.selected.clone();
                playground.run(&command);
                playground.selected = selected;
            }
            _ => playground.run(&command),
        }
        if let Some(comparison) = &mut self.comparison {
            comparison.refork(playground);
        }
    }
}
