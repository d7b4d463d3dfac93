#include "settle/record-merge.h"

#include "memory/pairing.h"
#include "memory/record-kind.h"
#include "memory/record.h"
#include "merge/prose.h"
#include "renumber/assign.h"
#include "renumber/attachments.h"
#include "renumber/records.h"

static bool is_stuck(const struct record_merge *merge, const struct entry *entry)
{
	g_autofree char *path = record_path(entry);

	return strings_contain(merge->stuck, path);
}

/* One that has another slug is the same if git has found it renamed, and stopped at both names. */
static struct pairing *pair_with_base(const struct record_merge *merge, const struct log *base,
				      const struct log *side)
{
	struct pairing *pairing = pairing_find(base, side);

	for (const struct entry *old = base->entries; old < log_end(base); old++) {
		const struct entry *new =
			pairing_successor(pairing, old) ? NULL : log_find(side, old->number);
		if (new && !pairing_predecessor(pairing, new) && is_stuck(merge, old) &&
		    is_stuck(merge, new))
			pairing_add(pairing, old, new);
	}
	return pairing;
}

/* Of records that both sides added, those with one title and gist are copies of one. */
static GArray *find_claimants(const struct record_merge *merge, const struct log *const log[SIDES])
{
	g_autoptr(Pairing) ours = pair_with_base(merge, log[BASE], log[OURS]),
			   theirs = pair_with_base(merge, log[BASE], log[THEIRS]),
			   across = pairing_find(log[OURS], log[THEIRS]);
	g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
	GArray *claimants = g_array_new(FALSE, FALSE, sizeof(struct claimant));

	for (const struct entry *own = log[OURS]->entries; own < log_end(log[OURS]); own++) {
		const struct entry *old = pairing_predecessor(ours, own),
				   *other = pairing_successor(old ? theirs : across,
							      old ? old : own);
		if (!old && other &&
		    (pairing_predecessor(theirs, other) ||
		     entry_print(own, PRINT_EXACT) != entry_print(other, PRINT_EXACT)))
			other = NULL;
		g_hash_table_add(taken, (void *)other);
		g_array_append_vals(claimants, &(struct claimant){ .in = { old, own, other } }, 1);
	}
	for (const struct entry *other = log[THEIRS]->entries; other < log_end(log[THEIRS]);
	     other++)
		if (!g_hash_table_contains(taken, other))
			g_array_append_vals(
				claimants,
				&(struct claimant){
					.in = { pairing_predecessor(theirs, other), NULL, other } },
				1);
	return claimants;
}

/* The one whose name it gets. */
static const struct entry *entry_of(const struct claimant *claimant)
{
	const struct entry *const *in = claimant->in;
	bool they_retitled = in[BASE] && in[THEIRS] && !in[THEIRS]->lacks_slug &&
			     !slice_equal(in[BASE]->title, in[THEIRS]->title);

	return in[in[OURS] && !they_retitled ? OURS : THEIRS];
}

/* The sides have renamed it, and to two numbers, which git calls a conflict of renames. */
static bool is_numbered_apart(const struct record_merge *merge, const struct claimant *claimant)
{
	const struct entry *const *in = claimant->in;

	return in[OURS] && in[THEIRS] && in[OURS]->number != in[THEIRS]->number &&
	       is_stuck(merge, in[OURS]);
}

/* Takes away the names that it has left. Git may have put anything there. */
static bool vacate(const struct record_merge *merge, const struct claimant *claimant, GError **err)
{
	bool is_apart = !entry_of(claimant)->lacks_slug && is_numbered_apart(merge, claimant);

	for (enum side side = is_apart ? BASE : OURS; side < SIDES; side++) {
		const struct entry *entry = claimant->in[side];
		g_autofree char *path =
			entry && (entry->lacks_slug || is_apart) ? record_path(entry) : NULL;
		bool moves = path && entry->number != claimant->number;
		if (moves || (path && strings_contain(merge->stuck, path)))
			snapshot_put(merge->files, path, NULL);
		if (!moves)
			continue;
		g_autoptr(GPtrArray) attachments =
			attachments_list(sides_project(merge->sides, side)->files, entry, err);
		if (!attachments)
			return false;
		for_each_ptr(const char, attachment, attachments)
			snapshot_put(merge->files, attachment, NULL);
	}
	return true;
}

static bool is_vacated(const struct record_merge *merge, const struct claimant *claimant)
{
	bool vacated = false;

	for (enum side side = OURS; side < SIDES; side++) {
		g_autofree char *path = claimant->in[side] ? record_path(claimant->in[side]) : NULL;
		vacated |= path && strings_contain(snapshot_edited(merge->files), path);
	}
	return vacated;
}

