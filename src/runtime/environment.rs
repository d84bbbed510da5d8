//! The world outside the API: which images work, which machines are off, how busy the users are.

use crate::api::{Key, Object, Time};
use crate::apiserver::Store;
use crate::node::network::Loads;
use crate::node::{ContainerRuntime, Nodes};
use crate::value::Text;
use crate::value::quantity::Quantity;

/// Typos that tutorials make on purpose.
const MISSING_FROM_THE_START: [&str; 3] = ["nginx:1.91", "nginx:1.161", "nginx:sometag"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImageBehaviour {
    Ok,
    Missing,
    Unready,
    Crash,
    Forever,
    /// It is killed for lack of memory a moment after each start.
    Oom,
}

impl ImageBehaviour {
    pub const ALL: [ImageBehaviour; 6] =
        [Self::Ok, Self::Missing, Self::Unready, Self::Crash, Self::Forever, Self::Oom];

    pub fn name(self) -> &'static str {
        ["ok", "missing", "unready", "crash", "forever", "oom"][self as usize]
    }
}

#[derive(Clone, PartialEq)]
pub struct Environment {
    /// The images whose behaviour `sim image` has set.
    pub images: Vec<(Text, ImageBehaviour)>,
    /// Nodes that have stopped reporting, and since when.
    pub silent_nodes: Vec<(Text, Time)>,
    /// The CPU, in thousandths of a core, that the users of a workload keep busy in all.
    pub loads: Vec<(Key, i64)>,
    /// The bytes of memory that the pods of a workload hold in all.
    pub(crate) memory_loads: Vec<(Key, i64)>,
    /// What requests cost the pods, as it was measured when the clock last moved.
    pub(crate) request_loads: Loads,
    /// What kube-proxy forwards by, while that can differ from the store.
    pub(crate) proxy_rules: Option<Store>,
}

impl Default for Environment {
    fn default() -> Environment {
        let images = MISSING_FROM_THE_START.map(|image| (image.into(), ImageBehaviour::Missing)).into();
        Environment {
            images,
            silent_nodes: Vec::new(),
            loads: Vec::new(),
            memory_loads: Vec::new(),
            request_loads: Loads::default(),
            proxy_rules: None,
        }
    }
}

impl Environment {
    pub fn image(&self, image: &str) -> ImageBehaviour {
        self.image_override(image).unwrap_or(ImageBehaviour::Ok)
    }

    /// `None` if the image does what it does by itself.
    pub fn image_override(&self, image: &str) -> Option<ImageBehaviour> {
        self.images.iter().find(|(each, _)| **each == *image).map(|(_, behaviour)| *behaviour)
    }

    /// How many images the user has overridden.
    pub(crate) fn count_overrides(&self) -> usize {
        let is_given = |(image, behaviour): &&(Text, _)| {
            *behaviour == ImageBehaviour::Missing && MISSING_FROM_THE_START.contains(&&**image)
        };
        self.images.len() - self.images.iter().filter(is_given).count()
    }

    pub fn silent_since(&self, node: &str) -> Option<Time> {
        self.silent_nodes.iter().find(|(each, _)| **each == *node).map(|(_, since)| *since)
    }

    /// The millicores that a pod spends on requests. `None` until the cluster has served one.
    pub(crate) fn request_usage(&self, pod: &Object, now: Time) -> Option<i64> {
        let limits =
            pod.items_at("spec.containers").iter().map(|it| Quantity::of(it.at("resources.limits.cpu")).millis());
        let limit = limits.map(|limit| if limit > 0 { limit } else { i64::MAX }).fold(0, i64::saturating_add);
        Some(self.request_loads.milli_cpu(pod.born(), now)?.min(limit))
    }

    pub(crate) fn runtime<'a>(&'a self, nodes: &'a mut Nodes, store: &'a Store, now: Time) -> ContainerRuntime<'a> {
        let proxy_rules = self.proxy_rules.as_ref().unwrap_or(store);
        ContainerRuntime { nodes, store, proxy_rules, silent_nodes: &self.silent_nodes, now }
    }

    pub fn load(&self, workload: &Key) -> Option<i64> {
        self.loads.iter().find(|(each, _)| each == workload).map(|(_, load)| *load)
    }
}
