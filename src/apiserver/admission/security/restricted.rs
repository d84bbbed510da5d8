//! The controls that the restricted level adds to the baseline, or puts in the place of a milder one.

use super::baseline::{self, CAPABILITIES, HOST_PATHS, SECCOMP};
use super::standard::Version;
use super::subject::{Subject, Violation, setting, violation};

const SECCOMP_SINCE: u32 = 19;
const CAPABILITIES_SINCE: u32 = 22;
const VOLUME_FIELDS: [&str; 10] = [
    "name",
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
];

pub fn supersedes(mild: &Violation, version: Version) -> bool {
    match mild.reason {
        CAPABILITIES => version >= Version(CAPABILITIES_SINCE),
        SECCOMP => version >= Version(SECCOMP_SINCE),
        reason => reason == HOST_PATHS,
    }
}

pub fn violations(subject: Subject) -> Vec<Violation> {
    let is_windows = subject.is_since(25) && subject.spec().str_at("os.name") == "windows";
    let on_linux_since = |minor| subject.is_since(minor) && !is_windows;
    let escalating = subject.containers(&setting("allowPrivilegeEscalation", |allowed| *allowed == false.into()));
    let root = subject.pod_and_containers(&setting("runAsUser", |user| user.int() != Some(0)));
    let all = [
        violation(
            "allowPrivilegeEscalation != false",
            escalating.must("set securityContext.allowPrivilegeEscalation=false"),
        )
        .filter(|_| on_linux_since(8)),
        capabilities(subject).filter(|_| on_linux_since(CAPABILITIES_SINCE)),
        volumes(subject),
        non_root(subject),
        violation("runAsUser=0", root.must("not set runAsUser=0")).filter(|_| subject.is_since(23)),
        seccomp(subject).filter(|_| on_linux_since(SECCOMP_SINCE)),
    ];
    all.into_iter().flatten().collect()
}

fn capabilities(subject: Subject) -> Option<Violation> {
    let keepers = subject.containers(&setting("capabilities.drop", |dropped| dropped.holds("ALL")));
    let details = [
        keepers.must("set securityContext.capabilities.drop=[\"ALL\"]"),
        baseline::capabilities_beyond(subject, "NET_BIND_SERVICE"),
    ];
    violation("unrestricted capabilities", details.into_iter().flatten())
}

fn volumes(subject: Subject) -> Option<Violation> {
    let users = subject.volumes(&|volume| {
        let fields = volume.entries().iter().map(|(field, _)| field.to_string());
        fields.filter(|field| !VOLUME_FIELDS.contains(&field.as_str())).collect()
    });
    violation("restricted volume types", users.using("volume", "restricted volume type", &users.quoted_values()))
}

/// The complaint about containers that leave a field to their pod, if that leaves it unset too.
fn left_unset(subject: Subject, path: &'static str, duty: &str) -> Option<String> {
    let is_inherited = subject.spec().get("securityContext").has(path);
    let silent = subject.containers(&setting(path, |own| is_inherited || !own.is_null()));
    silent.must(duty).map(|complaint| format!("pod or {complaint}"))
}

fn non_root(subject: Subject) -> Option<Violation> {
    let deniers = subject.pod_and_containers(&setting("runAsNonRoot", |wish| *wish != false.into()));
    let unset = || left_unset(subject, "runAsNonRoot", "set securityContext.runAsNonRoot=true");
    violation("runAsNonRoot != true", deniers.must("not set securityContext.runAsNonRoot=false").or_else(unset))
}

fn seccomp(subject: Subject) -> Option<Violation> {
    let duty = "set securityContext.seccompProfile.type to \"RuntimeDefault\" or \"Localhost\"";
    violation(
        SECCOMP,
        baseline::unconfined_seccomp(subject).or_else(|| left_unset(subject, "seccompProfile.type", duty)),
    )
}
