#include "merge/match.h"

#include "merge/match-mentions.h"

static struct entry_match *add_match(struct matches *matches)
{
	struct entry_match *match = g_new0(struct entry_match, 1);

	match->number = NO_NUMBER;
	g_ptr_array_add(matches->all, match);
	return match;
}

static void bind(struct matches *matches, struct entry_match *match, enum side side,
		 const struct entry *entry)
{
	match->in[side] = entry;
	if (entry)
		matches->of[side][entry - entry->log->entries] = match;
}

static GPtrArray *new_entries(const struct matches *matches, enum side side)
{
	GPtrArray *entries = g_ptr_array_new();

	for (size_t i = 0; i < matches->log[side]->count; i++)
		if (!matches->of[side][i])
			g_ptr_array_add(entries, &matches->log[side]->entries[i]);
	return entries;
}

/* Only where the other side did something to the entry does a mistake about it do harm. */
static bool matters_to(const struct entry_match *match, enum side side)
{
	return !match->in[side] || match_is_edited(match, side);
}

static void unbind(struct matches *matches, struct entry_match *match, enum side side)
{
	matches->of[side][match->in[side] - matches->log[side]->entries] = NULL;
	match->in[side] = NULL;
}

/* Asks history about an entry that only resembles the base's, or that seems gone. */
static void confirm(struct matches *matches, struct matcher *matcher, struct entry_match *match,
		    enum side side)
{
	const struct entry *base = match->in[BASE], *now = match->in[side];
	bool is_sure =
		now &&
		(now->archived || entry_print(base, PRINT_EXACT) == entry_print(now, PRINT_EXACT) ||
		 entry_print(base, PRINT_HEADLINE) == entry_print(now, PRINT_HEADLINE));
	const struct entry *other = match->in[other_side(side)];
	bool is_agreed = now && other &&
			 entry_print(now, PRINT_HEADLINE) == entry_print(other, PRINT_HEADLINE);
	bool is_gone = !now && (!other || base->number < matches->log[side]->floor);

	if (is_sure || is_agreed || is_gone || base->number == NO_NUMBER ||
	    !matters_to(match, other_side(side)))
		return;
	g_autoptr(GPtrArray) candidates = new_entries(matches, side);
	const struct entry *heir = matcher_find_heir(matcher, side, base, candidates);
	if (now && (heir || matcher_is_namesake(matcher, side, base, now)))
		unbind(matches, match, side);
	if (heir)
		bind(matches, match, side, heir);
}

static bool is_corrected(const struct entry_match *match, const struct merge_context *context)
{
	const struct entry *base = match->in[BASE],
			   *left = match->in[match->in[OURS] ? OURS : THEIRS];

	return left && !match_survives(match) &&
	       entry_print(base, PRINT_EXACT) != entry_print(left, PRINT_EXACT) &&
	       (base->block ? text_shape(base->block->content) == text_shape(left->block->content)
			    : value_shape(base->node) == value_shape(left->node)) &&
	       mentions_are_edits(context);
}

/*
 * A number moves only because another entry took it. So if a side has no ISS-2, its ISS-4 with the
 * same words is a chore that has come up again, not ISS-2 renumbered.
 */
static void part_refiled_items(struct matches *matches, enum side side)
{
	g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);

	for (size_t i = 0; i < matches->log[side]->count; i++)
		g_hash_table_add(numbers, GINT_TO_POINTER(matches->log[side]->entries[i].number));
	for_each_ptr(struct entry_match, match, matches->all) {
		const struct entry *base = match->in[BASE], *now = match->in[side];
		if (now && now->block && now->number != NO_NUMBER && base->number != NO_NUMBER &&
		    !g_hash_table_contains(numbers, GINT_TO_POINTER(base->number)))
			unbind(matches, match, side);
	}
}

static void follow_base(struct matches *matches, struct matcher *matcher)
{
	const struct log *base = matches->log[BASE];
	g_autoptr(Pairing) ours = pairing_find(base, matches->log[OURS]);
	g_autoptr(Pairing) theirs = pairing_find(base, matches->log[THEIRS]);

	for (const struct entry *entry = base->entries; entry < log_end(base); entry++) {
		struct entry_match *match = add_match(matches);
		bind(matches, match, BASE, entry);
		bind(matches, match, OURS, pairing_successor(ours, entry));
		bind(matches, match, THEIRS, pairing_successor(theirs, entry));
	}
	for_each_ptr(struct entry_match, match, matches->all)
		for (enum side side = OURS; side < SIDES; side++)
			confirm(matches, matcher, match, side);
	for (enum side side = OURS; side < SIDES; side++)
		part_refiled_items(matches, side);
	for_each_ptr(struct entry_match, match, matches->all)
		match->corrected = is_corrected(match, matcher->context);
}

