#include "features/corpus/prompt.h"

static void test_signals(void)
{
	static const char *const cases[][2] = {
		{ "No, keep the old one.", "correction" },
		{ "That’s not what I asked for", "correction" },
		{ "Good. Don't add a dependency for it.", "correction" },
		{ "Let's go with SQLite", "decision" },
		{ "I prefer tabs. Can you change it?", "decision" },
		{ "Should we always use tabs?", "question" },
		{ "why is this slow", "question" },
		{ "run the tests", NULL },
		{ "note the nobody user", NULL },
		{ "open https://example.com/?page=2", NULL },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_assert_cmpstr(prompt_signal(cases[i][0]), ==, cases[i][1]);
}

static void test_typed(void)
{
	static const char *const cases[][2] = {
		{ "<skill>a</skill><rules x=\"1\">b</rules> mine", "mine" },
		{ "mine\n<system-reminder>a</system-reminder>\ntoo", "mine\ntoo" },
		{ "<div>is this valid?</div>", "<div>is this valid?</div>" },
		{ "is <rules>x</rules> ok?\n<system-reminder>a</system-reminder>",
		  "is <rules>x</rules> ok?" },
		{ "<rules> never closes", "<rules> never closes" },
		{ "what is <user_query>x</user_query>", "what is <user_query>x</user_query>" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GString) typed = g_string_new(NULL);
		prompt_add_typed(typed, cases[i][0]);
		g_assert_cmpstr(typed->str, ==, cases[i][1]);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/prompt/signals", test_signals);
	g_test_add_func("/prompt/typed", test_typed);
	return g_test_run();
}
