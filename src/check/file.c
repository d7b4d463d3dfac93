#include "check/file.h"

#include "base/pattern.h"
#include "base/terminal.h"
#include "scan/scanner.h"

#define QUOTE_COLUMNS 40

const struct log *neighbour_log(const struct checked_file *file, const struct kind *kind,
				const char *path)
{
	const struct log *log;

	return project_log(file->project, kind, path, &log, NULL) ? log : NULL;
}

GPtrArray *paths_copy(const GPtrArray *paths)
{
	GPtrArray *copy = g_ptr_array_new_with_free_func(g_free);

	for_each_ptr(const char, path, paths)
		g_ptr_array_add(copy, g_strdup(path));
	return copy;
}

bool paths_keep_differing(GPtrArray *paths, struct snapshot *a, struct snapshot *b, GError **err)
{
	for (guint i = paths->len; i--;) {
		bool same;
		if (!snapshot_same(a, b, paths->pdata[i], &same, err))
			return false;
		if (same)
			g_ptr_array_remove_index_fast(paths, i);
	}
	return true;
}

bool read_or_refuse(struct snapshot *files, const char *path, GBytes **text, GError **refusal,
		    GError **err)
{
	g_autoptr(GError) failure = NULL;

	if (snapshot_read(files, path, text, &failure))
		return true;
	if (!g_error_matches(failure, AGENTERA_ERROR, ERROR_REFUSED))
		return error_fatal(err, "%s", failure->message);
	g_propagate_error(refusal, g_steal_pointer(&failure));
	return true;
}

char *checked_file_quote(struct slice text)
{
	g_autofree char *masked = scan_mask_secrets(slice_trim(text), NULL);

	return terminal_line(slice_of(masked), QUOTE_COLUMNS);
}

bool value_is_blank(const struct yml_node *node)
{
	return yml_is_null(node) || (node->kind == YML_SCALAR && is_blank_text(node->value));
}

static char *name_of(const struct entry *entry)
{
	if (entry->number != NO_NUMBER)
		return kind_cite(entry->log->kind, entry->number);
	return g_strdup(entry->block ? "an item" : "an entry");
}

struct finding *checked_file_flag(struct checked_file *file, enum rule_id rule,
				  const struct entry *entry, size_t offset, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	struct finding *finding = findings_add(file->findings, &rules[rule], file->path,
					       text_position(&file->cursor, offset), "%s", message);
	if (entry) {
		g_autofree char *name = name_of(entry);
		g_free(finding->message);
		finding->message = g_strconcat(name, " ", message, NULL);
		finding->subject = entry;
	}
	return finding;
}

#define ANY_KIND KIND_COUNT
#define BIT(name) RULE_BIT(RULE_##name)

static const struct file_rule {
	void (*run)(struct checked_file *file);
	enum kind_id only;
	rule_set raises;
} file_rules[] = {
	{ check_markers, ANY_KIND, BIT(CONFLICT_MARKER) },
	{ check_keys, ANY_KIND, BIT(KEY_REPEATED) },
	{ check_fields, ANY_KIND,
	  BIT(FIELD_MISSING) | BIT(FIELD_TYPE) | BIT(FIELD_ENUM) | BIT(FIELD_DATE) |
		  BIT(ONE_CHOSEN) | BIT(VISION_STRUCTURE) | BIT(DOCS_STRUCTURE) },
	{ check_numbers, ANY_KIND, BIT(NUMBER_REPEATED) | BIT(NUMBER_ORDER) | BIT(NUMBER_SKIPPED) },
	{ check_cycles, KIND_PROGRESS, BIT(VERIFIED) | BIT(PHASE) },
	{ check_dependencies, KIND_PLAN, BIT(DEPENDENCY_MISSING) | BIT(DEPENDENCY_CYCLE) },
	{ check_closure, KIND_OBJECTIVE, BIT(CLOSURE) },
	{ check_mapping, KIND_DOCS, BIT(MAPPING) },
	{ check_entity, KIND_ENTITY, RULES_QUICK | BIT(DOCS_STRUCTURE) },
	{ check_todo, KIND_TODO, BIT(TODO_STRUCTURE) },
	{ check_changelog, KIND_CHANGELOG, BIT(CHANGELOG_STRUCTURE) },
	{ check_design, KIND_DESIGN, BIT(DESIGN_STRUCTURE) },
	{ check_budgets, ANY_KIND, BIT(WORD_BUDGET) },
	{ check_mentions, ANY_KIND, BIT(REFERENCE) },
};

