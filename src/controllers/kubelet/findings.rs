//! A probe and what it found, in words.

use crate::api::container::ProbeKind;
use crate::node::Finding;
use crate::phrase::Phrase;
use crate::say;

pub(crate) fn probe_name(kind: ProbeKind) -> Phrase {
    match kind {
        ProbeKind::Startup => say!("startup probe"),
        ProbeKind::Liveness => say!("liveness probe"),
        ProbeKind::Readiness => say!("readiness probe"),
    }
}

/// Goes on from "The readiness probe".
pub(crate) fn describe_finding(finding: &Finding) -> Phrase {
    match finding {
        Finding::Status { path, code } => say!("asked for {path} and got {code}", path, code = i64::from(*code)),
        Finding::Connected { port } => say!("connected to port {port}", port = i64::from(*port)),
        Finding::Refused { address, .. } => {
            say!("found nothing listening on port {port}", port = i64::from(address.port()))
        }
        Finding::NoTls { url } => say!("asked for {url}, but the server there speaks plain HTTP", url),
        Finding::NoAnswer { url } => say!("asked for {url} and got no HTTP answer", url),
        Finding::Exited { command, code, .. } => {
            say!("ran {command}, which exited with {code}", command, code = i64::from(*code))
        }
        Finding::TimedOut { command, limit } => {
            say!("ran {command}, which took longer than {limit}", command, limit = *limit)
        }
        Finding::Broken(_) => say!("could not be run"),
    }
}
