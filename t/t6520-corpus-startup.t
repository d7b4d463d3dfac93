#!/bin/sh
test_description='git agentera corpus startup'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-corpus.sh"

KEPT=$USER_DATA/benchmarks/startup-state
AT=2026-06-02T10:00:00Z

startup () {
	git agentera corpus startup --json "$@" >"$HOME/report"
}

# shows FILTER JSON: what the last report has there, written without quotes.
shows () {
	same "$(jq -c "$1" "$HOME/report" | tr -d '"')" "$2"
}

says () {
	claude t $AT user "\"$1\""
}

calls () {
	claude t $AT assistant "[{\"type\":\"tool_use\",\"id\":\"x\",\"name\":\"$1\",\"input\":$2}]"
}

runs () {
	calls Bash "$(jq -nc --arg command "$1" '{command: $command}')"
}

for runtime in claude codex copilot cursor opencode; do
	test_expect_success "$runtime: a read after a state call is found" '
		fresh_home && ${runtime}_store && startup &&
		shows "[.total_state_sequences, .redundant_raw_sequence_rate]" "[1,1]" &&
		shows .cli_state_command_counts {status:1} &&
		shows .redundant_raw_artifact_access_counts {PLAN.md:1} &&
		if test $runtime = cursor
		then shows .confidence_caveats "[tokens_underestimated]"
		else shows .estimated_redundant_raw_tokens_by_artifact {PLAN.md:10}
		fi
	'
done

test_expect_success 'with no store there is no evidence' '
	fresh_home && startup &&
	shows "[.runtime_coverage[].status] | unique" "[missing]" &&
	shows "[.benchmark_watermark_at, .startup_recommendation.action]" "[null,improve_coverage]"
'

test_expect_success 'three private files are kept, with nothing private in them' '
	fresh_home && all_stores &&
	AGENTERA_BENCH_SALT=pepper git agentera corpus startup >out &&
	grep "^| PLAN.md  *|  *5 |  *5 |  *40 |" out &&
	same "$(ls -A "$KEPT" | paste -s -d " " -)" "latest-report.json latest-report.md runs.jsonl" &&
	test "$(ls -l "$KEPT" | grep -c "^-rw-------")" -eq 3 &&
	! grep -r -e "$HOME" -e my.app -e parser -e pepper -e "\<s1\>" -e plan.yaml "$KEPT" &&
	name=$(python3 -c "import hmac; print(hmac.digest(b\"pepper\", b\"claude-code:s1\", \"sha256\").hex()[:16])") &&
	grep "$name" "$KEPT/latest-report.json" &&
	! grep "$name" "$KEPT/runs.jsonl" &&
	same "$(jq -c "[.raw_after_cli_rate, .startup_recommendation_action]" "$KEPT/runs.jsonl")" \
		"[1,\"targeted_guidance\"]"
'

test_expect_success 'the next run starts after the watermark' '
	startup &&
	shows "[.total_records, .benchmark_previous_watermark_at, .benchmark_watermark_at]" \
		"[0,2026-06-01T10:00:06Z,2026-06-01T10:00:06Z]" &&
	shows "[.runtime_coverage[].status] | unique" "[ok]" &&
	says hello && runs "git agentera status" && startup &&
	shows "[.total_state_sequences, .benchmark_watermark_at, .startup_recommendation.action]" \
		"[1,$AT,close]" &&
	test "$(wc -l <"$KEPT/runs.jsonl")" -eq 3
'

test_expect_success 'other runtimes, projects and times are other series' '
	(export AGENTERA_BENCH_RUNTIME_STORES="opencode=$HOME/$OPENCODE" && startup) &&
	shows "[.runtime_scope, .total_state_sequences, .estimated_tokens_saved_vs_previous_null_reason]" \
		"[[opencode],1,runtime_scope_mismatch]" &&
	startup --project "$APP" && shows .total_state_sequences 6 &&
	startup --project "$APP" && shows .total_state_sequences 0 &&
	startup --project work && shows .total_state_sequences 6 &&
	startup --project .claude && shows .total_records 0 &&
	startup --since 2026-06-02 && shows .total_state_sequences 1
'

test_expect_success 'savings are against the last comparable row' '
	fresh_home && claude_store && startup &&
	shows .estimated_tokens_saved_vs_previous_null_reason previous_row_missing &&
	says hello && runs "git agentera status" && startup &&
	shows .estimated_tokens_saved_vs_previous 10 &&
	jq -c "del(.estimated_redundant_raw_tokens)" "$KEPT/runs.jsonl" >rows && cp rows "$KEPT/runs.jsonl" &&
	startup &&
	shows .estimated_tokens_saved_vs_previous_null_reason previous_missing_token_estimates
'

