//! The map's view model.

use crate::browser::Tab;
use kubestep::api::{Key, Kind};
use kubestep::sim::Weight;
use kubestep::workspace::page::{Action, LayoutAction, Options, Speed, TransportAction};
use kubestep::workspace::view::map::{Component, ControllerView, MapView, Signals, Stream, Tempo, Watch};
use kubestep::workspace::view::picture::PictureView;

const WRITES: Signals = Signals { writes: true, watch: Watch::Silent };
const WOKEN: Signals = Signals { writes: false, watch: Watch::Delivered };
const CREATE: &str = "kubectl create deployment web --image=nginx --replicas=3";

fn after(commands: &str) -> Tab {
    let mut tab = Tab::blank();
    let reply = tab.exec(commands);
    assert_eq!(reply.status, 0, "{}", reply.output);
    tab
}

fn press(tab: &mut Tab, action: TransportAction) -> MapView {
    tab.send(Action::Transport(action));
    MapView::of(&tab.state)
}

#[track_caller]
fn row<'a>(map: &'a MapView, name: &str) -> &'a ControllerView {
    map.controllers.iter().find(|row| row.component.name() == Some(name)).expect("it has a row")
}

fn names(tab: &Tab) -> Vec<&'static str> {
    MapView::of(&tab.state).controllers.iter().map(|row| row.component.name().unwrap_or("others")).collect()
}

fn current(map: &MapView) -> Vec<&'static str> {
    let controllers = map.controllers.iter().filter(|row| row.is_current).map(|row| &row.component);
    let agents = map.nodes.iter().flat_map(|node| &node.agents).filter(|it| it.is_current).map(|it| &it.component);
    controllers.chain(agents).chain(map.is_command.then_some(&Component::Kubectl)).filter_map(Component::name).collect()
}

fn request(map: &MapView) -> String {
    map.request.as_ref().map(|request| format!("{} {}", request.object, request.outcome)).unwrap_or_default()
}

#[test]
fn a_new_deployment_passes_from_kubectl_to_a_kubelet() {
    let mut tab = after(CREATE);
    let map = MapView::of(&tab.state);
    assert_eq!((map.kubectl.shown, map.etcd.shown, request(&map)), (WRITES, WRITES, "Deployment created".into()));
    let deployment = row(&map, "deployment");
    assert_eq!((deployment.wire.shown, &*deployment.queue[0].name, deployment.queue[0].is_fresh), (WOKEN, "web", true));
    assert_eq!(row(&map, "replicaset").wire.shown, Signals::default());

    let map = press(&mut tab, TransportAction::Step);
    assert_eq!((row(&map, "deployment").taken.as_deref(), request(&map)), (Some("web"), "ReplicaSet created".into()));
    assert_eq!((map.kubectl.shown, row(&map, "replicaset").wire.shown), (Signals::default(), WOKEN));

    let map = press(&mut tab, TransportAction::Step);
    assert_eq!((current(&map), request(&map)), (vec!["replicaset"], "Pod × 3 created".into()));
    assert_eq!(row(&map, "scheduler").queue.iter().filter(|key| key.is_fresh).count(), 3);
    assert!(map.nodes.iter().all(|node| node.wire.shown == Signals::default() && node.pods.is_empty()));

    let map = press(&mut tab, TransportAction::Step);
    assert_eq!((current(&map), request(&map)), (vec!["scheduler"], "Pod bound".into()));
    assert!(row(&map, "scheduler").queue.iter().all(|key| !key.is_fresh));
    for node in &map.nodes {
        assert_eq!(node.wire.shown == WOKEN, node.pods.len() == 1, "only the chosen node hears of the pod");
    }

    let map = (0..3).map(|_| press(&mut tab, TransportAction::Step)).last().unwrap();
    assert_eq!(current(&map), ["kubelet"]);
    for node in &map.nodes {
        assert_eq!([node.agents[0].is_current, node.wire.shown.writes], [node.pods[0].is_fresh; 2]);
    }
}

#[test]
fn every_step_of_every_example_has_its_actor_on_the_map() {
    for example in kubestep::workspace::examples::EXAMPLES {
        let mut tab = Tab::blank();
        tab.state.playground = kubestep::workspace::Playground::new(Some(example));
        for _ in 0..60 {
            let sim = &mut tab.state.playground.session.sim;
            if !sim.forward() {
                break;
            }
            let actor = sim.trace().unwrap().controller().map_or("kubectl", |controller| controller.name);
            let position = sim.position();
            assert_eq!(current(&MapView::of(&tab.state)), [actor], "{} at {position}", example.id);
        }
    }
}

