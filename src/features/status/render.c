#include "features/status/render.h"

#include "base/terminal.h"
#include "features/status/parts.h"

#define MARGIN 2
#define VALUE_COLUMN 13
#define BAR_WIDTH 10
#define REVIEWS_NAMED 3

static const char *const severity_glyphs[] = { "⇶", "⇉", "→", "⇢" };
static const enum ink severity_inks[] = { INK_RED, INK_YELLOW, INK_PLAIN, INK_DIM };
static const char *const trend_glyphs[] = { NULL, "⮉", NULL, "⮋" };
static const enum ink trend_inks[] = { INK_PLAIN, INK_GREEN, INK_PLAIN, INK_RED };

static void begin_row(struct page *page, const char *label)
{
	page_pad(page, MARGIN);
	page_add(page, INK_DIM, "%s", label);
	page_pad(page, MIN(VALUE_COLUMN, page->width));
}

/* One of a row's facts, after a dot; or on a new line, if only there it can be whole. */
G_GNUC_PRINTF(3, 4)
static void add_fact(struct page *page, enum ink ink, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_autofree char *line = terminal_line(slice_of(text), page->width);

	if (page->column > VALUE_COLUMN &&
	    terminal_width(" · ") + terminal_width(line) > page_room(page)) {
		page_end_line(page);
		begin_row(page, "");
	}
	if (page->column > VALUE_COLUMN)
		page_add(page, INK_DIM, " · ");
	page_add(page, ink, "%s", line);
}

static void add_age(struct page *page, struct slice date)
{
	long age = day_age(date);

	if (age > 1)
		add_fact(page, INK_DIM, "%ld days ago", age);
	else if (age != NO_DAY)
		add_fact(page, INK_DIM, "%s", age ? "yesterday" : "today");
}

static void add_detail(struct page *page, struct slice text)
{
	page_end_line(page);
	if (!text.len)
		return;
	begin_row(page, "");
	page_add(page, INK_PLAIN, "%.*s", SLICE_ARGS(text));
	page_end_line(page);
}

/* Begins the row if it has something to say. One whose file is broken says just that. */
static bool open_row(struct page *page, const char *label, bool readable, bool wanted)
{
	if (readable && !wanted)
		return false;
	begin_row(page, label);
	if (!readable) {
		page_add(page, INK_RED, "cannot be read");
		page_end_line(page);
	}
	return readable;
}

static enum ink grade_ink(char grade)
{
	return grade >= 'D' ? INK_RED : grade == 'C' ? INK_YELLOW : INK_GREEN;
}

static void health_row(const struct status *status, struct page *page)
{
	const struct health *health = &status->health;

	if (!open_row(page, "health", status->audits, health->audit))
		return;
	if (health->grade)
		add_fact(page, grade_ink(health->grade), "grade %c", health->grade);
	if (trend_glyphs[health->trend])
		add_fact(page, trend_inks[health->trend], "%s %s", trend_glyphs[health->trend],
			 trend_name(health->trend));
	else if (health->trend)
		add_fact(page, INK_PLAIN, "%s", trend_name(health->trend));
	if (health->weakest)
		add_fact(page, INK_PLAIN, "weakest: %s", health->weakest);
	add_age(page, health->audit->date);
	page_end_line(page);
}

static void todo_row(const struct status *status, struct page *page)
{
	if (!open_row(page, "todo", status->todo,
		      status->todo && status->todo->form != STORED_ABSENT))
		return;
	for (enum todo_section section = 0; section < TODO_RESOLVED; section++)
		if (status->todo_counts[section])
			add_fact(page, severity_inks[section], "%s %zu %s",
				 severity_glyphs[section], status->todo_counts[section],
				 todo_section_names[section]);
	if (!status->top_todo)
		add_fact(page, INK_PLAIN, "nothing open");
	page_end_line(page);
}

/* It is full only when all is done, and empty only when nothing is. */
static void add_bar(struct page *page, size_t done, size_t begun, size_t total)
{
	if (!total) {
		page_add(page, INK_DIM, "no tasks yet");
		return;
	}
	size_t full = done * BAR_WIDTH / total;
	if (done && !full)
		full = 1;
	size_t half = begun ? CLAMP(begun * BAR_WIDTH / total, 1, BAR_WIDTH - full) : 0;
	page_repeat(page, INK_GREEN, "█", full);
	page_repeat(page, INK_YELLOW, "▓", half);
	page_repeat(page, INK_DIM, "░", BAR_WIDTH - full - half);
	page_add(page, INK_PLAIN, " %zu/%zu", done, total);
}

