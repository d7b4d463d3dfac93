/* What `show`, `log`, `grep` and `why` share: recalling the entries of a project. */
#pragma once

#include "cli/cli.h"
#include "history/recall.h"

/* Before a pattern that a user typed. */
#define ANY_CASE "(*UTF)(?i)"
/* The digits of a commit's id, and the columns of a title that shares its line. */
#define ABBREVIATED 7
#define BRIEF_TITLE 60

/* The work tree, with the processes started that reading history will need. */
struct project *recall_open(struct repo *repo, GError **err);
/* Before printing: saves the cache, and warns of what is broken or cut. True if any is cut. */
bool recall_finish(struct repo *repo, const GPtrArray *histories);
/* The objective that a file of experiments belongs to; NULL for any other history. */
char *history_objective(const struct history *history);

/* { artifact, tier, id?, objective?, superseded_by?, entry } */
cJSON *past_entry_to_json(const struct past_entry *entry);
size_t past_entry_name_width(const struct past_entry *entry);
/* Begins a line with its name, in a column of `widest`, its date, its marks and its title. */
void past_entry_render(struct page *page, const struct past_entry *entry, size_t widest,
		       size_t title_columns);

/* Prints the page, and says what is not on it: entries beyond -n, and `lack` if given. */
void recall_print(struct page *page, const struct repo *repo, size_t omitted, const char *lack);
