#!/bin/sh
test_description='git agentera show'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-read.sh"

test_expect_success 'an entry is found by any of its names' '
	project 6 && keep_few &&
	for name in "decision 6" D6 d6 "Decision #6" "decisions 6"; do
		same "$(asked .entry.choice show $name)" "Adopt topic6" || return 1
	done &&
	same "$(asked .entry.what show "Cycle 2")" "Built topic2" &&
	same "$(asked ".entry | [.section, .text]" show ISS-2)" "[\"normal\",\"[fix] Close the socket\"]" &&
	write_plan pending && same "$(asked .entry.name show task 1)" "Step 1" && rm .agentera/plan.yaml
'

test_expect_success 'what is no entry is refused' '
	test_expect_code 1 git agentera show D7 2>../err &&
	grep "^error: there is no Decision 7" ../err && grep "^hint: the highest number is 6" ../err &&
	test_expect_code 1 git agentera show abcdefghij &&
	test_expect_code 129 git agentera show vision 1 &&
	test_expect_code 129 git agentera show 6 &&
	test_expect_code 129 git agentera show
'

test_expect_success 'archived and dropped entries come back with their last text' '
	edit $DECISIONS "1,13s/reasoning: .*/reasoning: The last word./" && save &&
	last=$(git rev-parse HEAD) && compacted && ! grep topic1 $DECISIONS &&
	same "$(asked "[.tier, .entry.reasoning, .commit]" show D1)" "[\"dropped\",\"The last word.\",\"$last\"]" &&
	same "$(asked "[.tier, .entry.question]" show D3)" "[\"archived\",\"How should we handle topic3?\"]" &&
	git agentera show D1 | grep "read back from commit $(echo $last | cut -c1-7)"
'

test_expect_success '--all gives the earlier texts too' '
	! git agentera show D1 | grep "smallest change" &&
	git agentera show D1 --all | grep "smallest change" &&
	same "$(asked ".versions | length" show D1 --all)" 2
'

test_expect_success 'what changes in the archive counts' '
	git agentera set decision 3 satisfaction.state open >/dev/null &&
	same "$(asked ".entry | [.satisfaction.state, .confidence, .outcome]" show D3)" \
		"[\"open\",\"provisional\",null]" &&
	save
'

test_expect_success 'a version that does not parse is passed over, in history and in the work tree' '
	cp $DECISIONS ../good && echo "- [" >>$DECISIONS &&
	same "$(asked .entry.reasoning show D1 2>../err)" "The last word." &&
	grep "^warning: $DECISIONS:" ../err &&
	save && cp ../good $DECISIONS && save &&
	same "$(asked "[.entry.reasoning, .namesakes]" show D1)" "[\"The last word.\",[]]"
'

test_expect_success 'a shallow clone says that history is cut' '
	git clone -q --depth 1 "file://$PWD" ../shallow &&
	test_expect_code 1 git -C ../shallow agentera show D1 2>../err &&
	grep "history is cut" ../err &&
	git -C ../shallow agentera show D3 >../out 2>../err &&
	grep "history is cut" ../err && grep "than this archive line" ../out
'

test_expect_success 'a sparse checkout that leaves the memory out reads it from HEAD' '
	git clone -q --sparse . ../sparse && test ! -e ../sparse/.agentera &&
	(
		cd ../sparse &&
		same "$(asked .tier show D6)" active &&
		same "$(asked "[.decisions.next, .uncommitted]" status)" "[7,[]]" &&
		same "$(git agentera diff)" ""
	)
'

test_expect_success 'history follows a change of path, committed or not' '
	mkdir docs && git mv $DECISIONS docs/choices.yaml &&
	echo "mapping: [{artifact: DECISIONS.md, path: docs/choices.yaml}]" >.agentera/docs.yaml &&
	same "$(asked .entry.reasoning show D1)" "The last word." &&
	save &&
	git mv docs/choices.yaml docs/why.yaml && save &&
	edit .agentera/docs.yaml s/choices/why/ && save &&
	same "$(asked .entry.reasoning show D1)" "The last word."
'

test_expect_success 'and a migration from Markdown' '
	fresh_repo && mkdir .agentera &&
	{ v1_decision 1 tabs && v1_decision 2 spaces; } >DECISIONS.md && save &&
	git mv DECISIONS.md .agentera && save &&
	v1_decision 2 spaces >.agentera/DECISIONS.md && save &&
	same "$(asked "[.tier, .entry.reasoning]" show D1)" "[\"dropped\",\"The reason for tabs.\"]" &&
	git agentera migrate >/dev/null 2>&1 && save &&
	same "$(asked .entry.reasoning show D1)" "The reason for tabs." &&
	same "$(asked ".entries | length" log decisions --all)" 2
'

test_expect_success 'entries that shared a number are told apart after both are dropped' '
	project && keep_few &&
	git checkout -q -b feature && add_decision theirs "Their context." && save &&
	git checkout -q main && add_decision ours "Our context." && save &&
	git merge -q feature 2>/dev/null &&
	for n in 6 7 8 9; do add_decision topic$n || return 1; done &&
	save && compacted &&
	same "$(asked "[.tier, .entry.context, .namesakes[].entry.number]" show D4)" \
		"[\"dropped\",\"Our context.\",5]" &&
	same "$(asked "[.entry.number, .entry.context, .former_numbers[]]" show D5)" \
		"[5,\"Their context.\",4]" &&
	git agentera show D5 | grep "it was once Decision 4"
'

