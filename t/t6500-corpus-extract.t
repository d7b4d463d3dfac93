#!/bin/sh
test_description='git agentera corpus extract'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-corpus.sh"

extract () {
	git agentera corpus extract -o "$HOME/out.json" "$@" >"$HOME/said" 2>"$HOME/err" &&
	git agentera corpus check "$HOME/out.json" >"$HOME/verdict" &&
	! grep warning "$HOME/verdict"
}

# of KIND FILTER: what the filter gives for the records of a kind, on one line.
of () {
	jq -r "[.records[] | select(.source_kind == \"$1\") | $2] | join(\"|\")" "$HOME/out.json"
}

metadata () {
	jq -rc ".metadata | $1" "$HOME/out.json"
}

test_expect_success 'no runtime means no file' '
	fresh_home &&
	mkdir .claude &&
	test_expect_code 1 git agentera corpus extract 2>err &&
	grep "^error: found no sessions" err &&
	! test -e .local
'

for runtime in claude codex copilot cursor opencode; do
	test_expect_success "$runtime: the turns are what was typed and answered" '
		fresh_home && ${runtime}_store && extract &&
		test_must_be_empty err &&
		same "$(of conversation_turn .data.content)" "$ASKED|$PROPOSED|$CORRECTED" &&
		same "$(of conversation_turn .data.actor)" "user|assistant|user" &&
		same "$(of conversation_turn .data.signal_type)" "question||correction" &&
		same "$(of conversation_turn .data.preceding_context)" "||$PROPOSED" &&
		same "$(of conversation_turn .project_path)" "$APP|$APP|$APP" &&
		of conversation_turn .timestamp | grep "^2026-06-01T10:00:00Z|" &&
		of history_prompt "[.project_id, .data.prompt] | join(\" \")" | grep "^my.app $ASKED"
	'
done

test_expect_success 'all five go into one private file in the data folder' '
	fresh_home && all_stores &&
	git agentera corpus extract --json >result &&
	corpus=$HOME/$USER_DATA/intermediate/corpus.json &&
	same "$(jq -r .path result)" "$corpus" &&
	ls -l "$corpus" | grep "^-rw------- *" &&
	same "$(jq -c keys "$corpus")" "[\"metadata\",\"records\"]" &&
	same "$(jq -r ".metadata.runtimes | join(\" \")" "$corpus")" \
		"claude-code codex cursor github-copilot opencode" &&
	same "$(jq -c ".metadata | [.total_records, .errors]" "$corpus")" "[23,null]" &&
	same "$(jq -r .metadata.families.instruction_document.status "$corpus")" missing &&
	git agentera corpus check
'

test_expect_success 'ids stay as sessions grow, move and lose history' '
	extract && jq -r ".records[].source_id" out.json | sort >before &&
	claude s1 2026-06-02T10:00:00Z user "\"more\"" &&
	mv .codex/sessions .codex/archived_sessions &&
	{ echo "{\"display\":\"ls\",\"timestamp\":1}" && cat .claude/history.jsonl; } >draft &&
	mv draft .claude/history.jsonl &&
	extract && jq -r ".records[].source_id" out.json | sort >after &&
	same "$(comm -23 before after)" "" &&
	test "$(comm -13 before after | wc -l)" -eq 1
'

test_expect_success '- is stdout, and --signals-only keeps the turns that decide' '
	git agentera corpus extract --signals-only -o - >out.json &&
	same "$(of conversation_turn .data.actor | tr "|" "\n" | sort -u)" user &&
	of conversation_turn .data.preceding_context | grep "$PROPOSED"
'

test_expect_success 'variables and --store move a store' '
	mv .claude elsewhere && mv $OPENCODE other.sqlite &&
	(export CLAUDE_CONFIG_DIR="$HOME/elsewhere" OPENCODE_DB="$HOME/other.sqlite" && extract) &&
	same "$(metadata .total_records)" 24 &&
	extract --store "claude=$HOME/elsewhere/projects" --store "opencode=$HOME/other.sqlite" &&
	same "$(metadata "[.runtimes, .families.conversation_turn.count]")" \
		"[[\"claude-code\",\"opencode\"],7]" &&
	test_expect_code 1 git agentera corpus extract --store "vim=$HOME" 2>err &&
	grep "is not a runtime" err &&
	test_expect_code 1 git agentera corpus extract --store codex=.codex
'

