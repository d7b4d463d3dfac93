#!/bin/sh
test_description='the rules, one file at a time'
. "$(dirname "$0")/test-lib.sh"

PLAN=.agentera/plan.yaml
GOAL=.agentera/optimize/speed

# finds RULE...: the work tree has exactly these findings. It is reset afterwards.
finds () {
	found=$(git agentera check --json | jq -rn '[input.findings[].rule] | join(" ")') &&
	git reset -q --hard && git clean -qfd &&
	same "$found" "$*"
}

# plan NEEDS...: one task for each, with that as its depends_on.
plan () {
	echo "header: {level: light, created: 2026-05-04, status: active, title: Ship}"
	printf '%s\n' "what: Ship it" "why: It is time" "tasks:"
	n=0
	for needs; do
		echo "- {number: $((n += 1)), name: Step $n, status: pending, depends_on: [$needs]}"
	done
}

objective () {
	mkdir -p $GOAL && cat >$GOAL/objective.yaml <<EOF
header: {title: Speed, $1}
objective: {description: Faster, why: Slow, measurement: A timer}
metric: {description: Time, direction: lower, unit: ms}
baseline: {description: Today}
EOF
}

# entity FOLDER ID: stdin is the record.
entity () {
	mkdir -p ".agentera/entities/$1" &&
	echo "mode: entities" >.agentera/state-mode.yaml &&
	{ printf '%s\n' "id: $2" "record:" && cat; } >".agentera/entities/$1/$2.yaml"
}

verified () {
	edit "$PROGRESS" "1,/verified:/s|verified:.*|verified: \"$1\"|"
}

test_expect_success 'setup' 'plain_project'

test_expect_success 'syntax, encoding, markers and repeated keys' '
	echo "  a: b: c" >>$DECISIONS && finds syntax &&
	printf "\377\n" >>TODO.md && finds syntax &&
	printf "%s\n" "<<<<<<< a" "=======" ">>>>>>> b" | tee -a TODO.md >>$PROGRESS &&
	finds conflict-marker conflict-marker &&
	printf "%s\n" "~~~" "<<<<<<< an example" "~~~" >>TODO.md && finds &&
	echo "  choice: again" >>$DECISIONS && finds key-repeated
'

test_expect_success 'a link that leads outside is a finding' '
	ln -sf ../outside TODO.md && finds syntax
'

test_expect_success 'fields' '
	edit $DECISIONS "/topic2?/d" && finds field-missing &&
	edit $DECISIONS "s/^decisions:/decision:/" && finds field-missing &&
	edit $DECISIONS "s/choice: Adopt topic2/choice: [a, b]/" && finds field-type &&
	echo "- a list" >$DECISIONS && finds field-type &&
	edit $DECISIONS "1,/05-04/s/05-04/02-30/" && finds field-date &&
	edit $DECISIONS "1,/rejected/s/rejected/chosen/" && finds one-chosen &&
	echo "  satisfaction: {state: user_confirmed_satisfied}" >>$DECISIONS && finds field-missing
'

test_expect_success 'files as editors save them' '
	edit $DECISIONS "s/number: 2/number: \"2\"/; s/provisional/Provisional/; 2,\$s/^/  /" &&
	edit $DECISIONS "s/\$/\r/; 1s/^/\xef\xbb\xbf---\r\n/" &&
	edit TODO.md "s/^- /* /; s/→ Normal/NORMAL/" &&
	finds
'

test_expect_success 'numbers' '
	printf "%s\n" "archive:" "- \"Decision 2 (2026-01-01): old\"" >>$DECISIONS && finds number-repeated &&
	edit TODO.md "s/ISS-2/ISS-1/" && finds number-repeated &&
	{ cycle 4 late && cycle 5 later; } >>$PROGRESS && finds number-order &&
	decision 5 gap >>$DECISIONS && finds number-skipped
'

test_expect_success 'the verified gate' '
	for bad in "" " " "N/A" "n/a - trivial" "N/A: docs-only-ish" "TBD" "partial (budget hit):"; do
		verified "$bad" && finds verified || return
	done &&
	for good in "N/A: test-only" "N/A: docs-only (the README)" "None of the 9 jobs failed." \
		"N/A: it only renames a private folder that nothing reads"; do
		verified "$good" && finds || return
	done
'

test_expect_success 'phases' '
	edit $PROGRESS "1,/phase: build/s/phase: build/phase: envision/" && finds phase-transition &&
	edit $PROGRESS "1,/phase: build/s/phase: build/phase: audit/" && finds
'

test_expect_success 'dependencies' '
	plan "" "\"1\"" "Task 1, 2" >$PLAN && finds &&
	plan "" 7 >$PLAN && finds dependency-missing &&
	plan 3 1 2 >$PLAN && finds dependency-cycle &&
	plan 1 >$PLAN && finds dependency-cycle
'

test_expect_success 'closure' '
	closed="status: closed, closed_at: 2026-05-04, final_value: 3, target: 4, reason: Met" &&
	closure="closure: {date: 2026-05-04, final_value: 3, target: 4, reason: Met}" &&
	objective "status: closed, closed_at: 2026-05-04, target_ref: 4" && finds closure closure &&
	objective "$closed" && echo "experiments: []" >$GOAL/experiments.yaml && finds closure &&
	objective "$closed" && printf "%s\n" "experiments: []" "$closure" >$GOAL/experiments.yaml && finds &&
	objective "status: open" && printf "%s\n" "experiments: []" "$closure" >$GOAL/experiments.yaml &&
	finds closure
