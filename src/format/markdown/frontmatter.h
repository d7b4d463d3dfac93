/* A Markdown file that may open with a YAML header between two lines of three hyphens. */
#pragma once

#include "format/yaml/edit.h"

typedef struct frontmatter {
	GBytes *plain;
	struct slice text; /* the whole file in its plain form (format/text.h) */
	struct text_form form;
	bool has_header;
	/* Its offsets and lines are the file's. Never NULL; without fields its root is. */
	struct yml_doc *header;
	struct slice body; /* the part of `text` below the header */
} Frontmatter;

/* Refuses a header that is not a YAML mapping. One that never closes is body. NULL is empty. */
struct frontmatter *frontmatter_parse(GBytes *saved, GError **err);
void frontmatter_free(struct frontmatter *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Frontmatter, frontmatter_free)

/* The header of any text with its fences, unparsed; empty if there is none. */
struct slice frontmatter_header_text(struct slice text);

/* A whole new file. */
GBytes *frontmatter_emit(const cJSON *fields, struct slice body);

/*
 * The file as it is to be saved, with each of `fields` set, or removed if it is null, and with a
 * new `body` unless that is NULL.
 */
GBytes *frontmatter_update(const struct frontmatter *file, const cJSON *fields, const char *body,
			   GError **err);

/* The two halves of that, for a caller that makes other edits to a header as well. */
void frontmatter_edit_fields(struct yml_edit *edit, const struct yml_node *mapping,
			     const cJSON *fields);
GBytes *frontmatter_join(const struct frontmatter *file, GBytes *header, const char *body);
