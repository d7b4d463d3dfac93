#include "history/recall-mentions.h"

#include "memory/fields.h"
#include "merge/merge.h"
#include "renumber/map.h"

struct reteller {
	struct snapshot *files;
	const struct layout *layout;
	const struct history *history; /* of the entry that is retold */
	struct snapshot *then;         /* the commit that brought its text */
	GArray *mentions;              /* of struct reference */
	GArray *moves;
};

static void collect_mentions(const cJSON *value, GArray *mentions)
{
	struct reference_scan scan = { .text = slice_of(cJSON_GetStringValue(value)) };

	for (const struct reference *mention; (mention = reference_next(&scan));)
		g_array_append_vals(mentions, mention, 1);
	for (const cJSON *child = value->child; child; child = child->next)
		collect_mentions(child, mentions);
}

/* With NO_NUMBER, whether any entry of the artifact is. */
static bool is_mentioned(const GArray *mentions, const struct artifact *artifact, long number)
{
	for (guint i = 0; i < mentions->len; i++) {
		const struct reference *mention = &g_array_index(mentions, struct reference, i);
		if (mention->artifact == artifact &&
		    (number == NO_NUMBER || (mention->first <= number && number <= mention->last)))
			return true;
	}
	return false;
}

static long number_today(const struct history *history, const struct entry *then)
{
	g_autoptr(GPtrArray) bearers = history_find(history, then->number);
	g_autoptr(cJSON) fields = entry_to_json(then);

	for_each_ptr(const struct recollection, bearer, bearers)
		for_each_ptr(const struct wording, wording, bearer->wordings)
			if (bearer->number != NO_NUMBER && fields_equal(wording->fields, fields))
				return bearer->number;
	return then->number;
}

static void add_moves(struct reteller *reteller, const struct log *then,
		      const struct history *history)
{
	g_autoptr(GHashTable) ambiguous = log_repeated_numbers(then);

	for (const struct entry *entry = then->entries; entry < log_end(then); entry++) {
		if (entry->number == NO_NUMBER ||
		    !is_mentioned(reteller->mentions, then->artifact, entry->number) ||
		    g_hash_table_contains(ambiguous, GINT_TO_POINTER(entry->number)))
			continue;
		struct move move = { .artifact = then->artifact,
				     .from = entry->number,
				     .to = number_today(history, entry) };
		if (move.to != move.from)
			g_array_append_val(reteller->moves, move);
	}
}

static bool find_moves(struct reteller *reteller, const struct artifact *artifact, GError **err)
{
	bool own = artifact == reteller->history->artifact;
	g_autoptr(Layout) layout = layout_load(reteller->then, err);

	if (!layout)
		return false;
	const char *path = artifact->path ? layout->paths[artifact->id]
			   : own          ? reteller->history->path
					  : NULL;
	g_autoptr(Log) then = path ? log_read(reteller->then, artifact, path, NULL) : NULL;
	if (!then || then->highest == NO_NUMBER)
		return true;
	g_autoptr(History) other = own ? NULL
				       : history_load_for(reteller->files, reteller->layout,
							  artifact, NULL, then->highest, err);
	if (own || other)
		add_moves(reteller, then, own ? reteller->history : other);
	return own || other;
}

static void translate_value(cJSON *value, const struct rewriting *how)
{
	if (cJSON_IsString(value)) {
		g_autoptr(Splice) splice = splice_new(slice_of(value->valuestring));
		translate_mentions(splice, slice_of(value->valuestring), how);
		g_autoptr(GBytes) bytes = splice_apply(splice);
		g_autofree char *text = slice_dup(slice_of_bytes(bytes));
		cJSON_SetValuestring(value, text);
	}
	for (cJSON *child = value->child; child; child = child->next)
		translate_value(child, how);
}

/* What was edited in the archive since has today's numbers already. */
static void translate_fields(struct recollection *entry, const char *path, const GArray *moves)
{
	g_autoptr(Translation) translation = translation_new();
	cJSON *field;

	for (guint i = 0; i < moves->len; i++) {
		const struct move *move = &g_array_index(moves, struct move, i);
		translation_add(translation, move->artifact, NULL, move->from, move->to);
	}
	cJSON_ArrayForEach(field, entry->fields)
		if (fields_equal(field, json_member(entry->text->fields, field->string)))
			translate_value(field, &(struct rewriting){ .translation = translation,
								    .path = path });
}

bool retell(struct snapshot *files, const struct layout *layout, const struct history *history,
	    struct recollection *entry, GArray *moves, GError **err)
{
	bool recalled = entry->tier == TIER_DROPPED || entry->text != entry->wordings->pdata[0];

	if (!recalled || !*entry->text->commit.hex)
		return true;
	g_autoptr(Snapshot) then =
		snapshot_of_commit(snapshot_repo(files), entry->text->commit.hex);
	g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(struct reference));
	struct reteller reteller = { files, layout, history, then, mentions, moves };

	collect_mentions(entry->text->fields, mentions);
	for (const struct artifact *row = artifacts; row < artifacts + ARTIFACT_COUNT; row++)
		if (row->compacts && is_mentioned(mentions, row, NO_NUMBER) &&
		    !find_moves(&reteller, row, err))
			return false;
	translate_fields(entry, history->path, moves);
	return true;
}
