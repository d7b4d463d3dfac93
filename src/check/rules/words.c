/* What the words of any artifact can get wrong: their number, or a mention. */
#include "check/file.h"
#include "memory/entity.h"
#include "memory/mention.h"
#include "memory/schema.h"

/* NULL while the text is within its budget. */
static struct finding *check_budget(struct checked_file *file, const struct entry *entry,
				    const char *subject, struct span span, size_t budget)
{
	/* A word and a space take two bytes. */
	size_t words = budget && span.end - span.start > 2 * budget
			       ? slice_count_words(slice_cut(file->log->text, span.start, span.end))
			       : 0;

	return words > budget ? checked_file_flag(file, RULE_WORD_BUDGET, entry, span.start,
						  "%shas %zu words; the budget is %zu", subject,
						  words, budget)
			      : NULL;
}

static void check_release_budgets(struct checked_file *file, size_t budget)
{
	const struct md_doc *doc = file->log->md;

	for (size_t i = 0, next; i < doc->count; i = next) {
		const struct md_block *heading = &doc->blocks[i];
		for (next = i + 1; next < doc->count && heading->kind == MD_HEADING &&
				   changelog_version_of(&doc->blocks[next]) == heading;)
			next++;
		if (next > i + 1)
			check_budget(file, NULL, "the section ",
				     (struct span){ heading->start, doc->blocks[next - 1].end },
				     budget);
	}
}

static struct span span_of(const struct yml_node *node)
{
	return (struct span){ node->start, node->end };
}

void check_budgets(struct checked_file *file)
{
	const struct log *log = file->log;
	const struct schema *schema = file->kind->schema;

	if (!schema)
		return;
	check_budget(file, NULL, "the file ", (struct span){ 0, log->text.len },
		     schema->file_words);
	if (file->kind->id == KIND_CHANGELOG) {
		check_release_budgets(file, schema->entry_words);
		return;
	}
	for (const struct entry *entry = log->entries; entry < log->entries + log->full_count;
	     entry++) {
		const struct yml_node *parts = yml_get(entry->node, schema->parts_key);
		check_budget(file, entry, "",
			     entry->node ? span_of(entry->node)
					 : (struct span){ entry->block->start, entry->block->end },
			     schema->entry_words);
		for (size_t i = 0; i < yml_count(parts); i++)
			check_budget(file, entry, "has a dimension that ",
				     span_of(yml_at(parts, i)), schema->part_words);
	}
}

/* The log that a mention in this file speaks of; NULL if there is none to ask. */
static const struct log *log_cited(struct checked_file *file, const struct kind *cited)
{
	if (cited == file->kind)
		return file->log;
	if (cited->reach == REACH_FILE || project_freezes(file->project, cited))
		return NULL;
	if (cited->reach == REACH_FOLDER) {
		g_autofree char *path = path_beside(file->path, cited);
		return file->kind->id == KIND_OBJECTIVE ? neighbour_log(file, cited, path) : NULL;
	}
	return neighbour_log(file, cited, file->project->layout->paths[cited->id]);
}

/* A number below the highest may have been dropped or reverted, so only one above is sure. */
static void scan_mentions(struct checked_file *file, struct span span)
{
	struct mention_scan scan = { .text = slice_cut(file->log->text, span.start, span.end) };

	for (const struct mention *mention; (mention = mention_next(&scan));) {
		const struct log *log = log_cited(file, mention->kind);
		if (!log || log->highest == NO_NUMBER || mention->last <= log->highest)
			continue;
		g_autofree char *name = kind_cite(mention->kind, mention->last);
		checked_file_flag(file, RULE_REFERENCE, NULL, span.start + mention->last_start,
				  "%s has never existed; the highest is %ld", name, log->highest)
			->topic = slice_hash(slice_of(name));
	}
}

void check_mentions(struct checked_file *file)
{
	if (file->kind->foreign || file->kind->id == KIND_ARCHIVE)
		return;
	if (!file->fresh)
		scan_mentions(file, (struct span){ 0, file->log->text.len });
	for (guint i = 0; file->fresh && i < file->fresh->len; i++)
		scan_mentions(file, g_array_index(file->fresh, struct span, i));
}
