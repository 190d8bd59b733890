/**
 * Programs such as mise, volta and uv, which start a command with directories of their own first on its PATH, so that it
 * would miss the shims. This finds that command. shim/managers.ts puts the shims first again.
 */

import { resolve } from "node:path";
import { programName } from "../../os/paths";
import { isPresent } from "../../os/quick-files";
import { type ShellCommand, withEnvFiles, withPathFront } from "../shell/command";
import { reachesShim } from "../shell/program-lookup";
import type { Table } from "../tables/format";
import type { Call, Reading, World } from "../vocabulary";
import { readMiseLine, readTasks } from "./mise";
import { among, last, values } from "./options";
import { nextWord, unread } from "./subcommands";

interface Runner {
  /** A word that may stand before the program, such as a version. */
  operand?: RegExp;
  /** Whether it would start any other program in place of `program` with the same variables. */
  takesAnyProgram?(program: string, operand: string | undefined, cwd: string): boolean;
  /** Its directories stay first on PATH for whatever the program starts, and they hold watched tools. */
  bringsTools?: boolean;
}

/** By the words that stand before the program. */
const RUNNERS: Readonly<Record<string, Runner>> = {
  "asdf exec": { bringsTools: true },
  "bundle exec": {},
  "conda run": {},
  corepack: {},
  "direnv exec": { operand: /./, takesAnyProgram: (_, operand = "", cwd) => isPresent(`${resolve(cwd, operand)}/.`) },
  "fnm exec": { takesAnyProgram: () => true, bringsTools: true },
  "hatch env run": {},
  "hatch run": { operand: /^\+/ },
  "nodenv exec": {},
  "nvm exec": { operand: /^(v?\d|lts\/|(node|stable|default|system)$)/ },
  "pdm run": {},
  "pipenv run": {},
  "pipx run": {},
  "pixi run": {},
  "poetry run": {},
  "pyenv exec": {},
  "rbenv exec": {},
  "rustup run": { operand: /./ },
  // uv chooses the interpreter for Python, for a script and for a directory by itself.
  "uv run": {
    takesAnyProgram: (program, _, cwd) =>
      !/^python|\.(py[cw]?|zip)$|:\/\//i.test(program) && !isPresent(resolve(cwd, program, "__main__.py")),
  },
  "uv tool run": {},
  uvx: {},
  "volta run": { bringsTools: true },
};

const UV_VALUED = `--allow-insecure-host -b --build-constraints -c --constraints -C --config-setting --cache-dir
  --color --config-file --config-settings-package --default-index --directory --env-file --exclude-newer
  --exclude-newer-package --extra --extra-index-url -f --find-links --fork-strategy --from --group -i --index
  --index-strategy --index-url --keyring-provider --link-mode --no-binary-package --no-build-isolation-package
  --no-build-package --no-extra --no-group --only-group --overrides -P --upgrade-package -p --python --package
  --prerelease --project --python-platform --refresh-package --reinstall-package --resolution --torch-backend -w --with
  --with-editable --with-requirements`;

/** Each manager's options that take a value. */
const VALUED: Readonly<Record<string, string>> = {
  conda: "-n --name -p --prefix --cwd",
  fnm: "--using --node-dist-mirror --fnm-dir --log-level --arch --version-file-strategy",
  hatch: "-e --env -p --project --config --data-dir --cache-dir -i --include -x --exclude -f --filter",
  pdm: "-p --project --venv",
  pipx: "--spec --python --index-url -i --pip-args",
  pixi: "-e --environment --manifest-path",
  poetry: "-C --directory -P --project",
  uv: UV_VALUED,
  uvx: UV_VALUED,
  volta: "--node --npm --pnpm --yarn --env",
};

/** Any other option may take a value, or change what the next word means, so the program's place is not certain. */
const SWITCHES = `-q --quiet -v --verbose --frozen --locked --sync --offline --isolated --active --exact --dev
  --project --progress --all-extras --all-groups --all-packages --corepack-enabled`;

export function isPackageManager(tool: string): boolean {
  return among(tool, "npm npx pnpm pn pnpx pnx yarn yarnpkg bun bunx");
}

/** What a tool manager is asked to start. */
export interface Launch {
  cwd: string;
  /** The index of the program among the manager's arguments. It is absent for shell text and tasks. */
  programAt?: number;
  /** The program can be started through another one, which then sees the variables that the manager has set. */
  canWrap: boolean;
  bringsTools: boolean;
  /** The files of variables that it loads for the program. */
  envFiles?: readonly string[];
}

