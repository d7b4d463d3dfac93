#!/bin/sh
test_description='making a plan, and the other documents'
. "$(dirname "$0")/test-lib.sh"

entity_project () {
	fresh_repo && mkdir .agentera && echo "mode: entities" >.agentera/state-mode.yaml &&
	git agentera init >/dev/null && save
}

shed () {
	git agentera plan new "Paint the shed" --what "Two coats" --why "It peels" &&
	git agentera plan add Sand --acceptance "It is smooth" &&
	git agentera plan add Paint --depends-on Sand
}

# task NAME: its number or id.
task () {
	git agentera plan show | sed -n "s/.*Task \([a-z0-9]*\): $1\( (.*\)\{0,1\}$/\1/p"
}

# The lines of the tutorial that are typed.
tutorial () {
	sed -n "s/^	\$ //p; s/^		//p" "$AGENTERA_SOURCE/Documentation/agentera-tutorial.adoc"
}

PLAN=.agentera/plan.yaml

test_expect_success 'a plan is made, and is sound before it has tasks' '
	project &&
	git agentera plan new Shed --what Paint --why Peels &&
	! grep tasks $PLAN &&
	same "$(git agentera check $PLAN)" "" &&
	git agentera status >out &&
	grep "no tasks yet" out &&
	! git agentera status --short | grep 0/0 &&
	test_expect_code 129 git agentera plan new Shed &&
	test_expect_code 1 git agentera plan new Other --what a --why b &&
	test_expect_code 1 git agentera plan add Sand --depends-on 7
'

test_expect_success 'the next plan archives the last, and counts from 1' '
	project && shed && save &&
	git agentera plan done 1 && git agentera plan done 2 && save &&
	git agentera plan new Fence --what Mend --why Leans &&
	git add -A && git commit -m "Plan the fence" &&
	git agentera plan add Dig &&
	same "$(numbers $PLAN)" 1 &&
	grep "previous_plan_archived: .agentera/archive/plan-.*-paint-the-shed.yaml" $PLAN &&
	git add -A && git commit -m "Plan the digging"
'

