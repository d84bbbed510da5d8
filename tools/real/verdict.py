"""Tells a fault of kubestep's from a race in the real cluster, which can give different output for the same commands."""

from enum import Enum

from .comparison import disagreements
from .transcript import Entry


class Verdict(Enum):
    SAME = "same"
    # The real runs differ among themselves, and one of them is kubestep's from start to end.
    RACE = "race"
    # None is, but they already differ among themselves where the closest one parts from kubestep.
    UNDECIDED = "undecided"
    DIFFERS = "differs"


def agreed_length(one: list[Entry], other: list[Entry]) -> int:
    return min(disagreements(one, other), default=len(one))


def closest(simulated: list[Entry], real_runs: list[list[Entry]]) -> list[Entry]:
    return max(real_runs, key=lambda run: agreed_length(run, simulated))


def judge(simulated: list[Entry], real_runs: list[list[Entry]]) -> Verdict:
    best = closest(simulated, real_runs)
    with_kubestep = agreed_length(best, simulated)
    with_each_other = min(agreed_length(best, run) for run in real_runs)
    if with_kubestep == len(simulated):
        return Verdict.SAME if with_each_other == len(simulated) else Verdict.RACE
    return Verdict.UNDECIDED if with_each_other <= with_kubestep else Verdict.DIFFERS
