#include "features/profile/profile.h"

#include <math.h>

#include "base/day.h"
#include "base/file.h"
#include "base/pattern.h"
#include "base/terminal.h"
#include "base/user.h"
#include "format/markdown/blocks.h"

enum { CONSTRAINT_FROM = 65, SUGGESTION_BELOW = 45, DECAY_FLOOR = 20 };

static const struct permanence {
	const char *name;
	double daily_decay;
} permanences[] = { { "durable", 0.005 }, { "stable", 0.001 }, { "situational", 0.015 } };

/* A "###" heading and all that stands under it. */
struct section {
	struct profile *profile;
	const struct md_block *heading;
	struct slice body;
	struct slice header; /* of the file, above its first section */
};

char *profile_path(void)
{
	g_autofree char *folder = user_profile_folder();

	return g_build_filename(folder, "PROFILE.md", NULL);
}

static const char *keep(struct profile *profile, struct slice text)
{
	g_autofree char *line = terminal_line(text, G_MAXSIZE);

	return *line ? g_string_chunk_insert(profile->strings, line) : NULL;
}

static void doubt(const struct section *section, const char *fault)
{
	g_ptr_array_add(section->profile->doubts,
			g_strdup_printf("%u: '%.*s' %s", section->heading->line,
					SLICE_ARGS(section->heading->content), fault));
}

static long age_of(struct slice text)
{
	static struct pattern refreshed = {
		.source = "(?:Generated|Validated|User-corrected):\\W*(\\d{4}-\\d\\d-\\d\\d)"
	};
	long age = -1;

	for (struct match found = { 0 }; pattern_find(&refreshed, text, found.end, &found);) {
		long days = day_age(found.group[1]);
		if (days >= 0 && (age < 0 || days < age))
			age = days;
	}
	return age;
}

/* What `pattern` finds beside `name`: its first group is a name, and its second a value. */
static const char *lookup(struct profile *profile, struct pattern *pattern, struct slice text,
			  const char *name)
{
	for (struct match found = { 0 }; pattern_find(pattern, text, found.end, &found);)
		if (found.group[1].len == strlen(name) &&
		    !g_ascii_strncasecmp(found.group[1].ptr, name, strlen(name)))
			return keep(profile, found.group[2]);
	return NULL;
}

/* "- ▸ **Rule**: text", with the indented lines that continue it. */
static const char *labelled(const struct section *section, const char *label)
{
	static struct pattern line = {
		.source = "(?m)^[^\\w\\n]*+(\\w+)\\**:\\**(.*(?:\\n[ \\t]+\\S.*)*+)"
	};

	return lookup(section->profile, &line, section->body, label);
}

/* "perm:durable". A dash stands for none. */
static const char *tagged(struct profile *profile, struct slice tags, const char *name)
{
	static struct pattern tag = { .source = "\\b(\\w++):[ \\t]*(\\w[\\w.-]*)" };

	return lookup(profile, &tag, tags, name);
}

/* Early profiles wrote 0.75 for 75. -1 for what is neither. */
static int confidence_of(const char *text)
{
	char *end = NULL;
	double value = text ? g_ascii_strtod(text, &end) : -1;

	if (!end || *end || !(value >= 0 && value <= 100))
		return -1;
	return (int)lround(value <= 1 && strchr(text, '.') ? value * 100 : value);
}

static const struct permanence *permanence_of(const struct section *section, const char *name)
{
	for (size_t i = 0; name && i < G_N_ELEMENTS(permanences); i++)
		if (!g_ascii_strcasecmp(name, permanences[i].name))
			return &permanences[i];
	doubt(section, "has no known permanence, so it fades as a durable one");
	return permanences;
}

/* The header may give its own, as in "stable λ=0.002". */
static double decay_of(const struct section *section, const struct permanence *permanence)
{
	static struct pattern rate = { .source = "(\\w++):? *(?:λ|lambda|k) *= *(\\d*\\.?\\d+)" };
	const char *given = lookup(section->profile, &rate, section->header, permanence->name);

	return given ? g_ascii_strtod(given, NULL) : permanence->daily_decay;
}

static void decay(const struct section *section, struct habit *habit, struct slice tags)
{
	struct profile *profile = section->profile;
	const struct permanence *permanence = permanence_of(section, tagged(profile, tags, "perm"));
	long days = day_age(
		slice_of(habit->confirmed ? habit->confirmed : tagged(profile, tags, "first")));

	if (days < 0)
		doubt(section, "has no valid date, so it does not fade");
	int faded = (int)lround(habit->stated *
				exp(-decay_of(section, permanence) * (double)MAX(days, 0)));
	habit->permanence = permanence->name;
	habit->effective = MAX(faded, MIN(habit->stated, DECAY_FLOOR));
	habit->weight = habit->effective >= CONSTRAINT_FROM   ? HABIT_CONSTRAINT
			: habit->effective < SUGGESTION_BELOW ? HABIT_SUGGESTION
							      : HABIT_LEANING;
}

