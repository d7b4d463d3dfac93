#include "renumber/respell.h"

#include "base/pattern.h"

/* Consecutive numbers, as they will be written. */
struct run {
	long first, last;
	int width;
	struct slice lead; /* what joins it to the run before; empty where a range came apart */
	struct slice dash; /* empty unless it is a range, or comes from one */
};

static struct run *run_at(const struct respelling *respelling, guint index)
{
	return &g_array_index(respelling->runs, struct run, index);
}

/* After "Decision" or "D", a number that stands alone would not be read as a mention. */
static void add_name(GString *out, struct slice text, const struct mention *mention)
{
	if (mention->is_plural)
		return;
	if (mention->abbreviated) {
		g_string_append(out, mention->kind->abbreviation);
		return;
	}
	for (const char *letter = text.ptr + mention->opening; g_ascii_isalpha(*letter); letter++)
		g_string_append_c(out, *letter);
	if (!g_ascii_isdigit(text.ptr[mention->opening]))
		g_string_append_c(out, ' ');
}

/* In "kept D1-D3 and D7 was dropped" the "and" is not the list's, so only a plural loses one. */
static void add_lead(GString *out, const struct respelling *respelling, guint index)
{
	struct slice lead = run_at(respelling, index)->lead;
	bool is_last = index + 1 == respelling->runs->len;

	if (respelling->is_reshaped && respelling->last.is_plural && !is_last) {
		g_string_append(out, ", ");
	} else if (lead.len) {
		string_add(out, lead);
	} else {
		g_string_append(out, is_last || run_at(respelling, index + 1)->lead.len ? " and "
											: ", ");
		add_name(out, respelling->text, &respelling->last);
	}
}

static void write_runs(struct respelling *respelling)
{
	g_autoptr(GString) out = g_string_new(NULL);

	for (guint i = 0; i < respelling->runs->len; i++) {
		const struct run *run = run_at(respelling, i);
		if (i)
			add_lead(out, respelling, i);
		g_string_append_printf(out, "%0*ld", run->width, run->first);
		if (run->last > run->first)
			g_string_append_printf(out, "%.*s%0*ld", SLICE_ARGS(run->dash), run->width,
					       run->last);
	}
	splice_replace(respelling->splice, respelling->start, respelling->last.end,
		       slice_of_string(out));
}

static void flush(struct respelling *respelling)
{
	if (respelling->has_moved)
		write_runs(respelling);
	g_array_set_size(respelling->runs, 0);
	respelling->has_moved = respelling->is_reshaped = false;
}

static bool is_plain(const struct mention *mention)
{
	return mention->form == BY_WORD && !mention->is_subtask && !mention->slug.len;
}

/* Two members of a list on one line, of which one is a range. */
static bool are_neighbours(struct slice text, const struct mention *a, const struct mention *b)
{
	static struct pattern joint = { .source = "\\A(?:,|,? and) \\z" };
	bool is_named_again = a->opening != b->opening;
	size_t start = is_named_again ? b->opening : b->start;

	return a->kind == b->kind && (a->last > a->first || b->last > b->first) && is_plain(a) &&
	       is_plain(b) && a->abbreviated == b->abbreviated && a->is_plural == b->is_plural &&
	       !(is_named_again && a->is_plural) && a->end <= start &&
	       pattern_matches(&joint, slice_cut(text, a->end, start));
}

/* What was written as "1-3 and 4" stays so, hence `may_join`. */
static void add_run(struct respelling *respelling, struct run run, bool may_join)
{
	guint count = respelling->runs->len;
	struct run *before = count ? run_at(respelling, count - 1) : NULL;

	if (!before || !may_join || before->last + 1 != run.first) {
		respelling->is_reshaped |= before && !run.lead.len;
		g_array_append_val(respelling->runs, run);
		return;
	}
	before->last = run.last;
	before->dash = before->dash.len ? before->dash : run.dash;
	before->lead = respelling->last.is_plural ? run.lead : before->lead;
	respelling->is_reshaped = true;
}

static void add_moved_runs(struct respelling *respelling, struct run run, bool may_join,
			   const struct renumbering *renumbering)
{
	const struct mention *mention = &respelling->last;

	run.first = run.last =
		renumbering_apply(renumbering, mention->kind, respelling->path, mention->first);
	for (long old = mention->first + 1; old <= mention->last; old++) {
		long new = renumbering_apply(renumbering, mention->kind, respelling->path, old);
		if (new != run.last + 1) {
			add_run(respelling, run, may_join);
			run.first = new;
			run.lead = slice_of("");
		}
		run.last = new;
	}
	add_run(respelling, run, may_join);
	respelling->has_moved = true;
}

void respelling_add(struct respelling *respelling, const struct mention *mention,
		    const struct renumbering *renumbering)
{
	struct slice text = respelling->text;

	if (!respelling->runs)
		respelling->runs = g_array_new(FALSE, FALSE, sizeof(struct run));
	if (!are_neighbours(text, &respelling->last, mention)) {
		flush(respelling);
		respelling->start = respelling->last.end = mention->start;
	}
	struct run run = {
		.first = mention->first,
		.last = mention->last,
		.width = padded_width(slice_cut(text, mention->start, mention->first_end)),
		.lead = slice_cut(text, respelling->last.end, mention->start),
		.dash = slice_cut(text, mention->first_end,
				  MAX(mention->first_end, mention->last_start)),
	};
	bool may_join = respelling->last.last + 1 != mention->first;
	respelling->last = *mention;
	if (renumbering)
		add_moved_runs(respelling, run, may_join, renumbering);
	else
		add_run(respelling, run, may_join);
}

void respelling_finish(struct respelling *respelling)
{
	if (respelling->runs)
		flush(respelling);
	g_clear_pointer(&respelling->runs, g_array_unref);
}
