//! The requests that come in to the nodes, which pass by the control plane altogether.

use super::MapNodeView;
use crate::api::{Kind, Pod};
use crate::phrase::Phrase;
use crate::say;
use crate::sim::{Flow, World};
use crate::workspace::picture::colour_of;

/// More than this many Services' streams could not be told apart.
const MOST_FLOWS: usize = 3;
const MOST_STREAMS_TO_A_ROW: usize = 4;

#[derive(PartialEq)]
pub struct TrafficView {
    pub source: Phrase,
    pub failures: Option<Phrase>,
    pub streams: Vec<Stream>,
}

/// The requests to one pod.
#[derive(Debug, PartialEq)]
pub struct Stream {
    /// That of the pod's node. `None` if there is no such pod.
    pub row: Option<usize>,
    /// `None` if they are lost.
    pub colour: Option<i64>,
}

impl TrafficView {
    /// It also marks the pods in `rows` that answer.
    pub(super) fn of(world: &World, rows: &mut [MapNodeView]) -> Option<TrafficView> {
        let flows: Vec<&Flow> = world.traffic().iter().filter(|flow| flow.rate > 0).collect();
        let rate: i64 = flows.iter().map(|flow| flow.rate).sum();
        let source = match flows[..] {
            [] => return None,
            [flow] => say!("{rate}/s to {name}", rate, name = flow.service.name),
            _ => say!("{rate}/s to {count} Services", rate, count = flows.len()),
        };
        let mut streams: Vec<Stream> = Vec::new();
        for stream in flows.iter().take(MOST_FLOWS).flat_map(|flow| streams_of(world, flow, rows)) {
            let has_room = streams.iter().filter(|each| each.row == stream.row).count() < MOST_STREAMS_TO_A_ROW;
            // A revision that has few pods, or a loss, must be seen however many came before it.
            if has_room || !streams.contains(&stream) {
                streams.push(stream);
            }
        }
        let failed: i64 = flows.iter().map(|flow| flow.counts.failed()).sum();
        Some(TrafficView { source, failures: (failed > 0).then(|| say!("{count} failed", count = failed)), streams })
    }
}

fn streams_of(world: &World, flow: &Flow, rows: &mut [MapNodeView]) -> Vec<Stream> {
    let mut streams = Vec::new();
    for route in world.routes(flow) {
        let pod = world.store().find(Kind::Pod, &flow.service.namespace, &route.pod);
        let answering = pod.filter(|_| route.loss.is_none());
        for drawn in rows.iter_mut().flat_map(|row| &mut row.pods) {
            drawn.is_answering |= answering.is_some_and(|pod| pod.born() == drawn.born);
        }
        // The row that the remaining nodes share is the last.
        let row_of = |node: &str| rows.iter().position(|row| row.key.as_ref().is_none_or(|key| *key.name == *node));
        streams.push(Stream {
            row: pod.map(|pod| Pod(pod).node()).and_then(row_of),
            colour: route.loss.is_none().then(|| pod.map_or(0, |pod| colour_of(world, pod))),
        });
    }
    if streams.is_empty() { vec![Stream { row: None, colour: None }] } else { streams }
}
