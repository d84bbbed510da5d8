//! A pod's status as its kubelet writes it: each container's state, and the phase and conditions that follow.

use super::standing::{Standing, closed_gates};
use super::stops::DEADLINE_MESSAGE;
use crate::api::container::{Container, ContainerStatus, Role};
use crate::api::{Object, Pod, Time, conditions};
use crate::apiserver::ApiResult;
use crate::map;
use crate::node::images::Reference;
use crate::node::{Exit, ExitReason, hex_id};
use crate::runtime::{Context, Rules};
use crate::value::text::{hash, join};
use crate::value::{Memo, Text, Value, position_of, sorted};
use std::net::Ipv4Addr;

/// The next status of a pod.
pub struct Draft<'a> {
    pod: Pod<'a>,
    status: Value,
}

/// Pods that move together have much the same status, so they keep one copy of each part.
fn shared(mut value: Value) -> Value {
    value.share();
    value
}

/// As the container runtime reports them.
fn image_and_id(image: &Text) -> [Value; 2] {
    let reference = Reference::parse(image);
    let id = format!("{}@sha256:{}", reference.repository(), hex_id(hash(&[image])));
    [reference.to_string().into(), id.into()].map(shared)
}

impl<'a> Draft<'a> {
    pub fn of(pod: Pod<'a>) -> Draft<'a> {
        Draft { pod, status: pod.status().clone() }
    }

    fn status_of(&self, container: Container) -> ContainerStatus<'_> {
        container.status_in(&self.status)
    }

    fn change(&mut self, container: Container, change: impl FnOnce(&mut Value)) {
        let list = container.status_list();
        if let Some(at) = position_of(self.status.get(list).items(), "name", container.name()) {
            change(&mut self.status.slot(list).items_mut()[at]);
        }
    }

    pub fn accept(&mut self, now: Time) {
        let pod = self.pod;
        let reason =
            if pod.containers().all(|it| it.role == Role::Main) { "ContainerCreating" } else { "PodInitializing" };
        for container in pod.containers() {
            self.status.slot(container.status_list()).items_mut().push(map! {
                "name": container.spec().get("name"),
                "image": container.spec().get("image"),
                "imageID": "",
                "ready": false,
                "started": false,
                "restartCount": 0,
                "state": map! {"waiting": map! {"reason": reason}},
                "lastState": map! {},
            });
        }
        // The kubelet lists init containers in their order, and the others by name.
        let statuses = self.status.slot("containerStatuses");
        let items = statuses.items_mut();
        *items = sorted(std::mem::take(items), &|a, b| a.str_at("name").cmp(b.str_at("name")));
        statuses.share();
        self.status.put("startTime", now.into());
    }

    /// It shares the copy that a `neighbour` on its node has.
    pub fn assign_host(&mut self, host: Ipv4Addr, neighbour: Option<&Object>) {
        match neighbour.map(Object::status).filter(|it| it.str_at("hostIP").parse() == Ok(host)) {
            Some(it) => ["hostIP", "hostIPs"].into_iter().for_each(|key| self.status.put(key, it.get(key).clone())),
            None => self.set_address("hostIP", host),
        }
    }

    pub fn reject(&mut self, reason: &str, message: &str, now: Time) {
        let class = self.status.at("qosClass").clone();
        self.status =
            map! {"phase": "Failed", "reason": reason, "message": message, "qosClass": class, "startTime": now};
    }

    pub fn assign_address(&mut self, address: Ipv4Addr) {
        if self.pod.address().is_none() {
            self.set_address("podIP", address);
        }
    }

    /// Each address is there twice: alone, and in a list for dual-stack clusters.
    fn set_address(&mut self, key: &str, address: Ipv4Addr) {
        let address = Value::from(address.to_string());
        self.status.put(&[key, "s"].concat(), vec![map! {"ip": &address}].into());
        self.status.put(key, address);
    }

    fn set_state(&mut self, container: Container, state: Value) {
        self.change(container, |status| {
            if status.has("state.terminated") {
                status.set("lastState", status.get("state").clone());
            }
            status.put("state", state);
        });
    }

    pub fn wait(&mut self, container: Container, reason: &str, message: &str) {
        self.set_state(container, map! {"waiting": map! {"reason": reason, "message": Value::from(message).nonzero()}});
    }

    /// Notes a new instance of the container.
    pub fn create(&mut self, container: Container) {
        thread_local! {
            static NAMES: Memo<Text, [Value; 2]> = const { Memo::of(image_and_id) };
        }
        let old = container.status();
        let restarts = old.restarts() + i64::from(old.has_ever_run());
        let id = hex_id(hash(&[self.pod.uid(), container.name()]).wrapping_add(restarts as u64));
        let [image, image_id] = NAMES.with(|names| names.call(container.spec().get("image").text()));
        self.change(container, |status| {
            status.set("restartCount", restarts);
            status.put("containerID", ["containerd://", &id].concat().into());
            status.put("image", image);
            status.put("imageID", image_id);
        });
    }

