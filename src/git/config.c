#include "git/config.h"

#include "git/object.h"
#include "git/sparse.h"
#include "git/worktree.h"

#define CACHE "config"

struct config {
	struct process *tracked, *own;
	GHashTable *values, *own_values; /* key -> GPtrArray of strings */
	GPtrArray *none;
	GError *failure;
};

static void config_free(void *data)
{
	struct config *config = data;

	g_clear_pointer(&config->tracked, process_free);
	g_clear_pointer(&config->own, process_free);
	g_hash_table_unref(config->values);
	g_hash_table_unref(config->own_values);
	g_ptr_array_unref(config->none);
	g_clear_error(&config->failure);
	g_free(config);
}

static GHashTable *values_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
				     (GDestroyNotify)g_ptr_array_unref);
}

static void add_value(GHashTable *table, const char *key, const char *value)
{
	GPtrArray *values = g_hash_table_lookup(table, key);

	if (!values) {
		values = g_ptr_array_new_with_free_func(g_free);
		g_hash_table_insert(table, g_strdup(key), values);
	}
	g_ptr_array_add(values, g_strdup(value ? value : "true"));
}

/* Git would read all of such a file as one setting, without a word. */
static bool check_line_ends(const char *file, GError **err)
{
	g_autofree char *text = file_read_trimmed(file);

	return !text || strchr(text, '\n') || !strchr(text, '\r') ||
	       error_refuse(err, "%s: the lines end in CR alone; save the file with LF or CRLF",
			    TRACKED_CONFIG);
}

/* NULL if the project has no such file. */
static struct process *start_tracked(struct repo *repo, GError **err)
{
	g_autofree char *file = g_build_filename(repo->top, TRACKED_CONFIG, NULL);
	g_autoptr(GBytes) skipped = NULL;
	struct object_id id;

	/* The trunk's, so that a push cannot waive the rules for itself. */
	if (repo_is_bare(repo))
		return object_resolve(repo, "HEAD:" TRACKED_CONFIG, &id, err) && *id.hex
			       ? git_start(repo,
					   ARGS("config", "-z", "--list", "--no-includes", "--blob",
						id.hex),
					   NULL, err)
			       : NULL;
	if (g_file_test(file, G_FILE_TEST_IS_REGULAR))
		return check_line_ends(file, err)
			       ? git_start(repo,
					   ARGS("config", "-z", "--list", "-f", TRACKED_CONFIG),
					   NULL, err)
			       : NULL;
	return sparse_read(repo, TRACKED_CONFIG, &skipped, err) && skipped
		       ? git_start(repo,
				   ARGS("config", "-z", "--list", "--no-includes", "--blob",
					":" TRACKED_CONFIG),
				   NULL, err)
		       : NULL;
}

void config_prepare(struct repo *repo)
{
	if (g_datalist_get_data(&repo->caches, CACHE))
		return;
	struct config *config = g_new0(struct config, 1);

	config->values = values_new();
	config->own_values = values_new();
	config->none = g_ptr_array_new();
	config->own = git_start(repo, ARGS("config", "-z", "--list"), NULL, &config->failure);
	if (config->own)
		config->tracked = start_tracked(repo, &config->failure);
	g_datalist_set_data_full(&repo->caches, CACHE, config, config_free);
}

bool config_may_track(struct repo *repo, const char *word)
{
	g_autoptr(GBytes) text = NULL;

	if (repo_is_bare(repo) || !worktree_read(repo, TRACKED_CONFIG, &text, NULL))
		return true;
	g_autofree char *lower =
		g_ascii_strdown(slice_of_bytes(text).ptr, (gssize)slice_of_bytes(text).len);
	/* In UTF-16 it may have any word, and git will refuse it. */
	return strstr(lower, word) || strlen(lower) < slice_of_bytes(text).len;
}

