/** The slow parts of a gated exec path, needed once for each git. */
import { mkdirSync, symlinkSync } from "node:fs";
import { list, replaceAtomically } from "../os/files";
import { isAbsolute } from "../os/paths";
import { isPresent } from "../os/quick-files";
import { capture } from "../os/spawn";
import type { Env } from "../recognise/vocabulary";
import { DASHED_PUSHES, REAL_EXEC_PATH } from "./real-tool";

const GIT_TIMEOUT_MS = 5000;

/** Asks git for its exec path, and makes `memo` a link to it. */
export function rememberExecPath(memo: string, realGit: string, given: Env): void {
  const env = { ...given, GIT_TRACE: undefined, GIT_TRACE2: undefined };
  const answer = capture([realGit, "--exec-path"], { cwd: "/", env }, GIT_TIMEOUT_MS);
  const execPath = answer?.status === 0 ? answer.stdout.trimEnd() : "";
  if (isAbsolute(execPath) && isPresent(execPath)) replaceAtomically(memo, (draft) => symlinkSync(execPath, draft));
}

export function buildExecPath(gatedPath: string, execPath: string, tollgate: string): void {
  replaceAtomically(gatedPath, (draft) => {
    mkdirSync(draft, 0o700);
    symlinkSync(execPath, `${draft}/${REAL_EXEC_PATH}`);
    for (const name of new Set(["git", ...list(execPath)])) {
      const gated = name === "git" || DASHED_PUSHES.includes(name);
      symlinkSync(gated ? tollgate : `${execPath}/${name}`, `${draft}/${name}`);
    }
  });
}
