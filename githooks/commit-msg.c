/* Holds a commit to what its subject promises. */
#include "base/file.h"
#include "cmd/checkers.h"
#include "githooks/hooks.h"
#include "workflow/judge.h"

/* Git has not cleaned the message yet. */
static struct slice subject_of(struct slice message)
{
	for (struct slice line; slice_next_line(&message, &line);)
		if (slice_trim(line).len && line.ptr[0] != '#')
			return slice_trim(line);
	return message;
}

int hook_commit_msg(char **argv)
{
	static const struct syntax syntax = { "hook commit-msg <file>", NULL, 1, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	g_autoptr(GBytes) message = NULL;
	g_autoptr(Repo) repo = NULL;
	GPtrArray *findings = NULL;

	if (!operands)
		return EXIT_USAGE;
	if (file_read(operands[0], &message, &err) &&
	    (message || error_fatal(&err, "there is no file '%s'", operands[0])) &&
	    (repo = repo_open(&err)))
		findings = judge_staged_subject(repo, subject_of(slice_of_bytes(message)), &err);
	return checkers_verdict(findings, err, "commit");
}