static bool merge_record(const struct record_merge *merge, const struct claimant *claimant,
			 GError **err)
{
	g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	g_autofree char *new = record_path_as(entry_of(claimant), claimant->number);
	struct merge_request request = { &kinds[KIND_DESIGN], .context = MERGE_ALONE };

	for (enum side side = BASE; side < SIDES; side++) {
		const struct entry *entry = claimant->in[side];
		g_autofree char *path = entry ? record_path(entry) : NULL;
		GBytes *text;
		if (!entry)
			continue;
		if (!snapshot_read(sides_project(merge->sides, side)->files, path, &text, err) ||
		    !record_check_text(text, path, err))
			return false;
		request.text[side] =
			entry->number == claimant->number
				? g_bytes_ref(text)
				: record_renumber(text, entry->number, claimant->number);
		g_ptr_array_add(texts, request.text[side]);
	}
	g_autoptr(MergeResult) result = merge_file(&request, err);
	if (!result)
		return false;
	bool is_removed = claimant->in[BASE] && !(claimant->in[OURS] && claimant->in[THEIRS]);
	if (result->conflicts)
		g_ptr_array_add(merge->conflicts, g_strdup(new));
	if (result->conflicts || !is_removed)
		snapshot_put(merge->files, new, result->text);
	return true;
}

/* `path` is its name beside `entry`. One whose name no record has left stays as git has it. */
static bool merge_attachment(const struct record_merge *merge, const struct claimant *claimant,
			     const struct entry *entry, const char *path, GError **err)
{
	g_autofree char *new = attachment_path_as(entry, path, claimant->number);
	GBytes *saved[SIDES] = { 0 };
	struct slice text[SIDES];
	bool is_displaced = false, is_executable = false, is_link = false;

	for (enum side side = BASE; side < SIDES; side++) {
		if (!claimant->in[side])
			continue;
		g_autofree char *own = attachment_path_as(entry, path, claimant->in[side]->number);
		struct snapshot *files = sides_project(merge->sides, side)->files;
		is_displaced |= strings_contain(snapshot_edited(merge->files), own);
		if (!snapshot_read(files, own, &saved[side], err))
			return false;
		is_link |= snapshot_link(files, own) != NULL;
		is_executable |= side != BASE && snapshot_is_executable(files, own);
	}
	if (!is_displaced)
		return true;
	slices_of_sides(saved, text);
	g_autoptr(GBytes) merged = prose_merge(text);
	if (!merged || is_link) {
		error_refuse(err, "'%s' moves with its record, but %s", path,
			     is_link ? "is a link or a submodule" : "both sides have changed it");
		return error_hint(err, "give each record its name by hand, and 'git add' it");
	}
	bool is_removed =
		saved[BASE] && !(saved[OURS] && saved[THEIRS]) && !g_bytes_get_size(merged);
	snapshot_put(merge->files, new, is_removed ? NULL : merged);
	snapshot_set_executable(merge->files, new, is_executable);
	return true;
}

static bool merge_attachments(const struct record_merge *merge, const struct claimant *claimant,
			      GError **err)
{
	for (enum side side = OURS; side < SIDES; side++) {
		const struct entry *entry = claimant->in[side];
		g_autoptr(GPtrArray) paths =
			entry ? attachments_list(sides_project(merge->sides, side)->files, entry,
						 err)
			      : g_ptr_array_new();
		if (!paths)
			return false;
		for_each_ptr(const char, path, paths)
			if (!merge_attachment(merge, claimant, entry, path, err))
				return false;
	}
	return true;
}

/* What no side has in the folder is the user's, and belongs to the record that was checked out. */
static bool take_untracked(const struct record_merge *merge, const struct claimant *claimant,
			   const struct log *home, GError **err)
{
	const struct entry *entry = claimant->in[merge->rebased ? THEIRS : OURS];

	/* A later pick would take them for those of the record that it brings to that name. */
	if (!entry || !entry->lacks_slug || entry->number == claimant->number ||
	    (home && log_find(home, claimant->number)))
		return true;
	g_autoptr(GPtrArray) paths = attachments_list(merge->disk, entry, err);
	if (!paths)
		return false;
	for_each_ptr(const char, path, paths) {
		g_autofree char *new = attachment_path_as(entry, path, claimant->number);
		bool is_tracked = strings_contain(snapshot_edited(merge->files), path);
		for (enum side side = OURS; !is_tracked && side < SIDES; side++)
			if (!snapshot_has_any(sides_project(merge->sides, side)->files, path,
					      &is_tracked, err))
				return false;
		if (g_str_has_suffix(path, "/.git"))
			return refuse_checkout(path, err);
		if (!is_tracked && !strings_contain(snapshot_edited(merge->files), new))
			snapshot_rename_unread(merge->disk, path, new);
	}
	return true;
}

