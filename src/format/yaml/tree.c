#include "format/yaml/tree.h"

bool yml_is_null(const struct yml_node *node)
{
	static const char *const spellings[] = { "", "~", "null", "Null", "NULL", NULL };

	return !node || (node->kind == YML_SCALAR && node->style == YML_PLAIN && node->count <= 4 &&
			 g_strv_contains(spellings, node->value));
}

bool yml_equal(const struct yml_node *a, const struct yml_node *b)
{
	return a && b ? a->hash == b->hash : a == b;
}

size_t yml_count(const struct yml_node *node)
{
	return node && node->kind != YML_SCALAR ? node->count : 0;
}

const struct yml_node *yml_at(const struct yml_node *node, size_t index)
{
	if (index >= yml_count(node))
		return NULL;
	return node->children[node->kind == YML_MAPPING ? 2 * index + 1 : index];
}

const struct yml_node *yml_key_at(const struct yml_node *mapping, size_t index)
{
	return yml_is(mapping, YML_MAPPING) && index < mapping->count ? mapping->children[2 * index]
								      : NULL;
}

static const struct yml_node *lookup(const struct yml_node *mapping, struct slice name)
{
	const struct yml_node *inherited = NULL, *found = NULL;

	for (size_t i = yml_is(mapping, YML_MAPPING) ? mapping->count : 0; i--;) {
		const struct yml_node *key = yml_key_at(mapping, i);
		if (key->kind != YML_SCALAR)
			continue;
		if (slice_equal((struct slice){ key->value, key->count }, name))
			return yml_at(mapping, i);
		if (key->count == 2 && !strcmp(key->value, "<<"))
			inherited = yml_at(mapping, i);
	}
	if (!yml_is(inherited, YML_SEQUENCE))
		return inherited ? lookup(inherited, name) : NULL;
	for (size_t i = 0; !found && i < inherited->count; i++)
		found = lookup(yml_at(inherited, i), name);
	return found;
}

const struct yml_node *yml_get(const struct yml_node *mapping, const char *key)
{
	return key ? lookup(mapping, slice_of(key)) : NULL;
}

const struct yml_node *yml_find(const struct yml_node *mapping, const char *path)
{
	for (const char *dot; path && (dot = strchr(path, '.')); path = dot + 1)
		mapping = lookup(mapping, (struct slice){ path, (size_t)(dot - path) });
	return yml_get(mapping, path);
}

const char *yml_string(const struct yml_node *node)
{
	return yml_is(node, YML_SCALAR) && !yml_is_null(node) ? node->value : NULL;
}

long yml_number(const struct yml_node *node)
{
	const char *digits = yml_string(node);
	guint64 number;

	/* GLib words its error even where none is asked for, and most values are no numbers. */
	return digits && !digits[strspn(digits, "0123456789")] &&
			       g_ascii_string_to_unsigned(digits, 10, 0, G_MAXINT32, &number, NULL)
		       ? (long)number
		       : -1;
}
