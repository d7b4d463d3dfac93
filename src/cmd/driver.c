#include "cmd/commands.h"
#include "gitdrivers/drivers.h"

static const struct command drivers[] = {
	{ "merge", driver_merge, "merge one artifact" },
	{ 0 },
};

int cmd_driver(char **argv)
{
	return cli_dispatch(argv, "driver ", drivers);
}
