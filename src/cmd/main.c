#include "cmd/commands.h"

static int print_version(char **argv G_GNUC_UNUSED)
{
	puts(PACKAGE_NAME " version " PACKAGE_VERSION);
	return 0;
}

static int print_help(char **argv);

static const struct command commands[] = {
#define COMMAND_AS(word, name, summary) { word, cmd_##name, summary },
#define HEADING(text) { NULL, NULL, text },
#include "cmd/commands.def"
	{ "help", print_help, NULL },
	{ "--version", print_version, NULL },
	{ "version", print_version, NULL },
	{ 0 },
};

static int print_help(char **argv)
{
	return cli_dispatch((char *[]){ argv[0], argv[1], "-h", NULL }, "", commands);
}

int main(int argc, char **argv)
{
	if (argc < 1)
		return EXIT_USAGE;
	cli_begin(argv[0]);
	return cli_end(cli_dispatch(argv, "", commands));
}
