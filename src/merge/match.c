#include "merge/match.h"

#include "merge/match-mentions.h"

static struct strand *add_strand(struct strands *strands)
{
	struct strand *strand = g_new0(struct strand, 1);

	strand->number = NO_NUMBER;
	g_ptr_array_add(strands->all, strand);
	return strand;
}

static void bind(struct strands *strands, struct strand *strand, enum side side,
		 const struct entry *entry)
{
	strand->in[side] = entry;
	if (entry)
		strands->of[side][entry - entry->log->entries] = strand;
}

static GPtrArray *new_entries(const struct strands *strands, enum side side)
{
	GPtrArray *entries = g_ptr_array_new();

	for (size_t i = 0; i < strands->log[side]->count; i++)
		if (!strands->of[side][i])
			g_ptr_array_add(entries, &strands->log[side]->entries[i]);
	return entries;
}

/* Only where the other side did something to the entry does a mistake about it do harm. */
static bool matters_to(const struct strand *strand, enum side side)
{
	return !strand->in[side] || strand_is_edited(strand, side);
}

static void unbind(struct strands *strands, struct strand *strand, enum side side)
{
	strands->of[side][strand->in[side] - strands->log[side]->entries] = NULL;
	strand->in[side] = NULL;
}

/* Asks history about an entry that only resembles the base's, or that seems gone. */
static void confirm(struct strands *strands, struct kinship *kinship, struct strand *strand,
		    enum side side)
{
	const struct entry *base = strand->in[BASE], *now = strand->in[side];
	bool is_sure =
		now &&
		(now->archived || entry_print(base, PRINT_EXACT) == entry_print(now, PRINT_EXACT) ||
		 entry_print(base, PRINT_HEADLINE) == entry_print(now, PRINT_HEADLINE));
	const struct entry *other = strand->in[other_side(side)];
	bool is_agreed = now && other &&
			 entry_print(now, PRINT_HEADLINE) == entry_print(other, PRINT_HEADLINE);
	bool is_gone = !now && (!other || base->number < strands->log[side]->floor);

	if (is_sure || is_agreed || is_gone || base->number == NO_NUMBER ||
	    !matters_to(strand, other_side(side)))
		return;
	g_autoptr(GPtrArray) candidates = new_entries(strands, side);
	const struct entry *heir = kinship_find_heir(kinship, side, base, candidates);
	if (now && (heir || kinship_is_namesake(kinship, side, base, now)))
		unbind(strands, strand, side);
	if (heir)
		bind(strands, strand, side, heir);
}

static bool is_corrected(const struct strand *strand, const struct merge_context *context)
{
	const struct entry *base = strand->in[BASE],
			   *left = strand->in[strand->in[OURS] ? OURS : THEIRS];

	return left && !strand_survives(strand) &&
	       entry_print(base, PRINT_EXACT) != entry_print(left, PRINT_EXACT) &&
	       (base->block ? text_shape(base->block->content) == text_shape(left->block->content)
			    : value_shape(base->node) == value_shape(left->node)) &&
	       citations_are_edits(context);
}

/*
 * A number moves only because another entry took it. So if a side has no ISS-2, its ISS-4 with the
 * same words is a chore that has come up again, not ISS-2 renumbered.
 */
static void part_refiled_items(struct strands *strands, enum side side)
{
	g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);

	for (size_t i = 0; i < strands->log[side]->count; i++)
		g_hash_table_add(numbers, GINT_TO_POINTER(strands->log[side]->entries[i].number));
	for_each_ptr(struct strand, strand, strands->all) {
		const struct entry *base = strand->in[BASE], *now = strand->in[side];
		if (now && now->block && now->number != NO_NUMBER && base->number != NO_NUMBER &&
		    !g_hash_table_contains(numbers, GINT_TO_POINTER(base->number)))
			unbind(strands, strand, side);
	}
}

static void follow_base(struct strands *strands, struct kinship *kinship)
{
	const struct log *base = strands->log[BASE];
	g_autoptr(Pairing) ours = pairing_find(base, strands->log[OURS]);
	g_autoptr(Pairing) theirs = pairing_find(base, strands->log[THEIRS]);

	for (const struct entry *entry = base->entries; entry < log_end(base); entry++) {
		struct strand *strand = add_strand(strands);
		bind(strands, strand, BASE, entry);
		bind(strands, strand, OURS, pairing_successor(ours, entry));
		bind(strands, strand, THEIRS, pairing_successor(theirs, entry));
	}
	for_each_ptr(struct strand, strand, strands->all)
		for (enum side side = OURS; side < SIDES; side++)
			confirm(strands, kinship, strand, side);
	for (enum side side = OURS; side < SIDES; side++)
		part_refiled_items(strands, side);
	for_each_ptr(struct strand, strand, strands->all)
		strand->corrected = is_corrected(strand, kinship->context);
}

