/*
 * The walk back through a log's versions. Each is paired with those that directly follow it, and
 * never with a neighbour in time from another branch, where its numbers may mean other entries.
 */
#include "history/recall-walk.h"

#include "git/ancestry.h"
#include "git/changes.h"
#include "memory/pairing.h"
#include "memory/v1/read.h"

/* A log falls back when entries are reverted or a merge is undone, but hardly by more than this. */
#define SETBACK 20

struct trace {
	struct repo *repo;
	const struct kind *kind;
	const char *horizon;
	GPtrArray *wordings;
	GHashTable *by_print; /* of its content and number -> struct wording */
	GHashTable *walked;   /* "COMMIT:PATH" */
	size_t depth;
};

/* Counted, and freed as soon as the versions before it have been paired with it. */
struct version {
	struct log *log;
	struct object_id blob;
	struct wording **wordings; /* by index in `log` */
};

static void version_clear(void *data)
{
	struct version *version = data;

	log_free(version->log);
	g_free(version->wordings);
}

static void version_release(void *version)
{
	g_rc_box_release_full(version, version_clear);
}

/* Takes over `log`. */
static struct version *version_new(struct log *log)
{
	struct version *version = g_rc_box_new0(struct version);

	version->log = log;
	version->wordings = g_new0(struct wording *, log->count + 1);
	return version;
}

struct wording *wording_new(const struct entry *entry, const char *id)
{
	struct wording wording = { .fields = entry_to_json(entry),
				   .title = entry_headline(entry),
				   .date = slice_dup(entry->date),
				   .number = entry->number,
				   .archived = entry->archived,
				   .id = g_strdup(id) };

	return g_memdup2(&wording, sizeof(wording));
}

void wording_free(void *data)
{
	struct wording *wording = data;

	cJSON_Delete(wording->fields);
	g_free(wording->title);
	g_free(wording->date);
	g_free(wording->id);
	g_free(wording);
}

struct wording *wording_root(struct wording *wording)
{
	for (; wording->same_as; wording = wording->same_as)
		if (wording->same_as->same_as)
			wording->same_as = wording->same_as->same_as;
	return wording;
}

/* Two entries that stand side by side today are two, whatever they have in common. */
static void unite(struct wording *older, struct wording *newer)
{
	struct wording *a = wording_root(older), *b = wording_root(newer);

	if (a != b && !a->present)
		a->same_as = b;
	else if (a != b && !b->present)
		b->same_as = a;
}

static void *print_of(const struct entry *entry)
{
	return GSIZE_TO_POINTER(
		hash_combine(entry_print(entry, PRINT_EXACT), (guint64)entry->number));
}

static struct wording *wording_of(struct trace *trace, const struct entry *entry)
{
	struct wording *wording = g_hash_table_lookup(trace->by_print, print_of(entry));

	if (!wording) {
		g_ptr_array_add(trace->wordings, wording = wording_new(entry, NULL));
		g_hash_table_insert(trace->by_print, print_of(entry), wording);
	}
	return wording;
}

/* An entity was copied from its entry, and without a number mere likeness proves nothing. */
static const struct entry *successor_of(const struct pairing *pairing, const struct entry *entry)
{
	const struct entry *next = pairing_successor(pairing, entry);
	bool lost_number =
		next && next->node && next->number == NO_NUMBER && entry->number != NO_NUMBER;

	return lost_number && !same_headline(next, entry) ? NULL : next;
}

static void link_to(struct trace *trace, struct version *version, const struct version *child)
{
	g_autoptr(Pairing) pairing = pairing_find(version->log, child->log);

	for (size_t i = 0; i < version->log->count; i++) {
		const struct entry *entry = &version->log->entries[i],
				   *next = successor_of(pairing, entry);
		struct wording *later = next ? child->wordings[next - child->log->entries] : NULL;
		struct wording **own = &version->wordings[i];
		if (!*own)
			*own = next && print_of(next) == print_of(entry) ? later
									 : wording_of(trace, entry);
		if (later)
			unite(*own, later);
		(*own)->final |= !next || next->archived;
	}
}

