/**
 * Gives recognisers their view of this machine. The pass-through loads this, so each part loads what it needs on first
 * use.
 */
import { isDescriptor, workingDirectory } from "../os/paths";
import type { Env, World } from "./vocabulary";

const TIMEOUT_MS = 5000;
const TOOL_FILE_MEGABYTES = 16;

const files = (): typeof import("../os/files") => require("../os/files");

/** A look-up uses local data only, where a partial clone would fetch what it lacks. */
const GIT_ENV: Env = { GIT_NO_LAZY_FETCH: "1" };
/** Plain output and no prompt. A wrapper that looks gh up again, and gh's own git, pass the shims untouched. */
const GH_ENV: Env = {
  GH_PROMPT_DISABLED: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
  GH_FORCE_TTY: "",
  CLICOLOR_FORCE: "0",
  TOLLGATE: "off",
};

type FindProgram = () => string | undefined;

function runner(find: FindProgram, own: Env): World["git"] {
  return (args, call, timeoutMs = TIMEOUT_MS) => {
    const { capture } = require("../os/spawn") as typeof import("../os/spawn");
    const program = find();
    // This process's own directory is inherited, since it may be deleted or have a name that is not UTF-8.
    const cwd = call.cwd === workingDirectory() ? undefined : call.cwd;
    const env = { ...call.env, ...own };
    return program === undefined ? undefined : capture([program, ...args], { ...call, cwd, env }, timeoutMs);
  };
}

function readFile(path: string): string | undefined {
  if (path === "/dev/null") return "";
  if (isDescriptor(path)) throw new Error(`${path} cannot be read beforehand`);
  return files().readText(path, TOOL_FILE_MEGABYTES);
}

/** git and gh are looked up on PATH only when a recogniser first needs to run them. */
export function realWorld(realGit: FindProgram, realGh?: FindProgram): World {
  return {
    git: runner(realGit, GIT_ENV),
    gh: realGh && runner(realGh, GH_ENV),
    gitProgram: realGit,
    readFile,
    list: (directory) => files().list(directory),
    processes: () => (require("../os/processes") as typeof import("../os/processes")).allProcesses(),
    listeners: (pid) => (require("../os/listeners") as typeof import("../os/listeners")).listenersOf(pid),
    memo: new Map(),
  };
}
