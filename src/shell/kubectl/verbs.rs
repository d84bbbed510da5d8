//! kubectl's commands: their names, flags and help.

use super::{Kubectl, apply, await_condition, change, delete, explain, generate, get, info, nodes, rollout, set};
use crate::say;
use crate::shell::args::{Args, Flag};
use crate::shell::io::{Failure, Io, Outcome};
use crate::shell::print::table::align;
use crate::value::text::{closest, distance, join};

pub struct Verb {
    /// One to three words, such as `set image`.
    pub name: &'static str,
    /// The arguments, then `: ` and what it does.
    about: &'static str,
    /// Lists of flags, in the notation of [`Flag::list`].
    flags: &'static [&'static str],
    pub(super) run: fn(&mut Kubectl) -> Outcome,
}

const fn verb(
    name: &'static str,
    about: &'static str,
    flags: &'static [&'static str],
    run: fn(&mut Kubectl) -> Outcome,
) -> Verb {
    Verb { name, about, flags, run }
}

const GLOBAL: &str = "namespace,n= help,h";
const PICK: &str = "filename,f= selector,l=";
const ALL: &str = "all";
const FILTER: &str = "field-selector= all-namespaces,A";
const WRITE: &str = "output,o= template= dry-run?";
const RECORD: &str = "record";
const SEND: &str = "filename,f= validate? record";
const NEW: &str = "output,o= template= dry-run? save-config";
const DATA: &str = "from-literal= from-file= from-env-file=";
const REMOVE: &str = "cascade? grace-period# force wait timeout~";

pub const VERBS: &[Verb] = &[
    verb("get", "KIND [NAME...]: List objects.", &[PICK, FILTER, get::FLAGS], get::get),
    verb(
        "describe",
        "KIND [NAME]: Show objects in detail, with their events.",
        &[PICK, "all-namespaces,A show-events"],
        get::describe,
    ),
    verb("events", ": List events, oldest first.", &["for= types= all-namespaces,A watch,w no-headers"], get::events),
    verb("explain", "KIND[.FIELD...]: Describe a kind or a field.", &["recursive"], explain::explain),
    verb(
        "apply",
        "-f FILE: Create objects, or merge the file into them.",
        &[SEND, WRITE, "selector,l= server-side"],
        apply::apply,
    ),
    verb(
        "apply view-last-applied",
        "KIND/NAME: Print the file that was last applied.",
        &[PICK, "output,o="],
        apply::view_last,
    ),
    verb("diff", "-f FILE: Show what apply would change.", &["filename,f= selector,l="], apply::diff),
    verb("create", "-f FILE: Create objects that do not exist yet.", &[SEND, NEW, "selector,l="], apply::create),
    verb("create configmap", "NAME: Create a ConfigMap.", &[NEW, DATA], generate::config_map),
    verb(
        "create cronjob",
        "NAME --image=IMAGE --schedule=CRON: Create a CronJob.",
        &[NEW, "image= schedule= restart="],
        generate::cron_job,
    ),
    verb(
        "create deployment",
        "NAME --image=IMAGE: Create a Deployment.",
        &[NEW, "image= replicas,r# port#"],
        generate::deployment,
    ),
    verb("create job", "NAME --image=IMAGE: Create a Job.", &[NEW, "image= from="], generate::job),
    verb("create namespace", "NAME: Create a namespace.", &[NEW], generate::namespace),
    verb(
        "create poddisruptionbudget",
        "NAME --selector=LABELS: Create a budget.",
        &[NEW, "selector= min-available= max-unavailable="],
        generate::budget,
    ),
    verb("create quota", "NAME --hard=LIMITS: Create a ResourceQuota.", &[NEW, "hard="], generate::quota),
    verb("create secret generic", "NAME: Create a Secret.", &[NEW, DATA, "type="], generate::secret),
    verb(
        "create service clusterip",
        "NAME --tcp=PORT:TARGET: Create a Service.",
        &[NEW, "tcp= clusterip="],
        generate::service,
    ),
    verb("create service loadbalancer", "NAME --tcp=PORT:TARGET: Create a Service.", &[NEW, "tcp="], generate::service),
    verb(
        "create service nodeport",
        "NAME --tcp=PORT:TARGET: Create a Service.",
        &[NEW, "tcp= node-port#"],
        generate::service,
    ),
    verb("create serviceaccount", "NAME: Create a ServiceAccount.", &[NEW], generate::service_account),
    verb("run", "NAME --image=IMAGE: Create a pod.", &[NEW, RECORD, generate::RUN_FLAGS], generate::pod),
    verb(
        "expose",
        "KIND/NAME --port=PORT: Create a Service for a workload.",
        &[NEW, generate::EXPOSE_FLAGS],
        generate::expose,
    ),
    verb(
        "autoscale",
        "KIND/NAME --max=N: Create an autoscaler.",
        &[NEW, "filename,f= min# max# cpu= cpu-percent# name="],
        generate::autoscale,
    ),
    verb("replace", "-f FILE: Replace objects whole.", &[SEND, NEW, REMOVE], apply::replace),
    verb("edit", "KIND/NAME: Change an object in the page's editor.", &["filename,f="], change::edit),
    verb(
        "patch",
        "KIND/NAME -p PATCH: Change some fields.",
        &[WRITE, RECORD, "filename,f= patch,p= patch-file= type= subresource="],
        change::patch,
    ),
    verb(
        "scale",
        "KIND/NAME --replicas=N: Set the number of replicas.",
        &[PICK, ALL, WRITE, RECORD, "replicas# current-replicas#"],
        change::scale,
    ),
    verb(
        "label",
        "KIND/NAME KEY=VALUE... KEY-...: Set or remove labels.",
        &[PICK, ALL, FILTER, WRITE, RECORD, "overwrite list"],
        change::label,
    ),
    verb(
        "annotate",
        "KIND/NAME KEY=VALUE... KEY-...: Set or remove annotations.",
        &[PICK, ALL, FILTER, WRITE, RECORD, "overwrite list"],
        change::label,
    ),
    verb("set image", "KIND/NAME CONTAINER=IMAGE...: Change images.", &[PICK, ALL, WRITE, RECORD], set::image),
    verb("set env", "KIND/NAME KEY=VALUE... KEY-...: Change variables.", &[PICK, ALL, WRITE, set::ENV_FLAGS], set::env),
    verb(
        "set resources",
        "KIND/NAME: Change requests and limits.",
        &[PICK, ALL, WRITE, RECORD, "containers,c= limits= requests="],
        set::resources,
    ),
    verb(
        "set serviceaccount",
        "KIND/NAME ACCOUNT: Change the account that pods run as.",
        &["filename,f=", ALL, WRITE, RECORD],
        set::service_account,
    ),
    verb(
        "delete",
        "KIND [NAME...]: Delete objects, and wait until they are gone.",
        &[PICK, ALL, FILTER, REMOVE, delete::FLAGS],
        delete::delete,
    ),
    verb(
        "rollout status",
        "KIND/NAME: Follow a rollout to its end.",
        &[PICK, "watch,w timeout~ revision#"],
        rollout::status,
    ),
    verb("rollout history", "KIND/NAME: List revisions.", &[PICK, "revision# output,o="], rollout::history),
    verb("rollout undo", "KIND/NAME: Go back to an earlier revision.", &[PICK, WRITE, "to-revision#"], rollout::undo),
    verb("rollout pause", "KIND/NAME: Hold changes to a Deployment's template.", &[PICK, "output,o="], rollout::pause),
    verb("rollout resume", "KIND/NAME: Roll them out.", &[PICK, "output,o="], rollout::pause),
    verb(
        "rollout restart",
        "KIND/NAME: Replace every pod, with no other change.",
        &[PICK, "output,o="],
        rollout::restart,
    ),
    verb(
        "wait",
        "KIND/NAME --for=CONDITION: Wait for a condition.",
        &[PICK, ALL, FILTER, "for= timeout~"],
        await_condition::wait,
    ),
    verb("cordon", "NODE...: Keep new pods off nodes.", &["selector,l= dry-run?"], nodes::cordon),
    verb("uncordon", "NODE...: Let them on again.", &["selector,l= dry-run?"], nodes::cordon),
    verb("drain", "NODE...: Cordon nodes and evict their pods.", &[nodes::DRAIN_FLAGS], nodes::drain),
    verb(
        "taint",
        "node NAME KEY=VALUE:EFFECT... KEY-...: Set or remove taints.",
        &[ALL, WRITE, "selector,l= overwrite"],
        nodes::taint,
    ),
    verb("proxy", ": Open the REST API to curl.", &["port,p#"], info::proxy),
    verb("api-resources", ": List the kinds.", &["api-group= namespaced output,o= no-headers"], info::resources),
    verb("api-versions", ": List the API versions.", &[], info::versions),
    verb("version", ": Print the version.", &["client output,o="], info::version),
    verb("cluster-info", ": Say where the control plane is.", &[], info::cluster),
    verb("config current-context", ": Print the context's name.", &[], info::context),
    verb("config get-contexts", ": List the one context.", &[], info::context),
    verb(
        "config set-context",
        "--current --namespace=NAME: Change the default namespace.",
        &["current"],
        info::context,
    ),
];

