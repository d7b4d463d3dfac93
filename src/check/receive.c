#include "check/receive.h"

#include "check/range.h"
#include "git/trunk.h"

static bool has_memory(struct repo *repo, const char *commit, bool *has, GError **err)
{
	g_autofree char *folder = g_strconcat(commit, ":" MEMORY_FOLDER, NULL);
	struct object_id id;

	if (!object_resolve(repo, folder, &id, err))
		return false;
	*has |= *id.hex != '\0';
	return true;
}

/* The lowest of the trunks is the one that branches start from. */
static bool find_start(struct repo *repo, const struct trunk *trunk, const struct push *push,
		       struct object_id *from, GError **err)
{
	if (!object_resolve(repo, push->old_tip, from, err))
		return false;
	return !trunk->local->len || (*from->hex && trunk_has(trunk, push->ref)) ||
	       object_resolve(repo, trunk->local->pdata[trunk->local->len - 1], from, err);
}

static bool is_not_renumbered(const struct finding *finding, void *unused G_GNUC_UNUSED)
{
	return finding->rule != &rules[RULE_ENTRY_RENUMBERED];
}

GPtrArray *receive_check(struct repo *repo, const struct push *push,
			 const struct checker *const *checkers, GError **err)
{
	const struct trunk *trunk = trunk_of(repo, err);
	struct object_id from;
	bool is_ours = false;

	if (!trunk || !has_memory(repo, push->tip, &is_ours, err) ||
	    !has_memory(repo, push->old_tip, &is_ours, err) ||
	    !find_start(repo, trunk, push, &from, err))
		return NULL;
	if (!is_ours)
		return findings_new();
	struct range range = { *from.hex ? from.hex : NULL, push->tip, false };
	g_autoptr(GPtrArray) findings = range_check(repo, &range, checkers, err);
	if (!findings || !trunk_has(trunk, push->ref) || strcmp(from.hex, push->old_tip))
		return g_steal_pointer(&findings);

	/* A merge may move numbers, but not those that this trunk has published. */
	GPtrArray *moved = push_check(repo, push, err);
	if (!moved)
		return NULL;
	findings_remove_if(moved, is_not_renumbered, NULL);
	g_ptr_array_extend_and_steal(findings, moved);
	/* Here it means that a forced push gives a published number to another entry. */
	for_each_ptr(struct finding, finding, findings)
		if (finding->rule == &rules[RULE_NUMBER_TAKEN]) {
			finding->level = LEVEL_ERROR;
			finding_hint(finding, "pull, and push without force");
		}
	return g_steal_pointer(&findings);
}
