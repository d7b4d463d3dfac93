#!/bin/sh
test_description='git agentera worktree add, and the warning after a plain git worktree add'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-worktree.sh"

test_expect_success 'the worktree starts from current memory' '
	project && add_cycle draft && mkdir src &&
	git -C src agentera worktree add -b task --skill realisera "../../my task" 2>../err &&
	same "$(git log -1 --format=%s task)" "chore(realisera): checkpoint before worktree dispatch" &&
	test_cmp $PROGRESS "../my task/$PROGRESS" && ! grep warning ../err
'

test_expect_success 'a checkpoint that fails leaves no worktree' '
	echo "cycles: [" >$PROGRESS && state >../before &&
	test_expect_code 1 git agentera worktree add -b other ../other &&
	state | test_cmp ../before - && ! test -e ../other
'

test_expect_success 'without a path, not even the checkpoint is made' '
	git checkout -q $PROGRESS && add_cycle later && state >../before &&
	test_expect_code 129 git agentera worktree add -b other &&
	state | test_cmp ../before -
'

test_expect_success 'a plain add warns of what it left behind' '
	git worktree add -q ../stale 2>../err &&
	grep "^  $PROGRESS" ../err && grep "git agentera checkpoint" ../err
'

test_expect_success 'it looks at the tree that it was run in, not at its neighbours' '
	git -C ../stale worktree add -q ../fresh 2>../err && test_must_be_empty ../err &&
	git checkout -q $PROGRESS && (cd ../stale && add_decision unsaved) &&
	git worktree add -q ../third 2>../err && test_must_be_empty ../err &&
	git -C ../stale worktree add -q ../fourth 2>../err && grep "^  $DECISIONS" ../err
'

test_expect_success 'uncommitted source draws no warning' '
	echo more >>main.c && git worktree add -q ../fifth 2>../err && test_must_be_empty ../err
'

test_expect_success 'a failure of git is passed on' '
	test_must_fail git agentera worktree add -b task ../again 2>../err &&
	grep "already exists" ../err
'

test_done
