#!/usr/bin/env python3
"""Forks a project wherever a commit added a decision or a cycle, and merges the two.

The fork gets the project's next entry, under the number that the commit took, and a note that
mentions it. Each side is the trunk in turn, so the project's own mentions have to move too.

A clean result is wrong if an entry is lost, doubled or altered, a number stands twice or the
trunk's has moved, a mention does not follow, or any other line changes. The exit status is 1 if
any is wrong. Needs PyYAML.
"""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

import yaml

from replay import (
    NUMBER,
    NUMBERS,
    OLDEST_FIRST,
    Clone,
    Tally,
    die,
    expand,
    follows,
    make_parser,
    scratch_clone,
)

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
NOTE = "note-of-the-fork.txt"
FULL_LIMIT, ARCHIVE_LIMIT = 10, 40


@dataclass
class Kind:
    path: str
    key: str
    word: str
    newest_first: bool


KINDS = [
    Kind(".agentera/decisions.yaml", "decisions", "Decision", False),
    Kind(".agentera/progress.yaml", "cycles", "Cycle", True),
]


def flatten(node: yaml.Node, name: str = "") -> Iterator[str]:
    """One line for each value, as in "context.intent: Finish the feature"."""
    if isinstance(node, yaml.MappingNode):
        for key, value in sorted(node.value, key=lambda member: str(member[0].value)):
            yield from flatten(value, f"{name}.{key.value}")
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from flatten(item, name)
    else:
        yield f"{name[1:]}: {node.value}"


class Entry:
    def __init__(self, node: yaml.Node, lines: list[str]) -> None:
        fields = list(flatten(node))
        # An archived entry may have its number only in its summary.
        named = [
            field
            for field in fields
            if field.startswith(("number: ", "summary: ", ": "))
        ]
        self.number = int([*NUMBER.findall(" ".join(named)), 0][0])
        self.fields = [field for field in fields if not field.startswith("number: ")]
        self.words = NUMBERS.sub("", "\n".join(self.fields))
        self.start, self.end = node.start_mark.line, node.end_mark.line
        self.text = "\n".join(lines[self.start : self.end])


class Log:
    def __init__(self, clone: Clone, commit: str, kind: Kind) -> None:
        """A file that does not parse has no entries."""
        self.commit, self.kind = commit, kind
        text = clone.read(commit, kind.path)
        self.lines = text.split("\n")
        try:
            root = yaml.compose(text, LOADER)
        except yaml.YAMLError:
            root = None
        members = root.value if isinstance(root, yaml.MappingNode) else []
        lists = {
            key.value: node.value for key, node in members if node.id == "sequence"
        }
        self.full = [Entry(node, self.lines) for node in lists.get(kind.key, [])]
        self.archived = [Entry(node, self.lines) for node in lists.get("archive", [])]
        self.entries = self.full + self.archived
        self.numbers = Counter(entry.number for entry in self.entries)

    def newer_than(self, other: Log) -> list[Entry]:
        newest = max(other.numbers, default=0)
        return sorted(
            (e for e in self.full if e.number > newest), key=lambda e: e.number
        )

    def with_entry(self, entry: Entry, number: int) -> str:
        text = re.sub(
            r"(?m)^([- ] number: ).*", rf"\g<1>{number}", textwrap.dedent(entry.text)
        )
        first, last = self.full[0], self.full[-1]
        text = textwrap.indent(text, " " * first.text.index("-"))
        at = first.start if self.kind.newest_first else last.end
        return "\n".join([*self.lines[:at], text, *self.lines[at:]])


def find_steps(clone: Clone, kind: Kind) -> Iterator[tuple[Log, Log, Entry]]:
    """The log before and after each commit that added to it, and the next entry after those."""
    step = None
    history = clone.git("rev-list", *OLDEST_FIRST, clone.tip, "--", kind.path)
    for commit in history.split():
        before, after = Log(clone, f"{commit}^", kind), Log(clone, commit, kind)
        if step and (later := after.newer_than(step[1])):
            yield (*step, later[0])
            step = None
        # Where the commit itself repeats a number, no result is known to be right.
        if before.full and {
            after.numbers[e.number] for e in after.newer_than(before)
        } == {1}:
            step = before, after


def commit_fork(clone: Clone, base: Log, entry: Entry, number: int) -> Log:
    note = f"See {base.kind.word} {number}.\n"
    commit = clone.fork(
        base.commit, {base.kind.path: base.with_entry(entry, number), NOTE: note}
    )
    fork = Log(clone, commit, base.kind)
    if len(fork.full) != len(base.full) + 1:
        die(f"cannot add an entry to {base.commit}:{base.kind.path}")
    return fork


