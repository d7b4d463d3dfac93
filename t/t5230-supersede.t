#!/bin/sh
test_description='decisions that supersede others'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-read.sh"

decide () {
	git agentera add decision --question "Again?" --context "Grown." --reasoning "Why not." \
		--confidence firm --chosen "$@"
}

marked () {
	asked '[.entries[] | select(.superseded_by) | "\(.entry.number) by \(.superseded_by | join("+"))"] | join(", ")' log decisions "$@"
}

test_expect_success 'show, log, why and prime say by what' '
	project && decide server --supersedes D2 --supersedes 1 && echo "Decision 2" >main.c && save &&
	grep "supersedes: Decision 2, Decision 1" $DECISIONS &&
	same "$(marked)" "2 by Decision 4, 1 by Decision 4" &&
	for command in "show D2" "log" "why main.c" "prime"; do
		git agentera $command | grep "superseded by Decision 4" || return
	done &&
	! git agentera show D3 | grep superseded
'

test_expect_success 'show names the commit that recorded an entry, not the last to edit it' '
	first=$(git rev-parse HEAD) && git agentera set D4 confidence=provisional && save &&
	same "$(asked .recorded.commit show D4)" "$first" &&
	git agentera show D4 | grep "recorded in commit .* by $(git log -1 --format=%an)" &&
	decide unsaved && same "$(asked .recorded show D5)" null && git checkout -q .
'

test_expect_success 'set, from either end' '
	git agentera set D4 supersedes=D3 && same "$(marked)" "3 by Decision 4" &&
	git agentera set D4 --unset supersedes && same "$(marked)" "" &&
	git agentera set D1 superseded_by=2 && same "$(marked)" "1 by Decision 2" &&
	git agentera set D3 --force "status=Superseded by Decision 4" &&
	same "$(marked)" "3 by Decision 4, 1 by Decision 2" && git checkout -q .
'

test_expect_success 'a superseded decision awaits no review' '
	git agentera set D3 satisfaction=open && git agentera status | grep "review: .*D3" &&
	git agentera set D4 supersedes=D3 && ! git agentera status | grep "review: .*D3" &&
	git checkout -q .
'

test_expect_success 'what is no other decision is refused' '
	for wrong in D9 "cycle 1" something ""; do
		test_expect_code 1 decide x --supersedes "$wrong" || return
	done &&
	test_expect_code 1 git agentera set D2 supersedes=D2 && is_clean
'

test_expect_success 'the link outlives compaction' '
	keep_few && decide five && decide six && save &&
	grep "supersedes: Decision 2" $DECISIONS &&
	decide seven && save && decide eight && save && ! grep supersedes $DECISIONS &&
	same "$(marked --all)" "2 by Decision 4, 1 by Decision 4" &&
	decide nine --supersedes D1
'

test_expect_success 'it follows a change of number' '
	project && git switch -q -c topic && decide first && decide second --supersedes D4 && save &&
	git switch -q main && decide ours && save && git merge -q topic &&
	same "$(marked)" "5 by Decision 6"
'

test_expect_success 'entities are named by id' '
	fresh_repo && decision 1 old | entity decisions/decision aaaaaaaaaa && save &&
	decide new --supersedes aaaaaaaaaa &&
	git agentera show aaaaaaaaaa | grep "superseded by Decision [a-z]\{10\}"
'

test_done
