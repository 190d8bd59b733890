/** Judges a command that will run on a server or in a container. It is a read only if every part of it is known to be one. */
import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { programName } from "../../os/paths";
import { sha256 } from "../../os/text";
import { type Budget, costOfParsing, newBudget, spend } from "../shell/budget";
import { unwrap } from "../shell/wrappers";
import { readByTable } from "../tables/engine";
import { readLine } from "../tables/line";
import { certainlyIs, mayBe } from "../tables/match";
import * as migrations from "../tools/migrations";
import { mongosh } from "../tools/mongosh";
import { mysql } from "../tools/mysql";
import { among } from "../tools/options";
import { dropdb, pgRestore, psql } from "../tools/postgres";
import { redis } from "../tools/redis";
import type { Call, Harm, Inspection, Operation, World } from "../vocabulary";
import { dockerCommand } from "./docker-commands";
import { isKnownRead } from "./known-reads";

/** A part of a command that is not known to be a read. */
export interface Write {
  /** A sentence for the question. */
  why: string;
  deletes?: boolean;
  harms?: readonly Harm[];
}

/** Gives a command's standard input. It is called only for a command that takes statements from there. */
export type Input = NonNullable<Call["stdin"]>;

/** These do nothing but start the command that they are given. */
const WRAPPERS = "sudo doas su env nice ionice timeout stdbuf command exec busybox watch xargs sh bash dash zsh";
const DELETERS = "rm rmdir unlink shred truncate userdel";
/** Their tables see every write, so what those pass is a read. */
const CLIENTS = [psql, pgRestore, dropdb, mysql, mongosh, redis];
/** Their tables say what destroys, but pass commands that run any code, such as `rails runner`. */
const MIGRATION_TOOLS = Object.values(migrations);
/** These are known by their names, wherever they lie and whichever of the launchers starts them. */
const PROJECT_TOOLS = ["kubectl", ...MIGRATION_TOOLS.flatMap(({ names }) => names)].join(" ");
const LAUNCHERS = "npx bunx pnpm yarn bundle uv poetry pipenv exec run python python3 php ruby k3s microk8s -m -y";
const HARMLESS_FILES = "/dev/null /dev/stdout /dev/stderr";
const SHOWN_REASONS = 3;

/** The files and processes of a server cannot be seen from here. */
const SERVER: World = {
  isServer: true,
  git: () => undefined,
  gitProgram: () => undefined,
  readFile: () => undefined,
  list: () => [],
  processes: () => [],
  listeners: () => [],
  memo: new Map(),
};

function writesOfKubectl(call: Call, budget: Budget): Write[] {
  const line = readLine(call, { valued: "-n --namespace --context --kubeconfig" });
  if (certainlyIs(line, "exec")) return writesOfWords(line.rest, budget, call.stdin);
  const destroys = mayBe(line, "delete ns|namespace*|pv|pvc|persistentvolume*");
  const harms: Harm[] = destroys ? [{ kind: "destroys", text: "deletes a namespace or a volume, with its data" }] : [];
  return [{ why: "This kubectl command is not a known read.", deletes: mayBe(line, "delete"), harms }];
}

function writesOfProgram(tool: string, args: readonly string[], budget: Budget, stdin?: Input): Write[] {
  const call = { tool, args, cwd: "/", env: {}, stdin };
  if (among(tool, "docker docker-compose podman") && !dockerCommand(call).writesFromClient)
    return writesOfDocker(tool, args, budget, stdin);
  if (isKnownRead(tool, args)) return [];
  if (tool === "kubectl") return writesOfKubectl(call, budget);
  const table = [...CLIENTS, ...MIGRATION_TOOLS].find(({ names }) => names.includes(tool));
  const operations = (table && readByTable(table, call, SERVER).operations) ?? [];
  if (table && CLIENTS.includes(table) && operations.length === 0) return [];
  const deletes =
    among(tool, DELETERS) || args.includes("-delete") || operations.some(({ pattern }) => pattern === "db-delete");
  const why = deletes
    ? `It runs ${tool}, which deletes files or data there.`
    : `It runs ${tool} in a way that is not a known read.`;
  const write = { why, deletes, harms: operations.flatMap(({ harms = [] }) => harms) };
  // A client's statements may do both, and then a yes to deleting does not cover the rest.
  return operations.some(({ also }) => also?.length) ? [write, { why }] : [write];
}

export function writesOfDocker(tool: string, args: readonly string[], budget = newBudget(), stdin?: Input): Write[] {
  const { access, destroys, runs } = dockerCommand({ tool, args, cwd: "/", env: {} });
  if (runs) return writesOfWords(runs, budget, stdin);
  if (access === "read") return [];
  const harms: Harm[] = destroys ? [{ kind: "destroys", text: destroys }] : [];
  return [{ why: `This ${tool} command changes the engine.`, deletes: access === "delete", harms }];
}

/** A shell that takes its commands from its input always counts as a write. They are read to see how bad it is. */
export function writesOfSession(why: string, stdin: Input | undefined, budget: Budget = newBudget()): Write[] {
  return [{ why }, ...writesOfLine(stdin?.().text ?? "", budget)];
}

