/** The slow parts of a gated exec path, needed once for each git. */
import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { list, makeDirectory, replaceAtomically } from "../os/files";
import { isAbsolute } from "../os/paths";
import { isPresent } from "../os/quick-files";
import { capture } from "../os/spawn";
import type { Env } from "../recognise/vocabulary";
import { DASHED_PUSHES, REAL_EXEC_PATH } from "./real-tool";

const GIT_TIMEOUT_MS = 5000;

/**
 * Where a git keeps its files. They are linked even if missing, since `git config --system` may make one later. The rest
 * of a prefix is left out: it may be the user's home, and a program that follows links would walk it without end.
 */
const IN_PREFIX: readonly string[] = ["etc", "share", "lib/perl5"];

/** A git that is installed here has its paths compiled in. */
const SYSTEM_PREFIXES: readonly string[] = ["/", "/usr"];

/** Asks git for its exec path, and makes `memo` a link to it. */
export function rememberExecPath(memo: string, realGit: string, given: Env): void {
  const env = { ...given, GIT_TRACE: undefined, GIT_TRACE2: undefined };
  const answer = capture([realGit, "--exec-path"], { cwd: "/", env }, GIT_TIMEOUT_MS);
  const execPath = answer?.status === 0 ? answer.stdout.trimEnd() : "";
  if (isAbsolute(execPath) && isPresent(execPath)) replaceAtomically(memo, (draft) => symlinkSync(execPath, draft));
}

/** Makes `copy` stand for a prefix. `steps` lead from there to the exec path. */
export function buildPrefix(copy: string, steps: readonly string[], execPath: string, tollgate: string): void {
  replaceAtomically(copy, (draft) => {
    const gatedPath = join(draft, ...steps);
    makeDirectory(gatedPath);
    symlinkSync(execPath, `${gatedPath}/${REAL_EXEC_PATH}`);
    for (const name of new Set(["git", ...list(execPath)])) {
      const gated = name === "git" || DASHED_PUSHES.includes(name);
      symlinkSync(gated ? tollgate : `${execPath}/${name}`, `${gatedPath}/${name}`);
    }
    const prefix = join(execPath, ...steps.map(() => ".."));
    for (const place of SYSTEM_PREFIXES.includes(prefix) ? [] : IN_PREFIX) {
      const link = join(draft, place);
      makeDirectory(dirname(link));
      if (!isPresent(link)) symlinkSync(join(prefix, place), link);
    }
  });
}
