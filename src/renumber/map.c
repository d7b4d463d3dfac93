#include "renumber/map.h"

#include "base/pattern.h"
#include "memory/fingerprint.h"

/* A longer range is not a list of entries. */
#define RANGE_LIMIT 10000

struct table {
	const struct kind *kind;
	char *path;
	GHashTable *numbers;
	size_t moved;
};

struct renumbering {
	GPtrArray *tables;
};

static void table_free(void *data)
{
	struct table *table = data;

	g_free(table->path);
	g_hash_table_unref(table->numbers);
	g_free(table);
}

struct renumbering *renumbering_new(void)
{
	struct renumbering *renumbering = g_new(struct renumbering, 1);

	renumbering->tables = g_ptr_array_new_with_free_func(table_free);
	return renumbering;
}

void renumbering_free(struct renumbering *renumbering)
{
	if (!renumbering)
		return;
	g_ptr_array_unref(renumbering->tables);
	g_free(renumbering);
}

static struct table *table_for(struct renumbering *renumbering, const struct kind *kind,
			       const char *path)
{
	for_each_ptr(struct table, table, renumbering->tables)
		if (table->kind == kind && !g_strcmp0(table->path, path))
			return table;
	struct table *table = g_new(struct table, 1);
	*table = (struct table){ kind, g_strdup(path), g_hash_table_new(NULL, NULL), 0 };
	g_ptr_array_add(renumbering->tables, table);
	return table;
}

void renumbering_add(struct renumbering *renumbering, const struct kind *kind, const char *path,
		     long from, long to)
{
	struct table *table = table_for(renumbering, kind, path);
	void *known;

	if (g_hash_table_lookup_extended(table->numbers, GINT_TO_POINTER(from), NULL, &known)) {
		if (to != from || GPOINTER_TO_INT(known) == from)
			return;
		table->moved--;
	}
	table->moved += to != from;
	g_hash_table_insert(table->numbers, GINT_TO_POINTER(from), GINT_TO_POINTER(to));
}

void renumbering_complete(struct renumbering *renumbering, const struct renumbering *other)
{
	GHashTableIter iterator;
	void *from, *to;

	for_each_ptr(const struct table, more, other->tables) {
		const struct table *known = table_for(renumbering, more->kind, more->path);
		for (g_hash_table_iter_init(&iterator, more->numbers);
		     more->moved && g_hash_table_iter_next(&iterator, &from, &to);)
			if (from != to && !g_hash_table_contains(known->numbers, from))
				renumbering_add(renumbering, more->kind, more->path,
						GPOINTER_TO_INT(from), GPOINTER_TO_INT(to));
	}
}

bool renumbering_moves_anything(const struct renumbering *renumbering)
{
	for_each_ptr(const struct table, table, renumbering->tables)
		if (table->moved)
			return true;
	return false;
}

static bool reaches(const struct table *table, const char *path)
{
	if (!table->path || table->kind->reach == REACH_PROJECT)
		return true;
	if (table->kind->reach == REACH_FILE)
		return !g_strcmp0(table->path, path);
	return path &&
	       !strncmp(table->path, path, (size_t)(strrchr(table->path, '/') - table->path) + 1);
}

long renumbering_apply(const struct renumbering *renumbering, const struct kind *kind,
		       const char *path, long number)
{
	void *to;

	for (guint i = 0; renumbering && i < renumbering->tables->len; i++) {
		const struct table *table = renumbering->tables->pdata[i];
		if (table->kind == kind && reaches(table, path) &&
		    g_hash_table_lookup_extended(table->numbers, GINT_TO_POINTER(number), NULL,
						 &to))
			return GPOINTER_TO_INT(to);
	}
	return number;
}

