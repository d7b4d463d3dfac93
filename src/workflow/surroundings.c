#include "workflow/surroundings.h"

#include "base/file.h"
#include "git/config.h"
#include "git/trunk.h"
#include "git/versions.h"
#include "memory/fingerprint.h"
#include "memory/holdings.h"
#include "merge/promise.h"
#include "workflow/ancestor.h"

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
	struct snapshot *files[SIDES];
	struct ledger *ledger;
	GError *failure;
};

static GPtrArray *texts_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
}

static void surroundings_release(struct surroundings *surroundings)
{
	holdings_free(surroundings->holdings);
	g_clear_pointer(&surroundings->standings, g_ptr_array_unref);
	for (enum side side = OURS; side < SIDES; side++) {
		g_clear_pointer(&surroundings->files[side], snapshot_free);
		g_clear_pointer(&surroundings->history[side], versions_free);
		g_clear_pointer(&surroundings->earlier[side], g_ptr_array_unref);
	}
	g_clear_error(&surroundings->failure);
	g_clear_pointer(&surroundings->ledger, ledger_free);
}

/* Only the first failure is kept. */
static GError **failure_of(struct surroundings *surroundings)
{
	return surroundings->failure ? NULL : &surroundings->failure;
}

static bool know_theirs(struct surroundings *surroundings)
{
	const char *commit = surroundings->operation->theirs;
	g_autoptr(GBytes) text = NULL;

	if (surroundings->theirs == UNCHECKED) {
		if (commit)
			object_read_at(surroundings->repo, commit, surroundings->path, &text, NULL);
		surroundings->theirs =
			text && (surroundings->operation->restate ||
				 bytes_equal(text, surroundings->request->text[THEIRS]))
				? CONFIRMED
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
	for_each_ptr(char, ref, trunk->published) {
		struct object_id id;
		if (!object_resolve(repo, ref, &id, err))
			return NULL;
		g_ptr_array_insert(commits, g_strcmp0(id.hex, target) ? -1 : 0, ref);
	}
	if (target && trunk->name && was_fetched_as(repo, target, trunk->name))
		g_ptr_array_add(commits, (char *)target);
	if (trunk->upstream && !published_only)
		g_ptr_array_add(commits, trunk->upstream);
	if (trunk->local && !published_only)
		g_ptr_array_add(commits, trunk->local);
	for_each_ptr(const char, commit, commits) {
		g_autoptr(GBytes) text = NULL;
		if (!object_read_at(repo, commit, path, &text, err))
			return NULL;
		if (text && !g_ptr_array_find_with_equal_func(texts, text, g_bytes_equal, NULL))
			g_ptr_array_add(texts, g_steal_pointer(&text));
	}
	return g_steal_pointer(&texts);
}

GArray *published_breaches(struct repo *repo, const char *path, const struct log *published,
			   const struct log *now)
{
	GArray *moves = promise_breaches(published, now);
	g_autoptr(GPtrArray) trunks =
		moves->len ? standings_read(repo, path, NULL, true, NULL) : NULL;
	long lowest = G_MAXLONG;

	for (guint i = 0; i < moves->len; i++)
		lowest = MIN(lowest, g_array_index(moves, struct move, i).from);
	const struct entry *holder = log_find(now, lowest);
	for (guint i = 0; holder && trunks && i < trunks->len; i++) {
		g_autoptr(Log) other = log_parse(now->artifact, trunks->pdata[i], NULL);
		const struct entry *there = other ? log_find(other, lowest) : NULL;
		if (there &&
		    entry_print(there, PRINT_HEADLINE) == entry_print(holder, PRINT_HEADLINE))
			g_array_set_size(moves, 0);
	}
	return moves;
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
	const char *theirs = know_theirs(surroundings) ? operation->theirs : NULL;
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
	    know_theirs(surroundings))
		return true;
	return holdings_hold(entry, fate, surroundings->holdings);
}

/* The rest of the project on both sides. False if ours cannot be read; theirs may be unknown. */
static bool open_projects(struct surroundings *surroundings)
{
	if (!surroundings->files[OURS]) {
		surroundings->files[OURS] =
			snapshot_of_commit(surroundings->repo, surroundings->operation->ours);
		surroundings->ledger =
			ledger_open(surroundings->files[OURS], failure_of(surroundings));
		if (know_theirs(surroundings))
			surroundings->files[THEIRS] = snapshot_of_commit(
				surroundings->repo, surroundings->operation->theirs);
	}
	return surroundings->ledger;
}

