#include "features/corpus/extract.h"

#include "base/user.h"
#include "features/corpus/documents.h"
#include "features/corpus/prompt.h"

/* A proposal ends with what it asks, so it is the end that is kept. */
#define CONTEXT_BYTES 2000

struct conversation {
	struct writer writer;
	struct listener listener;
	bool signals_only;
	GString *proposal; /* the end of the assistant's last turn, masked */
};

char *corpus_default_path(void)
{
	g_autofree char *folder = user_data_folder(PROFILE_FOLDER_VARIABLE);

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

static void add_record(struct writer *writer, enum family_id family, const struct event *event,
		       cJSON *data)
{
	const struct setting *at = event->setting;
	const struct provenance from = { .key = event->key,
					 .runtime = at->runtime->name,
					 .project = at->project,
					 .session = at->session->str,
					 .time = at->time };

	writer_add(writer, family, &from, data);
}

/* Takes `text`. */
static void add_prompt(struct writer *writer, const struct event *event, cJSON *text,
		       const char *signal)
{
	cJSON *data = cJSON_CreateObject();

	cJSON_AddItemToObject(data, "prompt", text);
	cJSON_AddStringToObject(data, "signal_type", signal);
	add_record(writer, FAMILY_HISTORY, event, data);
}

static cJSON *new_turn(const char *actor, cJSON *text)
{
	cJSON *data = cJSON_CreateObject();

	cJSON_AddStringToObject(data, "actor", actor);
	cJSON_AddItemToObject(data, "content", text);
	return data;
}

static void add_user_turn(struct conversation *talk, const struct event *event)
{
	const char *signal = prompt_signal(event->text);

	if (!signal && talk->signals_only)
		return;
	cJSON *text = writer_mask(&talk->writer, slice_of(event->text));
	cJSON *data = new_turn("user", text);
	if (talk->proposal->len)
		cJSON_AddStringToObject(data, "preceding_context", talk->proposal->str);
	json_add_optional(data, "signal_type", signal);
	if (signal && !event->setting->runtime->keeps_history)
		add_prompt(&talk->writer, event, cJSON_Duplicate(text, false), signal);
	add_record(&talk->writer, FAMILY_TURNS, event, data);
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
	cJSON *text = writer_mask(&talk->writer, slice_of(event->text));

	g_string_assign(talk->proposal, end_of(text->valuestring));
	if (talk->signals_only)
		cJSON_Delete(text);
	else
		add_record(&talk->writer, FAMILY_TURNS, event, new_turn("assistant", text));
}

static void hear(const struct event *event, void *data)
{
	struct conversation *talk = data;
	const char *signal = event->kind == EVENT_PROMPT ? prompt_signal(event->text) : NULL;

	if (signal)
		add_prompt(&talk->writer, event, writer_mask(&talk->writer, slice_of(event->text)),
			   signal);
	else if (event->kind == EVENT_MEMORY)
		documents_add_memory(&talk->writer, event);
	else if (event->kind == EVENT_USER)
		add_user_turn(talk, event);
	if (event->kind == EVENT_ASSISTANT)
		add_assistant_turn(talk, event);
	else
		g_string_truncate(talk->proposal, 0);
	talk->listener.has_left = ferror(talk->writer.out);
}

/* Done first, so that a store which has only a hash for a project's name can find it. */
static void add_known_projects(struct projects *projects, char *const *folders)
{
	g_autoptr(GPtrArray) usual = folder_glob(g_get_home_dir(), "git/*/");

	for (; folders && *folders; folders++)
		projects_at(projects, *folders);
	for_each_ptr(char, folder, usual) {
		folder[strlen(folder) - 1] = '\0';
		projects_at(projects, folder);
	}
}

cJSON *corpus_extract(struct extraction *extraction, FILE *out, GError **err)
{
	g_autoptr(Seen) seen = seen_new(err);

	if (!seen)
		return NULL;
	g_autoptr(Projects) projects = projects_new();
	g_autoptr(GPtrArray) messages = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) proposal = g_string_new(NULL);
	g_autoptr(cJSON) runtimes = cJSON_CreateArray();
	struct conversation talk = {
		.writer = { .out = out, .faults.messages = messages, .seen = seen },
		.signals_only = extraction->signals_only,
		.proposal = proposal
	};

	talk.listener = (struct listener){ .hear = hear, .data = &talk, .families = ~0u };
	add_known_projects(projects, extraction->folders);
	writer_begin(&talk.writer);
	for_each_ptr(const struct store, store, extraction->stores) {
		if (!store->paths->len)
			continue;
		cJSON_AddItemToArray(runtimes, cJSON_CreateString(store->runtime->name));
		store_read(store, &talk.listener, projects, seen, &talk.writer.faults);
		documents_add_global(&talk.writer, store);
	}
	for_each_ptr(const struct project, project, projects->all)
		if (runtimes->child)
			documents_add_project(&talk.writer, project, runtimes->child->valuestring);
	extraction->masked = talk.writer.masked;
	return seen_held(seen, err) ? writer_end(&talk.writer, g_steal_pointer(&runtimes)) : NULL;
}
