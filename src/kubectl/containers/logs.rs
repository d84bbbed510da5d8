//! `kubectl logs`.

use super::{check_kubelet, pods_of};
use crate::api::container::Container;
use crate::api::{Kind, Object, Pod, Time};
use crate::apiserver::{ApiError, ApiResult, Reason};
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::command::wait::{Wait, WaitMode};
use crate::kubectl::Kubectl;
use crate::node::{ContainerId, Cursor, Line, Log};
use crate::say;
use crate::sim::World;

pub(in crate::kubectl) const FLAGS: &str = "container,c= follow,f previous,p selector,l= tail# since~ since-time= timestamps \
    prefix all-containers all-pods limit-bytes# max-log-requests# ignore-errors pod-running-timeout~";
const USAGE: &str = "expected 'logs [-f] [-p] (POD | TYPE/NAME) [-c CONTAINER]'.
POD or TYPE/NAME is a required argument for the logs command";
/// With a selector, only so many lines of each pod are shown unless `--tail` says otherwise.
const SELECTOR_TAIL: i64 = 10;

/// One container's log, as far as it has been printed.
struct Source {
    id: ContainerId,
    started: Option<Time>,
    prefix: String,
    has_timestamps: bool,
    cursor: Cursor,
}

pub(in crate::kubectl) fn logs(kubectl: &mut Kubectl) -> Outcome {
    let mut sources = Vec::new();
    for pod in pods(kubectl)? {
        let pod = Pod(&pod);
        let names: Vec<String> = match (kubectl.args.is("all-containers"), kubectl.args.positional.get(1)) {
            (true, _) => pod.containers().map(|container| container.name().into()).collect(),
            (false, Some(name)) => vec![name.clone()],
            (false, None) => vec![kubectl.container_name(pod)],
        };
        for name in names {
            let invalid = || Failure::error(format!("container {name} is not valid for pod {}", pod.name()));
            sources.extend(print(kubectl, pod.container_named(&name).ok_or_else(invalid)?)?);
        }
    }
    if !kubectl.args.is("follow") || kubectl.args.is("previous") {
        return Ok(Flow::Done);
    }
    // A server that only answers has nothing to say until the user does something, so that does not start Play.
    let is_at_work =
        |source: &Source| kubectl.world.nodes().instance(source.id).is_some_and(|it| it.main().wake.is_some());
    let mode = if sources.iter().any(is_at_work) { WaitMode::Paced } else { WaitMode::Watching };
    Ok(Flow::Wait(Wait::new(mode, None, move |session, io, is_over| {
        sources.retain_mut(|source| source.go_on(session.sim.world(), io));
        if is_over && !sources.is_empty() {
            io.hint(&say!("The container is still running. A real `kubectl logs -f` would go on until Ctrl-C."));
        }
        Ok(is_over || sources.is_empty())
    })))
}

fn pods(kubectl: &mut Kubectl) -> Outcome<Vec<Object>> {
    let name = match (&kubectl.args.positional[..], kubectl.args.get("selector")) {
        ([], Some(_)) => {
            let pods = kubectl.query(&["pods".into()])?.run(&kubectl.world.api)?;
            if pods.is_empty() {
                kubectl.io.error(&format!("No resources found in {} namespace.", kubectl.namespace));
            }
            return Ok(pods);
        }
        ([name] | [name, _], None) => name.clone(),
        ([_, ..], Some(_)) => return Err(kubectl.usage("only a selector (-l) or a POD name is allowed")),
        _ => return Err(kubectl.usage(USAGE)),
    };
    let owner = kubectl.object_named(&name).map_err(|mut failure| {
        if let Some(why) = failure.message.strip_prefix("Error from server") {
            failure.message = format!("error: error from server{why} in namespace \"{}\"", kubectl.namespace);
        }
        failure
    })?;
    let mut pods = pods_of(kubectl.world, &owner)?;
    if pods.len() > 1 && !kubectl.args.is("all-pods") {
        kubectl.io.error(&format!("Found {} pods, using {}/{}", pods.len(), Kind::Pod.singular(), pods[0].name()));
        pods.truncate(1);
    }
    Ok(pods)
}

