/** The slow parts of a gated exec path, needed once for each git. */
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { list, replaceAtomically } from "../os/files";
import { isAbsolute } from "../os/paths";
import { isPresent } from "../os/quick-files";
import { capture } from "../os/spawn";
import type { Env } from "../recognise/vocabulary";
import { DASHED_PUSHES, REAL_EXEC_PATH } from "./real-tool";

const GIT_TIMEOUT_MS = 5000;

/** A directory with more entries, such as `/usr/lib` or `/nix/store`, is not a git's own. */
const CROWD = 200;

/** Linked even where they are missing: `git config --system` may make one later. */
const ALWAYS_IN_PREFIX: readonly string[] = ["etc", "share"];

/** Asks git for its exec path, and makes `memo` a link to it. */
export function rememberExecPath(memo: string, realGit: string, given: Env): void {
  const env = { ...given, GIT_TRACE: undefined, GIT_TRACE2: undefined };
  const answer = capture([realGit, "--exec-path"], { cwd: "/", env }, GIT_TIMEOUT_MS);
  const execPath = answer?.status === 0 ? answer.stdout.trimEnd() : "";
  if (isAbsolute(execPath) && isPresent(execPath)) replaceAtomically(memo, (draft) => symlinkSync(execPath, draft));
}

/** Makes `copy` stand for a prefix. `steps` lead from there to the exec path, and all that lies beside them is linked. */
export function buildPrefix(copy: string, steps: readonly string[], execPath: string, tollgate: string): void {
  replaceAtomically(copy, (draft) => {
    const gatedPath = join(draft, ...steps);
    mkdirSync(gatedPath, { recursive: true, mode: 0o700 });
    symlinkSync(execPath, `${gatedPath}/${REAL_EXEC_PATH}`);
    for (const name of new Set(["git", ...list(execPath)])) {
      const gated = name === "git" || DASHED_PUSHES.includes(name);
      symlinkSync(gated ? tollgate : `${execPath}/${name}`, `${gatedPath}/${name}`);
    }
    let [real, own] = [execPath, gatedPath];
    for (const step of steps.toReversed()) {
      [real, own] = [dirname(real), dirname(own)];
      const found = list(real);
      const names = new Set([...(found.length > CROWD ? [] : found), ...(own === draft ? ALWAYS_IN_PREFIX : [])]);
      for (const name of names) if (name !== step) symlinkSync(join(real, name), join(own, name));
    }
  });
}
