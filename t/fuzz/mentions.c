/* Moving every number by the same step changes digits alone. */
#include "renumber/apply.h"
#include "t/fuzz/fuzz.h"

#define HIGHEST 300

static GString *without_digits(struct slice text)
{
	GString *rest = g_string_new(NULL);

	for (size_t i = 0; i < text.len; i++)
		if (!g_ascii_isdigit(text.ptr[i]))
			g_string_append_c(rest, text.ptr[i]);
	return rest;
}

void fuzz(struct slice input)
{
	g_autoptr(Renumbering) renumbering = renumbering_new();
	struct mention_scan scan = { .text = input };
	size_t previous_end = 0;
	bool within = true;

	for (const struct mention *mention; (mention = mention_next(&scan));) {
		g_assert(mention->kind && previous_end <= mention->start &&
			 mention->end <= input.len);
		previous_end = mention->end;
		within &= mention->last <= HIGHEST;
	}
	for (long number = 0; number <= HIGHEST; number++)
		renumbering_add(renumbering, &kinds[KIND_DECISIONS], NULL, number, number + 7);
	g_autoptr(GBytes) renumbered =
		renumber_text(input, &(struct rewriting){ .renumbering = renumbering });
	if (!renumbered)
		return;
	g_autoptr(GString) before = without_digits(input);
	g_autoptr(GString) after = without_digits(slice_of_bytes(renumbered));
	g_assert(!within || g_string_equal(before, after));
}
