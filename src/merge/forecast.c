#include "merge/forecast.h"

#include "merge/assign.h"

GArray *forecast_arrivals(struct log *base, struct log *settled, struct log *incoming)
{
	const struct merge_context context = MERGE_ALONE;
	g_autoptr(Strands) strands =
		strands_find((struct log *[]){ base, settled, incoming }, &context);
	g_autoptr(Translation) unused = translation_new();
	g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(struct move));
	GArray *arrivals = g_array_new(FALSE, FALSE, sizeof(struct arrival));

	numbering_decide(strands, &context, (struct translation *[]){ unused, unused, unused },
			 moves);
	for (size_t i = 0; i < incoming->count; i++) {
		const struct strand *strand = strands->of[THEIRS][i];
		struct arrival arrival = { strand->in[THEIRS], strand->number };
		if (!strand->in[BASE] && !strand->in[OURS])
			g_array_append_val(arrivals, arrival);
	}
	return arrivals;
}
