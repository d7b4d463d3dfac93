#include "history/late-lines.h"

#include "base/pattern.h"
#include "git/ancestry.h"
#include "git/lookup.h"
#include "git/refs.h"
#include "memory/changelog.h"
#include "memory/fingerprint.h"

struct search {
	struct repo *repo;
	const char *path;
	const struct md_doc *now;
	struct slice version;
	GPtrArray *found;
};

static void late_line_free(void *data)
{
	struct late_line *line = data;

	g_free(line->text);
	g_free(line->group);
	g_free(line);
}

/* In the newest release, or else in the open version. A mention in it may have moved. */
static const struct md_block *find_item(const struct md_doc *doc, bool released, struct slice text)
{
	const struct md_block *version = changelog_heading(doc, released), *alike = NULL;
	guint64 shape = text_shape(text);

	for (const struct md_block *block = doc->blocks;
	     version && block < doc->blocks + doc->count; block++) {
		if (block->kind != MD_ITEM || changelog_version_of(block) != version)
			continue;
		if (slice_equal(block->content, text))
			return block;
		if (text_shape(block->content) == shape)
			alike = block;
	}
	return alike;
}

const struct md_block *late_line_in(const struct md_doc *doc, const struct late_line *line)
{
	return find_item(doc, true, slice_of(line->text));
}

/* The items of its newest release that the other's lacks. */
static GPtrArray *items_beyond(const struct md_doc *doc, const struct md_doc *other)
{
	const struct md_block *release = changelog_heading(doc, true);
	GPtrArray *items = g_ptr_array_new();

	for (struct md_block *block = doc->blocks; block < doc->blocks + doc->count; block++)
		if (block->kind == MD_ITEM && changelog_version_of(block) == release &&
		    !find_item(other, true, block->content))
			g_ptr_array_add(items, block);
	return items;
}

/* One that is absent or cannot be read is empty. */
static struct log *read_at(const struct search *search, const char *commit, GError **err)
{
	g_autoptr(GBytes) text = NULL;

	if (commit && !object_read_at(search->repo, commit, search->path, &text, err))
		return NULL;
	struct log *log =
		text ? log_parse_once(search->repo, &kinds[KIND_CHANGELOG], text, NULL) : NULL;
	return log ? log : log_parse(&kinds[KIND_CHANGELOG], NULL, err);
}

static bool has_release(const struct search *search, const struct log *log)
{
	const struct md_block *release = changelog_heading(log->md, true);

	return release && slice_equal(changelog_number(release), search->version);
}

/* `*tagged` says whether the release has a tag, and `*holds` whether that has the commit. */
static bool ask_tag(const struct search *search, const char *commit, bool *tagged, bool *holds,
		    GError **err)
{
	*tagged = *holds = false;
	for (const char *const *prefix = ARGS("v", ""); *prefix && !*tagged; prefix++) {
		g_autofree char *tag = g_strdup_printf("refs/tags/%s%.*s^{commit}", *prefix,
						       SLICE_ARGS(search->version));
		struct object_id id;
		if (!object_resolve(search->repo, tag, &id, err))
			return false;
		if (!(*tagged = *id.hex))
			continue;
		g_auto(GStrv) bases = ancestry_merge_bases(search->repo, commit, id.hex, err);
		if (!bases)
			return false;
		*holds = !g_strcmp0(*bases, commit);
	}
	return true;
}

static bool is_open_in(const struct search *search, const char *commit, struct slice text,
		       bool *is_open, GError **err)
{
	g_autoptr(Log) log = read_at(search, commit, err);

	*is_open = log && !has_release(search, log) && find_item(log->md, false, text);
	return log;
}

/*
 * A person may add to a release on purpose. So it takes a sign: the merged branch has the line as
 * unreleased; or, where a squash has left no branch, the line came with other work, after the
 * release was tagged or under a forge's subject.
 */
static bool is_late(const struct search *search, const struct commit *commit, struct slice text,
		    bool *late, GError **err)
{
	static struct pattern by_forge = { .source = "\\A.*\\([#!]\\d+\\)(?:\\n|\\z)" };
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	bool tagged, holds;

	*late = false;
	if (!ask_tag(search, commit->id.hex, &tagged, &holds, err) || holds)
		return !*err;
	if (commit_parent(commit, 1))
		return is_open_in(search, commit_parent(commit, 1), text, late, err);
	if (!lookup_differing(search->repo, commit_parent(commit, 0), commit->id.hex, paths, err))
		return false;
	if ((*late = paths->len > 1 && (tagged || pattern_matches(&by_forge, commit->message))))
		return true;
	g_autoptr(GPtrArray) refs = refs_list(search->repo, err);
	for (guint i = 0; refs && !*late && i < refs->len; i++)
		if (!is_open_in(search, ((const struct ref *)refs->pdata[i])->id.hex, text, late,
				err))
			return false;
	return refs;
}

/* `*goes_on` is false at the commit that made the release. */
static bool look_at(const struct search *search, const char *id, bool *goes_on, GError **err)
{
	g_autoptr(Commit) commit = commit_read(search->repo, id, err);
	g_autoptr(Log) after = commit ? read_at(search, id, err) : NULL;
	g_autoptr(Log) before = after ? read_at(search, commit_parent(commit, 0), err) : NULL;

	if (!before || !(*goes_on = has_release(search, after) && has_release(search, before)))
		return before;
	g_autoptr(GPtrArray) added = items_beyond(after->md, before->md);
	g_autoptr(GPtrArray) removed = items_beyond(before->md, after->md);
	/* Where some went and others came, they were reworded. */
	for (guint i = 0; !removed->len && i < added->len; i++) {
		struct slice text = ((const struct md_block *)added->pdata[i])->content;
		const struct md_block *item = find_item(search->now, true, text);
		bool late = false;
		if (item && !is_late(search, commit, text, &late, err))
			return false;
		if (!late)
			continue;
		struct late_line line = { slice_dup(item->content),
					  item->parent->role ? NULL
							     : slice_dup(item->parent->content),
					  commit->id };
		g_ptr_array_add(search->found, g_memdup2(&line, sizeof(line)));
	}
	return true;
}

GPtrArray *late_lines_find(struct project *now, const char *tip, const char *from, GError **err)
{
	g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(late_line_free);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	char *path = now->layout->paths[KIND_CHANGELOG];
	const struct log *log;
	bool goes_on = true;

	if (!project_log(now, &kinds[KIND_CHANGELOG], path, &log, err))
		return NULL;
	const struct md_block *release = log ? changelog_heading(log->md, true) : NULL;
	if (!release)
		return g_steal_pointer(&found);
	struct search search = { now->repo, path, log->md, changelog_number(release), found };
	g_ptr_array_add(paths, path);
	g_autoptr(GPtrArray) ids = ancestry_changing(
		now->repo, ARGS("--first-parent", tip, "--not", from), paths, err);
	for (guint i = ids ? ids->len : 0; goes_on && i--;)
		if (!look_at(&search, ids->pdata[i], &goes_on, err))
			return NULL;
	return ids ? g_steal_pointer(&found) : NULL;
}