static const struct log *answer_sibling(enum side side, const struct artifact *artifact, void *data)
{
	struct surroundings *surroundings = data;
	const struct log *log = NULL;

	if (artifact->path && open_projects(surroundings) && surroundings->files[side])
		ledger_read(surroundings->ledger, surroundings->files[side],
			    surroundings->ledger->layout->paths[artifact->id], &log,
			    failure_of(surroundings));
	return log;
}

static struct snapshot *open_base(struct surroundings *surroundings)
{
	const struct operation *operation = surroundings->operation;
	g_autofree char *parent = g_strconcat(operation->theirs, "^", NULL);

	if (!operation->keeps_both)
		return snapshot_of_commit(surroundings->repo, parent);
	g_auto(GStrv) commits =
		ancestor_commits(surroundings->repo, operation->ours, operation->theirs, NULL);
	return snapshot_of_commit(surroundings->repo, commits ? commits[0] : NULL);
}

/*
 * A conflict may be no more than their old numbers for entries that an earlier merge, squash or
 * pick has moved on our side. Gives NULL unless translating those makes the merge clean.
 */
static struct merge_result *merge_in_our_numbers(struct surroundings *surroundings,
						 struct merge_request request)
{
	if (!open_projects(surroundings) || !surroundings->files[THEIRS])
		return NULL;
	struct ledger *ledger = surroundings->ledger;
	struct snapshot *ours = surroundings->files[OURS], *theirs = surroundings->files[THEIRS];
	g_autoptr(Translation) their_moves = ledger_compare(ledger, theirs, ours, NULL, NULL);
	if (!their_moves || !translation_moves_anything(their_moves) ||
	    layout_classify(ledger->layout, surroundings->path) != request.artifact)
		return NULL;

	g_autoptr(Snapshot) base = open_base(surroundings);
	g_autoptr(Translation) base_moves = ledger_compare(ledger, base, ours, NULL, NULL);
	struct source old = { base, base_moves, NULL };
	g_autoptr(GBytes) base_text = NULL;
	g_autoptr(GBytes) their_text = NULL;
	snapshot_put(base, surroundings->path, request.text[BASE]);
	if (!base_moves ||
	    !source_translate(ledger, old, old, surroundings->path, false, &base_text, NULL) ||
	    !source_translate(ledger, (struct source){ theirs, their_moves, NULL }, old,
			      surroundings->path, false, &their_text, NULL))
		return NULL;
	request.text[BASE] = base_text;
	request.text[THEIRS] = their_text;
	request.parsed[BASE] = request.parsed[THEIRS] = NULL;
	g_autoptr(MergeResult) result = merge_file(&request, NULL);
	return result && !result->conflicts ? g_steal_pointer(&result) : NULL;
}

struct merge_result *merge_in_repo(struct repo *repo, const struct operation *operation,
				   const char *path, const struct merge_request *request,
				   bool *knew_theirs, GError **err)
{
	struct surroundings surroundings = { repo, operation, path, request,
					     .holdings =
						     holdings_new(repo, request->artifact, path) };
	struct merge_request informed = *request;

	informed.context = (struct merge_context){
		answer_standings, answer_earlier, answer_sibling,        answer_limits,
		answer_held,      &surroundings,  operation->keeps_both, operation->restate != NULL
	};
	g_autoptr(MergeResult) result = merge_file(&informed, err);
	if (result && result->conflicts) {
		struct merge_result *better =
			operation->restate ? NULL : merge_in_our_numbers(&surroundings, informed);
		informed.markers.show_base = !better && config_shows_base(repo);
		if (better || informed.markers.show_base) {
			merge_result_free(result);
			result = better ? better : merge_file(&informed, err);
		}
	}
	if (knew_theirs && result && result->moves->len)
		*knew_theirs = know_theirs(&surroundings);
	bool trusted = result && (!surroundings.failure ||
				  error_fatal(err, "%s", surroundings.failure->message));
	surroundings_release(&surroundings);
	return trusted ? g_steal_pointer(&result) : NULL;
}
