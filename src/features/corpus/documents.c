#include "features/corpus/documents.h"

#include "base/file.h"
#include "features/corpus/moment.h"
#include "features/corpus/toolchain.h"
#include "format/markdown/frontmatter.h"

static const struct document_kind project_instructions[] = {
	{ "AGENTS.md", "agents_md" },
	{ "CLAUDE.md", "claude_md" },
	{ "CLAUDE.local.md", "claude_md" },
	{ ".claude/CLAUDE.md", "claude_md" },
	{ ".claude/rules/*.md", "claude_rule" },
	{ ".cursorrules", "cursor_rule" },
	{ ".cursor/rules/*.mdc", "cursor_rule" },
	{ ".github/copilot-instructions.md", "copilot_instructions" },
	{ ".github/instructions/*.instructions.md", "copilot_instructions" },
	{ 0 },
};

/* The files of one project or of one runtime's home; without a `folder`, a file of memory. */
struct shelf {
	struct writer *writer;
	const char *runtime, *folder;
	const struct project *project;
};

static void report(const struct shelf *shelf, enum family_id family, const char *path, GError **err)
{
	if (!strstr((*err)->message, path))
		error_in_file(err, path);
	faults_add(&shelf->writer->faults, family, FAULT_UNREADABLE, 1, (*err)->message);
}

/* NULL without an error for what is no file, or has been read under another name. */
static GBytes *read_plain(const struct shelf *shelf, const char *path, GError **err)
{
	g_autofree char *real = realpath(path, NULL);
	g_autofree char *top =
		shelf->folder && shelf->project ? realpath(shelf->folder, NULL) : NULL;
	g_autoptr(GBytes) saved = NULL;
	struct text_form form;

	if (!real || !g_file_test(real, G_FILE_TEST_IS_REGULAR))
		return NULL;
	/* Someone else's repository must not be able to pull the user's files into the corpus. */
	if (top && (!path_is_below(real, top) || strstr(real + strlen(top), "/.git/"))) {
		error_refuse(err, "a link that leads out of the project is not followed");
		return NULL;
	}
	/* CLAUDE.md is often a link to AGENTS.md. */
	if (!seen_add(shelf->writer->seen, real))
		return NULL;
	return file_read(path, &saved, err) ? text_to_plain(saved, &form, err) : NULL;
}

static const char *name_on(const struct shelf *shelf, const char *path)
{
	return path + strlen(shelf->folder) + 1;
}

static void add_record(const struct shelf *shelf, enum family_id family, const char *path,
		       cJSON *data)
{
	const struct provenance from = { .key = path,
					 .runtime = shelf->runtime,
					 .project = shelf->project,
					 .time = moment_of_file(path) };

	writer_add(shelf->writer, family, &from, data);
}

static void add_text(const struct shelf *shelf, cJSON *data, const char *key, const char *text)
{
	if (text)
		cJSON_AddItemToObject(data, key, writer_mask(shelf->writer, slice_of(text)));
}

static void add_document(const struct shelf *shelf, const char *path, const char *type,
			 const char *name)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(GBytes) plain = read_plain(shelf, path, &err);

	if (err)
		report(shelf, FAMILY_INSTRUCTIONS, path, &err);
	if (!plain || !slice_trim(slice_of_bytes(plain)).len)
		return;
	/* A header that is not YAML stays in the content. */
	g_autoptr(Frontmatter) file = frontmatter_parse(plain, NULL);
	const struct yml_node *header = file ? file->header->root : NULL;
	const char *title = yml_string(yml_get(header, "name"));
	bool is_memory = !shelf->folder;
	cJSON *data = cJSON_CreateObject();

	cJSON_AddStringToObject(data, "doc_type", type);
	add_text(shelf, data, "name", is_memory && title ? title : name);
	add_text(shelf, data, "description", yml_string(yml_get(header, "description")));
	if (is_memory)
		add_text(shelf, data, "memory_type",
			 yml_string(yml_find(header,
					     yml_get(header, "type") ? "type" : "metadata.type")));
	cJSON_AddItemToObject(data, "content",
			      writer_mask(shelf->writer, is_memory && file
								 ? slice_trim(file->body)
								 : slice_of_bytes(plain)));
	cJSON_AddStringToObject(data, "scope", is_memory || shelf->project ? "project" : "global");
	add_record(shelf, FAMILY_INSTRUCTIONS, path, data);
}

static void add_documents(const struct shelf *shelf, const struct document_kind *wanted)
{
	for (const struct document_kind *kind = wanted; kind->glob; kind++) {
		g_autoptr(GPtrArray) paths = folder_glob(shelf->folder, kind->glob);
		for_each_ptr(const char, path, paths)
			add_document(shelf, path, kind->type, name_on(shelf, path));
	}
}

static void add_config(const struct shelf *shelf, const char *path, const struct config_kind *kind)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(GBytes) plain = read_plain(shelf, path, &err);
	g_autoptr(cJSON) found = plain ? toolchain_signals(kind, plain, &err) : NULL;
	const cJSON *signal;

	if (err)
		report(shelf, FAMILY_CONFIG, path, &err);
	if (!found)
		return;
	cJSON *data = cJSON_CreateObject();
	cJSON_AddStringToObject(data, "config_type", kind->type);
	add_text(shelf, data, "file_path", name_on(shelf, path));
	cJSON *signals = cJSON_AddArrayToObject(data, "signals");
	cJSON_ArrayForEach(signal, found)
		cJSON_AddItemToArray(signals,
				     writer_mask(shelf->writer, slice_of(signal->valuestring)));
	add_record(shelf, FAMILY_CONFIG, path, data);
}

void documents_add_global(struct writer *writer, const struct store *store)
{
	const struct shelf shelf = { .writer = writer,
				     .runtime = store->runtime->name,
				     .folder = store->home };

	if (store->home)
		add_documents(&shelf, store->runtime->instructions);
}

void documents_add_memory(struct writer *writer, const struct event *memory)
{
	const struct shelf shelf = { .writer = writer,
				     .runtime = memory->setting->runtime->name,
				     .project = memory->setting->project };
	g_autofree char *name = g_path_get_basename(memory->text);

	name[strlen(name) - strlen(".md")] = '\0';
	add_document(&shelf, memory->text, "claude_memory", name);
}

void documents_add_project(struct writer *writer, const struct project *project,
			   const char *runtime)
{
	const struct shelf shelf = { .writer = writer,
				     .runtime = project->runtime ? project->runtime : runtime,
				     .folder = project->path,
				     .project = project };

	if (!project->path || !g_path_is_absolute(project->path))
		return;
	add_documents(&shelf, project_instructions);
	for (const struct config_kind *kind = config_kinds; kind->glob; kind++) {
		g_autoptr(GPtrArray) paths = folder_glob(project->path, kind->glob);
		for_each_ptr(const char, path, paths)
			add_config(&shelf, path, kind);
	}
}
