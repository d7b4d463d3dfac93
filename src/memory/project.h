/* One version of a project: a snapshot, with the places of its artifacts and their parsed logs. */
#pragma once

#include "memory/entity.h"
#include "memory/layout.h"
#include "memory/log.h"

typedef struct project {
	struct repo *repo;
	struct snapshot *files; /* it may be edited; the logs follow */
	struct layout *layout;
	GPtrArray *paths, *numbered_paths; /* once they have been asked for */
	GHashTable *logs;  /* those that it has lent, by the address of their text */
	GHashTable *cited; /* for memory/spelling.c */
	GPtrArray *entities[ENTITY_KINDS]; /* both for check/rules/entities.c */
	GHashTable *owned[ENTITY_KINDS];
	bool knows_mode, has_entities;
	GHashTable *listings; /* of records, by kind, as they were at the snapshot_age() below */
	unsigned listed_at;
} Project;

/* Shares `files`. */
struct project *project_of(struct snapshot *files, GError **err);
/* A name that names nothing gives a project with no files. */
struct project *project_at(struct repo *repo, const char *commit, GError **err);
/* The same, with the layout of `model`, which spares parsing that commit's docs.yaml. */
struct project *project_at_like(const struct project *model, const char *commit);
struct project *project_of_worktree(struct repo *repo, GError **err);
/* The same project, to be freed once more. */
struct project *project_share(struct project *project);
void project_free(struct project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

/* NULL for a path that is no artifact, and stands for no log of records. */
const struct kind *project_kind(const struct project *project, const char *path);

/* As snapshot_same(); but two logs of records are the same if their files have the same names. */
bool project_same(struct project *a, struct project *b, const char *path, bool *same, GError **err);

/* See entity_mode(). It is read once. */
bool project_has_entities(struct project *project);
/* Whether entities have replaced the flat file of that kind, which then gives stale answers. */
bool project_freezes(struct project *project, const struct kind *kind);

/* Lends those of all artifacts, as layout_list() gave them the first time. */
const GPtrArray *project_paths(struct project *project, GError **err);
/* Those of the numbered logs, with one folder for each kind of records. */
const GPtrArray *project_numbered_paths(struct project *project, GError **err);

/*
 * Lends the log of that kind at `path`; or where this version keeps it, if it is mapped elsewhere.
 * `*log` is NULL if the file is absent or does not parse.
 */
bool project_log(struct project *project, const struct kind *kind, const char *path,
		 const struct log **log, GError **err);
/* The numbers and keys that it has twice, as when two sides were both kept; G_MAXUINT if it is
 * broken. */
bool project_count_faults(struct project *project, const char *path, guint *count, GError **err);
bool commit_count_faults(struct repo *repo, const char *commit, const char *path, guint *count,
			 GError **err);

/* For the key of a cache: what decides, beside a commit, which of its files are logs. */
char *project_describe_settings(struct project *project);
