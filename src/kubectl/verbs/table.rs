//! Every command of kubectl, with its help and its flags.

use super::Verb;
use crate::command::io::Outcome;
use crate::kubectl::containers::{attach, copy, exec, forward, logs, run};
use crate::kubectl::create::{access, data, ingress, token};
use crate::kubectl::{
    Kubectl, apply, await_condition, change, delete, drain, edit, events, explain, generate, get, info, kustomize,
    nodes, rollout, rollout_status, set, top,
};

const fn verb(
    name: &'static str,
    about: &'static str,
    flags: &'static [&'static str],
    run: fn(&mut Kubectl) -> Outcome,
) -> Verb {
    Verb { name, about, flags, run }
}

const PICK: &str = "filename,f= selector,l=";

const ALL: &str = "all";

const FILTER: &str = "field-selector= all-namespaces,A";

const WRITE: &str = "output,o= template= dry-run?";

const RECORD: &str = "record";

const SEND: &str = "filename,f= validate? record";

const NEW: &str = "output,o= template= dry-run? save-config";

const MAKE: &str = "output,o= template= dry-run? save-config validate?";

const DATA: &str = "from-literal= from-file= from-env-file= append-hash";

const ROLE: &str = "verb= resource= resource-name=";

const BINDING: &str = "clusterrole= user= group= serviceaccount=";

const LOCAL: &str = "local";

const REMOVE: &str = "cascade? grace-period# force wait timeout~";

