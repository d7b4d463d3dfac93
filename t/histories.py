"""Draws a random history of a small team from a seed, and holds it to the promises.

usage: histories.py (log | folder) <seed> <steps> [<way>...]

The team keeps its decisions in a YAML log, or as a folder of ADRs.

Every mention carries a label of its own, as in "Decision 4 [m17]", and the model knows which entry
each label means. No two people edit one line, so git never has cause to stop.
"""

import itertools
import os
import random
import re
import subprocess
import sys
import time
from pathlib import Path

DECISIONS = ".agentera/decisions.yaml"
PROGRESS = ".agentera/progress.yaml"
FOLDER = "docs/adr"
IN_FOLDER = sys.argv[1] == "folder"
WORD = "ADR" if IN_FOLDER else "Decision"
MENTION = re.compile(WORD + r" (\d+) \[(m\d+)\]")
ENTRY = re.compile(r"- number: (\d+)\n(?:  .*\n)*?  choice: Adopt (\w+)\n")
NO_HOOKS = ["-c", "core.hooksPath=/dev/null"] + [
    word
    for hook in ("prepare-commit-msg", "post-commit", "post-merge", "post-rewrite")
    for word in ("-c", f"hook.agentera-{hook}.enabled=false")
]


def decision(number, topic, context):
    return f"""- number: {number}
  date: '2026-05-04'
  question: How should we handle {topic}?
  context: {context}
  alternatives:
  - name: Adopt {topic}
    status: chosen
  choice: Adopt {topic}
  reasoning: It is the smallest change.
  confidence: provisional
"""


def cycle(number, topic, discovered):
    return f"""- number: {number}
  timestamp: 2026-05-04 09:30
  type: chore
  phase: build
  what: Built {topic}
  discovered: {discovered}
  verified: Ran the tool on the sample project and read its output.
  context:
    intent: Finish the feature
"""


