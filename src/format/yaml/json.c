/* A cJSON tree, turned into the tree of format/yaml/tree.h. */
#include "format/yaml/build.h"

static void add_scalar(struct yml_builder *tree, const char *value, enum yml_style style)
{
	struct yml_node *node = yml_build_node(tree);

	node->style = style;
	yml_build_scalar(tree, node, slice_of(value));
	g_ptr_array_add(tree->pending, node);
}

static void add_value(struct yml_builder *tree, const cJSON *json);

static void add_collection(struct yml_builder *tree, const cJSON *json)
{
	struct yml_node *node = yml_build_node(tree);
	guint first = tree->pending->len;
	const cJSON *member;

	node->kind = cJSON_IsObject(json) ? YML_MAPPING : YML_SEQUENCE;
	node->style = YML_FLOW;
	cJSON_ArrayForEach(member, json) {
		if (node->kind == YML_MAPPING)
			add_scalar(tree, member->string, YML_QUOTED);
		add_value(tree, member);
	}
	yml_build_collection(tree, node, first);
	g_ptr_array_add(tree->pending, node);
}

static void add_value(struct yml_builder *tree, const cJSON *json)
{
	if (cJSON_IsString(json)) {
		add_scalar(tree, json->valuestring, YML_QUOTED);
	} else if (cJSON_IsObject(json) || cJSON_IsArray(json)) {
		add_collection(tree, json);
	} else {
		g_autofree char *literal = cJSON_PrintUnformatted(json);
		add_scalar(tree, literal, YML_PLAIN);
	}
}

struct yml_doc *yml_of_json(const cJSON *root)
{
	g_auto(YmlBuilder) tree;

	yml_builder_init(&tree, NULL, NULL);
	add_value(&tree, root);
	tree.doc->root = tree.pending->pdata[0];
	return g_steal_pointer(&tree.doc);
}
