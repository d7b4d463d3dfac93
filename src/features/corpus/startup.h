/*
 * The start-up benchmark: how often an agent that has asked a command for the project's state
 * goes on to read the files as well. It keeps counts, and never a path, an id or a text.
 */
#pragma once

#include "features/corpus/store.h"

#define STARTUP_HISTORY "runs.jsonl"
#define STARTUP_JSON "latest-report.json"
#define STARTUP_MARKDOWN "latest-report.md"

struct benchmark {
	const GPtrArray *stores;
	char *const *roots; /* absolute; NULL to measure all projects */
	const char *folder; /* of the three files above */
	const char *salt;   /* for pseudonyms of sessions; NULL to name none */
	gint64 since;       /* 0 to go on from the last run's watermark */
	bool dry_run;       /* keep nothing */
};

char *startup_default_folder(void);

/* Returns the report. If it fails, the kept files are as they were. */
cJSON *startup_run(const struct benchmark *benchmark, GError **err);

char *startup_to_markdown(const cJSON *report);