test_expect_success 'recalled text follows the entries that it mentions' '
	project && git checkout -q -b feature && add_decision theirs &&
	add_decision next "After Decision 4." && add_cycle theirs "Decisions 3-4 and Cycle 3." && save &&
	for n in 5 6; do add_decision later$n && add_cycle later$n || return 1; done && save &&
	git checkout -q main && add_decision ours && add_cycle ours "Decision 4." && save &&
	for n in 5 6; do add_cycle more$n || return 1; done && save &&
	git config agentera.rule.compaction-due off && git merge -q --no-commit feature 2>/dev/null &&
	keep_few && git commit -q --no-edit && git agentera compact >/dev/null && save &&
	git reset -q --soft HEAD^ && git commit -q --no-verify --amend --no-edit &&
	! git log -p -m | grep "After Decision 5" &&
	same "$(asked .entry.context show D6)" "After Decision 5." &&
	same "$(asked .entry.discovered show cycle 7)" "Decisions 3 and 5 and Cycle 3." &&
	same "$(asked .entry.discovered show cycle 4)" "Decision 4." &&
	git agentera show D6 | grep "has followed Decision 4 → 5"
'

test_expect_success 'it reads no further back than it must' '
	fresh_repo && add_decision first && save &&
	add_decision second && save && add_decision third && save &&
	for n in $(seq 41); do git commit -q --allow-empty -m idle || return 1; done &&
	decision 30 caching >>$DECISIONS && save && git revert --no-edit HEAD >/dev/null &&
	decision 30 sharding >>$DECISIONS && save && keep_few && add_decision a && add_decision b && save && compacted &&
	git agentera show D30 --all | grep "handle caching" &&
	rm -f .git/objects/$(git rev-parse "$(git rev-list --max-parents=0 HEAD)^{tree}" | sed "s|..|&/|") &&
	same "$(asked "[.tier, .entry.question, .namesakes[].entry.choice]" show D30)" \
		"[\"archived\",\"How should we handle sharding?\",\"Adopt caching\"]" &&
	rm -r .git/agentera/cache && test_expect_code 128 git agentera show D30 --all
'

test_expect_success 'an edit on one branch outlives archiving on the other' '
	project 4 && keep_few &&
	git checkout -q -b feature &&
	edit $DECISIONS "1,13s/reasoning: .*/reasoning: Edited aside./" && save &&
	git checkout -q main && add_decision later && save && compacted &&
	git merge -q -s ours feature &&
	same "$(asked .entry.reasoning show D1)" "Edited aside."
'

test_expect_success 'an entry that was reverted is not the one that took its number' '
	project &&
	add_decision caching && save && git revert --no-edit HEAD >/dev/null &&
	add_decision sharding && save &&
	same "$(asked "[.entry.choice, .namesakes[].entry.choice]" show D4)" \
		"[\"Adopt sharding\",\"Adopt caching\"]" &&
	git agentera show D4 --all | grep "handle caching"
'

test_expect_success 'mentions are found in artifacts and in source, ranges too' '
	project &&
	add_cycle it "As Decisions 1-3 say, and D2." &&
	printf "%s\n" "/* see decision #2 */" "int D2; /* Decision 22 */" >main.c &&
	same "$(asked "[.mentions[] | [.path, .line, .within]]" show D2)" \
		"[[\"$PROGRESS\",7,\"Cycle 4\"],[\"main.c\",1,null]]"
'

test_expect_success 'an experiment belongs to its objective' '
	for name in speed size; do
		mkdir -p .agentera/optimize/$name &&
		echo "experiments: [{number: 0, label: $name}]" >.agentera/optimize/$name/experiments.yaml ||
		return 1
	done &&
	test_expect_code 1 git agentera show EXP-0 2>../err && grep "size, speed" ../err &&
	same "$(asked .entry.label show EXP-0 --objective speed)" speed &&
	save && git rm -qr .agentera/optimize/size && save &&
	same "$(asked .entry.label show experiment 0)" speed &&
	same "$(asked "[.tier, .entry.label]" show EXP-0 --objective size)" "[\"dropped\",\"size\"]"
'

test_expect_success 'an entity is found by its id, by the number it had, and after it is deleted' '
	project &&
	decision 2 topic2 | entity decisions/decision aaaaaaaaaa &&
	decision 9 brief | entity decisions/decision bbbbbbbbbb &&
	echo "  header: {title: Now}" | entity plan/plan pppppppppp && save &&
	same "$(asked .id show D2)" aaaaaaaaaa &&
	same "$(asked .entry.header.title show pppppppppp)" Now &&
	decision 9 brief "Reworded." | entity decisions/decision bbbbbbbbbb && save &&
	same "$(asked "[.versions[].entry.context]" show decision bbbbbbbbbb --all)" \
		"[\"Reworded.\",\"It came up in review.\"]" &&
	git rm -q .agentera/entities/decisions/decision/bbbbbbbbbb.yaml && save &&
	same "$(asked "[.tier, .entry.context]" show bbbbbbbbbb)" "[\"dropped\",\"Reworded.\"]"
'

test_expect_success 'a stale line counts for the entry that it was written of' '
	stale_merge &&
	same "$(asked "[.mentions[] | .path, .stale]" show D4)" "[\"ours.c\",null]" &&
	same "$(asked "[.mentions[] | .path, .stale]" show D5)" "[\"theirs.c\",true]" &&
	git agentera show D5 | grep "theirs.c:1 · stale · .*as Decision 4 says" &&
	for n in $(seq 55); do git commit -q --allow-empty --no-verify -m later || return 1; done &&
	same "$(asked "[.mentions[].path]" show D4)" "[\"ours.c\"]" &&
	same "$(asked "[.mentions[].path]" show D5)" "[\"theirs.c\"]"
'

test_done
