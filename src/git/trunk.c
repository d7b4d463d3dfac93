#include "git/trunk.h"

#include "git/config.h"
#include "git/operation.h"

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

	g_ptr_array_unref(search->trunk.names);
	g_free(search->trunk.current);
	g_ptr_array_unref(search->trunk.local);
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

	search->trunk.names = g_ptr_array_new_with_free_func(g_free);
	search->trunk.local = g_ptr_array_new_with_free_func(g_free);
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

static const char *short_name(const char *branch)
{
	return g_str_has_prefix(branch, HEADS) ? branch + strlen(HEADS) : branch;
}

bool trunk_has(const struct trunk *trunk, const char *branch)
{
	return branch && strings_contain(trunk->names, short_name(branch));
}

static const char *guess_name(const struct search *search, GPtrArray *folders)
{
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

/* Each setting is a name, or several with spaces or commas between them. */
static void find_names(struct repo *repo, struct search *search, GPtrArray *folders)
{
	GPtrArray *names = search->trunk.names;

	for_each_ptr(const char, setting, config_get_all(repo, "agentera.trunk")) {
		g_auto(GStrv) words = g_strsplit_set(setting, ", ", -1);
		for (char **word = words; *word; word++)
			if (**word && !trunk_has(&search->trunk, *word))
				g_ptr_array_add(names, g_strdup(short_name(*word)));
	}
	const char *guess = names->len ? NULL : guess_name(search, folders);
	if (guess)
		g_ptr_array_add(names, g_strdup(guess));
}

static void conclude(struct repo *repo, struct search *search, const struct operation *operation)
{
	struct trunk *trunk = &search->trunk;
	g_autoptr(GPtrArray) folders = ref_folders(repo);

	trunk->rebasing = !trunk->current && operation->sequence == SEQUENCE_REBASE;
	if (trunk->rebasing)
		trunk->current = g_strdup(operation->branch);
	find_names(repo, search, folders);
	trunk->checked_out = !trunk->names->len || trunk_has(trunk, trunk->current);
	if (trunk->current)
		trunk->upstream = g_strdup(g_hash_table_lookup(search->upstreams, trunk->current));
	for_each_ptr(const char, name, trunk->names) {
		g_autofree char *local = g_strconcat(HEADS, name, NULL);
		for (guint i = 0; i + 1 < folders->len; i++)
			g_ptr_array_add(trunk->published,
					g_strconcat(folders->pdata[i], name, NULL));
		if (g_hash_table_contains(search->upstreams, local) &&
		    !(trunk->rebasing && !g_strcmp0(trunk->current, local)))
			g_ptr_array_add(trunk->local, g_steal_pointer(&local));
	}
}

const struct trunk *trunk_of(struct repo *repo, GError **err)
{
	trunk_prepare(repo);
	struct search *search = g_datalist_get_data(&repo->caches, CACHE);
	g_autoptr(GBytes) listing =
		git_finish(g_steal_pointer(&search->listing), slice_of(NULL), &search->failure);
	g_auto(Operation) operation = { 0 };

	if (listing && config_load(repo, &search->failure) &&
	    operation_read(repo, &operation, &search->failure)) {
		read_refs(search, listing);
		conclude(repo, search, &operation);
	}
	if (!search->failure)
		return &search->trunk;
	error_fatal(err, "%s", search->failure->message);
	return NULL;
}

const struct trunk *trunk_from_outside(struct repo *repo, GError **err)
{
	struct trunk *trunk = (struct trunk *)trunk_of(repo, err);

	if (trunk) {
		g_clear_pointer(&trunk->current, g_free);
		g_clear_pointer(&trunk->upstream, g_free);
		trunk->checked_out = trunk->rebasing = false;
	}
	return trunk;
}
