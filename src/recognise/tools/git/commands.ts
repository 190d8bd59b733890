/** Built-ins that run no hook and take no command to run. */
const INERT = `status diff log rev-parse show config ls-files cat-file annotate blame check-attr check-ignore
  check-mailmap check-ref-format cherry column count-objects describe diff-files diff-index diff-tree for-each-ref
  get-tar-commit-id grep help ls-tree merge-base name-rev patch-id range-diff rev-list shortlog show-branch show-index
  show-ref stripspace var verify-pack version`;

/** The other commands that every git since 2.30 has, so that no alias can take their names. */
const OTHERS = `add am apply archive bisect branch bugreport bundle checkout checkout-index cherry-pick clean clone commit
  commit-graph commit-tree credential credential-cache credential-store difftool fast-export fast-import fetch
  fetch-pack fmt-merge-msg for-each-repo format-patch fsck gc hash-object index-pack init interpret-trailers ls-remote
  mailinfo mailsplit maintenance merge merge-file merge-index merge-ours merge-recursive merge-subtree merge-tree
  mergetool mktag mktree multi-pack-index mv notes pack-objects pack-refs prune prune-packed pull push read-tree rebase
  receive-pack reflog remote remote-ext remote-http remote-https repack replace rerere reset restore revert rm
  send-pack sparse-checkout stage stash submodule submodule--helper switch symbolic-ref tag unpack-file unpack-objects
  update-index update-ref update-server-info upload-archive upload-pack verify-commit verify-tag worktree write-tree`;

const PUSHING = "push send-pack http-push subtree";

/** Newer git lets an alias take these names although it still has the commands. */
const DEPRECATED = "whatchanged pack-redundant";

function names(list: string): string[] {
  // No regular expression: compiling one would slow every `git status`.
  return list.replaceAll("\n ", "").split(" ");
}

export function isInert(command: string): boolean {
  return names(INERT).includes(command);
}

export function isBuiltIn(command: string): boolean {
  return isInert(command) || names(OTHERS).includes(command);
}

export function isHarmlessBuiltIn(command: string): boolean {
  return isBuiltIn(command) && !isPushing(command);
}

export function isPushing(command: string): boolean {
  return names(PUSHING).includes(command);
}

export function isDeprecated(command: string): boolean {
  return names(DEPRECATED).includes(command);
}

export function usualCommands(): string[] {
  return [INERT, OTHERS, PUSHING].flatMap(names);
}
