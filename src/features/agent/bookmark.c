#include "features/agent/bookmark.h"

#include "base/day.h"
#include "base/file.h"
#include "base/terminal.h"
#include "format/yaml/emit.h"
#include "git/changes.h"
#include "git/trunk.h"
#include "git/worktree-list.h"
#include "memory/layout.h"
#include "scan/scanner.h"

#define BOOKMARKS_PATH "agentera/session.yaml"
/* Not the work tree's lock, which a long command may hold while the agent waits for us. */
#define LOCK_PATH "agentera/session.flock"
#define BOOKMARKS_KEY "bookmarks"

enum { BOOKMARKS_KEPT = 10, SUMMARY_COLUMNS = 240 };

cJSON *bookmarks_load(const struct repo *repo)
{
	g_autofree char *path = repo_git_path(repo, BOOKMARKS_PATH);
	g_autoptr(GBytes) text = NULL;
	g_autoptr(YmlDoc) doc = file_read(path, &text, NULL) && text ? yml_parse(text, NULL) : NULL;
	const struct yml_node *list = doc ? yml_get(doc->root, BOOKMARKS_KEY) : NULL;

	return yml_is(list, YML_SEQUENCE) ? yml_to_json(list) : cJSON_CreateArray();
}

/* The agent's last words, where the runtime passes them on. */
static char *summary_of(const struct payload *payload, guint changed)
{
	g_autofree char *words = scan_mask_secrets(
		slice_of(json_string(payload->json, "last_assistant_message")), NULL);

	if (!is_blank_text(words))
		return terminal_line(slice_of(words), SUMMARY_COLUMNS);
	return changed ? g_strdup_printf("Left %u file%s uncommitted", changed, plural(changed))
		       : g_strdup("Left nothing uncommitted");
}

static cJSON *describe(const struct runtime *runtime, const struct payload *payload,
		       const GPtrArray *changes, struct repo *repo)
{
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);
	g_autoptr(Layout) layout = layout_load(files, NULL);
	const struct trunk *trunk = trunk_of(repo, NULL);
	g_autofree char *now = day_and_minute();
	g_autofree char *summary = summary_of(payload, changes->len);
	cJSON *bookmark = cJSON_CreateObject();
	int others = 0;

	cJSON_AddStringToObject(bookmark, "timestamp", now);
	cJSON_AddStringToObject(bookmark, "runtime", runtime->name);
	cJSON_AddStringToObject(bookmark, "session", payload->session);
	if (trunk && trunk->current)
		cJSON_AddStringToObject(bookmark, "branch", trunk->current + strlen(BRANCH_PREFIX));
	cJSON *changed = cJSON_AddArrayToObject(bookmark, "artifacts");
	for_each_ptr(const struct file_change, change, changes)
		if (layout_classify(layout, change->path))
			cJSON_AddItemToArray(changed, cJSON_CreateString(change->path));
		else
			others++;
	cJSON_AddNumberToObject(bookmark, "others", others);
	cJSON_AddStringToObject(bookmark, "summary", summary);
	return bookmark;
}

bool bookmark_leave(struct repo *repo, const struct runtime *runtime, const struct payload *payload,
		    GError **err)
{
	trunk_prepare(repo);
	g_autoptr(GPtrArray) changes = changes_in_worktree(repo, ARGS(NULL), err);
	g_autofree char *lock_path = repo_git_path(repo, LOCK_PATH);
	g_autoptr(FileLock) lock = changes ? file_lock(lock_path, err) : NULL;

	if (!lock)
		return false;
	g_autoptr(cJSON) earlier = bookmarks_load(repo), root = cJSON_CreateObject();
	cJSON *list = cJSON_AddArrayToObject(root, BOOKMARKS_KEY), *bookmark;
	cJSON_AddItemToArray(list, describe(runtime, payload, changes, repo));
	cJSON_ArrayForEach(bookmark, earlier)
		if (!json_member_is(bookmark, "session", payload->session) &&
		    cJSON_GetArraySize(list) < BOOKMARKS_KEPT)
			cJSON_AddItemReferenceToArray(list, bookmark);

	g_autofree char *path = repo_git_path(repo, BOOKMARKS_PATH);
	g_autoptr(GBytes) text = yml_emit_document(root);
	return file_replace(path, slice_of_bytes(text), FILE_PRIVATE, err);
}