test_expect_success 'what Claude Code says in the name of the user is left out' '
	fresh_home &&
	at=2026-06-01T10:00:00Z &&
	claude s $at user "\"a caveat\"" "\"isMeta\":true" &&
	claude s $at user "\"a summary\"" "\"isCompactSummary\":true" &&
	claude s $at user "\"an order\"" "\"isSidechain\":true" &&
	claude s $at user "\"[Request interrupted by user]\"" &&
	claude s $at user "\"<local-command-stdout>done</local-command-stdout>\"" &&
	claude s $at user "\"<command-name>/plan</command-name> <command-args>it</command-args>\"" &&
	claude s $at user "\"<system-reminder>x</system-reminder>\\nmine\"" &&
	claude s $at user "\"parse <rules>x</rules> too\"" &&
	extract &&
	same "$(of conversation_turn .data.content)" "/plan it|mine|parse <rules>x</rules> too"
'

test_expect_success 'a resumed session does not repeat its past' '
	fresh_home &&
	id="\"uuid\":\"0b1f6f0e-52f4-4c3e-9d57-3f0f5a1c2d4e\"" &&
	claude s1 2026-06-01T10:00:00Z user "\"once\"" "$id" &&
	claude s2 2026-06-01T10:00:00Z user "\"once\"" "$id" &&
	claude s2 2026-06-01T11:00:00Z user "\"again\"" &&
	extract &&
	same "$(of conversation_turn .data.content)" "once|again"
'

test_expect_success 'the index of Copilot fills in sessions whose log is gone' '
	fresh_home && copilot_store &&
	sql .copilot/session-store.db <<-EOF &&
	CREATE TABLE sessions (id TEXT PRIMARY KEY, cwd);
	CREATE TABLE turns (session_id, turn_index, user_message, assistant_response, timestamp);
	INSERT INTO sessions VALUES ("p1", "$APP"), ("p2", "/gone/site");
	INSERT INTO turns VALUES ("p1", 0, "twice", "twice", NULL),
		("p2", 1, "thanks", NULL, NULL), ("p2", 0, "hello", "hi", "2026-05-01 08:00:00");
	EOF
	extract &&
	same "$(of conversation_turn .data.content)" "$ASKED|$PROPOSED|$CORRECTED|hello|hi|thanks" &&
	same "$(jq -r ".records[-1] | .project_id + .timestamp" out.json)" site2026-05-01T08:00:00Z
'

test_expect_success 'the chats of Cursor fill in sessions that have no transcript' '
	fresh_home && cursor_store &&
	chats=.config/cursor/chats/$(printf %s "$APP" | perl -MDigest::MD5=md5_hex -ne "print md5_hex(\$_)") &&
	cat >chat.sql <<-EOF &&
	CREATE TABLE meta (key TEXT PRIMARY KEY, value);
	CREATE TABLE blobs (id TEXT PRIMARY KEY, data BLOB);
	INSERT INTO meta VALUES ("0", hex("{""createdAt"":1777622400000}"));
	INSERT INTO blobs VALUES ("d", "{""role"":""system"",""content"":""You are""}"),
		("c", CAST("{""role"":""user"",""content"":""<user_query>hello</user_query>""}" AS BLOB)),
		("b", zeroblob(9)),
		("a", "{""role"":""assistant"",""content"":[{""type"":""text"",""text"":""hi""}]}");
	EOF
	sql "$chats/u1/store.db" <chat.sql && sql "$chats/u2/store.db" <chat.sql &&
	extract &&
	same "$(of conversation_turn .data.content)" "$ASKED|$PROPOSED|$CORRECTED|hello|hi" &&
	same "$(jq -r ".records[-1] | .project_id + .session_id + .timestamp" out.json)" \
		my.appu22026-05-01T08:00:00Z
'

test_expect_success 'the tables of OpenCode 2 are read, in a log that is not yet merged too' '
	fresh_home && opencode_store &&
	sql $OPENCODE <<-EOF &&
	PRAGMA journal_mode = WAL;
	CREATE TABLE session_v2 (id, parent_id, directory);
	CREATE TABLE session_message (id, session_id, type, seq, time_created, data);
	INSERT INTO session_v2 VALUES ("o1", NULL, "$APP");
	INSERT INTO session_message VALUES ("m3", "o1", "user", 1, 1, "{""text"":""$CORRECTED""}"),
		("m8", "o1", "synthetic", 2, 1, "{""text"":""a notice""}"),
		("m9", "o1", "assistant", 3, 1, "{""content"":[{""type"":""text"",""text"":""Kept.""}]}");
	EOF
	locked $OPENCODE git agentera corpus extract -o out.json &&
	same "$(of conversation_turn .data.content)" "$ASKED|$PROPOSED|$CORRECTED|Kept."
'

