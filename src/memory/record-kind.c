#include "memory/record-kind.h"

#include "git/config.h"
#include "git/worktree.h"
#include "memory/record.h"

#define CACHE "record kinds"
#define SECTION "agentera."
#define FOLDER_KEY ".folder"

const char *const record_index_names[] = { "README.md", "readme.md", "index.md", "INDEX.md", NULL };

/* The top of the work tree, or a place outside it, is no folder of records. */
static char **folders_of(const GPtrArray *values)
{
	g_autoptr(GStrvBuilder) folders = g_strv_builder_new();

	for_each_ptr(const char, value, values) {
		/* As on Windows, or from the top as in .gitignore. */
		g_autofree char *path = g_strdelimit(g_strdup(value), "\\", '/'),
				*tidy = g_canonicalize_filename(path + strspn(path, "/"), "/");
		if (tidy[1] && worktree_path_is_inside(path + strspn(path, "/")))
			g_strv_builder_add(folders, tidy + 1);
	}
	return g_strv_builder_end(folders);
}

static char **words_of_kind(const GPtrArray *values, const char *name)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	g_autofree char *capitals = g_ascii_strup(name, -1);

	/* "ADR-" is the word ADR. */
	for_each_ptr(const char, value, values) {
		g_autofree char *word = g_strdup(value);
		if (g_str_has_suffix(word, "-"))
			word[strlen(word) - 1] = '\0';
		g_strv_builder_add(words, word);
	}
	if (!values->len)
		g_strv_builder_add(words, capitals);
	return g_strv_builder_end(words);
}

/* Moves and logs point to their kind, and may outlive what a repo has read. */
static const struct kind *keep(const char *name, char **folders, char **words)
{
	static GSList *kept;

	kept = g_slist_prepend(
		kept, g_memdup2(&(struct kind){ .id = KIND_COUNT,
						.format = FORMAT_FOLDER,
						.name = g_intern_string(name),
						.path = folders[0],
						.folders = (const char *const *)folders,
						.words = (const char *const *)words,
						.abbreviation = g_strconcat(words[0], "-", NULL),
						.date_key = "date",
						.first_number = 1 },
				sizeof(struct kind)));
	return kept->data;
}

const GPtrArray *record_kinds(struct repo *repo)
{
	GPtrArray *declared = g_datalist_get_data(&repo->caches, CACHE);

	if (declared)
		return declared;
	g_datalist_set_data_full(&repo->caches, CACHE, declared = g_ptr_array_new(),
				 (GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GPtrArray) keys = config_may_track(repo, &FOLDER_KEY[1])
					    ? config_keys(repo, SECTION)
					    : g_ptr_array_new();
	for_each_ptr(const char, key, keys) {
		if (!g_str_has_suffix(key, FOLDER_KEY) || strlen(key) <= strlen(SECTION FOLDER_KEY))
			continue;
		g_autofree char *name =
			g_strndup(key + strlen(SECTION), strlen(key) - strlen(SECTION FOLDER_KEY));
		g_autofree char *word_key = g_strconcat(SECTION, name, ".word", NULL);
		g_auto(GStrv) folders = folders_of(config_get_all(repo, key));
		if (folders[0])
			g_ptr_array_add(
				declared,
				(void *)keep(name, g_steal_pointer(&folders),
					     words_of_kind(config_get_all(repo, word_key), name)));
	}
	return declared;
}

bool record_kinds_load(struct repo *repo, GError **err)
{
	return record_kinds(repo)->len || !config_may_track(repo, &FOLDER_KEY[1]) ||
	       config_load(repo, err);
}

/* `*rest` is what follows the folder. */
static const struct kind *find_above(struct repo *repo, const char *path, const char **rest)
{
	const struct kind *nearest = NULL;

	*rest = path;
	for_each_ptr(const struct kind, kind, record_kinds(repo))
		for (const char *const *folder = kind->folders; *folder; folder++)
			if (g_str_has_prefix(path, *folder) && path[strlen(*folder)] == '/' &&
			    path + strlen(*folder) >= *rest) {
				nearest = kind;
				*rest = path + strlen(*folder) + 1;
			}
	return nearest;
}

const struct kind *record_kind_above(struct repo *repo, const char *path)
{
	return find_above(repo, path, &(const char *){ NULL });
}

const char *const *record_folders_in(struct snapshot *files, const struct kind *kind)
{
	struct repo *repo = snapshot_repo(files);
	struct object_id blob;
	bool has;

	if (!snapshot_commit(files) || !snapshot_has(files, kind->path, &has, NULL) ||
	    snapshot_is_folder(files, kind->path) ||
	    !snapshot_blob(files, TRACKED_CONFIG, &blob, NULL) || !*blob.hex)
		return kind->folders;
	g_autofree char *key = g_strconcat(SECTION, kind->name, FOLDER_KEY, NULL),
			*name = g_strconcat(key, " ", blob.hex, NULL);
	char **folders = g_datalist_get_data(&repo->caches, name);
	if (!folders) {
		g_autoptr(GPtrArray) values = config_get_former(repo, blob.hex, key);
		g_datalist_set_data_full(&repo->caches, name, folders = folders_of(values),
					 (GDestroyNotify)g_strfreev);
	}
	return folders[0] ? (const char *const *)folders : kind->folders;
}

const struct kind *record_kind_above_in(struct snapshot *files, const char *path)
{
	const struct kind *present = record_kind_above(snapshot_repo(files), path);

	for_each_ptr(const struct kind, kind, record_kinds(snapshot_repo(files)))
		for (const char *const *folder = record_folders_in(files, kind);
		     !present && *folder; folder++)
			if (path_is_below(path, *folder))
				return kind;
	return present;
}

long record_number_around(struct repo *repo, const char *path)
{
	return find_above(repo, path, &path) ? record_number_below(path) : NO_NUMBER;
}

const struct kind *record_kind_around(struct repo *repo, const char *path)
{
	const char *rest;
	const struct kind *kind = find_above(repo, path, &rest);

	return !strchr(rest, '/') || record_number_below(rest) != NO_NUMBER ? kind : NULL;
}

const struct kind *record_kind_of(struct repo *repo, const char *path)
{
	/* A commit of source must not pay for reading the settings. */
	return path && record_has_ending(slice_of(path)) ? record_kind_around(repo, path) : NULL;
}

const struct kind *record_kind_of_index(struct repo *repo, const char *path)
{
	const char *slash = path ? strrchr(path, '/') : NULL, *rest;
	const struct kind *kind = slash && g_strv_contains(record_index_names, slash + 1)
					  ? find_above(repo, path, &rest)
					  : NULL;

	return kind && rest == slash + 1 ? kind : NULL;
}

static bool is_called(const char *name, const char *word)
{
	size_t len = strlen(word);

	return !g_ascii_strncasecmp(name, word, len) && (!name[len] || !strcmp(name + len, "s"));
}

const struct kind *record_kind_named(struct repo *repo, const char *name)
{
	for_each_ptr(const struct kind, kind, record_kinds(repo))
		if (is_called(name, kind->name))
			return kind;
	for_each_ptr(const struct kind, kind, record_kinds(repo))
		for (const char *const *word = kind->words; *word; word++)
			if (is_called(name, *word))
				return kind;
	return NULL;
}