class Judge:
    """Holds a result to one of its sides."""

    def __init__(self, base: Log, side: Log, result: Log) -> None:
        self.base, self.side, self.result = base, side, result
        self.word = base.kind.word
        self.moves = {
            entry.number: there.number
            for entry in side.newer_than(base)
            for there in result.full
            if there.words == entry.words and there.number != entry.number
        }

    def mentions(self, line: str) -> set[int]:
        lists = re.findall(rf"\b{self.word}s? {NUMBERS.pattern}\b", line)
        return {number for numbers in lists for number in expand(numbers)}

    def lines(
        self, base: list[str], side: list[str], result: list[str]
    ) -> Iterator[str]:
        """In a line that the side wrote, "Decision 12" must follow, and a "D12" or a "12" may."""
        if side == result and not self.moves:
            return
        old = set(base)
        for before, after in zip_longest(side, result, fillvalue="(no line)"):
            moves = {} if before in old else self.moves
            if not follows(before, after, moves):
                yield f"altered: {before} => {after}"
            elif self.mentions(after) != {
                moves.get(n, n) for n in self.mentions(before)
            }:
                yield f"does not follow: {after}"

    def may_be_compacted(self, entry: Entry) -> bool:
        result = self.result
        if entry in self.side.archived:
            return (
                entry.number not in result.numbers
                and len(result.archived) >= ARCHIVE_LIMIT
            )
        newer = [there for there in result.full if there.number > entry.number]
        is_archived = any(there.number == entry.number for there in result.archived)
        return is_archived and len(newer) >= FULL_LIMIT

    def entries(self, entries: list[Entry]) -> Iterator[str]:
        old = [field for entry in self.base.entries for field in entry.fields]
        for entry in entries:
            place = self.moves.get(entry.number, entry.number), entry.words
            found = [
                there
                for there in self.result.entries
                if (there.number, there.words) == place
            ]
            if found:
                yield from self.lines(old, entry.fields, found[0].fields)
            elif not self.may_be_compacted(entry):
                yield f"lost or altered: {self.word} {entry.number}"

    def files(self, clone: Clone, paths: set[str]) -> Iterator[str]:
        for path in sorted(paths):
            logs = self.base, self.side, self.result
            texts = [clone.read(log.commit, path).split("\n") for log in logs]
            yield from (f"{path}: {fault}" for fault in self.lines(*texts))


def judge(clone: Clone, base: Log, real: Log, fork: Log, trunk: Log) -> Iterator[str]:
    result = Log(clone, "HEAD", base.kind)
    of_real, of_fork = Judge(base, real, result), Judge(base, fork, result)
    for number, count in result.numbers.items():
        if count > max(real.numbers[number], 1):
            yield f"stands twice: {base.kind.word} {number}"
    if len(result.entries) > len(real.entries) + 1:
        yield "has more entries than its sides"
    if (of_real if trunk is real else of_fork).moves:
        yield "the trunk's entry has moved"
    yield from of_real.entries(real.entries)
    yield from of_fork.entries(fork.newer_than(base))
    changed = {
        path
        for log in (real, result)
        for path in clone.changed(base.commit, log.commit)
    }
    yield from of_real.files(clone, changed - {base.kind.path, NOTE})
    yield from of_fork.files(clone, {NOTE})


def main() -> None:
    arguments = make_parser(__doc__, ("git", "union")).parse_args()
    tally = Tally("merges", "clean", "in conflict")
    with scratch_clone(arguments) as clone:
        clone.set_up_merging(arguments.baseline)
        for base, real, entry in (
            step for kind in KINDS for step in find_steps(clone, kind)
        ):
            number = real.newer_than(base)[0].number
            fork = commit_fork(clone, base, entry, number)
            for trunk, other, way in (
                (real, fork, "as the trunk"),
                (fork, real, "as the branch"),
            ):
                case = f"{base.kind.word} {number}, with {real.commit[:10]} {way}"
                tally.count("merges")
                clone.git("reset", "--hard", trunk.commit)
                if clone.attempt("merge", "--no-edit", other.commit)[0]:
                    tally.count("in conflict", case)
                    continue
                tally.count("clean")
                if faults := list(judge(clone, base, real, fork, trunk)):
                    tally.count("wrong", case, faults)
    tally.finish()


if __name__ == "__main__":
    main()