pub const VERBS: &[Verb] = &[
    verb("get", "KIND [NAME...]: List objects.", &[PICK, FILTER, get::FLAGS], get::get),
    verb(
        "describe",
        "KIND [NAME]: Show objects in detail, with their events.",
        &[PICK, "all-namespaces,A show-events"],
        get::describe,
    ),
    verb(
        "events",
        ": List events, oldest first.",
        &["for= types= all-namespaces,A watch,w no-headers"],
        events::events,
    ),
    verb("explain", "KIND[.FIELD...]: Describe a kind or a field.", &["recursive"], explain::explain),
    verb(
        "apply",
        "-f FILE: Create objects, or merge the file into them.",
        &[SEND, WRITE, "selector,l= server-side force-conflicts prune prune-allowlist= all"],
        apply::apply,
    ),
    verb(
        "apply view-last-applied",
        "KIND/NAME: Print the file that was last applied.",
        &[PICK, "output,o="],
        apply::view_last,
    ),
    verb(
        "diff",
        "-f FILE: Show what apply would change.",
        &["filename,f= selector,l= server-side force-conflicts"],
        apply::diff,
    ),
    verb("kustomize", "[FOLDER]: Print the objects that a kustomization makes.", &[], kustomize::kustomize),
    verb("create", "-f FILE: Create objects that do not exist yet.", &[SEND, NEW, "selector,l="], apply::create),
    verb(
        "create clusterrole",
        "NAME --verb=VERBS --resource=KINDS: Create a ClusterRole.",
        &[MAKE, ROLE, "non-resource-url= aggregation-rule="],
        access::cluster_role,
    ),
    verb(
        "create clusterrolebinding",
        "NAME --clusterrole=NAME --user=NAME: Create a ClusterRoleBinding.",
        &[MAKE, BINDING],
        access::binding,
    ),
    verb("create configmap", "NAME: Create a ConfigMap.", &[MAKE, DATA], data::config_map),
    verb(
        "create cronjob",
        "NAME --image=IMAGE --schedule=CRON: Create a CronJob.",
        &[MAKE, "image= schedule= restart="],
        generate::cron_job,
    ),
    verb(
        "create deployment",
        "NAME --image=IMAGE: Create a Deployment.",
        &[MAKE, "image= replicas,r# port#"],
        generate::deployment,
    ),
    verb(
        "create ingress",
        "NAME --rule=HOST/PATH=SERVICE:PORT: Create an Ingress.",
        &[MAKE, "rule= class= default-backend= annotation="],
        ingress::ingress,
    ),
    verb("create job", "NAME --image=IMAGE: Create a Job.", &[MAKE, "image= from="], generate::job),
    verb("create namespace", "NAME: Create a namespace.", &[MAKE], generate::namespace),
    verb(
        "create poddisruptionbudget",
        "NAME --selector=LABELS: Create a budget.",
        &[MAKE, "selector= min-available= max-unavailable="],
        generate::budget,
    ),
    verb(
        "create priorityclass",
        "NAME --value=N: Create a PriorityClass.",
        &[MAKE, "value# global-default description= preemption-policy="],
        generate::priority_class,
    ),
    verb("create quota", "NAME --hard=LIMITS: Create a ResourceQuota.", &[MAKE, "hard= scopes="], generate::quota),
    verb("create role", "NAME --verb=VERBS --resource=KINDS: Create a Role.", &[MAKE, ROLE], access::role),
    verb(
        "create rolebinding",
        "NAME --role=NAME --user=NAME: Create a RoleBinding.",
        &[MAKE, BINDING, "role="],
        access::binding,
    ),
    verb(
        "create secret docker-registry",
        "NAME --docker-username=NAME --docker-password=TEXT: Create a Secret for pulling images.",
        &[MAKE, "docker-server= docker-username= docker-password= docker-email= from-file= append-hash"],
        data::registry_secret,
    ),
    verb("create secret generic", "NAME: Create a Secret.", &[MAKE, DATA, "type="], data::secret),
    verb(
        "create secret tls",
        "NAME --cert=FILE --key=FILE: Create a Secret with a certificate.",
        &[MAKE, "cert= key= append-hash"],
        data::tls_secret,
    ),
    verb(
        "create service clusterip",
        "NAME --tcp=PORT:TARGET: Create a Service.",
        &[MAKE, "tcp= clusterip="],
        generate::service,
    ),
    verb(
        "create service externalname",
        "NAME --external-name=HOST: Create a Service.",
        &[MAKE, "tcp= external-name="],
        generate::service,
    ),
    verb(
        "create service loadbalancer",
        "NAME --tcp=PORT:TARGET: Create a Service.",
        &[MAKE, "tcp="],
        generate::service,
    ),
    verb(
        "create service nodeport",
        "NAME --tcp=PORT:TARGET: Create a Service.",
        &[MAKE, "tcp= node-port#"],
        generate::service,
    ),
    verb("create serviceaccount", "NAME: Create a ServiceAccount.", &[MAKE], generate::service_account),
    verb("create token", "ACCOUNT: Print a token for a ServiceAccount.", &["audience= duration~"], token::token),
    verb("run", "NAME --image=IMAGE: Create a pod.", &[NEW, RECORD, run::FLAGS], run::run),
    verb("logs", "POD: Print what a container has printed.", &[logs::FLAGS], logs::logs),
    verb("exec", "POD -- COMMAND...: Run a command in a container.", &[exec::FLAGS], exec::exec),
    verb("attach", "POD: Follow a container's own process, or type to it.", &[exec::FLAGS], attach::attach),
    verb("cp", "FILE POD:PATH, or POD:PATH FILE: Copy files into or out of a container.", &[copy::FLAGS], copy::copy),
    verb("port-forward", "POD LOCAL:REMOTE...: Open a pod's port to curl.", &[forward::FLAGS], forward::forward),
    verb(
        "expose",
        "KIND/NAME --port=PORT: Create a Service for a workload.",
        &[NEW, generate::EXPOSE_FLAGS],
        generate::expose,
    ),
    verb(
        "autoscale",
        "KIND/NAME --max=N: Create an autoscaler.",
        &[NEW, "filename,f= min# max# cpu= cpu-percent# memory= name="],
        generate::autoscale,
    ),
    verb("replace", "-f FILE: Replace objects whole.", &[SEND, NEW, REMOVE], apply::replace),
    verb("edit", "KIND/NAME: Change an object in the page's editor.", &["filename,f="], edit::edit),
    verb(
        "patch",
        "KIND/NAME -p PATCH: Change some fields.",
        &[LOCAL, WRITE, RECORD, "filename,f= patch,p= patch-file= type= subresource="],
        change::patch,
    ),
    verb(
        "scale",
        "KIND/NAME --replicas=N: Set the number of replicas.",
        &[PICK, ALL, WRITE, RECORD, "replicas# current-replicas#"],
        change::scale,
    ),
    verb(
        "label",
        "KIND/NAME KEY=VALUE... KEY-...: Set or remove labels.",
        &[LOCAL, PICK, ALL, FILTER, WRITE, RECORD, "overwrite list"],
        change::label,
    ),
    verb(
        "annotate",
        "KIND/NAME KEY=VALUE... KEY-...: Set or remove annotations.",
        &[LOCAL, PICK, ALL, FILTER, WRITE, RECORD, "overwrite list"],
        change::label,
    ),
    verb("set image", "KIND/NAME CONTAINER=IMAGE...: Change images.", &[LOCAL, PICK, ALL, WRITE, RECORD], set::image),
    verb(
        "set env",
        "KIND/NAME KEY=VALUE... KEY-...: Change variables.",
        &[LOCAL, PICK, ALL, WRITE, set::ENV_FLAGS],
        set::env,
    ),
    verb(
        "set resources",
        "KIND/NAME: Change requests and limits.",
        &[LOCAL, PICK, ALL, WRITE, RECORD, "containers,c= limits= requests="],
        set::resources,
    ),
    verb(
        "set selector",
        "service NAME KEY=VALUE: Change which pods a Service selects.",
        &[LOCAL, "filename,f=", ALL, WRITE, RECORD],
        set::selector,
    ),
    verb(
        "set serviceaccount",
        "KIND/NAME ACCOUNT: Change the account that pods run as.",
        &[LOCAL, "filename,f=", ALL, WRITE, RECORD],
        set::service_account,
    ),
    verb(
        "delete",
        "KIND [NAME...]: Delete objects, and wait until they are gone.",
        &[PICK, ALL, FILTER, REMOVE, delete::FLAGS],
        delete::delete,
    ),
    verb(
        "rollout status",
        "KIND/NAME: Follow a rollout to its end.",
        &[PICK, "watch,w timeout~ revision#"],
        rollout_status::status,
    ),
    verb("rollout history", "KIND/NAME: List revisions.", &[PICK, "revision# output,o="], rollout::history),
    verb("rollout undo", "KIND/NAME: Go back to an earlier revision.", &[PICK, WRITE, "to-revision#"], rollout::undo),
    verb("rollout pause", "KIND/NAME: Hold changes to a Deployment's template.", &[PICK, "output,o="], rollout::pause),
    verb("rollout resume", "KIND/NAME: Roll them out.", &[PICK, "output,o="], rollout::pause),
    verb(
        "rollout restart",
        "KIND/NAME: Replace every pod, with no other change.",
        &[PICK, "output,o="],
        rollout::restart,
    ),
    verb(
        "wait",
        "KIND/NAME --for=CONDITION: Wait for a condition.",
        &[PICK, ALL, FILTER, "for= timeout~"],
        await_condition::wait,
    ),
    verb("cordon", "NODE...: Keep new pods off nodes.", &["selector,l= dry-run?"], nodes::cordon),
    verb("uncordon", "NODE...: Let them on again.", &["selector,l= dry-run?"], nodes::cordon),
    verb("drain", "NODE...: Cordon nodes and evict their pods.", &[drain::FLAGS], drain::drain),
    verb(
        "taint",
        "node NAME KEY=VALUE:EFFECT... KEY-...: Set or remove taints.",
        &[ALL, WRITE, "selector,l= overwrite"],
        nodes::taint,
    ),
    verb("top node", "[NAME]: Show the CPU and memory that nodes' pods use.", &[top::NODE_FLAGS], top::nodes),
    verb("top pod", "[NAME]: Show the CPU and memory that pods use.", &[top::POD_FLAGS], top::pods),
    verb("proxy", ": Open the REST API to curl.", &["port,p#"], info::proxy),
    verb(
        "api-resources",
        ": List the kinds.",
        &["api-group= namespaced verbs= categories= sort-by= output,o= no-headers"],
        info::resources,
    ),
    verb("api-versions", ": List the API versions.", &[], info::versions),
    verb("version", ": Print the version.", &["client output,o="], info::version),
    verb("cluster-info", ": Say where the control plane is.", &[], info::cluster),
    verb("config current-context", ": Print the context's name.", &[], info::context),
    verb("config get-contexts", ": List the one context.", &[], info::context),
    verb("config use-context", "NAME: Switch to the one context.", &[], info::context),
    verb(
        "config set-context",
        "--current --namespace=NAME: Change the default namespace.",
        &["current"],
        info::context,
    ),
    verb("config view", ": Print the kubeconfig.", &["output,o= template= minify raw flatten"], info::kubeconfig),
];
