#include "memory/capability.h"

#define A(name) (1u << KIND_##name)
#define WORK (A(PLAN) | A(PROGRESS) | A(TODO) | A(DECISIONS) | A(HEALTH))
#define PLANS (A(PLAN) | A(ARCHIVE))
#define CYCLE (PLANS | A(PROGRESS) | A(TODO) | A(CHANGELOG))

const struct capability capabilities[] = {
	{ "status", "hej", "⌂", WORK | A(OBJECTIVE), 0 },
	{ "vision", "visionera", "⛥", A(VISION) | A(PROGRESS) | A(DECISIONS) | A(DESIGN),
	  A(VISION) },
	{ "discuss", "resonera", "❈", A(DECISIONS) | A(VISION) | A(TODO), A(DECISIONS) },
	{ "research", "inspirera", "⬚", A(VISION) | A(TODO), A(VISION) | A(TODO) },
	{ "plan", "planera", "≡", WORK | A(VISION), PLANS },
	{ "build", "realisera", "⧉", WORK | A(VISION) | A(CHANGELOG) | A(DESIGN),
	  CYCLE | A(VISION) },
	{ "optimize", "optimera", "⎘", A(OBJECTIVE) | A(EXPERIMENTS) | A(DECISIONS),
	  A(OBJECTIVE) | A(EXPERIMENTS) },
	{ "audit", "inspektera", "⛶", WORK | A(VISION), A(HEALTH) | A(TODO) },
	{ "document", "dokumentera", "▤", A(DOCS) | A(VISION) | A(PROGRESS) | A(CHANGELOG),
	  A(DOCS) },
	{ "profile", "profilera", "♾", A(DECISIONS), 0 },
	{ "design", "visualisera", "◰", A(DESIGN) | A(VISION), A(DESIGN) },
	{ "orchestrate", "orkestrera", "⎈", WORK | A(VISION), CYCLE },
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
