/* Where a project keeps its artifacts: the defaults, with the mapping of docs.yaml over them. */
#pragma once

#include "git/snapshot.h"
#include "memory/kind.h"

typedef struct layout {
	char *paths[KIND_COUNT]; /* NULL where a project can have many */
} Layout;

/* A mapping that does not parse maps nothing; `check` is what reports it. */
struct layout *layout_load(struct snapshot *snapshot, GError **err);
struct layout *layout_copy(const struct layout *layout);
void layout_free(struct layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/* Of an artifact that has one path. Refuses one that is mapped outside the work tree. */
const char *layout_path(const struct layout *layout, enum kind_id id, GError **err);

/* NULL for a file that is no artifact. A NULL `layout` stands for the defaults. */
const struct kind *layout_classify(const struct layout *layout, const char *path);

/* An artifact, or any other file in the memory folder. */
bool layout_is_memory(const struct layout *layout, const char *path);

/* The path of every artifact that `snapshot` has or could have at a fixed place. */
GPtrArray *layout_list(const struct layout *layout, struct snapshot *snapshot, GError **err);
/* Those of one kind. */
GPtrArray *layout_list_kind(const struct layout *layout, enum kind_id id, struct snapshot *snapshot,
			    GError **err);