#[test]
fn back_plays_the_undone_step_and_shows_the_one_before_it() {
    let mut tab = after(&format!("{CREATE}; sim step 2"));
    let map = press(&mut tab, TransportAction::Back);
    assert!(map.motion.is_backward);
    assert_eq!((current(&map), map.motion.cargo.as_ref().unwrap().to_string()), (vec!["deployment"], "Pod × 3".into()));
    let scheduler = row(&map, "scheduler").wire;
    assert_eq!((scheduler.played, scheduler.shown), (WOKEN, Signals::default()));
    let map = press(&mut tab, TransportAction::Step);
    assert!(!map.motion.is_backward && row(&map, "scheduler").wire.shown == WOKEN);
}

#[test]
fn the_animation_fits_between_two_steps_of_play_or_is_left_out() {
    let mut tab = Tab::new(&Options::default());
    assert_eq!(press(&mut tab, TransportAction::TogglePlay).motion.tempo, Tempo::Normal);
    assert_eq!(press(&mut tab, TransportAction::SetSpeed(Speed::Fivefold)).motion.tempo, Tempo::Instant);
    assert_eq!(press(&mut tab, TransportAction::Step).motion.tempo, Tempo::Slow);
}

#[test]
fn only_the_controllers_that_matter_have_a_row() {
    assert_eq!(names(&Tab::blank()), ["deployment", "replicaset", "scheduler", "others"]);
    let cron = after("kubectl create cronjob tick --image=busybox --schedule='* * * * *'; sim pause gc; sim settle");
    assert_eq!(names(&cron), ["cronjob", "job", "scheduler", "garbage-collector", "others"]);
    let room = after("sim operator install thermostat; sim operator run thermostat; sim settle");
    assert_eq!(names(&room), ["thermostat", "others"]);
    assert!(MapView::of(&room.state).nodes.is_empty());
}

#[test]
fn a_paused_queue_piles_up() {
    let tab = after("sim pause scheduler; kubectl create deployment web --image=nginx --replicas=10; sim settle");
    let map = MapView::of(&tab.state);
    let scheduler = row(&map, "scheduler");
    assert_eq!((scheduler.is_stopped, scheduler.queue.len(), scheduler.queue_length), (true, 3, 10));

    let tab = after(&format!("sim pause kubelet; {CREATE}; sim settle"));
    assert!(MapView::of(&tab.state).nodes.iter().all(|node| node.agents[0].queued == 1));
}

#[test]
fn a_delayed_cache_holds_events_on_the_wire_until_they_are_delivered() {
    let mut tab = after(&format!("sim delay deployment 2s; {CREATE}"));
    let map = MapView::of(&tab.state);
    let late = row(&map, "deployment");
    assert_eq!((late.wire.shown.watch, late.wire.in_flight, late.queue.len()), (Watch::Held, 1, 0));
    assert_eq!(late.fault.as_ref().unwrap().words.to_string(), "2s late");
    tab.exec("sim step");
    let map = MapView::of(&tab.state);
    let late = row(&map, "deployment");
    assert_eq!((late.wire.shown.watch, late.wire.in_flight, late.queue[0].is_fresh), (Watch::Released, 0, true));
}

#[test]
fn a_refused_write_does_not_reach_etcd() {
    let mut tab = after(&format!("kubectl create quota few --hard=pods=0; sim settle; {CREATE}"));
    let steps = (0..20).map(|_| (tab.exec("sim step"), MapView::of(&tab.state)).1);
    let map = steps.into_iter().find(|map| map.request.as_ref().is_some_and(|it| it.is_refused)).unwrap();
    assert_eq!(request(&map), "Forbidden refused");
    assert_eq!((row(&map, "replicaset").wire.shown.writes, map.etcd.shown.writes), (true, false));
}

#[test]
fn a_failed_node_is_dark_before_the_control_plane_knows() {
    let mut tab = after(&format!("{CREATE}; sim settle; sim node node-2 down"));
    let states = |tab: &Tab| {
        let nodes = MapView::of(&tab.state).nodes.into_iter();
        nodes.map(|node| (node.is_down, node.fault.map(|it| it.words.to_string()))).collect::<Vec<_>>()
    };
    assert_eq!(states(&tab), [(false, None), (true, Some("silent".into())), (false, None)]);
    assert!(names(&tab).contains(&"node-lifecycle"));
    tab.exec("sim wait 1m");
    assert_eq!(states(&tab)[1], (true, Some("NotReady".into())));
}

