//! The standard programs, which the terminal and containers share.

mod awk;
mod clock;
mod expr;
mod files;
mod filters;
mod find;
mod grep;
mod head_tail;
mod input;
mod launchers;
mod lines;
mod ls;
mod names;
mod paths;
mod sed;
mod sort;
mod summaries;
mod tr;

use super::builtins;
use super::exec::SHELLS;
use super::machine::{Machine, Step, Stop};
use super::options::Options;
pub use clock::interval;
use input::{Document, Whole};
use std::any::Any;

/// A program that can wait. It is a plain value, like the rest of a process.
pub(crate) trait Program: Duplicate {
    /// Does a small piece of work. `Ok` asks to be called again, and `Stop::Exit` ends it.
    fn resume(&mut self, machine: &mut Machine) -> Step;

    /// The memory that it holds.
    fn bytes(&self) -> usize {
        0
    }
}

/// `Clone` and `PartialEq`, for a program of any type.
pub(crate) trait Duplicate: Any {
    fn duplicate(&self) -> Box<dyn Program>;
    fn is_same(&self, other: &dyn Any) -> bool;
}

impl<T: Program + Clone + PartialEq> Duplicate for T {
    fn duplicate(&self) -> Box<dyn Program> {
        Box::new(self.clone())
    }

    fn is_same(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl Clone for Box<dyn Program> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

impl PartialEq for dyn Program {
    fn eq(&self, other: &dyn Program) -> bool {
        self.is_same(other)
    }
}

enum Main {
    /// It does all its work at once, or calls `Machine::start`.
    Plain(fn(&mut Machine, Options) -> Step),
    /// It needs all of its input before it can print.
    Gathering(fn(&mut Machine, &Options, &[Document]) -> Step),
    /// Its arguments are not options.
    Raw(fn(&mut Machine, &[String]) -> Step),
}

use Main::{Gathering, Plain, Raw};

/// Each with its options, as `options.rs` reads them.
const PROGRAMS: &[(&str, &str, Main)] = &[
    ("awk", "+ f= F= v=", Plain(awk::start)),
    ("base64", "d:decode w=wrap", Gathering(summaries::base64)),
    ("basename", "+", Plain(names::basename)),
    ("cat", "n:number", Plain(filters::cat)),
    ("chmod", "", Raw(files::chmod)),
    ("cmp", "s:silent", Gathering(lines::compare)),
    ("cp", "a:archive f:force p r:recursive R", Plain(files::copy)),
    ("cut", "b=bytes c=characters d=delimiter f=fields s:only-delimited", Plain(filters::cut)),
    ("date", "", Raw(clock::date)),
    ("diff", "q:brief u:unified", Gathering(summaries::diff)),
    ("dirname", "+", Plain(names::dirname)),
    ("egrep", grep::OPTIONS, Plain(grep::start)),
    ("env", "+ i:ignore-environment u=unset", Plain(launchers::env)),
    ("expr", "", Raw(expr::run)),
    ("fgrep", grep::OPTIONS, Plain(grep::start)),
    ("find", "", Raw(find::run)),
    ("grep", grep::OPTIONS, Plain(grep::start)),
    ("head", "# c=bytes n=lines q:quiet", Plain(head_tail::head)),
    ("less", "", Plain(filters::cat)),
    ("ls", "1 a:all A:almost-all d:directory h:human-readable l r:reverse R:recursive t _:color", Plain(ls::run)),
    ("md5sum", "", Gathering(lines::checksum)),
    ("mkdir", "p:parents", Plain(files::make_folders)),
    ("mktemp", "d:directory", Plain(paths::make_temporary)),
    ("more", "", Plain(filters::cat)),
    ("mv", "f:force", Plain(files::rename)),
    ("nl", "", Gathering(lines::number)),
    ("nohup", "+", Plain(launchers::nohup)),
    ("paste", "d=delimiters s:serial", Gathering(lines::paste)),
    ("printenv", "", Plain(names::printenv)),
    ("readlink", "f:canonicalize", Plain(paths::realpath)),
    ("realpath", "", Plain(paths::realpath)),
    ("rev", "", Plain(filters::rev)),
    ("rm", "f:force r:recursive R", Plain(files::remove)),
    ("rmdir", "", Plain(files::remove_folders)),
    ("sed", "", Raw(sed::start)),
    ("seq", "", Raw(filters::seq)),
    ("sha256sum", "", Gathering(lines::checksum)),
    ("shuf", "e:echo i=input-range n=head-count", Plain(lines::shuffle)),
    ("sleep", "", Raw(clock::sleep)),
    ("sort", sort::OPTIONS, Gathering(sort::run)),
    ("stat", "c=format L:dereference", Plain(paths::stat)),
    ("sync", "", Raw(|_, _| Ok(()))),
    ("tac", "", Gathering(summaries::tac)),
    ("tail", "# c=bytes f:follow F n=lines q:quiet", Plain(head_tail::tail)),
    ("tee", "a:append", Plain(filters::tee)),
    ("timeout", "+ s=signal", Plain(launchers::timeout)),
    ("touch", "c:no-create", Plain(files::touch)),
    ("tr", "+ c:complement d:delete s:squeeze-repeats", Plain(tr::start)),
    ("uniq", "c:count d:repeated i:ignore-case u:unique", Plain(filters::uniq)),
    ("usleep", "", Raw(clock::usleep)),
    ("watch", "+ d:differences n=interval t:no-title", Plain(launchers::watch)),
    ("wc", "c:bytes l:lines m:chars w:words", Gathering(summaries::count)),
    ("which", "", Plain(names::which)),
    ("xargs", "+ 0:null d=delimiter I= L=max-lines n=max-args r:no-run-if-empty t:verbose", Plain(launchers::xargs)),
    ("yes", "", Raw(filters::yes)),
];

/// Whether sh has a program of that base name.
pub(crate) fn has_program(name: &str) -> bool {
    SHELLS.contains(&name) || builtins::utility(name).is_some() || PROGRAMS.iter().any(|(each, ..)| *each == name)
}

/// The names of its programs and builtins.
pub(crate) fn command_names() -> impl Iterator<Item = &'static str> {
    PROGRAMS.iter().map(|(name, ..)| *name).chain(builtins::names()).chain(SHELLS)
}

/// A program's long options, without their dashes.
pub(crate) fn long_options(name: &str) -> impl Iterator<Item = &'static str> {
    let spec = PROGRAMS.iter().find(|(each, ..)| *each == name).map_or("", |(_, spec, _)| spec);
    super::options::known(spec).map(|option| option.long_name).filter(|name| !name.is_empty())
}

pub fn start(machine: &mut Machine, name: &str, arguments: &[String]) -> Step {
    /// Starting a program is dearer than a builtin.
    const STARTING_FUEL: usize = 3;
    machine.spend(STARTING_FUEL);
    machine.task.name = name.into();
    if let Some(utility) = builtins::utility(name) {
        return Err(Stop::Exit(utility(machine, arguments)?));
    }
    for (_, spec, main) in PROGRAMS.iter().filter(|(each, ..)| *each == name) {
        match main {
            Raw(run) => run(machine, arguments)?,
            Plain(run) => Options::parse(machine, spec, arguments).and_then(|options| run(machine, options))?,
            Gathering(run) => {
                let options = Options::parse(machine, spec, arguments)?;
                machine.start(Whole::new(options, *run));
            }
        }
    }
    Err(Stop::Exit(machine.outcome()))
}
