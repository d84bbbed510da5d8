//! The programs that know about the cluster: network clients, servers, and those that describe the container.

mod client;
pub(crate) mod curl;
mod lifecycle;
mod lookup;
mod netcat;
pub(super) mod packages;
mod server;
mod system;
pub(crate) mod wget;

pub(crate) use client::Client;
pub(super) use lifecycle::{Command, Program};
pub(super) use server::{Daemon, Server, Visit};

use super::{ContainerId, ContainerRuntime};
use crate::api::Duration;
use crate::args::{ArgError, Args, Flag};
use crate::phrase::Phrase;
use crate::say;
use crate::sh::Stream;
use crate::value::Text;

pub(crate) struct Tool {
    pub name: &'static str,
    pub(super) run: fn(&mut Call) -> Ending,
}

/// Those that an image may have, beside its own and the shell's.
pub(super) const COMMON: &[Tool] = &[
    Tool { name: "chown", run: system::chown },
    Tool { name: "curl", run: |call| curl::run(call.arguments(), call) },
    Tool { name: "dig", run: lookup::dig },
    Tool { name: "hostname", run: system::hostname },
    Tool { name: "httpd", run: super::images::httpd::busybox },
    Tool { name: "id", run: system::id },
    Tool { name: "nc", run: netcat::run },
    Tool { name: "netstat", run: system::netstat },
    Tool { name: "nslookup", run: lookup::nslookup },
    Tool { name: "ping", run: lookup::ping },
    Tool { name: "ps", run: system::ps },
    Tool { name: "uname", run: system::uname },
    Tool { name: "wget", run: |call| wget::run(call.arguments(), call) },
    Tool { name: "whoami", run: system::whoami },
    Tool { name: "apk", run: packages::install },
    Tool { name: "apt", run: packages::install },
    Tool { name: "apt-get", run: packages::install },
];

/// Stands in for a program that the real image has, or may have.
pub(super) const NOT_SIMULATED: Tool = Tool { name: "", run: |call| call.not_simulated() };

/// One run of a program in a container.
pub(super) struct Call<'a, 'b> {
    pub runtime: &'a mut ContainerRuntime<'b>,
    pub id: ContainerId,
    command: &'a Command,
    input: String,
    output: Vec<(Stream, String)>,
    hints: Vec<Phrase>,
}

/// How a program's run goes on, once it has printed what it prints at first.
pub(crate) enum Ending {
    Exit(i32),
    /// It takes this long, and then prints and exits.
    Later {
        after: Duration,
        stream: Stream,
        text: String,
        code: i32,
    },
    Serve(Box<Server>),
    /// It exits with 0, and leaves a server running.
    Detach(Box<Server>),
}

impl PartialEq for Tool {
    fn eq(&self, other: &Tool) -> bool {
        self.name == other.name
    }
}

impl Ending {
    pub(super) fn fail_after(after: Duration, code: i32, message: &str) -> Ending {
        Ending::Later { after, stream: Stream::Error, text: format!("{message}\n"), code }
    }

    pub(super) fn fail(code: i32, message: &str) -> Ending {
        Ending::fail_after(Duration::ZERO, code, message)
    }
}

pub(super) fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Reads a program's flags. One that it does not know here may well be real, so it is not called wrong.
fn parse_flags(name: &str, words: &[String], flags: &'static str) -> Result<Args, Ending> {
    let mut args = Args::parse(words, &Flag::list(flags).collect::<Vec<_>>()).map_err(|error| {
        let problem = match error {
            ArgError::UnknownFlag(flag) => format!("--{flag} is not simulated"),
            ArgError::UnknownLetter(letters) => format!("-{} is not simulated", letters.chars().next().unwrap_or('-')),
            other => other.to_string(),
        };
        Ending::fail(2, &format!("{name}: {problem}"))
    })?;
    args.positional.append(&mut args.trailing);
    Ok(args)
}

impl<'a> Call<'a, '_> {
    pub fn name(&self) -> &'a str {
        self.command.words.first().map_or("", |first| base_name(first))
    }

    pub fn arguments(&self) -> &'a [String] {
        self.command.words.get(1..).unwrap_or_default()
    }

    pub fn flags(&self, flags: &'static str) -> Result<Args, Ending> {
        parse_flags(self.name(), self.arguments(), flags)
    }

    /// The value of a flag in any of the forms that Go's and C's programs take: `-name value`, `--name=value`.
    pub fn option(&self, name: &str) -> Option<&'a str> {
        let words = self.arguments();
        words.iter().enumerate().find_map(|(at, word)| {
            match word.strip_prefix('-')?.trim_start_matches('-').strip_prefix(name)? {
                "" => words.get(at + 1).map(String::as_str),
                rest => rest.strip_prefix('='),
            }
        })
    }

    /// `None` if it is unset or empty.
    pub fn variable(&self, name: &str) -> Option<Text> {
        let find = |pairs: &[(Text, Text)]| pairs.iter().find(|(each, _)| **each == *name).map(|(_, it)| it.clone());
        let value = match &self.command.environment {
            Some(pairs) => find(pairs),
            None => find(&self.runtime.environment(self.id)),
        };
        value.filter(|value| !value.is_empty())
    }

    pub fn path(&self, given: &str) -> String {
        crate::sh::resolve(&self.command.folder, given)
    }

    pub fn line(&mut self, text: &str) {
        self.output.push((Stream::Out, format!("{text}\n")));
    }

    pub fn done(&mut self, text: &str) -> Ending {
        self.line(text);
        Ending::Exit(0)
    }

    pub fn not_simulated(&mut self) -> Ending {
        let command = self.command.words.join(" ");
        self.hints.push(say!("{command} is not simulated. It is taken to succeed, and to print nothing.", command));
        Ending::Exit(0)
    }
}
