#!/bin/sh
test_description='git agentera report'
. "$(dirname "$0")/test-lib.sh"

# refuses MESSAGE COMMAND...: `git agentera report COMMAND` fails, and says that.
refuses () {
	message=$1 && shift &&
	test_expect_code 1 git agentera report "$@" >out 2>err &&
	test_must_be_empty out &&
	grep -F -- "$message" err
}

# next JSON [OPTION]: what the caller should do with that envelope.
next () {
	printf '%s' "$1" | git agentera report envelope --json ${2:+"$2"} | jq -r .next
}

test_expect_success 'a signal is rendered under either name, and reads back' '
	cat >expected <<-\EOF &&
	─── ⧉ realisera · stuck ───

	The parser cannot be built.

	▸ blocked: libyaml is missing
	▸ tried: the package manager
	▸ tried: a vendored copy
	EOF
	git agentera report stuck realisera "The parser
		cannot be built." --tried "the package manager" --tried "a vendored copy" \
		--blocked "libyaml is missing" >signal &&
	test_cmp expected signal &&
	same "$(git agentera report check --json signal | jq -c "[.capability, .status, .tried[1]]")" \
		"[\"build\",\"stuck\",\"a vendored copy\"]" &&
	git agentera report complete audit Done. | grep "^─── ⛶ audit · complete ───$" &&
	git agentera report flagged plan Done. --concern Slow | grep "^▸ Slow$" &&
	git agentera report waiting plan Paused. --needs "a name" 2>err | grep "^▸ needs: a name$" &&
	grep "^warning: .*what was tried" err
'

test_expect_success 'a bare status is refused' '
	refuses "each concern" flagged build Done. &&
	refuses "each concern" flagged build Done. --concern " " &&
	refuses "what was tried" stuck build No. --blocked Disk &&
	refuses "what it needs" waiting build No. --tried All &&
	refuses "summary sentence" complete build "" &&
	refuses "is not complete" complete build Done. --blocked Disk &&
	test_expect_code 129 git agentera report complete baking Done.
'

test_expect_success 'check finds the one signal in a message' '
	{ printf "─── ⧉ realisera · cycle 4 ───\n\nProse.\n\n" && cat signal; } | sed "s/$/\r/" >message &&
	git agentera report check <message &&
	cat signal signal | refuses "2 exit signals" check &&
	sed s/stuck/finished/ signal | refuses "finished" check &&
	sed s/⧉/⛶/ signal | refuses "<stdin>:1:1: error: the glyph of realisera is ⧉" check &&
	sed /blocked/d signal | refuses "what is blocking" check - &&
	echo "All done!" | refuses "there is no line" check &&
	printf "\377" | refuses UTF-8 check &&
	refuses "no file" check missing
'

while read -r route json; do
	test_expect_success "an envelope routes to $route" 'same "$(next "$json")" "$route"'
done <<\EOF
proceed {"status":"DONE","summary":"s","evidence":[]}
proceed-with-concerns {"status":"DONE_WITH_CONCERNS","summary":"s","evidence":["e"],"concerns":["c"]}
answer {"status":"NEEDS_CONTEXT","summary":"s","blocking_question":"q"}
stop {"status":"BLOCKED","summary":"s","blocking_reason":"r","next_action":"n"}
resume {"status":"CHECKPOINT","summary":"s","done":["a"],"remaining":["b"],"generation":1}
EOF

while IFS='|' read -r fault json; do
	test_expect_success "an envelope is refused: $fault" 'echo "$json" | refuses "$fault" envelope'
done <<\EOF
DONE needs 'evidence'|{"status":"DONE","summary":"s"}
cannot have 'concerns'|{"status":"DONE","summary":"s","evidence":[],"concerns":[]}
'status' must be DONE|{"status":"done","summary":"s"}
'summary' must be a string|{"status":"BLOCKED","summary":" ","blocking_reason":"r"}
'mood' is not a known key|{"status":"DONE","summary":"s","evidence":[],"mood":1}
each item of 'evidence'|{"status":"DONE","summary":"s","evidence":[1]}
'status' is given twice|{"status":"DONE","status":"BLOCKED","summary":"s","evidence":[]}
'generation' must be|{"status":"CHECKPOINT","summary":"s","done":[],"remaining":[],"generation":0}
1:3: error: not valid JSON|{} more
not a JSON object|[]
EOF