/* One that the other side once had and has dropped is not news; that version is its base. */
static void add_new(struct matches *matches, struct matcher *matcher, enum side side)
{
	g_autoptr(GPtrArray) entries = new_entries(matches, side);
	g_autoptr(GPtrArray) dropped = matcher_find_dropped(matcher, other_side(side), entries);

	for (guint i = 0; i < entries->len; i++) {
		struct entry_match *match = add_match(matches);
		bind(matches, match, side, entries->pdata[i]);
		match->in[BASE] = dropped->pdata[i];
	}
}

struct matches *matches_find(struct log *const log[SIDES], const struct merge_context *context)
{
	struct matches *matches = g_new0(struct matches, 1);

	matches->all = g_ptr_array_new_with_free_func(g_free);
	matches->earlier_logs = g_ptr_array_new_with_free_func((GDestroyNotify)log_free);
	for (enum side side = BASE; side < SIDES; side++) {
		matches->log[side] = log[side];
		matches->of[side] = g_new0(struct entry_match *, log[side]->count + 1);
	}
	struct matcher matcher = { matches->log, context, matches->earlier_logs };
	follow_base(matches, &matcher);

	g_autoptr(GPtrArray) ours = new_entries(matches, OURS);
	g_autoptr(GPtrArray) theirs = new_entries(matches, THEIRS);
	g_autoptr(GArray) same_entry = matcher_find_twins(&matcher, ours, theirs);
	for (guint i = 0; i < same_entry->len; i++) {
		const struct same_entry *pair = &g_array_index(same_entry, struct same_entry, i);
		struct entry_match *match = add_match(matches);
		bind(matches, match, OURS, pair->ours);
		bind(matches, match, THEIRS, pair->theirs);
		match->origin = pair->origin;
	}
	for (enum side side = OURS; side < SIDES; side++)
		add_new(matches, &matcher, side);
	return matches;
}

void matches_free(struct matches *matches)
{
	for (enum side side = BASE; side < SIDES; side++)
		g_free(matches->of[side]);
	g_ptr_array_unref(matches->all);
	g_ptr_array_unref(matches->earlier_logs);
	g_free(matches);
}

void matches_assign(struct matches *matches, const struct merge_context *context,
		    struct renumbering *const renumberings[SIDES], GArray *moves)
{
	g_autoptr(GArray) claimants = g_array_new(FALSE, FALSE, sizeof(struct claimant));
	g_autoptr(GPtrArray) surviving = g_ptr_array_new();
	struct assignment assignment = { .claimants = claimants,
					 .ranks = context->ranks,
					 .data = context->data,
					 .moves = moves };

	for (enum side side = BASE; side < SIDES; side++) {
		assignment.log[side] = matches->log[side];
		assignment.renumbering[side] = renumberings ? renumberings[side] : NULL;
	}
	for_each_ptr(struct entry_match, match, matches->all) {
		struct claimant claimant = { .in = { match->in[BASE], match->in[OURS],
						     match->in[THEIRS] } };
		if (!match_survives(match))
			continue;
		g_array_append_val(claimants, claimant);
		g_ptr_array_add(surviving, match);
	}
	assign_numbers(&assignment);
	for (guint i = 0; i < surviving->len; i++)
		((struct entry_match *)surviving->pdata[i])->number =
			g_array_index(claimants, struct claimant, i).number;
}

void matches_rebind(struct matches *matches, enum side side, const struct log *log)
{
	matches->log[side] = log;
	for (size_t i = 0; i < log->count; i++) {
		struct entry_match *match = matches->of[side][i];
		if (match->origin == match->in[side])
			match->origin = &log->entries[i];
		match->in[side] = &log->entries[i];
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

bool match_is_edited(const struct entry_match *match, enum side side)
{
	const struct entry *base = match->in[BASE], *now = match->in[side];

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

bool match_survives(const struct entry_match *match)
{
	if (!match->in[BASE] || (match->in[OURS] && match->in[THEIRS]) || match->corrected)
		return true;
	enum side side = match->in[OURS] ? OURS : THEIRS;
	return match->in[side] && match_is_edited(match, side);
}
