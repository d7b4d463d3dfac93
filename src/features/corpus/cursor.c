/* Cursor: transcripts in JSON Lines, and a database for each chat of its command line. */
#include "base/file.h"
#include "base/pattern.h"
#include "features/corpus/reader.h"
#include "format/json/lines.h"

static int number(struct slice digits)
{
	return digits.ptr ? atoi(digits.ptr) : 0;
}

/* From "<timestamp>Monday, May 4, 2026, 9:30 AM (UTC+2)</timestamp>". */
static gint64 time_told(struct slice text)
{
	static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
	static struct pattern stamp = {
		.source =
			"<timestamp>\\w+, ([A-Z][a-z]{2})\\w* (\\d\\d?), (\\d{4}), (\\d\\d?):(\\d\\d)[^(<]*?([AP])M "
			"\\(UTC(?:([-+])(\\d\\d?)(?::(\\d\\d))?)?\\)"
	};
	struct match match;

	if (!pattern_find(&stamp, text, 0, &match))
		return 0;
	const struct slice *part = match.group;
	const char *month = memmem(months, sizeof(months), part[1].ptr, part[1].len);
	g_autofree char *iso = g_strdup_printf(
		"%04d-%02d-%02dT%02d:%02d:00%c%02d:%02d", number(part[3]),
		month ? (int)(month - months) / 3 + 1 : 0, number(part[2]),
		number(part[4]) % 12 + (*part[6].ptr == 'P' ? 12 : 0), number(part[5]),
		part[7].ptr ? *part[7].ptr : '+', number(part[8]), number(part[9]));
	return moment_parse(iso);
}

/* Cursor records neither time nor folder, but it tells the model both. */
static void read_preamble(struct reader *reader, const char *text)
{
	static struct pattern workspace = { .source = "(?m)^Workspace Path: (/.*\\S)" };
	struct match match;

	if (!text || *text != '<')
		return;
	const char *query = strstr(text, "<user_query>");
	struct slice preamble = { text, query ? (size_t)(query - text) : strlen(text) };
	reader_set_time(reader, time_told(preamble));
	if (pattern_find(&workspace, preamble, 0, &match)) {
		g_autofree char *folder = slice_dup(match.group[1]);
		reader_enter(reader, folder);
	}
}

static bool read_message(struct reader *reader, const cJSON *line)
{
	const cJSON *content = json_member(
		json_member(line, "message") ? json_member(line, "message") : line, "content");
	const char *role = json_string(line, "role");

	if (!role)
		return json_member(line, "type");
	reader_set_time(reader, moment_in(line, "timestamp"));
	if (!strcmp(role, "user")) {
		read_preamble(reader, cJSON_GetStringValue(content));
		for_each_json(block, content)
			read_preamble(reader, json_string(block, "text"));
	}
	reader_message(reader, role, content);
	return true;
}

static void place_transcript(struct reader *reader)
{
	const char *end = g_strrstr(reader->path, "/agent-transcripts/");
	g_autofree char *folder = g_strndup(reader->path, end ? (size_t)(end - reader->path) : 0);
	g_autofree char *marker = g_build_filename(folder, ".workspace-trusted", NULL);
	g_autofree char *text = end ? file_read_trimmed(marker) : NULL;
	g_autoptr(cJSON) trust = jsonl_parse(slice_of(text));

	reader_enter(reader, json_string(trust, "workspacePath"));
	if (end && !reader->now.workspace)
		reader_enter_alias(reader, strrchr(folder, '/') ? strrchr(folder, '/') : "");
	reader->now.delegated = end && strstr(end, "/subagents/");
}

/* The header is JSON, written in hexadecimal. */
static gint64 time_created(struct database *database)
{
	g_autoptr(sqlite3_stmt) row =
		query_new(database, "SELECT value FROM meta WHERE key = '0'", NULL);
	g_autoptr(GString) text = g_string_new(NULL);
	const char *hex = query_next(database, row) ? query_text(row, 0) : "";

	for (; g_ascii_isxdigit(hex[0]) && g_ascii_isxdigit(hex[1]); hex += 2)
		g_string_append_c(text, (char)(g_ascii_xdigit_value(hex[0]) << 4 |
					       g_ascii_xdigit_value(hex[1])));
	g_autoptr(cJSON) header = jsonl_parse(slice_of_string(text));
	return moment_in(header, "createdAt");
}

/* Messages are the blobs in JSON; the others are Protocol Buffers that link them. */
static void read_chat(struct reader *reader)
{
	g_autofree char *session = reader_folder_name(reader, 1);
	g_autofree char *alias = reader_folder_name(reader, 2);

	if (g_hash_table_contains(reader->sessions, session))
		return;
	reader_name_session(reader, session);
	reader_enter_alias(reader, alias);
	if (database_has_table(reader->database, "meta"))
		reader_set_time(reader, time_created(reader->database));
	g_autoptr(sqlite3_stmt) blobs =
		query_new(reader->database, "SELECT id, data FROM blobs ORDER BY rowid", NULL);
	while (query_next(reader->database, blobs)) {
		if (!g_str_has_prefix(query_text(blobs, 1), "{\""))
			continue;
		g_autoptr(cJSON) message = reader_parse_column(reader, blobs, 1);
		reader_set_key(reader, "%s %s", reader->now.session, query_text(blobs, 0));
		read_message(reader, message);
	}
}

static void add_places(GPtrArray *paths)
{
	g_ptr_array_add(paths, g_build_filename(g_get_user_config_dir(), "cursor", "chats", NULL));
}

static const struct store_format formats[] = {
	{ "*/agent-transcripts/*.jsonl", FAMILY_TURNS, place_transcript, read_message },
	{ "*/store.db", FAMILY_TURNS, read_chat, NULL },
	{ 0 },
};

const struct corpus_runtime cursor_runtime = {
	.name = "cursor",
	.short_name = "cursor-agent",
	.home = ".cursor",
	.places = ARGS("projects", "chats"),
	.add_places = add_places,
	.formats = formats,
};
