/* Codex CLI: a "rollout" in JSON Lines for each session, and a history of prompts. */
#include "features/corpus/reader.h"

static void read_item(struct reader *reader, const cJSON *item)
{
	if (json_member_is(item, "type", "message") ||
	    (!json_member(item, "type") && json_member(item, "role")))
		reader_message(reader, json_string(item, "role"), json_member(item, "content"));
	else if (json_member_is(item, "type", "local_shell_call"))
		reader_call(reader, "shell", json_string(item, "call_id"),
			    json_member(item, "action"));
	else
		reader_tool_block(reader, item);
}

/*
 * A fork may begin with its own header, those of its ancestors, and copies of their items under new
 * times. So an item is known by the oldest ancestor and all that was said and called up to it.
 */
static bool is_copy(struct reader *reader, const cJSON *item)
{
	const cJSON *content = json_member(item, "content");
	guint64 hash = slice_hash(slice_of(json_string(item, "call_id")));

	reader->has_items = true;
	if (!reader->thread || !(json_member(item, "role") || json_member(item, "call_id")))
		return false;
	hash = hash_combine(hash, slice_hash(slice_of(cJSON_GetStringValue(content))));
	for_each_json(block, content)
		hash = hash_combine(hash, slice_hash_long(slice_of(json_string(block, "text"))));
	reader->thread = hash_combine(reader->thread, hash);
	g_autofree char *key = g_strdup_printf("thread %" G_GUINT64_FORMAT, reader->thread);
	return !seen_add(reader->listener->seen, key);
}

/* The lines of type event_msg repeat the items for the screen, and so are left out. */
static bool read_rollout_line(struct reader *reader, const cJSON *line)
{
	const cJSON *payload = json_member(line, "payload");

	reader_set_time(reader, moment_in(line, "timestamp"));
	if (json_member_is(line, "type", "session_meta") && !reader->has_items &&
	    json_string(payload, "id"))
		reader->thread = slice_hash(slice_of(json_string(payload, "id")));
	/* Only the first header is the session's own. */
	if (json_member_is(line, "type", "session_meta") &&
	    !strcmp(reader->now.session, reader->stem)) {
		reader_name_session(reader, json_string(payload, "id"));
		reader_enter(reader, json_string(payload, "cwd"));
		reader->now.delegated = json_member(json_member(payload, "source"), "subagent");
	} else if (json_member_is(line, "type", "turn_context")) {
		reader_enter(reader, json_string(payload, "cwd"));
	} else if (json_member_is(line, "type", "response_item")) {
		/* A summary is what compaction wrote, not an answer. */
		if (!cJSON_IsTrue(
			    json_member(json_member(line, "metadata"), "compaction_output")) &&
		    !is_copy(reader, payload))
			read_item(reader, payload);
	} else if (!payload) {
		read_item(reader, line); /* early versions wrote the items bare */
	}
	return json_member(line, "type");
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
	reader->now.workspace = g_hash_table_lookup(reader->sessions, reader->now.session);
	return reader_recall(reader, json_string(line, "text"), moment_in(line, "ts"));
}

static const struct store_format formats[] = {
	{ "*.jsonl", FAMILY_TURNS, NULL, read_rollout_line },
	{ "*.jsonl.zst", FAMILY_TURNS, read_compressed, NULL },
	{ "*/history.jsonl", FAMILY_HISTORY, NULL, read_history_line },
	{ 0 },
};

const struct corpus_runtime codex_runtime = {
	.name = "codex",
	.variable = "CODEX_HOME",
	.home = ".codex",
	.places = ARGS("sessions", "archived_sessions", "history.jsonl"),
	.formats = formats,
	.keeps_history = true,
	.dates_names = true,
};
