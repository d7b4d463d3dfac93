/* What yml_reparse() promises, for the unit tests and the fuzzer alike. */
#pragma once

#include "format/yaml/tree.h"

static void assert_same_node(const struct yml_node *a, const struct yml_node *b)
{
	g_assert(a->kind == b->kind && a->style == b->style && a->count == b->count);
	g_assert(a->start == b->start && a->end == b->end && a->index == b->index);
	g_assert(a->hash == b->hash && a->weight == b->weight && a->height == b->height);
	g_assert(a->kind != YML_SCALAR || !strcmp(a->value, b->value));
	for (size_t i = 0; !a->alias_of && i < yml_count(a); i++) {
		if (a->kind == YML_MAPPING)
			assert_same_node(yml_key_at(a, i), yml_key_at(b, i));
		g_assert(yml_at(b, i)->parent == b && yml_at(b, i)->doc == b->doc);
		assert_same_node(yml_at(a, i), yml_at(b, i));
	}
}

static void assert_reparses_alike(GBytes *other_text, GBytes *text)
{
	g_autoptr(YmlDoc) other = yml_parse(other_text, NULL);
	g_autoptr(YmlDoc) whole = yml_parse(text, NULL);
	g_autoptr(YmlDoc) quick = yml_reparse(other, text, NULL);

	g_assert(!whole == !quick);
	if (!whole)
		return;
	g_assert(!whole->root == !quick->root && whole->links->len == quick->links->len);
	g_assert(whole->repeated_keys->len == quick->repeated_keys->len);
	if (whole->root)
		assert_same_node(whole->root, quick->root);
}
