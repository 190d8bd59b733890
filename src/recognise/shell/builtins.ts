/** The commands that change the shell itself, or whose output is plain from their words. */
import { isAbsolute } from "../../os/paths";
import { canonical, isPresent } from "../../os/quick-files";
import { among } from "../tools/options";
import type { Env } from "../vocabulary";
import { type Budget, spend } from "./budget";
import { isUnknown, unknown, withPathFront } from "./command";
import { ELEMENT } from "./expand";
import { locate } from "./program-lookup";

/** A subshell is a shallow copy, so no field is ever changed in place. */
export interface Shell {
  budget: Budget;
  cwd: string;
  cwdUnknown?: boolean;
  variables: Env;
  /** The variables that the line made and did not export. */
  own: readonly string[];
  args: readonly string[];
  /** What `popd` returns to. */
  pushed?: Pick<Shell, "cwd" | "cwdUnknown" | "pushed">;
}

const BYTES_PER_VARIABLE = 32;

/** A copy of the shell's variables with `changes`. */
export function variablesWith({ variables, budget }: Shell, changes: Env): Env {
  spend(budget, Object.keys(variables).length * BYTES_PER_VARIABLE);
  return { ...variables, ...changes };
}

export function assign(shell: Shell, name: string, value: string | undefined): void {
  if (shell.variables[name] === undefined && !shell.own.includes(name)) shell.own = [...shell.own, name];
  shell.variables = variablesWith(shell, { [name]: value });
}

const environments = new WeakMap<Env, Env>();

/** tollgate's own variables count as exported, since `set -a` may have made them so. */
export function environmentOf({ variables, own }: Shell): Env {
  if (own.length === 0) return variables;
  return environments.getOrInsertComputed(variables, () => {
    const hidden = new Set(own);
    const isPassed = ([name, value]: [string, string | undefined]): boolean =>
      (!hidden.has(name) || name.startsWith("TOLLGATE")) && !value?.includes(ELEMENT);
    return Object.fromEntries(Object.entries(variables).filter(isPassed));
  });
}

/** A directory that is not there yet may be made by the line, or the `cd` may fail: either way the directory is unknown. */
export function changeDirectory(shell: Shell, target: string = unknown("")): void {
  const path = isAbsolute(target) ? target : `${shell.cwd}/${target}`;
  const OLDPWD = shell.variables.PWD;
  shell.cwdUnknown = isUnknown(target) || !isPresent(`${path}/.`) || (shell.cwdUnknown && !isAbsolute(target));
  if (!shell.cwdUnknown) shell.cwd = canonical(path);
  shell.variables = variablesWith(shell, { OLDPWD, PWD: shell.cwdUnknown ? unknown("$PWD") : shell.cwd });
}

function printf([format = "", ...given]: readonly string[]): string {
  const values = given.reverse();
  const fill = (): string => format.replaceAll("\\n", "\n").replace(/%[sb]/g, () => values.pop() ?? "");
  let text = fill();
  while (values.length > 0 && /%[sb]/.test(format)) text += fill();
  return text;
}

/** Version managers that are shell functions, or have one, put a directory of their own first on PATH. */
function changesPath(name = "", command = ""): boolean {
  if (among(name, "nvm conda mamba micromamba chruby workon")) return true;
  return among(name, "fnm mise asdf pyenv rbenv nodenv rvm sdk") && among(command, "use shell activate env");
}

/** Gives the output if it is known, and false if the command is none of these. */
export function runBuiltin(words: readonly string[], shell: Shell, input?: string): string | undefined | false {
  const [name, ...args] = words;
  const operands = args.filter((arg) => arg === "-" || !arg.startsWith("-"));
  const [first] = operands;
  const { cwd, cwdUnknown, pushed, variables } = shell;
  switch (name) {
    case "echo":
      return `${args.slice(args[0] === "-n" || args[0] === "-e" ? 1 : 0).join(" ")}\n`;
    case "printf":
      spend(shell.budget, (args[0]?.length ?? 0) * args.length);
      return printf(args);
    case "cat":
      return first === undefined ? input : undefined;
    case "pwd":
      return variables.PWD;
    case "command":
    case "type":
    case "which":
      if (name === "command" && args[0]?.toLowerCase() !== "-v") return false;
      return first && !args.includes("-a") ? locate({ program: first, cwd, cwdUnknown, env: variables }) : undefined;
    case "pushd":
    case "cd":
      if (name === "pushd") shell.pushed = { cwd, cwdUnknown, pushed };
      changeDirectory(shell, first === "-" ? variables.OLDPWD : (first ?? variables.HOME));
      return "";
    case "popd":
      changeDirectory(shell, pushed?.cwdUnknown ? undefined : pushed?.cwd);
      shell.pushed = pushed?.pushed;
      return "";
    case "export":
    case "declare":
    case "typeset":
    case "local":
    case "readonly":
      for (const [variable = "", value] of operands.map((operand) => operand.split(/=(.*)/s))) {
        assign(shell, variable, value ?? shell.variables[variable]);
        if (name === "export" || args.includes("-x")) shell.own = shell.own.filter((each) => each !== variable);
      }
      return "";
    case "unset":
    case "read":
      for (const variable of operands) assign(shell, variable, undefined);
      return "";
    case "set":
      if (args[0] === "--") shell.args = args.slice(1);
      return "";
    case "shift":
      shell.args = shell.args.slice(Number(first ?? 1));
      return "";
    case "ssh-agent":
      // Without a command to run, it prints only its own two variables for `eval`.
      return first === undefined ? "" : false;
    default:
      if (changesPath(name, first)) shell.variables = withPathFront(variables);
      return false;
  }
}
