/*
 * A byte for the kind of artifact, then three texts, each ended by a form feed. A clean merge
 * parses, repeats no number that the sides did not, and has every word that only one side has.
 * In Markdown it loses and doubles no line; that is counted here without the merge's own verifier.
 */
#include "merge/merge.h"
#include "t/fuzz/fuzz.h"

static bool has_tracer(const struct yml_node *node, const char *tracer)
{
	for (size_t i = 0; i < yml_count(node); i++)
		if (has_tracer(yml_at(node, i), tracer))
			return true;
	return yml_string(node) && strstr(node->value, tracer);
}

static void check_tracers(struct log *const log[SIDES], const struct log *merged)
{
	for_each_tracer(tracer) for (enum side side = OURS; side < SIDES; side++)
	{
		if (count_in(log[BASE]->text, tracer) ||
		    count_in(log[other_side(side)]->text, tracer))
			continue;
		/* An archive keeps only part of an entry, and a heading only its words. */
		for (size_t i = 0; !merged->archive && i < log[side]->full_count; i++) {
			const struct entry *entry = &log[side]->entries[i];
			bool is_news = entry->node ? !log[other_side(side)]->archive &&
							     has_tracer(entry->node, tracer)
						   : count_in(entry->title, tracer);
			g_assert(!is_news || count_in(merged->text, tracer) ||
				 has_tracer(merged->list, tracer));
		}
	}
}

/* Blind to digits, which a merge may change. */
static int count_line(const struct log *log, struct slice sought)
{
	int count = 0;

	for (struct slice rest = log->text, line; slice_next_line(&rest, &line);)
		count += slice_trim(line).len &&
			 differ_in_digits_only(slice_trim(line), slice_trim(sought));
	return count;
}

/* What both sides changed may be blended, so there only the words must be found again. */
static bool is_blendable(struct log *const log[SIDES], enum side side)
{
	const struct log *other = log[other_side(side)];

	for (struct slice rest = log[BASE]->text, line; slice_next_line(&rest, &line);)
		if (count_line(other, line) < count_line(log[BASE], line))
			return true;
	return false;
}

static void check_line(struct log *const log[SIDES], enum side side, struct slice line,
		       const struct log *merged)
{
	int base = count_line(log[BASE], line), own = count_line(log[side], line),
	    other = count_line(log[other_side(side)], line), now = count_line(merged, line);

	g_assert(now <= own + other || is_blendable(log, side));
	for_each_tracer(tracer)
	{
		if (!count_in(line, tracer) || count_in(log[BASE]->text, tracer) ||
		    count_in(log[other_side(side)]->text, tracer))
			continue;
		g_assert(count_in(merged->text, tracer) == count_in(log[side]->text, tracer));
		g_assert(now == own || is_blendable(log, side));
	}
	/* Nobody touched it. */
	g_assert(base != own || base != other || now >= base || is_blendable(log, side));
}

/* A heading is known by its words, and one that a late line needs comes back. */
static void check_lines(struct log *const log[SIDES], const struct log *merged)
{
	for (enum side side = OURS; side < SIDES; side++)
		for (size_t i = 0; i < log[side]->md->count; i++) {
			const struct md_block *block = &log[side]->md->blocks[i];
			struct slice rest = md_text(log[side]->md, block), line;
			while (!block->level && slice_next_line(&rest, &line))
				if (slice_trim(line).len)
					check_line(log, side, line, merged);
		}
}

void fuzz(struct slice input)
{
	static const enum kind_id ids[] = { KIND_DECISIONS, KIND_PROGRESS, KIND_PLAN,
					    KIND_VISION,    KIND_TODO,     KIND_CHANGELOG,
					    KIND_ROADMAP };
	g_autofree char *whole = slice_dup(input);
	g_auto(GStrv) texts = g_strsplit(whole + (*whole != 0), "\f", SIDES + 1);
	g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	g_autoptr(GPtrArray) logs = g_ptr_array_new_with_free_func((GDestroyNotify)log_free);
	struct merge_request request = { &kinds[ids[(guchar)*whole % G_N_ELEMENTS(ids)]],
					 .context = MERGE_ALONE };

	if (g_strv_length(texts) < SIDES)
		return;
	for (enum side side = BASE; side < SIDES; side++) {
		g_ptr_array_add(owned, request.text[side] = slice_to_bytes(slice_of(texts[side])));
		g_ptr_array_add(logs, log_parse(request.kind, request.text[side], NULL));
	}
	g_autoptr(MergeResult) result = merge_file(&request, NULL);
	struct log *const *log = (struct log **)logs->pdata;
	if (result->conflicts || result->unreadable || !log[BASE] || !log[OURS] || !log[THEIRS])
		return;
	g_autoptr(Log) merged = log_parse(request.kind, result->text, NULL);
	g_assert(merged);
	g_assert(log_count_repeats(merged) <=
		 log_count_repeats(log[OURS]) + log_count_repeats(log[THEIRS]));
	check_tracers(log, merged);
	if (merged->md)
		check_lines(log, merged);
}
