#include "check/parents.h"

#include "git/caller.h"
#include "git/message.h"
#include "git/operation.h"

static struct lineage *lineage_new(struct repo *repo)
{
	struct lineage *lineage = g_new(struct lineage, 1);

	*lineage = (struct lineage){ .repo = repo,
				     .parents = g_ptr_array_new_with_free_func(g_free),
				     .sides = g_ptr_array_new_with_free_func(g_free) };
	return lineage;
}

void lineage_free(struct lineage *lineage)
{
	g_clear_pointer(&lineage->amended, snapshot_free);
	g_ptr_array_unref(lineage->parents);
	g_ptr_array_unref(lineage->sides);
	g_free(lineage);
}

/* Takes over both. */
static void add_side(struct lineage *lineage, char *commit, char *base)
{
	g_ptr_array_add(lineage->sides, commit);
	g_ptr_array_add(lineage->sides, base);
}

static void add_pick(struct lineage *lineage, struct slice id)
{
	add_side(lineage, slice_dup(id), g_strdup_printf("%.*s^", SLICE_ARGS(id)));
}

static void add_revert(struct lineage *lineage, struct slice id)
{
	add_side(lineage, g_strdup_printf("%.*s^", SLICE_ARGS(id)), slice_dup(id));
}

static void add_sides_told(struct lineage *lineage, struct slice message)
{
	for (struct citation cited; message_next_citation(&message, &cited);)
		if (cited.mainline.len)
			add_side(lineage, slice_dup(cited.mainline), slice_dup(cited.commit));
		else if (cited.kind == CITES_REVERT)
			add_revert(lineage, cited.commit);
		else if (cited.kind == CITES_PICK)
			add_pick(lineage, cited.commit);
		else
			add_side(lineage, slice_dup(cited.commit), NULL);
}

static void take_parents(struct lineage *lineage, const struct commit *commit)
{
	g_ptr_array_set_size(lineage->parents, 0);
	for (size_t i = 0; i < MAX(commit->parents->len, 1); i++)
		g_ptr_array_add(lineage->parents, g_strdup(commit_parent(commit, i)));
}

struct lineage *lineage_of_commit(struct repo *repo, const struct commit *commit, GError **err)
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
	struct lineage *lineage = lineage_new(repo);
	take_parents(lineage, commit);
	add_sides_told(lineage, commit->message);
	return lineage;
}

/* With reftable these are no files, so git has to be asked. */
static bool add_if_named(struct lineage *lineage, const char *name,
			 void (*add)(struct lineage *, struct slice), GError **err)
{
	struct object_id id = { "" };

	if ((repo_git_path_exists(lineage->repo, name) ||
	     repo_git_path_exists(lineage->repo, "reftable")) &&
	    !object_resolve(lineage->repo, name, &id, err))
		return false;
	if (*id.hex)
		add(lineage, slice_of(id.hex));
	return true;
}

static bool find_operation(struct lineage *lineage, GError **err)
{
	struct repo *repo = lineage->repo;
	g_autofree char *heads = operation_file(repo, "MERGE_HEAD");
	g_autofree char *squash = operation_file(repo, "SQUASH_MSG");
	bool rebasing = repo_git_path_exists(repo, "rebase-merge") ||
			repo_git_path_exists(repo, "rebase-apply");

	for (struct slice rest = slice_of(heads), id; slice_next_word(&rest, &id);)
		g_ptr_array_add(lineage->parents, slice_dup(id));
	if (caller_is_amending()) {
		g_autoptr(Commit) head = commit_read(repo, "HEAD", err);
		if (!head)
			return false;
		take_parents(lineage, head);
		lineage->amended = snapshot_of_commit(repo, "HEAD");
	}
	if (squash)
		add_sides_told(lineage, slice_of(squash));
	return add_if_named(lineage, "CHERRY_PICK_HEAD", add_pick, err) &&
	       add_if_named(lineage, "REVERT_HEAD", add_revert, err) &&
	       (!rebasing || add_if_named(lineage, "REBASE_HEAD", add_pick, err));
}

struct lineage *lineage_of_next(struct repo *repo, GError **err)
{
	g_autoptr(Lineage) lineage = lineage_new(repo);

	g_ptr_array_add(lineage->parents, g_strdup("HEAD"));
	return find_operation(lineage, err) ? g_steal_pointer(&lineage) : NULL;
}

void lineage_apply(const struct lineage *lineage, struct check *check)
{
	struct object_id id;

	for_each_ptr(const char, parent, lineage->parents)
		check_add_parent(check, parent);
	/* A message can name a commit that this clone never had. */
	for (guint i = 0; i < lineage->sides->len; i += 2)
		if (object_resolve(lineage->repo, lineage->sides->pdata[i], &id, NULL) && *id.hex)
			check_add_side(check, id.hex, lineage->sides->pdata[i + 1]);
	if (lineage->amended)
		check_add_draft(check, lineage->amended);
}
