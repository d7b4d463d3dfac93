#include "merge/match-mentions.h"

#include "memory/mention.h"
#include "memory/plan.h"

bool mentions_are_edits(const struct merge_context *context)
{
	return context->nothing_moved && context->nothing_moved(context->data);
}

static struct slice text_of(const struct entry *entry)
{
	return entry->block ? entry->title
			    : slice_cut(entry->log->text, entry->node->start, entry->node->end);
}

static bool mentions(const struct entry *entry, const struct mention *wanted)
{
	struct mention_scan scan = { .text = text_of(entry) };

	for (const struct mention *mention; (mention = mention_next(&scan));)
		if (mention->kind == wanted->kind && mention->last == wanted->last)
			return true;
	return false;
}

static const struct log *log_of(const struct matcher *matcher, enum side side,
				const struct kind *kind)
{
	const struct merge_context *context = matcher->context;

	if (kind == matcher->log[side]->kind)
		return matcher->log[side];
	return context->sibling ? context->sibling(side, kind, context->data) : NULL;
}

/* It means one entry on both sides; or, for all we know, does, since theirs cannot be looked up. */
static bool stands_still(const struct matcher *matcher, const struct mention *mention)
{
	if (matcher->context->is_renumbered && mention->kind != matcher->log[OURS]->kind)
		return true;

	const struct log *ours = log_of(matcher, OURS, mention->kind),
			 *theirs = log_of(matcher, THEIRS, mention->kind);

	if (!ours || !theirs)
		return ours;
	const struct entry *here = log_find(ours, mention->last),
			   *there = log_find(theirs, mention->last);
	return here && there &&
	       entry_print(here, PRINT_HEADLINE) == entry_print(there, PRINT_HEADLINE);
}

bool mention_different_entries(const struct matcher *matcher, const struct entry *ours,
			       const struct entry *theirs)
{
	const struct entry *const pair[] = { ours, theirs };

	if (ours->archived || entry_print(ours, PRINT_EXACT) == entry_print(theirs, PRINT_EXACT) ||
	    (entry_print(ours, PRINT_SHAPE) != entry_print(theirs, PRINT_SHAPE) &&
	     !(ours->block && text_shape(ours->title) == text_shape(theirs->title))))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(pair); i++) {
		struct mention_scan scan = { .text = text_of(pair[i]) };
		for (const struct mention *mention; (mention = mention_next(&scan));)
			if (!mentions(pair[!i], mention) && stands_still(matcher, mention))
				return true;
	}
	return false;
}

static bool is_among(GHashTable *numbers, const struct entry *citing, long number)
{
	return number != citing->number && g_hash_table_contains(numbers, GINT_TO_POINTER(number));
}

bool mentions_one_of(const struct entry *entry, GHashTable *numbers)
{
	const struct kind *kind = entry->log->kind;
	const struct yml_node *links = yml_get(entry->node, kind->links_key);
	struct mention_scan scan = { .text = text_of(entry) };

	for (size_t i = 0; i < yml_count(links); i++)
		if (is_among(numbers, entry,
			     slice_number(slice_of(task_key(yml_string(yml_at(links, i)))))))
			return true;
	for (const struct mention *mention; (mention = mention_next(&scan));)
		if (mention->kind == kind && is_among(numbers, entry, mention->last))
			return true;
	return false;
}
