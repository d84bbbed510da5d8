//! A level of the Pod Security Standards, at a version.

use super::subject::{Subject, Violation};
use super::{baseline, restricted};
use crate::value::Value;
use crate::value::text::join;
use std::fmt;

pub const PREFIX: &str = "pod-security.kubernetes.io/";
pub const LEVELS: [&str; 3] = ["privileged", "baseline", "restricted"];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Privileged,
    Baseline,
    Restricted,
}

impl Level {
    pub fn parse(text: &str) -> Option<Level> {
        [Level::Privileged, Level::Baseline, Level::Restricted].into_iter().find(|it| LEVELS[*it as usize] == text)
    }
}

/// The minor release of Kubernetes whose controls apply.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Version(pub u32);

impl Version {
    const LATEST: Version = Version(u32::MAX);

    pub fn parse(text: &str) -> Option<Version> {
        let version = text.strip_prefix("v1.").and_then(|minor| minor.parse().ok()).map_or(Version::LATEST, Version);
        (version.to_string() == text).then_some(version)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Version::LATEST { f.write_str("latest") } else { write!(f, "v1.{}", self.0) }
    }
}

#[derive(Clone, Copy)]
pub struct Standard {
    level: Level,
    version: Version,
}

fn level_for(labels: &Value, mode: &str) -> Option<Level> {
    Level::parse(labels.get(&format!("{PREFIX}{mode}")).str())
}

fn version_for(labels: &Value, mode: &str) -> Option<Version> {
    Version::parse(labels.get(&format!("{PREFIX}{mode}-version")).str())
}

impl Standard {
    pub fn enforced(labels: &Value) -> Standard {
        let level = level_for(labels, "enforce").unwrap_or(Level::Privileged);
        Standard { level, version: version_for(labels, "enforce").unwrap_or(Version::LATEST) }
    }

    /// With no `warn` label, it is the enforced one.
    pub fn warned_of(labels: &Value) -> Standard {
        let latest = |level| Standard { level, version: Version::LATEST };
        let standard = level_for(labels, "warn").map_or_else(|| Standard::enforced(labels), latest);
        Standard { version: version_for(labels, "warn").unwrap_or(standard.version), ..standard }
    }

    /// Whether a pod that meets this one meets `other` too.
    pub fn implies(self, other: Standard) -> bool {
        other.level == Level::Privileged || self.version == other.version && self.level >= other.level
    }

    pub fn violations(self, pod: &Value) -> Vec<Violation> {
        let subject = Subject { pod, version: self.version };
        match self.level {
            Level::Privileged => Vec::new(),
            Level::Baseline => baseline::violations(subject),
            Level::Restricted => {
                let mut found = baseline::violations(subject);
                found.retain(|violation| !restricted::supersedes(violation, self.version));
                found.extend(restricted::violations(subject));
                found
            }
        }
    }

    pub fn complaint(self, pod: &Value) -> Option<String> {
        let all = join(self.violations(pod).iter().map(|it| format!("{} ({})", it.reason, it.detail)), ", ");
        (!all.is_empty()).then(|| format!("PodSecurity \"{self}\": {all}"))
    }
}

impl fmt::Display for Standard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", LEVELS[self.level as usize], self.version)
    }
}
