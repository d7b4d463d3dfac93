#include "settle/merge-in-repo.h"

#include "git/config.h"
#include "git/trunk.h"
#include "git/versions.h"
#include "history/merge-base.h"
#include "history/rank.h"
#include "history/trunk-text.h"

struct surroundings {
	struct repo *repo;
	const struct operation *operation;
	const char *path;
	const struct merge_request *request;
	struct trunk_text *trunk_text;
	GPtrArray *standings;
	struct versions *history[SIDES];
	GPtrArray *earlier[SIDES];
	enum { UNCHECKED, CONFIRMED, DISPROVED } theirs, stillness;
	bool has_one_base;
	struct snapshot *files[SIDES];
	struct ledger *ledger;
	GError *failure;
};

static void surroundings_release(struct surroundings *surroundings)
{
	trunk_text_free(surroundings->trunk_text);
	g_clear_pointer(&surroundings->standings, g_ptr_array_unref);
	for (enum side side = BASE; side < SIDES; side++) {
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

static void prepare_standings(void *data)
{
	struct surroundings *surroundings = data;

	trunk_prepare(surroundings->repo);
	objects_prepare(surroundings->repo);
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
		surroundings->earlier[side] =
			g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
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

	return limits_load(surroundings->repo, surroundings->request->kind, limits, NULL);
}

static bool answer_held(const struct entry *entry, enum fate fate, void *data)
{
	struct surroundings *surroundings = data;

	objects_prepare(surroundings->repo);
	const struct trunk *trunk = trunk_of(surroundings->repo, failure_of(surroundings));
	if (trunk && trunk->checked_out && surroundings->operation->keeps_both &&
	    know_theirs(surroundings))
		return true;
	return trunk_text_holds(entry, fate, surroundings->trunk_text);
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

static const struct log *answer_sibling(enum side side, const struct kind *kind, void *data)
{
	struct surroundings *surroundings = data;
	const struct log *log = NULL;

	if (kind->path && open_projects(surroundings) && surroundings->files[side])
		ledger_read(surroundings->ledger, surroundings->files[side],
			    surroundings->ledger->layout->paths[kind->id], &log,
			    failure_of(surroundings));
	return log;
}

/* The project at the base. False if that is not known. */
static bool open_base(struct surroundings *surroundings)
{
	const struct operation *operation = surroundings->operation;

	if (!open_projects(surroundings) || !surroundings->files[THEIRS])
		return false;
	if (surroundings->files[BASE])
		return true;
	g_autofree char *parent = g_strconcat(operation->theirs, "^", NULL);
	g_auto(GStrv) commits = operation->keeps_both
					? ancestor_commits(surroundings->repo, operation->ours,
							   operation->theirs, NULL)
					: g_strsplit(parent, " ", 1);
	surroundings->files[BASE] =
		snapshot_of_commit(surroundings->repo, commits ? commits[0] : NULL);
	surroundings->has_one_base = commits && g_strv_length(commits) == 1;
	return true;
}

static bool keeps_numbers_of_base(struct surroundings *surroundings, enum side side)
{
	g_autoptr(Renumbering) moves =
		ledger_compare(surroundings->ledger, surroundings->files[BASE],
			       surroundings->files[side], NULL, NULL);

	return moves && !renumbering_moves_anything(moves);
}

static bool answer_nothing_moved(void *data)
{
	struct surroundings *surroundings = data;

	if (surroundings->stillness == UNCHECKED)
		surroundings->stillness =
			open_base(surroundings) && surroundings->has_one_base &&
					keeps_numbers_of_base(surroundings, OURS) &&
					keeps_numbers_of_base(surroundings, THEIRS)
				? CONFIRMED
				: DISPROVED;
	return surroundings->stillness == CONFIRMED;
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
	g_autoptr(Renumbering) their_moves = ledger_compare(ledger, theirs, ours, NULL, NULL);
	if (!their_moves || !renumbering_moves_anything(their_moves) ||
	    layout_classify(ledger->layout, surroundings->path) != request.kind ||
	    !open_base(surroundings))
		return NULL;

	g_autoptr(Snapshot) base = snapshot_copy(surroundings->files[BASE]);
	g_autoptr(Renumbering) base_moves = ledger_compare(ledger, base, ours, NULL, NULL);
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
					     .trunk_text =
						     trunk_text_new(repo, request->kind, path) };
	struct merge_request informed = *request;

	informed.context = (struct merge_context){
		.standings = answer_standings,
		.expect_clash = prepare_standings,
		.earlier = answer_earlier,
		.sibling = answer_sibling,
		.nothing_moved = answer_nothing_moved,
		.limits = answer_limits,
		.held = answer_held,
		.data = &surroundings,
		.base_is_ancestor = operation->keeps_both,
		.is_renumbered = operation->restate != NULL,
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
