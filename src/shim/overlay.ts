/**
 * git puts its exec path first on PATH for hooks, shell aliases and `rebase -x`, and there is a `git` in it, so their
 * pushes would walk past the shim. An overlay is that directory again, as links, with tollgate as its `git`.
 */
import { mkdirSync, statSync, symlinkSync } from "node:fs";
import { attempt } from "../os/errors";
import { list, replaceAtomically } from "../os/files";
import { IS_WINDOWS } from "../os/libc";
import { isAbsolute } from "../os/paths";
import { canonical, isPresent, linkTarget } from "../os/peek";
import { capture } from "../os/spawn";
import { inHome } from "../state/home";
import type { Call } from "../tools/tool";
import { DASHED_PUSHES, OVERLAY_SOURCE } from "./real-tool";

const GIT_TIMEOUT_MS = 5000;

export function overlaysDirectory(): string {
  return inHome("git");
}

/** A name that changes whenever the file does, as when git is upgraded or gets another command. */
function stamp(path: string, ...more: unknown[]): string {
  const { ino, mtimeMs } = statSync(path);
  return Bun.hash([canonical(path), ino, mtimeMs, ...more].join("\0")).toString(36);
}

/** Asks each git once, and remembers the answer as a link. */
function execPathOf(realGit: string, call: Pick<Call, "env">): string | undefined {
  const memo = `${overlaysDirectory()}/for-${stamp(realGit, call.env.DEVELOPER_DIR)}`;
  if (isPresent(memo)) return linkTarget(memo);
  const env = { ...call.env, GIT_TRACE: undefined, GIT_TRACE2: undefined };
  const answer = capture([realGit, "--exec-path"], { cwd: "/", env }, GIT_TIMEOUT_MS);
  const execPath = answer?.status === 0 ? answer.stdout.trimEnd() : "";
  if (!isAbsolute(execPath) || !isPresent(execPath)) return undefined;
  replaceAtomically(memo, (draft) => symlinkSync(execPath, draft));
  return execPath;
}

function build(overlay: string, execPath: string, tollgate: string): void {
  replaceAtomically(overlay, (draft) => {
    mkdirSync(draft, 0o700);
    symlinkSync(execPath, `${draft}/${OVERLAY_SOURCE}`);
    for (const name of new Set(["git", ...list(execPath)])) {
      const gated = name === "git" || DASHED_PUSHES.includes(name);
      symlinkSync(gated ? tollgate : `${execPath}/${name}`, `${draft}/${name}`);
    }
  });
}

/** The variable to give git. Nothing if an overlay is in use already or none can be made: the command runs all the same. */
export function overlayFor(realGit: string, call: Pick<Call, "env">): Record<string, string> | undefined {
  if (IS_WINDOWS) return undefined;
  return attempt(() => {
    const given = call.env.GIT_EXEC_PATH;
    if (given && isPresent(`${given}/${OVERLAY_SOURCE}`)) return undefined;
    const execPath = given ? canonical(given) : execPathOf(realGit, call);
    if (execPath === undefined) return undefined;
    const tollgate = isPresent(inHome("bin", "tollgate")) ? inHome("bin", "tollgate") : process.execPath;
    const overlay = `${overlaysDirectory()}/exec-${stamp(execPath, tollgate)}`;
    // Another shim may be building the same one.
    if (!isPresent(overlay)) attempt(() => build(overlay, execPath, tollgate));
    return isPresent(overlay) && !overlay.includes(":") ? { GIT_EXEC_PATH: overlay } : undefined;
  });
}
