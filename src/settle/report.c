#include "settle/report.h"

#include "base/pattern.h"
#include "merge/merge.h"

void settlement_init(struct settlement *settlement)
{
	*settlement = (struct settlement){
		.moves = g_array_new(FALSE, FALSE, sizeof(struct move)),
		.changed = g_ptr_array_new_with_free_func(g_free),
		.doubts = g_ptr_array_new_with_free_func(g_free),
		.mentions = g_ptr_array_new_with_free_func(g_free),
		.revived = g_ptr_array_new_with_free_func(g_free),
		.sources = g_string_new(NULL),
	};
}

void settlement_release(struct settlement *settlement)
{
	g_array_unref(settlement->moves);
	g_string_free(settlement->sources, TRUE);
	g_ptr_array_unref(settlement->changed);
	g_ptr_array_unref(settlement->doubts);
	g_ptr_array_unref(settlement->mentions);
	g_ptr_array_unref(settlement->revived);
}

static void add_each_once(GPtrArray *to, const GPtrArray *paths)
{
	for_each_ptr(const char, path, paths)
		if (!strings_contain(to, path))
			g_ptr_array_add(to, g_strdup(path));
}

void settlement_note_changes(struct settlement *settlement, const struct snapshot *files)
{
	add_each_once(settlement->changed, snapshot_edited(files));
}

void settlement_note_doubts(struct settlement *settlement, const struct ledger *ledger)
{
	add_each_once(settlement->doubts, ledger->doubts);
}

#define ADDED_LINES(from, to)                                                                      \
	ARGS("-c", "core.quotePath=false", (to) ? "diff-tree" : "diff-index",                      \
	     (to) ? "-r" : "--cached", "-M", "-p", "-U0", "--no-prefix",                           \
	     "--output-indicator-new=>", "--output-indicator-old=<", from, (to) ? (to) : "--",     \
	     (to) ? "--" : NULL)

void mentions_prepare(struct repo *repo, const char *from, const char *to)
{
	git_start_early(repo, ADDED_LINES(from, to));
}

struct process *mentions_start(struct repo *repo, const char *from, const char *to, GError **err)
{
	return git_start(repo, ADDED_LINES(from, to), NULL, err);
}

static char *path_in_header(struct slice line)
{
	struct slice name = slice_trim(slice_cut(line, strlen("+++ "), line.len));
	bool quoted = name.len > 1 && name.ptr[0] == '"';
	g_autofree char *spelled = slice_dup(slice_cut(name, quoted, name.len - quoted));

	return quoted ? g_strcompress(spelled) : g_steal_pointer(&spelled);
}

static void note_mentions(struct slice line, const char *path, long number,
			  const struct renumbering *renumbering, GPtrArray *mentions)
{
	struct mention_scan scan = { .text = line };

	for (const struct mention *mention; (mention = mention_next(&scan));) {
		struct move move = { mention->kind, THEIRS, mention->first, mention->first };
		if (!renumbering_affects(renumbering, mention, path))
			continue;
		while ((move.to = renumbering_apply(renumbering, move.kind, path, move.from)) ==
		       move.from)
			move.from++;
		g_autofree char *described = move_describe(&move);
		g_ptr_array_add(mentions, g_strdup_printf("%s:%ld: %s", path, number, described));
	}
}

bool mentions_finish(struct process *search, const struct layout *layout,
		     const struct renumbering *renumbering, struct settlement *settlement,
		     GError **err)
{
	static struct pattern hunk = { .source = "^@@ \\S+ \\+(\\d+)" };
	g_autoptr(GBytes) diff = git_finish(search, slice_of(NULL), err);
	g_autofree char *path = NULL;
	struct slice rest = slice_of_bytes(diff);
	struct match match;
	long number = 0;

	for (struct slice line; slice_next_line(&rest, &line);) {
		if (slice_starts_with(line, "+++ ")) {
			g_free(path);
			path = path_in_header(line);
			const struct kind *kind = layout_classify(layout, path);
			if (kind && !kind->foreign)
				g_clear_pointer(&path, g_free);
		} else if (path && line.ptr[0] == '>') {
			note_mentions(line, path, number++, renumbering, settlement->mentions);
		} else if (path && pattern_find(&hunk, line, 0, &match)) {
			number = slice_number(match.group[1]);
		}
	}
	return diff;
}
