//! The commands that run inside the shell, since they change it or are used in every loop.

mod flow;
mod jobs;
mod lookup;
mod output;
mod read;
pub mod test;
mod variables;

use super::Dialect;
use super::machine::{Machine, Step, not_simulated};
pub use variables::set_options;

/// Takes the words after its name, and returns its status.
pub type Builtin = fn(&mut Machine, &[String]) -> Step<i32>;

/// Those that are programs too.
const UTILITIES: [(&str, Builtin); 8] = [
    ("[", test::bracket),
    ("echo", output::echo),
    ("false", |_, _| Ok(1)),
    ("kill", jobs::kill),
    ("printf", output::printf),
    ("pwd", lookup::pwd),
    ("test", test::test),
    ("true", |_, _| Ok(0)),
];

const POSIX: [(&str, Builtin); 26] = [
    (".", flow::source),
    (":", |_, _| Ok(0)),
    ("alias", lookup::alias),
    ("break", flow::break_loop),
    ("cd", lookup::cd),
    ("command", lookup::command),
    ("continue", flow::continue_loop),
    ("eval", flow::eval),
    ("exec", flow::exec),
    ("exit", flow::exit),
    ("export", variables::export),
    ("getopts", lacking),
    ("hash", |_, _| Ok(0)),
    ("jobs", jobs::list),
    ("local", variables::local),
    ("read", read::read),
    ("readonly", variables::read_only),
    ("return", flow::leave_function),
    ("set", variables::set),
    ("shift", variables::shift),
    ("trap", jobs::trap),
    ("type", lookup::describe),
    ("ulimit", lacking),
    ("unalias", lookup::unalias),
    ("unset", variables::unset),
    ("wait", jobs::wait),
];

/// dash has none of these.
const EXTENSIONS: [(&str, Builtin); 4] = [
    ("declare", variables::declare),
    ("let", variables::calculate),
    ("source", flow::source),
    ("typeset", variables::declare),
];

fn lacking(_: &mut Machine, _: &[String]) -> Step<i32> {
    Err(not_simulated("this builtin"))
}

fn find(table: &[(&str, Builtin)], name: &str) -> Option<Builtin> {
    table.iter().find(|(each, _)| *each == name).map(|(_, builtin)| *builtin)
}

pub fn utility(name: &str) -> Option<Builtin> {
    find(&UTILITIES, name)
}

pub fn named(name: &str, dialect: Dialect) -> Option<Builtin> {
    utility(name)
        .or_else(|| find(&POSIX, name))
        .or_else(|| find(&EXTENSIONS, name).filter(|_| dialect != Dialect::Dash))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    UTILITIES.iter().chain(&POSIX).chain(&EXTENSIONS).map(|(name, _)| *name)
}

/// The first argument as a number, if there is one.
fn number(machine: &Machine, arguments: &[String]) -> Step<Option<i64>> {
    let invalid = |text: &String| {
        super::machine::misused(match machine.task.dialect {
            Dialect::Bash => format!("{text}: numeric argument required"),
            Dialect::Dash | Dialect::Busybox => format!("Illegal number: {text}"),
        })
    };
    arguments.first().map(|text| text.parse().map_err(|_| invalid(text))).transpose()
}
