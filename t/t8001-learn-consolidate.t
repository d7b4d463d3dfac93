#!/bin/sh
test_description='git agentera learn: outcomes and consolidation'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-knowledge.sh"

# uses ID OUTCOME COUNT [DAY]
uses () {
	for _ in $(seq "$3"); do
		echo "{\"ts\": \"${4:-2026-02-01}T10:00:00Z\", \"learning_id\": \"$1\", \"outcome\": \"$2\"}"
	done >>$LEARNINGS/.usage.jsonl
}

settles () {
	git agentera learn consolidate >../out && save &&
	git agentera learn consolidate | grep "Nothing to consolidate" && is_clean
}

test_expect_success 'outcome appends one row for each learning' '
	fresh_repo && learning 2026-01-01-a a src low && learning 2026-01-01-b b src low &&
	git agentera learn outcome --agent fixer --verification test-pass 2026-01-01-a 2026-01-01-b helpful &&
	same "$(grep -c "\"agent\":\"fixer\",\"outcome\":\"helpful\".*test-pass" $LEARNINGS/.usage.jsonl)" 2 &&
	test_expect_code 1 git agentera learn outcome 2026-01-01-a nothing helpful &&
	test_expect_code 129 git agentera learn outcome 2026-01-01-a splendid &&
	same "$(count_lines <$LEARNINGS/.usage.jsonl)" 2
'

test_expect_success 'the same topic on the same files is merged into the most confident' '
	fresh_repo &&
	learning 2026-01-01-best Retries "src/**" high &&
	learning 2026-01-02-twin retries src/net/a.c medium &&
	learning 2026-01-03-apart retries "docs/**" low &&
	git agentera learn consolidate -n | grep "twin: merged into" && test ! -e $LEARNINGS/archive &&
	settles &&
	grep "^Merged from: 2026-01-02-twin" $LEARNINGS/2026-01-01-best.md &&
	grep "^merged_into: 2026-01-01-best" $LEARNINGS/archive/2026-01-02-twin.md &&
	grep "^Rule of 2026-01-02-twin" $LEARNINGS/archive/2026-01-02-twin.md &&
	! grep twin $INDEX &&
	same "$(consulted)" "2026-01-01-best:high 2026-01-03-apart:low"
'

test_expect_success 'a merge does not vouch for an edited body' '
	fresh_repo &&
	learning 2026-01-01-a x src low && learning 2026-01-02-b x src high &&
	edit $LEARNINGS/2026-01-02-b.md "s/^Rule/Changed/" &&
	settles &&
	same "$(consulted)" "2026-01-02-b:low"
'

test_expect_success 'the superseded are archived with a pointer, and of a circle one stays' '
	fresh_repo && learning 2026-01-01-old a src high &&
	git agentera learn add -t b -a src --supersedes 2026-01-01-old New. &&
	same "$(consulted)" "$TODAY-b:medium" &&
	learning 2026-01-02-x x lib low && edit $LEARNINGS/2026-01-02-x.md "2s/\$/\nsupersedes: [2026-01-02-y]/" &&
	learning 2026-01-02-y y lib low && edit $LEARNINGS/2026-01-02-y.md "2s/\$/\nsupersedes: [2026-01-02-x]/" &&
	settles &&
	grep "^superseded_by: $TODAY-b" $LEARNINGS/archive/2026-01-01-old.md &&
	same "$(consulted lib)" "2026-01-02-x:low"
'

test_expect_success 'outcomes move the confidence by one step, once' '
	fresh_repo &&
	for name in up down out few; do learning 2026-01-01-$name $name $name low || return; done &&
	learning 2026-01-01-down down down high &&
	uses 2026-01-01-up helpful 7 && uses 2026-01-01-up neutral 3 &&
	uses 2026-01-01-down helpful 7 && uses 2026-01-01-down harmful 3 &&
	uses 2026-01-01-out helpful 2 && uses 2026-01-01-out harmful 2 &&
	uses 2026-01-01-few harmful 2 &&
	settles &&
	same "$(consulted up down few out)" "2026-01-01-up:medium 2026-01-01-down:medium 2026-01-01-few:low" &&
	git agentera learn verify | grep "down.md.*awaits review" &&
	grep "^archive_reason: outcome-harmful" $LEARNINGS/archive/2026-01-01-out.md &&
	uses 2026-01-01-up helpful 3 &&
	settles &&
	same "$(consulted up)" "2026-01-01-up:high" &&
	git agentera learn verify --stamp 2026-01-01-down &&
	! grep "^needs_review" $LEARNINGS/2026-01-01-down.md
'

test_expect_success 'the window is the last twenty by time, and torn lines are told' '
	fresh_repo && learning 2026-01-01-a a src medium &&
	uses 2026-01-01-a helpful 20 2026-03-01 && uses 2026-01-01-a harmful 30 2026-02-01 &&
	printf "{\"ts\":" >>$LEARNINGS/.usage.jsonl &&
	settles 2>../err &&
	grep "1 unreadable line" ../err &&
	grep "^aged .*2026-01-01-a" ../out &&
	same "$(consulted)" "2026-01-01-a:high"
'

test_done
