import { join } from "node:path";
import { installed, REAL_GIT, type Sandbox, SYSTEM_PATH } from "../support/sandbox";

export const COLLEAGUE = "A Colleague";
export const PRESET = { preset: "recommended" };
/** Allows every kind of push until harm is found, as a grant for the session does. */
export const UNLESS_HARMFUL = { rules: [{ pattern: "git-push*", safe: true, action: "allow" }] };

/**
 * Shell functions that work past the shims. `change NAME` commits a new file, `colleague COMMAND` runs a command as a
 * colleague, and `theirs BRANCH NAME [TO]` pushes a new file as that colleague.
 */
const HELPERS = `
change() { echo "$1" >"$1"; git add "$1"; git commit -qm "Add $1"; }
colleague() {
  GIT_AUTHOR_NAME='${COLLEAGUE}' GIT_AUTHOR_EMAIL=colleague@example.invalid \\
  GIT_COMMITTER_NAME='${COLLEAGUE}' GIT_COMMITTER_EMAIL=colleague@example.invalid "$@"
}
theirs() (
  [ -d ~/theirs ] || git clone -q "$(git remote get-url origin)" ~/theirs
  cd ~/theirs && git fetch -q && git checkout -q --detach "origin/$1"
  colleague change "$2"
  git push -q origin "HEAD:refs/heads/\${3:-$1}"
)`;

export async function arrange(box: Sandbox, script: string) {
  const { code, err } = await box.sh(`set -e\n${HELPERS}\n${script}`, { env: { PATH: SYSTEM_PATH } });
  if (code !== 0) throw new Error(`${script}: ${err}`);
}

/** On the pushed branch vat, which has one commit of its own, in a named shell session. */
export async function onBranch(config: object = {}, script = "") {
  const box = await installed();
  box.env.TOLLGATE_SESSION = "one";
  box.config(config);
  await arrange(
    box,
    `git push -q; git remote set-head origin main; git checkout -qb vat; change rates; git push -qu origin vat\n${script}`,
  );
  return box;
}

export function remoteRefs(box: Sandbox) {
  return box.git("-C", box.remote, "for-each-ref", "--format=%(refname) %(objectname)");
}

export async function exitOf(box: Sandbox, line: string) {
  return (await box.sh(line)).code;
}

/** The request that a line leaves, as a person would read it. */
export async function questionOf(box: Sandbox, line: string) {
  const { code, err } = await box.sh(line);
  if (code !== 75) throw new Error(`${line} was not asked about (${code}): ${err}`);
  return (await box.json("pending")).at(-1).context.join("\n") as string;
}

/** Issues a line, approves it and issues it again. */
export async function approved(box: Sandbox, line: string, ...flags: string[]) {
  await questionOf(box, line);
  await box.tollgate("approve", (await box.json("pending")).at(-1).id, ...flags);
  return box.sh(line);
}

/** Lets nothing but refs keep a commit, here and on the remote. */
export function collectGarbage(box: Sandbox) {
  for (const directory of [box.work, box.remote]) {
    box.git("-C", directory, "reflog", "expire", "--expire-unreachable=now", "--all");
    box.git("-C", directory, "gc", "-q", "--prune=now");
  }
}

/** Notes each time that git is run against the remote, in ~/looks. */
export function countLooks(box: Sandbox) {
  box.script("git", `case " $* " in *" ls-remote "*) echo >>~/looks; esac; exec ${REAL_GIT} "$@"`);
  return () => box.read(join(box.root, "looks")).length;
}

/** Makes every call of git fail that has `word` in its arguments. */
export function failGitAt(box: Sandbox, word: string) {
  box.script("git", `case "$*" in *${word}*) exit 128; esac; exec ${REAL_GIT} "$@"`);
}

/** Runs `script` once, after tollgate has looked at the remote and before git's push connects to it. */
export function whenPushStarts(box: Sandbox, script: string, clone = box.work) {
  box.write("once.sh", `${HELPERS}\n${script}`);
  const receivePack = box.script(
    "receive-pack",
    `mv ~/once.sh ~/done.sh 2>/dev/null && PATH=${SYSTEM_PATH} env -u GIT_EXEC_PATH bash ~/done.sh </dev/null >&2
    exec ${REAL_GIT} receive-pack "$@"`,
  );
  for (const remote of ["origin", "../remote.git"])
    box.git("-C", clone, "config", `remote.${remote}.receivepack`, receivePack);
}

/** The RESULT column of the log. */
export async function results(box: Sandbox) {
  const [head, ...rows] = (await box.tollgate("log")).out.trimEnd().split("\n");
  return rows.map((row) => row.slice(head.indexOf("RESULT")).split(" ", 1)[0]);
}
