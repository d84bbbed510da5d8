//! kubectl 1.34, on the simulated API server.

pub mod advice;
mod apply;
mod await_condition;
mod change;
pub(crate) mod containers;
mod create;
mod delete;
mod drain;
mod edit;
mod events;
mod explain;
mod generate;
mod get;
pub(crate) mod inert;
mod info;
mod kustomize;
pub mod manifests;
mod nodes;
pub mod print;
mod prune;
mod request_log;
pub mod rest;
mod rollout;
mod rollout_status;
mod select;
mod set;
mod top;
pub mod verbs;
mod watch;

pub use crate::command::download::install_descriptions;
pub use apply::{Applied, apply_manifest};
pub use explain::{field_description, has_descriptions};
pub(crate) use info::CONTEXT;
pub use rollout_status::progress;
pub use select::kind_named;

use crate::api::{CHANGE_CAUSE, Key, Kind, Object};
use crate::apiserver::{ApiError, ApiResult, Strictness};
use crate::command::args::Args;
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::command::{Session, ShellState};
use crate::phrase::Phrase;
use crate::sim::World;
use crate::value::{Text, Value, patch};
use print::Format;
use verbs::Verb;

#[derive(Clone, Copy, PartialEq)]
enum DryRun {
    No,
    Client,
    Server,
}

/// One run of kubectl.
pub struct Kubectl<'a> {
    world: &'a mut World,
    desk: &'a mut ShellState,
    io: &'a mut Io,
    verb: &'static Verb,
    args: Args,
    namespace: Text,
    dry_run: DryRun,
    format: Format,
    /// Failures that did not stop the command, each with the wording that it has when it is one of several.
    failures: Vec<(Failure, Option<String>)>,
    /// Why the last object that was named could not be found.
    last_missing: Option<ApiError>,
    /// Hints to print last, whether or not it fails.
    afterthoughts: Vec<Phrase>,
    has_warned_of_endpoints: bool,
}

pub fn run(session: &mut Session, words: &[String], title: &str, io: &mut Io) -> Outcome {
    let Some((verb, rest)) = verbs::find(words, io)? else { return Ok(Flow::Done) };
    let args = verb.parse(&rest, session.sim.world().rules())?;
    if args.is("help") {
        io.print(&verb.help());
        return Ok(Flow::Done);
    }
    verbs::deprecations(&args).for_each(|notice| io.error(notice));
    let dry_run = match args.text("dry-run") {
        _ if args.is("local") => DryRun::Client,
        "" | "none" | "false" => DryRun::No,
        "client" | "true" => DryRun::Client,
        "server" => DryRun::Server,
        other => {
            return Err(Failure::error(format!(
                "Invalid dry-run value ({other}). Must be \"none\", \"server\", or \"client\"."
            )));
        }
    };
    let format = Format::parse(args.text("output"), args.get("template"), verb.name == "get", &session.desk)?;
    let namespace =
        args.get("namespace").filter(|given| !given.is_empty()).map_or(session.desk.namespace.clone(), Text::from);
    let Session { sim, desk } = session;
    sim.act(title, |world| {
        let mut scratch = (dry_run != DryRun::No).then(|| world.clone());
        let world = scratch.as_mut().unwrap_or(world);
        let mut kubectl = Kubectl {
            world,
            desk,
            io,
            verb,
            args,
            namespace,
            dry_run,
            format,
            failures: Vec::new(),
            last_missing: None,
            afterthoughts: Vec::new(),
            has_warned_of_endpoints: false,
        };
        let manager = kubectl.field_manager();
        kubectl.world.api.set_field_manager(Some(&manager));
        let outcome = (verb.run)(&mut kubectl);
        kubectl.world.api.set_field_manager(None);
        kubectl.afterthoughts.extend(kubectl.log_remark());
        kubectl.conclude(outcome)
    })
}

