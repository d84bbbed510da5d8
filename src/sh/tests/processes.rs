//! Time, signals, input and limits, which a recording of output cannot show.

use super::host::{Sandbox, start};
use crate::api::{Duration, Time};
use crate::sh::{Dialect, Process, Signal, Status};

fn init(script: &str) -> Process {
    start(&["sh", "-c", script], Dialect::Busybox, true)
}

fn after(seconds: i64) -> Status {
    Status::Waiting(Some(Time::START + Duration::from_seconds(seconds)))
}

#[test]
fn process_1_ignores_a_signal_that_it_does_not_handle() {
    let mut host = Sandbox::new();
    let mut process = init("echo up; sleep 60");
    assert_eq!(host.run(&mut process), after(60));
    assert_eq!(process.tasks(), [(1, "sleep 60".into())]);
    process.signal(&mut host, Signal::Term);
    assert_eq!(host.run(&mut process), after(60));
    process.signal(&mut host, Signal::Kill);
    assert_eq!(host.run(&mut process), Status::Exited(137));
}

#[test]
fn a_trap_waits_for_the_foreground_command_but_interrupts_wait() {
    for (pause, at_once) in [("sleep 9", after(9)), ("sleep 9 & wait", Status::Exited(3))] {
        let mut host = Sandbox::new();
        let mut process = init(&format!("trap 'echo bye; exit 3' TERM; while true; do {pause}; done"));
        host.run(&mut process);
        assert!(process.traps(Signal::Term) && process.is_looping());
        process.signal(&mut host, Signal::Term);
        assert_eq!(host.run(&mut process), at_once);
        assert_eq!((host.finish(&mut process), &*host.output), (Status::Exited(3), "bye\n"));
    }
}

#[test]
fn a_copy_goes_on_as_the_original_does() {
    let mut host = Sandbox::new();
    let mut process = init("for n in 1 2; do echo $n$(sleep 1; echo x); done | tr x y");
    host.run(&mut process);
    let mut copy = process.clone();
    assert!(copy == process);
    host.finish(&mut process);
    host.finish(&mut copy);
    assert_eq!(host.output, "1y\n2y\n1y\n2y\n");
}

#[test]
fn a_followed_file_streams_down_a_pipe() {
    let mut host = Sandbox::new();
    let mut process =
        init("touch log; tail -f log | grep b & for x in a b c bb; do sleep 1; echo $x >> log; done; wait");
    assert_eq!((host.finish(&mut process), &*host.output), (Status::Waiting(None), "b\nbb\n"));
}

#[test]
fn an_interactive_shell_survives_errors_and_ctrl_c() {
    let mut host = Sandbox::new();
    let mut process = start(&["sh"], Dialect::Busybox, false);
    process.make_interactive();
    process.feed("fi\ncd /; while true; do\nsleep 1; done\n");
    assert_eq!(host.run(&mut process), after(1));
    process.signal(&mut host, Signal::Int);
    process.feed("echo $?; read name\n");
    host.run(&mut process);
    assert!(process.wants_input() && !process.is_at_prompt());
    process.feed("x\necho $name\n");
    host.run(&mut process);
    assert!(process.is_at_prompt() && !process.wants_input());
    assert_eq!((process.folder(), &*host.output), ("/", "sh: syntax error: unexpected \"fi\"\n130\nx\n"));
    process.close_input();
    assert_eq!(host.run(&mut process), Status::Exited(0));
}

#[test]
fn every_runaway_meets_a_limit() {
    let nested = format!("echo {}", "$(echo ".repeat(10_000));
    let brackets = format!("echo $(({}1{}))", "(".repeat(10_000), ")".repeat(10_000));
    let cases = [
        ("while :; do :; done", Status::Busy),
        ("yes > /dev/null", Status::Busy),
        ("x=a; while :; do x=$x$x; done", Status::OutOfMemory),
        ("x=$(yes)", Status::OutOfMemory),
        ("yes | sort", Status::OutOfMemory),
        ("yes | tr -d '\\n' | grep x", Status::OutOfMemory),
        ("echo {1..9999999999}", Status::OutOfMemory),
        ("f() { f | f; }; f", Status::OutOfMemory),
        ("f() { f; :; }; f", Status::Exited(1)),
        ("a=a; echo $((a))", Status::Exited(1)),
        (&nested, Status::Exited(2)),
        (&brackets, Status::Exited(1)),
    ];
    for (script, expected) in cases {
        assert_eq!(
            Sandbox::new().run(&mut start(&["bash", "-c", script], Dialect::Bash, true)),
            expected,
            "{script:.40}"
        );
    }
}
