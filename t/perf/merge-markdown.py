#!/usr/bin/env python3
"""Makes again each merge of a project in which both sides changed a Markdown file.

A clean result is wrong if it loses or doubles a line, puts one into a version that had been
released, or takes one out of it. The exit status is 1 if any is wrong.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from replay import Clone, Tally, make_parser, scratch_clone

VERSION = re.compile(r"\W*v?([0-9]+\.[0-9][\w.-]*)")
OPEN = re.compile(r"\W*(unreleased|next)|.*\b(unreleased|next)\W*$", re.IGNORECASE)
UNDERLINE = re.compile(r"===+|---+")


class Page:
    def __init__(self, text: str) -> None:
        self.lines: Counter[str] = Counter()
        self.headings: set[str] = set()
        self.releases: dict[str, set[str]] = {}
        release: set[str] = set()
        lines = [line.rstrip() for line in text.split("\n")]
        for line, below in zip(lines, lines[1:] + [""]):
            if not line or UNDERLINE.fullmatch(line):
                continue
            self.lines[line] += 1
            if not re.match("#+ ", line) and not UNDERLINE.fullmatch(below):
                release.add(line)
                continue
            self.headings.add(line)
            if OPEN.match(line):
                release = set()
            elif version := VERSION.match(line):
                release = self.releases.setdefault(version[1], set())


def judge_counts(base: Page, ours: Page, theirs: Page, result: Page) -> Iterator[str]:
    for line in ours.lines | theirs.lines | result.lines:
        was, left, right = base.lines[line], ours.lines[line], theirs.lines[line]
        wanted = left if left == right else left + right - was
        if result.lines[line] < wanted:
            yield f"lost: {line}"
        elif result.lines[line] > max(wanted, 0) and line not in result.headings:
            yield f"once too often: {line}"


def judge_releases(base: Page, ours: Page, theirs: Page, result: Page) -> Iterator[str]:
    for version in sorted({*ours.releases, *theirs.releases} & {*result.releases}):
        left, right = (side.releases.get(version, set()) for side in (ours, theirs))
        for line in sorted(result.releases[version] - left - right):
            yield f"put into {version}: {line}"
        released = (left | right) - base.releases.get(version, set())
        for line in sorted(released - result.releases[version]):
            if line in result.lines:
                yield f"taken out of {version}: {line}"


def find_merges(clone: Clone, path: str) -> Iterator[list[str]]:
    """Each merge, its base and its sides. One that has several bases is left out."""
    merges = clone.git(
        "rev-list", "--merges", "--max-parents=2", "--parents", clone.tip
    )
    for merge, *sides in map(str.split, merges.splitlines()):
        bases = clone.attempt("merge-base", "--all", *sides)[1].split()
        if len(bases) != 1 or bases[0] in sides:
            continue
        names = "".join(f"{commit}:{path}\n" for commit in bases + sides)
        blobs = clone.git("cat-file", "--batch-check", stdin=names).splitlines()
        if len({blob for blob in blobs if not blob.endswith(" missing")}) == 3:
            yield [merge, *bases, *sides]


def main() -> None:
    parser = make_parser(__doc__, ("git", "union"))
    parser.add_argument(
        "--file",
        default="CHANGELOG.md",
        help="TODO.md or the changelog; by default CHANGELOG.md",
    )
    arguments = parser.parse_args()
    path = arguments.file
    tally = Tally("merges", "clean", "in conflict")
    with scratch_clone(arguments) as clone:
        if path != "TODO.md":
            (clone.path / ".agentera").mkdir()
            clone.git(
                "config", "-f", ".agentera/config", "agentera.changelog.path", path
            )
        clone.set_up_merging(arguments.baseline)
        for merge, base, ours, theirs in find_merges(clone, path):
            tally.count("merges")
            clone.git("update-ref", "HEAD", ours)
            output = clone.attempt(
                "merge-tree",
                "--write-tree",
                "--name-only",
                "--no-messages",
                ours,
                theirs,
            )[1]
            tree, *conflicts = output.splitlines()
            if path in conflicts:
                tally.count("in conflict", merge[:10])
                continue
            tally.count("clean")
            pages = [
                Page(clone.read(name, path)) for name in (base, ours, theirs, tree)
            ]
            if faults := [*judge_counts(*pages), *judge_releases(*pages)]:
                tally.count("wrong", merge[:10], faults)
    tally.finish()


if __name__ == "__main__":
    main()
