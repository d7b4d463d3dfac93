# shellcheck shell=sh
# Sourced after test-lib.sh by the tests of checkpoints and worktrees.

# All that a command must leave alone when it refuses.
state () {
	git rev-parse HEAD && git ls-files -s && git diff && git status --porcelain &&
	git branch && git worktree list
}

# write_hook NAME SCRIPT: a hook of the user's own.
write_hook () {
	mkdir -p .git/hooks && printf '#!/bin/sh\n%s\n' "$2" >".git/hooks/$1" && chmod +x ".git/hooks/$1"
}

project_with_hook () {
	plain_project && write_hook "$@" && git agentera init >/dev/null && save "set up"
}

# dispatch NAME: a worktree ../NAME with a decision, a cycle that mentions it, and a source file.
dispatch () {
	git agentera worktree add -q -b "$1" "../$1" && (cd "../$1" && work "$1")
}

work () {
	mention="Decision $(next_number "$DECISIONS") is about $1." &&
	add_decision "$1" && add_cycle "$1" "$mention" && git agentera compact >/dev/null &&
	echo "$1" >"$1.c" && save "$1"
}

# has_landed NAME: its file is here, and its cycle still mentions its decision.
has_landed () {
	number=$(sed -n "s/.*Decision \([0-9]*\) is about $1\.\$/\1/p" "$PROGRESS") &&
	same "$(grep -A 2 "^- number: $number\$" "$DECISIONS" | tail -n 1)" \
		"  question: How should we handle $1?" &&
	same "$(cat "$1.c")" "$1"
}

# at_once COMMAND WORD...: runs COMMAND WORD for all of them together; each must succeed.
at_once () {
	command=$1 pids='' failures=0
	shift
	for word; do
		$command "$word" &
		pids="$pids $!"
	done
	for pid in $pids; do
		wait "$pid" || failures=$((failures + 1))
	done
	same $failures 0
}