/** For a command that is given as words, as `kubectl exec` and `docker exec` take it. */
export function writesOfWords(words: readonly string[], budget: Budget = newBudget(), stdin?: Input): Write[] {
  const [path, ...args] = words;
  if (path === undefined) return [{ why: "It starts an interactive session." }];
  spend(budget, words.length, 1);
  const launched = words.findIndex((word) => !among(programName(word), LAUNCHERS));
  const projectTool = programName(words[launched] ?? "");
  if (among(projectTool, PROJECT_TOOLS)) return writesOfProgram(projectTool, words.slice(launched + 1), budget, stdin);
  // A program outside the system's directories may be anything, whatever it is called.
  const isSystems = /^((\/usr(\/local)?)?\/s?bin\/)?[^/]+$/.test(path);
  const tool = isSystems ? programName(path) : path;
  if (tool === "command" && among(args[0], "-v -V")) return [];
  if (tool === "sudo" && args.length === 1 && args[0] === "-l") return [];
  const started = among(tool, WRAPPERS) || tool === "find" ? unwrap(tool, args, {}, budget) : undefined;
  // xargs makes arguments of its input.
  const passedOn = tool === "xargs" ? undefined : stdin;
  const inner = (started ?? []).flatMap(({ text, words }) => {
    if (text !== undefined) return writesOfLine(text, budget, passedOn);
    return words.length === 0 && among(tool, "env xargs") ? [] : writesOfWords(words, budget, passedOn);
  });
  if (started && tool !== "find") return inner;
  if (among(tool, WRAPPERS)) {
    const runsInput = args.includes("-s") || args.every((arg) => arg.startsWith("-"));
    return writesOfSession(`${tool} runs a script.`, runsInput ? stdin : undefined, budget);
  }
  return [...inner, ...writesOfProgram(tool, args, budget, stdin)];
}

function wordsOf({ name, args }: Command): string[] {
  return name ? [name.value, ...args.map((word) => (word.type === "Word" ? word.value : word.name))] : [];
}

/** What a plain `echo` puts into a pipe. The output of any other command is not known. */
function outputOf(node: SyntaxNode | undefined): Input | undefined {
  const [name, ...args] = node?.type === "Command" ? wordsOf(node) : [];
  const text = args.join(" ");
  return name === "echo" && !/^-|[\\$`]/.test(text) ? () => ({ text }) : undefined;
}

function inputOf({ prefix, redirects }: Command, stdin: Input | undefined): Input | undefined {
  const given = [...prefix, ...redirects]
    .filter((each) => each.type !== "Assignment")
    .findLast(({ operator }) => operator.startsWith("<"));
  if (given === undefined) return stdin;
  if (given.type === "Redirect") return undefined;
  return () => ({ text: (given.type === "HereDoc" ? given.body.text : given.target?.value) ?? "" });
}

function writesOfNode(node: SyntaxNode, budget: Budget, stdin: Input | undefined): Write[] {
  spend(budget, 0, 1);
  if ("errors" in node && node.errors?.length) throw new SyntaxError();
  if (node.type === "Pipeline") {
    const { commands } = node;
    return commands.flatMap((each, at) => writesOfNode(each, budget, at === 0 ? stdin : outputOf(commands[at - 1])));
  }
  const writes: Write[][] = [];
  if (node.type === "Command" && node.name) writes.push(writesOfWords(wordsOf(node), budget, inputOf(node, stdin)));
  if (node.type === "Redirect" && node.operator !== "<" && node.operator !== "<&") {
    const file = node.target?.value ?? "";
    const isDescriptor = node.operator === ">&" && /^(\d+|-)$/.test(file);
    if (!isDescriptor && !among(file, HARMLESS_FILES)) writes.push([{ why: `It writes into ${file}.` }]);
  }
  // A loop or a group may have its input redirected, so only a plain list of commands hands it on.
  const passedOn = among(node.type, "Script Statement AndOr") ? stdin : undefined;
  forEachChild(node, (child) => void writes.push(writesOfNode(child, budget, passedOn)));
  return writes.flat();
}

/** For a command that is given as a line for the server's shell, as ssh takes it. */
export function writesOfLine(line: string, budget: Budget = newBudget(line.length), stdin?: Input): Write[] {
  try {
    spend(budget, costOfParsing(line));
    return writesOfNode(parse(line), budget, stdin);
  } catch {
    return [{ why: "The command is too long to be read, or is not valid shell." }];
  }
}

/**
 * The operation of a command that runs in a container. A person's kubectl and docker come here too, so the input is read
 * only once the command is known to be watched.
 */
export function operationInContainer(family: string, call: Call, judge: (stdin: Input) => Write[]): Operation[] {
  let needsInput = false;
  const writes = judge(() => {
    needsInput = true;
    return { text: "", problem: "was not read" };
  });
  const { stdin } = call;
  const operations = operationFor(family, writes, call.cwd);
  if (!needsInput || !stdin) return operations;
  const known = new Set(operations.flatMap(({ harms = [] }) => harms.map(({ text }) => text)));
  const inspect = (): Inspection => ({
    harms: judge(stdin).flatMap(({ harms = [] }) => harms.filter(({ text }) => !known.has(text))),
    covers: sha256(stdin().text),
  });
  return operations.map((operation) => ({ ...operation, needsInput, inspect }));
}

/** The operation that the writes amount to, under the patterns `<family>-write` and `<family>-delete`. */
export function operationFor(family: string, writes: readonly Write[], directory: string): Operation[] {
  if (writes.length === 0) return [];
  const [deletes, changes] = [writes.some((each) => each.deletes), writes.some((each) => !each.deletes)];
  const reasons = [...new Set(writes.map(({ why }) => why))].slice(0, SHOWN_REASONS);
  return [
    {
      pattern: `${family}-${deletes ? "delete" : "write"}`,
      also: deletes && changes ? [`${family}-write`] : [],
      directory,
      harms: writes.flatMap(({ harms = [] }) => harms),
      describe: () => ({ lines: reasons }),
    },
  ];
}
