/** The gh commands that can be watched ones. */
import type { Call, World } from "../../vocabulary";
import { last, type Parsed } from "../options";
import { readApi } from "./api";
import { isOn } from "./arguments";
import { type Effect, UNKNOWN_REPOSITORY } from "./effect";
import { account, headBranch, item, named, numbered, owned, selected, type Target } from "./targets";

export interface GhCommand {
  /** With the paths of built-in aliases. */
  paths: readonly string[];
  /** The flags that take a value. */
  valued: string;
  read(args: Parsed, call: Call, world: World): Effect[];
}

/** Commands that always get one pattern, unless the last field's flag is on. Commas separate the paths. */
type Row = [
  pattern: string,
  paths: string,
  target: (args: Parsed, call: Call) => Target,
  valued: string,
  unless?: string,
];

const BODY = "R repo b body F body-file";
const EDITS = `${BODY} attach add-assignee add-label add-project m milestone remove-assignee remove-label remove-project t title`;

const ROWS: readonly Row[] = [
  ["gh-pr-create", "pr revert", numbered, `${BODY} t title`],
  ["gh-pr-edit", "pr edit, pr ready", numbered, `${EDITS} add-reviewer B base remove-reviewer`],
  ["gh-pr-close", "pr reopen, pr lock, pr unlock", numbered, "R repo c comment r reason"],
  ["gh-comment", "pr comment, issue comment, discussion comment", numbered, `${BODY} attach`, "w web"],
  ["gh-branch", "issue develop", numbered, "R repo b base branch-repo n name worktree", "l list"],
  [
    "gh-issue",
    "issue create, issue new",
    item,
    `${BODY} a assignee attach blocked-by blocking l label m milestone parent p project recover T template t title type`,
    "w web",
  ],
  [
    "gh-issue",
    "issue edit",
    numbered,
    `${EDITS} add-blocked-by add-blocking add-sub-issue parent remove-blocked-by remove-blocking remove-sub-issue type`,
  ],
  [
    "gh-issue",
    "issue close, issue reopen, issue lock, issue unlock, issue pin, issue unpin",
    numbered,
    "R repo c comment duplicate-of r reason",
  ],
  [
    "gh-issue",
    "discussion create, discussion edit",
    numbered,
    `${BODY} add-label c category l label remove-label t title`,
  ],
  ["gh-issue-delete", "issue delete, issue transfer", numbered, "R repo"],
  ["gh-label", "label clone, label create, label delete, label edit", item, "R repo c color d description n name"],
  [
    "gh-project",
    `project close, project copy, project create, project delete, project edit, project field-create, project field-delete,
    project item-add, project item-archive, project item-create, project item-delete, project item-edit, project link,
    project mark-template, project unlink`,
    account,
    `body d description data-type date field field-id format id iteration-id name number owner project-id q jq R repo readme
    single-select-option-id single-select-options source-owner T team t template target-owner text title url value visibility`,
  ],
  [
    "gh-gist",
    "gist create, gist new, gist delete, gist edit, gist rename",
    account,
    "a add d desc f filename r remove",
  ],
  [
    "gh-release-create",
    "release create, release new",
    item,
    "R repo discussion-category n notes F notes-file notes-start-tag target t title",
  ],
  [
    "gh-release-edit",
    "release edit, release upload",
    item,
    "R repo discussion-category n notes F notes-file tag target t title",
  ],
  ["gh-release-delete", "release delete-asset", item, "R repo"],
  ["gh-repo-delete", "repo delete", named, ""],
  ["gh-repo-archive", "repo archive", named, ""],
  ["gh-repo-fork", "repo fork", named, "fork-name org remote-name"],
  ["gh-repo-settings", "repo unarchive", named, ""],
  ["gh-repo-settings", "repo rename, repo autolink create, repo autolink new, repo autolink delete", item, "R repo"],
  ["gh-access", "repo deploy-key add, repo deploy-key delete", item, "R repo t title"],
  ["gh-access", "ssh-key add, ssh-key delete, gpg-key add, gpg-key delete", account, "t title type"],
  ["gh-secret", "secret delete, secret remove", owned, "R repo a app e env o org"],
  [
    "gh-variable",
    "variable set, variable delete, variable remove",
    owned,
    "R repo b body e env f env-file o org r repos v visibility",
  ],
  ["gh-workflow-run", "workflow run", item, "R repo F field f raw-field r ref"],
  ["gh-workflow-run", "run rerun", item, "R repo j job"],
  ["gh-workflow-stop", "run cancel, run delete, cache delete, workflow disable, workflow enable", item, "R repo r ref"],
  ["gh-agent-task", "agent-task create", item, "R repo b base a custom-agent F from-file"],
  [
    "gh-codespace",
    "codespace create, codespace delete, codespace edit, codespace rebuild, codespace ports visibility",
    account,
    `b branch c codespace d display-name days devcontainer-path idle-timeout l location m machine o org R repo repo-owner
    retention-period u user`,
  ],
];

