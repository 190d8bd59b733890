import { configHome } from "../os/paths";
import type { Agent } from "./agent";
import { readLine, readMcp, toolOf } from "./common";

function directory(): string {
  return `${configHome(process.env)}/opencode`;
}

/** opencode has no hooks that are commands. This plugin is one, and also puts the shims first on its commands' PATH. */
function plugin(command: string, shims: string): string {
  return `// Written by \`tollgate install --agents\`, and removed by \`tollgate uninstall\`.
import { spawn } from "node:child_process";

const HOOK = ${JSON.stringify(command)};
const SHIMS = ${JSON.stringify(shims)};
const NOT_FOUND = 127;

function refusalOf(call) {
  return new Promise((resolve, reject) => {
    const hook = spawn("/bin/sh", ["-c", "exec " + HOOK], { env: { ...process.env, PATH: SHIMS + ":" + process.env.PATH } });
    let [out, err] = ["", ""];
    hook.stdout.setEncoding("utf8").on("data", (text) => (out += text));
    hook.stderr.setEncoding("utf8").on("data", (text) => (err += text));
    hook.stdin.on("error", () => {}).end(JSON.stringify(call));
    hook.on("error", reject).on("close", (code) => {
      if (code === 0 || code === NOT_FOUND) resolve(out && JSON.parse(out).reason);
      else resolve(err || "tollgate: the call was not made, as its hook was ended.");
    });
  });
}

export const Tollgate = async ({ directory }) => ({
  "shell.env": async (_, { env }) => {
    env.PATH = SHIMS + ":" + (env.PATH ?? process.env.PATH);
  },
  "tool.execute.before": async ({ tool, sessionID }, { args }) => {
    if (tool !== "bash" && !tool.includes("_")) return;
    const refusal = await refusalOf({ tool_name: tool, tool_input: args, cwd: directory, session_id: sessionID });
    if (refusal) throw new Error(refusal);
  },
});
`;
}

/** It has no `isUsersHook`, because what a plugin starts has the same variables as the model's commands. */
export const opencode: Agent = {
  name: "opencode",
  aliases: [],
  markers: ["OPENCODE"],
  sessionMarkers: [],
  program: /(^|\/)\.?opencode(\.\w+)?$/,

  directory,
  file: "plugins/tollgate.js",
  registration: plugin,
  serverLists: (project) =>
    [project, directory()].flatMap((place) =>
      ["jsonc", "json"].map((type) => ({
        file: `${place}/opencode.${type}`,
        keys: ["mcp"],
        isProjects: place === project,
      })),
    ),

  read(payload) {
    const tool = toolOf(payload, [], "bash");
    // An MCP tool is named `server_tool`. One of opencode's own tools for editing files looks like that too.
    if (tool !== "bash") return tool?.includes("_") && tool !== "apply_patch" ? readMcp(payload, tool) : undefined;
    return readLine(payload, payload.optionalText("tool_input.workdir"));
  },
  refusal: (reason) => ({ decision: "deny", reason }),
};
