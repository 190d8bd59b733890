/** Programs whose job is to start another command. */
import { programName } from "../../os/paths";
import { inHome } from "../../state/home";
import { readOptions } from "../tables/line";
import { last, values } from "../tools/options";
import type { Env } from "../vocabulary";
import { type Budget, spend } from "./budget";
import { loginPath, unknown, withEnvFiles, withPathFront } from "./command";
import { changesGateVariables } from "./program-lookup";

/** What a wrapper starts: a program with its arguments, or shell text with its `$1` and up. */
export interface Started {
  words: readonly string[];
  text?: string;
  env?: Env;
  directory?: string;
}

interface Line {
  name: string;
  /** By letter or long name, without dashes. */
  options: [string, string][];
  words: string[];
  env: Env;
  input: string | undefined;
  budget: Budget;
}

interface Wrapper {
  /** The options that take a value. */
  valued?: string;
  /** Absent if the words after the options are the command. */
  starts?(line: Line): Started[];
}

const DEFAULT_PATH = "/usr/bin:/bin";

function has(line: Line, option: string): boolean {
  return last(line, option) !== undefined;
}

/** Options end at the first operand. A shell's may start with `+`, and to `env` a lone `-` is one with no name. */
function leadingOptions(args: readonly string[], valued: string): Pick<Line, "options" | "words"> {
  return readOptions(args, { valued, keepsEquals: true, optionStart: /^[-+]/, endAt: 0 });
}

/** `A=1 B=2 command` */
function assigning(words: readonly string[], base: Env): Started {
  const count = [...words, ""].findIndex((word) => !/^\w+=/.test(word));
  const assigned = words.slice(0, count).map((word) => word.split(/=(.*)/s, 2));
  return { words: words.slice(count), env: { ...base, ...Object.fromEntries(assigned) } };
}

function env(line: Line): Started[] {
  const unset = values(line, "u unset").map((name) => [name, undefined]);
  const base = has(line, "i ignore-environment") || has(line, "") ? {} : { ...line.env, ...Object.fromEntries(unset) };
  const directory = last(line, "C chdir");
  const split = last(line, "S split-string");
  if (split) return [{ text: `env ${split} "$@"`, words: line.words, env: base, directory }];
  return [{ ...assigning(line.words, has(line, "P") ? withPathFront(base) : base), directory }];
}

/** Without `-c` or a file, a shell runs its input. */
function shell(line: Line): Started[] {
  const login = has(line, "l login") ? withPathFront(line.env, loginPath(line.name)) : line.env;
  const env = has(line, "i") ? withPathFront(login) : login;
  if (has(line, "c")) return [{ text: line.words[0] ?? "", words: line.words.slice(2), env }];
  const fromInput = line.words.length === 0 || has(line, "s");
  return fromInput && line.input ? [{ text: line.input, words: line.words, env }] : [];
}

function xargs(line: Line): Started[] {
  const placeholder = last(line, "I J") ?? (has(line, "i") ? "{}" : undefined);
  const items = line.input?.split(placeholder ? "\n" : /\s+/).filter(Boolean) ?? [unknown("$input")];
  if (!placeholder) return [{ words: [...line.words, ...items] }];
  const parts = line.words.map((word) => word.split(placeholder));
  const [size, count] = [line.words.join().length, parts.flat().length];
  return items.map((item) => {
    spend(line.budget, size + count * item.length, 1);
    return { words: parts.map((pieces) => pieces.join(item)) };
  });
}

function find({ words }: Line): Started[] {
  const started: Started[] = [];
  let command: string[] | undefined;
  for (const word of words) {
    if (word === ";" || word === "+") command = undefined;
    else if (command) command.push(word.replaceAll("{}", unknown("{}")));
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      command = [];
      started.push({ words: command, directory: word.endsWith("dir") ? unknown("{}") : undefined });
    }
  }
  return started;
}

/** `script`, `su` and `flock` take `-c` before or after their one operand; the BSDs' `script` and `flock` a command. */
function afterOperand(line: Line): Started {
  const { options, words } = leadingOptions(line.words.slice(1), "-c --command");
  return { words, text: last({ options: [...line.options, ...options] }, "c command") };
}

/** For a wrapper such as sudo, which looks the program up on a PATH of its own. */
function elsewhere({ words, env }: Line): Started[] {
  return [assigning(words, withPathFront(env))];
}

/** npm-run-all starts npm by its path. */
function packageScripts({ words, env }: Line): Started[] {
  const names = words.filter((word) => !word.startsWith("-"));
  return names.map((name) => ({ text: `npm run ${name}`, words: [], env: withPathFront(env) }));
}

function concurrently({ words }: Line): Started[] {
  return words.map((word) => ({ text: word.replace(/^(npm|pnpm|yarn|bun):/, "$1 run "), words: [] }));
}

/** `node node_modules/vercel/dist/vc.js` is the package's program. */
function interpreter(line: Line): Started[] {
  const [script = "", ...args] = line.words;
  if (!script.includes("node_modules/")) return [];
  // A file with a name such as `typeorm/cli.js` is known by its package.
  const program = script.replace(/(-cli)?\.[cm]?js$/, "").replace(/(\/(bin|build|cli|dist|index))+$/, "");
  return [{ words: [program, ...args], env: withEnvFiles(line.env, values(line, "env-file env-file-if-exists")) }];
}

