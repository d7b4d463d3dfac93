/*
 * The Markdown artifacts of agentera v1, read into the shape of their YAML successors.
 *
 * Nothing is lost and nothing is made up: an unknown label becomes a key of its own, text with
 * no label becomes `notes`, and a field that the Markdown lacks is absent.
 */
#pragma once

#include "base/json.h"
#include "git/snapshot.h"
#include "memory/kind.h"

/*
 * The whole document of any YAML artifact that has a mapping name. It fails only on what is not
 * UTF-8. Adds to `doubts`, which may be NULL, "LINE: text" for each thing that needs a person.
 */
cJSON *v1_read(const struct kind *kind, GBytes *markdown, GPtrArray *doubts, GError **err);

struct v1_source {
	const struct kind *kind;
	char *path;      /* of the Markdown */
	char *successor; /* of the YAML that it becomes, which may exist already */
};

/* The v1 files that `snapshot` has, at their usual places or where its mapping puts them. */
GPtrArray *v1_find_sources(struct snapshot *snapshot, GError **err);
/* What migrating `snapshot` would write at `path`; NULL if nothing, or if it cannot be read. */
GBytes *v1_predict(struct snapshot *snapshot, const char *path);
