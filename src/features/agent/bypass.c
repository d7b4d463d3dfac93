#include "features/agent/bypass.h"

#include "base/terminal.h"
#include "format/json/lines.h"
#include "git/worktree.h"
#include "scan/scanner.h"

#define REASON_CHARACTERS 200

static bool check_reason(const char *reason, GError **err)
{
	struct scan_hit hit;

	if (!g_utf8_validate(reason, -1, NULL))
		return error_refuse(err, "the reason is not UTF-8");
	if (is_blank_text(reason))
		return error_refuse(err, "a bypass needs the user's reason");
	if (!scan_first(slice_of(reason), SCAN_SECRETS | SCAN_PRIVATE, &hit))
		return true;
	error_refuse(err, "the reason holds %s", hit.what);
	return error_hint(err, "%s is shared and never rewritten; leave that part out", BYPASS_LOG);
}

cJSON *bypass_append(struct transaction *transaction, const struct bypass *bypass, GError **err)
{
	if (!check_reason(bypass->reason, err))
		return NULL;
	g_autoptr(GDateTime) now = g_date_time_new_now_utc();
	g_autofree char *timestamp = g_date_time_format(now, "%FT%TZ");
	g_autofree char *reason = g_utf8_substring(
		bypass->reason, 0, MIN(g_utf8_strlen(bypass->reason, -1), REASON_CHARACTERS));
	g_autoptr(cJSON) record = cJSON_CreateObject();
	cJSON_AddStringToObject(record, "ts", timestamp);
	cJSON_AddStringToObject(record, "command", bypass->command);
	cJSON_AddStringToObject(record, "verdict", "low");
	cJSON_AddStringToObject(record, "user_reason", reason);
	json_add_strings(record, "files", bypass->files);
	cJSON_AddStringToObject(record, "session_id",
				bypass->session ? bypass->session : "unknown");
	return transaction_append(transaction, BYPASS_LOG, record, err) ? g_steal_pointer(&record)
									: NULL;
}

bool bypass_is_logged(struct repo *repo, struct slice text, GError **err)
{
	g_autoptr(GBytes) log = NULL;
	g_autoptr(Jsonl) reader = worktree_read(repo, BYPASS_LOG, &log, err)
					  ? jsonl_of_text(slice_of_bytes(log))
					  : NULL;
	g_autofree char *words = terminal_line(text, G_MAXSIZE);

	for (const cJSON *record; reader && (record = jsonl_next(reader, err));) {
		g_autofree char *reason =
			terminal_line(slice_of(json_string(record, "user_reason")), G_MAXSIZE);
		if (*reason && strstr(words, reason))
			return true;
	}
	return false;
}
