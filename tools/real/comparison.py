"""What counts as the same output. src/shell/masking.rs reads the same table, and passes the same examples."""

import difflib
import itertools
import json
import re
from pathlib import Path

from .transcript import Entry, prompted

ROOT = Path(__file__).resolve().parents[2]
TRANSCRIPTS = ROOT / "tests" / "transcripts"
RULES = json.loads((ROOT / "src" / "shell" / "masks.json").read_text(encoding="utf-8"))
MASKS = [(re.compile(pattern), mask.replace("$1", r"\1")) for pattern, mask in RULES["masks"]]


def has(rule: str, line: str) -> bool:
    return re.search(RULES[rule], line) is not None


def comparable(output: list[str]) -> list[str]:
    """The output without all that two real runs would not agree on."""
    lines, has_ages = [], False
    for line in output:
        if has("skipped", line):
            continue
        for pattern, mask in MASKS:
            line = pattern.sub(mask, line)
        if has_ages or has("table_row", line):
            line = re.sub(RULES["age"], "<age>", line)
        has_ages |= has("age_header", line)
        lines.append(line.removesuffix(line.lstrip()) + " ".join(line.split()))
    groups = itertools.groupby(lines, lambda line: has("generated_name", line) and not has("event", line))
    return [line for is_unordered, group in groups for line in (sorted(group) if is_unordered else group)]


def disagreements(one: list[Entry], other: list[Entry]) -> list[int]:
    """The indexes of the commands for which two runs printed different things."""
    pairs = enumerate(zip(one, other, strict=True))
    return [index for index, (left, right) in pairs if comparable(left.output) != comparable(right.output)]


def show(one: list[Entry], other: list[Entry], index: int) -> str:
    """One command, with `-` before the lines that only `one` printed and `+` before those of `other`."""
    diff = difflib.unified_diff(comparable(one[index].output), comparable(other[index].output), lineterm="", n=8)
    lines = [line for line in itertools.islice(diff, 2, None) if not line.startswith("@@")]
    return "\n".join([f"  command {index + 1}: {prompted(one[index].command)[0]}", *(f"    {line}" for line in lines)])
