#include "check/parents.h"

#include "git/caller.h"
#include "git/message.h"
#include "git/operation.h"

static struct parents *parents_new(struct repo *repo)
{
	struct parents *parents = g_new(struct parents, 1);

	*parents = (struct parents){ .repo = repo,
				     .commits = g_ptr_array_new_with_free_func(g_free),
				     .sides = g_ptr_array_new_with_free_func(g_free) };
	return parents;
}

void parents_free(struct parents *parents)
{
	g_clear_pointer(&parents->amended, snapshot_free);
	g_ptr_array_unref(parents->commits);
	g_ptr_array_unref(parents->sides);
	g_free(parents);
}

/* Takes over both. */
static void add_side(struct parents *parents, char *commit, char *base)
{
	g_ptr_array_add(parents->sides, commit);
	g_ptr_array_add(parents->sides, base);
}

static void add_pick(struct parents *parents, struct slice id)
{
	add_side(parents, slice_dup(id), g_strdup_printf("%.*s^", SLICE_ARGS(id)));
}

static void add_revert(struct parents *parents, struct slice id)
{
	add_side(parents, g_strdup_printf("%.*s^", SLICE_ARGS(id)), slice_dup(id));
}

static void add_sides_told(struct parents *parents, struct slice message)
{
	for (struct citation cited; message_next_citation(&message, &cited);)
		if (cited.mainline.len)
			add_side(parents, slice_dup(cited.mainline), slice_dup(cited.commit));
		else if (cited.kind == CITES_REVERT)
			add_revert(parents, cited.commit);
		else if (cited.kind == CITES_PICK)
			add_pick(parents, cited.commit);
		else
			add_side(parents, slice_dup(cited.commit), NULL);
}

static void take_parents(struct parents *parents, const struct commit *commit)
{
	g_ptr_array_set_size(parents->commits, 0);
	for (size_t i = 0; i < MAX(commit->parents->len, 1); i++)
		g_ptr_array_add(parents->commits, g_strdup(commit_parent(commit, i)));
}

struct parents *parents_of_commit(struct repo *repo, const struct commit *commit, GError **err)
{
	struct object_id parent;

	for (size_t i = 0; i < commit->parents->len; i++) {
		if (!object_resolve(repo, commit_parent(commit, i), &parent, err))
			return NULL;
		if (!*parent.hex) {
			error_refuse(err, "this clone lacks the parent of %.12s", commit->id.hex);
			error_hint(err, "run 'git fetch --unshallow' first");
			return NULL;
		}
	}
	struct parents *parents = parents_new(repo);
	take_parents(parents, commit);
	add_sides_told(parents, commit->message);
	return parents;
}

static bool find_operation(struct parents *parents, GError **err)
{
	struct repo *repo = parents->repo;
	g_auto(Operation) operation = { 0 };

	if (!operation_read(repo, &operation, err))
		return false;
	for (char **head = operation.heads; *head; head++)
		if (operation.type == OPERATION_MERGE)
			g_ptr_array_add(parents->commits, g_strdup(*head));
		else if (operation.type == OPERATION_SQUASH || operation.reverted)
			add_side(parents, g_strdup(*head), g_strdup(operation.reverted));
		else
			add_pick(parents, slice_of(*head));
	if (caller_is_amending()) {
		g_autoptr(Commit) head = commit_read(repo, "HEAD", err);
		if (!head)
			return false;
		take_parents(parents, head);
		parents->amended = snapshot_of_commit(repo, "HEAD");
	}
	return true;
}

struct parents *parents_of_next(struct repo *repo, GError **err)
{
	g_autoptr(Parents) parents = parents_new(repo);

	g_ptr_array_add(parents->commits, g_strdup("HEAD"));
	return find_operation(parents, err) ? g_steal_pointer(&parents) : NULL;
}

void parents_apply(const struct parents *parents, struct check *check)
{
	struct object_id id;

	for_each_ptr(const char, parent, parents->commits)
		check_add_parent(check, parent);
	/* A message can name a commit that this clone never had. */
	for (guint i = 0; i < parents->sides->len; i += 2)
		if (object_resolve(parents->repo, parents->sides->pdata[i], &id, NULL) && *id.hex)
			check_add_side(check, id.hex, parents->sides->pdata[i + 1]);
	if (parents->amended)
		check_add_draft(check, parents->amended);
}
