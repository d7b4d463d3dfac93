/*
 * Builds one YAML text from pieces of several. Every alias keeps its meaning: an anchor whose
 * name is taken gets another, and an alias whose anchor was left behind is spelled out.
 */
#pragma once

#include "format/yaml/tree.h"

struct yml_writer {
	GString *out;
	const struct yml_doc *home; /* its anchors have first call on their names */
	GHashTable *reserved;       /* name -> the node of `home` that has it */
	GHashTable *written;        /* names */
	GHashTable *usable;         /* old name and value -> the name written */
	bool tentative;             /* what is written now may be thrown away, as in a conflict */
};

void yml_writer_init(struct yml_writer *writer, const struct yml_doc *home);
void yml_writer_release(struct yml_writer *writer);

/* Copies a range, with the lines that start in it moved right by `shift`. */
void yml_writer_copy(struct yml_writer *writer, const struct yml_doc *doc, size_t start, size_t end,
		     long shift);

/* Whether a dash waits on the last line for its first key. */
bool yml_writer_is_mid_line(const struct yml_writer *writer);
void yml_writer_end_line(struct yml_writer *writer);
/* Goes to `column`, unless a dash already leads there. */
void yml_writer_indent(struct yml_writer *writer, size_t column);
