//! Putting a probe's question to a container. The kubelet decides when, and what follows from the answer.

use super::log::Words;
use super::network::{ConnectError, Origin, Request};
use super::{ContainerId, ContainerRuntime, Purpose};
use crate::api::container::{Action, Probe, ProbeKind};
use crate::api::{Duration, Time};
use crate::value::text::hash;
use std::net::{Ipv4Addr, SocketAddrV4};
use std::rc::Rc;

/// The work that one run of a probe's command may do.
const PROBE_FUEL: usize = 2000;
const OUTPUT_CHARACTERS: usize = 1024;

/// What the kubelet knows of one probe of one container.
#[derive(Clone, PartialEq)]
pub(crate) struct Prober {
    pub kind: ProbeKind,
    /// When it first runs. It then runs once each period.
    pub first: Time,
    /// `None` while it passes and nothing could change that.
    pub due: Option<Time>,
    /// The verdict, which changes only after enough equal answers in a row.
    pub is_passing: bool,
    /// Whether it would pass if it ran now.
    pub would_pass: bool,
    pub last: Option<Box<Finding>>,
    /// How many answers in a row were like the last.
    pub streak: i64,
    /// What its next run will find, if the pod is still at this version by then.
    pub foreseen: Option<(u64, Rc<Answer>)>,
}

/// What a probe found.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Finding {
    Status {
        path: String,
        code: u16,
    },
    Connected {
        port: u16,
    },
    /// `url` is empty for a TCP probe.
    Refused {
        url: String,
        address: SocketAddrV4,
    },
    /// The server accepted the connection, but speaks no HTTP.
    NoAnswer {
        url: String,
    },
    /// It asked by HTTPS, and the server speaks plain HTTP.
    NoTls {
        url: String,
    },
    Exited {
        command: String,
        code: i32,
        output: String,
    },
    TimedOut {
        command: String,
        limit: Duration,
    },
    /// The probe could not be run, which counts neither for nor against the container.
    Broken(String),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Answer {
    pub finding: Finding,
    /// The same question could get another answer with no change in the pod.
    pub is_volatile: bool,
    /// What the server logged.
    pub(super) logged: Option<Words>,
}

impl Finding {
    /// `None` if the probe could not be run.
    pub fn passes(&self) -> Option<bool> {
        match self {
            Finding::Status { code, .. } => Some((200..400).contains(code)),
            Finding::Connected { .. } => Some(true),
            Finding::Exited { code, .. } => Some(*code == 0),
            Finding::Refused { .. } | Finding::NoAnswer { .. } | Finding::NoTls { .. } | Finding::TimedOut { .. } => {
                Some(false)
            }
            Finding::Broken(_) => None,
        }
    }

    /// In the words of the kubelet's event.
    pub fn message(&self) -> String {
        match self {
            Finding::Status { code, .. } => format!("HTTP probe failed with statuscode: {code}"),
            Finding::Connected { .. } => String::new(),
            Finding::Refused { url, address } => {
                let request = if url.is_empty() { String::new() } else { format!("Get \"{url}\": ") };
                format!("{request}dial tcp {address}: connect: connection refused")
            }
            Finding::NoTls { url } => format!("Get \"{url}\": http: server gave HTTP response to HTTPS client"),
            Finding::NoAnswer { url } => format!("Get \"{url}\": EOF"),
            Finding::Exited { output, .. } => output.clone(),
            Finding::TimedOut { command, limit } => format!("command timed out: {command:?} timed out after {limit}"),
            Finding::Broken(why) => why.clone(),
        }
    }
}

impl From<Finding> for Answer {
    fn from(finding: Finding) -> Answer {
        Answer { finding, is_volatile: false, logged: None }
    }
}

