//! What can be done to a workload from its card.

use crate::api::{Kind, Object};
use crate::kubectl::print::columns;
use crate::kubectl::rest::replicas_path;
use crate::phrase::Phrase;
use crate::say;
use crate::shell::Session;
use crate::value::Text;
use crate::workspace::page::Control;
use crate::workspace::view::ControlView;

/// The load slider reaches at least this far, in millicores.
const USUAL_TOP_LOAD: i64 = 2000;

#[derive(PartialEq)]
pub struct WorkloadControls {
    /// Scale down, the number of replicas, and Scale up.
    pub scale: Option<(ControlView, i64, ControlView)>,
    pub image: Option<Text>,
    pub buttons: Vec<WorkloadButton>,
}

#[derive(PartialEq)]
pub struct WorkloadButton {
    pub label: Phrase,
    /// For screen readers, where the label alone is also that of another button.
    pub full_name: Option<Phrase>,
    pub control: ControlView,
}

impl WorkloadControls {
    pub(super) fn of(session: &Session, workload: &Object) -> WorkloadControls {
        let can_scale = replicas_path(session.sim.world().store(), workload).is_ok_and(|path| path == "spec.replicas");
        let scale = |change| ControlView::of(session, Control::Scale(workload.key().clone(), change));
        let container = workload.template().items_at("spec.containers").first();
        WorkloadControls {
            scale: can_scale.then(|| (scale(-1), workload.replicas(), scale(1))),
            // A Job's template cannot change.
            image: container.filter(|_| workload.kind() != Kind::Job).map(|container| container.get("image").text()),
            buttons: buttons(session, workload),
        }
    }
}

fn buttons(session: &Session, workload: &Object) -> Vec<WorkloadButton> {
    let key = || workload.key().clone();
    let button = |label, full_name, control| WorkloadButton { label, full_name, control };
    let undo =
        || button(say!("Undo"), Some(say!("Undo rollout")), ControlView::of(session, Control::UndoRollout(key())));
    let pause = || match ControlView::of(session, Control::TogglePaused(key())) {
        control if control.is_on => button(say!("Resume"), Some(say!("Resume rollout")), control),
        control => button(say!("Pause"), Some(say!("Pause rollout")), control),
    };
    let suspend = || {
        let control = ControlView::of(session, Control::ToggleSuspended(key()));
        button(if control.is_on { say!("Resume") } else { say!("Suspend") }, None, control)
    };
    let skip = || {
        let control = ControlView::of(session, Control::SkipToNextRun).enabled_if(!workload.bool_at("spec.suspend"));
        button(say!("Skip to next run"), None, control)
    };
    match workload.kind() {
        Kind::Deployment => vec![undo(), pause()],
        Kind::StatefulSet | Kind::DaemonSet => vec![undo()],
        Kind::CronJob => vec![suspend(), skip()],
        Kind::Job => vec![suspend()],
        _ => Vec::new(),
    }
}

/// The slider for the CPU that an autoscaled workload's users keep busy, in millicores.
#[derive(PartialEq)]
pub struct LoadView {
    pub load: i64,
    pub top: i64,
    pub reading: String,
}

impl LoadView {
    pub(super) fn of(session: &Session, workload: &Object, autoscaler: &Object) -> LoadView {
        let world = session.sim.world();
        let load = world.environment.load(workload.key()).unwrap_or(0);
        let reading = format!("{load}m · {}", columns::computed(autoscaler, "TARGETS", world.now()));
        LoadView { load, top: load.max(USUAL_TOP_LOAD), reading }
    }
}
