#include "features/experiment/report.h"

#include "base/terminal.h"

#define BAR_CELLS 24

enum { DECISION_COLUMN = 4, BAR_COLUMN = 13, REASON_COLUMN = 17 };

struct totals {
	unsigned tries, keeps, reverts;
	double lowest, highest;
	size_t score_width;
};

static bool is_reverted(const struct row *row)
{
	return row->number && !row->pending && row->reason != REASON_IMPROVED;
}

static struct totals add_up(const struct register_ *reg)
{
	struct totals totals = { .lowest = INFINITY, .highest = -INFINITY };

	for_each_ptr(const struct row, row, reg->rows) {
		double score = row->verdict.score;
		totals.tries = row->number;
		totals.keeps += !row->pending && row->reason == REASON_IMPROVED;
		totals.reverts += is_reverted(row);
		if (isnan(score))
			continue;
		totals.lowest = MIN(totals.lowest, score);
		totals.highest = MAX(totals.highest, score);
		totals.score_width = MAX(totals.score_width, strlen(score_spell(score).text));
	}
	return totals;
}

char *report_try(const struct register_ *reg, const struct row *row)
{
	g_autofree char *label = terminal_line(slice_of(row->label), G_MAXSIZE);
	g_autofree char *scores = row_compare_scores(row);
	const char *detail = row->verdict.detail;

	return g_strdup_printf("try %u/%u: %s (%s)%s: %s%s%s\n", row->number, reg->terms.max_tries,
			       row_decision(row), reason_names[row->reason], scores, label,
			       detail ? "\n  " : "", detail ? detail : "");
}

static enum ink ink_of(const struct row *row)
{
	if (!row->number || row->pending)
		return INK_PLAIN;
	return row->reason == REASON_IMPROVED ? INK_GREEN : INK_RED;
}

/* The lowest score takes one cell and the highest all. What was not kept is drawn lightly. */
static void draw_bar(struct page *page, const struct row *row, const struct totals *totals)
{
	/* In halves, so that no difference overflows. */
	double range = totals->highest / 2 - totals->lowest / 2;
	double share = range > 0 ? (row->verdict.score / 2 - totals->lowest / 2) / range : 1;

	if (!isnan(row->verdict.score))
		page_repeat(page, ink_of(row),
			    !row->number || row->reason == REASON_IMPROVED ? "█" : "░",
			    1 + (size_t)(share * (BAR_CELLS - 1) + 0.5));
}

static void draw_row(struct page *page, const struct row *row, const struct totals *totals)
{
	struct score_text spelt = score_spell(row->verdict.score);
	const char *score = isnan(row->verdict.score) ? "-" : spelt.text;

	page_add(page, INK_DIM, "%u", row->number);
	page_pad(page, DECISION_COLUMN);
	page_add(page, ink_of(row), "%s", row->number ? row_decision(row) : "baseline");
	page_pad(page, BAR_COLUMN);
	draw_bar(page, row, totals);
	page_pad(page, BAR_COLUMN + BAR_CELLS + 1 + totals->score_width - strlen(score));
	page_add(page, INK_PLAIN, "%s", score);
	if (row->label) {
		page_pad(page, page->column + 2);
		page_add(page, INK_PLAIN, "%s", row->label);
	}
	page_end_line(page);
}

static void draw_revert(struct page *page, const struct row *row)
{
	const char *detail = row->verdict.detail;
	g_autofree char *text = g_strdup_printf("%s: %s%s%s", reason_names[row->reason], row->label,
						detail ? "\n" : "", detail ? detail : "");

	page_add(page, INK_DIM, "%u", row->number);
	page_pad(page, DECISION_COLUMN);
	page_add(page, INK_YELLOW, "%s", row->head ? row->head : "");
	page_pad(page, REASON_COLUMN);
	page_wrap(page, INK_PLAIN, REASON_COLUMN, text);
	page_end_line(page);
}

