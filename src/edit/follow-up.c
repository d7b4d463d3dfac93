#include "edit/follow-up.h"

#include "edit/changelog.h"
#include "edit/todo.h"
#include "memory/form.h"
#include "memory/item-edit.h"
#include "memory/todo.h"

/* From here up a confidence counts as strong evidence. */
#define STRONG_CONFIDENCE 70

static void derive_choice(cJSON *decision)
{
	cJSON *alternatives = json_member(decision, "alternatives");
	const cJSON *alternative;

	cJSON_ArrayForEach(alternative, alternatives) {
		if (!schema_word_is(json_string(alternative, "status"), "chosen"))
			continue;
		if (!json_member(decision, "choice") && json_string(alternative, "name"))
			cJSON_AddStringToObject(decision, "choice",
						json_string(alternative, "name"));
		return;
	}
}

static GPtrArray *findings_of(const cJSON *audit)
{
	GPtrArray *findings = g_ptr_array_new();
	cJSON *dimension, *finding;

	cJSON_ArrayForEach(dimension, json_member(audit, "dimension_details"))
		cJSON_ArrayForEach(finding, json_member(dimension, "findings"))
			g_ptr_array_add(findings, finding);
	return findings;
}

static void derive_counts(cJSON *audit)
{
	g_autoptr(GPtrArray) findings = findings_of(audit);

	for (const char *const *severity = ARGS("critical", "warning", "info"); *severity;
	     severity++) {
		double count = 0;
		for_each_ptr(const cJSON, finding, findings)
			count += schema_word_is(json_string(finding, "severity"), *severity);
		if (!json_member(json_member(audit, "findings_summary"), *severity))
			form_put(audit, ARGS("findings_summary", *severity),
				 cJSON_CreateNumber(count), NULL);
	}
}

static void derive_grades(cJSON *audit)
{
	const cJSON *details = json_member(audit, "grades")
				       ? NULL
				       : json_member(audit, "dimension_details"),
		    *item;

	cJSON_ArrayForEach(item, details)
		if (json_string(item, "name") && json_string(item, "grade"))
			form_put(audit, ARGS("grades", json_string(item, "name")),
				 cJSON_CreateString(json_string(item, "grade")), NULL);
	if (json_member(audit, "dimensions") || !cJSON_IsObject(json_member(audit, "grades")))
		return;
	cJSON *dimensions = cJSON_AddArrayToObject(audit, "dimensions");
	cJSON_ArrayForEach(item, json_member(audit, "grades"))
		cJSON_AddItemToArray(dimensions, cJSON_CreateString(item->string));
}

void follow_up_derive(const struct kind *kind, cJSON *fields)
{
	if (kind->id == KIND_DECISIONS)
		derive_choice(fields);
	if (kind->id == KIND_HEALTH) {
		derive_grades(fields);
		derive_counts(fields);
	}
}

bool follow_up_cycle(struct transaction *transaction, const cJSON *cycle, const char *line,
		     const char **group, GError **err)
{
	const char *wanted = changelog_group_for(json_string(cycle, "type"));
	const char *words = line ? line : json_string(cycle, "what");
	GBytes *text;

	*group = NULL;
	if ((!wanted && !line) || is_blank_text(words))
		return true;
	const char *path = layout_path(transaction->project->layout, KIND_CHANGELOG, err);
	if (!path || !snapshot_read(transaction->files, path, &text, err))
		return false;
	if (!text && !line)
		return true;
	*group = wanted ? wanted : "Changed";
	return changelog_add(transaction, path, *group, words, err);
}

static enum todo_section severity_of(const cJSON *finding)
{
	const char *severity = json_string(finding, "severity"),
		   *quoted = json_string(finding, "confidence");
	double confidence = quoted ? g_ascii_strtod(quoted, NULL)
				   : json_number(json_member(finding, "confidence"));

	if (schema_word_is(severity, "warning"))
		return confidence >= STRONG_CONFIDENCE ? TODO_DEGRADED : TODO_NORMAL;
	return schema_word_is(severity, "critical") ? TODO_CRITICAL : TODO_ANNOYING;
}

/* Without the suggested action, which a later audit may word anew. */
static char *headline_of(const cJSON *finding)
{
	const char *heading = json_string(finding, "heading"),
		   *location = json_string(finding, "location");
	g_autofree char *text = heading && location ? g_strdup_printf("%s (%s)", heading, location)
						    : g_strdup(heading);

	return item_words(text);
}

static bool is_open(const struct log *todo, const char *headline)
{
	for (const struct entry *item = todo->entries; item < log_end(todo); item++) {
		g_autofree char *text = slice_dup(item->title);
		g_autofree char *words = item_words(text);
		if (todo_state(item) < TODO_RESOLVED && strstr(words, headline))
			return true;
	}
	return false;
}

bool follow_up_audit(struct transaction *transaction, const cJSON *audit, cJSON *filed,
		     GError **err)
{
	g_autoptr(GPtrArray) findings = findings_of(audit);
	const char *path;
	g_autoptr(Log) todo = transaction_read_kind(transaction, KIND_TODO, &path, err);

	if (!todo)
		return false;
	for_each_ptr(const cJSON, finding, findings) {
		g_autofree char *headline = headline_of(finding);
		const char *action = json_string(finding, "suggested_action");
		if (!*headline || is_open(todo, headline))
			continue;
		g_autofree char *text = g_strjoin(": ", headline, action, NULL);
		if (!cJSON_AddItemToArray(
			    filed, todo_add(transaction, severity_of(finding), "fix", text, err)))
			return false;
	}
	return true;
}
