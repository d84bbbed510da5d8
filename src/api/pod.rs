//! What a pod's tree means.

use super::{Duration, Field, Object, Time, conditions};
use crate::value::quantity::Quantity;
use crate::value::{Value, text};

use std::ops::Deref;

pub use super::resources::{Demands, is_sidecar, total};
pub(crate) use super::resources::{SHARED_RESOURCES, container_total};

#[derive(Clone, Copy)]
pub struct Pod<'a>(pub &'a Object);

impl Deref for Pod<'_> {
    type Target = Object;

    fn deref(&self) -> &Object {
        self.0
    }
}

impl<'a> Pod<'a> {
    pub fn spec(self) -> &'a Value {
        self.0.spec()
    }

    /// Empty until it is scheduled.
    pub fn node(self) -> &'a str {
        self.0.node()
    }

    /// Its node, or the one that its DaemonSet pinned it to.
    pub fn intended_node(self) -> &'a str {
        let terms = self.0.at("spec.affinity.nodeAffinity").get(super::node::REQUIRED).items_at("nodeSelectorTerms");
        let mut pins =
            terms.iter().flat_map(|term| term.items_at("matchFields")).flat_map(|field| field.items_at("values"));
        self.spec().entry("nodeName").or_else(|| pins.next()).map_or("", Value::str)
    }

    pub fn phase(self) -> &'a str {
        self.0.field(Field::Phase).str()
    }

    /// The PersistentVolumeClaims that it mounts.
    pub fn claim_names(self) -> impl Iterator<Item = &'a str> {
        let names =
            self.0.items_at("spec.volumes").iter().map(|volume| volume.str_at("persistentVolumeClaim.claimName"));
        names.filter(|name| !name.is_empty())
    }

    pub fn ready_since(self) -> Option<Time> {
        self.0.vitals().ready_since
    }

    pub fn demands(self) -> Demands {
        self.0.demands()
    }

    pub fn is_running(self) -> bool {
        self.0.vitals().is_running
    }

    pub fn deletion_cost(self) -> i64 {
        self.0.vitals().deletion_cost.into()
    }

    /// When it has been ready for `min_ready`, and so counts as available.
    pub fn available_from(self, min_ready: Duration) -> Option<Time> {
        if min_ready == Duration::ZERO {
            return self.is_ready().then(Time::default);
        }
        self.ready_since().map(|since| since + min_ready)
    }

    pub fn is_available(self, min_ready: Duration, now: Time) -> bool {
        self.available_from(min_ready).is_some_and(|from| from <= now)
    }

    /// When it was asked to stop. `deletionTimestamp` is the end of its grace period, not the start.
    pub fn stopping_since(self) -> Option<Time> {
        let deadline = self.is_deleting().then(|| Time::of(self.field(Field::DeletionTimestamp)))??;
        Some(deadline + Duration::from_seconds(-self.field(Field::Metadata).int_at("deletionGracePeriodSeconds")))
    }

    /// Those of its init containers first.
    pub fn container_statuses(self) -> impl Iterator<Item = &'a Value> {
        self.0.field(Field::InitContainerStatuses).items().iter().chain(self.0.field(Field::ContainerStatuses).items())
    }

    pub fn restarts(self) -> i64 {
        self.0.vitals().restarts
    }

    /// The two numbers of the READY column.
    pub fn ready_containers(self) -> (usize, usize) {
        let init_statuses = self.field(Field::InitContainerStatuses);
        let sidecars = self.field(Field::InitContainers).items().iter().filter(|container| is_sidecar(container));
        let sidecars = sidecars.map(|sidecar| init_statuses.find("name", sidecar.str_at("name")));
        let statuses = self.field(Field::ContainerStatuses).items().iter().chain(sidecars.clone());
        (
            statuses.filter(|status| status.bool_at("ready")).count(),
            self.field(Field::Containers).items().len() + sidecars.count(),
        )
    }

    /// [`Pod::summary`], worked out once for each version of the pod.
    pub fn cached_summary(self) -> &'a str {
        self.0.vitals().summary.get_or_init(|| text::shared(&self.summary()))
    }

    /// The STATUS column, which is a summary of the containers' states and not a field.
    pub fn summary(self) -> String {
        if self.is_deleting() && !self.is_finished() {
            return "Terminating".into();
        }
        let reason = |status: &'a Value| {
            [status.str_at("state.waiting.reason"), status.str_at("state.terminated.reason")]
                .into_iter()
                .find(|r| !r.is_empty())
        };
        let inits = self.0.field(Field::InitContainerStatuses).items();
        let is_done = |status: &Value| status.at("state.terminated.exitCode").int() == Some(0);
        let specs = self.field(Field::InitContainers).items().iter();
        // A sidecar that has failed is shown as an init container, unless a main container has more to say.
        let main_reason = self.0.field(Field::ContainerStatuses).items().iter().find_map(reason);
        let is_past_init = main_reason.is_some() && conditions::holds(self.0, "Initialized");
        if let Some(at) = specs
            .zip(inits)
            .position(|(spec, status)| !(is_done(status) || is_sidecar(spec) && status.bool_at("started")))
            .filter(|_| !is_past_init)
        {
            return match reason(&inits[at]) {
                None | Some("PodInitializing") => format!("Init:{at}/{}", inits.len()),
                Some(reason) => format!("Init:{reason}"),
            };
        }
        let is_gated = conditions::get(self.0, "PodScheduled").str_at("reason") == "SchedulingGated";
        match main_reason {
            Some("Completed") if self.ready_containers().0 > 0 => "NotReady".into(),
            Some(reason) => reason.into(),
            None if is_gated => "SchedulingGated".into(),
            None if self.has("status.reason") => self.str_at("status.reason").into(),
            None => self.phase().into(),
        }
    }
}