static bool take_all_untracked(const struct record_merge *merge, const GArray *claimants,
			       GError **err)
{
	const struct rank_query *query = &merge->query;
	g_autoptr(Project) rebased =
		merge->rebased ? project_at(query->repo, merge->rebased, err) : NULL;
	const struct log *home = NULL;

	if (*err || (rebased && !project_log(rebased, query->kind, query->path, &home, err)))
		return false;
	for (guint i = claimants->len; i--;)
		if (!take_untracked(merge, &g_array_index(claimants, struct claimant, i), home,
				    err))
			return false;
	return true;
}

bool records_merge(const struct record_merge *merge, GError **err)
{
	const struct rank_query *query = &merge->query;
	g_autoptr(Ranks) ranks = ranks_load(query, err);
	struct assignment assignment = { .ranks = ranks_as_given, .data = ranks };

	for (enum side side = BASE; ranks && side < SIDES; side++)
		if (!project_log(sides_project(merge->sides, side), query->kind, query->path,
				 &assignment.log[side], err))
			return false;
	if (!ranks ||
	    !ranks_add_retired(ranks, query, log_next_number(assignment.log[BASE]), NULL, err))
		return false;
	g_autoptr(GArray) claimants = assignment.claimants = find_claimants(merge, assignment.log);
	assignment.moves = merge->moves;
	assign_numbers(&assignment);
	for (guint i = 0; i < claimants->len; i++)
		if (!vacate(merge, &g_array_index(claimants, struct claimant, i), err))
			return false;
	for (guint i = 0; i < claimants->len; i++) {
		const struct claimant *claimant = &g_array_index(claimants, struct claimant, i);
		if (is_vacated(merge, claimant) && (!merge_record(merge, claimant, err) ||
						    !merge_attachments(merge, claimant, err)))
			return false;
	}
	return take_all_untracked(merge, claimants, err);
}

bool records_take_along(const struct sides *sides, GPtrArray *conflicts, GPtrArray *taken,
			GError **err)
{
	struct project *project[] = { sides_project(sides, BASE), sides_project(sides, OURS),
				      sides_project(sides, THEIRS) };
	bool took;

	for (guint i = conflicts->len; i--;) {
		if (!record_took_along(project, conflicts->pdata[i], &took, err))
			return false;
		if (took)
			g_ptr_array_add(taken, g_ptr_array_steal_index(conflicts, i));
	}
	return true;
}

/* Whether the record that was `then` stands elsewhere in `log`, now that its file is `now`. */
static bool is_elsewhere(const struct log *log, struct record_identity then,
			 struct record_identity now)
{
	g_autofree char *title = slice_on_one_line(then.title);
	bool found = *title && !slice_equal(then.title, now.title) &&
		     record_find(log, slice_of(title), NO_NUMBER);

	for (size_t i = 0; then.gist && then.gist != now.gist && i < log->count; i++)
		found |= log->entries[i].gist == then.gist;
	return found;
}

bool records_are_two(struct repo *repo, const char *const commits[SIDES], const char *path,
		     GBytes *const text[SIDES], bool *are_two, GError **err)
{
	const struct kind *kind = record_lacks_slug(path) ? record_kind_of(repo, path) : NULL;
	struct record_identity identity[SIDES];
	const struct log *log;

	*are_two = false;
	if (!kind || !text[OURS] || !text[THEIRS])
		return true;
	for (enum side side = BASE; side < SIDES; side++)
		identity[side] = record_identify(slice_of_bytes(text[side]));
	if (slice_equal(identity[OURS].title, identity[THEIRS].title) &&
	    identity[OURS].gist == identity[THEIRS].gist)
		return true;
	*are_two = !slice_of_bytes(text[BASE]).len;
	for (enum side side = OURS; !*are_two && side < SIDES; side++) {
		g_autoptr(Project) project = project_at(repo, commits[side], err);
		if (!project || !project_log(project, kind, kind->path, &log, err))
			return false;
		*are_two = is_elsewhere(log, identity[BASE], identity[side]);
	}
	return true;
}
