/* The v1 files that are one page of named sections: plan, docs, vision and objective. */
#include "base/pattern.h"
#include "format/yaml/emit.h"
#include "memory/v1/fields.h"

/* Longer ranges are mistakes, and would take memory without bound. */
#define LONGEST_RANGE 1000

typedef cJSON *part_fn(const struct outline *outline, const struct section *section);

/* A known section. Rows end with a NULL heading. */
struct part {
	const char *heading; /* as v1_key() spells it */
	const char *parent, *key;
	part_fn *read; /* NULL for prose */
};

static cJSON *object_at(cJSON *root, const char *key)
{
	cJSON *object = key ? json_member(root, key) : root;

	if (!cJSON_IsObject(object))
		v1_put(root, key, object = cJSON_CreateObject());
	return object;
}

static void read_part(const struct outline *outline, const struct section *section,
		      const struct part *part)
{
	g_autofree char *heading = v1_key(section->heading);

	while (part->heading && strcmp(part->heading, heading))
		part++;
	if (part->heading)
		v1_put(object_at(outline->root, part->parent),
		       part->key ? part->key : part->heading,
		       part->read ? part->read(outline, section) : v1_prose(section->whole));
	else
		v1_put_section(outline->root, section);
}

static cJSON *read_items(const struct outline *outline G_GNUC_UNUSED, const struct section *section)
{
	return v1_items(section->whole);
}

static cJSON *read_labels(const struct outline *outline G_GNUC_UNUSED,
			  const struct section *section)
{
	cJSON *fields = cJSON_CreateObject();

	v1_put_fields(fields, section->body, true);
	for_each_subsection(part, section)
		v1_put_section(fields, part);
	return fields;
}

static cJSON *read_scope(const struct outline *outline, const struct section *section)
{
	cJSON *scope = read_labels(outline, section);

	v1_reshape(scope, "in", "included", v1_items);
	v1_reshape(scope, "out", "excluded", v1_items);
	v1_reshape(scope, "deferred", NULL, v1_items);
	return scope;
}

static void add_link(cJSON *links, long number)
{
	g_autofree char *digits = g_strdup_printf("%ld", number);

	cJSON_AddItemToArray(links, cJSON_CreateString(digits));
}

/* "Task 1, Tasks 3-5 (for the parser)". Returns whether the numbers are all that it says. */
static bool read_links(struct slice text, cJSON *links)
{
	static struct pattern token = {
		.source =
			"(?i)\\G(?:[\\s,.&]+|(?:tasks?|and|none)\\b|#?(\\d{1,9})\\b(?:(?:-|\xe2\x80\x93)(\\d{1,9})\\b)?"
			"|(\\([^)]*\\)|[^\\s,]+))"
	};
	bool plain = true;

	for (struct match match = { 0 }; pattern_find(&token, text, match.end, &match);) {
		long first = match.group[1].ptr ? slice_number(match.group[1]) : 1;
		long last = match.group[2].ptr ? slice_number(match.group[2]) : first;
		if (match.group[3].ptr && *match.group[3].ptr != '(')
			return false;
		plain &= !match.group[3].ptr && last >= first && last - first < LONGEST_RANGE;
		for (long number = first;
		     match.group[1].ptr && number <= last && last - first < LONGEST_RANGE; number++)
			add_link(links, number);
	}
	return plain;
}

static void shape_links(const struct outline *outline, const struct section *section, cJSON *task,
			const cJSON *tasks)
{
	static struct pattern all_before = {
		.source = "(?i)^all (?:prior|previous|earlier) tasks\\.?$"
	};
	g_autofree char *text = g_strdup(json_string(task, "depends_on"));

	if (!text)
		return;
	cJSON *links = cJSON_CreateArray();
	if (pattern_matches(&all_before, slice_of(text))) {
		const cJSON *earlier;
		cJSON_ArrayForEach(earlier, tasks)
			if (cJSON_IsNumber(earlier->child))
				add_link(links, earlier->child->valueint);
		v1_put_prose(task, "depends_on_note", slice_of(text));
	} else if (!read_links(slice_of(text), links)) {
		v1_put_prose(task, "depends_on_note", slice_of(text));
		outline_doubt(outline, section, "depends_on may not say all of '%s'", text);
	}
	cJSON_ReplaceItemInObjectCaseSensitive(task, "depends_on", links);
}

static cJSON *read_task(const struct outline *outline, const struct section *section,
			const cJSON *tasks)
{
	static struct pattern form = {
		.source = "(?i)^task (\\d{1,9})(?::|\\.| -| \xc2\xb7| \xe2\x80\x94) +(.*)"
	};
	cJSON *task = cJSON_CreateObject();
	struct match match = { .group = { [2] = section->heading } };

	if (pattern_find(&form, section->heading, 0, &match))
		cJSON_AddNumberToObject(task, "number", (double)slice_number(match.group[1]));
	v1_put_prose(task, "name", match.group[2]);
	v1_put_fields(task, section->body, false);
	for_each_subsection(part, section)
		v1_put_section(task, part);
	shape_links(outline, section, task, tasks);
	v1_reshape(task, "acceptance", NULL, v1_items);
	return task;
}

