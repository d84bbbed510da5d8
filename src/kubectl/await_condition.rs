//! `kubectl wait`.

use super::Kubectl;
use super::delete::timed_out;
use crate::api::{Duration, Object};
use crate::command::io::{Failure, Flow, Outcome};
use crate::command::wait::{Wait, WaitMode};
use crate::sim::RunLimit;
use crate::value::Value;
use crate::value::jsonpath::Path;
use crate::value::text::join;

const DEFAULT_TIMEOUT: Duration = Duration::from_seconds(30);
/// What a negative timeout means.
const WEEK: Duration = Duration::from_seconds(7 * 86_400);

enum Goal {
    Deleted,
    Created,
    Condition { name: String, status: String },
    Field { path: Path, value: Option<String> },
}

impl Goal {
    fn parse(text: &str) -> Outcome<Goal> {
        match text.split_once('=') {
            None if text.eq_ignore_ascii_case("delete") => Ok(Goal::Deleted),
            None if text.eq_ignore_ascii_case("create") => Ok(Goal::Created),
            Some(("condition", wanted)) => {
                let (name, status) = wanted.split_once('=').unwrap_or((wanted, "true"));
                Ok(Goal::Condition { name: name.into(), status: status.into() })
            }
            Some(("jsonpath", wanted)) => {
                let has_value = |(path, value): &(&str, &str)| !path.ends_with('=') && !value.contains('}');
                let (path, value) = wanted
                    .rsplit_once('=')
                    .filter(has_value)
                    .map_or((wanted, None), |(path, value)| (path, Some(value)));
                let path = Path::parse_relaxed(path.trim_matches('\'')).map_err(Failure::error)?;
                Ok(Goal::Field { path, value: value.map(|value| value.trim_matches(['\'', '"']).into()) })
            }
            _ => Err(Failure::error(format!("unrecognized condition: \"{text}\""))),
        }
    }

    fn is_met(&self, object: Option<&Object>) -> bool {
        let Some(object) = object else { return matches!(self, Goal::Deleted) };
        match self {
            Goal::Deleted => false,
            Goal::Created => true,
            Goal::Condition { name, status } => {
                let is_it = |it: &Value| {
                    it.str_at("type").eq_ignore_ascii_case(name) && it.str_at("status").eq_ignore_ascii_case(status)
                };
                (object.is_observed() || !object.has("status.observedGeneration"))
                    && object.items_at("status.conditions").iter().any(is_it)
            }
            Goal::Field { path, value } => path
                .find(object)
                .unwrap_or_default()
                .first()
                .is_some_and(|found| value.as_ref().is_none_or(|value| found.to_string() == *value)),
        }
    }
}

pub(super) fn wait(kubectl: &mut Kubectl) -> Outcome {
    let goal = Goal::parse(kubectl.args.text("for"))?;
    let query = kubectl.query(&kubectl.args.positional.clone())?;
    let may_be_absent = matches!(goal, Goal::Deleted | Goal::Created);
    let mut pending = if may_be_absent { query.run(&kubectl.world.api)? } else { kubectl.fetch(&query)? };
    if pending.is_empty() && !may_be_absent && kubectl.failures.is_empty() {
        return Err(Failure::error("no matching resources found"));
    }
    let timeout = kubectl
        .args
        .duration("timeout")
        .map_or(DEFAULT_TIMEOUT, |given| if given < Duration::ZERO { WEEK } else { given });
    Ok(Flow::Wait(Wait::new(
        WaitMode::Paced,
        Some(RunLimit::Time(kubectl.world.now() + timeout)),
        move |session, io, is_over| {
            let world = session.sim.world();
            if matches!(goal, Goal::Created) {
                pending = query.run(&world.api)?;
                if pending.len() < query.keys.len().max(1) {
                    return if is_over {
                        Err(Failure::error("timed out waiting for the condition"))
                    } else {
                        Ok(false)
                    };
                }
            }
            let is_met = |object: &Object| goal.is_met(world.store().latest(object));
            let met = pending.iter().take_while(|object| is_met(object)).count();
            pending.drain(..met).for_each(|object| io.line(&format!("{} condition met", object.key())));
            if !is_over || pending.is_empty() {
                return Ok(pending.is_empty());
            }
            let (met, unmet): (Vec<&Object>, Vec<&Object>) = pending.iter().partition(|object| is_met(object));
            met.iter().for_each(|object| io.line(&format!("{} condition met", object.key())));
            let all = join(unmet.iter().copied().map(timed_out), "\n");
            Err(if unmet.len() == 1 { Failure::error(all) } else { Failure::plain(all) })
        },
    )))
}
