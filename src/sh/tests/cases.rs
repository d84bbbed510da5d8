//! Scripts with what the real bash, dash and busybox printed for them. `tools/record-shell` records the files.

use super::host::{Sandbox, start};
use crate::sh::{Dialect, Status};

fn replay(script: &str, shell: &str, dialect: Dialect) -> String {
    let mut host = Sandbox::new();
    let mut process = start(&[shell, "-c", script], dialect, false);
    process.close_input();
    let status = host.finish(&mut process);
    if !host.output.is_empty() && !host.output.ends_with('\n') {
        host.output.push_str("%\n");
    }
    match status {
        Status::Exited(0) => host.output,
        Status::Exited(status) => format!("{}[{status}]\n", host.output),
        other => format!("{other:?}"),
    }
}

fn compare(recording: &str, shell: &str, dialect: Dialect) {
    let mut differences = String::new();
    for case in format!("\n{recording}").replace("\n$ ", "\n\0").split('\0').skip(1) {
        let case = case.replace("\n>> ", "\r");
        let (script, expected) = case.split_once('\n').unwrap();
        let script = script.replace('\r', "\n");
        let printed = replay(&script, shell, dialect);
        if printed != expected {
            differences += &format!("$ {script}\n{expected}-- but it prints --\n{printed}\n");
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn it_prints_what_bash_and_the_gnu_tools_print() {
    compare(include_str!("../../../tests/shell/bash.txt"), "bash", Dialect::Bash);
}

#[test]
fn it_prints_what_dash_prints() {
    compare(include_str!("../../../tests/shell/dash.txt"), "sh", Dialect::Dash);
}

#[test]
fn it_prints_what_busybox_prints() {
    compare(include_str!("../../../tests/shell/busybox.txt"), "sh", Dialect::Busybox);
}
