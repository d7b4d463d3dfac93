/* What every entry point shares: options, usage, and the way that errors and results look. */
#pragma once

#include <stdio.h>

#include "base/json.h"
#include "base/page.h"
#include "git/repo.h"

enum { EXIT_REFUSED = 1, EXIT_FATAL = 128, EXIT_USAGE = 129 };

/* Rows for a GOptionEntry array. The FILENAME kinds take UTF-8 in any locale. */
#define OPTION(short_, long_, kind, target, placeholder, help)                                     \
	{                                                                                          \
		long_, short_, 0, kind, target, help, placeholder                                  \
	}
/* `target` points to a gboolean, a char *, a char ** and an int. */
#define OPTION_FLAG(short_, long_, target, help)                                                   \
	OPTION(short_, long_, G_OPTION_ARG_NONE, target, NULL, help)
#define OPTION_TEXT(short_, long_, target, placeholder, help)                                      \
	OPTION(short_, long_, G_OPTION_ARG_FILENAME, target, placeholder, help)
#define OPTION_LIST(short_, long_, target, placeholder, help)                                      \
	OPTION(short_, long_, G_OPTION_ARG_FILENAME_ARRAY, target, placeholder, help)
#define OPTION_COUNT(short_, long_, target, placeholder, help)                                     \
	OPTION(short_, long_, G_OPTION_ARG_INT, target, placeholder, help)
#define OPTION_DRY_RUN(target) OPTION_FLAG('n', "dry-run", target, "only say what would change")
#define OPTION_FILE(target)                                                                        \
	OPTION_TEXT('F', "file", target, "file", "read YAML or JSON; - for the standard input")
#define OPTION_JSON(target) OPTION_FLAG(0, "json", target, "print JSON")

#define ANY_NUMBER G_MAXUINT

struct syntax {
	const char *usage;           /* what follows "git agentera "; one form a line */
	const GOptionEntry *options; /* ends with { 0 }; may be NULL */
	unsigned least, most;        /* operands */
};

/*
 * Returns the operands. After -h or a mistake it prints the usage and exits, as git's parser does.
 * argv[0] is the command's own name.
 */
char **cli_parse(char **argv, const struct syntax *syntax);
/* For a mistake that only the command can see. Returns EXIT_USAGE. */
int cli_usage(const struct syntax *syntax, const char *format, ...) G_GNUC_PRINTF(2, 3);

struct command {
	const char *name;
	int (*run)(char **argv);
	const char *summary; /* NULL hides it; a row with no name is a heading */
};

/* Runs the one that argv[1] names. `commands` ends with { 0 }; `parent` is "" or "todo ". */
int cli_dispatch(char **argv, const char *parent, const struct command *commands);

/* Prints the error with its hints, and returns the exit code for it. */
int cli_fail(const GError *err);

/* Like printf, to stdout and to stderr, but nothing in the arguments can drive a terminal. */
void cli_print(const char *format, ...) G_GNUC_PRINTF(1, 2);
void cli_tell(const char *format, ...) G_GNUC_PRINTF(1, 2);
void cli_print_json(const cJSON *json);
/* Through the pager of that repository, unless it is NULL. */
void cli_print_page(const struct page *page, const struct repo *pager_of);
/* Before a child writes to our stdout, or a long wait. */
void cli_flush(void);

/* A file that the user has named, and that must exist. "-" is the standard input. */
GBytes *cli_read_file(const char *path, GError **err);
/* Paths as the user typed them, each made relative to the top of the work tree. */
GPtrArray *cli_locate(const struct repo *repo, char **typed, GError **err);

/* Sends the rest of stdout through git's pager, if stdout is a terminal. */
void cli_page(const struct repo *repo);

/* The path by which hooks and drivers can run this program. */
char *cli_program_path(void);

/* For main(): the first and the last thing that it does. */
void cli_begin(const char *argv0);
int cli_end(int status);
