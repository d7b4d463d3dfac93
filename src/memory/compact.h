/* Compaction: 10 full entries, 40 archive lines, and the rest left to history. */
#pragma once

#include "base/json.h"
#include "memory/log.h"

struct limits {
	size_t full, archived;
};

#define DEFAULT_LIMITS ((struct limits){ 10, 40 })

enum fate { FATE_STAYS, FATE_ARCHIVED, FATE_DROPPED };

/* Whether what `fate` would take from the entry can be read back from history. */
typedef bool held_fn(const struct entry *entry, enum fate fate, void *data);

struct compaction {
	struct limits limits;
	held_fn *held; /* NULL if everything can */
	void *data;
};

/* Whether history holds what `fate` would take from the entry. */
bool compaction_may(const struct compaction *how, const struct entry *entry, enum fate fate);

/* The fate of each entry, by index. */
enum fate *compact_plan(const struct log *log, const struct compaction *how);
bool compact_is_due(const struct log *log, const struct compaction *how);
/* The file as it is to be saved. Only the entries that move differ. */
GBytes *compact_apply(const struct log *log, const enum fate *fates, GError **err);

/* The archive item that a full YAML entry becomes. */
cJSON *compact_archive_item(const struct entry *entry);

/*
 * Which way a log's archive runs. One that is too short to tell is newest first, unless its items
 * keep a `number`, which agentera wants to ascend.
 */
bool archive_is_newest_first(const struct log *log);