static cJSON *read_tasks(const struct outline *outline, const struct section *section)
{
	cJSON *tasks = cJSON_CreateArray();

	v1_put_prose(outline->root, "tasks_note", section->body);
	for_each_subsection(task, section)
		cJSON_AddItemToArray(tasks, read_task(outline, task, tasks));
	return tasks;
}

/* "<!-- Level: full | Created: 2026-05-04 -->" goes to the header, and the rest to `notes`. */
static void read_comments(struct slice text, cJSON *header, cJSON *root)
{
	static struct pattern comment = { .source = "^\\s*<!--\\s*([A-Z][a-z ]*:.*?)\\s*-->\\s*$" };
	static struct pattern pair = {
		.source = "\\G([A-Za-z ]+): *(.*?) *(?:(?:\\||\xc2\xb7) *(?=[A-Za-z ]+:)|\\z)"
	};
	g_autoptr(GString) rest = g_string_new(NULL);
	struct match found;

	for (struct slice line; slice_next_line(&text, &line);) {
		if (!pattern_find(&comment, line, 0, &found)) {
			string_add(rest, line);
			continue;
		}
		for (struct match match = { 0 };
		     pattern_find(&pair, found.group[1], match.end, &match);) {
			g_autofree char *key = v1_key(match.group[1]);
			v1_put(header, key, v1_prose(match.group[2]));
		}
	}
	v1_put_prose(root, "notes", slice_of_string(rest));
}

static void read_plan_title(const struct outline *outline, const struct section *title)
{
	cJSON *header = object_at(outline->root, "header");
	size_t prefix = slice_starts_with(title->heading, "Plan:") ? strlen("Plan:") : 0;

	read_comments(title->body, header, outline->root);
	v1_put_prose(header, "title", slice_cut(title->heading, prefix, title->heading.len));
}

static const struct part plan_parts[] = {
	{ "scope", .read = read_scope },
	{ "tasks", .read = read_tasks },
	{ 0 },
};

static cJSON *read_conventions(const struct outline *outline, const struct section *section)
{
	static struct pattern fenced = { .source = "(?s)^\\s*```\\w*\\n(.*?)```\\s*\\z" };
	struct match match;
	g_autoptr(GBytes) text = pattern_find(&fenced, section->whole, 0, &match)
					 ? slice_to_bytes(match.group[1])
					 : NULL;
	g_autoptr(YmlDoc) doc = yml_parse(text, NULL);
	bool sound = doc && yml_is(doc->root, YML_MAPPING) && !doc->repeated_keys->len;
	cJSON *conventions = sound ? yml_to_json(doc->root) : cJSON_CreateObject();

	if (!sound)
		outline_doubt(outline, section,
			      "the conventions are not a YAML mapping; they are kept as text");
	if (!sound || memchr(section->whole.ptr, '#', section->whole.len))
		v1_put_prose(conventions, "notes", section->whole);
	return conventions;
}

static cJSON *shape_names(struct slice text)
{
	g_autofree char *joined = slice_dup(text);
	g_auto(GStrv) names = g_strsplit(joined, ", ", -1);

	return cJSON_CreateStringArray((const char *const *)names, (int)g_strv_length(names));
}

static cJSON *read_rows(const struct outline *outline, const struct section *section)
{
	g_autoptr(GString) rest = g_string_new(NULL);
	g_autofree char *heading = v1_key(section->heading);
	g_autofree char *key = g_strconcat(heading, "_note", NULL);
	cJSON *rows = v1_table(section->whole, rest), *row;

	cJSON_ArrayForEach(row, rows)
		v1_reshape(row, "producers", NULL, shape_names);
	v1_put_prose(outline->root, key, slice_of_string(rest));
	return rows;
}

/* "[stale] what was wrong · warning (fixed)" */
static cJSON *docs_finding_of(struct slice text)
{
	static struct pattern form = {
		.source =
			"(?s)^(?:\\[(\\w+)\\] +)?(.*?)(?: \xc2\xb7 (critical|warning|info) \\((\\w+)\\))?\\z"
	};
	static const char *const keys[] = { "type", "description", "severity", "resolution" };
	cJSON *finding = cJSON_CreateObject();
	struct match match = { .group = { [2] = text } };

	pattern_find(&form, text, 0, &match);
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		v1_put_prose(finding, keys[i], match.group[i + 1]);
	return finding;
}

