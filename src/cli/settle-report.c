#include "cli/settle-report.h"

#include "cli/cli.h"
#include "format/lines.h"
#include "settle/renamed.h"

static void tell_mentions(const struct settle_report *report, enum staleness staleness,
			  const char *heading)
{
	g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for_each_ptr(const struct stale_mention, mention, report->mentions) {
		g_autofree char *move = move_describe(&mention->move);
		g_autofree char *line =
			g_strdup_printf("%s:%u: %s", mention->path, mention->where.line, move);
		if (mention->staleness != staleness || !g_hash_table_add(told, g_strdup(line)))
			continue;
		cli_tell("%s%s\n", heading, line);
		heading = "";
	}
}

static void tell_orphans(const struct settle_report *report)
{
	if (report->orphans->len)
		cli_tell(
			"warning: these lines came without the entry that they mention, and another has its number here:\n");
	for_each_ptr(const struct stale_mention, mention, report->orphans) {
		g_autofree char *name = kind_cite(mention->move.kind, mention->move.from);
		cli_tell("%s:%u: %s\n", mention->path, mention->where.line, name);
	}
}

void settle_report_tell(const struct settle_report *report, const char *verb)
{
	/* Each commit of a rebase may have had the same number mended. */
	g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for_each_ptr(const char, merge, report->redone)
		cli_tell(
			"Merged %s again, from its parents; what was edited by hand in that merge is left out\n",
			merge);
	for (guint i = 0; i < report->moves->len; i++) {
		g_autofree char *move =
			move_describe(&g_array_index(report->moves, struct move, i));
		if (g_hash_table_add(told, g_strdup(move)))
			cli_tell("%s\n", move);
	}
	for_each_ptr(const char, commit, report->revived)
		cli_tell("Kept %.12s, which git had taken for a commit that was there already\n",
			 commit);
	tell_mentions(report, STALE, "");
	for_each_ptr(const char, path, report->changed)
		cli_tell("%s %s\n", verb, path);
	tell_mentions(
		report, STALE_OR_NOT,
		"warning: check the mentions in these lines, which were left; history cannot tell which entry they mean:\n");
	tell_mentions(
		report, STALE_IF_MENTION,
		"warning: check these lines, which were left; they may mention an entry that has moved:\n");
	tell_orphans(report);
	for_each_ptr(const struct misplaced_edit, edit, report->misplaced)
		cli_tell(
			"warning: git has merged an edit into '%s' that belongs in '%s'; move it by hand\n",
			edit->path, edit->rightful);
	for (guint i = 0; i < report->namesakes->len; i += 2)
		cli_tell(
			"warning: '%s' and '%s' have one name, and differ; if they are one record, join them by hand\n",
			(char *)report->namesakes->pdata[i],
			(char *)report->namesakes->pdata[i + 1]);
	if (report->has_stash)
		cli_tell(
			"hint: once your stash is applied, 'git agentera repair' moves its mentions too\n");
	if (report->has_misread)
		cli_tell(
			"warning: a mention that was stale before may have moved with the wrong entry\n"
			"hint: run 'git agentera repair'\n");
	if (report->is_picking)
		cli_tell(
			"warning: mentions of renumbered entries cannot move while git is still picking\n"
			"hint: run 'git agentera resolve' now; or else they move in your next commit\n");
	if (report->is_published)
		cli_tell(
			"warning: mentions of renumbered entries cannot move in a commit that has been pushed or tagged\n"
			"hint: run 'git agentera repair', and commit\n");
}

/* A sandbox may let us write the files, and not the index. */
static bool write_and_stage(struct transaction *transaction, GError **err)
{
	g_autoptr(GError) failure = NULL;

	if (!transaction_write(transaction, err))
		return false;
	if (!renamed_stage(transaction->project, &failure))
		cli_tell("warning: git does not know the new names of the records: %s\n"
			 "hint: 'git add' them before you commit\n",
			 failure->message);
	return true;
}

bool settle_write_or_show(struct transaction *transaction, bool dry_run, GError **err)
{
	if (!dry_run)
		return write_and_stage(transaction, err);
	for_each_ptr(const char, path, snapshot_edited(transaction->files)) {
		GBytes *old, *new;
		if (!snapshot_read(transaction->before, path, &old, err) ||
		    !snapshot_read(transaction->files, path, &new, err))
			return false;
		g_autofree char *diff =
			lines_diff(path, slice_of_bytes(old), slice_of_bytes(new), err);
		if (!diff)
			return false;
		cli_print("%s", diff);
	}
	return true;
}
