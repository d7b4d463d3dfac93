#include "memory/record.h"

#include "base/pattern.h"
#include "format/markdown/frontmatter.h"
#include "format/splice.h"
#include "git/cache.h"
#include "git/promisor.h"
#include "memory/mention.h"
#include "memory/record-kind.h"

/* What the file of a record that is a folder may be called, if not as the folder is. Best first. */
#define PAGES "readme|index|_index|adr|decision|proposal|rfc|spec"

#define OPENERS "(?:[\"'*\\[]|" BLANK ")*+"
#define AFTER_WORD "(?:[-_:#]|" BLANK ")*+"
#define WORD "(?:[[:alpha:]]+" AFTER_WORD ")"
#define DASH BLANK "(?:-|\\xe2\\x80[\\x93\\x94])"
/* What stands before the number in "id: TASK-12". */
#define BEFORE_ID OPENERS WORD "{0,3}?"
/* And in the titles "12. Title", "[ADR-012]" and "ADR 12: Title"; but not in "Use Java 12". */
#define BEFORE_NUMBER                                                                              \
	OPENERS "(?:" WORD "{1,3}?(?=0|\\d+(?:[]:]|(?:\\.|" DASH ")" BLANK "))|" WORD              \
		"{0,2}?(?i:adr|decision|record|rfc|task)" AFTER_WORD ")??"
/* French has a space before the colon. */
#define NUMBERING                                                                                  \
	"(?:\\[?(?:[[:alpha:]]+(?:[-_]|" BLANK ")?)?\\d+\\]?(?:\\.|" BLANK "?:|" DASH ")" BLANK    \
	"++|(?:[[:alpha:]]+-|0)\\d+" BLANK "++)?"
#define UNDERLINE "(?:={3,}|-{3,}|#{3,}|\\*{3,}|~{3,}|\\^{3,})[ \\t]*\\r?$"
/* Of Markdown, AsciiDoc or reStructuredText. It ends where the words start. */
#define HEADING                                                                                    \
	"(?m)^(?:\\xef\\xbb\\xbf)?(?:(?: {0,3}#{1,2}|={1,3})" BLANK                                \
	"++| *+(?=[^\\s=#*~^-][^\\n]*\\n" UNDERLINE "))"

bool record_has_ending(struct slice path)
{
	static struct pattern ending = { .source = RECORD_ENDING "\\z" };

	return pattern_matches(&ending, path);
}

/* A year has a folder of its own, and "oauth2" or "v2" is a subject. */
static bool may_name_folder(const struct record_name *name)
{
	static struct pattern other = {
		.source =
			"(?i)\\A(?:(?:19|20)\\d\\d(?!\\d)|(?!adr|rfc)[a-z]+[-_]?\\d\\d?(?!\\d)|\\d\\d?\\z)"
	};

	return !name->subtask && !pattern_matches(&other, record_stem(name));
}

static bool parse_name(struct slice path, struct record_name *name)
{
	static struct pattern
		parts = { .source =
				  "(?:\\A|/)(([[:alpha:]]*[-_]?)(?!\\d{4}-\\d\\d-\\d\\d)(\\d{1,5})"
				  "(" SUBTASK_NUMBER ")?(?|([-_ ]+)([^/\\n]+)|()()))"
				  "(/(?:\\1|(?i)" PAGES ")|)(" RECORD_ENDING ")\\z" },
		digits = { .source = "\\d+" };
	struct match match;

	if (!pattern_find(&parts, path, 0, &match))
		return false;
	*name = (struct record_name){ match.group[2],
				      match.group[3],
				      match.group[5],
				      match.group[6],
				      match.group[7],
				      match.group[8],
				      0 };
	struct slice rest = match.group[4];
	for (match.end = 0; rest.len && pattern_find(&digits, rest, match.end, &match);)
		name->subtask = name->subtask * 1000 + slice_number(match.group[0]);
	/* "1.2-intro.md" is a chapter. */
	return name->page.len ? may_name_folder(name) : !name->subtask || name->prefix.len > 1;
}

