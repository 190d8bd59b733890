/** Where git keeps the files of the repository that a push comes from. */
import { resolve } from "node:path";
import { readText } from "../os/files";
import { type Git, linesOf } from "./git";

export interface Repository {
  /** The git directory of this worktree. */
  own: string;
  /** The git directory that all worktrees share. */
  common: string;
  /** The top of the working tree. A bare repository has none. */
  top?: string;
}

export function locateRepository(git: Git): Repository | undefined {
  const [own, top] = linesOf(
    git(["rev-parse", "--absolute-git-dir", "--show-toplevel"]) ?? git(["rev-parse", "--absolute-git-dir"]),
  );
  if (own === undefined) return undefined;
  // git before 2.31 prints `--git-common-dir` only as a relative path.
  return { own, common: resolve(own, readText(`${own}/commondir`)?.trimEnd() ?? "."), top };
}
