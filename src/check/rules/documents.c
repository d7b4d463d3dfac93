/* What an objective and docs.yaml must satisfy beyond their fields. */
#include "check/file.h"
#include "git/worktree.h"
#include "memory/schema.h"

/* Each row is one piece of evidence, under any of its names. */
static const char *const evidence[][3] = {
	{ "closed_at", "date" }, { "final_value" }, { "target", "target_ref" }, { "reason" }
};

static bool has_evidence(const struct yml_node *holder, const char *const *names)
{
	for (; *names; names++)
		if (!value_is_blank(yml_get(holder, *names)))
			return true;
	return false;
}

/* Some writers keep a list of one closure. */
static const struct yml_node *closure_in(const struct log *log)
{
	const struct yml_node *closure = log ? yml_get(log->yml->root, "closure") : NULL;

	return yml_is(closure, YML_SEQUENCE) ? yml_at(closure, yml_count(closure) - 1) : closure;
}

void check_closure(struct checked_file *file)
{
	const struct yml_node *root = file->log->yml->root, *header = yml_get(root, "header");
	const struct yml_node *status =
		yml_get(yml_get(header, "status") ? header : root, "status");
	g_autofree char *path = path_beside(file->path, &kinds[KIND_EXPERIMENTS]);
	const struct log *experiments =
		status ? neighbour_log(file, &kinds[KIND_EXPERIMENTS], path) : NULL;
	const struct yml_node *closure = closure_in(experiments);

	if (!schema_word_is(yml_string(status), "closed")) {
		if (has_evidence(closure, evidence[1]))
			finding_hint(
				checked_file_flag(
					file, RULE_CLOSURE, NULL, status->start,
					"the objective is open, but its experiments are closed"),
				"close the objective too, or empty 'closure' in %s", path);
		return;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(evidence); i++) {
		if (!has_evidence(header, evidence[i]) && !has_evidence(root, evidence[i]) &&
		    !has_evidence(closure_in(file->log), evidence[i]))
			checked_file_flag(file, RULE_CLOSURE, NULL, status->start,
					  "the objective is closed, but has no '%s'",
					  evidence[i][0]);
		if (yml_count(closure) && !has_evidence(closure, evidence[i]))
			checked_file_flag(file, RULE_CLOSURE, NULL, status->start,
					  "the closure of its experiments has no '%s'",
					  i ? evidence[i][0] : "date");
	}
	if (experiments && !yml_count(closure))
		checked_file_flag(file, RULE_CLOSURE, NULL, status->start,
				  "the objective is closed, but its experiments have no 'closure'");
}

void check_mapping(struct checked_file *file)
{
	const struct yml_node *mapping = yml_get(file->log->yml->root, "mapping");

	for (size_t i = 0; i < yml_count(mapping); i++) {
		const char *name = yml_string(yml_get(yml_at(mapping, i), "artifact"));
		const struct kind *kind = name ? kind_named(name) : NULL;
		const struct yml_node *path = yml_get(yml_at(mapping, i), "path");
		if (kind && kind->path && yml_string(path) &&
		    !worktree_path_is_inside(yml_string(path)))
			checked_file_flag(file, RULE_MAPPING, NULL, path->start,
					  "%s is mapped to a place outside the work tree",
					  kind->mapping_name);
	}
}