struct slice record_stem(const struct record_name *name)
{
	return (struct slice){ name->prefix.ptr, (size_t)(name->page.ptr - name->prefix.ptr) };
}

char *record_folder(const char *path)
{
	struct record_name name;

	if (!parse_name(slice_of(path), &name))
		return g_path_get_dirname(path);
	return name.prefix.ptr > path ? g_strndup(path, (size_t)(name.prefix.ptr - path - 1))
				      : g_strdup(".");
}

bool record_name_parse(struct slice path, struct record_name *name)
{
	return parse_name(path, name) && !name->subtask;
}

bool subtask_name_parse(struct slice path, struct record_name *name)
{
	return parse_name(path, name) && name->subtask;
}

long subtask_parent(struct slice text)
{
	static struct pattern id = { .source =
					     "(?mi)^id: *" BEFORE_ID "(\\d{1,5})" SUBTASK_NUMBER };
	struct match match;

	return pattern_find(&id, frontmatter_header_text(text), 0, &match)
		       ? slice_number(match.group[1])
		       : NO_NUMBER;
}

static gint64 id_of(const struct record_name *name)
{
	return (gint64)slice_number(name->digits) << 32 | name->subtask;
}

gint64 record_id(struct slice path)
{
	struct record_name name;

	return parse_name(path, &name) ? id_of(&name) : NO_NUMBER;
}

long record_number_below(const char *rest)
{
	g_autofree char *page = g_strdup_printf("%.*s%s", (int)strcspn(rest, "/"), rest,
						strchr(rest, '/') ? "/README.md" : "");
	struct record_name name;

	return record_name_parse(slice_of(page), &name) ? slice_number(name.digits) : NO_NUMBER;
}

bool record_lacks_slug(const char *path)
{
	struct record_name name;

	return record_name_parse(slice_of(path), &name) && !name.slug.len;
}

struct listed {
	gint64 id;
	char *path;
	struct record_name name;
	bool needs_identity;
	struct object_id blob; /* of such a one, if git has it */
};

static int by_id(const void *left, const void *right)
{
	const struct listed *a = left, *b = right;

	return a->id < b->id ? -1 : a->id > b->id;
}

/* The lowest is the record's own file. One beside the folder comes before any in it. */
static long page_rank(const struct record_name *name)
{
	g_autofree char *page = g_ascii_strdown(name->page.ptr, (gssize)name->page.len);
	const char *names = PAGES, *place = *page ? strstr(names, page + 1) : NULL;

	return !*page ? -2 : place ? place - names : -1;
}

/* Whether another of `records`, which are in order of number, is the record of that file. */
static bool is_attachment(const GArray *records, guint index)
{
	const struct listed *all = (const struct listed *)(void *)records->data,
			    *file = &all[index];
	const struct listed *other = file;
	size_t len = (size_t)(file->name.page.ptr - file->path);

	while (other > all && other[-1].id == file->id)
		other--;
	for (; file->name.page.len && other < all + records->len && other->id == file->id;
	     other++) {
		if (other->name.page.ptr != other->path + len ||
		    strncmp(other->path, file->path, len))
			continue;
		long lead = page_rank(&file->name) - page_rank(&other->name);
		if (lead > 0 || (!lead && other < file))
			return true;
	}
	return false;
}

/* "01-storage" sorts the records that it holds, such as "0012-cache-pages.md", and is none. */
static bool is_group(const struct listed *file, const GPtrArray *paths)
{
	size_t len = (size_t)(file->name.page.ptr - file->path) + 1;
	struct record_name name;

	for (guint i = 0; file->name.page.len && file->name.digits.len < 3 && i < paths->len; i++)
		if (!strncmp(paths->pdata[i], file->path, len) &&
		    parse_name(slice_of(paths->pdata[i]), &name) && name.digits.len >= 3)
			return true;
	return false;
}

