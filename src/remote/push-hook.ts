/**
 * The hook through which tollgate sees what git really sends. git gives `pre-push` the old and the new tip of each ref,
 * however the push was spelled, and the remote accepts an update only while the ref still has that old tip.
 *
 * For one push, `core.hooksPath` names a directory in which this script has the name of `pre-push` and of every hook that
 * the repository has. The script takes that setting away again and runs the repository's own hook.
 */
import { readText, writeAtomically } from "../os/files";
import { programAt } from "../os/quick-files";
import { sha256 } from "../os/text";

const SCRIPT = `#!/bin/sh
# tollgate puts this in place of the repository's hooks for the length of one push. It runs those hooks in turn.
run=$TOLLGATE_PUSH urls=$TOLLGATE_PUSH_URLS pushing=$TOLLGATE_PUSH_GIT_DIR verify=$TOLLGATE_PUSH_VERIFY
before=\${GIT_CONFIG_PARAMETERS%%"$TOLLGATE_PUSH_SETTING"*} after=\${GIT_CONFIG_PARAMETERS#*"$TOLLGATE_PUSH_SETTING"}
GIT_CONFIG_PARAMETERS=$before\${after# }
GIT_CONFIG_PARAMETERS=\${GIT_CONFIG_PARAMETERS% }
[ -n "$GIT_CONFIG_PARAMETERS" ] || unset GIT_CONFIG_PARAMETERS
unset TOLLGATE_PUSH TOLLGATE_PUSH_URLS TOLLGATE_PUSH_GIT_DIR TOLLGATE_PUSH_VERIFY TOLLGATE_PUSH_SETTING

newline='
'
name=\${0##*/}
places=$(git rev-parse --absolute-git-dir --git-path "hooks/$name") || exit
hook=\${places#*"$newline"}
if [ "$name" != pre-push ] || [ "\${places%%"$newline"*}" != "$pushing" ]; then
  [ "$name" != pre-push ] || : >"$run/unlogged"
  # With exec, bash would start the hook by its full path, where git gives the relative one.
  [ ! -x "$hook" ] || "$hook" "$@"
  exit
fi

# The files of a push are numbered by its URLs. With a single URL there is no list.
number=$(
  [ -n "$urls" ] || { echo 1; exit; }
  set -f
  IFS=$newline count=0
  for url in $urls; do
    count=$((count + 1))
    [ "$url" != "$2" ] || { echo "$count"; exit; }
  done
  echo 0
)

# A line ends in the new tip, the ref and the old tip. Creating a ref overwrites nothing, so it always passes.
PATH=$PATH:/usr/bin:/bin OFFERED=$run/offered.$number JUDGED=$run/judged.$number awk '
  BEGIN {
    while ((status = (getline line < ENVIRON["JUDGED"])) > 0) judged[line] = 1
    isTied = status == 0
    printf "" > ENVIRON["OFFERED"]
  }
  { print > ENVIRON["OFFERED"] }
  isTied && $NF !~ /^0+$/ && !($(NF - 1) in judged) && !(($(NF - 1) " " $NF " " $(NF - 2)) in judged) {
    if (!changed++) first = $(NF - 1)
  }
  END {
    if (!changed) exit 0
    sub(/^refs.heads./, "", first)
    print "tollgate: the push was stopped: " first " changed after tollgate had checked what would be overwritten."
    print "Someone may have pushed in the meantime. Run the command again to have it checked afresh."
    exit 1
  }' >&2 || exit

if [ -n "$verify" ] && [ -x "$hook" ]; then "$hook" "$@" <"$run/offered.$number" || exit; fi
# The directory is gone if the push was ended while the repository's hook ran.
[ -d "$run" ] || exit
PATH=$PATH:/usr/bin:/bin cat "$run/offered.$number" >>"$run/sent.$number"
`;

/** Makes the directory for `core.hooksPath` below `parent`, and gives it. It throws unless git could run the hooks. */
export function hooksDirectory(parent: string, ownHooks: readonly string[]): string {
  const names = [...new Set(["pre-push", ...ownHooks])].sort();
  const directory = `${parent}/${sha256(SCRIPT + names.join()).slice(0, 16)}`;
  for (const path of names.map((name) => `${directory}/${name}`)) {
    if (readText(path) !== SCRIPT || !programAt(path)) writeAtomically(path, SCRIPT, 0o700);
    // git would skip a hook that it may not execute, and with it the repository's own.
    if (!programAt(path)) throw new Error(`programs cannot be run from ${parent}`);
  }
  return directory;
}
