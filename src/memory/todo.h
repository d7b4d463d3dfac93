/* TODO.md, counted. */
#pragma once

#include "memory/log.h"

/* "None" or "No open critical items.", which marks a section as empty. */
bool todo_is_placeholder(const struct md_block *block);
/* As todo_section_of(), but a project's own "Done" counts as Resolved. Compaction leaves that. */
enum todo_section todo_place_of(const struct md_block *block);
/* Whether most items are bare bullets, with no "Normal" above any. Elsewhere those are notes. */
bool todo_is_plain(const struct md_doc *doc);
/* Whether it has the id of an entity. */
bool todo_is_entity_row(const struct item *item);
/* Whether the newest resolved item stands last, as it does among the rows of entities. */
bool todo_resolves_downwards(const struct log *todo);
/* Resolved if it is ticked or struck out, wherever it stands; TODO_UNKNOWN for mere prose. */
enum todo_section todo_state(const struct entry *item);

/* Adds each item to `counts`. Returns the first open one of the highest severity, or NULL. */
const struct entry *todo_count(const struct log *todo, size_t counts[TODO_SECTIONS]);
