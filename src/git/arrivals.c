#include "git/arrivals.h"

#include "git/ancestry.h"

GArray *arrivals_in(struct repo *repo, const char *const *folders, GError **err)
{
	struct arrival arrival = { 0 };
	struct slice rest =
		ancestry_log(repo,
			     ARGS("--literal-pathspecs", "-c", "log.follow=false", "log",
				  "--no-show-signature", "--topo-order", "--root", "-z", "-M",
				  "--diff-filter=AR", "--name-status", "--format=/%H"),
			     folders, err);

	if (!rest.ptr)
		return NULL;
	GArray *arrivals = g_array_new(FALSE, FALSE, sizeof(struct arrival));
	for (const char *field; (field = git_next_field(&rest));) {
		if (*field == '/') {
			arrival.commit = object_id_of(slice_of(field + 1));
			continue;
		}
		arrival.from = strchr(field, 'R') ? git_next_field(&rest) : NULL;
		if ((arrival.path = git_next_field(&rest)))
			g_array_append_val(arrivals, arrival);
	}
	return arrivals;
}
