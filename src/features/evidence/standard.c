#include "features/evidence/standard.h"

#include "base/pattern.h"
#include "features/evidence/check.h"
#include "format/markdown/table.h"

#define HASH_KEY "content_hash"
/* The value of a row that points at a whole file, and so claims nothing. */
#define WHOLE_FILE "see the file"

enum { STANDARD, VALUE, SOURCE };
static const char *const read_columns[] = { "standard", "value", "source", NULL };

static GBytes *read_source(struct snapshot *files, const char *path, GError **err)
{
	GBytes *text = NULL;

	if (snapshot_read(files, path, &text, err) && !text)
		error_refuse(err, "there is no file '%s'", path);
	return text;
}

/* Line ends do not count, so that every checkout agrees. */
static char *hash_source(GBytes *text)
{
	struct text_form form;
	g_autoptr(GBytes) plain = text_to_plain(text, &form, NULL);
	g_autofree char *hex =
		g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, plain ? plain : text);

	return g_strconcat("sha256:", hex, NULL);
}

/* The value is scanned beside its key, since "password" is what gives a password away. */
static char *derive(struct snapshot *files, const char *path, const char *key, GError **err)
{
	GBytes *text = read_source(files, path, err);

	if (!text || !key)
		return text ? g_strdup(WHOLE_FILE) : NULL;
	g_autofree char *value = setting_read(path, text, key);
	if (!value) {
		error_refuse(err, "'%s' does not give '%s' one value", path, key);
		return NULL;
	}
	g_autofree char *assignment = g_strdup_printf("%s = %s", key, value);
	g_autoptr(cJSON) fields = JSON_OF({ path, assignment });
	return redactor_admit(snapshot_repo(files), fields, err) ? g_steal_pointer(&value) : NULL;
}

/* Sources that disagree stay side by side; this line only points them out. */
static char *describe_conflicts(struct slice body)
{
	g_autoptr(GPtrArray) rows = table_read(body, read_columns, NULL);
	g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
	GString *line = g_string_new("Conflicts:");
	size_t count = 0;

	for_each_ptr(const struct table_row, row, rows) {
		if (!strcmp(row->cells[VALUE], WHOLE_FILE))
			continue;
		char **first = g_hash_table_lookup(firsts, row->cells[STANDARD]);
		if (!first)
			g_hash_table_insert(firsts, row->cells[STANDARD], row->cells);
		else if (strcmp(first[VALUE], row->cells[VALUE]))
			g_string_append_printf(line, "%s %s and %s disagree", count++ ? ";" : "",
					       first[SOURCE], row->cells[SOURCE]);
	}
	return g_string_free(g_string_append(line, count ? "." : " none."), false);
}

static void add_stamp(cJSON *stamps, const char *path, GBytes *text)
{
	for_each_json(known, stamps)
		if (!strcmp(json_string(known, "path"), path))
			return;
	g_autofree char *hash = hash_source(text);
	cJSON_AddItemToArray(stamps, JSON_OF({ "path", path }, { HASH_KEY, hash }));
}

static bool draw_row(struct snapshot *files, const cJSON *source, cJSON *stamps, GString *body,
		     GError **err)
{
	const char *path = json_string(source, "path"), *key = json_string(source, "key");
	const char *name = json_string(source, "name");

	if (!path)
		return error_refuse(err, "a source has no path");
	g_autofree char *value = derive(files, path, key, err);
	if (!value)
		return false;
	g_autofree char *pointer = g_strjoin(":", path, key, NULL);
	g_autofree char *folder = g_path_get_dirname(path);
	if (!name)
		name = key ? key : path;
	table_add_row(body, ARGS(name, value, pointer, strcmp(folder, ".") ? folder : "project"));
	add_stamp(stamps, path, read_source(files, path, NULL));
	return true;
}

bool standard_draw(struct snapshot *files, const cJSON *item, cJSON *fields, GString *body,
		   GError **err)
{
	cJSON_AddStringToObject(fields, "trust", "high");
	cJSON *stamps = cJSON_AddArrayToObject(fields, "sources");
	table_add_headings(body, ARGS("Standard", "Value", "Source", "Scope"));
	for_each_json(source, json_member(item, "sources"))
		if (!draw_row(files, source, stamps, body, err))
			return false;
	g_autofree char *conflicts = describe_conflicts(slice_of_string(body));
	g_string_append_printf(body,
			       "\n%s\n\nWhen a source changes, `git agentera evidence refresh` "
			       "reads it again.\n",
			       conflicts);
	return true;
}

static const char *path_of(const struct yml_node *source)
{
	return yml_string(yml_is(source, YML_MAPPING) ? yml_get(source, "path") : source);
}

