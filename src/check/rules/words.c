/* What the words of any artifact can get wrong: their number, or a mention. */
#include "check/file.h"
#include "memory/entity.h"
#include "memory/mention.h"
#include "memory/schema.h"

/* NULL while the text is within its budget. */
static struct finding *judge_budget(struct review *review, const struct entry *entry,
				    const char *subject, struct span span, size_t budget)
{
	/* A word and a space take two bytes. */
	size_t words =
		budget && span.end - span.start > 2 * budget
			? slice_count_words(slice_cut(review->log->text, span.start, span.end))
			: 0;

	return words > budget
		       ? review_flag(review, RULE_WORD_BUDGET, entry, span.start,
				     "%shas %zu words; the budget is %zu", subject, words, budget)
		       : NULL;
}

static void judge_release_budgets(struct review *review, size_t budget)
{
	const struct md_doc *doc = review->log->md;

	for (size_t i = 0, next; i < doc->count; i = next) {
		const struct md_block *heading = &doc->blocks[i];
		for (next = i + 1; next < doc->count && heading->kind == MD_HEADING &&
				   changelog_version_of(&doc->blocks[next]) == heading;)
			next++;
		if (next > i + 1)
			judge_budget(review, NULL, "the section ",
				     (struct span){ heading->start, doc->blocks[next - 1].end },
				     budget);
	}
}

static struct span span_of(const struct yml_node *node)
{
	return (struct span){ node->start, node->end };
}

void judge_budgets(struct review *review)
{
	const struct log *log = review->log;
	const struct schema *schema = review->artifact->schema;

	if (!schema)
		return;
	judge_budget(review, NULL, "the file ", (struct span){ 0, log->text.len },
		     schema->file_words);
	if (review->artifact->id == ARTIFACT_CHANGELOG) {
		judge_release_budgets(review, schema->entry_words);
		return;
	}
	for (const struct entry *entry = log->entries; entry < log->entries + log->full_count;
	     entry++) {
		const struct yml_node *parts = yml_get(entry->node, schema->parts_key);
		judge_budget(review, entry, "",
			     entry->node ? span_of(entry->node)
					 : (struct span){ entry->block->start, entry->block->end },
			     schema->entry_words);
		for (size_t i = 0; i < yml_count(parts); i++)
			judge_budget(review, entry, "has a dimension that ",
				     span_of(yml_at(parts, i)), schema->part_words);
	}
}

/* The log that a mention in this file speaks of; NULL if there is none to ask. */
static const struct log *log_cited(struct review *review, const struct artifact *cited)
{
	if (cited == review->artifact)
		return review->log;
	if (cited->reach == REACH_FILE ||
	    (entity_replaces(cited) && shelf_has_entities(review->shelf)))
		return NULL;
	if (cited->reach == REACH_FOLDER) {
		g_autofree char *path = path_beside(review->path, cited);
		return review->artifact->id == ARTIFACT_OBJECTIVE
			       ? shelf_log(review->shelf, cited, path)
			       : NULL;
	}
	const struct layout *layout = shelf_layout(review->shelf, NULL);
	return layout ? shelf_log(review->shelf, cited, layout->paths[cited->id]) : NULL;
}

/* A number below the highest may have been dropped or reverted, so only one above is sure. */
static void scan_references(struct review *review, struct span span)
{
	struct reference_scan scan = { .text = slice_cut(review->log->text, span.start, span.end) };

	for (const struct reference *mention; (mention = reference_next(&scan));) {
		const struct log *log = log_cited(review, mention->artifact);
		if (!log || log->highest == NO_NUMBER || mention->last <= log->highest)
			continue;
		g_autofree char *name = artifact_cite(mention->artifact, mention->last);
		review_flag(review, RULE_REFERENCE, NULL, span.start + mention->last_start,
			    "%s has never existed; the highest is %ld", name, log->highest)
			->topic = slice_hash(slice_of(name));
	}
}

void judge_references(struct review *review)
{
	if (review->artifact->foreign || review->artifact->id == ARTIFACT_ARCHIVE)
		return;
	if (!review->fresh)
		scan_references(review, (struct span){ 0, review->log->text.len });
	for (guint i = 0; review->fresh && i < review->fresh->len; i++)
		scan_references(review, g_array_index(review->fresh, struct span, i));
}
