//! The conditions that a kubelet gives a pod.

use crate::api::conditions::Condition;
use crate::api::{Pod, Time, conditions};
use crate::runtime::Rules;
use crate::value::text::join;
use crate::value::{Memo, Value};

/// All that they follow from.
#[derive(PartialEq)]
pub struct Standing {
    /// The list of conditions so far.
    pub earlier: Value,
    pub phase: &'static str,
    pub has_sandbox: bool,
    /// The names of the init containers that have not done their part.
    pub incomplete: String,
    /// The names of the containers that are not ready.
    pub unready: String,
    /// See [`closed_gates`].
    pub closed_gates: String,
    pub now: Time,
}

/// What the kubelet says of the pod's readiness gates that are not open, which is nothing if there are none.
pub fn closed_gates(pod: Pod, rules: Rules) -> String {
    let objection = |gate: &str| match Condition::of(&pod, gate).status() {
        "True" => None,
        "" => Some(format!("corresponding condition of pod readiness gate \"{gate}\" does not exist.")),
        status => Some(format!("the status of pod readiness gate \"{gate}\" is not \"True\", but {status}")),
    };
    join(pod.readiness_gates().filter(|_| rules.runs_containers()).filter_map(objection), ", ")
}

/// A condition's reason and message.
type Why = (&'static str, String);

impl Standing {
    /// Pods that move together get the very same list.
    pub fn conditions(self) -> Value {
        thread_local! {
            static LATEST: Memo<Standing, Value> = const { Memo::of(Standing::derive) };
        }
        LATEST.with(|latest| latest.call(self))
    }

    fn derive(&self) -> Value {
        let (scheduled, readiness) = (self.earlier.find("type", "PodScheduled"), self.readiness());
        let mut list = self.earlier.items().to_vec();
        list.retain(|each| each.str_at("type") != "PodScheduled");
        let mut set = |name, holds, (reason, message): &Why| {
            conditions::set_in(&mut list, conditions::new(name, conditions::truth(holds), reason, message, self.now));
        };
        set("PodReadyToStartContainers", self.has_sandbox, &Why::default());
        set("Initialized", self.incomplete.is_empty(), &self.initialisation());
        if self.unready.is_empty() && !self.closed_gates.is_empty() {
            set("Ready", false, &("ReadinessGatesNotReady", self.closed_gates.clone()));
        } else {
            set("Ready", self.unready.is_empty(), &readiness);
        }
        set("ContainersReady", self.unready.is_empty(), &readiness);
        list.push(match scheduled {
            Value::Null => conditions::new("PodScheduled", "True", "", "", self.now),
            scheduled => scheduled.clone(),
        });
        let mut list = Value::from(list);
        list.share();
        list
    }

    fn readiness(&self) -> Why {
        match self.phase {
            _ if self.unready.is_empty() => Why::default(),
            "Succeeded" => ("PodCompleted", String::new()),
            "Failed" => ("PodFailed", String::new()),
            _ => ("ContainersNotReady", format!("containers with unready status: [{}]", self.unready)),
        }
    }

    fn initialisation(&self) -> Why {
        match self.phase {
            "Succeeded" => ("PodCompleted", String::new()),
            _ if self.incomplete.is_empty() => Why::default(),
            _ => ("ContainersNotInitialized", format!("containers with incomplete status: [{}]", self.incomplete)),
        }
    }
}
