#include "features/evidence/convention.h"

#include "base/pattern.h"
#include "features/learn/scope.h"
#include "memory/schema.h"

/* What no program can check needs so many cases. */
#define SUBJECTIVE_CASES 10

static GPtrArray *list_files(struct repo *repo, const cJSON *files, GError **err)
{
	g_autoptr(GPtrArray) pathspecs = g_ptr_array_new();

	if (cJSON_IsString(files))
		g_ptr_array_add(pathspecs, files->valuestring);
	for_each_json(pathspec, files)
		if (cJSON_IsString(pathspec))
			g_ptr_array_add(pathspecs, pathspec->valuestring);
	return worktree_find_tracked(repo, pathspecs, err);
}

/* Adds the figures to `fields`. `*example` gets the first file that conforms, if one does. */
static bool take_census(struct repo *repo, const cJSON *measure, cJSON *fields, char **example,
			GError **err)
{
	const char *glob = json_string(measure, "named"), *regex = json_string(measure, "matching");
	g_autofree char *by_lines = g_strconcat("(*ANYCRLF)(?m)", regex, NULL);
	struct pattern content = { .source = by_lines };
	size_t seen = 0, conforming = 0;

	if (!glob && !regex)
		return error_refuse(err, "the measure has neither 'named' nor 'matching'");
	g_autoptr(GPtrArray) paths = list_files(repo, json_member(measure, "files"), err);
	if (!paths || !pattern_compile(&content, err))
		return false;
	for_each_ptr(const char, path, paths) {
		g_autoptr(GBytes) text = NULL;
		/* A file that is not there to read, such as a submodule, counts neither way. */
		if (regex && !(worktree_read(repo, path, &text, NULL) && text))
			continue;
		bool conforms = (!glob || scope_matches(glob, path)) &&
				pattern_matches(&content, slice_of_bytes(text));
		seen++;
		if (conforms && !conforming++)
			*example = g_strdup(path);
	}
	pattern_clear(&content);
	if (!seen)
		return error_refuse(err, "no tracked file is there to measure");

	/* Rounded down, so that rounding never carries a share over the threshold. */
	size_t per_mille = 1000 * conforming / seen;
	json_add_count(fields, "observed_n", seen);
	cJSON_AddNumberToObject(fields, "dominant_share", (double)per_mille / 1000);
	return true;
}

bool convention_draw(struct snapshot *files, const cJSON *item, cJSON *fields, GString *body,
		     GError **err)
{
	const cJSON *measure = json_member(item, "measure");
	g_autofree char *example = NULL;

	cJSON_AddStringToObject(fields, "trust", "medium");
	if (measure && !take_census(snapshot_repo(files), measure, fields, &example, err))
		return false;
	/* What was measured outranks what the item claims. */
	for (const char *const *key = ARGS("observed_n", "dominant_share", "domain", "subjective",
					   "measure", "confirm_against");
	     *key; key++)
		if (!json_member(fields, *key))
			json_add_copy(fields, *key, json_member(item, *key));
	if (measure && !json_member(fields, "confirm_against"))
		cJSON_AddStringToObject(fields, "confirm_against", example ? example : ".");
	g_string_append_printf(body, "%s\n", json_string(item, "body"));
	return true;
}

double convention_share(const struct card *card)
{
	double share = card_number(card, "dominant_share");

	return share > 1 ? share / 100 : share;
}

const char *convention_domain(const struct card *card)
{
	const char *domain = card_text(card, "domain");

	return domain ? domain : "general";
}

char *convention_shortfall(const struct card *card, const struct evidence_limits *limits)
{
	double share = convention_share(card), seen = card_number(card, "observed_n");

	if (share < (double)limits->consensus / 100)
		return g_strdup_printf("%g%% of the code follows it, and a convention needs %zu%%",
				       100 * share, limits->consensus);
	if (schema_word_is(card_text(card, "subjective"), "true") && seen < SUBJECTIVE_CASES)
		return g_strdup_printf("it was seen %g times, and a subjective convention needs %d",
				       seen, SUBJECTIVE_CASES);
	return NULL;
}

static bool differs(const struct card *card, const cJSON *fields, const char *key)
{
	return card_number(card, key) != json_member(fields, key)->valuedouble;
}

bool convention_recount(struct repo *repo, const struct card *card, cJSON *fields, GError **err)
{
	const struct yml_node *recipe = yml_get(card->fields, "measure");

	if (!recipe)
		return true;
	g_autoptr(cJSON) measure = yml_to_json(recipe);
	g_autoptr(cJSON) figures = cJSON_CreateObject();
	g_autofree char *example = NULL;
	if (!take_census(repo, measure, figures, &example, err))
		return false;
	if (differs(card, figures, "observed_n") || differs(card, figures, "dominant_share"))
		json_put_all(fields, figures);
	return true;
}
