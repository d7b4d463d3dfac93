#!/bin/sh
test_description='git agentera diff'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-read.sh"

changed () {
	asked '[.changes[] | [.change, .artifact, .number // empty, .fields[].field] | join(" ")] | join(", ")' diff "$@"
}

test_expect_success 'reformatting is no change' '
	project &&
	edit $DECISIONS "2,\$s/^/  /; s/number: 2/number: \"2\"/; s/reasoning: It is/reasoning: |\n      It is\n     /; s/\$/\r/" &&
	edit TODO.md "s/^- /* /; s/Read the/Read\n  the/" &&
	same "$(git agentera diff)" "" &&
	git checkout -q .
'

test_expect_success 'by entry and field' '
	add_decision new &&
	edit $DECISIONS "1,13s/name: Wait/name: Postpone/; 1,13s/provisional/firm/" &&
	same "$(changed)" "added decisions 4, changed decisions 1 alternatives[2].name confidence" &&
	git agentera diff >../out &&
	grep "added       Decision 4 · Adopt new" ../out &&
	grep " - provisional" ../out && grep " + firm" ../out
'

test_expect_success 'the index, commits and ranges' '
	same "$(changed --staged)" "" &&
	git add -A && add_cycle unstaged &&
	expected=$(changed --staged) && test -n "$expected" &&
	git commit -q --no-verify -m next &&
	same "$(changed HEAD~ HEAD)" "$expected" &&
	same "$(changed HEAD~..)" "$expected" &&
	same "$(changed HEAD...HEAD~)" "" &&
	same "$(changed HEAD~)" "$expected, added progress 4" &&
	test_expect_code 1 git agentera diff nowhere &&
	test_expect_code 129 git agentera diff --staged HEAD~ HEAD
'

test_expect_success 'of a long text, the part that differs' '
	project && add_decision long "$(spaced_seq 100)" && save &&
	edit $DECISIONS "s/ 50 / fifty /" &&
	git agentera diff | grep "+ … 44 45 46 47 48 49 fifty 51 52 53 54 55 56 …$"
'

test_expect_success 'compaction is told from removal' '
	project 4 && keep_few && compacted &&
	add_decision five && save && git agentera compact >/dev/null &&
	same "$(changed)" "archived decisions 3, dropped decisions 1" &&
	git checkout -q . && edit $PROGRESS 2,10d &&
	same "$(changed)" "removed progress 4"
'

test_expect_success 'a new number is not a new entry' '
	project &&
	git checkout -q -b feature && add_decision theirs && save &&
	git checkout -q main && add_decision ours && save &&
	git merge -q feature 2>/dev/null &&
	same "$(changed feature main)" "renumbered decisions 5, added decisions 4" &&
	git agentera diff feature main | grep "renumbered  Decision 4 → 5"
'

test_expect_success 'items, tasks and documents' '
	write_plan pending && echo "north_star: Up" >.agentera/vision.yaml && save &&
	write_plan complete && echo "north_star: Down" >.agentera/vision.yaml &&
	edit TODO.md "s/\[ \] ISS-2/[x] ISS-2/" && echo "- A linter" >>CHANGELOG.md &&
	same "$(changed)" \
		"changed plan 1 status, changed todo 2 section, added changelog, changed vision north_star" &&
	git checkout -q .
'

test_expect_success 'a box that is ticked in a roadmap' '
	mkdir -p agents/roadmaps &&
	printf "%s\n" "## Phase 1" "- [ ] Start" >agents/roadmaps/one.md && save &&
	edit agents/roadmaps/one.md "s/\[ \]/[x]/" &&
	same "$(changed)" "changed roadmap box" && save
'

test_expect_success 'a log that has moved is the same log' '
	git mv $DECISIONS choices.yaml &&
	echo "mapping: [{artifact: DECISIONS.md, path: choices.yaml}]" >.agentera/docs.yaml &&
	same "$(changed)" "added docs" &&
	save
'

test_expect_success 'a broken file is named, and the rest is compared' '
	echo "- [" >>choices.yaml && add_cycle more &&
	test_expect_code 1 git agentera diff >../out 2>../err &&
	grep "^error: cannot compare choices.yaml:" ../err && grep "Cycle 4" ../out
'

test_expect_success 'entities go by their ids' '
	project &&
	decision 1 one | entity decisions/decision aaaaaaaaaa && save &&
	decision 1 "something else" "Nothing alike." | entity decisions/decision aaaaaaaaaa &&
	printf "%s\n" "  state: open" "  decision: aaaaaaaaaa" |
		entity decisions/decision_satisfaction bbbbbbbbbb &&
	same "$(changed)" "changed decisions question context alternatives[1].name choice satisfaction"
'

test_done
