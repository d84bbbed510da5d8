//! `kubectl run`: it makes a pod, and with `-i` or `--attach` follows it to its end.

use super::attach::NOTICE;
use super::stream::{Follower, Input, Stage};
use crate::api::container::{RestartPolicy, Role};
use crate::api::pod::is_image_name;
use crate::api::{Duration, Key, Kind, Pod, Time};
use crate::apiserver::DeleteOptions;
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::command::{Attachment, RunOptions, Session};
use crate::kubectl::generate::pairs;
use crate::kubectl::{DryRun, Kubectl};
use crate::node::Purpose;
use crate::value::{Value, json, patch};
use crate::{map, say};

pub(in crate::kubectl) const FLAGS: &str = "image= port# env= labels,l= annotations= restart= command image-pull-policy= \
    overrides= stdin,i tty,t rm attach quiet,q expose privileged leave-stdin-open pod-running-timeout~";
const START_TIMEOUT: Duration = Duration::from_seconds(60);

pub(in crate::kubectl) fn run(kubectl: &mut Kubectl) -> Outcome {
    let name = kubectl.args.positional.first().cloned().ok_or_else(|| kubectl.usage("NAME is required for run"))?;
    let attaches = kubectl.args.get("attach").map_or(kubectl.args.is("stdin"), |given| given == "true");
    check_flags(kubectl, attaches)?;
    let pod = manifest(kubectl, &name)?;
    let report = |kubectl: &mut Kubectl, kind, object| {
        let printed = kubectl.io.chunks.clone();
        kubectl.create_generated(kind, &name, object, "created")?;
        if attaches {
            kubectl.io.chunks = printed;
        }
        Outcome::Ok(())
    };
    if let Some(port) = kubectl.args.int("port").filter(|_| kubectl.args.is("expose")) {
        let ports = vec![map! {"port": port, "protocol": "TCP", "targetPort": port}];
        report(kubectl, Kind::Service, map! {"spec": map! {"selector": pod.at("metadata.labels"), "ports": ports}})?;
    }
    report(kubectl, Kind::Pod, pod)?;
    if !attaches {
        return Ok(Flow::Done);
    }
    let options = RunOptions { removes_pod: kubectl.args.is("rm"), is_quiet: kubectl.args.is("quiet") };
    let deadline = kubectl.world.now() + kubectl.args.duration("pod-running-timeout").unwrap_or(START_TIMEOUT);
    let input = if kubectl.args.is("stdin") { kubectl.input() } else { Input::Untouched };
    let key = Key::new(Kind::Pod, &kubectl.namespace, &name);
    Ok(Stage::Arriving(Arrival { key, deadline, options, input: Some(input) }).into_wait())
}

fn check_flags(kubectl: &Kubectl, attaches: bool) -> Outcome<()> {
    let (args, image) = (&kubectl.args, kubectl.require_flag("image")?);
    if !is_image_name(&image) {
        return Err(Failure::error(format!("Invalid image name \"{image}\": invalid reference format")));
    }
    let problem = if args.is("tty") && !args.is("stdin") {
        "-i/--stdin is required for containers with -t/--tty=true"
    } else if args.is("expose") && args.get("port").is_none() {
        "--port must be set when exposing a service"
    } else if args.is("rm") && !attaches {
        "--rm should only be used for attached containers"
    } else if attaches && kubectl.dry_run != DryRun::No {
        "--dry-run=[server|client] can't be used with attached containers options (--attach, --stdin, or --tty)"
    } else {
        return Ok(());
    };
    Err(kubectl.usage(problem))
}

fn manifest(kubectl: &Kubectl, name: &str) -> Outcome<Value> {
    let args = &kubectl.args;
    let variable = |pair: &str| pair.split_once('=').map(|(name, value)| map! {"name": name, "value": value});
    let env: Option<Vec<Value>> = args.all("env").into_iter().map(variable).collect();
    let switch = |is_on: bool| is_on.then_some(true);
    let container = map! {
        "name": name,
        "image": args.text("image"),
        "imagePullPolicy": args.get("image-pull-policy"),
        "env": env.ok_or_else(|| Failure::error(format!("invalid env: {}", args.text("env"))))?,
        "ports": args.int("port").map(|port| vec![map! {"containerPort": port}]),
        "stdin": switch(args.is("stdin")),
        "stdinOnce": switch(args.is("stdin") && !args.is("leave-stdin-open")),
        "tty": switch(args.is("tty")),
        "securityContext": args.is("privileged").then(|| map! {"privileged": true}),
    };
    let words = Value::list(args.positional[1..].iter().chain(&args.trailing).map(String::as_str));
    let container = container.with(if args.is("command") { "command" } else { "args" }, words);
    let labels = Some(pairs(args.list("labels"))?).filter(Value::is_map).unwrap_or(map! {"run": name});
    let policy = args.get("restart").unwrap_or("Always");
    let spec = map! {"containers": vec![container], "dnsPolicy": "ClusterFirst", "restartPolicy": policy};
    let pod = map! {"metadata": map! {"labels": labels, "annotations": pairs(args.all("annotations"))?}, "spec": spec};
    let overrides =
        json::parse(args.get("overrides").unwrap_or("{}")).map_err(|_| Failure::error("Invalid JSON Patch"))?;
    Ok(patch::merge(&pod, &overrides))
}

