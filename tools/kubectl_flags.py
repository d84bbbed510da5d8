"""Writes src/kubectl/verbs/real.txt, the commands and flags of the kubectl that is on PATH.

usage: python3 tools/kubectl_flags.py

A line is a command, a colon, and its flags as `name` or `name,letter`. The first line has the flags of all commands.
"""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def kubectl(*arguments: str) -> str:
    return subprocess.run(["kubectl", *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout


def flags(page: str) -> str:
    found = re.findall(r"^    (?:-(\w), )?--([\w-]+)=", page, re.MULTILINE)
    return "".join(f" {name},{letter}" if letter else f" {name}" for letter, name in found)


def lines(command: list[str]) -> Iterator[str]:
    page = kubectl(*command, "--help")
    if command:
        yield f"{' '.join(command)}:{flags(page)}"
    for section in re.findall(r"^[^\n]*Commands[^\n]*:\n((?:  .*\n)+)", page, re.MULTILINE):
        for row in section.splitlines():
            yield from lines([*command, row.split()[0]])


if __name__ == "__main__":
    table = [f":{flags(kubectl('options'))}", *sorted([*lines([]), "options:"])]
    (ROOT / "src/kubectl/verbs/real.txt").write_text("\n".join(table) + "\n")
