#include "merge/record-index.h"

#include "base/pattern.h"
#include "memory/mention.h"
#include "merge/prose.h"
#include "renumber/respell.h"

/* Stands for a run in what is merged by lines. No UTF-8 has it. */
#define RUN_MARK "\xff\n"

struct row {
	struct slice line, slug;
	long number;
	guint run;
	bool has_namesake; /* another record has its slug too */
};

typedef struct record_index {
	GBytes *plain;
	struct text_form form;
	GString *frame;  /* the text without the rows */
	GPtrArray *runs; /* each an array of struct row */
} RecordIndex;

static void index_release(struct record_index *index)
{
	g_bytes_unref(index->plain);
	g_string_free(index->frame, TRUE);
	g_ptr_array_unref(index->runs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RecordIndex, index_release)

/* It opens with the record: its number, or a link to it. */
static bool read_row(const struct kind *kind, struct slice line, struct row *row)
{
	static struct pattern opening = {
		.source = "^ *(?:\\|[^|]*|(?:[-*+]|\\d+\\.) +(?:\\S*\\[.*?\\)|\\S+(?: \\S+)?))"
	};
	struct mention_scan scan = { .text = line, .record = kind };
	const struct mention *mention = NULL;
	struct match match;

	if (pattern_find(&opening, line, 0, &match))
		while ((mention = mention_next(&scan)) && mention->kind != kind)
			;
	if (mention)
		*row = (struct row){ line, mention->slug, mention->first, 0, false };
	return mention && (mention->start < match.end || (mention->slug.len && *line.ptr == '|'));
}

static struct record_index index_read(const struct kind *kind, GBytes *saved)
{
	struct record_index index = { .frame = g_string_new(NULL),
				      .runs = g_ptr_array_new_with_free_func(
					      (GDestroyNotify)g_ptr_array_unref) };
	GPtrArray *run = NULL;
	struct row row;

	index.plain = text_to_plain(saved, &index.form, NULL);
	for (struct slice rest = slice_of_bytes(index.plain), line;
	     slice_next_line(&rest, &line);) {
		struct row *last = run ? run->pdata[run->len - 1] : NULL;
		/* What is indented below an item is a part of it. */
		if (last && slice_trim(line).len && text_indent(line) > text_indent(last->line)) {
			last->line.len += line.len;
		} else if (read_row(kind, line, &row)) {
			if (!run) {
				g_ptr_array_add(index.runs,
						run = g_ptr_array_new_with_free_func(g_free));
				g_string_append(index.frame, RUN_MARK);
			}
			row.run = index.runs->len - 1;
			g_ptr_array_add(run, g_memdup2(&row, sizeof(row)));
		} else {
			run = NULL;
			string_add(index.frame, line);
		}
	}
	return index;
}

/* 1 if it ascends, -1 if it descends, and else 0. */
static int direction_of(const GPtrArray *run)
{
	bool up = true, down = true;

	for (guint i = 1; i < run->len; i++) {
		long step = ((const struct row *)run->pdata[i])->number -
			    ((const struct row *)run->pdata[i - 1])->number;
		up &= step >= 0;
		down &= step <= 0;
	}
	return up ? 1 : -down;
}

static int in_direction(const void *left, const void *right, void *direction)
{
	long step = (*(const struct row *const *)left)->number -
		    (*(const struct row *const *)right)->number;

	return *(int *)direction * ((step > 0) - (step < 0));
}

static GBytes *index_write(struct slice frame, const GPtrArray *runs, struct text_form form)
{
	g_autoptr(GString) text = g_string_new(NULL);
	guint next = 0;

	for (struct slice line; slice_next_line(&frame, &line);)
		if (!slice_equal(line, slice_of(RUN_MARK)))
			string_add(text, line);
		else if (next++ < runs->len)
			for_each_ptr(const struct row, row, (GPtrArray *)runs->pdata[next - 1])
				string_add(text, row->line);
		else
			return NULL;
	return next == runs->len ? text_restore(slice_of_string(text), form) : NULL;
}

/* The place of a row that says the same as the one above it; or 0. */
static guint find_repeat(const GPtrArray *run)
{
	for (guint i = 1; i < run->len; i++)
		if (slice_equal(((const struct row *)run->pdata[i])->line,
				((const struct row *)run->pdata[i - 1])->line))
			return i;
	return 0;
}

GBytes *record_index_sort(const struct kind *kind, GBytes *earlier, GBytes *text)
{
	g_auto(RecordIndex) before = index_read(kind, earlier), after = index_read(kind, text);

	for (guint i = 0; before.runs->len == after.runs->len && i < after.runs->len; i++) {
		int direction = direction_of(before.runs->pdata[i]);
		g_ptr_array_sort_with_data(after.runs->pdata[i], in_direction, &direction);
		/* After a squash, a row with no slug is known for a copy only once it has moved. */
		for (guint k; !find_repeat(before.runs->pdata[i]) &&
			      (k = find_repeat(after.runs->pdata[i]));)
			g_ptr_array_remove_index(after.runs->pdata[i], k);
	}
	GBytes *sorted = after.plain
				 ? index_write(slice_of_string(after.frame), after.runs, after.form)
				 : NULL;
	return sorted ? sorted : g_bytes_ref(text);
}

/* The rows of one slug in each version. */
struct slug_rows {
	const struct row *in[SIDES];
	bool are_namesakes;
};

static struct slug_rows *rows_of_slug(GHashTable *by_slug, struct slice slug)
{
	void *key = GSIZE_TO_POINTER(slice_hash(slug));

	if (!g_hash_table_contains(by_slug, key))
		g_hash_table_insert(by_slug, key, g_new0(struct slug_rows, 1));
	return g_hash_table_lookup(by_slug, key);
}

/* Both sides have added one, under different numbers. Only their records can tell. */
static bool are_new_namesakes(const struct row *const in[SIDES],
			      const struct merge_context *context)
{
	return !in[BASE] && in[OURS] && in[THEIRS] && in[OURS]->slug.len &&
	       in[OURS]->number != in[THEIRS]->number && context->are_two_records &&
	       context->are_two_records(in[OURS]->slug, context->data);
}

static void mark_namesakes(const struct record_index *const index[SIDES],
			   const struct merge_context *context)
{
	g_autoptr(GHashTable) by_slug = g_hash_table_new_full(NULL, NULL, NULL, g_free);

	for (enum side side = BASE; side < SIDES; side++)
		for_each_ptr(GPtrArray, run, index[side]->runs)
			for_each_ptr(const struct row, row, run) {
				struct slug_rows *rows = rows_of_slug(by_slug, row->slug);
				bool is_repeated = rows->in[side];
				rows->in[side] = row;
				rows->are_namesakes = rows->are_namesakes || is_repeated ||
						      are_new_namesakes(rows->in, context);
			}
	for (enum side side = BASE; side < SIDES; side++)
		for_each_ptr(GPtrArray, run, index[side]->runs)
			for_each_ptr(struct row, row, run)
				row->has_namesake = rows_of_slug(by_slug, row->slug)->are_namesakes;
}

/* A row with no link is known by its number if the base has that, and else by all that it says. */
static void *key_of(const struct row *row, GHashTable *base)
{
	guint64 key = row->slug.len ? slice_hash(row->slug) : (guint64)row->number;

	if (row->slug.len && row->has_namesake)
		key = hash_combine(key, (guint64)row->number);
	if (!row->slug.len && base && !g_hash_table_contains(base, GSIZE_TO_POINTER(key)))
		key = slice_hash(row->line);
	return GSIZE_TO_POINTER(key);
}

/* NULL if two rows cannot be told apart. */
static GHashTable *rows_by_key(const struct record_index *index, GHashTable *base)
{
	g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);

	for_each_ptr(GPtrArray, run, index->runs)
		for_each_ptr(struct row, row, run)
			if (!g_hash_table_insert(rows, key_of(row, base), row))
				return NULL;
	return g_steal_pointer(&rows);
}

