//! What a click on a component brings up: what it does, and the ways to break it.

use super::{Component, central, roles};
use crate::api::Key;
use crate::phrase::Phrase;
use crate::say;
use crate::shell::Session;
use crate::workspace::page::Control;
use crate::workspace::view::dock::QueueView;
use crate::workspace::view::{ControlView, Link};

#[derive(PartialEq)]
pub struct DetailsView {
    pub component: Component,
    pub title: Phrase,
    pub purpose: Option<Phrase>,
    /// What to know before breaking it.
    pub caveat: Option<Phrase>,
    pub faults: Vec<(Phrase, ControlView)>,
    /// The keys at the head of its queue, or the node's own object.
    pub objects: Vec<Link>,
    /// The controllers that it stands for.
    pub members: Vec<(Component, Phrase)>,
}

impl DetailsView {
    /// `None` if the component is no longer there.
    pub(super) fn of(session: &Session, component: &Component) -> Option<DetailsView> {
        let world = session.sim.world();
        let about = |title, purpose| DetailsView {
            component: component.clone(),
            title,
            purpose,
            caveat: None,
            faults: Vec::new(),
            objects: Vec::new(),
            members: Vec::new(),
        };
        let unbreakable = |title, purpose| DetailsView {
            caveat: Some(say!("Its failure is not simulated.")),
            ..about(title, Some(purpose))
        };
        let switch = |label, control| (label, ControlView::of(session, control));
        let fail = |node: &Key| switch(say!("Fail {node}", node = node.name), Control::ToggleNodeDown(node.clone()));
        let controller = |name: &str| {
            let worker = world.worker(name)?;
            let QueueView { controller, keys, pause, delay, crash, .. } = QueueView::of(session, worker);
            let mut faults =
                vec![(say!("Pause"), pause), (say!("Delay cache"), delay), (say!("Crash mid-write"), crash)];
            faults.retain(|(_, fault)| fault.command.is_some());
            Some(DetailsView { faults, objects: keys, ..about(controller, roles::purpose(worker)) })
        };
        Some(match component {
            Component::Kubectl => about(
                Phrase::verbatim("kubectl"),
                Some(say!(
                    "It turns your commands and files into requests to the API server. It tells no controller what to do."
                )),
            ),
            Component::ApiServer => unbreakable(
                say!("API server"),
                say!(
                    "Every read and write goes through it. It checks an object, stores it in etcd, and tells all who watch. The controllers never talk to each other."
                ),
            ),
            Component::Etcd => unbreakable(
                Phrase::verbatim("etcd"),
                say!("The database that holds every object. Only the API server talks to it."),
            ),
            Component::Controller(name) => controller(name)?,
            Component::Agent(name, node) => {
                let mut details = controller(name)?;
                details.caveat = Some(say!("A fault that is put on it holds on every node."));
                details.faults.extend(node.as_ref().map(fail));
                details
            }
            Component::Node(key) => DetailsView {
                faults: vec![
                    fail(key),
                    switch(say!("Cordon"), Control::ToggleCordon(key.clone())),
                    switch(say!("Drain"), Control::Drain(key.clone())),
                ],
                objects: vec![Link::with_kind(world.store().get(key)?.key())],
                ..about(
                    Phrase::verbatim(&key.name),
                    Some(say!(
                        "A machine that runs pods. If it fails, the control plane finds out only because its kubelet stops reporting."
                    )),
                )
            },
            Component::OtherControllers => {
                let featured = roles::featured(world);
                let others = central(world).filter(|it| featured.iter().all(|each| each.controller != it.controller));
                DetailsView {
                    members: others
                        .map(|it| (Component::Controller(it.controller.name), it.controller.title()))
                        .collect(),
                    ..about(
                        say!("Other controllers"),
                        Some(say!("They are running too. One that has work appears in this row.")),
                    )
                }
            }
        })
    }
}
