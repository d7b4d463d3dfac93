/*
 * What takes long to work out, kept in the git dir for the next command.
 *
 * A key names everything that its value follows from, by content: commits and blobs by their ids,
 * files of the work tree by a hash, never by a ref or a time. So a value can be missing, but not
 * out of date, and nothing has to be invalidated. A table that is torn, or that another build of
 * the program wrote, reads as empty; one that cannot be written is not.
 */
#pragma once

#include "git/repo.h"

#define CACHE_FOLDER "agentera/cache"

/* Lends the table of that name. What was added to it is written by repo_forget(). */
struct cache *cache_of(struct repo *repo, const char *name);
/* The same, with room for what is known of each version that a file has ever had. */
struct cache *cache_of_blobs(struct repo *repo, const char *name);
/* The same, for values that depend on ancestry, which a shallow fetch or `git replace` changes. */
struct cache *cache_of_history(struct repo *repo, const char *name);
/* Starts early the process that this needs. */
void cache_prepare_history(struct repo *repo);

/*
 * The table for what a file's content gives, such as its tree. It is NULL until a command that only
 * reads has allowed it: what is written or checked never rests on a hash.
 */
struct cache *cache_of_files(struct repo *repo);
void cache_allow_files(struct repo *repo);

/* Writes the tables now: a pager that is quit, or `head`, ends us before repo_forget(). */
void cache_save(struct repo *repo);

/* A key for the answer to `question` about some content. */
char *cache_key_of(const char *question, struct slice content);

/* Both lend the value, with a NUL after it, for as long as the table. A miss has a NULL `ptr`. */
struct slice cache_get(struct cache *cache, const char *key);
struct slice cache_put(struct cache *cache, const char *key, struct slice value);
/* For a value that must outlive the table. NULL for a miss. */
GBytes *cache_share(struct cache *cache, const char *key);
