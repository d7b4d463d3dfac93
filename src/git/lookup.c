#include "git/lookup.h"

char *lookup_variable(const struct repo *repo, const char *name, GError **err)
{
	return git_read_line(repo, ARGS("var", name), err);
}

bool lookup_differing(const struct repo *repo, const char *from, const char *to, GPtrArray *paths,
		      GError **err)
{
	GPtrArray *names = git_fields(
		git_read(repo,
			 to ? ARGS("diff-tree", "-r", "--name-only", "-z", from, to, "--")
			    : ARGS("diff-index", "--cached", "--name-only", "-z", from, "--"),
			 err));

	if (!names)
		return false;
	g_ptr_array_extend_and_steal(paths, names);
	return true;
}

bool lookup_text(const struct repo *repo, const char *commit, struct slice text)
{
	g_autoptr(GBytes) found =
		git_ask(repo, ARGS("grep", "-q", "--all-match", "-F", "-f", "-", commit, "--"),
			NULL, text, NULL);

	return found;
}

char *lookup_subjects(const struct repo *repo, const char *range, GError **err)
{
	return git_read_line(repo,
			     ARGS("rev-list", "--no-merges", "--reverse", "--no-commit-header",
				  "--abbrev=7", "--format=%h %s", range, "--"),
			     err);
}

char *lookup_line_changes(const struct repo *repo, const char *range, const char *path,
			  const char *expression, GError **err)
{
	return git_read_line(repo,
			     ARGS("--literal-pathspecs", "log", "--no-show-signature",
				  "--no-follow", "--full-history", "--no-merges", "--reverse",
				  "--format=%H", "-G", expression, range, "--", path),
			     err);
}
