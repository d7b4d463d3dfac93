#include "check/file.h"

#include "base/pattern.h"
#include "base/terminal.h"
#include "scan/scanner.h"

#define QUOTE_COLUMNS 40

void shelf_init(struct shelf *shelf, struct snapshot *files, const struct layout *layout)
{
	*shelf = (struct shelf){
		.files = files,
		.layout = layout,
		.logs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.owned = g_ptr_array_new_with_free_func((GDestroyNotify)log_free),
	};
}

void shelf_clear(struct shelf *shelf)
{
	g_clear_pointer(&shelf->own_layout, layout_free);
	g_hash_table_unref(shelf->logs);
	g_ptr_array_unref(shelf->owned);
}

const struct layout *shelf_layout(struct shelf *shelf, GError **err)
{
	if (!shelf->layout)
		shelf->layout = shelf->own_layout = layout_load(shelf->files, err);
	return shelf->layout;
}

bool shelf_has_entities(struct shelf *shelf)
{
	if (!shelf->mode_known)
		shelf->has_entities = entity_mode(shelf->files);
	shelf->mode_known = true;
	return shelf->has_entities;
}

const struct log *shelf_log(struct shelf *shelf, const struct artifact *artifact, const char *path)
{
	void *log = NULL;
	GBytes *text;

	if (g_hash_table_lookup_extended(shelf->logs, path, NULL, &log))
		return log;
	if (snapshot_read(shelf->files, path, &text, NULL) && text)
		g_ptr_array_add(shelf->owned, log = log_parse(artifact, text, NULL));
	g_hash_table_insert(shelf->logs, g_strdup(path), log);
	return log;
}

char *path_beside(const char *path, const struct artifact *artifact)
{
	g_autofree char *folder = g_path_get_dirname(path);

	return g_strconcat(folder, strrchr(artifact->globs[0], '/'), NULL);
}

char *review_quote(struct slice text)
{
	g_autofree char *masked = scan_mask_secrets(slice_trim(text), NULL);

	return terminal_line(slice_of(masked), QUOTE_COLUMNS);
}

bool value_is_blank(const struct yml_node *node)
{
	return yml_is_null(node) ||
	       (node->kind == YML_SCALAR && !slice_trim(slice_of(node->value)).len);
}

static char *name_of(const struct entry *entry)
{
	if (entry->number != NO_NUMBER)
		return artifact_cite(entry->log->artifact, entry->number);
	return g_strdup(entry->block ? "an item" : "an entry");
}

struct finding *review_flag(struct review *review, enum rule_id rule, const struct entry *entry,
			    size_t offset, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	struct finding *finding =
		findings_add(review->findings, &rules[rule], review->path,
			     text_position(&review->cursor, offset), "%s", message);
	if (entry) {
		g_autofree char *name = name_of(entry);
		g_free(finding->message);
		finding->message = g_strconcat(name, " ", message, NULL);
		finding->subject = entry;
	}
	return finding;
}

#define ANY_ARTIFACT ARTIFACT_COUNT
#define BIT(name) RULE_BIT(RULE_##name)

static const struct judge {
	void (*run)(struct review *review);
	enum artifact_id only;
	rule_set raises;
} judges[] = {
	{ judge_markers, ANY_ARTIFACT, BIT(CONFLICT_MARKER) },
	{ judge_keys, ANY_ARTIFACT, BIT(KEY_REPEATED) },
	{ judge_fields, ANY_ARTIFACT,
	  BIT(FIELD_MISSING) | BIT(FIELD_TYPE) | BIT(FIELD_ENUM) | BIT(FIELD_DATE) |
		  BIT(ONE_CHOSEN) | BIT(VISION_STRUCTURE) | BIT(DOCS_STRUCTURE) },
	{ judge_numbers, ANY_ARTIFACT,
	  BIT(NUMBER_REPEATED) | BIT(NUMBER_ORDER) | BIT(NUMBER_SKIPPED) },
	{ judge_cycles, ARTIFACT_PROGRESS, BIT(VERIFIED) | BIT(PHASE) },
	{ judge_dependencies, ARTIFACT_PLAN, BIT(DEPENDENCY_MISSING) | BIT(DEPENDENCY_CYCLE) },
	{ judge_closure, ARTIFACT_OBJECTIVE, BIT(CLOSURE) },
	{ judge_mapping, ARTIFACT_DOCS, BIT(MAPPING) },
	{ judge_entity, ARTIFACT_ENTITY, RULES_QUICK | BIT(DOCS_STRUCTURE) },
	{ judge_todo, ARTIFACT_TODO, BIT(TODO_STRUCTURE) },
	{ judge_changelog, ARTIFACT_CHANGELOG, BIT(CHANGELOG_STRUCTURE) },
	{ judge_design, ARTIFACT_DESIGN, BIT(DESIGN_STRUCTURE) },
	{ judge_budgets, ANY_ARTIFACT, BIT(WORD_BUDGET) },
	{ judge_references, ANY_ARTIFACT, BIT(REFERENCE) },
};