struct row_merge {
	const struct merge_request *request;
	GHashTable *rows[SIDES];
	GPtrArray *runs, *texts;
	bool runs_are_the_same; /* in the base too */
	unsigned conflicts;
};

/* If it has one number here and another there, a squash or an earlier merge has moved it up. */
static long number_after(const struct row *const in[SIDES])
{
	if (!in[OURS] || !in[THEIRS])
		return in[in[OURS] ? OURS : THEIRS]->number;
	if (!in[BASE])
		return MAX(in[OURS]->number, in[THEIRS]->number);
	return in[in[OURS]->number == in[BASE]->number ? THEIRS : OURS]->number;
}

static GBytes *with_number(const struct kind *kind, const struct row *row, long number)
{
	g_autoptr(Renumbering) renumbering = renumbering_new();
	g_autoptr(Splice) splice = splice_new(row->line);
	struct mention_scan scan = { .text = row->line, .record = kind };
	struct respelling respelling = { splice, .text = row->line };

	renumbering_add(renumbering, kind, NULL, row->number, number);
	for (const struct mention *mention;
	     number != row->number && (mention = mention_next(&scan));)
		if (mention->kind == kind && mention->first == row->number)
			respelling_add(&respelling, mention, renumbering);
	respelling_finish(&respelling);
	return splice_apply(splice);
}

