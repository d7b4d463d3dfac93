#include "merge/log-merge.h"

#include "memory/mention.h"
#include "merge/yml-merge.h"

/* The full list, or the archive. */
struct tier {
	GPtrArray *settled;  /* members that stand here on our side, or have no number */
	GPtrArray *arriving; /* those that take their place by number */
	bool newest_first;
};

struct numbered_member {
	struct member member;
	long number;
};

struct sorter {
	const struct matches *matches;
	struct compaction compaction;
	struct tier tiers[2]; /* by `archived` */
	GPtrArray *stand_ins;
};

/* The entry as an archive item, whether or not it is one. */
static const struct yml_node *line_of(struct sorter *sorter, const struct entry *entry)
{
	if (!entry || entry->archived)
		return entry ? entry->node : NULL;
	g_autoptr(cJSON) list = cJSON_CreateArray();
	cJSON_AddItemToArray(list, compact_archive_item(entry));
	return yml_at(yml_stand_in(sorter->stand_ins, list), 0);
}

static long mention_total(const struct yml_node *node)
{
	struct mention_scan scan = { .text = slice_cut(node->doc->text, node->start, node->end) };
	long total = 0;

	for (const struct mention *mention; (mention = mention_next(&scan));)
		total += mention->last;
	return total;
}

static const struct entry *base_of(const struct entry_match *match)
{
	const struct entry *ours = match->in[OURS], *theirs = match->in[THEIRS];

	if (match->in[BASE] || match->origin || !ours || !theirs)
		return match->in[BASE] ? match->in[BASE] : match->origin;
	if (entry_print(ours, PRINT_SHAPE) != entry_print(theirs, PRINT_SHAPE))
		return NULL;
	/* Twins that differ only in what they mention: numbers move up, so the lower is older. */
	return mention_total(ours->node) < mention_total(theirs->node) ? ours : theirs;
}

/* On one side only. Returns false if it goes. */
static bool sort_single(struct sorter *sorter, const struct entry_match *match,
			struct member *member, bool *archived)
{
	enum side side = match->in[OURS] ? OURS : THEIRS;
	const struct entry *entry = match->in[side], *base = match->in[BASE];

	member->in[side] = entry->node;
	*archived = entry->archived;
	if (!base)
		return true;
	if (base->number == NO_NUMBER ||
	    base->number >= sorter->matches->log[other_side(side)]->floor) {
		member->in[BASE] = base->node;
		return true;
	}
	/* Compaction dropped it there. That is no judgement of it, so no conflict. */
	return entry_awaits_review(entry) ||
	       !compaction_may(&sorter->compaction, entry, FATE_DROPPED);
}

static bool stays_full(const struct sorter *sorter, const struct entry *base,
		       const struct entry *full)
{
	if (base && base->archived)
		return true;
	bool edited = !base || entry_print(base, PRINT_DETAIL) != entry_print(full, PRINT_DETAIL);
	return edited && !compaction_may(&sorter->compaction, full, FATE_ARCHIVED);
}

/* On both sides. Returns whether it ends up archived. */
static bool sort_shared(struct sorter *sorter, const struct entry_match *match,
			struct member *member)
{
	const struct entry *base = base_of(match), *const *in = match->in;
	bool archived = in[OURS]->archived;

	member->in[OURS] = in[OURS]->node;
	member->in[THEIRS] = in[THEIRS]->node;
	if (archived == in[THEIRS]->archived && (base ? base->archived == archived : !archived)) {
		member->in[BASE] = base ? base->node : NULL;
		return archived;
	}
	if (!archived && !in[THEIRS]->archived)
		return false;

	enum side form = archived ? OURS : THEIRS;
	if (archived != in[THEIRS]->archived && stays_full(sorter, base, in[other_side(form)]))
		form = other_side(form);
	const struct yml_node *old = line_of(sorter, base),
			      *other = line_of(sorter, in[other_side(form)]);
	bool has_news = old ? !yml_equal(old, other)
			    : !yml_equal(yml_get(other, "satisfaction"),
					 yml_get(in[form]->node, "satisfaction"));
	if (!has_news || other->kind != YML_MAPPING) {
		member->in[other_side(form)] = NULL;
	} else if (in[form]->node->kind != YML_MAPPING) {
		member->in[form] = NULL;
		member->in[other_side(form)] = other;
	} else {
		member->in[BASE] = old;
		member->in[other_side(form)] = other;
		member->form = form;
	}
	return in[form]->archived;
}

