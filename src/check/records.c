#include "check/records.h"

#include "base/pattern.h"
#include "check/rules.h"
#include "git/ancestry.h"
#include "git/config.h"
#include "memory/mention.h"
#include "memory/record-kind.h"
#include "memory/record.h"

static GPtrArray *projects_at(struct repo *repo, const char *const *commits, GError **err)
{
	g_autoptr(GPtrArray) projects =
		g_ptr_array_new_with_free_func((GDestroyNotify)project_free);

	for (; *commits; commits++) {
		g_ptr_array_add(projects, project_at(repo, *commits, err));
		if (*err)
			return NULL;
	}
	return g_steal_pointer(&projects);
}

/* `entry` has the number of the one before it. The finding is for the one that came later. */
static bool check_repeat(const struct entry *entry, const GPtrArray *earlier, GPtrArray *findings,
			 GError **err)
{
	const struct kind *kind = entry->log->kind;
	const struct entry *first = entry - 1;
	const struct log *old;

	for_each_ptr(struct project, project, earlier) {
		if (!project_log(project, kind, kind->path, &old, err))
			return false;
		if (log_count_holders(old, entry->number) >=
		    log_count_holders(entry->log, entry->number))
			return true;
		if (record_find(old, entry->title, entry->number) &&
		    !record_find(old, first->title, entry->number))
			first = entry--;
	}
	g_autofree char *path = record_path(entry), *other = record_path(first);
	findings_add(findings, &rules[RULE_NUMBER_REPEATED], path, (struct position){ 0 },
		     "it has the number of another record, '%s'", other);
	return true;
}

static bool check_numbers(struct project *now, const GPtrArray *earlier, GPtrArray *findings,
			  GError **err)
{
	const struct log *log;

	for_each_ptr(const struct kind, kind, record_kinds(now->repo)) {
		if (!project_log(now, kind, kind->path, &log, err))
			return false;
		for (size_t i = 1; i < log->count; i++)
			if (log->entries[i].number == log->entries[i - 1].number &&
			    !check_repeat(&log->entries[i], earlier, findings, err))
				return false;
	}
	return true;
}

/* The file that a Markdown link leads to, if the mention is the name in its target; or NULL. */
static char *link_target(struct slice text, const struct mention *mention, const char *path)
{
	static struct pattern link = { .source = "\\]\\(<?([^\\s():]*)\\z" },
			      rest = { .source = "\\G[^()#\\n]*?" RECORD_ENDING "\\b" };
	struct match before, after;

	if (mention->form != BY_FILE_NAME || !pattern_find(&rest, text, mention->start, &after) ||
	    !pattern_find(&link,
			  slice_cut(text, text_line_start(text, mention->start), mention->start), 0,
			  &before))
		return NULL;
	g_autofree char *spelled = g_strdup_printf("%.*s%.*s", SLICE_ARGS(before.group[1]),
						   SLICE_ARGS(after.group[0]));
	g_autofree char *target = g_uri_unescape_string(spelled, NULL),
			*rooted = g_strconcat("/", path, "/..", NULL);
	g_autofree char *whole = g_canonicalize_filename(target ? target : spelled, rooted);
	return g_strdup(whole + 1);
}

static bool check_links(struct project *now, const GPtrArray *earlier, const char *path,
			GPtrArray *findings, GError **err)
{
	GBytes *text, *linked, *old;

	if (!snapshot_read_usable(now->files, path, &text, err))
		return false;
	struct mention_scan scan = { slice_of_bytes(text), record_kinds(now->repo), .path = path };
	struct text_cursor cursor = { .text = scan.text };
	for (const struct mention *mention; (mention = mention_next(&scan));) {
		g_autofree char *target = link_target(scan.text, mention, path);
		if (!record_kind_of(now->repo, target))
			continue;
		if (!snapshot_read_usable(now->files, target, &linked, err))
			return false;
		g_autofree char *name = slice_dup(
			slice_cut(scan.text, mention->start,
				  (size_t)(mention->slug.ptr - scan.text.ptr) + mention->slug.len));
		bool is_new = !linked;
		for (guint i = 0; is_new && i < earlier->len; i++) {
			if (!snapshot_read_usable(((struct project *)earlier->pdata[i])->files,
						  path, &old, err))
				return false;
			is_new = !slice_contains(slice_of_bytes(old), name);
		}
		if (is_new)
			findings_add(findings, &rules[RULE_REFERENCE], path,
				     text_position(&cursor, mention->start),
				     "links to '%s', which is not there", target);
	}
	return true;
}

bool check_records(struct project *now, const char *const *commits, const GPtrArray *paths,
		   GPtrArray *findings, GError **err)
{
	if (!record_kinds(now->repo)->len)
		return true;
	g_autoptr(GPtrArray) earlier = projects_at(now->repo, commits, err);
	g_autoptr(GPtrArray) own = findings_new();
	if (!earlier || !check_numbers(now, earlier, own, err))
		return false;
	for (guint i = 0; paths && i < paths->len; i++)
		if (record_has_ending(slice_of(paths->pdata[i])) &&
		    !check_links(now, earlier, paths->pdata[i], own, err))
			return false;
	if (!rules_apply_levels(now->repo, own, err))
		return false;
	g_ptr_array_extend_and_steal(findings, g_steal_pointer(&own));
	return true;
}

/* The commit that brought the settings; or the tip, if they are not committed. */
static char *find_declaration(struct project *now, GError **err)
{
	const char *tip = snapshot_commit(now->files) ? snapshot_commit(now->files) : "HEAD";
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	g_ptr_array_add(paths, TRACKED_CONFIG);
	g_autoptr(GPtrArray) ids = ancestry_changing(now->repo, ARGS(tip), paths, err);
	for (guint i = 0; ids && i < ids->len; i++) {
		g_autoptr(GBytes) text = NULL;
		if (!object_read_at(now->repo, ids->pdata[i], TRACKED_CONFIG, &text, err))
			return NULL;
		if (slice_contains(slice_of_bytes(text), "folder"))
			return g_strdup(ids->pdata[i]);
	}
	return ids ? g_strdup(tip) : NULL;
}

bool check_all_records(struct project *now, GPtrArray *findings, GError **err)
{
	g_autoptr(GPtrArray) all = findings_new(), new = findings_new();

	if (!check_records(now, ARGS(NULL), NULL, all, err))
		return false;
	g_autofree char *declaration = all->len ? find_declaration(now, err) : NULL;
	if (all->len && (!declaration || !check_records(now, ARGS(declaration), NULL, new, err)))
		return false;
	for_each_ptr(struct finding, finding, all) {
		bool is_old = true;
		for_each_ptr(const struct finding, other, new)
			is_old &= strcmp(other->path, finding->path) &&
				  !strstr(other->message, finding->path);
		if (is_old) {
			finding->level = LEVEL_WARNING;
			finding_hint(
				finding,
				"it is old, and blocks nothing; 'git agentera renumber <path>' moves one");
		}
	}
	g_ptr_array_extend_and_steal(findings, g_steal_pointer(&all));
	return true;
}
