#include "renumber/map.h"

struct table {
	const struct kind *kind;
	char *path;
	GHashTable *numbers;
	GHashTable *guessed; /* some of those that move */
	size_t moved;
	GSList *absent;
};

struct renumbering {
	GPtrArray *tables;
};

static void table_free(void *data)
{
	struct table *table = data;

	g_free(table->path);
	g_hash_table_unref(table->numbers);
	g_hash_table_unref(table->guessed);
	g_slist_free(table->absent);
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
	*table = (struct table){
		kind, g_strdup(path), g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), 0,
		NULL
	};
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

void renumbering_mark_guess(struct renumbering *renumbering, const struct kind *kind,
			    const char *path, long from)
{
	g_hash_table_add(table_for(renumbering, kind, path)->guessed, GINT_TO_POINTER(from));
}

void renumbering_mark_absent(struct renumbering *renumbering, const struct kind *kind, long number)
{
	struct table *table = table_for(renumbering, kind, NULL);

	table->absent = g_slist_prepend(table->absent, GINT_TO_POINTER(number));
}

struct renumbering *renumbering_of_absent(const struct renumbering *renumbering)
{
	struct renumbering *absent = renumbering_new();

	for_each_ptr(const struct table, table, renumbering->tables)
		for (const GSList *link = table->absent; link; link = link->next)
			if (!g_hash_table_contains(table->numbers, link->data))
				renumbering_add(absent, table->kind, NULL,
						GPOINTER_TO_INT(link->data),
						GPOINTER_TO_INT(link->data) + 1);
	return absent;
}

static void forget_if_guessed(struct table *table, void *from)
{
	void *to;

	if (g_hash_table_remove(table->guessed, from) &&
	    g_hash_table_steal_extended(table->numbers, from, NULL, &to))
		table->moved -= to != from;
}

void renumbering_complete(struct renumbering *renumbering, const struct renumbering *other)
{
	GHashTableIter iterator;
	void *from, *to;

	for_each_ptr(const struct table, more, other->tables) {
		struct table *known = table_for(renumbering, more->kind, more->path);
		for (g_hash_table_iter_init(&iterator, more->numbers);
		     g_hash_table_iter_next(&iterator, &from, &to);) {
			forget_if_guessed(known, from);
			if (from != to && !g_hash_table_contains(known->numbers, from))
				renumbering_add(renumbering, more->kind, more->path,
						GPOINTER_TO_INT(from), GPOINTER_TO_INT(to));
		}
	}
}

void renumbering_extend(struct renumbering *renumbering, const struct renumbering *next)
{
	GHashTableIter iterator;
	void *from, *to;

	for_each_ptr(struct table, table, renumbering->tables) {
		table->moved = 0;
		for (g_hash_table_iter_init(&iterator, table->numbers);
		     g_hash_table_iter_next(&iterator, &from, &to);) {
			to = GINT_TO_POINTER(renumbering_apply(next, table->kind, table->path,
							       GPOINTER_TO_INT(to)));
			table->moved += to != from;
			g_hash_table_iter_replace(&iterator, to);
		}
	}
}

struct renumbering *renumbering_chain(const struct renumbering *first,
				      const struct renumbering *next)
{
	struct renumbering *both = renumbering_new();

	if (first)
		renumbering_complete(both, first);
	renumbering_extend(both, next);
	renumbering_complete(both, next);
	return both;
}

bool renumbering_moves_anything(const struct renumbering *renumbering)
{
	for (guint i = 0; renumbering && i < renumbering->tables->len; i++)
		if (((const struct table *)renumbering->tables->pdata[i])->moved)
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

static bool moves_as(const struct renumbering *renumbering, const struct kind *kind,
		     const struct mention *mention, const char *path, struct move *move)
{
	for (long from = mention->first; from <= mention->last; from++) {
		long to = renumbering_apply(renumbering, kind, path, from);
		if (to != from && move)
			*move = (struct move){ kind, from, to };
		if (to != from)
			return true;
	}
	return false;
}

bool renumbering_affects(const struct renumbering *renumbering, const struct mention *mention,
			 const char *path, struct move *move)
{
	if (!renumbering || mention->last - mention->first > MENTION_RANGE_LIMIT)
		return false;
	if (moves_as(renumbering, mention->kind, mention, path, move))
		return true;
	for_each_ptr(const struct table, table, renumbering->tables)
		if (mention->has_rivals &&
		    !g_strcmp0(table->kind->abbreviation, mention->kind->abbreviation) &&
		    moves_as(renumbering, table->kind, mention, path, move))
			return true;
	return false;
}

char *move_describe(const struct move *move)
{
	g_autofree char *from = kind_cite(move->kind, move->from);

	return g_strdup_printf("%s → %s%ld", from,
			       move->kind->label ? "" : move->kind->abbreviation, move->to);
}
