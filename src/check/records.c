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

/* Two files of one kind with one number. */
struct repeat {
	const struct log *log;
	struct slice first, second; /* their paths */
};

static GArray *find_repeats(struct project *now, GError **err)
{
	g_autoptr(GArray) repeats = g_array_new(FALSE, FALSE, sizeof(struct repeat));

	if (!record_kinds_load(now->repo, err))
		return NULL;
	for_each_ptr(const struct kind, kind, record_kinds(now->repo)) {
		struct repeat repeat = { 0 };
		gint64 previous = NO_NUMBER;
		if (!project_log(now, kind, kind->path, &repeat.log, err))
			return NULL;
		for (struct slice rest = repeat.log->text, line; slice_next_line(&rest, &line);) {
			gint64 id = record_id(repeat.second = record_listed_path(line));
			if (id == previous)
				g_array_append_val(repeats, repeat);
			repeat.first = repeat.second;
			previous = id;
		}
	}
	return g_steal_pointer(&repeats);
}

static guint count_holders(const struct log *log, gint64 id)
{
	guint count = 0;

	for (struct slice rest = log->text, line; slice_next_line(&rest, &line);)
		count += record_id(record_listed_path(line)) == id;
	return count;
}

/* In any of the kind's folders. */
static bool is_listed(const struct log *log, const char *path)
{
	g_autofree char *folder = record_folder(path);

	return slice_contains(log->text, path + strlen(folder));
}

/* The finding is for the one that came later. It goes to `old` if one of `earlier` had both. */
static bool check_repeat(const struct repeat *repeat, const GPtrArray *earlier, GPtrArray *new,
			 GPtrArray *old, GError **err)
{
	g_autofree char *first = slice_dup(repeat->first), *second = slice_dup(repeat->second);
	const struct kind *kind = repeat->log->kind;
	gint64 id = record_id(repeat->first);
	bool is_old = false, first_is_later = false;
	const struct log *then;

	for_each_ptr(struct project, project, earlier) {
		if (!project_log(project, kind, kind->path, &then, err))
			return false;
		is_old |= count_holders(then, id) >= count_holders(repeat->log, id);
		first_is_later |= is_listed(then, second) && !is_listed(then, first);
	}
	bool is_subtask = subtask_name_parse(repeat->first, &(struct record_name){ 0 });
	struct finding *finding = findings_add(
		is_old ? old : new, &rules[RULE_NUMBER_REPEATED], first_is_later ? first : second,
		(struct position){ 0 }, "it has the number of another %s, '%s'",
		is_subtask ? "subtask" : "record", first_is_later ? second : first);
	if (is_subtask)
		finding_hint(finding,
			     "if their parents share a number too, run 'git agentera repair'; "
			     "else give one another, in its name and its id");
	else if (is_old)
		finding_hint(
			finding,
			"it is old, and blocks nothing; 'git agentera renumber <path>' moves one");
	return true;
}

/* The file or folder that a Markdown link leads to, if the mention is the name in its target; or
 * NULL. */
