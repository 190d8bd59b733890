/**
 * git puts its exec path first on PATH for hooks, shell aliases and `rebase -x`, and there is a `git` in it, so their
 * pushes would walk past the shim. A gated exec path is that directory again, as links, with tollgate as its `git`.
 *
 * A relocatable git, such as Apple's, takes `libexec/git-core` off the path that it was started by, links unresolved, and
 * reads its config, attributes, templates and Perl modules from what is left. So the links lie in a copy of that prefix.
 */

import { has } from "../os/abilities";
import { attempt } from "../os/errors";
import { canonical, isPresent, linkTarget, modifiedAt } from "../os/quick-files";
import { parseInvocation } from "../recognise/tools/git/invocation";
import type { Call } from "../recognise/vocabulary";
import { inHome, shimProgram } from "../state/home";
import { findRealTool, realExecPath } from "./real-tool";

/** A Mac's /usr/bin/git stays the same file, and starts the git that DEVELOPER_DIR or the first of these leads to. */
export const XCODE_CHOICE: readonly string[] = [
  "/var/select/developer_dir",
  "/var/db/xcode_select_link",
  "/Applications/Xcode.app",
];

export function execPathsDirectory(): string {
  return inHome("git");
}

/** A name that changes whenever the file does, as when git is upgraded or gets another command. */
function stamp(path: string, more: string | undefined): string {
  return String(Bun.hash(`${canonical(path)}\0${modifiedAt(path)}\0${more}`));
}

function execPathOf(realGit: string, env: Call["env"]): string | undefined {
  if (env.GIT_EXEC_PATH) return realExecPath(env.GIT_EXEC_PATH) ?? canonical(env.GIT_EXEC_PATH);
  const xcode = env.DEVELOPER_DIR ?? XCODE_CHOICE.filter(isPresent).map(canonical).join();
  const memo = `${execPathsDirectory()}/for-${stamp(realGit, xcode)}`;
  if (!isPresent(memo)) {
    const { rememberExecPath } = require("./exec-path-build") as typeof import("./exec-path-build");
    rememberExecPath(memo, realGit, env);
  }
  return isPresent(memo) ? linkTarget(memo) : undefined;
}

function gatedCopyOf(execPath: string): string | undefined {
  const tollgate = shimProgram();
  const prefix = `${execPathsDirectory()}/prefix-${stamp(execPath, tollgate)}`;
  const steps = execPath.split("/").filter(Boolean).slice(-2);
  if (!isPresent(prefix)) {
    const { buildPrefix } = require("./exec-path-build") as typeof import("./exec-path-build");
    // Another shim may be building the same one.
    attempt(() => buildPrefix(prefix, steps, execPath, tollgate));
  }
  const gatedPath = [prefix, ...steps].join("/");
  return isPresent(gatedPath) && !gatedPath.includes(":") ? gatedPath : undefined;
}

/** `git maintenance start` writes its exec path into a job for launchd, systemd or cron, which must outlast tollgate. */
function recordsExecPath(args: Call["args"]): boolean {
  return args.includes("start") && parseInvocation(args)?.command === "maintenance";
}

/** The variable to give git. Nothing if no gated exec path can be made: the command runs all the same. */
export function gatedExecPath(realGit: string, call: Pick<Call, "args" | "env">): Record<string, string> | undefined {
  if (!has("symlinks")) return undefined;
  return attempt(() => {
    const execPath = execPathOf(realGit, call.env);
    if (execPath === undefined || !isPresent(execPath)) return undefined;
    const chosen = recordsExecPath(call.args) ? execPath : gatedCopyOf(execPath);
    return chosen === undefined ? undefined : { GIT_EXEC_PATH: chosen };
  });
}

/** Makes the gated exec path ahead of need, because a shim in an agent's sandbox may not write to the home. */
export function prepareExecPath(): void {
  const git = findRealTool("git", []);
  if (git) gatedExecPath(git, { args: [], env: process.env });
}
