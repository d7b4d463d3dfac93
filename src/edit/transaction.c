#include "edit/transaction.h"

#include "base/pattern.h"
#include "check/check.h"
#include "format/json/lines.h"
#include "git/save.h"
#include "git/sparse.h"
#include "history/trunk-text.h"
#include "memory/stored-log.h"

struct draft *draft_begin(struct repo *repo, GError **err)
{
	g_autoptr(Draft) draft = g_new(struct draft, 1);

	*draft = (struct draft){ .repo = repo,
				 .before = snapshot_of_worktree(repo),
				 .files = snapshot_of_worktree(repo),
				 .compacted = g_ptr_array_new_with_free_func(g_free),
				 .warnings = g_ptr_array_new_with_free_func(g_free) };
	if (!(draft->lock = worktree_lock(repo, err)) ||
	    !(draft->layout = layout_load(draft->files, err)))
		return NULL;
	return g_steal_pointer(&draft);
}

void draft_free(struct draft *draft)
{
	g_clear_pointer(&draft->layout, layout_free);
	snapshot_free(draft->files);
	snapshot_free(draft->before);
	cJSON_Delete(draft->rows);
	g_ptr_array_unref(draft->compacted);
	g_ptr_array_unref(draft->warnings);
	g_clear_pointer(&draft->lock, file_unlock);
	g_free(draft);
}

/* In Markdown they parse, but whatever is put among them may go with the losing side. */
static bool has_conflict_markers(struct slice text)
{
	static struct pattern markers = { .source = "(?m)^<{7,} .*\\n(?s:.*?)^>{7,} " };

	return pattern_matches(&markers, text);
}

struct log *draft_parse(struct snapshot *files, const struct artifact *artifact, const char *path,
			GError **err)
{
	GBytes *text;

	if (!snapshot_read(files, path, &text, err))
		return NULL;
	if (has_conflict_markers(slice_of_bytes(text))) {
		error_refuse(err, "'%s' has conflict markers", path);
		error_hint(err,
			   "settle the conflict first; 'git agentera resolve' may do it for you");
		return NULL;
	}
	return log_read(files, artifact, path, err);
}

struct log *draft_read(struct draft *draft, const struct artifact *artifact, const char *path,
		       GError **err)
{
	return draft_parse(draft->files, artifact, path, err);
}

bool draft_put(struct draft *draft, const char *path, GBytes *text)
{
	g_autoptr(GBytes) taken = text;

	if (taken)
		snapshot_put(draft->files, path, taken);
	return taken;
}

bool draft_apply(struct draft *draft, const char *path, struct yml_edit *edit, GError **err)
{
	return draft_put(draft, path, yml_edit_finish(edit, err)) || error_in_file(err, path);
}

bool draft_append(struct draft *draft, const char *path, const cJSON *rows, GError **err)
{
	GBytes *old;

	if (!snapshot_read(draft->files, path, &old, err))
		return false;
	GString *text = g_string_new(NULL);
	string_add(text, slice_of_bytes(old));
	if (text->len && text->str[text->len - 1] != '\n')
		g_string_append_c(text, '\n');
	jsonl_add(text, rows);
	draft->rows = cJSON_Duplicate(rows, true);
	return draft_put(draft, path, g_string_free_to_bytes(text));
}

bool draft_compact(struct draft *draft, const struct artifact *artifact, const char *path,
		   GError **err)
{
	GBytes *text;

	if (!snapshot_read(draft->files, path, &text, err))
		return false;
	GBytes *compacted = compact_text(draft->repo, artifact, path, text, err);
	if (compacted && !bytes_equal(compacted, text))
		g_ptr_array_add(draft->compacted, g_strdup(path));
	return draft_put(draft, path, compacted);
}

bool draft_write(struct draft *draft, GError **err)
{
	if (!draft->rows)
		return save_edits(draft->before, draft->files, err);
	const char *path = snapshot_edited(draft->files)->pdata[0];
	g_autofree char *file = worktree_locate(draft->repo, path, err);
	return file && sparse_check_out(draft->repo, path, err) &&
	       jsonl_append(file, draft->rows, err);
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

bool draft_save(struct draft *draft, GError **err)
{
	g_autoptr(GPtrArray) findings =
		check_edit(draft->before, draft->files, snapshot_edited(draft->files), err);

	if (!findings)
		return false;
	if (findings_count(findings, LEVEL_ERROR))
		return refuse_errors(findings, err);
	for_each_ptr(const struct finding, finding, findings)
		g_ptr_array_add(draft->warnings, finding_format(finding));
	return draft_write(draft, err);
}