static void plan_row(const struct status *status, struct page *page)
{
	const struct plan *plan = status->plan;

	if (!open_row(page, "plan", !status->plan_unreadable, plan))
		return;
	size_t begun = plan->counts[TASK_IN_PROGRESS], blocked = plan->counts[TASK_BLOCKED];
	add_bar(page, plan_done(plan), begun, plan->count);
	if (plan_is_finished(plan))
		add_fact(page, INK_GREEN, "%s complete", task_state_glyphs[TASK_COMPLETE]);
	if (begun)
		add_fact(page, INK_PLAIN, "%s %zu in progress", task_state_glyphs[TASK_IN_PROGRESS],
			 begun);
	if (blocked)
		add_fact(page, INK_YELLOW, "%s %zu blocked", task_state_glyphs[TASK_BLOCKED],
			 blocked);
	add_detail(page, slice_of(plan->title));
}

static void roadmap_row(const struct status *status, struct page *page)
{
	const GPtrArray *active = status->roadmaps->active;
	struct tally tally = status->roadmaps->tally;

	if (!open_row(page, "roadmap", true, active->len))
		return;
	add_bar(page, tally.done, 0, tally.done + tally.open);
	if (active->len > 1)
		add_fact(page, INK_PLAIN, "%u roadmaps", active->len);
	else
		add_fact(page, INK_PLAIN, "%s", ((const struct roadmap *)active->pdata[0])->title);
	page_end_line(page);
}

static void cycle_row(const struct status *status, struct page *page)
{
	const struct entry *cycle = status->last_cycle;

	if (!open_row(page, "progress", status->cycles, cycle))
		return;
	const char *phase = yml_string(yml_get(cycle->node, "phase"));
	const char *type = yml_string(yml_get(cycle->node, "type"));
	if (cycle->number != NO_NUMBER)
		add_fact(page, INK_PLAIN, "Cycle %ld", cycle->number);
	if (type)
		add_fact(page, INK_PLAIN, "%s", type);
	if (phase)
		add_fact(page, INK_PLAIN, "%s phase", phase);
	add_age(page, cycle->date);
	add_detail(page, cycle->title);
}

static char *name_reviews(const struct status *status)
{
	GString *names = g_string_new(NULL);

	for (guint i = 0; i < MIN(status->reviews->len, REVIEWS_NAMED); i++) {
		const struct entry *decision = status->reviews->pdata[i];
		const char *id = stored_log_id(status->decisions, decision);
		g_string_append(names, i ? ", " : ": ");
		if (id)
			g_string_append(names, id);
		else if (decision->number != NO_NUMBER)
			g_string_append_printf(names, "D%ld", decision->number);
	}
	if (status->reviews->len > REVIEWS_NAMED)
		g_string_append(names, ", …");
	return g_string_free(names, FALSE);
}

static void decisions_row(const struct status *status, struct page *page)
{
	const struct log *log = status->decisions ? status->decisions->log : NULL;
	size_t waiting = status->reviews->len;

	if (!open_row(page, "decisions", log, log && log->count))
		return;
	g_autofree char *names = name_reviews(status);
	add_fact(page, INK_PLAIN, "%zu active", log->full_count);
	if (log->count > log->full_count)
		add_fact(page, INK_PLAIN, "%zu archived", log->count - log->full_count);
	if (waiting)
		add_fact(page, INK_YELLOW, "%zu await%s review%s", waiting, waiting == 1 ? "s" : "",
			 names);
	page_end_line(page);
}

static void record_rows(const struct status *status, struct page *page)
{
	for_each_ptr(const struct record_folder, folder, status->records) {
		if (!open_row(page, folder->kind->name, true, folder->count))
			continue;
		const struct record *newest = folder->newest->pdata[0];
		add_fact(page, INK_PLAIN, "%u record%s", folder->count, plural(folder->count));
		add_fact(page, INK_PLAIN, "%s: %s", newest->name, newest->title);
		if (*newest->status)
			add_fact(page, INK_DIM, "%s", newest->status);
		page_end_line(page);
	}
}

