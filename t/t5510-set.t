#!/bin/sh
test_description='git agentera set'
. "$(dirname "$0")/test-lib.sh"

changed () {
	git diff -U0 | sed -n '5,$s/^\([-+]\) */\1/p' | paste -s -d '|' -
}

test_expect_success 'only the value changes' '
	plain_project &&
	edit $DECISIONS "s/provisional/& # for now/" &&
	save &&
	same "$(git agentera set decision 2 confidence=FIRM)" "Decision 2: confidence: provisional → firm" &&
	same "$(changed)" "-confidence: provisional # for now|+confidence: firm # for now"
'

test_expect_success 'paths reach into lists and mappings, and several fields change as one' '
	plain_project &&
	test_expect_code 1 git agentera set D1 alternatives.2.status=chosen &&
	git agentera set D1 alternatives.2.status=chosen alternatives.1.status rejected &&
	same "$(grep -m2 status: $DECISIONS | tr -d " \n")" status:rejectedstatus:chosen
'

test_expect_success 'text stays text, unless it is said to be YAML' '
	plain_project &&
	git agentera set "Cycle 3" context.scope="[a, b]" --unset discovered &&
	same "$(changed)" "-discovered: Nothing.|+scope: '\''[a, b]'\''" &&
	git agentera set cycle 3 --yaml context.scope="[a, b]" --json | grep "\"scope\":\[\"a\",\"b\"\]"
'

test_expect_success 'a confirmation is signed and dated' '
	plain_project &&
	git agentera set D3 satisfaction=confirmed &&
	same "$(changed)" "+satisfaction:|+state: user_confirmed_satisfied|+user_confirmation:|+confirmed_by: Test|+confirmed_at: '\''$(date +%F)'\''"
'

test_expect_success 'an alias changes alone, and so does its anchor' '
	plain_project 2 &&
	edit $DECISIONS "s/^- number: 2/  satisfaction: \&same {state: open}\n&/" &&
	echo "  satisfaction: *same" >>$DECISIONS &&
	save &&
	git agentera set D2 satisfaction=confirmed &&
	grep "&same {state: open}" $DECISIONS &&
	git checkout . &&
	git agentera set D1 satisfaction=confirmed &&
	same "$(tail -n 1 $DECISIONS)" "    state: open"
'

test_expect_success 'of an archived entry, only what the archive keeps' '
	plain_project 0 &&
	mkdir .agentera &&
	printf "%s\n" "decisions: []" archive: "- \"Decision 1 (2026-01-01): Old\"" >$DECISIONS &&
	git agentera set D1 satisfaction=open &&
	grep "summary: .Decision 1 " $DECISIONS &&
	grep "state: open" $DECISIONS &&
	test_expect_code 1 git agentera set D1 reasoning=new 2>../err &&
	grep archived ../err
'

test_expect_success 'mistakes are refused' '
	plain_project &&
	for mistake in "D9 choice=x" "D1 number=7" "D1 confidance=firm" "D1 confidence=sure" \
		"D1 --unset choice" "D1 choice" "D1 alternatives.9.name=x" "D1 -f choice.x=y"; do
		test_expect_code 1 git agentera set $mistake || return
	done &&
	test_expect_code 129 git agentera set D1 &&
	test_expect_code 129 git agentera set decision choice=x &&
	is_clean &&
	git agentera set D1 -f owner=me &&
	same "$(changed)" "+owner: me"
'

test_expect_success 'among entities, satisfaction has a file of its own' '
	fresh_repo &&
	mkdir -p .agentera/entities/decisions/decision &&
	echo "mode: entities" >.agentera/state-mode.yaml &&
	{ printf "%s\n" "id: abcdefghij" "artifact: decisions" record: && decision 1 x | sed 1d; } \
		>.agentera/entities/decisions/decision/abcdefghij.yaml &&
	save &&
	git agentera set abcdefghij satisfaction=confirmed &&
	git agentera set decision abcdefghij "satisfaction={state: open}" confidence=firm &&
	same "$(changed)" "" && grep "confidence: firm" .agentera/entities/decisions/decision_revision/* &&
	same "$(sed 1,3d .agentera/entities/decisions/decision_satisfaction/* | tr -d " \n")" \
		decision:abcdefghijstate:open &&
	test_expect_code 1 git agentera set D1 confidence=firm
'

test_expect_success 'an entry has the names that show takes' '
	plain_project &&
	for name in d2 D2 "decision 2" "Decision #2"; do
		git agentera set "$name" context="By $name" &&
		same "$(git agentera show "$name" --json | jq -r .entry.context)" "By $name" || return
	done &&
	test_expect_code 129 git agentera set ISS-1 text=None &&
	test_expect_code 129 git agentera set decision context=None
'

test_expect_success 'the name that signs a confirmation is text, also with --yaml' '
	plain_project && git config user.name "Team #1" &&
	git agentera set --yaml D2 satisfaction=confirmed &&
	git agentera show D2 --json | grep "\"confirmed_by\":\"Team #1\""
'

test_done
