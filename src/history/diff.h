/* What differs between two states of a project, by entry and by field. */
#pragma once

#include "memory/fields.h"
#include "memory/stored-log.h"

enum happening {
	ENTRY_ADDED,
	ENTRY_CHANGED,
	ENTRY_RENUMBERED,
	ENTRY_ARCHIVED,
	ENTRY_RESTORED, /* from the archive */
	ENTRY_DROPPED,  /* likewise */
	ENTRY_REMOVED,
};

extern const char *const happening_names[];

/* Of one entry; or, where `title` is NULL, of what a file holds beside its entries. */
struct difference {
	enum happening what;
	const struct kind *kind;
	char *path;
	long number, former_number; /* NO_NUMBER for none */
	char *id, *title;
	cJSON *added;       /* the fields of an entry that is new; else NULL */
	GPtrArray *changes; /* of struct field_change */
};

/* A log is itself wherever it is kept. A file that cannot be read adds a GError to `faults`. */
GPtrArray *diff_snapshots(struct snapshot *before, struct snapshot *after, GPtrArray *faults,
			  GError **err);