function launchOfRunner({ tool, args, cwd }: Call): Launch | undefined {
  const valued = VALUED[tool] ?? "";
  let line = unread(args);
  let phrase = tool;
  while (!Object.hasOwn(RUNNERS, phrase)) {
    line = nextWord(line, { valued });
    phrase = `${phrase} ${line.words[0]}`;
    if (!Object.keys(RUNNERS).some((each) => `${each} `.startsWith(`${phrase} `))) return undefined;
  }
  const runner = RUNNERS[phrase] as Runner;
  line = nextWord(line, { valued });
  const operand = runner.operand?.test(line.words[0] ?? "") ? line.words[0] : undefined;
  if (operand !== undefined) line = nextWord(line, { valued });
  const [program] = line.words;
  if (program === undefined || last(line, "h help") !== undefined) return undefined;
  const directory = resolve(cwd, last(line, "cwd") ?? "");
  const isCertain = values(line, `${valued} ${SWITCHES}`).length === line.options.length;
  return {
    cwd: directory,
    programAt: args.length - line.rest.length - 1,
    canWrap: isCertain && !program.startsWith("-") && !!runner.takesAnyProgram?.(program, operand, directory),
    bringsTools: runner.bringsTools ?? false,
    envFiles: values(line, "env-file"),
  };
}

/** Undefined unless the call is a tool manager's, and starts something. */
export function launchOf(call: Call): Launch | undefined {
  if (call.tool !== "mise") return launchOfRunner(call);
  const line = readMiseLine(call);
  const programAt = line && "programAt" in line ? line.programAt : undefined;
  return line && { cwd: line.cwd, programAt, canWrap: programAt !== undefined, bringsTools: true };
}

/** `twine==5.1` and `pnpm@9` name a tool by more than its name. */
function withPlainName([typed = "", ...args]: readonly string[]): readonly string[] {
  // Hatch takes the environment before the name, as in `release:twine`.
  const first = typed.replace(/^[\w.,-]*:(?=\w)/, "");
  return [first.replace(/^([\w.-]+)(@|[=<>~!]=|[<>[]).*/s, "$1"), ...args];
}

function readProgram({ cwd, programAt, canWrap, envFiles = [] }: Launch, call: Call): Reading {
  const env = withEnvFiles(call.env, envFiles);
  const words = call.args.slice(programAt);
  const script = { line: '"$@"', cwd };
  if (canWrap) return { scripts: [{ ...script, args: words, env }] };
  // The manager's copy of the program meets no shim, though the commands of a package manager's scripts will.
  const [program = "", ...args] = withPlainName(words);
  const tool = programName(program);
  if (isPackageManager(tool)) return { calls: [{ tool, args, cwd, env }] };
  return { scripts: [{ ...script, args: [program, ...args], env: withPathFront(env) }] };
}

export function readToolManager(call: Call, world: World): Reading {
  const { env } = call;
  const line = call.tool === "mise" ? readMiseLine(call) : undefined;
  if (line && "text" in line) return { scripts: [{ line: line.text, args: [], cwd: line.cwd, env }] };
  if (line && "tasks" in line) {
    const read = (): Reading => readTasks(line.tasks, { cwd: line.cwd, env }, world);
    return { batches: [{ key: JSON.stringify(["mise", line.cwd, line.tasks]), args: [], env, read }] };
  }
  const launch = launchOf(call);
  return launch ? readProgram(launch, call) : {};
}

export const toolManagers: Table = {
  names: ["mise", "asdf", "direnv", "fnm", "pipenv", "pipx", "pixi", "rustup", "uvx", "volta"],
  patterns: [],
  read: readToolManager,
};

/**
 * Some of these are shell functions. Others look for themselves on PATH and write beside what they find, as corepack
 * does, or remember it in their own scripts, as rbenv does.
 */
export const toolManagersWithoutShims: Table = {
  names: ["bundle", "conda", "corepack", "nodenv", "nvm", "pyenv", "rbenv"],
  withoutShim: true,
  patterns: [],
  read: readToolManager,
};

/** Only a manager's own shim can put the shims first again. If it misses that, anything may come first for its commands. */
export function withManagedPath(command: ShellCommand): ShellCommand {
  const tool = programName(command.program);
  const isToolManager = [
    "uv",
    "poetry",
    "pdm",
    "hatch",
    ...toolManagers.names,
    ...toolManagersWithoutShims.names,
  ].includes(tool);
  // A project's own package manager, which a script finds by name, is given a shim when the script starts.
  const isManager = isToolManager || (isPackageManager(tool) && command.program.includes("/"));
  return isManager && !reachesShim(command, false) ? { ...command, env: withPathFront(command.env) } : command;
}
