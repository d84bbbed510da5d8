//! Two strategies from one fork.

use kubestep::workspace::Playground;
use kubestep::workspace::comparison::Comparison;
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
