/*
 * PROFILE.md: how one user tends to decide, each habit with a confidence that fades unless it
 * is confirmed. It belongs to the user, not to a project, and everything works without it.
 */
#pragma once

#include "base/error.h"
#include "base/json.h"

#define PROFILE_STALE_DAYS 7

enum habit_weight {
	HABIT_CONSTRAINT, /* 65 or more */
	HABIT_LEANING,
	HABIT_SUGGESTION, /* under 45 */
	HABIT_WEIGHTS,
};

/* All text is on one line. What the file does not say is NULL. */
struct habit {
	const char *title, *category;
	const char *rule, *when, *why, *exceptions;
	const char *permanence, *confirmed, *challenged;
	int stated, effective; /* 0 to 100, before and after decay */
	enum habit_weight weight;
	unsigned line;
};

typedef struct profile {
	const char *name;
	long age;            /* days since it was generated, validated or corrected; or -1 */
	GPtrArray *habits;   /* the strongest first */
	GPtrArray *tensions; /* the titles of those that are not resolved */
	GPtrArray *doubts;   /* "LINE: what is wrong", for each thing that could not be read */
	GStringChunk *strings;
} Profile;

/* In user_profile_folder(). */
char *profile_path(void);

/* As of today. Having none is no error: `*profile` is then NULL. */
bool profile_load(const char *path, struct profile **profile, GError **err);
void profile_free(struct profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

static inline bool profile_is_stale(const struct profile *profile)
{
	return profile->age >= PROFILE_STALE_DAYS;
}

cJSON *habit_to_json(const struct habit *habit);
