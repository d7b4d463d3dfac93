"""Runs the writing commands and merges in an order drawn from a seed, and has the files judged.

usage: writers.py <seed> <steps> (flat | migrated | entities)

Our own `check` always judges. So do the validators and `check compact` of agentera, for flat files,
if AGENTERA_UPSTREAM is a command that runs it. A migrated project is a flat one that began in v1
Markdown.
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

V1_DECISION = """## Decision {n} · 2026-03-01

**Question**: Which for old part {n}?
**Context**: Two ways.
**Alternatives**:

- [Old way {n}], chosen: it is small
- [None], rejected: it is needed

**Choice**: Old way {n}
**Reasoning**: Small.
**Confidence**: firm

"""
V1_CYCLE = """■ ## Cycle {n} · 2026-03-01 09:30 · feat(io): read part {n}

**Phase**: build
**What**: Built old part {n}
**Verified**: Ran it on two files; both were read.
**Context**: intent (tidy) · scope (reader)

"""
V1_AUDIT = """## Audit {n} · 2026-03-01

**Dimensions assessed**: tests
**Findings**: 0 critical, 0 warnings, 0 info (0 filtered by confidence)
**Overall trajectory**: stable at old step {n}
**Grades**: Tests [B]

"""
V1_PLAN = """# Plan: Old

<!-- Level: light | Created: 2026-03-01 | Status: active -->

## What

The old part.

## Why

It was due.

## Tasks

### Task 1: Design

