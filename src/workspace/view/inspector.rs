//! One object up close: its owner, why it exists, its events and its YAML.

use super::containers::ContainerView;
use super::dock::{EventView, ImageView};
use super::why::{TroubleView, WhyView};
use super::{ControlView, Link};
use crate::api::{Key, Kind, Object, Pod, pod};
use crate::controllers::scheduler;
use crate::phrase::Phrase;
use crate::say;
use crate::shell::Session;
use crate::sim::World;
use crate::value::{Text, yaml};
use crate::workspace::page::{Control, State};

const MOST_VERDICTS: usize = 20;

#[derive(PartialEq)]
pub struct InspectorView {
    pub key: Key,
    /// Once it has been asked for.
    pub why: Option<WhyView>,
    /// There are none if it does not exist at this step.
    pub details: Option<Details>,
}

#[derive(PartialEq)]
pub struct Details {
    pub delete: ControlView,
    pub trouble: Option<TroubleView>,
    /// The step that made it, and what happened there.
    pub origin: Option<(usize, Phrase)>,
    pub owner: Option<Link>,
    /// For a pod with no node, what the scheduler makes of each.
    pub verdicts: Option<Vec<Phrase>>,
    pub containers: Vec<ContainerView>,
    pub images: Option<Vec<ImageView>>,
    pub events: Vec<EventView>,
    pub yaml: Text,
}

impl InspectorView {
    pub fn of(state: &State) -> Option<InspectorView> {
        let key = state.playground.selected.clone().filter(|_| state.comparison.is_none())?;
        let session = &state.playground.session;
        let details = session.sim.world().api.get(&key).ok().map(|object| Details::of(session, &object));
        let why =
            state.layout.why.as_ref().filter(|(asked, _)| *asked == key).map(|(_, at)| WhyView::of(session, &key, *at));
        Some(InspectorView { key, why, details })
    }
}

impl Details {
    fn of(session: &Session, object: &Object) -> Details {
        let (sim, world) = (&session.sim, session.sim.world());
        let pod = (object.kind() == Kind::Pod).then_some(Pod(object));
        let origin = sim.birth_of(object).and_then(|position| {
            let summary = sim.summary(position)?;
            Some((position, say!("{actor}: {headline}", actor = summary.actor(), headline = summary.headline)))
        });
        let images = object.kind().pod_spec_path().map(|path| {
            let containers = pod::all_containers(object.at(&path));
            containers.map(|container| ImageView::of(world, container.str_at("image"))).collect()
        });
        let events = world.api.events.about(object, world.now());
        Details {
            delete: ControlView::of(session, Control::Delete(object.key().clone())),
            trouble: TroubleView::of(session, object.key()),
            origin,
            owner: owner(world, object),
            verdicts: pod.filter(|pod| pod.node().is_empty()).map(|_| verdicts(world, object)),
            containers: pod.map(|pod| ContainerView::all_of(world, pod)).unwrap_or_default(),
            images,
            events: events.into_iter().map(|event| EventView::of(event, world.now())).collect(),
            yaml: yaml::write(object).into(),
        }
    }
}

fn owner(world: &World, object: &Object) -> Option<Link> {
    let owner = object.controller();
    let kind = world.store().kind_in_group(owner.str_at("apiVersion"), owner.str_at("kind"))?;
    Some(Link::with_kind(&object.key().sibling(kind, owner.str_at("name"))))
}

fn verdicts(world: &World, pod: &Object) -> Vec<Phrase> {
    let verdicts = scheduler::verdicts(world.store(), pod).into_iter().take(MOST_VERDICTS).map(|(node, refusal)| {
        say!("{node}: {why}", node = node.name(), why = refusal.map_or(say!("fits"), |refusal| refusal.explanation))
    });
    verdicts.collect()
}
