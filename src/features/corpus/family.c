#include "features/corpus/family.h"

#define CAP_WITHOUT_INSTRUCTIONS 60

const char *const family_names[FAMILY_COUNT] = {
	"instruction_document",
	"history_prompt",
	"conversation_turn",
	"project_config_signal",
};

struct coverage family_coverage(const size_t counts[FAMILY_COUNT])
{
	if (counts[FAMILY_INSTRUCTIONS]) {
		bool all = counts[FAMILY_HISTORY] && counts[FAMILY_TURNS] && counts[FAMILY_CONFIG];
		return (struct coverage){ all ? "full" : "partial", 0 };
	}
	if (counts[FAMILY_HISTORY] || counts[FAMILY_TURNS])
		return (struct coverage){ "partial", CAP_WITHOUT_INSTRUCTIONS };
	return (struct coverage){ counts[FAMILY_CONFIG] ? "minimal" : "empty", 0 };
}
