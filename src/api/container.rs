//! What the containers in a pod's spec mean: their commands, probes, hooks, mounts and users.

use super::{Duration, Field, Pod, conditions, pod};
use crate::value::{Text, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// It must finish before the next may start.
    Init,
    /// An init container that keeps running beside the others.
    Sidecar,
    Main,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RestartPolicy {
    Always,
    OnFailure,
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ProbeKind {
    Startup,
    Liveness,
    Readiness,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hook {
    PostStart,
    PreStop,
}

/// What a probe or a hook does.
#[derive(PartialEq)]
pub(crate) enum Action<'a> {
    Exec(Vec<String>),
    HttpGet { scheme: &'a str, host: &'a str, port: &'a Value, path: &'a str, headers: &'a [Value] },
    Tcp { host: &'a str, port: &'a Value },
    Sleep(Duration),
}

#[derive(Clone, Copy)]
pub(crate) struct Container<'a> {
    pub pod: Pod<'a>,
    /// Its place among all the pod's containers, init containers first.
    pub index: usize,
    pub role: Role,
    spec: &'a Value,
}

#[derive(Clone, Copy)]
pub(crate) struct Probe<'a>(&'a Value);

#[derive(Clone, Copy)]
pub(crate) struct Mount<'a>(&'a Value);

/// Whom a container runs as, where its pod says.
#[derive(Clone, Copy, Default)]
pub(crate) struct Security {
    pub user: Option<i64>,
    pub group: Option<i64>,
    pub volume_group: Option<i64>,
    pub refuses_root: bool,
    pub has_read_only_root: bool,
}

fn words(list: &[Value]) -> Vec<String> {
    list.iter().map(|word| word.str().into()).collect()
}

impl<'a> Pod<'a> {
    /// Init containers first.
    pub(crate) fn containers(self) -> impl Iterator<Item = Container<'a>> {
        let (inits, mains) = (self.0.field(Field::InitContainers).items(), self.0.field(Field::Containers).items());
        (0..inits.len() + mains.len()).map(move |index| {
            let (spec, role) = match inits.get(index) {
                Some(spec) => (spec, if pod::is_sidecar(spec) { Role::Sidecar } else { Role::Init }),
                None => (&mains[index - inits.len()], Role::Main),
            };
            Container { pod: self, index, role, spec }
        })
    }

    pub(crate) fn container_named(self, name: &str) -> Option<Container<'a>> {
        self.containers().find(|container| container.name() == name)
    }

    pub(crate) fn restart_policy(self) -> RestartPolicy {
        match self.field(Field::RestartPolicy).str() {
            "Never" => RestartPolicy::Never,
            "OnFailure" => RestartPolicy::OnFailure,
            _ => RestartPolicy::Always,
        }
    }

    /// The types of the conditions that must hold before it is ready.
    pub(crate) fn readiness_gates(self) -> impl Iterator<Item = &'a str> {
        self.0.field(Field::ReadinessGates).items().iter().map(|gate| gate.str_at("conditionType"))
    }

    pub(crate) fn closed_gate(self) -> Option<&'a str> {
        self.readiness_gates().find(|gate| !conditions::holds(self.0, gate))
    }

    pub(crate) fn hostname(self) -> &'a str {
        self.spec().entry("hostname").map_or(self.0.name(), Value::str)
    }

    pub(crate) fn subdomain(self) -> Option<&'a str> {
        self.spec().entry("subdomain").map(Value::str)
    }

    pub(crate) fn volumes(self) -> &'a [Value] {
        self.spec().items_at("volumes")
    }

    pub(crate) fn volume(self, name: &str) -> &'a Value {
        self.spec().get("volumes").find("name", name)
    }

    pub(crate) fn grace_period(self) -> Duration {
        Duration::from_seconds(self.spec().int_at("terminationGracePeriodSeconds"))
    }

    /// The grace period of its deletion.
    pub(crate) fn deletion_grace(self) -> Duration {
        Duration::from_seconds(self.field(Field::Metadata).int_at("deletionGracePeriodSeconds"))
    }

    pub(crate) fn active_deadline(self) -> Option<Duration> {
        self.field(Field::ActiveDeadline).int().map(Duration::from_seconds)
    }

    /// When a kubelet took it on.
    pub(crate) fn accepted_at(self) -> Option<super::Time> {
        super::Time::of(self.field(Field::StartTime))
    }
}

