#!/bin/sh
test_description='git agentera add'
. "$(dirname "$0")/test-lib.sh"

decide () {
	git agentera add decision --question "Which store?" --context "Lookups are slow." \
		--chosen "A file: it needs no server" --rejected "A database" --reasoning "It is small." \
		--confidence Firm "$@"
}

finish () {
	git agentera add cycle --intent "Go faster" --verified "Ran it and read three rows." "$@"
}

# editor SED-SCRIPT: from now on, that is what the editor does.
editor () {
	printf '%s\n' "$1" >"$HOME/script" && export GIT_EDITOR="sed -i.bak -f '$HOME/script'"
}

test_expect_success 'a decision is numbered, dated and appended' '
	plain_project &&
	mkdir sub &&
	same "$(cd sub && decide --json)" "{\"number\":4}" &&
	cat >../expected <<-EOF &&
	+- number: 4
	+  date: '\''$(date +%F)'\''
	+  question: Which store?
	+  context: Lookups are slow.
	+  alternatives:
	+  - name: A file
	+    status: chosen
	+    description: it needs no server
	+  - name: A database
	+    status: rejected
	+  choice: A file
	+  reasoning: It is small.
	+  confidence: firm
	EOF
	git diff -U0 | sed 1,5d >../actual &&
	test_cmp ../expected ../actual
'

test_expect_success 'the first entry makes the file' '
	fresh_repo &&
	decide &&
	finish --type feat --what "A parser" &&
	same "$(numbers $DECISIONS) $(numbers $PROGRESS)" "1 1" &&
	test ! -e CHANGELOG.md
'

test_expect_success 'indentation, line ends, a BOM and comments are kept' '
	plain_project &&
	edit $DECISIONS "2,\$s/^/    /; s/\$/\r/; 1s/^/\xef\xbb\xbf# ours\r\n/" &&
	cp $DECISIONS ../before &&
	decide &&
	head -c "$(wc -c <../before)" $DECISIONS | cmp - ../before &&
	grep "^    - number: 4$(printf "\r")\$" $DECISIONS
'

test_expect_success 'only what the trunk holds is compacted' '
	plain_project 10 &&
	decide >../out &&
	grep Compacted ../out &&
	grep "^- summary: .Decision 1 " $DECISIONS &&
	for n in $(seq 11); do decide || return; done &&
	same "$(numbers $DECISIONS)" "$(spaced_seq 11 22)"
'

test_expect_success 'JSON and YAML are read from a file or a pipe, under the options' '
	plain_project &&
	printf "%s" "{\"type\":\"test\",\"phase\":\"build\",\"what\":\"\\ud83e\\udded\",\"own\":[1],
		\"verified\":\"N/A: test-only\",\"context\":{\"intent\":\"no\"}}" |
	git agentera add cycle -F - &&
	grep "U0001F9ED\|🧭" $PROGRESS &&
	grep "intent: .no." $PROGRESS &&
	cycle 77 reuse >../entry &&
	git agentera add cycle -F ../entry --what "Laid over" &&
	same "$(numbers $PROGRESS)" "5 4 3 2 1" &&
	grep "what: Laid over" $PROGRESS
'

test_expect_success 'bad input names its cause and changes nothing' '
	plain_project &&
	test_expect_code 1 git agentera add cycle --type feat --what x --intent y 2>../err &&
	grep verified ../err &&
	test_expect_code 1 decide --date yesterday 2>../err &&
	grep yesterday ../err &&
	echo "a: [" | test_expect_code 1 git agentera add decision -F - &&
	printf "%s" "{\"a\":\"x\\u0000y\"}" | test_expect_code 1 git agentera add decision -F - 2>../err &&
	grep NUL ../err &&
	test_expect_code 1 git agentera add decision -F absent &&
	test_expect_code 129 decide --feeds-into "$(printf "\351")" &&
	test_expect_code 129 git agentera add decision </dev/null &&
	is_clean
'

test_expect_success 'an old fault blocks nothing, but a broken file does' '
	plain_project &&
	edit $DECISIONS "/reasoning/d" &&
	decide &&
	printf "%s\n" "<<<<<<< ours" ======= ">>>>>>> theirs" >>$DECISIONS &&
	test_expect_code 1 decide 2>../err &&
	grep "conflict markers" ../err
'

test_expect_success 'writers at once get a number each' '
	plain_project &&
	for n in 1 2 3 4 5 6; do { finish --type fix --what "Mend $n" & } done &&
	wait &&
	same "$(numbers $PROGRESS)" "9 8 7 6 5 4 3 2 1" &&
	same "$(grep -c "^- Mend" CHANGELOG.md)" 6
'

test_expect_success 'a feat, fix or refactor gets a changelog line in its group' '
	plain_project &&
	finish --type fix --what "Close the socket" &&
	finish --type refactor --what long --changelog "# Split the reader" &&
	finish --type feat --what "A writer" &&
	finish --type feat --what "A writer" &&
	finish --type feat --what Secret --no-changelog &&
	finish --type docs --what Manual &&
	printf "%s\n" "# Changelog" "" "## [Unreleased]" "" "### Added" "" "- A parser" "- A writer" "" \
		"### Changed" "" "- \\# Split the reader" "" "### Fixed" "" "- Close the socket" >../expected &&
	test_cmp ../expected CHANGELOG.md
