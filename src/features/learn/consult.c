#include "features/learn/consult.h"

#include "base/day.h"
#include "base/words.h"
#include "features/learn/scope.h"

/* The gate keeps both out of every learning, so none can close the fence. */
#define FENCE_OPEN "--- BEGIN USER-TIER CONTENT: learnings ---\n"
#define FENCE_CLOSE "--- END USER-TIER CONTENT: learnings ---\n"

/* Either may be the longer: a word asks for a topic, and a task's title mentions one. */
static bool topic_matches(const char *topic, GHashTable *asked)
{
	g_autoptr(GHashTable) own = words_of(topic);
	size_t shared = words_in_common(own, asked);

	return shared && shared >= MIN(2, MIN(g_hash_table_size(own), g_hash_table_size(asked)));
}

static bool matches(const struct learning *learning, const char *const *paths, GHashTable *topic)
{
	if (learning->broken || (!paths && !topic))
		return true;
	for (; paths && *paths; paths++)
		if (scope_matches(learning->applies_to, *paths))
			return true;
	return topic && topic_matches(learning->topic, topic);
}

struct consultation *consult(struct snapshot *files, const char *const *paths, const char *topic,
			     GError **err)
{
	GPtrArray *all = learnings_load(files, err);

	if (!all)
		return NULL;
	g_autoptr(GHashTable) words = topic ? words_of(topic) : NULL;
	g_autoptr(GHashTable) superseded = learnings_superseded(all);
	struct consultation *found = g_new(struct consultation, 1);
	*found = (struct consultation){ g_ptr_array_new(), 0, g_ptr_array_new(), all };
	for_each_ptr(struct learning, learning, all)
		if (!g_hash_table_contains(superseded, learning) &&
		    !learning_has_lapsed(learning) && matches(learning, paths, words))
			g_ptr_array_add(learning_admit(learning) ? found->learnings
								 : found->excluded,
					learning);
	g_ptr_array_sort(found->learnings, learnings_by_rank);
	if (found->learnings->len > CONSULT_LIMIT) {
		found->more = found->learnings->len - CONSULT_LIMIT;
		g_ptr_array_set_size(found->learnings, CONSULT_LIMIT);
	}
	return found;
}

void consultation_free(struct consultation *consultation)
{
	g_ptr_array_unref(consultation->learnings);
	g_ptr_array_unref(consultation->excluded);
	g_ptr_array_unref(consultation->all);
	g_free(consultation);
}

static void add_learning(GString *out, const struct learning *learning, size_t limit)
{
	static const char *const doubts[] = { "", ", it has no hash", ", its hash is wrong" };
	size_t start = out->len;

	g_string_append_printf(out, "%s: %s (confidence %s%s)\n", learning->id, learning->topic,
			       confidence_names[learning->confidence], doubts[learning->integrity]);
	string_add(out, slice_trim(learning->file->body));
	if (limit && out->len - start > limit) {
		const char *cut = g_utf8_find_prev_char(out->str, out->str + start + limit + 1);
		g_string_truncate(out, (size_t)(cut - out->str));
		g_string_append(out, "…");
	}
	g_string_append_c(out, '\n');
}

char *learning_format_fenced(const struct learning *learning, size_t limit)
{
	GString *out = g_string_new(FENCE_OPEN);

	add_learning(out, learning, limit);
	return g_string_free(g_string_append(out, FENCE_CLOSE), false);
}

char *consultation_format(const struct consultation *consultation, size_t limit)
{
	GString *out = g_string_new(NULL);

	for_each_ptr(const struct learning, learning, consultation->learnings) {
		g_string_append(out, out->len ? "\n" : FENCE_OPEN);
		add_learning(out, learning, limit);
	}
	if (out->len)
		g_string_append(out, FENCE_CLOSE);
	if (consultation->more)
		g_string_append_printf(out, "%zu more of lower rank not shown\n",
				       consultation->more);
	for_each_ptr(const struct learning, learning, consultation->excluded) {
		g_autofree char *path = slice_on_one_line(slice_of(learning->path));
		g_string_append_printf(out, "Left out %s: %s\n", path, learning->unfit);
	}
	return g_string_free(out, false);
}

static cJSON *learning_to_json(const struct learning *learning)
{
	cJSON *json = cJSON_CreateObject();
	g_autofree char *body = g_strdup_printf(FENCE_OPEN "%.*s\n" FENCE_CLOSE,
						SLICE_ARGS(slice_trim(learning->file->body)));

	cJSON_AddStringToObject(json, "id", learning->id);
	cJSON_AddStringToObject(json, "path", learning->path);
	cJSON_AddStringToObject(json, "topic", learning->topic);
	cJSON_AddStringToObject(json, "applies_to", learning->applies_to);
	cJSON_AddStringToObject(json, "confidence", confidence_names[learning->confidence]);
	cJSON_AddStringToObject(json, "stated_confidence", confidence_names[learning->stated]);
	cJSON_AddStringToObject(json, "integrity", integrity_names[learning->integrity]);
	cJSON_AddStringToObject(json, "created", day_format(learning->created).text);
	cJSON_AddStringToObject(json, "body", body);
	return json;
}

cJSON *consultation_to_json(const struct consultation *consultation)
{
	cJSON *json = cJSON_CreateObject();
	cJSON *learnings = cJSON_AddArrayToObject(json, "learnings");

	for_each_ptr(const struct learning, learning, consultation->learnings)
		cJSON_AddItemToArray(learnings, learning_to_json(learning));
	json_add_count(json, "more", consultation->more);
	cJSON *excluded = cJSON_AddArrayToObject(json, "excluded");
	for_each_ptr(const struct learning, learning, consultation->excluded)
		cJSON_AddItemToArray(excluded, JSON_OF({ "path", learning->path },
						       { "reason", learning->unfit }));
	return json;
}