static struct log *parse(const struct kind *kind, const char *path, GBytes *text)
{
	if (kind->format != FORMAT_YAML || !g_str_has_suffix(path, ".md"))
		return log_parse(kind, text, NULL);
	g_autoptr(cJSON) document = v1_read(kind, text, NULL, NULL);
	return document ? log_of_json(kind, document) : NULL;
}

/* `*version` stays NULL if the commit has no such file, or one that does not parse. */
static bool read_version(struct trace *trace, const struct revision *revision, const char *path,
			 const GPtrArray *children, struct version **version, GError **err)
{
	struct version *only = children->len == 1 ? children->pdata[0] : NULL;
	g_autoptr(GError) failure = NULL;
	g_autoptr(GBytes) text = NULL;

	if (!*revision->blob.hex)
		return true;
	if (only && !strcmp(only->blob.hex, revision->blob.hex))
		return (*version = g_rc_box_acquire(only));
	if (!object_read(trace->repo, revision->blob.hex, NULL, &text, &failure))
		return g_error_matches(failure, AGENTERA_ERROR, ERROR_REFUSED) ||
		       error_fatal(err, "%s", failure->message);
	struct log *log = parse(trace->kind, path, text);
	if (!log)
		return true;
	*version = version_new(log);
	(*version)->blob = revision->blob;
	for_each_ptr(const struct version, child, children)
		link_to(trace, *version, child);
	return true;
}

static void hand_down(GHashTable *waiting, const struct revision *revision,
		      const GPtrArray *versions)
{
	for_each_ptr(struct revision, parent, revision->parents) {
		GPtrArray *children = g_hash_table_lookup(waiting, parent);
		if (!children)
			g_hash_table_insert(
				waiting, parent,
				children = g_ptr_array_new_with_free_func(version_release));
		for_each_ptr(struct version, version, versions)
			if (!g_ptr_array_find(children, version, NULL))
				g_ptr_array_add(children, g_rc_box_acquire(version));
	}
}

static bool is_birth(const struct revision *revision)
{
	for_each_ptr(const struct revision, parent, revision->parents)
		if (*parent->blob.hex)
			return false;
	return *revision->blob.hex;
}

static bool walk(struct trace *trace, const char *tip, const char *path, GPtrArray *after,
		 GError **err);

static bool holds(struct snapshot *files, const char *path)
{
	GBytes *text;

	return path && snapshot_read(files, path, &text, NULL) && text;
}

/* Where `commit` keeps the log that is at `path` after it, by its mapping or as Markdown. */
static char *former_path(struct trace *trace, const char *commit, const char *path)
{
	g_autoptr(Snapshot) files = snapshot_of_commit(trace->repo, commit);
	g_autoptr(Layout) layout = layout_load(files, NULL);
	const char *mapped = layout ? layout->paths[trace->kind->id] : NULL;

	if (holds(files, mapped))
		return g_strdup(mapped);
	g_autoptr(GPtrArray) sources = v1_find_sources(files, NULL);
	for (guint i = 0; sources && i < sources->len; i++) {
		const struct v1_source *source = sources->pdata[i];
		if (source->kind == trace->kind && (mapped || !strcmp(source->successor, path)))
			return g_strdup(source->path);
	}
	return holds(files, trace->kind->path) ? g_strdup(trace->kind->path) : NULL;
}

/* Goes on from the commit that made the file, in whatever file came before it. */
static bool walk_before(struct trace *trace, const struct revision *birth, const char *path,
			GPtrArray *after, GError **err)
{
	g_autofree char *name = g_strconcat(birth->commit.hex, "^", NULL);
	g_autofree char *former = NULL;
	struct object_id parent;

	if (!object_resolve(trace->repo, name, &parent, err))
		return false;
	if (!*parent.hex)
		return true;
	former = former_path(trace, parent.hex, path);
	g_autoptr(GHashTable) renames =
		former ? NULL : changes_renames(trace->repo, birth->commit.hex, parent.hex, err);
	if (!former && !renames)
		return false;
	if (!former)
		former = g_strdup(g_hash_table_lookup(renames, path));
	return !former || walk(trace, parent.hex, former, after, err);
}

