#include "memory/holdings.h"

#include "git/config.h"
#include "git/trunk.h"
#include "git/versions.h"
#include "memory/fingerprint.h"

/* Items have no number that would show when the search has gone past their birth. */
#define ITEM_SEARCH_DEPTH 100

struct holdings {
	struct repo *repo;
	const struct artifact *artifact;
	char *path;
	char *horizon; /* see holdings_rewind() */
	GPtrArray *tips; /* NULL until the first question; ends with NULL */
	GHashTable *prints;
	struct versions *history;
	size_t versions_read;
	long reached; /* the highest number in the oldest version read */
};

struct holdings *holdings_new(struct repo *repo, const struct artifact *artifact, const char *path)
{
	struct holdings *holdings = g_new(struct holdings, 1);

	*holdings = (struct holdings){
		.repo = repo,
		.artifact = artifact,
		.path = g_strdup(path),
		.prints = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
		.reached = NO_NUMBER,
	};
	return holdings;
}

void holdings_free(struct holdings *holdings)
{
	g_free(holdings->path);
	g_free(holdings->horizon);
	g_clear_pointer(&holdings->tips, g_ptr_array_unref);
	g_clear_pointer(&holdings->history, versions_free);
	g_hash_table_unref(holdings->prints);
	g_free(holdings);
}

void holdings_rewind(struct holdings *holdings, const char *commit)
{
	holdings->horizon = g_strdup(commit);
}

/* What an archive item says. Its summary may be worded anew, so the headline stands for it. */
static guint64 line_print(const struct entry *entry)
{
	return hash_combine(entry_print(entry, PRINT_HEADLINE),
			    value_shape(yml_get(entry->node, "satisfaction")));
}

static void remember(struct holdings *holdings, guint64 print)
{
	g_hash_table_add(holdings->prints, g_memdup2(&print, sizeof(print)));
}

/* Returns its highest number, or `otherwise` if it does not parse. */
static long learn(struct holdings *holdings, GBytes *text, long otherwise)
{
	g_autoptr(Log) log = text ? log_parse(holdings->artifact, text, NULL) : NULL;

	for (size_t i = 0; log && i < log->count; i++) {
		remember(holdings, entry_print(&log->entries[i], PRINT_DETAIL));
		remember(holdings, line_print(&log->entries[i]));
	}
	return log ? log->highest : otherwise;
}

/* Replaces the tips by the newest commit that they share with the horizon. */
static void rewind_tips(struct holdings *holdings)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	struct object_id id;

	g_strv_builder_add_many(builder, "merge-base", holdings->horizon, NULL);
	for_each_ptr(const char, tip, holdings->tips)
		if (object_resolve(holdings->repo, tip, &id, NULL) && *id.hex)
			g_strv_builder_add(builder, id.hex);
	g_auto(GStrv) args = g_strv_builder_end(builder);
	g_free(holdings->horizon);
	holdings->horizon = git_read_line(holdings->repo, (const char *const *)args, NULL);
	g_ptr_array_set_size(holdings->tips, 0);
	if (holdings->horizon)
		g_ptr_array_add(holdings->tips, holdings->horizon);
}

static void read_tips(struct holdings *holdings)
{
	objects_prepare(holdings->repo);
	const struct trunk *trunk = trunk_of(holdings->repo, NULL);
	GPtrArray *tips = holdings->tips = g_ptr_array_new();

	if (trunk && (trunk->checked_out || trunk->local))
		g_ptr_array_add(tips, trunk->checked_out ? "HEAD" : trunk->local);
	if (trunk)
		g_ptr_array_extend(tips, trunk->published, NULL, NULL);
	if (holdings->horizon)
		rewind_tips(holdings);
	for_each_ptr(const char, tip, tips) {
		g_autofree char *name = g_strconcat(tip, ":", holdings->path, NULL);
		g_autoptr(GBytes) text = NULL;
		object_read(holdings->repo, name, NULL, &text, NULL);
		long highest = learn(holdings, text, text ? G_MAXLONG : NO_NUMBER);
		holdings->reached = MAX(holdings->reached, highest);
	}
	g_ptr_array_add(tips, NULL);
}

static bool read_further(struct holdings *holdings, const struct entry *entry)
{
	if (!holdings->tips->pdata[0] ||
	    (entry->block ? holdings->versions_read >= ITEM_SEARCH_DEPTH
			  : holdings->reached < entry->number))
		return false;
	if (!holdings->history)
		holdings->history =
			versions_open(holdings->repo, (const char *const *)holdings->tips->pdata,
				      holdings->path, NULL);
	g_autoptr(GBytes) text =
		holdings->history ? versions_next(holdings->history, NULL, NULL) : NULL;
	holdings->reached = learn(holdings, text, holdings->reached);
	holdings->versions_read++;
	return text;
}

static bool has(struct holdings *holdings, const struct entry *entry, guint64 print)
{
	if (!holdings->tips)
		read_tips(holdings);
	while (!g_hash_table_contains(holdings->prints, &print))
		if (!read_further(holdings, entry))
			return false;
	return true;
}

bool holdings_hold(const struct entry *entry, enum fate fate, void *data)
{
	return (entry->archived || has(data, entry, entry_print(entry, PRINT_DETAIL))) &&
	       (fate != FATE_DROPPED || has(data, entry, line_print(entry)));
}

bool limits_load(struct repo *repo, const struct artifact *artifact, struct limits *limits,
		 GError **err)
{
	g_autofree char *full = g_strconcat("agentera.", artifact->name, ".full", NULL);
	g_autofree char *archived = g_strconcat("agentera.", artifact->name, ".archived", NULL);

	*limits = DEFAULT_LIMITS;
	return config_load(repo, err) && config_get_count(repo, full, &limits->full, err) &&
	       config_get_count(repo, archived, &limits->archived, err) &&
	       (limits->full || error_refuse(err, "%s must be at least 1", full));
}

GBytes *compact_text(struct repo *repo, const struct artifact *artifact, const char *path,
		     GBytes *text, GError **err)
{
	g_autoptr(Holdings) holdings = holdings_new(repo, artifact, path);
	struct compaction how = { .held = holdings_hold, .data = holdings };

	if (!limits_load(repo, artifact, &how.limits, err))
		return NULL;
	g_autoptr(Log) log = log_parse(artifact, text, err);
	g_autofree enum fate *fates = log ? compact_plan(log, &how) : NULL;
	GBytes *compacted = log ? compact_apply(log, fates, err) : NULL;
	if (!compacted)
		error_in_file(err, path);
	return compacted;
}
