#include "memory/spelling.h"

#include "base/pattern.h"
#include "format/text.h"
#include "git/worktree.h"
#include "memory/record-kind.h"
#include "memory/record.h"

/* No pattern here needs to see more of a line, and a generated one can be megabytes long. */
#define SIGHT 200
/* Below it, a bold number or a table's first cell is too common to be worth listing. */
#define RARE_NUMBER 100

void passage_release(struct passage *passage)
{
	g_clear_pointer(&passage->fences, g_array_unref);
	g_clear_pointer(&passage->cited, g_hash_table_unref);
}

/* The start and the end of each, in turn. A fence may be indented, as in YAML, or in a comment. */
static GArray *find_fences(struct slice text)
{
	static struct pattern line = { .source = "(?m)^[ \\t>#*/!-]*+(```+|~~~(?!~))([^`\\n]*)$" };
	GArray *fences = g_array_new(FALSE, FALSE, sizeof(size_t));
	struct slice opening = { 0 };

	for (struct match match = { 0 }; pattern_find(&line, text, match.end, &match);) {
		if (opening.len &&
		    (slice_trim(match.group[2]).len || match.group[1].len < opening.len ||
		     *match.group[1].ptr != *opening.ptr))
			continue;
		opening = opening.len ? slice_of("") : match.group[1];
		g_array_append_val(fences, match.start);
	}
	return g_array_set_size(fences, fences->len & ~1U);
}

