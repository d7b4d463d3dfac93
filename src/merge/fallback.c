#include "merge/fallback.h"

#include "base/pattern.h"
#include "merge/prose.h"

/* All but the first `head` and the last `tail` bytes, which the three have in common. */
static void mark_conflict(const struct merge_request *request, struct merge_result *result,
			  size_t head, size_t tail)
{
	struct slice base = slice_of_bytes(request->text[BASE]), text[SIDES];
	GString *out = g_string_new_len(base.ptr, (gssize)head), *ended[SIDES];

	slices_of_sides(request->text, text);
	for (enum side side = BASE; side < SIDES; side++) {
		text[side] = slice_cut(text[side], head, text[side].len - tail);
		ended[side] = g_string_new_len(text[side].ptr, (gssize)text[side].len);
		if (request->on_conflict == CONFLICT_MARK && text[side].len &&
		    text[side].ptr[text[side].len - 1] != '\n')
			g_string_append_c(ended[side], '\n');
		text[side] = slice_of_string(ended[side]);
	}
	prose_add_conflict(out, text, request);
	string_add(out, slice_cut(base, base.len - tail, base.len));
	for (enum side side = BASE; side < SIDES; side++)
		g_string_free(ended[side], TRUE);
	g_bytes_unref(result->text);
	result->text = g_string_free_to_bytes(out);
	result->conflicts = 1;
	result->is_coarse = true;
}

void conflict_as_a_whole(const struct merge_request *request, struct merge_result *result)
{
	mark_conflict(request, result, 0, 0);
}

void conflict_round_changes(const struct merge_request *request, struct merge_result *result)
{
	struct slice text[SIDES];
	size_t head, tail;

	slices_of_sides(request->text, text);
	lines_in_common(text, &head, &tail);
	mark_conflict(request, result, head, tail);
}

/* Works on text that does not parse, too. */
static size_t count_repeated_numbers(struct slice text)
{
	static struct pattern numbered = { .source = "(?m)^ *(?:- +)?number: *['\"]?(\\d+)" };
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct match match = { 0 };
	size_t repeats = 0;

	while (pattern_find(&numbered, text, match.end, &match))
		repeats += !g_hash_table_add(seen, slice_dup(match.group[1]));
	return repeats;
}

bool merge_by_lines(const struct merge_request *request, struct merge_result *result, GError **err)
{
	struct slice text[SIDES];
	bool clean = false, binary = false;

	slices_of_sides(request->text, text);
	g_array_set_size(result->moves, 0);
	for (enum side side = BASE; side < SIDES; side++)
		binary |= memchr(text[side].ptr, '\0', text[side].len) != NULL;
	if (binary) {
		conflict_as_a_whole(request, result);
		return true;
	}
	/* With no markers, the side that is given as ours wins. */
	enum side first = request->on_conflict == CONFLICT_KEEP_THEIRS ? THEIRS : OURS;
	result->text = lines_merge(
		(struct slice[]){ text[BASE], text[first], text[other_side(first)] },
		request->on_conflict == CONFLICT_MARK ? &request->markers : NULL, &clean, err);
	result->is_coarse = request->kind->format != FORMAT_PROSE;
	if (!result->text)
		return false;
	result->conflicts = !clean;
	if (clean && request->kind->list_key &&
	    count_repeated_numbers(slice_of_bytes(result->text)) >
		    MAX(count_repeated_numbers(text[OURS]), count_repeated_numbers(text[THEIRS])))
		conflict_as_a_whole(request, result);
	return true;
}
