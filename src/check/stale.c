#include "check/stale.h"

#include "check/rules.h"

bool check_stale(struct stale *stale, struct project *project, GPtrArray *findings, GError **err)
{
	g_autoptr(Stale) taken = stale;
	g_autoptr(GPtrArray) own = findings_new();

	if (!stale)
		return false;
	g_autoptr(GPtrArray) mentions = meanings_list(stale->meanings, project);
	for_each_ptr(const struct stale_mention, mention, mentions) {
		/* A doubt that has been committed would be a warning for ever. `repair` lists
		 * those. */
		if (mention->staleness != STALE &&
		    (mention->staleness == STALE_IF_MENTION || mention->since))
			continue;
		g_autofree char *old = kind_cite(mention->move.kind, mention->move.from);
		g_autofree char *new = kind_cite(mention->move.kind, mention->move.to);
		struct finding *finding =
			findings_add(own, &rules[RULE_MENTION_STALE], mention->path, mention->where,
				     "'%s' %s written of what is now %s", old,
				     mention->staleness == STALE ? "was" : "may have been", new);
		finding->commit = g_strdup(mention->since);
		if (mention->staleness != STALE) {
			finding->level = LEVEL_WARNING;
			finding_hint(finding, "history cannot tell; if it was, change the number");
		}
	}
	return rules_hand_in(project->repo, own, findings, err);
}
