#include "memory/kind.h"

#include "memory/schema.h"

#define OBJECTIVE_FILE(name)                                                                       \
	ARGS(MEMORY_FOLDER "/optimize/*/" name, MEMORY_FOLDER "/optimera/*/" name)

/* clang-format off */
const struct kind kinds[KIND_COUNT] = {
	{
		.id = KIND_DECISIONS, .name = "decisions", .mapping_name = "DECISIONS.md",
		.path = MEMORY_FOLDER "/decisions.yaml", .schema = &decisions_schema,
		.label = "Decision", .abbreviation = "D", .list_key = "decisions",
		.title_keys = ARGS("choice", "question"), .date_key = "date",
		.exclusive_key = "alternatives", .first_number = 1, .compacts = true,
		.kept_keys = ARGS("number", "date", "choice", "outcome", "feeds_into", "satisfaction",
			"supersedes", "superseded_by"),
	}, {
		.id = KIND_PROGRESS, .name = "progress", .mapping_name = "PROGRESS.md",
		.path = MEMORY_FOLDER "/progress.yaml", .schema = &progress_schema,
		.label = "Cycle", .label_is_word = true, .list_key = "cycles",
		.title_keys = ARGS("what", "type"), .date_key = "timestamp", .date_has_time = true,
		.first_number = 1, .newest_first = true, .compacts = true,
	}, {
		.id = KIND_HEALTH, .name = "health", .mapping_name = "HEALTH.md",
		.path = MEMORY_FOLDER "/health.yaml", .schema = &health_schema,
		.label = "Audit", .label_is_word = true, .list_key = "audits",
		.title_keys = ARGS("trajectory", "grades"), .date_key = "date",
		.first_number = 1, .compacts = true,
	}, {
		.id = KIND_EXPERIMENTS, .name = "experiments", .mapping_name = "EXPERIMENTS.md",
		.globs = OBJECTIVE_FILE("experiments.yaml"), .schema = &experiments_schema,
		.label = "Experiment", .label_is_word = true, .abbreviation = "EXP-", .reach = REACH_FOLDER,
		.list_key = "experiments",
		.title_keys = ARGS("conclusion", "label"), .date_key = "date", .date_has_time = true,
		.compacts = true, .archive_abbreviates = true,
	}, {
		.id = KIND_PLAN, .name = "plan", .mapping_name = "PLAN.md",
		.path = MEMORY_FOLDER "/plan.yaml", .schema = &plan_schema,
		.label = "Task", .reach = REACH_FILE, .list_key = "tasks",
		.title_keys = ARGS("name"), .links_key = "depends_on", .first_number = 1,
	}, {
		.id = KIND_TODO, .name = "todo", .mapping_name = "TODO.md",
		.path = "TODO.md", .format = FORMAT_ITEMS, .schema = &todo_schema,
		.abbreviation = "ISS-", .first_number = 1, .compacts = true,
	}, {
		.id = KIND_CHANGELOG, .name = "changelog", .mapping_name = "CHANGELOG.md",
		.path = "CHANGELOG.md", .format = FORMAT_ITEMS, .schema = &changelog_schema,
	}, {
		.id = KIND_VISION, .name = "vision", .mapping_name = "VISION.md",
		.path = MEMORY_FOLDER "/vision.yaml", .schema = &vision_schema,
	}, {
		.id = KIND_DOCS, .name = "docs", .mapping_name = "DOCS.md",
		.path = MEMORY_FOLDER "/docs.yaml", .schema = &docs_schema,
	}, {
		.id = KIND_OBJECTIVE, .name = "objective", .mapping_name = "OBJECTIVE.md",
		.globs = OBJECTIVE_FILE("objective.yaml"), .schema = &objective_schema,
	}, {
		.id = KIND_DESIGN, .name = "design", .mapping_name = "DESIGN.md",
		.path = "DESIGN.md", .format = FORMAT_PROSE, .schema = &design_schema,
	}, {
		.id = KIND_ARCHIVE, .name = "archive",
		.globs = ARGS(MEMORY_FOLDER "/archive/**/*.yaml"),
	}, {
		.id = KIND_ENTITY, .name = "entity",
		.globs = ARGS(MEMORY_FOLDER "/entities/**/*.yaml"),
	}, {
		.id = KIND_ROADMAP, .name = "roadmap", .format = FORMAT_ITEMS, .foreign = true,
		.globs = ARGS("agents/roadmaps/**/*.md"),
	},
};
/* clang-format on */

const struct kind *kind_named(const char *name)
{
	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++) {
		const char *names[] = { row->name, row->mapping_name, row->list_key, row->label };
		for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
			if (names[i] && !g_ascii_strcasecmp(names[i], name))
				return row;
	}
	return NULL;
}

char *kind_cite(const struct kind *kind, long number)
{
	return kind->label ? g_strdup_printf("%s %ld", kind->label, number)
			   : g_strdup_printf("%s%ld", kind->abbreviation, number);
}

bool kind_is_cited_as(const struct kind *kind, struct slice word)
{
	const char *names[] = { kind->label, kind->abbreviation };

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (names[i] && strlen(names[i]) == word.len &&
		    !g_ascii_strncasecmp(word.ptr, names[i], word.len))
			return true;
	return false;
}

char *path_beside(const char *path, const struct kind *kind)
{
	g_autofree char *folder = g_path_get_dirname(path);

	return g_strconcat(folder, strrchr(kind->globs[0], '/'), NULL);
}

char *objective_of_path(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);

	return g_path_get_basename(folder);
}
