#!/bin/sh
test_description='worktrees that work side by side'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-worktree.sh"

start_in () {
	git -C "../$1" agentera plan start --json >"../$1.json"
}

listed () {
	git agentera worktree list --json | jq -c ".worktrees[] | select(.branch == \"$1\") | [.squashed, .commits]"
}

test_expect_success 'worktrees that start at once each get another task' '
	project && {
		printf "%s\n" "header: {level: light, created: 2026-03-01, status: active, title: P}" "what: w" "why: y" tasks: &&
		for n in 1 2 3 4; do echo "- {number: $n, name: Step $n, status: pending}" || return; done
	} >.agentera/plan.yaml && save &&
	for name in a b c d e; do git worktree add -q ../$name || return; done &&
	at_once start_in a b c && same "$(jq .task.number ../?.json | sort | paste -s -d " " -)" "1 2 3"
'

test_expect_success 'a task stays taken when it is done and not landed, unless forced' '
	git -C ../a agentera plan done && task=$(jq .task.number ../a.json) &&
	git agentera plan show | grep "Task $task: .*taken up in a" &&
	git agentera status | grep "plan start 4" &&
	test_expect_code 1 git -C ../d agentera plan start "$task" 2>../err && grep "worktree .a. has" ../err &&
	start_in d && test_expect_code 1 start_in e && git -C ../e agentera plan start -f 1
'

test_expect_success 'a worktree that is gone or broken holds none' '
	rm -rf ../d && echo "[" >../e/.agentera/plan.yaml &&
	same "$(git agentera plan start --json | jq .task.number)" 4
'

test_expect_success 'status shows the work in flight' '
	git checkout -q . && (cd ../a && add_decision a && add_cycle a) && (cd ../b && add_decision b) &&
	git agentera status | grep "worktree a has Task" &&
	same "$(git agentera status --json | jq -c ".in_flight[] | select(.worktree == \"a\") | [.entries, .clashes]")" \
		"[[\"Decision 4\",\"Cycle 4\"],[\"Decision 4\"]]"
'

test_expect_success 'a branch that was squashed in has nothing to land, whatever moved or came after' '
	project && dispatch one && dispatch two && (cd ../one && echo "/* Decision 4 */" >one.c && save) &&
	add_decision ours && save && git merge -q --squash one && git commit -q -m squash && grep "Decision 5" one.c &&
	echo rewritten >one.c && add_decision later && save &&
	same "$(listed one) $(listed two)" "[true,0] [false,1]" &&
	git agentera worktree list | grep "one.*squashed in, nothing to land" &&
	(cd ../one && echo more >more.c && save) && same "$(listed one)" "[false,3]"
'

test_done
