/* The records that come from whole files: instructions, memory and configuration. */
#include "base/file.h"
#include "features/corpus/toolchain.h"
#include "features/corpus/writer.h"
#include "format/markdown/frontmatter.h"
#include "scan/scanner.h"

/* Files of instructions: in a runtime's home, or with no `runtime` at the top of a workspace. */
static const struct document_kind {
	const char *runtime, *glob, *type;
} document_kinds[] = {
	{ "claude-code", "CLAUDE.md", "claude_md" },
	{ "claude-code", "rules/*.md", "claude_rule" },
	{ "codex", "AGENTS.md", "agents_md" },
	{ "codex", "AGENTS.override.md", "agents_md" },
	{ "cursor", "rules/*.mdc", "cursor_rule" },
	{ "github-copilot", "copilot-instructions.md", "copilot_instructions" },
	{ "opencode", "AGENTS.md", "agents_md" },
	{ NULL, "AGENTS.md", "agents_md" },
	{ NULL, "CLAUDE.md", "claude_md" },
	{ NULL, "CLAUDE.local.md", "claude_md" },
	{ NULL, ".claude/CLAUDE.md", "claude_md" },
	{ NULL, ".claude/rules/*.md", "claude_rule" },
	{ NULL, ".cursorrules", "cursor_rule" },
	{ NULL, ".cursor/rules/*.mdc", "cursor_rule" },
	{ NULL, ".github/copilot-instructions.md", "copilot_instructions" },
	{ NULL, ".github/instructions/*.instructions.md", "copilot_instructions" },
	{ 0 },
};

/* NULL without an error for what is no file, or has been read under another name. */
static GBytes *read_plain(struct writer *writer, const struct setting *at, const char *path,
			  GError **err)
{
	g_autofree char *real = realpath(path, NULL);
	g_autofree char *top = at->folder && at->workspace ? realpath(at->folder, NULL) : NULL;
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
	if (!seen_add(writer->listener.seen, real))
		return NULL;
	return file_read(path, &saved, err) ? text_to_plain(saved, &form, err) : NULL;
}

static void add_masked(struct writer *writer, cJSON *data, const char *key, const char *text)
{
	g_autofree char *masked = text ? scan_mask_secrets(slice_of(text), &writer->masked) : NULL;

	json_add_optional(data, key, masked);
}

/* A file of memory has no `at.folder`. */
static void add_document(struct writer *writer, struct setting at, const char *path,
			 const char *type, const char *name)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(GBytes) plain = read_plain(writer, &at, path, &err);

	if (err)
		faults_add(&writer->listener.faults, FAMILY_INSTRUCTIONS, NULL, path, err->message);
	if (!slice_trim(slice_of_bytes(plain)).len)
		return;
	/* A header that is not YAML stays in the content. */
	g_autoptr(Frontmatter) file = frontmatter_parse(plain, NULL);
	const struct yml_node *header = file ? file->header->root : NULL;
	const struct yml_node *memory_type =
		yml_find(header, yml_get(header, "type") ? "type" : "metadata.type");
	const char *title = yml_string(yml_get(header, "name"));
	bool is_memory = !at.folder;
	g_autofree char *content =
		slice_dup(is_memory && file ? slice_trim(file->body) : slice_of_bytes(plain));
	cJSON *data = JSON_OF({ "doc_type", type });

	add_masked(writer, data, "name", is_memory && title ? title : name);
	add_masked(writer, data, "description", yml_string(yml_get(header, "description")));
	add_masked(writer, data, "memory_type", is_memory ? yml_string(memory_type) : NULL);
	add_masked(writer, data, "content", content);
	cJSON_AddStringToObject(data, "scope", is_memory || at.workspace ? "project" : "global");
	at.time = moment_of_file(path);
	writer_add(writer, FAMILY_INSTRUCTIONS, path, &at, data);
}

static void add_documents(struct writer *writer, struct setting at)
{
	for (const struct document_kind *kind = document_kinds; kind->glob; kind++) {
		if (g_strcmp0(kind->runtime, at.workspace ? NULL : at.runtime))
			continue;
		g_autoptr(GPtrArray) paths = folder_glob(at.folder, kind->glob);
		for_each_ptr(const char, path, paths)
			add_document(writer, at, path, kind->type, path + strlen(at.folder) + 1);
	}
}

static void add_config(struct writer *writer, struct setting at, const char *path,
		       const struct config_kind *kind)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(GBytes) plain = read_plain(writer, &at, path, &err);
	g_autoptr(cJSON) found = plain ? toolchain_signals(kind, plain, &err) : NULL;

	if (err)
		faults_add(&writer->listener.faults, FAMILY_CONFIG, NULL, path, err->message);
	if (!found)
		return;
	cJSON *data = JSON_OF({ "config_type", kind->type });
	add_masked(writer, data, "file_path", path + strlen(at.folder) + 1);
	cJSON *signals = cJSON_AddArrayToObject(data, "signals");
	for_each_json(signal, found) {
		g_autofree char *masked =
			scan_mask_secrets(slice_of(signal->valuestring), &writer->masked);
		json_append_text(signals, masked);
	}
	at.time = moment_of_file(path);
	writer_add(writer, FAMILY_CONFIG, path, &at, data);
}

void documents_add_global(struct writer *writer, const struct store *store)
{
	if (store->home)
		add_documents(writer,
			      (struct setting){ .runtime = store->name, .folder = store->home });
}

void documents_add_memory(struct writer *writer, const struct event *memory)
{
	struct setting at = { .runtime = memory->setting->runtime,
			      .workspace = memory->setting->workspace };
	g_autofree char *name = g_path_get_basename(memory->text);

	name[strlen(name) - strlen(".md")] = '\0';
	add_document(writer, at, memory->text, "claude_memory", name);
}

void documents_add_workspace(struct writer *writer, struct workspace *workspace,
			     const char *runtime)
{
	struct setting at = { .runtime = workspace->runtime ? workspace->runtime : runtime,
			      .folder = workspace->path,
			      .workspace = workspace };

	if (!at.folder || !g_path_is_absolute(at.folder))
		return;
	add_documents(writer, at);
	for (const struct config_kind *kind = config_kinds; kind->glob; kind++) {
		g_autoptr(GPtrArray) paths = folder_glob(at.folder, kind->glob);
		for_each_ptr(const char, path, paths)
			add_config(writer, at, path, kind);
	}
}
