//! `kubectl exec`.

use super::running;
use super::stream::{Follower, Input};
use crate::api::{Object, Pod};
use crate::command::Attachment;
use crate::command::io::{Failure, Outcome};
use crate::kubectl::Kubectl;
use crate::node::{ContainerId, exec_failure};
use crate::say;

pub(in crate::kubectl) const FLAGS: &str = "container,c= stdin,i tty,t quiet,q pod-running-timeout~";

pub(in crate::kubectl) fn exec(kubectl: &mut Kubectl) -> Outcome {
    let words = kubectl.args.trailing.clone();
    let name = match &kubectl.args.positional[..] {
        [] => return Err(Failure::error("pod, type/name or --filename must be specified")),
        [_] if words.is_empty() => {
            return Err(Failure::error("you must specify at least one command for the container"));
        }
        [name] => name.clone(),
        _ => {
            return Err(
                kubectl.usage("exec [POD] [COMMAND] is not supported anymore. Use exec [POD] -- [COMMAND] instead")
            );
        }
    };
    let pod = kubectl.pod_named(&name)?;
    refuse_finished(&pod, "exec into")?;
    let container = kubectl.container_name(Pod(&pod));
    let container = running(kubectl.world, Pod(&pod), &container)?;
    let (id, input) = (ContainerId::from(container), kubectl.input());
    let purpose = kubectl.world.operate(|runtime| runtime.exec(id, &words)).map_err(|why| {
        let failure = cannot_start(id, &why);
        match words[0].contains(' ') {
            true => failure.hint(say!(
                "The first word after `--` must be a program. For a whole command line, use `-- sh -c '…'`."
            )),
            false => failure,
        }
    })?;
    if !kubectl.world.nodes().instance(id).is_some_and(|instance| instance.image.is_known()) {
        let image = container.image();
        kubectl.io.hint(&say!(
            "kubestep does not know {image}, so you see a plain Linux, and none of the image's own files.",
            image
        ));
    }
    Ok(Follower::start(kubectl.world, Attachment::to(container, purpose), input).follow())
}

pub(super) fn cannot_start(id: ContainerId, why: &str) -> Failure {
    let failure = exec_failure(id, why);
    Failure::error(format!(
        "Internal error occurred: Internal error occurred: error executing command in container: {failure}"
    ))
}

/// `doing` is such as "exec into".
pub(super) fn refuse_finished(pod: &Object, doing: &str) -> Outcome<()> {
    let phase = Pod(pod).phase();
    match pod.is_finished() {
        true => Err(Failure::error(format!("cannot {doing} a container in a completed pod; current phase is {phase}"))),
        false => Ok(()),
    }
}

impl Kubectl<'_> {
    /// What `-i` and `-t` ask to pass on. With `-i` alone and nothing piped in, the input is empty.
    pub(super) fn input(&mut self) -> Input {
        let wants_terminal = self.args.is("stdin") && self.args.is("tty");
        match self.io.stdin.take().filter(|_| self.args.is("stdin")) {
            Some(text) => {
                if wants_terminal {
                    self.io.error("Unable to use a TTY - input is not a terminal or the right kind of file");
                }
                Input::Text(text)
            }
            None if wants_terminal => Input::Terminal,
            None => Input::Text(String::new()),
        }
    }
}
