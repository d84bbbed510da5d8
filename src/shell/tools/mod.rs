//! The programs that only the terminal has, by name. The standard ones are the shell's.

mod curl;
mod editor;
pub mod etcd;
mod help;
mod jq;
mod minikube;
mod python;
mod text;
mod watch;

pub(super) use help::advice_on_missing;

use super::{Session, simulation};
use crate::api::Duration;
use crate::command::args::{Args, Flag};
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::command::wait::{Wait, WaitMode};
use crate::command::web;
use crate::value::Text;
use crate::value::text::join;
use crate::{kubectl, say, sh};

pub struct Tool {
    pub names: &'static [&'static str],
    pub flags: &'static str,
    /// Whether it reads its standard input, given these arguments. If not, that is left for the next command.
    pub reads_input: fn(&[String]) -> bool,
    main: Main,
}

enum Main {
    /// It reads its own arguments.
    Raw(fn(&mut Session, &[String], &str, &mut Io) -> Outcome),
    /// It also needs to know by which name it was called.
    Named(fn(&mut Session, &[String], &str, &mut Io) -> Outcome),
    Flagged(fn(&mut Call) -> Outcome<()>),
}

/// One use of a tool.
pub struct Call<'a> {
    session: &'a mut Session,
    args: Args,
    io: &'a mut Io,
}

const fn tool(names: &'static [&'static str], main: Main) -> Tool {
    Tool { names, flags: "", reads_input: |_| false, main }
}

pub const TOOLS: &[Tool] = &[
    Tool { reads_input: names_input, ..tool(&["kubectl", "k"], Main::Raw(kubectl::run)) },
    tool(&["sim"], Main::Raw(simulation::run)),
    Tool { reads_input: names_input, ..tool(&["curl", "wget"], Main::Named(curl::run)) },
    Tool { flags: etcd::FLAGS, ..tool(&["etcdctl"], Main::Flagged(etcd::run)) },
    Tool { reads_input: |_| true, ..tool(&["jq"], Main::Raw(jq::run)) },
    Tool { reads_input: |_| true, ..tool(&["python", "python3"], Main::Raw(python::run)) },
    Tool { flags: "table,t separator,s=", reads_input: |_| true, ..tool(&["column"], Main::Flagged(text::column)) },
    Tool { reads_input: |_| true, ..tool(&["envsubst"], Main::Flagged(text::envsubst)) },
    Tool { flags: minikube::FLAGS, ..tool(&["minikube"], Main::Flagged(minikube::run)) },
    tool(&["vi", "vim", "nano"], Main::Named(editor::run)),
    tool(&["watch"], Main::Raw(watch::run)),
    tool(&["sleep"], Main::Raw(sleep)),
    tool(&["clear"], Main::Flagged(clear)),
    tool(&["help"], Main::Flagged(help::run)),
];

pub fn named(word: &str) -> Option<&'static Tool> {
    let name = ["/usr/local/bin/", "/usr/bin/", "/bin/"].iter().find_map(|it| word.strip_prefix(it)).unwrap_or(word);
    TOOLS.iter().find(|tool| tool.names.contains(&name))
}

/// The command behind a prefix that changes nothing here.
pub fn unwrapped(words: &[String]) -> Option<Vec<String>> {
    let is = |at: usize, wanted: &[&str]| words.get(at).is_some_and(|word| wanted.contains(&word.as_str()));
    if is(0, &["sudo"]) {
        let rest = &words[1 + words[1..].iter().take_while(|word| word.starts_with('-')).count()..];
        return Some(match rest.first() {
            Some(first) if first.contains('=') => [&["env".into()], rest].concat(),
            Some(first) if first != "su" => rest.to_vec(),
            _ => vec!["true".into()],
        });
    }
    (is(0, &["minikube", "microk8s", "k3s"]) && is(1, &["kubectl"]))
        .then(|| [&words[1..2], &words[if is(2, &["--"]) { 3 } else { 2 }..]].concat())
}

