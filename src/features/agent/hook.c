#include "features/agent/hook.h"

#include "features/agent/bookmark.h"
#include "features/agent/guard.h"
#include "features/agent/prime.h"
#include "features/agent/reminder.h"
#include "features/agent/setup.h"

/* Claude Code and Codex set aside what is longer than about 10,000 bytes. */
#define BRIEFING_BYTES 8000

static bool brief(struct repo *repo, struct answer *answer, GError **err)
{
	g_autoptr(Briefing) briefing = briefing_gather(repo, capabilities, err);

	if (briefing && !briefing->idle) {
		briefing_fit(briefing, (struct extent){ PRIME_DEFAULT_WORDS, BRIEFING_BYTES });
		briefing_write(briefing, answer->text);
	}
	return briefing;
}

static bool start_or_stop(const struct runtime *named, const struct hook_call *call,
			  struct answer *answer, GError **err)
{
	g_autoptr(Repo) repo = guard_find_repo(call->payload->folder);

	/* A runtime that runs another's hooks beside its own would be briefed twice. */
	if (!repo || (call->runtime != named &&
		      agent_setup_inspect(repo, call->runtime, NULL) == AGENT_INSTALLED))
		return true;
	if (call->event == AGENT_STOP)
		return bookmark_leave(repo, call->runtime, call->payload, err);
	reminders_forget(repo, call->payload->session);
	return brief(repo, answer, err);
}

cJSON *agent_hook(const struct runtime *named, enum agent_event event, struct slice input,
		  const struct checker *const *checkers, GError **err)
{
	g_autoptr(Payload) payload = payload_parse(input);
	const struct runtime *caller = runtime_of_payload(named, payload->json);
	struct hook_call call = { caller, event, payload, checkers };
	g_autoptr(GString) text = g_string_new(NULL);
	struct answer answer = { text, false };
	cJSON *reply = cJSON_CreateObject();

	if (event == AGENT_START || event == AGENT_STOP)
		start_or_stop(named, &call, &answer, err);
	else
		guard_check(&call, &answer, err);
	runtime_reply(named, event, &answer, reply);
	/* Who called is a guess, so the reply suits both. */
	if (caller != named)
		runtime_reply(caller, event, &answer, reply);
	return reply;
}
