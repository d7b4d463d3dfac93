# shellcheck shell=sh
# Stores as each agent runtime writes them, in a home of their own.

unset CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME OPENCODE_DB PROFILERA_PROFILE_DIR AGENTERA_HOME
unset AGENTERA_BENCH_RUNTIME_STORES AGENTERA_BENCH_SALT AGENTERA_BENCH_PROJECT_ROOTS
unset AGENTERA_BENCH_OUTPUT_DIR

TRASH=$HOME

# fresh_home: enters a new $HOME that has no store, and an empty repository at $APP.
fresh_home () {
	HOME=$(cd "$(mktemp -d "$TRASH/home.XXXXXX")" && pwd -P) &&
	cp "$TRASH/.gitconfig" "$HOME" &&
	APP=$HOME/work/my.app &&
	git init -q "$APP" &&
	cd "$HOME" || return
}

slug () {
	printf '%s' "$1" | tr -c 'A-Za-z0-9' -
}

# put FILE: appends stdin to it.
put () {
	mkdir -p "$(dirname "$1")" && cat >>"$1"
}

# sql FILE: runs stdin in that database.
sql () {
	mkdir -p "$(dirname "$1")" &&
	python3 -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.read())' "$1"
}

# locked FILE COMMAND...: runs the command while a writer holds the database.
locked () {
	python3 -c '
import sqlite3, subprocess, sys
writer = sqlite3.connect(sys.argv[1])
writer.execute("BEGIN EXCLUSIVE")
sys.exit(subprocess.call(sys.argv[2:]))' "$@"
}

# claude SESSION TIME ROLE CONTENT [MORE FIELDS]: adds a line. CONTENT is JSON.
claude () {
	put "$HOME/.claude/projects/$(slug "$APP")/$1.jsonl" <<-EOF
	{"type":"$3","sessionId":"$1","cwd":"$APP","timestamp":"$2","message":{"role":"$3","content":$4}${5:+,$5}}
	EOF
}

opencode_tables () {
	sql "$1" <<-\EOF
	CREATE TABLE session (id TEXT PRIMARY KEY, project_id, parent_id, directory, title);
	CREATE TABLE message (id TEXT PRIMARY KEY, session_id, time_created, time_updated, data);
	CREATE TABLE part (id TEXT PRIMARY KEY, message_id, session_id, time_created, data);
	EOF
}

# In each store below, the user asks, the agent runs `git agentera status`, reads the plan (40
# bytes) and proposes, and the user corrects it.
ASKED='Which parser should we use?'
PROPOSED='I propose libyaml.'
CORRECTED='No, keep the old one.'
PLAN_TEXT=0123456789012345678901234567890123456789

claude_store () {
	claude s1 2026-06-01T10:00:00.000Z user "\"$ASKED\"" &&
	claude s1 2026-06-01T10:00:01.000Z assistant '[{"type":"thinking","thinking":"Hm."},{"type":"tool_use","id":"t1","name":"Bash","input":{"command":"git agentera status"}}]' &&
	claude s1 2026-06-01T10:00:02.000Z user '[{"type":"tool_result","tool_use_id":"t1","content":"fine"}]' &&
	claude s1 2026-06-01T10:00:03.000Z assistant '[{"type":"tool_use","id":"t2","name":"Read","input":{"file_path":"'"$APP"'/.agentera/plan.yaml"}}]' &&
	claude s1 2026-06-01T10:00:04.000Z user '[{"type":"tool_result","tool_use_id":"t2","content":[{"type":"text","text":"'$PLAN_TEXT'"}]}]' &&
	claude s1 2026-06-01T10:00:05.000Z assistant "[{\"type\":\"text\",\"text\":\"$PROPOSED\"}]" &&
	claude s1 2026-06-01T10:00:06.000Z user "\"$CORRECTED\"" &&
	put .claude/history.jsonl <<-EOF
	{"display":"$ASKED","pastedContents":{},"timestamp":1780308000000,"project":"$APP","sessionId":"s1"}
	{"display":"run the tests","pastedContents":{},"timestamp":1780308001000,"project":"$APP"}
	EOF
}

