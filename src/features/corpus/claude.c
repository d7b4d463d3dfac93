/* Claude Code: a JSON Lines file for each session, a history of prompts, and memory files. */
#include "features/corpus/reader.h"

static bool read_session_line(struct reader *reader, const cJSON *line)
{
	const cJSON *message = json_member(line, "message") ? json_member(line, "message") : line;
	const char *type = json_string(line, json_member(line, "type") ? "type" : "role");
	const char *uuid = json_string(line, "uuid");

	if (g_strcmp0(type, "user") && g_strcmp0(type, "assistant"))
		return type;
	if (cJSON_IsTrue(json_member(line, "isMeta")) ||
	    cJSON_IsTrue(json_member(line, "isCompactSummary")) ||
	    json_member_is(message, "model", "<synthetic>"))
		return true;
	reader_name_session(reader, json_string(line, "sessionId"));
	reader_enter(reader, json_string(line, "cwd"));
	reader_set_time(reader, moment_in(line, "timestamp"));
	reader->now.delegated = cJSON_IsTrue(json_member(line, "isSidechain"));
	if (!reader->now.workspace) {
		g_autofree char *alias = reader_folder_name(reader, 1);
		reader_enter_alias(reader, alias);
	}
	/* A session that is resumed starts with copies of the old lines, under their old ids. */
	if (uuid && g_uuid_string_is_valid(uuid))
		reader_set_key(reader, "%s %" G_GINT64_FORMAT, uuid, moment_in(line, "timestamp"));
	reader_message(reader, type,
		       cJSON_IsString(message) ? message : json_member(message, "content"));
	return true;
}

static bool read_history_line(struct reader *reader, const cJSON *line)
{
	reader_begin_session(reader, json_string(line, "sessionId"));
	reader_enter(reader, json_string(line, "project"));
	return reader_recall(reader, json_string(line, "display"), moment_in(line, "timestamp"));
}

static void read_memory(struct reader *reader)
{
	g_autofree char *folder = g_strndup(
		reader->path, (size_t)(g_strrstr(reader->path, "/memory/") - reader->path));
	g_autofree char *alias = g_path_get_basename(folder);

	reader_enter_alias(reader, alias);
	reader_set_key(reader, "%s", reader->path);
	reader_emit(reader, (struct event){ .kind = EVENT_MEMORY, .text = reader->path });
}

/* Sessions come first, because they tell where the workspaces are. */
static const struct store_format formats[] = {
	{ "*.jsonl", FAMILY_TURNS, NULL, read_session_line },
	{ "*/history.jsonl", FAMILY_HISTORY, NULL, read_history_line },
	{ "*/projects/*/memory/*.md", FAMILY_INSTRUCTIONS, read_memory, NULL },
	{ 0 },
};

const struct corpus_runtime claude_runtime = {
	.name = "claude-code",
	.short_name = "claude",
	.variable = "CLAUDE_CONFIG_DIR",
	.home = ".claude",
	.places = ARGS("projects", "history.jsonl"),
	.formats = formats,
	.keeps_history = true,
};
