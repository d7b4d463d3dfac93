#include "edit/add-record.h"

#include "base/pattern.h"
#include "base/words.h"
#include "edit/record-row.h"
#include "edit/record-text.h"
#include "memory/mention.h"
#include "memory/record-kind.h"
#include "memory/record.h"
#include "merge/record-index.h"
#include "renumber/rank.h"

static char *path_like(const struct kind *kind, const struct record *newest, long number,
		       const char *title)
{
	g_autofree char *slug = words_slug(title, "untitled");
	struct record_name name;

	record_name_parse(slice_of(newest ? newest->path : "0001-first.md"), &name);
	if (slice_contains(name.slug, "_") && !slice_contains(name.slug, "-"))
		g_strdelimit(slug, "-", '_');
	g_autofree char *stem = g_strdup_printf(
		"/%.*s%0*ld%.*s%s", SLICE_ARGS(name.prefix), padded_width(name.digits), number,
		SLICE_ARGS(name.separator), name.slug.len ? slug : "");
	bool repeats_name = name.page.len &&
			    slice_equal(slice_cut(name.page, 1, name.page.len), record_stem(&name));
	return g_strconcat(kind->path, stem, repeats_name ? stem : "",
			   repeats_name ? name.ending.ptr : name.page.ptr, NULL);
}

/* `*text` is NULL if the folder has none. */
static bool find_template(struct project *project, const struct kind *kind, GBytes **text,
			  GError **err)
{
	static struct pattern
		name = { .source =
				 "(?i)/(?:[_.]|0+[-_]|x+[-_]|n+[-_])?(?:\\w+[-_])?template(?:/readme|/_?index)?" RECORD_ENDING
				 "\\z" },
		numbered = { .source = "\\A/\\D*0*[1-9]" };
	g_autoptr(GPtrArray) paths = snapshot_list(project->files, kind->path, err);

	*text = NULL;
	for (guint i = 0; paths && i < paths->len; i++)
		if (pattern_matches(&name, slice_of(paths->pdata[i])) &&
		    !pattern_matches(&numbered,
				     slice_of((char *)paths->pdata[i] + strlen(kind->path))))
			return snapshot_read(project->files, paths->pdata[i], text, err);
	return paths;
}

static bool add_row(struct transaction *transaction, const struct log *log, const char *path,
		    const struct record *record, GError **err)
{
	GBytes *text;
	long number;

	if (!snapshot_read(transaction->files, path, &text, err))
		return false;
	g_autofree char *newest = record_index_newest(log->kind, text, &number);
	if (!newest || !log_find(log, number))
		return true;
	g_autoptr(Record) model = record_read(transaction->project, log_find(log, number), err);
	g_autofree char *row = model ? record_row_like(newest, model, record) : NULL;
	return row && transaction_put(transaction, path, record_index_add(log->kind, text, row));
}

struct record *add_record(struct transaction *transaction, const struct kind *kind,
			  const char *title, GError **err)
{
	struct project *project = transaction->project;
	g_autoptr(GPtrArray) newest = records_read(project, kind, 2, NULL, err);
	struct record_models models = { 0 };
	const struct log *log;

	if (!newest || !project_log(project, kind, kind->path, &log, err) ||
	    !find_template(project, kind, &models.template, err))
		return NULL;
	long number = next_free_number(project->repo, log, kind->path, err);
	if (number == NO_NUMBER)
		return NULL;
	models.newest = newest->len ? newest->pdata[0] : NULL;
	models.before = newest->len > 1 ? newest->pdata[1] : NULL;
	g_autofree char *path = path_like(kind, models.newest, number, title);
	g_autoptr(GBytes) text = record_text_new(&models, number, title);
	g_autoptr(Record) record = record_new(kind, path, text);
	g_free(record->title);
	record->title = g_strdup(title);
	snapshot_put(transaction->files, path, text);
	for (const char *const *name = record_index_names; *name; name++) {
		g_autofree char *index = g_build_filename(kind->path, *name, NULL);
		if (!add_row(transaction, log, index, record, err))
			return NULL;
	}
	return g_steal_pointer(&record);
}