/// Waits for the new pod's container to start.
pub(super) struct Arrival {
    key: Key,
    deadline: Time,
    options: RunOptions,
    input: Option<Input>,
}

impl Arrival {
    pub fn poll(&mut self, session: &mut Session, io: &mut Io, is_over: bool) -> Outcome<Option<Follower>> {
        let world = session.sim.world();
        let pod = world.api.get(&self.key)?;
        let container = Pod(&pod).containers().find(|container| container.role == Role::Main);
        let Some((container, instance)) = container.and_then(|it| Some((it, world.nodes().instance(it.into())?)))
        else {
            if !is_over && world.now() < self.deadline && !pod.is_finished() {
                return Ok(None);
            }
            let hint = say!("The pod is {state}, and its container has not started.", state = Pod(&pod).summary());
            self.options.remove(&self.key, session, io);
            return Err(Failure::error("timed out waiting for the condition").hint(hint));
        };
        if instance.is_alive() && !self.options.is_quiet {
            io.error(NOTICE);
        }
        let link = Attachment { origin: Some(self.options), ..Attachment::to(container, Purpose::Main) };
        let (title, input) =
            (format!("kubectl attach {}", self.key.name), self.input.take().unwrap_or(Input::Untouched));
        Ok(Some(session.sim.act(&title, |world| Follower::start(world, link, input))))
    }
}

impl RunOptions {
    fn remove(self, key: &Key, session: &mut Session, io: &mut Io) {
        let title = format!("kubectl delete pod {}", key.name);
        if self.removes_pod
            && session.sim.act(&title, |world| world.api.delete(key, DeleteOptions::default())).is_ok()
            && !self.is_quiet
        {
            io.line(&format!("pod \"{}\" deleted from {} namespace", key.name, key.namespace));
        }
    }
}

/// Waits for the kubelet to see the exit, and then for the pod to go.
pub(super) struct Departure {
    link: Attachment,
    options: RunOptions,
    code: i32,
    /// Set once the exit has been seen.
    verdict: Option<Outcome<bool>>,
}

impl Departure {
    pub fn new(link: Attachment, options: RunOptions, code: i32) -> Departure {
        Departure { link, options, code, verdict: None }
    }

    pub fn poll(&mut self, session: &mut Session, io: &mut Io, is_over: bool) -> Outcome<bool> {
        let Attachment { namespace, pod: name, .. } = &self.link;
        if self.verdict.is_none() {
            let container = self.link.spec(session.sim.world());
            let ending = container.map(|container| container.status().last_ending());
            if ending.is_some_and(Value::is_null) && !is_over {
                return Ok(false);
            }
            let policy = container.map(|container| container.pod.restart_policy());
            if let Some(container) = container
                .filter(|it| it.has_terminal() && policy == Some(RestartPolicy::Always) && !self.options.is_quiet)
            {
                let command = format!("kubectl attach {name} -c {} -i -t", container.name());
                io.line(&format!("Session ended, resume using '{command}' command when the pod is running"));
            }
            self.verdict = Some(match ending.filter(|_| self.code != 0 && policy == Some(RestartPolicy::Never)) {
                Some(ending) => {
                    let message = format!(
                        "pod {namespace}/{name} terminated ({})\n{}",
                        ending.str_at("reason"),
                        ending.str_at("message")
                    );
                    Err(Failure::plain(message.trim_end()).status(ending.int_at("exitCode") as i32))
                }
                None => Ok(true),
            });
            self.options.remove(&self.link.key(), session, io);
        }
        let is_going = self.options.removes_pod && self.link.spec(session.sim.world()).is_some();
        if is_going && !is_over { Ok(false) } else { self.verdict.clone().unwrap_or(Ok(true)) }
    }
}
