#include "git/favour.h"

#include "base/pattern.h"
#include "git/caller.h"
#include "git/config.h"
#include "git/operation.h"
#include "git/trunk.h"

/* As with git, the last one counts. */
static void take(struct pattern *pattern, struct slice text, enum favour *favour)
{
	for (struct match match = { 0 }; pattern_find(pattern, text, match.end, &match);)
		*favour = *match.group[1].ptr == 'o' ? FAVOUR_OURS : FAVOUR_THEIRS;
}

/* Its words are parted by NULs, so a message that speaks of "-X ours" is none. */
static void take_from_arguments(struct slice arguments, enum favour *favour)
{
	static struct pattern option = {
		.source =
			"(?<![^\\0])(?:-[enqvx]*X\\0?|--strategy-option[=\\0])(ours|theirs)(?![^\\0])"
	};

	take(&option, arguments, favour);
}

static void take_from_branch(struct repo *repo, enum favour *favour)
{
	const struct trunk *trunk = trunk_of(repo, NULL);
	g_autofree char *key =
		trunk && trunk->current
			? g_strconcat("branch.", trunk->current + strlen("refs/heads/"),
				      ".mergeoptions", NULL)
			: NULL;
	g_autofree char *options = key ? g_strdup(config_get(repo, key)) : NULL;
	struct slice arguments = slice_of(options);

	for (size_t i = 0; i < arguments.len; i++)
		if (options[i] == ' ')
			options[i] = '\0';
	take_from_arguments(arguments, favour);
}

/* A rebase, or a run of picks, keeps its options in a file for `--continue`. */
static void take_from_file(const struct repo *repo, const char *name, enum favour *favour)
{
	static struct pattern word = { .source = "(?:--|\"|strategy-option = )(ours|theirs)\\b" };
	g_autofree char *text = operation_file(repo, name);

	take(&word, slice_of(text), favour);
}

enum favour favour_find(struct repo *repo)
{
	const char *command;
	g_autoptr(GBytes) arguments = caller_arguments(
		ARGS("merge", "merge-tree", "cherry-pick", "revert", "rebase"), &command);
	enum favour favour = FAVOUR_NONE;

	if (!arguments)
		return favour;
	if (!strcmp(command, "merge"))
		take_from_branch(repo, &favour);
	else if (!strcmp(command, "rebase"))
		take_from_file(repo, "rebase-merge/strategy_opts", &favour);
	else if (strcmp(command, "merge-tree"))
		take_from_file(repo, "sequencer/opts", &favour);
	take_from_arguments(slice_of_bytes(arguments), &favour);
	return favour;
}
