//! A short code for all that has happened to a cluster, which tells whether a replay went the same way.

use super::Trace;
use crate::api::{Kind, Object, Pod};
use crate::value::json;
use crate::value::text::{hash, scramble};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Of a command's writes, this many count with their whole content.
const MOST_READ_WHOLE: usize = 16;

/// It rolls on with each step, so its cost follows the step's writes and not the size of the cluster. Saved work holds
/// it, so it may use only what is the same in every language, on every platform and in every release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Fingerprint(u32);

impl Fingerprint {
    pub fn after(self, trace: &Trace) -> Fingerprint {
        let controller = trace.controller().map(|controller| controller.name);
        let step = [u64::from(self.0), trace.time.0 as u64, hash(&[controller.unwrap_or_default()])];
        let writes = trace.writes.iter().map(|write| write.after.as_ref().map_or(!name(write.object()), outline));
        // What controllers write follows from what commands wrote, so an outline of it is enough.
        let read_whole = if controller.is_none() { MOST_READ_WHOLE } else { 0 };
        let written = trace.writes.iter().take(read_whole).flat_map(|write| &write.after);
        let contents = written.map(|object| hash(&[&json::compact(object.value())]));
        Fingerprint(step.into_iter().chain(writes).chain(contents).fold(0, |state, part| scramble(state ^ part)) as u32)
    }
}

fn name(object: &Object) -> u64 {
    hash(&[object.kind().name(), object.namespace(), object.name()])
}

fn outline(object: &Object) -> u64 {
    let state = match object.kind() {
        Kind::Pod => hash(&[Pod(object).node()]) ^ u64::from(Pod(object).is_ready()),
        _ => object.int_at("spec.replicas") as u64,
    };
    name(object) ^ state
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> String {
        fingerprint.to_string()
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = std::num::ParseIntError;

    fn try_from(digits: String) -> Result<Fingerprint, Self::Error> {
        u32::from_str_radix(&digits, 16).map(Fingerprint)
    }
}
