//! Slips of indentation, made in every line and block of some usual files, and what Fix makes of them.

use kubestep::shell::{File, Session};
use kubestep::sim::World;
use kubestep::value::Value;
use kubestep::value::text::indent_of;
use kubestep::value::yaml::{self, Note};
use kubestep::workspace::review::{Level, review};
use std::ops::Range;

const WEB: &str = include_str!("../../src/workspace/examples/web.yaml");
const FILES: [&str; 5] = [
    WEB,
    include_str!("../../src/workspace/examples/db.yaml"),
    include_str!("../../src/workspace/examples/report.yaml"),
    include_str!("../manifests/shop.yaml"),
    include_str!("../manifests/services.yaml"),
];

/// The first error or, failing that, the first warning.
fn advice(world: &World, text: &str) -> Option<Note> {
    let found = review(world, &File { name: "a.yaml".into(), text: text.into() }, "default");
    let warning = found.findings.iter().find(|finding| finding.level == Level::Warning);
    found.first_error().or(warning).map(|finding| finding.note.clone())
}

fn meaning(text: &str) -> Vec<Value> {
    yaml::parse(text).documents.into_iter().map(|document| document.value).collect()
}

/// Each line, each line with all that is inside it, and that inside alone.
fn runs(lines: &[&str]) -> Vec<Range<usize>> {
    let is_content = |line: &str| !line.trim().is_empty() && !line.trim().starts_with('#') && line != "---";
    let mut runs = Vec::new();
    for (start, first) in lines.iter().enumerate().filter(|(_, line)| is_content(line)) {
        let is_item = |line: &str| line.trim_start().starts_with("- ");
        let is_inside = |line: &&&str| {
            let is_its_list = indent_of(line) == indent_of(first) && is_item(line) && !is_item(first);
            indent_of(line) > indent_of(first) || is_its_list
        };
        let end = start + 1 + lines[start + 1..].iter().take_while(is_inside).count();
        runs.extend([start..start + 1, start..end, start + 1..end]);
    }
    runs.retain(|run| !run.is_empty());
    runs.sort_by_key(|run| (run.start, run.end));
    runs.dedup();
    runs
}

/// `None` if a line would leave the page.
fn slipped(text: &str, run: &Range<usize>, by: isize) -> Option<String> {
    let slip = |(index, line): (usize, &str)| {
        let indent = indent_of(line).checked_add_signed(if run.contains(&index) { by } else { 0 })?;
        Some(format!("{}{}\n", " ".repeat(indent), line.trim_start()))
    };
    text.lines().enumerate().map(slip).collect()
}

#[test]
fn nearly_every_slip_is_restored_exactly_and_none_is_damaged() {
    let world = World::default();
    let (mut noticed, mut restored, mut valid) = (0, 0, 0);
    let mut damaged = Vec::new();
    for original in FILES {
        assert_eq!(advice(&world, original), None);
        for run in runs(&original.lines().collect::<Vec<_>>()) {
            for text in [-2, -1, 1, 2].into_iter().filter_map(|by| slipped(original, &run, by)) {
                let Some(note) = advice(&world, &text) else {
                    valid += 1;
                    continue;
                };
                let mended = note.applied_to(&text);
                noticed += 1;
                restored += usize::from(mended == original);
                if !note.fix.is_empty() && meaning(&mended) != meaning(original) {
                    damaged.push(format!("{}\n{text}", note.advice));
                }
            }
        }
    }
    println!("{restored} of {noticed} slips were restored exactly. {valid} more left a valid file.");
    assert_eq!(damaged.len(), 0, "{}", damaged.join("\n"));
    assert!(noticed > 500 && restored * 100 >= noticed * 95, "{restored} of {noticed}");
}

#[test]
fn the_terminal_blames_the_line_that_slipped() {
    let hint = |text: &str| {
        let output = Session::default().exec(&format!("kubectl apply -f - <<EOF\n{text}EOF")).output;
        output.lines().filter_map(|line| line.strip_prefix("hint: ")).collect::<String>()
    };
    assert_eq!(
        hint(&WEB.replace("  replicas", "   replicas")),
        "line 6: This line is indented by 3 spaces. It needs 2 to be under spec."
    );
    assert_eq!(
        hint(&WEB.replace("    spec:", "  spec:")),
        "line 19: This line is indented by 2 spaces. It needs 4 to be under template."
    );
    assert_eq!(
        hint(&slipped(WEB, &(11..14), 1).unwrap()),
        "line 12: This line is indented by 3 spaces. It needs 2 to be under spec, and the 2 lines after it must move too."
    );
}

#[test]
fn a_line_that_fits_in_two_places_gets_both_and_no_fix() {
    let note = advice(&World::default(), &format!("{WEB}       securityContext: {{runAsUser: 1}}\n")).unwrap();
    let advice = note.advice.to_string();
    assert!(advice.contains("6 to be under spec") && advice.contains("8 to be under containers"), "{advice}");
    assert_eq!((note.line, note.fix), (25, Vec::new()));
}

#[test]
fn two_slips_are_mended_in_turn_also_in_a_file_with_a_margin() {
    let original = slipped(WEB, &(0..24), 4).unwrap();
    let mut text = original.replace("  replicas", "   replicas").replace(" image", "image");
    for line in [6, 22] {
        let note = advice(&World::default(), &text).unwrap();
        assert_eq!(note.line, line);
        text = note.applied_to(&text);
    }
    assert_eq!(text, original);
}

#[test]
fn a_bad_value_or_spelling_is_not_hidden_among_the_labels() {
    let labelled =
        |field: &str| WEB.replace("  name: web\n", &format!("  name: web\n  labels:\n    a: b\n  {field}\n"));
    let said = |field: &str| advice(&World::default(), &labelled(field)).unwrap().advice.to_string();
    assert_eq!(said("namespcae: default"), "There is no field namespcae. Did you mean namespace?");
    assert!(said("generation: first").contains("whole number"));
}
