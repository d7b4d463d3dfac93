#include "settle/merge-in-repo.h"

#include "git/config.h"
#include "git/trunk.h"
#include "git/versions.h"
#include "history/meaning.h"
#include "history/trunk-text.h"
#include "renumber/infer.h"
#include "settle/record-copies.h"

struct answers {
	struct repo *repo;
	const struct merge_commits *commits;
	const char *path;
	const struct merge_request *request;
	struct trunk_text *trunk_text;
	struct ranks *ranks;
	struct versions *history[SIDES];
	GPtrArray *earlier[SIDES];
	enum { UNCHECKED, CONFIRMED, DISPROVED } theirs, stillness;
	struct sides *sides; /* ours, and theirs if that is known */
	GError *failure;
};

static void answers_release(struct answers *answers)
{
	trunk_text_free(answers->trunk_text);
	g_clear_pointer(&answers->ranks, ranks_free);
	for (enum side side = BASE; side < SIDES; side++) {
		g_clear_pointer(&answers->history[side], versions_free);
		g_clear_pointer(&answers->earlier[side], g_ptr_array_unref);
	}
	g_clear_pointer(&answers->sides, sides_free);
	g_clear_error(&answers->failure);
}

/* Only the first failure is kept. */
static GError **failure_of(struct answers *answers)
{
	return answers->failure ? NULL : &answers->failure;
}

/* A stash that is applied during a rebase is not the commit that is being picked. */
static bool know_theirs(struct answers *answers)
{
	const struct merge_commits *commits = answers->commits;
	g_autoptr(GBytes) text = NULL;

	if (answers->theirs == UNCHECKED) {
		if (commits->theirs)
			object_read_at(answers->repo, commits->theirs, answers->path, &text,
				       failure_of(answers));
		answers->theirs = text && (commits->renumber ||
					   bytes_equal(text, answers->request->text[THEIRS]))
					  ? CONFIRMED
					  : DISPROVED;
	}
	return answers->theirs == CONFIRMED;
}

static void prepare_ranks(void *data)
{
	struct answers *answers = data;

	trunk_prepare(answers->repo);
	objects_prepare(answers->repo);
}

static const struct ranks *answer_ranks(long contested, void *data)
{
	struct answers *answers = data;
	struct rank_query query = { answers->repo,
				    answers->request->kind,
				    answers->path,
				    answers->commits->ours,
				    answers->commits->target,
				    .our_text = answers->commits->is_settled
							? answers->request->text[OURS]
							: NULL };

	if (!answers->ranks && (answers->ranks = ranks_load(&query, failure_of(answers))))
		ranks_add_retired(answers->ranks, &query, contested, NULL, failure_of(answers));
	return answers->ranks;
}

static struct versions *open_history(struct answers *answers, enum side side)
{
	const struct merge_commits *commits = answers->commits;
	const char *theirs = know_theirs(answers) ? commits->theirs : NULL;
	const char *tip = side == OURS                   ? commits->ours
			  : theirs && commits->their_tip ? commits->their_tip
							 : theirs;
	const char *other = side == THEIRS ? commits->ours : commits->keeps_both ? theirs : NULL;

	return tip ? versions_open(answers->repo,
				   ARGS("--full-history", SINCE_BIRTH, tip, "--not", other),
				   answers->path, failure_of(answers))
		   : NULL;
}

static GBytes *answer_earlier(enum side side, size_t index, void *data)
{
	struct answers *answers = data;
	const struct merge_commits *commits = answers->commits;

	if (!answers->earlier[side]) {
		answers->earlier[side] =
			g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
		answers->history[side] = open_history(answers, side);
	}
	GPtrArray *texts = answers->earlier[side];
	while (index >= texts->len && answers->history[side]) {
		g_autoptr(GBytes) text =
			versions_next(answers->history[side], NULL, failure_of(answers));
		if (!text)
			break;
		g_ptr_array_add(texts, commits->renumber
					       ? commits->renumber(side, text, commits->data,
								   failure_of(answers))
					       : g_steal_pointer(&text));
	}
	return index < texts->len ? texts->pdata[index] : NULL;
}

/* Limits that are set wrongly must not stop a merge; `compact` and the commit hook report them. */
static bool answer_limits(struct limits *limits, void *data)
{
	struct answers *answers = data;

	return limits_load(answers->repo, answers->request->kind, limits, NULL);
}

static bool answer_held(const struct entry *entry, enum fate fate, void *data)
{
	struct answers *answers = data;

	objects_prepare(answers->repo);
	const struct trunk *trunk = trunk_of(answers->repo, failure_of(answers));
	if (trunk && trunk->checked_out && answers->commits->keeps_both && know_theirs(answers))
		return true;
	return trunk_text_holds(entry, fate, answers->trunk_text);
}

/* The rest of the project on one side; NULL if that is not known. */
static struct project *project_on(struct answers *answers, enum side side)
{
	const struct merge_commits *commits = answers->commits;

