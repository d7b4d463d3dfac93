/* Sections of items, cut to a budget and written with an account of what was cut. */
#pragma once

#include "base/json.h"

#define PROGRAM "git agentera "

struct extent {
	size_t words, bytes;
};

struct briefing_section {
	const char *name;
	char *command; /* that gives the whole */
	unsigned pace; /* items that it takes in each round of filling the budget */
	bool unreadable;
	GPtrArray *items; /* of text, the most needed first */
	guint shown;
	guint beyond; /* how many more there are, that no budget brings in */
};

typedef struct briefing {
	char *project;
	const char *capability;
	bool idle;           /* the project has recorded nothing */
	GPtrArray *sections; /* the most needed first */
	bool terse;          /* the budget is too small for a command with each section */
} Briefing;

struct briefing *briefing_new(const char *project, const char *capability);
void briefing_free(struct briefing *briefing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Briefing, briefing_free)

struct briefing_section *briefing_add_section(struct briefing *briefing, const char *name,
					      const char *command, unsigned pace);
void section_set_command(struct briefing_section *section, const char *command,
			 const char *operand);
/* The item becomes one line of limited length, so stored text cannot pose as a heading. */
void section_add(struct briefing_section *section, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* For text of several lines that is fenced already. */
void section_add_block(struct briefing_section *section, const char *text);

/* Decides what is shown. The account is part of the budget, and is given even if it is over. */
void briefing_fit(struct briefing *briefing, struct extent budget);
void briefing_write(const struct briefing *briefing, GString *out);
cJSON *briefing_to_json(const struct briefing *briefing);
