//! Why requests to a Service fail.

use super::{Diagnosis, pods, workloads};
use crate::api::{Kind, Object, Pod, Service};
use crate::node::network::first_port;
use crate::say;
use crate::sim::{Flow, Loss, Route, World};

pub(super) fn diagnose(world: &World, service: &Object) -> Option<Diagnosis> {
    let selector = Service(service).selector()?;
    let matching = world.store().selected(Kind::Pod, service.namespace(), &selector);
    let selected = || matching.iter().filter(|pod| pod.is_active()).map(|pod| Pod(pod));
    let Some(first) = selected().next() else {
        let cause = say!("Its selector {selector} matches no pod.", selector = selector.to_string());
        let cure = say!("Make the selector agree with the pods' labels.");
        return Some(Diagnosis::new(cause, cure).run_near(service, "kubectl get pods --show-labels".into()));
    };
    if !selected().any(|pod| pod.is_ready()) {
        let trouble = pods::diagnose(world, first, workloads::top_owner(world, &first))?;
        return Some(trouble.after(say!("None of its pods is ready, for example {name}.", name = first.name())));
    }
    let running = world.flow(service.key()).filter(|flow| flow.rate > 0);
    let flow = running.cloned().or_else(|| Some(Flow::new(service.key(), first_port(service)?, "/")))?;
    let routes = world.routes(&flow);
    let named = service.items_at("spec.ports").iter().find(|port| port.int_at("port") == i64::from(flow.port));
    if let Some(name) = named.map(|port| port.get("targetPort")).filter(|target| target.is_str() && routes.is_empty()) {
        let cause = say!("Its `targetPort` is {name}, and its pods have no port of that name.", name = name.str());
        let is_declared = first.declared_ports().any(|port| port.name() == name);
        return (!is_declared)
            .then(|| Diagnosis::new(cause, say!("Name the container's port so, or give the number.")));
    }
    // Without traffic, no one has said that `/` is a page that the server should have.
    let is_failure = |loss: &Loss| *loss != Loss::ErrorStatus || running.is_some();
    let (route, loss) = routes.iter().find_map(|route| Some((route, route.loss.filter(is_failure)?)))?;
    Some(lost(world, service, route, loss))
}

fn lost(world: &World, service: &Object, Route { pod: name, port, .. }: &Route, loss: Loss) -> Diagnosis {
    let sandbox = world.store().find(Kind::Pod, service.namespace(), name).and_then(|pod| world.nodes().sandbox(pod));
    let open = sandbox.and_then(|sandbox| sandbox.instances().find_map(|(_, instance)| instance.ports().next()));
    let port = i64::from(*port);
    match open.map(i64::from) {
        Some(open) if loss == Loss::NotListening => Diagnosis::new(
            say!("It sends requests to port {port}, but pod {name} listens on port {open}.", port, name, open),
            say!("Set the Service's `targetPort` to {open}.", open),
        ),
        _ => Diagnosis::new(say!("A request for pod {name} {why}.", name, why = loss.describe()), loss.cure()),
    }
}
