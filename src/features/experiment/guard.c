#include "features/experiment/guard.h"

#include "git/worktree.h"

/* Where a name can end inside a word: `sh -c 'a;b'`, --config=c, <d, "$(cat e)", f.py::test. */
#define SEPARATORS " \t\n;|&<>(){}`'\"=,:@"

struct search {
	const struct repo *repo;
	GPtrArray *folders; /* in which a relative name may be meant */
	GPtrArray *guarded;
};

static void guard_file(const struct search *search, const char *file)
{
	g_autofree char *path = repo_relative_path(search->repo, file, NULL);

	if (path && worktree_path_is_inside(path) && !guard_covers(search->guarded, path))
		g_ptr_array_add(search->guarded, g_steal_pointer(&path));
}

static void consider(const struct search *search, const char *name)
{
	for_each_ptr(const char, folder, search->folders) {
		g_autofree char *file = g_canonicalize_filename(name, folder);
		if (!g_file_test(file, G_FILE_TEST_IS_REGULAR))
			continue;
		g_autofree char *behind_links = realpath(file, NULL);
		guard_file(search, file);
		if (behind_links)
			guard_file(search, behind_links);
	}
}

static void consider_word(const struct search *search, const char *word, const char *before)
{
	const char *slash = strchr(word, '/');
	const char *latest = search->folders->pdata[search->folders->len - 1];

	if (!strcmp(before, "cd") || !strcmp(before, "-C"))
		g_ptr_array_add(search->folders, g_canonicalize_filename(word, latest));
	consider(search, word);
	/* $PWD/name, or what is left of "$(pwd)/name". */
	if (slash && (*word == '$' || slash == word))
		consider(search, slash + 1);
}

static void consider_words(const struct search *search, char **words)
{
	const char *before = "";

	for (; words && *words; words++)
		if (**words) {
			consider_word(search, *words, before);
			before = *words;
		}
}

void guard_named_files(const struct repo *repo, const char *command, const char *folder,
		       GPtrArray *guarded)
{
	g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
	const struct search search = { repo, folders, guarded };
	g_auto(GStrv) pieces = g_strsplit_set(command, SEPARATORS, -1);
	g_auto(GStrv) words = NULL;

	g_ptr_array_add(folders, g_build_filename(repo->top, folder, NULL));
	consider_words(&search, pieces);
	/* Only the shell's own reading finds a name with a space in it. */
	g_ptr_array_set_size(folders, 1);
	g_shell_parse_argv(command, NULL, &words, NULL);
	consider_words(&search, words);
	for (char **word = words; word && *word; word++)
		if (g_str_has_suffix(*word, ";"))
			consider(&search, g_strchomp(g_strdelimit(*word, ";", ' ')));
}

bool guard_covers(const GPtrArray *guarded, const char *path)
{
	for_each_ptr(const char, name, guarded)
		if (path_is_below(path, name))
			return true;
	return false;
}
