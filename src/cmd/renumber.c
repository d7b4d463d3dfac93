#include "settle/renumber.h"
#include "cli/settle-report.h"
#include "cmd/commands.h"
#include "memory/entry-name.h"
#include "memory/record-kind.h"
#include "memory/record.h"

/* Of the records with its number, the one at or in `path`; with no path, the only entry that has
 * it. */
static bool find_entry(struct project *project, const struct entry_name *name, const char *path,
		       struct renumber_request *request, GError **err)
{
	g_autofree char *cite = kind_cite(name->kind, name->number);
	const GPtrArray *paths = project_numbered_paths(project, err);
	guint count = 0;

	for (guint i = 0; paths && i < paths->len; i++) {
		const struct log *log = NULL;
		if (project_kind(project, paths->pdata[i]) == name->kind &&
		    !project_log(project, name->kind, paths->pdata[i], &log, err))
			return false;
		for (size_t k = 0; log && k < log->count; k++) {
			g_autofree char *own = path ? record_path(&log->entries[k]) : NULL;
			if (log->entries[k].number != name->number ||
			    (path && !path_is_below(own, path)))
				continue;
			request->path = paths->pdata[i];
			request->entry = &log->entries[k];
			count++;
		}
	}
	if (!paths || count == 1)
		return paths;
	if (!count)
		return error_refuse(err, "there is no %s", path ? path : cite);
	error_refuse(err, "%u entries are %s", count, cite);
	return error_hint(err, name->kind->folders
				       ? "name one by its path"
				       : "'git agentera repair' gives each a number of its own");
}

static bool find_named(struct project *project, const char *typed, struct renumber_request *request,
		       GError **err)
{
	struct entry_name name;

	if (entry_name_parse(project->repo, typed, &name) && name.number != NO_NUMBER)
		return find_entry(project, &name, NULL, request, err);
	g_autofree char *path = repo_relative_path(project->repo, typed, err);
	if (!path)
		return false;
	g_autofree char *page = record_has_ending(slice_of(path))
					? g_strdup(path)
					: g_strconcat(path, "/README.md", NULL);
	struct record_name parts;
	if (!(name.kind = record_kind_of(project->repo, page)) ||
	    !record_name_parse(slice_of(page), &parts)) {
		if (!record_has_ending(slice_of(typed)) && !strchr(typed, '/'))
			return error_refuse(err, "'%s' names no entry and no record", typed);
		error_refuse(err, "'%s' is no record", path);
		return error_hint(
			err, "'git agentera init' declares folders of records in .agentera/config");
	}
	name.number = slice_number(parts.digits);
	return find_entry(project, &name, path, request, err);
}

int cmd_renumber(char **argv)
{
	gboolean dry_run = FALSE, force = FALSE;
	const GOptionEntry options[] = {
		OPTION_FLAG('n', "dry-run", &dry_run, "show the changes, and make none"),
		OPTION_FLAG('f', "force", &force, "move it even if it is published"),
		{ 0 }
	};
	const struct syntax syntax = {
		"renumber [--dry-run] [--force] (<path> | <entry>) [<number>]", options, 1, 2
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	struct renumber_request request = { .number = NO_NUMBER, .force = force };
	g_autoptr(GError) err = NULL;
	g_auto(SettleReport) report;
	guint64 number;

	settle_report_init(&report);
	if (operands[1] && !g_ascii_string_to_unsigned(operands[1], 10, 1, 99999, &number, NULL))
		return cli_usage(&syntax, "'%s' is not a number from 1 to 99999", operands[1]);
	if (operands[1])
		request.number = (long)number;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Transaction) transaction = repo ? transaction_begin(repo, &err) : NULL;
	if (!transaction || !find_named(transaction->project, operands[0], &request, &err) ||
	    !renumber(transaction->project, &request, &report, &err) ||
	    !settle_write_or_show(transaction, dry_run, &err))
		return cli_fail(err);
	settle_report_tell(&report, dry_run ? "Would change" : "Changed");
	return 0;
}
