#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/terminal.h"
#include "git/lookup.h"

static const char *program;
static FILE *pager;
static int output_errno; /* stdio drops what it cannot write, and later flushes succeed */

static void note_failure(int result)
{
	if (result == EOF && !output_errno)
		output_errno = errno;
}

void cli_flush(void)
{
	note_failure(fflush(stdout));
}

G_GNUC_PRINTF(2, 0)
static void print_safely(FILE *to, const char *format, va_list arguments)
{
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	g_autofree char *safe = terminal_safe(slice_of(text));

	if (to == stdout) {
		note_failure(fputs(safe, stdout));
	} else {
		cli_flush();
		fputs(safe, to);
	}
}

void cli_print(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_safely(stdout, format, arguments);
	va_end(arguments);
}

void cli_tell(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_safely(stderr, format, arguments);
	va_end(arguments);
}

void cli_print_json(const cJSON *json)
{
	g_autofree char *text = json_print(json);

	note_failure(puts(text));
}

int cli_fail(const GError *err)
{
	bool refused = g_error_matches(err, AGENTERA_ERROR, ERROR_REFUSED);

	cli_tell("%s: %s\n", refused ? "error" : "fatal", err->message);
	return refused ? EXIT_REFUSED : EXIT_FATAL;
}

static void print_usage(FILE *to, const struct syntax *syntax)
{
	g_auto(GStrv) forms = g_strsplit(syntax->usage, "\n", -1);

	for (char **form = forms; *form; form++)
		fprintf(to, "%s git agentera %s\n", form == forms ? "usage:" : "   or:", *form);
	for (const GOptionEntry *option = syntax->options; option && option->long_name; option++) {
		g_autoptr(GString) names = g_string_new(NULL);
		if (option->short_name)
			g_string_printf(names, "-%c, ", option->short_name);
		g_string_append_printf(names, "--%s", option->long_name);
		if (option->arg_description)
			g_string_append_printf(names, " <%s>", option->arg_description);
		fprintf(to, "%s    %-25s %s\n", option == syntax->options ? "\n" : "", names->str,
			option->description);
	}
}

int cli_usage(const struct syntax *syntax, const char *format, ...)
{
	va_list arguments;

	cli_tell("error: ");
	va_start(arguments, format);
	print_safely(stderr, format, arguments);
	va_end(arguments);
	cli_tell("\n");
	print_usage(stderr, syntax);
	return EXIT_USAGE;
}

/* Whether `word` is "--name", "-n" or "-n1" of an option that takes a value. */
static bool takes_value(const GOptionEntry *option, const char *word)
{
	for (; *word == '-' && option && option->long_name; option++)
		if (word[1] == '-' ? !strcmp(word + 2, option->long_name)
				   : word[1] && word[1] == option->short_name)
			return option->arg != G_OPTION_ARG_NONE;
	return false;
}

/* Git reads "-n1" as "-n 1", and GLib does not. */
static char **split_values(char **argv, const GOptionEntry *options)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();

	for (; *argv && strcmp(*argv, "--"); argv++) {
		const char *word = *argv;
		bool valued = takes_value(options, word);
		if (valued && word[1] != '-' && word[2])
			g_strv_builder_add_many(words, (char[]){ '-', word[1], 0 }, word + 2, NULL);
		else
			g_strv_builder_add_many(words, word, valued && argv[1] ? *++argv : NULL,
						NULL);
	}
	g_strv_builder_addv(words, (const char **)argv);
	return g_strv_builder_end(words);
}

