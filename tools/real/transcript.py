"""The transcript format, as src/shell/transcript.rs reads and writes it."""

from dataclasses import dataclass, field


@dataclass
class Entry:
    command: str
    comments: list[str] = field(default_factory=list)
    output: list[str] = field(default_factory=list)


def parse(text: str) -> list[Entry]:
    entries: list[Entry] = []
    comments: list[str] = []
    for line in text.removesuffix("\n").split("\n"):
        if line.startswith("## "):
            comments.append(line)
        elif line.startswith("$ "):
            entries.append(Entry(line[2:], comments))
            comments = []
        elif entries and not entries[-1].output and line[:2] in (">", "> "):
            entries[-1].command += f"\n{line[2:]}"
        elif entries:
            entries[-1].output.append(line)
    return entries


def prompted(command: str) -> list[str]:
    first, *further = command.split("\n")
    return [f"$ {first}"] + [f"> {line}" if line else ">" for line in further]


def render(entries: list[Entry]) -> str:
    return "".join(f"{line}\n" for each in entries for line in each.comments + prompted(each.command) + each.output)
