#include "git/trunk.h"

#include "base/file.h"
#include "git/config.h"

#define CACHE "trunk"
#define HEADS "refs/heads/"

struct search {
	struct trunk trunk;
	struct process *listing;
	GError *failure;
	GHashTable *upstreams; /* every ref listed -> what it follows or points at */
};

static void search_free(void *data)
{
	struct search *search = data;

	g_free(search->trunk.name);
	g_free(search->trunk.current);
	g_free(search->trunk.local);
	g_free(search->trunk.upstream);
	g_ptr_array_unref(search->trunk.published);
	g_clear_pointer(&search->listing, process_free);
	g_clear_error(&search->failure);
	g_hash_table_unref(search->upstreams);
	g_free(search);
}

void trunk_prepare(struct repo *repo)
{
	if (g_datalist_get_data(&repo->caches, CACHE))
		return;
	struct search *search = g_new0(struct search, 1);

	search->trunk.published = g_ptr_array_new_with_free_func(g_free);
	search->upstreams = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	search->listing = git_start(
		repo,
		ARGS("for-each-ref",
		     "--format=%(HEAD)%(refname) %(if)%(symref)%(then)%(symref)%(else)%(upstream)%(end)",
		     "refs/heads", "refs/remotes/*/HEAD", "refs/remotes/*/main",
		     "refs/remotes/*/master"),
		NULL, &search->failure);
	g_datalist_set_data_full(&repo->caches, CACHE, search, search_free);
	config_prepare(repo);
}

static void read_refs(struct search *search, GBytes *listing)
{
	struct slice rest = slice_of_bytes(listing);

	for (struct slice line; slice_next_line(&rest, &line);) {
		struct slice words = slice_cut(line, 1, line.len), ref = { 0 }, target = { 0 };
		slice_next_word(&words, &ref);
		slice_next_word(&words, &target);
		g_hash_table_insert(search->upstreams, slice_dup(ref),
				    target.len ? slice_dup(target) : NULL);
		if (line.ptr[0] == '*')
			search->trunk.current = slice_dup(ref);
	}
}

static char *branch_being_rebased(const struct repo *repo)
{
	g_autofree char *by_merge = repo_git_path(repo, "rebase-merge/head-name");
	g_autofree char *by_apply = repo_git_path(repo, "rebase-apply/head-name");
	g_autofree char *name = file_read_trimmed(by_merge);

	if (!name)
		name = file_read_trimmed(by_apply);
	return name && g_str_has_prefix(name, HEADS) ? g_steal_pointer(&name) : NULL;
}

/* "refs/remotes/NAME/" for each remote, origin first, then HEADS. */
static GPtrArray *ref_folders(struct repo *repo)
{
	g_autoptr(GPtrArray) keys = config_keys(repo, "remote.");
	GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);

	for_each_ptr(const char, key, keys) {
		if (!g_str_has_suffix(key, ".url"))
			continue;
		struct slice name =
			slice_cut(slice_of(key), strlen("remote."), strlen(key) - strlen(".url"));
		g_ptr_array_insert(folders, strcmp(key, "remote.origin.url") ? -1 : 0,
				   g_strdup_printf("refs/remotes/%.*s/", SLICE_ARGS(name)));
	}
	g_ptr_array_add(folders, g_strdup(HEADS));
	return folders;
}

static const char *find_name(struct repo *repo, const struct search *search, GPtrArray *folders)
{
	const char *name = config_get(repo, "agentera.trunk");

	if (name)
		return g_str_has_prefix(name, HEADS) ? name + strlen(HEADS) : name;
	for_each_ptr(const char, folder, folders) {
		g_autofree char *head = g_strconcat(folder, "HEAD", NULL);
		const char *target = g_hash_table_lookup(search->upstreams, head);
		if (target && g_str_has_prefix(target, folder))
			return target + strlen(folder);
	}
	for (const char *const *usual = ARGS("main", "master"); *usual; usual++)
		for_each_ptr(const char, folder, folders) {
			g_autofree char *ref = g_strconcat(folder, *usual, NULL);
			if (g_hash_table_contains(search->upstreams, ref))
				return *usual;
		}
	return search->trunk.current ? search->trunk.current + strlen(HEADS) : NULL;
}

static void conclude(struct repo *repo, struct search *search)
{
	struct trunk *trunk = &search->trunk;
	g_autoptr(GPtrArray) folders = ref_folders(repo);
	bool rebasing = !trunk->current && (trunk->current = branch_being_rebased(repo));

	trunk->name = g_strdup(find_name(repo, search, folders));
	trunk->checked_out = !trunk->name;
	if (trunk->current)
		trunk->upstream = g_strdup(g_hash_table_lookup(search->upstreams, trunk->current));
	if (!trunk->name)
		return;
	for (guint i = 0; i + 1 < folders->len; i++)
		g_ptr_array_add(trunk->published,
				g_strconcat(folders->pdata[i], trunk->name, NULL));
	g_autofree char *local = g_strconcat(HEADS, trunk->name, NULL);
	trunk->checked_out = !g_strcmp0(trunk->current, local);
	if (g_hash_table_contains(search->upstreams, local) && !(rebasing && trunk->checked_out))
		trunk->local = g_steal_pointer(&local);
}

const struct trunk *trunk_of(struct repo *repo, GError **err)
{
	trunk_prepare(repo);
	struct search *search = g_datalist_get_data(&repo->caches, CACHE);
	g_autoptr(GBytes) listing =
		git_finish(g_steal_pointer(&search->listing), slice_of(NULL), &search->failure);

	if (listing && config_load(repo, &search->failure)) {
		read_refs(search, listing);
		conclude(repo, search);
	}
	if (!search->failure)
		return &search->trunk;
	error_fatal(err, "%s", search->failure->message);
	return NULL;
}
