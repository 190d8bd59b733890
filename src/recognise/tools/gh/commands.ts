/** The gh commands that can be watched ones. */
import type { Call, World } from "../../vocabulary";
import { last, type Parsed } from "../options";
import { readApi } from "./api";
import { isOn } from "./arguments";
import { type Effect, UNKNOWN_REPOSITORY } from "./effect";

export interface GhCommand {
  /** Its path, then the paths of its built-in aliases. */
  paths: readonly string[];
  /** The flags that take a value. */
  valued: string;
  read(args: Parsed, call: Call, world: World): Effect[];
}

export const COMMANDS: readonly GhCommand[] = [
  {
    paths: ["api"],
    valued: "cache F field H header hostname input q jq X method p preview f raw-field t template",
    read: readApi,
  },
  {
    paths: ["pr create", "pr new"],
    valued:
      "R repo a assignee attach B base b body F body-file H head l label m milestone p project recover r reviewer " +
      "T template t title",
    // A dry run may still push. gh finds git through PATH, so that push meets the shim.
    read: (args, call) =>
      when(!isOn(args, "dry-run"), {
        pattern: "gh-pr-create",
        includes: ["git-push"],
        repository: selected(args, call),
        subject: last(args, "t title"),
      }),
  },
  {
    paths: ["pr revert"],
    valued: "R repo b body F body-file t title",
    read: (args, call) => [{ pattern: "gh-pr-create", ...pullRequest(args, call) }],
  },
  {
    paths: ["pr merge"],
    valued: "R repo A author-email b body F body-file match-head-commit t subject",
    read: (args, call) =>
      when(!isOn(args, "disable-auto"), {
        pattern: "gh-pr-merge",
        destinations: ["refs/heads/*"],
        ...pullRequest(args, call),
      }),
  },
  {
    paths: ["pr close"],
    valued: "R repo c comment",
    read: (args, call) =>
      when(isOn(args, "d delete-branch"), {
        pattern: "git-push-delete",
        destinations: [headBranch(args)],
        ...pullRequest(args, call),
      }),
  },
  {
    paths: ["pr update-branch"],
    valued: "R repo",
    read: (args, call) =>
      when(isOn(args, "rebase"), {
        pattern: "git-push-force",
        destinations: [headBranch(args)],
        ...pullRequest(args, call),
        // The branch may live in a fork.
        repository: UNKNOWN_REPOSITORY,
      }),
  },
  {
    paths: ["repo create", "repo new"],
    valued: "d description g gitignore h homepage l license r remote s source t team p template",
    read: ({ words: [name] }) => [
      { pattern: "gh-repo-create", includes: ["git-push"], repository: name || UNKNOWN_REPOSITORY, subject: name },
    ],
  },
  { paths: ["repo delete"], valued: "", read: (args, call) => [{ pattern: "gh-repo-delete", ...named(args, call) }] },
  { paths: ["repo archive"], valued: "", read: (args, call) => [{ pattern: "gh-repo-archive", ...named(args, call) }] },
  {
    paths: ["repo edit"],
    valued: "add-topic default-branch d description h homepage remove-topic squash-merge-commit-message visibility",
    // Without flags it offers every setting in a menu.
    read: (args, call) =>
      when(args.options.length === 0 || last(args, "visibility") !== undefined, {
        pattern: "gh-repo-visibility",
        ...named(args, call),
      }),
  },
  {
    paths: ["repo sync"],
    valued: "b branch s source",
    // Without an operand it updates the local checkout.
    read: (args, call) =>
      when(Boolean(args.words[0]), {
        pattern: isOn(args, "force") ? "git-push-force" : "git-push",
        destinations: [`refs/heads/${last(args, "b branch") || "*"}`],
        ...named(args, call),
      }),
  },
  {
    paths: ["release create", "release new"],
    valued: "R repo discussion-category n notes F notes-file notes-start-tag target t title",
    read: (args, call) => [{ pattern: "gh-release-create", ...item(args, call) }],
  },
  {
    paths: ["release delete"],
    valued: "R repo",
    read: (args, call) => [
      ...when(isOn(args, "cleanup-tag"), {
        pattern: "git-push-delete",
        destinations: [`refs/tags/${args.words[0] ?? "*"}`],
        ...item(args, call),
      }),
      { pattern: "gh-release-delete", ...item(args, call) },
    ],
  },
  {
    paths: ["release delete-asset"],
    valued: "R repo",
    read: (args, call) => [{ pattern: "gh-release-delete", ...item(args, call) }],
  },
  {
    paths: ["skill publish"],
    valued: "tag",
    read: (args) =>
      when(!isOn(args, "dry-run") && !isOn(args, "fix"), {
        pattern: "gh-release-create",
        includes: ["git-push"],
        repository: UNKNOWN_REPOSITORY,
        subject: last(args, "tag"),
      }),
  },
  {
    paths: ["secret set"],
    valued: "R repo a app b body e env f env-file o org r repos v visibility",
    read: (args, call) => when(!isOn(args, "no-store"), secret(args, call)),
  },
  {
    paths: ["secret delete", "secret remove"],
    valued: "R repo a app e env o org",
    read: (args, call) => [secret(args, call)],
  },
  {
    paths: ["workflow run"],
    valued: "R repo F field f raw-field r ref",
    read: (args, call) => [{ pattern: "gh-workflow-run", ...item(args, call) }],
  },
  {
    paths: ["run rerun"],
    valued: "R repo j job",
    read: (args, call) => [{ pattern: "gh-workflow-run", ...item(args, call) }],
  },
];

type Target = Pick<Effect, "repository" | "subject">;

function when(condition: boolean, effect: Effect): Effect[] {
  return condition ? [effect] : [];
}

function selected(args: Parsed, call: Call): string | undefined {
  return last(args, "R repo") || call.env.GH_REPO || undefined;
}

function item(args: Parsed, call: Call): Target {
  return { repository: selected(args, call), subject: args.words[0] };
}

/** A pull request's URL overrides `-R`. */
function pullRequest(args: Parsed, call: Call): Target {
  const [selector] = args.words;
  if (selector?.includes("://")) return { repository: selector, subject: selector };
  return { repository: selected(args, call), subject: selector && `pull request ${selector}` };
}

/** Known only when the pull request is picked by `[owner:]branch`, not by number or URL. */
function headBranch({ words: [selector] }: Parsed): string {
  return `refs/heads/${!selector || /^#?[+-]?\d+$|:\/\//.test(selector) ? "*" : selector.replace(/^.*:/, "")}`;
}

/** The `repo` commands have no `-R`, and not all of them heed `GH_REPO`. */
function named({ words: [name] }: Parsed, call: Call): Target {
  return { repository: name || (call.env.GH_REPO ? UNKNOWN_REPOSITORY : undefined), subject: name };
}

function secret(args: Parsed, call: Call): Effect {
  const shared = last(args, "o org") || isOn(args, "u user");
  return { pattern: "gh-secret", ...item(args, call), ...(shared && { repository: UNKNOWN_REPOSITORY }) };
}
