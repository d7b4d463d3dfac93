/* Properties of the merge, on logs that are edited at random and saved in different styles. */
#include "format/yaml/emit.h"
#include "memory/mention.h"
#include "merge/merge.h"

#define ROUNDS 300
#define SEED 20260504

struct style {
	size_t dash_indent;
	bool comments, crlf;
};

/* A log's entries, each of which has a name of its own and may cite another's. */
static cJSON *entry_new(long number, const char *name, const cJSON *cited)
{
	cJSON *entry = cJSON_CreateObject();
	g_autofree char *choice = g_strdup_printf("%s wins", name);
	g_autofree char *context =
		cited ? g_strdup_printf("After Decision %d (%s): naïve\nand two lines",
					cJSON_GetObjectItem(cited, "number")->valueint,
					json_string(cited, "name"))
		      : g_strdup("None");

	cJSON_AddNumberToObject(entry, "number", (double)number);
	cJSON_AddStringToObject(entry, "name", name);
	cJSON_AddStringToObject(entry, "choice", choice);
	cJSON_AddStringToObject(entry, "context", context);
	cJSON_AddStringToObject(entry, "ours", "as it was");
	cJSON_AddStringToObject(entry, "theirs", "as it was");
	return entry;
}

static void grow(cJSON *entries, const char *prefix, int count, GRand *random)
{
	for (int i = 0; i < count; i++) {
		int size = cJSON_GetArraySize(entries);
		g_autofree char *name = g_strdup_printf("%s%d", prefix, i);
		const cJSON *cited =
			size ? cJSON_GetArrayItem(entries, g_rand_int_range(random, 0, size))
			     : NULL;
		cJSON_AddItemToArray(entries, entry_new(size + 1, name, cited));
	}
}

/* Each side edits only the field that bears its name, so that no merge has a true conflict. */
static cJSON *side_of(const cJSON *base, const char *name, GRand *random)
{
	cJSON *entries = cJSON_Duplicate(base, true), *entry;

	cJSON_ArrayForEach(entry, entries)
		if (!g_rand_int_range(random, 0, 3))
			cJSON_ReplaceItemInObject(entry, name, cJSON_CreateString("edited: yes"));
	grow(entries, name, g_rand_int_range(random, 0, 5), random);
	return entries;
}

static GBytes *save(const cJSON *entries, GRand *random)
{
	struct style style = { 2 * (size_t)g_rand_int_range(random, 0, 3), g_rand_boolean(random),
			       g_rand_boolean(random) };
	g_autoptr(GString) text = g_string_new(entries->child ? "decisions:\n" : "decisions: []\n");
	const cJSON *entry;

	cJSON_ArrayForEach(entry, entries) {
		g_autoptr(cJSON) one = cJSON_CreateArray();
		cJSON_AddItemToArray(one, cJSON_Duplicate(entry, true));
		if (style.comments)
			g_string_append_printf(text, "\n# on %s\n", json_string(entry, "name"));
		yml_emit_members(text, one,
				 (struct yml_place){ style.dash_indent, style.dash_indent });
	}
	return text_restore(
		slice_of_string(text),
		(struct text_form){ .crlf = style.crlf, .unterminated = g_rand_boolean(random) });
}

static struct merge_result *merge(GBytes *base, GBytes *ours, GBytes *theirs)
{
	struct merge_request request = { &kinds[KIND_DECISIONS],
					 { base, ours, theirs },
					 .context = MERGE_ALONE };
	struct merge_result *result = merge_file(&request, NULL);

	g_assert_no_error(result->unreadable);
	g_assert_cmpuint(result->conflicts, ==, 0);
	return result;
}

static void assert_merges_to(GBytes *base, GBytes *ours, GBytes *theirs, GBytes *expected)
{
	g_autoptr(MergeResult) result = merge(base, ours, theirs);

	g_assert_true(g_bytes_equal(result->text, expected));
}

static const char *field(const struct entry *entry, const char *key)
{
	return yml_string(yml_get(entry->node, key));
}

static const struct entry *only_entry_named(const struct log *log, const char *name)
{
	const struct entry *found = NULL;

	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (!strcmp(field(entry, "name"), name)) {
			g_assert_null(found);
			found = entry;
		}
	g_assert_nonnull(found);
	return found;
}

static void assert_holds(const struct log *log, const cJSON *entries, const char *side,
			 bool keeps_numbers)
{
	const cJSON *expected;

	cJSON_ArrayForEach(expected, entries) {
		const struct entry *entry = only_entry_named(log, json_string(expected, "name"));
		g_assert_cmpstr(field(entry, side), ==, json_string(expected, side));
		if (keeps_numbers)
			g_assert_cmpint(entry->number, ==,
					cJSON_GetObjectItem(expected, "number")->valueint);
	}
}

static void assert_sound(GBytes *text, const cJSON *ours, const cJSON *theirs, int base_count)
{
	g_autoptr(Log) log = log_parse(&kinds[KIND_DECISIONS], text, NULL);

	g_assert_nonnull(log);
	g_assert_cmpint((int)log->count, ==,
			cJSON_GetArraySize(ours) + cJSON_GetArraySize(theirs) - base_count);
	assert_holds(log, ours, "ours", true);
	assert_holds(log, theirs, "theirs", false);
	for (size_t i = 0; i < log->count; i++) {
		const char *context = field(&log->entries[i], "context");
		struct mention_scan scan = { .text = slice_of(context) };
		const struct mention *mention = mention_next(&scan);
		g_assert_cmpint(log->entries[i].number, ==, (long)i + 1);
		if (!mention)
			continue;
		g_autofree char *meant =
			g_strdup_printf("(%s)", field(log_find(log, mention->first), "name"));
		g_assert_nonnull(strstr(context, meant));
	}
}

static void test_properties(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);

	for (int round = 0; round < ROUNDS; round++) {
		g_autoptr(cJSON) common = cJSON_CreateArray();
		grow(common, "base", g_rand_int_range(random, 0, 8), random);
		g_autoptr(cJSON) ours = side_of(common, "ours", random);
		g_autoptr(cJSON) theirs = side_of(common, "theirs", random);
		g_autoptr(GBytes) base = save(common, random);
		g_autoptr(GBytes) our_text = save(ours, random);
		g_autoptr(GBytes) their_text = save(theirs, random);

		assert_merges_to(base, our_text, our_text, our_text);
		assert_merges_to(base, our_text, base, our_text);
		assert_merges_to(base, base, their_text, their_text);

		g_autoptr(MergeResult) once = merge(base, our_text, their_text);
		assert_sound(once->text, ours, theirs, cJSON_GetArraySize(common));
		/* As after a squash: the base does not know that we have their entries. */
		g_autoptr(MergeResult) twice = merge(base, once->text, their_text);
		assert_sound(twice->text, ours, theirs, cJSON_GetArraySize(common));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/merge/properties", test_properties);
	return g_test_run();
}
