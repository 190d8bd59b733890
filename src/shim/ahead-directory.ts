/**
 * Package managers and tool managers put directories of their own first on PATH, and a watched tool in there meets no
 * shim. Such a manager therefore gets one more directory on PATH, with a shim for each of these tools, and the directory
 * is moved back to the front once the manager has had its turn: by a preload in Node, by the `sh` and `bash` in it, or
 * by `tollgate with-shims`. A shim in it then starts what comes next on PATH, which is the manager's copy.
 */

import { mkdtempSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { attempt } from "../os/errors";
import { list, remove, replaceAtomically, writeAtomically } from "../os/files";
import { warnOnFailure } from "../os/output";
import { searchDirectories, workingDirectory } from "../os/paths";
import { canonical, isPresent, isProgram } from "../os/quick-files";
import { isWatchedTool } from "../policy/patterns";
import type { Env } from "../recognise/vocabulary";
import { tryConfig } from "../settings/config";
import { settingsFor } from "../settings/settings";
import { inHome, lastingBinary, MANIFEST, nodeShimFile } from "../state/home";
import { AHEAD, isAhead, PRELOAD_NAME, SHELLS } from "./ahead";
import { isMiseShim, isTollgate } from "./real-tool";

/** The preload takes itself out of NODE_OPTIONS, except under Yarn, which starts itself again by its path. */
const PRELOAD = `const children = require("child_process");
const ahead = (path) => {
  const all = path.split(":");
  return all.includes(__dirname) ? [__dirname, ...all.filter((each) => each !== __dirname)].join(":") : path;
};
const { spawn } = children.ChildProcess.prototype;
children.ChildProcess.prototype.spawn = function (options) {
  const fix = (pair) => (pair.startsWith("PATH=") ? "PATH=" + ahead(pair.slice(5)) : pair);
  if (options && options.envPairs) options.envPairs = options.envPairs.map(fix);
  return spawn.call(this, options);
};
const { env } = process;
if (env.PATH) env.PATH = ahead(env.PATH);
if (env.NODE_OPTIONS && !/yarn/.test(process.argv[1] + env.npm_config_user_agent)) {
  env.NODE_OPTIONS = env.NODE_OPTIONS.replace(/ ?--require "[^"]*\\/${PRELOAD_NAME}"/g, "");
  if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;
}
`;

const UNWATCHED = "a copy of a watched tool that this command brings may run without a question";

/** Gives the directory, or undefined if there is no place for it that a PATH and NODE_OPTIONS can name. */
function makeShims(tools: readonly string[]): string | undefined {
  const tollgate = lastingBinary();
  // A script may give any of the tools to `node`, but a shell and git must start as quickly as they can.
  const forTools = isPresent(nodeShimFile()) ? nodeShimFile() : tollgate;
  const programFor = (name: string): string => ([...SHELLS, "git"].includes(name) ? tollgate : forTools);
  const names = [...new Set(tools)].sort();
  const makeIn = (home: string): string => {
    const directory = join(home, AHEAD, String(Bun.hash([tollgate, forTools, PRELOAD, ...names].join("\0"))));
    const missing = (name: string): boolean => !isPresent(join(directory, name));
    for (const name of names.filter(missing))
      replaceAtomically(join(directory, name), (draft) => symlinkSync(programFor(name), draft));
    if (missing(PRELOAD_NAME)) writeAtomically(join(directory, PRELOAD_NAME), PRELOAD);
    // The preload knows its directory by the real path.
    return canonical(directory);
  };
  // An agent's sandbox may not write to the home.
  const made =
    attempt(() => makeIn(inHome())) ?? warnOnFailure(UNWATCHED, () => makeIn(mkdtempSync(join(tmpdir(), "tollgate-"))));
  return made && /[:"\\]/.test(made) ? undefined : made;
}

/** A PATH taken apart: the directories that managers further out were given, the shims in them, and all the others. */
function splitPath(path: string | undefined): { outer: string[]; inherited: string[]; others: string[] } {
  const { outer = [], others = [] } = Object.groupBy(searchDirectories(path), (each) =>
    isAhead(each) ? "outer" : "others",
  );
  const inherited = outer.flatMap(list).filter((name) => name !== PRELOAD_NAME && !name.endsWith(".tmp"));
  return { outer, inherited, others };
}

/** The variables for a manager that is about to put its own copies of `tools` first on PATH. */
export function withShimsAhead(
  tools: readonly string[],
  { PATH, NODE_OPTIONS }: Env,
): Record<string, string> | undefined {
  const { inherited, others } = splitPath(PATH);
  const shells = SHELLS.filter((shell) => others.some((each) => isPresent(`${each}/${shell}`)));
  const directory = makeShims([...tools, ...inherited, ...shells]);
  if (!directory) return undefined;
  const preload = `--require "${directory}/${PRELOAD_NAME}"`;
  const options = NODE_OPTIONS?.includes(preload) ? [NODE_OPTIONS] : [NODE_OPTIONS, preload];
  return { PATH: [directory, ...others].join(":"), NODE_OPTIONS: options.filter(Boolean).join(" ") };
}

/**
 * The PATH for a program that a manager has just started, on which every watched tool meets a shim first. Only now can
 * it be seen which tools the manager has brought. Undefined if all of them meet a shim as it is.
 */
export function withShimsFirst(path: string | undefined): Record<string, string> | undefined {
  const { outer, inherited, others } = splitPath(path);
  const settings = settingsFor(workingDirectory(), tryConfig());
  const seen = new Set(inherited);
  const exposed: string[] = [];
  for (const directory of others) {
    const holdsShims = isPresent(`${directory}/${MANIFEST}`);
    for (const tool of list(directory)) {
      const program = `${directory}/${tool}`;
      if (seen.has(tool) || !(holdsShims || isWatchedTool(tool, settings)) || !isProgram(program)) continue;
      seen.add(tool);
      if (isMiseShim(program) || !isTollgate(canonical(program))) exposed.push(tool);
    }
  }
  // Where no directory can be made, the installed shims are the next best.
  const added = exposed.length > 0 ? [makeShims([...inherited, ...exposed]) ?? inHome("bin")] : [];
  return added.length + outer.length > 0 ? { PATH: [...added, ...outer, ...others].join(":") } : undefined;
}

/** The preloads stay, since Node would not start without one that a running script still names. */
export function removeShimsAhead(): void {
  for (const directory of list(inHome(AHEAD))) {
    for (const name of list(inHome(AHEAD, directory)))
      if (name !== PRELOAD_NAME) remove(inHome(AHEAD, directory, name));
  }
}
