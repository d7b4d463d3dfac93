#include "features/agent/reminder.h"

#include "base/file.h"
#include "features/learn/consult.h"

/* A line of hashes for each learning that was given: of the session, and of who got which. */
#define GIVEN_PATH "agentera/reminded"
#define HASH "%016" G_GINT64_MODIFIER "x"

enum { LINE_BYTES = 16 + 1 + 16 + 1, LINES_KEPT = 1000, LEARNING_BYTES = 1000 };

static GString *load_given(const struct repo *repo)
{
	g_autofree char *path = repo_git_path(repo, GIVEN_PATH);
	g_autofree char *text = file_read_trimmed(path);
	GString *given = g_string_new(text);

	return given->len ? g_string_append_c(given, '\n') : given;
}

/* It takes no lock and heeds no failure: the worst is that a learning is given again. */
static void save_given(const struct repo *repo, const GString *given)
{
	g_autofree char *path = repo_git_path(repo, GIVEN_PATH);
	size_t excess = given->len - MIN(given->len, (size_t)LINES_KEPT * LINE_BYTES);

	file_replace(path, slice_cut(slice_of_string(given), excess, given->len), FILE_SCRATCH,
		     NULL);
}

static char *line_for(const struct audience *listener, struct slice text)
{
	return g_strdup_printf(
		HASH " " HASH "\n", slice_hash(slice_of(listener->session)),
		hash_combine(slice_hash(slice_of(listener->subagent)), slice_hash(text)));
}

bool reminders_is_new(const struct repo *repo, const struct audience *listener, struct slice text)
{
	g_autoptr(GString) given = load_given(repo);
	g_autofree char *line = line_for(listener, text);

	if (strstr(given->str, line))
		return false;
	if (*listener->session)
		save_given(repo, g_string_append(given, line));
	return true;
}

/* Takes out those that the listener has had, and returns their ids. */
static GString *take_known(GPtrArray *learnings, const struct audience *listener, GString *given)
{
	GString *known = g_string_new(NULL);

	for (guint i = 0; *listener->session && i < learnings->len;) {
		const struct learning *learning = learnings->pdata[i];
		g_autofree char *line = line_for(listener, learning->file->body);
		if (strstr(given->str, line)) {
			g_string_append_printf(known, "%s%s", known->len ? ", " : "", learning->id);
			g_ptr_array_remove_index(learnings, i);
		} else {
			g_string_append(given, line);
			i++;
		}
	}
	return known;
}

bool reminders_add(struct snapshot *files, const char *const *paths,
		   const struct audience *listener, GString *out, GError **err)
{
	g_autoptr(Consultation) found = consult(files, paths, NULL, err);

	if (!found || (!found->learnings->len && !found->excluded->len))
		return found;
	g_autoptr(GString) given = load_given(snapshot_repo(files));
	g_autoptr(GString) known = take_known(found->learnings, listener, given);
	g_autofree char *text = consultation_format(found, LEARNING_BYTES);
	if (*text)
		g_string_append_printf(out, "git agentera: learnings that apply here:\n%s", text);
	if (known->len)
		g_string_append_printf(out, "git agentera: given earlier, and still apply: %s\n",
				       known->str);
	if (found->learnings->len && listener->hears && *listener->session)
		save_given(snapshot_repo(files), given);
	return true;
}

void reminders_forget(const struct repo *repo, const char *session)
{
	g_autoptr(GString) given = load_given(repo), kept = g_string_new(NULL);
	g_autofree char *prefix = g_strdup_printf(HASH, slice_hash(slice_of(session)));

	for (struct slice rest = slice_of_string(given), line; slice_next_line(&rest, &line);)
		if (!slice_starts_with(line, prefix))
			string_add(kept, line);
	if (kept->len != given->len)
		save_given(repo, kept);
}
