#include "features/agent/hook.h"

#include "base/file.h"
#include "check/commit.h"
#include "features/agent/bookmark.h"
#include "features/agent/payload.h"
#include "features/agent/prime.h"
#include "features/agent/reminder.h"
#include "features/agent/setup.h"
#include "git/config.h"
#include "worktree/checkpoint.h"

/* Claude Code and Codex set aside what is longer than about 10,000 bytes. */
#define BRIEFING_BYTES 8000
/* A runtime drops or cuts an answer that is much longer than this many would make. */
#define FINDINGS_SHOWN 20

struct hook_call {
	const struct runtime *runtime;
	enum agent_event event;
	const struct payload *payload;
	const struct checker *const *checkers;
	GPtrArray *visits;
};

/* The part of a tool call that falls in one work tree. */
struct visit {
	struct repo *repo;
	struct snapshot *before, *after;
	GPtrArray *touched; /* every path */
	GPtrArray *checked; /* those that are ours, and whose new text is known */
};

/* The one whose work tree holds `folder`, found without a process; or NULL. */
static struct repo *find_repo(const char *folder)
{
	g_autofree char *dot_git = g_build_filename(folder, ".git", NULL);
	g_autofree char *parent = g_path_get_dirname(folder);

	if (g_file_test(dot_git, G_FILE_TEST_EXISTS))
		return repo_open_at(folder, NULL);
	return strcmp(parent, folder) ? find_repo(parent) : NULL;
}

static void visit_free(void *data)
{
	struct visit *visit = data;

	g_ptr_array_unref(visit->touched);
	g_ptr_array_unref(visit->checked);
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
				 .checked = g_ptr_array_new() };
	g_ptr_array_add(visits, visit);
	return visit;
}

/*
 * Lends the path of a file within its work tree, which need not be the one that the session
 * began in. NULL if it lies in none.
 */
static const char *touch(GPtrArray *visits, const char *absolute, struct visit **visit)
{
	g_autofree char *real = path_through_links(absolute);
	struct repo *repo = find_repo(real);
	char *path = repo ? repo_relative_path(repo, real, NULL) : NULL;

	*visit = repo ? visit_for(visits, repo) : NULL;
	if (path)
		g_ptr_array_add((*visit)->touched, path);
	return path;
}

static bool is_ours(const struct hook_call *call, const struct visit *visit, const char *path)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	g_ptr_array_add(paths, (char *)path);
	return path && paths_have_rules(visit->repo, paths, call->checkers);
}

static void put(const struct hook_call *call, struct visit *visit, const char *path,
		GBytes *content)
{
	if (!is_ours(call, visit, path))
		return;
	snapshot_put(visit->after, path, content);
	g_ptr_array_add(visit->checked, (char *)path);
}

static void foresee(const struct hook_call *call, const struct file_write *write)
{
	struct visit *from, *to = NULL;
	const char *source = touch(call->visits, write->path, &from);
	const char *target = write->moved_to ? touch(call->visits, write->moved_to, &to) : NULL;
	g_autoptr(GBytes) rebuilt = NULL;
	GBytes *text;

	if (!source || (!is_ours(call, from, source) && !is_ours(call, to, target)) ||
	    !snapshot_read(from->after, source, &text, NULL) || !write_apply(write, text, &rebuilt))
		return;
	put(call, from, source, write->moved_to ? NULL : rebuilt);
	put(call, to, target, rebuilt);
}

static void observe(const struct hook_call *call, const struct file_write *write)
{
	struct visit *visit;
	const char *path =
		touch(call->visits, write->moved_to ? write->moved_to : write->path, &visit);

	if (is_ours(call, visit, path))
		g_ptr_array_add(visit->checked, (char *)path);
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
	return check_run(check, visit->checked, err);
}

static bool is_advice(const struct finding *finding, void *unused G_GNUC_UNUSED)
{
	return finding->level < LEVEL_ERROR;
}

/* What `repair` would mend is not on disk. */
static void advise_rewriting(GPtrArray *findings)
{
	for_each_ptr(struct finding, finding, findings) {
		if (!slice_contains(slice_of(finding_advice(finding)), "agentera repair"))
			continue;
		g_free(finding->hint);
		finding->hint = g_strdup(
			"correct that and write again, or let 'git agentera add' number the entry");
	}
}

static void tell(GPtrArray *findings, enum agent_event event, struct answer *answer)
{
	for_each_ptr(struct finding, finding, findings)
		if (finding->rule == &rules[RULE_COMPACTION_DUE])
			finding->level = LEVEL_WARNING;
	bool faulty = findings_count(findings, LEVEL_ERROR);
	if (faulty)
		findings_remove_if(findings, is_advice, NULL);
	if (faulty && event == AGENT_PRE_WRITE)
		advise_rewriting(findings);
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
	if (faulty && answer->denies)
		g_string_append_printf(answer->text,
				       "hint: if the user wants it all the same, they can run "
				       "'git config agentera.rule.%s warn'\n",
				       ((struct finding *)findings->pdata[0])->rule->id);
}

static const char *subagent_of(const struct payload *payload)
{
	const char *id = json_string(payload->json, "agent_id");

	return id ? id : "";
}

/* An agent that is refused will write again, and can be reminded then. */
static bool remind(const struct hook_call *call, struct visit *visit, struct answer *answer,
		   GError **err)
{
	bool afterwards = call->event == AGENT_POST_WRITE;
	struct audience listener = { call->payload->session, subagent_of(call->payload),
				     afterwards == call->runtime->advises_afterwards };

	if (answer->denies || (afterwards && !listener.hears))
		return true;
	g_ptr_array_add(visit->touched, NULL);
	return reminders_add(visit->before, (const char *const *)visit->touched->pdata, &listener,
			     answer->text, err);
}

