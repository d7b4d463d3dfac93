#include "format/markdown/frontmatter.h"

#include "base/pattern.h"

#define FENCE "---\n"

/* The line that closes the header. */
static bool find_closing(struct slice text, struct match *closing)
{
	static struct pattern opening = { .source = "^(?:\xef\xbb\xbf)?---[ \\t\\r]*+\\n" };
	static struct pattern fence = { .source = "(?m)^---[ \\t\\r]*+(?:\\n|\\z)" };

	return pattern_find(&opening, text, 0, closing) &&
	       pattern_find(&fence, text, closing->end, closing);
}

struct slice frontmatter_header_text(struct slice text)
{
	struct match closing;

	return slice_cut(text, 0, find_closing(text, &closing) ? closing.end : 0);
}

struct frontmatter *frontmatter_parse(GBytes *saved, GError **err)
{
	g_autoptr(Frontmatter) file = g_new0(struct frontmatter, 1);
	struct match closing;

	if (!(file->plain = text_to_plain(saved, &file->form, err)))
		return NULL;
	file->text = slice_of_bytes(file->plain);
	file->has_header = find_closing(file->text, &closing);
	file->body = slice_cut(file->text, file->has_header ? closing.end : 0, file->text.len);

	/* To YAML the opening line starts a document, so it can stay and keep the offsets true. */
	g_autoptr(GBytes) header =
		file->has_header ? g_bytes_new_from_bytes(file->plain, 0, closing.start) : NULL;
	if (!(file->header = yml_parse(header, err)))
		return NULL;
	if (!yml_is_null(file->header->root) && !yml_is(file->header->root, YML_MAPPING)) {
		error_at(err, (struct position){ 2, 1 },
			 "the header is not a list of 'key: value'");
		return NULL;
	}
	return g_steal_pointer(&file);
}

void frontmatter_free(struct frontmatter *file)
{
	g_clear_pointer(&file->header, yml_free);
	g_clear_pointer(&file->plain, g_bytes_unref);
	g_free(file);
}

GBytes *frontmatter_emit(const cJSON *fields, struct slice body)
{
	GString *out = g_string_new(FENCE);

	if (fields->child)
		yml_emit_members(out, fields, (struct yml_place){ .dash_indent = 2 });
	g_string_append(out, FENCE);
	string_add(out, body);
	if (out->str[out->len - 1] != '\n')
		g_string_append_c(out, '\n');
	return g_string_free_to_bytes(out);
}

GBytes *frontmatter_join(const struct frontmatter *file, GBytes *header, const char *body)
{
	size_t body_start = file->text.len - file->body.len;
	size_t fence_start = text_line_start(file->text, body_start - 1);
	g_autoptr(GString) plain = g_string_new(NULL);

	string_add(plain, slice_of_bytes(header));
	string_add(plain, slice_cut(file->text, fence_start, body_start));
	string_add(plain, body ? slice_of(body) : file->body);
	return text_restore(slice_of_string(plain), file->form);
}

void frontmatter_edit_fields(struct yml_edit *edit, const struct yml_node *mapping,
			     const cJSON *fields)
{
	const cJSON *field;

	cJSON_ArrayForEach(field, fields) {
		const struct yml_node *old = yml_get(mapping, field->string);
		if (!cJSON_IsNull(field))
			yml_edit_set(edit, mapping, field->string, cJSON_Duplicate(field, true));
		else if (old)
			yml_edit_remove(edit, old);
	}
}

GBytes *frontmatter_update(const struct frontmatter *file, const cJSON *fields, const char *body,
			   GError **err)
{
	if (!file->has_header) {
		g_autoptr(GBytes) plain =
			frontmatter_emit(fields, body ? slice_of(body) : file->body);
		return text_restore(slice_of_bytes(plain), file->form);
	}
	g_autoptr(YmlEdit) edit = yml_edit_new(file->header);
	frontmatter_edit_fields(edit, file->header->root, fields);
	g_autoptr(GBytes) header = yml_edit_finish(edit, err);
	return header ? frontmatter_join(file, header, body) : NULL;
}
