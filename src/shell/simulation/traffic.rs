//! `sim traffic`: steady requests to a Service, and how they have fared.

use super::{count, parse_args, usage};
use crate::api::{Key, Kind, Object};
use crate::args::Args;
use crate::command::io::{Failure, Io, Outcome};
use crate::kubectl::kind_named;
use crate::kubectl::print::table::align;
use crate::node::network::{first_port, port_of};
use crate::say;
use crate::shell::Session;
use crate::sim::{Flow, World};

const HIGHEST_RATE: usize = 1_000_000;
/// History keeps the counts of each at every step.
const MOST_SERVICES: usize = 20;

pub(super) fn run(session: &mut Session, words: &[String], title: &str, io: &mut Io) -> Outcome<()> {
    let args = parse_args(words, "namespace,n= port# path=")?;
    let (world, namespace) = (session.sim.world(), args.get("namespace").unwrap_or(&session.desk.namespace));
    let (flows, rate) = match args.words()[..] {
        [] => {
            report(world, namespace, io);
            return Ok(());
        }
        ["off"] => (world.traffic().to_vec(), 0),
        [name, "off" | "0"] => {
            let key = service_key(world, namespace, name)?;
            // A Service that has been deleted can still have traffic.
            if world.flow(&key).is_none() {
                world.api.get(&key)?;
            }
            (world.flow(&key).into_iter().cloned().collect(), 0)
        }
        [name, rate] => {
            let service = world.api.get(&service_key(world, namespace, name)?).map_err(|error| {
                Failure::from(error)
                    .hint(say!("Traffic goes to a Service. `kubectl expose` makes one for a Deployment."))
            })?;
            (vec![flow_to(world, &service, &args)?], count(rate, HIGHEST_RATE)?)
        }
        _ => return Err(usage("traffic")),
    };
    session.sim.act(title, |world| flows.into_iter().for_each(|flow| world.set_traffic(flow, rate as i64)));
    Ok(())
}

fn service_key(world: &World, namespace: &str, word: &str) -> Outcome<Key> {
    let (kind, name) = word.split_once('/').unwrap_or(("service", word));
    if kind_named(world, kind)? != Kind::Service {
        let hint = say!("Traffic goes to a Service. `kubectl expose` makes one for a Deployment.");
        return Err(Failure::error(format!("\"{word}\" is not a Service")).hint(hint));
    }
    Ok(Key::new(Kind::Service, namespace, name))
}

fn flow_to(world: &World, service: &Object, args: &Args) -> Outcome<Flow> {
    let (name, former) = (service.name(), world.flow(service.key()));
    if former.is_none() && world.traffic().len() >= MOST_SERVICES {
        return Err(Failure::error(format!("traffic can be sent to at most {MOST_SERVICES} Services")));
    }
    if service.has("spec.externalName") || (service.namespace(), name) == ("default", "kubernetes") {
        return Err(Failure::error(format!(
            "service \"{name}\" does not lead to pods, so its traffic is not simulated"
        )));
    }
    // A change of rate leaves the rest as it is.
    let running = former.filter(|flow| flow.rate > 0);
    let port = match args.int("port") {
        Some(port) => u16::try_from(port).ok(),
        None => running.map(|flow| flow.port).or(first_port(service)),
    };
    let port = port.filter(|port| port_of(service, "port", *port).is_some()).ok_or_else(|| {
        Failure::error(format!("service \"{name}\" has no TCP port {}", args.text("port")).trim_end())
    })?;
    let path = args.get("path").or(running.map(|flow| &*flow.path)).unwrap_or_default();
    Ok(Flow::new(service.key(), port, &format!("/{}", path.trim_start_matches('/'))))
}

fn report(world: &World, namespace: &str, io: &mut Io) {
    let name = |Flow { service, .. }: &Flow| match *service.namespace == *namespace {
        true => service.name.to_string(),
        false => format!("{}/{}", service.namespace, service.name),
    };
    let mut table = String::from("SERVICE\tSENT\tOK\tFAILED\n");
    for flow @ Flow { counts, .. } in world.traffic() {
        table += &format!("{}\t{}\t{}\t{}\n", name(flow), counts.sent, counts.ok(), counts.failed());
    }
    io.print(&align(&table, 3));
    for flow in world.traffic() {
        for (loss, count) in flow.counts.losses() {
            let (name, why, cure) = (name(flow), loss.describe(), loss.cure());
            io.hint(&say!("{count:request} to {name} {why}. {cure}", count, name, why, cure));
        }
    }
    if world.traffic().is_empty() {
        io.hint(&say!("`sim traffic web 100` sends 100 requests a second to the Service `web`."));
    } else if world.traffic().iter().all(|flow| flow.counts.sent == 0) {
        io.hint(&say!("Requests are counted as the clock moves, which `sim wait 10s` makes it do."));
    }
}
