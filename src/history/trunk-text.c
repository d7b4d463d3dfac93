#include "history/trunk-text.h"

#include "format/yaml/lines.h"
#include "git/config.h"
#include "git/fork.h"
#include "memory/fingerprint.h"

/* Items have no number that would show when the search has gone past their birth. */
#define ITEM_SEARCH_DEPTH 100

struct trunk_text {
	struct repo *repo;
	const struct kind *kind;
	char *path;
	const char *horizon;   /* see compact_plan_held() */
	struct object_id fork; /* of the horizon and the trunk */
	GPtrArray *tips;       /* NULL until the first question; ends with NULL */
	GHashTable *prints;
	struct versions *history;
	size_t versions_read;
	long reached;    /* the highest number in the oldest version read */
	GError *failure; /* the first of git's */
};

struct trunk_text *trunk_text_new(struct repo *repo, const struct kind *kind, const char *path)
{
	struct trunk_text *trunk_text = g_new(struct trunk_text, 1);

	*trunk_text = (struct trunk_text){
		.repo = repo,
		.kind = kind,
		.path = g_strdup(path),
		.prints = g_hash_table_new(NULL, NULL),
		.reached = NO_NUMBER,
	};
	return trunk_text;
}

void trunk_text_free(struct trunk_text *trunk_text)
{
	g_free(trunk_text->path);
	g_clear_pointer(&trunk_text->tips, g_ptr_array_unref);
	g_clear_pointer(&trunk_text->history, versions_free);
	g_hash_table_unref(trunk_text->prints);
	g_clear_error(&trunk_text->failure);
	g_free(trunk_text);
}

/* Where the next failure goes. */
static GError **failure_of(struct trunk_text *trunk_text)
{
	return trunk_text->failure ? NULL : &trunk_text->failure;
}

static void add_print(GHashTable *prints, guint64 print)
{
	g_hash_table_add(prints, GSIZE_TO_POINTER(print));
}

/* Outside the scalars, a '#' can only open a comment. */
static void add_comments_between(GHashTable *prints, struct slice text, size_t start, size_t end)
{
	for (const char *hash;
	     start < end && (hash = memchr(text.ptr + start, '#', end - start));) {
		size_t opening = (size_t)(hash - text.ptr);
		start = text_line_end(text, opening);
		add_print(prints, text_print(slice_cut(text, opening, start)));
	}
}

/* Those from `*done` up to the last scalar of `node`. */
static void add_comments(GHashTable *prints, const struct yml_node *node, size_t *done)
{
	if (node->kind == YML_SCALAR || node->alias_of) {
		add_comments_between(prints, node->doc->text, *done, node->start);
		*done = MAX(*done, node->end);
		return;
	}
	for (size_t i = 0; i < node->count; i++) {
		if (yml_key_at(node, i))
			add_comments(prints, yml_key_at(node, i), done);
		add_comments(prints, yml_at(node, i), done);
	}
}

/* The comments above an entry follow it into the archive, so only dropping loses those. */
static void add_comments_of(GHashTable *prints, const struct entry *entry, enum fate fate)
{
	struct yml_lines lines = { .lead = entry->node->start,
				   .line = entry->node->start,
				   .end = entry->node->end };

	if (yml_is_block(entry->node->parent))
		lines = yml_lines_of(entry->node);
	size_t done = fate == FATE_DROPPED && entry->node->index ? lines.lead : lines.line;
	add_comments(prints, entry->node, &done);
	add_comments_between(prints, entry->log->text, done, lines.end);
}

/* Such a summary says nothing that the entry did not. */
static bool is_own_summary(const struct entry *entry, const struct yml_node *summary)
{
	g_autoptr(cJSON) item = compact_archive_item(entry);

	return !g_strcmp0(json_string(item, "summary"), yml_string(summary));
}

/* What its archive item says, value by value, since one may be a copy of another. */
static void add_line(GHashTable *prints, const struct entry *entry)
{
	guint64 headline = entry_print(entry, PRINT_EXACT_HEADLINE);
	const struct yml_node *node = entry->node;

	add_print(prints, headline);
	if (yml_is(node, YML_SCALAR) && !is_own_summary(entry, node))
		add_print(prints, node->hash);
	for (size_t i = 0; yml_key_at(node, i); i++) {
		const char *key = yml_string(yml_key_at(node, i));
		if (!g_strcmp0(key, "number") ||
		    !(entry->archived || log_archive_keeps(entry->log, key)) ||
		    (!g_strcmp0(key, "summary") && is_own_summary(entry, yml_at(node, i))))
			continue;
		add_print(prints, hash_combine(headline, yml_at(node, i)->hash));
	}
}

/* Hashes of all that `fate` would take from the entry. */
static void add_at_stake(GHashTable *prints, const struct entry *entry, enum fate fate)
{
	if (!entry->archived)
		add_print(prints, entry_print(entry, PRINT_DETAIL));
	if (fate == FATE_DROPPED)
		add_line(prints, entry);
	if (entry->node)
		add_comments_of(prints, entry, fate);
}

