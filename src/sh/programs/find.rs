//! find, and the walk through folders that other programs share.

use crate::sh::exec::base_name;
use crate::sh::machine::{Machine, Step, failed, not_simulated};
use crate::sh::options::count;
use crate::sh::pattern::Pattern;
use crate::sh::syntax::quote;
use crate::value::text::join;

pub struct Entry {
    pub path: String,
    pub is_folder: bool,
    depth: usize,
}

pub fn inside(folder: &str, name: &str) -> String {
    format!("{}/{}", folder.trim_end_matches('/'), name.trim_start_matches('/'))
}

/// `root` and all that is under it, each folder before its contents.
pub fn walk(machine: &mut Machine, root: &str) -> Step<Vec<Entry>> {
    let mut entries = Vec::new();
    let mut unvisited = vec![(root.to_string(), 0)];
    while let Some((path, depth)) = unvisited.pop() {
        machine.check_work()?;
        let is_folder = machine.is_folder(&path);
        if is_folder {
            let names = machine.list_folder(&path).unwrap_or_default();
            unvisited.extend(names.iter().rev().map(|name| (inside(&path, name), depth + 1)));
        }
        entries.push(Entry { path, is_folder, depth });
    }
    Ok(entries)
}

enum Test<'a> {
    Name(Pattern),
    NameInAnyCase(Pattern),
    Path(Pattern),
    Type(&'a str),
}

impl Test<'_> {
    fn passes(&self, machine: &mut Machine, entry: &Entry) -> Step<bool> {
        let name = base_name(entry.path.trim_end_matches('/'));
        match self {
            Test::Name(pattern) => pattern.matches(machine, name),
            Test::NameInAnyCase(pattern) => pattern.matches(machine, &name.to_ascii_lowercase()),
            Test::Path(pattern) => pattern.matches(machine, &entry.path),
            Test::Type(letter) => Ok(*letter == if entry.is_folder { "d" } else { "f" }),
        }
    }
}

enum Action<'a> {
    Print(&'static str),
    Delete,
    RunForEach(&'a [String]),
    RunForAll(&'a [String]),
}

struct Query<'a> {
    /// Each with the answer that it must give.
    tests: Vec<(Test<'a>, bool)>,
    least_depth: usize,
    most_depth: usize,
    action: Action<'a>,
}

fn query(mut words: &[String]) -> Step<Query<'_>> {
    let mut query = Query { tests: Vec::new(), least_depth: 0, most_depth: usize::MAX, action: Action::Print("\n") };
    let mut wanted = true;
    while let Some(word) = words.split_off_first() {
        let mut value = || words.split_off_first().ok_or_else(|| failed(format!("missing argument to `{word}'")));
        let mut add = |test| query.tests.push((test, std::mem::replace(&mut wanted, true)));
        match word.as_str() {
            "-name" => add(Test::Name(Pattern::new(value()?))),
            "-iname" => add(Test::NameInAnyCase(Pattern::new(&value()?.to_ascii_lowercase()))),
            "-path" => add(Test::Path(Pattern::new(value()?))),
            "-type" => add(Test::Type(value()?)),
            "!" | "-not" => wanted = !wanted,
            "-mindepth" => query.least_depth = count(value()?)?,
            "-maxdepth" => query.most_depth = count(value()?)?,
            "-a" | "-and" | "-print" => {}
            "-print0" => query.action = Action::Print("\0"),
            "-delete" => query.action = Action::Delete,
            "-exec" => {
                query.action = match std::mem::take(&mut words).split_last() {
                    Some((end, command)) if end == ";" => Action::RunForEach(command),
                    Some((end, [command @ .., mark])) if end == "+" && mark == "{}" => Action::RunForAll(command),
                    _ => return Err(failed("-exec must come last, and end with ; or {} +")),
                }
            }
            _ => return Err(not_simulated(word)),
        }
    }
    Ok(query)
}

pub fn run(machine: &mut Machine, arguments: &[String]) -> Step {
    let (roots, words) = arguments.split_at(arguments.iter().take_while(|it| !it.starts_with(['-', '!', '('])).count());
    let query = query(words)?;
    let mut paths = Vec::new();
    let here = [".".into()];
    for root in if roots.is_empty() { &here } else { roots } {
        if let Err(error) = machine.metadata(root) {
            machine.complain(&if machine.is_busybox() {
                format!("{root}: {error}")
            } else {
                format!("'{root}': {error}")
            });
            continue;
        }
        for entry in walk(machine, root)? {
            let mut is_found = (query.least_depth..=query.most_depth).contains(&entry.depth);
            for (test, wanted) in &query.tests {
                is_found &= test.passes(machine, &entry)? == *wanted;
            }
            paths.extend(is_found.then_some(entry.path));
        }
    }
    act(machine, &query.action, &paths);
    Ok(())
}

fn act(machine: &mut Machine, action: &Action, paths: &[String]) {
    match action {
        Action::Print(ending) => paths.iter().for_each(|path| machine.print(&format!("{path}{ending}"))),
        Action::Delete => {
            for path in paths.iter().rev().filter(|path| *path != ".") {
                if let Err(error) = machine.host.remove(&machine.path(path)) {
                    machine.complain(&format!("cannot delete '{path}': {error}"));
                }
            }
        }
        Action::RunForAll(_) if paths.is_empty() => {}
        Action::RunForAll(command) => machine.replace_with(&[command, paths].concat()),
        Action::RunForEach(command) => {
            let template = join(command.iter().map(|word| join(word.split("{}").map(quote), "\"$path\"")), " ");
            let script = format!("for path; do {template}; done; true");
            machine.replace_with(&[&["sh".into(), "-c".into(), script, "find".into()], paths].concat());
        }
    }
}
