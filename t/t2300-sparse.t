#!/bin/sh
test_description='a sparse checkout that leaves the memory out'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-knowledge.sh"

# thin_out [OPTION...]: commits everything, and leaves only the files at the top.
thin_out () {
	git add -A && git commit -q --allow-empty -m full && git sparse-checkout set "$@" src &&
	! test -e .agentera
}

finish () {
	git agentera add cycle --type chore --what Tidy --intent Order --verified "Ran it and read the rows."
}

for index in --no-sparse-index --sparse-index; do
	test_expect_success "add continues the log, and a checkpoint takes only that ($index)" '
		project && thin_out $index && finish && same "$(numbers $PROGRESS)" "4 3 2 1" &&
		same "$(git status --porcelain)" " M $PROGRESS" &&
		git agentera set decision 2 confidence=firm && git agentera checkpoint && is_clean &&
		same "$(git show --format= --name-status | xargs)" "M $DECISIONS M $PROGRESS"
	'
done

test_expect_success 'the mapping and the tracked settings count' '
	project && mkdir docs && git mv TODO.md docs &&
	echo "mapping: [{artifact: TODO.md, path: docs/TODO.md}]" >.agentera/docs.yaml &&
	git config -f .agentera/config agentera.progress.full 2 && thin_out &&
	git agentera todo add Rest && grep "ISS-3: Rest" docs/TODO.md && ! test -e TODO.md &&
	git agentera compact && same "$(numbers $PROGRESS)" "3 2"
'

test_expect_success 'a plan that is archived is gone' '
	project 1 && printf "%s\n" "header: {level: light, created: 2026-05-04, status: active, title: Go}" \
		"what: Speed" "why: It is slow" "tasks: [{number: 1, name: Run, status: complete}]" \
		>.agentera/plan.yaml && thin_out &&
	git agentera plan archive && git agentera checkpoint && is_clean &&
	test_must_fail git cat-file -e HEAD:.agentera/plan.yaml && git grep -q Speed HEAD -- .agentera/archive
'

test_expect_success 'readers see it all, also once a part is on disk' '
	project && decision 3 twin >>$DECISIONS && save && thin_out && finish &&
	git agentera show D2 | grep topic2 &&
	test_expect_code 1 git agentera check >../out && grep number-repeated ../out
'

test_expect_success 'the hook judges an artifact that is mapped into the checkout' '
	project && mkdir src && git mv TODO.md src &&
	echo "mapping: [{artifact: TODO.md, path: src/TODO.md}]" >.agentera/docs.yaml && thin_out &&
	edit src/TODO.md s/ISS-2/ISS-1/ &&
	test_expect_code 1 git commit -qam twice 2>../err && grep number-repeated ../err
'

test_expect_success 'and one at the top' '
	project && thin_out && edit TODO.md s/ISS-2/ISS-1/ &&
	test_expect_code 1 git commit -qam twice 2>../err && grep number-repeated ../err
'

test_expect_success 'learnings are found, and their usage goes on' '
	project 1 && learning 2026-01-01-a x src high && git agentera learn outcome 2026-01-01-a helpful &&
	usage=$(find .hatch3r -name "*.jsonl") && thin_out &&
	git agentera learn outcome 2026-01-01-a helpful && same "$(count_lines <"$usage")" 2
'

test_done
