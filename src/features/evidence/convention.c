#include "features/evidence/convention.h"

#include "base/pattern.h"
#include "features/learn/scope.h"
#include "memory/schema.h"

/* What no program can check needs so many sightings. */
#define SUBJECTIVE_SIGHTINGS 10

static GBytes *list_files(struct repo *repo, const cJSON *measure, GError **err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	const cJSON *files = json_member(measure, "files");

	g_strv_builder_addv(builder, (const char **)ARGS("ls-files", "-z", "--deduplicate", "--"));
	if (cJSON_IsString(files))
		g_strv_builder_add(builder, files->valuestring);
	for_each_json(pathspec, files)
		if (cJSON_IsString(pathspec))
			g_strv_builder_add(builder, pathspec->valuestring);
	g_auto(GStrv) args = g_strv_builder_end(builder);
	return git_read(repo, (const char *const *)args, err);
}

struct census {
	size_t seen, conforming;
	const char *example;
};

/* A file that is not there to read, such as a submodule, counts neither way. */
static struct census count(struct repo *repo, struct slice paths, const char *glob,
			   struct pattern *content)
{
	struct census census = { 0 };

	for (const char *path; (path = git_next_field(&paths));) {
		g_autoptr(GBytes) text = NULL;
		if (content && !(worktree_read(repo, path, &text, NULL) && text))
			continue;
		census.seen++;
		if ((glob && !scope_matches(glob, path)) ||
		    (content && !pattern_matches(content, slice_of_bytes(text))))
			continue;
		if (!census.conforming++)
			census.example = path;
	}
	return census;
}

/* Adds the figures to `fields`. `example`, unless NULL, gets a file that conforms, if one does. */
static bool take_census(struct repo *repo, const cJSON *measure, cJSON *fields, char **example,
			GError **err)
{
	const char *glob = json_string(measure, "named"), *regex = json_string(measure, "matching");
	g_autofree char *by_lines = g_strconcat("(*ANYCRLF)(?m)", regex, NULL);
	struct pattern content = { .source = by_lines };

	if (!glob && !regex)
		return error_refuse(err, "the measure has neither 'named' nor 'matching'");
	g_autoptr(GBytes) paths = list_files(repo, measure, err);
	if (!paths || !pattern_compile(&content, err))
		return false;
	struct census census = count(repo, slice_of_bytes(paths), glob, regex ? &content : NULL);
	pattern_clear(&content);
	if (!census.seen)
		return error_refuse(err, "no tracked file is there to measure");

	/* Rounded down, so that rounding never carries a share over the threshold. */
	size_t per_mille = 1000 * census.conforming / census.seen;
	json_add_count(fields, "observed_n", census.seen);
	cJSON_AddNumberToObject(fields, "dominant_share", (double)per_mille / 1000);
	if (example)
		*example = g_strdup(census.example);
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
	if (schema_word_is(card_text(card, "subjective"), "true") && seen < SUBJECTIVE_SIGHTINGS)
		return g_strdup_printf("it was seen %g times, and a subjective convention needs %d",
				       seen, SUBJECTIVE_SIGHTINGS);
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
	if (!take_census(repo, measure, figures, NULL, err))
		return false;
	if (differs(card, figures, "observed_n") || differs(card, figures, "dominant_share")) {
		json_add_copy(fields, "observed_n", json_member(figures, "observed_n"));
		json_add_copy(fields, "dominant_share", json_member(figures, "dominant_share"));
	}
	return true;
}
