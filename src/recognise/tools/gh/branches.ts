/** The gh commands that write a branch or a tag, and so get the pattern of the push that does the same. */
import type { Line } from "../../tables/format";
import type { Reading, World } from "../../vocabulary";
import { last } from "../options";
import { located, type Place, UNKNOWN_REPOSITORY } from "./effect";
import { isFlagTrue } from "./options";
import { headIn, itemIn, repositoryIn } from "./targets";

function push(pattern: string, place: Place, line: Line, world: World): Reading {
  return { operations: [located({ ...place, pattern }, line, world)] };
}

export function deletedHead(line: Line, world: World): Reading {
  return isFlagTrue(line, "-d --delete-branch") ? push("git-push-delete", headIn(line), line, world) : {};
}

/** The branch may live in a fork. */
export function rebasedHead(line: Line, world: World): Reading {
  const place = { ...headIn(line), repository: UNKNOWN_REPOSITORY };
  return isFlagTrue(line, "--rebase") ? push("git-push-force", place, line, world) : {};
}

/** Without an operand, `repo sync` updates the local checkout. */
export function syncedBranch(line: Line, world: World): Reading {
  const place = { ...repositoryIn(line), destinations: [`refs/heads/${last(line, "-b --branch") || "*"}`] };
  return line.operands[0] ? push(isFlagTrue(line, "--force") ? "git-push-force" : "git-push", place, line, world) : {};
}

export function deletedTag(line: Line, world: World): Reading {
  const place = { ...itemIn(line), destinations: [`refs/tags/${line.operands[0] ?? "*"}`] };
  return isFlagTrue(line, "--cleanup-tag") ? push("git-push-delete", place, line, world) : {};
}
