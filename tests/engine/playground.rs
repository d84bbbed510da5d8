//! The page's controls, without a page.

use crate::support::all;
use kubestep::api::Kind;
use kubestep::workspace::examples::EXAMPLES;
use kubestep::workspace::{Playground, chart, picture};

fn example(title: &str) -> Playground {
    Playground::new(Some(EXAMPLES.iter().find(|example| (example.title)().to_string() == title).unwrap()))
}

/// Returns how many steps were shown.
fn play(playground: &mut Playground) -> usize {
    playground.is_playing = true;
    let mut shown = 0;
    while playground.is_playing {
        playground.play_once();
        shown += 1;
        assert!(shown < 500, "Play should stop by itself");
    }
    shown
}

#[test]
fn every_example_opens_without_an_error_and_has_a_step_to_take() {
    for example in EXAMPLES {
        let mut playground = Playground::new(Some(example));
        playground.refresh_review();
        assert!(
            playground.review().first_error().is_none() && !playground.review().changes_anything,
            "{}",
            (example.title)()
        );
        assert!(playground.step(), "{}", (example.title)());
    }
}

#[test]
fn folding_makes_a_three_replica_rollout_a_short_story() {
    let mut playground = example("Rolling update");
    let shown = play(&mut playground);
    assert!(shown <= 28 && playground.session.sim.position() - playground.opening > 2 * shown, "{shown}");
}

#[test]
fn a_stuck_rollout_says_what_it_waits_for() {
    for (title, words) in [
        ("A bad image, and undo", "nginx:1.91 does not exist"),
        ("No room to surge", "requests 3 of cpu"),
        ("Pause, edit, resume", "paused"),
    ] {
        let mut playground = example(title);
        play(&mut playground);
        let obstacle =
            picture::draw(playground.session.sim.world(), &[]).cards[0].obstacle.clone().unwrap().to_string();
        assert!(obstacle.contains(words), "{obstacle}");
    }
}

#[test]
fn the_chart_shows_an_outage_for_recreate_and_none_for_a_rolling_update() {
    for (title, fewest_serving) in [("Recreate", 0), ("Rolling update", 3)] {
        let mut playground = example(title);
        play(&mut playground);
        let columns = chart::chart(&playground.session.sim, None).unwrap().columns;
        let during = columns.iter().filter(|column| column.position > playground.opening);
        assert_eq!(during.map(|column| column.sample.total(|band| band.ready)).min(), Some(fewest_serving));
    }
}

#[test]
fn acting_after_going_back_starts_a_new_future_and_looking_does_not() {
    let mut playground = example("Rolling update");
    play(&mut playground);
    let end = playground.session.sim.end();
    playground.seek(playground.opening);
    playground.run("kubectl get pods");
    assert_eq!(playground.session.sim.end(), end);
    playground.run("kubectl scale deploy web --replicas=1");
    assert_eq!(playground.session.sim.end(), playground.opening + 1);
}

#[test]
fn one_bad_document_keeps_apply_from_changing_anything() {
    let mut playground = Playground::new(None);
    playground.add_file("two.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n---\nkind: [");
    playground.apply();
    assert!(all(&playground.session, Kind::Secret).is_empty() && playground.notice.is_some());
}
