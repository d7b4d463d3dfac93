/* A project's objectives: folders with two files each, and entities. */
#pragma once

#include "memory/project.h"

/* The paths of each objective.yaml and of each entity. */
GPtrArray *objectives_list(struct project *project, GError **err);
/* What the one at that path is called: its folder's name, or its id. */
char *objective_name(const char *path);
/* The path that stored_log_load() takes for its experiments. */
char *objective_log_path(const char *path);
bool objective_is_closed(const struct log *objective);
/* The entity with that id or title; of several, the newest open one. `*path` is NULL for none. */
bool objective_find_entity(struct project *project, const char *name, char **path, GError **err);
/* The path of the one with that name; for NULL, of the only open one, or else the only one. */
char *objective_choose(struct project *project, const char *name, GError **err);

/* Whether the project shows signs of agentera 3, which renamed the capabilities and a folder. */
bool uses_agentera_3(struct snapshot *files);
/* The name of an objective's folder and register. Refuses one without a letter or digit. */
char *objective_slug(const char *typed, GError **err);
/*
 * Where the objective.yaml with that slug is, or would go: beside the others, or else where the
 * project's version of agentera looks.
 */
char *objective_place(struct project *project, const char *slug, GError **err);
