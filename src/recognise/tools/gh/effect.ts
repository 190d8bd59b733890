import type { Call, Operation, Remote, World } from "../../vocabulary";
import type { Merge } from "./describe";
import { findRemote, whyNotARemote } from "./repository";

/** What is acted on, before its repository has been looked up. */
export interface Place extends Partial<Omit<Operation, "remote">> {
  /** As gh takes it: `[HOST/]OWNER/REPO` or a URL. Absent for the checkout's own; anything else is unknown. */
  repository?: string;
  /** The issue or pull request in it. */
  number?: string;
}

export interface Effect extends Place {
  pattern: string;
}

export const ANY_WRITE: Effect = { pattern: "gh-api-write" };

export const UNKNOWN_REPOSITORY = "?";

/** A request that cannot be read beforehand. `also` lets a rule against merging or creating reach it. */
export function unknown(subject: string): Effect {
  const also = ["gh-pr-merge", "gh-pr-create", "gh-repo-create"];
  return { pattern: "gh-unknown", also, subject, repository: UNKNOWN_REPOSITORY };
}

/** The repository is looked up on first use, so that a pattern which is off starts no git. */
export function located<Given extends Place>(
  { repository, number, subject, ...rest }: Given,
  call: Call,
  world: World,
): Omit<Given, "repository" | "number" | "subject"> & Omit<Operation, "pattern"> {
  let found: Remote | undefined;
  const remote = (): Remote => (found ??= findRemote(repository, call, world));
  return {
    ...rest,
    directory: call.cwd,
    get remote(): Remote {
      return remote();
    },
    get subject(): string | undefined {
      const name = (): string | undefined => remote().urls[0]?.split("/").slice(-2).join("/");
      return number ? `${name() ?? ""}#${number}` : (subject ?? name());
    },
    get unusual(): string | undefined {
      // Left to itself, gh picks one of the remotes.
      const isPicked = repository === undefined && remote().urls.length === 0;
      return rest.pattern === "gh-pr-create" && !isPicked ? whyNotARemote(remote(), call, world) : undefined;
    },
  };
}

/** Only a question loads the code that describes a merge. */
export function mergeDescription(merge: Merge, call: Call): Operation["describe"] {
  return (world, online) => {
    const { describeMerge } = require("./describe") as typeof import("./describe");
    return describeMerge(merge, call, world, online);
  };
}
