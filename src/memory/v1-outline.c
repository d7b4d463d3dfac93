#include "memory/v1-outline.h"

#include "base/pattern.h"
#include "memory/schema.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define BULLET "(?:[-*+]|\xe2\x96\xb8)[ \\t]+"

/* A Markdown parser sees no heading behind a glyph, or with no-break spaces in it. */
static GBytes *with_plain_headings(struct slice text)
{
	static struct pattern opening = { .source = "^(?:\\xe2[\\x80-\\xbf]{2}(?: |" NO_BREAK_SPACE
						    ")*)?(?=#{1,6}(?: |" NO_BREAK_SPACE "))" };
	g_autoptr(GString) lines = g_string_new_len(text.ptr, (gssize)text.len);
	GString *out = g_string_sized_new(text.len);
	struct match match;

	for (size_t i = 0; i < lines->len; i++)
		if (lines->str[i] == '\r')
			lines->str[i] = lines->str[i + 1] == '\n' ? ' ' : '\n';
	text = slice_of_string(lines);
	for (struct slice line; slice_next_line(&text, &line);) {
		if (!pattern_find(&opening, line, 0, &match)) {
			string_add(out, line);
			continue;
		}
		g_autoptr(GString) heading =
			g_string_new_len(line.ptr + match.end, (gssize)(line.len - match.end));
		g_string_replace(heading, NO_BREAK_SPACE, " ", 0);
		string_add(out, slice_of_string(heading));
	}
	return g_string_free_to_bytes(out);
}

static void find_sections(struct outline *outline)
{
	const struct md_doc *doc = outline->doc;
	struct section *last = outline->sections = g_new0(struct section, doc->count + 2);

	*last = (struct section){ .line = 1, .heading = slice_of(""), .body = doc->text };
	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count;
	     block++) {
		if (block->kind != MD_HEADING)
			continue;
		last->body.len = (size_t)(doc->text.ptr + block->start - last->body.ptr);
		*++last =
			(struct section){ .level = block->level,
					  .line = block->line,
					  .heading = block->content,
					  .body = slice_cut(doc->text, block->end, doc->text.len) };
	}
	outline->end = last + 1;
	for (struct section *section = outline->end; section-- > outline->sections;) {
		const struct section *next = section + 1;
		while (next < outline->end && next->level > section->level)
			next = next->next;
		section->next = next;
		section->whole = section->body;
		section->whole.len =
			(size_t)(next[-1].body.ptr + next[-1].body.len - section->body.ptr);
	}
}

struct outline *outline_parse(GBytes *markdown, GPtrArray *doubts, GError **err)
{
	struct text_form form;
	g_autoptr(GBytes) plain = text_to_plain(markdown, &form, err);
	g_autoptr(GBytes) tidy = plain ? with_plain_headings(slice_of_bytes(plain)) : NULL;
	struct md_doc *doc = tidy ? md_parse(tidy, err) : NULL;

	if (!doc)
		return NULL;
	struct outline *outline = g_new(struct outline, 1);
	*outline = (struct outline){ .doc = doc, .doubts = doubts };
	find_sections(outline);
	return outline;
}

void outline_free(struct outline *outline)
{
	md_free(outline->doc);
	g_free(outline->sections);
	g_free(outline);
}

void outline_doubt(const struct outline *outline, const struct section *where, const char *format,
		   ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *doubt = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	if (outline->doubts)
		g_ptr_array_add(outline->doubts, g_strdup_printf("%u: %s", where->line, doubt));
}

char *v1_key(struct slice label)
{
	GString *key = g_string_new(NULL);
	bool gap = false;

	for (const char *at = label.ptr; at < label.ptr + label.len; at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);
		if (g_unichar_isalnum(character)) {
			g_string_append(key, gap && key->len ? "_" : "");
			g_string_append_unichar(key, g_unichar_tolower(character));
		}
		gap = !g_unichar_isalnum(character);
	}
	if (!key->len)
		string_add(key, label);
	return g_string_free(key, FALSE);
}

/* Whether `line` is code or a fence. `*open` carries the state from line to line. */
static bool is_fenced(struct slice line, bool *open)
{
	static struct pattern fence = { .source = "^\\s*(?:```[^`]*$|~~~)" };
	bool is_fence = pattern_matches(&fence, line);

	*open ^= is_fence;
	return *open || is_fence;
}

cJSON *v1_prose(struct slice text)
{
	static struct pattern own_line = {
		.source = "^\\s*(?:" BULLET "|\\d+[.)] |[|>]|#+ |<!--|\\*\\*[^*]+\\*\\*:|$)"
	};
	static struct pattern closed_line = { .source = "^\\s*(?:\\||#+ |$)" };
	g_autoptr(GString) out = g_string_new(NULL);
	bool fenced = false, joinable = false;

	text = slice_trim(text);
	for (struct slice line; slice_next_line(&text, &line);) {
		bool code = is_fenced(line, &fenced);
		bool joins = joinable && !code && !pattern_matches(&own_line, line);
		struct slice words = slice_trim(line);
		g_string_append(out, joins ? " " : out->len ? "\n" : "");
		if (words.len)
			string_add(out,
				   joins ? words
					 : slice_cut(line, 0,
						     (size_t)(words.ptr - line.ptr) + words.len));
		joinable = !code && !pattern_matches(&closed_line, line) &&
			   !slice_ends_with(words, "-->");
	}
	return cJSON_CreateString(out->str);
}

void v1_put(cJSON *object, const char *key, cJSON *value)
{
	g_autofree char *unused = g_strdup(key);

	for (unsigned count = 2; json_member(object, unused); count++) {
		g_free(unused);
		unused = g_strdup_printf("%s_%u", key, count);
	}
	cJSON_AddItemToObject(object, unused, value);
}

