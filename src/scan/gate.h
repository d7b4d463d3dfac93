/* The scanner, put in the way of what agents write down for other agents. */
#pragma once

#include "base/finding.h"
#include "format/yaml/tree.h"
#include "scan/scanner.h"

enum gate_rule { GATE_SECRET, GATE_INJECTION, GATE_PRIVATE };

/* Refuses `fields` if a string in it has a hit or is not UTF-8. Names the field, never its text. */
bool gate_admit(const cJSON *fields, enum scan_class classes, GError **err);

/*
 * Adds a finding for each hit in a file. Escapes can hide one from a scan of the bytes, so the
 * values under `root`, which may be NULL, are scanned too. `rules` is indexed by gate_rule, as far
 * as `classes` need.
 */
void gate_check(const char *path, struct slice text, const struct yml_node *root,
		enum scan_class classes, const struct rule *rules, GPtrArray *findings);