#[test]
fn a_large_cluster_has_few_rows_that_add_up() {
    let tab = after(
        "sim nodes 50; kubectl create deployment web --image=nginx --replicas=2000; sim settle; sim node node-37 down",
    );
    let map = MapView::of(&tab.state);
    let titles: Vec<String> = map.nodes.iter().map(|node| node.title.to_string()).collect();
    assert_eq!(titles, ["node-1", "node-10", "node-37", "47 more nodes"]);
    assert_eq!(map.nodes.iter().map(|node| node.pods.len() + node.more_pods).sum::<usize>(), 2000);
    assert!(map.nodes.iter().all(|node| node.pods.len() < 8));
}

#[test]
fn each_component_says_what_it_does_and_its_faults_work() {
    let mut tab = after(CREATE);
    let describe = |tab: &mut Tab, component| {
        tab.send(Action::Layout(LayoutAction::Describe(Some(component))));
        MapView::of(&tab.state).details
    };
    let world = tab.state.playground.session.sim.world().clone();
    for name in world.workers().iter().map(|worker| worker.controller.name) {
        let details = describe(&mut tab, Component::Controller(name)).unwrap();
        assert!(details.purpose.is_some(), "{name}");
        for (label, fault) in &details.faults {
            assert_eq!(tab.exec(fault.command.as_ref().unwrap()).status, 0, "{label} {name}");
        }
        assert!(MapView::of(&tab.state).details.unwrap().faults.iter().all(|(_, fault)| fault.is_on), "{name}");
    }
    assert_eq!(MapView::of(&tab.state).controllers.len(), 7);

    let node = Component::Node(Key::new(Kind::Node, "", "node-3"));
    assert!(describe(&mut tab, node.clone()).is_some());
    tab.exec("kubectl delete node node-3");
    assert!(describe(&mut tab, node).is_none());
}

fn lanes(tab: &Tab) -> Vec<String> {
    let picture = PictureView::of(&tab.state.playground);
    picture.services[0].lanes.iter().map(|lane| format!("{}% {}", lane.percent, lane.destination)).collect()
}

fn with_traffic() -> Tab {
    let mut tab = Tab::new(&Options::default());
    assert!(lanes(&tab).is_empty() && MapView::of(&tab.state).traffic.is_none());
    let switch = PictureView::of(&tab.state.playground).services[0].traffic.control.clone();
    tab.send(Action::Control(switch));
    tab
}

/// Each different set of lanes that the rest of the rollout has.
fn lanes_of_rollout(tab: &mut Tab, mut check: impl FnMut(&MapView)) -> Vec<String> {
    let mut seen = vec![lanes(tab).join(", ")];
    while tab.state.playground.has_story_left() {
        check(&press(tab, TransportAction::Step));
        seen.push(lanes(tab).join(", "));
    }
    seen.dedup();
    seen
}

#[test]
fn requests_move_from_one_revision_to_the_next() {
    let mut tab = with_traffic();
    let map = MapView::of(&tab.state);
    let streams = &map.traffic.as_ref().unwrap().streams;
    assert!((0..3).all(|row| streams.contains(&Stream { row: Some(row), colour: Some(1) })), "{streams:?}");
    assert!(map.nodes.iter().all(|node| node.pods[0].is_answering));
    let seen = lanes_of_rollout(&mut tab, |_| {});
    assert_eq!(seen[..2], ["100% answered by rev 1", "75% answered by rev 1, 25% answered by rev 2"]);
    assert_eq!(seen.last().unwrap(), "100% answered by rev 2");
}

#[test]
fn a_late_kube_proxy_holds_events_and_sends_requests_to_stopped_pods() {
    let mut tab = with_traffic();
    tab.exec("sim delay kube-proxy 2s");
    tab.send(Action::Transport(TransportAction::SetFold(Weight::Bookkeeping)));
    let (mut has_held, mut has_lost) = (false, false);
    let seen = lanes_of_rollout(&mut tab, |map| {
        let is_held = map.nodes.iter().all(|node| node.wire.shown.watch == Watch::Held && node.wire.in_flight > 0);
        assert_eq!(is_held, request(map).starts_with("Endpoint"), "{}", request(map));
        has_held |= is_held;
        has_lost |= map.traffic.as_ref().unwrap().streams.iter().any(|stream| stream.colour.is_none());
    });
    assert!(has_held && has_lost && seen.iter().any(|lanes| lanes.ends_with("had already stopped")), "{seen:?}");
    assert!(MapView::of(&tab.state).traffic.unwrap().failures.is_some());
}

#[test]
fn with_no_pod_every_request_runs_into_a_dead_end() {
    let mut tab = with_traffic();
    tab.exec("kubectl delete deployment web; sim settle");
    assert_eq!(lanes(&tab), ["100% found no ready pod behind the Service"]);
    assert_eq!(MapView::of(&tab.state).traffic.unwrap().streams, [Stream { row: None, colour: None }]);
}
