/**
 * `tollgate hook <agent>` runs before every command of an agent, so main.ts comes here past the rest of the CLI, and the
 * gate is loaded only for a line that may be watched.
 */

import type { Agent, LineRequest, Payload } from "../known-agents/agent";
import { AGENTS, agentNamed } from "../known-agents/all-agents";
import { errorText } from "../os/errors";
import { exitNow } from "../os/exec";
import { workingDirectory } from "../os/paths";
import { canonical } from "../os/quick-files";
import { MCP_TOOL, type McpCall, nameSplitsOf } from "../recognise/mcp/call";
import { LONGEST_LINE } from "../recognise/shell/budget";
import { withoutUnknownWords } from "../recognise/shell/command";
import { commandsIn } from "../recognise/shell/line";
import { callsOf } from "../recognise/shell/program-lookup";
import type { Call, World } from "../recognise/vocabulary";
import { quit } from "../shim/hand-over";
import { world as machine } from "../shim/real-tool";
import { mayBeWatched, read } from "../shim/shim";
import { inHome } from "../state/home";
import { isOffByVariable } from "../state/switch";
import { withHarmlessGit } from "./harmless-git";
import { readPayload } from "./payload";

/** With this exit code an agent refuses the command. After any other failure it would run it. */
const BLOCK = 2;
/** A line with more calls or characters than this gets no quick look first, which would take time from the full one. */
const QUICK_LOOK = { calls: 20, characters: 20_000 } as const;

const world: World = withHarmlessGit(machine);

function needsJudging(call: Call): boolean {
  return (
    call.tool.startsWith("tollgate") || withoutUnknownWords(call).some((each) => mayBeWatched(each, read(each, world)))
  );
}

function isPlainlyUnwatched(request: LineRequest & { cwd: string }): boolean {
  if (request.line.length > QUICK_LOOK.characters) return false;
  const calls = commandsIn({ ...request, args: [], env: process.env }).flatMap(callsOf);
  return calls.length <= QUICK_LOOK.calls && !calls.some(needsJudging);
}

/** When in doubt, the answer is yes. */
function mayBeWatchedMcp(call: McpCall): boolean {
  const { githubTool } = require("../recognise/mcp/github-tools") as typeof import("../recognise/mcp/github-tools");
  const { mayWrite } = require("../recognise/mcp/arguments") as typeof import("../recognise/mcp/arguments");
  return (
    nameSplitsOf(call).some(([, tool]) => mayWrite(tool, call.input)) ||
    githubTool(call) !== undefined ||
    mayBeWatched({ tool: MCP_TOOL, args: [], cwd: "/", env: {} }, undefined)
  );
}

async function replyTo(agent: Agent, payload: Payload): Promise<object | undefined> {
  agent.addShimsToPath?.(payload, inHome("bin"));
  const given = agent.read(payload);
  if (!given || isOffByVariable()) return undefined;
  const cwd = given.cwd ? canonical(given.cwd) : workingDirectory();
  if ("mcp" in given) {
    if (!mayBeWatchedMcp(given.mcp)) return undefined;
    const { judgeMcp } = require("./mcp") as typeof import("./mcp");
    return judgeMcp({ agent, payload, request: { ...given, cwd } }, world);
  }
  const line =
    given.powerShell && given.line.length <= LONGEST_LINE
      ? (require("./powershell") as typeof import("./powershell")).asPosix(given.line)
      : given.line;
  const request = { ...given, cwd, line };
  if (isPlainlyUnwatched(request)) return undefined;
  return (require("./judge") as typeof import("./judge")).judgeLine({ agent, payload, request }, world);
}

/** Silence lets the agent go on to its own permission check, which an explicit allow would skip. */
export async function replyToHook(agent: Agent): Promise<never> {
  try {
    const payload = readPayload(new TextDecoder().decode(await Bun.stdin.bytes()));
    const sender = AGENTS.find((each) => each.isSender?.(payload)) ?? agent;
    const reply = (await replyTo(sender, payload)) ?? sender.noOpinion;
    if (reply) (require("../os/output") as typeof import("../os/output")).writeAll(1, `${JSON.stringify(reply)}\n`);
    return exitNow(0);
  } catch (error) {
    return quit(
      BLOCK,
      `the command was not run, as the ${agent.name} hook could not check it: ${errorText(error)}. Stop and tell your user.`,
    );
  }
}

/** False if the words are not just an agent's name: help and mistakes are the CLI's business. */
export function takeHook([, name, ...more]: readonly string[]): boolean {
  const agent = more.length === 0 ? agentNamed(name) : undefined;
  if (agent) void replyToHook(agent);
  return agent !== undefined;
}
