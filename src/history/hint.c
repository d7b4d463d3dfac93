#include "history/hint.h"

#include "base/file.h"
#include "git/operation.h"

#define HINTS "agentera/hints"
/* Each costs every commit some milliseconds, and nothing prunes them where no hook runs. */
#define HINTS_KEPT 20

static const char *const type_names[] = { "merged", "applied", "stashed", "misread" };

static void hint_free(void *data)
{
	struct hint *hint = data;

	g_free(hint->source);
	g_free(hint->ours);
	g_free(hint);
}

GPtrArray *hints_read(const struct repo *repo)
{
	g_autofree char *text = operation_file(repo, HINTS);
	GPtrArray *hints = g_ptr_array_new_with_free_func(hint_free);
	struct slice rest = slice_of(text);

	for (struct slice name, source, ours; slice_next_word(&rest, &name) &&
					      slice_next_word(&rest, &source) &&
					      slice_next_word(&rest, &ours);)
		for (enum hint_type type = 0; type < G_N_ELEMENTS(type_names); type++)
			if (slice_equal(name, slice_of(type_names[type])))
				g_ptr_array_add(hints,
						g_memdup2(&(struct hint){ type, slice_dup(source),
									  slice_dup(ours) },
							  sizeof(struct hint)));
	return hints;
}

static bool write_hints(const struct repo *repo, const GPtrArray *hints, GError **err)
{
	g_autofree char *path = repo_git_path(repo, HINTS);
	g_autoptr(GString) text = g_string_new(NULL);

	for (guint i = hints->len - MIN(hints->len, HINTS_KEPT); i < hints->len; i++) {
		const struct hint *hint = hints->pdata[i];
		g_string_append_printf(text, "%s %s %s\n", type_names[hint->type], hint->source,
				       hint->ours);
	}
	return text->len ? file_replace(path, slice_of_string(text), FILE_SCRATCH, err)
			 : file_remove(path, err);
}

bool hints_add(const struct repo *repo, const struct hint *hint, GError **err)
{
	g_autoptr(GPtrArray) hints = hints_read(repo);
	struct hint copy = { hint->type, g_strdup(hint->source), g_strdup(hint->ours) };

	for (guint i = hints->len; i--;) {
		const struct hint *old = hints->pdata[i];
		if (!strcmp(old->source, hint->source) &&
		    (old->type == HINT_MISREAD) == (hint->type == HINT_MISREAD))
			g_ptr_array_remove_index(hints, i);
	}
	g_ptr_array_add(hints, g_memdup2(&copy, sizeof(copy)));
	return write_hints(repo, hints, err);
}

bool hints_prune(struct repo *repo, GError **err)
{
	g_autoptr(GPtrArray) hints = hints_read(repo);
	bool has_autostash;
	g_autoptr(GPtrArray) stashes = stashes_list(repo, &has_autostash, err);

	for (guint i = hints->len; stashes && i--;) {
		struct hint *hint = hints->pdata[i];
		hint->type = HINT_STASHED;
		if (!strings_contain(stashes, hint->source))
			g_ptr_array_remove_index(hints, i);
	}
	return stashes && write_hints(repo, hints, err);
}