/* A slug that two records have tells neither from the other. */
static void mark_namesakes(GArray *records)
{
	g_autoptr(GHashTable) by_slug =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (guint i = 0; i < records->len; i++) {
		struct listed *file = &g_array_index(records, struct listed, i);
		if (file->name.subtask)
			continue;
		char *slug = slice_dup(file->name.slug);
		struct listed *other = g_hash_table_lookup(by_slug, slug);
		if (other)
			other->needs_identity = file->needs_identity = true;
		g_hash_table_insert(by_slug, slug, file);
	}
}

static struct cache *identities(struct snapshot *files)
{
	return cache_of_blobs(snapshot_repo(files), "records");
}

static bool find_blobs(struct snapshot *files, GArray *records, GError **err)
{
	g_autoptr(GPtrArray) unread = g_ptr_array_new();

	for (guint i = 0; i < records->len; i++) {
		struct listed *file = &g_array_index(records, struct listed, i);
		if (file->needs_identity && !snapshot_blob(files, file->path, &file->blob, err))
			return false;
		if (*file->blob.hex && !cache_get(identities(files), file->blob.hex).ptr)
			g_ptr_array_add(unread, file->blob.hex);
	}
	promisor_fetch(snapshot_repo(files), unread);
	return true;
}

/* A NUL, its gist and its title. Each blob is read once, however many commits have it. */
static bool add_identity(GString *listing, struct snapshot *files, const struct listed *file,
			 GError **err)
{
	const char *known =
		*file->blob.hex ? cache_get(identities(files), file->blob.hex).ptr : NULL;
	size_t start = g_string_append_c(listing, '\0')->len;
	GBytes *text;

	if (known)
		return g_string_append(listing, known);
	if (!snapshot_read_usable(files, file->path, &text, err))
		return false;
	struct record_identity identity = record_identify(slice_of_bytes(text));
	g_autofree char *title = slice_on_one_line(identity.title);
	g_string_append_printf(listing, "%" G_GINT64_MODIFIER "x %s", identity.gist, title);
	if (*file->blob.hex && text)
		cache_put(identities(files), file->blob.hex, slice_of(listing->str + start));
	return true;
}

GBytes *record_listing(struct snapshot *files, const struct kind *kind, GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(struct listed));

	for (const char *const *folder = record_folders_in(files, kind); *folder; folder++) {
		GPtrArray *below = snapshot_list(files, *folder, err);
		if (!below)
			return NULL;
		for_each_ptr(char, path, below) {
			struct record_name name;
			if (!parse_name(slice_of(path), &name) ||
			    name.prefix.ptr != path + strlen(*folder) + 1)
				continue;
			struct listed file = { id_of(&name), path, name,
					       .needs_identity = !name.slug.len && !name.subtask };
			if (!is_group(&file, below))
				g_array_append_val(records, file);
		}
		g_ptr_array_extend_and_steal(paths, below);
	}
	g_array_sort(records, by_id);
	for (guint i = records->len; i--;)
		if (is_attachment(records, i))
			g_array_remove_index(records, i);
	mark_namesakes(records);
	if (!find_blobs(files, records, err))
		return NULL;
	g_autoptr(GString) listing = g_string_new(NULL);
	for (guint i = 0; i < records->len; i++) {
		const struct listed *file = &g_array_index(records, struct listed, i);
		g_string_append(listing, file->path);
		if (file->needs_identity && !add_identity(listing, files, file, err))
			return NULL;
		g_string_append_c(listing, '\n');
	}
	return g_string_free_to_bytes(g_steal_pointer(&listing));
}

struct slice record_listed_path(struct slice line)
{
	return slice_cut(line, 0, strcspn(line.ptr, "\n"));
}

