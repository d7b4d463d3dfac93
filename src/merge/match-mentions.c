#include "merge/match-mentions.h"

#include "memory/mention.h"

bool citations_are_edits(const struct merge_context *context)
{
	return context->nothing_moved && context->nothing_moved(context->data);
}

static struct slice text_of(const struct entry *entry)
{
	return entry->block ? entry->title
			    : slice_cut(entry->log->text, entry->node->start, entry->node->end);
}

static bool mentions(const struct entry *entry, const struct reference *wanted)
{
	struct reference_scan scan = { .text = text_of(entry) };

	for (const struct reference *mention; (mention = reference_next(&scan));)
		if (mention->artifact == wanted->artifact && mention->last == wanted->last)
			return true;
	return false;
}

static const struct log *log_of(const struct kinship *kinship, enum side side,
				const struct artifact *artifact)
{
	const struct merge_context *context = kinship->context;

	if (artifact == kinship->log[side]->artifact)
		return kinship->log[side];
	return context->sibling ? context->sibling(side, artifact, context->data) : NULL;
}

/* It means one entry on both sides; or, for all we know, does, since theirs cannot be looked up. */
static bool stands_still(const struct kinship *kinship, const struct reference *mention)
{
	if (kinship->context->is_translated && mention->artifact != kinship->log[OURS]->artifact)
		return true;

	const struct log *ours = log_of(kinship, OURS, mention->artifact),
			 *theirs = log_of(kinship, THEIRS, mention->artifact);

	if (!ours || !theirs)
		return ours;
	const struct entry *here = log_find(ours, mention->last),
			   *there = log_find(theirs, mention->last);
	return here && there &&
	       entry_print(here, PRINT_HEADLINE) == entry_print(there, PRINT_HEADLINE);
}

bool cite_different_entries(const struct kinship *kinship, const struct entry *ours,
			    const struct entry *theirs)
{
	const struct entry *const pair[] = { ours, theirs };

	if (ours->archived || entry_print(ours, PRINT_EXACT) == entry_print(theirs, PRINT_EXACT) ||
	    entry_print(ours, PRINT_SHAPE) != entry_print(theirs, PRINT_SHAPE))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(pair); i++) {
		struct reference_scan scan = { .text = text_of(pair[i]) };
		for (const struct reference *mention; (mention = reference_next(&scan));)
			if (!mentions(pair[!i], mention) && stands_still(kinship, mention))
				return true;
	}
	return false;
}
