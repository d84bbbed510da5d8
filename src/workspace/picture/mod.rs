//! The ownership tree, as the page draws it: a card for each workload, a row for each revision or Job, and their pods.

mod captions;
mod state;

pub use captions::gist;
pub(crate) use captions::short_name;
pub use state::State;

use crate::api::workload::{REVISION_HASH, WORKLOAD_KINDS, min_ready};
use crate::api::{Duration, Kind, Object, Pod, ReplicaSet, pod};
use crate::apiserver::{Change, Group};
use crate::controllers::{autoscaler, revisions};
use crate::diagnosis::diagnose;
use crate::phrase::Phrase;
use crate::sim::World;
use crate::value::sorted;

const MOST_CARDS: usize = 30;
/// A row with more pods than this shows counts.
const MOST_DRAWN_PODS: usize = 60;

pub struct Picture {
    pub cards: Vec<Card>,
    pub hidden_cards: usize,
    /// Pods that no workload on a card controls.
    pub strays: Option<Row>,
    /// Services, ConfigMaps and the like.
    pub others: Vec<Object>,
}

pub struct Card {
    pub workload: Object,
    pub figures: Vec<Phrase>,
    pub rows: Vec<Row>,
    pub obstacle: Option<Phrase>,
    pub autoscaler: Option<Object>,
}

pub struct Row {
    /// The ReplicaSet, ControllerRevision or Job that it stands for.
    pub object: Option<Object>,
    pub revision: i64,
    pub colour: i64,
    pub images: String,
    pub is_current: bool,
    pub pods: Vec<(Object, State)>,
    /// In the place of `pods`, when there are too many.
    pub counts: Vec<(State, usize)>,
}

impl Row {
    fn new(object: Option<&Object>, pods: Vec<(Object, State)>, counts: Vec<(State, usize)>) -> Row {
        Row { object: object.cloned(), revision: 0, colour: 0, images: String::new(), is_current: false, pods, counts }
    }
}

struct Painter<'a> {
    world: &'a World,
    fresh: &'a [Change],
}

/// `fresh` holds the last step's writes.
pub fn draw(world: &World, fresh: &[Change]) -> Picture {
    let (store, painter) = (world.store(), Painter { world, fresh });
    let workloads = WORKLOAD_KINDS.iter().filter(|workload| workload.has_controller).map(|workload| workload.kind);
    let owning_kinds: Vec<Kind> = workloads.chain(store.kinds().into_iter().filter(|kind| kind.is_custom())).collect();
    let has_owner = |object: &Object| {
        !object.is_orphan()
            && owning_kinds.iter().any(|kind| {
                object
                    .controller_key(*kind)
                    .and_then(|key| store.get(&key))
                    .is_some_and(|owner| object.is_controlled_by(owner))
            })
    };
    let tops = owning_kinds.iter().flat_map(|kind| store.each(*kind, "")).filter(|workload| !has_owner(workload));
    let tops = sorted(tops.cloned().collect(), &|a, b| a.born().cmp(&b.born()));
    // In a large cluster, only pods with no controller at all are looked for.
    let candidates = match store.cluster_tally().pods + store.cluster_tally().finished {
        ..=500 => store.list(Kind::Pod, ""),
        _ => {
            let namespaces = store.each(Kind::Namespace, "");
            namespaces.flat_map(|it| store.members(Group::Orphans(Kind::Pod, it.name()))).cloned().collect()
        }
    };
    let strays: Vec<Object> = candidates.into_iter().filter(|pod| !has_owner(pod)).collect();
    let is_minor = |kind: &Kind| {
        !owning_kinds.contains(kind)
            && !matches!(
                kind,
                Kind::Pod
                    | Kind::Node
                    | Kind::ControllerRevision
                    | Kind::Endpoints
                    | Kind::EndpointSlice
                    | Kind::PersistentVolume
            )
    };
    let is_furniture = |object: &Object| match object.kind() {
        Kind::ServiceAccount => object.name() == "default",
        Kind::ConfigMap => object.name() == "kube-root-ca.crt",
        _ => object.born() <= world.furnished_at(),
    };
    let others = store
        .kinds()
        .into_iter()
        .filter(is_minor)
        .flat_map(|kind| store.each(kind, ""))
        .filter(|object| !is_furniture(object));
    Picture {
        hidden_cards: tops.len().saturating_sub(MOST_CARDS),
        cards: tops.into_iter().take(MOST_CARDS).map(|workload| painter.card(workload)).collect(),
        strays: (!strays.is_empty()).then(|| painter.row(None, None, strays, &|_| false)),
        others: others.take(MOST_DRAWN_PODS).cloned().collect(),
    }
}

