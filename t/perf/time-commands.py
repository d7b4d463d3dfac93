#!/usr/bin/env python3
"""Times the daily commands in a clone of a project, each beside plain git.

Reads are held against `git status`, and against another program if one is named. Commits and merges
are held against a clone without git agentera, and against a floor: a clone whose hooks and driver
only start this program and the gits that any such tool would need, and do no work. Times are
medians, of commands run in turn.
"""

from __future__ import annotations

import argparse
import json
import shlex
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass

from replay import Clone, die, make_parser, scratch_clone

SOURCE = "timed.c"
DECISIONS_ADDED = 10

# Every version of these has to be read once, to know what the logs have held.
LOGS = [
    path
    for log in ("decisions", "progress", "health")
    for path in (
        f".agentera/{log}.yaml",
        f".agentera/{log.upper()}.md",
        f"{log.upper()}.md",
    )
]

START = "git-agentera --version >/dev/null"
FLOOR_HOOKS = {
    "pre-commit": f"{START} && exec git diff --cached --raw >/dev/null",
    "prepare-commit-msg": "",
    "commit-msg": f"case $1 in *MERGE_MSG) {START} && exec git cat-file -e HEAD; esac",
    "post-commit": "",
    "post-merge": f"""{START} && test -n "$(git config floor.settle)" || exit 0
echo >>{SOURCE} && git update-index {SOURCE} &&
exec git update-ref HEAD "$(git commit-tree -p HEAD^1 -p HEAD^2 -m settled "$(git write-tree)")"
""",
}


@dataclass
class Job:
    clone: Clone
    command: list[str]
    prepare: Callable[[Clone], object] = lambda clone: None

    def run(self) -> float:
        self.prepare(self.clone)
        began = time.perf_counter()
        done = subprocess.run(
            self.command,
            cwd=self.clone.path,
            env=self.clone.environment,
            capture_output=True,
        )
        elapsed = time.perf_counter() - began
        found_nothing = done.returncode == 1 and {"grep", "why"} & set(self.command)
        if done.returncode and not found_nothing:
            die(f"{shlex.join(self.command)}: {done.stderr.decode()}")
        return 1000 * elapsed


def git(words: str) -> list[str]:
    return [shutil.which("git") or "git", *shlex.split(words)]


def time_in_turn(jobs: list[Job], runs: int) -> list[float]:
    """The first round warms the caches, and does not count."""
    rounds = [[job.run() for job in jobs] for _ in range(runs + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:])]


def check_out(clone: Clone, commit: str) -> None:
    """Leaves it as a fresh clone is: on its trunk, which a remote has too."""
    clone.git("reset", "-q", "--hard", commit)
    clone.git("config", "remote.origin.url", str(clone.path))
    clone.git("config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*")
    clone.git("update-ref", "refs/remotes/origin/main", commit)
    clone.git("branch", "-q", "--set-upstream-to=origin/main")
    # Git distrusts the times of files that are as young as the index, and reads them again.
    time.sleep(1)
    clone.git("status")


def cite(entry: dict[str, object]) -> str:
    return f"decision {entry.get('id') or entry['number']}"


def forget(clone: Clone) -> None:
    shutil.rmtree(clone.path / ".git/agentera/cache", ignore_errors=True)


def move_on(clone: Clone) -> None:
    clone.git("-c", "core.hooksPath=/dev/null", "commit", "--allow-empty", "-qm", "on")


