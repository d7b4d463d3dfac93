/* The folders of records: how many each has, the newest, and those that share a number. */

#include "check/records.h"
#include "features/status/parts.h"
#include "memory/record-kind.h"

static void record_folder_free(void *data)
{
	g_ptr_array_unref(((struct record_folder *)data)->newest);
	g_free(data);
}

bool status_load_records(struct status *status, GError **err)
{
	status->records = g_ptr_array_new_with_free_func(record_folder_free);
	for_each_ptr(const struct kind, kind, record_kinds(status->repo)) {
		struct record_folder folder = { .kind = kind };
		if (!(folder.newest = records_read(status->worktree, kind, RECORDS_TOLD,
						   &folder.count, err)))
			return false;
		g_ptr_array_add(status->records, g_memdup2(&folder, sizeof(folder)));
		status->empty &= !folder.count;
	}
	return check_all_records(status->worktree, status->findings, err);
}
