/* OpenCode: one database. Version 1 keeps a message in parts, version 2 in one row. */
#include "features/corpus/reader.h"

/* Each gives a session's id, folder and parent; then a message's id, time, JSON and role. */
#define SESSIONS(table) "SELECT id, directory, parent_id FROM " table " ORDER BY id"
#define MESSAGES_1                                                                                 \
	"SELECT id, time_created, data, NULL FROM message WHERE session_id = ? ORDER BY time_created, id"
#define MESSAGES_2                                                                                 \
	"SELECT id, time_created, data, type FROM session_message WHERE session_id = ? ORDER BY seq"
#define PARTS "SELECT data FROM part WHERE message_id = ? ORDER BY id"

static void read_message(struct reader *reader, sqlite3_stmt *row, sqlite3_stmt *parts,
			 GError **err)
{
	g_autoptr(cJSON) message = reader_parse_column(reader, row, 2);
	const char *role = parts ? json_string(message, "role") : query_text(row, 3);

	/* A summary is what compaction wrote, not an answer. */
	if (!message || cJSON_IsTrue(json_member(message, "summary")) ||
	    (role && strcmp(role, "user") && strcmp(role, "assistant")))
		return;
	reader_set_key(reader, "%s %.*s", reader->now.session->str,
		       SLICE_ARGS(slice_of(query_text(row, 0))));
	reader_set_time(reader, moment_of_count((double)query_number(row, 1)));
	if (!parts) {
		reader_message(
			reader, role,
			json_member(message, json_member(message, "text") ? "text" : "content"));
		return;
	}
	g_autoptr(cJSON) content = cJSON_CreateArray();
	for (query_bind_text(parts, query_text(row, 0)); query_next(parts, err);)
		cJSON_AddItemToArray(content, reader_parse_column(reader, parts, 0));
	reader_message(reader, role, content);
}

static void read_sessions(struct reader *reader, sqlite3 *database, bool in_parts, GError **err)
{
	g_autoptr(sqlite3_stmt) sessions =
		query_new(database, in_parts ? SESSIONS("session") : SESSIONS("session_v2"), err);
	g_autoptr(sqlite3_stmt) messages =
		*err ? NULL : query_new(database, in_parts ? MESSAGES_1 : MESSAGES_2, err);
	g_autoptr(sqlite3_stmt) parts = *err || !in_parts ? NULL : query_new(database, PARTS, err);

	while (!*err && query_next(sessions, err)) {
		reader_begin_session(reader, query_text(sessions, 0));
		reader_enter(reader, query_text(sessions, 1));
		reader->now.delegated = query_text(sessions, 2);
		for (query_bind_text(messages, query_text(sessions, 0));
		     !*err && query_next(messages, err);)
			read_message(reader, messages, parts, err);
	}
}

static bool has_table(sqlite3 *database, const char *name)
{
	g_autoptr(sqlite3_stmt) table =
		query_new(database, "SELECT 1 FROM sqlite_master WHERE name = ?", NULL);

	if (table)
		query_bind_text(table, name);
	return table && query_next(table, NULL);
}

/* A database that was migrated has both. A message keeps its id, and so comes once. */
static void read_versions(struct reader *reader, sqlite3 *database, GError **err)
{
	bool has_second = has_table(database, "session_v2");

	if (!has_second || has_table(database, "session"))
		read_sessions(reader, database, true, err);
	if (has_second && !*err)
		read_sessions(reader, database, false, err);
}

static void read_database(struct reader *reader)
{
	reader_read_database(reader, read_versions);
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

const struct corpus_runtime opencode_runtime = {
	.name = "opencode",
	.places = ARGS("opencode.db"),
	.add_places = add_places,
	.instructions =
		(const struct document_kind[]){
			{ "AGENTS.md", "agents_md" },
			{ 0 },
		},
	.formats =
		(const struct store_format[]){
			{ "*/opencode*.db", FAMILY_TURNS, read_database },
			{ 0 },
		},
};
