#include "edit/add-record.h"

#include "base/day.h"
#include "base/pattern.h"
#include "base/words.h"
#include "edit/record-text.h"
#include "format/markdown/table.h"
#include "memory/mention.h"
#include "memory/record-kind.h"
#include "memory/record.h"
#include "merge/record-index.h"
#include "renumber/rank.h"

/* These stand in while the number is changed, since a title may hold that number too. */
#define TITLE_MARK "\x01"
#define NAME_MARK "\x02"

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

/* Without its ending, which a link to a built page lacks. */
static GString *name_of(const struct record *record, bool is_encoded)
{
	GString *stem = g_string_new(NULL);
	struct record_name name;

	record_name_parse(slice_of(record->path), &name);
	string_add(stem, record_stem(&name));
	if (is_encoded)
		g_string_replace(stem, " ", "%20", 0);
	return stem;
}

/* One cell of the model's row, or its whole item. What says nothing that we know is left empty. */
static char *cell_like(struct slice cell, const struct record *model, const struct record *record,
		       const char *title)
{
	static struct pattern number = { .source = "\\d+" }, label = {
		.source =
			"\\A(?:[ *+-]*\\[|[ *+-]*\\[[^]]{1,12}\\]\\([^)]*\\)[ :-]+)(?:[[:alpha:]]*[- ]?\\d+(?:[.:]| -) )?([^]\\d][^]]*)"
	};
	g_autofree char *trimmed = slice_dup(slice_trim(cell));
	GString *out = g_string_new_len(cell.ptr, (gssize)cell.len);
	struct match match = { 0 };

	if (*model->status &&
	    !g_ascii_strncasecmp(trimmed, model->status, strcspn(model->status, " ,.")))
		g_string_printf(out, " %s ", record->status);
	else if (day_of(slice_of(trimmed)) != NO_DAY)
		g_string_printf(out, " %s ", day_format(day_today()).text);
	else if (!pattern_matches(&number, cell) && !strstr(trimmed, model->title))
		g_string_assign(out, " ");
	if (!g_string_replace(out, model->title, TITLE_MARK, 1) &&
	    pattern_find(&label, slice_of_string(out), 0, &match) && match.group[1].len > 12) {
		gssize at = match.group[1].ptr - out->str;
		g_string_insert_c(g_string_erase(out, at, (gssize)match.group[1].len), at,
				  *TITLE_MARK);
	}
	g_autoptr(GString) old_name = name_of(model, strstr(out->str, "%20")),
			   new_name = name_of(record, strstr(out->str, "%20"));
	g_string_replace(out, old_name->str, NAME_MARK, 0);
	for (match.end = 0; pattern_find(&number, slice_of_string(out), match.end, &match);)
		if (match.group[0].len < 6 && slice_number(match.group[0]) == model->number &&
		    day_of(slice_of(trimmed)) == NO_DAY) {
			g_autofree char *digits =
				g_strdup_printf("%0*ld", (int)match.group[0].len, record->number);
			g_string_insert(g_string_erase(out, (gssize)match.start,
						       (gssize)match.group[0].len),
					(gssize)match.start, digits);
		}
	g_string_replace(out, NAME_MARK, new_name->str, 0);
	g_string_replace(out, TITLE_MARK, title, 1);
	return g_string_free(out, FALSE);
}

static char *row_like(const char *old, const struct record *model, const struct record *record)
{
	g_autoptr(GString) title = g_string_new(NULL);
	GString *row = g_string_new(NULL);
	struct slice rest = slice_trim(slice_of(old)), cell;

	if (*rest.ptr == '|')
		table_add_cell(title, record->title);
	else
		g_string_assign(title, record->title);
	g_string_replace(title, "[", "\\[", 0);
	g_string_replace(title, "]", "\\]", 0);
	g_strstrip(title->str);
	if (*rest.ptr != '|') {
		g_autofree char *item = cell_like(slice_cut(slice_of(old), 0, strcspn(old, "\n")),
						  model, record, title->str);
		return g_string_free(g_string_append_c(g_string_append(row, item), '\n'), FALSE);
	}
	while (table_next_cell(&rest, &cell)) {
		g_autofree char *new = cell_like(cell, model, record, title->str);
		g_string_append_printf(row, "|%s", new);
	}
	return g_string_free(g_string_append(row, "|\n"), FALSE);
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
	g_autofree char *row = model ? row_like(newest, model, record) : NULL;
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
