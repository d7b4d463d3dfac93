/* The ways to give `add` an entry: a file, options that are laid over it, and an editor. */
#pragma once

#include "cli/cli.h"
#include "memory/kind.h"

/* An option that gives a field. Rows end with a NULL name. */
struct field_option {
	const char *name, *placeholder, *help;
	const char *path; /* keys joined by dots; NULL if it is the option's name */
	/* For an option that can be repeated: adds one value. False if it is malformed. */
	bool (*add)(cJSON *fields, const char *typed);
	const char *usual; /* unless a file gives the entry */
};

/* Of a decision, a cycle, an audit or an experiment. */
const struct field_option *add_options_of(const struct kind *kind);

/* `typed` is NULL, or the values that the option was given. */
bool add_apply_option(const struct kind *kind, const struct field_option *option, char **typed,
		      cJSON *fields, GError **err);

/* Makes a decision's choice its chosen alternative, if it names none. */
void add_choose_by_choice(cJSON *fields);

/* Has git's editor change `text`. If it did, `*saved` is the file, which the caller removes. */
cJSON *add_read_from_editor(struct slice text, char **saved, GError **err);
