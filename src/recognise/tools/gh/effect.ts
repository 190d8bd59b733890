import type { Operation } from "../../vocabulary";
import type { Parsed } from "../options";
import type { Merge } from "./describe";

/** An operation before its repository has been looked up. */
export interface Effect extends Omit<Operation, "directory" | "remote"> {
  /** As gh takes it: `[HOST/]OWNER/REPO` or a URL. Absent for the checkout's own; anything else is unknown. */
  repository?: string;
  /** The issue or pull request in it. */
  number?: string;
  /** What there is to describe: a merge, or the arguments that open a pull request. */
  merge?: Merge;
  creation?: Parsed;
}

export const ANY_WRITE: Effect = { pattern: "gh-api-write" };

export const UNKNOWN_REPOSITORY = "?";

/** A request that cannot be read beforehand. `also` lets a rule against merging or creating reach it. */
export function unknown(subject: string): Effect {
  const also = ["gh-pr-merge", "gh-pr-create", "gh-repo-create"];
  return { pattern: "gh-unknown", also, subject, repository: UNKNOWN_REPOSITORY };
}
