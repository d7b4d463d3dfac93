#include "memory/capability.h"

#define A(name) (1u << KIND_##name)
#define WORK (A(PLAN) | A(PROGRESS) | A(TODO) | A(DECISIONS) | A(HEALTH))

const struct capability capabilities[] = {
	{ "status", "hej", "⌂", WORK | A(OBJECTIVE) },
	{ "vision", "visionera", "⛥", A(VISION) | A(PROGRESS) | A(DECISIONS) | A(DESIGN) },
	{ "discuss", "resonera", "❈", A(DECISIONS) | A(VISION) | A(TODO) },
	{ "research", "inspirera", "⬚", A(VISION) | A(TODO) },
	{ "plan", "planera", "≡", WORK | A(VISION) },
	{ "build", "realisera", "⧉", WORK | A(VISION) | A(CHANGELOG) | A(DESIGN) },
	{ "optimize", "optimera", "⎘", A(OBJECTIVE) | A(EXPERIMENTS) | A(DECISIONS) },
	{ "audit", "inspektera", "⛶", WORK | A(VISION) },
	{ "document", "dokumentera", "▤", A(DOCS) | A(VISION) | A(PROGRESS) | A(CHANGELOG) },
	{ "profile", "profilera", "♾", A(DECISIONS) },
	{ "design", "visualisera", "◰", A(DESIGN) | A(VISION) },
	{ "orchestrate", "orkestrera", "⎈", WORK | A(VISION) },
	{ 0 },
};

const struct capability *capability_named(const char *name)
{
	for (const struct capability *row = capabilities; row->name; row++)
		if (!g_ascii_strcasecmp(row->name, name) ||
		    !g_ascii_strcasecmp(row->older_name, name))
			return row;
	return NULL;
}

char *capability_names(void)
{
	GString *names = g_string_new(NULL);

	for (const struct capability *row = capabilities; row->name; row++)
		g_string_append_printf(names, "%s%s", names->len ? ", " : "", row->name);
	return g_string_free(names, FALSE);
}