export const COMMANDS: readonly GhCommand[] = [
  ...ROWS.map(
    ([pattern, paths, target, valued, unless = ""]): GhCommand => ({
      paths: paths.split(/,\s+/),
      valued,
      read: (args, call) => when(!isOn(args, unless), { pattern, ...target(args, call) }),
    }),
  ),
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
        creation: args,
      }),
  },
  {
    paths: ["pr merge"],
    valued: "R repo A author-email b body F body-file match-head-commit t subject",
    read: (args, call) => [
      isOn(args, "disable-auto")
        ? { pattern: "gh-pr-edit", ...numbered(args, call) }
        : {
            pattern: "gh-pr-merge",
            destinations: ["refs/heads/*"],
            merge: { selector: args.words[0], repository: last(args, "R repo"), asAdmin: isOn(args, "admin") },
            ...numbered(args, call),
          },
    ],
  },
  {
    paths: ["pr close"],
    valued: "R repo c comment",
    read: (args, call) => [
      ...when(isOn(args, "d delete-branch"), {
        pattern: "git-push-delete",
        destinations: [headBranch(args)],
        ...numbered(args, call),
      }),
      { pattern: "gh-pr-close", ...numbered(args, call) },
    ],
  },
  {
    paths: ["pr update-branch"],
    valued: "R repo",
    read: (args, call) => [
      {
        pattern: isOn(args, "rebase") ? "git-push-force" : "gh-branch",
        destinations: [headBranch(args)],
        ...numbered(args, call),
        // The branch may live in a fork.
        repository: UNKNOWN_REPOSITORY,
      },
    ],
  },
  {
    paths: ["pr review"],
    valued: "R repo b body F body-file",
    // Without a flag it offers every verdict in a menu.
    read: (args, call) => [
      { pattern: isOn(args, "c comment") ? "gh-comment" : "gh-pr-review", ...numbered(args, call) },
    ],
  },
  {
    paths: ["repo create", "repo new"],
    valued: "d description g gitignore h homepage l license r remote s source t team p template",
    read: ({ words: [name] }) => [
      { pattern: "gh-repo-create", includes: ["git-push"], repository: name || UNKNOWN_REPOSITORY, subject: name },
    ],
  },
  {
    paths: ["repo edit"],
    valued: "add-topic default-branch d description h homepage remove-topic squash-merge-commit-message visibility",
    // Without flags it offers every setting in a menu.
    read(args, call) {
      const mayChange = (flag: RegExp): boolean =>
        args.options.length === 0 || args.options.some(([name]) => flag.test(name));
      return [
        ...when(mayChange(/^visibility$/), { pattern: "gh-repo-visibility", ...named(args, call) }),
        ...when(mayChange(/^(?!.*visibility)/), { pattern: "gh-repo-settings", ...named(args, call) }),
      ];
    },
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
    read: (args, call) => when(!isOn(args, "no-store"), { pattern: "gh-secret", ...owned(args, call) }),
  },
];

function when(condition: boolean, effect: Effect): Effect[] {
  return condition ? [effect] : [];
}
