#!/bin/sh
test_description='git agentera log'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-read.sh"

listed () {
	asked '[.entries[] | "\(.entry.number)\(.tier[0:2])"] | join(" ")' log "$@"
}

test_expect_success 'an empty project has no entries' '
	fresh_repo &&
	same "$(asked .entries log --all)" "[]" &&
	same "$(git agentera log decisions)" ""
'

test_expect_success 'newest first, and the dropped ones with --all' '
	project 5 && keep_few &&
	edit $DECISIONS "1,13s/context: .*/context: Only Überall here./" &&
	edit $DECISIONS "50,\$s/2026-05-04/2026-06-01/" && save && compacted &&
	same "$(listed decisions)" "5ac 4ac 3ar 2ar" &&
	same "$(listed cycles --all)" "5ac 4ac 3ar 2ar 1dr" &&
	same "$(git agentera log decisions -n 1)" "Decision 5  2026-06-01  Adopt topic5" &&
	git agentera log decisions --all | grep "^Decision 1  2026-05-04  (dropped) Adopt topic1$"
'

test_expect_success '--grep searches every field, in any case' '
	same "$(listed decisions --grep "TOPIC[45]")" "5ac 4ac" &&
	same "$(listed decisions --grep überall)" 1dr &&
	test_expect_code 1 git agentera log --grep "("
'

test_expect_success '--since and -n' '
	same "$(listed decisions --since 2026-06-01)" 5ac &&
	same "$(listed decisions --since "100 years ago" -n 3)" "5ac 4ac 3ar" &&
	same "$(listed decisions -n 0)" "" &&
	test_expect_code 129 git agentera log --since someday &&
	test_expect_code 129 git agentera log -n -1 &&
	test_expect_code 129 git agentera log vision
'

test_expect_success 'a filter reads all history, and any other listing says what it lacks' '
	same "$(listed decisions --since 2026-01-01)" "5ac 4ac 3ar 2ar 1dr" &&
	git agentera log decisions -n 1 2>../err &&
	grep "^hint: -n leaves out 3 more" ../err && grep "^hint: --all" ../err &&
	same "$(asked "[.omitted, .compacted]" log decisions -n 1)" "[3,true]" &&
	git agentera log --all 2>../err && same "$(cat ../err)" ""
'

test_expect_success 'without a kind the logs are put together by date' '
	edit $PROGRESS "1,4s/2026-05-04/2026-05-20/" &&
	same "$(asked "[.entries[].artifact] | join(\" \")" log -n 3)" "decisions progress decisions"
'

test_expect_success 'the order of the file does not matter' '
	{ echo cycles: && cycle 2 b && cycle 1 a && cycle 3 c | sed "s/: 3/: \"3\"/"; } >$PROGRESS &&
	same "$(asked "[.entries[].entry.number]" log cycles)" "[3,2,1]"
'

test_expect_success 'an entry that was taken out and put back is listed once' '
	project &&
	cp $DECISIONS ../three && add_decision again && save &&
	cp ../three $DECISIONS && save &&
	add_decision again "Now with a new context." && save &&
	same "$(listed decisions --all)" "4ac 3ac 2ac 1ac"
'

test_expect_success 'items that have left TODO.md are recalled' '
	edit TODO.md /ISS-1/d && save &&
	same "$(listed todo --all)" "2ac 1dr"
'

test_expect_success 'entities come first, and the summaries find their full text' '
	cycle 3 topic3 | entity progress/progress_cycle aaaaaaaaaa &&
	cycle 4 "the new" | sed s/09:30/10:00/ | entity progress/progress_cycle bbbbbbbbbb &&
	echo "  summary: \"Cycle 2 (2026-05-04): Built topic2\"" | entity progress/progress_summary cccccccccc &&
	same "$(asked "[.entries[].id[0:1]]" log cycles)" "[\"b\",\"a\",\"c\"]" &&
	same "$(asked "[.entries[].entry.what] | join(\",\")" log cycles --all)" \
		"Built the new,Built topic3,Built topic2,Built topic1"
'

test_expect_success 'any text survives the reading of entities, and a broken one is named' '
	cycle 5 x | sed "s/what: .*/what: \"a\\\\x7f\\\\x85\\\\u2028\\\\e: b\"/; s/09:30/11:00/" |
		entity progress/progress_cycle dddddddddd &&
	echo "[" >.agentera/entities/progress/progress_cycle/eeeeeeeeee.yaml &&
	same "$(asked ".entries[0].entry.what | explode" log cycles 2>../err)" "[97,127,133,8232,27,58,32,98]" &&
	grep "^warning: .*eeeeeeeeee.yaml:" ../err
'

test -w /dev/full && test_set_prereq FULL
test_expect_success FULL 'output that a full disk refuses is an error, however long it is' '
	fresh_repo && seq 500 | sed "s/.*/- [ ] ISS-&: Read the manifest/" >TODO.md &&
	test_expect_code 128 git agentera log todo >/dev/full 2>../err &&
	grep "cannot write the output" ../err &&
	test_expect_code 128 git agentera log todo --json >/dev/full &&
	test_expect_code 128 git -c agentera.rule.todo-structure=warn agentera check >/dev/full
'

test_expect_success 'a value may be stuck to its short option, as in git' '
	project && same "$(git agentera log decisions -n1 --json | jq -c "[.entries[].entry.number]")" "[3]" &&
	same "$(git agentera log --grep -n1 --json | jq -c .entries)" "[]" &&
	git agentera todo add -tfix -- -t1 is an option && grep "\[fix\] -t1 is an option" TODO.md
'

test_done
