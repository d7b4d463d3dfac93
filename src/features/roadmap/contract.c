#include "features/roadmap/contract.h"

#include "base/pattern.h"
#include "features/roadmap/progress.h"
#include "format/markdown/frontmatter.h"
#include "memory/schema.h"

const struct need_kind need_kinds[NEEDS] = {
	{ "commit_steps", "Commit steps" },
	{ "delivery_steps", "Delivery steps" },
	{ "artifact_steps", "Artifacts to write" },
	{ "open_questions", "Open questions" },
};

#define ARTIFACT "(?:skill|rule|command|guideline)s?"

/* They see a step on one line, with single spaces. */
static struct pattern signs[NEEDS] = {
	[NEED_COMMIT] = { .source = "(?i)\\bcommit\\**:|\\bgit commit\\b|\\bcommit phase\\b" },
	[NEED_DELIVERY] = { .source =
				    "(?i)\\b(?:branch|push|in a worktree|"
				    "(?:open|create) (?:an? |the |one )?(?:PR|pull request))\\b" },
	[NEED_ARTIFACT] = { .source = "(?i)\\b(?:add|create|write|rewrite)\\b"
				      "(?:(?![.;] ).){0,120}?\\b" ARTIFACT "\\b|"
				      "\\b(?:skills|rules|commands|guidelines)/[\\w<{*]" },
	/* A question mark in a span of code, or inside an address, asks nothing. */
	[NEED_ANSWER] = { .source = "(?i)`[^`]*+`(*SKIP)(*FAIL)|\\?(?![\\w=&])|"
				    "\\b(?:decide (?:whether|if|between)|choose between|TBD|"
				    "to be decided|open question|undecided|unresolved|"
				    "(?:improve|optimi[sz]e|fix|clean up) (?:this|it)|add caching|"
				    "make it (?:better|cleaner)|use best practices|"
				    "handle errors properly|refactor \\S+$)(?!\\w)" },
};

/* Its line, and the lines that are indented under it or run on from it. */
static struct slice own_text(struct slice text)
{
	struct slice rest = text, line;
	bool after_gap = false;

	slice_next_line(&rest, &line);
	while (slice_next_line(&rest, &line)) {
		if (!g_ascii_isspace(line.ptr[0]) && (after_gap || strchr("#-*+>|", line.ptr[0])))
			return slice_cut(text, 0, (size_t)(line.ptr - text.ptr));
		after_gap = !slice_trim(line).len;
	}
	return text;
}

/* Returns whether any open step has that need. */
static bool add_steps(cJSON *contract, const struct roadmap *roadmap, enum need need)
{
	cJSON *list = cJSON_AddArrayToObject(contract, need_kinds[need].key);

	for_each_ptr(const struct step, step, roadmap->open_steps) {
		struct slice text = slice_trim(own_text(step->text));
		g_autofree char *words = slice_on_one_line(text);
		if (!pattern_matches(&signs[need], slice_of(words)))
			continue;
		cJSON *item = cJSON_CreateObject();
		cJSON_AddNumberToObject(item, "line", step->line);
		json_add_slice(item, "text", text);
		cJSON_AddItemToArray(list, item);
	}
	return list->child;
}

static const char *mode_of(const struct roadmap *roadmap, GError **err)
{
	g_autoptr(Frontmatter) file = frontmatter_parse(roadmap->plain, err);

	if (!file) {
		error_in_file(err, roadmap->path);
		return NULL;
	}
	const char *mode = yml_string(yml_find(file->header->root, "execution.mode"));
	if (!mode || schema_word_is(mode, "interactive"))
		return "interactive";
	if (schema_word_is(mode, "autonomous"))
		return "autonomous";
	if (schema_word_is(mode, "phase_checkpoints"))
		return "phase-checkpoints";
	error_refuse(err, "%s: '%s' is not an execution mode", roadmap->path, mode);
	error_hint(err, "use autonomous, phase-checkpoints or interactive");
	return NULL;
}

static char *branch_for(const char *path)
{
	g_autofree char *stem = roadmap_stem(path);
	GString *branch = g_string_new("feat/");

	for (const char *at = stem; *at; at++)
		if (g_ascii_isalnum(*at) || *at == '_' || *at & 0x80)
			g_string_append_c(branch, g_ascii_tolower(*at));
		else if (!strchr("/-", branch->str[branch->len - 1]))
			g_string_append_c(branch, '-');
	return g_string_free(branch, FALSE);
}

cJSON *contract_derive(const struct roadmap *roadmap, GError **err)
{
	const char *mode = mode_of(roadmap, err);
	g_autofree char *branch = branch_for(roadmap->path);
	g_autoptr(GPtrArray) grants = g_ptr_array_new_with_free_func(g_free);
	bool has[NEEDS];

	if (!mode)
		return NULL;
	bool applies = strcmp(mode, "interactive") != 0;
	cJSON *contract = roadmap_to_json(roadmap);
	cJSON_AddStringToObject(contract, "mode", mode);
	cJSON_AddBoolToObject(contract, "contract", applies);
	cJSON_AddStringToObject(contract, "branch", branch);
	for (enum need need = 0; need < NEEDS; need++)
		has[need] = add_steps(contract, roadmap, need);
	if (applies && (has[NEED_COMMIT] || has[NEED_DELIVERY])) {
		strings_add(grants, "create the branch %s", branch);
		strings_add(grants, "commit on that branch");
		strings_add(grants, "push that branch");
		strings_add(grants, "open one pull request");
	}
	if (applies && has[NEED_ARTIFACT])
		strings_add(grants, "draft the listed artifacts as one batch");
	json_add_strings(contract, "grants", grants);
	return contract;
}
