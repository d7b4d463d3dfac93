#include "features/agent/payload.h"

#include "base/pattern.h"
#include "format/json/lines.h"
#include "format/splice.h"
#include "format/text.h"

static cJSON *first_of(const cJSON *object, const char *const *keys)
{
	cJSON *value = NULL;

	for (; !value && *keys; keys++)
		value = json_member(object, *keys);
	return value;
}

static const char *text_of(const cJSON *object, const char *const *keys)
{
	return cJSON_GetStringValue(first_of(object, keys));
}

static void write_free(void *data)
{
	struct file_write *write = data;

	g_free(write->path);
	g_free(write->moved_to);
	g_free(write);
}

static char *absolute(const struct payload *payload, struct slice path)
{
	g_autofree char *typed = slice_dup(path);

	return path.len ? g_canonicalize_filename(typed, payload->folder) : NULL;
}

static void add_write(struct payload *payload, const cJSON *arguments, struct patch_section section)
{
	struct file_write write = { absolute(payload, section.path),
				    absolute(payload, section.moved_to), arguments, section };

	if (write.path)
		g_ptr_array_add(payload->writes, g_memdup2(&write, sizeof(write)));
	else
		g_free(write.moved_to);
}

static bool may_write(const struct payload *payload)
{
	static struct pattern writers = {
		.source =
			"(?i)^(?:write|create|(?:multi)?edit|str_?replace\\w*|(?:apply_?)?patch|)$"
	};
	const char *tool = text_of(payload->json, ARGS("tool_name", "toolName", "tool"));

	return pattern_matches(&writers, slice_of(tool)) &&
	       !json_member_is(payload->arguments, "command", "view");
}

static void find_writes(struct payload *payload)
{
	const cJSON *arguments = payload->arguments;
	const char *path = text_of(arguments, ARGS("file_path", "filePath", "path"));
	struct slice patch = patch_open(
		cJSON_IsString(arguments)
			? arguments->valuestring
			: text_of(arguments, ARGS("patchText", "patch", "input", "command")));

	if (!patch.ptr)
		add_write(payload, arguments, (struct patch_section){ .path = slice_of(path) });
	for (struct patch_section section; patch_next_section(&patch, &section);)
		add_write(payload, NULL, section);
}

/* Copilot CLI sends them as a string that holds JSON, or a bare patch. */
static cJSON *take_arguments(cJSON *json)
{
	cJSON *given = first_of(json, ARGS("tool_input", "toolArgs", "args"));
	cJSON *inner = cJSON_IsString(given) ? jsonl_parse(slice_of(given->valuestring)) : NULL;

	return inner ? inner : cJSON_DetachItemViaPointer(json, given);
}

struct payload *payload_parse(struct slice text)
{
	struct payload *payload = g_new(struct payload, 1);
	cJSON *json = jsonl_parse(text);
	const char *folder = json_string(json, "cwd");
	const char *session =
		text_of(json, ARGS("conversation_id", "session_id", "sessionId", "sessionID"));

	if (!folder || !*folder)
		folder = cJSON_GetStringValue(
			cJSON_GetArrayItem(json_member(json, "workspace_roots"), 0));
	*payload = (struct payload){ .json = json,
				     .arguments = take_arguments(json),
				     .folder = g_canonicalize_filename(folder ? folder : ".", NULL),
				     .session = session ? session : "",
				     .writes = g_ptr_array_new_with_free_func(write_free) };
	if (may_write(payload))
		find_writes(payload);
	return payload;
}

void payload_free(struct payload *payload)
{
	cJSON_Delete(payload->json);
	cJSON_Delete(payload->arguments);
	g_free(payload->folder);
	g_ptr_array_unref(payload->writes);
	g_free(payload);
}

/* The tools match an edit whatever the line ends, and keep those of the file. */
static GString *plain_argument(const cJSON *edit, const char *const *keys)
{
	const char *given = text_of(edit, keys);
	GString *text = g_string_new(NULL);

	for (; given && *given; given++)
		if (given[0] != '\r' || given[1] != '\n')
			g_string_append_c(text, *given);
	return text;
}

static GBytes *insert_lines(struct slice text, int after_line, GString *lines)
{
	g_autoptr(Splice) splice = splice_new(text);
	size_t offset = 0;

	for (; after_line > 0 && offset < text.len; after_line--)
		offset = text_line_end(text, offset);
	if (!g_str_has_suffix(lines->str, "\n"))
		g_string_append_c(lines, '\n');
	splice_replace(splice, offset, offset, slice_of_string(lines));
	return after_line ? NULL : splice_apply(splice);
}

static GBytes *replace_text(struct slice text, const GString *old, const GString *new, bool all)
{
	g_autoptr(Splice) splice = splice_new(text);
	size_t count = 0, end = 0;

	for (const char *at; (at = memmem(text.ptr + end, text.len - end, old->str, old->len));) {
		end = (size_t)(at - text.ptr) + old->len;
		splice_replace(splice, end - old->len, end, slice_of_string(new));
		count++;
	}
	return count == 1 || (count && all) ? splice_apply(splice) : NULL;
}

static GBytes *apply_edit(const cJSON *edit, struct slice text)
{
	const char *const *old_keys = ARGS("old_string", "oldString", "old_str");
	g_autoptr(GString) old = plain_argument(edit, old_keys);
	g_autoptr(GString) new = plain_argument(edit, ARGS("new_string", "newString", "new_str"));
	const cJSON *line = json_member(edit, "insert_line");

	if (cJSON_IsNumber(line))
		return insert_lines(text, line->valueint, new);
	if (!old->len)
		return text_of(edit, old_keys) ? slice_to_bytes(slice_of_string(new)) : NULL;
	return text.len ? replace_text(
				  text, old, new,
				  cJSON_IsTrue(first_of(edit, ARGS("replace_all", "replaceAll"))))
			: NULL;
}

static GBytes *apply_edits(const cJSON *arguments, GBytes *plain)
{
	const cJSON *edits = json_member(arguments, "edits"), *edit;

	if (!cJSON_IsArray(edits))
		return apply_edit(arguments, slice_of_bytes(plain));
	GBytes *text = g_bytes_ref(plain);
	cJSON_ArrayForEach(edit, edits) {
		g_autoptr(GBytes) previous = text;
		text = previous ? apply_edit(edit, slice_of_bytes(previous)) : NULL;
	}
	return text;
}

bool write_apply(const struct file_write *write, GBytes *before, GBytes **after)
{
	const char *content = text_of(write->arguments, ARGS("content", "contents", "file_text"));
	struct text_form form;

	*after = content ? slice_to_bytes(slice_of(content)) : NULL;
	if (content || write->section.action == PATCH_DELETE)
		return true;
	g_autoptr(GBytes) plain = text_to_plain(before, &form, NULL);
	if (!plain || (!before && write->section.action == PATCH_UPDATE))
		return false;
	g_autoptr(GBytes) edited = write->arguments
					   ? apply_edits(write->arguments, plain)
					   : patch_apply(&write->section, slice_of_bytes(plain));
	*after = edited ? text_restore(slice_of_bytes(edited), form) : NULL;
	return *after;
}