bool record_listed_entry(struct slice line, struct entry *entry)
{
	struct slice path = record_listed_path(line);
	struct record_name name;
	char *space;

	if (!record_name_parse(path, &name))
		return false;
	entry->number = slice_number(name.digits);
	entry->digits[0] = name.digits;
	entry->title = name.slug;
	entry->lacks_slug = !name.slug.len;
	if (line.ptr[path.len])
		return true;
	entry->gist = g_ascii_strtoull(line.ptr + path.len + 1, &space, 16);
	if (entry->lacks_slug)
		entry->title = slice_cut(line, (size_t)(space + 1 - line.ptr), line.len - 1);
	return true;
}

char *record_path(const struct entry *entry)
{
	const char *path = entry->log->text.ptr + entry->offset;

	return g_strndup(path, strcspn(path, "\n"));
}

const struct entry *record_find(const struct log *log, struct slice slug, long number)
{
	const struct entry *found = NULL;

	for (const struct entry *entry = log->entries; slug.len && entry < log_end(log); entry++)
		if (slice_equal(entry->title, slug) && (!found || entry->number == number))
			found = entry;
	return found;
}

const struct entry *record_without_slug(const struct log *log)
{
	for (size_t i = log ? log->count : 0; i--;)
		if (log->entries[i].lacks_slug)
			return &log->entries[i];
	return NULL;
}

const char *record_find_marker(struct slice text)
{
	static struct pattern marker = { .source = "(?ms)^(```|~~~).*?^\\1(*SKIP)(*FAIL)|^<{7,} " };
	struct match match;

	return slice_contains(text, "<<<<<<<") && pattern_find(&marker, text, 0, &match)
		       ? match.group[0].ptr
		       : NULL;
}

bool record_check_text(GBytes *saved, const char *path, GError **err)
{
	struct slice text = slice_of_bytes(saved);

	if (memchr(text.ptr, '\n', text.len) && !memchr(text.ptr, '\0', text.len))
		return true;
	g_autoptr(GBytes) plain = text_to_plain(saved, &(struct text_form){ 0 }, err);
	return plain || error_in_file(err, path);
}

/* Group 1 is the number, and group 0 all that stands before the title proper. */
static bool find_numbering(struct slice text, long number, struct match *match)
{
	static struct pattern heading = { .source = HEADING },
			      numbered = { .source = "\\G" BEFORE_NUMBER
						     "(\\d{1,5})[]*]*(?:(?:[.)]|" BLANK "?:|" DASH
						     ")?" BLANK "++|(?=\\r?\\n|\\z))" };

	return pattern_find(&heading, text, frontmatter_header_text(text).len, match) &&
	       pattern_find(&numbered, text, match->end, match) &&
	       slice_number(match->group[1]) == number;
}

struct slice record_numbering(struct slice text, long number)
{
	struct match match;

	return find_numbering(text, number, &match) ? match.group[0] : slice_of("");
}

/* The digits, as slices, in which its heading and its front matter give it `number`. */
static GArray *find_own_digits(struct slice text, long number)
{
	static struct pattern field = {
		.source = "(?mi)^(?:(?:id|number|adr|(?:adr|decision)[-_](?:id|number)|nav_order|"
			  "sidebar_position): *" BEFORE_ID "|(?:title|slug): *" BEFORE_NUMBER ")"
			  "(\\d{1,5})\\b(?!\\.\\d)"
	};
	GArray *digits = g_array_new(FALSE, FALSE, sizeof(struct slice));
	struct slice header = frontmatter_header_text(text);
	struct match match = { 0 };

	while (pattern_find(&field, header, match.end, &match))
		if (slice_number(match.group[1]) == number)
			g_array_append_val(digits, match.group[1]);
	if (find_numbering(text, number, &match))
		g_array_append_val(digits, match.group[1]);
	return digits;
}

bool record_numbers_itself_at(struct slice text, long number, size_t offset)
{
	static struct pattern opening = { .source = HEADING OPENERS WORD "?" };
	g_autoptr(GArray) digits = find_own_digits(text, number);
	struct match match;

	for (guint i = 0; i < digits->len; i++)
		if (g_array_index(digits, struct slice, i).ptr == text.ptr + offset)
			return true;
	/* "KEP-168-2: Title" has no plain numbering, but opens with its name. */
	return pattern_find(&opening, text, frontmatter_header_text(text).len, &match) &&
	       match.end == offset;
}