static cJSON *read_audit_log(const struct outline *outline, const struct section *section)
{
	static struct pattern form = { .source = "^(\\d{4}-\\d\\d-\\d\\d) *(?|\\((.*)\\)|(.*))$" };
	cJSON *audits = cJSON_CreateArray();

	v1_put_prose(outline->root, "audit_log_note", section->body);
	for_each_subsection(part, section) {
		g_autoptr(cJSON) items = v1_items(part->whole);
		cJSON *audit = cJSON_CreateObject();
		struct match match = { .group = { [2] = part->heading } };
		const cJSON *item;
		pattern_find(&form, part->heading, 0, &match);
		v1_put_prose(audit, "date", match.group[1]);
		v1_put_prose(audit, "label", match.group[2]);
		cJSON *findings = cJSON_AddArrayToObject(audit, "findings");
		cJSON_ArrayForEach(item, items)
			cJSON_AddItemToArray(findings,
					     docs_finding_of(slice_of(item->valuestring)));
		cJSON_AddItemToArray(audits, audit);
	}
	return audits;
}

static void read_docs_title(const struct outline *outline, const struct section *title)
{
	static struct pattern last_audit = { .source = "(?im)last audit: *(.*?) *(?:-->|$)" };
	struct match match;

	if (pattern_find(&last_audit, title->body, 0, &match))
		v1_put_prose(outline->root, "last_audit", match.group[1]);
	v1_put_prose(outline->root, "notes", title->body);
}

static const struct part docs_parts[] = {
	{ "conventions", .read = read_conventions },
	{ "artifact_mapping", NULL, "mapping", read_rows },
	{ "index", .read = read_rows },
	{ "coverage", .read = read_labels },
	{ "audit_log", .read = read_audit_log },
	{ 0 },
};

static void add_named(cJSON *list, struct slice name, struct slice description)
{
	cJSON *item = cJSON_CreateObject();

	v1_put_prose(item, "name", name);
	v1_put_prose(item, "description", description);
	cJSON_AddItemToArray(list, item);
}

/* Each a subsection, or an item that opens with its name in bold. */
static cJSON *read_named(const struct outline *outline G_GNUC_UNUSED, const struct section *section)
{
	static struct pattern form = { .source = "(?s)^(?:\\*\\*(.+?)[.:]?\\*\\*[.:]?)?(.*)" };
	g_autoptr(cJSON) items = v1_items(section->body);
	cJSON *list = cJSON_CreateArray();
	const cJSON *item;

	cJSON_ArrayForEach(item, items) {
		struct match match = { .group = { [2] = slice_of(item->valuestring) } };
		pattern_find(&form, match.group[2], 0, &match);
		add_named(list, match.group[1], match.group[2]);
	}
	for_each_subsection(part, section)
		add_named(list, part->heading, part->whole);
	return list;
}

static void read_vision_title(const struct outline *outline, const struct section *title)
{
	v1_put_prose(outline->root, "project_name", title->heading);
	v1_put_prose(outline->root, "notes", title->body);
}

static const struct part vision_parts[] = {
	{ "who_it_s_for", NULL, "personas", read_named },
	{ "principles", .read = read_named },
	{ "identity", .read = read_labels },
	{ "the_tension", .key = "tension" },
	{ 0 },
};

static void read_objective_title(const struct outline *outline, const struct section *title)
{
	cJSON *header = object_at(outline->root, "header");

	v1_put_prose(header, "title", title->heading);
	v1_put_fields(header, title->body, false);
}

static const struct part objective_parts[] = {
	{ "objective", "objective", "description", NULL },
	{ "why_this_matters", "objective", "why", NULL },
	{ "measurement", "objective", NULL, NULL },
	{ "constraints", "objective", NULL, read_items },
	{ "metric", "metric", "description", NULL },
	{ "baseline", "baseline", "description", NULL },
	{ "gates", "gates", "description", NULL },
	{ "scope", .read = read_scope },
	{ 0 },
};

static const struct page_form {
	void (*read_title)(const struct outline *outline, const struct section *title);
	const struct part *parts;
	bool has_header; /* as its first key */
} forms[KIND_COUNT] = {
	[KIND_PLAN] = { read_plan_title, plan_parts, true },
	[KIND_DOCS] = { read_docs_title, docs_parts, false },
	[KIND_VISION] = { read_vision_title, vision_parts, false },
	[KIND_OBJECTIVE] = { read_objective_title, objective_parts, true },
};

bool v1_read_page(const struct outline *outline, const struct kind *kind)
{
	const struct page_form *form = &forms[kind->id];

	if (!form->parts)
		return false;
	const struct section *title = outline->sections;
	if (form->has_header)
		object_at(outline->root, "header");
	if (title + 1 < outline->end && title[1].level == 1) {
		v1_put_prose(outline->root, "notes", title->body);
		title++;
	}
	form->read_title(outline, title);
	for (const struct section *section = title + 1; section < outline->end;
	     section = section->next)
		read_part(outline, section, form->parts);
	return true;
}
