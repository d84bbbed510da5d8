//! `sim operator`: the steps of Kubebuilder's Makefile, for an operator in three files.

use super::{Execution, Session, quote};
use crate::apiserver::formats;
use crate::command::download::Download;
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::operator::{self, BUNDLED};
use crate::runtime::Pace;
use crate::say;
use crate::value::Value;
use crate::value::text::{hash, join};

const HELP: &str = "\
sim operator new GROUP VERSION KIND   Write a CRD, a sample and a reconciler.
sim operator install NAME             Apply NAME-crd.yaml.
sim operator run NAME|FILE            Start NAME.rhai, or start it again.
sim operator stop NAME                Stop it.
sim operator deploy NAME              Run it as a Deployment: it reconciles only while its pod is ready.
sim operator undeploy NAME            Remove that Deployment and its namespace.
sim operator uninstall NAME           Delete the CRD, and with it its objects.
";

pub fn run(session: &mut Session, words: &[&str], title: &str, io: &mut Io) -> Outcome {
    let [verb, name] = *words else {
        if let ["new", group, version, kind] = *words {
            return scaffold(session, group, version, kind, io);
        }
        let text = format!("{HELP}\nThese come with kubestep: {}.", join(BUNDLED.map(|bundle| bundle.name), ", "));
        return if words.is_empty() {
            io.line(&text);
            Ok(Flow::Done)
        } else {
            Err(Failure::plain(text))
        };
    };
    let path = name.trim_end_matches(".rhai");
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_built_in = session.sim.world().worker(name).is_some_and(|worker| worker.controller.pace != Pace::Scripted);
    if is_built_in || !formats::dns_label(&format!("{name}-system")).is_empty() {
        return Err(Failure::error(format!(
            "\"{name}\" cannot name an operator: use lower-case letters, digits and -, and no built-in controller's name"
        )));
    }
    for (file, text) in BUNDLED.iter().filter(|bundle| bundle.name == path).flat_map(|bundle| bundle.files()) {
        if session.desk.read(&file).is_none() {
            session.desk.write(&file, &text);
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
            return Err(Failure::error(format!("the operator \"{name}\" is not running")));
        }
        "stop" => {}
        "undeploy" => delegate(session, &format!("kubectl delete namespace {home} --wait=false"), io)?,
        _ => return Err(Failure::plain(HELP.trim_end())),
    }
    Ok(Flow::Done)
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
        let mut settings = load(session, path)?;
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

fn delegate(session: &mut Session, line: &str, io: &mut Io) -> Outcome<()> {
    let mut execution = Execution::new(line);
    let status = execution.finish(session);
    execution.take_output().iter().for_each(|chunk| io.push(chunk.stream, &chunk.text));
    if status == 0 { Ok(()) } else { Err(Failure::silent()) }
}

fn load(session: &Session, path: &str) -> Outcome<Value> {
    if !Download::Interpreter.is_loaded() {
        return Err(Failure::error("the Rhai interpreter could not be fetched")
            .hint(say!("Check the connection, and run the command again.")));
    }
    let file = format!("{path}.rhai");
    let settings = operator::settings(&crate::command::read(&session.desk, "error", &file)?)
        .map_err(|fault| Failure::error(format!("{file}: {fault}")))?;
    let kinds = session.sim.world().store().kinds();
    let named: Vec<_> = [settings.get("reconciles")].into_iter().chain(settings.items_at("owns")).cloned().collect();
    match named.iter().find(|name| kinds.iter().all(|kind| kind.name() != name.str())) {
        Some(unknown) => {
            let command = format!("sim operator install {path}");
            Err(Failure::error(format!("no matches for kind \"{unknown}\""))
                .hint(say!("Apply its CRD first: {command}.", command)))
        }
        None => Ok(settings),
    }
}

fn scaffold(session: &mut Session, group: &str, version: &str, kind: &str, io: &mut Io) -> Outcome {
    let is_kind = kind.starts_with(|first: char| first.is_ascii_uppercase())
        && kind.len() < 40
        && kind.bytes().all(|it| it.is_ascii_alphanumeric());
    if !is_kind
        || !group.contains('.')
        || !formats::dns_subdomain(group).is_empty()
        || !formats::service_name(version).is_empty()
    {
        return Err(Failure::error("give a group, a version and a kind such as demo.example.com v1 Website"));
    }
    let files = operator::scaffold(group, version, kind);
    if let Some((taken, _)) = files.iter().find(|(name, _)| session.desk.file(name).is_some()) {
        return Err(Failure::error(format!("{taken} exists already")));
    }
    for (name, text) in &files {
        session.desk.write(name, text);
        io.line(&format!("{name} written"));
    }
    session.desk.wants_open = Some(files[0].0.as_str().into());
    let name = kind.to_ascii_lowercase();
    io.hint(&say!(
        "Next: {commands}",
        commands = format!("sim operator install {name}; sim operator run {name}; kubectl apply -f {name}-sample.yaml")
    ));
    Ok(Flow::Done)
}