bool renumbering_affects(const struct renumbering *renumbering, const struct mention *mention,
			 const char *path)
{
	if (mention->last - mention->first > RANGE_LIMIT)
		return false;
	for (long number = mention->first; number <= mention->last; number++)
		if (renumbering_apply(renumbering, mention->kind, path, number) != number)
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
static void respell(struct splice *splice, struct slice text, const struct mention *mention,
		    const struct renumbering *renumbering, const char *path)
{
	const struct kind *kind = mention->kind;
	struct slice digits = slice_cut(text, mention->start, mention->first_end);
	g_autoptr(GString) spelled = g_string_new(NULL);

	for (long number = mention->first; number <= mention->last; number++) {
		long first = renumbering_apply(renumbering, kind, path, number), last = first;
		while (number < mention->last &&
		       renumbering_apply(renumbering, kind, path, number + 1) == last + 1) {
			number++;
			last++;
		}
		if (spelled->len)
			g_string_append_printf(spelled, " and %s",
					       mention->abbreviated ? kind->abbreviation : "");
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

void renumber_mentions(struct splice *splice, struct slice text, const struct rewriting *how)
{
	struct mention_scan scan = { .text = text };
	g_autoptr(GHashTable) old_lines = NULL;
	size_t line_end = 0;
	bool line_is_old = false;

	if (!renumbering_moves_anything(how->renumbering))
		return;
	for (const struct mention *mention; (mention = mention_next(&scan));) {
		if (mention->kind == how->except ||
		    !renumbering_affects(how->renumbering, mention, how->path))
			continue;
		if (!old_lines)
			old_lines = lines_of(how->base);
		if (mention->start >= line_end) {
			line_end = text_line_end(text, mention->start);
			guint64 key = line_key(
				slice_cut(text, text_line_start(text, mention->start), line_end));
			line_is_old = g_hash_table_contains(old_lines, &key);
		}
		if (!line_is_old || renumbering_affects(how->base_renumbering, mention, how->path))
			respell(splice, text, mention, how->renumbering, how->path);
	}
}

void renumber_own_number(struct splice *splice, const struct entry *entry, long number)
{
	for (size_t i = 0; i < G_N_ELEMENTS(entry->digits); i++)
		if (entry->digits[i].len && number != NO_NUMBER && number != entry->number)
			replace_digits(splice, entry->log->text, entry->digits[i], number);
}

static void renumber_link(struct splice *splice, const struct log *log, const struct yml_node *link,
			  const struct rewriting *how)
{
	static struct pattern numbers = { .source = "^[\\d\\s,]+\\z" },
			      digits = { .source = "(?<![\\w&])\\d+" };
	struct slice spelled = slice_cut(log->text, link->start, link->end);
	struct match match = { 0 };

	if (link->alias_of || !pattern_matches(&numbers, slice_of(yml_string(link))))
		return;
	while (pattern_find(&digits, spelled, match.end, &match))
		replace_digits(splice, log->text, match.group[0],
			       renumbering_apply(how->renumbering, log->kind, how->path,
						 slice_number(match.group[0])));
}

void renumber_links(struct splice *splice, const struct log *log, const struct rewriting *how)
{
	for (size_t i = 0;
	     log->kind->links_key && renumbering_moves_anything(how->renumbering) && i < log->count;
	     i++) {
		const struct yml_node *links = yml_get(log->entries[i].node, log->kind->links_key);
		if (yml_is(links, YML_SCALAR))
			renumber_link(splice, log, links, how);
		for (size_t k = 0; k < yml_count(links); k++)
			renumber_link(splice, log, yml_at(links, k), how);
	}
}

/* A hash of the mentions that `renumbering` would change, in any order. */
static guint64 affected_mentions(struct slice text, const struct renumbering *renumbering)
{
	struct mention_scan scan = { .text = text };
	guint64 hash = 0;

	for (const struct mention *mention; (mention = mention_next(&scan));)
		if (renumbering_affects(renumbering, mention, NULL))
			hash += hash_combine(mention->kind->id + 1U, (guint64)mention->first);
	return hash;
}

GBytes *renumber_like(struct slice base, struct slice renumbered, struct slice edited,
		      struct slice spelled)
{
	g_autoptr(Renumbering) renumbering = renumbering_new();
	struct mention_scan before = { .text = base }, after = { .text = renumbered };
	const struct mention *old, *new;

	if (text_shape(base) != text_shape(renumbered))
		return NULL;
	while ((old = mention_next(&before)) && (new = mention_next(&after))) {
		renumbering_add(renumbering, old->kind, NULL, old->first, new->first);
		/* A merge moves all mentions of one number alike. */
		if (new->last - new->first != old->last - old->first ||
		    renumbering_apply(renumbering, old->kind, NULL, old->first) != new->first ||
		    old->last - old->first > RANGE_LIMIT)
			return NULL;
		for (long step = 1; step <= old->last - old->first; step++)
			renumbering_add(renumbering, old->kind, NULL, old->first + step,
					new->first + step);
	}
	if (!renumbering_moves_anything(renumbering) ||
	    affected_mentions(edited, renumbering) != affected_mentions(base, renumbering))
		return NULL;
	g_autoptr(Splice) splice = splice_new(spelled);
	renumber_mentions(splice, spelled, &(struct rewriting){ .renumbering = renumbering });
	return splice_apply(splice);
}
