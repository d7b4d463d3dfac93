#include "merge/forecast.h"

#include "merge/match.h"

GArray *forecast_new_entries(struct log *base, struct log *settled, struct log *incoming)
{
	const struct merge_context context = MERGE_ALONE;
	g_autoptr(Matches) matches =
		matches_find((struct log *[]){ base, settled, incoming }, &context);
	GArray *new_entries = g_array_new(FALSE, FALSE, sizeof(struct new_entry));

	matches_assign(matches, &context, NULL, NULL);
	for (size_t i = 0; i < incoming->count; i++) {
		const struct entry_match *match = matches->of[THEIRS][i];
		struct new_entry new_entry = { match->in[THEIRS], match->number };
		if (!match->in[BASE] && !match->in[OURS])
			g_array_append_val(new_entries, new_entry);
	}
	return new_entries;
}
