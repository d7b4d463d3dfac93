#include "renumber/map.h"

#include "base/pattern.h"
#include "memory/fingerprint.h"

/* A longer range is not a list of entries. */
#define RANGE_LIMIT 10000

struct table {
	const struct artifact *artifact;
	char *path;
	GHashTable *numbers;
	size_t moved;
};

struct translation {
	GPtrArray *tables;
};

static void table_free(void *data)
{
	struct table *table = data;

	g_free(table->path);
	g_hash_table_unref(table->numbers);
	g_free(table);
}

struct translation *translation_new(void)
{
	struct translation *translation = g_new(struct translation, 1);

	translation->tables = g_ptr_array_new_with_free_func(table_free);
	return translation;
}

void translation_free(struct translation *translation)
{
	if (!translation)
		return;
	g_ptr_array_unref(translation->tables);
	g_free(translation);
}

static struct table *table_for(struct translation *translation, const struct artifact *artifact,
			       const char *path)
{
	for_each_ptr(struct table, table, translation->tables)
		if (table->artifact == artifact && !g_strcmp0(table->path, path))
			return table;
	struct table *table = g_new(struct table, 1);
	*table = (struct table){ artifact, g_strdup(path), g_hash_table_new(NULL, NULL), 0 };
	g_ptr_array_add(translation->tables, table);
	return table;
}

void translation_add(struct translation *translation, const struct artifact *artifact,
		     const char *path, long from, long to)
{
	struct table *table = table_for(translation, artifact, path);
	void *known;

	if (g_hash_table_lookup_extended(table->numbers, GINT_TO_POINTER(from), NULL, &known)) {
		if (to != from || GPOINTER_TO_INT(known) == from)
			return;
		table->moved--;
	}
	table->moved += to != from;
	g_hash_table_insert(table->numbers, GINT_TO_POINTER(from), GINT_TO_POINTER(to));
}

void translation_complete(struct translation *translation, const struct translation *other)
{
	GHashTableIter iterator;
	void *from, *to;

	for_each_ptr(const struct table, more, other->tables) {
		const struct table *known = table_for(translation, more->artifact, more->path);
		for (g_hash_table_iter_init(&iterator, more->numbers);
		     more->moved && g_hash_table_iter_next(&iterator, &from, &to);)
			if (from != to && !g_hash_table_contains(known->numbers, from))
				translation_add(translation, more->artifact, more->path,
						GPOINTER_TO_INT(from), GPOINTER_TO_INT(to));
	}
}

bool translation_moves_anything(const struct translation *translation)
{
	for_each_ptr(const struct table, table, translation->tables)
		if (table->moved)
			return true;
	return false;
}

static bool reaches(const struct table *table, const char *path)
{
	if (!table->path || table->artifact->reach == REACH_PROJECT)
		return true;
	if (table->artifact->reach == REACH_FILE)
		return !g_strcmp0(table->path, path);
	return path &&
	       !strncmp(table->path, path, (size_t)(strrchr(table->path, '/') - table->path) + 1);
}

long translation_apply(const struct translation *translation, const struct artifact *artifact,
		       const char *path, long number)
{
	void *to;

	for (guint i = 0; translation && i < translation->tables->len; i++) {
		const struct table *table = translation->tables->pdata[i];
		if (table->artifact == artifact && reaches(table, path) &&
		    g_hash_table_lookup_extended(table->numbers, GINT_TO_POINTER(number), NULL,
						 &to))
			return GPOINTER_TO_INT(to);
	}
	return number;
}

bool translation_affects(const struct translation *translation, const struct reference *mention,
			 const char *path)
{
	if (mention->last - mention->first > RANGE_LIMIT)
		return false;
	for (long number = mention->first; number <= mention->last; number++)
		if (translation_apply(translation, mention->artifact, path, number) != number)
			return true;
	return false;
}

/* Leading zeros say how wide a number is to be. */
static void add_number(GString *out, struct slice old_digits, long number)
{
	g_string_append_printf(out, "%0*ld", *old_digits.ptr == '0' ? (int)old_digits.len : 0,
			       number);
}

static void replace_digits(struct splice *splice, struct slice text, struct slice digits,
			   long number)
{
	g_autoptr(GString) spelled = g_string_new(NULL);
	size_t start = (size_t)(digits.ptr - text.ptr);

	add_number(spelled, digits, number);
	splice_replace(splice, start, start + digits.len, slice_of_string(spelled));
}

/* A range whose entries have drifted apart becomes several: "10-11 and 14". */
static void respell(struct splice *splice, struct slice text, const struct reference *mention,
		    const struct translation *translation, const char *path)
{
	const struct artifact *artifact = mention->artifact;
	struct slice digits = slice_cut(text, mention->start, mention->first_end);
	g_autoptr(GString) spelled = g_string_new(NULL);

	for (long number = mention->first; number <= mention->last; number++) {
		long first = translation_apply(translation, artifact, path, number), last = first;
		while (number < mention->last &&
		       translation_apply(translation, artifact, path, number + 1) == last + 1) {
			number++;
			last++;
		}
		if (spelled->len)
			g_string_append_printf(spelled, " and %s",
					       mention->abbreviated ? artifact->abbreviation : "");
		add_number(spelled, digits, first);
		if (last > first) {
			string_add(spelled,
				   slice_cut(text, mention->first_end, mention->last_start));
			add_number(spelled, digits, last);
		}
	}
	splice_replace(splice, mention->start, mention->end, slice_of_string(spelled));
}