char **cli_parse(char **argv, const struct syntax *syntax)
{
	g_autoptr(GOptionContext) context = g_option_context_new(NULL);
	g_auto(GStrv) words = split_values(argv, syntax->options);
	g_auto(GStrv) operands = NULL;
	g_autoptr(GError) err = NULL;
	gboolean help = FALSE;
	const GOptionEntry common[] = { OPTION_FLAG('h', "help", &help, NULL),
					OPTION_LIST(0, G_OPTION_REMAINING, &operands, NULL, NULL),
					{ 0 } };

	g_option_context_set_help_enabled(context, FALSE);
	g_option_context_add_main_entries(context, common, NULL);
	if (syntax->options)
		g_option_context_add_main_entries(context, syntax->options, NULL);
	bool parsed = g_option_context_parse_strv(context, &words, &err);
	guint count = operands ? g_strv_length(operands) : 0;
	if (!parsed)
		cli_usage(syntax, "%c%s", g_ascii_tolower(*err->message), err->message + 1);
	else if (help)
		print_usage(stdout, syntax);
	else if (count < syntax->least || count > syntax->most)
		cli_usage(syntax, "too %s arguments", count < syntax->least ? "few" : "many");
	else
		return operands ? g_steal_pointer(&operands) : g_new0(char *, 1);
	exit(cli_end(EXIT_USAGE));
}

int cli_dispatch(char **argv, const char *parent, const struct command *commands)
{
	bool help = !argv[1] || !strcmp(argv[1], "-h") || !strcmp(argv[1], "--help");

	for (const struct command *row = commands; !help && (row->name || row->summary); row++)
		if (!g_strcmp0(row->name, argv[1]))
			return row->run(argv + 1);
	if (!help) {
		cli_tell("error: '%s' is not a command\nhint: 'git agentera %s-h' lists them\n",
			 argv[1], parent);
		return EXIT_USAGE;
	}
	printf("usage: git agentera %s<command> [<options>]\n%s", parent,
	       commands->name ? "\n" : "");
	for (const struct command *row = commands; row->name || row->summary; row++)
		if (!row->name)
			printf("\n%s\n", row->summary);
		else if (row->summary)
			printf("   %-12s %s\n", row->name, row->summary);
	return EXIT_USAGE;
}

GBytes *cli_read_file(const char *path, GError **err)
{
	GBytes *text;

	if (!strcmp(path, "-"))
		return file_read_fd(STDIN_FILENO, err);
	if (file_read(path, &text, err) && !text)
		error_refuse(err, "there is no file '%s'", path);
	return text;
}

GPtrArray *cli_locate(const struct repo *repo, char **typed, GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	for (; *typed; typed++) {
		char *path = repo_relative_path(repo, *typed, err);
		if (!path)
			return NULL;
		g_ptr_array_add(paths, path);
	}
	return g_steal_pointer(&paths);
}

void cli_page(const struct repo *repo)
{
	g_autofree char *command =
		isatty(STDOUT_FILENO) ? lookup_variable(repo, "GIT_PAGER", NULL) : NULL;

	if (!command || !*command || !strcmp(command, "cat"))
		return;
	/* Once stdout is a pipe, the terminal can no longer be asked. */
	g_autofree char *columns = g_strdup_printf("%zu", terminal_columns());
	g_setenv("COLUMNS", columns, FALSE);
	g_setenv("LESS", "FRX", FALSE);
	cli_flush();
	pager = popen(command, "w"); /* NOLINT(cert-env33-c): git's pager is a shell command */
	if (pager)
		dup2(fileno(pager), STDOUT_FILENO);
}

void cli_print_page(const struct page *page, const struct repo *pager_of)
{
	if (pager_of && page->text->len)
		cli_page(pager_of);
	note_failure(fputs(page->text->str, stdout));
}

char *cli_program_path(void)
{
	g_autofree char *found = g_find_program_in_path(program);

	return found ? g_canonicalize_filename(found, NULL) : g_strdup(PACKAGE_NAME);
}

void cli_begin(const char *argv0)
{
	program = argv0;
	/* A child or a reader that goes away must not stop us halfway through a change. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
}

int cli_end(int status)
{
	cli_flush();
	if (output_errno && output_errno != EPIPE) {
		fprintf(stderr, "fatal: cannot write the output: %s\n", g_strerror(output_errno));
		status = EXIT_FATAL;
	}
	if (pager) {
		close(STDOUT_FILENO);
		pclose(pager);
	}
	return status;
}
