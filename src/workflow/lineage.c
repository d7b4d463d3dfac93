#include "workflow/lineage.h"

#include <unistd.h>

#include "base/file.h"
#include "base/pattern.h"
#include "git/operation.h"

/* A shell or two, and a hook manager, can stand between git and us. */
#define ANCESTORS_SEARCHED 8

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

/* Git's own words are all that a finished commit keeps of what it reverted, picked or squashed. */
static void add_sides_told(struct lineage *lineage, struct slice message)
{
	static struct pattern told = {
		.source = "(?:This reverts commit ([[:xdigit:]]{7,64})|"
			  "\\(cherry picked from commit ([[:xdigit:]]{7,64})|"
			  "Squashed commit of the following:\\s+commit ([[:xdigit:]]{7,64}))"
	};
	struct match match = { 0 };

	while (pattern_find(&told, message, match.end, &match))
		if (match.group[1].ptr)
			add_revert(lineage, match.group[1]);
		else if (match.group[2].ptr)
			add_pick(lineage, match.group[2]);
		else
			add_side(lineage, slice_dup(match.group[3]), NULL);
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

/* NULL if there is no such process, or no /proc. */
static GBytes *process_file(long pid, const char *name)
{
	g_autofree char *path = g_strdup_printf("/proc/%ld/%s", pid, name);
	char *content;
	size_t len;

	return g_file_get_contents(path, &content, &len, NULL) ? g_bytes_new_take(content, len)
							       : NULL;
}

/* The file reads "pid (name) state parent ...". */
static long parent_process(long pid)
{
	g_autoptr(GBytes) status = process_file(pid, "stat");
	const char *after_name = status ? strrchr(slice_of_bytes(status).ptr, ')') : NULL;

	return after_name ? strtol(after_name + strlen(") S"), NULL, 10) : 0;
}

/* Git gives a hook no sign of --amend but its own command line, which only /proc shows. */
static bool git_is_amending(void)
{
	long pid = getppid();

	for (int depth = 0; depth < ANCESTORS_SEARCHED && pid > 0;
	     depth++, pid = parent_process(pid)) {
		g_autoptr(GBytes) command = process_file(pid, "cmdline");
		struct slice rest = slice_of_bytes(command);
		const char *program = git_next_field(&rest);
		bool commits = false, amends = false;
		if (!program || !g_str_has_suffix(program, "git"))
			continue;
		for (const char *word; (word = git_next_field(&rest));) {
			commits |= !strcmp(word, "commit");
			amends |= commits && strlen(word) > 3 && g_str_has_prefix("--amend", word);
		}
		if (commits)
			return amends;
	}
	return false;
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
	if (git_is_amending()) {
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
