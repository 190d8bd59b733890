/** The one list of checks. `doctor` makes all of them; `status`, `run` and `setup` warn about what some of them find. */
import type { GateState } from "../../settings/gate-state";
import type { Caller } from "../../state/caller";
import { out } from "../output";
import { checkHooks, checkRunningAgents } from "./agents";
import { checkChannels } from "./channels";
import { checkConfig, checkRules } from "./config";
import { checkDatabase } from "./database";
import { checkEditors } from "./editors";
import { checkFastLane } from "./fast-lane";
import { type Finding, isProblem } from "./finding";
import { checkGit } from "./git";
import { checkPermissions, checkShims } from "./home";
import { checkLoginShells } from "./login";
import { checkThisShell } from "./path";
import { checkPatterns } from "./patterns";
import { checkSwitches } from "./switches";

type Reporter = "doctor" | "status" | "run" | "setup";

export interface Subject {
  state: GateState;
  caller: Caller;
  /** The command line that `tollgate run` is about to start. */
  program?: readonly string[];
}

interface Check {
  /** The commands besides `doctor` that make it. Those of `status` and `run` must be quick, and start no program. */
  alsoIn: readonly Reporter[];
  make(subject: Subject): Finding[] | Promise<Finding[]>;
}

const CHECKS: readonly Check[] = [
  { alsoIn: ["status", "run"], make: ({ state }) => checkSwitches(state) },
  { alsoIn: ["status", "run", "setup"], make: ({ state }) => checkShims(state) },
  { alsoIn: [], make: () => checkFastLane() },
  { alsoIn: [], make: () => checkGit() },
  { alsoIn: ["status"], make: ({ state }) => checkThisShell(state) },
  { alsoIn: ["setup"], make: ({ state }) => checkLoginShells(state) },
  { alsoIn: ["status", "run", "setup"], make: ({ state }) => checkConfig(state) },
  { alsoIn: ["status", "setup"], make: ({ state }) => checkRules(state) },
  { alsoIn: [], make: ({ state }) => checkPatterns(state) },
  { alsoIn: [], make: ({ state }) => checkDatabase(state) },
  { alsoIn: ["setup"], make: () => checkPermissions() },
  { alsoIn: ["status", "run"], make: ({ program }) => checkHooks(program) },
  { alsoIn: ["setup"], make: ({ state }) => checkRunningAgents(state) },
  { alsoIn: [], make: ({ state, caller }) => checkChannels(state, caller) },
  { alsoIn: [], make: () => checkEditors() },
];

export async function findingsFor(reporter: Reporter, subject: Subject): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { alsoIn, make } of CHECKS) {
    if (reporter === "doctor" || alsoIn.includes(reporter)) findings.push(...(await make(subject)));
  }
  return findings;
}

/** Prints the problems among `findings` as warnings. Problems that share a fix are printed together, with the fix once. */
export function warnAbout(findings: readonly Finding[]): void {
  for (const [fix, problems] of Map.groupBy(findings.filter(isProblem), (finding) => finding.fix)) {
    const [first, ...others] = new Set(problems.map(({ message }) => message));
    out.warn(first, ...others, ...(fix ? [`To fix this, ${fix}.`] : []));
  }
}