static bool keeps_logs(struct shelf *shelf)
{
	const struct layout *layout = shelf_layout(shelf, NULL);
	GBytes *text = NULL;

	for (const struct artifact *kind = artifacts;
	     layout && !text && kind < artifacts + ARTIFACT_COUNT; kind++)
		if (kind->list_key && layout->paths[kind->id])
			snapshot_read(shelf->files, layout->paths[kind->id], &text, NULL);
	return text || shelf_has_entities(shelf);
}

bool review_applies(const struct review *review, enum rule_id rule)
{
	const rule_set house_style = BIT(TODO_STRUCTURE) | BIT(CHANGELOG_STRUCTURE) |
				     BIT(DESIGN_STRUCTURE) | BIT(WORD_BUDGET) | BIT(COMPACTION_DUE);
	enum level configured = LEVEL_OFF;

	if (review->artifact->format == FORMAT_YAML || !(house_style & RULE_BIT(rule)) ||
	    keeps_logs(review->shelf))
		return true;
	/* A setting that cannot be read is reported when the levels are applied. */
	return !rule_level(snapshot_repo(review->shelf->files), &rules[rule], &configured, NULL) ||
	       configured != LEVEL_OFF;
}

static bool is_out_of_place(const struct finding *finding, void *review)
{
	return !review_applies(review, (enum rule_id)(finding->rule - rules));
}

void review_spare_own_style(struct review *review)
{
	findings_remove_if(review->findings, is_out_of_place, review);
}

static bool is_unwanted(const struct finding *finding, void *data)
{
	const struct review *review = data;

	return !(review->wanted & RULE_BIT(finding->rule - rules));
}

void review_prune(struct review *review)
{
	findings_remove_if(review->findings, is_unwanted, review);
}

void review_log(struct review *review)
{
	review->cursor = (struct text_cursor){ .text = review->log->text };
	for (const struct judge *judge = judges; judge < judges + G_N_ELEMENTS(judges); judge++)
		if (judge->raises & review->wanted &&
		    (judge->only == ANY_ARTIFACT || judge->only == review->artifact->id))
			judge->run(review);
	review_prune(review);
}

/* The rule's own hint is about quotes, which would mislead here. */
static const char *likely_mend(const struct review *review, const GError *cause)
{
	static struct pattern fence = { .source = "\\A\\s*```" };
	static struct pattern hard_space = { .source = "(?m)^[ -]*\\w+:\\xc2\\xa0" };
	struct slice text = review->cursor.text;

	if (review->artifact->format != FORMAT_YAML || !error_position(cause).line)
		return "mend the file in an editor, or restore it from a commit";
	if (pattern_matches(&fence, text))
		return "remove the Markdown fence round the YAML";
	if (pattern_matches(&hard_space, text))
		return "a no-break space follows a key; retype it as a plain one";
	return strstr(cause->message, "tab character") ? "indent with spaces" : NULL;
}

void review_broken(struct review *review, GBytes *text, const GError *cause)
{
	review->cursor = (struct text_cursor){ .text = slice_of_bytes(text) };
	judge_markers(review);
	/* Markers are cause enough. Otherwise any error is the same old one: it hides the rest. */
	if (!review->findings->len) {
		struct finding *finding =
			findings_add(review->findings, &rules[RULE_SYNTAX], review->path,
				     error_position(cause), "%s", cause->message);
		finding->topic = 0;
		finding->hint = g_strdup(likely_mend(review, cause));
	}
	review_prune(review);
}
