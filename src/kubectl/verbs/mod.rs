//! Finding the command that some words name, and its help.

mod table;

pub use table::VERBS;

use super::Kubectl;
use crate::command::args::{Args, Flag};
use crate::command::io::{Failure, Io, Outcome};
use crate::kubectl::print::table::align;
use crate::say;
use crate::value::text::{closest, join};

pub struct Verb {
    /// One to three words, such as `set image`.
    pub name: &'static str,
    /// The arguments, then `: ` and what it does.
    about: &'static str,
    /// Lists of flags, in the notation of [`Flag::list`].
    flags: &'static [&'static str],
    pub(super) run: fn(&mut Kubectl) -> Outcome,
}

const GLOBAL: &str = "namespace,n= help,h";
const NOT_SIMULATED: [&str; 9] =
    ["debug", "top", "auth", "certificate", "completion", "kustomize", "plugin", "options", "alpha"];

/// Flags that the real kubectl has somewhere, and this one has not everywhere.
const REAL_FLAGS: &str = "allow-missing-template-keys annotation append-hash as as-group as-uid attach cache-dir \
    certificate-authority chunk-size client-certificate client-key cluster context disable-compression edit \
    expose field-manager force force-conflicts insecure-skip-tls-verify interactive keys kubeconfig kustomize \
    load-balancer-ip local memory openapi-patch output-patch overwrite override-type password privileged profile \
    prune prune-allowlist quiet raw record recursive request-timeout resolve resource-version rm save-config scopes \
    server server-print server-side session-affinity show-managed-fields sort-by stdin subresource timeout token tty \
    user username v validate verbs wait warnings-as-errors api-version external-ip address accept-hosts";

pub fn is_real_flag(name: &str) -> bool {
    REAL_FLAGS.split(' ').any(|flag| flag == name)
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
        self.flags.iter().chain([&GLOBAL]).flat_map(|list| Flag::list(list)).collect()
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
        let is_value = rest.last().is_some_and(|flag| ["-n", "--namespace", "-f", "-o", "-c"].contains(&flag.as_str()));
        let long = match (name.as_str(), word.as_str()) {
            ("create ", "cm") => "configmap",
            ("create ", "cj") => "cronjob",
            ("create ", "deploy") => "deployment",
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

pub fn named(name: &str) -> Option<&'static Verb> {
    VERBS.iter().find(|verb| verb.name == name.trim_end())
}

/// The command that the words name, and its arguments. `None` if they asked for help, which has been printed.
pub(super) fn find(words: &[String], io: &mut Io) -> Outcome<Option<(&'static Verb, Vec<String>)>> {
    let wants_help = words.first().is_some_and(|first| first == "help");
    let (name, mut rest) = split_name(&words[usize::from(wants_help)..]);
    rest.extend(wants_help.then(|| "--help".into()));
    if let Some(verb) = named(&name) {
        return Ok(Some((verb, rest)));
    }
    let is_flag_value = |at: usize| at > 0 && ["-n", "--namespace"].contains(&rest[at - 1].as_str());
    let Some(word) =
        (0..rest.len()).find(|at| !rest[*at].starts_with('-') && !is_flag_value(*at)).map(|at| rest[at].as_str())
    else {
        io.print(&format!(
            "kubectl controls the simulated cluster. Add --help to a command to see its flags.\n{}",
            listing(&name)
        ));
        return Ok(None);
    };
    let known = next_words(&name);
    if NOT_SIMULATED.contains(&word) || !name.is_empty() && closest(word, &known).is_none() {
        let failure = Failure::error(format!("kubectl {name}{word} is not simulated"));
        return Err(failure.hint(say!("These are: {all}.", all = join(known, ", "))));
    }
    let is_near = |other: &&str| other.starts_with(word) || word.len() < 32 && strsim::osa_distance(word, other) <= 2;
    let near: String = known.into_iter().rev().filter(is_near).map(|other| format!("\n\t{other}")).collect();
    let suggestion = if near.is_empty() { near } else { format!("\n\nDid you mean this?{near}") };
    Err(Failure::error(format!(
        "unknown command \"{word}\" for \"{}\"{suggestion}",
        format!("kubectl {name}").trim_end()
    )))
}
