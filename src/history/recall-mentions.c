/*
 * The entries that an old text mentions may have been dropped since, so no two versions of their
 * log show where they went, as renumber/infer.h would need. Their history does.
 */
#include "base/json-pack.h"
#include "git/cache.h"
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

static long lowest_mentioned(const GArray *mentions, const struct kind *kind)
{
	long lowest = G_MAXLONG;

	for (guint i = 0; i < mentions->len; i++)
		if (g_array_index(mentions, struct mention, i).kind == kind)
			lowest = MIN(lowest, g_array_index(mentions, struct mention, i).first);
	return lowest;
}

/*
 * A wording knows the commit that brought it in, and no other. So look at the log in the commit,
 * and keep what it showed: the content of the entry that had the number, if just one had.
 */
static struct slice content_at(struct repo *repo, const struct history *history, long number,
			       const char *commit, GError **err)
{
	const struct kind *kind = history->kind;
	struct cache *cache = cache_of(repo, "bearers");
	g_autofree char *key =
		g_strdup_printf("%s %ld %s %s", commit, number, kind->name, history->path);
	struct slice known = cache_get(cache, key);

	if (known.ptr)
		return known;
	g_autoptr(Project) then = project_at(repo, commit, err);
	g_autoptr(StoredLog) stored =
		then ? stored_log_load(then, kind, kind->path ? NULL : history->path, NULL, NULL)
		     : NULL;
	if (!then || !objects_are_sound(repo, err))
		return known;
	const struct entry *entry = stored ? log_find(stored->log, number) : NULL;
	g_autoptr(GHashTable) ambiguous = entry ? log_repeated_numbers(stored->log) : NULL;
	g_autoptr(GString) packed = g_string_new(NULL);
	if (entry && !g_hash_table_contains(ambiguous, GINT_TO_POINTER(number))) {
		g_autoptr(cJSON) fields = entry_to_json(entry);
		json_pack(packed, fields);
	}
	return cache_put(cache, key, slice_of_string(packed));
}

bool history_bearer_at(struct project *project, const struct history *history, long number,
		       const char *commit, const struct past_entry **entry, GError **err)
{
	struct slice packed = content_at(project->repo, history, number, commit, err);
	g_autoptr(cJSON) fields = json_unpack(&packed);
	g_autoptr(GPtrArray) bearers = history_find(history, number);

	for_each_ptr(const struct past_entry, bearer, bearers)
		for_each_ptr(const struct wording, wording, bearer->wordings)
			if (fields && fields_equal(wording_fields(wording), fields))
				return (*entry = bearer);
	return packed.ptr;
}

static bool find_moves(struct project *project, struct past_entry *entry, const struct kind *kind,
		       const GArray *mentions, GError **err)
{
	const struct history *history = entry->history;

	if (kind != history->kind && !kind->path)
		return true;
	long lowest = lowest_mentioned(mentions, kind);
	g_autoptr(History) other =
		kind == history->kind && !*history->horizon.hex
			? NULL
			: history_load(project, kind, kind->path ? NULL : history->path, lowest,
				       err);
	if (!other && (kind != history->kind || *history->horizon.hex))
		return false;
	history = other ? other : history;
	for_each_ptr(const struct past_entry, mover, history->entries)
		for (guint i = 0; mover->number != NO_NUMBER && i < mover->former_numbers->len;
		     i++) {
			struct move move = { kind, g_array_index(mover->former_numbers, long, i),
					     mover->number };
			const struct past_entry *meant = NULL;
			if (is_mentioned(mentions, kind, move.from) &&
			    !history_bearer_at(project, history, move.from, entry->text->commit.hex,
					       &meant, err))
				return false;
			if (meant == mover)
				g_array_append_val(entry->moves, move);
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

bool history_renumber_text(struct project *project, struct past_entry *entry, GError **err)
{
	const struct history *history = entry->history;
	bool recalled = entry->tier == TIER_DROPPED || entry->text != entry->wordings->pdata[0];
	g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(struct mention));
	g_autoptr(Renumbering) renumbering = renumbering_new();
	struct rewriting how = { .renumbering = renumbering,
				 .path = history->path,
				 .kind = history->kind };
	cJSON *field;

	if (entry->moves || !recalled || !*entry->text->commit.hex)
		return true;
	GArray *moves = entry->moves = g_array_new(FALSE, FALSE, sizeof(struct move));
	collect_mentions(wording_fields(entry->text), mentions);
	for (const struct kind *kind = kinds; kind < kinds + KIND_COUNT; kind++)
		if (kind->compacts && is_mentioned(mentions, kind, NO_NUMBER) &&
		    !find_moves(project, entry, kind, mentions, err))
			return false;
	for (guint i = 0; i < moves->len; i++) {
		const struct move *move = &g_array_index(moves, struct move, i);
		renumbering_add(renumbering, move->kind, NULL, move->from, move->to);
	}
	/* What was edited in the archive since has today's numbers already. */
	cJSON_ArrayForEach(field, past_entry_fields(entry))
		if (fields_equal(field, json_member(wording_fields(entry->text), field->string)))
			renumber_value(field, &how);
	return true;
}
