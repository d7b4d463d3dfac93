#include "edit/release.h"

#include "base/day.h"
#include "cli/change.h"
#include "cmd/commands.h"

struct request {
	const char *version, *date;
};

static bool is_date(const char *text)
{
	return strlen(text) == strlen("YYYY-MM-DD") && day_of(slice_of(text)) != NO_DAY;
}

static void report_unlisted(struct change *change, const GPtrArray *unlisted)
{
	cJSON *rows = cJSON_AddArrayToObject(change->result, "unlisted");

	if (unlisted->len)
		g_string_append(change->said, "\nThese commits seem to have no line:\n");
	for_each_ptr(const char, commit, unlisted) {
		cJSON *row = cJSON_CreateObject();
		json_add_slice(row, "commit", (struct slice){ commit, strcspn(commit, " ") });
		cJSON_AddStringToObject(row, "subject", strchr(commit, ' ') + 1);
		cJSON_AddItemToArray(rows, row);
		g_string_append_printf(change->said, "  %s\n", commit);
	}
}

static bool draw_up(struct change *change, void *data, GError **err)
{
	const struct request *request = data;
	g_autoptr(GPtrArray) unlisted = release_find_unlisted(change->transaction, err);
	size_t count = unlisted ? release_promote(change->transaction, request->version,
						  request->date, err)
				: 0;

	if (!count) {
		for (guint i = 0; unlisted && i < unlisted->len; i++)
			error_hint(err, "no line for %s", (const char *)unlisted->pdata[i]);
		return false;
	}
	cJSON_AddStringToObject(change->result, "version", request->version);
	cJSON_AddStringToObject(change->result, "date", request->date);
	json_add_count(change->result, "lines", count);
	g_string_printf(change->said, "%s %zu line%s of %s as %s\n",
			change->dry_run ? "Would release" : "Released", count, plural(count),
			change->transaction->project->layout->paths[KIND_CHANGELOG],
			request->version);
	report_unlisted(change, unlisted);
	return true;
}

int cmd_release(char **argv)
{
	g_autofree char *date = NULL;
	struct day_text today = day_format(day_today());
	struct change change = { 0 };
	const GOptionEntry options[] = {
		OPTION_FLAG('n', "dry-run", &change.dry_run,
			    "only list the commits that have no line"),
		OPTION_TEXT(0, "date", &date, "date", "default: today"),
		OPTION_JSON(&change.json),
		{ 0 },
	};
	const struct syntax syntax = { "release [-n] [--date <date>] <version>", options, 1, 1 };
	g_auto(GStrv) operands = change_parse(argv, &syntax);

	if (date && !is_date(date))
		return cli_usage(&syntax, "'%s' is not a date, such as %s", date, today.text);
	struct request request = { operands[0] + (*operands[0] == 'v'), date ? date : today.text };
	if (!release_is_version(request.version))
		return cli_usage(&syntax, "'%s' is not a version, such as 1.4.0", operands[0]);
	return change_run(&change, draw_up, &request);
}