'

test_expect_success 'a mapping is followed, but not out of the work tree' '
	git config agentera.rule.docs-structure off &&
	echo "mapping: [{artifact: TODO.md, path: ../TODO.md}]" >.agentera/docs.yaml && finds mapping &&
	echo "mapping: [{artifact: DECISIONS.md, path: why.yaml}]" >.agentera/docs.yaml &&
	echo "a: b: c" >why.yaml && finds syntax &&
	git config --unset agentera.rule.docs-structure
'

test_expect_success 'references, budgets and secrets' '
	add_cycle more "See Decisions 2 and 3, and ISS-2." && finds &&
	add_cycle more "See Decisions 2 and 40." && finds reference &&
	add_cycle more "$(spaced_seq 501)" && finds word-budget &&
	token=ghp_$(printf aB3dE6gH9%s 1 2 3 "" | cut -c 1-36) &&
	add_cycle more "The key is $token" &&
	test_expect_code 1 git agentera check >../out && ! grep "$token" ../out && finds secret
'

test_expect_success 'the structure of Markdown, the vision and docs' '
	edit TODO.md "s/\[ \] ISS-1/[x] ISS-1/" && finds todo-structure &&
	echo "- [ ] still open" >>TODO.md && finds todo-structure &&
	echo "### Added" >>CHANGELOG.md && finds changelog-structure &&
	printf "%s\n" "## Colour" "<!-- design:ink -->" "~~~yaml" "a: b" "~~~" >DESIGN.md && finds &&
	printf "%s\n" "## Colour" "<!-- design:ink -->" "~~~yaml" "a: b: c" "~~~" >DESIGN.md &&
	finds design-structure &&
	echo "project_name: x" | tee .agentera/docs.yaml >.agentera/vision.yaml &&
	git agentera check >../out && grep vision-structure ../out && grep docs-structure ../out &&
	git clean -qf
'

test_expect_success 'entities are checked, and the logs beside them are not' '
	cycle 1 first | sed 1d >../record &&
	entity progress/progress_cycle aaaaaaaaaa <../record && echo "a: b: c" >>$PROGRESS && finds &&
	grep -v verified ../record | entity progress/progress_cycle aaaaaaaaaa && finds verified &&
	entity progress/progress_cycle aaaaaaaaaa <../record &&
	edit .agentera/entities/progress/progress_cycle/aaaaaaaaaa.yaml "1s/aa/bb/" && finds entity-id
'

test_expect_success 'the dependencies of task entities' '
	plan | sed "s/^/  /" | entity plan/plan pppppppppp &&
	task="  {name: Step, status: blocked, plan: pppppppppp, depends_on:" &&
	echo "$task [bbbbbbbbbb]}" | entity plan/plan_task aaaaaaaaaa &&
	echo "$task [aaaaaaaaaa, cccccccccc]}" | entity plan/plan_task bbbbbbbbbb &&
	finds dependency-cycle dependency-cycle dependency-missing
'

test_expect_success 'no-break spaces in TODO.md are read, or named' '
	plain_project && nbsp=$(printf "\302\240") &&
	edit TODO.md "s/\] ISS-1: /]${nbsp}ISS-1:$nbsp/" &&
	same "$(git agentera show ISS-1 --json | jq -r .entry.text)" "[feat] Read the manifest" && finds &&
	edit TODO.md "s/- \(... ISS-2\)/-$nbsp\1/" &&
	git agentera check >../out && grep "TODO.md:10:1: warning: a no-break space" ../out
'

test_expect_success 'the hint for a file that does not parse fits the cause' '
	hints () {
		test_expect_code 1 git agentera check >../out && git reset -q --hard && grep "^hint: $1" ../out
	} &&
	plain_project &&
	edit $DECISIONS "1s/^/\`\`\`yaml\n/" && hints "remove the Markdown fence" &&
	edit $DECISIONS "s/^  date: /  date:$(printf "\302\240")/" && hints "a no-break space" &&
	edit $DECISIONS "s/^  choice/\tchoice/" && hints "indent with spaces" &&
	edit $DECISIONS "s/choice: /choice: a: /" && hints ".* needs quotes" &&
	printf "\377\n" >>TODO.md && hints "fix the file in an editor"
'

test_expect_success 'the house style is for projects that keep logs, or ask for it' '
	fresh_repo &&
	printf "%s\n" "## 1.1.0" "### Fixes" "* b" "### 1.0.1" "### Fixes" "* a" >CHANGELOG.md &&
	printf "%s\n" "## Soon" "- [ ] Tabs" "## Done" "- Undo" >TODO.md && echo Words >DESIGN.md &&
	git agentera check >../out 2>&1 && ! grep warning ../out &&
	git -c agentera.rule.changelog-structure=warn agentera check >../out 2>&1 &&
	grep "no Unreleased" ../out && ! grep -e repeated -e todo-structure ../out &&
	mkdir .agentera && echo "decisions: []" >"$DECISIONS" &&
	git agentera check >../out 2>&1 && grep todo-structure ../out && grep design-structure ../out
'

test_done
