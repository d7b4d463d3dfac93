#include "features/corpus/reader.h"

#include "features/corpus/prompt.h"
#include "format/json/lines.h"

void reader_fault(struct reader *reader, enum fault_kind kind, size_t count, const char *what)
{
	g_autofree char *message =
		strstr(what, reader->path)
			? g_strdup_printf("%s: %s", reader->now.runtime->name, what)
			: g_strdup_printf("%s: %s: %s", reader->now.runtime->name, reader->path,
					  what);

	faults_add(reader->faults, reader->family, kind, count, message);
}

void reader_begin_session(struct reader *reader, const char *id)
{
	struct setting *now = &reader->now;
	const struct event event = { .kind = EVENT_SESSION, .setting = now };

	*now = (struct setting){ .runtime = now->runtime,
				 .session = g_string_assign(now->session, id ? id : ""),
				 .folder = g_string_truncate(now->folder, 0) };
	g_string_truncate(reader->key, 0);
	reader->listener->hear(&event, reader->listener->data);
}

void reader_name_session(struct reader *reader, const char *id)
{
	if (id && *id)
		g_string_assign(reader->now.session, id);
}

void reader_enter(struct reader *reader, const char *folder)
{
	if (!folder || !*folder || !strcmp(folder, reader->now.folder->str))
		return;
	g_string_assign(reader->now.folder, folder);
	reader->now.project = projects_at(reader->projects, folder);
}

void reader_set_time(struct reader *reader, gint64 time)
{
	if (!time)
		return;
	reader->now.time = time;
	reader->now.time_is_guessed = false;
}

void reader_set_key(struct reader *reader, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_string_vprintf(reader->key, format, arguments);
	va_end(arguments);
	reader->emitted = 0;
}

char *reader_folder_name(const struct reader *reader, unsigned levels)
{
	g_auto(GStrv) names = g_strsplit(reader->path, "/", -1);
	guint count = g_strv_length(names);

	return g_strdup(levels < count ? names[count - 1 - levels] : "");
}

/* A record has at most one text, whose key must not depend on the calls that stand round it. */
static char *key_of(struct reader *reader, enum event_kind kind)
{
	static const char *const names[] = {
		[EVENT_USER] = "user",     [EVENT_ASSISTANT] = "assistant",
		[EVENT_CALL] = "call",     [EVENT_RESULT] = "result",
		[EVENT_PROMPT] = "prompt", [EVENT_MEMORY] = "memory"
	};
	bool of_tool = kind == EVENT_CALL || kind == EVENT_RESULT;

	if (!reader->key->len)
		reader_set_key(reader, "%s %s %zu", reader->now.session->str, reader->stem,
			       reader->place);
	return g_strdup_printf("%s %s %s %u", reader->now.runtime->name, names[kind],
			       reader->key->str, of_tool ? ++reader->emitted : 0);
}

void reader_emit(struct reader *reader, struct event event)
{
	struct setting *now = &reader->now;

	if (now->delegated && !reader->listener->wants_tools)
		return;
	if (!now->time) {
		now->time = moment_of_file(reader->path);
		now->time_is_guessed = true;
	}
	if (now->project && !now->project->runtime)
		now->project->runtime = now->runtime->name;
	if (reader->family == FAMILY_TURNS &&
	    !g_hash_table_contains(reader->sessions, now->session->str))
		g_hash_table_insert(reader->sessions, g_strdup(now->session->str), now->project);

	g_autofree char *key = key_of(reader, event.kind);
	event.key = key;
	event.setting = now;
	if (seen_add(reader->seen, key))
		reader->listener->hear(&event, reader->listener->data);
}

static void add_text(GString *text, enum event_kind speaker, const char *block)
{
	struct slice words = slice_trim(slice_of(block));

	if (!words.len)
		return;
	if (speaker != EVENT_ASSISTANT) {
		prompt_add_typed(text, block);
		return;
	}
	g_string_append(text, text->len ? "\n" : "");
	string_add(text, words);
}

static void emit_text(struct reader *reader, enum event_kind speaker, const GString *text)
{
	if (text->len)
		reader_emit(reader, (struct event){ .kind = speaker, .text = text->str });
}

void reader_say(struct reader *reader, enum event_kind speaker, const char *text)
{
	g_autoptr(GString) own = g_string_new(NULL);

	add_text(own, speaker, text);
	emit_text(reader, speaker, own);
}

bool reader_recall(struct reader *reader, const char *prompt, gint64 time)
{
	/* A history loses its oldest lines, so the number of a line identifies nothing. */
	g_autofree char *digest =
		g_compute_checksum_for_string(G_CHECKSUM_SHA256, prompt ? prompt : "", -1);

	reader_set_key(reader, "%s %" G_GINT64_FORMAT " %s", reader->now.session->str, time,
		       digest);
	reader_set_time(reader, time);
	reader_say(reader, EVENT_PROMPT, prompt);
	return prompt;
}

void reader_call(struct reader *reader, const char *tool, const char *id, const cJSON *arguments)
{
	if (!reader->listener->wants_tools || !tool)
		return;
	const char *text = cJSON_GetStringValue(arguments);
	g_autoptr(cJSON) parsed = text ? jsonl_parse(slice_of(text)) : NULL;
	reader_emit(reader, (struct event){ .kind = EVENT_CALL,
					    .tool = tool,
					    .call_id = id,
					    .arguments = parsed ? parsed : arguments });
}

