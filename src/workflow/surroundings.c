#include "workflow/surroundings.h"

#include "base/file.h"
#include "git/trunk.h"
#include "git/versions.h"
#include "memory/holdings.h"

struct surroundings {
	struct repo *repo;
	const struct operation *operation;
	const char *path;
	const struct merge_request *request;
	struct holdings *holdings;
	GPtrArray *standings;
	struct versions *history[SIDES];
	GPtrArray *earlier[SIDES];
	enum { UNCHECKED, CONFIRMED, DISPROVED } theirs;
	GError *failure;
};

static GPtrArray *texts_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
}

struct surroundings *surroundings_new(struct repo *repo, const struct operation *operation,
				      const char *path, const struct merge_request *request)
{
	struct surroundings *surroundings = g_new(struct surroundings, 1);

	*surroundings =
		(struct surroundings){ repo, operation, path, request,
				       .holdings = holdings_new(repo, request->artifact, path) };
	return surroundings;
}

void surroundings_free(struct surroundings *surroundings)
{
	holdings_free(surroundings->holdings);
	g_clear_pointer(&surroundings->standings, g_ptr_array_unref);
	for (enum side side = OURS; side < SIDES; side++) {
		g_clear_pointer(&surroundings->history[side], versions_free);
		g_clear_pointer(&surroundings->earlier[side], g_ptr_array_unref);
	}
	g_clear_error(&surroundings->failure);
	g_free(surroundings);
}

/* Only the first failure is kept. */
static GError **failure_of(struct surroundings *surroundings)
{
	return surroundings->failure ? NULL : &surroundings->failure;
}

bool surroundings_held_up(const struct surroundings *surroundings, GError **err)
{
	return !surroundings->failure || error_fatal(err, "%s", surroundings->failure->message);
}

static bool read_at(struct repo *repo, const char *commit, const char *path, GBytes **text,
		    GError **err)
{
	g_autofree char *name = g_strconcat(commit, ":", path, NULL);

	return object_read(repo, name, NULL, text, err);
}

bool surroundings_know_theirs(struct surroundings *surroundings)
{
	const char *commit = surroundings->operation->theirs;
	g_autoptr(GBytes) text = NULL;

	if (surroundings->theirs == UNCHECKED) {
		if (commit)
			read_at(surroundings->repo, commit, surroundings->path, &text, NULL);
		surroundings->theirs =
			text && bytes_equal(text, surroundings->request->text[THEIRS]) ? CONFIRMED
										       : DISPROVED;
	}
	return surroundings->theirs == CONFIRMED;
}

/* `git pull URL main` leaves no remote ref to show that it fetched a trunk. */
static bool was_fetched_as(const struct repo *repo, const char *commit, const char *branch)
{
	g_autofree char *path = repo_git_path(repo, "FETCH_HEAD");
	g_autofree char *fetched = file_read_trimmed(path);
	g_autofree char *line = g_strdup_printf("%s\t\tbranch '%s' of ", commit, branch);

	return fetched && g_str_has_prefix(fetched, line) &&
	       !g_str_has_prefix(fetched + strlen(line), ".\n") &&
	       strcmp(fetched + strlen(line), ".");
}

GPtrArray *standings_read(struct repo *repo, const char *path, const char *target,
			  bool published_only, GError **err)
{
	objects_prepare(repo);
	const struct trunk *trunk = trunk_of(repo, err);
	g_autoptr(GPtrArray) commits = g_ptr_array_new();
	g_autoptr(GPtrArray) texts = texts_new();

	if (!trunk)
		return NULL;
	if (target && trunk->name && was_fetched_as(repo, target, trunk->name))
		g_ptr_array_add(commits, (char *)target);
	for_each_ptr(char, ref, trunk->published) {
		struct object_id id;
		if (!object_resolve(repo, ref, &id, err))
			return NULL;
		g_ptr_array_insert(commits, g_strcmp0(id.hex, target) ? -1 : 0, ref);
	}
	if (trunk->upstream && !published_only)
		g_ptr_array_add(commits, trunk->upstream);
	if (trunk->local && !published_only)
		g_ptr_array_add(commits, trunk->local);
	for_each_ptr(const char, commit, commits) {
		g_autoptr(GBytes) text = NULL;
		if (!read_at(repo, commit, path, &text, err))
			return NULL;
		if (text && !g_ptr_array_find_with_equal_func(texts, text, g_bytes_equal, NULL))
			g_ptr_array_add(texts, g_steal_pointer(&text));
	}
	return g_steal_pointer(&texts);
}

static const GPtrArray *answer_standings(void *data)
{
	struct surroundings *surroundings = data;

	if (!surroundings->standings)
		surroundings->standings = standings_read(surroundings->repo, surroundings->path,
							 surroundings->operation->target, false,
							 failure_of(surroundings));
	return surroundings->standings;
}

static struct versions *open_history(struct surroundings *surroundings, enum side side)
{
	const struct operation *operation = surroundings->operation;
	const char *theirs = surroundings_know_theirs(surroundings) ? operation->theirs : NULL;
	const char *tip = side == OURS                     ? operation->ours
			  : theirs && operation->their_tip ? operation->their_tip
							   : theirs;
	const char *other = side == THEIRS          ? operation->ours
			    : operation->keeps_both ? theirs
						    : NULL;

	return tip ? versions_open(surroundings->repo, ARGS("--full-history", tip, "--not", other),
				   surroundings->path, failure_of(surroundings))
		   : NULL;
}

static GBytes *answer_earlier(enum side side, size_t index, void *data)
{
	struct surroundings *surroundings = data;

	if (!surroundings->earlier[side]) {
		surroundings->earlier[side] = texts_new();
		surroundings->history[side] = open_history(surroundings, side);
	}
	GPtrArray *texts = surroundings->earlier[side];
	while (index >= texts->len && surroundings->history[side]) {
		const struct operation *operation = surroundings->operation;
		g_autoptr(GBytes) text =
			versions_next(surroundings->history[side], NULL, failure_of(surroundings));
		if (!text)
			break;
		g_ptr_array_add(texts, operation->restate
					       ? operation->restate(side, text, operation->data)
					       : g_steal_pointer(&text));
	}
	return index < texts->len ? texts->pdata[index] : NULL;
}

static bool answer_limits(struct limits *limits, void *data)
{
	struct surroundings *surroundings = data;

	return limits_load(surroundings->repo, surroundings->request->artifact, limits, NULL);
}

static bool answer_held(const struct entry *entry, enum fate fate, void *data)
{
	struct surroundings *surroundings = data;

	objects_prepare(surroundings->repo);
	const struct trunk *trunk = trunk_of(surroundings->repo, failure_of(surroundings));
	if (trunk && trunk->checked_out && surroundings->operation->keeps_both &&
	    surroundings_know_theirs(surroundings))
		return true;
	return holdings_hold(entry, fate, surroundings->holdings);
}

struct merge_context surroundings_context(struct surroundings *surroundings)
{
	return (struct merge_context){ answer_standings, answer_earlier,
				       answer_limits,    answer_held,
				       surroundings,     surroundings->operation->keeps_both };
}
