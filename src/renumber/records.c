#include "renumber/records.h"

#include "memory/mention.h"
#include "memory/pairing.h"
#include "memory/record-kind.h"
#include "memory/record.h"

static char *path_with_number(const struct entry *entry, long number)
{
	struct slice digits = entry->digits[0];
	const char *start = entry->log->text.ptr + entry->offset, *rest = digits.ptr + digits.len;

	return g_strdup_printf("%.*s%0*ld%.*s", (int)(digits.ptr - start), start,
			       padded_width(digits), number, (int)strcspn(rest, "\n"), rest);
}

bool record_move(struct project *project, const struct entry *entry, long number, GError **err)
{
	g_autofree char *old = record_path(entry), *new = path_with_number(entry, number);
	GBytes *text, *in_the_way;

	if (!snapshot_read(project->files, old, &text, err) ||
	    !snapshot_read(project->files, new, &in_the_way, err))
		return false;
	if (!text || number == entry->number)
		return true;
	if (in_the_way)
		return error_refuse(err, "cannot rename '%s', since there is a '%s'", old, new);
	g_autoptr(GBytes) renumbered = record_renumber(text, entry->number, number);
	snapshot_put(project->files, new, renumbered);
	snapshot_put(project->files, old, NULL);
	return true;
}

/* NULL, with no error, if both have the same records. */
static struct pairing *pair_records(struct project *before, struct project *after,
				    const struct kind *kind, GError **err)
{
	const struct log *old, *new;
	bool same;

	return project_same(before, after, kind->path, &same, err) && !same &&
			       project_log(before, kind, kind->path, &old, err) &&
			       project_log(after, kind, kind->path, &new, err)
		       ? pairing_find(old, new)
		       : NULL;
}

bool records_carry(struct project *before, struct project *after, struct project *target,
		   GError **err)
{
	for_each_ptr(const struct kind, kind, record_kinds(before->repo)) {
		g_autoptr(Pairing) pairing = pair_records(before, after, kind, err);
		if (*err)
			return false;
		/* From the top, since a record may be moving to where a namesake is now. */
		for (size_t i = pairing ? pairing->before->count : 0; i--;) {
			const struct entry *old = &pairing->before->entries[i],
					   *new = pairing_successor(pairing, old);
			if (new &&new->number != old->number &&
			    !record_move(target, old, new->number, err))
				return false;
		}
	}
	return true;
}

char *record_follow(struct project *from, struct project *to, const char *path, GError **err)
{
	const struct kind *kind = record_kind_of(from->repo, path);
	GBytes *text = NULL;

	if (kind && !snapshot_read_usable(to->files, path, &text, err))
		return NULL;
	g_autoptr(Pairing) pairing = kind && !text ? pair_records(from, to, kind, err) : NULL;
	for (size_t i = 0; pairing && i < pairing->before->count; i++) {
		g_autofree char *old = record_path(&pairing->before->entries[i]);
		if (pairing->successors[i] && !strcmp(old, path))
			return record_path(pairing->successors[i]);
	}
	return *err ? NULL : g_strdup(path);
}
