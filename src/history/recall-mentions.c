#include "history/recall-mentions.h"

#include "memory/fields.h"
#include "renumber/apply.h"

struct search {
	struct snapshot *files;
	const struct layout *layout;
	const struct history *history; /* of the entry that is retold */
	struct snapshot *then;         /* the commit that brought its text */
	GArray *mentions;              /* of struct mention */
	GArray *moves;
};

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
			if (bearer->number != NO_NUMBER && fields_equal(wording->fields, fields))
				return bearer->number;
	return then->number;
}

static void add_moves(struct search *search, const struct log *then, const struct history *history)
{
	g_autoptr(GHashTable) ambiguous = log_repeated_numbers(then);

	for (const struct entry *entry = then->entries; entry < log_end(then); entry++) {
		if (entry->number == NO_NUMBER ||
		    !is_mentioned(search->mentions, then->kind, entry->number) ||
		    g_hash_table_contains(ambiguous, GINT_TO_POINTER(entry->number)))
			continue;
		struct move move = { .kind = then->kind,
				     .from = entry->number,
				     .to = number_today(history, entry) };
		if (move.to != move.from)
			g_array_append_val(search->moves, move);
	}
}

static bool find_moves(struct search *search, const struct kind *kind, GError **err)
{
	bool own = kind == search->history->kind;
	g_autoptr(Layout) layout = layout_load(search->then, err);

	if (!layout)
		return false;
	const char *path = kind->path ? layout->paths[kind->id]
			   : own      ? search->history->path
				      : NULL;
	g_autoptr(Log) then = path ? log_read(search->then, kind, path, NULL) : NULL;
	if (!then || then->highest == NO_NUMBER)
		return true;
	g_autoptr(History) other = own ? NULL
				       : history_load_for(search->files, search->layout, kind, NULL,
							  then->highest, err);
	if (own || other)
		add_moves(search, then, own ? search->history : other);
	return own || other;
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

/* What was edited in the archive since has today's numbers already. */
static void renumber_fields(struct past_entry *entry, const struct history *history,
			    const GArray *moves)
{
	g_autoptr(Renumbering) renumbering = renumbering_new();
	cJSON *field;

	for (guint i = 0; i < moves->len; i++) {
		const struct move *move = &g_array_index(moves, struct move, i);
		renumbering_add(renumbering, move->kind, NULL, move->from, move->to);
	}
	cJSON_ArrayForEach(field, entry->fields)
		if (fields_equal(field, json_member(entry->text->fields, field->string)))
			renumber_value(field, &(struct rewriting){ .renumbering = renumbering,
								   .path = history->path,
								   .kind = history->kind });
}

bool recall_mentions(struct snapshot *files, const struct layout *layout,
		     const struct history *history, struct past_entry *entry, GArray *moves,
		     GError **err)
{
	bool recalled = entry->tier == TIER_DROPPED || entry->text != entry->wordings->pdata[0];

	if (!recalled || !*entry->text->commit.hex)
		return true;
	g_autoptr(Snapshot) then =
		snapshot_of_commit(snapshot_repo(files), entry->text->commit.hex);
	g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(struct mention));
	struct search search = { files, layout, history, then, mentions, moves };

	collect_mentions(entry->text->fields, mentions);
	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++)
		if (row->compacts && is_mentioned(mentions, row, NO_NUMBER) &&
		    !find_moves(&search, row, err))
			return false;
	renumber_fields(entry, history, moves);
	return true;
}
