#include "settle/pending.h"

#include "git/journal.h"
#include "install/hook-script.h"

static const char *const type_names[] = { NULL, "merge", "squash", "pick" };

enum column { TYPE, PARENT, SOURCE, REVERTED, COUNT, COLUMNS };

static void pending_free(void *data)
{
	struct pending *note = data;

	g_free(note->parent);
	g_free(note->source);
	g_free(note->reverted);
	g_free(note);
}

GPtrArray *pending_read(const struct repo *repo)
{
	g_autofree char *text = operation_file(repo, PENDING_FILE);
	g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
	GPtrArray *notes = g_ptr_array_new_with_free_func(pending_free);

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) word = g_strsplit(*line, " ", COLUMNS);
		for (enum operation_type type = OPERATION_MERGE; type < G_N_ELEMENTS(type_names);
		     type++) {
			if (g_strv_length(word) != COLUMNS ||
			    strcmp(word[TYPE], type_names[type]) != 0)
				continue;
			struct pending note = { type, g_strdup(word[PARENT]),
						g_strdup(word[SOURCE]),
						*word[REVERTED] ? g_strdup(word[REVERTED]) : NULL,
						!strcmp(word[COUNT], "range") };
			g_ptr_array_add(notes, g_memdup2(&note, sizeof(note)));
		}
	}
	return notes;
}

bool pending_add(const struct repo *repo, const struct pending *note, bool continues, GError **err)
{
	g_autofree char *earlier = continues ? operation_file(repo, PENDING_FILE) : NULL;
	g_autofree char *text = g_strdup_printf("%s\n%s %s %s %s %s\n", earlier ? earlier : "",
						type_names[note->type], note->parent, note->source,
						note->reverted ? note->reverted : "",
						note->in_sequence ? "range" : "single");

	return journal_write(repo, PENDING_FILE, slice_of(text), err);
}

bool pending_clear(const struct repo *repo, GError **err)
{
	return journal_clear(repo, PENDING_FILE, err);
}
