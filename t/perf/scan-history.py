#!/usr/bin/env python3
"""Scans each distinct line that a project's memory files ever had, and prints the hits.

The text is taken to be innocent, so the exit status is 1 if a line is taken for a secret or an
injection. Read the private details to tell true from false. Run `make t/perf/scan-lines` first.
"""

from __future__ import annotations

import os
import subprocess

from replay import BUILD, Tally, die, make_parser, scratch_clone

SCANNER = BUILD / "t/perf/scan-lines"
PATHS = [".agentera", "TODO.md", "CHANGELOG.md", "DECISIONS.md", "PROGRESS.md"]


def main() -> None:
    arguments = make_parser(__doc__).parse_args()
    if not SCANNER.exists():
        die(f"there is no {SCANNER}; run 'make t/perf/scan-lines' in {BUILD}")
    with scratch_clone(arguments) as clone:
        style = ["--format=", "-U0", "--output-indicator-new=>", "--full-history"]
        log = clone.git("log", *style, clone.tip, "--", *PATHS)
    lines = sorted({line[1:] for line in log.split("\n") if line.startswith(">")})
    hits = subprocess.check_output(
        [SCANNER], input=os.fsencode("\n".join(lines))
    ).decode()
    found: dict[tuple[str, int], list[str]] = {}
    for name, category, number in (hit.split("\t") for hit in hits.splitlines()):
        found.setdefault((name, int(number)), []).append(category)

    tally = Tally("lines", "secrets", "injections", "private details")
    tally.counts["lines"] = len(lines)
    for (name, line), categories in found.items():
        tally.count(name, ", ".join(sorted(set(categories))), [lines[line - 1]])
    tally.counts["wrong"] = tally.counts["secrets"] + tally.counts["injections"]
    tally.finish()


if __name__ == "__main__":
    main()
