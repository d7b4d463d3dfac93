/* The numbered logs of v1: a heading for each entry, and one-line entries under "Archived". */
#include "base/pattern.h"
#include "memory/v1/fields.h"

#define DOT "\xc2\xb7"
#define SEPARATOR "(?:" DOT "|\xe2\x80[\x93\x94]|[-,:|])"
#define DATE "\\d{4}-\\d\\d-\\d\\d(?:[ T]\\d\\d:\\d\\d)?"

struct heading {
	struct slice first, last; /* of "Cycles 4-6"; `last` is otherwise empty */
	struct slice date, rest;
};

static cJSON *number_of(struct slice digits)
{
	return cJSON_CreateNumber((double)slice_number(digits));
}

static bool opens_entry(const struct kind *kind, const struct section *section,
			struct heading *heading)
{
	static struct pattern form = {
		.source =
			"(?s)^[^A-Za-z]*([A-Za-z]+?-?)s? *#?(\\d{1,9})(?:-(\\d{1,9})(?![-\\d]))?\\b *" SEPARATOR
			"? *(?|\\((" DATE ")\\)|(" DATE "))? *" SEPARATOR "? *(.*)"
	};
	struct match match;

	if (!pattern_find(&form, section->heading, 0, &match) ||
	    !kind_is_cited_as(kind, match.group[1]))
		return false;
	*heading =
		(struct heading){ match.group[2], match.group[3], match.group[4], match.group[5] };
	/* Further down, "Decision 5 revisited" heads a part of some other entry. */
	return section->level <= 2 || heading->date.len;
}

static cJSON *alternative_of(struct slice text)
{
	static struct pattern with_verdict = {
		.source = "(?is)^(?|\\[(.+?)\\]|\\*\\*(.+?)\\*\\*|(.+?)) *(?:" SEPARATOR
			  "|\\() *\\**(chosen|rejected)\\**\\)?(?:\\s*(?:" SEPARATOR
			  "|\\.|(?=\\()|because|\\z)\\s*)(.*)"
	};
	static struct pattern without = {
		.source = "(?s)^(?|\\[(.+?)\\]|\\*\\*(.+?)\\*\\*|(.+?))():\\s+(.*)"
	};
	cJSON *alternative = cJSON_CreateObject();
	struct match match = { .group = { [1] = text } };

	if (!pattern_find(&with_verdict, text, 0, &match))
		pattern_find(&without, text, 0, &match);
	v1_put_prose(alternative, "name", match.group[1]);
	v1_put_prose(alternative, "status", match.group[2]);
	v1_put_prose(alternative, "description", match.group[3]);
	return alternative;
}

static cJSON *shape_alternatives(struct slice text)
{
	g_autoptr(cJSON) items = v1_items(text);
	cJSON *alternatives = cJSON_CreateArray();
	const cJSON *item;

	cJSON_ArrayForEach(item, items)
		cJSON_AddItemToArray(alternatives, alternative_of(slice_of(item->valuestring)));
	return alternatives;
}

/* "intent (...) · constraints (...)", or "intent: ... · constraints: ...". */
static cJSON *shape_context(struct slice text)
{
#define PART "(?:intent|constraints|unknowns|scope)"
#define PART_END                                                                                   \
	"(?:\\s*(?:" DOT "|[;,|.])?\\s*\\z|\\s*(?:" DOT "|[;|\\n])\\s*(?=(?:- )?" PART             \
	"(?: \\(|:)))"
	static struct pattern part = { .source = "(?is)\\G(?:- )?(" PART ")(?| \\((.*?)\\)" PART_END
						 "|:? (.*?)" PART_END ")" };
	g_autoptr(cJSON) context = cJSON_CreateObject();
	struct match match = { 0 };

	while (pattern_find(&part, text, match.end, &match)) {
		g_autofree char *key = v1_key(match.group[1]);
		v1_put_prose(context, key, match.group[2]);
	}
	v1_put_prose(context, "notes", slice_cut(text, match.end, text.len));
	return g_steal_pointer(&context);
}

