/* What the other worktrees are doing: their tasks, the entries that this one lacks, the clashes. */

#include "features/status/parts.h"
#include "memory/fingerprint.h"
#include "worktree/siblings.h"

static void flight_free(void *data)
{
	struct flight *flight = data;

	g_ptr_array_unref(flight->tasks);
	g_ptr_array_unref(flight->entries);
	g_ptr_array_unref(flight->clashes);
	g_free(flight);
}

/* Whether another sibling has another entry under its number. */
static bool has_rival(const GPtrArray *forecasts, const struct entry *entry)
{
	for_each_ptr(const GArray, added, forecasts)
		for (guint i = 0; i < added->len; i++) {
			const struct entry *other = g_array_index(added, struct new_entry, i).entry;
			if (other->log->kind == entry->log->kind &&
			    other->number == entry->number && !same_headline(other, entry))
				return true;
		}
	return false;
}

static void add_flight(struct status *status, const GPtrArray *forecasts, guint index)
{
	const struct sibling *sibling = status->siblings->pdata[index];
	const GArray *added = forecasts->pdata[index];
	struct flight *flight = g_new(struct flight, 1);

	*flight = (struct flight){ sibling->name, g_ptr_array_new_with_free_func(g_free),
				   g_ptr_array_new_with_free_func(g_free),
				   g_ptr_array_new_with_free_func(g_free) };
	for (size_t i = 0; status->plan && i < status->plan->count; i++)
		if (status->plan->tasks[i].holder == sibling->name)
			strings_add(flight->tasks, "Task %s", status->plan->tasks[i].key);
	for (guint i = 0; i < added->len; i++) {
		const struct new_entry *new = &g_array_index(added, struct new_entry, i);
		const struct entry *entry = new->entry;
		/* Tasks and experiments count within their own file. */
		if (entry->number == NO_NUMBER || entry->log->kind->reach != REACH_PROJECT)
			continue;
		g_ptr_array_add(flight->entries, kind_cite(entry->log->kind, entry->number));
		if (new->number != entry->number || has_rival(forecasts, entry))
			g_ptr_array_add(flight->clashes,
					kind_cite(entry->log->kind, entry->number));
	}
	if (flight->tasks->len || flight->entries->len)
		g_ptr_array_add(status->flights, flight);
	else
		flight_free(flight);
}

bool status_find_flights(struct status *status, GError **err)
{
	g_autoptr(GPtrArray) forecasts =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

	status->flights = g_ptr_array_new_with_free_func(flight_free);
	if (!(status->siblings = siblings_load(status->repo, err)))
		return false;
	if (status->plan)
		siblings_mark_tasks(status->siblings, status->plan);
	for_each_ptr(const struct sibling, sibling, status->siblings) {
		/* What cannot be read there is for its own status to tell. */
		GArray *added =
			forecast_project(sibling->base, status->worktree, sibling->now, NULL);
		g_ptr_array_add(forecasts,
				added ? added
				      : g_array_new(FALSE, FALSE, sizeof(struct new_entry)));
	}
	for (guint i = 0; i < forecasts->len; i++)
		add_flight(status, forecasts, i);
	return true;
}