static void merge_row(struct row_merge *merge, const struct row *row, enum side side)
{
	const struct row *in[SIDES];
	struct slice text[SIDES];

	for (enum side each = BASE; each < SIDES; each++)
		in[each] = g_hash_table_lookup(merge->rows[each], key_of(row, merge->rows[BASE]));
	bool they_moved_it = in[BASE] && in[THEIRS] && merge->runs_are_the_same &&
			     in[THEIRS]->run != in[BASE]->run;
	if (in[OURS] && in[THEIRS] && (side == THEIRS) != they_moved_it)
		return;
	long number = number_after(in);
	for (enum side each = BASE; each < SIDES; each++) {
		GBytes *line =
			in[each] ? with_number(merge->request->kind, in[each], number) : NULL;
		g_ptr_array_add(merge->texts, line);
		text[each] = slice_of_bytes(line);
	}
	GBytes *merged = prose_merge(text);
	if (!merged) {
		GString *marked = g_string_new(NULL);
		prose_add_conflict(marked, text, merge->request);
		merged = g_string_free_to_bytes(marked);
		merge->conflicts++;
	}
	g_ptr_array_add(merge->texts, merged);
	g_ptr_array_add(merge->runs->pdata[row->run],
			g_memdup2(&(struct row){ .line = slice_of_bytes(merged), .number = number },
				  sizeof(struct row)));
}

GBytes *record_index_merge(const struct merge_request *request, unsigned *conflicts)
{
	g_auto(RecordIndex) base = index_read(request->kind, request->text[BASE]),
			    ours = index_read(request->kind, request->text[OURS]),
			    theirs = index_read(request->kind, request->text[THEIRS]);

	mark_namesakes((const struct record_index *[]){ &base, &ours, &theirs }, &request->context);
	g_autoptr(GHashTable) old = rows_by_key(&base, NULL),
			      our_rows = old ? rows_by_key(&ours, old) : NULL,
			      their_rows = our_rows ? rows_by_key(&theirs, old) : NULL;
	g_autoptr(GPtrArray) runs =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
			     texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	struct row_merge merge = { request, { old, our_rows, their_rows },    runs,
				   texts,   base.runs->len == ours.runs->len, 0 };
	struct slice frames[SIDES] = { slice_of_string(base.frame), slice_of_string(ours.frame),
				       slice_of_string(theirs.frame) };

	if (!their_rows || !base.plain || !ours.plain || !theirs.plain ||
	    ours.runs->len != theirs.runs->len)
		return NULL;
	for (guint i = 0; i < ours.runs->len; i++) {
		int direction = direction_of(ours.runs->pdata[i]);
		g_ptr_array_add(runs, g_ptr_array_new_with_free_func(g_free));
		for (enum side side = OURS; side < SIDES; side++)
			for_each_ptr(const struct row, row,
				     (GPtrArray *)(side == OURS ? ours : theirs).runs->pdata[i])
				merge_row(&merge, row, side);
		g_ptr_array_sort_with_data(runs->pdata[i], in_direction, &direction);
	}
	g_autoptr(GBytes) frame = prose_merge(frames);
	*conflicts = merge.conflicts;
	return frame ? index_write(slice_of_bytes(frame), runs, ours.form) : NULL;
}

static const struct row *newest_row(const struct record_index *index)
{
	const struct row *newest = NULL;

	for_each_ptr(GPtrArray, run, index->runs)
		for_each_ptr(const struct row, row, run)
			if (!newest || row->number > newest->number)
				newest = row;
	return newest;
}

char *record_index_newest(const struct kind *kind, GBytes *text, long *number)
{
	g_auto(RecordIndex) index = index_read(kind, text);
	const struct row *row = newest_row(&index);

	*number = row ? row->number : NO_NUMBER;
	return row ? slice_dup(slice_cut(row->line, 0, text_line_end(row->line, 0))) : NULL;
}

GBytes *record_index_add(const struct kind *kind, GBytes *text, const char *line)
{
	g_auto(RecordIndex) index = index_read(kind, text);
	GPtrArray *run = index.runs->pdata[newest_row(&index)->run];

	g_ptr_array_insert(run, direction_of(run) < 0 ? 0 : -1,
			   g_memdup2(&(struct row){ .line = slice_of(line) }, sizeof(struct row)));
	return index_write(slice_of_string(index.frame), index.runs, index.form);
}