static cJSON *shape_commas(struct slice text)
{
	static struct pattern item = { .source = "(?:\\([^()]*\\)|[^,])++" };
	cJSON *list = cJSON_CreateArray();

	for (struct match match = { 0 }; pattern_find(&item, text, match.end, &match);)
		cJSON_AddItemToArray(list, v1_prose(match.group[0]));
	return list;
}

/* "0 critical, 2 warnings, 1 info (0 filtered by confidence)" */
static cJSON *shape_counts(struct slice text)
{
	static struct pattern count = {
		.source =
			"(?i)\\G[,( ]*(\\d{1,9}) (?|(critical|warning|info)s?|(filtered by confidence))\\b[).]*"
	};
	cJSON *counts = cJSON_CreateObject();
	struct match match = { 0 };

	while (pattern_find(&count, text, match.end, &match)) {
		g_autofree char *key = v1_key(match.group[2]);
		v1_put(counts, key, number_of(match.group[1]));
	}
	v1_put_prose(counts, "notes", slice_cut(text, match.end, text.len));
	return counts;
}

/* "Tests [B] | Version [A]" */
static cJSON *shape_grades(struct slice text)
{
	static struct pattern grade = {
		.source = "\\G\\s*([^][|]+?)(?| *\\[([^]]+)\\]|: *([A-F][-+]?))\\s*(?:[|,]|" DOT
			  "|\\.?\\z)"
	};
	g_autoptr(cJSON) grades = cJSON_CreateObject();
	struct match match = { 0 };

	while (pattern_find(&grade, text, match.end, &match)) {
		g_autofree char *name = slice_dup(match.group[1]);
		v1_put_prose(grades, name, match.group[2]);
	}
	return match.end == text.len ? g_steal_pointer(&grades) : NULL;
}

static cJSON *shape_metric(struct slice text)
{
	cJSON *metric = cJSON_CreateObject();

	v1_put_prose(metric, "primary_value", text);
	return metric;
}

static cJSON *read_finding(const struct section *section)
{
	static struct pattern form = {
		.source = "(?i)^(?:\\xe2[\\x80-\\xbf]{2} *)?(.+?) *" SEPARATOR
			  " *(critical|warning|info) *\\(confidence:? *(\\d{1,3})(?:/100)?\\)$"
	};
	cJSON *finding = cJSON_CreateObject();
	struct match match = { .group = { [1] = section->heading } };
	bool rated = pattern_find(&form, section->heading, 0, &match);

	v1_put_prose(finding, "heading", match.group[1]);
	v1_put_prose(finding, "severity", match.group[2]);
	if (rated)
		v1_put(finding, "confidence", number_of(match.group[3]));
	v1_put_fields(finding, section->whole, true);
	return finding;
}

static cJSON *list_at(cJSON *object, const char *key)
{
	cJSON *list = json_member(object, key);

	if (!cJSON_IsArray(list))
		v1_put(object, key, list = cJSON_CreateArray());
	return list;
}

static void read_audit_part(cJSON *audit, const struct section *section)
{
	static struct pattern form = {
		.source =
			"(?i)^(?:(.+): *\\[?([A-F][-+]?|N/A)\\]?|trends(?: vs\\.? (.+))?|(patterns(?: observed)?))$"
	};
	struct match match;

	if (!pattern_find(&form, section->heading, 0, &match)) {
		v1_put_section(audit, section);
	} else if (match.group[4].ptr) {
		v1_put(audit, "patterns", v1_items(section->whole));
	} else if (match.group[1].ptr) {
		cJSON *dimension = cJSON_CreateObject();
		v1_put_prose(dimension, "name", match.group[1]);
		v1_put_prose(dimension, "grade", match.group[2]);
		v1_put_prose(dimension, "summary", section->body);
		for_each_subsection(finding, section)
			cJSON_AddItemToArray(list_at(dimension, "findings"), read_finding(finding));
		cJSON_AddItemToArray(list_at(audit, "dimension_details"), dimension);
	} else {
		cJSON *trends = cJSON_CreateObject();
		v1_put_prose(trends, "comparison_target", match.group[3]);
		v1_put_fields(trends, section->whole, true);
		v1_put(audit, "trends", trends);
	}
}

