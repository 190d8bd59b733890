/**
 * git puts its exec path first on PATH for hooks, shell aliases and `rebase -x`, and there is a `git` in it, so their
 * pushes would walk past the shim. A gated exec path is that directory again, as links, with tollgate as its `git`.
 */

import { has } from "../os/abilities";
import { attempt } from "../os/errors";
import { canonical, isPresent, linkTarget, modifiedAt } from "../os/quick-files";
import type { Call } from "../recognise/vocabulary";
import { inHome, lastingBinary } from "../state/home";
import { findRealTool, REAL_EXEC_PATH } from "./real-tool";

export function execPathsDirectory(): string {
  return inHome("git");
}

/** A name that changes whenever the file does, as when git is upgraded or gets another command. */
function stamp(path: string, more: string | undefined): string {
  return String(Bun.hash(`${canonical(path)}\0${modifiedAt(path)}\0${more}`));
}

function execPathOf(realGit: string, call: Pick<Call, "env">): string | undefined {
  // A Mac's /usr/bin/git stays the same file when another Xcode is chosen.
  const xcode = call.env.DEVELOPER_DIR ?? linkTarget("/var/db/xcode_select_link");
  const memo = `${execPathsDirectory()}/for-${stamp(realGit, xcode)}`;
  if (!isPresent(memo)) {
    const { rememberExecPath } = require("./exec-path-build") as typeof import("./exec-path-build");
    rememberExecPath(memo, realGit, call.env);
  }
  return isPresent(memo) ? linkTarget(memo) : undefined;
}

/** The variable to give git. Nothing if a gated exec path is in use already or none can be made: the command runs all the same. */
export function gatedExecPath(realGit: string, call: Pick<Call, "env">): Record<string, string> | undefined {
  if (!has("symlinks")) return undefined;
  return attempt(() => {
    const given = call.env.GIT_EXEC_PATH;
    if (given && isPresent(`${given}/${REAL_EXEC_PATH}`)) return undefined;
    const execPath = given ? canonical(given) : execPathOf(realGit, call);
    if (execPath === undefined || !isPresent(execPath)) return undefined;
    const tollgate = lastingBinary();
    const gatedPath = `${execPathsDirectory()}/exec-${stamp(execPath, tollgate)}`;
    if (!isPresent(gatedPath)) {
      const { buildExecPath } = require("./exec-path-build") as typeof import("./exec-path-build");
      // Another shim may be building the same one.
      attempt(() => buildExecPath(gatedPath, execPath, tollgate));
    }
    return isPresent(gatedPath) && !gatedPath.includes(":") ? { GIT_EXEC_PATH: gatedPath } : undefined;
  });
}

/** Makes the gated exec path ahead of need, because a shim in an agent's sandbox may not write to the home. */
export function prepareExecPath(): void {
  const git = findRealTool("git", []);
  if (git) gatedExecPath(git, { env: process.env });
}
