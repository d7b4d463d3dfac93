#!/bin/sh
test_description='git agentera worktree list'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-worktree.sh"

# lists [OPTION...]: exactly what is on stdin, but for the folder that holds the worktrees.
lists () {
	git agentera worktree list "$@" >../out && sed 's|^/.*/||' ../out >../actual && test_cmp - ../actual
}

test_expect_success 'with no other worktree it says so' '
	project && echo "There is no other worktree." | lists
'

test_expect_success 'it lists the entries to land, and other changes to the memory' '
	dispatch one && git worktree add -q ../idle && (cd ../one && edit CHANGELOG.md s/parser/lexer/) &&
	lists <<-\EOF
	idle [idle]: nothing to land
	one [one]: 1 commit to land, 1 uncommitted file
	  Decision 4: Adopt one
	  Cycle 4: Built one
	  changed: CHANGELOG.md
	EOF
'

test_expect_success 'it says which numbers will move, and who is behind' '
	git -C ../one checkout -q CHANGELOG.md && add_decision saved && save && add_decision unsaved &&
	lists <<-\EOF
	idle [idle]: nothing to land
	  its memory is behind main: 2 new entries, 1 changed file
	one [one]: 1 commit to land
	  Decision 4 → 6: Adopt one
	  Cycle 4: Built one
	  its memory is behind main: 2 new entries, 1 changed file
	EOF
'

test_expect_success '--json says the same, and --into does from another worktree' '
	git agentera worktree list --json >../json &&
	grep -F "\"number\":4,\"becomes\":6,\"title\":\"Adopt one\"" ../json &&
	grep -F "\"behind\":true" ../json &&
	git -C ../one agentera worktree list --into main --json | test_cmp ../json -
'

test_expect_success 'landing does what it foretold, and leaves nothing to land' '
	git agentera worktree land --keep ../one 2>../err && grep "Decision 4 → 6" ../err &&
	git worktree remove ../idle &&
	lists <<-\EOF &&
	one [one]: nothing to land
	  its memory is behind main: 2 new entries, 2 changed files
	EOF
	git -C ../one merge -q main && echo "one [one]: nothing to land" | lists
'

test_expect_success 'a broken file or a missing folder hides nothing else' '
	dispatch two && rm -r ../two && echo "cycles: [" >../one/$PROGRESS &&
	git agentera worktree list >../out &&
	grep "cannot tell: $PROGRESS:2" ../out &&
	grep "folder missing" ../out && grep "Decision 7: Adopt two" ../out
'

test_done