class Clone:
    # Commits of one second look like copies of each other. If this is set, none do.
    dates = None
    # Which commits share a second matters, so that does not depend on the machine's speed.
    start, commands = int(time.time()) - 600, itertools.count()

    def __init__(self, path):
        self.path = Path(path)

    def run(self, *words, ok=True, **env):
        now = f"{self.start + next(self.commands) // 50} +0000"
        env = {"GIT_AUTHOR_DATE": now, "GIT_COMMITTER_DATE": now, **env}
        done = subprocess.run(
            ["git", *words],
            cwd=self.path,
            env={**os.environ, **env},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        print(f"{self.path.name}$ git", *words, "\n" + done.stdout, end="")
        assert ok is None or ok == (done.returncode == 0), "unexpected exit code"
        return done

    def git(self, *words, **options):
        return self.run(*words, **options).stdout

    def read(self, name):
        return (self.path / name).read_text()

    def write(self, name, text):
        (self.path / name).parent.mkdir(exist_ok=True, parents=True)
        (self.path / name).write_text(text)

    def commit(self, message="work"):
        self.git("add", "-A")
        date = [f"--date={next(self.dates)}"] if self.dates else []
        self.git("commit", "-q", "--no-verify", "-m", message, *date)

    def add_decision(self, number, topic, context):
        if IN_FOLDER:
            self.write(
                f"{FOLDER}/{number:04}-{topic}.md",
                f"# {number}. {topic}\n\n{context}\n",
            )
        else:
            old = self.read(DECISIONS) if number > 1 else "decisions:\n"
            self.write(DECISIONS, old + decision(number, topic, context))

    def records(self):
        return sorted(f"{FOLDER}/{file.name}" for file in self.path.glob(FOLDER + "/*"))

    def entries(self):
        """(number, topic) for each; a record's heading must agree with its name."""
        if not IN_FOLDER:
            return ENTRY.findall(self.read(DECISIONS))
        found = [tuple(Path(name).stem.split("-")) for name in self.records()]
        for name, (number, topic) in zip(self.records(), found):
            assert self.read(name).startswith(f"# {int(number)}. {topic}\n"), name
        return found

    def has_repeats(self):
        return len({number for number, _ in self.entries()}) < len(self.entries())

    def numbers(self):
        found = self.entries()
        numbers = {topic: int(number) for number, topic in found}
        assert len(numbers) == len(set(numbers.values())) == len(found), found
        return numbers

    def mentions(self):
        """(path, number, label) for each one in the work tree."""
        names = [*(self.records() or [DECISIONS]), PROGRESS, "TODO.md"]
        names += [f"src/{file.name}" for file in self.path.glob("src/*")]
        return [
            (name, int(number), label)
            for name in names
            for number, label in MENTION.findall(self.read(name))
        ]


class Team:
    def __init__(self, seed, ways):
        self.random = random.Random(seed)
        self.ways = ways
        self.serial = 0
        self.dates = itertools.count(int(time.time()) - 3600)
        self.meant = {}  # label -> topic
        self.published = {}  # topic -> number
        self.topics = {"first"}
        first = Clone(f"{WORD}{seed}/first")
        first.path.mkdir(parents=True)
        first.git("init", "-q")
        limits = '[agentera "{}"]\nfull = 1000\n'
        first.write(".agentera/config", "".join(map(limits.format, LOGS)))
        first.add_decision(1, "first", "None.")
        first.git("agentera", "init")
        first.write(PROGRESS, "cycles:\n" + cycle(1, "first", "Nothing."))
        first.write("TODO.md", "# TODO\n\n## Normal\n\n- [ ] Begin\n")
        first.commit()
        first.git("clone", "-q", "--bare", ".", "../origin")
        self.clones = [self.join(first, name) for name in ("ann", "ben", "plain")]
        self.outsider = self.clones.pop()
        for clone in self.clones:
            clone.git("agentera", "init")

    @staticmethod
    def join(first, name):
        first.git("clone", "-q", "../origin", f"../{name}")
        return Clone(first.path.parent / name)

    def name(self, prefix):
        self.serial += 1
        return f"{prefix}{self.serial}"

    def mention(self, clone, newest=False):
        numbers = clone.numbers()
        recent = sorted(numbers, key=numbers.get)[-1 if newest else -3 :]
        label = self.name("m")
        self.meant[label] = self.random.choice(recent)
        return f"{WORD} {numbers[self.meant[label]]} [{label}]"

    # What people write. None of these commits.

    def decide(self, clone, context=None):
        topic = self.name("topic")
        self.topics.add(topic)
        context = context or f"It follows {self.mention(clone)}."
        clone.add_decision(max(clone.numbers().values()) + 1, topic, context)

    def build(self, clone):
        old = clone.read(PROGRESS).removeprefix("cycles:\n")
        number = int(re.match(r"- number: (\d+)", old)[1]) + 1
        entry = cycle(number, self.name("part"), f"See {self.mention(clone)}.")
        clone.write(PROGRESS, "cycles:\n" + entry + old)

    def note(self, clone):
        item = f"- [ ] Explain {self.mention(clone)}\n"
        clone.write("TODO.md", clone.read("TODO.md") + item)

    def comment(self, clone):
        text = f"/* As {self.mention(clone, newest=True)} says. */\n"
        clone.write(f"src/{self.name('file')}.c", text)

    def write_some(self, clone):
        kinds = [self.build, self.note] + [self.comment] * ("source" in self.ways)
        self.random.choice(kinds)(clone)

    def work(self, clone):
        self.decide(clone)
        clone.commit()
        for _ in range(self.random.randint(1, 2)):
            self.write_some(clone)
            told = "messages" in self.ways
            clone.commit(f"Carry out {self.mention(clone)}" if told else "work")

    def fork(self, clone):
        """A branch and main take the same number. Leaves main checked out."""
        branch = self.name("branch")
        clone.git("switch", "-qc", branch)
        self.work(clone)
        clone.git("switch", "-q", "main")
        self.work(clone)
        return branch

    # The promises.

    def wrong(self, clone):
        numbers = clone.numbers()
        found = clone.mentions()
        assert len({label for _, _, label in found}) == len(found), "one is doubled"
        return [one for one in found if numbers[self.meant[one[2]]] != one[1]]

    def assert_right(self, clone):
        assert not self.wrong(clone), self.wrong(clone)
        assert not clone.git("status", "--porcelain")
        said = clone.git("agentera", "check", ok=None)
        assert "mention-stale" not in said, "a false alarm"

    def assert_messages_right(self, clone, since):
        numbers = clone.numbers()
        for number, label in MENTION.findall(clone.git("log", f"{since}..")):
            assert numbers[self.meant[label]] == int(number), label

    def catch(self, clone):
        """Where no hook could settle, `check` names each line and `repair` mends it."""
        if clone.has_repeats():
            assert "[number-repeated]" in clone.git("agentera", "check", ok=False)
            clone.git("agentera", "repair")
            assert not self.wrong(clone), self.wrong(clone)
        wrong = self.wrong(clone)
        if wrong:
            said = clone.git("agentera", "check", ok=False)
            assert said.count("[mention-stale]") == len(wrong), wrong
            clone.git("agentera", "repair")
        if clone.git("status", "--porcelain"):
            clone.git("add", "-A")
            clone.git("commit", "-qm", "work")

    def publish(self, clone):
        clone.git("push", "-q")
        for topic, number in clone.numbers().items():
            assert self.published.setdefault(topic, number) == number, topic
        assert len(set(self.published.values())) == len(self.published), "one is reused"

    # The ways that git can take.

    def merge(self, clone):
        clone.git("merge", self.fork(clone))

    def merge_by_hand(self, clone):
        clone.git("merge", "--no-commit", self.fork(clone))
        clone.git("commit", "--no-edit")

    def squash(self, clone):
        clone.git("merge", "--squash", self.fork(clone))
        clone.git("commit", "--no-edit")

    def pick(self, clone):
        branch = self.fork(clone)
        clone.git("cherry-pick", f"..{branch}")
        self.assert_messages_right(clone, "HEAD~2")

    def land(self, clone, branch):
        self.assert_messages_right(clone, "main")
        clone.git("switch", "-q", "main")
        clone.git("merge", "--ff-only", branch)

    def rebase(self, clone):
        branch = self.fork(clone)
        clone.git("rebase", self.random.choice(["--merge", "--apply"]), "main", branch)
        self.land(clone, branch)

    def amend(self, clone):
        branch = self.fork(clone)
        amend = "git commit -q --amend --no-edit --no-verify --signoff"
        clone.git("rebase", "--exec", amend, "main", branch)
        self.land(clone, branch)

    def stop(self, clone):
        branch = self.fork(clone)
        editor = f"perl -pi -e 's/^pick/edit/ if $. == {self.random.randint(1, 2)}'"
        clone.git("rebase", "-i", "main", branch, GIT_SEQUENCE_EDITOR=editor)
        if clone.has_repeats():
            clone.write(f"src/{self.name('file')}.c", "int plain;\n")
        else:
            self.write_some(clone)
        clone.git("add", "-A")
        clone.git("commit", "--no-edit", *self.random.choice([["--amend"], ["-mx"]]))
        clone.git("rebase", "--continue")
        self.land(clone, branch)

    def stack(self, clone):
        parent = self.fork(clone)
        child = self.name("branch")
        clone.git("switch", "-qc", child, parent)
        self.work(clone)
        own = clone.git("rev-list", "--count", f"{parent}..")
        clone.git("rebase", "main", parent)
        clone.git("rebase", "--fork-point", parent, child)
        assert clone.git("rev-list", "--count", f"{parent}..") == own
        self.land(clone, child)

    def reorder(self, clone):
        """The entry's commit is squashed into a later one."""
        branch = self.name("branch")
        clone.git("switch", "-qc", branch)
        self.decide(clone)
        for _ in range(2):
            self.comment(clone)
            clone.commit()
        clone.git("switch", "-q", "main")
        self.work(clone)
        editor = r"perl -0pi -e 's/^pick(.*\n)(.*\n)/$2fixup$1/'"
        clone.git("rebase", "-i", "main", branch, GIT_SEQUENCE_EDITOR=editor)
        self.land(clone, branch)

    def rebase_merge(self, clone):
        branch = self.fork(clone)
        side = self.name("branch")
        clone.git("switch", "-qc", side, branch)
        self.work(clone)
        clone.git("switch", "-q", branch)
        self.work(clone)
        clone.git("merge", side)
        clone.git("rebase", *self.random.choice([[], ["--rebase-merges"]]), "main")
        clone.git("switch", "-qC", "main")

    def pull(self, clone):
        self.work(clone)
        self.sync(clone)

    def sync(self, clone):
        linear = not clone.git("rev-list", "--merges", "@{u}..")
        rebase = linear and self.random.random() < 0.5
        clone.git("pull", "--rebase" if rebase else "--no-rebase")
        if "plain" in self.ways:
            self.catch(clone)
        self.publish(clone)

    def stash(self, clone):
        self.decide(clone)
        self.write_some(clone)
        clone.git("add", "-A")
        clone.git("stash")
        self.work(clone)
        clone.git("stash", "pop")
        self.catch(clone)

    def autostash(self, clone):
        branch = self.fork(clone)
        clone.git("switch", "-q", branch)
        self.write_some(clone)
        clone.git("add", "-A")
        clone.git(self.random.choice(["rebase", "merge"]), "--autostash", "main")
        self.catch(clone)
        clone.git("switch", "-q", "main")
        clone.git("merge", "--ff-only", branch)

    def join_unhooked(self, clone):
        branch = self.fork(clone)
        way = self.random.choice([["merge"], ["merge", "--squash"], ["cherry-pick"]])
        clone.git(*NO_HOOKS, *way, f"..{branch}" if "cherry-pick" in way else branch)
        if "--squash" in way:
            clone.git(*NO_HOOKS, "commit", "--no-verify", "-m", "squashed")
        return branch

    def unhooked(self, clone):
        self.join_unhooked(clone)
        self.catch(clone)

    def teammate(self, clone):
        return self.clones[clone is self.clones[0]]

    def pull_and_catch(self, clone):
        """A rebase that flattens merges may stop at the commit that repaired one."""
        merges = clone.git("rev-list", "--merges", "@{u}..")
        way = self.random.choice(["--rebase", "--no-rebase"])
        if clone.run("pull", way, ok=None if merges else True).returncode:
            clone.git("rebase", "--abort")
            clone.git("pull", "--no-rebase")
        self.catch(clone)

    def neglect(self, clone):
        """What no hook has settled is not repaired before the next pull."""
        Clone.dates = self.dates
        self.join_unhooked(clone)
        self.pull(self.teammate(clone))
        self.pull_and_catch(clone)

    def forge(self, clone):
        """It is even published, and a teammate pulls it onto work of their own."""
        Clone.dates = self.dates
        other = self.teammate(clone)
        self.sync(other)
        self.work(clone)
        branch = self.join_unhooked(other)
        other.git("push", "-q", "--no-verify", "origin", "main", branch)
        self.pull_and_catch(clone)
        self.publish(clone)
        other.git("pull", "--ff-only")

    def quit_by_hand(self, clone):
        """The last step is committed by hand, and no hook hears of an end."""
        branch = self.fork(clone)
        way = self.random.choice(["rebase", "merge"])
        if way == "rebase":
            editor = "perl -0pi -e 's/(.*)^pick/$1edit/ms'"
            clone.git("rebase", "-i", "main", branch, GIT_SEQUENCE_EDITOR=editor)
            clone.git("reset", "--soft", "HEAD^")
        else:
            clone.git("merge", "--no-commit", branch)
        clone.git(way, "--quit")
        clone.commit("by hand")
        clone.git("switch", "-qC", "main")

    def quit(self, clone):
        self.quit_by_hand(clone)
        self.catch(clone)

    def quit_and_pull(self, clone):
        Clone.dates = self.dates
        self.quit_by_hand(clone)
        self.pull(self.teammate(clone))
        self.pull_and_catch(clone)

    def withdraw(self, clone):
        """A published entry is reverted, and the next one skips its number."""
        self.sync(clone)
        number, topic = max(clone.numbers().values()) + 1, self.name("topic")
        clone.add_decision(number, self.name("withdrawn"), "None.")
        clone.commit()
        self.publish(clone)
        clone.git("revert", "--no-commit", "HEAD")
        self.topics.add(topic)
        clone.add_decision(number + 1, topic, "None.")
        clone.commit()
        self.publish(clone)

    def plain(self, _):
        """Someone without the tool gives their entry another number, and no more."""
        clone = self.outsider
        self.decide(clone, context="None.")
        topic = max(clone.numbers().items(), key=lambda pair: pair[1])[0]
        self.comment(clone)
        clone.commit()
        is_withdrawn = clone.numbers()[topic] in self.published.values()
        if clone.run("pull", ok=None).returncode or clone.has_repeats() or is_withdrawn:
            if IN_FOLDER:
                clone.git("rm", "-q", f"{FOLDER}/*-{topic}.md")
            else:
                clone.git("checkout", "--theirs", DECISIONS)
            clone.add_decision(max(clone.numbers().values()) + 1, topic, "None.")
            clone.commit()
        self.publish(clone)

    def play(self, steps):
        ways = [way for way in self.ways if way not in OPTIONS]
        for _ in range(steps):
            clone, way = self.random.choice(self.clones), self.random.choice(ways)
            print(f"== {way}")
            Clone.dates = None
            getattr(self, way)(clone)
            self.assert_right(clone)
        for clone in self.clones:
            self.sync(clone)
            self.assert_right(clone)
        last = self.clones[-1]
        assert set(last.numbers()) == self.topics, "an entry is lost"
        labels = [label for _, _, label in last.mentions()]
        for clone in self.clones:
            said = clone.git("log", "--all", "--reflog", "--format=%s")
            labels += [label for _, label in MENTION.findall(said)]
        assert set(labels) == set(self.meant), "a mention is lost"


LOGS = "decisions", "progress"
OPTIONS = "source", "messages"
WAYS = (
    *"merge merge_by_hand squash pick rebase amend stop stack pull pull".split(),
    *"reorder rebase_merge".split(),
    *"stash autostash unhooked neglect forge quit quit_and_pull withdraw plain".split(),
    *OPTIONS,
)

if __name__ == "__main__":
    Team(int(sys.argv[2]), sys.argv[4:] or WAYS).play(int(sys.argv[3]))