/* `*hash` is the file's present one; or NULL, if it is gone or `err` says why it cannot be read. */
static enum staleness source_staleness(struct snapshot *files, const struct yml_node *source,
				       char **hash, GError **err)
{
	const char *stamp = yml_string(yml_get(source, HASH_KEY));
	GBytes *text;

	if (!snapshot_read(files, path_of(source), &text, err) || !text)
		return SOURCES_CHANGED;
	*hash = hash_source(text);
	return !stamp                             ? SOURCES_UNSTAMPED
	       : g_ascii_strcasecmp(*hash, stamp) ? SOURCES_CHANGED
						  : SOURCES_FRESH;
}

enum staleness standard_staleness(struct snapshot *files, const struct card *card, char **reason)
{
	const struct yml_node *sources = yml_get(card->fields, "sources");
	enum staleness worst = SOURCES_FRESH;

	for (size_t i = 0; i < yml_count(sources); i++) {
		const struct yml_node *source = yml_at(sources, i);
		g_autofree char *hash = NULL;
		g_autoptr(GError) unreadable = NULL;
		enum staleness own = path_of(source)
					     ? source_staleness(files, source, &hash, &unreadable)
					     : worst;
		if (own <= worst)
			continue;
		worst = own;
		g_free(*reason);
		*reason = g_strdup_printf("'%s' %s", path_of(source),
					  unreadable               ? "cannot be read"
					  : !hash                  ? "is gone"
					  : own == SOURCES_CHANGED ? "has changed"
								   : "has no content hash");
	}
	return worst;
}

struct refresh {
	struct snapshot *files;
	struct slice body;
	GPtrArray *rows;
	struct splice *cells;
	bool vouched;
};

/* Where a person has vouched for the card, a value that cannot be read stays as it is. */
static bool refresh_row(struct refresh *refresh, const struct table_row *row, const char *path,
			const char *key, GError **err)
{
	struct slice span = row->spans[VALUE];

	if (!span.ptr || (!key && strcmp(row->cells[VALUE], WHOLE_FILE)))
		return refresh->vouched || error_refuse(err, "a row names no key of '%s'", path);
	g_autofree char *value = derive(refresh->files, path, key, refresh->vouched ? NULL : err);
	if (!value)
		return refresh->vouched;

	g_autoptr(GString) cell = g_string_new(NULL);
	size_t start = (size_t)(span.ptr - refresh->body.ptr);
	table_add_cell(cell, value);
	if (strcmp(value, row->cells[VALUE]))
		splice_replace(refresh->cells, start, start + span.len, slice_of_string(cell));
	return true;
}

static bool refresh_rows(struct refresh *refresh, const char *path, GError **err)
{
	size_t len = strlen(path);
	bool found = false;

	for_each_ptr(const struct table_row, row, refresh->rows) {
		const char *pointer = row->cells[SOURCE];
		if (strncmp(pointer, path, len) || (pointer[len] && pointer[len] != ':'))
			continue;
		if (!refresh_row(refresh, row, path, pointer[len] ? pointer + len + 1 : NULL, err))
			return false;
		found = true;
	}
	return found || refresh->vouched || error_refuse(err, "no row points at '%s'", path);
}

static char *refreshed_body(struct splice *cells)
{
	static struct pattern own_line = { .source = "(?m)^Conflicts: (?:none|.* disagree)\\.$" };
	g_autoptr(GBytes) spliced = splice_apply(cells);
	struct slice body = slice_of_bytes(spliced);
	struct match match;

	if (!pattern_find(&own_line, body, 0, &match))
		return slice_dup(body);
	g_autofree char *conflicts = describe_conflicts(body);
	return g_strdup_printf("%.*s%s%.*s", (int)match.start, body.ptr, conflicts,
			       SLICE_ARGS(slice_cut(body, match.end, body.len)));
}

bool standard_refresh(struct transaction *transaction, const struct card *card, bool vouched,
		      GError **err)
{
	const struct yml_node *sources = yml_get(card->fields, "sources");
	g_autoptr(GPtrArray) rows = table_read(card->body, read_columns, NULL);
	g_autoptr(Splice) cells = splice_new(card->body);
	g_autoptr(YmlEdit) edit = card_edit(card, NULL, err);
	struct refresh refresh = { transaction->files, card->body, rows, cells, vouched };

	if (!edit)
		return false;
	for (size_t i = 0; i < yml_count(sources); i++) {
		const struct yml_node *source = yml_at(sources, i);
		g_autofree char *hash = NULL;
		if (!yml_string(yml_get(source, "path")))
			return error_refuse(err, "a source has no 'path'");
		if (!read_source(transaction->files, path_of(source), err))
			return false;
		if (source_staleness(transaction->files, source, &hash, NULL) == SOURCES_FRESH)
			continue;
		if (!refresh_rows(&refresh, path_of(source), err))
			return false;
		yml_edit_set(edit, source, HASH_KEY, cJSON_CreateString(hash));
	}
	g_autofree char *body = refreshed_body(cells);
	return card_put(transaction, card, edit, body, card->path, err);
}
