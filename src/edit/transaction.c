#include "edit/transaction.h"

#include "base/pattern.h"
#include "check/check.h"
#include "format/json/lines.h"
#include "git/save.h"
#include "git/sparse.h"
#include "history/trunk-text.h"
#include "memory/conform.h"
#include "memory/entity.h"
#include "memory/stored-log.h"

struct transaction *transaction_begin(struct repo *repo, GError **err)
{
	g_autoptr(Transaction) transaction = g_new(struct transaction, 1);

	*transaction = (struct transaction){ .repo = repo,
					     .before = snapshot_of_worktree(repo),
					     .files = snapshot_of_worktree(repo),
					     .compacted = g_ptr_array_new_with_free_func(g_free),
					     .warnings = g_ptr_array_new_with_free_func(g_free) };
	if (!(transaction->lock = worktree_lock(repo, err)) ||
	    !(transaction->project = project_of(transaction->files, err)))
		return NULL;
	/* A marker that cannot be read would pass for none, and frozen logs would be written. */
	GBytes *marker;
	return snapshot_read(transaction->files, ENTITY_MARKER, &marker, err)
		       ? g_steal_pointer(&transaction)
		       : NULL;
}

void transaction_free(struct transaction *transaction)
{
	project_free(transaction->project);
	snapshot_free(transaction->files);
	snapshot_free(transaction->before);
	cJSON_Delete(transaction->rows);
	g_ptr_array_unref(transaction->compacted);
	g_ptr_array_unref(transaction->warnings);
	g_clear_pointer(&transaction->lock, file_unlock);
	g_free(transaction);
}

/* In Markdown they parse, but whatever is put among them may go with the losing side. */
static bool has_conflict_markers(struct slice text)
{
	static struct pattern markers = { .source = "(?m)^<{7,} .*\\n(?s:.*?)^>{7,} " };

	return pattern_matches(&markers, text);
}

struct log *transaction_parse(struct snapshot *files, const struct kind *kind, const char *path,
			      GError **err)
{
	GBytes *text;

	if (!snapshot_read(files, path, &text, err))
		return NULL;
	if (has_conflict_markers(slice_of_bytes(text))) {
		error_refuse(err, "'%s' has conflict markers", path);
		error_hint(err,
			   "resolve the conflict first; 'git agentera resolve' may do it for you");
		return NULL;
	}
	return log_read(files, kind, path, err);
}

struct log *transaction_read(struct transaction *transaction, const struct kind *kind,
			     const char *path, GError **err)
{
	return transaction_parse(transaction->files, kind, path, err);
}

struct log *transaction_read_kind(struct transaction *transaction, enum kind_id id,
				  const char **path, GError **err)
{
	*path = layout_path(transaction->project->layout, id, err);
	return *path ? transaction_read(transaction, &kinds[id], *path, err) : NULL;
}

bool transaction_creates(struct transaction *transaction, const char *path)
{
	GBytes *text;

	return snapshot_read(transaction->before, path, &text, NULL) && !text;
}

bool transaction_put(struct transaction *transaction, const char *path, GBytes *text)
{
	g_autoptr(GBytes) taken = text;

	if (taken)
		snapshot_put(transaction->files, path, taken);
	return taken;
}

bool transaction_apply(struct transaction *transaction, const char *path, struct yml_edit *edit,
		       GError **err)
{
	return transaction_put(transaction, path, yml_edit_finish(edit, err)) ||
	       error_in_file(err, path);
}

bool transaction_append(struct transaction *transaction, const char *path, const cJSON *rows,
			GError **err)
{
	GBytes *old;

	if (!snapshot_read(transaction->files, path, &old, err))
		return false;
	GString *text = g_string_new(NULL);
	string_add(text, slice_of_bytes(old));
	if (text->len && text->str[text->len - 1] != '\n')
		g_string_append_c(text, '\n');
	jsonl_add(text, rows);
	transaction->rows = cJSON_Duplicate(rows, true);
	return transaction_put(transaction, path, g_string_free_to_bytes(text));
}

bool transaction_compact(struct transaction *transaction, const struct kind *kind, const char *path,
			 GError **err)
{
	GBytes *text;

	if (!snapshot_read(transaction->files, path, &text, err))
		return false;
	GBytes *compacted = compact_text(transaction->repo, kind, path, text, err);
	if (compacted && !bytes_equal(compacted, text))
		g_ptr_array_add(transaction->compacted, g_strdup(path));
	return transaction_put(transaction, path, compacted);
}

bool transaction_write(struct transaction *transaction, GError **err)
{
	if (!transaction->rows)
		return save_edits(transaction->before, transaction->files, err);
	const char *path = snapshot_edited(transaction->files)->pdata[0];
	g_autofree char *file = worktree_locate(transaction->repo, path, err);
	return file && sparse_check_out(transaction->repo, path, err) &&
	       jsonl_append(file, transaction->rows, err);
}

/* Their places are in a text that was never saved, so only their words are given. */
static bool refuse_errors(const GPtrArray *findings, GError **err)
{
	g_autoptr(GString) text = g_string_new("nothing was written, since");
	g_autoptr(GPtrArray) hints = g_ptr_array_new();

	for_each_ptr(const struct finding, finding, findings) {
		if (finding->level != LEVEL_ERROR)
			continue;
		g_string_append_printf(text, "\n  %s [%s]", finding->message, finding->rule->id);
		if (!strings_contain(hints, finding_advice(finding)))
			g_ptr_array_add(hints, (void *)finding_advice(finding));
	}
	error_refuse(err, "%s", text->str);
	for_each_ptr(const char, hint, hints)
		error_hint(err, "%s", hint);
	return false;
}

bool transaction_save(struct transaction *transaction, GError **err)
{
	const GPtrArray *edited = snapshot_edited(transaction->files);

	for (guint i = 0; i < edited->len; i++)
		if (!conform_file(transaction->project, edited->pdata[i], err))
			return false;
	g_autoptr(Check) check = check_new(transaction->files, RULES_EDIT, no_checkers, err);

	if (!check)
		return false;
	check_add_parent(check, "HEAD");
	check_add_interim(check, transaction->before);
	g_autoptr(GPtrArray) findings = check_run(check, snapshot_edited(transaction->files), err);
	if (!findings)
		return false;
	if (findings_count(findings, LEVEL_ERROR))
		return refuse_errors(findings, err);
	for_each_ptr(const struct finding, finding, findings)
		g_ptr_array_add(transaction->warnings, finding_format(finding));
	return transaction_write(transaction, err);
}
