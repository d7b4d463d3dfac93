"""Runs the writing commands and merges in an order drawn from a seed, and has the files judged.

usage: writers.py <seed> <steps> (flat | entities)

Our own `check` always judges. So do the validators and `check compact` of agentera, for flat files,
if AGENTERA_UPSTREAM is a command that runs it.
"""

import json
import os
import random
import shlex
import subprocess
import sys
from pathlib import Path

ARTIFACTS = {
    f"{name.upper()}.md": f".agentera/{name}.yaml"
    for name in ("decisions", "progress", "health", "plan", "vision", "docs")
} | {"TODO.md": "TODO.md", "CHANGELOG.md": "CHANGELOG.md"}


def run(*words):
    done = subprocess.run(words, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"failed: {shlex.join(words)}\n{done.stdout}{done.stderr}")
    return done.stdout


def tool(line):
    return run("git", "agentera", *shlex.split(line))


def ask(line):
    return json.loads(tool(line + " --json"))


def key(entry):
    return entry.get("number") or entry["id"]


def decide(n):
    added = ask(
        f"add decision --question 'Which for part {n}?' --context 'Two ways.' --chosen 'Way {n}'"
        " --rejected None --reasoning Small. --confidence provisional"
    )
    state = random.choice(["confirmed"] * 5 + ["open"])
    tool(f"set decision {key(added)} satisfaction={state} confidence=firm")


def cycle(n):
    tool(
        f"add cycle --type {random.choice(['feat', 'fix', 'docs'])} --what 'Built part {n}'"
        " --intent Tidy --verified 'Ran it on two files; both were read.'"
    )


def audit(n):
    tool(
        f"add audit --trajectory 'stable at step {n}' --grade tests={random.choice('ABC')}"
    )


def todo(n):
    tool(f"todo add --type fix 'Mend part {n}.'")
    if random.random() < 0.9:
        tool(f"todo resolve 'part {n}.'")


def plan(n):
    if not ask("plan show")["next"]:
        tool(f"plan new -f 'Plan {n}' --what 'Part {n}' --why 'It is due'")
    task = key(ask(f"plan add 'Step {n}' --acceptance 'It runs'")["task"])
    if random.random() < 0.3:
        tool(f"set plan constraints='Before step {n}'")
        tool(f"plan add 'After {n}' --depends-on {task}")
        return
    tool(f"plan start {task}")
    if random.random() < 0.5:
        tool(f"plan evaluate fail -m 'It hangs' {task}")
        tool(f"plan evaluate fail -m 'It still hangs' {task}")
        failed, task = task, key(ask(f"plan add 'Step {n} again'")["task"])
        tool(f"plan evaluate pass {task}")
        tool(f"plan done {task}")
        tool(f"plan supersede {failed} --by {task} -m 'Another way works'")
    else:
        tool(f"plan done {task}")
    while random.random() < 0.7 and (ready := ask("plan show")["next"]):
        tool(f"plan done {key(ready)}")


def experiment(n, status=None):
    tool(
        f"add experiment --label 'Try {n}' --hypothesis Less --method 'By hand' --change Cut"
        f" --value {n} --delta 1 --conclusion 'Result {n}'"
        f" --status {status or random.choice(['kept', 'discarded'])}"
    )


def release(n):
    tool(f"set vision direction='Towards {n}'")
    tool(
        f"add cycle --type feat --what 'Finished part {n}' --intent Ship"
        " --verified 'N/A: docs-only'"
    )
    tool(f"release 0.{n}.0")


def commit():
    run("git", "add", "-A")
    run("git", "commit", "-q", "--allow-empty", "-m", "chore: work")


def merge(n):
    run("git", "branch", f"side{n}")
    for side, branch in enumerate((f"side{n}", "main"), 1):
        run("git", "switch", "-q", branch)
        for step in random.sample([decide, cycle, audit, todo, experiment], 3):
            step(n + side * 10000)
            commit()
    run("git", "merge", "-q", "--no-edit", f"side{n}")


def judge(upstream):
    tool("check")
    if not upstream:
        return
    for name, path in ARTIFACTS.items():
        if Path(path).exists():
            run(
                *upstream,
                "check",
                "validate",
                "artifact",
                "--artifact",
                name,
                "--file",
                path,
            )
    run(*upstream, "check", "compact")


def main(seed, steps, layout):
    random.seed(seed)
    upstream = (
        shlex.split(os.environ.get("AGENTERA_UPSTREAM", "")) if layout == "flat" else []
    )
    if layout == "entities":
        Path(".agentera").mkdir()
        Path(".agentera/state-mode.yaml").write_text("mode: entities\n")
    for line in (
        "init",
        "new vision",
        "new docs",
        "new changelog",
        "new objective size",
    ):
        tool(line)
    experiment(0, "baseline")
    commit()
    judge(upstream)
    ways = [decide, cycle, todo, merge] * 3 + [plan, plan, audit, experiment, release]
    for n in range(1, int(steps) + 1):
        random.choice(ways)(n)
        commit()
        if n % 40 == 0 or n == int(steps):
            judge(upstream)


main(*sys.argv[1:])