	if (!answers->sides &&
	    sides_add_commit(answers->sides = sides_new(), answers->repo, commits->ours,
			     failure_of(answers)) &&
	    know_theirs(answers))
		sides_add_commit(answers->sides, answers->repo, commits->theirs,
				 failure_of(answers));
	struct sides *sides = answers->sides;
	if (side != BASE)
		return side <= sides->all->len ? sides_at(sides, side - 1)->project : NULL;
	if (sides->all->len == 2 && !sides->base.project && !commits->keeps_both)
		sides_set_pick(sides, NULL, failure_of(answers));
	sides_find_base(sides, failure_of(answers));
	return sides->base.project;
}

static const struct log *answer_sibling(enum side side, const struct kind *kind, void *data)
{
	struct project *project = kind->path ? project_on(data, side) : NULL;
	const struct log *log = NULL;

	if (project)
		project_log(project, kind, project->layout->paths[kind->id], &log,
			    failure_of(data));
	return log;
}

static bool answer_are_two_records(struct slice spelled, void *data)
{
	struct answers *answers = data;
	struct project *ours = project_on(answers, OURS), *theirs = project_on(answers, THEIRS);
	g_autofree char *slug =
		g_uri_unescape_segment(spelled.ptr, spelled.ptr + spelled.len, NULL);
	g_autoptr(GError) err = NULL;
	bool are_two = false;

	if (ours && theirs &&
	    !record_copies_are_two(answers->request->kind, slug ? slice_of(slug) : spelled, ours,
				   theirs, &are_two, &err))
		g_propagate_error(failure_of(answers), g_steal_pointer(&err));
	return are_two;
}

static bool keeps_numbers_of_base(struct answers *answers, enum side side)
{
	g_autoptr(Renumbering) moves = renumbering_infer(
		project_on(answers, BASE), project_on(answers, side), NULL, failure_of(answers));

	return moves && !renumbering_moves_anything(moves);
}

/* A base that was made of several may have had its own entries moved. */
static bool answer_nothing_moved(void *data)
{
	struct answers *answers = data;
	const struct project *base =
		answers->stillness == UNCHECKED ? project_on(answers, BASE) : NULL;

	if (answers->stillness == UNCHECKED)
		answers->stillness = base && !snapshot_edited(base->files)->len &&
						     keeps_numbers_of_base(answers, OURS) &&
						     keeps_numbers_of_base(answers, THEIRS)
					     ? CONFIRMED
					     : DISPROVED;
	return answers->stillness == CONFIRMED;
}

/*
 * A conflict may be no more than their old numbers for entries that an earlier merge, squash or
 * pick has moved on our side. Gives NULL unless renumbering those makes the merge clean.
 */
static struct merge_result *merge_in_our_numbers(struct answers *answers,
						 struct merge_request request)
{
	struct project *ours = project_on(answers, OURS);

	if (!project_on(answers, THEIRS) || project_kind(ours, answers->path) != request.kind ||
	    project_kind(project_on(answers, THEIRS), answers->path) != request.kind ||
	    !sides_infer(answers->sides, ours, failure_of(answers)) ||
	    !sides_move_anything(answers->sides) || !project_on(answers, BASE) ||
	    !sides_infer(answers->sides, ours, failure_of(answers)))
		return NULL;
	const struct side_version *base = &answers->sides->base,
				  *theirs = sides_at(answers->sides, 1);
	g_autoptr(GBytes) old =
		side_renumber(base, base, request.text[BASE], answers->path, failure_of(answers));
	g_autoptr(GBytes) new = side_renumber(theirs, base, request.text[THEIRS], answers->path,
					      failure_of(answers));
	request.text[BASE] = old;
	request.text[THEIRS] = new;
	g_autoptr(MergeResult) result =
		old && new ? merge_file(&request, failure_of(answers)) : NULL;
	return result && !result->conflicts ? g_steal_pointer(&result) : NULL;
}

struct merge_result *merge_in_repo(struct repo *repo, const struct merge_commits *commits,
				   const char *path, const struct merge_request *request,
				   GError **err)
{
	struct answers answers = { repo, commits, path, request,
				   .trunk_text = trunk_text_new(repo, request->kind, path) };
	struct merge_request informed = *request;

	informed.context = (struct merge_context){
		.ranks = answer_ranks,
		.expect_clash = prepare_ranks,
		.earlier = answer_earlier,
		.sibling = answer_sibling,
		.nothing_moved = answer_nothing_moved,
		.are_two_records = answer_are_two_records,
		.limits = answer_limits,
		.held = answer_held,
		.data = &answers,
		.repo = repo,
		.base_is_ancestor = commits->keeps_both,
		.is_renumbered = commits->renumber != NULL,
	};
	g_autoptr(MergeResult) result = merge_file(&informed, err);
	if (result && result->conflicts) {
		struct merge_result *better =
			commits->renumber ? NULL : merge_in_our_numbers(&answers, informed);
		informed.markers.show_base = !better && config_shows_base(repo);
		if (better || informed.markers.show_base) {
			merge_result_free(result);
			result = better ? better : merge_file(&informed, err);
		}
	}
	bool trusted =
		result && (!answers.failure || error_fatal(err, "%s", answers.failure->message));
	answers_release(&answers);
	return trusted ? g_steal_pointer(&result) : NULL;
}