'

test_expect_success 'an audit counts its findings, and files each once by severity' '
	plain_project &&
	rest="location: a.c, evidence: e, impact: i, suggested_action: Mend it" &&
	cat >../audit <<-EOF &&
	trajectory: stable
	dimension_details:
	- name: Tests
	  grade: B
	  summary: Fair
	  findings:
	  - {heading: Crash, severity: critical, confidence: 90, $rest}
	  - {heading: Slow, severity: warning, confidence: 70, $rest}
	  - {heading: Odd, severity: warning, confidence: 69, $rest}
	  - {heading: Typo, severity: info, confidence: 90, $rest}
	EOF
	git agentera add audit -F ../audit --todo >../out &&
	same "$(sed -n "s/^Filed as \([a-z]*\).*fix. \([A-Za-z]*\).*/\1 \2/p" ../out | paste -s -d " " -)" \
		"critical Crash degraded Slow normal Odd annoying Typo" &&
	grep "warning: 2" .agentera/health.yaml &&
	grep "Tests: B" .agentera/health.yaml &&
	git agentera add audit -F ../audit --todo &&
	same "$(grep -c Crash TODO.md)" 1
'

test_expect_success 'the editor gets a template, and a refused text is kept' '
	plain_project &&
	editor "s/^what:/what: Much thought/" &&
	test_expect_code 1 finish -e 2>../err &&
	is_clean &&
	kept=$(sed -n "s/.* -F .\(.*\).\$/\1/p" ../err) &&
	editor "s/^type:/type: chore/" &&
	git agentera add cycle -e -F "$kept" &&
	grep "what: Much thought" $PROGRESS &&
	! grep "null\|inspiration" $PROGRESS &&
	editor d &&
	test_expect_code 1 finish -e 2>../err &&
	grep empty ../err
'

test_expect_success 'among entities it writes files of their own' '
	plain_project &&
	echo "mode: entities" >.agentera/state-mode.yaml &&
	save &&
	decide --satisfaction open --json >../out &&
	id=$(sed "s/.*\"id\":\"\([a-z]*\)\".*/\1/" ../out) &&
	grep "^  choice: A file" ".agentera/entities/decisions/decision/$id.yaml" &&
	grep "decision: $id" .agentera/entities/decisions/decision_satisfaction/* &&
	finish --type chore --what One &&
	finish --type chore --what Two &&
	grep -l "publication_order: 2" .agentera/entities/progress/*/* | xargs grep "what: Two" &&
	test_expect_code 1 git agentera add decision --question "Only this" &&
	git diff --exit-code
'

test_expect_success 'a number keeps every digit, from JSON, through set, and back' '
	plain_project && cat >../entry <<-\EOF &&
	{"note": "9007199254740993 \" 1", "ticket": 1893456789012345679, "n": [7, -0.30000000000000004,
	 12345678901234567e5, 1e-400]}
	EOF
	decide -F ../entry &&
	git agentera set decision 4 --force --yaml "own=[9007199254740993]" &&
	same "$(sed -n "/ticket/,\$p" $DECISIONS | xargs)" "ticket: 1893456789012345679 n: - 7 \
- -0.30000000000000004 - 12345678901234567.0e+5 - 1.0e-400 own: - 9007199254740993" &&
	git agentera show D4 --json | grep -F "\"ticket\":1893456789012345679,"
'

test_expect_success 'JSON escapes each character that a terminal would obey' '
	plain_project && odd=$(printf "a\302\233b\177c\342\200\256d\303\251") &&
	decide --feeds-into "$odd" && git agentera show D4 --json >../out &&
	grep -F "a\\u009bb\\u007fc\\u202ed$(printf "\303\251")" ../out &&
	same "$(jq -r ".. | .feeds_into? // empty" ../out | sed 1q)" "$odd"
'

test_expect_success 'a number that the trunk once had is not given out again' '
	project &&
	decide && save && git revert --no-edit HEAD &&
	same "$(git agentera status --json | jq .decisions.next)" 5 &&
	same "$(decide --json 2>../err)" "{\"number\":5}" && test_must_be_empty ../err &&
	git commit -q -am decide 2>../err && test_must_be_empty ../err &&
	same "$(git agentera check)" "" &&
	decision 7 later >>$DECISIONS &&
	git agentera check | grep "skips the number 6"
'

test_expect_success 'a number that only a branch had is free' '
	project && git switch -q -c topic &&
	decide && save && git revert --no-edit HEAD &&
	same "$(decide --json)" "{\"number\":4}"
'

test_expect_success 'the first entry needs no commit before it' '
	fresh_repo &&
	same "$(decide --json)" "{\"number\":1}"
'

test_done
