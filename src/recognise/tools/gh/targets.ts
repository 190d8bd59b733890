/** What a gh command acts on, by the ways in which commands name it. */
import type { Code, Line } from "../../tables/format";
import type { Operation } from "../../vocabulary";
import { last } from "../options";
import { located, mergeDescription, type Place, UNKNOWN_REPOSITORY } from "./effect";
import { isFlagTrue } from "./options";

type Details = Code<Omit<Operation, "pattern">>;

const NUMBER = /^(?:#?\+?|.*:\/\/.*\/(?:pull|issues|discussions)\/)(\d+)(?:$|[/?#])/;

function detailsOf(placeOf: (line: Line) => Place): Details {
  return (line, world) => located(placeOf(line), line, world);
}

function selected(line: Line): string | undefined {
  return last(line, "-R --repo") || line.env.GH_REPO || undefined;
}

export function itemIn(line: Line): Place {
  return { repository: selected(line), subject: line.operands[0] };
}

/** An issue, a discussion or a pull request. Its URL overrides `-R`. */
function numberIn(line: Line): Place {
  const [selector] = line.operands;
  const repository = selector?.includes("://") ? selector : selected(line);
  const number = NUMBER.exec(selector ?? "")?.[1];
  return number ? { repository, number } : { repository, subject: selector };
}

/** Most `repo` commands have no `-R`, and not all of them heed `GH_REPO`. */
export function repositoryIn({ operands: [name], env }: Line): Place {
  return { repository: name || (env.GH_REPO ? UNKNOWN_REPOSITORY : undefined), subject: name };
}

/** Something that belongs to a user or an organisation. */
function accountIn({ operands: [name] }: Line): Place {
  return { repository: UNKNOWN_REPOSITORY, subject: name };
}

/** The branch is known only when the pull request is picked by `[owner:]branch`, not by number or URL. */
export function headIn(line: Line): Place {
  const [selector] = line.operands;
  const branch = !selector || /^#?[+-]?\d+$|:\/\//.test(selector) ? "*" : selector.replace(/^.*:/, "");
  return { ...numberIn(line), destinations: [`refs/heads/${branch}`] };
}

export const item = detailsOf(itemIn);
export const numbered = detailsOf(numberIn);
export const named = detailsOf(repositoryIn);
export const account = detailsOf(accountIn);

/** A secret or a variable, which may be a repository's or an account's. */
export const owned = detailsOf((line) =>
  last(line, "-o --org") || isFlagTrue(line, "-u --user") ? accountIn(line) : itemIn(line),
);

/** The branch may live in a fork. */
export const headOfPullRequest = detailsOf((line) => ({ ...headIn(line), repository: UNKNOWN_REPOSITORY }));

export const created = detailsOf(({ operands: [name] }) => ({ repository: name || UNKNOWN_REPOSITORY, subject: name }));

export const tagged = detailsOf((line) => ({ repository: UNKNOWN_REPOSITORY, subject: last(line, "--tag") }));

export const reverted = detailsOf((line) => ({ ...numberIn(line), pattern: "gh-pr-create" }));

export const merged = detailsOf((line) => {
  const merge = {
    selector: line.operands[0],
    repository: last(line, "-R --repo"),
    asAdmin: isFlagTrue(line, "--admin"),
  };
  return { ...numberIn(line), destinations: ["refs/heads/*"], describe: mergeDescription(merge, line) };
});

export const run = detailsOf((line) => ({
  ...itemIn(line),
  describe(world, online) {
    const { describeRun } = require("./describe") as typeof import("./describe");
    return online ? describeRun(line, world) : { lines: [] };
  },
}));

export const opened: Details = (line, world) => {
  const details = located({ pattern: "gh-pr-create", repository: selected(line) }, line, world);
  details.describe = (asked) => {
    const { describeCreation } = require("./describe") as typeof import("./describe");
    return describeCreation(line, details.remote?.name, asked);
  };
  return details;
};
