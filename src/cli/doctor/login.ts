import { SHELLS } from "../../install/shells/all-shells";
import { has } from "../../os/abilities";
import { inFreshShell, LOGIN_SECONDS } from "../../os/login-shell";
import { nameOf, withTilde } from "../../os/paths";
import { watchedTools } from "../../policy/patterns";
import type { Settings } from "../../settings/settings";
import { inHome } from "../../state/home";
import { isOffByVariable } from "../../state/switch";
import type { Finding } from "./finding";
import { judgePath, type Place } from "./path";

/** This script means the same in sh, zsh and fish. */
const PROBE = 'echo "$TOLLGATE"; /usr/bin/env printenv PATH; alias';
const ALIAS_TO_PATH = /^(?:alias )?([\w.+-]+)[= ]'?([/~][^\s']*)/;

function aliasesPastShims(settings: Settings, lines: readonly string[]): Pick<Finding, "message" | "fix">[] {
  const tools = watchedTools(settings);
  return lines.flatMap((line) => {
    const [, name, program = ""] = ALIAS_TO_PATH.exec(line) ?? [];
    const tool = nameOf(program);
    if (!tools.includes(tool) || program.replace(/^~/, process.env.HOME ?? "~") === inHome("bin", tool)) return [];
    const message = `the alias ${name} runs ${program} directly, which bypasses tollgate`;
    return [{ message, fix: `make the alias say plain \`${tool}\`` }];
  });
}

/** `install --shell` knows only some shells, and leaves its lines where they are. */
function pathFixes(shell: string): Pick<Place, "toAdd" | "toMoveUp"> {
  const byHand = `put ${withTilde(inHome("bin"))} first on PATH at the end of the start-up file of ${nameOf(shell)}`;
  if (![...SHELLS.map(({ name }) => name), "sh"].includes(nameOf(shell))) return { toAdd: byHand, toMoveUp: byHand };
  return {
    toAdd: "run `tollgate install --shell`",
    toMoveUp: "run `tollgate install --shell`, and move the lines that it adds to the end of your start-up files",
  };
}

async function probe(settings: Settings, shell: string, check: string, flags: readonly string[]): Promise<Finding[]> {
  const warning = { check, level: "warning" } as const;
  const answer = await inFreshShell(shell, flags, PROBE);
  if (answer === undefined) {
    const message = `a ${check} could not be checked: ${shell} ended early, or took over ${LOGIN_SECONDS} seconds to start`;
    const fix = `see what holds up \`${shell} ${flags.join(" ")} -c 'command -v git'\``;
    return [{ ...warning, message, fix }];
  }
  const [variable, path, ...aliases] = answer.split("\n");
  const off = { message: "one of your shell's start-up files sets TOLLGATE=off", fix: "delete that line" };
  const bypasses = [...(isOffByVariable(variable ?? "") ? [off] : []), ...aliasesPastShims(settings, aliases)];
  return [
    ...judgePath(settings, path, { ...warning, where: `in a ${check}`, ...pathFixes(shell) }),
    ...bypasses.map((each) => ({ ...warning, ...each })),
  ];
}

/** Starts the user's shell as a terminal does, and as Codex does. They take turns, since start-up files share caches. */
export async function checkLoginShells(settings: Settings): Promise<Finding[]> {
  if (!has("posix-shells")) {
    const message = "a new terminal cannot be checked on Windows";
    return [{ check: "new terminal", level: "note", message, fix: "open one, and run `tollgate doctor` there" }];
  }
  const shell = process.env.SHELL || "/bin/sh";
  return [
    ...(await probe(settings, shell, "new terminal", ["-l", "-i"])),
    ...(await probe(settings, shell, "login shell", ["-l"])),
  ];
}
