/** The grammars' view of this machine. The pass-through loads this, so each part loads what it needs on first use. */
import { workingDirectory } from "../os/paths";
import type { World } from "./vocabulary";

const GIT_TIMEOUT_MS = 5000;
const TOOL_FILE_MEGABYTES = 16;

const files = (): typeof import("../os/files") => require("../os/files");

/** `realGit` is called only when a grammar has a question for git. */
export function realWorld(realGit: () => string | undefined): World {
  return {
    git(args, call, timeoutMs = GIT_TIMEOUT_MS) {
      const { capture } = require("../os/spawn") as typeof import("../os/spawn");
      const git = realGit();
      // This process's own directory is inherited, since it may be deleted or have a name that is not UTF-8.
      const cwd = call.cwd === workingDirectory() ? undefined : call.cwd;
      // A look-up uses local data only, where a partial clone would fetch what it lacks.
      const env = { ...call.env, GIT_NO_LAZY_FETCH: "1" };
      return git === undefined ? undefined : capture([git, ...args], { cwd, env, input: call.input }, timeoutMs);
    },
    gitProgram: realGit,
    readFile: (path) => files().readText(path, TOOL_FILE_MEGABYTES),
    list: (directory) => files().list(directory),
  };
}