static const char *advice_for(const struct register_ *reg, const struct totals *totals)
{
	if (register_last(reg)->pending)
		return "The last try is pending. If it is not running now, it was cut short, and the "
		       "next 'try', 'run' or 'close' settles it.";
	if (register_ending(reg) == ENDED_BY_REVERTS)
		return "The score has stopped moving. Start a new run with another kind of change; then "
		       "check, without tuning it, that the metric measures what you mean; then close "
		       "the objective with this result.";
	if (register_ending(reg) && !totals->reverts)
		return "No try was reverted, so this run does not show that the evaluator can reject "
		       "a change.";
	return NULL;
}

/* Never cut short: a path is there to be copied. */
G_GNUC_PRINTF(3, 4)
static void draw_fact(struct page *page, const char *label, const char *format, ...)
{
	FORMAT_INTO(text, format);
	g_autofree char *safe = terminal_safe(slice_of(text));
	page_add(page, INK_BOLD, "%s:", label);
	page_pad(page, strlen("Experiment: "));
	g_string_append(page->text, safe);
	page_end_line(page);
}

static void draw_facts(struct page *page, const struct register_ *reg, const struct totals *totals,
		       bool closed)
{
	const struct row *start = reg->rows->pdata[0], *best = register_best(reg);
	g_autofree char *ending = register_describe_ending(reg);

	draw_fact(page, "Experiment", "%s", reg->name);
	draw_fact(page, "Register", "%s", reg->path);
	draw_fact(page, "Tries", "%u of %u; %u kept, %u reverted", totals->tries,
		  reg->terms.max_tries, totals->keeps, totals->reverts);
	draw_fact(page, "Score", "%s → %s", score_spell(start->verdict.score).text,
		  score_spell(best->verdict.score).text);
	if (!isnan(start->verdict.metric) && !isnan(best->verdict.metric))
		draw_fact(page, "Metric", "%s → %s", score_spell(start->verdict.metric).text,
			  score_spell(best->verdict.metric).text);
	draw_fact(page, "Exit", "%s", ending ? ending : closed ? "closed by hand" : "none yet");
}

void report_draw(struct page *page, const struct register_ *reg, bool closed)
{
	struct totals totals = add_up(reg);
	const char *advice = advice_for(reg, &totals);

	draw_facts(page, reg, &totals, closed);
	page_divider(page, "scores");
	for_each_ptr(const struct row, row, reg->rows)
		draw_row(page, row, &totals);
	if (totals.reverts)
		page_divider(page, "reverted");
	for_each_ptr(const struct row, row, reg->rows)
		if (is_reverted(row))
			draw_revert(page, row);
	if (advice) {
		page_end_line(page);
		page_wrap(page, INK_PLAIN, 0, advice);
		page_end_line(page);
	}
}

cJSON *report_to_json(const struct register_ *reg, bool closed)
{
	static const char *const endings[] = { [ENDED_AT_TARGET] = "target",
					       [ENDED_BY_REVERTS] = "consecutive_reverts",
					       [ENDED_AT_BOUND] = "bound" };
	const struct row *start = reg->rows->pdata[0];
	const char *ending = endings[register_ending(reg)];
	struct totals totals = add_up(reg);
	cJSON *json = cJSON_CreateObject();

	cJSON_AddStringToObject(json, "name", reg->name);
	cJSON_AddStringToObject(json, "register", reg->path);
	cJSON_AddNumberToObject(json, "iterations", totals.tries);
	cJSON_AddNumberToObject(json, "max_iterations", reg->terms.max_tries);
	score_add_to_json(json, "baseline_score", start->verdict.score);
	score_add_to_json(json, "final_score", register_best(reg)->verdict.score);
	cJSON_AddNumberToObject(json, "keeps", totals.keeps);
	cJSON_AddNumberToObject(json, "reverts", totals.reverts);
	json_add_text(json, "exit", ending);
	cJSON_AddBoolToObject(json, "closed", closed || register_ending(reg) == ENDED_AT_TARGET);
	cJSON *rows = cJSON_AddArrayToObject(json, "rows");
	for_each_ptr(const struct row, row, reg->rows)
		cJSON_AddItemToArray(rows, row_to_json(reg, row));
	return json;
}
