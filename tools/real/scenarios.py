"""Runs random scenarios on a real control plane (-) and on kubestep (+), and shows where they first differ."""

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from . import generator, policies
from .cluster import Cluster, new_cluster
from .comparison import disagreements, show
from .control_plane import check_programs
from .running import Failure, exit_with, positive, share_out
from .transcript import Entry, parse, render
from .verdict import Verdict, agreed_length, closest, judge

MOST_SEEDS = 100_000


def seed_range(text: str) -> range:
    given = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    seeds = range(int(given[1]), int(given[2] or given[1]) + 1) if given else range(0)
    if not seeds or seeds[MOST_SEEDS:]:
        raise argparse.ArgumentTypeError(f'"{text}" is not a seed, or a range of up to {MOST_SEEDS} such as 1-100')
    return seeds


def simulate(kubestep: Path, scenario: list[Entry]) -> list[Entry]:
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
        file.write(render(scenario))
        file.flush()
        done = subprocess.run([kubestep.resolve(), "replay", file.name], capture_output=True, text=True, check=False)
    replayed = parse(done.stdout)
    if done.returncode or len(replayed) != len(scenario):
        raise Failure(f"{kubestep} did not replay the scenario\n{done.stderr}".strip())
    return replayed


def run_until_matched(cluster: Cluster, simulated: list[Entry], most_runs: int) -> list[list[Entry]]:
    runs = []
    for _ in range(most_runs):
        runs.append(cluster.play(simulated))
        cluster.clear()
        if not disagreements(runs[-1], simulated):
            break
    return runs


def explain(simulated: list[Entry], runs: list[list[Entry]]) -> list[str]:
    best, lines = closest(simulated, runs), []
    if (index := agreed_length(best, simulated)) < len(best):
        lines += ["  real (-) and kubestep (+):", show(best, simulated, index)]
    other = min(runs, key=lambda run: agreed_length(best, run))
    if (index := agreed_length(best, other)) < len(best):
        lines += ["  two real runs, of which + is closer to kubestep:", show(other, best, index)]
    return lines


def main() -> bool:
    parser = argparse.ArgumentParser(prog="./x scenarios", description=__doc__)
    add = parser.add_argument
    add("seeds", nargs="+", type=seed_range, metavar="SEEDS", help="a seed, or a range such as 1-100")
    add("--kubestep", type=Path, default=Path("target/release/kubestep"), metavar="PATH", help="(%(default)s)")
    add("--policies", action="store_true", help="add quotas, LimitRanges, priorities and server-side apply")
    add("--keep", type=Path, metavar="FOLDER", help="write each scenario's closest real run there, as seed-N.txt")
    add("--runs", type=positive, default=4, metavar="N", help="the most real runs of a scenario that differs (4)")
    add("--jobs", type=positive, default=2, metavar="N", help="control planes to run at once (2)")
    options = parser.parse_args()
    if not options.kubestep.is_file():
        raise Failure(f"there is no {options.kubestep}: build it, or name another with --kubestep")
    check_programs()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    verdicts: list[Verdict] = []
    kinds = policies.KINDS if options.policies else generator.KINDS

    def work(seeds: Iterator[int]) -> None:
        with new_cluster() as cluster:
            for seed in seeds:
                try:
                    simulated = simulate(options.kubestep, generator.generate(seed, kinds))
                    runs = run_until_matched(cluster, simulated, options.runs)
                except Failure as error:
                    raise Failure(f"seed {seed}: {error}") from error
                verdict = judge(simulated, runs)
                verdicts.append(verdict)
                if options.keep:
                    (options.keep / f"seed-{seed}.txt").write_text(render(closest(simulated, runs)), encoding="utf-8")
                headline = f"{verdict.value} {seed}" + (f" ({len(runs)} real runs)" if runs[1:] else "")
                print("\n".join([headline, *explain(simulated, runs), ""]), end="", flush=True)

    share_out(sorted({seed for seeds in options.seeds for seed in seeds}), options.jobs, work)
    counts = Counter(verdicts)
    print(", ".join(f"{counts[verdict]} {verdict.value}" for verdict in Verdict))
    return not counts[Verdict.DIFFERS] and not counts[Verdict.UNDECIDED]


if __name__ == "__main__":
    exit_with(main)
