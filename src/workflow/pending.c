#include "workflow/pending.h"

#include "base/file.h"
#include "git/operation.h"

static const char *const kind_names[] = { "merge", "squash", "pick" };

static void pending_free(void *data)
{
	struct pending *note = data;

	g_free(note->parent);
	g_free(note->source);
	g_free(note);
}

GPtrArray *pending_read(const struct repo *repo)
{
	g_autofree char *text = operation_file(repo, PENDING_FILE);
	GPtrArray *notes = g_ptr_array_new_with_free_func(pending_free);
	struct slice rest = slice_of(text), kind, parent, source, count;

	while (slice_next_word(&rest, &kind) && slice_next_word(&rest, &parent) &&
	       slice_next_word(&rest, &source) && slice_next_word(&rest, &count))
		for (enum remerge_kind known = 0; known < G_N_ELEMENTS(kind_names); known++)
			if (slice_equal(kind, slice_of(kind_names[known]))) {
				struct pending note = { known, slice_dup(parent), slice_dup(source),
							slice_equal(count, slice_of("range")) };
				g_ptr_array_add(notes, g_memdup2(&note, sizeof(note)));
			}
	return notes;
}

bool pending_add(const struct repo *repo, const struct pending *note, bool continues, GError **err)
{
	g_autofree char *path = repo_git_path(repo, PENDING_FILE);
	g_autofree char *earlier = continues ? file_read_trimmed(path) : NULL;
	g_autofree char *text =
		g_strdup_printf("%s\n%s %s %s %s\n", earlier ? earlier : "", kind_names[note->kind],
				note->parent, note->source, note->in_sequence ? "range" : "single");

	return file_replace(path, slice_of(text), FILE_SCRATCH, err);
}

bool pending_clear(const struct repo *repo, GError **err)
{
	g_autofree char *path = repo_git_path(repo, PENDING_FILE);

	return file_remove(path, err);
}
