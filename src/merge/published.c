#include "merge/published.h"

#include "memory/plan-replaced.h"
#include "merge/assign.h"

GArray *published_breaches(const struct log *published, const struct log *now)
{
	g_autoptr(Pairing) pairing = pairing_find(published, now);
	g_autoptr(GHashTable) repeated = log_repeated_numbers(published);
	GArray *moves = g_array_new(FALSE, FALSE, sizeof(struct move));

	if (plan_was_replaced(published, now))
		return moves;
	for (const struct entry *entry = published->entries; entry < log_end(published); entry++) {
		struct move move = { published->kind, OURS, entry->number,
				     numbering_standing_of(pairing, entry) };
		if (move.from != NO_NUMBER && move.to != NO_NUMBER && move.from != move.to &&
		    !g_hash_table_contains(repeated, GINT_TO_POINTER(move.from)))
			g_array_append_val(moves, move);
	}
	return moves;
}

static const GPtrArray *given_standings(void *standings)
{
	return standings;
}

struct merge_result *published_restore(const struct kind *kind, GBytes *published, GBytes *now,
				       GError **err)
{
	g_autoptr(GPtrArray) standings = g_ptr_array_new();
	struct merge_request request = { kind,
					 { published, now, published },
					 .context = MERGE_ALONE,
					 .on_conflict = CONFLICT_KEEP_OURS,
					 .ranks_always = true };

	g_ptr_array_add(standings, published);
	request.context.standings = given_standings;
	request.context.data = standings;
	return merge_file(&request, err);
}
