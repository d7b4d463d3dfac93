// Written by `git agentera agent install opencode`, which replaces any edit.
// It hands OpenCode's events to git-agentera, and does nothing where that is not installed.
import { execFile } from "node:child_process";

/** @typedef {{ decision?: "deny", reason?: string, context?: string }} Answer */
/** @typedef {{ tool: string, sessionID: string, args?: unknown }} Call */

const WRITE_TOOLS = new Set(["write", "edit", "multiedit", "patch", "apply_patch"]);
const TIMEOUT_MS = 10_000;

/**
 * A program that is missing, slow or broken has no objection.
 * @param {"start" | "pre-write" | "post-write" | "stop"} event
 * @param {object} payload
 * @returns {Promise<Answer>}
 */
function ask(event, payload) {
  return new Promise((resolve) => {
    const args = ["agent", "hook", "opencode", event];
    const child = execFile("git-agentera", args, { timeout: TIMEOUT_MS }, (_error, output) => {
      try {
        resolve(JSON.parse(output));
      } catch {
        resolve({});
      }
    });
    child.stdin?.on("error", () => {});
    child.stdin?.end(JSON.stringify(payload));
  });
}

/** @param {{ directory: string }} project */
export const GitAgentera = async ({ directory: cwd }) => {
  /**
   * Every request takes the system prompt anew, and one that changes defeats the prompt cache.
   * @type {Map<string, Promise<Answer>>}
   */
  const briefings = new Map();

  return {
    /** @type {(input: { sessionID?: string }, output: { system: string[] }) => Promise<void>} */
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!sessionID) return;
      const briefing = briefings.get(sessionID) ?? ask("start", { cwd, sessionID });
      briefings.set(sessionID, briefing);
      const { context } = await briefing;
      if (context) output.system.push(context);
    },

    /** @type {(input: Call, output: { args: unknown }) => Promise<void>} */
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!WRITE_TOOLS.has(tool)) return;
      const { decision, reason } = await ask("pre-write", { cwd, sessionID, tool, args });
      if (decision === "deny") throw new Error(reason);
    },

    /** @type {(input: Call, output: { output: string }) => Promise<void>} */
    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      if (!WRITE_TOOLS.has(tool)) return;
      const { context } = await ask("post-write", { cwd, sessionID, tool, args });
      if (context) output.output += `\n\n${context}`;
    },

    /** @type {(input: { event: { type: string, properties: { sessionID: string } } }) => Promise<void>} */
    event: async ({ event: { type, properties } }) => {
      if (type === "session.compacted") briefings.delete(properties.sessionID);
      if (type === "session.idle") await ask("stop", { cwd, sessionID: properties.sessionID });
    },
  };
};
