/*
 * What a runtime tells a hook, and the files that its tool call is about to change.
 * The runtimes differ in little but the names of keys, so all are read alike.
 */
#pragma once

#include "base/json.h"
#include "features/agent/patch.h"

struct file_write {
	char *path, *moved_to;  /* absolute; `moved_to` is mostly NULL */
	const cJSON *arguments; /* of a write or an edit; NULL for a patch */
	struct patch_section section;
};

typedef struct payload {
	cJSON *json, *arguments;
	char *folder;        /* where the agent works */
	const char *session; /* empty if it is not given */
	GPtrArray *writes;
} Payload;

/* What is not JSON reads as a payload that says nothing. */
struct payload *payload_parse(struct slice text);
void payload_free(struct payload *payload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Payload, payload_free)

/*
 * Rebuilds the file as it would be; NULL stands for no file, before and after. False if that
 * cannot be told, because the call is of an unknown shape or does not fit.
 */
bool write_apply(const struct file_write *write, GBytes *before, GBytes **after);