test_expect_success 'torn lines and odd bytes are counted or mended' '
	fresh_home &&
	claude s 2026-06-01T10:00:00Z user "\"half \\ud83d nul \\u0000 $(printf "\377") end\"" &&
	claude s 2026-06-01T10:00:01Z user 7 &&
	printf "{\"type\":\"user\",\"mess" | put "$(echo .claude/projects/*/s.jsonl)" &&
	extract &&
	same "$(of conversation_turn .data.content)" "half � nul � � end" &&
	grep "^warning: claude-code: .*s.jsonl: 2 torn or malformed records" err &&
	same "$(metadata "[.families.conversation_turn.status, (.errors | length)]")" "[\"partial\",1]"
'

test_expect_success 'a locked, foreign, broken or compressed store is reported and passed over' '
	fresh_home && claude_store && opencode_store &&
	echo "CREATE TABLE other (id);" | sql .copilot/session-store.db &&
	echo "this is no database" | put .cursor/chats/a/b/store.db &&
	echo packed | put .codex/sessions/old.jsonl.zst &&
	echo "{\"new\":\"form\"}" | put .codex/sessions/new.jsonl &&
	cp $OPENCODE untouched &&
	locked $OPENCODE git agentera corpus extract -o out.json 2>err &&
	grep "opencode.db: database is locked" err &&
	grep "session-store.db: no such table" err &&
	grep "store.db: file is not a database" err &&
	grep "old.jsonl.zst: compressed" err &&
	grep "new.jsonl: no line has a known form" err &&
	same "$(metadata .families.conversation_turn.count)" 3 &&
	cmp $OPENCODE untouched
'

test_expect_success 'instructions and memory are documents' '
	fresh_home && claude_store &&
	echo "Be brief." >.claude/CLAUDE.md &&
	printf "\357\273\277Use tabs.\r\n" >"$APP/AGENTS.md" &&
	ln -s AGENTS.md "$APP/CLAUDE.md" &&
	echo "Unvisited." | put git/other/CLAUDE.md &&
	printf "%s\n" --- "name: Tests" "description: How to test" "type: feedback" --- "" "No mocks." |
	put ".claude/projects/$(slug "$APP")/memory/tests.md" &&
	extract &&
	same "$(of instruction_document "[.project_id, .data.scope, .data.doc_type] | join(\" \")")" \
		"my.app project claude_memory|global global claude_md|other project claude_md|my.app project agents_md" &&
	same "$(of instruction_document ".data | select(.description) | join(\" \")")" \
		"claude_memory Tests How to test feedback No mocks. project" &&
	same "$(of instruction_document ".data | select(.name == \"AGENTS.md\").content")" "Use tabs."
'

test_expect_success 'a link out of a project is not followed' '
	echo diary >private && ln -s "$HOME/private" "$APP/.cursorrules" &&
	extract &&
	grep "cursorrules: a link that leads out" err &&
	! grep diary out.json
'

test_expect_success 'a subfolder and a linked work tree belong to their project' '
	fresh_home &&
	git -C "$APP" commit -q --allow-empty -m start &&
	git -C "$APP" worktree add -q "$HOME/topic" &&
	mkdir topic/src && APP=$HOME/topic/src &&
	claude s 2026-06-01T10:00:00Z user "\"hello\"" &&
	extract &&
	same "$(of conversation_turn ".project_id, .project_path")" "my.app|$HOME/topic"
'

test_expect_success 'configuration files give signals' '
	fresh_home && claude_store && mkdir tools && (
		cd tools &&
		echo "{\"type\":\"module\",\"dependencies\":{\"react\":\"1\"},\"scripts\":{\"lint\":\"x\"}}" >package.json &&
		printf "%s\n" "{ // \"old\": true" "\"strict\": true, }" >tsconfig.json &&
		printf "%s\n" "go 1.22" "require (" "	a.io/b v1.0.0" "	a.io/c v1.0.0 // indirect" ")" >go.mod &&
		printf "%s\n" linters: "  enable: [errcheck]" >.golangci.yml &&
		printf "%s\n" [package] "name = \"x\"" [dependencies] "serde.workspace = true" >Cargo.toml &&
		printf "%s\n" "dependencies = [\"httpx[h2]>=1,<2\"," " \"rich\"]" "[tool.ruff.lint]" >pyproject.toml &&
		printf "%s\r\n" "CC := cc" "test: all" >Makefile
	) &&
	echo "{" >"$APP/package.json" &&
	extract --project tools &&
	same "$(of project_config_signal ".data.signals | join(\" \")")" \
		"dependency=react script=lint module_type=module|enabled=strict|go=1.22 dependency=a.io/b|linter=errcheck|dependency=serde|dependency=httpx dependency=rich tool=ruff|target=test" &&
	grep "package.json: not valid JSON" err &&
	same "$(metadata .families.project_config_signal.status)" partial
'

