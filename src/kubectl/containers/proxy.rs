//! The API's paths that lead into containers: a pod's log, and the proxy to a pod or a Service.

use super::logs;
use crate::api::container::Role;
use crate::api::{Key, Kind, Object, Pod};
use crate::apiserver::{ApiError, ApiResult, Reason};
use crate::command::io::{Failure, Flow, Io, Outcome};
use crate::kubectl::rest;
use crate::node::network::{Origin, Request, Response, ready_endpoints};
use crate::sim::World;
use std::net::SocketAddrV4;

const UNAVAILABLE: u16 = 503;

/// The answer, if the request is for such a path.
pub(crate) fn serve(world: &mut World, request: &rest::Request) -> Option<ApiResult<Response>> {
    let (path, query) = request.path.split_at(request.path.find('?').unwrap_or(request.path.len()));
    let parts: Vec<&str> = path.strip_prefix("/api/v1/namespaces/")?.splitn(5, '/').collect();
    let (namespace, kind, target, rest) = match parts[..] {
        [namespace, "pods", name, "log"] => return Some(log(world, &Key::new(Kind::Pod, namespace, name), query)),
        [namespace, "pods", target, "proxy", ref rest @ ..] => (namespace, Kind::Pod, target, rest),
        [namespace, "services", target, "proxy", ref rest @ ..] => (namespace, Kind::Service, target, rest),
        _ => return None,
    };
    let target = target.trim_start_matches("https:").trim_start_matches("http:");
    let (name, port) = target.split_once(':').unwrap_or((target, ""));
    let object = world.api.get(&Key::new(kind, namespace, name));
    Some(object.and_then(|object| {
        let address = if kind == Kind::Pod {
            Ok(pod_address(Pod(&object), port)?)
        } else {
            service_address(world, &object, port)
        };
        let answer = address.and_then(|address| {
            let inner = Request::get(&address.to_string(), &format!("/{}{query}", rest.concat()), "kubectl/v1.34.3");
            let inner = Request { method: request.method.into(), body: request.body.into(), ..inner };
            let refused = |_| format!("error trying to reach service: dial tcp {address}: connect: connection refused");
            world.operate(|runtime| runtime.send(Origin::Outside, address, &inner)).map_err(refused)
        });
        Ok(answer.unwrap_or_else(|why| Response::text(UNAVAILABLE, why)))
    }))
}

/// As `kubectl get --raw` shows it.
pub(in crate::kubectl) fn print(response: Response, io: &mut Io) -> Outcome {
    match response.status {
        ..400 => io.print(&response.body),
        404 => return Err(ApiError::no_such_path().into()),
        UNAVAILABLE => {
            return Err(Failure::plain(format!("Error from server (ServiceUnavailable): {}", response.body)));
        }
        status => {
            return Err(Failure::plain(format!(
                "Error from server: the server responded with the status code {status}"
            )));
        }
    }
    response.hint.iter().for_each(|advice| io.hint(advice));
    Ok(Flow::Done)
}

fn log(world: &World, key: &Key, query: &str) -> ApiResult<Response> {
    let pod = world.api.get(key)?;
    let parameter = |name: &str| query.split(['?', '&']).find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    let container = match parameter("container") {
        Some(name) => Pod(&pod).container_named(name),
        None => Pod(&pod).containers().find(|container| container.role == Role::Main),
    };
    let invalid =
        || format!("container {} is not valid for pod {}", parameter("container").unwrap_or_default(), key.name);
    let container = container.ok_or_else(|| ApiError::new(Reason::BadRequest, invalid()))?;
    let log = logs::find(world, container, parameter("previous") == Some("true"))?;
    Ok(Response::text(200, log.map(|log| log.text(world.now())).unwrap_or_default()))
}

/// With no port given it is the first that the pod declares, or else 80.
fn pod_address(pod: Pod, port: &str) -> ApiResult<SocketAddrV4> {
    let ip = pod.address().and_then(|address| address.str().parse().ok());
    let ip = ip.ok_or_else(|| ApiError::new(Reason::BadRequest, "address not allowed".into()))?;
    let declared = || pod.containers().flat_map(|container| container.declared_ports()).next();
    Ok(SocketAddrV4::new(ip, port.parse().ok().or_else(declared).unwrap_or(80)))
}

/// The API server goes straight to an endpoint, and not through kube-proxy.
fn service_address(world: &World, service: &Object, port: &str) -> Result<SocketAddrV4, String> {
    let numbered = service.items_at("spec.ports").iter().find(|each| each.get("port").to_string() == port);
    let port_name = numbered.map_or(port, |each| each.str_at("name"));
    let mut ready = ready_endpoints(world.store(), service);
    let name = if port.is_empty() { service.name().into() } else { format!("{}:{port}", service.name()) };
    ready.find_map(|it| it.target(port_name)).ok_or_else(|| format!("no endpoints available for service \"{name}\""))
}
