#include "edit/release.h"

#include "base/pattern.h"
#include "format/splice.h"

enum { NAME = 1, OPENING, PREFIX, CLOSING, BEFORE_DATE, DATE_SEPARATOR, AFTER_DATE };

static struct pattern heading_form = {
	.source =
		"^([A-Za-z][\\w./-]* (?:[A-Za-z]+ ){0,2}){0,1}?(\\[?)([vV]?)\\d[\\w.+-]*(\\]?)(?:\\([^)]*[a-z:]/[^)]*\\))?"
		"(?:(\\D*)\\d{4}([-/])\\d\\d?[-/]\\d\\d?([])]?))?"
};

/* The parts of a version's heading; for none, those of the usual form. */
static struct match form_of(const struct md_block *heading)
{
	struct match form;

	if (!heading || !pattern_find(&heading_form, heading->content, 0, &form))
		pattern_find(&heading_form, slice_of("[0] · 0000-00-00"), 0, &form);
	if (!form.group[BEFORE_DATE].ptr) {
		form.group[BEFORE_DATE] = slice_of(" · ");
		form.group[DATE_SEPARATOR] = slice_of("-");
		form.group[AFTER_DATE] = slice_of("");
	}
	if (!form.group[NAME].ptr)
		form.group[NAME] = slice_of("");
	return form;
}

static bool is_new(const struct md_doc *doc, const char *version, GError **err)
{
	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count; block++)
		if (changelog_version_of(block) == block && changelog_is_released(block) &&
		    slice_equal(changelog_number(block), slice_of(version)))
			return error_refuse(err, "%s is in the changelog already, on line %u",
					    version, block->line);
	return true;
}

/* "[Unreleased]: URL/compare/v1.0...HEAD" moves on, and the version gets a link of its own. */
static void update_links(struct splice *splice, const struct md_doc *doc, struct slice prefix,
			 const char *version)
{
	static struct pattern link = {
		.source =
			"(?i)^(\\[unreleased\\]: *)(\\S*/)(([^/\\s]*?)\\d[^/\\s]*?)\\.\\.\\.(\\S+)$"
	};
	struct match match;

	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count;
	     block++) {
		if (block->kind != MD_LINK || !pattern_find(&link, block->content, 0, &match))
			continue;
		g_autofree char *tag =
			g_strdup_printf("%.*s%s", SLICE_ARGS(match.group[4]), version);
		g_autofree char *lines = g_strdup_printf(
			"%.*s%.*s%s...%.*s\n[%.*s%s]: %.*s%.*s...%s\n", SLICE_ARGS(match.group[1]),
			SLICE_ARGS(match.group[2]), tag, SLICE_ARGS(match.group[5]),
			SLICE_ARGS(prefix), version, SLICE_ARGS(match.group[2]),
			SLICE_ARGS(match.group[3]), tag);
		splice_replace(splice, block->start, block->end, slice_of(lines));
	}
}

/* Such as the "Added" of a new changelog, when all its lines went under "Fixed". */
static void drop_empty_groups(struct splice *splice, const struct md_doc *doc,
			      const struct md_block *unreleased)
{
	for (const struct md_block *block = unreleased + 1;
	     block + 1 < doc->blocks + doc->count &&
	     !(block->level && block->level <= unreleased->level);
	     block++)
		if (block->level && block[1].level == block->level)
			splice_replace(splice, block->start, block[1].start, slice_of(""));
}

/* With a NULL `date`, for a file that gives it on the line below. */
static char *title_like(const struct match *form, const char *version, const char *date)
{
	GString *title = g_string_new(NULL);

	g_string_printf(title, "%.*s%.*s%.*s%s%.*s", SLICE_ARGS(form->group[NAME]),
			SLICE_ARGS(form->group[OPENING]), SLICE_ARGS(form->group[PREFIX]), version,
			SLICE_ARGS(form->group[CLOSING]));
	if (date) {
		g_autofree char *day =
			g_strdelimit(g_strdup(date), "-", *form->group[DATE_SEPARATOR].ptr);
		g_string_append_printf(title, "%.*s%s%.*s", SLICE_ARGS(form->group[BEFORE_DATE]),
				       day, SLICE_ARGS(form->group[AFTER_DATE]));
	}
	return g_string_free(title, FALSE);
}

/* With the gap above it. */
static char *note_like(const struct md_doc *doc, const struct md_block *model, const char *date)
{
	static struct pattern day = { .source = "\\d{4}-\\d\\d-\\d\\d" };
	struct slice text = slice_cut(doc->text, model->lead, model->end);
	struct match match;

	if (!pattern_find(&day, text, 0, &match))
		return g_strdup_printf("\nReleased %s\n", date);
	return g_strdup_printf("%.*s%s%.*s", (int)match.start, text.ptr, date,
			       SLICE_ARGS(slice_cut(text, match.end, text.len)));
}

static GBytes *promoted(const struct md_doc *doc, const char *version, const char *date)
{
	const struct md_block *unreleased = changelog_heading(doc, false),
			      *last = changelog_heading(doc, true);
	const struct md_block *old_note = changelog_note(doc, unreleased),
			      *model = changelog_note(doc, last);
	struct match form = form_of(last);
	g_autoptr(Splice) splice = splice_new(doc->text);
	g_autofree char *title = title_like(&form, version, model ? NULL : date);
	g_autofree char *heading = md_heading_like(doc, unreleased, title);
	g_autofree char *note = model ? note_like(doc, model, date) : NULL;
	/* "Unreleased" can stay on top for the next version; "2.1.0 (Next)" cannot. */
	bool stays = !changelog_number(unreleased).len && !changelog_is_oldest_first(doc);
	size_t end = (old_note ? old_note : unreleased)->end;
	bool needs_gap = note && end < doc->text.len && doc->text.ptr[end] != '\n';
	g_autofree char *lines =
		g_strconcat(stays ? "\n" : "", heading, note, needs_gap ? "\n" : NULL, NULL);

	splice_replace(splice, stays ? end : unreleased->start, end, slice_of(lines));
	drop_empty_groups(splice, doc, unreleased);
	update_links(splice, doc, form.group[PREFIX], version);
	g_autoptr(GBytes) plain = splice_apply(splice);
	return text_restore(slice_of_bytes(plain), doc->form);
}

bool release_is_version(const char *text)
{
	static struct pattern version = { .source = "^\\d+\\.\\d[\\w.+-]*\\z" };

	return pattern_matches(&version, slice_of(text));
}

size_t release_promote(struct transaction *transaction, const char *version, const char *date,
		       GError **err)
{
	const char *path;
	g_autoptr(Log) log = transaction_read_kind(transaction, KIND_CHANGELOG, &path, err);
	size_t count = 0;

	if (!log || !is_new(log->md, version, err))
		return 0;
	for (const struct md_block *block = log->md->blocks;
	     block < log->md->blocks + log->md->count; block++)
		count += (block->kind == MD_ITEM || (block->kind == MD_PROSE && !block->level &&
						     *block->content.ptr != '<')) &&
			 changelog_is_unreleased(block) &&
			 block != changelog_note(log->md, block->parent);
	if (!log->text.len) {
		error_refuse(err, "there is no changelog at '%s'", path);
		return error_hint(err, "'git agentera new changelog' starts one");
	}
	if (!count)
		return error_refuse(err, "'%s' has nothing under Unreleased", path);
	transaction_put(transaction, path, promoted(log->md, version, date));
	return count;
}