impl<'a> Container<'a> {
    pub fn spec(self) -> &'a Value {
        self.spec
    }

    pub fn name(self) -> &'a str {
        self.spec.str_at("name")
    }

    pub fn shared_name(self) -> Text {
        self.spec.get("name").text()
    }

    pub fn image(self) -> &'a str {
        self.spec.str_at("image")
    }

    pub fn pull_policy(self) -> &'a str {
        self.spec.str_at("imagePullPolicy")
    }

    pub fn command(self) -> Vec<String> {
        words(self.spec.items_at("command"))
    }

    pub fn args(self) -> Vec<String> {
        words(self.spec.items_at("args"))
    }

    pub fn working_folder(self) -> Option<&'a str> {
        self.spec.entry("workingDir").map(Value::str)
    }

    pub fn keeps_input_open(self) -> bool {
        self.spec.bool_at("stdin")
    }

    pub fn has_terminal(self) -> bool {
        self.spec.bool_at("tty")
    }

    pub fn termination_message_path(self) -> &'a str {
        self.spec.str_at("terminationMessagePath")
    }

    pub fn falls_back_to_logs(self) -> bool {
        self.spec.str_at("terminationMessagePolicy") == "FallbackToLogsOnError"
    }

    /// Whether its exit with code 0 is the end of it.
    pub fn is_meant_to_finish(self) -> bool {
        match self.role {
            Role::Init => true,
            Role::Sidecar => false,
            Role::Main => self.pod.restart_policy() != RestartPolicy::Always,
        }
    }

    pub fn restarts_after(self, exit_code: i64) -> bool {
        !self.is_meant_to_finish() || exit_code != 0 && self.pod.restart_policy() != RestartPolicy::Never
    }

    pub fn probe(self, kind: ProbeKind) -> Option<Probe<'a>> {
        let field = match kind {
            ProbeKind::Startup => "startupProbe",
            ProbeKind::Liveness => "livenessProbe",
            ProbeKind::Readiness => "readinessProbe",
        };
        self.spec.entry(field).map(Probe)
    }

    pub fn hook(self, hook: Hook) -> Option<Action<'a>> {
        Action::of(self.spec.get("lifecycle").entry(if hook == Hook::PostStart { "postStart" } else { "preStop" })?)
    }

    pub fn mounts(self) -> impl Iterator<Item = Mount<'a>> {
        self.spec.items_at("volumeMounts").iter().map(Mount)
    }

    pub fn declared_ports(self) -> impl Iterator<Item = u16> {
        self.spec.items_at("ports").iter().filter_map(|port| port.int_at("containerPort").try_into().ok())
    }

    /// The number of a port that is given by its number or its name.
    pub fn port(self, port: &Value) -> Option<u16> {
        let named = || self.spec.get("ports").find("name", port.str()).get("containerPort").int();
        port.int().or_else(named)?.try_into().ok()
    }

    pub fn security(self) -> Security {
        let (own, shared) = (self.spec.get("securityContext"), self.pod.field(Field::SecurityContext));
        if own.is_zero() && shared.is_zero() {
            return Security::default();
        }
        let setting = |name: &str| own.entry(name).unwrap_or(shared.get(name));
        Security {
            user: setting("runAsUser").int(),
            group: setting("runAsGroup").int(),
            volume_group: shared.get("fsGroup").int(),
            refuses_root: *setting("runAsNonRoot") == Value::Bool(true),
            has_read_only_root: own.bool_at("readOnlyRootFilesystem"),
        }
    }

    /// Its entry in the pod's status, or null.
    pub fn status(self) -> ContainerStatus<'a> {
        let list = if self.role == Role::Main { Field::ContainerStatuses } else { Field::InitContainerStatuses };
        ContainerStatus(self.pod.0.field(list).find("name", self.name()))
    }

    pub fn status_in(self, pod_status: &Value) -> ContainerStatus<'_> {
        ContainerStatus(pod_status.get(self.status_list()).find("name", self.name()))
    }

    /// The list in the pod's status that holds its own.
    pub fn status_list(self) -> &'static str {
        if self.role == Role::Main { "containerStatuses" } else { "initContainerStatuses" }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ContainerStatus<'a>(pub &'a Value);

impl<'a> ContainerStatus<'a> {
    pub fn is_ready(self) -> bool {
        self.0.bool_at("ready")
    }

