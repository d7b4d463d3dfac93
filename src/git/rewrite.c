#include "git/rewrite.h"

#include "base/pattern.h"

static bool is_edited_below(const struct snapshot *files, const char *path, bool is_folder)
{
	for_each_ptr(const char, edited, snapshot_edited(files))
		if (g_str_has_prefix(edited, path) &&
		    edited[strlen(path)] == (is_folder ? '/' : '\0'))
			return true;
	return false;
}

static bool rewrite_tree(struct pack *pack, struct snapshot *files, const char *prefix,
			 struct object_id *id, GError **err)
{
	g_autoptr(GBytes) old = NULL;
	g_autoptr(GString) new = g_string_new(NULL);
	struct tree_entry entry;

	if (!object_read(snapshot_repo(files), id->hex, NULL, &old, err))
		return false;
	for (size_t offset = 0; tree_next(old, id, &offset, &entry);) {
		g_autofree char *path = g_strconcat(prefix, entry.name, NULL);
		g_autofree char *folder = g_strconcat(path, "/", NULL);
		bool is_folder = entry.mode == MODE_TREE;
		GBytes *content = NULL;
		if (is_edited_below(files, path, is_folder) &&
		    !(is_folder ? rewrite_tree(pack, files, folder, &entry.id, err)
				: snapshot_read(files, path, &content, err)))
			return false;
		if (content)
			entry.id = pack_add(pack, OBJECT_BLOB, slice_of_bytes(content));
		string_add(new, slice_cut(slice_of_bytes(old), new->len, entry.id_offset));
		object_id_add_raw(new, &entry.id);
	}
	*id = pack_add(pack, OBJECT_TREE, slice_of_string(new));
	return true;
}

static void add_identity(GStrvBuilder *env, const char *role, struct slice identity)
{
	static struct pattern parts = { .source = "^(.*?) ?<(.*)> (.*)$" };
	static const char *const variables[] = { "NAME=", "EMAIL=", "DATE=@" };
	struct match match;

	for (size_t i = 0; i < G_N_ELEMENTS(variables) && pattern_find(&parts, identity, 0, &match);
	     i++) {
		g_autofree char *setting = g_strdup_printf("GIT_%s_%s%.*s", role, variables[i],
							   SLICE_ARGS(match.group[i + 1]));
		g_strv_builder_add(env, setting);
	}
}

static bool sign_copy(struct repo *repo, const struct commit *commit, const struct object_id *tree,
		      const GArray *parents, struct object_id *copy, GError **err)
{
	g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
	g_autoptr(GStrvBuilder) settings = g_strv_builder_new();
	struct slice encoding = commit_header(commit, "encoding");
	g_autofree char *encoded =
		g_strdup_printf("i18n.commitEncoding=%.*s",
				SLICE_ARGS(encoding.ptr ? encoding : slice_of("UTF-8")));

	g_strv_builder_add_many(arguments, "-c", encoded, "commit-tree", "-S", tree->hex, NULL);
	for (guint i = 0; i < parents->len; i++)
		g_strv_builder_add_many(arguments, "-p",
					g_array_index(parents, struct object_id, i).hex, NULL);
	add_identity(settings, "AUTHOR", commit_header(commit, "author"));
	add_identity(settings, "COMMITTER", commit_header(commit, "committer"));
	g_auto(GStrv) args = g_strv_builder_end(arguments);
	g_auto(GStrv) env = g_strv_builder_end(settings);
	g_autoptr(GBytes) output = git_ask(repo, (const char *const *)args,
					   (const char *const *)env, commit->message, err);
	*copy = object_id_of(slice_trim(slice_of_bytes(output)));
	return output;
}

bool commit_rewrite(struct pack *pack, const struct commit *commit, struct snapshot *files,
		    const GArray *parents, struct object_id *copy, GError **err)
{
	struct object_id tree = commit->tree;
	struct slice rest = slice_of_bytes(commit->raw), line;

	if (snapshot_edited(files)->len && !rewrite_tree(pack, files, "", &tree, err))
		return false;
	if (commit_header(commit, "gpgsig").ptr || commit_header(commit, "gpgsig-sha256").ptr)
		return pack_store(pack, err) &&
		       sign_copy(snapshot_repo(files), commit, &tree, parents, copy, err);

	g_autoptr(GString) text = g_string_new(NULL);
	g_string_printf(text, "tree %s\n", tree.hex);
	for (guint i = 0; i < parents->len; i++)
		g_string_append_printf(text, "parent %s\n",
				       g_array_index(parents, struct object_id, i).hex);
	while (slice_starts_with(rest, "tree ") || slice_starts_with(rest, "parent "))
		slice_next_line(&rest, &line);
	string_add(text, rest);
	*copy = pack_add(pack, OBJECT_COMMIT, slice_of_string(text));
	return true;
}
