#include "features/roadmap/contract.h"

#include "base/pattern.h"
#include "base/terminal.h"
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

static void scan_step(struct contract *contract, struct step step)
{
	step.text = slice_trim(own_text(step.text));
	g_autofree char *words = terminal_line(step.text, G_MAXSIZE);

	for (enum need need = 0; need < NEEDS; need++)
		if (pattern_matches(&signs[need], slice_of(words)))
			g_array_append_val(contract->steps[need], step);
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

static void add_grants(struct contract *contract)
{
	GPtrArray *grants = contract->grants;

	if (contract->steps[NEED_COMMIT]->len || contract->steps[NEED_DELIVERY]->len) {
		strings_add(grants, "create the branch %s", contract->branch);
		strings_add(grants, "commit on that branch");
		strings_add(grants, "push that branch");
		strings_add(grants, "open one pull request");
	}
	if (contract->steps[NEED_ARTIFACT]->len)
		strings_add(grants, "draft the listed artifacts as one batch");
}

struct contract *contract_derive(const struct roadmap *roadmap, GError **err)
{
	const char *mode = mode_of(roadmap, err);

	if (!mode)
		return NULL;
	struct contract *contract = g_new(struct contract, 1);
	*contract = (struct contract){ .mode = mode,
				       .applies = strcmp(mode, "interactive") != 0,
				       .branch = branch_for(roadmap->path),
				       .grants = g_ptr_array_new_with_free_func(g_free) };
	for (enum need need = 0; need < NEEDS; need++)
		contract->steps[need] = g_array_new(FALSE, FALSE, sizeof(struct step));
	for (guint i = 0; i < roadmap->open_steps->len; i++)
		scan_step(contract, g_array_index(roadmap->open_steps, struct step, i));
	if (contract->applies)
		add_grants(contract);
	return contract;
}

void contract_free(struct contract *contract)
{
	for (enum need need = 0; need < NEEDS; need++)
		g_array_unref(contract->steps[need]);
	g_ptr_array_unref(contract->grants);
	g_free(contract->branch);
	g_free(contract);
}

static void add_steps(cJSON *list, const GArray *steps)
{
	for (guint i = 0; i < steps->len; i++) {
		const struct step *step = &g_array_index(steps, struct step, i);
		cJSON *item = cJSON_CreateObject();
		cJSON_AddNumberToObject(item, "line", step->line);
		json_add_slice(item, "text", step->text);
		cJSON_AddItemToArray(list, item);
	}
}

cJSON *contract_to_json(const struct contract *contract, const struct roadmap *roadmap)
{
	cJSON *json = roadmap_to_json(roadmap);

	cJSON_AddStringToObject(json, "mode", contract->mode);
	cJSON_AddBoolToObject(json, "contract", contract->applies);
	cJSON_AddStringToObject(json, "branch", contract->branch);
	for (enum need need = 0; need < NEEDS; need++)
		add_steps(cJSON_AddArrayToObject(json, need_kinds[need].key),
			  contract->steps[need]);
	json_add_strings(json, "grants", contract->grants);
	return json;
}
