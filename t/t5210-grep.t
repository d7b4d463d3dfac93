#!/bin/sh
test_description='git agentera grep'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-read.sh"

found () {
	asked '[.matches[] | if .path then "\(.path):\(.line)" else "\(.artifact) \(.entry.number)" end] | join(", ")' grep "$@"
}

test_expect_success 'what compaction took out is found, once for each entry' '
	project 0 && keep_few && add_decision sqlite "SQLite is there already." &&
	for n in 2 3 4 5; do add_decision "topic$n" || return; done &&
	save && compacted && ! grep -i sqlite $DECISIONS &&
	same "$(git agentera grep "there already")" \
		"Decision 1  2026-05-04  (dropped) Adopt sqlite · context: SQLite is there already." &&
	same "$(found SQLITE)" "decisions 1"
'

test_expect_success 'every artifact is searched, and a wrapped phrase is found' '
	write_plan pending && edit .agentera/plan.yaml "s/It is time/The socket leaks/; s/Step 1/Socket/" &&
	printf "%s\n" "project_name: Shed" "north_star: One" "  socket for all" >.agentera/vision.yaml &&
	printf "%s\n" "- A socket" >>CHANGELOG.md && echo socket >>main.c &&
	same "$(found socket)" "todo 2, plan 1, .agentera/plan.yaml:3, CHANGELOG.md:8, .agentera/vision.yaml:2" &&
	same "$(found "one socket")" .agentera/vision.yaml:2
'

test_expect_success 'so is what stands in an entry and is none of its fields' '
	edit $DECISIONS "s/^  question: .*topic5/  # Ask legal.\n&/" &&
	edit TODO.md "s/the manifest/&\\n  - nested/" &&
	same "$(found "ask legal|ISS-2" | sed "s/:[0-9]*//g")" "$DECISIONS, TODO.md" &&
	same "$(asked ".matches | length" grep nested)" 1
'

test_expect_success '-F, -w and the exit status' '
	same "$(found -F "[fix]")" "todo 2" &&
	same "$(found -w manifest)" "todo 1" &&
	test_expect_code 1 git agentera grep -w anifes &&
	test_expect_code 1 git agentera grep "(" 2>../err && grep "bad pattern" ../err &&
	test_expect_code 129 git agentera grep
'

test_expect_success 'an entity is one line too' '
	fresh_repo && decision 1 sqlite | entity decisions/decision aaaaaaaaaa && save &&
	same "$(git agentera grep sqlite | cut -c 1-19)" "Decision aaaaaaaaaa"
'

test_done