static guint64 line_key(struct slice line)
{
	return slice_hash(slice_trim(line));
}

static GHashTable *lines_of(struct slice text)
{
	GHashTable *lines = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);

	for (struct slice line; slice_next_line(&text, &line);) {
		guint64 key = line_key(line);
		g_hash_table_add(lines, g_memdup2(&key, sizeof(key)));
	}
	return lines;
}

void translate_mentions(struct splice *splice, struct slice text, const struct rewriting *how)
{
	struct reference_scan scan = { .text = text };
	g_autoptr(GHashTable) old_lines = NULL;
	size_t line_end = 0;
	bool line_is_old = false;

	if (!translation_moves_anything(how->translation))
		return;
	for (const struct reference *mention; (mention = reference_next(&scan));) {
		if (mention->artifact == how->except ||
		    !translation_affects(how->translation, mention, how->path))
			continue;
		if (!old_lines)
			old_lines = lines_of(how->base);
		if (mention->start >= line_end) {
			line_end = text_line_end(text, mention->start);
			guint64 key = line_key(
				slice_cut(text, text_line_start(text, mention->start), line_end));
			line_is_old = g_hash_table_contains(old_lines, &key);
		}
		if (!line_is_old || translation_affects(how->base_translation, mention, how->path))
			respell(splice, text, mention, how->translation, how->path);
	}
}

void translate_own_number(struct splice *splice, const struct entry *entry, long number)
{
	for (size_t i = 0; i < G_N_ELEMENTS(entry->digits); i++)
		if (entry->digits[i].len && number != NO_NUMBER && number != entry->number)
			replace_digits(splice, entry->log->text, entry->digits[i], number);
}

static void translate_link(struct splice *splice, const struct log *log,
			   const struct yml_node *link, const struct rewriting *how)
{
	static struct pattern numbers = { .source = "^[\\d\\s,]+\\z" },
			      digits = { .source = "(?<![\\w&])\\d+" };
	struct slice spelled = slice_cut(log->text, link->start, link->end);
	struct match match = { 0 };

	if (link->alias_of || !pattern_matches(&numbers, slice_of(yml_string(link))))
		return;
	while (pattern_find(&digits, spelled, match.end, &match))
		replace_digits(splice, log->text, match.group[0],
			       translation_apply(how->translation, log->artifact, how->path,
						 slice_number(match.group[0])));
}

void translate_links(struct splice *splice, const struct log *log, const struct rewriting *how)
{
	for (size_t i = 0; log->artifact->links_key &&
			   translation_moves_anything(how->translation) && i < log->count;
	     i++) {
		const struct yml_node *links =
			yml_get(log->entries[i].node, log->artifact->links_key);
		if (yml_is(links, YML_SCALAR))
			translate_link(splice, log, links, how);
		for (size_t k = 0; k < yml_count(links); k++)
			translate_link(splice, log, yml_at(links, k), how);
	}
}

/* A hash of the mentions that `translation` would change, in any order. */
static guint64 affected_mentions(struct slice text, const struct translation *translation)
{
	struct reference_scan scan = { .text = text };
	guint64 hash = 0;

	for (const struct reference *mention; (mention = reference_next(&scan));)
		if (translation_affects(translation, mention, NULL))
			hash += hash_combine(mention->artifact->id + 1U, (guint64)mention->first);
	return hash;
}

GBytes *translate_like(struct slice base, struct slice renumbered, struct slice edited,
		       struct slice spelled)
{
	g_autoptr(Translation) translation = translation_new();
	struct reference_scan before = { .text = base }, after = { .text = renumbered };
	const struct reference *old, *new;

	if (text_shape(base) != text_shape(renumbered))
		return NULL;
	while ((old = reference_next(&before)) && (new = reference_next(&after))) {
		translation_add(translation, old->artifact, NULL, old->first, new->first);
		/* A merge moves all mentions of one number alike. */
		if (new->last - new->first != old->last - old->first ||
		    translation_apply(translation, old->artifact, NULL, old->first) != new->first ||
		    old->last - old->first > RANGE_LIMIT)
			return NULL;
		for (long step = 1; step <= old->last - old->first; step++)
			translation_add(translation, old->artifact, NULL, old->first + step,
					new->first + step);
	}
	if (!translation_moves_anything(translation) ||
	    affected_mentions(edited, translation) != affected_mentions(base, translation))
		return NULL;
	g_autoptr(Splice) splice = splice_new(spelled);
	translate_mentions(splice, spelled, &(struct rewriting){ .translation = translation });
	return splice_apply(splice);
}
