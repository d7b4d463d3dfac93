#include "renumber/attachments.h"

#include "git/worktree.h"
#include "memory/mention.h"
#include "memory/record-kind.h"
#include "memory/record.h"

/* Whether one part of a path is the name, perhaps with an ending. "4.png" may be any picture. */
static bool bears(const char *part, const struct record_name *name)
{
	struct slice stem = record_stem(name);

	if (strncmp(part, stem.ptr, stem.len))
		return false;
	const char *rest = part + stem.len;
	return !*rest || *rest == '/' ||
	       (*rest == '.' && g_ascii_isalpha(rest[1]) &&
		(stem.len > name->digits.len || *stem.ptr == '0' ||
		 slice_equal(slice_of(rest), name->ending)));
}

/* `top` gets the length, before and after, of the path to the first part that it renames. */
static char *renamed(const struct entry *entry, const char *path, long number, size_t top[2])
{
	g_autofree char *own = record_path(entry);
	struct record_name name;

	record_name_parse(slice_of(own), &name);
	size_t start = (size_t)(name.prefix.ptr - own);
	/* "0012-cache.fr.md" is a record itself. */
	if (strncmp(path, own, start) ||
	    (!strchr(path + start, '/') && record_has_ending(slice_of(path)) && strcmp(path, own)))
		return NULL;
	GString *new = g_string_new_len(path, (gssize)start);
	top[0] = 0;
	for (const char *part = path + start, *end; *part; part = end + (*end == '/')) {
		end = part + strcspn(part, "/");
		if (bears(part, &name)) {
			g_string_append_printf(new, "%.*s%0*ld", SLICE_ARGS(name.prefix),
					       padded_width(name.digits), number);
			part += name.prefix.len + name.digits.len;
			if (!top[0]) {
				top[0] = (size_t)(end - path);
				top[1] = new->len + (size_t)(end - part);
			}
		}
		g_string_append_len(new, part, end - part + (*end == '/'));
	}
	return g_string_free(new, !top[0]);
}

char *attachment_path_as(const struct entry *entry, const char *path, long number)
{
	return renamed(entry, path, number, (size_t[2]){ 0 });
}

static bool is_attached(struct repo *repo, const struct entry *entry, const char *own,
			const char *path)
{
	g_autofree char *new = attachment_path_as(entry, path, entry->number);

	return new &&strcmp(path, own) && record_kind_above(repo, path) == entry->log->kind;
}

static GPtrArray *list_by(GPtrArray *(*lister)(struct snapshot *, const char *, GError **),
			  struct snapshot *files, const struct entry *entry, GError **err)
{
	g_autofree char *own = record_path(entry), *folder = record_folder(own);
	GPtrArray *paths = lister(files, folder, err);

	for (guint i = paths ? paths->len : 0; i--;)
		if (!is_attached(snapshot_repo(files), entry, own, paths->pdata[i]))
			g_ptr_array_remove_index(paths, i);
	return paths;
}

GPtrArray *attachments_list(struct snapshot *files, const struct entry *entry, GError **err)
{
	return list_by(snapshot_list, files, entry, err);
}

bool refuse_rename(const char *old, const char *new, GError **err)
{
	return error_refuse(err, "cannot rename '%s', since there is a '%s'", old, new);
}

/* A commit that is written from a snapshot would keep them under the old name. */
static bool refuse_links(struct snapshot *files, const struct entry *entry, GError **err)
{
	g_autoptr(GPtrArray) links = list_by(snapshot_list_links, files, entry, err);

	if (!links || !links->len)
		return links;
	error_refuse(err, "cannot rename '%s' in a commit, since it is a link or a submodule",
		     (const char *)links->pdata[0]);
	return error_hint(err, "run 'git agentera repair', and commit");
}

static GPtrArray *find_ignored(struct snapshot *files, const struct entry *entry, GError **err)
{
	g_autofree char *own = record_path(entry), *folder = record_folder(own),
			*pathspec = g_strconcat(":(top,literal)", folder, NULL);

	return worktree_find(snapshot_repo(files), FIND_IGNORED, ARGS(pathspec), err);
}

static bool move_file(struct snapshot *files, const char *old, const char *new, bool may_stay,
		      GError **err)
{
	GBytes *text, *in_the_way;

	if (!snapshot_read(files, new, &in_the_way, err) ||
	    (in_the_way && !snapshot_read(files, old, &text, err)))
		return false;
	if (!in_the_way)
		return snapshot_rename(files, old, new, err);
	if (!bytes_equal(text, in_the_way))
		return may_stay || refuse_rename(old, new, err);
	snapshot_put(files, old, NULL);
	return true;
}

bool attachments_move(struct snapshot *files, const struct entry *entry, long number, bool may_stay,
		      GError **err)
{
	g_autoptr(GPtrArray) paths = attachments_list(files, entry, err);
	g_autoptr(GHashTable) ignored = g_hash_table_new(g_str_hash, g_str_equal);
	size_t top[2];

	if (!paths || !refuse_links(files, entry, err))
		return false;
	/* What is ignored may be vast, or secret. It is not read, and follows with its folder. */
	g_autoptr(GPtrArray) unread = paths->len && snapshot_is_on_disk(files)
					      ? find_ignored(files, entry, err)
					      : g_ptr_array_new();
	if (!unread)
		return false;
	for_each_ptr(char, path, unread)
		g_hash_table_add(ignored, path);
	g_ptr_array_add(paths, record_path(entry));
	for (guint i = 0; i < paths->len; i++) {
		const char *old = paths->pdata[i];
		g_autofree char *new = renamed(entry, old, number, top);
		g_autofree char *old_top = g_strndup(old, top[0]),
				*new_top = g_strndup(new, top[1]);
		bool is_record = i + 1 == paths->len;
		if (!is_record && !g_hash_table_contains(ignored, old) &&
		    !move_file(files, old, new, may_stay, err))
			return false;
		if (!is_record || old[top[0]])
			snapshot_rename_rest(files, old_top, new_top);
	}
	return true;
}
