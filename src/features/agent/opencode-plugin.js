// Written by `git agentera agent install opencode`, which replaces any edit.
// It hands OpenCode's events to git-agentera, and does nothing where that is not installed.
import { execFile } from "node:child_process";

/** @typedef {{ decision?: "deny", reason?: string, context?: string }} Answer */
/** @typedef {{ tool: string, sessionID: string, args?: unknown }} Call */

const WRITE_TOOLS = new Set(["write", "edit", "multiedit", "patch", "apply_patch"]);
const TIMEOUT_MS = 10_000;

/**
 * A program that is missing, slow or broken has no objection.
 * @param {"start" | "pre-write" | "post-write" | "post-shell" | "stop"} event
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
  /** The sessions of subagents, which leave no bookmark. @type {Set<string>} */
  const children = new Set();

  return {
    /** @type {(input: { sessionID?: string }, output: { system: string[] }) => Promise<void>} */
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!sessionID) return;
      const briefing = briefings.get(sessionID) ?? ask("start", { cwd, sessionID });
      briefings.set(sessionID, briefing);
      const { context } = await briefing;
      if (!context) return;
      // Some backends refuse a second system message.
      const last = output.system.pop();
      output.system.push(last ? `${last}\n\n${context}` : context);
    },

    /** @type {(input: Call, output: { args: unknown }) => Promise<void>} */
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!WRITE_TOOLS.has(tool)) return;
      const { decision, reason } = await ask("pre-write", { cwd, sessionID, tool, args });
      if (decision === "deny") throw new Error(reason);
    },

    /** @type {(input: Call, output: { output: string }) => Promise<void>} */
    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      if (tool !== "bash" && !WRITE_TOOLS.has(tool)) return;
      const event = tool === "bash" ? "post-shell" : "post-write";
      const { context } = await ask(event, { cwd, sessionID, tool, args });
      if (context) output.output += `\n\n${context}`;
    },

    /** @type {(input: { event: { type: string, properties: { sessionID: string, info?: { id: string, parentID?: string } } } }) => Promise<void>} */
    event: async ({ event: { type, properties } }) => {
      const { sessionID, info } = properties ?? {};
      if (type.startsWith("session.") && info?.parentID) children.add(info.id);
      if (type === "session.compacted") briefings.delete(sessionID);
      if (type === "session.idle" && !children.has(sessionID)) await ask("stop", { cwd, sessionID });
    },
  };
};
