"""Writes src/api/zones.txt from this machine's copy of the IANA time zone database.

usage: python3 tools/zones.py > src/api/zones.txt

A cluster's clock starts in 2026, so only the rule that ends each zone's file is kept. A line holds a rule, a tab, and the
zones that follow it. A rule is the minutes ahead of UTC; with daylight saving, then the minutes ahead during it, and
its start and its end, each as month, week (5 is the last), weekday (0 is Sunday) and minute of the day.
"""

import re
import zoneinfo
from collections import defaultdict
from pathlib import Path

DATABASE = Path(zoneinfo.TZPATH[0])
NAME = r"(?:<[^>]*>|[A-Za-z]+)"
CLOCK = r"[-+]?[\d:]+"
CHANGE = rf",M(\d+)\.(\d)\.(\d)(?:/({CLOCK}))?"
POSIX_RULE = re.compile(rf"{NAME}({CLOCK})(?:{NAME}({CLOCK})?{CHANGE}{CHANGE})?")
USUAL_CHANGE = "2:00"
USUAL_SAVING = 60


def minutes(clock: str) -> int:
    hours, _, rest = clock.lstrip("+-").partition(":")
    return (int(hours) * 60 + int(rest or 0)) * (-1 if clock.startswith("-") else 1)


def rule_of(zone: str) -> list[int]:
    footer = (DATABASE / zone).read_bytes().splitlines()[-1].decode()
    match = POSIX_RULE.fullmatch(footer)
    if not match:
        raise SystemExit(f"{zone} has a rule of an unknown form: {footer}")
    standard, saving, *changes = match.groups()
    # POSIX counts westward.
    rule = [-minutes(standard)]
    if changes[0]:
        rule.append(-minutes(saving) if saving else rule[0] + USUAL_SAVING)
        for *date, clock in (changes[:4], changes[4:]):
            rule += [*map(int, date), minutes(clock or USUAL_CHANGE)]
    return rule


def main() -> None:
    zones: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for zone in sorted(zoneinfo.available_timezones() - {"localtime"}):
        zones[tuple(rule_of(zone))].append(zone)
    version = (DATABASE / "tzdata.zi").read_text().splitlines()[0].split()[-1]
    print(f"# Made by tools/zones.py from release {version} of the time zone database.")
    for rule, names in sorted(zones.items()):
        print(" ".join(map(str, rule)), " ".join(names), sep="\t")


if __name__ == "__main__":
    main()
