#include "features/agent/runtime.h"

#include "install/install.h"

const char *const agent_event_names[AGENT_EVENTS] = { "start",       "pre-write",      "post-write",
						      "stop",        "subagent-start", "post-shell",
						      "pre-worktree" };

/* clang-format off */
#define SHARED_SKILL ".agents/skills/git-agentera/SKILL.md"
#define CLAUDE_EVENTS \
	"SessionStart", "PreToolUse", "PostToolUse", "Stop", "SubagentStart", "PostToolUse"
#define CLAUDE_CONTRACT \
	.shell_tools = "Bash", \
	.command_key = "command", .timeout_key = "timeout", .grouped = true, \
	.wrapper_key = "hookSpecificOutput", .context_key = "additionalContext", \
	.decision_key = "permissionDecision", .reason_keys = { "permissionDecisionReason" }

const struct runtime runtimes[] = {
	{
		.name = "claude", .title = "Claude Code", .config_path = ".claude/settings.json",
		.skill_path = ".claude/skills/git-agentera/SKILL.md",
		.personal_path = CLAUDE_PERSONAL_SETTINGS,
		.events = { CLAUDE_EVENTS, "PreToolUse" },
		.write_tools = "Write|Edit|MultiEdit", CLAUDE_CONTRACT,
	}, {
		.name = "codex", .title = "Codex", .config_path = ".codex/hooks.json",
		.next_step = "trust this project in Codex, and approve the hooks under /hooks",
		.skill_path = SHARED_SKILL, .events = { CLAUDE_EVENTS },
		.write_tools = "apply_patch", CLAUDE_CONTRACT,
	}, {
		.name = "cursor", .title = "Cursor", .config_path = ".cursor/hooks.json",
		.next_step = "Cursor runs them once the workspace is trusted",
		.events = { "sessionStart", "preToolUse", "postToolUse", "stop", NULL, "postToolUse" },
		.write_tools = "Write", .shell_tools = "Shell", .skill_path = SHARED_SKILL,
		.command_key = "command", .timeout_key = "timeout", .versioned = true,
		.borrows_from = "claude", .telltale = "cursor_version",
		.context_key = "additional_context", .decision_key = "permission",
		.reason_keys = { "user_message", "agent_message" },
		.needs_consent = true, .advises_afterwards = true,
	}, {
		.name = "copilot", .title = "Copilot CLI",
		.config_path = ".github/hooks/git-agentera.json",
		.next_step = "Copilot CLI runs them once the folder is trusted",
		.events = { "sessionStart", "preToolUse", "postToolUse", "agentStop",
			    "subagentStart", "postToolUse" },
		.shell_tools = "bash", .skill_path = SHARED_SKILL,
		.write_tools = "create|edit|str_replace|str_replace_editor|apply_patch",
		.command_key = "bash", .timeout_key = "timeoutSec", .versioned = true,
		.borrows_from = "claude", .telltale = "timestamp",
		.context_key = "additionalContext", .decision_key = "permissionDecision",
		.reason_keys = { "permissionDecisionReason" },
	}, {
		.name = "opencode", .title = "OpenCode",
		.config_path = ".opencode/plugins/git-agentera.js", .skill_path = SHARED_SKILL,
		.next_step = "OpenCode loads the plugin when it next starts",
		.context_key = "context", .decision_key = "decision", .reason_keys = { "reason" },
		.advises_afterwards = true,
	},
	{ 0 },
};
/* clang-format on */

const struct runtime *runtime_named(const char *name)
{
	for (const struct runtime *row = runtimes; row->name; row++)
		if (!strcmp(row->name, name))
			return row;
	return NULL;
}

const struct runtime *runtime_of_payload(const struct runtime *named, const cJSON *payload)
{
	for (const struct runtime *row = runtimes; row->name; row++)
		if (!g_strcmp0(row->borrows_from, named->name) &&
		    json_member(payload, row->telltale))
			return row;
	return named;
}

void runtime_reply(const struct runtime *runtime, enum agent_event event,
		   const struct answer *answer, cJSON *reply)
{
	if (event == AGENT_PRE_WRITE && runtime->needs_consent && !answer->denies)
		cJSON_AddStringToObject(reply, runtime->decision_key, "allow");
	if (!answer->text->len)
		return;
	if (runtime->wrapper_key) {
		reply = cJSON_AddObjectToObject(reply, runtime->wrapper_key);
		cJSON_AddStringToObject(reply, "hookEventName", runtime->events[event]);
	}
	if (!answer->denies) {
		cJSON_AddStringToObject(reply, runtime->context_key, answer->text->str);
		return;
	}
	cJSON_AddStringToObject(reply, runtime->decision_key, "deny");
	for (size_t i = 0; i < G_N_ELEMENTS(runtime->reason_keys) && runtime->reason_keys[i]; i++)
		cJSON_AddStringToObject(reply, runtime->reason_keys[i], answer->text->str);
}
