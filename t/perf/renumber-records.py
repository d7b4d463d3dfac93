#!/usr/bin/env python3
"""Replays with `git agentera renumber` each commit in which a team renumbered ADRs or tasks.

Such a commit renames a record and changes only the number in its name. Each line in which it
changes only those numbers is one that the team moved. We move it too, or list it, or miss it.
A line that only we move is "extra": the team may have overlooked it, so read it.

It is wrong to miss a line, to move it otherwise than the team, to change more than those numbers,
or to refuse a number that is free. The exit status is 1 if anything is wrong. The baseline is
`git mv`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from replay import OLDEST_FIRST, Clone, Tally, follows, make_parser, scratch_clone

RECORD = re.compile(
    r"((?:.*/)?(?:adrs?|decisions|tasks)/[A-Za-z-]*)([0-9]+)([-_ ][^/]*\.md)"
)
LISTED = re.compile(r"(?m)^(.+?):([0-9]+): .* → ")


@dataclass
class Move:
    old: str
    new: str
    prefix: str
    numbers: tuple[int, int]


def find_moves(clone: Clone) -> Iterator[tuple[str, list[Move]]]:
    style = ["-z", "--format=%H", "--name-status", "--no-renames", "--diff-filter=AD"]
    log = clone.git("log", *OLDEST_FIRST, *style, clone.tip)
    _, *pieces = re.split(r"([0-9a-f]{40,64})\0\n", log)
    for commit, changes in zip(pieces[::2], pieces[1::2]):
        fields = changes.split("\0")
        records = {
            (status, name[1], name[3]): name
            for status, path in zip(fields[::2], fields[1::2])
            if (name := RECORD.fullmatch(path))
        }
        moves = [
            Move(old[0], new[0], prefix, (int(old[2]), int(new[2])))
            for (status, prefix, slug), old in records.items()
            if status == "D" and (new := records.get(("A", prefix, slug)))
            if int(old[2]) != int(new[2])
        ]
        if moves:
            yield commit, moves


def is_taken(clone: Clone, move: Move) -> bool:
    """Also in the folders beside it, where Backlog.md keeps its completed tasks."""
    folder, start = os.path.split(move.prefix)
    name = re.compile(rf"{start}0*{move.numbers[1]}[-_ ]")
    root = clone.path / folder
    paths = root.parent.rglob("*") if start else root.iterdir()
    return any(name.match(path.name) for path in paths)


def renumber(
    clone: Clone, moves: list[Move], baseline: str | None
) -> tuple[list[str], list[Move]]:
    """Returns what each command printed, and the moves that were refused."""
    printed = []
    while moves:
        refused = []
        for move in moves:
            ours = ["agentera", "renumber", "--force", move.old, str(move.numbers[1])]
            words = ["mv", move.old, move.new] if baseline else ours
            status, _, errors = clone.attempt(*words)
            printed.append(errors)
            if status:
                refused.append(move)
        # One move may have freed the number that another wants.
        if refused == moves:
            break
        moves = refused
    return printed, moves


def compare(
    before: list[str], after: list[str], numbers: dict[int, int]
) -> dict[int, str | None]:
    """Each line that changed, by its number: its new text, or None if more than numbers did."""
    gone: list[int] = []
    came: list[str] = []
    edits = SequenceMatcher(None, before, after).get_opcodes()
    for tag, start, end, new_start, new_end in edits:
        if tag != "equal":
            gone += range(start, end)
            came += after[new_start:new_end]
    changes = {}
    for index in gone:
        matches = (line for line in came if follows(before[index], line, numbers))
        text = next(matches, None)
        if text is not None:
            came.remove(text)
        if text != before[index]:
            changes[index + 1] = text
    return changes


def judge(
    clone: Clone, commit: str, moves: list[Move], printed: list[str], tally: Tally
) -> None:
    clone.git("add", "--all", "--force")
    result, parent = clone.git("write-tree").strip(), f"{commit}^"
    numbers = dict(move.numbers for move in moves)
    names = {move.old: move.new for move in moves}
    warnings = "".join(text.partition("were left")[2] for text in printed)
    listed = set(LISTED.findall(warnings))
    paths = {*clone.changed(parent, commit), *clone.changed(parent, result)}
    for path in sorted(paths):
        name = names.get(path, path)
        before = clone.read(parent, path).split("\n")
        if before == [""]:
            continue
        theirs = compare(before, clone.read(commit, name).split("\n"), numbers)
        ours = compare(before, clone.read(result, name).split("\n"), numbers)
        for line in sorted({*theirs, *ours}):
            old = before[line - 1]
            their, our = theirs.get(line, old), ours.get(line, old)
            details = [f"was:  {old}", f"team: {their}", f"ours: {our}"]
            case = f"{commit[:10]} {path}:{line}", details
            if our is None:
                tally.count("wrong", *case)
            elif their is None:
                continue
            elif our == their:
                tally.count("moved")
            elif follows(their, our, numbers):
                tally.count("extra", *case)
            elif {(path, str(line)), (name, str(line))} & listed:
                tally.count("listed")
            else:
                tally.count("missed")
                tally.count("wrong", *case)


def main() -> None:
    arguments = make_parser(__doc__, ("git",)).parse_args()
    tally = Tally("commits", "records", "refused", "moved", "listed", "missed", "extra")
    with scratch_clone(arguments) as clone:
        for commit, moves in find_moves(clone):
            tally.count("commits")
            clone.git("reset", "--hard", f"{commit}^")
            if not arguments.baseline:
                clone.git("agentera", "init")
            printed, refused = renumber(clone, moves, arguments.baseline)
            for move in moves:
                tally.count("records")
                case = f"{commit[:10]} {move.old} to {move.numbers[1]}"
                if move in refused and is_taken(clone, move):
                    tally.count("refused", f"{case}, which is taken")
                elif move in refused:
                    errors = [text.strip() for text in printed if "error: " in text]
                    tally.count("wrong", f"{case} is refused", errors)
            made = [move for move in moves if move not in refused]
            judge(clone, commit, made, printed, tally)
    tally.finish()


if __name__ == "__main__":
    main()