static void shape_entry(const struct kind *kind, cJSON *entry)
{
	static const struct {
		enum kind_id kind;
		const char *key, *name;
		v1_shape_fn *shape;
	} shapes[] = {
		{ KIND_DECISIONS, "alternatives", NULL, shape_alternatives },
		{ KIND_PROGRESS, "context", NULL, shape_context },
		{ KIND_HEALTH, "dimensions_assessed", "dimensions", shape_commas },
		{ KIND_HEALTH, "findings", "findings_summary", shape_counts },
		{ KIND_HEALTH, "overall_trajectory", "trajectory", NULL },
		{ KIND_HEALTH, "grades", NULL, shape_grades },
		{ KIND_EXPERIMENTS, "metric", NULL, shape_metric },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
		if (shapes[i].kind == kind->id)
			v1_reshape(entry, shapes[i].key, shapes[i].name, shapes[i].shape);
}

static void put_title(const struct kind *kind, cJSON *entry, struct slice title)
{
	static struct pattern commit_type = { .source = "^([a-z]+)(?:\\([^)]*\\))?!?(?::|$)" };
	struct match match;

	if (kind->id == KIND_PROGRESS && pattern_find(&commit_type, title, 0, &match))
		v1_put_prose(entry, "type", match.group[1]);
	v1_put_prose(entry, kind->id == KIND_EXPERIMENTS ? "label" : "title", title);
}

/* Returns the first section that is not part of the entry. */
static const struct section *read_entry(const struct outline *outline, const struct kind *kind,
					const struct section *section, struct heading heading,
					cJSON *entry)
{
	const struct section *part = section + 1;

	v1_put(entry, "number", number_of(heading.last.len ? heading.last : heading.first));
	v1_put_prose(entry, kind->date_key, heading.date);
	put_title(kind, entry, heading.rest);
	v1_put_fields(entry, section->body, false);
	if (heading.last.len) {
		v1_put_prose(entry, "heading", section->heading);
		outline_doubt(outline, section,
			      "'%.*s' is one entry now, under the last of its numbers",
			      SLICE_ARGS(section->heading));
	}
	for (; part < section->next && !opens_entry(kind, part, &heading); part = part->next)
		if (kind->id == KIND_HEALTH)
			read_audit_part(entry, part);
		else
			v1_put_section(entry, part);
	shape_entry(kind, entry);
	return part;
}

static void add_archive_line(cJSON *archive, const char *line)
{
	cJSON *item = cJSON_CreateObject();

	cJSON_AddStringToObject(item, "summary", line);
	cJSON_AddItemToArray(archive, item);
}

/* "### Audit 9 · 2026-04-23 (what it found)", with nothing under it. */
static void add_archived_heading(cJSON *archive, const struct kind *kind, struct heading heading)
{
	struct slice text = heading.rest;
	g_autoptr(GString) line = g_string_new(NULL);

	if (slice_starts_with(text, "(") && text.ptr[text.len - 1] == ')')
		text = slice_cut(text, 1, text.len - 1);
	g_string_printf(line, "%s %.*s", kind->label, SLICE_ARGS(heading.first));
	if (heading.date.len)
		g_string_append_printf(line, " (%.*s)", SLICE_ARGS(heading.date));
	g_string_append_printf(line, ": %.*s", SLICE_ARGS(text));
	add_archive_line(archive, line->str);
}

/* Its lines need no bullets, so each that cites an entry starts an item. */
static void read_archive(cJSON *archive, struct slice body)
{
	static struct pattern bare_line = { .source = "^[A-Za-z]+[- ]\\d+(?: \\(|:)" };
	g_autoptr(GString) bulleted = g_string_new(NULL);
	const cJSON *item;

	for (struct slice line; slice_next_line(&body, &line);) {
		g_string_append(bulleted, pattern_matches(&bare_line, line) ? "- " : "");
		string_add(bulleted, line);
	}
	g_autoptr(cJSON) items = v1_items(slice_of_string(bulleted));
	cJSON_ArrayForEach(item, items)
		add_archive_line(archive, item->valuestring);
}

static void read_other(const struct outline *outline, const struct section *section, cJSON *root)
{
	static struct pattern closure = { .source = "(?i)^closure\\b *" SEPARATOR "? *(.*)" };
	g_autofree char *key = v1_key(section->heading);
	struct match match;

	if (section->level <= 1) {
		v1_put_prose(root, "notes", section->body);
	} else if (pattern_find(&closure, section->heading, 0, &match)) {
		cJSON *fields = cJSON_CreateObject();
		v1_put_prose(fields, "date", match.group[1]);
		v1_put_fields(fields, section->body, false);
		v1_put(root, "closure", fields);
	} else {
		v1_put(root, key, v1_prose(section->body));
		outline_doubt(outline, section, "'%.*s' is no entry; its text is kept under '%s'",
			      SLICE_ARGS(section->heading), key);
	}
}

/* A code fence that is never closed hides every heading below it. */
static void doubt_hidden_entries(const struct outline *outline, const struct kind *kind)
{
	static struct pattern heading = { .source = "(?m)^## +([A-Za-z]+) \\d+" };
	struct match match;

	for (const struct section *section = outline->sections; section < outline->end; section++)
		if (pattern_find(&heading, section->body, 0, &match) &&
		    kind_is_cited_as(kind, match.group[1]))
			outline_doubt(outline, section,
				      "'%.*s' stands in a code block below, and is kept as text",
				      SLICE_ARGS(match.group[0]));
}

static int by_number(const void *left, const void *right, void *kind)
{
	int a = (*(cJSON *const *)left)->child->valueint,
	    b = (*(cJSON *const *)right)->child->valueint;

	return ((const struct kind *)kind)->newest_first ? b - a : a - b;
}

void v1_read_log(const struct outline *outline, const struct kind *kind)
{
	static struct pattern archive_heading = { .source = "(?i)^archived?\\b" };
	cJSON *root = outline->root;
	g_autoptr(GPtrArray) entries = g_ptr_array_new();
	cJSON *list = cJSON_AddArrayToObject(root, kind->list_key);
	cJSON *archive = cJSON_AddArrayToObject(root, ARCHIVE_KEY);
	const struct section *archive_end = outline->sections;
	struct heading heading;

	for (const struct section *section = outline->sections, *next; section < outline->end;
	     section = next) {
		next = section + 1;
		if (pattern_matches(&archive_heading, section->heading)) {
			read_archive(archive, section->body);
			archive_end = section->next;
		} else if (!opens_entry(kind, section, &heading)) {
			read_other(outline, section, root);
		} else if (section < archive_end && !heading.last.len &&
			   !slice_trim(section->whole).len) {
			add_archived_heading(archive, kind, heading);
		} else {
			cJSON *entry = cJSON_CreateObject();
			next = read_entry(outline, kind, section, heading, entry);
			g_ptr_array_add(entries, entry);
		}
	}
	doubt_hidden_entries(outline, kind);
	g_ptr_array_sort_with_data(entries, by_number, (void *)kind);
	for_each_ptr(cJSON, entry, entries)
		cJSON_AddItemToArray(list, entry);
	if (!archive->child)
		cJSON_DeleteItemFromObjectCaseSensitive(root, ARCHIVE_KEY);
}