/** `dotenv -e .env.production -v A=1 -- command`. `-c production` and env-cmd's `-e production` name such a file too. */
function loadingEnvFiles(files: string, environments: string, settings = ""): (line: Line) => Started[] {
  return (line) => {
    const named = values(line, environments).map((name) => `.env.${name}`);
    const env = withEnvFiles(line.env, [...values(line, files), ...named]);
    return [assigning([...values(line, settings), ...line.words], env)];
  };
}

function dotenvx(line: Line): Started[] {
  const [command, ...rest] = line.words;
  const run = { ...line, ...leadingOptions(rest, "-e --env -f --env-file -fk --env-keys-file --convention") };
  return command === "run" ? loadingEnvFiles("f env-file", "", "e env")(run) : [];
}

/** `tollgate exec` gates what it starts, unless the line has changed tollgate's variables. */
function tollgate({ words: [command, ...rest], env }: Line): Started[] {
  const words = rest[0] === "--" ? rest.slice(1) : rest;
  if (command === "run") return [{ words, env: withPathFront(env, inHome("bin")) }];
  return command === "exec" && changesGateVariables({ env }) ? [{ words }] : [];
}

const SHELL: Wrapper = { valued: "-o -O --rcfile --init-file", starts: shell };

const NODE: Wrapper = {
  valued: "-r --require --import --loader --env-file --env-file-if-exists -P --project --tsconfig",
  starts: interpreter,
};

const WRAPPERS: Readonly<Record<string, Wrapper>> = {
  sh: SHELL,
  bash: SHELL,
  dash: SHELL,
  ksh: SHELL,
  zsh: SHELL,
  fish: SHELL,
  builtin: {},
  busybox: {},
  caffeinate: { valued: "-t -w" },
  command: {
    starts: (line) => [{ words: line.words, env: has(line, "p") ? { ...line.env, PATH: DEFAULT_PATH } : undefined }],
  },
  concurrently: {
    valued: "-n --names -c --prefix-colors -p --prefix -s --success -m --max-processes",
    starts: concurrently,
  },
  "cross-env": { starts: (line) => [assigning(line.words, line.env)] },
  doas: { valued: "-u -C", starts: elsewhere },
  dotenv: { valued: "-e -v -c", starts: loadingEnvFiles("e", "c", "v") },
  dotenvx: { starts: dotenvx },
  env: { valued: "-u --unset -C --chdir -S --split-string -P -a --argv0", starts: env },
  "env-cmd": {
    valued: "-f --file -e --environments -r --rc-file",
    starts: loadingEnvFiles("f file", "e environments"),
  },
  exec: { valued: "-a", starts: (line) => [{ words: line.words, env: has(line, "c") ? {} : undefined }] },
  find: { starts: find },
  flock: { valued: "-w --timeout -E -c --command", starts: (line) => [afterOperand(line)] },
  ionice: { valued: "-c -n" },
  nice: { valued: "-n --adjustment" },
  node: NODE,
  nohup: {},
  "npm-run-all": { starts: packageScripts },
  "run-p": { starts: packageScripts },
  "run-s": { starts: packageScripts },
  script: { valued: "-c --command", starts: (line) => [afterOperand(line)] },
  setsid: {},
  stdbuf: { valued: "-i -o -e" },
  su: {
    valued: "-c --command -s --shell",
    starts: (line) => [{ ...afterOperand(line), env: withPathFront(line.env) }],
  },
  sudo: { valued: "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U -r -t", starts: elsewhere },
  time: { valued: "-f --format -o --output" },
  timeout: { valued: "-s --signal -k --kill-after", starts: ({ words }) => [{ words: words.slice(1) }] },
  tollgate: { starts: tollgate },
  "ts-node": NODE,
  tsx: NODE,
  watch: { valued: "-n --interval", starts: ({ words }) => [{ text: words.join(" "), words: [] }] },
  xargs: { valued: "-I -J -n -L -P -s -d -E -a -R -S --max-args --max-procs --delimiter --arg-file", starts: xargs },
  xcrun: { valued: "-sdk --sdk -toolchain --toolchain", starts: elsewhere },
};

export function isWrapper(name: string): boolean {
  return Object.hasOwn(WRAPPERS, name);
}

/** Undefined if the program is no wrapper, or starts something that cannot be seen, such as a script file. */
export function unwrap(
  program: string,
  args: readonly string[],
  env: Env,
  budget: Budget,
  input?: string,
): Started[] | undefined {
  const name = programName(program);
  if (!isWrapper(name)) return undefined;
  const { valued = "", starts } = WRAPPERS[name] ?? {};
  // find's options are its whole line.
  const read = name === "find" ? { options: [], words: [...args] } : leadingOptions(args, valued);
  const started = starts?.({ ...read, name, env, input, budget }) ?? [{ words: read.words }];
  return started.length > 0 ? started : undefined;
}
