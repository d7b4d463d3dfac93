/* OpenCode: one database. Version 1 keeps a message in parts, version 2 in one row. */
#include "features/corpus/reader.h"

/* Each gives a session's id, folder and parent; then a message's id, time, JSON and role. */
#define SESSIONS(table) "SELECT id, directory, parent_id FROM " table " ORDER BY id"
/* A fork copies its parent's messages under new ids. They keep their times, which precede it. */
#define BEGAN(id) "(SELECT time_created FROM session WHERE id = " id ")"
#define IS_COPY                                                                                    \
	"time_created < " BEGAN(                                                                   \
		"?1") " AND time_created IN (SELECT time_created FROM message AS own "             \
		      "WHERE time_created >= " BEGAN("own.session_id") ")"
#define MESSAGES_1                                                                                 \
	"SELECT id, time_created, data, NULL FROM message WHERE session_id = ?1 "                  \
	"AND CASE WHEN " IS_COPY " THEN 0 ELSE 1 END ORDER BY time_created, id"
#define MESSAGES_2                                                                                 \
	"SELECT id, time_created, data, type FROM session_message WHERE session_id = ? ORDER BY seq"
#define PARTS "SELECT data FROM part WHERE message_id = ? ORDER BY id"

static void read_message(struct reader *reader, sqlite3_stmt *row, bool in_parts)
{
	g_autoptr(cJSON) message = reader_parse_column(reader, row, 2);
	const char *role = in_parts ? json_string(message, "role") : query_text(row, 3);

	/* A summary is what compaction wrote, not an answer. */
	if (!message || cJSON_IsTrue(json_member(message, "summary")) ||
	    (role && strcmp(role, "user") && strcmp(role, "assistant")))
		return;
	reader_set_key(reader, "%s %s", reader->now.session, query_text(row, 0));
	reader_set_time(reader, moment_of_count(g_ascii_strtod(query_text(row, 1), NULL)));
	if (!in_parts) {
		const cJSON *text = json_member(message, "text");
		reader_message(reader, role, text ? text : json_member(message, "content"));
		return;
	}
	g_autoptr(sqlite3_stmt) parts = query_new(reader->database, PARTS, query_text(row, 0));
	g_autoptr(cJSON) content = cJSON_CreateArray();
	while (query_next(reader->database, parts))
		cJSON_AddItemToArray(content, reader_parse_column(reader, parts, 0));
	reader_message(reader, role, content);
}

static void read_sessions(struct reader *reader, bool in_parts)
{
	g_autoptr(sqlite3_stmt) sessions = query_new(
		reader->database, in_parts ? SESSIONS("session") : SESSIONS("session_v2"), NULL);

	while (query_next(reader->database, sessions)) {
		const char *id = query_text(sessions, 0);
		g_autoptr(sqlite3_stmt) messages =
			query_new(reader->database, in_parts ? MESSAGES_1 : MESSAGES_2, id);
		reader_begin_session(reader, id);
		reader_enter(reader, query_text(sessions, 1));
		reader->now.delegated = *query_text(sessions, 2);
		while (query_next(reader->database, messages))
			read_message(reader, messages, in_parts);
	}
}

/* A database that was migrated has both versions. A message keeps its id, and so comes once. */
static void read_database(struct reader *reader)
{
	bool has_second = database_has_table(reader->database, "session_v2");

	if (!has_second || database_has_table(reader->database, "session"))
		read_sessions(reader, true);
	if (has_second)
		read_sessions(reader, false);
}

/* A build from another channel than the stable one keeps opencode-CHANNEL.db. */
static void add_places(GPtrArray *paths)
{
	g_autofree char *data = g_build_filename(g_get_user_data_dir(), "opencode", NULL);
	const char *named = g_getenv("OPENCODE_DB");

	if (named && *named) {
		g_autofree char *folder = g_canonicalize_filename(data, NULL);
		g_ptr_array_add(paths, g_canonicalize_filename(named, folder));
	} else {
		g_ptr_array_extend_and_steal(paths, folder_glob(data, "opencode*.db"));
	}
}

static const struct store_format formats[] = {
	{ "*/opencode*.db", FAMILY_TURNS, read_database, NULL },
	{ 0 },
};

const struct corpus_runtime opencode_runtime = {
	.name = "opencode",
	.places = ARGS("opencode.db"),
	.add_places = add_places,
	.formats = formats,
};
