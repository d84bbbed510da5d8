//! The few commands of minikube with which tutorials start a cluster and reach it.

use super::Call;
use crate::api::{Key, Kind};
use crate::command::io::{Failure, Outcome};
use crate::node::network::node_address;
use crate::say;

pub const FLAGS: &str =
    "url namespace,n= driver= vm-driver= nodes= cpus= memory= kubernetes-version= image-mirror-country=";

pub fn run(call: &mut Call) -> Outcome<()> {
    let (world, words) = (call.session.sim.world(), call.args.words());
    let address = || {
        world.store().nodes().iter().find_map(node_address).ok_or_else(|| Failure::plain("minikube: there is no node"))
    };
    let lines = match words[..] {
        ["ip"] => format!("{}\n", address()?),
        ["service", name] => {
            let namespace = call.args.get("namespace").unwrap_or(&call.session.desk.namespace);
            let (service, address) = (world.api.get(&Key::new(Kind::Service, namespace, name))?, address()?);
            let ports = service.items_at("spec.ports").iter().filter_map(|port| port.entry("nodePort"));
            let urls: String = ports.map(|port| format!("http://{address}:{port}\n")).collect();
            if urls.is_empty() {
                return Err(Failure::plain(format!("minikube: service {namespace}/{name} has no node port")));
            }
            urls
        }
        ["start" | "status"] | ["addons", "enable", "metrics-server"] => {
            call.io
                .hint(&say!("The cluster is running already, with a metrics server. `sim nodes N` changes its size."));
            return Ok(());
        }
        _ => {
            let failure = Failure::plain(format!("minikube {} is not simulated", words.join(" ")));
            return Err(failure.hint(say!("Here there are only `minikube ip` and `minikube service NAME --url`.")));
        }
    };
    call.io.print(&lines);
    Ok(())
}
