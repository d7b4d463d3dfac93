#include "features/corpus/reader.h"

#include "features/corpus/prompt.h"
#include "format/json/lines.h"

void reader_fault(struct reader *reader, enum fault_kind kind, size_t count, const char *what)
{
	reader->listener->faults.of_kind[kind] += count;
	faults_add(&reader->listener->faults, reader->family, reader->now.runtime, reader->path,
		   what);
}

void reader_begin_session(struct reader *reader, const char *id)
{
	const struct event event = { .kind = EVENT_SESSION, .setting = &reader->now };

	reader->now = (struct setting){ .runtime = reader->now.runtime, .session = "" };
	reader_name_session(reader, id);
	g_string_truncate(reader->key, 0);
	reader->listener->hear(&event, reader->listener->data);
}

void reader_name_session(struct reader *reader, const char *id)
{
	if (id && *id)
		reader->now.session = g_intern_string(id);
}

void reader_enter(struct reader *reader, const char *folder)
{
	if (!folder || !*folder)
		return;
	reader->now.folder = g_intern_string(folder);
	reader->now.workspace = workspaces_at(reader->listener->workspaces, folder);
}

void reader_enter_alias(struct reader *reader, const char *alias)
{
	reader->now.workspace = workspaces_called(reader->listener->workspaces, alias);
	reader->now.folder = reader->now.workspace ? reader->now.workspace->path : NULL;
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
	FORMAT_INTO(key, format);

	g_string_assign(reader->key, key);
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
		reader_set_key(reader, "%s %s %zu", reader->now.session, reader->stem,
			       reader->line);
	return g_strdup_printf("%s %s %s %u", reader->now.runtime, names[kind], reader->key->str,
			       of_tool ? ++reader->emitted : 0);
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
	if (now->workspace && !now->workspace->runtime)
		now->workspace->runtime = now->runtime;
	if (reader->family == FAMILY_TURNS &&
	    !g_hash_table_contains(reader->sessions, now->session))
		g_hash_table_insert(reader->sessions, (char *)now->session, now->workspace);

	g_autofree char *key = key_of(reader, event.kind);
	event.key = key;
	event.setting = now;
	if (seen_add(reader->listener->seen, key))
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

	reader_set_key(reader, "%s %" G_GINT64_FORMAT " %s", reader->now.session, time, digest);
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

	if (cJSON_IsString(value))
		return strlen(value->valuestring);
	if (cJSON_IsObject(value))
		return size_of_text(json_member(value, "text")) +
		       size_of_text(json_member(value, "content"));
	for_each_json(block, value)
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

/* The keys that Anthropic's API, the AI SDK and Codex use. A result has no `name`. */
static const struct spelling {
	const char *type, *id, *payload, *name, *failed;
} spellings[] = {
	{ "tool_use", "id", "input", "name", NULL },
	{ "tool_result", "tool_use_id", "content", NULL, "is_error" },
	{ "tool-call", "toolCallId", "args", "toolName", NULL },
	{ "tool-result", "toolCallId", "result", NULL, "isError" },
	{ "function_call", "call_id", "arguments", "name", NULL },
	{ "function_call_output", "call_id", "output", NULL, NULL },
	{ "custom_tool_call", "call_id", "input", "name", NULL },
	{ "custom_tool_call_output", "call_id", "output", NULL, NULL },
};

void reader_tool_block(struct reader *reader, const cJSON *block)
{
	const cJSON *state = json_member(block, "state");

	for (const struct spelling *as = spellings; as < spellings + G_N_ELEMENTS(spellings);
	     as++) {
		if (!json_member_is(block, "type", as->type))
			continue;
		const char *id = json_string(block, as->id);
		const cJSON *payload = json_member(block, as->payload);
		if (as->name)
			reader_call(reader, json_string(block, as->name), id, payload);
		else
			reader_result(reader, id, payload,
				      cJSON_IsTrue(json_member(block, as->failed)));
	}
	/* OpenCode keeps a call and its result in one block. */
	if (json_member_is(block, "type", "tool")) {
		const cJSON *output = json_member(state, "output");
		reader_call(reader,
			    json_string(block, json_member(block, "tool") ? "tool" : "name"), NULL,
			    json_member(state, "input"));
		reader_result(reader, NULL, output ? output : state,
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

	if (!role || !(cJSON_IsString(content) || cJSON_IsArray(content))) {
		reader->malformed++;
		return;
	}
	add_text(text, speaker, cJSON_GetStringValue(content));
	for_each_json(block, content)
		if (is_spoken(block))
			add_text(text, speaker, json_string(block, "text"));
	if (speaker == EVENT_USER || !strcmp(role, "assistant"))
		emit_text(reader, speaker, text);
	for_each_json(block, content)
		reader_tool_block(reader, block);
}

cJSON *reader_parse_column(struct reader *reader, sqlite3_stmt *row, int column)
{
	g_autoptr(cJSON) value = jsonl_parse(slice_of(query_text(row, column)));

	if (cJSON_IsObject(value))
		return g_steal_pointer(&value);
	reader->malformed++;
	return NULL;
}
