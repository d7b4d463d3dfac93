#!/bin/sh
test_description='git agentera plan'
. "$(dirname "$0")/test-lib.sh"

PLAN=.agentera/plan.yaml

planned_project () {
	fresh_repo && mkdir .agentera && cat >$PLAN <<EOF && save
header:
  level: light
  created: 2026-05-04
  status: active
  title: 'Plan: A faster index'
what: Speed
why: It is slow
tasks:
- number: 1
  name: Write it
  depends_on: ['2']
  status: pending  # for now
- number: 2
  name: Design it
  status: pending
  acceptance:
  - GIVEN a design THEN it fits a page
EOF
}

test_expect_success 'tasks are taken up in the order of their needs' '
	planned_project &&
	git agentera plan show | grep "Task 1: Write it (waits for Task 2)" &&
	git agentera plan start | grep "fits a page" &&
	git agentera plan done | grep "1 of 2 done · next: Task 1" &&
	git agentera plan done 1 --json | grep "\"done\":2,\"total\":2,\"next\":null" &&
	grep "status: complete  # for now" $PLAN &&
	same "$(git diff --numstat | cut -f 1,2)" "3	3"
'

test_expect_success 'a finished plan goes to the archive, whole and over nothing' '
	cp $PLAN ../finished &&
	git agentera plan archive &&
	test ! -e $PLAN &&
	echo "# the second" | cat ../finished - >$PLAN &&
	git agentera plan archive &&
	cmp ../finished ".agentera/archive/plan-$(date +%F)-a-faster-index.yaml" &&
	grep second ".agentera/archive/plan-$(date +%F)-a-faster-index-2.yaml" &&
	git add -A &&
	git agentera check --staged &&
	git agentera plan show --json | grep "\"plan\":null"
'

test_expect_success 'going out of order takes --force' '
	planned_project &&
	test_expect_code 1 git agentera plan start 1 2>../err &&
	grep "depends on Task 2" ../err &&
	test_expect_code 1 git agentera plan done &&
	test_expect_code 1 git agentera plan done 7 &&
	test_expect_code 1 git agentera plan archive &&
	is_clean &&
	git agentera plan done -f 1 &&
	git agentera plan done 2 &&
	test_expect_code 1 git agentera plan start 2 &&
	git agentera plan start -f 2 &&
	grep "status: active" $PLAN
'

test_expect_success 'a blocked task says why until it is started' '
	planned_project &&
	git agentera plan block 2 -m "no: budget" | grep "no task is ready" &&
	git agentera plan show 2 | grep "blocked.*(no: budget)" &&
	test_expect_code 1 git agentera plan start &&
	git agentera plan start "Task 2" &&
	! grep budget $PLAN
'

test_expect_success 'among entities, tasks go by id' '
	planned_project &&
	echo "mode: entities" >.agentera/state-mode.yaml &&
	mkdir -p .agentera/entities/plan/plan .agentera/entities/plan/plan_task &&
	plan=.agentera/entities/plan/plan/pppppppppp.yaml &&
	{ printf "%s\n" "id: pppppppppp" "artifact: plan" record: && sed "/^tasks/,\$d; s/^/  /" $PLAN; } >$plan &&
	printf "%s\n" "id: tttttttttt" "artifact: plan" record: "  name: Do it" "  status: pending" \
		"  plan: pppppppppp" >.agentera/entities/plan/plan_task/tttttttttt.yaml &&
	save &&
	git agentera plan start &&
	git agentera plan done tttttttttt &&
	grep "status: complete" $plan &&
	git agentera plan archive &&
	grep "status: archived" $plan &&
	git diff --exit-code $PLAN
'

test_expect_success 'a dependency that check accepts is one that the plan follows' '
	planned_project && edit $PLAN "s/\[.2.\]/[Task 02]/" && git agentera check &&
	git agentera plan done 2 | grep "next: Task 1"
'

test_expect_success 'show finds the plan that a sparse checkout leaves out' '
	planned_project && git clone -q --sparse . ../sparse &&
	git -C ../sparse agentera plan show | grep "Task 2: Design it"
'

test_expect_success 'the JSON has all its keys when there is no plan' '
	fresh_repo &&
	same "$(git agentera plan show --json | jq -c "[.plan, .tasks, .done, .total, has(\"next\")]")" \
		"[null,[],0,0,true]"
'

test_done
