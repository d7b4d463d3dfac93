#include "features/learn/index.h"

#include "base/day.h"
#include "base/pattern.h"
#include "format/markdown/table.h"

enum { ID, TOPIC, APPLIES_TO, CONFIDENCE, CREATED, COLUMNS };

static const char *const headings[] = {
	"ID", "Topic", "Applies-To", "Confidence", "Created", NULL
};

typedef struct index {
	struct text_form form;
	GString *above, *below;
	GHashTable *rows; /* id -> COLUMNS cells */
} Index;

static void index_free(struct index *index)
{
	g_string_free(index->above, true);
	g_string_free(index->below, true);
	g_hash_table_unref(index->rows);
	g_free(index);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Index, index_free)

static void put_row(struct index *index, const char *const *cells)
{
	GStrv row = g_new0(char *, COLUMNS + 1);

	for (size_t i = 0; i < COLUMNS; i++)
		row[i] = g_strdup(*cells ? *cells++ : "");
	g_hash_table_replace(index->rows, row[ID], row);
}

static bool opens_index(GStrv cells)
{
	return cells && cells[ID] && cells[TOPIC] && !g_ascii_strcasecmp(cells[ID], headings[ID]) &&
	       !g_ascii_strcasecmp(cells[TOPIC], headings[TOPIC]);
}

/* Outside a conflict, a row of equals signs underlines a heading. */
static bool is_marker(struct slice line, bool *in_conflict)
{
	static struct pattern marker = { .source = "^(?:[<>|]{7,}(?: .*)?|={7,})\\s*$" };

	if (!pattern_matches(&marker, line) || (*line.ptr == '=' && !*in_conflict))
		return false;
	*in_conflict = *line.ptr != '>';
	return true;
}

/* Any other table is prose. Conflict markers go, so that the index can be rebuilt over them. */
static void read_lines(struct index *index, struct slice rest)
{
	GString *prose = index->above;
	bool in_conflict = false, in_table = false;

	for (struct slice line; slice_next_line(&rest, &line);) {
		if (is_marker(line, &in_conflict))
			continue;
		g_auto(GStrv) cells = table_cells(line);
		if (opens_index(cells)) {
			in_table = true;
			prose = index->below;
		} else if (!cells || !in_table) {
			in_table &= in_conflict;
			string_add(prose, line);
		} else if (*cells && !table_is_rule(line)) {
			put_row(index, (const char *const *)cells);
		}
	}
}

/* Takes any bytes. */
static struct index *index_parse(GBytes *saved)
{
	struct index *index = g_new0(struct index, 1);
	g_autoptr(GBytes) plain = text_to_plain(saved, &index->form, NULL);
	struct slice text = slice_of_bytes(plain ? plain : saved);

	index->above = g_string_new(slice_trim(text).len ? "" : "# Learnings Index\n\n");
	index->below = g_string_new(NULL);
	index->rows =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_strfreev);
	read_lines(index, text);
	return index;
}

static int newest_first(const void *a, const void *b)
{
	char *const *first = a, *const *second = b;
	int order = strcmp(second[CREATED], first[CREATED]);

	return order ? order : strcmp(first[ID], second[ID]);
}

static GBytes *index_emit(const struct index *index)
{
	g_autoptr(GList) rows = g_list_sort(g_hash_table_get_values(index->rows), newest_first);
	g_autoptr(GString) text = g_string_new(index->above->str);

	table_add_headings(text, headings);
	for (const GList *row = rows; row; row = row->next)
		table_add_row(text, row->data);
	g_string_append(text, index->below->str);
	return text_restore(slice_of_string(text), index->form);
}

static void list_learnings(struct index *index, const GPtrArray *learnings)
{
	g_hash_table_remove_all(index->rows);
	for_each_ptr(struct learning, learning, learnings) {
		if (learning_admit(learning))
			put_row(index, ARGS(learning->id, learning->topic, learning->applies_to,
					    confidence_names[learning->stated],
					    day_format(learning->created).text));
	}
}

GBytes *learning_index_build(GBytes *old, const GPtrArray *learnings)
{
	g_autoptr(Index) index = index_parse(old);

	list_learnings(index, learnings);
	return index_emit(index);
}

bool learning_index_is_current(GBytes *text, const GPtrArray *learnings)
{
	g_autoptr(Index) index = index_parse(text);
	g_autoptr(GBytes) as_it_is = index_emit(index);

	list_learnings(index, learnings);
	g_autoptr(GBytes) as_it_should_be = index_emit(index);
	return bytes_equal(as_it_is, as_it_should_be);
}

static void merge_row(struct index *ours, char *const *base, char *const *theirs)
{
	char *const *own = g_hash_table_lookup(ours->rows, theirs[ID]);
	const char *cells[COLUMNS + 1] = { 0 };

	if (base && !own)
		return;
	for (size_t i = 0; i < COLUMNS; i++)
		cells[i] = !own || (base && !strcmp(own[i], base[i])) ? theirs[i] : own[i];
	put_row(ours, cells);
}

/* If both sides changed it, the lines that theirs added follow ours. */
static void merge_prose(const GString *base, GString *ours, const GString *theirs)
{
	struct slice rest = slice_of_string(theirs);

	if (g_string_equal(base, ours)) {
		g_string_assign(ours, theirs->str);
		return;
	}
	for (struct slice line; slice_next_line(&rest, &line);)
		if (!memmem(base->str, base->len, line.ptr, line.len) &&
		    !memmem(ours->str, ours->len, line.ptr, line.len))
			string_add(ours, line);
}

GBytes *learning_index_merge(GBytes *const text[SIDES])
{
	g_autoptr(Index) base = index_parse(text[BASE]);
	g_autoptr(Index) ours = index_parse(text[OURS]);
	g_autoptr(Index) theirs = index_parse(text[THEIRS]);
	GHashTableIter rows;
	void *id, *row;

	for (g_hash_table_iter_init(&rows, theirs->rows); g_hash_table_iter_next(&rows, &id, &row);)
		merge_row(ours, g_hash_table_lookup(base->rows, id), row);
	for (g_hash_table_iter_init(&rows, base->rows); g_hash_table_iter_next(&rows, &id, NULL);)
		if (!g_hash_table_contains(theirs->rows, id))
			g_hash_table_remove(ours->rows, id);
	merge_prose(base->above, ours->above, theirs->above);
	merge_prose(base->below, ours->below, theirs->below);
	return index_emit(ours);
}
