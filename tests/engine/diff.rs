//! A diff tells the truth, and no more than it must.

use crate::support::Dice;
use kubestep::value::diff::unified;

/// Applies hunks as `patch` does, checking their positions and their context.
fn patched<'a>(old: &[&'a str], hunks: &'a str) -> Vec<&'a str> {
    let mut result = Vec::new();
    let mut next = 0;
    for line in hunks.lines() {
        let (mark, text) = line.split_at(1);
        match mark {
            "@" => {
                let (first, length) = text.split([' ', '-']).nth(2).unwrap().split_once(',').unwrap();
                let start = first.parse::<usize>().unwrap() - usize::from(length != "0");
                result.extend(&old[next..start]);
                next = start;
            }
            "+" => result.push(text),
            _ => {
                assert_eq!(old[next], text);
                result.extend((mark == " ").then_some(text));
                next += 1;
            }
        }
    }
    result.extend(&old[next..]);
    result
}

/// How many lines the diff adds and how many it removes, once it has been shown to be right.
fn edits(old: &[&str], new: &[&str]) -> [usize; 2] {
    let hunks = unified(&old.join("\n"), &new.join("\n"));
    assert!(patched(old, &hunks) == new, "{hunks:.2000}");
    ['+', '-'].map(|mark| hunks.lines().filter(|line| line.starts_with(mark)).count())
}

#[test]
fn lines_that_were_only_added_are_never_shown_as_removed() {
    let mut dice = Dice(1);
    let words = ["- name: a", "  value: b", "  port: 80", "- name: c"];
    for _ in 0..500 {
        let old: Vec<&str> = (0..dice.below(40)).map(|_| dice.pick(&words)).collect();
        let mut new = old.clone();
        let added = dice.below(8);
        for _ in 0..added {
            new.insert(dice.below(new.len() + 1), dice.pick(&words));
        }
        assert_eq!(edits(&old, &new), [added, 0]);
        assert_eq!(edits(&new, &old), [0, added]);
    }
}

#[test]
fn a_long_insertion_leaves_the_lines_after_it_alone() {
    let numbers: Vec<String> = (0..3000).map(|number| number.to_string()).collect();
    let new: Vec<&str> = numbers.iter().map(String::as_str).collect();
    assert_eq!(edits(&[&new[..1000], &new[2000..]].concat(), &new), [1000, 0]);
}

#[test]
fn large_texts_with_little_in_common_still_get_a_true_answer() {
    let numbers: Vec<String> = (0..30_000).map(|number| number.to_string()).collect();
    let old: Vec<&str> = numbers.iter().map(String::as_str).collect();
    let reversed: Vec<&str> = old.iter().rev().copied().collect();
    let [added, removed] = edits(&old, &reversed);
    assert!(added == removed && added >= old.len() - 1);
}
