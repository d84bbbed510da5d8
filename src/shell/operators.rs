//! `sim operator`: the steps of Kubebuilder's Makefile, for an operator in three files.

use super::simulation::Usage;
use super::{Execution, Session, quote};
use crate::api::Kind;
use crate::apiserver::formats;
use crate::command::download::Download;
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::kubectl::print::table::align;
use crate::operator::{self, BUNDLED, Flaw};
use crate::phrase::Phrase;
use crate::runtime::{Pace, Rules};
use crate::say;
use crate::sim::World;
use crate::value::text::{hash, join};
use crate::value::{Value, json, yaml};

const VERBS: [Usage; 7] = [
    ("new GROUP VERSION KIND", || say!("Write a CRD, a sample and a reconciler.")),
    ("install NAME", || say!("Apply `NAME-crd.yaml`.")),
    ("run NAME|FILE", || say!("Start `NAME.rhai`, or start it again.")),
    ("stop NAME", || say!("Stop it.")),
    ("deploy NAME", || say!("Run it as a Deployment: it reconciles only while its pod is ready.")),
    ("undeploy NAME", || say!("Remove that Deployment and its namespace.")),
    ("uninstall NAME", || say!("Delete the CRD, and with it its objects.")),
];

fn help() -> String {
    let verbs = align(
        &VERBS
            .map(|(form, what)| {
                format!(
                    "sim operator {form}	{}
",
                    what()
                )
            })
            .concat(),
        3,
    );
    format!(
        "{verbs}
{}",
        say!("These come with kubestep: {all}.", all = join(BUNDLED.map(|bundle| bundle.name), ", "))
    )
}

pub fn run(session: &mut Session, words: &[&str], title: &str, io: &mut Io) -> Outcome {
    let (verb, name) = match *words {
        [] | ["help" | "--help" | "-h"] => {
            io.line(&help());
            return Ok(Flow::Done);
        }
        ["new", group, version, kind] => return scaffold(session, group, version, kind, io),
        [verb, name] => (verb, name),
        _ => return Err(Failure::plain(help())),
    };
    let path = name.trim_end_matches(".rhai");
    let name = path.rsplit('/').next().unwrap_or(path);
    check_name(session.sim.world(), name).map_err(Failure::error)?;
    for (file, text) in BUNDLED.iter().filter(|bundle| bundle.name == path).flat_map(|bundle| bundle.files()) {
        if session.desk.read(&file).is_none() {
            write(session, &file, &text)?;
        }
    }
    let (definition, home) = (quote(&format!("{path}-crd.yaml")), format!("{name}-system"));
    match verb {
        "install" => delegate(session, &format!("kubectl apply -f {definition}"), io)?,
        "uninstall" => delegate(session, &format!("kubectl delete -f {definition} --wait=false"), io)?,
        "run" | "deploy" => {
            let home = (verb == "deploy").then_some(home);
            let operator = Operator { name: name.into(), path: path.into(), home, command: title.into() };
            if !Download::Interpreter.is_loaded() {
                let start = move |session: &mut Session, io: &mut Io| operator.start(session, io);
                return Ok(Download::Interpreter.before(&mut session.desk, start));
            }
            operator.start(session, io)?;
        }
        "stop" | "undeploy" if !session.sim.act(title, |world| world.stop_operator(name)) => {
            return Err(Failure::error(say!("the operator {name} is not running", name = json::quote(name))));
        }
        "stop" => {}
        "undeploy" => delegate(session, &format!("kubectl delete namespace {home} --wait=false"), io)?,
        _ => return Err(Failure::plain(help())),
    }
    Ok(Flow::Done)
}

fn check_name(world: &World, name: &str) -> Result<(), Phrase> {
    let is_built_in = world.worker(name).is_some_and(|worker| worker.controller.pace != Pace::Scripted);
    if is_built_in || !formats::dns_label(&format!("{name}-system")).is_empty() {
        return Err(say!(
            "{name} cannot name an operator: use lower-case letters, digits and -, and no built-in controller's name",
            name = json::quote(name)
        ));
    }
    Ok(())
}

/// An operator that is about to be started.
struct Operator {
    name: String,
    /// Its script, without the ending.
    path: String,
    /// The namespace of its Deployment, if it is to have one.
    home: Option<String>,
    command: String,
}

impl Operator {
    fn start(&self, session: &mut Session, io: &mut Io) -> Outcome<()> {
        let Operator { name, path, home, command } = self;
        let mut settings = load(session, path, io)?;
        if let Some(home) = home {
            settings.set("home", home.as_str());
            let namespace = format!("kubectl create namespace {home} --dry-run=client -o yaml | kubectl apply -f -");
            let image = format!("{name}-operator:{:08x}", hash(&[settings.str_at("source")]) >> 32);
            let manager =
                format!("kubectl create deployment {name}-controller-manager --image={image} --dry-run=client -o yaml");
            delegate(session, &format!("{namespace} && {manager} | kubectl apply -n {home} -f -"), io)?;
        }
        session.sim.act(command, |world| world.start_operator(name, settings));
        Ok(())
    }
}

