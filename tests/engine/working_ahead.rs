//! A large step that is taken by pieces is the step that would have been taken at once.

use crate::browser::Tab;
use crate::support::{run, session};
use kubestep::sim::RunLimit;
use kubestep::value::text::scramble;
use kubestep::workspace::page::{Action, Speed, Timer, TransportAction};

const CROWD: &str = "kubectl create deployment web --image=nginx --replicas=130";

#[test]
fn however_far_it_has_come_and_whatever_comes_between() {
    let [mut plain, mut eager] = [(); 2].map(|()| session(CROWD));
    let mut pieces = 0;
    for turn in 0..120 {
        pieces += (0..scramble(turn) % 20).filter(|_| eager.sim.work_ahead()).count();
        for session in [&mut plain, &mut eager] {
            let now = session.sim.world().now();
            match turn % 30 {
                29 => _ = run(session, "kubectl delete pods --all --wait=false"),
                _ if turn % 7 == 6 => _ = run(session, &format!("kubectl label pods --all turn-{turn}=yes")),
                _ if turn % 11 == 10 => session.sim.seek(session.sim.position() - 1),
                _ => _ = run(session, "kubectl get deployments"),
            }
            session.sim.step(if turn % 2 == 0 { RunLimit::Time(now) } else { RunLimit::SETTLED });
        }
        assert!(plain.sim.trace() == eager.sim.trace() && plain.sim.world() == eager.sim.world(), "turn {turn}");
    }
    assert!(pieces > 100, "only {pieces} pieces");
}

#[test]
fn the_page_gets_turns_within_it_and_comes_to_the_same_end() {
    let end = session(&format!("{CROWD}; sim settle")).sim.position();
    let mut calling = Tab::blank();
    calling.start_exec(&format!("{CROWD}; sim settle"));
    let mut playing = Tab::blank();
    playing.exec(CROWD);
    playing.send(Action::Transport(TransportAction::SetSpeed(Speed::Max)));
    playing.send(Action::Transport(TransportAction::TogglePlay));
    for (mut tab, timer) in [(calling, Timer::Slice), (playing, Timer::Play)] {
        let turns = std::iter::from_fn(|| tab.fire(timer).then_some(())).count();
        assert_eq!(tab.position(), end);
        assert!(turns > end + 20, "{turns} turns for {end} steps");
    }
}
