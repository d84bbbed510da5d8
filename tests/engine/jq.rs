//! jq: what it prints, its limits, and that it sees nothing of the machine.

use crate::support::run;
use kubestep::shell::{Session, quote, transcript};

#[test]
fn it_prints_what_the_real_one_prints() {
    let mut session = Session::default();
    for recorded in transcript::parse(include_str!("../shell/jq.txt")) {
        assert_eq!(recorded.replay(&mut session), recorded);
    }
}

#[test]
fn its_clock_and_variables_are_the_terminals() {
    let mut session = Session::default();
    let printed = run(&mut session, "export A=1; jq -nc env; jq -n now; date +%s");
    let lines: Vec<&str> = printed.lines().collect();
    assert_eq!((lines[0], lines[1]), ("{\"A\":\"1\"}", lines[2]));
}

#[test]
fn a_filter_that_runs_away_meets_the_limit() {
    for filter in [
        "def f: 1 + f; f",
        "try repeat(empty) catch 1",
        "\"x\" * 10000000000",
        "reduce range(99) as $n (\"x\"; . + .)",
        "reduce range(99) as $n (1; [., .])",
        "reduce range(999) as $n (null; .a = .)",
        "reduce range(99) as $n (3; . * .)",
        "[range(9999)] | join(\"x\" * 9999999)",
        ".[999999999] = 1",
    ] {
        let reply = Session::default().exec(&format!("jq -n {}", quote(filter)));
        assert!(reply.status == 5 && reply.output.contains("kubestep's limit"), "{filter}: {reply:?}");
    }
    let deep = Session::default().exec(&format!("echo '{}' | jq .", "[".repeat(100_000)));
    assert_eq!(deep.output, "jq: parse error: Exceeds depth limit for parsing\n");
}
