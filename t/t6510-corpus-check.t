#!/bin/sh
test_description='git agentera corpus check'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-corpus.sh"

umask 077

# refused FILTER MESSAGE: the sound corpus, put through the filter, has that error.
refused () {
	jq "$1" sound.json >changed.json &&
	test_expect_code 1 git agentera corpus check changed.json >out &&
	grep "^changed.json:[0-9]*:[0-9]*: error: .*$2" out
}

# only KIND...: the result for the sound corpus with no other families.
only () {
	jq --arg kinds "$*" '.records |= map(select(.source_kind | inside($kinds)))
		| .metadata.total_records = (.records | length)
		| .metadata.families |= with_entries(
			select(.key | inside($kinds) | not).value = {count: 0, status: "missing"})' sound.json |
	git agentera corpus check --json - |
	jq -c '[.valid, .mode, .confidence_cap, (.absent_families | length)]'
}

test_expect_success 'without a corpus it says how to make one' '
	fresh_home &&
	test_expect_code 128 git agentera corpus check 2>err &&
	grep "^hint: .*corpus extract" err
'

test_expect_success 'a sound corpus passes in any layout' '
	claude_store &&
	echo "Use \"tabs\" [always] {here}\\" >"$APP/AGENTS.md" && echo all: >"$APP/Makefile" &&
	git agentera corpus extract -o sound.json &&
	same "$(git agentera corpus check sound.json)" "valid: 6 records, coverage full" &&
	jq -S . sound.json | git agentera corpus check - &&
	jq -jc . sound.json | git agentera corpus check - &&
	{ printf "\357\273\277" && jq --tab . sound.json | sed "s/\$/\r/"; } | git agentera corpus check -
'

test_expect_success 'a kind of its own, an empty list of errors and a long record are allowed' '
	jq ".metadata.errors = [] | .metadata.total_records += 1 | .records += [.records[0]
		| .source_id = \"new\" | .source_kind = \"tool_call\" | .data = {text: (\"\\\\\\\"}\" * 90000)}]" \
		sound.json | git agentera corpus check -
'

test_expect_success 'the envelope has two keys' '
	refused ".extra = 1" "extra. is neither" &&
	refused "del(.records)" "records. is missing" &&
	refused "del(.metadata)" "metadata. is missing" &&
	refused ".records = {}" "not an array" &&
	refused .records "expected a JSON object"
'

test_expect_success 'fields are required, typed and chosen' '
	refused "del(.records[0].project_id)" "project_id. is missing" &&
	refused ".records[0].timestamp = \"yesterday\"" "timestamp. must be a time" &&
	refused ".records[0].data.actor = \"tool\"" "data.actor. must be user | assistant" &&
	refused ".records[-1].data.signals = [1]" "each item of .data.signals. must be a string" &&
	refused ".records[0] = 7" "not an object" &&
	refused "del(.metadata.families.history_prompt)" "history_prompt. is missing" &&
	refused ".metadata.families.history_prompt.status = \"fine\"" "status. must be ok | partial | missing"
'

test_expect_success 'the metadata agrees with the records' '
	refused ".metadata.total_records = 9" "is 9, but the records number 6" &&
	refused ".metadata.families.history_prompt.count = 2" "count. is 2" &&
	refused ".metadata.families.history_prompt.status = \"missing\"" "the family has records" &&
	refused ".records[0].runtime = \"codex\"" "lacks .codex." &&
	refused ".records[1].source_id = .records[0].source_id" "is repeated"
'

test_expect_success 'broken JSON is found at its line' '
	head -n 3 sound.json >cut.json &&
	test_expect_code 1 git agentera corpus check cut.json >out &&
	grep "^cut.json:4:1: error: the file ends" out &&
	sed "3s/\"runtime\":/runtime:/" sound.json >bad.json &&
	test_expect_code 1 git agentera corpus check bad.json >out &&
	grep "^bad.json:3:1: error: this value is not valid JSON" out &&
	cat sound.json sound.json | test_expect_code 1 git agentera corpus check - &&
	test_expect_code 1 git agentera corpus check - </dev/null
'

test_expect_success 'a secret and an open mode are warnings' '
	token=gh$(echo p)_x7Kq2Lm9Rt4Vw8Yz1Bc5Df3Gh6Jn0Ps2Ua4E &&
	jq ".records[0].data.content = \"$token\"" sound.json >open.json && chmod 644 open.json &&
	git agentera corpus check open.json >out &&
	grep "warning: this record holds a GitHub token" out &&
	grep "warning: other users may read" out &&
	! grep "$token" out
'

test_expect_success 'all faults are counted, and a hundred are listed' '
	jq ".records += [range(150)]" sound.json |
	test_expect_code 1 git agentera corpus check --json - >out &&
	same "$(jq -c "[.valid, .errors, (.findings | length)]" out)" "[false,151,100]"
'

test_expect_success 'absent families lower the coverage' '
	same "$(only instruction_document history_prompt)" "[true,\"partial\",null,2]" &&
	same "$(only conversation_turn project_config_signal)" "[true,\"partial\",60,2]" &&
	same "$(only project_config_signal)" "[true,\"minimal\",null,3]"
'

test_done
