//! The files that a pattern names.

use crate::sh::machine::{Machine, Step};
use crate::sh::pattern::Pattern;
use crate::sh::task::bytes_of;

/// In order. There are none if the pattern has no wildcard after all, as in `[`.
pub fn matching(machine: &mut Machine, pattern: &str) -> Step<Vec<String>> {
    let mut paths = vec![String::new()];
    let mut has_wildcard = false;
    for (index, component) in pattern.split('/').enumerate() {
        if index > 0 {
            paths.iter_mut().for_each(|path| path.push('/'));
        }
        let pattern = Pattern::new(component);
        if let Some(name) = pattern.literal() {
            machine.reserve(paths.len().saturating_mul(name.len()))?;
            paths.iter_mut().for_each(|path| path.push_str(&name));
            continue;
        }
        has_wildcard = true;
        let mut bytes = 0;
        for folder in std::mem::take(&mut paths) {
            let known = paths.len();
            for name in machine.list_folder(&folder).unwrap_or_default() {
                if (component.starts_with('.') || !name.starts_with('.')) && pattern.matches(machine, &name)? {
                    paths.push(format!("{folder}{name}"));
                }
            }
            bytes += bytes_of(&paths[known..]);
            machine.reserve(bytes)?;
        }
    }
    paths.retain(|path| has_wildcard && machine.metadata(path).is_ok_and(|it| it.is_folder || !path.ends_with('/')));
    Ok(paths)
}
