#include "merge/prose.h"

#include "format/text.h"
#include "renumber/apply.h"

enum side prose_choose(const struct slice text[SIDES])
{
	if (slice_equal(text[THEIRS], text[BASE]) || slice_equal(text[THEIRS], text[OURS]))
		return OURS;
	return slice_equal(text[OURS], text[BASE]) ? THEIRS : SIDES;
}

GBytes *prose_merge(const struct slice text[SIDES])
{
	enum side chosen = prose_choose(text);

	if (chosen != SIDES)
		return slice_to_bytes(text[chosen]);
	for (enum side side = OURS; side < SIDES; side++) {
		struct slice edited = text[other_side(side)];
		GBytes *carried = renumber_like(text[BASE], text[side], edited, edited);
		if (carried)
			return carried;
	}
	/* Two changes to one line always clash, and libgit2 is dear to load. */
	if (text_line_end(text[BASE], 0) == text[BASE].len)
		return NULL;
	return lines_merge_cleanly(text);
}

void prose_merge_comments(GString *out, const struct slice text[SIDES])
{
	enum side chosen = prose_choose(text);

	if (chosen != SIDES) {
		string_add(out, text[chosen]);
		return;
	}
	g_autoptr(GHashTable) base = text_line_set(text[BASE]);
	for (enum side side = OURS; side < SIDES; side++) {
		g_autoptr(GHashTable) other = text_line_set(text[other_side(side)]);
		struct slice rest = text[side];
		for (struct slice line; slice_next_line(&rest, &line);) {
			bool old = text_line_set_has(base, line);
			bool shared = text_line_set_has(other, line);
			if (side == OURS ? !old || shared : !old && !shared && slice_trim(line).len)
				string_add(out, line);
		}
	}
}

void prose_add_conflict(GString *out, const struct slice text[SIDES],
			const struct merge_request *request)
{
	static const enum side kept[] = { [CONFLICT_KEEP_OURS] = OURS,
					  [CONFLICT_KEEP_THEIRS] = THEIRS,
					  [CONFLICT_KEEP_BASE] = BASE };

	if (request->on_conflict == CONFLICT_MARK)
		lines_add_conflict(out, text, &request->markers);
	else
		string_add(out, text[kept[request->on_conflict]]);
}
