#!/bin/sh
test_description='git agentera status: the screen and the next action'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-read.sh"

# audit NUMBER DATE TRAJECTORY GRADES
audit () {
	echo "- {number: $1, date: $2, dimensions: [Tests], trajectory: $3, grades: {$4},"
	echo "   findings_summary: {critical: 0, warning: 0, info: 0}}"
}

test_expect_success 'an empty project is guided, even before its first commit' '
	fresh_repo &&
	git agentera status >../out &&
	grep "git agentera add decision" ../out &&
	grep "git agentera init" ../out &&
	same "$(git agentera status --short)" "nothing recorded" &&
	same "$(asked "[.empty, .decisions.next, .todo.normal]" status)" "[true,1,0]" &&
	same "$(ls -A)" .git
'

test_expect_success 'it says the same from a subdirectory, and writes nothing' '
	project && mkdir deep &&
	git agentera status >../top &&
	(cd deep && git agentera status) >../below &&
	test_cmp ../top ../below &&
	grep "→ 2 normal" ../top &&
	grep "Cycle 3 · chore · build phase" ../top &&
	grep "Built topic3" ../top &&
	! grep attention ../top &&
	is_clean
'

test_expect_success 'items are counted as people write them' '
	printf "%s\r\n" "# TODO" "- a note, not an item" "## critical" "* [ ] One" "* [X] Done in place" \
		"## ⇉ Degraded" "- _None._" "## Later" "- [ ] Two" "  - [ ] nested" \
		"## ✓ Resolved" "- [x] ~~Three~~" "- ~~Four~~" >TODO.md &&
	same "$(asked "[.todo[]]" status)" "[1,0,1,0,3]" &&
	same "$(asked .next.text status)" One &&
	git checkout -q TODO.md
'

test_expect_success 'the next task minds dependencies' '
	write_plan complete blocked pending:2 pending:1 &&
	same "$(asked .next.text status)" "Start Task 4: Step 4" &&
	git agentera status >../out &&
	grep "██░░░░░░░░ 1/4 · ▨ 1 blocked" ../out &&
	write_plan pending in_progress &&
	same "$(asked .next.command status)" "git agentera plan done 2" &&
	write_plan blocked pending:1 &&
	same "$(asked .plan.next status)" null &&
	git agentera status | grep "no other task can start" &&
	write_plan pending:2 pending:1 &&
	same "$(asked .plan.next status)" null &&
	write_plan complete skipped &&
	same "$(asked .next.kind status)" archive &&
	rm .agentera/plan.yaml
'

test_expect_success 'health is the worst grade of the highest audit, with its trend' '
	today=$(date +%F) &&
	{ echo audits: && audit 1 "$today" first "Tests: A, Docs: A" &&
	  audit 2 "$today" mixed "Tests: A, Docs: C+"; } >.agentera/health.yaml &&
	same "$(asked ".health | [.grade, .weakest, .trend, .stale]" status)" \
		"[\"C\",\"Docs\",\"degrading\",false]" &&
	same "$(asked .next.command status)" "git agentera show audit 2" &&
	audit 3 2020-01-01 "Improving at last" "Tests: B" >>.agentera/health.yaml &&
	git agentera status >../out &&
	grep "grade B · ⮉ improving" ../out &&
	grep "the last audit is stale" ../out
'

test_expect_success 'decisions that await review are named' '
	echo "  satisfaction: {state: open}" >>$DECISIONS &&
	git agentera status | grep "3 await review: D3" &&
	same "$(git agentera status -s)" "health B ⮉ · todo →2 · 3 to review · 2 need attention"
'

test_expect_success 'the open objective is shown, and a closed one is not' '
	mkdir -p .agentera/optimize/speed .agentera/optimize/size &&
	echo "header: {title: Faster, status: open}" >.agentera/optimize/speed/objective.yaml &&
	echo "header: {title: Smaller, status: closed}" >.agentera/optimize/size/objective.yaml &&
	same "$(asked "[.objective.name, .next.kind]" status)" "[\"speed\",\"objective\"]"
'

test_expect_success 'it fits the width, and stored text cannot drive the terminal' '
	project &&
	add_cycle "$(spaced_seq 200)" &&
	edit $PROGRESS "s/what: Built \(1 .*\)/what: \"\\\\e[2J 決定 \1\"/" &&
	for width in 36 60 100; do
		COLUMNS=$width git agentera status >../out &&
		perl -CS -ne "chomp; s/\p{EA=W}/../g; exit 1 if length > $width" <../out || return 1
	done &&
	grep "決定 1 2 3.*…" ../out &&
	! grep "$(printf "\033")" ../out &&
	COLUMNS=1 git agentera status >../out
'

script -qec true /dev/null </dev/null >/dev/null 2>&1 && test_set_prereq SCRIPT

test_expect_success SCRIPT 'a terminal gets colour, unless NO_COLOR is set' '
	TERM=xterm script -qec "git agentera status" /dev/null </dev/null >../out &&
	grep "$(printf "\033")" ../out &&
	TERM=xterm NO_COLOR=1 script -qec "git agentera status" /dev/null </dev/null >../out &&
	grep "Cycle 4" ../out &&
	! grep "$(printf "\033")" ../out
'

test_expect_success 'entities are read, and the frozen logs are not' '
	project &&
	decision 1 entities | entity decisions/decision aaaaaaaaaa &&
	printf "%s\n" "  state: open" "  decision: aaaaaaaaaa" |
		entity decisions/decision_satisfaction bbbbbbbbbb &&
	cycle 1 newer | sed s/09:30/11:00/ | entity progress/progress_cycle cccccccccc &&
	cycle 1 older | entity progress/progress_cycle dddddddddd &&
	echo "  header: {title: Now, status: active, created: 2026-05-01}" | entity plan/plan pppppppppp &&
	echo "  header: {title: Old, status: archived, created: 2026-05-02}" | entity plan/plan qqqqqqqqqq &&
	echo "  {name: Second, status: pending, plan: pppppppppp, depends_on: [zzzzzzzzzz]}" |
		entity plan/plan_task xxxxxxxxxx &&
	echo "  {name: Left over, status: pending, plan: qqqqqqqqqq}" | entity plan/plan_task yyyyyyyyyy &&
	echo "  {name: First, status: pending, plan: pppppppppp}" | entity plan/plan_task zzzzzzzzzz &&
	same "$(asked "[.layout, .cycle.title, .plan.tasks, .plan.next.name]" status)" \
		"[\"entities\",\"Built newer\",2,\"First\"]" &&
	same "$(asked ".decisions | [.active, .next, .awaiting_review[].id]" status)" \
		"[1,null,\"aaaaaaaaaa\"]"
'

test_expect_success 'Markdown that is not migrated is read, and migration comes next' '
	fresh_repo && mkdir .agentera &&
	{ v1_decision 1 tabs && v1_decision 2 spaces; } >.agentera/DECISIONS.md &&
	same "$(asked "[.layout, .decisions.next, .next.kind]" status)" "[\"v1\",3,\"migrate\"]"
'

test_expect_success 'usage, and no repository' '
	test_expect_code 129 git agentera status --short --json &&
	test_expect_code 129 git agentera status extra &&
	cd .. && test_expect_code 128 git agentera status
'

test_done
