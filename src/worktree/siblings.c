#include "worktree/siblings.h"

#include "git/fork.h"
#include "git/worktree-list.h"

static void sibling_free(void *data)
{
	struct sibling *sibling = data;

	g_clear_pointer(&sibling->now, project_free);
	g_clear_pointer(&sibling->base, project_free);
	g_clear_pointer(&sibling->repo, repo_free);
	g_free(sibling->name);
	g_free(sibling);
}

static bool sibling_open(struct sibling *sibling, struct repo *repo,
			 const struct worktree *worktree, GError **err)
{
	struct object_id fork;

	sibling->name = worktree->branch ? g_strdup(worktree_name(worktree))
					 : g_path_get_basename(worktree->path);
	return worktree_open(worktree, &sibling->repo, err) && sibling->repo &&
	       strcmp(sibling->repo->git_dir, repo->git_dir) &&
	       (sibling->now = project_of_worktree(sibling->repo, err)) &&
	       fork_find(repo, "HEAD", ARGS(worktree->head.hex), &fork, err) &&
	       (sibling->base = project_at(repo, *fork.hex ? fork.hex : NULL, err));
}

GPtrArray *siblings_load(struct repo *repo, GError **err)
{
	g_autofree char *folder = g_build_filename(repo->common_dir, "worktrees", NULL);
	g_autoptr(GPtrArray) worktrees = g_file_test(folder, G_FILE_TEST_IS_DIR)
						 ? worktrees_list(repo, err)
						 : g_ptr_array_new();
	g_autoptr(GPtrArray) siblings = g_ptr_array_new_with_free_func(sibling_free);

	for (guint i = 0; worktrees && i < worktrees->len; i++) {
		struct sibling *sibling = g_new0(struct sibling, 1);
		/* One that is broken must not stop the others; `worktree list` tells of it. */
		if (sibling_open(sibling, repo, worktrees->pdata[i], NULL))
			g_ptr_array_add(siblings, sibling);
		else
			sibling_free(sibling);
	}
	return worktrees ? g_steal_pointer(&siblings) : NULL;
}

/* A merge may have given it another number there, or a person another name. */
static enum task_state state_in(const struct plan *other, const struct plan *plan,
				const struct task *task)
{
	if (!other || (strcmp(other->title, plan->title) && !plan->id))
		return TASK_PENDING;
	const struct task *found = plan_find(other, task->key);
	for (size_t i = 0; !plan->id && i < other->count; i++)
		if (!strcmp(other->tasks[i].name, task->name) &&
		    (!found || strcmp(found->name, task->name)))
			found = &other->tasks[i];
	return found ? found->state : TASK_PENDING;
}

void siblings_mark_tasks(const GPtrArray *siblings, struct plan *plan)
{
	for_each_ptr(const struct sibling, sibling, siblings) {
		g_autoptr(Plan) theirs = NULL;
		g_autoptr(Plan) old = NULL;
		plan_load(sibling->now, &theirs, NULL);
		plan_load(sibling->base, &old, NULL);
		for (struct task *task = plan->tasks; task < plan->tasks + plan->count; task++) {
			enum task_state state = state_in(theirs, plan, task);
			/* What it has only inherited, we have reopened since. */
			if (task->state == TASK_PENDING && state != TASK_PENDING &&
			    state != state_in(old, plan, task))
				task->holder = sibling->name;
		}
	}
}

struct file_lock *siblings_lock(const struct repo *repo, GError **err)
{
	g_autofree char *path = g_build_filename(repo->common_dir, "agentera", "tasks.lock", NULL);

	return file_make_parent(path, err) ? file_lock(path, err) : NULL;
}
