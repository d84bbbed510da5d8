//! Two strategies from one fork.

use kubestep::api::{Kind, Object};
use kubestep::workspace::Playground;
use kubestep::workspace::chart::chart;
use kubestep::workspace::comparison::{Comparison, Outcome};
use kubestep::workspace::examples::Example;

fn played(comparison: &mut Comparison) -> [(i64, i64); 2] {
    while comparison.can_step() {
        comparison.step();
    }
    [0, 1].map(|side| comparison.outcome(side).map(|it| (it.most_pods, it.fewest_available)).unwrap())
}

#[test]
fn each_copy_keeps_to_its_own_strategy() {
    let mut comparison = Comparison::new(&Playground::new(Example::named("rounding"))).unwrap();
    assert_eq!(played(&mut comparison), [(13, 8), (10, 0)]);
    comparison.set(1, "type", "RollingUpdate");
    comparison.set(1, "maxSurge", "100%");
    comparison.set(1, "maxUnavailable", "0");
    assert_eq!(played(&mut comparison), [(13, 8), (20, 10)]);
}

#[test]
fn a_cluster_at_rest_gets_a_new_image_to_roll_out() {
    let mut playground = Playground::new(Example::named("daemonset"));
    playground.run("sim settle");
    let mut comparison = Comparison::new(&playground).unwrap();
    assert!(comparison.image.ends_with(":1.29"), "{}", comparison.image);
    assert_eq!(played(&mut comparison), [(3, 2), (3, 0)]);
}

#[test]
fn a_strategy_that_the_api_server_refuses_is_explained_and_not_played() {
    let mut comparison = Comparison::new(&Playground::new(Example::named("no-surge"))).unwrap();
    comparison.set(0, "maxUnavailable", "0");
    let why = comparison.sides[0].playground.notice.as_ref().unwrap().to_string();
    assert!(why.contains("may not be 0 when `maxSurge` is 0") && !comparison.can_step(), "{why}");
}

#[test]
fn a_fork_in_mid_rollout_can_be_stepped_back_and_carried_over() {
    let mut playground = Playground::new(Example::named("rolling-update"));
    (0..9).for_each(|_| _ = playground.step());
    let mut comparison = Comparison::new(&playground).unwrap();
    (0..5).for_each(|_| comparison.step());
    let worlds = |it: &Comparison| it.sides.each_ref().map(|side| side.playground.session.sim.world().clone());
    let before = worlds(&comparison);
    comparison.step();
    comparison.back();
    assert!(worlds(&comparison) == before && before[0] != before[1]);
    comparison.keep(1, &mut playground);
    assert!(*playground.session.sim.world() == before[1]);
}

fn rolling_update() -> Playground {
    Playground::new(Example::named("rolling-update"))
}

#[test]
fn both_copies_have_a_chart_and_figures_before_the_first_step() {
    let comparison = Comparison::new(&rolling_update()).unwrap();
    for side in [0, 1] {
        assert!(chart(&comparison.sides[side].playground.session.sim, None).is_some());
        assert!(!comparison.outcome(side).unwrap().is_finished);
    }
}

#[test]
fn wherever_a_rollout_is_forked_there_are_old_pods_to_replace() {
    let mut playground = rolling_update();
    while playground.step() {
        let mut comparison = Comparison::new(&playground).unwrap();
        let store = playground.session.sim.world().store();
        let is_old = |set: &Object| set.replicas() > 0 && !set.template().to_string().contains(&comparison.image);
        assert!(store.each(Kind::ReplicaSet, "").any(is_old), "at {}", playground.session.sim.position());
        played(&mut comparison);
        assert!([0, 1].iter().all(|side| comparison.outcome(*side).unwrap().is_finished));
    }
}

#[test]
fn going_on_from_the_past_drops_the_old_future() {
    let mut playground = rolling_update();
    playground.run("sim settle; kubectl delete deployment web");
    playground.seek(playground.opening);
    Comparison::new(&playground).unwrap().keep(0, &mut playground);
    assert_eq!(playground.session.sim.position(), playground.session.sim.end());
    while playground.step() {}
    assert_eq!(playground.exec("kubectl get deployment web -o jsonpath={.status.updatedReplicas}").output, "3");
}

#[test]
fn the_time_taken_is_that_of_the_rollout_and_a_stuck_one_has_none() {
    let mut playground = rolling_update();
    playground.run("sim traffic web 100");
    let mut comparison = Comparison::new(&playground).unwrap();
    played(&mut comparison);
    let figures = |it: Outcome| (it.is_finished, it.time.seconds(), it.failed_requests);
    // Recreate has no pod from the old ones' stop to the new ones' start.
    assert_eq!(
        [0, 1].map(|side| figures(comparison.outcome(side).unwrap())),
        [(true, 6, Some(0)), (true, 3, Some(200))]
    );
    comparison.image = "nginx:1.91".into();
    comparison.restart();
    played(&mut comparison);
    assert!([0, 1].iter().all(|side| !comparison.outcome(*side).unwrap().is_finished));
}
