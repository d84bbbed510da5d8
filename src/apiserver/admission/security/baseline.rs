//! The controls of the baseline level, which keep a pod from the known ways to take over its node.

use super::subject::{Offenders, Subject, Violation, setting, violation};
use crate::value::Value;
use crate::value::text::join;

pub const CAPABILITIES: &str = "non-default capabilities";
pub const HOST_PATHS: &str = "hostPath volumes";
pub const SECCOMP: &str = "seccompProfile";

const DEFAULT_CAPABILITIES: &str =
    "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT";

/// By the minor version from which they are allowed.
const SAFE_SYSCTLS: [(u32, &str); 4] = [
    (
        0,
        "kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.tcp_syncookies net.ipv4.ping_group_range \
         net.ipv4.ip_unprivileged_port_start",
    ),
    (27, "net.ipv4.ip_local_reserved_ports"),
    (
        29,
        "net.ipv4.tcp_keepalive_time net.ipv4.tcp_fin_timeout net.ipv4.tcp_keepalive_intvl net.ipv4.tcp_keepalive_probes",
    ),
    (32, "net.ipv4.tcp_rmem net.ipv4.tcp_wmem"),
];
const SELINUX_TYPES: [(u32, &str); 2] =
    [(0, "container_t container_init_t container_kvm_t"), (31, "container_engine_t")];
const HANDLERS: [&str; 5] =
    ["livenessProbe", "readinessProbe", "startupProbe", "lifecycle.postStart", "lifecycle.preStop"];
const APP_ARMOR_ANNOTATION: &str = "container.apparmor.security.beta.kubernetes.io/";

pub fn violations(subject: Subject) -> Vec<Violation> {
    let privileged = subject.containers(&setting("privileged", Value::is_zero));
    let unmasked = subject.containers(&setting("procMount", |mount| mount.is_null() || mount.str() == "Default"));
    let host_process = subject.pod_and_containers(&setting("windowsOptions.hostProcess", Value::is_zero));
    let host_paths = subject.volumes(&|volume| volume.entry("hostPath").map(Value::to_string).into_iter().collect());
    let all = [
        app_armor(subject),
        violation(CAPABILITIES, capabilities_beyond(subject, DEFAULT_CAPABILITIES)),
        host_namespaces(subject),
        violation(HOST_PATHS, host_paths.who("volume")),
        host_ports(subject),
        probed_hosts(subject).filter(|_| subject.is_since(34)),
        violation("privileged", privileged.must("not set securityContext.privileged=true")),
        violation(
            "procMount",
            unmasked.must(&format!("not set securityContext.procMount to {}", unmasked.quoted_values())),
        ),
        selinux(subject),
        violation(SECCOMP, unconfined_seccomp(subject).filter(|_| subject.is_since(19))),
        sysctls(subject),
        violation("hostProcess", host_process.must("not set securityContext.windowsOptions.hostProcess=true")),
    ];
    all.into_iter().flatten().collect()
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|each| each == word)
}

fn is_allowed(subject: Subject, table: &[(u32, &str)], word: &str) -> bool {
    table.iter().any(|(since, words)| subject.is_since(*since) && is_among(words, word))
}

fn is_confining(profile: &Value) -> bool {
    profile.is_null() || is_among("RuntimeDefault Localhost", profile.str())
}

pub fn capabilities_beyond(subject: Subject, allowed: &str) -> Option<String> {
    let adders = subject.containers(&|container| {
        let added = container.items_at("securityContext.capabilities.add").iter();
        added.filter(|name| !is_among(allowed, name.str())).map(Value::to_string).collect()
    });
    adders.must(&format!("not include {} in securityContext.capabilities.add", adders.quoted_values()))
}

pub fn unconfined_seccomp(subject: Subject) -> Option<String> {
    let setters = subject.pod_and_containers(&setting("seccompProfile.type", is_confining));
    setters.must(&format!("not set securityContext.seccompProfile.type to {}", setters.quoted_values()))
}

