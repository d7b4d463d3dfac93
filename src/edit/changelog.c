#include "edit/changelog.h"

#include "base/pattern.h"
#include "history/late-lines.h"
#include "memory/item-edit.h"
#include "memory/schema.h"

#define GROUP(words)                                                                               \
	{                                                                                          \
		.source = "(?i)\\A\\W*(?:" words ")\\W*\\z"                                        \
	}

/* In the order of Keep a Changelog, with the names that other styles have for them. */
static struct pattern groups[] = {
	GROUP("added|(?:new )?features"),    GROUP("changed|changes"),
	GROUP("deprecated|deprecations"),    GROUP("removed|removals"),
	GROUP("fixed|(?:bug ?)?fix(?:es)?"), GROUP("security"),
};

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
	int rank = G_N_ELEMENTS(groups) - 1;

	while (rank >= 0 && !pattern_matches(&groups[rank], title))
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

/* As an earlier version spells it, or another group. Hashes would be no heading in plain text. */
static char *group_heading(const struct md_doc *doc, const struct md_block *unreleased,
			   const char *group)
{
	const struct md_block *model = NULL;
	int rank = rank_of(slice_of(group));

	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count;
	     block++) {
		int found = block->level > unreleased->level && block->parent &&
					    changelog_version_of(block) == block->parent
				    ? rank_of(block->content)
				    : -1;
		if (found >= 0 && found == rank)
			return slice_dup(md_text(doc, block));
		if (found >= 0 && !model)
			model = block;
	}
	if (model && model->kind == MD_HEADING)
		return md_heading_like(doc, model, group);
	if (rank >= 0 && (model || *md_text(doc, unreleased).ptr != '#'))
		return g_strdup_printf("%s:\n", group);
	return g_strdup_printf("%.*s %s\n", (int)unreleased->level + 1, "######", group);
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
	if (own)
		return item_insert(doc, own, line, false);
	g_autofree char *heading = group_heading(doc, unreleased, group);
	return heading_insert_lines(doc, later ? later : next, heading);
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
