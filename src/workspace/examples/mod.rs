//! The Examples menu. Each sets a cluster up, and stops just before the interesting part.

use super::Playground;
use crate::phrase::Phrase;
use crate::say;
use crate::shell::Session;
use Deed::{Edit, Run};

pub struct Example {
    /// Its name in links, saved work and embeds.
    pub id: &'static str,
    pub group: fn() -> Phrase,
    pub title: fn() -> Phrase,
    /// What to watch for.
    pub blurb: fn() -> Phrase,
    file: (&'static str, &'static str),
    /// Replacements that make this example's file out of the plain one.
    variation: &'static [(&'static str, &'static str)],
    /// What to do once the file is applied and settled. With nothing, it is only applied.
    then: &'static [Deed],
}

enum Deed {
    /// Replaces text in the file.
    Edit(&'static str, &'static str),
    /// A command, in which `*` names the file.
    Run(&'static str),
}

const APPLY: Deed = Run("kubectl apply -f *");

const WEB: (&str, &str) = ("web.yaml", include_str!("web.yaml"));
const RELEASE: &[Deed] = &[Edit("1.27", "1.28"), APPLY];
const WITH_SERVICE: (&str, &str) = (
    "containerPort: 80\n",
    "containerPort: 80\n---\napiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  selector:\n    app: web\n  ports:\n  - port: 80\n",
);
const ROLLING: &str = "type: RollingUpdate\n    rollingUpdate:\n      maxSurge: 25%\n      maxUnavailable: 25%";
const TEN: (&str, &str) = ("replicas: 3", "replicas: 10");
const ROLLOUTS: fn() -> Phrase = || say!("Rollouts");
const TROUBLE: fn() -> Phrase = || say!("When things go wrong");
const OPERATORS: fn() -> Phrase = || say!("Operators");
/// For these examples, `*` is the name of a bundled operator.
const OPERATE: &[Deed] =
    &[Run("sim operator install *"), Run("sim operator run *"), Run("kubectl apply -f *-sample.yaml")];
const OTHERS: fn() -> Phrase = || say!("Other controllers");

pub const EXAMPLES: &[Example] = &[
    Example {
        id: "rolling-update",
        group: ROLLOUTS,
        title: || say!("Rolling update"),
        blurb: || say!("The image has just changed from 1.27 to 1.28. Three pods will be replaced, one at a time."),
        file: WEB,
        variation: &[WITH_SERVICE],
        then: RELEASE,
    },
    Example {
        id: "first-pods",
        group: ROLLOUTS,
        title: || say!("From apply to running pods"),
        blurb: || say!("A new Deployment passes through four hands: two controllers, the scheduler and a kubelet."),
        file: WEB,
        variation: &[],
        then: &[],
    },
    Example {
        id: "rounding",
        group: ROLLOUTS,
        title: || say!("Percentages and rounding"),
        blurb: || say!("With ten replicas, 25% surge rounds up to 3 and 25% unavailable rounds down to 2."),
        file: WEB,
        variation: &[TEN],
        then: RELEASE,
    },
    Example {
        id: "no-surge",
        group: ROLLOUTS,
        title: || say!("No surge"),
        blurb: || say!("With no room for an extra pod, an old one must go before a new one comes."),
        file: WEB,
        variation: &[("maxSurge: 25%", "maxSurge: 0"), ("maxUnavailable: 25%", "maxUnavailable: 1")],
        then: RELEASE,
    },
    Example {
        id: "recreate",
        group: ROLLOUTS,
        title: || say!("Recreate"),
        blurb: || say!("Every old pod stops before a new one starts. The traffic strip shows the outage."),
        file: WEB,
        variation: &[(ROLLING, "type: Recreate"), WITH_SERVICE],
        then: RELEASE,
    },
    Example {
        id: "probes",
        group: ROLLOUTS,
        title: || say!("Probes and minReadySeconds"),
        blurb: || say!("Running is not ready, and ready is not yet available. The rollout waits for both."),
        file: WEB,
        variation: &[
            ("replicas: 3", "replicas: 3\n  minReadySeconds: 10"),
            (
                "ports:",
                "readinessProbe:\n          httpGet:\n            port: 80\n          initialDelaySeconds: 5\n        ports:",
            ),
        ],
        then: RELEASE,
    },
    Example {
        id: "pause",
        group: ROLLOUTS,
        title: || say!("Pause, edit, resume"),
        blurb: || say!("The Deployment is paused, so the new image waits. Edit some more, then press Resume."),
        file: WEB,
        variation: &[],
        then: &[Run("kubectl rollout pause deployment/web"), Edit("1.27", "1.28"), APPLY],
    },
    Example {
        id: "bad-image",
        group: TROUBLE,
        title: || say!("A bad image, and undo"),
        blurb: || say!("There is no nginx:1.91. The rollout stalls while the old pods serve. Press Undo to end it."),
        file: WEB,
        variation: &[WITH_SERVICE],
        then: &[Edit("1.27", "1.91"), APPLY],
    },
    Example {
        id: "wrong-probe",
        group: TROUBLE,
        title: || say!("A wrong readiness probe"),
        blurb: || {
            say!(
                "The new pods are asked for /healthz, which nginx does not have. They never turn ready, so the old ones go on serving."
            )
        },
        file: WEB,
        variation: &[WITH_SERVICE],
        then: &[
            Edit(
                "        ports:",
                "        readinessProbe:\n          httpGet:\n            path: /healthz\n            port: 80\n        ports:",
            ),
            APPLY,
        ],
    },
    Example {
        id: "crash-loop",
        group: TROUBLE,
        title: || say!("A crash loop"),
        blurb: || {
            say!(
                "The command exits with 1, and the kubelet waits longer before each restart. Click the pod to read its log."
            )
        },
        file: WEB,
        variation: &[
            ("replicas: 3", "replicas: 1"),
            ("ports:", "command: [sh, -c, \"echo no database; sleep 2; exit 1\"]\n        ports:"),
        ],
        then: &[],
    },
    Example {
        id: "scale-mid-rollout",
        group: TROUBLE,
        title: || say!("Scaling in mid-rollout"),
        blurb: || say!("A stuck rollout is scaled from 10 to 15. Both ReplicaSets grow, in proportion."),
        file: WEB,
        variation: &[TEN],
        then: &[Edit("1.27", "sometag"), APPLY, Run("sim settle"), Edit("replicas: 10", "replicas: 15"), APPLY],
    },
    Example {
        id: "node-failure",
        group: TROUBLE,
        title: || say!("A node fails"),
        blurb: || say!("node-2 has just gone silent. It takes nearly six minutes until its pod is replaced."),
        file: WEB,
        variation: &[WITH_SERVICE],
        then: &[Run("sim node node-2 down")],
    },
    Example {
        id: "no-room",
        group: TROUBLE,
        title: || say!("No room to surge"),
        blurb: || {
            say!(
                "Each pod asks for 3 of a node's 4 CPUs, so the extra pod fits nowhere. Add a node, or allow one unavailable."
            )
        },
        file: WEB,
        variation: &[("ports:", "resources:\n          requests:\n            cpu: 3\n        ports:")],
        then: RELEASE,
    },
    Example {
        id: "quota",
        group: TROUBLE,
        title: || say!("A quota in the way"),
        blurb: || {
            say!("The namespace may have three pods, so the API server refuses the fourth. Delete the quota to go on.")
        },
        file: WEB,
        variation: &[],
        then: &[Run("kubectl create quota small --hard=pods=3"), Run("sim settle"), Edit("1.27", "1.28"), APPLY],
    },
    Example {
        id: "missing-configmap",
        group: TROUBLE,
        title: || say!("A missing ConfigMap"),
        blurb: || say!("The pods cannot start until you run `kubectl create configmap settings`."),
        file: WEB,
        variation: &[("ports:", "envFrom:\n        - configMapRef:\n            name: settings\n        ports:")],
        then: &[],
    },
    Example {
        id: "stale-cache",
        group: TROUBLE,
        title: || say!("A stale cache"),
        blurb: || {
            say!(
                "The ReplicaSet controller hears of everything 2 seconds late. Watch for a Conflict, and for expectations."
            )
        },
        file: WEB,
        variation: &[],
        then: &[
            Run("sim delay replicaset 2s"),
            Run("kubectl scale -f * --replicas=5"),
            Run("sim wait 1s"),
            Edit("replicas: 3", "replicas: 6"),
            APPLY,
        ],
    },
    Example {
        id: "statefulset",
        group: OTHERS,
        title: || say!("StatefulSet"),
        blurb: || say!("Pods with fixed names start in order, each with a claim of its own."),
        file: ("db.yaml", include_str!("db.yaml")),
        variation: &[],
        then: &[],
    },
    Example {
        id: "daemonset",
        group: OTHERS,
        title: || say!("DaemonSet"),
        blurb: || say!("One pod on each node, updated node by node. Add a node to see it get one."),
        file: ("agent.yaml", include_str!("agent.yaml")),
        variation: &[],
        then: RELEASE,
    },
    Example {
        id: "job",
        group: OTHERS,
        title: || say!("Job"),
        blurb: || say!("Five completions, two pods at a time."),
        file: ("job.yaml", include_str!("job.yaml")),
        variation: &[],
        then: &[],
    },
    Example {
        id: "cronjob",
        group: OTHERS,
        title: || say!("CronJob"),
        blurb: || say!("A Job every five minutes. Only the last two are kept."),
        file: ("report.yaml", include_str!("report.yaml")),
        variation: &[],
        then: &[],
    },
    Example {
        id: "drain",
        group: OTHERS,
        title: || say!("Draining under a budget"),
        blurb: || {
            say!(
                "A budget lets only one pod be away at a time. Drain a node from the Nodes panel, and see the drain wait."
            )
        },
        file: WEB,
        variation: &[("replicas: 3", "replicas: 6")],
        then: &[Run("kubectl create pdb web --selector=app=web --max-unavailable=1")],
    },
    Example {
        id: "autoscaling",
        group: OTHERS,
        title: || say!("Autoscaling"),
        blurb: || {
            say!("The load has just risen. Move the slider to see the autoscaler follow: up quickly, down slowly.")
        },
        file: WEB,
        variation: &[
            ("  replicas: 3\n", ""),
            ("ports:", "resources:\n          requests:\n            cpu: 200m\n        ports:"),
        ],
        then: &[Run("kubectl autoscale deployment/web --max=10 --cpu=50%"), Run("sim load web 600m")],
    },
    Example {
        id: "thermostat",
        group: OPERATORS,
        title: || say!("Thermostat"),
        blurb: || say!("The loop with no pods in it: a Room is cooled while it is too warm."),
        file: ("thermostat", ""),
        variation: &[],
        then: OPERATE,
    },
    Example {
        id: "application-naive",
        group: OPERATORS,
        title: || say!("Application, naive"),
        blurb: || say!("As tutorials write it. It trips over its own pods, never shrinks, and does not heal."),
        file: ("application-naive", ""),
        variation: &[],
        then: OPERATE,
    },
    Example {
        id: "application",
        group: OPERATORS,
        title: || say!("Application, done right"),
        blurb: || say!("It owns its pods, and shrinks, heals, replaces and reports."),
        file: ("application", ""),
        variation: &[],
        then: OPERATE,
    },
    Example {
        id: "sampledb",
        group: OPERATORS,
        title: || say!("SampleDB"),
        blurb: || say!("A database with a claim, a set-up Job, backups, and a snapshot before it goes."),
        file: ("sampledb", ""),
        variation: &[],
        then: OPERATE,
    },
];

impl Example {
    /// Whether the page must load the interpreter before it opens this.
    pub fn has_operator(&self) -> bool {
        self.file.1.is_empty()
    }

    pub fn named(id: &str) -> Option<&'static Example> {
        EXAMPLES.iter().find(|example| example.id == id)
    }

    pub fn session(&'static self) -> Session {
        Playground::new(Some(self)).session
    }

    pub(super) fn set_up(&self, playground: &mut Playground) {
        let (name, plain) = self.file;
        let mut text = self.variation.iter().fold(plain.to_string(), |text, (old, new)| text.replace(old, new));
        let start: &[Deed] = match self.then {
            _ if self.has_operator() => &[],
            [] => &[APPLY],
            _ => &[APPLY, Run("sim settle")],
        };
        for deed in start.iter().chain(self.then) {
            match deed {
                Edit(old, new) => text = text.replace(old, new),
                Run(command) => {
                    if !self.has_operator() {
                        playground.session.desk.write(name, &text);
                    }
                    playground.run(&command.replace('*', name));
                }
            }
        }
    }
}
