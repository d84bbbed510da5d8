//! Tab completion: commands, kubectl's verbs, kinds, flags, files and the names of live objects.

use super::{Session, simulation, tools};
use crate::api::{Kind, Object, pod};
use crate::command::args::Flag;
use crate::controllers;
use crate::kubectl::{kind_named, verbs};
use crate::operator::BUNDLED;
use crate::runtime::ImageBehaviour;
use crate::sh;
use crate::value::sorted;

const BEFORE_A_COMMAND: [&str; 10] = ["sudo", "watch", "xargs", "if", "then", "else", "while", "until", "do", "!"];

#[derive(Debug, PartialEq)]
pub struct Completion {
    /// The line, extended as far as the choices agree.
    pub line: String,
    /// Empty unless there are several.
    pub choices: Vec<String>,
}

/// Completes the last word of `line`.
pub fn complete(session: &Session, line: &str) -> Completion {
    let command = line.rsplit(['|', ';', '&', '(', '\n']).next().unwrap_or(line).trim_start();
    let mut words: Vec<String> = sh::without_prompt(command).split([' ', '\u{a0}']).map(String::from).collect();
    let mut typed = words.pop().unwrap_or_default();
    words.retain(|word| !word.is_empty());
    words.drain(..words.iter().take_while(|word| BEFORE_A_COMMAND.contains(&word.as_str())).count());
    if let Some(alias) = words.first().and_then(|first| session.desk.shell.alias(first)) {
        words.splice(..1, alias.split_whitespace().map(String::from));
    }
    if let Some((flag, value)) = typed.clone().split_once('=').filter(|(flag, _)| flag.starts_with('-')) {
        words.push(flag.into());
        typed = value.into();
    }
    let mut choices = candidates(session, &words, &typed);
    choices.retain(|choice| choice.starts_with(&typed));
    let mut choices = sorted(choices, &Ord::cmp);
    choices.dedup();
    let shared = choices.first().zip(choices.last()).map_or(typed.clone(), |(first, last)| {
        first.chars().zip(last.chars()).take_while(|(a, b)| a == b).map(|(letter, _)| letter).collect()
    });
    let is_whole = choices.len() == 1 && !shared.ends_with(['=', '/']);
    choices.truncate(if choices.len() == 1 { 0 } else { 200 });
    Completion {
        line: format!("{}{shared}{}", &line[..line.len() - typed.len()], if is_whole { " " } else { "" }),
        choices,
    }
}

fn strings<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(String::from).collect()
}

fn flag_names(flags: impl IntoIterator<Item = Flag>) -> Vec<String> {
    flags.into_iter().map(|flag| format!("--{}", flag.name)).collect()
}

/// The files and folders in the folder that `typed` has reached.
fn files(session: &Session, typed: &str) -> Vec<String> {
    let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let paths = session.desk.list_folder(&format!("{folder}.")).into_iter().map(|name| format!("{folder}{name}"));
    paths.map(|path| if session.desk.is_folder(&path) { path + "/" } else { path }).collect()
}

fn names(session: &Session, kind: Kind, namespace: &str) -> Vec<String> {
    strings(session.sim.world().store().list(kind, namespace).iter().map(Object::name))
}

fn candidates(session: &Session, words: &[String], typed: &str) -> Vec<String> {
    let Some((program, rest)) = words.split_first() else {
        let own = tools::TOOLS.iter().flat_map(|tool| tool.names).copied().filter(|name| name.len() > 1);
        let all = [strings(own), strings(sh::command_names()), strings(session.desk.shell.command_names())];
        return if typed.contains('/') { files(session, typed) } else { all.concat() };
    };
    match (program.as_str(), tools::named(program)) {
        ("kubectl" | "k", _) => for_kubectl(session, rest, typed),
        ("sim", _) => for_sim(session, rest, typed),
        (_, Some(tool)) if typed.starts_with('-') => flag_names(Flag::list(tool.flags)),
        _ if typed.starts_with('-') => sh::long_options(program).map(|name| format!("--{name}")).collect(),
        _ => files(session, typed),
    }
}

