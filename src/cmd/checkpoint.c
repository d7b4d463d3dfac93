#include "cmd/checkpoint.h"

#include "cmd/commands.h"

static const char *change_word(const struct file_change *change)
{
	return change->staged == 'A' ? "added" : change->staged == 'D' ? "deleted" : "modified";
}

void print_checkpoint(const struct checkpoint *checkpoint, bool quiet)
{
	g_autofree char *left_out = strings_list(checkpoint->left_out);

	if (*left_out)
		cli_tell("warning: the project's settings ask for untracked files, "
			 "which are left out:%s\n"
			 "hint: 'git add' those that belong in a checkpoint\n",
			 left_out);
	if (checkpoint->refusal)
		cli_tell("%s\n", checkpoint->refusal);
	for_each_ptr(const char, mend, checkpoint->mends)
		cli_tell("mended: %s\n", mend);
	if (checkpoint->said)
		cli_tell("%s\n", checkpoint->said);
	if (quiet || !checkpoint->changes->len)
		return;
	if (*checkpoint->commit.hex)
		cli_print("[%.7s] %s\n", checkpoint->commit.hex, checkpoint->subject);
	else
		cli_print("Would commit as '%s':\n", checkpoint->subject);
	for_each_ptr(const struct file_change, change, checkpoint->changes)
		cli_print("  %-8s  %s\n", change_word(change), change->path);
}

static cJSON *checkpoint_to_json(const struct checkpoint *checkpoint)
{
	cJSON *json = cJSON_CreateObject();

	json_add_nonempty(json, "commit", checkpoint->commit.hex);
	cJSON_AddStringToObject(json, "subject", checkpoint->subject);
	cJSON *files = cJSON_AddArrayToObject(json, "files");
	for_each_ptr(const struct file_change, change, checkpoint->changes) {
		cJSON *file = cJSON_CreateObject();
		cJSON_AddStringToObject(file, "path", change->path);
		cJSON_AddStringToObject(file, "change", change_word(change));
		cJSON_AddItemToArray(files, file);
	}
	json_add_strings(json, "left_out", checkpoint->left_out);
	json_add_strings(json, "mended", checkpoint->mends);
	return json;
}

int cmd_checkpoint(char **argv)
{
	g_autofree char *skill = NULL, *only = NULL;
	gboolean dry_run = FALSE, json = FALSE;
	const GOptionEntry options[] = {
		OPTION_SKILL(&skill),
		OPTION_TEXT(0, "only", &only, "capability",
			    "take only the artifacts that it writes"),
		OPTION_FLAG('n', "dry-run", &dry_run, "only list what would be committed"),
		OPTION_JSON(&json),
		{ 0 },
	};
	const struct syntax syntax = {
		"checkpoint [--skill <name>] [--only <capability>] [--dry-run] [--json]", options,
		0, 0
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	const struct capability *capability = only ? capability_named(only) : NULL;

	if (only && !capability) {
		g_autofree char *names = capability_names();
		return cli_usage(&syntax, "'%s' is none of %s", only, names);
	}
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Turn) turn = repo ? turn_take(repo, &err) : NULL;
	g_autoptr(Checkpoint) checkpoint =
		turn ? checkpoint_make_for(turn, capability, skill ? skill : only, dry_run, &err)
		     : NULL;
	if (!checkpoint)
		return cli_fail(err);
	print_checkpoint(checkpoint, json);
	if (json) {
		g_autoptr(cJSON) result = checkpoint_to_json(checkpoint);
		cli_print_json(result);
	}
	return 0;
}
