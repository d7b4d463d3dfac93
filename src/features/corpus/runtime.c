/* Finds the stores of the runtimes. */
#include "features/corpus/reader.h"

static const struct corpus_runtime *const runtimes[] = {
	&claude_runtime, &codex_runtime, &cursor_runtime, &copilot_runtime, &opencode_runtime,
};

static void store_free(void *data)
{
	struct store *store = data;

	g_ptr_array_unref(store->paths);
	g_free(store->home);
	g_free(store);
}

static struct store *store_new(const struct corpus_runtime *runtime)
{
	struct store *store = g_new0(struct store, 1);

	store->runtime = runtime;
	store->name = runtime->name;
	store->paths = g_ptr_array_new_with_free_func(g_free);
	return store;
}

static void drop_absent(GPtrArray *paths)
{
	for (guint i = paths->len; i--;)
		if (!g_file_test(paths->pdata[i], G_FILE_TEST_EXISTS))
			g_ptr_array_remove_index(paths, i);
}

static bool add_home(struct store *store, const char *home)
{
	guint before = store->paths->len;

	for (const char *const *place = store->runtime->places; place && *place; place++)
		g_ptr_array_add(store->paths, g_build_filename(home, *place, NULL));
	drop_absent(store->paths);
	return store->paths->len > before;
}

static struct store *usual_store(const struct corpus_runtime *runtime)
{
	struct store *store = store_new(runtime);
	const char *moved = runtime->variable ? g_getenv(runtime->variable) : NULL;

	if (moved && *moved)
		store->home = g_canonicalize_filename(moved, NULL);
	else if (runtime->home)
		store->home = g_build_filename(g_get_home_dir(), runtime->home, NULL);
	else
		store->home = g_build_filename(g_get_user_config_dir(), runtime->name, NULL);
	if (runtime->add_places)
		runtime->add_places(store->paths);
	drop_absent(store->paths);
	add_home(store, store->home);
	return store;
}

static const struct corpus_runtime *runtime_of(const char *named, GError **err)
{
	struct slice label = { named, strcspn(named, "=") };
	g_autoptr(GString) known = g_string_new(NULL);

	if (!named[label.len] || !g_path_is_absolute(named + label.len + 1)) {
		error_refuse(err, "'%s' is not of the form <runtime>=<absolute path>", named);
		return NULL;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++) {
		if (slice_equal(label, slice_of(runtimes[i]->name)) ||
		    (label.len && slice_equal(label, slice_of(runtimes[i]->short_name))))
			return runtimes[i];
		g_string_append_printf(known, "%s%s", i ? ", " : "", runtimes[i]->name);
	}
	error_refuse(err, "'%.*s' is not a runtime", SLICE_ARGS(label));
	error_hint(err, "the runtimes are %s", known->str);
	return NULL;
}

/* A path is the runtime's home, or any file or folder of sessions. */
static struct store *named_store(const struct corpus_runtime *runtime, char *const *named)
{
	struct store *store = NULL;

	for (; *named; named++) {
		if (runtime_of(*named, NULL) != runtime)
			continue;
		g_autofree char *path = g_canonicalize_filename(strchr(*named, '=') + 1, NULL);
		store = store ? store : store_new(runtime);
		if (add_home(store, path))
			store->home = store->home ? store->home : g_steal_pointer(&path);
		else if (g_file_test(path, G_FILE_TEST_EXISTS))
			g_ptr_array_add(store->paths, g_steal_pointer(&path));
	}
	return store;
}

GPtrArray *stores_find(char *const *named, GError **err)
{
	for (char *const *one = named; one && *one; one++)
		if (!runtime_of(*one, err))
			return NULL;
	GPtrArray *stores = g_ptr_array_new_with_free_func(store_free);
	for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++) {
		struct store *store = named && *named ? named_store(runtimes[i], named)
						      : usual_store(runtimes[i]);
		if (store)
			g_ptr_array_add(stores, store);
	}
	return stores;
}
