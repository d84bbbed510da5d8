//! The `kubestep` program.

use std::io::Write;
use std::process::{Command, Stdio};

pub fn kubestep(arguments: &[&str], input: &[u8]) -> (String, Option<i32>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kubestep"));
    command
        .args(arguments)
        .current_dir(env!("CARGO_TARGET_TMPDIR"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    (String::from_utf8(output.stdout).unwrap(), output.status.code())
}

pub fn save(name: &str, bytes: &[u8]) {
    std::fs::write(format!("{}/{name}", env!("CARGO_TARGET_TMPDIR")), bytes).unwrap();
}

#[test]
fn it_carries_on_after_a_failure_and_reports_it_in_its_status() {
    assert_eq!(kubestep(&[], b"kubectl get gadgets\ncat <<EOF\nlater\nEOF\n"), ("later\n".into(), Some(1)));
}

#[test]
fn it_reads_real_files_as_powershell_saves_them() {
    let text = "\u{feff}# 注释\r\napiVersion: v1\r\nkind: ConfigMap\r\nmetadata:\r\n  name: a\r\n";
    save("utf16.yaml", &text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!(kubestep(&[], b"kubectl apply -f utf16.yaml"), ("configmap/a created\n".into(), Some(0)));
}

#[test]
fn replay_prints_the_transcript_with_its_own_output() {
    save("transcript.txt", b"## Why\n$ echo one &&\n> false\nstale\n");
    assert_eq!(kubestep(&["replay", "transcript.txt"], b"").0, "## Why\n$ echo one &&\n> false\none\n[1]\n");
    assert_eq!(kubestep(&["replay", "absent.txt"], b"").1, Some(2));
}

#[test]
fn check_passes_a_lesson_and_a_real_recording_and_names_each_file_that_fails() {
    save("lesson.md", crate::lessons::FIXTURE.as_bytes());
    save("recording.txt", &std::fs::read(&crate::transcripts::recordings("deployment")[0]).unwrap());
    save("wrong.md", crate::lessons::FIXTURE.replace("--replicas=4", "--replicas=3").as_bytes());
    save("wrong.txt", b"$ echo one\ntwo\n");
    assert_eq!(kubestep(&["check", "lesson.md", "recording.txt"], b"").1, Some(0));
    let (report, status) = kubestep(&["check", "wrong.md", "wrong.txt", "lesson.md"], b"");
    for part in [
        "FAIL  wrong.md: Line ",
        "FAIL  wrong.txt: ",
        "two\nbut kubestep prints\n$ echo one\none",
        "ok    lesson.md: 3 tasks",
    ] {
        assert!(report.contains(part), "{report}");
    }
    assert_eq!((status, kubestep(&["check", "absent.md"], b"").1), (Some(1), Some(2)));
}

#[test]
fn an_exported_transcript_of_format_1_still_holds() {
    save("exported-1.txt", include_bytes!("../fixtures/transcript-1.txt"));
    assert_eq!(kubestep(&["check", "exported-1.txt"], b"").1, Some(0));
}