fn write(session: &mut Session, path: &str, text: &str) -> Outcome<()> {
    session.desk.write_at(path, text).map_err(|error| Failure::error(format!("{path}: {error}")))
}

/// The user's aliases, functions and options do not apply to it.
fn delegate(session: &mut Session, line: &str, io: &mut Io) -> Outcome<()> {
    let mut execution = Execution::new(line);
    let users = std::mem::take(&mut session.desk.shell);
    session.desk.shell.set_folder(users.folder().clone());
    let status = execution.finish(session);
    session.desk.shell = users;
    execution.take_output().iter().for_each(|chunk| io.push(chunk.stream, &chunk.text));
    if status == 0 { Ok(()) } else { Err(Failure::silent()) }
}

fn load(session: &Session, path: &str, io: &mut Io) -> Outcome<Value> {
    if !Download::Interpreter.is_loaded() {
        return Err(Failure::error(say!("the Rhai interpreter could not be fetched"))
            .hint(say!("Check the connection, and run the command again.")));
    }
    let (file, world) = (format!("{path}.rhai"), session.sim.world());
    let refusal = |why: Phrase| Failure::error(format!("{file}: {why}"));
    let settings = operator::settings(&crate::command::read(&session.desk, "error", &file)?)
        .map_err(|fault| refusal(fault.with_line()))?;
    for Flaw { note, unknown_kind } in operator::flaws(&settings, &world.store().kinds()) {
        let advice = note.advice.on_line(note.line);
        match unknown_kind {
            Some(kind) => {
                let install = say!("Apply its CRD first: {command}.", command = format!("sim operator install {path}"));
                let hint = if has_definition(session, path, &kind) { install } else { advice };
                return Err(Failure::error(format!("no matches for kind \"{kind}\"")).hint(hint));
            }
            None if is_strict(world) => return Err(refusal(advice)),
            None => io.hint(&advice),
        }
    }
    Ok(settings)
}

/// Work of the first rules may hold operators that started in spite of their flaws, and must replay as it was.
fn is_strict(world: &World) -> bool {
    world.rules() > Rules::AssumedImages
}

fn has_definition(session: &Session, path: &str, kind: &str) -> bool {
    let text = session.desk.read(&format!("{path}-crd.yaml")).unwrap_or_default();
    yaml::parse(&text).documents.iter().any(|document| document.value.str_at("spec.names.kind") == kind)
}

/// Why `sim operator new` would write nothing.
pub(crate) fn refusal_of_new(session: &Session, group: &str, version: &str, kind: &str) -> Option<Phrase> {
    let is_kind = kind.starts_with(|first: char| first.is_ascii_uppercase())
        && kind.len() < 40
        && kind.bytes().all(|it| it.is_ascii_alphanumeric());
    if !is_kind
        || !group.contains('.')
        || !formats::dns_subdomain(group).is_empty()
        || !formats::service_name(version).is_empty()
    {
        return Some(say!("Give a group, a version and a kind such as `demo.example.com v1 Website`."));
    }
    let files = operator::scaffold(group, version, kind);
    if let Some((taken, _)) = files.iter().find(|(name, _)| session.desk.file(&session.desk.name_of(name)).is_some()) {
        return Some(say!("{taken} exists already. Close that file, or choose another kind.", taken));
    }
    clash(session.sim.world(), group, kind).filter(|_| is_strict(session.sim.world()))
}

/// A script names a kind without its group, and an operator is named after its kind.
fn clash(world: &World, group: &str, kind: &str) -> Option<Phrase> {
    let is_namesake =
        |other: &Kind| other.name().eq_ignore_ascii_case(kind) && !(other.is_custom() && other.group() == group);
    match world.store().kinds().into_iter().find(is_namesake) {
        Some(other) => Some(say!(
            "The cluster has the kind {other} already, in {version}. Choose another name.",
            other,
            version = other.api_version()
        )),
        None => check_name(world, &kind.to_ascii_lowercase()).err(),
    }
}

fn scaffold(session: &mut Session, group: &str, version: &str, kind: &str, io: &mut Io) -> Outcome {
    if let Some(why) = refusal_of_new(session, group, version, kind) {
        return Err(Failure::error(why));
    }
    clash(session.sim.world(), group, kind).inspect(|why| io.hint(why));
    let files = operator::scaffold(group, version, kind);
    for (name, text) in &files {
        write(session, name, text)?;
        io.line(&say!("{name} written", name).to_string());
    }
    session.desk.wants_open = Some(session.desk.name_of(&files[0].0).into());
    let name = kind.to_ascii_lowercase();
    io.hint(&say!(
        "Next: {commands}",
        commands = format!("sim operator install {name}; sim operator run {name}; kubectl apply -f {name}-sample.yaml")
    ));
    Ok(Flow::Done)
}
