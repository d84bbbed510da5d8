//! Which nodes a DaemonSet must look at. An eligible node whose only pod is healthy, or is new and starting, is only counted.

use super::rolling;
use crate::api::workload::REVISION_HASH;
use crate::api::{DaemonSet, Kind, Object, Pod, Template, node};
use crate::apiserver::index::{Class, Index, Query, Term};
use crate::controllers::muster::Muster;
use crate::controllers::ownership::ClaimedPods;
use crate::value::{Value, sorted};

/// The pods on a node or bound for it. Each eligible node is expected.
const NODE: &str = "node";
/// The pods whose node is not eligible, or is gone.
const MISPLACED: Class = Class::named("misplaced");
/// The up-to-date pods on eligible nodes that are active but not ready. There is nothing to do for them but wait.
const STARTING: Class = Class::named("starting");

/// A node, and the DaemonSet's pods that are on it or bound for it.
pub struct Post {
    pub node: Object,
    /// Oldest first.
    pub pods: Vec<Object>,
    pub should_run: bool,
    /// A `NoSchedule` taint keeps new pods away, but lets a running one stay.
    pub may_stay: bool,
}

impl Post {
    pub fn at(node: Object, spec: &Value) -> Post {
        let is_selected = node::is_selected(spec, &node) && node::is_named_or_any(spec, &node);
        let allows = |effects| is_selected && node::untolerated(spec, &node, effects).is_none();
        Post {
            should_run: allows(&["NoSchedule", "NoExecute"]),
            may_stay: allows(&["NoExecute"]),
            pods: Vec::new(),
            node,
        }
    }
}

fn is_starting(pod: &Object, hash: &str) -> bool {
    pod.is_active() && !pod.is_ready() && pod.label(REVISION_HASH) == hash
}

/// `spec` is that of the set's pods.
pub fn index<'a>(claimed: &'a ClaimedPods, set: &Object, hash: &str, spec: &Value) -> Index<'a> {
    let is_eligible = |node: &&Object| Post::at((*node).clone(), spec).should_run;
    let expected =
        || claimed.store.nodes().iter().filter(is_eligible).map(|it| Class::of(NODE, &it.key().name)).collect();
    let file = |pod: &Object| {
        let name = Term::from(Pod(pod).intended_node());
        let is_misplaced = claimed.store.find(Kind::Node, "", name.str()).filter(is_eligible).is_none();
        let mut entries = if !is_misplaced && is_starting(pod, hash) {
            vec![Muster::revision_entry(pod, name.clone()), STARTING.entry()]
        } else {
            Muster::entries(pod, name.clone())
        };
        entries.extend(is_misplaced.then(|| MISPLACED.entry()));
        entries.push(Class::of(NODE, name).entry());
        entries
    };
    claimed.index(
        Query::new("posts", &[Template(set.template()).spec(), &hash.into()]).reading_nodes(),
        &expected,
        &file,
    )
}

pub struct Daemons<'a> {
    pub set: DaemonSet<'a>,
    /// The label of up-to-date pods.
    hash: &'a str,
    /// By name: the nodes that are not settled, and those whose outdated pod a rolling update would take next.
    pub posts: Vec<Post>,
    /// How many other nodes have an outdated pod, and how many an up-to-date one.
    pub settled_old: usize,
    pub settled_new: usize,
    /// How many of the latter pods are not ready yet.
    pub starting: usize,
}

impl<'a> Daemons<'a> {
    /// Also returns the pods whose node is gone.
    pub fn survey(
        set: DaemonSet<'a>,
        hash: &'a str,
        spec: &Value,
        claimed: &ClaimedPods,
        pods: &Muster,
    ) -> (Daemons<'a>, Vec<Object>) {
        let (index, settled_new) = (&pods.index, pods.count_at(hash));
        let mut daemons = Daemons {
            set,
            hash,
            posts: Vec::new(),
            settled_old: pods.count - settled_new,
            settled_new,
            starting: index.size(&STARTING),
        };
        let troubled = pods.unhealthy.iter().chain(index.members(&MISPLACED)).map(|pod| Pod(pod).intended_node());
        let uneven = index.vacancies(NODE).chain(index.by_size(NODE, 2).map(|(_, name)| name)).map(Term::str);
        let mut unsettled = sorted(troubled.chain(uneven).collect(), &Ord::cmp);
        unsettled.dedup();
        let mut homeless = Vec::new();
        let mut take_in = |daemons: &mut Daemons, name: &str| {
            let own = claimed.in_order(&mut index.members(&Class::of(NODE, name)));
            let new = own.iter().filter(|pod| daemons.is_new(pod)).count();
            daemons.settled_new -= new;
            daemons.settled_old -= own.len() - new;
            match claimed.store.find(Kind::Node, "", name) {
                Some(node) => {
                    let post = Post { pods: own, ..Post::at(node.clone(), spec) };
                    daemons.starting -=
                        post.pods.iter().filter(|pod| post.should_run && is_starting(pod, hash)).count();
                    daemons.posts.push(post);
                }
                None => homeless.extend(own),
            }
        };
        unsettled.iter().for_each(|name| take_in(&mut daemons, name));
        let most = if set.is_rolling() { rolling::limit(&daemons).1.pods.max(1) as usize } else { 0 };
        for class in pods.outdated(hash) {
            let names = index.members(class).map(|pod| Pod(pod).intended_node());
            let settled = names.filter(|name| unsettled.binary_search(name).is_err());
            settled.take(most).for_each(|name| take_in(&mut daemons, name));
        }
        daemons.posts = sorted(daemons.posts, &|a, b| a.node.name().cmp(b.node.name()));
        (daemons, claimed.in_order(&mut homeless.iter()))
    }

    pub fn settled(&self) -> usize {
        self.settled_old + self.settled_new
    }

    /// How many of the nodes that are only counted have an available pod.
    pub fn settled_serving(&self) -> usize {
        self.settled() - self.starting
    }

    pub fn wanted(&self) -> impl Iterator<Item = &Post> {
        self.posts.iter().filter(|post| post.should_run)
    }

    pub fn eligible(&self) -> usize {
        self.settled() + self.wanted().count()
    }

    pub fn is_new(&self, pod: &Object) -> bool {
        pod.label(REVISION_HASH) == self.hash
    }
}
