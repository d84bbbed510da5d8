"""The `sim` commands that have a meaning on a real control plane."""

import re

from .pods import IMAGE_BEHAVIOURS
from .running import Failure

SimCommand = tuple[str | int, ...]
# kubestep's names for them, which the controller manager shares.
PAUSABLE = {"kubelet", "scheduler", "deployment", "replicaset", "statefulset", "daemonset", "job", "garbage-collector"}


def parse_sim(command: str) -> SimCommand | None:
    """The words after `sim`, with numbers as numbers. `None` if the command is one for the shell."""
    match command.split():
        case ["sim", "settle" | "scaling" as verb]:
            return (verb,)
        case ["sim", "wait", time] if re.fullmatch(r"\d+[sm]", time):
            return "wait", int(time[:-1]) * (60 if time.endswith("m") else 1)
        case ["sim", "nodes", count] if count.isdecimal():
            return "nodes", int(count)
        case ["sim", "image", image, behaviour] if behaviour in IMAGE_BEHAVIOURS:
            return "image", image, behaviour
        case ["sim", "node", name, "down" | "up" as state]:
            return "node", name, state
        case ["sim", "pause" | "resume" as verb, name] if name in PAUSABLE:
            return verb, name
        case ["sim", *_]:
            raise Failure(f"`{command}` cannot be recorded. docs/recording.md lists the `sim` commands that can")
        case _ if re.match(r"[^\n]*[;&|] *sim ", command):
            raise Failure(f"`sim` must be a command of its own to be recorded: {command}")
    return None
