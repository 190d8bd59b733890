/** The proof that the real git works through the shim, with the same config. It runs on the machine that tollgate lands on. */

import { symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { has } from "../os/abilities";
import { removeIfEmpty } from "../os/dotfiles";
import { attempt } from "../os/errors";
import { draftOf, makeDirectory, remove } from "../os/files";
import { searchDirectories } from "../os/paths";
import { canonical, isPresent } from "../os/quick-files";
import { capture, type Output } from "../os/spawn";
import { printable } from "../os/text";
import { maskText } from "../secrets/mask";
import { isTollgate, realExecPath } from "../shim/real-tool";
import { inHome, LAUNCHER } from "../state/home";
import { writeLauncher } from "./launcher";

const TIMEOUT_MS = 10_000;
const MAX_NAMED = 5;

/** `git-config` stands for the helpers that git starts from its exec path, as the one for HTTPS is. */
const PROBES: readonly { where: string; args: readonly string[] }[] = [
  { where: "", args: ["config", "-lz"] },
  {
    where: " in its hooks and helpers",
    args: ["-c", "alias.tollgate-proof=!git config -lz && git-config -lz", "tollgate-proof"],
  },
];

export interface Proof {
  /** The real git. */
  git: string;
  /** What is different through the shim, if anything is. */
  difference?: string;
}

function entriesBeyond(entries: readonly string[], others: readonly string[]): string[] {
  const spare = Map.groupBy(others, (entry) => entry);
  return entries.filter((entry) => spare.get(entry)?.pop() === undefined);
}

/** Only keys are named, since a value may be a token. */
function keysOf(entries: readonly string[]): string {
  const keys = [...new Set(entries.map((entry) => maskText(entry.split("\n")[0] ?? "")))];
  const more = keys.length > MAX_NAMED ? ` and ${keys.length - MAX_NAMED} more` : "";
  return keys.slice(0, MAX_NAMED).join(", ") + more;
}

function configDifference(direct: Output, shimmed: Output): string {
  const [before, after] = [direct.stdout.split("\0"), shimmed.stdout.split("\0")];
  const [lost, gained] = [keysOf(entriesBeyond(before, after)), keysOf(entriesBeyond(after, before))];
  if (lost && lost === gained) return `has another value for ${lost}`;
  const changes = [lost && `loses ${lost}`, gained && `gains ${gained}`].filter(Boolean);
  return changes.join(" and ") || "reads its config in another order";
}

/** Compares git with and without the shim in `home`. Undefined where there is no working git. */
export function proveGit(home: string): Proof | undefined {
  if (!has("symlinks")) return undefined;
  const directories = searchDirectories(process.env.PATH)
    .map((directory) => resolve(directory))
    .filter((directory) => !isTollgate(canonical(`${directory}/git`)));
  const git = Bun.which("git", { PATH: directories.join(":") });
  if (!git) return undefined;
  const given = process.env.GIT_EXEC_PATH;
  const usual = { ...process.env, GIT_EXEC_PATH: given && (realExecPath(given) ?? given), TOLLGATE: undefined };
  const without = { cwd: "/", env: { ...usual, PATH: directories.join(":") } };
  const within = { cwd: "/", env: { ...usual, PATH: [`${home}/bin`, ...directories].join(":"), TOLLGATE_HOME: home } };

  for (const [index, { where, args }] of PROBES.entries()) {
    const direct = capture([git, ...args], without, TIMEOUT_MS);
    // A Mac without the developer tools has a /usr/bin/git that only offers to install them.
    if (!direct || (index === 0 && direct.status !== 0)) return undefined;
    const command = [`${home}/bin/git`, ...args];
    const shimmed = capture(command, within, TIMEOUT_MS);
    const differs = (how: string): Proof => ({ git, difference: printable(`through the shim, ${git} ${how}`) });
    if (!shimmed) return differs(`does not start, crashes or hangs${where}`);
    if (shimmed.status !== direct.status) {
      const complaint = capture(["/bin/sh", "-c", '"$@" 2>&1 >/dev/null', "sh", ...command], within, TIMEOUT_MS);
      const reason = maskText(complaint?.stdout.trim().split("\n")[0] ?? "") || "no message";
      return differs(`exits with ${shimmed.status}${where} (${reason})`);
    }
    if (shimmed.stdout !== direct.stdout) return differs(configDifference(direct, shimmed) + where);
  }
  return { git };
}

/** Runs `prove` on a home of its own, which has this binary and is gone afterwards. */
function inTrialHome<T>(prove: (home: string) => T): T {
  const [home, hadHome] = [draftOf(inHome("trial")), isPresent(inHome())];
  try {
    makeDirectory(`${home}/bin`);
    symlinkSync(process.execPath, `${home}/bin/tollgate`);
    return prove(home);
  } finally {
    attempt(() => remove(home));
    if (!hadHome) removeIfEmpty(inHome());
  }
}

/** The proof for this binary before it is installed. */
export function proveGitOnTrial(): Proof | undefined {
  if (!has("symlinks")) return undefined;
  return inTrialHome((home) => {
    symlinkSync("tollgate", `${home}/bin/git`);
    return proveGit(home);
  });
}

/** What goes wrong with the launcher that this binary carries, if anything does. */
export function launcherFault(): string | undefined {
  return inTrialHome((home) => {
    const launcher = `${home}/bin/${LAUNCHER}`;
    writeLauncher(launcher);
    symlinkSync(LAUNCHER, `${home}/bin/git`);
    const version = capture([launcher, "--version"], { cwd: "/", env: { TOLLGATE_HOME: home } }, TIMEOUT_MS);
    if (version?.status !== 0) return "it does not start, crashes or hangs";
    // The first round is handed to tollgate, which fills the table. The second takes the fast lane.
    return proveGit(home)?.difference ?? proveGit(home)?.difference;
  });
}
