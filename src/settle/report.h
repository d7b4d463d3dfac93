/* What settling or repairing did, for an entry point to tell. */
#pragma once

#include "history/misplaced.h"

typedef struct settle_report {
	GArray *moves;        /* of struct move; those that no driver has announced */
	GPtrArray *changed;   /* paths */
	GPtrArray *mentions;  /* of struct stale_mention: those that were moved, and those left */
	GPtrArray *orphans;   /* likewise: those that were picked without their entries */
	GPtrArray *revived;   /* commits that a rebase had dropped */
	GPtrArray *redone;    /* "path commit": where a merge was made again from its parents */
	GPtrArray *misplaced; /* of struct misplaced_edit, which were left */
	GPtrArray *namesakes; /* in pairs, the paths of records that each side brought one of */
	bool is_picking;      /* there is work, which `resolve` is to do */
	bool is_published;    /* there is work, in commits that are not ours to replace */
	bool has_stash;       /* whose mentions will be stale */
	bool has_misread;     /* see history/misread.h */
} SettleReport;

void settle_report_init(struct settle_report *report);
void settle_report_release(struct settle_report *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SettleReport, settle_report_release)

/* Notes the edited files of `files`, each once. */
void settle_report_changes(struct settle_report *report, struct snapshot *files);