/*
 * The commit hook's ratchet, while a write is still easy to take back. Before one it checks the
 * files as they would be; after one, what is on disk, which covers whatever could not be rebuilt.
 */
static bool check_writes(const struct hook_call *call, struct answer *answer, GError **err)
{
	for_each_ptr(const struct file_write, write, call->payload->writes)
		(call->event == AGENT_PRE_WRITE ? foresee : observe)(call, write);
	for_each_ptr(struct visit, visit, call->visits) {
		g_autoptr(GPtrArray) findings =
			visit->checked->len ? run_ratchet(call, visit, err) : findings_new();
		if (!findings)
			return false;
		if (findings->len)
			tell(findings, call->event, answer);
		if (!remind(call, visit, answer, err))
			return false;
	}
	return true;
}

/* A command may have written anywhere. The same faults are told once, not after every command. */
static bool check_shell(const struct hook_call *call, struct visit *visit, struct answer *answer,
			GError **err)
{
	struct audience listener = { call->payload->session, subagent_of(call->payload), true };
	g_autoptr(GPtrArray) changes = changes_in_worktree(visit->repo, ARGS(NULL), err);

	if (!changes)
		return false;
	for_each_ptr(const struct file_change, change, changes)
		if (is_ours(call, visit, change->path))
			g_ptr_array_add(visit->checked, change->path);
	g_autoptr(GPtrArray) findings =
		visit->checked->len ? run_ratchet(call, visit, err) : findings_new();
	if (!findings || !findings_count(findings, LEVEL_ERROR))
		return findings;
	tell(findings, call->event, answer);
	if (!reminders_is_new(visit->repo, &listener, slice_of_string(answer->text)))
		g_string_truncate(answer->text, 0);
	return true;
}

static bool makes_worktree(const struct payload *payload)
{
	return json_member_is(payload->arguments, "isolation", "worktree") ||
	       (json_member_is(payload->json, "tool_name", "EnterWorktree") &&
		!json_member(payload->arguments, "path"));
}

/* A failure does not stop the worktree, whose briefing has what it lacks. */
static void checkpoint_first(struct repo *repo, struct answer *answer)
{
	const char *wanted = config_get(repo, "agentera.agent.checkpoint");
	g_autoptr(GError) err = NULL;

	if (wanted && g_strv_contains(ARGS("false", "no", "off", "0"), wanted))
		return;
	g_autoptr(Turn) turn = turn_take(repo, &err);
	g_autoptr(Checkpoint) made = turn ? checkpoint_make(turn, NULL, false, &err) : NULL;
	if (!made)
		g_string_append_printf(
			answer->text,
			"git agentera: the worktree starts without the uncommitted memory, "
			"since the checkpoint failed: %s\n",
			err->message);
	else if (*made->commit.hex)
		g_string_append_printf(
			answer->text,
			"git agentera: committed the memory as %.7s, so that the worktree has it\n",
			made->commit.hex);
}

static bool brief(struct repo *repo, struct answer *answer, GError **err)
{
	g_autoptr(Briefing) briefing = briefing_gather(repo, capabilities, err);

	if (briefing && !briefing->idle) {
		briefing_fit(briefing, (struct extent){ PRIME_DEFAULT_WORDS, BRIEFING_BYTES });
		briefing_write(briefing, answer->text);
	}
	return briefing;
}

/* A runtime that runs another's hooks beside its own would hear everything twice. */
static bool has_own_hooks(struct repo *repo, const struct runtime *runtime)
{
	enum agent_setup state = agent_setup_inspect(repo, runtime, NULL);

	return state != AGENT_ABSENT && state != AGENT_UNREADABLE;
}

/* The events that name no file. */
static bool answer_in_folder(const struct runtime *named, const struct hook_call *call,
			     struct answer *answer, GError **err)
{
	g_autoptr(Repo) repo = find_repo(call->payload->folder);

	if (!repo || (call->runtime != named && has_own_hooks(repo, call->runtime)))
		return true;
	switch (call->event) {
	case AGENT_STOP:
		/* Subagents would push the sessions' own bookmarks out. */
		return json_string(call->payload->json, "parentAgentId") ||
		       bookmark_leave(repo, call->runtime, call->payload, err);
	case AGENT_POST_SHELL:
		return check_shell(call, visit_for(call->visits, g_steal_pointer(&repo)), answer,
				   err);
	case AGENT_PRE_WORKTREE:
		if (makes_worktree(call->payload))
			checkpoint_first(repo, answer);
		return true;
	case AGENT_START:
		reminders_forget(repo, call->payload->session);
		return brief(repo, answer, err);
	default:
		return brief(repo, answer, err);
	}
}

cJSON *agent_hook(const struct runtime *named, enum agent_event event, struct slice input,
		  const struct checker *const *checkers, GError **err)
{
	g_autoptr(Payload) payload = payload_parse(input);
	const struct runtime *caller = runtime_of_payload(named, payload->json);
	g_autoptr(GPtrArray) visits = g_ptr_array_new_with_free_func(visit_free);
	struct hook_call call = { caller, event, payload, checkers, visits };
	g_autoptr(GString) text = g_string_new(NULL);
	struct answer answer = { text, false };
	cJSON *reply = cJSON_CreateObject();

	if (event == AGENT_PRE_WRITE || event == AGENT_POST_WRITE)
		check_writes(&call, &answer, err);
	else
		answer_in_folder(named, &call, &answer, err);
	runtime_reply(named, event, &answer, reply);
	/* Who called is a guess, so the reply suits both. */
	if (caller != named)
		runtime_reply(caller, event, &answer, reply);
	return reply;
}
