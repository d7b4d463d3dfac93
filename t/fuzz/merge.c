/*
 * A byte for the kind of artifact, then three texts, each ended by a form feed. A clean merge
 * parses, repeats no number that the sides did not, and has every word that only one side has.
 */
#include "merge/merge.h"
#include "t/fuzz/fuzz.h"

/* Words of the form @a are tracers, which the fuzzer learns from the samples. */
static bool has_tracer(const struct yml_node *node, const char *tracer)
{
	for (size_t i = 0; i < yml_count(node); i++)
		if (has_tracer(yml_at(node, i), tracer))
			return true;
	return yml_string(node) && strstr(node->value, tracer);
}

static bool holds(struct slice text, const char *tracer)
{
	return memmem(text.ptr, text.len, tracer, strlen(tracer));
}

static void check_tracers(struct log *const log[SIDES], const struct log *merged)
{
	for (char tracer[] = "@a"; tracer[1] <= 'z'; tracer[1]++)
		for (enum side side = OURS; side < SIDES; side++) {
			if (holds(log[BASE]->text, tracer) ||
			    holds(log[other_side(side)]->text, tracer))
				continue;
			/* An archive keeps only part of an entry, and a heading only its words. */
			for (size_t i = 0; !merged->archive && i < log[side]->full_count; i++) {
				const struct entry *entry = &log[side]->entries[i];
				bool is_news = entry->node ? !log[other_side(side)]->archive &&
								     has_tracer(entry->node, tracer)
							   : holds(entry->title, tracer);
				g_assert(!is_news || holds(merged->text, tracer) ||
					 has_tracer(merged->list, tracer));
			}
		}
}

static guint count_repeats(const struct log *log)
{
	g_autoptr(GHashTable) repeated = log_repeated_numbers(log);

	return g_hash_table_size(repeated);
}

void fuzz(struct slice input)
{
	static const enum kind_id kinds[] = { KIND_DECISIONS, KIND_PROGRESS, KIND_PLAN,
					      KIND_VISION,    KIND_TODO,     KIND_CHANGELOG };
	g_autofree char *whole = slice_dup(input);
	g_auto(GStrv) texts = g_strsplit(whole + (*whole != 0), "\f", SIDES + 1);
	g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	g_autoptr(GPtrArray) logs = g_ptr_array_new_with_free_func((GDestroyNotify)log_free);
	struct merge_request request = { &kinds[kinds[(guchar)*whole % G_N_ELEMENTS(kinds)]],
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
	g_assert(count_repeats(merged) <= count_repeats(log[OURS]) + count_repeats(log[THEIRS]));
	check_tracers(log, merged);
}