/// The log of the container's latest start or, with `wants_previous`, of the last one that the status has as ended.
pub(super) fn find<'a>(world: &'a World, container: Container, wants_previous: bool) -> ApiResult<Option<&'a Log>> {
    let (pod, status, slot) = (container.pod, container.status(), world.nodes().slot(container.into()));
    let refuse = |before: &str, after: &str| {
        let message = format!("{before}container \"{}\" in pod \"{}\" {after}", container.name(), pod.name());
        Err(ApiError::new(Reason::BadRequest, message))
    };
    let latest = slot.and_then(|slot| slot.instance.as_ref()).map(|instance| &instance.log);
    match status.waiting_reason() {
        _ if pod.node().is_empty() => Ok(None),
        _ if wants_previous && !status.0.has("lastState.terminated") => refuse("previous terminated ", "not found"),
        "" if wants_previous => Ok(slot.and_then(|slot| slot.previous_log.as_deref())),
        _ if status.has_ever_run() => Ok(latest),
        "" if pod.is_finished() => refuse("", "is not available"),
        "" => refuse("", "is waiting to start: ContainerCreating"),
        "ErrImagePull" => refuse("", "is waiting to start: image can't be pulled"),
        "ImagePullBackOff" => refuse("", "is waiting to start: trying and failing to pull image"),
        reason => refuse("", &format!("is waiting to start: {reason}")),
    }
}

fn print(kubectl: &mut Kubectl, container: Container) -> Outcome<Option<Source>> {
    let (world, args, now) = (&*kubectl.world, &kubectl.args, kubectl.world.now());
    check_kubelet(world, container.pod)?;
    let Some(log) = find(world, container, args.is("previous"))? else { return Ok(None) };
    let instance = world.nodes().instance(container.into());
    let has_prefix = args.is("prefix") || args.is("all-pods");
    let source = Source {
        id: container.into(),
        started: instance.map(|instance| instance.started),
        prefix: if has_prefix {
            format!("[pod/{}/{}] ", container.pod.name(), container.name())
        } else {
            String::new()
        },
        has_timestamps: args.is("timestamps"),
        cursor: log.end(now),
    };
    let since =
        args.duration("since").map(|span| Time(now.0 - span.0)).or_else(|| Time::of(&args.get("since-time")?.into()));
    let mut lines = log.read(Cursor::default(), now);
    lines.retain(|line| since.is_none_or(|since| line.time >= since));
    let tail =
        args.int("tail").or(args.get("selector").map(|_| SELECTOR_TAIL)).and_then(|tail| usize::try_from(tail).ok());
    let skipped = tail.map_or(0, |tail| lines.len().saturating_sub(tail));
    let mut text: String = lines[skipped..].iter().map(|line| source.write(line)).collect();
    if let Some(limit) = args.int("limit-bytes").filter(|limit| *limit > 0) {
        text = String::from_utf8_lossy(&text.as_bytes()[..text.len().min(limit as usize)]).into();
    }
    let mut hints = log.hints(Cursor::default()).to_vec();
    if instance.is_some_and(|instance| instance.is_assumed) {
        hints.push(say!("{image} is not simulated, so what it would print is not known.", image = container.image()));
    }
    if log.has_rotated() && skipped == 0 {
        hints.push(say!("The log has rotated. Here a container keeps at most 256 KiB of it."));
    }
    kubectl.io.print(&text);
    hints.dedup();
    hints.iter().for_each(|advice| kubectl.io.hint(advice));
    Ok(Some(source))
}

impl Source {
    fn write(&self, Line { time, text, .. }: &Line) -> String {
        let stamp = || format!("{}.{:03}000000Z ", time.to_string().trim_end_matches('Z'), time.0 % 1000);
        format!("{}{}{text}", self.prefix, if self.has_timestamps { stamp() } else { String::new() })
    }

    /// Prints what is new. Returns whether more may come.
    fn go_on(&mut self, world: &World, io: &mut Io) -> bool {
        let Some(instance) = world.nodes().instance(self.id).filter(|it| Some(it.started) == self.started) else {
            return false;
        };
        instance.log.read(self.cursor, world.now()).iter().for_each(|line| io.print(&self.write(line)));
        instance.log.hints(self.cursor).iter().for_each(|advice| io.hint(advice));
        self.cursor = instance.log.end(world.now());
        instance.is_alive()
    }
}
