//! No input may panic. The recordings' own commands are cut, spliced and salted with awkward text.

#[path = "../../fuzz/parsers.rs"]
mod parsers;

use crate::support::Dice;
use crate::transcripts::recordings;
use kubestep::shell::{File, Session, complete, transcript};
use kubestep::workspace::{completion, picture, review};

const AWKWARD: &[&str] = &[
    "",
    " ",
    "\n",
    "\t",
    "é",
    "中",
    "：",
    "\u{a0}",
    "“",
    "'",
    "\"",
    "\\",
    "$",
    "$(",
    "{",
    "}",
    "[",
    "]",
    "*",
    "&a",
    "-",
    "--",
    "=",
    ",",
    ":",
    ".",
    "/",
    "%",
    "0",
    "-1",
    "2147483647",
    "9223372036854775807",
    "-9223372036854775808",
    "1e99",
    "null",
    "{}",
    "[]",
    "|",
    "<<",
    "---",
];
const MORE_COMMANDS: &str = "$ kubectl create deploy web --image=a\n$ kubectl proxy\n$ sim load web 500m\n\
    $ curl -X POST -d '{\"metadata\":{\"name\":\"a\"}}' localhost:8001/api/v1/namespaces?limit=1%20\n\
    $ kubectl get deploy -o json | jq -r '.items[0] | {a: .spec[\"x\"], b: [.kind | length]} | \"\\(.a // 1)\"'\n\
    $ kubectl get deploy -o go-template='{{range .items}}{{index .a 0}}{{end}}' | grep -A1 -E 'a|b' | cut -d: -f1-2 | sed s/a/b/g | head -1";

fn garble(dice: &mut Dice, text: &str) -> String {
    let mut pieces: Vec<&str> = text.split_inclusive([' ', '\n', '=', ':', ',', '.']).collect();
    let at = dice.below(pieces.len());
    let (word, ending) = pieces[at].split_at(pieces[at].trim_end_matches([' ', '\n', '=', ':', ',', '.']).len());
    let awkward = dice.pick(AWKWARD);
    let replacement = [
        format!("{awkward}{ending}"),
        format!("{awkward}{ending}"),
        format!("{awkward}{word}{ending}"),
        format!("{word}{awkward}"),
    ];
    pieces[at] = &replacement[dice.below(4)];
    pieces.concat()
}

fn rounds() -> usize {
    std::env::var("GARBLE_ROUNDS").map_or(2, |rounds| rounds.parse().unwrap())
}

/// Cuts out a few letters, and puts awkward text or a piece of `donor` in their place.
fn splice(dice: &mut Dice, text: &str, donor: &str) -> String {
    let mut cut = |text: &str| {
        let ends: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        let first = dice.below(ends.len());
        ends[first]..ends[(first + dice.below(6)).min(ends.len() - 1)]
    };
    let (hole, piece) = (cut(text), &donor[cut(donor)]);
    let filling = if dice.below(2) == 0 { piece } else { dice.pick(AWKWARD) };
    [&text[..hole.start], filling, &text[hole.end..]].concat()
}

#[test]
fn each_parser_keeps_its_promises_on_the_fuzzers_seeds_and_on_splices_of_them() {
    let chosen = std::env::var("PARSER").ok();
    for (name, check) in parsers::ALL.into_iter().filter(|(name, _)| chosen.as_ref().is_none_or(|it| it == name)) {
        let file = std::fs::read_to_string(format!("fuzz/seeds/{name}.txt")).unwrap();
        let seeds: Vec<&str> = file.trim_end().split("\n\n").collect();
        for round in 0..rounds() * 300 {
            let (dice, mut text) = (&mut Dice(round as u64), seeds[round % seeds.len()].to_string());
            for _ in 0..round / seeds.len() % 4 {
                let donor = dice.pick(&seeds);
                text = splice(dice, &text, donor);
            }
            assert!(std::panic::catch_unwind(|| check(&text)).is_ok(), "{name}: {text:?}");
        }
    }
}

#[test]
fn garbled_commands_and_manifests_are_refused_or_run_and_never_panic() {
    let paths = ["api", "cluster", "deployment", "operators", "workloads"].into_iter().flat_map(recordings);
    let texts: Vec<String> =
        paths.map(|path| std::fs::read_to_string(path).unwrap()).chain(vec![MORE_COMMANDS.into(); 20]).collect();
    for (seed, text) in (0..).zip(texts.iter().cycle().take(rounds() * texts.len())) {
        let (dice, mut session) = (&mut Dice(seed), Session::default());
        for entry in transcript::parse(text) {
            let line = garble(dice, &entry.command);
            let mut trial = session.clone();
            let survived = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                complete(&trial, &line);
                completion::suggest(&line, "");
                let manifest = line.split_once('\n').map_or("", |(_, rest)| rest.trim_end_matches("EOF"));
                review::review(trial.sim.world(), &File { name: "a".into(), text: manifest.into() }, "default");
                let reply = trial.exec(&line);
                if trial.sim.end() > session.sim.end() && !line.starts_with("sim") {
                    trial.exec("sim step 12; kubectl get all -o wide; kubectl describe deploy,sts,ds,job,cj,svc");
                    picture::draw(trial.sim.world(), &[]);
                }
                reply.status
            }));
            assert!(survived.is_ok_and(|status| (0..=255).contains(&status)), "seed {seed}: {line}");
            session.exec(&entry.command);
        }
    }
}
