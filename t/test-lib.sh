# shellcheck shell=sh
# Sourced by every t/*.t: sharness, a git that knows nothing of the machine, and sample projects.

AGENTERA_SOURCE=$(cd "$(dirname "$0")/.." && pwd)
AGENTERA_BUILD=$(cd "${AGENTERA_BUILD:-$AGENTERA_SOURCE/build}" && pwd -P) || exit
SHARNESS_BUILD_DIRECTORY=$AGENTERA_BUILD
SHARNESS_TEST_DIRECTORY=$AGENTERA_BUILD/t
SHARNESS_TEST_SRCDIR=${SHARNESS:-/usr/share/sharness}
test -d "$SHARNESS_TEST_SRCDIR" || SHARNESS_TEST_SRCDIR=$AGENTERA_SOURCE/build-tools/sharness
# shellcheck disable=SC2034 # sharness reads it
chain_lint=t
mkdir -p "$SHARNESS_TEST_DIRECTORY"
export AGENTERA_SOURCE SHARNESS_BUILD_DIRECTORY SHARNESS_TEST_DIRECTORY

for name in $(env | sed -n 's/^\(GIT_[A-Z_0-9]*\)=.*/\1/p; s/^\(XDG_[A-Z_]*\)=.*/\1/p'); do
	unset "$name"
done
unset COLUMNS NO_COLOR VISUAL

# shellcheck disable=SC1091
. "$SHARNESS_TEST_SRCDIR/sharness.sh"

export GIT_CONFIG_NOSYSTEM=1 GIT_EDITOR=true GIT_CEILING_DIRECTORIES="${HOME%/*}"
cat >"$HOME/.gitconfig" <<EOF
[user]
	name = Test
	email = test@example.com
[init]
	defaultBranch = main
[pull]
	rebase = false
[maintenance]
	auto = false
[advice]
	detachedHead = false
EOF

DECISIONS=.agentera/decisions.yaml
PROGRESS=.agentera/progress.yaml

# The user's data, below $HOME.
case $(uname) in
Darwin) USER_DATA="Library/Application Support/agentera" ;;
*) USER_DATA=.local/share/agentera ;;
esac

# The tools of BSD pad a count, end a sequence with its separator, and count days in other words.
count_lines () {
	wc -l | tr -d ' '
}

spaced_seq () {
	seq "$@" | paste -s -d ' ' -
}

days_ago () {
	perl -MPOSIX -e 'print strftime("%Y-%m-%d\n", localtime(time - 86400 * shift))' -- "$1"
}

# decision NUMBER TOPIC [CONTEXT]: prints a sound entry.
decision () {
	cat <<EOF
- number: $1
  date: '2026-05-04'
  question: How should we handle $2?
  context: ${3:-It came up in review.}
  alternatives:
  - name: Adopt $2
    status: chosen
  - name: Wait
    status: rejected
  choice: Adopt $2
  reasoning: It is the smallest change.
  confidence: provisional
EOF
}

# cycle NUMBER TOPIC [DISCOVERED]: likewise.
cycle () {
	cat <<EOF
- number: $1
  timestamp: 2026-05-04 09:30
  type: chore
  phase: build
  what: Built $2
  discovered: ${3:-Nothing.}
  verified: Ran the tool on the sample project and read its output.
  context:
    intent: Finish the feature
EOF
}

# numbers FILE: the numbers of its full entries, in order, on one line.
numbers () {
	sed -n 's/^ *- number: //p' "$1" | tr -d '\r' | paste -s -d ' ' -
}

next_number () {
	echo $(($(numbers "$1" | tr ' ' '\n' | sort -n | tail -n 1) + 1))
}

# add_decision TOPIC [CONTEXT], add_cycle TOPIC [DISCOVERED]: as an editor would, uncommitted.
add_decision () {
	mkdir -p .agentera &&
	{ test -s $DECISIONS || echo decisions: >$DECISIONS; } &&
	{
		sed '/^archive:/,$d' $DECISIONS &&
		decision "$(next_number $DECISIONS)" "$@" &&
		sed -n '/^archive:/,$p' $DECISIONS
	} >"$HOME/draft" &&
	cp "$HOME/draft" $DECISIONS
}

add_cycle () {
	mkdir -p .agentera &&
	{ test -s $PROGRESS || echo cycles: >$PROGRESS; } &&
	{ echo cycles: && cycle "$(next_number $PROGRESS)" "$@" && sed 1d $PROGRESS; } >"$HOME/draft" &&
	cp "$HOME/draft" $PROGRESS
}

# edit FILE SED-SCRIPT: fails if that changes nothing.
edit () {
	sed "$2" "$1" >"$HOME/draft" && ! cmp -s "$HOME/draft" "$1" && cp "$HOME/draft" "$1"
}

# save [MESSAGE]: commits everything, without asking the hooks that judge.
save () {
	git add -A && git commit -q --no-verify -m "${1:-work}"
}

# unhooked ARGUMENTS: git without our hooks, which since git 2.54 are in the configuration.
unhooked () {
	for hook in pre-commit pre-applypatch prepare-commit-msg commit-msg post-commit post-merge post-rewrite; do
		set -- -c "hook.agentera-$hook.enabled=false" "$@"
	done &&
	git -c core.hooksPath=/dev/null "$@"
}

# fresh_repo: enters a new, empty repository.
fresh_repo () {
	cd "$(mktemp -d "$HOME/case.XXXXXX")" && git init -q project && cd project || return
}

# plain_project [ENTRIES]: enters a new, committed project whose logs hold topic1 to topicN.
plain_project () {
	fresh_repo &&
	for n in $(seq 0 "${1:-3}" | sed 1d); do
		add_decision "topic$n" && add_cycle "topic$n" || return
	done &&
	printf '%s\n' "# TODO" "" "## ⇶ Critical" "" "## ⇉ Degraded" "" "## → Normal" "" \
		"- [ ] ISS-1: [feat] Read the manifest" "- [ ] ISS-2: [fix] Close the socket" "" \
		"## ⇢ Annoying" "" "## Resolved" >TODO.md &&
	printf '%s\n' "# Changelog" "" "## [Unreleased]" "" "### Added" "" "- A parser" >CHANGELOG.md &&
	echo source >main.c &&
	save start
}

# project [ENTRIES]: the same, with the driver and the hooks installed.
project () {
	plain_project "$@" && git agentera init >/dev/null && save "set up"
}

# token [CHARACTER]: prints what looks like a GitHub token; each character gives another.
token () {
	printf 'ghp_%s\n' "$(printf "aB3dE6gH${1:-9}%s" 1 2 3 "" | cut -c 1-36)"
}

is_clean () {
	test -z "$(git status --porcelain)"
}

# same ACTUAL EXPECTED: compares two strings, and shows them if they differ.
same () {
	test "$1" = "$2" || { printf 'expected: %s\n  actual: %s\n' "$2" "$1" >&2 && false; }
}
