//! Tab completion: commands, kubectl's verbs, kinds, flags, files and the names of live objects.

use super::{Session, simulation, tools};
use crate::api::{Kind, Object, pod};
use crate::command::args::Flag;
use crate::controllers;
use crate::kubectl::{kind_named, verbs};
use crate::operator::BUNDLED;
use crate::runtime::ImageBehaviour;
use crate::value::sorted;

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
    let mut words: Vec<String> = command.split(' ').map(String::from).collect();
    let typed = words.pop().unwrap_or_default();
    words.retain(|word| !word.is_empty());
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

fn files(session: &Session) -> Vec<String> {
    strings(session.desk.files.iter().map(|file| &*file.name))
}

fn names(session: &Session, kind: Kind, namespace: &str) -> Vec<String> {
    strings(session.sim.world().store().list(kind, namespace).iter().map(Object::name))
}

fn candidates(session: &Session, words: &[String], typed: &str) -> Vec<String> {
    let Some((program, rest)) = words.split_first() else {
        return strings(tools::OTHERS.into_iter().chain(tools::TOOLS.iter().map(|tool| tool.name)));
    };
    match (program.as_str(), tools::TOOLS.iter().find(|tool| tool.name == program)) {
        ("kubectl" | "k", _) => for_kubectl(session, rest, typed),
        ("sim", _) => for_sim(session, rest),
        (_, Some(tool)) if typed.starts_with('-') => flag_names(Flag::list(tool.flags)),
        _ => files(session),
    }
}

fn for_sim(session: &Session, words: &[String]) -> Vec<String> {
    match (words.first().map(String::as_str), words.len()) {
        (None, _) => strings(simulation::COMMANDS.iter().filter_map(|(form, _)| form.split(' ').next())),
        (Some("pause" | "resume" | "delay" | "crash"), 1) => {
            strings(controllers::ALL.iter().map(|controller| controller.name))
        }
        (Some("operator"), 1) => strings(["new", "install", "run", "stop", "deploy", "undeploy", "uninstall"]),
        (Some("operator"), 2) => [strings(BUNDLED.map(|bundle| bundle.name)), files(session)].concat(),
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
        Some("-f" | "--filename") => return files(session),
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
