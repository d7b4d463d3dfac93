#include "merge/match-mentions.h"

#include "memory/mention.h"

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
	    entry_print(ours, PRINT_SHAPE) != entry_print(theirs, PRINT_SHAPE))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(pair); i++) {
		struct mention_scan scan = { .text = text_of(pair[i]) };
		for (const struct mention *mention; (mention = mention_next(&scan));)
			if (!mentions(pair[!i], mention) && stands_still(matcher, mention))
				return true;
	}
	return false;
}
