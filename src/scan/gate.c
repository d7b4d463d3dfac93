#include "scan/gate.h"

static bool admit(const cJSON *value, const char *name, enum scan_class classes, GError **err)
{
	const char *text = cJSON_GetStringValue(value);
	struct scan_hit hit;

	if (text && !g_utf8_validate(text, -1, NULL))
		return error_refuse(err, "'%s' is not valid UTF-8", name);
	if (text && scan_first(slice_of(text), classes, &hit))
		return error_refuse(err, "'%s' holds %s, at character %ld [%s]", name, hit.what,
				    g_utf8_strlen(text, (gssize)hit.start) + 1, hit.category);
	for_each_json(member, value)
		if (!admit(member, name, classes, err))
			return false;
	return true;
}

bool gate_admit(const cJSON *fields, enum scan_class classes, GError **err)
{
	for_each_json(field, fields) {
		bool fit_to_print = !scan_first(slice_of(field->string), classes, NULL);
		if (!admit(field, fit_to_print ? field->string : "a field", classes, err))
			return false;
	}
	return true;
}

static void flag(const char *path, struct position where, const struct scan_hit *hit,
		 struct slice text, const struct rule *rules, GPtrArray *findings)
{
	enum gate_rule rule = hit->class == SCAN_SECRETS   ? GATE_SECRET
			      : hit->class == SCAN_PRIVATE ? GATE_PRIVATE
							   : GATE_INJECTION;
	struct finding *finding = findings_add(findings, &rules[rule], path, where, "holds %s (%s)",
					       hit->what, hit->category);

	/* An old hit must not excuse a new one of its kind. */
	finding->topic = slice_hash(slice_cut(text, hit->start, hit->end));
}

static const struct yml_node *find_hidden(const struct yml_node *node, enum scan_class classes,
					  struct scan_hit *hit)
{
	const struct yml_node *found = NULL;

	if (yml_string(node) && scan_first(slice_of(node->value), classes, hit))
		return node;
	for (size_t i = 0; !found && i < yml_count(node); i++)
		found = find_hidden(yml_at(node, i), classes, hit);
	return found;
}

void gate_check(const char *path, struct slice text, const struct yml_node *root,
		enum scan_class classes, const struct rule *rules, GPtrArray *findings)
{
	g_autoptr(GArray) hits = scan_all(text, classes);
	struct text_cursor cursor = { .text = text };
	struct scan_hit hidden;

	for (guint i = 0; i < hits->len; i++) {
		const struct scan_hit *hit = &g_array_index(hits, struct scan_hit, i);
		flag(path, text_position(&cursor, hit->start), hit, text, rules, findings);
		classes &= ~hit->class;
	}
	const struct yml_node *node = find_hidden(root, classes, &hidden);
	if (node)
		flag(path, text_position(&cursor, node->start), &hidden, slice_of(node->value),
		     rules, findings);
}
