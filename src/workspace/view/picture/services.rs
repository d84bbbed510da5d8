//! A Service that leads to pods: the switch for its traffic, and where its requests go.

use super::NameView;
use crate::api::{Kind, Object};
use crate::node::network::first_port;
use crate::phrase::Phrase;
use crate::say;
use crate::sim::{Flow, Loss, Route, World};
use crate::value::sorted;
use crate::workspace::Playground;
use crate::workspace::page::Control;
use crate::workspace::picture::{self, revision_of};
use crate::workspace::view::ControlView;

#[derive(PartialEq)]
pub struct ServiceView {
    pub name: NameView,
    pub traffic: ControlView,
    /// The rate and the counts, which outlast the traffic.
    pub figures: Vec<Phrase>,
    pub failures: Option<Phrase>,
    pub lanes: Vec<Lane>,
}

/// The share of the requests that goes to one revision, or is lost in one way.
#[derive(Debug, PartialEq)]
pub struct Lane {
    /// `None` for requests that are lost.
    pub colour: Option<i64>,
    pub percent: usize,
    pub destination: Phrase,
}

impl ServiceView {
    /// Whether the object is a Service that traffic can be sent to.
    pub(super) fn suits(world: &World, object: &Object) -> bool {
        let selects_pods = || object.has("spec.selector") && first_port(object).is_some();
        object.kind() == Kind::Service && (selects_pods() || world.flow(object.key()).is_some())
    }

    pub(super) fn of(playground: &Playground, service: &Object) -> ServiceView {
        let world = playground.session.sim.world();
        let flow = world.flow(service.key());
        let running = flow.filter(|flow| flow.rate > 0);
        let rate = running.map(|flow| say!("{rate} a second", rate = flow.rate));
        let sent = flow.map(|flow| say!("{count} sent", count = flow.counts.sent));
        let failed = flow.map(|flow| flow.counts.failed()).filter(|count| *count > 0);
        ServiceView {
            name: NameView { gist: picture::gist(world, service), ..NameView::of(playground, service) },
            traffic: ControlView::of(&playground.session, Control::ToggleTraffic(service.key().clone())),
            figures: rate.into_iter().chain(sent).collect(),
            failures: failed.map(|count| say!("{count} failed", count)),
            lanes: running.map(|flow| lanes(world, flow)).unwrap_or_default(),
        }
    }
}

fn lanes(world: &World, flow: &Flow) -> Vec<Lane> {
    let routes = world.routes(flow);
    if routes.is_empty() {
        return vec![Lane { colour: None, percent: 100, destination: Loss::NoEndpoint.describe() }];
    }
    let lane = |route: &Route| match (route.loss, world.store().find(Kind::Pod, &flow.service.namespace, &route.pod)) {
        (Some(loss), _) => (None, loss.describe()),
        (None, pod) => match pod.map(|pod| revision_of(world, pod)).unwrap_or_default() {
            (0, colour) => (Some(colour), say!("answered")),
            (number, colour) => (Some(colour), say!("answered by rev {number}", number)),
        },
    };
    let mut counts: Vec<((Option<i64>, Phrase), usize)> = Vec::new();
    for lane in routes.iter().map(lane) {
        match counts.iter_mut().find(|(each, _)| *each == lane) {
            Some((_, count)) => *count += 1,
            None => counts.push((lane, 1)),
        }
    }
    let percent = |count: usize| ((count * 100 + routes.len() / 2) / routes.len()).max(1);
    let lanes =
        counts.into_iter().map(|((colour, destination), count)| Lane { colour, percent: percent(count), destination });
    sorted(lanes.collect(), &|a, b| a.colour.unwrap_or(i64::MAX).cmp(&b.colour.unwrap_or(i64::MAX)))
}