test_expect_success 'a body is checked apart, and routed' '
	stop="{\"budget_hit\":true,\"found\":[\"a.c:1\"],\"remaining\":\"b\",\"suggested_next_rung\":\"primitive\"}" &&
	body="{\"summary\":\"s\",\"handoff\":\"h\",\"confidence\":\"low\",\"risks\":[],\"findings\":[{\"title\":\"t\"}]}" &&
	same "$(next "$stop" --body) $(next "$body" --body)" "escalate recheck" &&
	same "$(next "$(echo "$body" | jq ".findings[0].mutating = true")" --body)" judge &&
	same "$(next "$(echo "$body" | jq ".findings[0].evidence_refs = [\"a\"]")" --body)" proceed &&
	echo "$stop" | jq ".found = [\"x\" * 201]" | refuses "at most 200" envelope --body &&
	echo "$body" | jq ".risks = [range(41) | \"r\"]" | refuses "more than 40" envelope --body
'

cat >five.md <<\EOF
Some prose.

## Iteration Summary

**Status:** PARTIAL
**Outcome:** The reader works.

**Done:**
- The reader

**Not Done / Deferred / Unverified:**
- The writer

**Open Questions / Blockers:**
- None

**Confidence:** medium — only the unit tests ran
EOF

cat >nine.md <<\EOF
## Iteration Summary

**Status:** SUCCESS
**Outcome:** Retries back off.
**Done:** Backoff
**Not Done / Deferred / Unverified:** None
**Consulted Learnings:** none

1. **Request** — Make retries back off.
2. **Fan-out + Cost** — sub_agents_spawned: { count: 0, rationale: one file }
   cost: { estimated_input_tokens: 10,000, actual_input_tokens: 11000,
   estimated_duration_min: 5, actual_duration_min: 5, delta_percent: 10.0 }
3. **Web Research** — 0
4. **Files Mutated** — `src/net/retry.c` (+12/-3)

### 5. Gates Passed / Failed
- Tests passed

**Confidence:** high — direct measurement

### §6 Pillar Impact Attribution
progress_toward_pillar: quality.CQ4+0.1

### Verification Commands
- `make check`: exit 0

### Open Questions / Blockers
None

### Learnings Captured
None
EOF

test_expect_success 'both forms of summary pass' '
	git agentera report summary five.md 2>err && test_must_be_empty err &&
	git agentera report summary <nine.md 2>err && test_must_be_empty err &&
	same "$(git agentera report summary --json nine.md | jq -c "[.shape, .status, .valid]")" \
		"[\"nine\",\"SUCCESS\",true]" &&
	refuses "Request" summary --nine five.md
'

while IFS='|' read -r file script fault; do
	test_expect_success "a summary is refused: $fault" '
		sed "$script" $file.md | refuses "$fault" summary
	'
done <<\EOF
five|/^## /d|there is no heading
five|s/PARTIAL/Mostly/|:5:1: error: 'Status' must be one of
five|/^- None/d|'Open Questions / Blockers' is empty
five|s/ — only.*//|then a dash and its basis
five|s/PARTIAL/SUCCESS\n**Earliest Failure Point:** here/|a SUCCESS has no
nine|/Web Research/d|'Web Research' is missing
nine|/\*Request/{h;d;}; /Files Mutated/G|must come after 'Request'
nine|s/direct measurement/a hunch/|must rest on
nine|s/10\.0/2.0/|the tokens give 10.0
nine|s/actual_duration_min: 5,//|a number for actual_duration_min
nine|s/quality.CQ4+0.1/better/|progress_toward_pillar
nine|s/: exit 0//|give exit codes
nine|s/^### Open.*/&\nDefault applied: the usual/|option <N>
nine|1s/^/triage_tier: 2\n/|pattern_rationale
nine|1s/^/cost_preview: { triage_tier: 1 }\n/|expected_sa_count
EOF

test_expect_success 'a declared bypass must be in the log, which only grows' '
	plain_project 1 &&
	sed "s/^### Open.*/&\nUser-Accepted Bypass: yes — Ship it, \"as is\"/" "$HOME/nine.md" >../summary &&
	refuses "a bypass is declared" summary ../summary && rm out err &&
	echo more >>main.c && mkdir sub &&
	git -C sub agentera report bypass --command hatch3r-workflow --reason "Ship it, \"as is\"" &&
	git agentera report summary ../summary &&
	git -C sub agentera report bypass --command c --session s1 --reason "$(printf "é%.0s" $(seq 300))" a.c &&
	jq -c "[.command, .verdict, (.user_reason | length), .files, .session_id]" .hatch3r/bypass-log.jsonl >actual &&
	cat >expected <<-\EOF &&
	["hatch3r-workflow","low",16,["main.c"],"unknown"]
	["c","low",200,["sub/a.c"],"s1"]
	EOF
	test_cmp expected actual &&
	jq -e ".ts | fromdate" .hatch3r/bypass-log.jsonl
'

test_expect_success 'personal data stays out of the log' '
	refuses "the reason holds" bypass --command c --reason "ask jo.doe@corporate.io" &&
	! grep doe err .hatch3r/bypass-log.jsonl
'

test_done