static void sort_match(struct sorter *sorter, const struct entry_match *match)
{
	g_autofree struct numbered_member *sorted = g_new(struct numbered_member, 1);
	struct member *member = &sorted->member;
	bool archived = false;

	*sorted = (struct numbered_member){ { .places = PLACES_NONE }, match->number };
	if (match->in[OURS] && match->in[THEIRS])
		archived = sort_shared(sorter, match, member);
	else if (!sort_single(sorter, match, member, &archived))
		return;
	for (enum side side = BASE; side < SIDES; side++)
		if (match->in[side] && match->in[side]->archived == archived)
			member->places.at[side] = match->in[side]->node->index;

	struct tier *tier = &sorter->tiers[archived];
	bool settled = match->number == NO_NUMBER ||
		       (member->places.at[OURS] != NOWHERE && !match->renumbered[OURS]);
	g_ptr_array_add(settled ? tier->settled : tier->arriving, g_steal_pointer(&sorted));
}

static int oldest_first(const void *left, const void *right)
{
	const struct numbered_member *a = *(struct numbered_member *const *)left;
	const struct numbered_member *b = *(struct numbered_member *const *)right;

	return a->number < b->number ? -1 : a->number > b->number;
}

/* From the newest end, so that a list that was out of order still gets new entries there. */
static GPtrArray *interleave(struct tier *tier)
{
	guint total = tier->settled->len + tier->arriving->len, settled = 0,
	      arriving = tier->arriving->len;
	GPtrArray *members = g_ptr_array_sized_new(total);

	order_merge(tier->settled);
	g_ptr_array_sort(tier->arriving, oldest_first);
	g_ptr_array_set_size(members, (gint)total);
	for (guint i = 0; i < total; i++) {
		struct numbered_member *old = NULL,
				       *new = arriving ? tier->arriving->pdata[arriving - 1] : NULL;
		if (settled < tier->settled->len)
			old = tier->settled->pdata[tier->newest_first
							   ? settled
							   : tier->settled->len - 1 - settled];
		bool takes_new = new && (!old || new->number > old->number);
		members->pdata[tier->newest_first ? i : total - 1 - i] = takes_new ? new : old;
		arriving -= takes_new;
		settled += !takes_new;
	}
	return members;
}

GBytes *log_merge(const struct matches *matches, const struct merge_request *request,
		  unsigned *conflicts)
{
	const struct log *const *log = matches->log;
	g_autoptr(GPtrArray) stand_ins = g_ptr_array_new_with_free_func((GDestroyNotify)yml_free);
	struct sorter sorter = { .matches = matches,
				 .compaction = { .held = request->context.held,
						 .data = request->context.data },
				 .stand_ins = stand_ins };
	struct matched_list lists[] = { { request->kind->list_key, NULL },
					{ request->kind->compacts ? ARCHIVE_KEY : NULL, NULL },
					{ 0 } };
	const struct yml_doc *docs[SIDES] = { log[BASE]->yml, log[OURS]->yml, log[THEIRS]->yml };

	for (size_t i = 0; i < G_N_ELEMENTS(sorter.tiers); i++)
		sorter.tiers[i] = (struct tier){ g_ptr_array_new_with_free_func(g_free),
						 g_ptr_array_new_with_free_func(g_free),
						 request->kind->newest_first };
	sorter.tiers[true].newest_first =
		archive_is_newest_first(log[yml_count(log[OURS]->archive) > 1 ? OURS : THEIRS]);
	for_each_ptr(const struct entry_match, match, matches->all)
		if (match_survives(match))
			sort_match(&sorter, match);
	for (size_t i = 0; i < G_N_ELEMENTS(sorter.tiers); i++)
		lists[i].members = interleave(&sorter.tiers[i]);

	GBytes *text = yml_merge(docs, lists, request, conflicts);
	for (size_t i = 0; i < G_N_ELEMENTS(sorter.tiers); i++) {
		g_ptr_array_unref(lists[i].members);
		g_ptr_array_unref(sorter.tiers[i].settled);
		g_ptr_array_unref(sorter.tiers[i].arriving);
	}
	return text;
}