static void read_habit(const struct section *section)
{
	static struct pattern tag_line = { .source = "(?i)\\bconf:.*" };
	struct profile *profile = section->profile;
	const struct md_block *category = section->heading->parent;
	struct match tags = { 0 };
	bool has_tags = pattern_find(&tag_line, section->body, 0, &tags);
	struct habit habit = {
		.title = keep(profile, section->heading->content),
		.category =
			category && category->level > 1 ? keep(profile, category->content) : NULL,
		.rule = labelled(section, "rule"),
		.when = labelled(section, "when"),
		.why = labelled(section, "why"),
		.exceptions = labelled(section, "exceptions"),
		.confirmed = tagged(profile, tags.group[0], "confirmed"),
		.challenged = tagged(profile, tags.group[0], "challenged"),
		.stated = confidence_of(tagged(profile, tags.group[0], "conf")),
		.line = section->heading->line,
	};

	if (habit.stated >= 0) {
		decay(section, &habit, tags.group[0]);
		g_ptr_array_add(profile->habits, g_memdup2(&habit, sizeof(habit)));
	} else if (has_tags || habit.rule) {
		doubt(section, "has no confidence from 0 to 100, so it is left out");
	}
}

static void read_section(const struct section *section)
{
	static struct pattern tensions = { .source = "(?i)^\\W*tensions\\W*$" };
	static struct pattern resolved = { .source = "(?i)^\\W*resolved" };
	const struct md_block *heading = section->heading;

	if (!heading->parent || !pattern_matches(&tensions, heading->parent->content))
		read_habit(section);
	else if (!pattern_matches(&resolved, slice_of(labelled(section, "status"))))
		g_ptr_array_add(section->profile->tensions,
				(char *)keep(section->profile, heading->content));
}

static int strongest_first(const void *a, const void *b)
{
	const struct habit *const *first = a, *const *second = b;

	return (*second)->effective - (*first)->effective;
}

static void read_blocks(struct profile *profile, const struct md_doc *doc)
{
	static struct pattern owner = { .source = "(?i)^decision profile:(.*)" };
	const struct md_block *end = doc->blocks + doc->count;
	struct slice header = doc->text;
	struct match found;

	for (const struct md_block *block = doc->blocks; block < end; block++) {
		if (block->level > 1)
			header.len = MIN(header.len, block->start);
		if (block->level == 1 && pattern_find(&owner, block->content, 0, &found))
			profile->name = keep(profile, found.group[1]);
		if (block->level != 3 || !block->content.len)
			continue;
		const struct md_block *last = block;
		while (last + 1 < end && (last[1].kind != MD_HEADING || last[1].level > 3))
			last++;
		read_section(&(struct section){
			profile, block, slice_cut(doc->text, block->end, last->end), header });
	}
	g_ptr_array_sort(profile->habits, strongest_first);
}

bool profile_load(const char *path, struct profile **profile, GError **err)
{
	g_autoptr(GBytes) text = NULL;

	*profile = NULL;
	if (!file_read(path, &text, err))
		return false;
	if (!text)
		return true;
	g_autoptr(MdDoc) doc = md_parse(text, err);
	if (!doc)
		return error_in_file(err, path);
	*profile = g_new(struct profile, 1);
	**profile = (struct profile){ .age = age_of(doc->text),
				      .habits = g_ptr_array_new_with_free_func(g_free),
				      .tensions = g_ptr_array_new(),
				      .doubts = g_ptr_array_new_with_free_func(g_free),
				      .strings = g_string_chunk_new(4096) };
	read_blocks(*profile, doc);
	return true;
}

void profile_free(struct profile *profile)
{
	g_ptr_array_unref(profile->habits);
	g_ptr_array_unref(profile->tensions);
	g_ptr_array_unref(profile->doubts);
	g_string_chunk_free(profile->strings);
	g_free(profile);
}

cJSON *habit_to_json(const struct habit *habit)
{
	cJSON *json = cJSON_CreateObject();

	json_add_optional(json, "title", habit->title);
	json_add_optional(json, "category", habit->category);
	json_add_optional(json, "rule", habit->rule);
	json_add_optional(json, "when", habit->when);
	json_add_optional(json, "why", habit->why);
	json_add_optional(json, "exceptions", habit->exceptions);
	json_add_optional(json, "permanence", habit->permanence);
	json_add_optional(json, "confirmed", habit->confirmed);
	json_add_optional(json, "challenged", habit->challenged);
	cJSON_AddNumberToObject(json, "confidence", habit->stated);
	cJSON_AddNumberToObject(json, "effective", habit->effective);
	return json;
}
