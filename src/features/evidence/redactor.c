#include "base/pattern.h"
#include "features/evidence/check.h"
#include "git/config.h"
#include "scan/gate.h"

static bool mentions(const cJSON *value, struct pattern *name)
{
	for_each_json(member, value)
		if (mentions(member, name))
			return true;
	return pattern_matches(name, slice_of(cJSON_GetStringValue(value)));
}

static bool admit_without(const cJSON *fields, const char *name, const char *what, GError **err)
{
	g_autofree char *valid = g_utf8_make_valid(name, -1);
	g_autofree char *literal = g_regex_escape_string(valid, -1);
	g_autofree char *source = g_strdup_printf("(*UTF)(*UCP)(?i)(?<!\\w)%s(?!\\w)", literal);
	struct pattern pattern = { .source = source };
	const cJSON *field = fields->child;

	if (!pattern_compile(&pattern, err))
		return false;
	while (field && !mentions(field, &pattern))
		field = field->next;
	pattern_clear(&pattern);
	return !field || error_refuse(err, "'%s' holds %s", field->string, what);
}

static bool admit(struct repo *repo, const cJSON *fields, GError **err)
{
	if (!gate_admit(fields, SCAN_SECRETS | SCAN_PRIVATE | SCAN_INJECTION, err) ||
	    !admit_without(fields, repo->top, "the path of this work tree [local-path]", err))
		return false;
	for_each_ptr(const char, name, config_get_all(repo, "agentera.evidence.deny"))
		if (*name &&
		    !admit_without(fields, name, "a name from agentera.evidence.deny", err))
			return false;
	return true;
}

bool redactor_admit(struct repo *repo, const cJSON *fields, GError **err)
{
	/* Settings that cannot be read may hold names to deny. */
	return config_load(repo, err) &&
	       (admit(repo, fields, err) ||
		error_hint(err, "nothing was written; say it again without that"));
}