/* `after` holds the versions that follow the one at `tip`. */
static bool walk(struct trace *trace, const char *tip, const char *path, GPtrArray *after,
		 GError **err)
{
	g_autoptr(GHashTable) waiting =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);

	if (!g_hash_table_add(trace->walked, g_strconcat(tip, ":", path, NULL)))
		return true;
	g_autofree char *range =
		g_strconcat(trace->horizon, *trace->horizon ? ".." : "", tip, NULL);
	g_autoptr(GPtrArray) revisions = ancestry_revisions(trace->repo, range, path, err);
	if (!revisions)
		return false;
	for_each_ptr(struct revision, revision, revisions) {
		GPtrArray *children = g_hash_table_lookup(waiting, revision);
		g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(version_release);
		struct version *version = NULL;
		if (!children)
			children = after;
		if (!read_version(trace, revision, path, children, &version, err))
			return false;
		if (version)
			g_ptr_array_add(children = own, version);
		trace->depth += version != NULL;
		for (size_t i = 0; version && i < version->log->count; i++) {
			version->wordings[i]->commit = revision->commit;
			version->wordings[i]->time = revision->time;
			version->wordings[i]->depth = trace->depth;
		}
		hand_down(waiting, revision, children);
		if (is_birth(revision) && !walk_before(trace, revision, path, children, err))
			return false;
		g_hash_table_remove(waiting, revision);
	}
	return true;
}

/* A move or a migration may not be committed yet, and Markdown may be all there ever was. */
static bool walk_from(struct trace *trace, const char *tip, const char *path, GPtrArray *after,
		      GError **err)
{
	g_autoptr(Snapshot) files = snapshot_of_commit(trace->repo, tip);
	g_autofree char *former = holds(files, path) ? NULL : former_path(trace, tip, path);
	g_autofree char *folder = g_path_get_dirname(path);

	if (!walk(trace, tip, path, after, err))
		return false;
	if (!former && !trace->depth && trace->kind->format == FORMAT_YAML)
		former = g_build_filename(folder, trace->kind->mapping_name, NULL);
	return !former || walk(trace, tip, former, after, err);
}

bool history_find_horizon(struct repo *repo, struct history *history, long sought, GError **err)
{
	for (unsigned distance = 2 * SETBACK; sought > SETBACK + 1; distance *= 2) {
		g_autofree char *name = g_strdup_printf("HEAD~%u", distance);
		struct object_id commit;
		if (!object_resolve(repo, name, &commit, err))
			return false;
		g_autoptr(Snapshot) files = snapshot_of_commit(repo, commit.hex);
		g_autoptr(Log) log =
			*commit.hex ? log_read(files, history->kind, history->path, NULL) : NULL;
		if (!log || log->highest == NO_NUMBER)
			break;
		if (log->highest < sought - SETBACK) {
			history->horizon = commit;
			break;
		}
	}
	return true;
}

bool history_trace(struct repo *repo, const struct history *history, const struct log *present,
		   GPtrArray *wordings, GError **err)
{
	g_autoptr(GHashTable) by_print = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) walked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) after = g_ptr_array_new_with_free_func(version_release);
	struct trace trace = { repo,     history->kind, history->horizon.hex,
			       wordings, by_print,      walked,
			       0 };
	struct version *first = version_new(log_share(present));
	struct object_id merged;

	g_ptr_array_add(after, first);
	for (size_t i = 0; i < present->count; i++)
		g_hash_table_insert(by_print, print_of(&present->entries[i]),
				    first->wordings[i] = wordings->pdata[i]);
	return walk_from(&trace, "HEAD", history->path, after, err) &&
	       object_resolve(repo, "MERGE_HEAD", &merged, err) &&
	       (!*merged.hex || walk_from(&trace, merged.hex, history->path, after, err));
}
