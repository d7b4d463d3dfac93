/* For a team that hosts its own repository: the checks, whoever pushes and with whatever tools. */
#include <unistd.h>

#include "base/file.h"
#include "check/receive.h"
#include "cli/checkers.h"
#include "git/worktree-list.h"
#include "githooks/hooks.h"

/* Each line has the old id, the new id and the ref. */
int hook_pre_receive(char **argv G_GNUC_UNUSED)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(GBytes) updates = file_read_fd(STDIN_FILENO, &err);
	g_autoptr(Repo) repo = updates ? repo_open(&err) : NULL;
	size_t errors = 0;

	if (!repo)
		return cli_fail(err);
	for (struct slice rest = slice_of_bytes(updates), line; slice_next_line(&rest, &line);) {
		g_autofree char *update = slice_dup(slice_trim(line));
		g_auto(GStrv) words = g_strsplit(update, " ", 3);
		if (g_strv_length(words) < 3 || !words[1][strspn(words[1], "0")] ||
		    !g_str_has_prefix(words[2], BRANCH_PREFIX))
			continue;
		struct push push = { "*", words[2], words[0], words[1] };
		g_autoptr(GPtrArray) findings = receive_check(repo, &push, all_checkers, &err);
		if (!findings)
			return cli_fail(err);
		g_autofree char *report = findings_format(findings, LEVEL_WARNING);
		if (findings->len)
			cli_tell("In %s:\n%s", push.ref + strlen(BRANCH_PREFIX), report);
		errors += findings_count(findings, LEVEL_ERROR);
	}
	if (errors)
		cli_tell("hint: fix that in a further commit, and push again\n");
	return errors ? EXIT_REFUSED : 0;
}
