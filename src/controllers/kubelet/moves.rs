//! Carrying out a pod's next move: the status, the events and the explanation.

use super::admission::Rejection;
use super::plan::Move;
use super::status::{self, Draft};
use super::transitions::Transition;
use super::{exits, probes, starts, stops};
use crate::api::container::Container;
use crate::api::pod;
use crate::api::{Kind, Pod};
use crate::apiserver::{ApiResult, Group};
use crate::node::network::node_address;
use crate::node::{ContainerId, Cursor};
use crate::runtime::Context;
use crate::say;

pub fn carry_out(cx: &mut Context, pod: Pod, next: Move) -> ApiResult<()> {
    let (name, node) = (pod.name(), pod.node());
    if cx.is_heard && !matches!(next, Move::Run) {
        cx.actual(say!("Pod {name} is {state} on {node}", name, state = pod.summary(), node));
        cx.desired(match pod.is_deleting() {
            true => say!("Stopped, since it has a `deletionTimestamp`"),
            false => say!("{images} running", images = pod::images(pod.spec())),
        });
    }
    let mut draft = Draft::of(pod);
    match next {
        Move::Run => {
            run(cx, pod);
            return Ok(());
        }
        Move::Stop => return stops::finish(cx, pod, draft),
        Move::FailToMount(why) => {
            fail_to_mount(cx, pod, &why);
            return Ok(());
        }
        Move::Reject(rejection) => return reject(cx, pod, draft, &rejection),
        Move::RefreshVolumes => {
            cx.runtime().refresh_volumes(pod);
            cx.reason(say!("A `subPath` mount and a variable never follow a change: only a new container sees it."));
            cx.did(say!("Brought the files in the volumes of {name} up to date.", name));
        }
        Move::Accept => {
            draft.accept(cx.now());
            if let Some(host) = cx.cache().find(Kind::Node, "", node).and_then(node_address) {
                draft.assign_host(host, cx.cache().members(Group::OnNode(node)).next());
            }
            cx.reason(say!("The pod is bound to {node}, so its kubelet takes it on and pulls the image.", node));
            cx.did(say!("Began to create the containers of {name}.", name));
        }
        Move::Reassure => cx.did(say!("Pod {name} has been running all along, and is reported ready again.", name)),
        Move::FollowGates => cx.did(match pod.closed_gate() {
            Some(gate) => say!("Pod {name} is not ready while its readiness gate {gate} is not `True`.", name, gate),
            None => say!("All the readiness gates of {name} are `True`, so it is ready.", name),
        }),
        Move::Expire => {
            stops::announce_deadline(cx, pod);
            cx.did(say!("Pod {name} has failed: its `activeDeadlineSeconds` have passed.", name));
        }
        Move::Containers(changes) => {
            draft.assign_address(cx.runtime().open_sandbox(pod));
            for (index, change) in changes {
                pod.containers().nth(index).into_iter().for_each(|it| apply(cx, it, &mut draft, &change));
            }
        }
    }
    draft.summarise(cx.rules, cx.now());
    status::report(cx, draft)
}

fn apply(cx: &mut Context, container: Container, draft: &mut Draft, change: &Transition) {
    match *change {
        Transition::Block(reason, ref message) => starts::block(cx, container, draft, reason, message),
        Transition::FailToPull => starts::fail_to_pull(cx, container, draft),
        Transition::BackOffPull => starts::back_off_pull(cx, container, draft),
        Transition::Start => starts::start(cx, container, draft),
        Transition::FinishPostStart => starts::finish_post_start(cx, container, draft),
        Transition::Probe { kind, .. } => probes::run(cx, container, draft, kind),
        Transition::PassProbes => probes::assume_passed(cx, container, draft),
        Transition::BeginStop(cause) => stops::begin(cx, container, cause),
        Transition::Signal => stops::signal(cx, container),
        Transition::Kill => stops::kill(cx, container),
        Transition::Exit => exits::report(cx, container, draft),
        Transition::End(code, reason) => {
            cx.runtime().end(container.into(), code, reason);
            exits::report(cx, container, draft);
        }
        Transition::BackOffRestart(delay) => exits::back_off(cx, container, draft, delay),
    }
}

fn run(cx: &mut Context, pod: Pod) {
    let (name, now) = (pod.name(), cx.now());
    let end_of = |cx: &Context, id: ContainerId| cx.nodes.instance(id).map_or(Cursor::default(), |it| it.log.end(now));
    let cursors: Vec<Cursor> = pod.containers().map(|container| end_of(cx, container.into())).collect();
    cx.runtime().run_pod(pod.born());
    let instances = || pod.containers().filter_map(|container| Some((container, cx.nodes.instance(container.into())?)));
    let busy = instances().find(|(_, instance)| instance.is_alive() && instance.main().is_throttled);
    let printed = instances()
        .find_map(|(container, instance)| Some((container, instance.log.last_line(cursors[container.index])?)));
    let remark = match (busy, printed) {
        (Some((container, _)), _) => {
            say!(
                "Container {container} of {name} is busy, and has used up its share of time.",
                container = container.name(),
                name
            )
        }
        (None, Some((container, line))) => {
            say!("Container {container} of {name} printed {line}", container = container.name(), name, line)
        }
        (None, None) => say!("The processes of {name} went on.", name),
    };
    cx.remark(remark);
}

fn fail_to_mount(cx: &mut Context, pod: Pod, why: &str) {
    cx.warn(&pod, "FailedMount", why);
    let outcome = say!("Pod {name} cannot start: {why}.", name = pod.name(), why);
    if cx.memory.notes.has("tried") {
        cx.remark(outcome)
    } else {
        cx.did(outcome)
    }
    cx.memory.notes.set("tried", cx.now().0);
}

fn reject(cx: &mut Context, pod: Pod, mut draft: Draft, Rejection { reason, message }: &Rejection) -> ApiResult<()> {
    cx.warn(&pod, reason, message);
    draft.reject(reason, &format!("Pod was rejected: {message}"), cx.now());
    cx.reason(say!(
        "A pod that names its node bypasses the scheduler, so the kubelet is the first to check that it fits."
    ));
    status::report(cx, draft)?;
    cx.did(say!("Rejected pod {name}: {why}.", name = pod.name(), why = message));
    Ok(())
}
