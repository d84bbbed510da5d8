//! Versions of the simulation. Saved work is replayed, so it must meet the rules that it was made under.

use serde::{Deserialize, Serialize};

/// A change that alters which steps happen gets a new version here, and the earlier ones stay as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
#[non_exhaustive]
pub enum Rules {
    /// Every image is assumed: its container starts, and behaves as `sim image` says.
    AssumedImages = 1,
    /// Containers run their commands, and policies take effect.
    #[default]
    RunningContainers = 2,
}

impl Rules {
    pub const ALL: [Rules; 2] = [Rules::AssumedImages, Rules::RunningContainers];

    pub fn runs_containers(self) -> bool {
        self >= Rules::RunningContainers
    }

    /// Whether LimitRanges, Pod Security, priorities, the policies of Jobs and autoscalers, and time zones take effect.
    pub(crate) fn enforces_policies(self) -> bool {
        self >= Rules::RunningContainers
    }
}

impl From<Rules> for u32 {
    fn from(rules: Rules) -> u32 {
        rules as u32
    }
}

impl TryFrom<u32> for Rules {
    type Error = String;

    fn try_from(number: u32) -> Result<Rules, String> {
        let known = Rules::ALL.into_iter().find(|rules| u32::from(*rules) == number);
        known.ok_or_else(|| format!("there are no rules {number}"))
    }
}
