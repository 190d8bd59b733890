import { list, readText } from "../os/files";
import { capture } from "../os/spawn";
import type { World } from "../tools/tool";

const GIT_TIMEOUT_MS = 5000;
const TOOL_FILE_MEGABYTES = 16;

/** The grammars' view of this machine. `realGit` is called only when one of them has a question for git. */
export function realWorld(realGit: () => string | undefined): World {
  return {
    git(args, call, timeoutMs = GIT_TIMEOUT_MS) {
      const git = realGit();
      return git === undefined ? undefined : capture([git, ...args], call, timeoutMs);
    },
    readFile: (path) => readText(path, TOOL_FILE_MEGABYTES),
    list,
  };
}
