//! `kubectl top`, which reads the same figures as the autoscaler.

use super::Kubectl;
use crate::api::{Kind, Node, Object, Pod};
use crate::apiserver::Group;
use crate::command::io::{Failure, Flow, Outcome};
use crate::controllers::metrics::{Meter, Usage, lasting_containers};
use crate::kubectl::print::table::align;
use crate::say;
use crate::value::sorted;

pub const POD_FLAGS: &str = "selector,l= field-selector= all-namespaces,A containers sum sort-by= no-headers";
pub const NODE_FLAGS: &str = "selector,l= sort-by= no-headers";

/// What comes before the figures, the figures, and the node's room if it is a node's row.
type Row = (String, Usage, Option<[i64; 2]>);

fn total(all: impl Iterator<Item = Usage>) -> Usage {
    let add = |sum: Usage, it: Usage| Usage {
        milli_cpu: sum.milli_cpu.saturating_add(it.milli_cpu),
        memory: sum.memory.saturating_add(it.memory),
    };
    all.fold(Usage::default(), add)
}

fn figures(usage: &Usage, room: Option<[i64; 2]>) -> String {
    let share = |used: i64, at: usize| {
        room.map(|room| format!("\t{}%", used.saturating_mul(100) / room[at].max(1))).unwrap_or_default()
    };
    format!("{}m{}\t{}Mi{}\n", usage.milli_cpu, share(usage.milli_cpu, 0), usage.memory >> 20, share(usage.memory, 1))
}

impl Kubectl<'_> {
    fn measured(&mut self, kind: Kind) -> Outcome<Vec<Object>> {
        if !matches!(self.args.text("sort-by"), "" | "cpu" | "memory") {
            return Err(Failure::error("--sort-by accepts only cpu or memory"));
        }
        let query = self.query(&[&[kind.plural().to_string()], &self.args.positional[..]].concat())?;
        let objects = self.fetch(&query)?;
        if objects.is_empty() && self.failures.is_empty() {
            self.io.error(&super::get::nothing_found(&query));
        }
        Ok(objects)
    }

    fn print_usage(&mut self, header: &str, rows: Vec<Row>, footer: &str) -> Outcome {
        let rank = |(_, usage, _): &Row| match self.args.text("sort-by") {
            "cpu" => -usage.milli_cpu,
            "memory" => -usage.memory,
            _ => 0,
        };
        let rows = sorted(rows, &|a, b| rank(a).cmp(&rank(b)));
        let lines: String =
            rows.iter().map(|(lead, usage, room)| format!("{lead}\t{}", figures(usage, *room))).collect();
        if !lines.is_empty() {
            self.io.print(&align(&[if self.args.is("no-headers") { "" } else { header }, &lines, footer].concat(), 3));
            self.afterthoughts
                .push(say!("Nothing is measured here: these figures follow from `sim load` and from requests."));
        }
        Ok(Flow::Done)
    }
}

pub(super) fn pods(kubectl: &mut Kubectl) -> Outcome {
    let (pods, world, args) = (kubectl.measured(Kind::Pod)?, &*kubectl.world, &kubectl.args);
    let (meter, mut rows) = (Meter::new(world.store(), &world.environment, world.now()), Vec::<Row>::new());
    let lead = |namespace: &str| if args.is("all-namespaces") { format!("{namespace}\t") } else { String::new() };
    for pod in &pods {
        let name = lead(pod.namespace()) + pod.name();
        if !args.is("containers") {
            rows.extend(meter.usage(pod).map(|usage| (name, usage, None)));
            continue;
        }
        for container in lasting_containers(Pod(pod).spec()).map(|it| it.str_at("name")) {
            rows.extend(
                meter.container_usage(pod, container).map(|usage| (format!("{name}\t{container}"), usage, None)),
            );
        }
    }
    if rows.is_empty() && !pods.is_empty() {
        let hint = say!("A pod has figures once it has run for a while. Try `sim wait 1m`.");
        return Err(Failure::error("metrics not available yet").hint(hint));
    }
    let names = lead("NAMESPACE") + if args.is("containers") { "POD\tNAME" } else { "NAME" };
    let (margin, sum) = ("\t".repeat(1 + names.matches('\t').count()), total(rows.iter().map(|row| row.1)));
    let footer = if args.is("sum") {
        format!("{margin}________\t________\n{margin}{}", figures(&sum, None))
    } else {
        String::new()
    };
    kubectl.print_usage(&format!("{names}\tCPU(cores)\tMEMORY(bytes)\n"), rows, &footer)
}

pub(super) fn nodes(kubectl: &mut Kubectl) -> Outcome {
    let (nodes, world) = (kubectl.measured(Kind::Node)?, &*kubectl.world);
    let meter = Meter::new(world.store(), &world.environment, world.now());
    let row = |node: &Object| {
        let usage = total(world.store().members(Group::OnNode(node.name())).filter_map(|pod| meter.usage(pod)));
        (node.name().into(), usage, Some([Node(node).room_for("cpu").millis(), Node(node).room_for("memory").units()]))
    };
    let rows = nodes.iter().map(row).collect();
    kubectl.print_usage("NAME\tCPU(cores)\tCPU(%)\tMEMORY(bytes)\tMEMORY(%)\n", rows, "")
}
