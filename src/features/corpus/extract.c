/* Turns the runtimes' stores into a corpus. */
#include "features/corpus/corpus.h"

#include "base/user.h"
#include "features/corpus/prompt.h"
#include "features/corpus/reader.h"
#include "features/corpus/writer.h"
#include "scan/scanner.h"

/* A proposal ends with what it asks, so it is the end that is kept. */
#define CONTEXT_BYTES 2000

struct conversation {
	struct writer writer;
	bool signals_only;
	bool keeps_history; /* the runtime that is being read */
	GString *proposal;  /* the end of the assistant's last turn, masked */
};

char *corpus_default_path(void)
{
	g_autofree char *folder = user_profile_folder();

	return g_build_filename(folder, "intermediate", "corpus.json", NULL);
}

bool corpus_has_runtime(const GPtrArray *stores, GError **err)
{
	for_each_ptr(const struct store, store, stores)
		if (store->paths->len)
			return true;
	error_refuse(err, "found no sessions of any agent runtime, so no corpus was written");
	return error_hint(err, "name a store that exists with --store <runtime>=<absolute path>");
}

/* What the user typed: in a session, or as the history of prompts has it. */
static void add_typed(struct conversation *talk, const struct event *event)
{
	const char *signal = prompt_signal(event->text);
	bool is_turn = event->kind == EVENT_USER;

	if (!signal && (talk->signals_only || !is_turn))
		return;
	g_autofree char *text = scan_mask_secrets(slice_of(event->text), &talk->writer.masked);
	if (signal && (!is_turn || !talk->keeps_history))
		writer_add(&talk->writer, FAMILY_HISTORY, event->key, event->setting,
			   JSON_OF({ "prompt", text }, { "signal_type", signal }));
	if (!is_turn)
		return;
	cJSON *data = JSON_OF({ "actor", "user" }, { "content", text });
	json_add_optional(data, "preceding_context",
			  talk->proposal->len ? talk->proposal->str : NULL);
	json_add_optional(data, "signal_type", signal);
	writer_add(&talk->writer, FAMILY_TURNS, event->key, event->setting, data);
}

/* From the start of a word, or in a script without spaces, of a character. */
static const char *end_of(const char *text)
{
	size_t len = strlen(text);

	if (len <= CONTEXT_BYTES)
		return text;
	const char *end = text + len - CONTEXT_BYTES;
	size_t word = strcspn(end, " \n");
	return word < CONTEXT_BYTES / 2 ? end + word + 1 : g_utf8_find_next_char(end, NULL);
}

static void add_assistant_turn(struct conversation *talk, const struct event *event)
{
	/* Masked first: a secret that was cut in two would no longer be known for one. */
	g_autofree char *text = scan_mask_secrets(slice_of(event->text), &talk->writer.masked);

	g_string_assign(talk->proposal, end_of(text));
	if (!talk->signals_only)
		writer_add(&talk->writer, FAMILY_TURNS, event->key, event->setting,
			   JSON_OF({ "actor", "assistant" }, { "content", text }));
}

static void hear(const struct event *event, void *data)
{
	struct conversation *talk = data;

	if (event->kind == EVENT_MEMORY)
		documents_add_memory(&talk->writer, event);
	else if (event->kind == EVENT_USER || event->kind == EVENT_PROMPT)
		add_typed(talk, event);
	if (event->kind == EVENT_ASSISTANT)
		add_assistant_turn(talk, event);
	else
		g_string_truncate(talk->proposal, 0);
	talk->writer.listener.has_left = ferror(talk->writer.out);
}

/* Done first, so that a store which has only a hash for a project's name can find it. */
static void add_known_workspaces(struct workspaces *workspaces, char *const *folders)
{
	g_autoptr(GPtrArray) usual = folder_glob(g_get_home_dir(), "git/*/");

	for (; folders && *folders; folders++)
		workspaces_at(workspaces, *folders);
	for_each_ptr(char, folder, usual) {
		folder[strlen(folder) - 1] = '\0';
		workspaces_at(workspaces, folder);
	}
}

cJSON *corpus_extract(struct extraction *extraction, FILE *out)
{
	g_autoptr(GHashTable) seen = seen_new();
	g_autoptr(Workspaces) workspaces = workspaces_new();
	g_autoptr(cJSON) messages = cJSON_CreateArray();
	g_autoptr(GString) proposal = g_string_new(NULL);
	cJSON *runtimes = cJSON_CreateArray();
	struct conversation talk = { .writer.out = out,
				     .signals_only = extraction->signals_only,
				     .proposal = proposal };

	talk.writer.listener = (struct listener){ hear, &talk, .workspaces = workspaces,
						  .seen = seen, .faults.messages = messages };
	add_known_workspaces(workspaces, extraction->folders);
	for_each_ptr(const struct store, store, extraction->stores) {
		if (!store->paths->len)
			continue;
		json_append_text(runtimes, store->name);
		talk.keeps_history = store->runtime->keeps_history;
		store_read(store, &talk.writer.listener);
		documents_add_global(&talk.writer, store);
	}
	for_each_ptr(struct workspace, workspace, workspaces->all)
		documents_add_workspace(&talk.writer, workspace,
					cJSON_GetStringValue(runtimes->child));
	extraction->masked = talk.writer.masked;
	return writer_end(&talk.writer, runtimes);
}
