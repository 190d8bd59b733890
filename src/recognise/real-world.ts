import { list, readText } from "../os/files";
import { workingDirectory } from "../os/paths";
import { capture } from "../os/spawn";
import type { World } from "./vocabulary";

const GIT_TIMEOUT_MS = 5000;
const TOOL_FILE_MEGABYTES = 16;

/** The grammars' view of this machine. `realGit` is called only when one of them has a question for git. */
export function realWorld(realGit: () => string | undefined): World {
  return {
    git(args, call, timeoutMs = GIT_TIMEOUT_MS) {
      const git = realGit();
      // This process's own directory is inherited, since it may be deleted or have a name that is not UTF-8.
      const cwd = call.cwd === workingDirectory() ? undefined : call.cwd;
      // A look-up uses local data only, where a partial clone would fetch what it lacks.
      const env = { ...call.env, GIT_NO_LAZY_FETCH: "1" };
      return git === undefined ? undefined : capture([git, ...args], { cwd, env }, timeoutMs);
    },
    readFile: (path) => readText(path, TOOL_FILE_MEGABYTES),
    list,
  };
}
