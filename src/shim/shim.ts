/**
 * The pass-through where the fast lane has not done it. Every `gh pr list` pays for each import here, so whatever
 * needs a library or a `node:` module is loaded at the moment it is needed.
 */

import { attempt } from "../os/errors";
import { workingDirectory } from "../os/paths";
import { canonical } from "../os/quick-files";
import { git } from "../recognise/tools/git";
import { isBuiltIn } from "../recognise/tools/git/commands";
import { parseInvocation } from "../recognise/tools/git/invocation";
import type { Call, Reading, World } from "../recognise/vocabulary";
import { hasFastLane, inHome } from "../state/home";
import { isOffByVariable } from "../state/switch";
import { SHELLS } from "./ahead";
import { gatedExecPath } from "./exec-path";
import { handOver, NOT_FOUND, quit } from "./hand-over";
import { isNamedInConfig } from "./listed";
import { DASHED_PUSHES, findRealTool, world } from "./real-tool";

/** Reads a call by its tool's table. Gives undefined for a tool without one, which only the config can watch. */
export function read(call: Call, world: World): Reading | undefined {
  if (call.tool === "git") return git.read(call, world);
  const { readCall } = require("../recognise/tools/all-tools") as typeof import("../recognise/tools/all-tools");
  return readCall(call, world);
}

/** Whether the call needs a closer look. When in doubt, the answer is yes. */
export function mayBeWatched(call: Call, reading: Reading | undefined): boolean {
  return (
    !!(reading?.operations?.length || reading?.calls?.length || reading?.scripts?.length || reading?.batches) ||
    reading?.transports !== undefined ||
    isNamedInConfig(call.tool)
  );
}

/**
 * Adds the tool to the fast lane's table. It is called for a command that the fast lane could have passed, but did not.
 */
function teachFastLane(tool: string, alias?: string): void {
  // The shims of another home would never read this home's table.
  if (!hasFastLane() || canonical(inHome("bin", "tollgate")) !== process.execPath) return;
  const { rememberAnswer } = require("./fast-lane") as typeof import("./fast-lane");
  rememberAnswer(tool, alias === undefined ? [] : [alias]);
}

function isPersonsOwn(tool: string): boolean {
  if (tool === "git") return false;
  const { isWatchedOnlyInAgents, mayBeInsideAgent } = require("./agent-only") as typeof import("./agent-only");
  return attempt(() => !mayBeInsideAgent() && isWatchedOnlyInAgents(tool)) ?? false;
}

function stdin(): ReturnType<NonNullable<Call["stdin"]>> {
  return (require("../os/standard-input") as typeof import("../os/standard-input")).peekAtInput();
}

export function shim(name: string, given: readonly string[]): void {
  const dashed = DASHED_PUSHES.includes(name);
  const tool = dashed ? "git" : name;
  const args = dashed ? [name.slice("git-".length), ...given] : given;
  const call: Call = { tool, args, cwd: workingDirectory(), env: process.env, stdin };
  const real = findRealTool(tool, args);
  if (real === undefined)
    quit(NOT_FOUND, `no real ${tool} on PATH, only tollgate's shim: install ${tool} or add it to PATH`);
  if (SHELLS.includes(tool) && !isNamedInConfig(tool)) {
    const { execWithShims } = require("./with-shims") as typeof import("./with-shims");
    execWithShims(real, [process.argv0.includes("/") ? real : tool, ...args]);
  }
  if (isOffByVariable()) handOver(call, real);
  if (isPersonsOwn(tool)) {
    teachFastLane(tool);
    handOver(call, real);
  }
  // After a fault in reading, the gate reads again and refuses.
  const reading = attempt(() => read(call, world));
  if (!reading || mayBeWatched(call, reading)) {
    void (require("./watched") as typeof import("./watched")).runWatched(call, real, reading);
    return;
  }
  if (tool === "git" && (reading.alias || isBuiltIn(parseInvocation(args)?.command ?? "version")))
    teachFastLane(tool, reading.alias);
  handOver(call, real, reading.startsCommands ? gatedExecPath(real, call) : undefined);
}
