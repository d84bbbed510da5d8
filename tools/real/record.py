"""Runs transcripts on a real control plane, a new one for each, and writes what it printed into them."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from .cluster import new_cluster
from .comparison import TRANSCRIPTS, disagreements, show
from .control_plane import check_programs
from .running import Failure, exit_with, positive, share_out
from .sim import parse_sim
from .transcript import Entry, parse, render


def files_in(path: Path) -> list[Path]:
    if not path.exists():
        raise Failure(f"there is no file or folder {path}")
    files = sorted(path.rglob("*.txt")) if path.is_dir() else [path]
    if not files:
        raise Failure(f"{path} holds no .txt file")
    return files


def read(path: Path) -> list[Entry]:
    """Refuses now what would otherwise fail minutes into a run."""
    try:
        entries = parse(path.read_text(encoding="utf-8"))
        for entry in entries:
            parse_sim(entry.command)
    except (Failure, UnicodeDecodeError) as error:
        raise Failure(f"{path}: {error}") from error
    if not entries:
        raise Failure(f'{path} has no commands: each starts with "$ "')
    return entries


def record(path: Path, recorded: list[Entry], only_verify: bool) -> tuple[str, list[str]]:
    """One word for the outcome, and the details."""
    try:
        with new_cluster() as cluster:
            fresh = cluster.play(recorded)
    except Failure as error:
        return "failed", [f"  {error}"]
    changed = disagreements(recorded, fresh)
    if not changed:
        # The file is left alone, or each run would change its hashes and ages.
        return "same", []
    if only_verify:
        return "differs", [show(recorded, fresh, index) for index in changed]
    path.write_text(render(fresh), encoding="utf-8")
    return "recorded", []


def main() -> bool:
    parser = argparse.ArgumentParser(prog="./x record", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="a file or folder (tests/transcripts)")
    parser.add_argument("--verify", action="store_true", help="change no file, and show where the new run (+) differs")
    parser.add_argument("--jobs", type=positive, default=2, metavar="N", help="control planes to run at once (2)")
    options = parser.parse_args()
    transcripts = {file: read(file) for path in options.paths or [TRANSCRIPTS] for file in files_in(path)}
    check_programs()
    outcomes: list[str] = []

    def work(paths: Iterator[Path]) -> None:
        for path in paths:
            outcome, details = record(path, transcripts[path], options.verify)
            outcomes.append(outcome)
            print("\n".join([f"{outcome} {path}", *details, ""]), end="", flush=True)

    share_out(list(transcripts), options.jobs, work)
    print(", ".join(f"{count} {outcome}" for outcome, count in Counter(outcomes).most_common()))
    if "failed" in outcomes:
        raise Failure("not every transcript could be run")
    return "differs" not in outcomes


if __name__ == "__main__":
    exit_with(main)