static void objective_row(const struct status *status, struct page *page)
{
	const struct active_objective *objective = &status->objective;

	if (!open_row(page, "objective", true, objective->name))
		return;
	add_fact(page, INK_PLAIN, "%s", objective->name);
	add_fact(page, INK_PLAIN, "%zu experiment%s", objective->experiments,
		 plural(objective->experiments));
	if (objective->kept)
		add_fact(page, INK_PLAIN, "%zu kept", objective->kept);
	add_detail(page, slice_of(objective->title));
}

static void welcome(struct page *page)
{
	static const char *const starts[][2] = {
		{ "git agentera add decision", "what was chosen, and why" },
		{ "git agentera add cycle", "a piece of work, and how it was verified" },
		{ "git agentera todo add", "something that is left to do" },
	};

	page_wrap(page, INK_PLAIN, MARGIN,
		  "No decision, cycle or task is recorded here yet. A project remembers:");
	page_end_line(page);
	page_end_line(page);
	for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
		page_pad(page, MARGIN);
		page_add(page, INK_CYAN, "%s ", starts[i][0]);
		page_pad(page, MIN(MARGIN + strlen(starts[0][0]) + 3, page->width));
		page_add(page, INK_DIM, "%s", starts[i][1]);
		page_end_line(page);
	}
}

static void add_advice(struct page *page, const char *advice)
{
	if (!advice)
		return;
	page_wrap(page, g_str_has_prefix(advice, "git ") ? INK_CYAN : INK_DIM, 2 * MARGIN, advice);
	page_end_line(page);
}

static void attention(const struct status *status, struct page *page)
{
	if (status->notices->len)
		page_section(page, "attention");
	for_each_ptr(const struct notice, notice, status->notices) {
		g_autofree char *text =
			terminal_line(slice_of(notice->text), 3 * MAX(page->width, 60));
		page_pad(page, MARGIN);
		page_add(page, severity_inks[notice->severity], "%s ",
			 severity_glyphs[notice->severity]);
		page_wrap(page, notice->severity == TODO_ANNOYING ? INK_DIM : INK_PLAIN, 2 * MARGIN,
			  text);
		page_end_line(page);
		add_advice(page, notice->advice);
	}
}

void status_render(const struct status *status, struct page *page)
{
	static void (*const rows[])(const struct status *, struct page *) = {
		health_row, todo_row,      plan_row,    roadmap_row,
		cycle_row,  decisions_row, record_rows, objective_row,
	};

	page_section(page, status->project);
	if (status->empty)
		welcome(page);
	for (size_t i = 0; i < G_N_ELEMENTS(rows) && !status->empty; i++)
		rows[i](status, page);
	attention(status, page);
	if (status->empty)
		return;
	page_section(page, "next");
	page_pad(page, MARGIN);
	page_add(page, INK_PLAIN, "▸ ");
	page_add(page, INK_BOLD, "%s", status->next.text);
	page_end_line(page);
	add_advice(page, status->next.command);
}

static void separate(struct page *page)
{
	if (page->column)
		page_add(page, INK_DIM, " · ");
}

void status_render_short(const struct status *status, struct page *page)
{
	const struct health *health = &status->health;
	size_t pressing = 0;

	if (health->grade)
		page_add(page, grade_ink(health->grade), "health %c", health->grade);
	if (health->grade && trend_glyphs[health->trend])
		page_add(page, trend_inks[health->trend], " %s", trend_glyphs[health->trend]);
	if (status->top_todo) {
		separate(page);
		page_add(page, INK_PLAIN, "todo");
	}
	for (enum todo_section section = 0; section < TODO_RESOLVED; section++)
		if (status->todo_counts[section])
			page_add(page, severity_inks[section], " %s%zu", severity_glyphs[section],
				 status->todo_counts[section]);
	if (status->plan && status->plan->count) {
		separate(page);
		page_add(page, INK_PLAIN, "plan %zu/%zu", plan_done(status->plan),
			 status->plan->count);
	}
	if (status->reviews->len) {
		separate(page);
		page_add(page, INK_PLAIN, "%u to review", status->reviews->len);
	}
	for_each_ptr(const struct notice, notice, status->notices)
		pressing += notice->severity < TODO_ANNOYING && !status->empty;
	if (pressing) {
		const struct notice *gravest = status->notices->pdata[0];
		separate(page);
		page_add(page, severity_inks[gravest->severity], "%zu need%s attention", pressing,
			 pressing == 1 ? "s" : "");
	}
	if (!page->column)
		page_add(page, INK_DIM, "%s", status->empty ? "nothing recorded" : "nothing open");
	page_end_line(page);
}