/// Init containers first.
pub fn all_containers(spec: &Value) -> impl Iterator<Item = &Value> {
    spec.items_at("initContainers").iter().chain(spec.items_at("containers"))
}

pub fn images(spec: &Value) -> String {
    text::join(spec.items_at("containers").iter().map(|container| container.str_at("image")), ",")
}

pub fn quality_of_service(spec: &Value) -> &'static str {
    quality_among(&all_containers(spec).collect::<Vec<_>>())
}

/// `holders` are containers, or the spec of a pod that states resources of its own.
pub(crate) fn quality_among(holders: &[&Value]) -> &'static str {
    let amounts = |container: &'_ Value| {
        ["cpu", "memory"].map(|name| {
            ["requests", "limits"].map(|side| Quantity::of(container.get("resources").get(side).get(name)).millis())
        })
    };
    let all: Vec<[i64; 2]> = holders.iter().copied().flat_map(amounts).collect();
    match () {
        () if all.iter().all(|pair| *pair == [0, 0]) => "BestEffort",
        () if all.iter().all(|[request, limit]| request == limit && *limit > 0) => "Guaranteed",
        () => "Burstable",
    }
}

/// Whether a container runtime could parse this as `[host/]name[:tag][@digest]`.
pub fn is_image_name(image: &str) -> bool {
    let name = image.split_once('@').map_or(image, |(name, _)| name);
    let (path, tag) = name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((name, "latest"));
    let is_host =
        |first: &str| first.contains(['.', ':']) || first.contains(|letter: char| letter.is_ascii_uppercase());
    let (host, path) = path.split_once('/').filter(|(first, _)| is_host(first)).unwrap_or(("host", path));
    let is_word = |text: &str, extra: &str| {
        text.starts_with(|first: char| first.is_ascii_alphanumeric())
            && text.chars().all(|letter| letter.is_ascii_alphanumeric() || extra.contains(letter))
    };
    let is_part = |part: &str| is_word(part, "._-") && !part.contains(|letter: char| letter.is_ascii_uppercase());
    is_word(host, ".-:") && is_word(tag.trim_start_matches('_'), "._-") && path.split('/').all(is_part)
}
