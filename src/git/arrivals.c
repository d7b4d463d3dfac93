#include "git/arrivals.h"

#include "git/cache.h"

GArray *arrivals_in(struct repo *repo, const char *const *folders, GError **err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	struct arrival arrival = { 0 };
	struct object_id head;

	if (!object_resolve(repo, "HEAD", &head, err))
		return NULL;
	g_strv_builder_add_many(builder, "--literal-pathspecs", "-c", "log.follow=false", "log",
				"--no-show-signature", "--full-history", "--topo-order", "--root",
				"-z", "-M", "--diff-filter=AR", "--name-status", "--format=/%H",
				head.hex, "--", NULL);
	g_strv_builder_addv(builder, (const char **)folders);
	g_auto(GStrv) args = g_strv_builder_end(builder);
	struct slice rest =
		*head.hex ? cache_git_read(repo, (const char *const *)args, err) : slice_of("");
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
