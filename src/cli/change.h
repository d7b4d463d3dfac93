/* The frame of a command that writes: lock, draw up, save, and only then say what was done. */
#pragma once

#include "cli/cli.h"
#include "edit/transaction.h"

struct change {
	gboolean json, dry_run; /* from the options */
	bool unchecked;         /* the commit hook's rules do not stop it */

	/* For a command that a retry must not repeat (edit/receipt.h): what it was given. */
	char **argv;
	struct slice input;

	/* For the function that draws it up. */
	struct transaction *transaction;
	GString *said;
	cJSON *result; /* for --json; it starts as an empty object */
	int status;    /* the exit code, once it is saved */
};

typedef bool change_fn(struct change *change, void *data, GError **err);

/* Returns the exit code. */
int change_run(struct change *change, change_fn *draw_up, void *data);

/* Takes over `result`. NULL stands for a step that failed, and gives false. */
bool change_set_result(struct change *change, cJSON *result);
/* For stderr, after what was said. */
void change_warn(struct change *change, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Says what became of an item that edit/todo.h describes. */
void change_say_item(struct change *change, const char *verb, const cJSON *item);

/* Like cli_parse(), for arguments that are to be stored: they must be UTF-8. */
char **change_parse(char **argv, const struct syntax *syntax);
/* The fields in a file of YAML or JSON, "-" being the standard input. For NULL, none. */
cJSON *change_read_fields(const char *file, GError **err);
