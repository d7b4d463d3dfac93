#include "check/ratchet.h"

#include "base/queues.h"
#include "git/fork.h"
#include "memory/v1/read.h"

/* An entry's neighbours change without its doing, so these only speak of a new one. */
#define RULES_OF_NEW_ENTRIES (RULE_BIT(RULE_NUMBER_SKIPPED) | RULE_BIT(RULE_PHASE))

struct project *origin_project(struct origin *origin, GError **err)
{
	if (!origin->project)
		origin->project = project_of(origin->files, err);
	return origin->project;
}

static void version_free(void *data)
{
	struct version *version = data;

	g_ptr_array_unref(version->pairings);
	log_free(version->base);
	log_free(version->log);
	g_clear_error(&version->broken);
	g_clear_pointer(&version->text, g_bytes_unref);
	g_free(version->path);
	g_free(version);
}

static bool read_version(struct version *version, const char *path, GError **err)
{
	GBytes *text;

	g_free(version->path);
	version->path = g_strdup(path);
	if (!read_or_refuse(version->origin->files, path, &text, &version->broken, err))
		return false;
	version->text = bytes_ref(text);
	return true;
}

/* The file of this kind that the origin had and that is no longer one, if there is such. */
static bool follow_move(struct version *version, const struct checked_file *now, GError **err)
{
	const struct project *then = version->origin->project;
	g_autoptr(GPtrArray) paths =
		layout_list_kind(then->layout, now->kind->id, then->files, err);

	if (!paths)
		return false;
	for_each_ptr(const char, path, paths) {
		GBytes *still = NULL;
		if (!now->kind->path && !snapshot_read(now->project->files, path, &still, err))
			return false;
		if (!still)
			return read_version(version, path, err);
	}
	return true;
}

/* Markdown that was never committed still lies beside the file that was made of it. */
static GBytes *before_migration(const struct version *version, const struct checked_file *now)
{
	GBytes *text = v1_predict(version->origin->files, now->path);

	return text ? text : v1_predict(now->project->files, now->path);
}

static bool load_version(struct version *version, const struct checked_file *now, GError **err)
{
	const char *commit = version->origin->commit;
	g_autoptr(GError) failure = NULL;

	if (!origin_project(version->origin, err) || !read_version(version, now->path, err))
		return false;
	if (!version->text && !version->broken && now->kind->schema &&
	    !follow_move(version, now, err))
		return false;
	if (!version->text && !version->broken && !now->absent &&
	    now->kind->format == FORMAT_YAML && now->kind->mapping_name)
		version->migrated = (version->text = before_migration(version, now));
	if (!version->broken)
		version->log = log_parse_once(now->project->repo, now->kind, version->text,
					      &version->broken);
	if (version->broken && now->log) {
		g_autoptr(Versions) history =
			versions_open(now->project->repo, ARGS(commit ? commit : "HEAD"),
				      version->path, &failure);
		version->log = log_next_version(history, now->kind, &failure);
	}
	if (failure && !g_error_matches(failure, AGENTERA_ERROR, ERROR_REFUSED))
		return error_fatal(err, "%s", failure->message);
	if (!version->log)
		version->log = log_parse(now->kind, NULL, err);
	return version->log;
}

GPtrArray *past_load(const GPtrArray *origins, const struct checked_file *now, GError **err)
{
	g_autoptr(GPtrArray) past = g_ptr_array_new_with_free_func(version_free);

	for_each_ptr(struct origin, origin, origins) {
		struct version *version = g_new0(struct version, 1);
		version->origin = origin;
		version->pairings = g_ptr_array_new_with_free_func((GDestroyNotify)pairing_free);
		g_ptr_array_add(past, version);
		if (!load_version(version, now, err))
			return NULL;
	}
	return g_steal_pointer(&past);
}

const struct pairing *version_pairing(struct version *version, const struct log *other)
{
	for_each_ptr(const struct pairing, known, version->pairings)
		if (known->after == other)
			return known;
	struct pairing *pairing = pairing_find(version->log, other);
	g_ptr_array_add(version->pairings, pairing);
	return pairing;
}