impl ContainerRuntime<'_> {
    pub fn probe(&mut self, id: ContainerId, probe: Probe) -> Answer {
        let traces = |nodes: &super::Nodes| (nodes.draws, nodes.sandboxes.get(&id.pod).map(|sandbox| sandbox.version));
        let before = traces(self.nodes);
        let mut answer = match probe.action() {
            Some(Action::Exec(words)) => self.probe_by_command(id, &words, probe.timeout()).into(),
            Some(action) => self.call(id, &action, "kube-probe/1.34"),
            None => Finding::Broken("missing probe handler".into()).into(),
        };
        // Whatever reads the clock or leaves the pod draws a number, and whatever writes a file makes a new version.
        answer.is_volatile |= traces(self.nodes) != before;
        answer
    }

    /// Logs the request of a probe that has just run.
    pub fn log_probe(&mut self, id: ContainerId, answer: &Answer) {
        if let Some(words) = &answer.logged {
            self.log(id, words.clone());
        }
    }

    /// Logs the requests of a probe that keeps passing from `first` on, without running it.
    pub fn log_probes_from(
        &mut self,
        id: ContainerId,
        kind: ProbeKind,
        answer: &Answer,
        first: Time,
        period: Duration,
    ) {
        if let Some((words, instance)) = answer.logged.clone().zip(self.nodes.instance_mut(id)) {
            instance.log.start_repeating(kind as usize, words, first, period);
        }
    }

    pub fn stop_logging_probes(&mut self, id: ContainerId, kind: ProbeKind) {
        if let Some(instance) = self.nodes.instance_mut(id) {
            instance.log.stop_repeating(Some(kind as usize), self.now);
        }
    }

    /// Makes the kubelet's HTTP request or TCP connection to a pod.
    pub(super) fn call(&mut self, id: ContainerId, action: &Action, agent: &str) -> Answer {
        let (Some(container), Some(port)) = (self.spec(id), action.port()) else {
            return Finding::Broken("container not found".into()).into();
        };
        let Some(port) = container.port(port) else {
            return Finding::Broken(format!("strconv.Atoi: parsing \"{port}\": invalid syntax")).into();
        };
        let own = self.nodes.sandboxes.get(&id.pod).map_or(Ipv4Addr::UNSPECIFIED, |sandbox| sandbox.address);
        let (Action::HttpGet { host, .. } | Action::Tcp { host, .. }) = action else { unreachable!("it has a port") };
        // The kubelet is outside the pod, so `localhost` is the node.
        let ip = if host.is_empty() { own } else { host.parse().unwrap_or(Ipv4Addr::LOCALHOST) };
        let address = SocketAddrV4::new(ip, port);
        let Action::HttpGet { scheme, path, headers, .. } = action else {
            return match self.connect(Origin::Kubelet, address) {
                Ok(_) => Finding::Connected { port }.into(),
                Err(_) => Finding::Refused { url: String::new(), address }.into(),
            };
        };
        let path = format!("/{}", path.trim_start_matches('/'));
        let mut request = Request::get(&address.to_string(), &path, agent);
        headers.iter().for_each(|header| request.set_header(header.str_at("name"), header.str_at("value")));
        let url = || format!("{scheme}://{address}{path}");
        match self.exchange(Origin::Kubelet, address, &request) {
            Ok((listener, _))
                if *scheme == "https"
                    && self.nodes.instance(listener.container).is_some_and(|it| !it.speaks_tls(port)) =>
            {
                Finding::NoTls { url: url() }.into()
            }
            Ok((_, reply)) => {
                let finding = Finding::Status { code: reply.response.status, path };
                Answer { finding, is_volatile: reply.is_volatile, logged: reply.logged }
            }
            Err(ConnectError::NoAnswer) => Finding::NoAnswer { url: url() }.into(),
            Err(_) => Finding::Refused { url: url(), address }.into(),
        }
    }

    /// The command lives through its whole timeout at once, since the kubelet does nothing but wait for it.
    fn probe_by_command(&mut self, id: ContainerId, words: &[String], limit: Duration) -> Finding {
        if let Err(why) = self.check_command(id, words) {
            let failure = exec_failure(id, &why);
            return Finding::Broken(format!("rpc error: code = Unknown desc = {failure}"));
        }
        let command = words.join(" ");
        self.spawn(id, Purpose::Probe, words);
        self.at(self.now + Duration(limit.0 - 1), |runtime| runtime.run_task(id, Purpose::Probe, &mut { PROBE_FUEL }));
        let task = self.remove_task(id, Purpose::Probe);
        let printed = task.as_ref().and_then(|task| task.output.as_ref()).map(|output| output.text(self.now));
        let output = printed.unwrap_or_default().chars().take(OUTPUT_CHARACTERS).collect();
        match task.and_then(|task| task.exit) {
            Some((code, _)) => Finding::Exited { command, code, output },
            None => Finding::TimedOut { command, limit },
        }
    }
}

/// The runtime's words for a command that it could not start in a running container.
pub(crate) fn exec_failure(id: ContainerId, why: &str) -> String {
    let exec_id = super::hex_id(hash(&[why]) ^ id.pod);
    format!(
        "failed to exec in container: failed to start exec \"{exec_id}\": OCI runtime exec failed: exec failed: \
         unable to start container process: {why}: unknown"
    )
}
