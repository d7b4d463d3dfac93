#include "git/rewrite.h"

#include "git/lookup.h"
#include "git/sign.h"

#define HEADERS_CACHE "commit headers"

static bool is_edited_below(const struct snapshot *files, const char *path, bool is_folder)
{
	for_each_ptr(const char, edited, snapshot_edited(files))
		if (g_str_has_prefix(edited, path) &&
		    edited[strlen(path)] == (is_folder ? '/' : '\0'))
			return true;
	return false;
}

/* Git sorts a folder as if its name ended in a slash. */
static int in_tree_order(const void *left, const void *right)
{
	const struct tree_entry *a = left, *b = right;
	g_autofree char *first = g_strconcat(a->name, a->mode == MODE_TREE ? "/" : "", NULL);
	g_autofree char *second = g_strconcat(b->name, b->mode == MODE_TREE ? "/" : "", NULL);

	return strcmp(first, second);
}

static void add_edited(struct pack *pack, struct snapshot *files, const char *prefix,
		       GArray *entries)
{
	for_each_ptr(const char, path, snapshot_edited(files)) {
		if (!g_str_has_prefix(path, prefix) || strchr(path + strlen(prefix), '/'))
			continue;
		struct tree_entry entry = snapshot_entry(files, path, pack);
		entry.name = path + strlen(prefix);
		if (*entry.id.hex)
			g_array_append_val(entries, entry);
	}
}

static bool has_entry(const GArray *entries, const char *name)
{
	for (guint i = 0; i < entries->len; i++)
		if (!strcmp(g_array_index(entries, struct tree_entry, i).name, name))
			return true;
	return false;
}

/* They have no id yet. */
static void add_new_folders(const struct snapshot *files, const char *prefix, GArray *entries)
{
	for_each_ptr(const char, path, snapshot_edited(files)) {
		const char *rest = g_str_has_prefix(path, prefix) ? path + strlen(prefix) : "";
		g_autofree char *name = g_strndup(rest, strcspn(rest, "/"));
		if (strchr(rest, '/') && !has_entry(entries, name))
			g_array_append_vals(entries,
					    &(struct tree_entry){ .mode = MODE_TREE,
								  .name = g_intern_string(name) },
					    1);
	}
}

/* `*id` becomes empty if no file is left in the folder. */
static bool rewrite_tree(struct pack *pack, struct snapshot *files, const char *prefix,
			 struct object_id *id, GError **err)
{
	g_autoptr(GBytes) old = NULL;
	g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(struct tree_entry));
	g_autoptr(GString) new = g_string_new(NULL);
	struct tree_entry entry;

	if (*id->hex && !object_read(snapshot_repo(files), id->hex, NULL, &old, err))
		return false;
	add_edited(pack, files, prefix, entries);
	for (size_t offset = 0; old && tree_next(old, id, &offset, &entry);) {
		g_autofree char *path = g_strconcat(prefix, entry.name, NULL);
		if (entry.mode == MODE_TREE || !is_edited_below(files, path, false))
			g_array_append_val(entries, entry);
	}
	add_new_folders(files, prefix, entries);
	g_array_sort(entries, in_tree_order);
	for (guint i = 0; i < entries->len; i++) {
		entry = g_array_index(entries, struct tree_entry, i);
		g_autofree char *path = g_strconcat(prefix, entry.name, NULL);
		g_autofree char *folder = g_strconcat(path, "/", NULL);
		if (entry.mode == MODE_TREE && is_edited_below(files, path, true) &&
		    !rewrite_tree(pack, files, folder, &entry.id, err))
			return false;
		if (!*entry.id.hex)
			continue;
		g_string_append_printf(new, "%o %s%c", entry.mode, entry.name, '\0');
		object_id_add_raw(new, &entry.id);
	}
	*id = new->len || !*prefix ? pack_add(pack, OBJECT_TREE, slice_of_string(new))
				   : (struct object_id){ "" };
	return true;
}

/* The lines of a header after the first begin with a space. */
static void add_signature(GString *text, size_t at, const char *header, struct slice signature)
{
	g_autoptr(GString) lines = g_string_new(header);

	for (struct slice line; slice_next_line(&signature, &line);)
		g_string_append_printf(lines, " %.*s", SLICE_ARGS(line));
	g_string_replace(lines, "\r\n", "\n", 0);
	g_string_insert(text, (gssize)at, lines->str);
}

bool commit_rewrite(struct pack *pack, const struct commit *commit, struct snapshot *files,
		    struct object_id *copy, GError **err)
{
	struct object_id tree = commit->tree;
	g_autoptr(GString) text = g_string_new(NULL);
	bool is_signed = false, replaced = false;

	if (snapshot_edited(files)->len && !rewrite_tree(pack, files, "", &tree, err))
		return false;
	g_string_printf(text, "tree %s\n", tree.hex);
	for (size_t i = 0; commit_parent(commit, i); i++)
		g_string_append_printf(text, "parent %s\n", commit_parent(commit, i));
	for (struct slice rest = commit->headers, line; slice_next_line(&rest, &line);) {
		is_signed |= slice_starts_with(line, "gpgsig");
		if (*line.ptr != ' ')
			replaced = slice_starts_with(line, "tree ") ||
				   slice_starts_with(line, "parent ") ||
				   slice_starts_with(line, "gpgsig");
		if (!replaced)
			string_add(text, line);
	}
	size_t headers_end = text->len;
	string_add(g_string_append_c(text, '\n'), commit->message);
	if (is_signed) {
		g_autoptr(GBytes) signature =
			sign_payload(snapshot_repo(files), slice_of_string(text),
				     commit_person(commit, "committer"), err);
		if (!signature)
			return false;
		add_signature(text, headers_end,
			      strlen(tree.hex) == SHA1_DIGITS ? "gpgsig" : "gpgsig-sha256",
			      slice_of_bytes(signature));
	}
	*copy = pack_add(pack, OBJECT_COMMIT, slice_of_string(text));
	return true;
}

static const char *own_headers(struct repo *repo, GError **err)
{
	char *headers = g_datalist_get_data(&repo->caches, HEADERS_CACHE);

	if (headers)
		return headers;
	g_autofree char *author = lookup_variable(repo, "GIT_AUTHOR_IDENT", err);
	g_autofree char *committer =
		author ? lookup_variable(repo, "GIT_COMMITTER_IDENT", err) : NULL;
	g_autofree char *signs = committer
					 ? git_read_line(repo,
							 ARGS("config", "--type=bool",
							      "--default=false", "commit.gpgSign"),
							 err)
					 : NULL;
	if (!signs)
		return NULL;
	headers = g_strdup_printf("author %s\ncommitter %s\n%s", author, committer,
				  strcmp(signs, "true") ? "" : "gpgsig\n");
	g_datalist_set_data_full(&repo->caches, HEADERS_CACHE, headers, g_free);
	return headers;
}

bool commit_create(struct pack *pack, const struct object_id *tree, const char *const *parents,
		   const char *message, struct snapshot *files, struct object_id *id, GError **err)
{
	const char *headers = own_headers(snapshot_repo(files), err);
	g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(struct object_id));

	for (; *parents; parents++) {
		struct object_id parent = object_id_of(slice_of(*parents));
		g_array_append_val(ids, parent);
	}
	struct commit commit = { .tree = *tree,
				 .parents = ids,
				 .headers = slice_of(headers),
				 .message = slice_of(message) };
	return headers && commit_rewrite(pack, &commit, files, id, err);
}
