/**
 * Commands that no alias can take over, by group. Only long-standing ones are listed, because a newer name may be an
 * alias under an older gh. One that is missing here costs a look into gh's config.
 */
const BUILT_IN: Readonly<Record<string, string>> = {
  "": "api browse completion help status version",
  alias: "delete list set",
  auth: "login logout refresh setup-git status token git-credential",
  codespace: "code cp create delete edit jupyter list logs rebuild ssh stop",
  config: "get list set",
  extension: "browse create exec install list remove search upgrade",
  gist: "clone create delete edit list view",
  "gpg-key": "add delete list",
  issue: "close comment create delete develop edit list lock ls pin reopen status transfer unlock unpin view",
  label: "clone create delete edit list",
  pr: "checkout checks close comment create diff edit list lock ls merge ready reopen review status unlock view",
  release: "create delete delete-asset download edit list ls upload view",
  repo: "archive clone create delete edit fork list ls rename set-default sync view",
  run: "cancel download list ls rerun view watch",
  search: "commits issues prs repos",
  secret: "delete list set",
  "ssh-key": "add delete list",
  workflow: "disable enable list run view",
};

const GROUP_ALIASES: Readonly<Record<string, string>> = {
  agent: "agent-task",
  agents: "agent-task",
  "agent-tasks": "agent-task",
  at: "attestation",
  cs: "codespace",
  ext: "extension",
  extensions: "extension",
  rs: "ruleset",
  skills: "skill",
};

export function groupName(word: string): string {
  return (Object.hasOwn(GROUP_ALIASES, word) && GROUP_ALIASES[word]) || word;
}

export function isGroup(path: string): boolean {
  return Object.hasOwn(BUILT_IN, path);
}

export function isBuiltIn(group: string, word: string): boolean {
  return isGroup(group) && BUILT_IN[group]?.split(" ").includes(word) === true;
}