/* Returns its highest number, or `otherwise` if it does not parse. */
static long learn(struct trunk_text *trunk_text, GBytes *text, long otherwise)
{
	g_autoptr(Log) log =
		text ? log_parse_once(trunk_text->repo, trunk_text->kind, text, NULL) : NULL;

	for (size_t i = 0; log && i < log->count; i++)
		add_at_stake(trunk_text->prints, &log->entries[i], FATE_DROPPED);
	return log ? log->highest : otherwise;
}

static void read_tips(struct trunk_text *trunk_text)
{
	struct repo *repo = trunk_text->repo;
	GPtrArray *tips = trunk_text->tips = fork_trunk_tips(repo, failure_of(trunk_text));

	if (tips && trunk_text->horizon) {
		fork_find(repo, trunk_text->horizon, (const char *const *)tips->pdata,
			  &trunk_text->fork, failure_of(trunk_text));
		g_ptr_array_set_size(tips, 0);
		g_ptr_array_add(tips, *trunk_text->fork.hex ? trunk_text->fork.hex : NULL);
		g_ptr_array_add(tips, NULL);
	}
	for (guint i = 0; tips && tips->pdata[i]; i++) {
		g_autoptr(GBytes) text = NULL;
		object_read_at(repo, tips->pdata[i], trunk_text->path, &text,
			       failure_of(trunk_text));
		long highest = learn(trunk_text, text, text ? G_MAXLONG : NO_NUMBER);
		trunk_text->reached = MAX(trunk_text->reached, highest);
	}
}

static bool read_further(struct trunk_text *trunk_text, const struct entry *entry)
{
	if (trunk_text->failure || !trunk_text->tips->pdata[0] ||
	    (entry->block ? trunk_text->versions_read >= ITEM_SEARCH_DEPTH
			  : trunk_text->reached < entry->number))
		return false;
	if (!trunk_text->history)
		trunk_text->history = versions_open(trunk_text->repo,
						    (const char *const *)trunk_text->tips->pdata,
						    trunk_text->path, failure_of(trunk_text));
	g_autoptr(GBytes) text = trunk_text->history ? versions_next(trunk_text->history, NULL,
								     failure_of(trunk_text))
						     : NULL;
	trunk_text->reached = learn(trunk_text, text, trunk_text->reached);
	trunk_text->versions_read++;
	return text;
}

bool trunk_text_holds(const struct entry *entry, enum fate fate, void *data)
{
	struct trunk_text *trunk_text = data;
	g_autoptr(GHashTable) at_stake = g_hash_table_new(NULL, NULL);

	add_at_stake(at_stake, entry, fate);
	if (!trunk_text->tips && !trunk_text->failure)
		read_tips(trunk_text);
	g_autoptr(GList) prints = g_hash_table_get_keys(at_stake);
	for (const GList *print = prints; print; print = print->next)
		while (!g_hash_table_contains(trunk_text->prints, print->data))
			if (!read_further(trunk_text, entry))
				return false;
	return true;
}

bool limits_load(struct repo *repo, const struct kind *kind, struct limits *limits, GError **err)
{
	g_autofree char *full = g_strconcat("agentera.", kind->name, ".full", NULL);
	g_autofree char *archived = g_strconcat("agentera.", kind->name, ".archived", NULL);

	*limits = DEFAULT_LIMITS;
	return config_load(repo, err) && config_get_count(repo, full, &limits->full, err) &&
	       config_get_count(repo, archived, &limits->archived, err) &&
	       (limits->full || error_refuse(err, "%s must be at least 1", full));
}

enum fate *compact_plan_held(struct repo *repo, const struct log *log, const char *path,
			     const char *horizon, struct limits *limits, GError **err)
{
	g_autoptr(TrunkText) trunk_text = trunk_text_new(repo, log->kind, path);

	if (!limits_load(repo, log->kind, limits, err))
		return NULL;
	trunk_text->horizon = horizon;
	g_autofree enum fate *fates =
		compact_plan(log, &(struct compaction){ *limits, trunk_text_holds, trunk_text });
	if (trunk_text->failure)
		error_fatal(err, "%s", trunk_text->failure->message);
	return trunk_text->failure ? NULL : g_steal_pointer(&fates);
}

GBytes *compact_text(struct repo *repo, const struct kind *kind, const char *path, GBytes *text,
		     GError **err)
{
	struct limits limits;
	g_autoptr(Log) log = log_parse_once(repo, kind, text, err);
	g_autofree enum fate *fates =
		log ? compact_plan_held(repo, log, path, NULL, &limits, err) : NULL;
	GBytes *compacted = fates ? compact_apply(log, fates, err) : NULL;

	if (!compacted && (fates || !log))
		error_in_file(err, path);
	return compacted;
}
