#!/bin/sh
test_description='roadmaps merge by checkbox'
# shellcheck source=t/test-lib.sh
. "$(dirname "$0")/test-lib.sh"

MAP=agents/roadmaps/ship.md

# fork OURS THEIRS: makes each sed script a commit on its own side of the tag start, and merges.
fork () {
	git reset -q --hard && git checkout -q -B side start && edit $MAP "$2" && $refresh && save &&
	git checkout -q -B main start && edit $MAP "$1" && $refresh && save &&
	git merge --no-edit side
}
refresh=true

# merges OURS THEIRS: the result is as if theirs had been applied, and then ours.
merges () {
	fork "$1" "$2" && git show start:$MAP | sed "$2" | sed "$1" | diff -u - $MAP
}

test_expect_success 'set up' '
	project 1 && mkdir -p agents/roadmaps &&
	printf "%s\n" "# Ship" "" "## Phase 1: Build" "" "- [ ] parse" "- [ ] print" \
		"  - [ ] colour" "  - [ ] width" "- [ ] Run the tests" "" "## Phase 2: Release" "" \
		"- [ ] Run the tests" "- [ ] tag" >$MAP &&
	git agentera roadmap --write && save && git tag start
'

test_expect_success 'neighbouring boxes' '
	merges "5s/\[ /[x/" "6s/\[ /[~/"
'

test_expect_success 'nested boxes, and their parent' '
	merges "7s/\[ /[x/" "6s/\[ /[x/;8s/\[ /[-/"
'

test_expect_success 'a box that one side ticks and the other rewords' '
	merges "7s/\[ /[x/" "7s/colour/colour on a terminal/"
'

test_expect_success 'the same text in two phases is two boxes' '
	merges "9s/\[ /[x/" "13s/\[ /[-/" &&
	merges 9d "13s/\[ /[x/"
'

test_expect_success 'also when each side adds it, to a phase of its own' '
	merges "/print/s/^/- [ ] Update the manual\n/" "\$s/\$/\n- [ ] Update the manual/"
'

test_expect_success 'two new blockers both keep the fields that they share' '
	fork "\$s/\$/\n\n## Blockers\n\n### blocker: host\n- **Status:** open/" \
		"\$s/\$/\n\n## Blockers\n\n### blocker: name\n- **Status:** open/" &&
	same "$(grep -c Status $MAP)" 2
'

test_expect_success 'done against cancelled is a conflict, round that box alone' '
	test_must_fail fork "5s/\[ /[x/" "5s/\[ /[-/;6s/\[ /[x/" &&
	same "$(sed -n "/^<<<<<<</,/^>>>>>>>/p" $MAP | grep -c "^- ")" 2
'

test_expect_success 'the dashboard does not conflict' '
	refresh="git agentera roadmap --write" &&
	merges "5s/\[ /[x/" "6s/\[ /[x/;14s/\[ /[x/"
'

test_done
