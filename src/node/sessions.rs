//! Reaching into a running container: `kubectl exec` and `attach`, and the kubelet's hooks.

use super::tasks::Task;
use super::{ContainerId, ContainerRuntime, Finding, Purpose};
use crate::api::container::{Action, Hook};
use crate::sh::{Process, Signal};

/// A new `kubectl exec` past this many ends the oldest one.
const MOST_SESSIONS: usize = 16;

impl ContainerRuntime<'_> {
    /// Adds a command to a container, which runs at the next [`Self::talk`]. The error says why it cannot.
    pub fn exec(&mut self, id: ContainerId, words: &[String]) -> Result<Purpose, String> {
        self.check_command(id, words)?;
        let now = self.now;
        let instance = self.nodes.instance_mut(id).ok_or("container not found")?;
        // One that ended at an earlier moment has been read by whoever started it.
        let is_session = |task: &Task| matches!(task.purpose, Purpose::Session(_));
        instance.tasks.retain(|task| !is_session(task) || task.exit.is_none_or(|(_, time)| time >= now));
        instance.serial += 1;
        let purpose = Purpose::Session(instance.serial);
        let sessions: Vec<&Task> = instance.tasks.iter().filter(|task| is_session(task)).collect();
        if sessions.len() >= MOST_SESSIONS {
            let surplus = sessions.iter().find(|task| task.exit.is_some()).unwrap_or(&sessions[0]).purpose;
            self.remove_task(id, surplus);
        }
        self.spawn(id, purpose, words);
        Ok(purpose)
    }

    /// Does something to a task's process on a user's behalf, such as giving it input, and lets the pod run.
    pub fn talk(&mut self, id: ContainerId, purpose: Purpose, change: impl FnOnce(&mut Process)) {
        let now = self.now;
        if let Some(task) = self.task_mut(id, purpose)
            && let Some(process) = task.process_mut()
        {
            change(process);
            task.wake = Some(now);
        }
        self.run_for_user(id);
    }

    /// Ctrl-C at a terminal that is attached to the task.
    pub fn interrupt(&mut self, id: ContainerId, purpose: Purpose) {
        self.signal_task(id, purpose, Signal::Int);
        self.run_for_user(id);
    }

    /// Lets the pod see what a user has just done in it.
    pub fn run_for_user(&mut self, id: ContainerId) {
        self.top_up(id);
        self.run_pod(id.pod);
        if let Some(sandbox) = self.nodes.sandbox_mut(id.pod) {
            sandbox.attend(self.now);
            let key = sandbox.key.clone();
            self.nodes.stir(&key);
        }
    }

    /// Starts a hook, whose task then tells how it went. Returns whether the container has that hook.
    pub fn start_hook(&mut self, id: ContainerId, hook: Hook) -> bool {
        let Some(action) = self.spec(id).and_then(|container| container.hook(hook)) else { return false };
        let purpose = Purpose::Hook(hook);
        let task = match &action {
            Action::Exec(words) if self.check_command(id, words).is_ok() => {
                self.spawn(id, purpose, words);
                None
            }
            Action::Exec(_) => Some(ended(purpose, 128, self)),
            Action::Sleep(duration) => Some(self.sleeping_task(id, purpose, self.now + *duration)),
            Action::HttpGet { .. } | Action::Tcp { .. } => {
                // The kubelet ignores the status that an HTTP hook is answered with.
                let has_failed =
                    matches!(self.call(id, &action, "kube-lifecycle/1.34").finding, Finding::Refused { .. });
                Some(ended(purpose, has_failed.into(), self))
            }
        };
        if let Some(instance) = self.nodes.instance_mut(id) {
            instance.tasks.extend(task);
        }
        self.top_up(id);
        self.run_pod(id.pod);
        true
    }
}

fn ended(purpose: Purpose, code: i32, runtime: &ContainerRuntime) -> Task {
    let mut task = Task::empty(purpose);
    task.end(code, runtime.now);
    task
}
