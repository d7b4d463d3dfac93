#include "merge/assign.h"

#define GHOST_LIMIT 100000

/* A strand, or a ghost: an entry that a side both added and dropped, whose number is spent. */
struct claimant {
	struct entry_match *match;
	long held[SIDES]; /* its number in each version */
	long number;
};

struct claim {
	struct claimant *claimant;
	long number;
};

struct contest {
	const struct matches *matches;
	GPtrArray *claimants;
	GHashTable *of_match;
	GHashTable *holders;               /* number -> the first claimant that got it */
	GHashTable *base_repeats;          /* numbers that the base has twice */
	struct claimant *first_new[SIDES]; /* of a side that has ghosts */
	long top;
};

static struct claimant *add_claimant(struct contest *contest, struct entry_match *match)
{
	struct claimant *claimant = g_new(struct claimant, 1);

	*claimant = (struct claimant){ .match = match, .number = NO_NUMBER };
	for (enum side side = BASE; side < SIDES; side++)
		claimant->held[side] =
			match && match->in[side] ? match->in[side]->number : NO_NUMBER;
	g_ptr_array_add(contest->claimants, claimant);
	if (match)
		g_hash_table_insert(contest->of_match, match, claimant);
	return claimant;
}

static void add_ghosts(struct contest *contest, enum side side)
{
	const struct log *log = contest->matches->log[side];
	long first = log_next_number(contest->matches->log[BASE]);
	g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
	struct claimant *lowest = NULL;

	if (log->floor <= first || log->floor - first > GHOST_LIMIT)
		return;
	for_each_ptr(struct claimant, claimant, contest->claimants) {
		if (claimant->held[side] < first || !claimant->match)
			continue;
		/* The sides share history that the base lacks, so they share what lies below it. */
		if (claimant->held[BASE] == NO_NUMBER &&
		    claimant->held[OURS] == claimant->held[THEIRS])
			return;
		g_hash_table_add(present, GINT_TO_POINTER(claimant->held[side]));
		if (!lowest || claimant->held[side] < lowest->held[side])
			lowest = claimant;
	}
	contest->first_new[side] = lowest;
	for (long number = first; number < log->floor; number++)
		if (!g_hash_table_contains(present, GINT_TO_POINTER(number)))
			add_claimant(contest, NULL)->held[side] = number;
}

static void grant(struct contest *contest, struct claimant *claimant, long number)
{
	claimant->number = number;
	contest->top = MAX(contest->top, number);
	if (!g_hash_table_contains(contest->holders, GINT_TO_POINTER(number)))
		g_hash_table_insert(contest->holders, GINT_TO_POINTER(number), claimant);
}

static bool is_free_for(const struct contest *contest, const struct claimant *claimant, long number)
{
	const struct claimant *holder =
		g_hash_table_lookup(contest->holders, GINT_TO_POINTER(number));

	/* A side that already has the number twice keeps its fault. */
	for (enum side side = OURS; holder && side < SIDES; side++)
		if (holder->held[side] == number && claimant->held[side] == number)
			return true;
	return !holder;
}

/* The number that one side gave it in place of the base's `number`, or NO_NUMBER. */
static long renumbered_to(const struct claimant *claimant, long number)
{
	for (enum side side = OURS; claimant->held[BASE] == number && side < SIDES; side++)
		if (claimant->held[side] != NO_NUMBER && claimant->held[side] != number)
			return claimant->held[side];
	return NO_NUMBER;
}

static int by_number(const void *left, const void *right)
{
	const struct claim *a = left, *b = right;

	return a->number < b->number ? -1 : a->number > b->number;
}

static void add_claim(GArray *claims, struct claimant *claimant, long number)
{
	struct claim claim = { claimant, number };

	g_array_append_val(claims, claim);
}

static GArray *claims_of_side(const struct contest *contest, enum side side)
{
	GArray *claims = g_array_new(FALSE, FALSE, sizeof(struct claim));

	for_each_ptr(struct claimant, claimant, contest->claimants)
		if (claimant->held[side] != NO_NUMBER)
			add_claim(claims, claimant, claimant->held[side]);
	g_array_sort(claims, by_number);
	return claims;
}

/* Returns whether every claim was granted. Only a standing outranks a side's own renumbering. */
static bool hear(struct contest *contest, GArray *claims, bool standing)
{
	bool displaced = false, all_granted = true;

	for (guint i = 0; i < claims->len; i++) {
		struct claimant *claimant = g_array_index(claims, struct claim, i).claimant;
		long number = g_array_index(claims, struct claim, i).number;
		long instead = renumbered_to(claimant, number);
		bool agreed = claimant->held[OURS] == claimant->held[THEIRS];
		if (instead != NO_NUMBER &&
		    g_hash_table_contains(contest->base_repeats, GINT_TO_POINTER(number)))
			continue;
		bool yields = instead != NO_NUMBER && !standing;
		if (claimant->number == NO_NUMBER && !yields && (agreed || !displaced) &&
		    is_free_for(contest, claimant, number))
			grant(contest, claimant, number);
		all_granted &= claimant->number == number;
		if (claimant->number != NO_NUMBER)
			displaced |= claimant->number > number;
		else
			displaced |= !yields || instead > number;
	}
	return all_granted;
}

/* 0 if nothing but their place says that they are one; more, the surer it is. */
static int sureness(const struct entry *a, const struct entry *b)
{
	return entry_print(a, PRINT_EXACT) == entry_print(b, PRINT_EXACT)         ? 3
	       : entry_print(a, PRINT_SHAPE) == entry_print(b, PRINT_SHAPE)       ? 2
	       : entry_print(a, PRINT_HEADLINE) == entry_print(b, PRINT_HEADLINE) ? 1
										  : 0;
}