bool past_load_bases(const GPtrArray *past, GError **err)
{
	const char *first = ((const struct version *)past->pdata[0])->origin->commit;

	for (guint i = 1; i < past->len; i++) {
		struct version *version = past->pdata[i];
		struct origin *origin = version->origin;
		struct repo *repo = origin->project->repo;
		g_autoptr(GBytes) text = NULL;
		struct object_id fork;
		if (!origin->base && origin->commit && first) {
			if (!fork_find(repo, first, ARGS(origin->commit), &fork, err))
				return false;
			origin->base = g_strdup(fork.hex);
		}
		if (origin->base && *origin->base &&
		    !object_read_at(repo, origin->base, version->path, &text, err))
			return false;
		version->base = text ? log_parse_once(repo, version->log->kind, text, NULL) : NULL;
	}
	return true;
}

bool past_lacks(const GPtrArray *past, const struct entry *entry)
{
	for_each_ptr(struct version, version, past)
		if (version_had(version, entry))
			return false;
	return true;
}

GArray *past_fresh_spans(const GPtrArray *past, struct slice text)
{
	g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
	GArray *spans = g_array_new(FALSE, FALSE, sizeof(struct span));
	struct slice line;

	for_each_ptr(const struct version, version, past)
		for (struct slice rest = version->log->text; slice_next_line(&rest, &line);)
			g_hash_table_add(known, GSIZE_TO_POINTER(slice_hash(line)));
	for (struct slice rest = text; slice_next_line(&rest, &line);) {
		struct span span = { (size_t)(line.ptr - text.ptr), text.len - rest.len };
		struct span *last =
			spans->len ? &g_array_index(spans, struct span, spans->len - 1) : NULL;
		if (g_hash_table_contains(known, GSIZE_TO_POINTER(slice_hash(line))))
			continue;
		if (last && last->end == span.start)
			last->end = span.end;
		else
			g_array_append_val(spans, span);
	}
	return spans;
}

static guint64 key_of(const struct finding *finding, const void *subject)
{
	return hash_combine(hash_combine((guintptr)finding->rule, finding->topic),
			    (guintptr)subject);
}

void findings_excuse(GPtrArray *findings, const GPtrArray *old, const struct pairing *pairing)
{
	g_autoptr(GHashTable) excuses = queues_new();

	for_each_ptr(const struct finding, finding, old) {
		const void *subject = finding->subject && pairing
					      ? pairing_successor(pairing, finding->subject)
					      : NULL;
		/* The fault of an entry that is gone excuses nothing. */
		if (subject || !finding->subject)
			queues_add(excuses, key_of(finding, subject), finding);
	}
	for_each_ptr(struct finding, finding, findings)
		if (queues_take(excuses, key_of(finding, finding->subject)))
			finding->level = LEVEL_OFF;
}

static void excuse_by_version(struct version *version, struct checked_file *now, rule_set found)
{
	g_autoptr(GPtrArray) old = findings_new();
	struct checked_file then = { .project = version->origin->project,
				     .is_past = true,
				     .kind = now->kind,
				     .path = version->path,
				     .absent = !version->text || version->broken,
				     .wanted = found,
				     .findings = old };

	/* A closure spans two files, and the other one was Markdown too. */
	for_each_ptr(struct finding, finding, now->findings)
		if (version->migrated && finding->rule == &rules[RULE_CLOSURE])
			finding->level = LEVEL_OFF;
	if (version->broken)
		checked_file_broken(&then, version->text, version->broken);
	if (now->log) {
		then.log = version->log;
		checked_file_log(&then);
	}
	if (old->len)
		findings_excuse(now->findings, old,
				now->log ? version_pairing(version, now->log) : NULL);
}

void past_excuse(const GPtrArray *past, struct checked_file *now)
{
	rule_set found = 0;

	for_each_ptr(struct finding, finding, now->findings) {
		rule_set bit = RULE_BIT(finding->rule - rules);
		if (bit & RULES_OF_NEW_ENTRIES && !past_lacks(past, finding->subject))
			finding->level = LEVEL_OFF;
		else
			found |= bit;
	}
	for (guint i = 0; found && i < past->len; i++)
		excuse_by_version(past->pdata[i], now, found);
	findings_prune(now->findings);
}