impl Kubectl<'_> {
    fn conclude(mut self, outcome: Outcome) -> Outcome {
        let flow = outcome.unwrap_or_else(|failure| {
            self.defer(failure);
            Flow::Done
        });
        let (is_one, mut status) = (self.failures.len() == 1, 0);
        for (mut failure, among_others) in self.failures {
            if !is_one {
                failure.message = among_others.unwrap_or(failure.message.trim_start_matches("error: ").into());
            }
            status = self.io.fail(&failure);
        }
        self.afterthoughts.iter().for_each(|hint| self.io.hint(hint));
        if status == 0 {
            return Ok(flow);
        }
        let Flow::Wait(mut wait) = flow else { return Err(Failure::silent().status(status)) };
        let mut poll = wait.poll;
        wait.poll = Box::new(
            move |session, io, is_over| if poll(session, io, is_over)? { Err(Failure::silent()) } else { Ok(false) },
        );
        Ok(Flow::Wait(wait))
    }

    /// The name under which the command writes.
    fn field_manager(&self) -> String {
        let (name, args) = (self.verb.name, &self.args);
        match args.get("field-manager") {
            Some(given) => given.into(),
            None if args.is("server-side") || !verbs::real::has_flag(name, "field-manager") => "kubectl".into(),
            None if name == "apply" || name == "diff" => "kubectl-client-side-apply".into(),
            None => format!("kubectl-{}", name.split(' ').next().unwrap_or(name)),
        }
    }

    /// Whether the output has `managedFields`. A template gets them only if it names them, since they take time to work out.
    fn shows_managed_fields(&self) -> bool {
        let names_them = |flag| self.args.text(flag).contains("managedFields");
        self.args.is("show-managed-fields") || ["output", "template"].into_iter().any(names_them)
    }

    /// Notes a failure, and carries on with the other objects.
    fn defer(&mut self, failure: Failure) {
        self.failures.push((failure, None));
    }

    fn for_each(&mut self, objects: &[Object], action: &mut dyn FnMut(&mut Self, &Object) -> Outcome<()>) -> Outcome {
        for object in objects {
            action(self, object).unwrap_or_else(|failure| self.defer(failure));
        }
        Ok(Flow::Done)
    }

    /// A complaint about the arguments.
    fn usage(&self, problem: &str) -> Failure {
        Failure::error(format!("{problem}\nSee 'kubectl {} -h' for help and examples", self.verb.name))
    }

    fn require_flag(&self, name: &str) -> Outcome<String> {
        self.args
            .get(name)
            .map(String::from)
            .ok_or_else(|| Failure::error(format!("required flag(s) \"{name}\" not set")))
    }

    fn print_warnings(&mut self) {
        self.world.api.take_warnings().iter().for_each(|warning| self.io.error(&format!("Warning: {warning}")));
    }

    /// Adds a hint about something that a file holds, once. A long file is not answered with a page of them.
    fn mention(&mut self, hint: Phrase) {
        const MOST_HINTS: usize = 3;
        if self.afterthoughts.len() < MOST_HINTS && !self.afterthoughts.contains(&hint) {
            self.afterthoughts.push(hint);
        }
    }

    fn warn_if_deprecated(&mut self, kind: Kind) {
        if kind == Kind::Endpoints && !std::mem::replace(&mut self.has_warned_of_endpoints, true) {
            self.io.error("Warning: v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice");
        }
    }

    fn dry_run_note(&self) -> &'static str {
        if self.args.is("local") { "" } else { ["", " (dry run)", " (server dry run)"][self.dry_run as usize] }
    }

    /// Confirms what was done to an object, or prints the object if `-o` asks for that.
    fn report(&mut self, key: &Key, object: &Value, done: &str) -> Outcome<()> {
        self.print_warnings();
        if matches!(self.format, Format::Table { .. }) {
            self.mention_assumed_images(key, object);
        }
        match &self.format {
            Format::Table { .. } => self.io.line(&format!("{key} {done}{}", self.dry_run_note())),
            Format::Name => self.io.line(&key.to_string()),
            format => {
                let separator = if matches!(format, Format::Yaml) && self.has_printed() { "---\n" } else { "" };
                let stored = self
                    .world
                    .store()
                    .get(key)
                    .filter(|stored| self.shows_managed_fields() && stored.value() == object);
                let managed = stored.map(|stored| self.world.api.with_managed_fields(stored));
                self.io.print(&format!("{separator}{}", format.render(managed.as_deref().unwrap_or(object))?));
            }
        }
        Ok(())
    }

    fn has_printed(&self) -> bool {
        self.io.chunks.iter().any(|chunk| chunk.stream == crate::command::io::Stream::Out)
    }

    /// With `--record`, notes the command on the object.
    fn record_cause(&self, object: &mut Value) {
        if self.args.is("record") {
            let words = self.args.positional.iter().map(|word| format!(" {word}"));
            let flags = self.args.flags.iter().map(|(name, value)| format!(" --{name}={value}"));
            let command = format!("kubectl {}{}", self.verb.name, words.chain(flags).collect::<String>());
            object.slot_at("metadata.annotations").put(CHANGE_CAUSE, command.into());
        }
    }

    /// Sends a changed copy of `old`, as the strategic patch between the two.
    fn send(&mut self, old: &Object, mut changed: Value) -> ApiResult {
        self.record_cause(&mut changed);
        if self.dry_run == DryRun::Client {
            return Ok(Object::new(old.key().clone(), changed, old.born()));
        }
        let sent =
            self.world.api.put_patched(old.key(), &changed, Some(&patch::between(old, &changed)), Strictness::Warn);
        self.log_write("PATCH", old.key(), request_log::status_of(&sent));
        sent
    }

    fn send_and_report(&mut self, old: &Object, changed: Value, done: &str) -> Outcome<()> {
        let updated = self.send(old, changed)?;
        self.report(old.key(), &updated, done)
    }
}
