//! Finding the command that some words name, and its help.

pub(super) mod real;
mod table;

pub use table::VERBS;

use super::Kubectl;
use crate::command::args::{ArgError, Args, Flag};
use crate::command::io::{Failure, Io, Outcome};
use crate::kubectl::print::table::align;
use crate::runtime::Rules;
use crate::say;
use crate::value::text::join;

pub struct Verb {
    /// One to three words, such as `set image`.
    pub name: &'static str,
    /// The arguments, then `: ` and what it does.
    about: &'static str,
    /// Lists of flags, in the notation of [`Flag::list`].
    flags: &'static [&'static str],
    pub(super) run: fn(&mut Kubectl) -> Outcome,
}

const GLOBAL: &str = "namespace,n= context= request-timeout= v,v# help,h";
/// A command has each of these if the real one has, since what all commands share reads them.
const SHARED: &str = "field-manager= show-managed-fields chunk-size#";
/// The same for a command that has `-f`.
const BESIDE_FILES: &str = "kustomize,k= recursive,R";
/// These may come before the command's name, so their values must not be taken for it.
const WITH_VALUES: &str = "-n --namespace -f -o -c -k -v --v -s --server --context --kubeconfig --cluster --user --as --token --request-timeout";

/// What was refused under the first rules, and must be refused again when work from then is replayed.
const NEWER_COMMANDS: &str = "create clusterrole,create clusterrolebinding,create ingress,create priorityclass,create role,\
    create rolebinding,create secret docker-registry,create secret tls,create service externalname,set selector";
const NEWER_FLAGS: &str = "append-hash context field-manager force-conflicts keys kustomize memory prune request-timeout scopes \
    session-affinity show-managed-fields v";

pub fn is_real_flag(name: &str) -> bool {
    VERBS.iter().any(|verb| real::has_flag(verb.name, name))
}

pub fn deprecations(args: &Args) -> impl Iterator<Item = &'static str> {
    args.flags.iter().filter_map(|(name, value)| match (*name, value.as_str()) {
        ("record", _) => Some("Flag --record has been deprecated, --record will be removed in the future"),
        ("cpu-percent", _) => Some(
            "Flag --cpu-percent has been deprecated, Use --cpu with percentage or resource quantity format \
             (e.g., '70%' for utilization or '500m' for milliCPU).",
        ),
        ("dry-run", "true") => Some("Warning: --dry-run is deprecated and can be replaced with --dry-run=client."),
        _ => None,
    })
}

impl Verb {
    pub(crate) fn all_flags(&self) -> Vec<Flag> {
        let mut flags: Vec<Flag> = self.flags.iter().flat_map(|list| Flag::list(list)).collect();
        let beside_files = if flags.iter().any(|flag| flag.name == "filename") { BESIDE_FILES } else { "" };
        flags.extend(
            [beside_files, SHARED].into_iter().flat_map(Flag::list).filter(|flag| real::has_flag(self.name, flag.name)),
        );
        flags.extend(Flag::list(GLOBAL));
        flags
    }

    pub(super) fn parse(&self, words: &[String], rules: Rules) -> Outcome<Args> {
        let mut args = Args::parse(words, &self.all_flags()).map_err(|error| self.refusal(&error))?;
        let is_newer = |(flag, _): &(&str, String)| NEWER_FLAGS.split(' ').any(|newer| newer == *flag);
        if !rules.runs_containers()
            && (NEWER_COMMANDS.split(',').any(|it| it == self.name) || args.flags.iter().any(is_newer))
        {
            return Err(too_old());
        }
        if let Some(other) = args.get("context").filter(|name| *name != super::info::CONTEXT) {
            return Err(Failure::error(format!("context \"{other}\" does not exist"))
                .hint(say!("There is one cluster here. Leave the flag out.")));
        }
        if let Some(folder) = args.get("kustomize").map(String::from) {
            if args.get("filename").is_some() {
                return Err(Failure::error("only one of -f or -k can be specified"));
            }
            args.flags.push(("filename", folder));
        }
        Ok(args)
    }

    /// A flag that the real command has is no typing mistake.
    fn refusal(&self, error: &ArgError) -> Failure {
        let is_meant = |flag: &Flag| match error {
            ArgError::UnknownFlag(name) => flag.name == name,
            ArgError::UnknownLetter(letters) => flag.short == letters.chars().next(),
            ArgError::Other(_) => false,
        };
        let command = format!("kubectl {} --help", self.name);
        match real::flags(self.name).find(is_meant) {
            Some(flag) => {
                let short = flag.short.map(|letter| format!("-{letter}, ")).unwrap_or_default();
                Failure::error(format!("{short}--{} is not simulated", flag.name))
                    .hint(say!("{command} lists the flags that work here.", command))
            }
            None => Failure::error(format!("{error}\nSee '{command}' for usage.")),
        }
    }

    fn arguments_and_purpose(&self) -> (&str, &str) {
        self.about.rsplit_once(": ").unwrap_or_default()
    }