static bool is_fenced(struct passage *passage, size_t offset)
{
	guint low = 0;

	if (!passage->fences)
		passage->fences = find_fences(passage->text);
	for (guint high = passage->fences->len; low < high;) {
		guint middle = (low + high) / 2;
		if (g_array_index(passage->fences, size_t, middle) <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low % 2;
}

static struct slice text_before(struct slice text, const struct mention *mention)
{
	return slice_cut(text, mention->opening - MIN(mention->opening, SIGHT), mention->opening);
}

static bool is_followed_by(struct pattern *pattern, struct slice text,
			   const struct mention *mention)
{
	return pattern_find(pattern, text, mention->end, NULL);
}

static bool is_ordinary_word(struct slice text, const struct mention *mention)
{
	const struct kind *kind = mention->kind;

	if (mention->abbreviated)
		return !kind->abbreviation[1];
	return kind->reach == REACH_FILE ||
	       (kind->label_is_word && g_ascii_islower(text.ptr[mention->opening]));
}

static bool is_in_inline_code(struct slice before)
{
	size_t ticks = 0;

	for (size_t at = before.len; at && before.ptr[at - 1] != '\n'; at--)
		ticks += before.ptr[at - 1] == '`';
	return ticks % 2;
}

static bool is_code(struct passage *passage, const struct mention *mention)
{
	static struct pattern url = { .source = "(?:\\w://|\\bwww\\.)[^\\s\"'<>)\\]]*\\z" };
	/* fix/ISS-4, tmp/old-task-4, test_ISS-4; ISS-4.md, ISS-4-slow-lookups */
	static struct pattern name_before = {
		.source = "(?:[[:alpha:]]/(?:[[:alpha:]]+-)*|\\w_)\\z"
	};
	static struct pattern name_after = {
		.source = "\\G(?:(?:-[[:alpha:]]\\w*){2}|(?:-\\w+)*\\.[a-z])"
	};
	/* =SUM(D4:D9), D4 = 1, pin D4 */
	static struct pattern
		thing_before = { .source =
					 "(?i)(?:=\\S*|\\w\\(|\\d:|[$&]|\\b(?:pin|cell|port|vitamin|diode|column)s?\\s+)\\z" },
		thing_after = { .source = "\\G(?::[A-Z]\\d|\\s*=|\\()" };
	struct slice text = passage->text, before = text_before(text, mention);

	if (pattern_matches(&url, before) || is_fenced(passage, mention->start))
		return true;
	if (mention->abbreviated &&
	    (pattern_matches(&name_before, before) || is_followed_by(&name_after, text, mention)))
		return true;
	return mention->abbreviated && is_ordinary_word(text, mention) &&
	       (is_in_inline_code(before) || pattern_matches(&thing_before, before) ||
		is_followed_by(&thing_after, text, mention));
}

static bool place_cites(struct slice text, const struct mention *mention)
{
	static struct pattern verb = {
		.source =
			"(?i)\\b(?:see(?: also)?|per|cf\\.|(?:supersed|refin|revisit|implement|amend|follow)\\w*"
			"(?: by)?):?\\s+\\z"
	};
	/* In brackets, or as all that a field or an item says. */
	static struct pattern
		opens = { .source =
				  "(?:[(\\[]|(?:\\A|\\n)[ \\t]*(?:- +|(?:- +)?\\w+: +)['\"]?)\\z" },
		closes = { .source = "\\G(?:[)\\],;:]|['\"]?\\r?(?:\\n|\\z))" };
	struct slice before = text_before(text, mention);

	return pattern_matches(&verb, before) ||
	       (pattern_matches(&opens, before) && is_followed_by(&closes, text, mention));
}

static void note_cited(struct slice text, GHashTable *cited)
{
	g_auto(Passage) passage = { .text = text };
	struct mention_scan scan = { .text = text };

	for (const struct mention *mention; (mention = mention_next(&scan));)
		if (is_ordinary_word(text, mention) && !is_code(&passage, mention))
			g_hash_table_add(cited, GSIZE_TO_POINTER(mention->last * KIND_COUNT +
								 mention->kind->id));
}

/* The entries that are cited by an ordinary word, each as number * KIND_COUNT + kind. */
static GHashTable *find_cited(const struct passage *passage)
{
	struct project *project = passage->project;
	GHashTable *cited = g_hash_table_new(NULL, NULL);
	GBytes *text;

	note_cited(passage->text, cited);
	/* What cannot be read shows nothing, and the mention is listed instead of moved. */
	const GPtrArray *paths = project ? project_paths(project, NULL) : NULL;
	for (guint i = 0; paths && i < paths->len; i++)
		if (!project_kind(project, paths->pdata[i])->foreign &&
		    snapshot_read(project->files, paths->pdata[i], &text, NULL))
			note_cited(slice_of_bytes(text), cited);
	return cited;
}

/* An older one, or one of the next few. A "D65" in a project of five decisions is a name. */
static bool cites_another(struct passage *passage, const struct mention *mention)
{
	GHashTable **cited = passage->project ? &passage->project->cited : &passage->cited;
	GHashTableIter iterator;
	void *key;

	if (!*cited)
		*cited = find_cited(passage);
	for (g_hash_table_iter_init(&iterator, *cited);
	     g_hash_table_iter_next(&iterator, &key, NULL);) {
		long number = (long)(GPOINTER_TO_SIZE(key) / KIND_COUNT);
		if (GPOINTER_TO_SIZE(key) % KIND_COUNT == mention->kind->id && number &&
		    number != mention->first && number <= mention->first + 10)
			return true;
	}
	return false;
}

static const struct log *records_of(const struct passage *passage, const struct mention *mention)
{
	const struct log *log = NULL;

	/* A folder that cannot be read has failed whoever asks, before this. */
	if (passage->project)
		project_log(passage->project, mention->kind, mention->kind->path, &log, NULL);
	return log;
}

static const struct entry *record_named(const struct passage *passage,
					const struct mention *mention, long number)
{
	g_autofree char *spelled = slice_dup(mention->slug),
			*slug = g_uri_unescape_string(spelled, NULL);
	const struct log *log = *spelled ? records_of(passage, mention) : NULL;
	char *name = slug ? slug : spelled;
	const struct entry *found = log ? record_find(log, slice_of(name), number) : NULL;

	/* An attachment adds an ending to the slug: "0012-cache.assets/". */
	return found || !log ? found
			     : record_find(log, (struct slice){ name, strcspn(name, ".") }, number);
}

/* A number alone counts after the folder's name, or in the folder. */
static bool is_placed_as_record(const struct passage *passage, const struct mention *mention)
{
	const struct kind *kind = mention->kind;
	const char *slash = strrchr(kind->path, '/');
	g_autofree char *folder = g_strconcat(slash ? slash + 1 : kind->path, "/", NULL);

	return slice_ends_with(text_before(passage->text, mention), folder) ||
	       (passage->project && record_kind_of(passage->project->repo, passage->path) == kind);
}

static bool names_file_without_slug(const struct passage *passage, const struct mention *mention)
{
	return mention->form == BY_FILE_NAME && !mention->slug.len && !mention->has_rivals &&
	       (mention->opening != mention->start || is_placed_as_record(passage, mention)) &&
	       record_without_slug(records_of(passage, mention));
}

/* The first 4 of "[4. Cache pages](0004.md)". */
static bool labels_file_without_slug(const struct passage *passage, const struct mention *mention)
{
	static struct pattern link = { .source = "\\G[^][\\n]{0,250}\\]\\(([^)\\s]{1,250})" };
	struct match match;

	if (!pattern_find(&link, passage->text, mention->end, &match))
		return false;
	struct mention_scan scan = { slice_cut(passage->text, 0, match.end),
				     .record = mention->kind,
				     .offset = (size_t)(match.group[1].ptr - passage->text.ptr) };
	for (const struct mention *target; (target = mention_next(&scan));)
		if (target->first == mention->first && names_file_without_slug(passage, target))
			return true;
	return false;
}

/* "img/0012.png" is not named after "0012-cache.md", nor "0007/frames/0012.png" after "0012.md". */
static bool is_named_otherwise(const struct passage *passage, const struct mention *mention,
			       long number, const char *path)
{
	const struct log *log = mention->slug.len ? NULL : records_of(passage, mention);
	const struct entry *meant = log ? log_find(log, number) : NULL;
	long around = record_number_around(passage->project->repo, path);

	return meant && !mention->is_subtask &&
	       (!meant->lacks_slug || (mention->opening == mention->start && around != NO_NUMBER &&
				       around != mention->first));
}

static bool is_stranger(const struct passage *passage, const struct mention *mention, long number,
			const char *rooted)
{
	struct repo *repo = passage->project->repo;
	g_autofree char *real = NULL;
	bool is_there = false;

	/* A link to the folder of records leads to the record itself. */
	return (record_kind_above(repo, rooted + 1) != mention->kind ||
		is_named_otherwise(passage, mention, number, rooted + 1)) &&
	       snapshot_has(passage->project->files, rooted + 1, &is_there, NULL) && is_there &&
	       (real = worktree_locate(repo, rooted + 1, NULL)) && g_str_has_suffix(real, rooted);
}

/* "../images/0012-cache.png" lies outside the folder of records, and so keeps its name. */
static bool names_stranger(const struct passage *passage, const struct mention *mention,
			   long number)
{
	static struct pattern head = { .source = "[\\w./-]*\\z" },
			      tail = { .source = "\\G[\\w./-]*\\w" };
	struct match before, after;

	if (mention->form != BY_FILE_NAME || !passage->project || !passage->path ||
	    !pattern_find(&head, text_before(passage->text, mention), 0, &before) ||
	    !pattern_find(&tail, passage->text, mention->opening, &after))
		return false;
	g_autofree char *spelled = g_strdup_printf("%.*s%.*s", SLICE_ARGS(before.group[0]),
						   SLICE_ARGS(after.group[0]));
	g_autofree char *folder = g_strconcat("/", passage->path, "/..", NULL);
	g_autofree char *near = g_canonicalize_filename(spelled, folder),
			*from_top = g_canonicalize_filename(spelled, "/");
	return is_stranger(passage, mention, number, near) ||
	       (strchr(spelled, '/') && *spelled != '.' &&
		is_stranger(passage, mention, number, from_top));
}

/* In a record's own files, "# KEP-168-2" and "kep-number: 168" speak of no other that had 168. */
static bool is_own_number(const struct passage *passage, const struct mention *mention)
{
	static struct pattern field = { .source = "(?:\\A|\\n)\\w+[-_]number: *\\z" };
	struct slice text = passage->text;

	return passage->project && passage->path &&
	       record_kind_above(passage->project->repo, passage->path) == mention->kind &&
	       record_number_around(passage->project->repo, passage->path) == mention->first &&
	       (record_numbers_itself_at(text, mention->first, mention->start) ||
		pattern_matches(&field, slice_cut(text, mention->start - MIN(mention->start, SIGHT),
						  mention->start)));
}

/* A submodule is named after its first path, and git keeps its commits under that name. */
static bool is_submodule_name(const struct passage *passage, const struct mention *mention)
{
	static struct pattern path = { .source = "\\G\\s*path\\s*=" };

	return !g_strcmp0(passage->path, ".gitmodules") &&
	       !pattern_find(&path, passage->text, text_line_start(passage->text, mention->start),
			     NULL);
}

/* "[ADR-4](https://example.com/other/0004-queues.md)", of a slug that no record here has. */
static bool labels_foreign_record(const struct passage *passage, const struct mention *mention)
{
	static struct pattern link = { .source = "\\G[^][\\n]{0,250}\\]\\(<?\\w+://" };

	return mention->slug.len && is_followed_by(&link, passage->text, mention);
}

/* The 0002 of "umask 0002", "mode = 0002" or "`tar --mode 0002`". */
static bool is_value(const struct passage *passage, const struct mention *mention)
{
	static struct pattern setting = {
		.source =
			"(?i)(?:=|\\b(?:umask|chmod|mode|permissions?|port|pin|code)(?: of| is| to|:)?)[ `(]*\\z"
	};
	struct slice before = text_before(passage->text, mention);

	return mention->opening == mention->start &&
	       (pattern_matches(&setting, before) ||
		(is_in_inline_code(before) && slice_ends_with(before, " ")));
}

/* A record of "api/docs/adr", which nobody has declared yet, cites its own neighbours. */
static bool is_in_undeclared_folder(const struct passage *passage, const struct mention *mention)
{
	if (!passage->project || !passage->path ||
	    record_kind_above(passage->project->repo, passage->path))
		return false;
	g_autofree char *folder = record_folder(passage->path), *name = g_path_get_basename(folder),
			*declared = g_path_get_basename(mention->kind->path);
	struct record_name parts;
	return !strcmp(name, declared) && record_name_parse(slice_of(passage->path), &parts);
}

static enum certainty record_certainty(struct passage *passage, const struct mention *mention,
				       long number)
{
	const struct entry *named =
		mention->is_subtask ? NULL : record_named(passage, mention, number);
	bool is_in_index =
		passage->project && record_kind_of_index(passage->project->repo, passage->path);

	if ((named && named->number != number) || is_submodule_name(passage, mention) ||
	    (number != mention->first && is_own_number(passage, mention)))
		return NO_MENTION;
	/* "demo/adr-0012-cache.gif" is named after the record, so its owner may rename it. */
	if (names_stranger(passage, mention, number))
		return mention->opening == mention->start ? NO_MENTION : MAY_BE_MENTION;
	if (named && (mention->form == BY_FILE_NAME || !is_fenced(passage, mention->start)))
		return IS_NAMED;
	if (mention->is_subtask && mention->form == BY_FILE_NAME && !mention->has_rivals)
		return IS_MENTION;
	if (names_file_without_slug(passage, mention) || labels_file_without_slug(passage, mention))
		return IS_MENTION;
	/* "4.md" may be any numbered file. */
	if (mention->form == BY_FILE_NAME && !mention->slug.len &&
	    mention->opening == mention->start && passage->text.ptr[mention->start] != '0')
		return NO_MENTION;
	if (mention->form == BY_LABEL)
		return is_in_index                     ? IS_MENTION
		       : mention->first >= RARE_NUMBER ? MAY_BE_MENTION
						       : NO_MENTION;
	/* "0012-add-column.md" is another folder's; "ADR-0012-old-title.md" may be retitled. */
	if (mention->opening == mention->start &&
	    (mention->slug.len || !is_placed_as_record(passage, mention)))
		return mention->slug.len && !is_placed_as_record(passage, mention) ? NO_MENTION
										   : MAY_BE_MENTION;
	bool is_doubtful = mention->has_rivals || is_code(passage, mention) ||
			   is_value(passage, mention) || labels_foreign_record(passage, mention) ||
			   is_in_undeclared_folder(passage, mention);
	return is_doubtful ? MAY_BE_MENTION : IS_MENTION;
}

enum certainty mention_certainty(struct passage *passage, const struct mention *mention,
				 long number)
{
	const struct kind *kind = passage->kind;

	if (mention->kind->folders)
		return record_certainty(passage, mention, number);
	if (is_code(passage, mention))
		return NO_MENTION;
	if (!is_ordinary_word(passage->text, mention))
		return IS_MENTION;
	if (!passage->is_message && (!kind || kind->foreign))
		return MAY_BE_MENTION;
	/* An archived plan counts tasks of its own. */
	if (mention->kind->reach == REACH_FILE)
		return kind && kind->id == KIND_ARCHIVE ? NO_MENTION : IS_MENTION;
	return place_cites(passage->text, mention) || cites_another(passage, mention)
		       ? IS_MENTION
		       : MAY_BE_MENTION;
}
