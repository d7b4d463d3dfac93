/* Makes the tree of format/yaml/tree.h, from the leaves up. */
#pragma once

#include "format/yaml/tree.h"

typedef struct yml_builder {
	struct yml_doc *doc; /* steal it when it is done */
	GPtrArray *pending;  /* finished nodes whose collection is still open */
	char *block;
	size_t block_left;
} YmlBuilder;

/* Starts a doc that has the text and no nodes. Release the builder even if it fails. */
bool yml_builder_init(struct yml_builder *builder, GBytes *saved, GError **err);
void yml_builder_release(struct yml_builder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(YmlBuilder, yml_builder_release)

/* Give it its style and its start, finish it with one of the two below, and make it pending. */
struct yml_node *yml_build_node(struct yml_builder *builder);
void yml_build_scalar(struct yml_builder *builder, struct yml_node *node, struct slice value);
/* Its kind is set. Its children are the pending nodes from `first` on. */
void yml_build_collection(struct yml_builder *builder, struct yml_node *node, guint first);