static bool keeps_logs(struct project *project)
{
	GBytes *text = NULL;

	for (const struct kind *kind = kinds; !text && kind < kinds + KIND_COUNT; kind++)
		if (kind->list_key && kind->path)
			snapshot_read(project->files, project->layout->paths[kind->id], &text,
				      NULL);
	return text || project_has_entities(project);
}

bool rule_applies(const struct checked_file *file, enum rule_id rule)
{
	const rule_set house_style = BIT(TODO_STRUCTURE) | BIT(CHANGELOG_STRUCTURE) |
				     BIT(DESIGN_STRUCTURE) | BIT(WORD_BUDGET) | BIT(COMPACTION_DUE);
	enum level configured = LEVEL_OFF;

	if (file->kind->format == FORMAT_YAML || !(house_style & RULE_BIT(rule)) ||
	    keeps_logs(file->project))
		return true;
	/* A setting that cannot be read is reported when the levels are applied. */
	return !rule_level(file->project->repo, &rules[rule], &configured, NULL) ||
	       configured != LEVEL_OFF;
}

static bool is_unwanted(const struct finding *finding, void *data)
{
	const struct checked_file *file = data;
	enum rule_id rule = (enum rule_id)(finding->rule - rules);

	return !(file->wanted & RULE_BIT(rule)) || (!file->is_past && !rule_applies(file, rule));
}

void checked_file_prune(struct checked_file *file)
{
	findings_remove_if(file->findings, is_unwanted, file);
}

void checked_file_log(struct checked_file *file)
{
	file->cursor = (struct text_cursor){ .text = file->log->text };
	for (const struct file_rule *run = file_rules; run < file_rules + G_N_ELEMENTS(file_rules);
	     run++)
		if (run->raises & file->wanted &&
		    (run->only == ANY_KIND || run->only == file->kind->id))
			run->run(file);
	checked_file_prune(file);
}

/* The rule's own hint is about quotes, which would mislead here. */
static const char *likely_mend(const struct checked_file *file, const GError *cause)
{
	static struct pattern fence = { .source = "\\A\\s*```" };
	static struct pattern hard_space = { .source = "(?m)^[ -]*\\w+:\\xc2\\xa0" };
	struct slice text = file->cursor.text;

	if (file->kind->format != FORMAT_YAML || !error_position(cause).line)
		return "fix the file in an editor, or restore it from a commit";
	if (pattern_matches(&fence, text))
		return "remove the Markdown fence round the YAML";
	if (pattern_matches(&hard_space, text))
		return "a no-break space follows a key; retype it as a plain one";
	return strstr(cause->message, "tab character") ? "indent with spaces" : NULL;
}

void checked_file_broken(struct checked_file *file, GBytes *text, const GError *cause)
{
	file->cursor = (struct text_cursor){ .text = slice_of_bytes(text) };
	check_markers(file);
	/* Markers are cause enough. Otherwise any error is the same old one: it hides the rest. */
	if (!file->findings->len) {
		struct finding *finding =
			findings_add(file->findings, &rules[RULE_SYNTAX], file->path,
				     error_position(cause), "%s", cause->message);
		finding->topic = 0;
		finding->hint = g_strdup(likely_mend(file, cause));
	}
	checked_file_prune(file);
}
