#!/bin/sh
test_description='writing where the git dir is read-only, as in the sandbox of Codex'
. "$(dirname "$0")/test-lib.sh"

unshare -rm true 2>/dev/null || {
	skip_all='cannot make a mount namespace'
	test_done
}

sandboxed () {
	unshare -rm sh -ec 'mount --bind .git .git; mount -o remount,bind,ro .git; "$@"' sh "$@"
}

DECIDE="git agentera add decision --context Two. --chosen A --rejected B --reasoning Small.
	--confidence firm --question"

test_expect_success 'an entry is added, though nothing has ever been locked' '
	plain_project 1 && rm -rf .git/agentera &&
	sandboxed $DECIDE Which? 2>../err && test_must_be_empty ../err &&
	same "$(git status --porcelain)" " M $DECISIONS"
'

test_expect_success 'writers inside and outside take turns' '
	for n in 1 2 3 4; do
		{ sandboxed $DECIDE "Inside $n?" & } && { $DECIDE "Outside $n?" & }
	done && wait &&
	same "$(grep -c "side [1-4]?" $DECISIONS)" 8 && git agentera check
'

strace -o /dev/null true 2>/dev/null && test_set_prereq STRACE

test_expect_success STRACE 'a command that is killed and run again adds its entry once' '
	receipts=$PWD/.agentera-draft-receipts-$(ls -di .git | awk "{ print \$1 }") &&
	test_expect_code 137 sandboxed strace -fo /dev/null -P "$receipts" -e inject=/^unlink:signal=KILL \
		git-agentera todo add Rest &&
	sandboxed git agentera todo add Rest && same "$(grep -c Rest TODO.md)" 1 && test ! -e "$receipts"
'

test_expect_success 'a change of several files leaves no journal behind' '
	save && sandboxed git agentera agent install cursor &&
	test -f .cursor/hooks.json && test -f AGENTS.md && ! git status --porcelain | grep unsaved
'

test_expect_success 'checkpoint says what it needs' '
	test_expect_code 1 sandboxed git agentera checkpoint 2>../err &&
	grep "needs to write to .*\.git" ../err && grep "^hint: .*outside the sandbox" ../err
'

test_done
