#include "merge/forecast.h"

#include "git/cache.h"
#include "memory/pairing.h"
#include "merge/match.h"

/* Records are not merged, so pairing them is all the matching that they need. */
static GArray *forecast_records(const struct log *base, const struct log *settled,
				const struct log *incoming)
{
	g_autoptr(Pairing) old = pairing_find(base, incoming),
			   known = pairing_find(settled, incoming);
	g_autoptr(GArray) claimants = g_array_new(FALSE, FALSE, sizeof(struct claimant));
	GArray *new_entries = g_array_new(FALSE, FALSE, sizeof(struct new_entry));

	for (const struct entry *entry = settled->entries; entry < log_end(settled); entry++)
		g_array_append_vals(claimants, &(struct claimant){ .in[OURS] = entry }, 1);
	for (const struct entry *entry = incoming->entries; entry < log_end(incoming); entry++) {
		const struct entry *twin = pairing_predecessor(known, entry);
		if (!pairing_predecessor(old, entry) && !(twin && same_headline(twin, entry)))
			g_array_append_vals(claimants, &(struct claimant){ .in[THEIRS] = entry },
					    1);
	}
	assign_numbers(
		&(struct assignment){ .log = { base, settled, incoming }, .claimants = claimants });
	for (guint i = settled->count; i < claimants->len; i++) {
		const struct claimant *claimant = &g_array_index(claimants, struct claimant, i);
		g_array_append_vals(
			new_entries,
			&(struct new_entry){ claimant->in[THEIRS], claimant->number, NULL }, 1);
	}
	return new_entries;
}

GArray *forecast_new_entries(struct log *base, struct log *settled, struct log *incoming)
{
	const struct merge_context context = MERGE_ALONE;

	if (incoming->kind->folders)
		return forecast_records(base, settled, incoming);
	g_autoptr(Matches) matches =
		matches_find((struct log *[]){ base, settled, incoming }, &context);
	GArray *new_entries = g_array_new(FALSE, FALSE, sizeof(struct new_entry));

	matches_assign(matches, &context, NULL, NULL);
	for (size_t i = 0; i < incoming->count; i++) {
		const struct entry_match *match = matches->of[THEIRS][i];
		struct new_entry new_entry = { match->in[THEIRS], match->number, NULL };
		if (!match->in[BASE] && !match->in[OURS])
			g_array_append_val(new_entries, new_entry);
	}
	return new_entries;
}

/* Each entry's index in `incoming`, and its number after the merge. */
static GString *pack_forecast(const GArray *added, const struct log *incoming)
{
	GString *packed = g_string_new(NULL);

	for (guint i = 0; i < added->len; i++) {
		const struct new_entry *new = &g_array_index(added, struct new_entry, i);
		g_string_append_printf(packed, " %td %ld", new->entry - incoming->entries,
				       new->number);
	}
	return packed;
}

static GArray *unpack_forecast(const char *packed, const struct log *incoming)
{
	GArray *added = g_array_new(FALSE, FALSE, sizeof(struct new_entry));

	for (char *rest = (char *)packed; *rest;) {
		struct new_entry new = { .entry = incoming->entries + strtol(rest, &rest, 10) };
		new.number = strtol(rest, &rest, 10);
		g_array_append_val(added, new);
	}
	return added;
}

/* On a long-lived branch, matching the same three versions again would be most of `status`. */
static GArray *forecast_once(struct repo *repo, struct log *base, struct log *settled,
			     struct log *incoming)
{
	struct cache *cache = cache_of_files(repo);

	if (!cache)
		return forecast_new_entries(base, settled, incoming);
	g_autofree char *of_base = cache_key_of(incoming->kind->name, base->text);
	g_autofree char *of_two = cache_key_of(of_base, settled->text);
	g_autofree char *key = cache_key_of(of_two, incoming->text);
	const char *known = cache_get(cache, key).ptr;
	if (known)
		return unpack_forecast(known, incoming);
	GArray *added = forecast_new_entries(base, settled, incoming);
	g_autoptr(GString) packed = pack_forecast(added, incoming);
	cache_put(cache, key, slice_of_string(packed));
	return added;
}

GArray *forecast_project(struct project *base, struct project *settled, struct project *incoming,
			 GError **err)
{
	const GPtrArray *paths = project_numbered_paths(incoming, err);
	g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct new_entry));

	for (guint i = 0; paths && i < paths->len; i++) {
		const char *path = paths->pdata[i];
		const struct kind *kind = project_kind(incoming, path);
		const struct log *old, *ours, *theirs;
		bool same;
		if (!project_same(base, incoming, path, &same, err))
			return NULL;
		if (same)
			continue;
		if (!project_log(base, kind, path, &old, err) ||
		    !project_log(settled, kind, path, &ours, err) ||
		    !project_log(incoming, kind, path, &theirs, err))
			return NULL;
		if (!theirs || theirs == old)
			continue;
		g_autoptr(Log) none = log_parse(kind, NULL, err);
		if (!none)
			return NULL;
		g_autoptr(GArray) added =
			forecast_once(incoming->repo, old ? (struct log *)old : none,
				      ours ? (struct log *)ours : none, (struct log *)theirs);
		for (guint k = 0; k < added->len; k++)
			g_array_index(added, struct new_entry, k).path = path;
		g_array_append_vals(all, added->data, added->len);
	}
	return paths ? g_steal_pointer(&all) : NULL;
}

cJSON *move_to_json(const struct move *move)
{
	cJSON *json = JSON_OF({ "artifact", move->kind->name });

	json_add_number(json, "from", move->from);
	json_add_number(json, "to", move->to);
	return json;
}
