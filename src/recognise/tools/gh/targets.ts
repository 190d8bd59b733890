/** What a gh command acts on, by the ways in which commands name it. */
import type { Call } from "../../vocabulary";
import { last, type Parsed } from "../options";
import { isOn } from "./arguments";
import { type Effect, UNKNOWN_REPOSITORY } from "./effect";

export type Target = Pick<Effect, "repository" | "subject" | "number">;

const NUMBER = /^(?:#?\+?|.*:\/\/.*\/(?:pull|issues|discussions)\/)(\d+)(?:$|[/?#])/;

export function selected(args: Parsed, call: Call): string | undefined {
  return last(args, "R repo") || call.env.GH_REPO || undefined;
}

export function item(args: Parsed, call: Call): Target {
  return { repository: selected(args, call), subject: args.words[0] };
}

/** An issue, a discussion or a pull request. Its URL overrides `-R`. */
export function numbered(args: Parsed, call: Call): Target {
  const [selector] = args.words;
  const repository = selector?.includes("://") ? selector : selected(args, call);
  const number = NUMBER.exec(selector ?? "")?.[1];
  return number ? { repository, number } : { repository, subject: selector };
}

/** Known only when the pull request is picked by `[owner:]branch`, not by number or URL. */
export function headBranch({ words: [selector] }: Parsed): string {
  return `refs/heads/${!selector || /^#?[+-]?\d+$|:\/\//.test(selector) ? "*" : selector.replace(/^.*:/, "")}`;
}

/** Most `repo` commands have no `-R`, and not all of them heed `GH_REPO`. */
export function named({ words: [name] }: Parsed, call: Call): Target {
  return { repository: name || (call.env.GH_REPO ? UNKNOWN_REPOSITORY : undefined), subject: name };
}

/** Something that belongs to a user or an organisation. */
export function account({ words: [name] }: Parsed): Target {
  return { repository: UNKNOWN_REPOSITORY, subject: name };
}

/** A secret or a variable, which may be a repository's or an account's. */
export function owned(args: Parsed, call: Call): Target {
  return last(args, "o org") || isOn(args, "u user") ? account(args) : item(args, call);
}
