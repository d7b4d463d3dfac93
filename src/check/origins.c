/* Where a commit comes from: its parents, and what it squashes, picks, reverts or amends. */
#include "check/ratchet.h"
#include "git/caller.h"
#include "git/message.h"
#include "git/operation.h"

static void origin_free(void *data)
{
	struct origin *origin = data;

	project_free(origin->project);
	snapshot_free(origin->files);
	g_free(origin->base);
	g_free(origin);
}

GPtrArray *origins_new(void)
{
	return g_ptr_array_new_with_free_func(origin_free);
}

struct origin *origins_add(GPtrArray *origins, enum origin_kind kind, struct repo *repo,
			   const char *commit)
{
	struct origin *origin = g_new0(struct origin, 1);

	origin->kind = kind;
	origin->files = snapshot_of_commit(repo, commit);
	origin->commit = snapshot_commit(origin->files);
	g_ptr_array_add(origins, origin);
	return origin;
}

void check_add_parent(struct check *check, const char *commit)
{
	origins_add(check->origins, ORIGIN_PARENT, check->project->repo, commit);
}

void check_add_interim(struct check *check, struct snapshot *files)
{
	struct origin origin = { .kind = ORIGIN_INTERIM, .files = snapshot_share(files) };

	g_ptr_array_add(check->origins, g_memdup2(&origin, sizeof(origin)));
}

/* A message can name a commit that this clone never had. */
static bool add_side(struct check *check, const char *commit, const char *base, GError **err)
{
	struct object_id id;

	if (!object_resolve(check->project->repo, commit, &id, err))
		return false;
	if (*id.hex)
		origins_add(check->origins, ORIGIN_SIDE, check->project->repo, id.hex)->base =
			g_strdup(base);
	return true;
}

/* A root has one that names nothing. */
static void add_parents(struct check *check, const struct commit *commit)
{
	for (size_t i = 0; i < MAX(commit->parents->len, 1); i++)
		check_add_parent(check, commit_parent(commit, i));
}

bool check_add_commit(struct check *check, const struct commit *commit, GError **err)
{
	struct slice message = commit->message;
	struct object_id parent;
	bool ok = true;

	for (size_t i = 0; commit_parent(commit, i); i++) {
		if (!object_resolve(check->project->repo, commit_parent(commit, i), &parent, err))
			return false;
		if (!*parent.hex) {
			error_refuse(err, "this clone lacks the parent of %.12s", commit->id.hex);
			return error_hint(err, "run 'git fetch --unshallow' first");
		}
	}
	add_parents(check, commit);
	for (struct citation cited; ok && message_next_citation(&message, &cited);) {
		g_autofree char *id = slice_dup(cited.commit);
		g_autofree char *before =
			cited.mainline.len ? slice_dup(cited.mainline) : g_strconcat(id, "^", NULL);
		if (cited.mainline.len || cited.kind == CITES_REVERT)
			ok = add_side(check, before, id, err);
		else
			ok = add_side(check, id, cited.kind == CITES_PICK ? before : NULL, err);
	}
	return ok;
}

bool check_add_next_commit(struct check *check, GError **err)
{
	struct repo *repo = check->project->repo;
	bool amends = caller_is_amending();
	g_autoptr(Commit) amended = amends ? commit_read(repo, "HEAD", err) : NULL;
	g_auto(Operation) operation = { 0 };

	if ((amends && !amended) || !operation_read(repo, &operation, err))
		return false;
	if (amended)
		add_parents(check, amended);
	else
		check_add_parent(check, "HEAD");
	for (char **head = operation.heads; *head; head++) {
		g_autofree char *before =
			operation.type == OPERATION_PICK ? g_strconcat(*head, "^", NULL) : NULL;
		if (operation.type == OPERATION_MERGE)
			check_add_parent(check, *head);
		else if (!add_side(check, *head, operation.reverted ? operation.reverted : before,
				   err))
			return false;
	}
	g_autoptr(Snapshot) head = snapshot_of_commit(repo, "HEAD");
	if (amends)
		check_add_interim(check, head);
	return true;
}