const NEED_CONTAINERS: [&str; 7] = ["logs", "exec", "port-forward", "attach", "cp", "debug", "top"];
const NOT_SIMULATED: [&str; 7] = ["auth", "certificate", "completion", "kustomize", "plugin", "options", "alpha"];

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
    pub(in crate::shell) fn all_flags(&self) -> Vec<Flag> {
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
        let is_value = rest.last().is_some_and(|flag| ["-n", "--namespace", "-f", "-o"].contains(&flag.as_str()));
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
    if NEED_CONTAINERS.contains(&word) {
        let failure = Failure::error(format!("kubectl {word} is not simulated: no container really runs here"));
        return Err(failure.hint(say!("`kubectl describe pod` shows a pod's state and events.")));
    }
    let known = next_words(&name);
    if NOT_SIMULATED.contains(&word) || !name.is_empty() && closest(word, &known).is_none() {
        let failure = Failure::error(format!("kubectl {name}{word} is not simulated"));
        return Err(failure.hint(say!("These are: {all}.", all = join(known, ", "))));
    }
    let is_near =
        |other: &&str| other.starts_with(word) || word.len() < 32 && distance(word.as_bytes(), other.as_bytes()) <= 2;
    let near: String = known.into_iter().rev().filter(is_near).map(|other| format!("\n\t{other}")).collect();
    let suggestion = if near.is_empty() { near } else { format!("\n\nDid you mean this?{near}") };
    Err(Failure::error(format!(
        "unknown command \"{word}\" for \"{}\"{suggestion}",
        format!("kubectl {name}").trim_end()
    )))
}