def name_some_entry(clone: Clone) -> str | None:
    """A decision or a record from the middle of its log."""
    listing = json.loads(clone.git("agentera", "log", "--all", "--json"))["entries"]
    entries = [{**item["entry"], **item} for item in listing]
    names = [cite(entry) for entry in entries if entry["artifact"] == "decisions"]
    names = names or [entry["name"] for entry in entries if "kind" in entry]
    return names[len(names) // 2] if names else None


def time_reads(clone: Clone, arguments: argparse.Namespace) -> None:
    name = name_some_entry(clone)
    if not name:
        return
    commands = ["status", "prime", f"show {name}"]
    commands += ["log --all", "grep test", "why README.md"]
    rival = Job(clone, shlex.split(arguments.rival or "true"))
    (rivals,) = time_in_turn([rival], 3)
    print(f"\n{'':28}{'ms':>8}{'git status':>12}{'ratio':>8}", end="")
    print(f"{'new commit':>12}{'first call':>12}")
    for command in commands:
        words = git(f"agentera {command}")
        (first,) = time_in_turn([Job(clone, words, forget)], 3)
        (later,) = time_in_turn([Job(clone, words, move_on)], 3)
        clone.git("reset", "-q", "--soft", "origin/main")
        ours, plain = time_in_turn(
            [Job(clone, words), Job(clone, git("status"))], arguments.runs
        )
        row = f"{command:28}{ours:8.1f}{plain:12.1f}{ours / plain:8.2f}"
        row += f"{later:12.1f}{first:12.1f}"
        is_briefing = arguments.rival and command in ("status", "prime")
        print(
            row + (f"   rival: {rivals / ours:.0f} times that" if is_briefing else "")
        )
    floors = [
        "agentera --version",
        "grep -c '' -- .agentera TODO.md CHANGELOG.md",
        f"log --full-history --format= -Snowhere -- {' '.join(LOGS)}",
    ]
    jobs = [Job(clone, git(words)) for words in floors]
    start, read, history = time_in_turn(jobs, arguments.runs)
    print(
        f"floor: {start:.1f} ms to start; for git to read the memory {read:.1f},",
        end="",
    )
    print(f" and each version of its logs {history:.0f}")


def decide(clone: Clone, topic: str) -> str:
    fields = "question context choice rejected reasoning".split()
    options = [f"--{field}=The {field} about {topic}" for field in fields]
    options += ["--confidence=firm", "--json"]
    return cite(json.loads(clone.git("agentera", "add", "decision", *options)))


def commit_on(clone: Clone, branch: str) -> None:
    clone.git("add", "-A")
    clone.git("commit", "-q", "--no-verify", "--allow-empty", "-m", branch)
    clone.git("branch", "-f", branch)


def make_branches(clone: Clone) -> None:
    """`apart` edits the log far from where `ours` does, and `clash` takes the same number."""
    added = [decide(clone, f"part {n}") for n in range(DECISIONS_ADDED)]
    (clone.path / SOURCE).write_text("int timed;\n")
    commit_on(clone, "base")
    clone.git("agentera", "set", *added[2].split(), "context=Reworded")
    commit_on(clone, "apart")
    clone.git("reset", "-q", "--hard", "base")
    (clone.path / SOURCE).write_text(f"/* {decide(clone, 'theirs').title()} */\n")
    commit_on(clone, "clash")
    clone.git("reset", "-q", "--hard", "base")
    decide(clone, "ours")
    commit_on(clone, "ours")


def set_up_floor(clone: Clone) -> None:
    clone.git("config", "merge.agentera.driver", "git merge-file %A %O %B")
    hooks = clone.path / ".git/hooks"
    hooks.mkdir(exist_ok=True)
    for name, body in FLOOR_HOOKS.items():
        (hooks / name).write_text(f"#!/bin/sh\n{body}\n")
        (hooks / name).chmod(0o755)


def reset(clone: Clone) -> None:
    clone.git("reset", "-q", "--hard", "ours")


def edit_source(clone: Clone) -> None:
    reset(clone)
    (clone.path / SOURCE).write_text("int edited;\n")


def edit_log(clone: Clone) -> None:
    clone.git("reset", "-q", "--hard", "base")
    clone.git("restore", "--source=ours", "--staged", "--worktree", "--", ".agentera")


def time_writes(ours: Clone, plain: Clone, floor: Clone, runs: int) -> None:
    make_branches(ours)
    set_up_floor(floor)
    for clone in plain, floor:
        clone.git("fetch", "-qu", str(ours.path), "+refs/heads/*:refs/heads/*")
    for clone in ours, plain, floor:
        check_out(clone, "ours")
    commit, merge = "commit -qam timed", "merge -q --no-edit apart"
    settling = ["merge -q --no-edit clash", merge, f"-c floor.settle=yes {merge}"]
    rows = [
        ("commit of source", edit_source, [commit] * 3),
        ("commit of a decision", edit_log, [commit] * 3),
    ]
    # Entities have no numbers, and no file that both sides would write.
    if set(ours.changed("base", "ours")) & set(ours.changed("base", "clash")):
        rows.append(("merge of a log", reset, [merge] * 3))
        rows.append(("merge that renumbers", reset, settling))
    print(f"\n{'':28}{'ms':>8}{'plain git':>12}{'ratio':>8}{'floor':>12}")
    for name, prepare, commands in rows:
        clones = zip((ours, plain, floor), commands)
        jobs = [Job(clone, git(words), prepare) for clone, words in clones]
        own, gits, least = time_in_turn(jobs, runs)
        print(f"{name:28}{own:8.1f}{gits:12.1f}{own / gits:8.2f}{least / gits:12.2f}")


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--runs", type=int, default=21, help="by default 21")
    parser.add_argument("--rival", help="a command to hold status and prime against")
    arguments = parser.parse_args()
    with scratch_clone(arguments) as ours:
        ours.git("reset", "-q", "--hard", ours.tip)
        ours.git("agentera", "init")
        commit_on(ours, "set-up")
        check_out(ours, "set-up")
        print(len(ours.git("ls-files").splitlines()), "files")
        time_reads(ours, arguments)
        with scratch_clone(arguments) as plain, scratch_clone(arguments) as floor:
            time_writes(ours, plain, floor, arguments.runs)


if __name__ == "__main__":
    main()
