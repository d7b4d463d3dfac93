#include "cli/checkers.h"

#include "features/evidence/check.h"
#include "features/learn/check.h"
#include "features/roadmap/lint.h"

const struct checker *const all_checkers[] = {
	&learnings_checker,
	&evidence_checker,
	&roadmap_checker,
	NULL,
};

int findings_report(GPtrArray *findings, const GError *err, const char *verb)
{
	g_autoptr(GPtrArray) owned = findings;

	if (!findings) {
		int status = cli_fail(err);
		cli_tell("hint: 'git %s --no-verify' goes ahead without the checks\n", verb);
		return status;
	}
	g_autofree char *report = findings_format(findings, LEVEL_WARNING);
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	g_autoptr(GString) waivers = g_string_new(NULL);
	for_each_ptr(const struct finding, finding, findings)
		if (finding->level == LEVEL_ERROR && g_hash_table_add(seen, (void *)finding->rule))
			g_string_append_printf(waivers, " -c agentera.rule.%s=off",
					       finding->rule->id);
	cli_tell("%s", report);
	if (waivers->len)
		cli_tell("hint: to %s it as it is, use 'git%s %s'\n", verb, waivers->str, verb);
	return waivers->len ? EXIT_REFUSED : 0;
}