void v1_put_prose(cJSON *object, const char *key, struct slice text)
{
	if (slice_trim(text).len)
		v1_put(object, key, v1_prose(text));
}

void v1_put_section(cJSON *object, const struct section *section)
{
	g_autofree char *key = v1_key(section->heading);

	v1_put(object, key, v1_prose(section->whole));
}

static void put_field(cJSON *object, struct slice label, const char *start, const char *end)
{
	static struct pattern rule = { .source = "\\n(?:---+|\\*\\*\\*+)\\s*\\z" };
	struct slice value = { start, (size_t)(end - start) };
	g_autofree char *key = v1_key(label);
	struct match match;

	struct slice words = slice_trim(value);
	if ((slice_ends_with(words, "---") || slice_ends_with(words, "***")) &&
	    pattern_find(&rule, value, 0, &match))
		value.len = match.start;
	if (label.len)
		v1_put(object, key, v1_prose(value));
	else
		v1_put_prose(object, "notes", value);
}

void v1_put_fields(cJSON *object, struct slice text, bool bulleted)
{
	static struct pattern opening = {
		.source = "^ {0,3}(" BULLET
			  ")?\\*\\*([^*\\n]{1,80}?)(?::\\*\\*|\\*\\*:|\\*\\*(?= \\([^\\n]*\\):))"
	};
	struct slice label = slice_of("");
	const char *start = text.ptr;
	bool fenced = false;
	struct match match;

	for (struct slice line; slice_next_line(&text, &line);) {
		if (is_fenced(line, &fenced) || !pattern_find(&opening, line, 0, &match) ||
		    (match.group[1].ptr && !bulleted))
			continue;
		put_field(object, label, start, line.ptr);
		label = match.group[2];
		start = line.ptr + match.end;
	}
	put_field(object, label, start, text.ptr);
}

static void add_item(cJSON *items, const char *start, const char *end)
{
	struct slice text = slice_trim((struct slice){ start, (size_t)(end - start) });

	if (text.len)
		cJSON_AddItemToArray(items, v1_prose(text));
}

cJSON *v1_items(struct slice text)
{
	static struct pattern bullet = { .source = "^ ?(?:" BULLET "|\\d+[.)] +)" };
	cJSON *items = cJSON_CreateArray();
	const char *start = text.ptr;
	bool fenced = false, after_blank = false;

	for (struct slice line; slice_next_line(&text, &line);
	     after_blank = !slice_trim(line).len) {
		struct match match = { 0 };
		if (is_fenced(line, &fenced) || !(pattern_find(&bullet, line, 0, &match) ||
						  (after_blank && !g_ascii_isspace(*line.ptr))))
			continue;
		add_item(items, start, line.ptr);
		start = line.ptr + match.end;
	}
	add_item(items, start, text.ptr);
	return items;
}

static GPtrArray *cells_of(struct slice row)
{
	static struct pattern cell = { .source = "\\G\\|((?:\\\\.|[^|])*+)" };
	GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);

	for (struct match match = { 0 };
	     pattern_find(&cell, row, match.end, &match) && match.start + 1 < row.len;)
		g_ptr_array_add(cells, slice_dup(slice_trim(match.group[1])));
	return cells;
}

cJSON *v1_table(struct slice text, GString *rest)
{
	static struct pattern ruler = { .source = "^[-|: ]+$" };
	g_autoptr(GPtrArray) header = NULL;
	cJSON *rows = cJSON_CreateArray();

	for (struct slice line; slice_next_line(&text, &line);) {
		struct slice trimmed = slice_trim(line);
		if (!slice_starts_with(trimmed, "|")) {
			string_add(rest, line);
		} else if (!header) {
			header = cells_of(trimmed);
		} else if (!pattern_matches(&ruler, trimmed)) {
			g_autoptr(GPtrArray) cells = cells_of(trimmed);
			cJSON *row = cJSON_CreateObject();
			for (guint i = 0; i < cells->len; i++) {
				g_autofree char *key = v1_key(
					slice_of(i < header->len ? header->pdata[i] : "notes"));
				v1_put_prose(row, key, slice_of(cells->pdata[i]));
			}
			cJSON_AddItemToArray(rows, row);
		}
	}
	return rows;
}

void v1_reshape(cJSON *object, const char *key, const char *name, v1_shape_fn *shape)
{
	cJSON *field = json_member(object, key);

	if (!cJSON_IsString(field))
		return;
	cJSON *shaped = shape ? shape(slice_of(field->valuestring)) : NULL;
	if (!shaped)
		shaped = cJSON_CreateString(field->valuestring);
	g_free(shaped->string);
	shaped->string = g_strdup(name && !json_member(object, name) ? name : key);
	cJSON_ReplaceItemViaPointer(object, field, shaped);
}

void v1_reduce_to_word(cJSON *object, const char *key, const char *const *values)
{
	static struct pattern opening = {
		.source = "(?i)^[^a-z]*(in[-_ ]progress|[a-z]+)[*`]*+(?![-/\\w])\\.?\\s*(\\S)?"
	};
	cJSON *field = json_member(object, key);
	struct match match;

	if (!cJSON_IsString(field) ||
	    !pattern_find(&opening, slice_of(field->valuestring), 0, &match))
		return;
	g_autofree char *word = slice_dup(match.group[1]);
	g_autofree char *note = g_strconcat(key, "_note", NULL);
	while (*values && !schema_word_is(word, *values))
		values++;
	if (!*values)
		return;
	if (match.group[2].ptr)
		v1_put(object, note, cJSON_CreateString(field->valuestring));
	cJSON_SetValuestring(field, *values);
}
