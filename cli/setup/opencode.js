import { execFile } from "node:child_process";

// What `atoms hook` prints, or nothing if it fails: OpenCode must go on without it.
function hook(event, session_id, cwd, call = {}) {
  const [program, ...rest] = atoms.program;
  const words = [...rest, "hook", event, "--agent", "opencode", ...atoms.options];
  return new Promise((resolve) => {
    const done = (error, printed) => resolve(error ? "" : printed);
    const child = execFile(program, words, { timeout: atoms.timeout }, done);
    child.stdin.on("error", () => {}).end(JSON.stringify({ session_id, cwd, ...call }));
  }).catch(() => "");
}

const GUARDED = new Set(["bash", "edit", "multiedit", "write", "patch", "apply_patch"]);

export const Atoms = async ({ directory }) => {
  // System text is not kept between requests, so each gets its session's wake-up again.
  const wakeUps = new Map();
  const warnings = new Map();
  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!sessionID) return;
      if (!wakeUps.has(sessionID)) wakeUps.set(sessionID, hook("SessionStart", sessionID, directory));
      const wakeUp = await wakeUps.get(sessionID);
      if (wakeUp) system.push(wakeUp);
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (!GUARDED.has(tool)) return;
      const call = { tool_name: tool, tool_input: args };
      const { deny, warn } = await hook("PreToolUse", sessionID, directory, call)
        .then(JSON.parse)
        .catch(() => ({}));
      if (deny) throw new Error(deny);
      if (warn) warnings.set(callID, warn);
    },
    "tool.execute.after": async ({ callID }, result) => {
      if (warnings.has(callID)) result.output += `\n\n${warnings.get(callID)}`;
      warnings.delete(callID);
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      await hook("PreCompact", sessionID, directory);
    },
    event: async ({ event }) => {
      if (event.type === "session.idle") await hook("Stop", event.properties.sessionID, directory);
    },
  };
};
