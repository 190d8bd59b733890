/** mise's command line and its tasks. */

import { resolve } from "node:path";
import { ancestors } from "../../os/directories";
import { readOptions } from "../tables/line";
import type { Call, Reading, Script, World } from "../vocabulary";
import { among, isOn, last, names } from "./options";
import { field, keys, readData, strings, text } from "./project";

const VALUED = `-C --cd -E --env -j --jobs -o --output -s --shell -t --tool -c --command --log-level --timeout
  --allow-env --allow-net --allow-read --allow-write`;

/** These run no task, and some print a PATH that must not name tollgate's own directories. Any other word is a task. */
const OWN_COMMANDS = `activate alias a tool-alias backends b bin-paths cache completion complete-word config cfg current
  deactivate direnv doctor dr edit en env e fmt generate gen github global help hook-env hook-not-found implode install i
  install-into latest link ln local lock ls list ls-remote outdated plugins p prune registry reshim search self-update set
  settings shell sh shell-alias sync tool trust uninstall unset unuse rm remove upgrade up usage use u version v where which`;

const CONFIG_FILES = `mise.local.toml .mise.local.toml mise.toml .mise.toml mise/config.toml .mise/config.toml
  .config/mise.toml .config/mise/config.toml`;

export type MiseLine = { cwd: string } & ({ programAt: number } | { text: string } | { tasks: string[] });

/** What mise is asked to start: the program at an index of its arguments, shell text, or tasks. */
export function readMiseLine({ args, cwd: here }: Call): MiseLine | undefined {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const line = readOptions(args.slice(0, end), { valued: VALUED, loose: true });
  const cwd = resolve(here, last(line, "C cd") ?? "");
  const [command, ...words] = line.words;
  if (command === undefined || among(command, OWN_COMMANDS)) return undefined;
  if (among(command, "exec x")) {
    if (isOn(line, "h help")) return undefined;
    const text = last(line, "c command");
    if (text !== undefined) return { cwd, text };
    return end + 1 < args.length ? { cwd, programAt: end + 1 } : undefined;
  }
  const isUnderTasks = among(command, "tasks task t");
  if (isUnderTasks && !among(words[0], "run r")) return undefined;
  const named = among(command, "run r watch w") ? words : isUnderTasks ? words.slice(1) : line.words;
  const tasks = named.filter((_, index) => index === 0 || named[index - 1] === ":::");
  return { cwd, tasks: isOn(line, "n dry-run") ? [] : tasks.length > 0 ? tasks : ["default"] };
}

function listOf(value: unknown): string[] {
  return strings([value].flat());
}

/** The text of the tasks in mise's TOML files that `wanted` names, and of those that they depend on. */
export function readTasks(wanted: readonly string[], { cwd, env }: Pick<Call, "cwd" | "env">, world: World): Reading {
  const defined = ancestors(cwd).flatMap((root) =>
    names(CONFIG_FILES).flatMap((file) => {
      const tasks = field(readData(`${root}/${file}`, Bun.TOML.parse, world), "tasks");
      return keys(tasks).map((name) => ({ name, root, task: field(tasks, name) }));
    }),
  );
  // The nearest definition of a name wins.
  const byName = [...Map.groupBy(defined, ({ name }) => name).values()].flatMap((all) => all.slice(0, 1));
  const scripts: Script[] = [];
  const globs = new Set(wanted);
  for (const glob of globs) {
    const matcher = new Bun.Glob(glob);
    for (const { name, root, task } of byName) {
      if (![name, ...listOf(field(task, "alias"))].some((each) => matcher.match(each))) continue;
      for (const other of ["depends", "depends_post"].flatMap((key) => listOf(field(task, key))))
        globs.add(names(other)[0] ?? "");
      const directory = resolve(root, text(task, "dir")?.replace(/^\{\{\s*config_root\s*}}/, ".") ?? "");
      for (const line of listOf(field(task, "run") ?? task)) {
        // Only a run can tell what a template gives, as with a variable that is not set.
        scripts.push({ line: line.replace(/\{\{[^{}]*}}/g, "$TEMPLATE"), args: [], cwd: directory, env });
      }
    }
  }
  return { scripts };
}