long numbering_standing_of(const struct pairing *pairing, const struct entry *entry)
{
	const struct entry *there = pairing_successor(pairing, entry);

	return there && sureness(entry, there) ? there->number : NO_NUMBER;
}

/* The claimant that an entry of the standing is. Both sides may offer a look-alike. */
static struct claimant *recognise(const struct contest *contest,
				  struct pairing *const pairing[SIDES], const struct entry *there)
{
	struct claimant *best = NULL;
	int best_sureness = 0;

	for (enum side side = OURS; side < SIDES; side++) {
		const struct entry *here = pairing_predecessor(pairing[side], there);
		if (!here)
			continue;
		const struct entry_match *match =
			contest->matches->of[side][here - here->log->entries];
		int sure = 2 * sureness(here, there) + (match->in[BASE] != NULL);
		if (sure > best_sureness) {
			best = g_hash_table_lookup(contest->of_match, match);
			best_sureness = sure;
		}
	}
	return best;
}

static GArray *claims_of_standing(const struct contest *contest, GBytes *text)
{
	const struct log *const *sides = contest->matches->log;

	for (enum side side = OURS; side < SIDES; side++)
		if (slice_equal(slice_of_bytes(text), sides[side]->text))
			return claims_of_side(contest, side);

	GArray *claims = g_array_new(FALSE, FALSE, sizeof(struct claim));
	g_autoptr(Log) log = log_parse(sides[OURS]->kind, text, NULL);
	if (!log)
		return claims;
	g_autoptr(Pairing) ours = pairing_find(sides[OURS], log);
	g_autoptr(Pairing) theirs = pairing_find(sides[THEIRS], log);
	for (const struct entry *there = log->entries; there < log_end(log); there++) {
		struct claimant *claimant =
			recognise(contest, (struct pairing *[]){ NULL, ours, theirs }, there);
		if (!claimant || there->number == NO_NUMBER ||
		    (there->number != claimant->held[OURS] &&
		     there->number != claimant->held[THEIRS]))
			continue;
		add_claim(claims, claimant, there->number);
		for (enum side side = OURS; side < SIDES; side++)
			for (guint i = 0;
			     claimant == contest->first_new[side] && i < contest->claimants->len;
			     i++) {
				struct claimant *ghost = contest->claimants->pdata[i];
				if (!ghost->match && ghost->held[side] != NO_NUMBER)
					add_claim(claims, ghost, ghost->held[side]);
			}
	}
	g_array_sort(claims, by_number);
	return claims;
}

/* Returns whether every entry kept its number on both sides. */
static bool run(struct contest *contest, const GPtrArray *standings)
{
	g_autoptr(GArray) ours = claims_of_side(contest, OURS);
	g_autoptr(GArray) theirs = claims_of_side(contest, THEIRS);

	g_hash_table_remove_all(contest->holders);
	contest->top = NO_NUMBER;
	for_each_ptr(struct claimant, claimant, contest->claimants)
		claimant->number = NO_NUMBER;
	for (guint i = 0; standings && i < standings->len; i++) {
		g_autoptr(GArray) claims = claims_of_standing(contest, standings->pdata[i]);
		hear(contest, claims, true);
	}
	bool peaceful = hear(contest, ours, false);
	peaceful &= hear(contest, theirs, false);

	g_array_append_vals(ours, theirs->data, theirs->len);
	for (guint i = 0; i < ours->len; i++) {
		const struct claim *claim = &g_array_index(ours, struct claim, i);
		if (claim->claimant->number == NO_NUMBER)
			grant(contest, claim->claimant, MAX(contest->top + 1, claim->number));
	}
	return peaceful;
}

static void record(const struct contest *contest, enum side side, struct renumbering *renumbering,
		   GArray *moves)
{
	const struct kind *kind = contest->matches->log[side]->kind;
	g_autoptr(GArray) claims = claims_of_side(contest, side);

	for (guint i = 0; i < claims->len; i++) {
		const struct claimant *claimant = g_array_index(claims, struct claim, i).claimant;
		struct move move = { kind, side, claimant->held[side], claimant->number };
		if (move.to == NO_NUMBER)
			continue;
		renumbering_add(renumbering, kind, NULL, move.from, move.to);
		if (side != BASE && claimant->match && move.to != claimant->held[OURS] &&
		    move.to != claimant->held[THEIRS])
			g_array_append_val(moves, move);
	}
}

void assign_numbers(struct matches *matches, const struct merge_context *context,
		    struct renumbering *const renumberings[SIDES], GArray *moves)
{
	g_autoptr(GPtrArray) claimants = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) of_match = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) base_repeats = log_repeated_numbers(matches->log[BASE]);
	struct contest contest = { matches, claimants, of_match, holders, base_repeats, { 0 }, 0 };

	for_each_ptr(struct entry_match, match, matches->all)
		if (match_survives(match))
			add_claimant(&contest, match);
	add_ghosts(&contest, OURS);
	add_ghosts(&contest, THEIRS);
	if (!run(&contest, NULL) && context->standings)
		run(&contest, context->standings(context->data));

	for_each_ptr(const struct claimant, claimant, claimants)
		if (claimant->match)
			claimant->match->number = claimant->number;
	for (enum side side = BASE; side < SIDES; side++)
		record(&contest, side, renumberings[side], moves);
}
