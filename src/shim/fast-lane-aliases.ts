/**
 * Which of git's aliases may take the fast lane. The table knows only their names, and any repository may give a name
 * another meaning. That is safe, because git runs an alias as a child process through the gated exec path, where a push
 * meets the shim again. Only a shell alias could get past that path, so the lane is closed to a name that the user's
 * config gives to one, and `look-up.c` closes it in a repository that has any.
 */

import { dirname, resolve } from "node:path";
import { configHome, expandTilde } from "../os/paths";
import { capture } from "../os/spawn";
import { isHarmlessBuiltIn, isPushing } from "../recognise/tools/git/commands";

const MAX_ALIASES = 200;
const TIMEOUT_MS = 5000;
const NAME = /^[a-z\d][a-z\d-]{0,39}$/i;

/** git corrects a typo that costs at most 5: a missing letter costs 1, a wrong one 2, a spare one 3, and a swap nothing. */
function mayBeTypoFor(command: string, name: string): boolean {
  const shared = [...name].filter((letter) => command.includes(letter)).length;
  const wrong = Math.max(Math.min(name.length, command.length) - shared, 0);
  const spare = name.length - command.length;
  return 2 * wrong + (spare < 0 ? -spare : 3 * spare) <= 5;
}

/**
 * Where the alias is not defined, git may take its name for a typo, and it runs that correction without a child. It
 * corrects nothing if another command is as near, as `pull` is without an s or an h, and `rm` is to most short names.
 */
export function mayBeCorrectedToPush(name: string): boolean {
  const hasRival = !/[sh]/.test(name) || (name.length <= 2 && !/^[push]{2}$/.test(name));
  return (!hasRival && mayBeTypoFor("push", name)) || mayBeTypoFor("send-pack", name);
}

function isSafeName(name: string): boolean {
  return NAME.test(name) && !isPushing(name) && !mayBeCorrectedToPush(name);
}

/** A git that starts a child for an alias fails when it can find no git to start. */
function runsAliasesAsChildren(git: string): boolean {
  const env = { PATH: "/dev/null", GIT_EXEC_PATH: "/dev/null", DEVELOPER_DIR: process.env.DEVELOPER_DIR };
  const result = capture([git, "-c", "alias.tollgate-probe=version", "tollgate-probe"], { cwd: "/", env }, TIMEOUT_MS);
  return result !== undefined && result.status !== 0;
}

export function safeAliases(git: string, names: readonly string[]): string[] {
  const safe = [...new Set(names)].filter(isSafeName).slice(0, MAX_ALIASES);
  return safe.length > 0 && runsAliasesAsChildren(git) ? safe.sort() : [];
}

type Setting = [file: string, key: string, value: string];

function settingsOf(git: string, options: readonly string[]): Setting[] {
  const command = [git, "config", ...options, "--includes", "--show-origin", "-z", "--list"];
  const output = capture(command, { cwd: "/", env: process.env }, TIMEOUT_MS)?.stdout ?? "";
  const matches = output.matchAll(/file:([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g);
  return [...matches].map(([, file = "", key = "", value = ""]) => [file, key, value]);
}

/** git's config outside any repository, with the files that it includes only for some repositories. */
export interface UserConfig {
  /** The files that it comes from, and those that it would come from if they were there. */
  files: string[];
  /** The aliases that stand for a built-in which cannot push. */
  harmless: string[];
  /** All other aliases. One that stands for another alias may come to a shell alias in the end. */
  others: string[];
}

export function userConfig(git: string): UserConfig {
  const { HOME, GIT_CONFIG_GLOBAL } = process.env;
  const always = settingsOf(git, []);
  const included = always
    .filter(([, key]) => /^include(if\..*)?\.path$/.test(key))
    .map(([file, , path]) => resolve(dirname(file), expandTilde(path, HOME)));
  const settings = [...always, ...included.flatMap((file) => settingsOf(git, ["--file", file]))];
  const usual = [GIT_CONFIG_GLOBAL || `${HOME}/.gitconfig`, `${configHome(process.env)}/git/config`];
  const aliasesWhere = (list: readonly Setting[], test: (meaning: string) => boolean): string[] =>
    list.flatMap(([, key, value]) => (key.startsWith("alias.") && test(value) ? key.slice("alias.".length) : []));
  return {
    files: [...new Set([...usual, ...included, ...settings.map(([file]) => file)])],
    harmless: aliasesWhere(always, (meaning) => isHarmlessBuiltIn(meaning.split(/\s/, 1)[0] ?? "")),
    others: aliasesWhere(settings, (meaning) => !isHarmlessBuiltIn(meaning.split(/\s/, 1)[0] ?? "")),
  };
}
