#!/bin/sh
test_description='git agentera check: what it reads and how it reports'
. "$(dirname "$0")/test-lib.sh"

twin () {
	decision 3 twin >>"$DECISIONS"
}

test_expect_success 'a sound project is silent' '
	plain_project &&
	git agentera check >../out 2>&1 &&
	test_must_be_empty ../out
'

test_expect_success 'one run reports every finding, with place, rule and hint' '
	plain_project && twin &&
	edit $PROGRESS "s/2026-05-04 09:30/yesterday/" &&
	test_expect_code 1 git agentera check >../out 2>../err &&
	grep "^$DECISIONS:38:11: error: Decision 3 has the number of .* \[number-repeated\]$" ../out &&
	same "$(grep -c "field-date" ../out)" 3 &&
	same "$(grep -c "^hint: " ../out)" 2 &&
	grep "^4 errors, 0 warnings$" ../err
'

test_expect_success 'named paths are taken from the current folder' '
	mkdir sub && (
		cd sub &&
		git agentera check ../TODO.md &&
		test_expect_code 1 git agentera check ../.agentera/progress.yaml >../../out &&
		! grep decisions ../../out &&
		test_expect_code 1 git agentera check -- ../.agentera
	)
'

test_expect_success 'a name that is no artifact is no pass' '
	test_expect_code 1 git agentera check main.c 2>../err && grep "no artifact" ../err &&
	test_expect_code 1 git agentera check -- .agentera/plan.yaml &&
	test_expect_code 1 git agentera check nonesuch 2>../err && grep "not a commit" ../err
'

test_expect_success 'a revision and the index are read, not the work tree' '
	git agentera check HEAD &&
	git agentera check --staged &&
	git add $DECISIONS &&
	test_expect_code 1 git agentera check --staged >../out &&
	! grep progress ../out &&
	git agentera check --staged TODO.md
'

test_expect_success '--json' '
	test_expect_code 1 git agentera check --json $DECISIONS >../out &&
	same "$(jq -c "[.errors, .warnings, (.findings[] | .rule, .line, .level)]" ../out)" \
		"[1,0,\"number-repeated\",38,\"error\"]"
'

test_expect_success '--format=github escapes what would end an annotation' '
	plain_project &&
	edit $DECISIONS "1,/provisional/s/provisional/100% sure/" &&
	test_expect_code 1 git agentera check --format=github >../out &&
	grep "^::error file=$DECISIONS,line=13,col=15,title=field-enum::.*100%25 sure.*%0Ahint: " ../out &&
	same "$(count_lines <../out)" 1
'

test_expect_success 'levels come from the tracked config, and git config lies over it' '
	git config -f .agentera/config agentera.rule.field-enum warn &&
	git agentera check >../out && grep ": warning: " ../out &&
	git agentera check --rules | grep "^field-enum  *warning" &&
	git -c agentera.rule.field-enum=off agentera check >../out && test_must_be_empty ../out &&
	test_expect_code 1 git -c agentera.rule.field-enum=maybe agentera check 2>../err &&
	grep "must be off, warn or error" ../err
'

test_expect_success 'every rule of the artifacts is documented' '
	git agentera check --rules --json | jq -r ".rules[].id" | sed /^changelog-line/q >../ids &&
	test "$(wc -l <../ids)" -gt 30 &&
	cp "$AGENTERA_SOURCE/Documentation/agentera-rules.adoc" ../manual &&
	while read -r id; do grep -qF "\`$id\`" ../manual || echo "$id"; done <../ids >../missing &&
	test_must_be_empty ../missing
'

test_expect_success 'mistakes in the arguments' '
	test_expect_code 129 git agentera check --format=xml &&
	test_expect_code 129 git agentera check --staged HEAD &&
	test_expect_code 129 git agentera check --ignore-mended &&
	test_expect_code 1 git agentera check HEAD...HEAD
'

test_expect_success 'a range blames the commit, at the place in its last one' '
	plain_project && twin && save twin && bad=$(git rev-parse HEAD) &&
	edit $DECISIONS "1s/^/# two more\n# lines\n/" && save later &&
	test_expect_code 1 git agentera check --json HEAD~2.. >../out &&
	same "$(jq -r ".findings[] | \"\(.line) \(.commit)\"" ../out)" "40 $bad" &&
	git agentera check HEAD~1..HEAD
'

test_expect_success 'a mended fault does not count' '
	git checkout -q HEAD~1 && edit $DECISIONS "38s/3/4/" && save mended &&
	git agentera check HEAD~2..HEAD &&
	git agentera check --ignore-mended HEAD~2..HEAD
'

test_expect_success 'zeros stand for the start of history' '
	test_expect_code 1 git agentera check 0000000..main &&
	git agentera check 0000000..main~2
'

test_expect_success 'a shallow clone is told so' '
	git clone -q --depth 1 -b main "file://$PWD" ../shallow &&
	test_expect_code 1 git -C ../shallow agentera check 0000000..HEAD 2>../err &&
	grep unshallow ../err
'

test_expect_success 'an entry that was put back is not missed, but a deleted token stays in history' '
	plain_project && git tag start && edit $DECISIONS "14,25d" && save && git agentera check start.. | grep entry-removed &&
	git checkout -q start -- . && save && git agentera check start.. &&
	add_decision leak "$(token)" && save && edit $DECISIONS "s/ghp_.*/None./" && save &&
	test_expect_code 1 git agentera check start.. && git agentera check --ignore-mended start..
'

test_expect_success 'a merge that keeps one side has lost the entries of the other' '
	plain_project &&
	git switch -q -c side && add_decision theirs && save &&
	git switch -q main && git merge -q --no-ff -s ours side &&
	test_expect_code 1 git agentera check HEAD~1..HEAD >../out &&
	grep "Decision 4.*entry-removed" ../out
'

test_expect_success 'a merge may bring in the revert of an entry' '
	plain_project && add_decision wrong && save &&
	git switch -q -c side && git revert --no-edit HEAD &&
	git switch -q main && add_cycle more && save && git merge -q side &&
	git agentera check HEAD~2..HEAD
'

test_expect_success 'in a range, compaction that is due only warns' '
	plain_project 10 && git tag start &&
	add_cycle eleventh && save &&
	git agentera check start..HEAD >../out && grep "warning.*compaction-due" ../out &&
	git reset -q --hard start && git switch -q -c side && add_cycle eleventh && save &&
	git switch -q main && git merge -q --no-ff side &&
	git agentera check start..HEAD &&
	plain_project 1 && git tag start && git switch -q -c side &&
	for n in $(seq 11); do add_cycle "new$n" && git agentera compact && save || return; done &&
	git agentera check start..side &&
	git switch -q main && git merge -q --no-ff side &&
	git agentera check start..main
'

test_expect_success 'a long branch may be fast-forwarded or squashed' '
	git reset -q --hard side && git agentera check start..main >../out && grep "warning.*compaction-due" ../out &&
	git reset -q --hard start && git merge --squash side && save &&
	git agentera check start..main
'

test_done
