/** A push to a throwaway remote through the installed shim, which shows that the gate works on this machine. */

import { mkdtempSync } from "node:fs";
import { Fault } from "../os/errors";
import { list, remove, writeAtomically } from "../os/files";
import { capture, runAside, runInForeground } from "../os/spawn";
import type { Env } from "../recognise/vocabulary";
import { RULES_FILE } from "../settings/projects";
import { findRealTool } from "../shim/real-tool";
import { inHome } from "../state/home";

const TIMEOUT_MS = 20_000;
const PUSH = ["push", "--quiet", "origin", "main"];

/** The shim's exit code, and whether the remote has the commit now. Undefined where there is no working git. */
export type Trial = { code: number | undefined; landed: boolean } | undefined;

/**
 * With `attended`, the person answers on this terminal. Otherwise the push gets a home of its own in which nothing shows
 * a question, so it must be stopped at once.
 */
export async function tryPush(attended: boolean): Promise<Trial> {
  const git = findRealTool("git", []);
  // In the home, its paths are short enough for the first question that a newcomer reads.
  const root = mkdtempSync(inHome("test-"));
  const [cwd, remote, home] = [`${root}/shop`, `${root}/remote.git`, `${root}/home`];
  // None of the user's hooks, signing or repositories takes part.
  const outside = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
  const env = { ...Object.fromEntries(outside), GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const succeeds = (...args: string[]): boolean =>
    !!git && capture([git, ...args], { cwd: root, env }, TIMEOUT_MS)?.status === 0;
  try {
    if (!succeeds("init", "--bare", remote)) return undefined;
    const identity = ["-c", "user.name=tollgate", "-c", "user.email=tollgate@example.invalid"];
    const steps = [
      ["init", cwd],
      ["-C", cwd, "symbolic-ref", "HEAD", "refs/heads/main"],
      ["-C", cwd, "remote", "add", "origin", remote],
      ["-C", cwd, ...identity, "commit", "--allow-empty", "-m", "Try the gate"],
    ];
    if (!steps.every((args) => succeeds(...args)))
      throw new Fault(`git could not make a repository in ${root}`, "Check that the disk is not full.");
    // It asks whatever the user's rules allow, and `a` grants nothing.
    const rules = [{ pattern: "git-push", action: "prompt", reason: "only a test, with a throwaway remote" }];
    writeAtomically(`${cwd}/${RULES_FILE}`, JSON.stringify({ rules }));
    writeAtomically(
      `${home}/config.json`,
      JSON.stringify({ wait_seconds: 0, notify: { desktop: "never", tmux: false } }),
    );

    const shim = inHome("bin", "git");
    const code = attended
      ? await runInForeground([shim, ...PUSH], shim, cwd, env)
      : await exitCodeAside([shim, ...PUSH], cwd, { ...env, TOLLGATE_HOME: home });
    return { code, landed: list(`${remote}/refs/heads`).length > 0 };
  } finally {
    remove(root);
  }
}

async function exitCodeAside(command: string[], cwd: string, env: Env): Promise<number | undefined> {
  return (await runAside(command, { cwd, env }, AbortSignal.timeout(TIMEOUT_MS)))?.status;
}
