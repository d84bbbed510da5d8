//! The commands of the terminal, by name.

mod curl;
pub mod etcd;
mod files;
mod jq;
mod text;

use super::{Session, simulation};
use crate::api::Duration;
use crate::command::args::{Args, Flag};
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::command::read;
use crate::command::wait::Wait;
use crate::kubectl;
use crate::phrase::tr;
use crate::say;
use crate::value::text::{closest, join};

pub struct Tool {
    pub name: &'static str,
    pub flags: &'static str,
    run: fn(&mut Call) -> Outcome<()>,
}

/// One use of a tool.
pub struct Call<'a> {
    name: &'static str,
    session: &'a mut Session,
    args: Args,
    io: &'a mut Io,
}

const fn tool(name: &'static str, flags: &'static str, run: fn(&mut Call) -> Outcome<()>) -> Tool {
    Tool { name, flags, run }
}

pub const TOOLS: &[Tool] = &[
    tool("base64", "decode,d wrap,w#", text::base64),
    tool("cat", "", |call| call.input(0).map(|text| call.io.print(&text))),
    tool("clear", "", files::clear),
    tool("cp", "", |call| files::copy(call, false)),
    tool("cut", "delimiter,d= fields,f=", text::cut),
    tool("etcdctl", etcd::FLAGS, etcd::run),
    tool("export", "", |_| Ok(())),
    tool("false", "", |_| Err(Failure::silent())),
    tool("grep", text::GREP_FLAGS, text::grep),
    tool("head", "lines,n=", text::head),
    tool("help", "", |call| help(call.io)),
    tool("jq", "raw-output,r compact-output,c", jq::run),
    tool("ls", "", files::list),
    tool("mv", "", |call| files::copy(call, true)),
    tool("rm", "force,f", files::remove),
    tool("sed", "in-place,i regexp-extended,E extended,r expression,e=", text::sed),
    tool("sort", "reverse,r numeric-sort,n unique,u key,k#", text::sort),
    tool("tail", "lines,n=", text::tail),
    tool("true", "", |_| Ok(())),
    tool("uniq", "count,c", text::uniq),
    tool("wc", "lines,l words,w bytes,c", text::count),
];

/// The commands that read their own arguments.
pub const OTHERS: [&str; 6] = ["kubectl", "sim", "curl", "wget", "echo", "sleep"];

pub fn is_assignment(word: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
    };
    word.split_once('=').is_some_and(|(name, _)| is_name(name))
}

pub fn run(session: &mut Session, words: &[String], title: &str, io: &mut Io) -> Outcome {
    let Some((name, rest)) = words[words.iter().take_while(|word| *word == "sudo").count()..].split_first() else {
        return Ok(Flow::Done);
    };
    match name.as_str() {
        "kubectl" | "k" => return kubectl::run(session, rest, title, io),
        "curl" | "wget" => return curl::run(session, &words[words.len() - rest.len() - 1..], title, io),
        "sim" => return simulation::run(session, rest, title, io),
        "alias" if rest == ["k=kubectl"] => {}
        "echo" if rest.first().is_some_and(|first| first == "-n") => io.print(&rest[1..].join(" ")),
        "echo" => io.line(&rest.join(" ")),
        "sleep" => {
            let given = rest.concat();
            let time = Duration::parse(&given)
                .or(Duration::parse(&format!("{given}s")))
                .filter(|time| (0..=86_400_000).contains(&time.0));
            let time = time.ok_or_else(|| Failure::plain(format!("sleep: invalid time interval '{given}'")))?;
            return Ok(Flow::Wait(Wait::until(session.sim.world().now() + time)));
        }
        _ => {
            let tool = TOOLS.iter().find(|tool| tool.name == name).ok_or_else(|| not_found(name))?;
            let flags: Vec<Flag> = Flag::list(tool.flags).collect();
            // `head -3` is the old spelling of `head -n3`.
            let is_count =
                |word: &&String| tool.flags == "lines,n=" && word.starts_with('-') && word[1..].parse::<u32>().is_ok();
            let rest: Vec<String> = rest
                .iter()
                .map(|word| if is_count(&word) { format!("-n{}", &word[1..]) } else { word.clone() })
                .collect();
            let mut args = Args::parse(&rest, &flags).map_err(|error| {
                let known = join(
                    flags.iter().map(|flag| flag.short.map_or(format!("--{}", flag.name), |it| format!("-{it}"))),
                    " ",
                );
                let hint = if flags.is_empty() {
                    say!("Here it takes no flags.")
                } else {
                    say!("Here it takes only {known}.", known)
                };
                Failure::plain(format!("{name}: {error}")).hint(hint).status(2)
            })?;
            args.positional.append(&mut args.trailing);
            (tool.run)(&mut Call { name: tool.name, session, args, io })?;
        }
    }
    Ok(Flow::Done)
}

fn not_found(name: &str) -> Failure {
    let names: Vec<&str> = OTHERS.into_iter().chain(TOOLS.iter().map(|tool| tool.name)).collect();
    Failure::plain(format!("sh: {name}: command not found")).status(127).hint(match name {
        "vi" | "vim" | "nano" | "emacs" | "code" => {
            say!("Edit files in the editor's tabs, or write one with `cat > FILE <<EOF`.")
        }
        "watch" => say!("`kubectl get -w` prints each change as it happens."),
        "for" | "while" | "if" | "do" | "done" | "then" | "fi" => {
            say!("This shell has no loops or conditionals, only `;`, `&&` and `||`.")
        }
        "minikube" | "kind" | "kubeadm" | "docker" | "helm" => {
            say!("The cluster is running already, and no other program is simulated.")
        }
        "apiVersion:" | "kind:" | "---" => say!("That is YAML. Paste it into the editor, and press Apply."),
        _ => {
            closest(name, &names).map_or(say!("`help` lists the commands."), |name| say!("Did you mean {name}?", name))
        }
    })
}

fn help(io: &mut Io) -> Outcome<()> {
    let rows = [
        ("kubectl, k", tr("Talks to the simulated cluster. `kubectl --help` lists its commands.")),
        ("sim", tr("Steps the cluster, goes back, and breaks things. `sim help` lists its commands.")),
        ("etcdctl", tr("Reads the store: etcdctl get /registry/pods --prefix --keys-only")),
        ("curl", tr("Calls the REST API, after `kubectl proxy &`: curl localhost:8001/api/v1/pods")),
        ("Files", "cat ls cp mv rm".into()),
        ("Text", "grep head tail wc sort uniq cut sed base64 jq echo".into()),
        ("Others", "sleep export clear".into()),
    ];
    rows.iter().for_each(|(name, about)| io.line(&format!("{name:13}{about}")));
    io.line(&format!("\n{}", tr("The shell has quotes, variables, $(...), heredocs, |, >, >>, 2>&1, ;, && and ||.")));
    Ok(())
}

impl Call<'_> {
    /// The files that are named from argument `first` on, or else standard input.
    fn input(&mut self, first: usize) -> Outcome<String> {
        match self.args.positional.get(first..).unwrap_or_default() {
            [] => Ok(self.io.stdin.take().unwrap_or_default()),
            paths => paths.iter().map(|path| read(&self.session.desk, self.name, path)).collect(),
        }
    }

    fn fail(&self, why: &str) -> Failure {
        Failure::plain(format!("{}: {why}", self.name))
    }
}