static char *link_target(struct slice text, const struct mention *mention, const char *path)
{
	static struct pattern link = { .source = "\\]\\(<?([^\\s():]*)\\z" },
			      rest = { .source = "\\G[^()#\\n]*?"
						 "(?:" RECORD_ENDING "\\b|/(?=[)#]))" };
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

static bool is_there(struct snapshot *files, const char *path, bool *there, GError **err)
{
	if (record_has_ending(slice_of(path)))
		return snapshot_has(files, path, there, err);
	g_autoptr(GPtrArray) below = snapshot_list(files, path, err);
	*there = below && below->len;
	return below;
}

static bool check_links(struct project *now, const GPtrArray *earlier, const char *path,
			GPtrArray *findings, GError **err)
{
	GBytes *text, *old;
	bool linked;

	if (!snapshot_read_usable(now->files, path, &text, err))
		return false;
	struct mention_scan scan = { slice_of_bytes(text), record_kinds(now->repo), .path = path };
	struct text_cursor cursor = { .text = scan.text };
	for (const struct mention *mention; (mention = mention_next(&scan));) {
		g_autofree char *target = link_target(scan.text, mention, path);
		if (!target || !record_kind_around(now->repo, target))
			continue;
		if (!is_there(now->files, target, &linked, err))
			return false;
		g_autofree char *name = slice_dup(slice_cut(
			scan.text, mention->start,
			mention->slug.len
				? (size_t)(mention->slug.ptr - scan.text.ptr) + mention->slug.len
				: mention->end + strlen(".")));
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

bool check_record_markers(struct snapshot *files, const char *path, GPtrArray *findings,
			  GError **err)
{
	g_autoptr(GPtrArray) own = findings_new();
	g_autoptr(GBytes) old = NULL;
	GBytes *text;

	if (!snapshot_read_usable(files, path, &text, err))
		return false;
	struct text_cursor cursor = { .text = slice_of_bytes(text) };
	const char *marker = record_find_marker(cursor.text);
	if (!marker)
		return true;
	if (!record_lacks_slug(path) &&
	    !object_read_at(snapshot_repo(files), "HEAD", path, &old, err))
		return false;
	if (record_find_marker(slice_of_bytes(old)))
		return true;
	struct finding *finding =
		findings_add(own, &rules[RULE_CONFLICT_MARKER], path,
			     text_position(&cursor, (size_t)(marker - cursor.text.ptr)),
			     "a conflict marker is left");
	if (record_lacks_slug(path))
		finding_hint(
			finding,
			"if these are two records, 'git agentera resolve' gives each a number");
	return rules_hand_in(snapshot_repo(files), own, findings, err);
}

static bool check_all_markers(struct project *now, GPtrArray *findings, GError **err)
{
	const struct log *log;

	for_each_ptr(const struct kind, kind, record_kinds(now->repo)) {
		if (!project_log(now, kind, kind->path, &log, err))
			return false;
		for (const struct entry *entry = log->entries; entry < log_end(log); entry++) {
			g_autofree char *path = entry->lacks_slug ? record_path(entry) : NULL;
			if (path && !check_record_markers(now->files, path, findings, err))
				return false;
		}
	}
	return true;
}

bool check_records(struct project *now, const char *const *commits, const GPtrArray *paths,
		   GPtrArray *findings, GError **err)
{
	if (!record_kinds(now->repo)->len)
		return true;
	g_autoptr(GPtrArray) earlier = projects_at(now->repo, commits, err);
	g_autoptr(GArray) repeats = earlier ? find_repeats(now, err) : NULL;
	g_autoptr(GPtrArray) own = findings_new(), old = findings_new();
	if (!repeats)
		return false;
	for (guint i = 0; i < repeats->len; i++)
		if (!check_repeat(&g_array_index(repeats, struct repeat, i), earlier, own, old,
				  err))
			return false;
	for (guint i = 0; paths && i < paths->len; i++)
		if (record_has_ending(slice_of(paths->pdata[i])) &&
		    !check_links(now, earlier, paths->pdata[i], own, err))
			return false;
	return rules_hand_in(now->repo, own, findings, err);
}

/* The commit that declared the kind's folder; or the tip, if that is not committed. */
static char *find_declaration(struct project *now, const struct kind *kind, GError **err)
{
	const char *tip = snapshot_commit(now->files) ? snapshot_commit(now->files) : "HEAD";
	g_autoptr(GPtrArray) revisions =
		ancestry_revisions(now->repo, "", tip, TRACKED_CONFIG, err);

	for (guint i = revisions ? revisions->len : 0; i--;) {
		const struct revision *revision = revisions->pdata[i];
		g_autoptr(GBytes) text = NULL;
		if (!object_read(now->repo, revision->blob.hex, NULL, &text, err))
			return NULL;
		if (slice_contains(slice_of_bytes(text), kind->path))
			return g_strdup(revision->commit.hex);
	}
	return revisions ? g_strdup(tip) : NULL;
}

bool check_all_records(struct project *now, GPtrArray *findings, GError **err)
{
	g_autoptr(GArray) repeats = find_repeats(now, err);
	g_autoptr(GPtrArray) new = findings_new(), old = findings_new();
	g_autoptr(GPtrArray) earlier = NULL;

	for (guint i = 0; repeats && i < repeats->len; i++) {
		const struct repeat *repeat = &g_array_index(repeats, struct repeat, i);
		if (!i || repeat->log != repeat[-1].log) {
			g_autofree char *declaration =
				find_declaration(now, repeat->log->kind, err);
			g_clear_pointer(&earlier, g_ptr_array_unref);
			earlier =
				declaration ? projects_at(now->repo, ARGS(declaration), err) : NULL;
		}
		if (!earlier || !check_repeat(repeat, earlier, new, old, err))
			return false;
	}
	if (!repeats || !check_all_markers(now, findings, err) ||
	    !rules_apply_levels(now->repo, old, err))
		return false;
	for_each_ptr(struct finding, finding, old)
		finding->level = LEVEL_WARNING;
	g_ptr_array_extend_and_steal(findings, g_steal_pointer(&old));
	return rules_hand_in(now->repo, new, findings, err);
}
