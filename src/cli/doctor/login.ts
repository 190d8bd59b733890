import { has } from "../../os/abilities";
import { inFreshShell, LOGIN_SECONDS } from "../../os/login-shell";
import { nameOf } from "../../os/paths";
import { watchedTools } from "../../policy/patterns";
import type { Settings } from "../../settings/settings";
import { inHome } from "../../state/home";
import { isOffByVariable } from "../../state/switch";
import type { Finding } from "./finding";
import { judgePath } from "./path";

/** Means the same in sh, zsh and fish. */
const PROBE = 'echo "$TOLLGATE"; /usr/bin/env printenv PATH; alias';
const ALIAS_TO_PATH = /^(?:alias )?([\w.+-]+)[= ]'?([/~][^\s']*)/;

function aliasesPastShims(settings: Settings, lines: readonly string[]): Pick<Finding, "message" | "fix">[] {
  const tools = watchedTools(settings);
  return lines.flatMap((line) => {
    const [, name, program = ""] = ALIAS_TO_PATH.exec(line) ?? [];
    const tool = nameOf(program);
    if (!tools.includes(tool) || program.replace(/^~/, process.env.HOME ?? "~") === inHome("bin", tool)) return [];
    return [
      { message: `the alias ${name} runs ${program} past the shim`, fix: `make the alias say plain \`${tool}\`` },
    ];
  });
}

async function probe(settings: Settings, shell: string, check: string, flags: readonly string[]): Promise<Finding[]> {
  const warning = { check, level: "warning" } as const;
  const answer = await inFreshShell(shell, flags, PROBE);
  if (answer === undefined) {
    const message = `not checked: ${shell} ended early or gave no answer within ${LOGIN_SECONDS} seconds`;
    return [{ ...warning, message, fix: `see what holds up \`${shell} ${flags.join(" ")} -c 'command -v git'\`` }];
  }
  const [variable, path, ...aliases] = answer.split("\n");
  const off = { message: "a start-up file sets TOLLGATE=off", fix: "delete that line" };
  return [
    ...judgePath(settings, path, { ...warning, fix: "run `tollgate install --shell`" }),
    ...[...(isOffByVariable(variable ?? "") ? [off] : []), ...aliasesPastShims(settings, aliases)].map((each) => ({
      ...warning,
      ...each,
    })),
  ];
}

/** As a terminal starts the user's shell, and as Codex does. One after the other, since start-up files share caches. */
export async function checkLoginShells(settings: Settings): Promise<Finding[]> {
  if (!has("posix-shells"))
    return [
      { check: "new terminal", level: "note", message: "not checked on Windows", fix: "run `tollgate doctor` in one" },
    ];
  const shell = process.env.SHELL || "/bin/sh";
  return [
    ...(await probe(settings, shell, "new terminal", ["-l", "-i"])),
    ...(await probe(settings, shell, "login shell", ["-l"])),
  ];
}
