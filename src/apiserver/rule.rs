//! Which rule a refused field broke, for a program to match on. The message says the same to a person.

use super::formats::Format;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Rule {
    /// The field must exist in its kind, and have its type.
    Schema,
    /// `kind` must be spelled as it is registered.
    KindAsRegistered,
    Required,
    OneOf(Vec<String>),
    Format(Format),
    Unique,
    NotNegative,
    /// A string must be a percentage, such as `25%`.
    CountOrPercent,
    Immutable,
    AnnotationsFit,
    VolumeExists,
    SelectorMatchesTemplate,
    RecreateHasNoRollingUpdate,
    /// `maxSurge` and `maxUnavailable` may not both be 0.
    RolloutCanMove,
    JobPodsEnd,
    /// One of kubestep's limits, which a real cluster does not have.
    WithinLimits,
    /// One that nothing needs to tell from the rest.
    Other,
}

impl Rule {
    pub(crate) fn one_of(choices: &[&str]) -> Rule {
        Rule::OneOf(choices.iter().map(ToString::to_string).collect())
    }
}