/// Whether one of kubectl's or curl's arguments stands for standard input, or asks to pass it on.
fn names_input(arguments: &[String]) -> bool {
    arguments.iter().take_while(|word| *word != "--").any(|word| match word.strip_prefix('-') {
        _ if word.ends_with("=-") || word.ends_with("@-") || word.starts_with("--stdin") => true,
        Some("" | "f-") => true,
        Some(letters) => letters.contains('i') && letters.chars().all(|letter| "itq".contains(letter)),
        None => false,
    })
}

impl Tool {
    pub fn is_kubectl(&self) -> bool {
        self.names[0] == "kubectl"
    }

    /// The addresses on the web that it will read, given these arguments.
    pub fn addresses(&self, session: &Session, arguments: &[String]) -> Vec<Text> {
        let named = match self.names[0] {
            "kubectl" => kubectl_files(arguments),
            "curl" => curl::public_addresses(session, arguments),
            _ => Vec::new(),
        };
        named.into_iter().filter(|address| web::is_fetchable(address)).map(Text::from).collect()
    }

    /// `words` start with its name.
    pub fn start(&self, session: &mut Session, words: &[String], title: &str, io: &mut Io) -> Outcome {
        match self.main {
            Main::Raw(run) => run(session, &words[1..], title, io),
            Main::Named(run) => run(session, words, title, io),
            Main::Flagged(run) => {
                let args = parse_flags(self.names[0], self.flags, &words[1..])?;
                run(&mut Call { session, args, io }).map(|()| Flow::Done)
            }
        }
    }
}

/// The values of `-f`.
fn kubectl_files(arguments: &[String]) -> Vec<&str> {
    let own: Vec<&str> = arguments.iter().map(String::as_str).take_while(|word| *word != "--").collect();
    let value = |(at, word): (usize, &&'_ str)| match *word {
        "-f" | "--filename" => Some((at + 1, 0)),
        _ => ["--filename=", "-f=", "-f"].iter().find(|flag| word.starts_with(**flag)).map(|flag| (at, flag.len())),
    };
    let values =
        own.iter().enumerate().filter_map(value).filter_map(|(at, start)| own.get(at).map(|word| &word[start..]));
    values.flat_map(|list| list.split(',')).collect()
}

fn parse_flags(name: &str, flags: &'static str, arguments: &[String]) -> Outcome<Args> {
    let flags: Vec<Flag> = Flag::list(flags).collect();
    let mut args = Args::parse(arguments, &flags).map_err(|error| {
        let known =
            join(flags.iter().map(|flag| flag.short.map_or(format!("--{}", flag.name), |it| format!("-{it}"))), " ");
        let hint =
            if flags.is_empty() { say!("Here it takes no flags.") } else { say!("Here it takes only {known}.", known) };
        Failure::plain(format!("{name}: {error}")).hint(hint).status(2)
    })?;
    args.positional.append(&mut args.trailing);
    Ok(args)
}

/// Unlike the shell's own, it lets all that is due at its end happen first.
fn sleep(session: &mut Session, arguments: &[String], _: &str, _: &mut Io) -> Outcome {
    const LONGEST: Duration = Duration::from_seconds(366 * 86_400);
    if matches!(arguments, [only] if only == "infinity") {
        return Ok(Flow::Wait(Wait::new(WaitMode::Paced, None, |_, _, is_over| Ok(is_over))));
    }
    let mut total = Duration::ZERO;
    for given in arguments {
        let length = sh::interval(given).ok().flatten().or(Duration::parse(given));
        let length = length.filter(|length| (0..=LONGEST.0 - total.0).contains(&length.0));
        total.0 += length.ok_or_else(|| Failure::plain(format!("sleep: invalid time interval '{given}'")))?.0;
    }
    match arguments {
        [] => Err(Failure::plain("sleep: missing operand")),
        _ => Ok(Flow::Wait(Wait::until(session.sim.world().now() + total))),
    }
}

fn clear(call: &mut Call) -> Outcome<()> {
    call.session.desk.wants_clear = true;
    Ok(())
}
