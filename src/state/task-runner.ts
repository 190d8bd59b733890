/** Finds the package script or task that a command is a step of, such as `npm run deploy` or `make release`. */

import { splitPath } from "../os/command-line";
import { programName } from "../os/paths";
import { type ProcessInfo, startingVariables } from "../os/processes";
import { agentOfCommand, MARKERS, type ProcessContext } from "./ancestry";
import type { Caller } from "./caller";

export interface RunningScript extends Pick<ProcessInfo, "pid" | "started"> {
  /** The runner and the script, without options or arguments: `npm run deploy`. */
  name: string;
}

interface Runner {
  /** The commands that take the name of a script. */
  commands?: readonly string[];
  /** Whether a first word that is none of the `commands` names a script. It does unless this says otherwise. */
  isScript?(word: string): boolean;
  /** The options that take the next word. */
  valued?: RegExp;
}

const never = (): boolean => false;

/** These start a program, or are the manager's own work. A path is a file to run or a directory to work in. */
const NOT_A_SCRIPT = /^(x|exec|dlx|create|init|node|en|shell|sh|mcp|repl)$|\/|\.[cm]?[jt]sx?$/;

const PACKAGE_MANAGER: Runner = {
  commands: ["run", "run-script"],
  isScript: (word) => !NOT_A_SCRIPT.test(word),
  valued: /^(-[CF]|--(cwd|dir|filter|otp|prefix|registry))$/,
};
const MAKE: Runner = { valued: /^(-[CfIoW]|--(directory|file|makefile))$/ };

const RUNNERS: Readonly<Record<string, Runner>> = {
  npm: {
    commands: ["run", "run-script"],
    isScript: (word) => ["start", "stop", "restart", "test", "version"].includes(word),
    valued: /^(-[Cw]|--(otp|prefix|registry|workspace))$/,
  },
  pnpm: PACKAGE_MANAGER,
  yarn: PACKAGE_MANAGER,
  bun: PACKAGE_MANAGER,
  deno: { commands: ["task"], isScript: never },
  composer: { commands: ["run", "run-script"], isScript: never },
  mise: { ...PACKAGE_MANAGER, commands: ["run", "r"], valued: /^(-[CEjost]|--(cd|env|jobs|output|shell|tool))$/ },
  turbo: { commands: ["run"], valued: /^(-F|--(cwd|filter|team|token))$/ },
  nx: { commands: ["run"] },
  make: MAKE,
  gmake: MAKE,
  just: { valued: /^(-[df]|--(justfile|working-directory))$/ },
  task: { valued: /^(-[dt]|--(dir|taskfile))$/ },
  rake: { valued: /^-[CfIr]$/ },
  invoke: { valued: /^-[cfr]$/ },
  poe: {},
};

const INTERPRETER = /^(node|ruby|php|python[\d.]*)$/i;
/** Nothing that may hold a value, such as `TOKEN=…`, passes for a name. */
const NAME = /^(?!\d+$)[\w@][\w@:./-]{0,59}$/;

/** The name of the script that these words run, if they run one. The first word is the program. */
export function scriptName([program = "", ...args]: readonly string[]): string | undefined {
  // Yarn 4 runs as `yarn-4.1.0.cjs`, and npm as `npm-cli.js` until it has set its title.
  const tool = programName(program).replace(/(-cli|-[\d.]+)?\.[cm]?js$/, "");
  if (!Object.hasOwn(RUNNERS, tool)) return undefined;
  const { commands = [], isScript, valued } = RUNNERS[tool] as Runner;
  const [first, second] = args.filter((word, index) => NAME.test(word) && !valued?.test(args[index - 1] ?? ""));
  if (first === undefined) return isScript ? undefined : tool;
  if (!commands.includes(first)) return isScript?.(first) === false ? undefined : `${tool} ${first}`;
  return second && !/\.[cm]?[jt]sx?$/.test(second) ? `${tool} ${first} ${second}` : undefined;
}

/** The words of a line in the process table, without the interpreter that runs the program. */
function wordsOf(command: string): string[] {
  const [program, rest] = splitPath(command.trim().split(" "));
  if (!INTERPRETER.test(programName(program))) return [program, ...rest];
  const start = rest.findIndex((word) => !word.startsWith("-"));
  return splitPath(start < 0 ? [] : rest.slice(start)).flat();
}

/**
 * The outermost script above a command, within its terminal session. A script that started the agent does not count,
 * since it runs for as long as the agent does.
 */
export function scriptAbove(
  { lineage }: Pick<Caller, "lineage">,
  machine: Pick<ProcessContext, "env" | "startingVariables"> = { env: process.env, startingVariables },
): RunningScript | undefined {
  const [self, ...ancestors] = lineage;
  let outermost: RunningScript | undefined;
  for (const [index, { pid, started, session, command }] of ancestors.entries()) {
    // What `tollgate run` starts is the agent, whatever its name.
    const isStartedByRun = ancestors[index + 1]?.command.includes(" start-on-pty ");
    if (session !== self?.session || isStartedByRun || agentOfCommand(command)) break;
    const name = scriptName(wordsOf(command));
    if (!name) continue;
    // An agent of an unknown name is known by the variables that it gives its commands.
    const variable = machine.startingVariables(pid);
    if (MARKERS.some((marker) => (variable(marker) || "") !== (machine.env[marker] || ""))) break;
    outermost = { name, pid, started };
  }
  return outermost;
}
