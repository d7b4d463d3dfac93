#!/bin/sh
test_description='git agentera experiment, among entities'
. "$(dirname "$0")/lib-experiment.sh"

ENTITIES=.agentera/entities

use_entities () {
	echo "mode: entities" >.agentera/state-mode.yaml &&
	git add .agentera/state-mode.yaml && git commit -q -m entities
}

try () {
	program "$@" && git agentera experiment try -m "to $1"
}

# Oldest first.
entries () {
	git agentera log experiments --objective size --json |
	jq -r '[.. | objects | select(.label) | "\(.label): \(.status)"] | reverse | join(", ")'
}

test_expect_success 'the objective and its experiments are entities, and are committed' '
	lab && use_entities && start --max 5 >../out &&
	grep "Objective: $ENTITIES/objective/objective/" ../out &&
	try 90 && try 95 && try 80 EXIT && try 85 && is_clean &&
	test ! -e .agentera/optimize && test ! -e .agentera/optimera &&
	same "$(entries)" "baseline: baseline, to 90: kept, to 95: discarded, to 80: discarded, to 85: kept" &&
	same "$(grep -l "^  regression: " $ENTITIES/experiments/*/* | grep -c .)" 5 &&
	git agentera experiment close && grep "final_value: .85.$" $ENTITIES/objective/*/* &&
	same "$(git agentera check)" ""
'

test_expect_success 'reaching the target closes it' '
	lab && use_entities && start --max 5 --target -90 && try 90 && is_clean &&
	grep "status: closed" $ENTITIES/objective/*/* &&
	test_expect_code 1 start --max 5 2>../err && grep closed ../err
'

test_expect_success 'a run takes up an objective by its title, and keeps it when that changes' '
	lab && use_entities && git agentera new objective Size && save &&
	test_expect_code 1 git agentera new objective size &&
	start --max 5 && git agentera set objective --objective size title=Bytes && try 90 &&
	is_clean && same "$(grep -h title: $ENTITIES/objective/*/*)" "    title: Bytes"
'

test_expect_success 'a second run adds no second baseline' '
	lab && use_entities && start --max 1 && try 90 && start --max 1 && try 80 &&
	same "$(entries)" "baseline: baseline, to 90: kept, baseline: kept, to 80: kept"
'

test_expect_success 'a try that was cut short is entered once' '
	lab && use_entities && start --max 5 && program 90 &&
	crash_in pre-commit 2 experiment try -m "to 90" && try 80 && is_clean &&
	same "$(entries)" "baseline: baseline, to 90: kept, to 80: kept"
'

test_expect_success 'a branch without the latest try takes no other' '
	lab && use_entities && start --max 5 && try 90 && git branch behind && try 80 &&
	git switch behind && test_expect_code 1 try 70 2>../err && grep "latest tries" ../err
'

test_expect_success 'a run that was begun in a folder ends there' '
	lab && start --max 2 && try 90 && use_entities && git agentera new objective size && save &&
	try 80 && is_clean && same "$(statuses)" "baseline kept kept" &&
	start --max 1 && try 70 && same "$(entries)" "baseline: baseline, to 70: kept"
'

# Main and topic each measure a baseline.
two_baselines () {
	project && use_entities && git agentera new objective size && save && git branch topic &&
	git init -q --bare ../origin && git remote add origin ../origin &&
	for branch in main topic; do
		git switch -q $branch &&
		git agentera add experiment --label $branch --hypothesis None --method Count --change None \
			--value 100 --delta 0 --status baseline --conclusion Large && save || return
	done &&
	git push -q origin main
}

test_expect_success 'a merge stops at a second baseline, and the hint mends it' '
	two_baselines && test_must_fail git merge main 2>../err && grep "2 baselines.*entity-rival" ../err &&
	$(sed -n "s/^hint: keep the first: .\(.*\).$/\1/p" ../err | head -n 1) &&
	git commit -a --no-edit && git agentera check && git push origin topic
'

test_expect_success 'after a rebase, check, status and a push tell of it' '
	two_baselines && git rebase main &&
	test_expect_code 1 git agentera check >../out && grep "2 baselines" ../out &&
	git agentera status >../out && grep "2 baselines" ../out &&
	test_must_fail git push origin topic:main 2>../err && grep "2 baselines" ../err
'

test_expect_success 'two baselines that the remote has stop no later push' '
	git push --no-verify origin topic:main && git switch -c later && echo more >>main.c && save &&
	git push origin later
'

test_done
