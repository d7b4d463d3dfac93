/* TODO.md, counted. */
#pragma once

#include "memory/log.h"

/* "None" or "Nothing yet", which marks a section as empty. */
bool todo_is_placeholder(const struct md_block *block);
/* Resolved if it is ticked or struck out, wherever it stands; TODO_UNKNOWN for mere prose. */
enum todo_section todo_state(const struct entry *item);

/* Adds each item to `counts`. Returns the first open one of the highest severity, or NULL. */
const struct entry *todo_count(const struct log *todo, size_t counts[TODO_SECTIONS]);
