/* What happens in a session, in one form for all runtimes. All of it is lent for one call. */
#pragma once

#include "base/json.h"
#include "features/corpus/project.h"

enum event_kind {
	EVENT_SESSION,   /* another one begins */
	EVENT_USER,      /* `text` is what the user typed */
	EVENT_ASSISTANT, /* `text` is its answer */
	EVENT_CALL,      /* of `tool`, with `arguments` */
	EVENT_RESULT,    /* of the call with the same `call_id` */
	EVENT_PROMPT,    /* `text` is from the history of prompts */
	EVENT_MEMORY,    /* `text` is the path of a file of notes that the runtime keeps */
};

/* Where an event stands. A runtime's code keeps this up to date as it reads. */
struct setting {
	const struct corpus_runtime *runtime;
	GString *session; /* empty if not known */
	GString *folder;  /* the working one; likewise */
	struct project *project;
	gint64 time;
	bool time_is_guessed;
	bool delegated; /* a subagent's, whose "user" is another agent */
};

/* The working folder, else the project's; NULL if neither is known. */
static inline const char *setting_folder(const struct setting *at)
{
	return at->folder->len ? at->folder->str : at->project ? at->project->path : NULL;
}

struct event {
	enum event_kind kind;
	const struct setting *setting;
	const char *key; /* the same for this event on every reading, and for no other */
	const char *text;
	const char *tool, *call_id;
	const cJSON *arguments;
	size_t result_size;
	bool failed;
};

struct listener {
	void (*hear)(const struct event *event, void *data);
	void *data;
	bool wants_tools;  /* calls, their results, and all that subagents do */
	unsigned families; /* a bit for each whose files are to be read */
	bool has_left;     /* set it to end the reading early */
};
