/* Objects, read through the one `git cat-file` that a repo keeps running. */
#pragma once

#include "git/repo.h"

#define SHA1_DIGITS 40

/* In hex, 40 or 64 digits; empty for none. */
struct object_id {
	char hex[65];
};

struct object_id object_id_of(struct slice hex);

/* Starts the reader early, so that it comes up while the caller does something else. */
void objects_prepare(struct repo *repo);
/*
 * Says what object_read() will be given, after all that is expected already, so that git unpacks
 * it while the caller works. Any other question before that costs a new process.
 */
void objects_expect(struct repo *repo, const char *name);
/* Until repo_forget(), git is asked about each name once. For as long as no ref moves. */
void objects_remember_names(struct repo *repo);

/*
 * `name` is whatever git takes: an id, "HEAD^", "main:TODO.md", ":2:TODO.md". One that names
 * nothing is no error: the id is then empty and the content NULL. `id` may be NULL.
 */
bool object_resolve(struct repo *repo, const char *name, struct object_id *id, GError **err);
bool object_read(struct repo *repo, const char *name, struct object_id *id, GBytes **content,
		 GError **err);

/* The file `path` of a commit. */
bool object_read_at(struct repo *repo, const char *commit, const char *path, GBytes **content,
		    GError **err);

/* The file's id, or an empty one. It reads only trees, so a partial clone fetches nothing. */
bool object_find_at(struct repo *repo, const char *commit, const char *path, struct object_id *id,
		    GError **err);

/* For an id that a tree or the index gave, so that its absence is an error. */
bool object_read_known(struct repo *repo, const char *id, GBytes **content, GError **err);

/*
 * Fails if an object could not be read. Code that has no way to return an error takes such a file
 * for absent, so ask this before its result is trusted or cached.
 */
bool objects_are_sound(struct repo *repo, GError **err);

typedef struct commit {
	struct object_id id, tree;
	GArray *parents; /* of struct object_id */
	GBytes *raw;
	struct slice headers, message;
} Commit;

/* Refuses a name that is no commit. */
struct commit *commit_read(struct repo *repo, const char *name, GError **err);
/* As objects_expect(), for that. */
void commit_expect(struct repo *repo, const char *name);
void commit_free(struct commit *commit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Commit, commit_free)

/* NULL past the last. */
const char *commit_parent(const struct commit *commit, size_t index);
/* The rest of the line that starts with `name` and a space; a NULL `ptr` if there is none. */
struct slice commit_header(const struct commit *commit, const char *name);
/* `role` is "author" or "committer": the name and address, and the seconds since 1970. */
struct slice commit_person(const struct commit *commit, const char *role);
gint64 commit_time(const struct commit *commit, const char *role);

#define MODE_TREE 0040000

struct tree_entry {
	unsigned mode;
	const char *name;
	struct object_id id;
	size_t id_offset; /* in the tree's content */
};

/* Steps through a tree's content from `*offset`, which starts at 0. */
bool tree_next(GBytes *content, const struct object_id *tree, size_t *offset,
	       struct tree_entry *entry);