    /// It runs, and has passed any startup probe.
    pub fn is_started(self) -> bool {
        self.0.bool_at("started")
    }

    pub fn restarts(self) -> i64 {
        self.0.int_at("restartCount")
    }

    pub fn running_since(self) -> Option<super::Time> {
        super::Time::of(self.0.at("state.running.startedAt"))
    }

    /// Empty unless it waits.
    pub fn waiting_reason(self) -> &'a str {
        self.0.str_at("state.waiting.reason")
    }

    /// `None` unless its present state is terminated.
    pub fn exit_code(self) -> Option<i64> {
        self.0.at("state.terminated.exitCode").int()
    }

    /// How it ended last, in its present state or the one before. Null if it never has.
    pub fn last_ending(self) -> &'a Value {
        self.0.get("state").entry("terminated").unwrap_or(self.0.at("lastState.terminated"))
    }

    pub fn has_ever_run(self) -> bool {
        self.0.has("state.running") || !self.last_ending().is_null()
    }
}

impl ProbeKind {
    pub const ALL: [ProbeKind; 3] = [ProbeKind::Startup, ProbeKind::Liveness, ProbeKind::Readiness];

    /// As the kubelet's events spell it.
    pub fn name(self) -> &'static str {
        match self {
            ProbeKind::Startup => "Startup",
            ProbeKind::Liveness => "Liveness",
            ProbeKind::Readiness => "Readiness",
        }
    }
}

impl<'a> Probe<'a> {
    pub fn asks_the_same_as(self, other: Probe) -> bool {
        self.action() == other.action() && self.timeout() == other.timeout()
    }

    pub fn calls_its_own_pod(self) -> bool {
        matches!(self.action(), Some(Action::HttpGet { host: "", .. } | Action::Tcp { host: "", .. }))
    }

    pub fn action(self) -> Option<Action<'a>> {
        Action::of(self.0)
    }

    pub fn initial_delay(self) -> Duration {
        self.seconds("initialDelaySeconds")
    }

    pub fn period(self) -> Duration {
        self.seconds("periodSeconds").max(Duration::from_seconds(1))
    }

    pub fn timeout(self) -> Duration {
        self.seconds("timeoutSeconds")
    }

    pub fn success_threshold(self) -> i64 {
        self.0.int_at("successThreshold")
    }

    pub fn failure_threshold(self) -> i64 {
        self.0.int_at("failureThreshold")
    }

    pub fn grace_period(self) -> Option<Duration> {
        self.0.get("terminationGracePeriodSeconds").int().map(Duration::from_seconds)
    }

    fn seconds(self, field: &str) -> Duration {
        Duration::from_seconds(self.0.int_at(field))
    }
}

impl<'a> Action<'a> {
    fn of(handler: &'a Value) -> Option<Action<'a>> {
        handler.entries().iter().find_map(|(kind, action)| match &**kind {
            "exec" => Some(Action::Exec(words(action.items_at("command")))),
            "httpGet" => Some(Action::HttpGet {
                scheme: if action.str_at("scheme") == "HTTPS" { "https" } else { "http" },
                host: action.str_at("host"),
                port: action.get("port"),
                path: action.str_at("path"),
                headers: action.items_at("httpHeaders"),
            }),
            // No simulated server speaks gRPC, so such a probe only has to connect.
            "tcpSocket" | "grpc" => Some(Action::Tcp { host: action.str_at("host"), port: action.get("port") }),
            "sleep" => Some(Action::Sleep(Duration::from_seconds(action.int_at("seconds")))),
            _ => None,
        })
    }

    pub fn port(&self) -> Option<&'a Value> {
        match self {
            Action::HttpGet { port, .. } | Action::Tcp { port, .. } => Some(port),
            Action::Exec(_) | Action::Sleep(_) => None,
        }
    }
}

impl<'a> Mount<'a> {
    pub fn volume(self) -> &'a str {
        self.0.str_at("name")
    }

    pub fn path(self) -> &'a str {
        self.0.str_at("mountPath")
    }

    pub fn sub_path(self) -> &'a str {
        self.0.str_at("subPath")
    }

    /// A `subPath` with variables in it.
    pub fn sub_path_template(self) -> &'a str {
        self.0.str_at("subPathExpr")
    }

    pub fn is_read_only(self) -> bool {
        self.0.bool_at("readOnly")
    }
}
