/* Refuses to repeat or change a published number, as a rebase or a fast-forward can. */
#include <unistd.h>

#include "base/file.h"
#include "check/push.h"
#include "cli/checkers.h"
#include "githooks/hooks.h"

static bool is_null_id(const char *id)
{
	return !id[strspn(id, "0")];
}

/* Each line has the local ref and id, then the remote ref and id. */
static GPtrArray *check_updates(struct repo *repo, const char *remote, struct slice lines,
				GError **err)
{
	g_autoptr(GPtrArray) all = findings_new();
	g_autoptr(GHashTable) created =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (struct slice line; slice_next_line(&lines, &line);) {
		g_autofree char *update = slice_dup(slice_trim(line));
		g_auto(GStrv) words = g_strsplit(update, " ", -1);
		/* The first is whatever the user typed, and may hold spaces. */
		guint count = g_strv_length(words);
		const char *tip = count >= 4 ? words[count - 3] : "0";
		if (is_null_id(tip))
			continue;
		struct push push = { remote, words[count - 2], words[count - 1], tip };
		/* New refs have no past, so a hundred tags of one commit need one check. */
		if (is_null_id(push.old_tip) && !g_hash_table_add(created, g_strdup(tip)))
			continue;
		GPtrArray *findings = push_check(repo, &push, err);
		if (!findings)
			return NULL;
		for_each_ptr(struct finding, finding, findings)
			finding->commit = g_strdup(tip);
		g_ptr_array_extend_and_steal(all, findings);
	}
	return g_steal_pointer(&all);
}

int hook_pre_push(char **argv)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(GBytes) updates = file_read_fd(STDIN_FILENO, &err);
	g_autoptr(Repo) repo = updates ? repo_open(&err) : NULL;
	GPtrArray *findings =
		repo ? check_updates(repo, argv[1] ? argv[1] : "*", slice_of_bytes(updates), &err)
		     : NULL;

	return findings_report(findings, err, "push");
}