codex_store () {
	at='"timestamp":"2026-06-01T10:00:00.000Z"' &&
	put .codex/sessions/2026/06/01/rollout-2026-06-01T10-00-00-c1.jsonl <<-EOF &&
	{$at,"type":"session_meta","payload":{"id":"c1","cwd":"$APP","source":"cli"}}
	{$at,"type":"response_item","payload":{"type":"message","role":"developer","content":[{"type":"input_text","text":"Be brief."}]}}
	{$at,"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"# AGENTS.md instructions for /x"},{"type":"input_text","text":"<environment_context><cwd>/x</cwd></environment_context>"}]}}
	{$at,"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"$ASKED"}]}}
	{$at,"type":"event_msg","payload":{"type":"user_message","message":"$ASKED"}}
	{$at,"type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"a","arguments":"{\\"command\\":[\\"bash\\",\\"-lc\\",\\"git agentera status\\"]}"}}
	{$at,"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"b","arguments":"{\\"cmd\\":\\"sed -n 1,200p .agentera/plan.yaml\\"}"}}
	{$at,"type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":"fine"}}
	{$at,"type":"response_item","payload":{"type":"function_call_output","call_id":"b","output":"$PLAN_TEXT"}}
	{$at,"type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"$PROPOSED"}]}}
	{$at,"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"$CORRECTED"}]}}
	EOF
	echo "{\"session_id\":\"c1\",\"ts\":1780308000,\"text\":\"$ASKED\"}" | put .codex/history.jsonl
}

copilot_store () {
	at='"timestamp":"2026-06-01T10:00:00.000Z"' &&
	put .copilot/session-state/p1/events.jsonl <<-EOF
	{$at,"type":"session.start","data":{"sessionId":"p1","context":{"cwd":"$APP"}}}
	{$at,"type":"user.message","data":{"content":"$ASKED","transformedContent":"<current_datetime/>"}}
	{$at,"type":"user.message","data":{"content":"The text of a skill.","source":"skill-pdf"}}
	{$at,"type":"assistant.message","data":{"content":"","toolRequests":[]}}
	{$at,"type":"tool.execution_start","data":{"toolCallId":"a","toolName":"bash","arguments":{"command":"git agentera status"}}}
	{$at,"type":"tool.execution_start","data":{"toolCallId":"b","toolName":"view","arguments":{"path":"$APP/.agentera/plan.yaml"}}}
	{$at,"type":"tool.execution_complete","data":{"toolCallId":"b","success":true,"result":{"content":"$PLAN_TEXT"}}}
	{$at,"type":"assistant.message","data":{"content":"$PROPOSED"}}
	{$at,"type":"assistant.message","agentId":"helper","data":{"content":"A subagent speaks."}}
	{$at,"type":"user.message","data":{"content":"$CORRECTED"}}
	EOF
}

cursor_store () {
	put ".cursor/projects/$(slug "${APP#/}")/agent-transcripts/u1/u1.jsonl" <<-EOF
	{"role":"user","message":{"content":[{"type":"text","text":"<timestamp>Monday, Jun 1, 2026, 12:00 PM (UTC+2)</timestamp>\\n<user_query>\\n$ASKED\\n</user_query>"}]}}
	{"role":"assistant","message":{"content":[{"type":"tool_use","name":"Shell","input":{"command":"git agentera status"}},{"type":"tool_use","name":"Read","input":{"path":"$APP/.agentera/plan.yaml"}}]}}
	{"role":"assistant","message":{"content":[{"type":"text","text":"$PROPOSED"}]}}
	{"role":"user","message":{"content":[{"type":"text","text":"<user_query>$CORRECTED</user_query>"}]}}
	EOF
}

OPENCODE=.local/share/opencode/opencode.db

opencode_store () {
	opencode_tables $OPENCODE &&
	sql $OPENCODE <<-EOF
	INSERT INTO session VALUES ('o1', 'p', NULL, '$APP', ''), ('o2', 'p', 'o1', '$APP', '');
	INSERT INTO message VALUES
		('m3', 'o1', 1780308002000, 0, '{"role":"user"}'),
		('m1', 'o1', 1780308000000, 0, '{"role":"user","summary":{"diffs":[]}}'),
		('m2', 'o1', 1780308001000, 0, '{"role":"assistant"}'),
		('m4', 'o2', 1780308001000, 0, '{"role":"user"}');
	INSERT INTO part VALUES
		('p1', 'm1', 'o1', 0, '{"type":"text","text":"$ASKED"}'),
		('p2', 'm1', 'o1', 0, '{"type":"text","text":"Called the Read tool","synthetic":true}'),
		('p3', 'm2', 'o1', 0, '{"type":"tool","tool":"bash","state":{"status":"completed","input":{"command":"git agentera status"},"output":"fine"}}'),
		('p4', 'm2', 'o1', 0, '{"type":"tool","tool":"read","state":{"status":"completed","input":{"filePath":"$APP/.agentera/plan.yaml"},"output":"$PLAN_TEXT"}}'),
		('p5', 'm2', 'o1', 0, '{"type":"text","text":"$PROPOSED"}'),
		('p6', 'm3', 'o1', 0, '{"type":"text","text":"$CORRECTED"}'),
		('p7', 'm4', 'o2', 0, '{"type":"text","text":"An order to a subagent."}');
	EOF
}

all_stores () {
	claude_store && codex_store && copilot_store && cursor_store && opencode_store
}
