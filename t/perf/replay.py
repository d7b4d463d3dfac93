"""What the scripts that replay a project's history share: arguments, a scratch clone, a tally."""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import NoReturn

BUILD = Path(os.environ.get("AGENTERA_BUILD", Path(__file__).parents[2] / "build"))
NUMBER = re.compile(r"[0-9]+")
# "12", "10-12" or "10, 11 and 14"
NUMBERS = re.compile(r"([0-9]+(?:(?:[-–]|, |,? and )[0-9]+)*)")
LONGEST_RANGE = 100
OLDEST_FIRST = ["--reverse", "--topo-order", "--no-merges"]


def die(message: str) -> NoReturn:
    print(f"fatal: {message}", file=sys.stderr)
    sys.exit(128)


def make_parser(
    description: str, baselines: tuple[str, ...] = ()
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description,
        epilog="AGENTERA_BUILD names another build folder than build/.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("repository", help="a path or URL; it is cloned, and only read")
    parser.add_argument(
        "revision",
        nargs="?",
        default="HEAD",
        help="whose history to use; by default HEAD",
    )
    if baselines:
        parser.add_argument(
            "--baseline", choices=baselines, help="judge this in place of git agentera"
        )
    return parser


class Clone:
    """A clone that has the project's objects but none of its refs, and so knows no future."""

    def __init__(self, path: Path, repository: str, revision: str) -> None:
        self.path = path
        names = [name for name in os.environ if not name.startswith("GIT_")]
        self.environment = {
            **{name: os.environ[name] for name in names},
            "PATH": f"{BUILD.resolve()}{os.pathsep}{os.environ['PATH']}",
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "LC_ALL": "C",
        }
        # Git touches a pack when it writes an object that is in there, so none may be shared.
        copy = ["git", "clone", "-q", "--bare", "--no-hardlinks", "--template=", "--"]
        if subprocess.run([*copy, repository, path / ".git"]).returncode:
            die(f"cannot clone {repository}")
        self.tip = self.git("rev-parse", "--verify", f"{revision}^{{commit}}").strip()
        self.git("config", "--remove-section", "remote.origin")
        self.git("config", "core.bare", "false")
        self.git("config", "core.quotePath", "false")
        self.git("config", "gc.auto", "0")
        self.git("config", "user.name", "Replay")
        self.git("config", "user.email", "replay@example.com")
        refs = self.git("for-each-ref", "--format=delete %(refname)")
        self.git("update-ref", "--stdin", stdin=refs)
        self.git("symbolic-ref", "HEAD", "refs/heads/main")

    def attempt(self, *words: str, stdin: str = "") -> tuple[int, str, str]:
        """Runs git, which may end with 1 for a conflict or a refusal. Line ends are kept."""
        done = subprocess.run(
            ["git", *words],
            cwd=self.path,
            env=self.environment,
            input=os.fsencode(stdin),
            capture_output=True,
        )
        if done.returncode not in (0, 1):
            die(f"git {' '.join(words)}: {os.fsdecode(done.stderr)}")
        return done.returncode, os.fsdecode(done.stdout), os.fsdecode(done.stderr)

    def git(self, *words: str, stdin: str = "") -> str:
        status, output, errors = self.attempt(*words, stdin=stdin)
        if status:
            die(f"git {' '.join(words)}: {errors}")
        return output

    def changed(self, old: str, new: str) -> list[str]:
        paths = self.git("diff-tree", "-r", "-z", "--name-only", old, new)
        return paths.split("\0")[:-1]

    def read(self, commit: str, path: str) -> str:
        """The file's text, which is empty if the commit has no such file."""
        answer = self.git("cat-file", "--batch", stdin=f"{commit}:{path}\n")
        header, _, text = answer.partition("\n")
        return "" if header.endswith(" missing") else text[:-1]

    def fork(self, parent: str, files: dict[str, str]) -> str:
        """Commits the files on top of `parent`, without a checkout."""
        stream = f"commit refs/fork\ncommitter <> now\ndata 4\nFork\nfrom {parent}\n"
        for path, text in files.items():
            stream += f"M 644 inline {path}\ndata {len(os.fsencode(text))}\n{text}\n"
        self.git("fast-import", "--quiet", "--force", "--date-format=now", stdin=stream)
        return self.git("rev-parse", "refs/fork").strip()

    def set_up_merging(self, baseline: str | None) -> None:
        if not baseline:
            self.git("agentera", "init")
            return
        # This overrides the project's own attributes, as init does.
        driver = "text" if baseline == "git" else baseline
        (self.path / ".git/info").mkdir(exist_ok=True)
        (self.path / ".git/info/attributes").write_text(f"* merge={driver}\n")


@contextmanager
def scratch_clone(arguments: argparse.Namespace) -> Iterator[Clone]:
    with tempfile.TemporaryDirectory(prefix="agentera-replay-") as folder:
        clone = Clone(Path(folder), arguments.repository, arguments.revision)
        print(f"{arguments.repository} at {clone.tip[:10]}")
        yield clone


def expand(numbers: str) -> list[int]:
    """What a list such as "10-12 and 14" counts."""
    counted: list[int] = []
    for dash, digits in re.findall(r"([-–]?)([0-9]+)", numbers):
        if dash and 0 < int(digits) - counted[-1] < LONGEST_RANGE:
            counted += range(counted[-1] + 1, int(digits))
        counted.append(int(digits))
    return counted


def follows(before: str, after: str, moves: dict[int, int]) -> bool:
    """Whether two lines differ in nothing but numbers that have moved; a range may be split."""
    old, new = NUMBERS.split(before), NUMBERS.split(after)
    if old[::2] != new[::2]:
        return False
    for was, now in zip(old[1::2], new[1::2]):
        changes = {(a, b) for a, b in zip_longest(expand(was), expand(now)) if a != b}
        if was != now and not (changes and changes <= moves.items()):
            return False
    return True


class Tally:
    def __init__(self, *names: str) -> None:
        self.counts = Counter(dict.fromkeys((*names, "wrong"), 0))

    def count(
        self, name: str, case: str = "", details: list[str] | None = None
    ) -> None:
        self.counts[name] += 1
        if case:
            print(f"{name}: {case}", *(details or []), sep="\n    ", flush=True)

    def finish(self) -> NoReturn:
        print(", ".join(f"{count} {name}" for name, count in self.counts.items()))
        if not any(self.counts.values()):
            die("this history has nothing to measure")
        sys.exit(1 if self.counts["wrong"] else 0)
