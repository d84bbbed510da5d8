import argparse
import itertools
import unittest

from tools.real import policies
from tools.real.generator import generate
from tools.real.scenarios import seed_range
from tools.real.sim import parse_sim
from tools.real.transcript import Entry, parse, render
from tools.real.verdict import Verdict, judge

SEEDS = range(200)


class Generator(unittest.TestCase):
    def test_the_seed_alone_decides_the_scenario(self) -> None:
        forwards = [generate(seed) for seed in SEEDS]
        self.assertEqual(forwards, [generate(seed) for seed in reversed(SEEDS)][::-1])
        self.assertEqual(len({tuple(entry.command for entry in each) for each in forwards}), len(SEEDS))

    def test_a_scenario_is_a_transcript_that_settles_after_each_change(self) -> None:
        for scenario in [*map(generate, SEEDS), *(generate(seed, policies.KINDS) for seed in SEEDS)]:
            self.assertEqual(parse(render(scenario)), scenario)
            for entry, following in itertools.pairwise(scenario):
                is_a_look = entry.command.startswith(("kubectl get", "kubectl rollout history"))
                if not is_a_look and not parse_sim(entry.command):
                    self.assertEqual(following.command, "sim settle")

    def test_the_first_hundred_cover_each_kind_and_action(self) -> None:
        text = "".join(render(generate(seed)) for seed in range(1, 101))
        wanted = ["scale deployment", "scale statefulset", "rollout pause", "rollout resume", "sim pause kubelet"]
        wanted += [f"rollout undo {kind}" for kind in ("deployment", "statefulset", "daemonset")]
        wanted += ["Recreate", "OnDelete", "partition", "Parallel", "maxSurge", " missing", " unready"]
        self.assertEqual([words for words in wanted if words not in text], [])

    def test_the_first_forty_under_policies_cover_each_policy(self) -> None:
        text = "".join(render(generate(seed, policies.KINDS)) for seed in range(1, 41))
        wanted = ["patch quota", "delete limits", "--global-default", "intruder", "--force-conflicts", "=other"]
        self.assertEqual([words for words in wanted if words not in text], [])

    def test_seeds_are_one_number_or_a_range_with_both_ends(self) -> None:
        self.assertEqual([list(seed_range(text)) for text in ("7", "1-3")], [[7], [1, 2, 3]])
        for text in ("", "x", "3-1", "-1", "1-", "1-99999999999999999999999"):
            with self.subTest(text):
                self.assertRaises(argparse.ArgumentTypeError, seed_range, text)


def verdict(simulated: str, *real_runs: str) -> Verdict:
    """Each letter is the output of one command."""
    runs = [[Entry("look", output=[letter]) for letter in letters] for letters in (simulated, *real_runs)]
    return judge(runs[0], runs[1:])


class Verdicts(unittest.TestCase):
    def test_one_equal_run_is_enough(self) -> None:
        self.assertIs(verdict("abc", "abc"), Verdict.SAME)
        self.assertIs(verdict("abc", "axc", "abc"), Verdict.RACE)

    def test_a_race_does_not_excuse_a_fault_before_it(self) -> None:
        self.assertIs(verdict("abc", "axc", "axc"), Verdict.DIFFERS)
        self.assertIs(verdict("abc", "axc", "axy"), Verdict.DIFFERS)

    def test_pieces_of_several_runs_do_not_make_a_match(self) -> None:
        self.assertIs(verdict("abc", "xbc", "abx"), Verdict.UNDECIDED)
