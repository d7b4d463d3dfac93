#!/bin/sh
test_description='git agentera migrate'
. "$(dirname "$0")/test-lib.sh"

v1_project () {
	fresh_repo && mkdir -p .agentera/optimera/speed notes &&
	cat >notes/why.md <<'EOF' &&
# Decisions

## Decision 3 — 2026-03-02 · revisited

**Question**: Which store
holds the index?
**Alternatives**:

- [A file], chosen: no server
- A database: too much
  **Choice**: A file
  **Confidence**: ━ firm (for now)
  **Key risk**: Growth

### Design

```
**Choice**: not a label
```

## Decision 2 · 2026-03-01

Only prose.

## Archived Decisions

- Decision 1 (2026-02-01): Use C
EOF
	for n in $(seq 12 -1 1); do
		printf '%s\n' "■ ## Cycle $n · 2026-03-01 · feat(io): read $n" "" "**What**: Work $n" \
			"**Context**: intent (be fast (very)) · scope (reader)" ""
	done >.agentera/PROGRESS.md &&
	cat >.agentera/HEALTH.md <<'EOF' &&
## Audit 2 · 2026-03-02

**Dimensions assessed**: tests, docs (README, manual)
**Findings**: 0 critical, 1 warning, 0 info (2 filtered by confidence)
**Overall trajectory**: ⮉ improving
**Grades**: Tests [B] | Docs [A]

### Tests: B

Fair.

#### ⇉ Flaky, warning (confidence: 80)

- **Location**: a.c

## Archived Audits

### Audit 1 · 2026-02-01 (stable)
EOF
	cat >.agentera/PLAN.md <<'EOF' &&
# Plan: Speed

<!-- Level: light | Created: 2026-03-01 | Status: active -->

## Tasks

### Task 1: Design
**Depends on**: none
**Status**: ■ complete

### Task 2: Build
**Depends on**: Task 1
**Status**: □ pending
**Acceptance**:
▸ GIVEN one
▸ GIVEN two

### Task 3: Ship
**Depends on**: the weather
**Status**: □ pending
EOF
	printf '%s\n' "## Artifact Mapping" "" "| Artifact | Path |" "|---|---|" \
		"| DECISIONS.md | notes/why.md |" "| TODO.md | notes/todo.md |" >.agentera/DOCS.md &&
	printf '%s\n' "# Tool" "## North Star" "Fast." "## Principles" "- **Small.** Always." >VISION.md &&
	printf '%s\n' "# Speed" "**Status**: closed" "## Objective" "Halve it." >.agentera/optimera/speed/OBJECTIVE.md &&
	printf '%s\n' "## Experiment 0 · 2026-03-01 · start" "**Status**: ▨ baseline" >.agentera/optimera/speed/EXPERIMENTS.md &&
	save
}

# has FILE LINE...: each stands in the file, however it is indented.
has () {
	file=$1 && shift &&
	for line; do
		sed 's/^ *//' "$file" | grep -qFx -e "$line" || { echo "$file lacks: $line" && return 1; }
	done
}

test_expect_success 'a dry run writes nothing, and neither does add' '
	v1_project &&
	git agentera migrate -n | grep "PROGRESS.md → .agentera/progress.yaml · 12 entries" &&
	test_expect_code 1 git agentera add audit --trajectory flat --grade Tests=A 2>../err &&
	grep migrate ../err &&
	is_clean
'

test_expect_success 'no entry, label or loose text is lost, and nothing is made up' '
	git agentera migrate >../out &&
	git diff --exit-code &&
	same "$(numbers $DECISIONS)" "2 3" &&
	has $DECISIONS "question: Which store holds the index?" "title: revisited" "status: chosen" \
		"description: too much" "choice: A file" "confidence: firm" "key_risk: Growth" \
		"confidence_note: ━ firm (for now)" "**Choice**: not a label" "notes: Only prose." \
		"- summary: '\''Decision 1 (2026-02-01): Use C'\''" &&
	! grep "rejected\|provisional" $DECISIONS &&
	same "$(numbers $PROGRESS)" "$(spaced_seq 12 -1 1)" &&
	has $PROGRESS "type: feat" "intent: be fast (very)" "scope: reader" &&
	! grep "phase\|verified" $PROGRESS
'

test_expect_success 'audits, plans, visions and objectives get their structure' '
	has .agentera/health.yaml "- docs (README, manual)" "filtered_by_confidence: 2" "Docs: A" \
		"- heading: Flaky" "confidence: 80" "location: a.c" "- summary: '\''Audit 1 (2026-02-01): stable'\''" &&
	has .agentera/plan.yaml "level: light" "title: Speed" "- '\''1'\''" "- GIVEN two" "status: complete" \
		"depends_on_note: the weather" &&
	has .agentera/vision.yaml "project_name: Tool" "- name: Small" "description: Always." &&
	has .agentera/optimera/speed/objective.yaml "description: Halve it." &&
	has .agentera/optimera/speed/experiments.yaml "label: start" "status: baseline"
'

test_expect_success 'the mapping points at the new files, and doubts are listed' '
	has .agentera/docs.yaml "path: $DECISIONS" "path: notes/todo.md" &&
	grep "PLAN.md:18: .*the weather" ../out &&
	grep "progress.yaml:.*phase.*11 more" ../out
'

test_expect_success 'the result can be committed, with or without the Markdown' '
	git add -A &&
	git agentera check --staged &&
	git rm -q notes/why.md .agentera/*.md &&
	git agentera check --staged
'

test_expect_success 'line ends, a BOM and no-break spaces in headings make no difference' '
	cp $DECISIONS "$HOME/clean" &&
	v1_project &&
	edit notes/why.md "s/^## /##\xc2\xa0/; s/\$/\r/; 1s/^/\xef\xbb\xbf/" &&
	git agentera migrate &&
	test_cmp "$HOME/clean" $DECISIONS
'

test_expect_success 'YAML that exists is left alone, and what it lacks is named' '
	v1_project &&
	{ echo cycles: && for n in $(seq 11 -1 1); do cycle "$n" x; done; } >$PROGRESS &&
	save &&
	git agentera migrate >../out &&
	grep "lacks Cycle 12\$" ../out &&
	git diff --exit-code
'

test_expect_success 'a file that is not UTF-8 stops it all' '
	v1_project &&
	printf "\351\n" >>VISION.md &&
	save &&
	test_expect_code 1 git agentera migrate 2>../err &&
	grep "VISION.md:6:1: .*UTF-8" ../err &&
	is_clean
'

test_expect_success 'other files of the same name are not taken for v1' '
	fresh_repo &&
	echo "# Our plan" >PLAN.md &&
	git agentera migrate | grep "nothing to migrate" &&
	test ! -e .agentera
'

test_done
