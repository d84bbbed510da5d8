//! `kubectl attach`.

use super::exec::refuse_finished;
use super::running;
use super::stream::{Follower, Input};
use crate::api::Pod;
use crate::command::Attachment;
use crate::command::io::Outcome;
use crate::kubectl::Kubectl;
use crate::node::Purpose;

pub(super) const NOTICE: &str = "\
All commands and output from this session will be recorded in container logs, including credentials and sensitive \
information passed through the command prompt.
If you don't see a command prompt, try pressing enter.";

pub(in crate::kubectl) fn attach(kubectl: &mut Kubectl) -> Outcome {
    let name = kubectl.args.positional.join("/");
    if name.is_empty() {
        return Err(kubectl.usage("at least 1 argument is required for attach"));
    }
    let pod = kubectl.pod_named(&name)?;
    refuse_finished(&pod, "attach")?;
    let container = kubectl.container_name(Pod(&pod));
    let container = running(kubectl.world, Pod(&pod), &container)?;
    if kubectl.args.is("tty") && !container.has_terminal() {
        kubectl.io.error(&format!("error: Unable to use a TTY - container {} did not allocate one", container.name()));
    }
    let input = match kubectl.input() {
        _ if !container.keeps_input_open() || !kubectl.args.is("stdin") => Input::Untouched,
        input => input,
    };
    if !kubectl.args.is("quiet") {
        kubectl.io.error(NOTICE);
    }
    let earlier = kubectl.world.clone();
    let mut follower = Follower::start(kubectl.world, Attachment::to(container, Purpose::Main), input);
    follower.skip_past_output(&earlier);
    Ok(follower.follow())
}
