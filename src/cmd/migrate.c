#include "edit/migrate.h"

#include "cli/change.h"
#include "cmd/commands.h"

/* Returns whether it is written. */
static bool say_file(GString *out, const cJSON *file)
{
	const cJSON *entries = json_member(file, "entries");
	const cJSON *archived = json_member(file, "archived");
	bool written = cJSON_IsTrue(json_member(file, "written"));

	g_string_append_printf(out, written ? "%s → %s" : "%s is passed over, since %s exists",
			       json_string(file, "from"), json_string(file, "to"));
	if (entries)
		g_string_append_printf(out, " · %d entr%s", entries->valueint,
				       entries->valueint == 1 ? "y" : "ies");
	if (archived && archived->valueint)
		g_string_append_printf(out, " and %d archived", archived->valueint);
	g_string_append_c(out, '\n');
	return written;
}

static bool draw_up(struct change *change, void *unused G_GNUC_UNUSED, GError **err)
{
	const cJSON *row;
	bool written = false;

	if (!migrate_project(change->transaction, change->result, err))
		return false;
	cJSON_ArrayForEach(row, json_member(change->result, "files"))
		written |= say_file(change->said, row);
	const cJSON *review = json_member(change->result, "review");
	if (review->child)
		g_string_append(
			change->said,
			"\nThese need a person, but do not stand in the way of a commit:\n");
	cJSON_ArrayForEach(row, review)
		g_string_append_printf(change->said, "  %s\n", row->valuestring);
	g_string_append(
		change->said,
		!written ? "There is nothing to migrate\n"
		: change->dry_run
			? "\nNothing was written, since this is a dry run.\n"
			: "\nThe Markdown is as it was. Commit the YAML, then remove the Markdown with 'git rm'.\n");
	return true;
}

int cmd_migrate(char **argv)
{
	struct change change = { .unchecked = true };
	const GOptionEntry options[] = {
		OPTION_FLAG('n', "dry-run", &change.dry_run, "say what would be written"),
		OPTION_JSON(&change.json),
		{ 0 },
	};
	const struct syntax syntax = { "migrate [-n] [--json]", options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);

	return operands ? change_run(&change, draw_up, NULL) : EXIT_USAGE;
}
