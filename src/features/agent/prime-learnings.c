#include "features/agent/prime-learnings.h"

#include "features/learn/consult.h"
#include "git/changes.h"

enum { LEARNING_BYTES = 500, LEARNING_TOPIC_BYTES = 120 };

/* Each in a fence of its own, since the budget may end after any of them. */
static void add_learnings(struct briefing_section *section, const struct consultation *found,
			  size_t limit)
{
	for_each_ptr(const struct learning, learning, found->learnings) {
		g_autofree char *text = learning_format_fenced(learning, limit);
		section_add_block(section, text);
	}
	for_each_ptr(const struct learning, learning, found->excluded)
		section_add(section, "Withheld %s: %s", learning->path, learning->unfit);
	section->beyond = (guint)found->more;
}

static struct consultation *consult_on_work(const struct status *status)
{
	g_autoptr(GPtrArray) changes =
		changes_in_worktree(snapshot_repo(status->files), ARGS(NULL), NULL);
	g_autofree const char **paths = g_new0(const char *, changes ? changes->len + 1 : 1);

	for (guint i = 0; changes && i < changes->len; i++)
		paths[i] = ((const struct file_change *)changes->pdata[i])->path;
	return consult(status->files, paths, status->next.text, NULL);
}

void tell_learnings(struct briefing_section *section, const struct status *status)
{
	g_autoptr(Consultation) best = consult(status->files, NULL, NULL, NULL);
	g_autoptr(Consultation) matching = best && best->all->len ? consult_on_work(status) : NULL;

	section->unreadable = !best;
	if (matching && matching->learnings->len)
		add_learnings(section, matching, LEARNING_BYTES);
	else if (best)
		add_learnings(section, best, LEARNING_TOPIC_BYTES);
}

bool has_learnings(const struct status *status)
{
	g_autofree char *folder =
		g_build_filename(snapshot_repo(status->files)->top, LEARNINGS_FOLDER, NULL);

	return g_file_test(folder, G_FILE_TEST_IS_DIR);
}
