/*
 * A repository, and the way to run git in it. Whatever a repo has learnt from git (objects,
 * settings, refs) it keeps until repo_forget(). Paths in the project are relative to `top`.
 */
#pragma once

#include "base/process.h"

typedef struct repo {
	char *top;        /* of the work tree */
	char *git_dir;    /* of this work tree */
	char *common_dir; /* shared by all work trees */
	char *prefix;     /* the current folder below `top`, empty or with a final slash */
	GPtrArray *env;   /* what git needs in order to find the same repository */
	GData *caches;
} Repo;

/* The one that git would use here, in a hook as well. A bare one has `top` at its git dir. */
struct repo *repo_open(GError **err);
/* The one that holds `folder`, whatever the environment says. */
struct repo *repo_open_at(const char *folder, GError **err);
void repo_free(struct repo *repo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repo, repo_free)

static inline bool repo_is_bare(const struct repo *repo)
{
	return !strcmp(repo->top, repo->git_dir);
}

/* Call it after moving a ref or changing a setting, once no snapshot is left. */
void repo_forget(struct repo *repo);

/* The path of `name` in the git dir, and whether something is there. */
char *repo_git_path(const struct repo *repo, const char *name);
bool repo_git_path_exists(const struct repo *repo, const char *name);

/* A path as the user typed it, made relative to `top`. Refuses one outside the work tree. */
char *repo_relative_path(const struct repo *repo, const char *typed, GError **err);

/*
 * In all of these, `args` lack the leading "git", and `env` holds changes to the environment or
 * is NULL. `repo` may be NULL too, for a command that needs none.
 */
struct process *git_start(const struct repo *repo, const char *const *args, const char *const *env,
			  GError **err);
/* Its output; or NULL, with git's own words as the error. Frees `process`, which may be NULL. */
GBytes *git_finish(struct process *process, struct slice input, GError **err);

/* Both in one step; and the same with no changes to the environment and no input. */
GBytes *git_ask(const struct repo *repo, const char *const *args, const char *const *env,
		struct slice input, GError **err);
GBytes *git_read(const struct repo *repo, const char *const *args, GError **err);
/* The output without its last newline. */
char *git_read_line(const struct repo *repo, const char *const *args, GError **err);
bool git_run(const struct repo *repo, const char *const *args, GError **err);
/* Like git_run(), with changes to the environment and something to read. */
bool git_feed(const struct repo *repo, const char *const *args, const char *const *env,
	      const GString *input, GError **err);
/* Returns its exit code, or -1. `*words` is what it and its hooks said, or NULL. */
int git_converse(const struct repo *repo, const char *const *args, const char *const *env,
		 char **words, GError **err);
/* Lets git talk to the user, in the current folder. Returns its exit code, or -1. */
int git_run_attached(const struct repo *repo, const char *const *args, GError **err);

/* Takes the next NUL-ended field of `-z` output off `rest`; NULL at the end. */
const char *git_next_field(struct slice *rest);
/* All of them. It takes over `output`; NULL gives NULL. */
GPtrArray *git_fields(GBytes *output);
/* The same for output that white space parts, such as ids or the names of refs. */
GPtrArray *git_words(GBytes *output);
/* For `-z` input: appends `field` and its NUL. */
void git_add_field(GString *input, const char *field);