test_expect_success 'a dry run, bad input and a failure keep nothing' '
	cp -R "$KEPT" before &&
	startup -n &&
	test_expect_code 1 env AGENTERA_BENCH_RUNTIME_STORES=opencode git agentera corpus startup &&
	test_expect_code 1 env AGENTERA_BENCH_OUTPUT_DIR=here git agentera corpus startup &&
	test_expect_code 1 env AGENTERA_BENCH_PROJECT_ROOTS=here git agentera corpus startup &&
	test_expect_code 129 git agentera corpus startup --since soon &&
	test_expect_code 1 git -C "$APP" agentera corpus startup -o figures &&
	! test -e "$APP/figures" &&
	diff -r before "$KEPT" &&
	cat rows rows rows rows >"$KEPT/runs.jsonl" && cp "$KEPT/runs.jsonl" before &&
	(ulimit -f 8 && test_expect_code 128 git agentera corpus startup --since 2026-01-01 2>err) &&
	grep "cannot append" err &&
	diff -r before "$KEPT"
'

test_expect_success 'a sequence runs from a state call to the first work' '
	fresh_home &&
	says "/agentera build" &&
	runs "cat .agentera/health.yaml" &&
	runs "cd \"$APP\" && git -C . agentera show D12 2>&1 | head -n 40; git status # it; make" &&
	calls Grep "{\"pattern\":\"TODO.md\",\"path\":\".agentera/decisions.yaml\"}" &&
	calls Glob "{\"pattern\":\".agentera/*.yaml\"}" &&
	calls Read "{\"file_path\":\"/skills/agentera/capabilities/realisera/prose.md\"}" &&
	runs "grep \"a > b; c\" TODO.md vendor/lib/CHANGELOG.md" &&
	runs "make test" &&
	runs "cat .agentera/vision.yaml; git agentera status" &&
	startup &&
	shows "[.cli_state_command_counts, .per_capability_state_counts]" "[{show:1},{build:1}]" &&
	shows .raw_artifact_access_after_cli_counts "{DECISIONS.md:1,TODO.md:1,AGENTERA_ARTIFACTS:1}" &&
	shows .redundant_raw_artifact_access_counts {DECISIONS.md:1} &&
	shows .capability_prose_read_counts {build:1}
'

test_expect_success 'writes, mentions, failures and old sessions start none' '
	fresh_home &&
	says one && runs "git agentera todo add x" && runs "cat TODO.md" &&
	says two && runs "echo \"git agentera status\"" && runs "cat TODO.md" &&
	says three && runs "agentera hej" &&
	claude t $AT user "[{\"type\":\"tool_result\",\"tool_use_id\":\"x\",\"is_error\":true}]" &&
	runs "cat TODO.md" &&
	(AT=2026-01-01T00:00:00Z && says four && runs "agentera hej") &&
	startup &&
	shows "[.total_state_sequences, .records_before_window]" "[0,2]"
'

test_expect_success 'mapped paths count, and wide repetition asks for an envelope' '
	fresh_home &&
	printf "%s\n" mapping: "- {artifact: TODO.md, path: docs/work.md}" | put "$APP/.agentera/docs.yaml" &&
	for prompt in "run planera" "run planera" go go
	do
		says "$prompt" &&
		case $prompt in
		go) runs "git-agentera prime --capability audit" ;;
		*) runs "uv run scripts/agentera hej --format json" ;;
		esac &&
		runs "cat docs/work.md .agentera/plan.yaml" || return 1
	done &&
	startup &&
	shows .redundant_raw_artifact_access_counts "{PLAN.md:4,TODO.md:4}" &&
	shows "[.per_capability_state_counts, .startup_recommendation.action]" \
		"[{audit:2,plan:2},plan_startup_envelope]"
'

test_expect_success 'stores that give nothing are told apart' '
	fresh_home && claude_store && opencode_store &&
	mkdir -p .codex/sessions &&
	echo "CREATE TABLE other (id);" | sql .copilot/session-store.db &&
	locked $OPENCODE git agentera corpus startup --json >report &&
	shows "[.runtime_coverage[].reason]" \
		"[records_extracted,no_matching_records,store_absent,schema_divergent,store_locked]" &&
	shows .startup_recommendation.action improve_coverage
'

test_expect_success 'the next run measures what a locked store held' '
	startup && shows "[.runtime_coverage[] | select(.runtime == \"opencode\").record_count > 0]" "[true]"
'

test_expect_success 'a record from the future does not move the watermark' '
	fresh_home && says hello && claude later 2999-01-01T00:00:00Z user "\"hello\"" && startup &&
	shows "[.total_records, .benchmark_watermark_at]" "[1,$AT]"
'

test_expect_success 'the commands of Codex are found in its code mode' '
	fresh_home && cat >code <<-\EOF &&
	text(await tools.exec_command({"cmd": "git agentera \"status\""}));
	await tools.exec_command({ cmd: `cat .agentera/plan.yaml` });
	EOF
	jq -cRs --arg cwd "$APP" "{type: \"session_meta\", payload: {id: \"c\", cwd: \$cwd}},
		{type: \"response_item\", payload: {role: \"user\", content: \"Go on.\"}},
		{type: \"response_item\", payload: {type: \"custom_tool_call\", name: \"exec\", input: .}} |
		.timestamp = \"$(date -u +%FT%T.001Z)\"" code | put .codex/sessions/rollout.jsonl &&
	startup && shows .cli_state_command_counts {status:1} &&
	shows .redundant_raw_artifact_access_counts {PLAN.md:1}
'

test_done