test_expect_success 'a file gives a whole plan, in either layout' '
	echo "{title: T, what: w, why: y, tasks: [{name: B, depends_on: [2]}, {name: A}]}" >"$HOME/plan" &&
	project && git agentera plan new -F "$HOME/plan" | grep "next: Task 2, A" &&
	entity_project && git agentera plan new -F - <"$HOME/plan" | grep "next: .*, A" &&
	grep "status: open" .agentera/entities/plan/plan/* &&
	echo "{name: C, acceptance: It holds}" | git agentera plan add -F - &&
	grep -e "- It holds" .agentera/entities/plan/plan_task/* &&
	same "$(git agentera check)" ""
'

test_expect_success 'set reaches the fields of the plan' '
	project && shed &&
	git agentera set plan title=Barn constraints=Dry &&
	grep "^  title: Barn" $PLAN && grep "^constraints: Dry" $PLAN &&
	test_expect_code 1 git agentera set plan colour=red &&
	entity_project && shed &&
	git agentera set plan why=Rust &&
	grep "why: Rust" .agentera/entities/plan/plan/*
'

test_expect_success 'two failures block a task, and its successor takes its place' '
	project && shed && git agentera plan start &&
	test_expect_code 129 git agentera plan evaluate fail &&
	git agentera plan evaluate fail -m Rough | grep in_progress &&
	git agentera plan evaluate fail -m "Still rough" | grep "blocked.*Still rough" &&
	test_expect_code 1 git agentera plan start 1 &&
	test_expect_code 1 git agentera plan supersede 1 --by 2 -m Loop &&
	git agentera plan add Strip &&
	git agentera plan supersede 1 --by 3 -m "Sanding fails" | grep superseded &&
	git agentera plan show | grep "Paint (waits for Task 3)" &&
	! grep -e "status: skipped" -e "status: superseded" $PLAN
'

test_expect_success 'among entities a successor has passed, and stays complete' '
	entity_project && shed && git agentera plan add Strip &&
	old=$(task Sand) && new=$(task Strip) &&
	test_expect_code 1 git agentera plan supersede $old --by $new -m Faster &&
	git agentera plan evaluate pass $new && git agentera plan done $new &&
	git agentera plan supersede $old --by $new -m Faster &&
	grep "status: superseded" .agentera/entities/plan/plan_task/$old.yaml &&
	test_expect_code 1 git agentera plan start -f $new &&
	test_expect_code 1 git agentera set $old status=pending 2>err &&
	grep task-state err &&
	git agentera plan done $(task Paint) && git agentera plan start -f $(task Paint) &&
	grep "status: open" .agentera/entities/plan/plan/*
'

test_expect_success 'templates are sound, can be filled in, and replace nothing' '
	fresh_repo &&
	test_expect_code 1 git agentera show vision &&
	git agentera new vision north_star=Calm && git agentera new docs && git agentera new changelog &&
	same "$(git agentera check)" "" &&
	git agentera set vision identity.voice=Dry &&
	git agentera show vision >out && grep "north_star *Calm" out && grep "voice *Dry" out &&
	git agentera show docs --json | grep "\"doc_root\":" &&
	test_expect_code 1 git agentera new vision &&
	test_expect_code 129 git agentera new decisions
'

test_expect_success 'the first release leaves out a group that stayed empty' '
	fresh_repo && git agentera new changelog &&
	git agentera add cycle --type fix --what Mended --intent Tidy --verified "N/A: docs-only" &&
	git agentera release 0.1.0 && same "$(grep "^###" CHANGELOG.md)" "### Fixed"
'

test_expect_success 'an experiment is recorded by hand, in either layout' '
	set -- add experiment --label L --hypothesis H --method M --change C --value 3 --delta 0 --conclusion Fine &&
	project &&
	test_expect_code 1 git agentera "$@" --status baseline &&
	git agentera new objective "Bundle size" metric.unit=kB &&
	git agentera "$@" --status baseline | grep "Experiment 0 to .agentera/optimera/bundle-size/" &&
	git agentera show objective | grep "unit *kB" &&
	entity_project && git agentera new objective Speed &&
	test_expect_code 1 git agentera "$@" --status kept &&
	git agentera "$@" --status baseline && git agentera "$@" --status kept &&
	git agentera prime -c optimize | grep "Speed .*1 of 2 experiments kept" &&
	same "$(git agentera log experiments | grep -c Fine)" 2 &&
	same "$(git agentera check)" ""
'

test_expect_success 'an objective goes where agentera 3 looks, if the project uses that' '
	project && git agentera new docs && edit .agentera/docs.yaml s/realisera/build/ &&
	git agentera new objective size &&
	test -f .agentera/optimize/size/objective.yaml
'

test_expect_success 'schema prints fields, values and budgets' '
	git agentera schema decision >out &&
	grep "confidence\* *firm | provisional | exploratory" out && grep "entry: 1000 words" out &&
	git agentera schema plan --json >out && grep "\"in_progress\"" out && ! grep skipped out &&
	test_expect_code 129 git agentera schema entity
'

test_expect_success 'check --stdin judges a draft, and writes nothing' '
	project &&
	git agentera check --stdin $DECISIONS <$DECISIONS &&
	sed s/provisional/sure/ $DECISIONS | test_expect_code 1 git agentera check --stdin $DECISIONS >../out &&
	grep field-enum ../out && is_clean &&
	test_expect_code 1 git agentera check --stdin main.c <main.c &&
	test_expect_code 129 git agentera check --stdin &&
	echo "mode: entities" >.agentera/state-mode.yaml &&
	test_expect_code 1 git agentera check --stdin $DECISIONS <$DECISIONS 2>../err &&
	grep "entities have replaced" ../err
'

test_expect_success 'prime tells how to verify' '
	project && git agentera new docs verification_budget=5m verification_entrypoint="make try" &&
	git agentera prime -c build >out &&
	grep "verification_budget: 5m" out && grep "verification_entrypoint: make try" out
'

test_expect_success 'a checkpoint can take the artifacts of one capability' '
	project && add_decision tabs && add_cycle tabs &&
	git agentera checkpoint --only discuss &&
	same "$(git show --format=%s --name-only | xargs)" "chore(discuss): checkpoint before worktree dispatch $DECISIONS" &&
	test_expect_code 129 git agentera checkpoint --only nobody
'

test_expect_success 'the tutorial runs to a release' '
	fresh_repo && tutorial >../typed && sh -e ../typed &&
	grep "^## .0.1.0" CHANGELOG.md && is_clean && git agentera check
'

test_done