static size_t size_of_text(const cJSON *value)
{
	size_t size = 0;
	const cJSON *block;

	if (cJSON_IsString(value))
		return strlen(value->valuestring);
	if (cJSON_IsObject(value))
		return size_of_text(json_member(value, "text")) +
		       size_of_text(json_member(value, "content"));
	cJSON_ArrayForEach(block, value)
		size += size_of_text(block);
	return size;
}

void reader_result(struct reader *reader, const char *id, const cJSON *output, bool failed)
{
	if (reader->listener->wants_tools)
		reader_emit(reader, (struct event){ .kind = EVENT_RESULT,
						    .call_id = id,
						    .result_size = size_of_text(output),
						    .failed = failed });
}

/* As Anthropic's API, the AI SDK and OpenCode spell them. */
static void read_tool_block(struct reader *reader, const cJSON *block)
{
	const cJSON *state = json_member(block, "state");

	if (json_member_is(block, "type", "tool_use")) {
		reader_call(reader, json_string(block, "name"), json_string(block, "id"),
			    json_member(block, "input"));
	} else if (json_member_is(block, "type", "tool_result")) {
		reader_result(reader, json_string(block, "tool_use_id"),
			      json_member(block, "content"),
			      cJSON_IsTrue(json_member(block, "is_error")));
	} else if (json_member_is(block, "type", "tool-call")) {
		reader_call(reader, json_string(block, "toolName"),
			    json_string(block, "toolCallId"), json_member(block, "args"));
	} else if (json_member_is(block, "type", "tool-result")) {
		reader_result(reader, json_string(block, "toolCallId"),
			      json_member(block, "result"),
			      cJSON_IsTrue(json_member(block, "isError")));
	} else if (json_member_is(block, "type", "tool")) {
		reader_call(reader,
			    json_string(block, json_member(block, "tool") ? "tool" : "name"), NULL,
			    json_member(state, "input"));
		reader_result(reader, NULL,
			      json_member(state, "output") ? json_member(state, "output") : state,
			      json_member_is(state, "status", "error"));
	}
}

static bool is_spoken(const cJSON *block)
{
	return (json_member_is(block, "type", "text") ||
		json_member_is(block, "type", "input_text") ||
		json_member_is(block, "type", "output_text")) &&
	       !cJSON_IsTrue(json_member(block, "synthetic")) &&
	       !cJSON_IsTrue(json_member(block, "ignored"));
}

void reader_message(struct reader *reader, const char *role, const cJSON *content)
{
	enum event_kind speaker = g_strcmp0(role, "user") ? EVENT_ASSISTANT : EVENT_USER;
	g_autoptr(GString) text = g_string_new(NULL);
	const cJSON *block;

	if (!role || !(cJSON_IsString(content) || cJSON_IsArray(content))) {
		reader->malformed++;
		return;
	}
	add_text(text, speaker, cJSON_GetStringValue(content));
	cJSON_ArrayForEach(block, content)
		if (is_spoken(block))
			add_text(text, speaker, json_string(block, "text"));
	if (speaker == EVENT_USER || !strcmp(role, "assistant"))
		emit_text(reader, speaker, text);
	cJSON_ArrayForEach(block, content)
		read_tool_block(reader, block);
}

void reader_read_lines(struct reader *reader, bool (*read_line)(struct reader *, const cJSON *))
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Jsonl) lines = jsonl_open(reader->path, &err);
	bool any = false, understood = false;

	for (const cJSON *line;
	     lines && !reader->listener->has_left && (line = jsonl_next(lines, &err)); any = true) {
		reader->place = lines->line;
		g_string_truncate(reader->key, 0);
		understood |= read_line(reader, line);
	}
	reader->malformed += lines ? lines->torn : 0;
	if (err)
		reader_fault(reader, FAULT_UNREADABLE, 1, err->message);
	else if (any && !understood)
		reader_fault(reader, FAULT_SCHEMA, 1, "no line has a known form");
}

void reader_read_database(struct reader *reader,
			  void (*read)(struct reader *, sqlite3 *, GError **))
{
	g_autoptr(GError) err = NULL;
	g_autoptr(sqlite3) database = database_open(reader->path, &err);

	if (database)
		read(reader, database, &err);
	if (!err)
		return;
	bool locked = g_error_matches(err, DATABASE_ERROR, SQLITE_BUSY);
	bool foreign = g_error_matches(err, DATABASE_ERROR, SQLITE_ERROR);
	reader_fault(reader,
		     locked    ? FAULT_LOCKED
		     : foreign ? FAULT_SCHEMA
			       : FAULT_UNREADABLE,
		     1, err->message);
}

cJSON *reader_parse_column(struct reader *reader, sqlite3_stmt *row, int column)
{
	g_autoptr(cJSON) value = jsonl_parse(slice_of(query_text(row, column)));

	if (cJSON_IsObject(value))
		return g_steal_pointer(&value);
	reader->malformed++;
	return NULL;
}