fn app_armor(subject: Subject) -> Option<Violation> {
    let setters = subject.pod_and_containers(&setting("appArmorProfile.type", is_confining));
    let is_unconfined =
        |profile: &str| !["", "runtime/default"].contains(&profile) && !profile.starts_with("localhost/");
    let annotations = subject.pod.at("metadata.annotations").entries().iter();
    let annotations: Vec<String> = annotations
        .filter(|(key, profile)| key.starts_with(APP_ARMOR_ANNOTATION) && is_unconfined(profile.str()))
        .map(|(key, profile)| format!("{key}=\"{profile}\""))
        .collect();
    let annotated = ["annotation", "annotations"].into_iter().take(annotations.len()).next_back().map(String::from);
    let who = join(setters.who("container").into_iter().chain(annotated), " and ");
    let values = [setters.values, annotations].concat();
    let reason = if values.len() == 1 { "forbidden AppArmor profile" } else { "forbidden AppArmor profiles" };
    let detail = format!("{who} must not set AppArmor profile type to \"{}\"", values.join("\", \""));
    violation(reason, (!values.is_empty()).then_some(detail))
}

fn host_namespaces(subject: Subject) -> Option<Violation> {
    let shared = ["hostNetwork", "hostPID", "hostIPC"].into_iter().filter(|field| subject.spec().bool_at(field));
    violation("host namespaces", [join(shared.map(|field| format!("{field}=true")), ", ")])
}

fn host_ports(subject: Subject) -> Option<Violation> {
    let users = subject.containers(&|container| {
        container.items_at("ports").iter().filter_map(|port| port.entry("hostPort")).map(Value::to_string).collect()
    });
    violation("hostPort", users.using("container", "hostPort", &users.values.join(", ")))
}

fn probed_hosts(subject: Subject) -> Option<Violation> {
    let users = subject.containers(&|container| {
        let hosts = HANDLERS.iter().flat_map(|at| ["httpGet.host", "tcpSocket.host"].map(|it| container.at(at).at(it)));
        hosts.filter(|host| !host.is_zero()).map(Value::to_string).collect()
    });
    violation("probe or lifecycle host", users.using("container", "probe or lifecycle host", &users.quoted_values()))
}

fn selinux(subject: Subject) -> Option<Violation> {
    let is_usual = |kind: &Value| kind.is_zero() || is_allowed(subject, &SELINUX_TYPES, kind.str());
    let odd_type = setting("seLinuxOptions.type", is_usual);
    let [user, role] = ["seLinuxOptions.user", "seLinuxOptions.role"].map(|path| setting(path, Value::is_zero));
    let setters = subject.pod_and_containers(&|holder| [odd_type(holder), user(holder), role(holder)].concat());
    let is_found = |offenders: &Offenders| !offenders.values.is_empty();
    let types = subject.pod_and_containers(&odd_type);
    let noun = if types.values.len() == 1 { "type" } else { "types" };
    let faults = [
        is_found(&types).then(|| format!("{noun} {}", types.quoted_values())),
        is_found(&subject.pod_and_containers(&user)).then(|| "user may not be set".into()),
        is_found(&subject.pod_and_containers(&role)).then(|| "role may not be set".into()),
    ];
    let faults = join(faults.into_iter().flatten(), "; ");
    let detail =
        setters.who("container").map(|who| format!("{who} set forbidden securityContext.seLinuxOptions: {faults}"));
    violation("seLinuxOptions", detail)
}

fn sysctls(subject: Subject) -> Option<Violation> {
    let names = subject.spec().items_at("securityContext.sysctls").iter().map(|sysctl| sysctl.str_at("name"));
    violation("forbidden sysctls", [join(names.filter(|name| !is_allowed(subject, &SAFE_SYSCTLS, name)), ", ")])
}
