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

char *attachment_path_as(const struct entry *entry, const char *path, long number)
{
	g_autofree char *own = record_path(entry);
	struct record_name name;

	record_name_parse(slice_of(own), &name);
	size_t start = (size_t)(name.prefix.ptr - own);
	/* "0012-cache.fr.md" is a record itself. */
	if (strncmp(path, own, start) ||
	    (!strchr(path + start, '/') && record_has_ending(slice_of(path)) && strcmp(path, own)))
		return NULL;
	/* "0007/frames/0012.png" is not named after the record "0012". */
	long around = record_number_below(path + start);
	if (record_stem(&name).len == name.digits.len && around != NO_NUMBER &&
	    around != entry->number)
		return NULL;
	GString *new = g_string_new_len(path, (gssize)start);
	bool is_borne = false;
	for (const char *part = path + start, *end; *part; part = end + (*end == '/')) {
		end = part + strcspn(part, "/");
		if (bears(part, &name)) {
			g_string_append_printf(new, "%.*s%0*ld", SLICE_ARGS(name.prefix),
					       padded_width(name.digits), number);
			part += name.prefix.len + name.digits.len;
			is_borne = true;
		}
		g_string_append_len(new, part, end - part + (*end == '/'));
	}
	return g_string_free(new, !is_borne);
}

static bool is_attached(struct repo *repo, const struct entry *entry, const char *own,
			const char *path)
{
	g_autofree char *as_named = attachment_path_as(entry, path, entry->number);

	return as_named && strcmp(path, own) &&
	       record_kind_above(repo, path) == record_kind_above(repo, own);
}

GPtrArray *attachments_list(struct snapshot *files, const struct entry *entry, GError **err)
{
	g_autofree char *own = record_path(entry), *folder = record_folder(own);
	GPtrArray *paths = snapshot_list_all(files, folder, err);

	for (guint i = paths ? paths->len : 0; i--;)
		if (!is_attached(snapshot_repo(files), entry, own, paths->pdata[i]))
			g_ptr_array_remove_index(paths, i);
	return paths;
}

bool refuse_rename(const char *old, const char *new, GError **err)
{
	return error_refuse(err, "cannot rename '%s', since there is a '%s'", old, new);
}

bool refuse_checkout(const char *git_file, GError **err)
{
	g_autofree char *folder = g_path_get_dirname(git_file);

	error_refuse(err, "cannot rename '%s', since a repository is checked out there", folder);
	return error_hint(err, "run 'git submodule deinit' or 'git worktree move' on it, "
			       "and then 'git agentera repair'");
}

static GPtrArray *find_ignored(struct snapshot *files, const struct entry *entry, GError **err)
{
	g_autofree char *own = record_path(entry), *folder = record_folder(own),
			*pathspec = g_strconcat(":(top,literal)", folder, NULL);

	return worktree_find(snapshot_repo(files), FIND_IGNORED, ARGS(pathspec), err);
}

/* On disk it would be read, compared and removed as the file that it leads to. */
static bool is_symlink(const struct snapshot *files, const char *path)
{
	g_autofree char *real = g_build_filename(snapshot_repo(files)->top, path, NULL);

	return snapshot_is_on_disk(files) && g_file_test(real, G_FILE_TEST_IS_SYMLINK);
}

static bool move_file(struct snapshot *files, const char *old, const char *new, bool may_stay,
		      GError **err)
{
	GBytes *text, *in_the_way;

	if (is_symlink(files, old))
		return snapshot_rename(files, old, new, err);
	if (!snapshot_read(files, new, &in_the_way, err))
		return false;
	if (!in_the_way && !snapshot_link(files, new))
		return snapshot_rename(files, old, new, err);
	if (!snapshot_read(files, old, &text, err))
		return false;
	if (!bytes_equal(text, in_the_way) ||
	    g_strcmp0(snapshot_link(files, old), snapshot_link(files, new)))
		return may_stay || refuse_rename(old, new, err);
	snapshot_put(files, old, NULL);
	return true;
}

/* On disk, a folder that has the record's name moves as a whole. Then so does a namesake in it. */
static void move_folders(struct snapshot *files, const struct entry *entry, const char *path,
			 long number)
{
	g_autofree char *new = attachment_path_as(entry, path, number);

	for (const char *from = path, *to = new; *from;) {
		int old_len = (int)strcspn(from, "/"), new_len = (int)strcspn(to, "/");
		g_autofree char *before = g_strdup_printf("%.*s%.*s", (int)(to - new), new, old_len,
							  from),
				*after = g_strndup(new, (size_t)(to + new_len - new));
		if (strcmp(before, after) && strcmp(before, path))
			snapshot_rename_unread(files, before, after);
		from += old_len + (from[old_len] == '/');
		to += new_len + (to[new_len] == '/');
	}
}

bool attachments_move(struct snapshot *files, const struct entry *entry, long number, bool may_stay,
		      GError **err)
{
	g_autoptr(GPtrArray) paths = attachments_list(files, entry, err);
	g_autoptr(GHashTable) ignored = g_hash_table_new(g_str_hash, g_str_equal);
	g_autofree char *own = record_path(entry);

	if (!paths)
		return false;
	/* What is ignored may be vast, or secret, and is not read. */
	g_autoptr(GPtrArray) unread = paths->len && snapshot_is_on_disk(files)
					      ? find_ignored(files, entry, err)
					      : g_ptr_array_new();
	if (!unread)
		return false;
	for_each_ptr(char, path, unread)
		g_hash_table_add(ignored, path);
	move_folders(files, entry, own, number);
	for_each_ptr(const char, old, paths) {
		g_autofree char *new = attachment_path_as(entry, old, number);
		if (g_str_has_suffix(old, "/.git"))
			return refuse_checkout(old, err);
		move_folders(files, entry, old, number);
		if (g_hash_table_contains(ignored, old))
			snapshot_rename_unread(files, old, new);
		else if (!move_file(files, old, new, may_stay, err))
			return false;
	}
	return true;
}
