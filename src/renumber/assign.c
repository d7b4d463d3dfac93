#include "renumber/assign.h"

#include "memory/pairing.h"

/* More than a side can have added and dropped; such a gap is a slip of the finger. */
#define DROPPED_LIMIT 100000

struct claim {
	struct claimant *claimant;
	long number;
};

struct contest {
	const struct log *const *log;
	GPtrArray *claimants;
	GPtrArray *dropped; /* owns the claimants for entries that a side both added and dropped */
	GHashTable *of_entry; /* struct entry -> its claimant */
	GHashTable *holders;  /* number -> the first claimant that got it; NULL if it is retired */
	GHashTable *base_repeats;          /* numbers that the base has twice */
	struct claimant *first_new[SIDES]; /* of a side that has dropped some */
	GHashTable *carried;               /* see struct assignment */
	long top;
};

static bool is_mending(const struct contest *contest)
{
	return !contest->log[THEIRS];
}

/* Their numbers are spent, and mentions of them move along with their neighbours. */
static void add_dropped(struct contest *contest, enum side side)
{
	const struct log *log = contest->log[side];
	long first = log_next_number(contest->log[BASE]);
	g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
	struct claimant *lowest = NULL;

	if (log->floor <= first || log->floor - first > DROPPED_LIMIT)
		return;
	for_each_ptr(struct claimant, claimant, contest->claimants) {
		if (claimant->held[side] < first || !claimant->in[side])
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
	for (long number = first; number < log->floor; number++) {
		struct claimant gone = { .held = { NO_NUMBER, NO_NUMBER, NO_NUMBER } };
		if (g_hash_table_contains(present, GINT_TO_POINTER(number)))
			continue;
		gone.held[side] = number;
		g_ptr_array_add(contest->dropped, g_memdup2(&gone, sizeof(gone)));
		g_ptr_array_add(contest->claimants,
				contest->dropped->pdata[contest->dropped->len - 1]);
	}
}

static void hold(struct contest *contest, struct claimant *claimant, long number)
{
	if (claimant)
		claimant->number = number;
	contest->top = MAX(contest->top, number);
	if (!g_hash_table_contains(contest->holders, GINT_TO_POINTER(number)))
		g_hash_table_insert(contest->holders, GINT_TO_POINTER(number), claimant);
}

static guint sides_carrying(const struct contest *contest, const struct claimant *claimant,
			    long number)
{
	return contest->carried && claimant && claimant->held[OURS] == number
		       ? GPOINTER_TO_UINT(g_hash_table_lookup(contest->carried, claimant->in[OURS]))
		       : 0;
}

static bool is_free_for(const struct contest *contest, const struct claimant *claimant, long number)
{
	const struct claimant *holder =
		g_hash_table_lookup(contest->holders, GINT_TO_POINTER(number));

	if (claimant->barred == number)
		return false;
	/* In a merge, a side that already has the number twice keeps its fault. */
	for (enum side side = OURS; holder && !is_mending(contest) && side < SIDES; side++)
		if (holder->held[side] == number && claimant->held[side] == number)
			return true;
	return !g_hash_table_contains(contest->holders, GINT_TO_POINTER(number)) ||
	       sides_carrying(contest, holder, number) & sides_carrying(contest, claimant, number);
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
	g_array_append_vals(claims, &(struct claim){ claimant, number }, 1);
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

/* Returns the lowest number that was refused. Only a rank overrules a side's own renumbering. */
static long hear(struct contest *contest, GArray *claims, bool is_rank)
{
	bool displaced = false;
	long refused = G_MAXLONG;

	for (guint i = 0; i < claims->len; i++) {
		struct claimant *claimant = g_array_index(claims, struct claim, i).claimant;
		long number = g_array_index(claims, struct claim, i).number;
		long instead = renumbered_to(claimant, number);
		if (instead != NO_NUMBER &&
		    g_hash_table_contains(contest->base_repeats, GINT_TO_POINTER(number)))
			continue;
		bool yields = instead != NO_NUMBER && !is_rank;
		/* A log that is mended holds several sides; only the ranks have shown which is
		 * whose. */
		if (is_mending(contest) && !is_rank)
			displaced = claimant->follows;
		claimant->follows = displaced && claimant->held[OURS] != claimant->held[THEIRS];
		if (claimant->number == NO_NUMBER && !yields && !claimant->follows &&
		    is_free_for(contest, claimant, number))
			hold(contest, claimant, number);
		if (claimant->number != number)
			refused = MIN(refused, number);
		displaced |= claimant->number != NO_NUMBER ? claimant->number > number
							   : !yields || instead > number;
	}
	return refused;
}

/* The claimant that an entry of a ranked version is. Both sides may offer a look-alike. */
static struct claimant *recognise(const struct contest *contest,
				  struct pairing *const pairing[SIDES], const struct entry *there)
{
	struct claimant *best = NULL;
	int best_sureness = 0;

	for (enum side side = OURS; side < SIDES && pairing[side]; side++) {
		const struct entry *here = pairing_predecessor(pairing[side], there);
		struct claimant *claimant = g_hash_table_lookup(contest->of_entry, here);
		int sure = claimant ? 2 * entries_sureness(here, there) + !!claimant->in[BASE] : 0;
		if (sure > best_sureness) {
			best = claimant;
			best_sureness = sure;
		}
	}
	return best;
}

static void add_claims_of_dropped(const struct contest *contest, const struct claimant *first_new,
				  GArray *claims)
{
	for (enum side side = OURS; side < SIDES; side++)
		for (guint i = 0;
		     first_new == contest->first_new[side] && i < contest->dropped->len; i++) {
			struct claimant *gone = contest->dropped->pdata[i];
			if (gone->held[side] != NO_NUMBER)
				add_claim(claims, gone, gone->held[side]);
		}
}

static GArray *claims_of_version(const struct contest *contest, const struct log *log,
				 bool restores)
{
	const struct log *const *sides = contest->log;

	for (enum side side = OURS; !is_mending(contest) && side < SIDES; side++)
		if (slice_equal(log->text, sides[side]->text))
			return claims_of_side(contest, side);

	GArray *claims = g_array_new(FALSE, FALSE, sizeof(struct claim));
	g_autoptr(GHashTable) repeated = log_repeated_numbers(log);
	g_autoptr(Pairing) ours = pairing_find(sides[OURS], log);
	g_autoptr(Pairing) theirs = is_mending(contest) ? NULL : pairing_find(sides[THEIRS], log);
	for (const struct entry *there = log->entries; there < log_end(log); there++) {
		struct claimant *claimant =
			recognise(contest, (struct pairing *[]){ NULL, ours, theirs }, there);
		/* A version that has the fault too cannot say who is to keep the number. */
		if (!claimant || there->number == NO_NUMBER || entry_is_fused(there) ||
		    g_hash_table_contains(repeated, GINT_TO_POINTER(there->number)) ||
		    (!restores && there->number != claimant->held[OURS] &&
		     there->number != claimant->held[THEIRS]))
			continue;
		add_claim(claims, claimant, there->number);
		add_claims_of_dropped(contest, claimant, claims);
	}
	g_array_sort(claims, by_number);
	return claims;
}

/* The number of an entry that has left the trunk is only for that entry, should it come back. */
static void hold_retired(struct contest *contest, const struct entry *retired)
{
	contest->top = MAX(contest->top, retired->number);
	for_each_ptr(const struct claimant, claimant, contest->claimants)
		for (enum side side = BASE; side < SIDES; side++)
			if (claimant->held[side] == retired->number &&
			    (side == BASE || !claimant->in[side] ||
			     entries_sureness(claimant->in[side], retired)))
				return;
	hold(contest, NULL, retired->number);
}

/*
 * A version that has a number twice, as a forge's merge leaves a trunk, cannot say which of the two
 * is to keep it. But a third entry is not to take it from them.
 */
static void bar_outsiders(const struct contest *contest, const struct log *log)
{
	g_autoptr(GHashTable) repeated = log_repeated_numbers(log);

	if (!g_hash_table_size(repeated))
		return;
	g_autoptr(GHashTable) insiders = g_hash_table_new(NULL, NULL);
	g_autoptr(Pairing) ours = pairing_find(contest->log[OURS], log);
	g_autoptr(Pairing) theirs =
		is_mending(contest) ? NULL : pairing_find(contest->log[THEIRS], log);
	for (const struct entry *there = log->entries; there < log_end(log); there++) {
		struct claimant *claimant =
			recognise(contest, (struct pairing *[]){ NULL, ours, theirs }, there);
		/* One that is not recognised may be any of them. */
		if (claimant)
			g_hash_table_add(insiders, claimant);
		else
			g_hash_table_remove(repeated, GINT_TO_POINTER(there->number));
	}
	for_each_ptr(struct claimant, claimant, contest->claimants)
		for (enum side side = OURS; side < SIDES; side++)
			if (g_hash_table_contains(repeated,
						  GINT_TO_POINTER(claimant->held[side])) &&
			    !g_hash_table_contains(insiders, claimant))
				claimant->barred = claimant->held[side];
}

static void hear_ranks(struct contest *contest, const struct ranks *ranks, guint restoring)
{
	for_each_ptr(const struct entry, retired, ranks->retired)
		hold_retired(contest, retired);
	for (guint i = 0; i < ranks->versions->len; i++) {
		const struct log *log = ranks->versions->pdata[i];
		bar_outsiders(contest, log);
		/* What comes after a repeated number may move with it, unless it is published. */
		if (is_mending(contest) && i >= ranks->published &&
		    log_count_repeats(log) >= MAX(1, log_count_repeats(contest->log[OURS])))
			continue;
		g_autoptr(GArray) claims = claims_of_version(contest, log, i < restoring);
		hear(contest, claims, true);
	}
}

/* Returns the lowest number that an entry has not kept on both sides, or G_MAXLONG. */
static long run(struct contest *contest, const struct ranks *ranks, guint restoring)
{
	g_autoptr(GArray) ours = claims_of_side(contest, OURS);
	g_autoptr(GArray) theirs = claims_of_side(contest, THEIRS);

	g_hash_table_remove_all(contest->holders);
	contest->top = NO_NUMBER;
	for_each_ptr(struct claimant, claimant, contest->claimants) {
		claimant->number = NO_NUMBER;
		claimant->follows = false;
		claimant->barred = NO_NUMBER;
	}
	if (ranks)
		hear_ranks(contest, ranks, restoring);
	long our_loss = hear(contest, ours, false), their_loss = hear(contest, theirs, false);

	g_array_append_vals(ours, theirs->data, theirs->len);
	for (guint i = 0; i < ours->len; i++) {
		const struct claim *claim = &g_array_index(ours, struct claim, i);
		if (claim->claimant->number == NO_NUMBER)
			hold(contest, claim->claimant, MAX(contest->top + 1, claim->number));
	}
	return MIN(our_loss, their_loss);
}

static void record(const struct contest *contest, enum side side, struct assignment *assignment)
{
	const struct kind *kind = contest->log[OURS]->kind;
	g_autoptr(GArray) claims = claims_of_side(contest, side);

	for (guint i = 0; i < claims->len; i++) {
		const struct claimant *claimant = g_array_index(claims, struct claim, i).claimant;
		struct move move = { kind, claimant->held[side], claimant->number };
		if (move.to == NO_NUMBER)
			continue;
		if (assignment->renumbering[side])
			renumbering_add(assignment->renumbering[side], kind, NULL, move.from,
					move.to);
		if (assignment->moves && side != BASE && claimant->in[side] &&
		    move.to != claimant->held[OURS] && move.to != claimant->held[THEIRS])
			g_array_append_val(assignment->moves, move);
	}
}

/* An entry that clashes with none may still have a number that the trunk has withdrawn. */
static long lowest_in_doubt(const struct contest *contest, long contested)
{
	for_each_ptr(const struct claimant, claimant, contest->claimants)
		for (enum side side = OURS; !claimant->in[BASE] && side < SIDES; side++)
			if (claimant->in[side] && claimant->held[side] != NO_NUMBER &&
			    claimant->held[OURS] != claimant->held[THEIRS])
				contested = MIN(contested, claimant->held[side]);
	return contested;
}

const struct ranks *ranks_as_given(long contested G_GNUC_UNUSED, void *ranks)
{
	return ranks;
}

void assign_numbers(struct assignment *assignment)
{
	const struct log *const *log = assignment->log;
	g_autoptr(GPtrArray) claimants = g_ptr_array_new();
	g_autoptr(GPtrArray) dropped = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) of_entry = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) base_repeats = log_repeated_numbers(log[log[BASE] ? BASE : OURS]);
	struct contest contest = { log,     claimants,    dropped, of_entry,
				   holders, base_repeats, { 0 },   assignment->carried,
				   0 };

	for (guint i = 0; i < assignment->claimants->len; i++) {
		struct claimant *claimant =
			&g_array_index(assignment->claimants, struct claimant, i);
		g_ptr_array_add(claimants, claimant);
		for (enum side side = BASE; side < SIDES; side++) {
			claimant->held[side] =
				claimant->in[side] ? claimant->in[side]->number : NO_NUMBER;
			if (claimant->in[side])
				g_hash_table_insert(of_entry, (void *)claimant->in[side], claimant);
		}
	}
	for (enum side side = OURS; !is_mending(&contest) && side < SIDES; side++)
		add_dropped(&contest, side);
	long contested = run(&contest, NULL, 0);
	if (assignment->ranks && (contested < G_MAXLONG || is_mending(&contest)))
		run(&contest,
		    assignment->ranks(lowest_in_doubt(&contest, contested), assignment->data),
		    assignment->restoring);
	for (enum side side = BASE; side < SIDES; side++)
		record(&contest, side, assignment);
}
