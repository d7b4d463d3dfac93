#!/bin/sh
test_description='the less planned ways in which a team uses git'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

# What follows is committed a minute after what went before.
tick () {
	clock=$((${clock:-$(date +%s)} + 60)) && export GIT_COMMITTER_DATE="$clock +0000"
}

# cite TOPIC: adds a decision, and a file that mentions it.
cite () {
	add_decision "$1" && echo "/* Decision $(number_of "$1") */" >"$1.c"
}

# cites TOPIC...: each of those files names its own decision.
cites () {
	for topic; do
		same "$(cat "$topic.c")" "/* Decision $(number_of "$topic") */" || return
	done
}

test_expect_success 'a rebase that was undone makes no mention stale' '
	project && on topic "cite first" && on topic "cite second" && add_decision ours && save &&
	git switch -q topic && tick && git rebase main && git reset --hard ORIG_HEAD && git agentera check &&
	tick && git commit --amend --no-edit && git agentera check && git agentera repair && cites first second
'

test_expect_success 'a setting of git blame that names no file' '
	project && git config blame.ignoreRevsFile .git-blame-ignore-revs && on topic "cite first" &&
	git switch -q topic && git agentera renumber D4 5 && cites first
'

test_done
