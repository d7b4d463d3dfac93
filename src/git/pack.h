/*
 * New objects, named at once and stored together. Git has a command for each type of object;
 * one pack for all of them saves a process for each.
 */
#pragma once

#include "git/object.h"

enum object_type { OBJECT_COMMIT = 1, OBJECT_TREE, OBJECT_BLOB };

/* `like` is any id of the repository, which shows its hash function; NULL gives SHA-1. */
struct object_id object_id_for(enum object_type type, struct slice content,
			       const struct object_id *like);

typedef struct pack Pack;

struct pack *pack_new(struct repo *repo, const struct object_id *like);
void pack_free(struct pack *pack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pack, pack_free)

struct object_id pack_add(struct pack *pack, enum object_type type, struct slice content);
/* Hands git what was added since the last time. */
bool pack_store(struct pack *pack, GError **err);

/* An id as a tree holds it. */
void object_id_add_raw(GString *out, const struct object_id *id);