**Depends on**: none
**Status**: □ pending
"""
EVALUATOR = """echo "{\\"pass\\": true, \\"score\\": $(cat score)}"\n"""


def run(*words, given=None):
    done = subprocess.run(words, input=given, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"failed: {shlex.join(words)}\n{done.stdout}{done.stderr}")
    return done.stdout


def git(line):
    return run("git", *shlex.split(line))


def tool(line, document=None):
    return run("git", "agentera", *shlex.split(line), given=json.dumps(document))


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
    return key(added)


def supersede(n):
    old, new = decide(n), decide(n + 5000)
    tool(f"set decision {new} supersedes={old} reasoning='Better than at step {n}.'")


def cycle(n):
    tool(
        f"add cycle --type {random.choice(['feat', 'fix', 'docs'])} --what 'Built part {n}'"
        " --intent Tidy --verified 'Ran it on two files; both were read.'"
    )


def audit(n):
    tool(
        f"add audit --trajectory 'stable at step {n}' --grade tests={random.choice('ABC')}"
    )


def audit_with_finding(n):
    finding = {"heading": f"Flaw {n}", "severity": "warning", "confidence": 80} | {
        field: f"The {field} of flaw {n}"
        for field in ("location", "evidence", "impact", "suggested_action")
    }
    details = {"name": "tests", "grade": "C", "summary": "Thin.", "findings": [finding]}
    tool(
        f"add audit --todo --trajectory 'worse at step {n}' -F -",
        {"dimension_details": [details]},
    )


def todo(n):
    tool(f"todo add --type fix 'Mend part {n}.'")
    if random.random() < 0.2:
        tool(f"todo move 'part {n}.' {random.choice(['critical', 'annoying'])}")
    if random.random() < 0.9:
        tool(f"todo resolve 'part {n}.'")
        if random.random() < 0.1:
            tool(f"todo move 'part {n}.' degraded")


def replan(n):
    tasks = [{"name": f"First {n}"}, {"name": f"Then {n}", "depends_on": [1]}]
    tool(
        f"plan new -f 'Draft {n}' -F -",
        {"what": f"Part {n}", "why": "It is due", "tasks": tasks},
    )
    tool(f"plan block -m 'It waits' {key(ask('plan show')['next'])}")
    if random.random() < 0.5:
        tool("plan archive -f")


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
        " --objective size"
        f" --status {status or random.choice(['kept', 'discarded'])}"
    )


def runner(n):
    name = f"speed-{n}"
    score = int(Path("score").read_text())
    tool(
        f"experiment start {name} --evaluator 'sh measure.sh' --max 14 --target {score + 9}"
    )
    for attempt in range(random.choice([1, 2, 12])):
        if ask(f"experiment report {name}")["closed"]:
            return
        change = random.choice([-1, 1, 2])
        Path("score").write_text(str(int(Path("score").read_text()) + change))
        tool(f"experiment try -m 'Try {attempt} at step {n}' {name}")
    if not ask(f"experiment report {name}")["closed"]:
        tool(f"experiment close {name}")


def proposer(n):
    name = f"size-{n}"
    tool(f"experiment start {name} --evaluator 'sh measure.sh' --max 2")
    tool(
        f"experiment run {name} --worktree {beside(n)}"
        " --propose 'echo $((AGENTERA_BEST_SCORE + 1)) >score'"
    )
    tool(f"worktree land {beside(n)}")


def renumber(n):
    number = decide(n)
    if isinstance(number, int):
        tool(f"renumber D{number} {number + 2}")


def upkeep(n):
    tool(random.choice(["compact", "repair"]))
    cycle(n)
    tool("checkpoint")


def release(n):
    tool(f"set vision direction='Towards {n}'")
    tool(
        f"add cycle --type feat --what 'Finished part {n}' --intent Ship"
        " --verified 'N/A: docs-only'"
    )
    tool(f"release 0.{n}.0")


def commit():
    git("add -A")
    git("commit -q --allow-empty -m 'chore: work'")


def work(n):
    for step in random.sample([decide, supersede, cycle, audit, todo, experiment], 3):
        step(n)
        commit()


def diverge(n):
    git(f"switch -q -c side{n}")
    work(n + 10000)
    git("switch -q main")
    work(n + 20000)
    return f"side{n}"


def merge(n):
    git(f"merge -q --no-edit {diverge(n)}")


def rebase(n):
    side = diverge(n)
    git(f"rebase -q main {side}")
    git("switch -q main")
    git(f"merge -q --ff-only {side}")


def catch_up(n):
    side = diverge(n)
    tool(f"catch-up {side}")
    git(f"merge -q --no-edit {side}")


def resolve(n):
    side = diverge(n)
    without_driver = "merge.agentera.driver=git merge-file %A %O %B"
    merged = subprocess.run(
        ["git", "-c", without_driver, "merge", "--no-edit", side], capture_output=True
    )
    if merged.returncode:
        tool("resolve")


def beside(n):
    return shlex.quote(f"{Path.cwd()}-{n}")


def land(n):
    home = Path.cwd()
    tool(f"worktree add -b side{n} {beside(n)}")
    os.chdir(f"{home}-{n}")
    work(n + 10000)
    os.chdir(home)
    work(n + 20000)
    tool(f"worktree land {random.choice(['', '--rebase'])} {beside(n)}")


def migrate():
    logs = {"DECISIONS": V1_DECISION, "PROGRESS": V1_CYCLE, "HEALTH": V1_AUDIT}
    for name, entry in logs.items():
        numbers = range(1, random.choice([2, 9, 15]))
        text = "".join(entry.format(n=n) for n in numbers)
        Path(f".agentera/{name}.md").write_text(text)
    Path(".agentera/PLAN.md").write_text(V1_PLAN)
    commit()
    tool("migrate")
    commit()
    git("rm -q '.agentera/*.md'")
    tool("compact")


def judge(upstream):
    tool("check")
    if not upstream:
        return
    for name, path in ARTIFACTS.items():
        if Path(path).exists():
            question = f"check validate artifact --artifact {name} --file {path}"
            run(*upstream, *question.split())
    run(*upstream, "check", "compact")


def main(seed, steps, layout):
    random.seed(seed)
    upstream = shlex.split(os.environ.get("AGENTERA_UPSTREAM", ""))
    Path(".agentera").mkdir()
    Path("measure.sh").write_text(EVALUATOR)
    Path("score").write_text("0")
    if layout == "entities":
        Path(".agentera/state-mode.yaml").write_text("mode: entities\n")
        upstream = []
    tool("init")
    if layout == "migrated":
        migrate()
    for artifact in ("vision", "docs", "changelog", "objective size"):
        tool(f"new {artifact}")
    experiment(0, "baseline")
    commit()
    judge(upstream)
    ways = [decide, cycle, todo, plan] * 2 + [
        supersede,
        renumber,
        replan,
        release,
        upkeep,
    ]
    ways += [audit, audit_with_finding, experiment, runner, proposer]
    ways += [merge, rebase, catch_up, resolve, land]
    for n in range(1, int(steps) + 1):
        # Each round has every way, in a new order.
        if n % len(ways) == 1:
            random.shuffle(ways)
        ways[n % len(ways)](n)
        commit()
        if n % len(ways) == 0 or n == int(steps):
            judge(upstream)


main(*sys.argv[1:])