test_expect_success 'secrets are masked everywhere, even where the context is cut' '
	fresh_home &&
	token=gh$(echo p)_x7Kq2Lm9Rt4Vw8Yz1Bc5Df3Gh6Jn0Ps2Ua4E &&
	claude s 2026-06-01T10:00:00Z assistant "\"$token,$(printf %01980d 0)\"" &&
	claude s 2026-06-01T10:00:01Z user "\"Always use $token\"" &&
	echo "{\"display\":\"Always use $token\",\"timestamp\":1780308000000}" | put .claude/history.jsonl &&
	echo "The token is $token" >"$APP/AGENTS.md" &&
	extract &&
	! grep Ps2Ua4E out.json &&
	grep "Always use \[redacted github-token\]" out.json &&
	grep "secrets masked  *4" said
'

test_expect_success 'a write that fails leaves the old corpus and no temporary file' '
	fresh_home && all_stores && mkdir kept && echo old >kept/corpus.json &&
	(ulimit -f 1 && test_expect_code 128 git agentera corpus extract -o kept/corpus.json 2>err) &&
	grep "^fatal: cannot write" err &&
	same "$(ls -A kept) $(cat kept/corpus.json)" "corpus.json old"
'

test -w /dev/full && test_set_prereq DEV_FULL
test_expect_success DEV_FULL 'a stdout that takes nothing is fatal' '
	test_expect_code 128 git agentera corpus extract -o - >/dev/full 2>err &&
	test "$(grep -c "^fatal: cannot write" err)" -eq 1
'

test_expect_success 'a symlink stays one, and a file that others could read becomes private' '
	ln -s kept/corpus.json link &&
	git agentera corpus extract -o link &&
	test -L link &&
	ls -l kept/corpus.json | grep "^-rw-------"
'

test_expect_success 'a store without a runtime is refused' '
	test_expect_code 1 git agentera corpus extract --store "=$HOME" -o - 2>"$HOME/err" &&
	grep "is not a runtime" "$HOME/err"
'

test_expect_success 'a summary of Codex is no turn, and a fork of OpenCode repeats none' '
	fresh_home && codex_store &&
	put .codex/sessions/2026/06/01/rollout-2026-06-01T10-00-00-c1.jsonl <<-\EOF &&
	{"type":"response_item","payload":{"role":"assistant","content":"So far."},"metadata":{"compaction_output":true}}
	EOF
	extract && same "$(of conversation_turn .data.content)" "$ASKED|$PROPOSED|$CORRECTED" &&
	fresh_home && opencode_tables $OPENCODE && sql $OPENCODE <<-EOF &&
	ALTER TABLE session ADD time_created;
	INSERT INTO session (id, directory, time_created) VALUES ("a", "$APP", 10), ("b", "$APP", 30);
	INSERT INTO message (id, session_id, time_created) VALUES ("m1", "a", 20), ("m2", "b", 20), ("m3", "b", 40);
	UPDATE message SET data = "{""role"":""user""}";
	INSERT INTO part (id, message_id, data)
		SELECT id, id, "{""type"":""text"",""text"":""" || id || """}" FROM message;
	EOF
	extract && same "$(of conversation_turn .data.content)" "m1|m3" &&
	echo "DELETE FROM message WHERE id = \"m1\";" | sql $OPENCODE &&
	extract && same "$(of conversation_turn .data.content)" "m2|m3"
'

# fork ID PARENT-FILE: prints a fork as Codex writes one that copies, with one more prompt.
fork () {
	echo "{\"type\":\"session_meta\",\"payload\":{\"id\":\"$1\",\"cwd\":\"$APP\"}}" &&
	sed "s/2026-06-01T10/2026-06-02T10/" "$2" &&
	echo "{\"type\":\"response_item\",\"payload\":{\"role\":\"user\",\"content\":\"$ASKED\"}}"
}

test_expect_success 'a fork of Codex repeats no turn of its ancestors, and keeps those that are gone' '
	fresh_home && codex_store && mkdir .codex/archived_sessions &&
	parent=.codex/archived_sessions/rollout-2026-06-01T10-00-00-c1.jsonl &&
	mv .codex/sessions/2026/06/01/*.jsonl $parent &&
	child=.codex/sessions/2026/06/02/rollout-2026-06-02T10-00-00-c2.jsonl &&
	fork c2 $parent | put $child &&
	fork c3 $child | put .codex/sessions/2026/06/02/rollout-2026-06-02T11-00-00-c3.jsonl &&
	all="$ASKED|$PROPOSED|$CORRECTED|$ASKED|$ASKED" &&
	extract && same "$(of conversation_turn .data.content)" "$all" &&
	same "$(of conversation_turn .session_id)" "c1|c1|c1|c2|c3" &&
	rm $parent && extract && same "$(of conversation_turn .data.content)" "$all" &&
	same "$(of conversation_turn .session_id)" "c2|c2|c2|c2|c3"
'

test_done
