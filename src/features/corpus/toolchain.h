/* What a project's configuration files say about its tools. */
#pragma once

#include "base/error.h"
#include "base/json.h"

struct config_kind {
	const char *glob; /* below the top of the project */
	const char *type; /* "package_json" */
	const struct signal_rule *rules;
};

/* Ends with { 0 }. */
extern const struct config_kind config_kinds[];

/* An array of strings such as "dependency=react". NULL if the file should parse and does not. */
cJSON *toolchain_signals(const struct config_kind *kind, GBytes *plain, GError **err);
