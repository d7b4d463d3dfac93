#!/bin/sh
test_description='git agentera experiment run'
# shellcheck source=t/lib-experiment.sh
. "$(dirname "$0")/lib-experiment.sh"

place=

# propose STEP...: runs the loop. Each step is the shell command for the try of that number.
propose () {
	printf '%s\n' "$@" >"$HOME/steps" &&
	git agentera experiment run ${place:+--json --worktree "$place"} \
		--propose 'PATH=$HOME:$PATH; eval "$(sed -n "${AGENTERA_TRY}p" "$HOME/steps")"'
}

test_expect_success 'the loop runs to its bound in a worktree made after a checkpoint' '
	lab && start --max 5 && add_decision caching && echo mine >>main.c &&
	propose "program 90; echo thinking; echo trim it" "program 95" true \
		"program 80; git commit -qam own; echo from \$AGENTERA_BEST_SCORE" "program 50 RED" >../out &&
	grep "^try 1/5: keep .*: trim it$" ../out &&
	grep "^try 4/5: keep .*: from -90$" ../out &&
	grep "bound reached" ../out &&
	same "$(decisions)" "keep revert revert keep revert" &&
	same "$(git log -1 --format=%s)" "chore(optimera): checkpoint before worktree dispatch" &&
	same "$(size), $(git status --porcelain)" "100,  M main.c" &&
	(cd ../project-size && is_clean && same "$(size)" 80 && grep caching $DECISIONS)
'

test_expect_success 'until it is landed, nothing goes on without it' '
	git checkout -q main.c &&
	test_expect_code 1 git agentera experiment close 2>../err &&
	grep "^hint: .*worktree land" ../err &&
	test_expect_code 1 start --max 3 &&
	git agentera worktree land ../project-size &&
	same "$(size), $(statuses)" "80, baseline kept discarded discarded kept discarded" &&
	git agentera experiment close &&
	git agentera check
'

test_expect_success 'the target ends it early, and --json prints the report alone' '
	lab && start --max 5 --target -85 &&
	(place=../there && propose "program 90" "program 85" false) >../out &&
	same "$(jq -c "[.iterations, .exit, .closed]" ../out)" "[2,\"target\",true]" &&
	grep "status: closed" ../there/$OBJECTIVE
'

test_expect_success 'a long run on its branch passes the hooks' '
	lab && start --max 12 &&
	git agentera experiment run --propose "\"\$HOME/program\" \$((100 - AGENTERA_TRY))" &&
	git agentera check main..experiment/size &&
	same "$(numbers ../project-size/$EXPERIMENTS | tr " " "\n" | count_lines)" 12
'

test_expect_success 'a proposer that fails or touches the evaluator stops the loop' '
	lab && start --max 9 --max-reverts 2 &&
	test_expect_code 1 propose "program 90" "exit 4" 2>../err &&
	grep "the proposer exited with 4" ../err &&
	test_expect_code 1 propose - "echo >>measure.sh; git commit -qam own" 2>../err &&
	grep "measure.sh. has changed" ../err &&
	test_expect_code 1 propose - true 2>../err &&
	grep "uncommitted changes" ../err &&
	git -C ../project-size reset -q --hard &&
	test_expect_code 1 propose - "git agentera experiment try -m inner" 2>../err &&
	grep "another process is working" ../err &&
	same "$(decisions)" keep
'

test_expect_success 'after a crash the same command goes on' '
	test_expect_code 137 propose - "program 50 CRASH" &&
	program 70 &&
	test_expect_code 1 git agentera experiment try -m here 2>../err &&
	grep "on the branch .experiment/size" ../err &&
	propose - - "program 99" >../out &&
	grep "consecutive_reverts >= 2" ../out &&
	same "$(decisions) $(cd ../project-size && size)" "keep revert revert 90"
'

test_expect_success 'an objective whose tries were thrown away can be closed' '
	git worktree remove ../project-size && git branch -q -D experiment/size &&
	git agentera experiment close &&
	grep "final_value: .100.$" $OBJECTIVE
'

test_expect_success 'an evaluator that the worktree lacks costs no try' '
	lab && git rm -q --cached measure.sh && git commit -q -m untrack && start --max 1 &&
	test_expect_code 1 propose "program 90" 2>../err &&
	grep "untracked or ignored" ../err &&
	cp measure.sh ../project-size &&
	propose "program 90" &&
	same "$(decisions)" keep
'

test_expect_success 'a try must beat what the unchanged worktree scores' '
	lab && start --max 1 && program 80 && git commit -q -a -m "by hand" &&
	git agentera experiment run --propose "\"\$HOME/program\" 90" >../out &&
	grep "revert.*-90 against -80" ../out
'

test_done
