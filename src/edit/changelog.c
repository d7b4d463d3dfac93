#include "edit/changelog.h"

#include "history/late-lines.h"
#include "memory/item-edit.h"
#include "memory/schema.h"

/* In the order of Keep a Changelog. */
static const char *const groups[] = { "added",   "changed", "deprecated",
				      "removed", "fixed",   "security" };

const char *changelog_group_for(const char *type)
{
	return schema_word_is(type, "feat")       ? "Added"
	       : schema_word_is(type, "fix")      ? "Fixed"
	       : schema_word_is(type, "refactor") ? "Changed"
						  : NULL;
}

/* -1 for a heading that names no usual group. */
static int rank_of(struct slice title)
{
	g_autofree char *text = slice_dup(title);
	int rank = G_N_ELEMENTS(groups) - 1;

	while (rank >= 0 && !schema_word_is(text, groups[rank]))
		rank--;
	return rank;
}

static GBytes *with_unreleased(const struct md_doc *doc)
{
	const struct md_block *newest = changelog_heading(doc, true);

	if (!doc->count)
		return heading_insert(doc, NULL, 1, "Changelog");
	return heading_insert(
		doc, changelog_is_oldest_first(doc) ? NULL : newest, newest ? newest->level : 2,
		newest && *newest->content.ptr != '[' ? "Unreleased" : "[Unreleased]");
}

/* The file with the line, or else with the next heading that the line needs. */
static GBytes *step(const struct md_doc *doc, const char *group, const char *line, bool *done)
{
	const struct md_block *unreleased = changelog_heading(doc, false), *own = NULL,
			      *later = NULL;

	if (!unreleased)
		return with_unreleased(doc);
	const struct md_block *next = heading_next(doc, unreleased);
	int rank = group ? rank_of(slice_of(group)) : -1;
	for (const struct md_block *block = next ? next : doc->blocks + doc->count;
	     --block > unreleased;) {
		int found = block->level ? rank_of(block->content) : -1;
		bool is_own =
			rank >= 0 ? found == rank
				  : block->level && slice_equal(block->content, slice_of(group));
		own = group && is_own ? block : own;
		later = rank >= 0 && found > rank ? block : later;
		if ((*done = block->kind == MD_ITEM && slice_equal(block->content, slice_of(line))))
			return text_restore(doc->text, doc->form);
	}
	own = group ? own : unreleased;
	*done = own;
	return own ? item_insert(doc, own, line, false)
		   : heading_insert(doc, later ? later : next, unreleased->level + 1, group);
}

/* With no `group` it goes right under the version. */
static bool add_line(struct transaction *transaction, const char *path, const char *group,
		     const char *line, GError **err)
{
	bool done = false;

	/* The title, Unreleased, the group, and the line itself. */
	for (int steps = 0; steps < 4 && !done; steps++) {
		g_autoptr(Log) log =
			transaction_read(transaction, &kinds[KIND_CHANGELOG], path, err);
		if (!log)
			return false;
		transaction_put(transaction, path, step(log->md, group, line, &done));
	}
	return done || error_refuse(err, "'%s' ends inside a code block or a comment", path);
}

bool changelog_add(struct transaction *transaction, const char *path, const char *group,
		   const char *text, GError **err)
{
	g_autofree char *line = item_words(text);

	return add_line(transaction, path, group, line, err);
}

static bool remove_block(struct transaction *transaction, const char *path, size_t index,
			 GError **err)
{
	g_autoptr(Log) log = transaction_read(transaction, &kinds[KIND_CHANGELOG], path, err);

	return log &&
	       transaction_put(transaction, path, item_remove(log->md, log->md->blocks + index));
}

bool changelog_move_late(struct transaction *transaction, GPtrArray *moved, GError **err)
{
	g_autoptr(GPtrArray) lines = late_lines_find(transaction->project, "HEAD", NULL, err);
	const char *path;

	for (guint i = 0; lines && i < lines->len; i++) {
		const struct late_line *line = lines->pdata[i];
		g_autoptr(Log) log = transaction_read_kind(transaction, KIND_CHANGELOG, &path, err);
		if (!log)
			return false;
		const struct md_block *item = late_line_in(log->md, line);
		if (!item)
			continue;
		size_t index = (size_t)(item - log->md->blocks);
		/* A heading that it brought goes with it. */
		bool is_alone = line->group && item->parent == item - 1 &&
				(index + 1 == log->md->count || item[1].parent != item->parent ||
				 item[1].kind == MD_LINK);
		if (!remove_block(transaction, path, index, err) ||
		    (is_alone && !remove_block(transaction, path, index - 1, err)) ||
		    !add_line(transaction, path, line->group, line->text, err))
			return false;
		g_ptr_array_add(moved, log_summarise(slice_of(line->text)));
	}
	return lines;
}
