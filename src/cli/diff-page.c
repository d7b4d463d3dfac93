#include "cli/diff-page.h"

#include "cli/page-value.h"
#include "history/diff.h"

#define MARGIN 2
#define NAME_COLUMN 14
#define CONTEXT_WORDS 6

static const enum ink happening_inks[] = { INK_GREEN, INK_YELLOW, INK_CYAN, INK_DIM,
					   INK_GREEN, INK_DIM,    INK_RED };

static void render_side(struct page *page, enum ink ink, const char *sign, const cJSON *value)
{
	if (!value)
		return;
	page_wrap(page, ink, NAME_COLUMN + MARGIN, sign);
	page_value(page, ink, NAME_COLUMN + 2 * MARGIN, value);
}

static GArray *words_of(const char *text)
{
	GArray *words = g_array_new(FALSE, FALSE, sizeof(struct slice));

	for (struct slice rest = slice_of(text), word; slice_next_word(&rest, &word);)
		g_array_append_val(words, word);
	return words;
}

#define word_at(words, index) g_array_index(words, struct slice, index)

/* Without that many words at its start and its end. */
static cJSON *excerpt(const GArray *words, guint head, guint tail)
{
	const char *start = word_at(words, head).ptr;
	struct slice last = word_at(words, words->len - 1 - tail);
	g_autofree char *text =
		g_strdup_printf("%s%.*s%s", head ? "… " : "", (int)(last.ptr + last.len - start),
				start, tail ? " …" : "");

	return cJSON_CreateString(text);
}

/* A small edit to a long text is shown with a few words round it. */
static void render_change(struct page *page, const struct field_change *change)
{
	g_autoptr(GArray) old = words_of(cJSON_GetStringValue(change->before));
	g_autoptr(GArray) new = words_of(cJSON_GetStringValue(change->after));
	guint head = 0, tail = 0, shorter = MIN(old->len, new->len);

	while (head < shorter && slice_equal(word_at(old, head), word_at(new, head)))
		head++;
	while (head + tail < shorter &&
	       slice_equal(word_at(old, old->len - 1 - tail), word_at(new, new->len - 1 - tail)))
		tail++;
	head -= MIN(head, CONTEXT_WORDS);
	tail -= MIN(tail, CONTEXT_WORDS);
	g_autoptr(cJSON) before = head || tail ? excerpt(old, head, tail) : NULL;
	g_autoptr(cJSON) after = head || tail ? excerpt(new, head, tail) : NULL;

	page_wrap(page, INK_DIM, NAME_COLUMN, change->name);
	page_end_line(page);
	render_side(page, INK_RED, "-", before ? before : change->before);
	render_side(page, INK_GREEN, "+", after ? after : change->after);
}

static void render_difference(struct page *page, const struct difference *difference)
{
	g_autofree char *cite =
		stored_log_cite_as(difference->kind, difference->number, difference->id);

	page_pad(page, MARGIN);
	page_add(page, happening_inks[difference->what], "%s", happening_names[difference->what]);
	page_pad(page, NAME_COLUMN);
	if (difference->former_number != NO_NUMBER) {
		g_autofree char *former = kind_cite(difference->kind, difference->former_number);
		page_add(page, INK_BOLD, "%s → %s", former,
			 *cite ? strrchr(cite, difference->kind->label ? ' ' : '-') + 1 : "none");
	} else {
		page_add(page, INK_BOLD, "%s", cite);
	}
	if (page->column > NAME_COLUMN)
		page_add(page, INK_DIM, " · ");
	page_add(page, INK_PLAIN, "%s",
		 difference->title          ? difference->title
		 : difference->changes->len ? "in the file"
					    : "the file");
	page_end_line(page);
	for_each_ptr(const struct field_change, change, difference->changes)
		render_change(page, change);
}

void differences_render(const GPtrArray *differences, struct page *page)
{
	const char *path = NULL;

	for_each_ptr(const struct difference, difference, differences) {
		if (g_strcmp0(path, difference->path))
			page_section(page, path = difference->path);
		render_difference(page, difference);
	}
}

static cJSON *difference_to_json(const struct difference *difference)
{
	cJSON *json = cJSON_CreateObject();

	cJSON_AddStringToObject(json, "change", happening_names[difference->what]);
	cJSON_AddStringToObject(json, "artifact", difference->kind->name);
	cJSON_AddStringToObject(json, "path", difference->path);
	if (difference->number != NO_NUMBER)
		cJSON_AddNumberToObject(json, "number", (double)difference->number);
	if (difference->former_number != NO_NUMBER)
		cJSON_AddNumberToObject(json, "former_number", (double)difference->former_number);
	json_add_optional(json, "id", difference->id);
	json_add_optional(json, "title", difference->title);
	json_add_copy(json, "entry", difference->added);
	cJSON *fields = cJSON_AddArrayToObject(json, "fields");
	for_each_ptr(const struct field_change, change, difference->changes) {
		cJSON *field = cJSON_CreateObject();
		cJSON_AddStringToObject(field, "field", change->name);
		json_add_copy(field, "before", change->before);
		json_add_copy(field, "after", change->after);
		cJSON_AddItemToArray(fields, field);
	}
	return json;
}

cJSON *differences_to_json(const GPtrArray *differences)
{
	cJSON *json = cJSON_CreateObject();
	cJSON *changes = cJSON_AddArrayToObject(json, "changes");

	for_each_ptr(const struct difference, difference, differences)
		cJSON_AddItemToArray(changes, difference_to_json(difference));
	return json;
}
