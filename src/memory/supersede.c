#include "memory/supersede.h"

#include "base/pattern.h"
#include "memory/entry-name.h"
#include "memory/fields.h"
#include "memory/mention.h"

static void add_name(GPtrArray *names, char *name)
{
	if (strings_contain(names, name))
		g_free(name);
	else
		g_ptr_array_add(names, name);
}

static void add_names(GPtrArray *names, const struct kind *kind, const cJSON *value)
{
	static struct pattern bare = { .source = "(?:^|,)\\s*#?(\\d{1,9})\\s*(?=,|\\z)" };
	static struct pattern id = { .source =
					     "(?:^|,)\\s*((?:[A-Za-z]+ )?[a-z]{10})\\s*(?=,|\\z)" };
	struct entry_name name;

	for_each_json(item, value)
		add_names(names, kind, item);
	if (!value || value->child || cJSON_IsNull(value))
		return;
	g_autofree char *text = field_text(value);
	struct mention_scan scan = { .text = slice_of(text) };
	for (const struct mention *mention; (mention = mention_next(&scan));)
		for (long number = mention->first; number <= mention->last; number++)
			add_name(names, kind_cite(mention->kind, number));
	for (struct match match = { 0 }; pattern_find(&bare, scan.text, match.end, &match);)
		add_name(names, kind_cite(kind, slice_number(match.group[1])));
	for (struct match match = { 0 }; pattern_find(&id, scan.text, match.end, &match);) {
		g_autofree char *words = slice_dup(match.group[1]);
		if (entry_name_parse(NULL, words, &name))
			add_name(names, stored_log_cite_as(name.kind ? name.kind : kind, NO_NUMBER,
							   name.id));
	}
}

GPtrArray *supersede_names(const struct kind *kind, const cJSON *value)
{
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	add_names(names, kind, value);
	return names;
}

GHashTable *successors_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
				     (GDestroyNotify)g_ptr_array_unref);
}

static GPtrArray *successors_of(GHashTable *successors, const char *name)
{
	GPtrArray *names = g_hash_table_lookup(successors, name);

	if (!names)
		g_hash_table_insert(successors, g_strdup(name),
				    names = g_ptr_array_new_with_free_func(g_free));
	return names;
}

void successors_note(GHashTable *successors, const struct kind *kind, const char *name,
		     const cJSON *fields)
{
	static struct pattern status = { .source = "(?i)^\\W*superseded\\b(?:\\W+by\\b:?)?" };
	g_autoptr(GPtrArray) older = supersede_names(kind, json_member(fields, SUPERSEDES_KEY));
	g_autoptr(GPtrArray) newer = supersede_names(kind, json_member(fields, SUPERSEDED_KEY));
	const char *state = json_string(fields, "status");
	struct match match;

	if (!*name)
		return;
	for_each_ptr(const char, other, older)
		if (strcmp(other, name))
			add_name(successors_of(successors, other), g_strdup(name));
	for_each_ptr(const char, other, newer)
		add_name(successors_of(successors, name), g_strdup(other));
	if (pattern_find(&status, slice_of(state), 0, &match)) {
		g_autoptr(cJSON) rest = cJSON_CreateString(state + match.end);
		add_names(successors_of(successors, name), kind, rest);
	}
}

bool entry_may_supersede(const struct entry *entry)
{
	return yml_get(entry->node, SUPERSEDES_KEY) || yml_get(entry->node, SUPERSEDED_KEY) ||
	       yml_get(entry->node, "status");
}

GHashTable *successors_in(const struct stored_log *stored_log)
{
	GHashTable *successors = successors_new();

	for_each_ptr(const struct entry, entry, stored_log->newest) {
		if (!entry_may_supersede(entry))
			continue;
		g_autofree char *name = stored_log_cite(stored_log, entry);
		g_autoptr(cJSON) fields = entry_to_json(entry);
		successors_note(successors, stored_log->log->kind, name, fields);
	}
	return successors;
}

char *successors_describe(const GPtrArray *names)
{
	if (!names)
		return NULL;
	GString *text = g_string_new("superseded");
	for (guint i = 0; i < names->len; i++)
		g_string_append_printf(text, " %s %s", i ? "and" : "by", (char *)names->pdata[i]);
	return g_string_free(text, FALSE);
}
