/* Holds a commit to what its subject promises, and checks what was staged after pre-commit. */
#include "base/file.h"
#include "check/commit.h"
#include "cli/checkers.h"
#include "githooks/hooks.h"
#include "install/stamp.h"

/* Git has not cleaned the message yet. */
static struct slice subject_of(struct slice message)
{
	for (struct slice line; slice_next_line(&message, &line);)
		if (slice_trim(line).len && line.ptr[0] != '#')
			return slice_trim(line);
	return message;
}

static bool is_no_error(const struct finding *finding, void *data G_GNUC_UNUSED)
{
	return finding->level != LEVEL_ERROR;
}

/* A user's pre-commit hook may run after ours, and stage files. Ours has given the warnings. */
static GPtrArray *check_late_changes(struct repo *repo, GError **err)
{
	const char *index = g_getenv("GIT_INDEX_FILE");

	if (!index || stamp_is_newer(repo, CHECKED_STAMP, index))
		return findings_new();
	GPtrArray *findings = check_staged(repo, all_checkers, err);
	if (findings)
		findings_remove_if(findings, is_no_error, NULL);
	return findings;
}

static GPtrArray *check_commit(struct repo *repo, struct slice message, GError **err)
{
	g_autoptr(GPtrArray) findings = check_late_changes(repo, err);
	GPtrArray *more = findings ? check_staged_subject(repo, subject_of(message), err) : NULL;

	if (!more)
		return NULL;
	g_ptr_array_extend_and_steal(findings, more);
	return g_steal_pointer(&findings);
}

int hook_commit_msg(char **argv)
{
	static const struct syntax syntax = { "hook commit-msg <file>", NULL, 1, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	g_autoptr(GBytes) message = NULL;
	g_autoptr(Repo) repo = NULL;
	GPtrArray *findings = NULL;

	if (file_read(operands[0], &message, &err) &&
	    (message || error_fatal(&err, "there is no file '%s'", operands[0])) &&
	    (repo = repo_open(&err)))
		findings = check_commit(repo, slice_of_bytes(message), &err);
	return findings_report(findings, err, "commit");
}
