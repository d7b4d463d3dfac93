#include "cmd/experiment.h"

#include "features/experiment/report.h"

void sitting_leave(struct sitting *sitting)
{
	g_clear_pointer(&sitting->experiment, experiment_free);
	g_clear_pointer(&sitting->repo, repo_free);
}

void sitting_clear(struct sitting *sitting)
{
	sitting_leave(sitting);
	g_free(sitting->name);
	g_clear_pointer(&sitting->notes, g_ptr_array_unref);
	g_clear_error(&sitting->err);
}

bool sitting_choose(struct sitting *sitting, const char *typed)
{
	sitting->notes = g_ptr_array_new_with_free_func(g_free);
	return (sitting->repo = repo_open(&sitting->err)) &&
	       (sitting->name = experiment_choose(sitting->repo, typed, &sitting->err));
}

bool sitting_enter(struct sitting *sitting)
{
	sitting->experiment =
		experiment_open(sitting->repo, sitting->name, sitting->notes, &sitting->err);
	return sitting->experiment;
}

bool sitting_resume(struct sitting *sitting)
{
	return sitting_enter(sitting) && experiment_is_here(sitting->experiment, &sitting->err) &&
	       experiment_settle(sitting->experiment, &sitting->err);
}

void sitting_tell_notes(const struct sitting *sitting)
{
	for_each_ptr(const char, note, sitting->notes)
		cli_tell("%s\n", note);
	g_ptr_array_set_size(sitting->notes, 0);
}

int sitting_finish(const struct sitting *sitting)
{
	sitting_tell_notes(sitting);
	int status = sitting->err ? cli_fail(sitting->err) : 0;

	return shell_interruption() ? EXIT_FATAL + shell_interruption() : status;
}

void experiment_print_row(const struct register_ *reg)
{
	g_autoptr(cJSON) json = row_to_json(reg, register_last(reg));

	cli_print_json(json);
}

void sitting_print_try(const struct sitting *sitting, bool aside)
{
	const struct register_ *reg = sitting->experiment->reg;
	g_autofree char *lines = report_try(reg, register_last(reg));

	sitting_tell_notes(sitting);
	(aside ? cli_tell : cli_print)("%s", lines);
	cli_flush();
}

void experiment_print_report(const struct register_ *reg, bool closed, bool json,
			     const struct repo *pager)
{
	if (json) {
		g_autoptr(cJSON) report = report_to_json(reg, closed);
		cli_print_json(report);
		return;
	}
	g_autoptr(Page) page = page_new();
	report_draw(page, reg, closed);
	cli_print_page(page, pager);
}
