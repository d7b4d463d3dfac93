#include "check/secrets.h"

#include <sys/stat.h>

#include "check/rules.h"
#include "format/text.h"
#include "git/changes.h"
#include "git/config.h"
#include "git/lookup.h"
#include "scan/scanner.h"

#define SETTING "agentera.rule.secret"

/* A secret that has changed can begin or end this far from the change: a private key is long. */
#define MARGIN ((size_t)4096)

static struct slice text_in(struct snapshot *files, const char *path)
{
	GBytes *text;

	return slice_of_bytes(snapshot_read(files, path, &text, NULL) ? text : NULL);
}

/* The part of `text` that is worth a search, if `old` has had one. */
static struct slice changed_part(struct slice text, struct slice old)
{
	size_t shorter = MIN(text.len, old.len), head = 0, tail = 0;

	while (head + MARGIN <= shorter && !memcmp(text.ptr + head, old.ptr + head, MARGIN))
		head += MARGIN;
	while (head + tail + MARGIN <= shorter &&
	       !memcmp(text.ptr + text.len - tail - MARGIN, old.ptr + old.len - tail - MARGIN,
		       MARGIN))
		tail += MARGIN;
	return slice_cut(text, head ? head - MARGIN : 0, text.len - (tail ? tail - MARGIN : 0));
}

static bool was_in_file(const GPtrArray *earlier, const char *path, struct slice secret)
{
	for_each_ptr(struct snapshot, files, earlier) {
		struct slice old = text_in(files, path);
		if (memmem(old.ptr, old.len, secret.ptr, secret.len))
			return true;
	}
	return false;
}

/* Moving a file, as `plan archive` does, brings nothing in. */
static bool was_committed(const GPtrArray *earlier, struct slice secret)
{
	for_each_ptr(struct snapshot, files, earlier) {
		const char *commit = snapshot_commit(files) ? snapshot_commit(files) : "HEAD";
		if (lookup_text(snapshot_repo(files), commit, secret))
			return true;
	}
	return false;
}

void secrets_find(const char *path, struct slice text, const GPtrArray *earlier,
		  GPtrArray *findings)
{
	struct slice part =
		earlier->len ? changed_part(text, text_in(earlier->pdata[0], path)) : text;
	g_autoptr(GArray) hits = scan_all(part, SCAN_SECRETS);
	struct text_cursor cursor = { .text = text };
	bool refused = false; /* then a process for each further one is not worth it */

	for (guint i = 0; hits && i < hits->len; i++) {
		const struct scan_hit *hit = &g_array_index(hits, struct scan_hit, i);
		struct slice secret = slice_cut(part, hit->start, hit->end);
		if (was_in_file(earlier, path, secret) ||
		    (hit->recognised && !refused && was_committed(earlier, secret)))
			continue;
		struct finding *finding =
			findings_add(findings, &rules[RULE_SECRET], path,
				     text_position(&cursor, (size_t)(secret.ptr - text.ptr)),
				     "this looks like %s", hit->what);
		finding->topic = slice_hash(secret);
		finding->level = hit->recognised ? LEVEL_ERROR : LEVEL_WARNING;
		refused |= hit->recognised;
	}
}

static bool find_in_changes(struct repo *repo, const GPtrArray *changes, const GPtrArray *earlier,
			    GPtrArray *findings, GError **err)
{
	for_each_ptr(const struct file_change, change, changes) {
		g_autoptr(GBytes) text = NULL;
		if (!S_ISREG(change->mode))
			continue;
		if (!object_read(repo, change->id.hex, NULL, &text, err)) {
			g_prefix_error(err, "cannot search '%s' for secrets: ", change->path);
			return error_hint(err, "'git -c " SETTING
					       "=off agentera ...' skips the search for secrets");
		}
		secrets_find(change->path, slice_of_bytes(text), earlier, findings);
	}
	return true;
}

bool secrets_refuse(struct repo *repo, const GPtrArray *changes, const char *const *commits,
		    GError **err)
{
	const GPtrArray *values = config_get_own(repo, SETTING);
	g_autoptr(GPtrArray) earlier =
		g_ptr_array_new_with_free_func((GDestroyNotify)snapshot_free);
	g_autoptr(GPtrArray) findings = findings_new();
	enum level level = LEVEL_ERROR;

	if (!rule_parse_level(SETTING, values->len ? values->pdata[values->len - 1] : NULL, &level,
			      err))
		return false;
	if (level != LEVEL_ERROR)
		return true;
	for (; *commits; commits++)
		g_ptr_array_add(earlier, snapshot_of_commit(repo, *commits));
	return find_in_changes(repo, changes, earlier, findings, err) &&
	       findings_allow(findings, "this would commit a secret", err);
}