impl Painter<'_> {
    fn card(&self, workload: Object) -> Card {
        let store = self.world.store();
        let holders = match workload.kind().intermediary() {
            Some(kind) => store.owned(&workload, kind),
            None if workload.kind().is_custom() => {
                let owned =
                    store.members(Group::OwnedBy(workload.uid())).filter(|it| it.kind().template_path().is_some());
                let with_children = |it: &Object| {
                    [vec![it.clone()], it.kind().intermediary().map(|kind| store.owned(it, kind)).unwrap_or_default()]
                        .concat()
                };
                let has_pods = store.members(Group::OwnedBy(workload.uid())).any(|it| it.kind() == Kind::Pod);
                has_pods.then(|| workload.clone()).into_iter().chain(owned.flat_map(with_children)).collect()
            }
            _ => vec![workload.clone()],
        };
        let rows = match workload.kind().revision_kind() {
            Some(Kind::ControllerRevision) => self.revision_rows(&workload),
            _ => holders.iter().map(|holder| self.holder_row(&workload, holder)).collect(),
        };
        let scales_it = |it: &Object| autoscaler::target(it).as_ref() == Some(workload.key());
        Card {
            figures: captions::figures(self.world, &workload),
            obstacle: diagnose(self.world, &workload).map(|diagnosis| diagnosis.in_full()),
            autoscaler: store.list(Kind::HorizontalPodAutoscaler, workload.namespace()).into_iter().find(scales_it),
            rows,
            workload,
        }
    }

    fn holder_row(&self, workload: &Object, holder: &Object) -> Row {
        let (store, set) = (self.world.store(), ReplicaSet(holder));
        let object = Some(holder).filter(|holder| *holder != workload);
        let row = match self.tallied_counts(holder) {
            Some(counts) => Row::new(object, Vec::new(), counts),
            None => self.row(object, Some(holder), store.owned(holder, Kind::Pod), &|pod| pod.is_controlled_by(holder)),
        };
        Row {
            revision: set.revision(),
            colour: set.first_revision(),
            images: pod::images(holder.template().get("spec")),
            is_current: workload.kind() == Kind::Deployment && set.has_template(workload.template()),
            ..row
        }
    }

    /// The counts of a crowd. The store's totals give most of them, so only the pods in between are looked at.
    fn tallied_counts(&self, holder: &Object) -> Option<Vec<(State, usize)>> {
        let (store, group) = (self.world.store(), Group::OwnedBy(holder.uid()));
        let tally = store.tally(group);
        let [all, ready, terminating] =
            [tally.pods + tally.finished, tally.ready, tally.terminating].map(|it| it as usize);
        if all <= MOST_DRAWN_PODS || min_ready(holder) > Duration::ZERO {
            return None;
        }
        let is_between =
            |pod: &&Object| pod.kind() == Kind::Pod && (pod.is_finished() || !pod.is_ready() && !pod.is_deleting());
        let between = store.members(group).filter(is_between).take(all - ready - terminating);
        let states = between.map(|pod| (State::at(self.world.now(), Pod(pod), Duration::ZERO), 1));
        Some(State::count(&mut states.chain([(State::Available, ready), (State::Terminating, terminating)])))
    }

    fn revision_rows(&self, workload: &Object) -> Vec<Row> {
        let store = self.world.store();
        let row = |revision: &Object| {
            let label = revisions::pod_label(revision);
            let is_its = |pod: &Object| pod.is_controlled_by(workload) && pod.label(REVISION_HASH) == label;
            let (pods, template) =
                (store.owned(workload, Kind::Pod).into_iter().filter(is_its).collect(), revisions::template(revision));
            Row {
                revision: revisions::number(revision),
                colour: revisions::colour(store, revision),
                images: pod::images(template.get("spec")),
                is_current: template == *workload.template(),
                ..self.row(Some(revision), Some(workload), pods, &is_its)
            }
        };
        store.owned(workload, Kind::ControllerRevision).iter().map(row).collect()
    }

    fn row(
        &self,
        object: Option<&Object>,
        holder: Option<&Object>,
        pods: Vec<Object>,
        was_here: &dyn Fn(&Object) -> bool,
    ) -> Row {
        let (now, wait) = (self.world.now(), holder.map(min_ready).unwrap_or_default());
        let state = |pod: &Object| State::at(now, Pod(pod), wait);
        if pods.len() > MOST_DRAWN_PODS {
            return Row::new(object, Vec::new(), State::count(&mut pods.iter().map(|pod| (state(pod), 1))));
        }
        let mut drawn: Vec<(Object, State)> = pods.iter().map(|pod| (pod.clone(), state(pod))).collect();
        let gone =
            self.fresh.iter().filter(|change| change.after.is_none() && change.kind() == Kind::Pod).map(Change::object);
        drawn.extend(gone.filter(|pod| was_here(pod)).take(MOST_DRAWN_PODS).map(|pod| (pod.clone(), State::Gone)));
        let place = |pod: &Object| (pod.label("apps.kubernetes.io/pod-index").parse::<i64>().unwrap_or(0), pod.born());
        Row::new(object, sorted(drawn, &|a, b| place(&a.0).cmp(&place(&b.0))), Vec::new())
    }
}

/// The colour of a pod's revision.
pub fn colour_of(world: &World, pod: &Object) -> i64 {
    revision_of(world, pod).1
}

/// The number of a pod's revision, and its colour. Both are 0 if it has none.
pub(crate) fn revision_of(world: &World, pod: &Object) -> (i64, i64) {
    let store = world.store();
    if let Some(set) = pod.controller_key(Kind::ReplicaSet).and_then(|key| store.get(&key)) {
        return (ReplicaSet(set).revision(), ReplicaSet(set).first_revision());
    }
    let is_its =
        |it: &&Object| it.kind() == Kind::ControllerRevision && revisions::pod_label(it) == pod.label(REVISION_HASH);
    store
        .members(Group::OwnedBy(pod.controller().str_at("uid")))
        .find(is_its)
        .map_or((0, 0), |revision| (revisions::number(revision), revisions::colour(store, revision)))
}