static void collect(struct config *config, struct process *process, bool tracked)
{
	g_autoptr(GBytes) listing =
		git_finish(process, slice_of(NULL), config->failure ? NULL : &config->failure);
	struct slice rest = slice_of_bytes(listing);

	for (const char *field; (field = git_next_field(&rest));) {
		g_auto(GStrv) pair = g_strsplit(field, "\n", 2);
		bool is_ours = g_str_has_prefix(field, "agentera.");
		if (pair[0] && (is_ours || !tracked))
			add_value(config->values, pair[0], pair[1]);
		if (is_ours && !tracked)
			add_value(config->own_values, pair[0], pair[1]);
	}
}

static struct config *config_of(struct repo *repo)
{
	config_prepare(repo);
	struct config *config = g_datalist_get_data(&repo->caches, CACHE);
	collect(config, g_steal_pointer(&config->tracked), true);
	collect(config, g_steal_pointer(&config->own), false);
	return config;
}

bool config_load(struct repo *repo, GError **err)
{
	const GError *failure = config_of(repo)->failure;

	return !failure || error_fatal(err, "%s", failure->message);
}

const GPtrArray *config_get_all(struct repo *repo, const char *key)
{
	struct config *config = config_of(repo);
	const GPtrArray *values = g_hash_table_lookup(config->values, key);

	return values ? values : config->none;
}

const GPtrArray *config_get_own(struct repo *repo, const char *key)
{
	struct config *config = config_of(repo);
	const GPtrArray *values = g_hash_table_lookup(config->own_values, key);

	return values ? values : config->none;
}

const char *config_get(struct repo *repo, const char *key)
{
	const GPtrArray *values = config_get_all(repo, key);

	return values->len ? values->pdata[values->len - 1] : NULL;
}

GPtrArray *config_get_former(struct repo *repo, const char *blob, const char *key)
{
	GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GBytes) then = NULL, now = NULL;

	if (!object_read(repo, blob, NULL, &then, NULL) ||
	    (!repo_is_bare(repo) && worktree_read(repo, TRACKED_CONFIG, &now, NULL) &&
	     bytes_equal(then, now)))
		return values;
	g_autoptr(GBytes) listing = git_read(
		repo, ARGS("config", "-z", "--no-includes", "--blob", blob, "--get-all", key),
		NULL);
	struct slice rest = slice_of_bytes(listing);
	for (const char *value; (value = git_next_field(&rest));)
		g_ptr_array_add(values, g_strdup(value));
	return values;
}

bool config_get_count(struct repo *repo, const char *key, size_t *value, GError **err)
{
	const char *text = config_get(repo, key);
	guint64 count = *value;

	if (text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT32, &count, NULL))
		return error_refuse(err, "%s must be a whole number, not '%s'", key, text);
	*value = count;
	return true;
}

GPtrArray *config_keys(struct repo *repo, const char *prefix)
{
	g_autoptr(GList) all =
		g_list_sort(g_hash_table_get_keys(config_of(repo)->values), (GCompareFunc)strcmp);
	GPtrArray *keys = g_ptr_array_new();

	for (GList *key = all; key; key = key->next)
		if (g_str_has_prefix(key->data, prefix))
			g_ptr_array_add(keys, key->data);
	return keys;
}

bool config_append_tracked(struct repo *repo, const char *lines, GError **err)
{
	g_autoptr(GBytes) old = NULL;

	if (!worktree_read(repo, TRACKED_CONFIG, &old, err))
		return false;
	GString *settings = g_string_new(NULL);
	string_add(settings, slice_of_bytes(old));
	if (settings->len && settings->str[settings->len - 1] != '\n')
		g_string_append_c(settings, '\n');
	g_autoptr(GBytes) text = g_string_free_to_bytes(g_string_append(settings, lines));
	bool written = worktree_write(repo, TRACKED_CONFIG, text, err);
	repo_forget(repo);
	return written;
}

bool config_shows_base(struct repo *repo)
{
	const char *style = config_get(repo, "merge.conflictstyle");

	return style && g_str_has_suffix(style, "diff3");
}