fn for_sim(session: &Session, words: &[String], typed: &str) -> Vec<String> {
    match (words.first().map(String::as_str), words.len()) {
        (None, _) => strings(simulation::COMMANDS.iter().filter_map(|(form, _)| form.split(' ').next())),
        (Some("pause" | "resume" | "delay" | "crash"), 1) => {
            strings(controllers::ALL.iter().map(|controller| controller.name))
        }
        (Some("operator"), 1) => strings(["new", "install", "run", "stop", "deploy", "undeploy", "uninstall"]),
        (Some("operator"), 2) => [strings(BUNDLED.map(|bundle| bundle.name)), files(session, typed)].concat(),
        (Some("traffic"), 1) => names(session, Kind::Service, &session.desk.namespace),
        (Some("why"), 1) => {
            let objects = session.sim.world().store().all().filter(|it| *it.namespace() == *session.desk.namespace);
            objects.map(|it| format!("{}/{}", it.kind().name().to_ascii_lowercase(), it.name())).collect()
        }
        (Some("node"), 1) => names(session, Kind::Node, ""),
        (Some("node"), 2) => strings(["down", "up"]),
        (Some("load"), 1) => names(session, Kind::Deployment, &session.desk.namespace),
        (Some("image"), 1) => {
            let pods = session.sim.world().store().list(Kind::Pod, "");
            strings(
                pods.iter()
                    .flat_map(|it| pod::all_containers(it.get("spec")))
                    .map(|container| container.str_at("image")),
            )
        }
        (Some("image"), 2) => strings(ImageBehaviour::ALL.map(ImageBehaviour::name)),
        _ => Vec::new(),
    }
}

fn for_kubectl(session: &Session, words: &[String], typed: &str) -> Vec<String> {
    let (name, rest) = verbs::split_name(words);
    let world = session.sim.world();
    match rest.last().map(String::as_str) {
        Some("-f" | "--filename" | "-k" | "--kustomize") => return files(session, typed),
        Some("-n" | "--namespace") => return names(session, Kind::Namespace, ""),
        Some("-o" | "--output") => return strings(["wide", "yaml", "json", "name", "jsonpath=", "custom-columns="]),
        _ => {}
    }
    let Some(verb) =
        verbs::named(&name).filter(|verb| !["apply", "create"].contains(&verb.name) || typed.starts_with('-'))
    else {
        return strings(verbs::next_words(&name));
    };
    if typed.starts_with('-') {
        return flag_names(verb.all_flags());
    }
    let args = crate::command::args::Args::parse(&rest, &verb.all_flags()).unwrap_or_default();
    let namespace = args.get("namespace").unwrap_or(&session.desk.namespace);
    let of_kind = |word: &str| kind_named(world, word).map(|kind| names(session, kind, namespace)).unwrap_or_default();
    match (args.words().as_slice(), typed.split_once('/')) {
        _ if verb.name.ends_with("-context") => strings([crate::kubectl::CONTEXT]),
        _ if ["cordon", "uncordon", "drain"].contains(&verb.name) => names(session, Kind::Node, ""),
        (_, Some((kind, _))) => of_kind(kind).iter().map(|name| format!("{kind}/{name}")).collect(),
        ([], _) => {
            let is_spelled_out = |kind: &Kind| kind.name().eq_ignore_ascii_case(typed);
            let singular = |kind: Kind| {
                if verb.name == "get" && !is_spelled_out(&kind) {
                    kind.plural().into()
                } else {
                    kind.name().to_ascii_lowercase()
                }
            };
            world.store().kinds().into_iter().map(singular).collect()
        }
        (given, _) if verb.name == "set image" && given.join("/").contains('/') => {
            let target = given.join("/");
            let mut parts = target.split('/');
            let kind = parts.next().and_then(|kind| kind_named(world, kind).ok());
            let workload = kind.zip(parts.next()).and_then(|(kind, name)| world.store().find(kind, namespace, name));
            let containers =
                workload.into_iter().flat_map(|workload| pod::all_containers(workload.template().get("spec")));
            containers.map(|container| format!("{}=", container.get("name"))).collect()
        }
        ([kind, ..], _) => of_kind(kind),
    }
}
