import type { Call, World } from "../../vocabulary";
import { cut } from "../words";

/** One of git's own options, which stand before the command. */
interface GlobalOption {
  name: string;
  value?: string;
  words: readonly string[];
}

export interface Invocation {
  options: readonly GlobalOption[];
  command: string;
  args: readonly string[];
}

/** All that a look-up needs to see the repository as the command will. */
export interface Context {
  invocation: Invocation;
  call: Call;
  world: World;
}

// Lists and not regular expressions, whose engine would add to the memory of every `git -C dir status`.
const TAKES_VALUE = [
  "-C",
  "-c",
  "--git-dir",
  "--work-tree",
  "--namespace",
  "--config-env",
  "--attr-source",
  "--shallow-file",
  "--super-prefix",
];
const ONLY_PRINTS = ["-h", "-v", "--help", "--version", "--exec-path", "--html-path", "--man-path", "--info-path"];

/** Undefined if git runs no command. git's own options are never clustered or abbreviated. */
export function parseInvocation(words: readonly string[]): Invocation | undefined {
  const options: GlobalOption[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    if (!word.startsWith("-")) return { options, command: word, args: words.slice(index + 1) };
    if (ONLY_PRINTS.includes(word) || word.startsWith("--list-cmds=")) return undefined;
    if (TAKES_VALUE.includes(word)) {
      options.push({ name: word, value: words[index + 1], words: words.slice(index, ++index + 1) });
    } else {
      const [name, value] = cut(word, "=");
      options.push({ name, value, words: [word] });
    }
  }
  return undefined;
}

export function resolvePath(base: string, path: string): string {
  // An import would load the module for every `git status`.
  return (require("node:path") as typeof import("node:path")).resolve(base, path);
}

export function lastOption({ options }: Invocation, name: string): string | undefined {
  return options.findLast((option) => option.name === name)?.value;
}

export function workingDirectory({ options }: Invocation, call: Call): string {
  return options.reduce((cwd, { name, value }) => (name === "-C" && value ? resolvePath(cwd, value) : cwd), call.cwd);
}

/** The directory that a person would call the command's project. */
export function directoryOf(invocation: Invocation, call: Call): string {
  const cwd = workingDirectory(invocation, call);
  const option = lastOption(invocation, "--git-dir");
  const named = option ?? call.env.GIT_DIR;
  if (!named) return cwd;
  const gitDirectory = resolvePath(cwd, named);
  if (gitDirectory.endsWith("/.git")) return resolvePath(gitDirectory, "..");
  const workTree = lastOption(invocation, "--work-tree") ?? call.env.GIT_WORK_TREE;
  if (workTree) return resolvePath(cwd, workTree);
  // In a linked worktree or a submodule, git itself hands GIT_DIR to hooks and aliases, which run in the checkout.
  return !option && /\/(worktrees|modules)\//.test(gitDirectory) ? cwd : gitDirectory;
}
