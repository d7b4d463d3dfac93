/* Codex CLI: a "rollout" in JSON Lines for each session, and a history of prompts. */
#include "features/corpus/reader.h"

static void read_item(struct reader *reader, const cJSON *item)
{
	const char *name = json_string(item, "name"), *call = json_string(item, "call_id");

	if (json_member_is(item, "type", "message") ||
	    (!json_member(item, "type") && json_member(item, "role")))
		reader_message(reader, json_string(item, "role"), json_member(item, "content"));
	else if (json_member_is(item, "type", "function_call"))
		reader_call(reader, name, call, json_member(item, "arguments"));
	else if (json_member_is(item, "type", "custom_tool_call"))
		reader_call(reader, name, call, json_member(item, "input"));
	else if (json_member_is(item, "type", "local_shell_call"))
		reader_call(reader, "shell", call, json_member(item, "action"));
	else if (json_member_is(item, "type", "function_call_output") ||
		 json_member_is(item, "type", "custom_tool_call_output"))
		reader_result(reader, call, json_member(item, "output"), false);
}

/* The lines of type event_msg repeat the items for the screen, and so are left out. */
static bool read_rollout_line(struct reader *reader, const cJSON *line)
{
	const cJSON *payload = json_member(line, "payload");

	reader_set_time(reader, moment_in(line, "timestamp"));
	/* A fork repeats its parent's header below its own. */
	if (json_member_is(line, "type", "session_meta") &&
	    !strcmp(reader->now.session->str, reader->stem)) {
		reader_name_session(reader, json_string(payload, "id"));
		reader_enter(reader, json_string(payload, "cwd"));
		reader->now.delegated = json_member(json_member(payload, "source"), "subagent");
	} else if (json_member_is(line, "type", "turn_context")) {
		reader_enter(reader, json_string(payload, "cwd"));
	} else if (json_member_is(line, "type", "response_item")) {
		read_item(reader, payload);
	} else if (!payload) {
		read_item(reader, line); /* early versions wrote the items bare */
	}
	return json_member(line, "type");
}

static void read_rollout(struct reader *reader)
{
	reader_read_lines(reader, read_rollout_line);
}

static void read_compressed(struct reader *reader)
{
	g_autofree char *plain = g_strndup(reader->path, strlen(reader->path) - strlen(".zst"));

	if (!g_file_test(plain, G_FILE_TEST_EXISTS))
		reader_fault(reader, FAULT_UNREADABLE, 1,
			     "compressed; `unzstd --keep` makes it readable");
}

static bool read_history_line(struct reader *reader, const cJSON *line)
{
	reader_begin_session(reader, json_string(line, "session_id"));
	reader->now.project = g_hash_table_lookup(reader->sessions, reader->now.session->str);
	return reader_recall(reader, json_string(line, "text"), moment_in(line, "ts"));
}

static void read_history(struct reader *reader)
{
	reader_read_lines(reader, read_history_line);
}

const struct corpus_runtime codex_runtime = {
	.name = "codex",
	.variable = "CODEX_HOME",
	.home = ".codex",
	.places = ARGS("sessions", "archived_sessions", "history.jsonl"),
	.instructions =
		(const struct document_kind[]){
			{ "AGENTS.md", "agents_md" },
			{ "AGENTS.override.md", "agents_md" },
			{ 0 },
		},
	.formats =
		(const struct store_format[]){
			{ "*/history.jsonl", FAMILY_HISTORY, read_history },
			{ "*.jsonl", FAMILY_TURNS, read_rollout },
			{ "*.jsonl.zst", FAMILY_TURNS, read_compressed },
			{ 0 },
		},
	.keeps_history = true,
};