    pub fn run(&mut self, container: Container, started: Time) {
        self.set_state(container, shared(map! {"running": map! {"startedAt": started}}));
    }

    pub fn set_started(&mut self, container: Container, is_started: bool) {
        self.change(container, |status| status.put("started", is_started.into()));
    }

    pub fn set_ready(&mut self, container: Container, is_ready: bool) {
        self.change(container, |status| status.put("ready", is_ready.into()));
    }

    pub fn terminate(&mut self, container: Container, started: Time, exit: &Exit) {
        let (reason, started) = match exit.reason {
            ExitReason::StartError => ("StartError", Time::default()),
            ExitReason::OutOfMemory => ("OOMKilled", started),
            ExitReason::Ended | ExitReason::Overridden => (if exit.code == 0 { "Completed" } else { "Error" }, started),
        };
        let ending = map! {
            "containerID": self.status_of(container).0.get("containerID"),
            "exitCode": exit.code,
            "reason": reason,
            "message": Value::from(exit.message.as_str()).nonzero(),
            "startedAt": started,
            "finishedAt": exit.time,
        };
        self.set_state(container, map! {"terminated": ending});
        self.set_started(container, false);
        self.set_ready(container, container.role == Role::Init && exit.code == 0);
    }

    /// The kubelet removes the earlier lives of a container that has ended for good.
    pub fn forget_earlier_lives(&mut self, container: Container) {
        self.change(container, |status| status.set("lastState", map! {}));
    }

    /// Gives a deleted pod its last phase.
    pub fn conclude(&mut self, now: Time) {
        if !self.pod.is_finished() {
            let mut mains = self.pod.containers().filter(|container| container.role == Role::Main);
            let has_succeeded = mains.all(|container| self.status_of(container).exit_code() == Some(0));
            self.status.set("phase", if has_succeeded { "Succeeded" } else { "Failed" });
            let list = self.status.slot("conditions");
            conditions::set_in(list.items_mut(), conditions::new("Ready", "False", "PodCompleted", "", now));
            list.share();
        }
    }

    /// Derives the pod's phase and conditions from its containers.
    pub fn summarise(&mut self, rules: Rules, now: Time) {
        let phase = self.phase(rules, now);
        let counts = |container: &Container| {
            container.role == Role::Main || container.role == Role::Sidecar && rules.runs_containers()
        };
        let unready = self.names(|container, status| counts(&container) && !status.is_ready());
        let has_begun = self.pod.containers().any(|it| it.role == Role::Main && self.status_of(it).has_ever_run());
        let incomplete = self.names(|container, status| match container.role {
            Role::Init => !has_begun && !status.is_ready(),
            Role::Sidecar => !has_begun && !status.is_started(),
            Role::Main => false,
        });
        let has_sandbox = self.status.has("podIP") && matches!(phase, "Pending" | "Running");
        let earlier = self.status.get("conditions").clone();
        self.status.set("phase", phase);
        let closed_gates = closed_gates(self.pod, rules);
        let standing = Standing { earlier, phase, has_sandbox, incomplete, unready, closed_gates, now };
        self.status.set("conditions", standing.conditions());
    }

    fn names(&self, is_wanted: impl Fn(Container, ContainerStatus) -> bool) -> String {
        join(self.pod.containers().filter(|it| is_wanted(*it, self.status_of(*it))).map(Container::name), " ")
    }

    fn phase(&mut self, rules: Rules, now: Time) -> &'static str {
        let pod = self.pod;
        let all = || pod.containers().map(|container| (container, self.status_of(container)));
        let mains = || all().filter(|(container, _)| container.role == Role::Main);
        let last_code = |(container, status): (Container, ContainerStatus)| {
            status.exit_code().filter(|code| !container.restarts_after(*code))
        };
        let is_running = |(container, status): (Container, ContainerStatus)| {
            status.running_since().is_some() && (container.role != Role::Sidecar || rules.runs_containers())
        };
        let has_failed = all().any(|it| last_code(it).is_some_and(|code| code != 0));
        let is_over =
            mains().all(|it| last_code(it).is_some()) || has_failed && !mains().any(|(_, it)| it.has_ever_run());
        let deadline = pod.active_deadline().zip(pod.accepted_at()).filter(|_| rules.runs_containers());
        let is_overdue = deadline.is_some_and(|(allowed, accepted)| accepted + allowed <= now);
        if (is_over || is_overdue) && !all().any(is_running) {
            if is_overdue {
                self.status.set("reason", "DeadlineExceeded");
                self.status.set("message", DEADLINE_MESSAGE);
            }
            return if has_failed || is_overdue { "Failed" } else { "Succeeded" };
        }
        if mains().all(|(_, status)| status.has_ever_run()) { "Running" } else { "Pending" }
    }
}

pub fn report(cx: &mut Context, Draft { pod, status }: Draft) -> ApiResult<()> {
    cx.replace_status(&pod, status)
}
