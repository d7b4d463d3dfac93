/*
 * The entries that an old text mentions may have been dropped since, so no two versions of their
 * log show where they went, as renumber/infer.h would need. Their history does.
 */
#include "history/recall.h"
#include "memory/fields.h"
#include "renumber/apply.h"

static void collect_mentions(const cJSON *value, GArray *mentions)
{
	struct mention_scan scan = { .text = slice_of(cJSON_GetStringValue(value)) };

	for (const struct mention *mention; (mention = mention_next(&scan));)
		g_array_append_vals(mentions, mention, 1);
	for (const cJSON *child = value->child; child; child = child->next)
		collect_mentions(child, mentions);
}

/* With NO_NUMBER, whether any entry of the artifact is. */
static bool is_mentioned(const GArray *mentions, const struct kind *kind, long number)
{
	for (guint i = 0; i < mentions->len; i++) {
		const struct mention *mention = &g_array_index(mentions, struct mention, i);
		if (mention->kind == kind &&
		    (number == NO_NUMBER || (mention->first <= number && number <= mention->last)))
			return true;
	}
	return false;
}

static long number_today(const struct history *history, const struct entry *then)
{
	g_autoptr(GPtrArray) bearers = history_find(history, then->number);
	g_autoptr(cJSON) fields = entry_to_json(then);

	for_each_ptr(const struct past_entry, bearer, bearers)
		for_each_ptr(const struct wording, wording, bearer->wordings)
			if (bearer->number != NO_NUMBER &&
			    fields_equal(wording_fields(wording), fields))
				return bearer->number;
	return then->number;
}

static bool find_moves(struct project *project, struct project *then, const struct history *own,
		       const struct kind *kind, const GArray *mentions, GArray *moves, GError **err)
{
	const char *path = kind->path          ? then->layout->paths[kind->id]
			   : kind == own->kind ? own->path
					       : NULL;
	g_autoptr(Log) log = path ? log_read(then->files, kind, path, NULL) : NULL;

	if (!log || log->highest == NO_NUMBER)
		return true;
	g_autoptr(History) other =
		kind == own->kind ? NULL : history_load(project, kind, NULL, log->highest, err);
	g_autoptr(GHashTable) ambiguous = log_repeated_numbers(log);
	if (kind != own->kind && !other)
		return false;
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++) {
		if (entry->number == NO_NUMBER || !is_mentioned(mentions, kind, entry->number) ||
		    g_hash_table_contains(ambiguous, GINT_TO_POINTER(entry->number)))
			continue;
		struct move move = { kind, entry->number,
				     number_today(other ? other : own, entry) };
		if (move.to != move.from)
			g_array_append_val(moves, move);
	}
	return true;
}

static void renumber_value(cJSON *value, const struct rewriting *how)
{
	g_autoptr(GBytes) renumbered = renumber_text(slice_of(cJSON_GetStringValue(value)), how);

	if (renumbered) {
		g_autofree char *text = slice_dup(slice_of_bytes(renumbered));
		cJSON_SetValuestring(value, text);
	}
	for (cJSON *child = value->child; child; child = child->next)
		renumber_value(child, how);
}

bool history_renumber_text(struct project *project, const struct history *history,
			   struct past_entry *entry, GArray *moves, GError **err)
{
	bool recalled = entry->tier == TIER_DROPPED || entry->text != entry->wordings->pdata[0];
	g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(struct mention));
	g_autoptr(Renumbering) renumbering = renumbering_new();
	struct rewriting how = { .renumbering = renumbering,
				 .path = history->path,
				 .kind = history->kind };
	cJSON *field;

	if (!recalled || !*entry->text->commit.hex)
		return true;
	g_autoptr(Project) then = project_at(project->repo, entry->text->commit.hex, err);
	collect_mentions(wording_fields(entry->text), mentions);
	for (const struct kind *kind = kinds; then && kind < kinds + KIND_COUNT; kind++)
		if (kind->compacts && is_mentioned(mentions, kind, NO_NUMBER) &&
		    !find_moves(project, then, history, kind, mentions, moves, err))
			return false;
	for (guint i = 0; i < moves->len; i++) {
		const struct move *move = &g_array_index(moves, struct move, i);
		renumbering_add(renumbering, move->kind, NULL, move->from, move->to);
	}
	/* What was edited in the archive since has today's numbers already. */
	cJSON_ArrayForEach(field, past_entry_fields(entry))
		if (fields_equal(field, json_member(wording_fields(entry->text), field->string)))
			renumber_value(field, &how);
	return then;
}