/* One that the other side once had and has dropped is not news; that version is its base. */
static void add_new(struct strands *strands, struct kinship *kinship, enum side side)
{
	g_autoptr(GPtrArray) entries = new_entries(strands, side);
	g_autoptr(GPtrArray) dropped = kinship_find_dropped(kinship, other_side(side), entries);

	for (guint i = 0; i < entries->len; i++) {
		struct strand *strand = add_strand(strands);
		bind(strands, strand, side, entries->pdata[i]);
		strand->in[BASE] = dropped->pdata[i];
	}
}

struct strands *strands_find(struct log *const log[SIDES], const struct merge_context *context)
{
	struct strands *strands = g_new0(struct strands, 1);

	strands->all = g_ptr_array_new_with_free_func(g_free);
	strands->earlier_logs = g_ptr_array_new_with_free_func((GDestroyNotify)log_free);
	for (enum side side = BASE; side < SIDES; side++) {
		strands->log[side] = log[side];
		strands->of[side] = g_new0(struct strand *, log[side]->count + 1);
	}
	struct kinship kinship = { strands->log, context, strands->earlier_logs };
	follow_base(strands, &kinship);

	g_autoptr(GPtrArray) ours = new_entries(strands, OURS);
	g_autoptr(GPtrArray) theirs = new_entries(strands, THEIRS);
	g_autoptr(GArray) twins = kinship_find_twins(&kinship, ours, theirs);
	for (guint i = 0; i < twins->len; i++) {
		const struct twins *pair = &g_array_index(twins, struct twins, i);
		struct strand *strand = add_strand(strands);
		bind(strands, strand, OURS, pair->ours);
		bind(strands, strand, THEIRS, pair->theirs);
		strand->origin = pair->origin;
	}
	for (enum side side = OURS; side < SIDES; side++)
		add_new(strands, &kinship, side);
	return strands;
}

void strands_free(struct strands *strands)
{
	for (enum side side = BASE; side < SIDES; side++)
		g_free(strands->of[side]);
	g_ptr_array_unref(strands->all);
	g_ptr_array_unref(strands->earlier_logs);
	g_free(strands);
}

void strands_rebind(struct strands *strands, enum side side, const struct log *log)
{
	strands->log[side] = log;
	for (size_t i = 0; i < log->count; i++) {
		struct strand *strand = strands->of[side][i];
		if (strand->origin == strand->in[side])
			strand->origin = &log->entries[i];
		strand->in[side] = &log->entries[i];
	}
}

static bool item_is_edited(const struct entry *base, const struct entry *now)
{
	struct slice before = base->block->content, after = now->block->content;
	enum todo_section section = todo_section_of(base->block);

	if (section != todo_section_of(now->block))
		return true;
	if (entry_print(base, PRINT_EXACT) == entry_print(now, PRINT_EXACT))
		return false;
	if (section == TODO_RESOLVED && after.len < before.len &&
	    entry_print(base, PRINT_HEADLINE) == entry_print(now, PRINT_HEADLINE))
		return false;
	return text_shape(before) != text_shape(after);
}

bool strand_is_edited(const struct strand *strand, enum side side)
{
	const struct entry *base = strand->in[BASE], *now = strand->in[side];

	if (base->block)
		return item_is_edited(base, now);
	if (entry_print(base, PRINT_EXACT) == entry_print(now, PRINT_EXACT))
		return false;
	if (base->archived != now->archived)
		return !now->archived || (yml_get(now->node, "satisfaction") &&
					  value_shape(yml_get(base->node, "satisfaction")) !=
						  value_shape(yml_get(now->node, "satisfaction")));
	return entry_print(base, PRINT_SHAPE) != entry_print(now, PRINT_SHAPE) &&
	       value_shape(base->node) != value_shape(now->node);
}

bool strand_survives(const struct strand *strand)
{
	if (!strand->in[BASE] || (strand->in[OURS] && strand->in[THEIRS]) || strand->corrected)
		return true;
	enum side side = strand->in[OURS] ? OURS : THEIRS;
	return strand->in[side] && strand_is_edited(strand, side);
}