GBytes *record_renumber(GBytes *saved, long from, long to)
{
	struct slice text = slice_of_bytes(saved);
	g_autoptr(GArray) all = find_own_digits(text, from);
	g_autoptr(Splice) splice = splice_new(text);

	for (guint i = 0; i < all->len; i++) {
		struct slice digits = g_array_index(all, struct slice, i);
		g_autofree char *spelled = g_strdup_printf("%0*ld", padded_width(digits), to);
		size_t start = (size_t)(digits.ptr - text.ptr);
		splice_replace(splice, start, start + digits.len, slice_of(spelled));
	}
	return splice_apply(splice);
}

static struct slice first_group(struct pattern *pattern, struct slice text, size_t from)
{
	struct match match;

	return pattern_find(pattern, text, from, &match) ? slice_trim(match.group[1])
							 : slice_of("");
}

/* In front matter, as "Status: Accepted" or "* **Status**: Accepted", or below a heading. */
#define FIELD(name)                                                                                \
	"(?mi)^(?:(?:[-*] +|:)?\\**(?:" name ")\\**:(?!:)\\**" BLANK "*+|[#=]+" BLANK "++(?:" name \
	")\\s+|"                                                                                   \
	"(?:" name ")(?:::|\\r?\\n" UNDERLINE ")\\s+)"

static struct slice title_of(struct slice text)
{
	/* Backlog.md folds a long title onto the lines below. */
	static struct pattern titled = { .source =
						 "(?m)^title: *+(?|[>|][-+]?\\r?\\n((?: .*\\n)++)|"
						 "[\"']?" NUMBERING "(.+?)[\"']?\\r?$)" },
			      heading = { .source = HEADING NUMBERING "(.+)" };
	struct slice header = frontmatter_header_text(text),
		     title = first_group(&titled, header, 0);

	return title.len ? title : first_group(&heading, text, header.len);
}

struct record_summary record_summarise(struct slice text)
{
	static struct pattern
		status = { .source = FIELD("status") "[\"'*]*+ *+([^\\n\"'*#][^\\n\"'*]*)" },
		date = { .source = FIELD("date|created_date") "[\"']?(\\d{4}-\\d\\d-\\d\\d)" };

	return (struct record_summary){ title_of(text), first_group(&status, text, 0),
					first_group(&date, text, 0) };
}

/* Digits and punctuation do not count, since the mentions in it may move. */
static guint64 gist_of(struct slice text, struct slice title)
{
	size_t most = 0;
	guint64 gist = 0;

	for (struct slice line; slice_next_line(&text, &line);) {
		bool has_title = title.ptr >= line.ptr && title.ptr < line.ptr + line.len;
		if (line.len <= most || has_title || *line.ptr == '#')
			continue;
		guint64 hash = 0;
		size_t letters = 0;
		for (const char *at = line.ptr; at < line.ptr + line.len; at++)
			if (g_ascii_isalpha(*at) || *at & 0x80) {
				hash = hash * 31 + (guchar)*at;
				letters++;
			}
		gist = letters > most ? hash : gist;
		most = MAX(most, letters);
	}
	return gist;
}

struct record_identity record_identify(struct slice text)
{
	static struct pattern numbered = { .source = "\\A" BEFORE_NUMBER
						     "\\d{1,5}\\b(?:[]*.:)]|" BLANK ")*+" };
	struct slice title = title_of(text);
	guint64 gist = gist_of(slice_cut(text, frontmatter_header_text(text).len, text.len), title);
	struct match match;

	if (pattern_find(&numbered, title, 0, &match))
		title = slice_cut(title, match.end, title.len);
	return (struct record_identity){ title, gist };
}
