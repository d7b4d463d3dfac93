/* Copilot CLI: a log of events for each session, and an index that may outlive the logs. */
#include "features/corpus/reader.h"

#define ANY_UUID "????????[-]????[-]????[-]????[-]????????????"

static bool was_typed(const cJSON *message)
{
	return (!json_string(message, "source") || json_member_is(message, "source", "user")) &&
	       !cJSON_IsTrue(json_member(message, "isAutopilotContinuation"));
}

static bool read_event(struct reader *reader, const cJSON *event)
{
	const cJSON *data = json_member(event, "data");
	const char *call = json_string(data, "toolCallId");

	reader_set_time(reader, moment_in(event, "timestamp"));
	reader->now.delegated =
		json_string(event, "agentId") || json_string(data, "parentToolCallId");
	if (json_member_is(event, "type", "session.start") ||
	    json_member_is(event, "type", "session.resume"))
		reader_enter(reader, json_string(json_member(data, "context"), "cwd"));
	else if (json_member_is(event, "type", "session.context_changed"))
		reader_enter(reader, json_string(data, "cwd"));
	else if (json_member_is(event, "type", "user.message") && was_typed(data))
		reader_message(reader, "user", json_member(data, "content"));
	else if (json_member_is(event, "type", "assistant.message"))
		reader_say(reader, EVENT_ASSISTANT, json_string(data, "content"));
	else if (json_member_is(event, "type", "tool.execution_start"))
		reader_call(reader, json_string(data, "toolName"), call,
			    json_member(data, "arguments"));
	else if (json_member_is(event, "type", "tool.execution_complete"))
		reader_result(reader, call, json_member(data, "result"),
			      cJSON_IsFalse(json_member(data, "success")));
	return json_member(event, "type");
}

static void name_session(struct reader *reader)
{
	g_autofree char *folder = reader_folder_name(reader, 1);

	/* Early versions named the file after the session, later ones its folder. */
	if (!strcmp(reader->stem, "events"))
		reader_name_session(reader, folder);
}

#define TURNS                                                                                      \
	"SELECT turn_index, timestamp, user_message, assistant_response FROM turns"                \
	" WHERE session_id = ? ORDER BY turn_index"

static void read_index(struct reader *reader)
{
	g_autoptr(sqlite3_stmt) sessions =
		query_new(reader->database, "SELECT id, cwd FROM sessions ORDER BY id", NULL);

	while (query_next(reader->database, sessions)) {
		const char *id = query_text(sessions, 0);
		if (g_hash_table_contains(reader->sessions, id))
			continue;
		g_autoptr(sqlite3_stmt) turns = query_new(reader->database, TURNS, id);
		reader_begin_session(reader, id);
		reader_enter(reader, query_text(sessions, 1));
		while (query_next(reader->database, turns)) {
			reader_set_key(reader, "%s turn %d", id, atoi(query_text(turns, 0)));
			reader_set_time(reader, moment_parse(query_text(turns, 1)));
			reader_say(reader, EVENT_USER, query_text(turns, 2));
			reader_say(reader, EVENT_ASSISTANT, query_text(turns, 3));
		}
	}
}

static const struct store_format formats[] = {
	{ "*/events.jsonl", FAMILY_TURNS, name_session, read_event },
	{ "*/session-state/" ANY_UUID ".jsonl", FAMILY_TURNS, NULL, read_event },
	{ "*/session-store.db", FAMILY_TURNS, read_index, NULL },
	{ 0 },
};

const struct corpus_runtime copilot_runtime = {
	.name = "github-copilot",
	.short_name = "copilot",
	.variable = "COPILOT_HOME",
	.home = ".copilot",
	.places = ARGS("session-state", "session-store.db"),
	.formats = formats,
};
