/*
 * The versions of a changelog, and which of them is open: the one that new lines go to.
 *
 * Only the newest version can be open. It is if it has no number ("Unreleased", "HEAD"), if it
 * says so ("2.1.0 (Next)"), or if it lacks a date while the one before has one. In a file that
 * dates nothing, a bare "1.1.0" is a release.
 */
#pragma once

#include "format/markdown/blocks.h"

/*
 * Finds the versions, and gives the blocks the parents that a changelog means. No version stands
 * under another, whatever their levels, and a label such as "Bug fixes:" acts as a heading.
 * The other functions know only documents that come from this one.
 */
struct md_doc *changelog_parse(GBytes *saved, GError **err);

/* The heading of the version that `block` is or stands under, or NULL. */
const struct md_block *changelog_version_of(const struct md_block *block);
/* Whether that version is the open one; and whether it is any other. */
bool changelog_is_unreleased(const struct md_block *block);
bool changelog_is_released(const struct md_block *block);

/* The heading of the open version, or else with `released` that of the newest release; or NULL. */
const struct md_block *changelog_heading(const struct md_doc *doc, bool released);
bool changelog_is_oldest_first(const struct md_doc *doc);

/* "1.4.0", of "[v1.4.0] - 2026-05-04"; empty if the heading names none. */
struct slice changelog_number(const struct md_block *heading);
/* In the heading, or in a short line right below it. */
bool changelog_is_dated(const struct md_doc *doc, const struct md_block *heading);
/* That line, if it stands in for a date: "Released 2026-05-04", "Unreleased". Else NULL. */
const struct md_block *changelog_note(const struct md_doc *doc, const struct md_block *heading);
/* Of two versions. The open one is the newest, and 2.0 is newer than 2.0-rc1. */
bool changelog_is_newer(const struct md_block *a, const struct md_block *b);
