#include "features/agent/guard.h"

#include "check/commit.h"
#include "features/agent/reminder.h"
#include "git/config.h"

/* A runtime drops or cuts an answer that is much longer than this many would make. */
#define FINDINGS_SHOWN 20

/* The part of a tool call that falls in one work tree. */
struct visit {
	struct repo *repo;
	struct snapshot *before, *after;
	GPtrArray *touched; /* every path */
	GPtrArray *judged;  /* those that are ours, and whose new text is known */
};

struct guard {
	const struct hook_call *call;
	GPtrArray *visits;
};

struct repo *guard_find_repo(const char *folder)
{
	g_autofree char *dot_git = g_build_filename(folder, ".git", NULL);
	g_autofree char *parent = g_path_get_dirname(folder);

	if (g_file_test(dot_git, G_FILE_TEST_EXISTS))
		return repo_open_at(folder, NULL);
	return strcmp(parent, folder) ? guard_find_repo(parent) : NULL;
}

static void visit_free(void *data)
{
	struct visit *visit = data;

	g_ptr_array_unref(visit->touched);
	g_ptr_array_unref(visit->judged);
	snapshot_free(visit->before);
	snapshot_free(visit->after);
	repo_free(visit->repo);
	g_free(visit);
}

/* Takes over `repo`. */
static struct visit *visit_for(GPtrArray *visits, struct repo *repo)
{
	for_each_ptr(struct visit, visit, visits)
		if (!strcmp(visit->repo->top, repo->top)) {
			repo_free(repo);
			return visit;
		}
	struct visit *visit = g_new(struct visit, 1);
	*visit = (struct visit){ .repo = repo,
				 .before = snapshot_of_worktree(repo),
				 .after = snapshot_of_worktree(repo),
				 .touched = g_ptr_array_new_with_free_func(g_free),
				 .judged = g_ptr_array_new() };
	g_ptr_array_add(visits, visit);
	return visit;
}

/* `path` with the links among its folders followed, as far as those exist. */
static char *through_links(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *name = g_path_get_basename(path);
	g_autofree char *real = realpath(folder, NULL);

	if (!real)
		real = through_links(folder);
	return g_build_filename(real, name, NULL);
}

/*
 * Lends the path of a file within its work tree, which need not be the one that the session
 * began in. NULL if it lies in none.
 */
static const char *touch(GPtrArray *visits, const char *absolute, struct visit **visit)
{
	g_autofree char *real = through_links(absolute);
	struct repo *repo = guard_find_repo(real);
	char *path = repo ? repo_relative_path(repo, real, NULL) : NULL;

	*visit = repo ? visit_for(visits, repo) : NULL;
	if (path)
		g_ptr_array_add((*visit)->touched, path);
	return path;
}

static bool is_ours(const struct guard *guard, const struct visit *visit, const char *path)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	g_ptr_array_add(paths, (char *)path);
	return path && paths_have_rules(visit->repo, paths, guard->call->checkers);
}

static void put(const struct guard *guard, struct visit *visit, const char *path, GBytes *content)
{
	if (!is_ours(guard, visit, path))
		return;
	snapshot_put(visit->after, path, content);
	g_ptr_array_add(visit->judged, (char *)path);
}

static void foresee(struct guard *guard, const struct file_write *write)
{
	struct visit *from, *to = NULL;
	const char *source = touch(guard->visits, write->path, &from);
	const char *target = write->moved_to ? touch(guard->visits, write->moved_to, &to) : NULL;
	g_autoptr(GBytes) rebuilt = NULL;
	GBytes *text;

	if (!source || (!is_ours(guard, from, source) && !is_ours(guard, to, target)) ||
	    !snapshot_read(from->after, source, &text, NULL) || !write_apply(write, text, &rebuilt))
		return;
	put(guard, from, source, write->moved_to ? NULL : rebuilt);
	put(guard, to, target, rebuilt);
}

static void observe(struct guard *guard, const struct file_write *write)
{
	struct visit *visit;
	const char *path =
		touch(guard->visits, write->moved_to ? write->moved_to : write->path, &visit);

	if (is_ours(guard, visit, path))
		g_ptr_array_add(visit->judged, (char *)path);
}

static GPtrArray *run_ratchet(const struct hook_call *call, struct visit *visit, GError **err)
{
	objects_prepare(visit->repo);
	config_prepare(visit->repo);
	g_autoptr(Check) check = check_new(visit->after, RULES_ALL, call->checkers, err);

	if (!check || !check_add_next_commit(check, err))
		return NULL;
	/* A fault that is on disk already is old, so that a file can be mended step by step. */
	if (call->event == AGENT_PRE_WRITE)
		check_add_interim(check, visit->before);
	return check_run(check, visit->judged, err);
}

static bool is_advice(const struct finding *finding, void *unused G_GNUC_UNUSED)
{
	return finding->level < LEVEL_ERROR;
}

static void tell(GPtrArray *findings, enum agent_event event, struct answer *answer)
{
	for_each_ptr(struct finding, finding, findings)
		if (finding->rule == &rules[RULE_COMPACTION_DUE])
			finding->level = LEVEL_WARNING;
	bool faulty = findings_count(findings, LEVEL_ERROR);
	if (faulty)
		findings_remove_if(findings, is_advice, NULL);
	guint hidden = findings->len - MIN(findings->len, FINDINGS_SHOWN);
	g_ptr_array_set_size(findings, (int)(findings->len - hidden));
	g_autofree char *lines = findings_format(findings, LEVEL_WARNING);

	answer->denies |= faulty && event == AGENT_PRE_WRITE;
	g_string_append_printf(answer->text, "git agentera: %s\n%s",
			       !faulty          ? "advice on this change:"
			       : answer->denies ? "nothing was written, because it would bring in:"
						: "the commit hook will refuse these faults:",
			       lines);
	if (hidden)
		g_string_append_printf(answer->text, "and %u more\n", hidden);
	if (answer->denies)
		g_string_append(answer->text,
				"hint: if the user wants it all the same, they can run "
				"'git config agentera.rule.<id> warn'\n");
}

/* An agent that is refused will write again, and can be reminded then. */
static bool remind(const struct hook_call *call, struct visit *visit, struct answer *answer,
		   GError **err)
{
	const char *subagent = json_string(call->payload->json, "agent_id");
	bool afterwards = call->event == AGENT_POST_WRITE;
	struct audience listener = { call->payload->session, subagent ? subagent : "",
				     afterwards == call->runtime->advises_afterwards };

	if (answer->denies || (afterwards && !listener.hears))
		return true;
	g_ptr_array_add(visit->touched, NULL);
	return reminders_add(visit->before, (const char *const *)visit->touched->pdata, &listener,
			     answer->text, err);
}

bool guard_check(const struct hook_call *call, struct answer *answer, GError **err)
{
	g_autoptr(GPtrArray) visits = g_ptr_array_new_with_free_func(visit_free);
	struct guard guard = { call, visits };

	for_each_ptr(const struct file_write, write, call->payload->writes)
		(call->event == AGENT_PRE_WRITE ? foresee : observe)(&guard, write);
	for_each_ptr(struct visit, visit, visits) {
		g_autoptr(GPtrArray) findings =
			visit->judged->len ? run_ratchet(call, visit, err) : findings_new();
		if (!findings)
			return false;
		if (findings->len)
			tell(findings, call->event, answer);
		if (!remind(call, visit, answer, err))
			return false;
	}
	return true;
}