    pub(super) fn help(&self) -> String {
        let (arguments, purpose) = self.arguments_and_purpose();
        let line = |flag: &Flag| {
            let short = flag.short.map_or("    ".into(), |short| format!("-{short}, "));
            format!("  {short}--{}{}\n", flag.name, if flag.takes_value() { "=VALUE" } else { "" })
        };
        let flags: String = self.all_flags().iter().map(line).collect();
        format!("{purpose}\n\nUsage:\n  kubectl {} {arguments} [flags]\n\nFlags:\n{flags}", self.name)
            + listing(&format!("{} ", self.name)).as_str()
    }
}

pub(super) fn too_old() -> Failure {
    Failure::error("this is not simulated in a cluster from an earlier version of kubestep")
        .hint(say!("It works in a new cluster."))
}

/// The commands whose names start with `prefix`.
fn listing(prefix: &str) -> String {
    let rows = VERBS.iter().filter(|verb| verb.name.starts_with(prefix));
    let rows: String = rows.map(|verb| format!("  {}\t{}\n", verb.name, verb.arguments_and_purpose().1)).collect();
    if rows.is_empty() { rows } else { format!("\nCommands:\n{}", align(&rows, 3)) }
}

/// The words that can follow `prefix`, which is empty or ends with a space, in the name of a command.
pub fn next_words(prefix: &str) -> Vec<&'static str> {
    let mut words: Vec<&str> =
        VERBS.iter().filter_map(|verb| verb.name.strip_prefix(prefix)?.split(' ').next()).collect();
    words.dedup();
    words
}

/// Takes the command's name out of the words. Returns the name so far, with a space after it, and the other words.
pub fn split_name(words: &[String]) -> (String, Vec<String>) {
    let (mut name, mut rest, mut is_complete) = (String::new(), Vec::<String>::new(), false);
    for word in words {
        let is_value = rest.last().is_some_and(|flag| takes_value(flag));
        let long = match (name.as_str(), word.as_str()) {
            ("create ", "cm") => "configmap",
            ("create ", "cj") => "cronjob",
            ("create ", "deploy") => "deployment",
            ("create ", "ing") => "ingress",
            ("create ", "pc") => "priorityclass",
            ("top ", "po" | "pods") => "pod",
            ("top ", "no" | "nodes") => "node",
            ("config ", "use") => "use-context",
            ("create ", "ns") => "namespace",
            ("create ", "pdb") => "poddisruptionbudget",
            ("create ", "resourcequota") => "quota",
            ("create " | "set ", "sa") => "serviceaccount",
            ("create ", "svc") => "service",
            (_, word) => word,
        };
        if !is_complete && !is_value && next_words(&name).contains(&long) {
            name = format!("{name}{long} ");
        } else {
            is_complete |= !is_value && !word.starts_with('-');
            rest.push(word.clone());
        }
    }
    (name, rest)
}

fn takes_value(flag: &str) -> bool {
    WITH_VALUES.split(' ').any(|each| each == flag)
}

pub fn named(name: &str) -> Option<&'static Verb> {
    VERBS.iter().find(|verb| verb.name == name.trim_end())
}

/// The command that the words name, and its arguments. `None` if they asked for help, which has been printed.
pub(super) fn find(words: &[String], io: &mut Io) -> Outcome<Option<(&'static Verb, Vec<String>)>> {
    let wants_help = words.first().is_some_and(|first| first == "help");
    let (name, mut rest) = split_name(&words[usize::from(wants_help)..]);
    rest.extend(wants_help.then(|| "--help".into()));
    let is_plain = |at: &usize| !rest[*at].starts_with('-') && (*at == 0 || !takes_value(&rest[at - 1]));
    let plain: Vec<&str> = (0..rest.len()).filter(is_plain).map(|at| rest[at].as_str()).collect();
    let known = next_words(&name);
    let mut longer = (1..=plain.len().min(2)).rev().map(|count| format!("{name}{}", plain[..count].join(" ")));
    if let Some(command) = longer.find(|command| real::has_command(command)) {
        let hint = match name.is_empty() || known.is_empty() {
            true => say!("`kubectl --help` lists the commands that work here."),
            false => say!("These are: {all}.", all = join(known, ", ")),
        };
        return Err(Failure::error(format!("kubectl {command} is not simulated")).hint(hint));
    }
    if let Some(verb) = named(&name) {
        return Ok(Some((verb, rest)));
    }
    let Some(word) = plain.first().copied() else {
        io.print(&format!(
            "kubectl controls the simulated cluster. Add --help to a command to see its flags.\n{}",
            listing(&name)
        ));
        return Ok(None);
    };
    if !name.is_empty() {
        let failure = Failure::error(format!(
            "unknown command \"{}\"\nSee 'kubectl {name}-h' for help and examples",
            plain.join(" ")
        ));
        return Err(failure.hint(say!("These are: {all}.", all = join(known, ", "))));
    }
    let is_near = |other: &&str| other.starts_with(word) || word.len() < 32 && strsim::osa_distance(word, other) <= 2;
    let near: String = known.into_iter().rev().filter(is_near).map(|other| format!("\n\t{other}")).collect();
    let suggestion = if near.is_empty() { near } else { format!("\n\nDid you mean this?{near}") };
    Err(Failure::error(format!("unknown command \"{word}\" for \"kubectl\"{suggestion}")))
}
