/** Judges a command that will run on a server or in a container. It is a read only if every part of it is known to be one. */
import { forEachChild, parse, type SyntaxNode } from "unbash";
import { programName } from "../../os/paths";
import { type Budget, costOfParsing, newBudget, spend } from "../shell/budget";
import { unwrap } from "../shell/wrappers";
import { readByTable } from "../tables/engine";
import { readLine } from "../tables/line";
import { mayBe } from "../tables/match";
import { mongosh } from "../tools/mongosh";
import { mysql } from "../tools/mysql";
import { among } from "../tools/options";
import { dropdb, pgRestore, psql } from "../tools/postgres";
import { redis } from "../tools/redis";
import type { Harm, Operation, World } from "../vocabulary";
import { dockerCommand } from "./docker-commands";
import { isKnownRead } from "./known-reads";

/** A part of a command that is not known to be a read. */
export interface Write {
  /** A sentence for the question. */
  why: string;
  deletes?: boolean;
  harms?: readonly Harm[];
}

/** These do nothing but start the command that they are given. */
const WRAPPERS = "sudo doas su env nice ionice timeout stdbuf command exec busybox watch xargs sh bash dash zsh";
const DELETERS = "rm rmdir unlink shred truncate userdel";
const CLIENTS = [psql, pgRestore, dropdb, mysql, mongosh, redis];
const HARMLESS_FILES = "/dev/null /dev/stdout /dev/stderr";
const SHOWN_REASONS = 3;

/** The files and processes of a server cannot be seen from here. */
const SERVER: World = {
  git: () => undefined,
  gitProgram: () => undefined,
  readFile: () => undefined,
  list: () => [],
  processes: () => [],
  listeners: () => [],
  memo: new Map(),
};

function writesOfProgram(tool: string, args: readonly string[], budget: Budget): Write[] {
  const call = { tool, args, cwd: "/", env: {} };
  const client = CLIENTS.find(({ names }) => names.includes(tool));
  if (client) {
    const { operations = [] } = readByTable(client, call, SERVER);
    const why = `${tool} may change a database.`;
    return operations.map(({ pattern, harms }) => ({ why, deletes: pattern === "db-delete", harms }));
  }
  if (among(tool, "docker docker-compose podman") && !dockerCommand(call).writesFromClient)
    return writesOfDocker(tool, args, budget);
  if (isKnownRead(tool, args)) return [];
  const line = readLine(call);
  const deletes = among(tool, DELETERS) || args.includes("-delete") || (tool === "kubectl" && mayBe(line, "delete"));
  const destroys = tool === "kubectl" && mayBe(line, "delete ns|namespace*|pv|pvc|persistentvolume*");
  const harms: Harm[] = destroys ? [{ kind: "destroys", text: "deletes a namespace or a volume, with its data" }] : [];
  return [
    { why: deletes ? `${tool} deletes something there.` : `This use of ${tool} is not a known read.`, deletes, harms },
  ];
}

export function writesOfDocker(tool: string, args: readonly string[], budget: Budget = newBudget()): Write[] {
  const { access, destroys, runs } = dockerCommand({ tool, args, cwd: "/", env: {} });
  if (runs) return writesOfWords(runs, budget);
  if (access === "read") return [];
  const harms: Harm[] = destroys ? [{ kind: "destroys", text: destroys }] : [];
  return [{ why: `This ${tool} command changes the engine.`, deletes: access === "delete", harms }];
}

/** For a command that is given as words, as `kubectl exec` and `docker exec` take it. */
export function writesOfWords(words: readonly string[], budget: Budget = newBudget()): Write[] {
  const [path, ...args] = words;
  if (path === undefined) return [{ why: "It starts an interactive session." }];
  spend(budget, words.length, 1);
  // A program outside the system's directories may be anything, whatever it is called.
  const isSystems = /^((\/usr(\/local)?)?\/s?bin\/)?[^/]+$/.test(path);
  const tool = isSystems ? programName(path) : path;
  if (tool === "command" && among(args[0], "-v -V")) return [];
  const started = among(tool, WRAPPERS) || tool === "find" ? unwrap(tool, args, {}, budget) : undefined;
  const inner = (started ?? []).flatMap(({ text, words }) => {
    if (text !== undefined) return writesOfLine(text, budget);
    return words.length === 0 && among(tool, "env xargs") ? [] : writesOfWords(words, budget);
  });
  if (started && tool !== "find") return inner;
  if (among(tool, WRAPPERS)) return [{ why: `${tool} runs a script that cannot be read beforehand.` }];
  return [...inner, ...writesOfProgram(tool, args, budget)];
}

function writesOfNode(node: SyntaxNode, budget: Budget): Write[] {
  spend(budget, 0, 1);
  if ("errors" in node && node.errors?.length) throw new SyntaxError();
  const writes: Write[][] = [];
  if (node.type === "Command" && node.name) {
    const args = node.args.map((word) => (word.type === "Word" ? word.value : word.name));
    writes.push(writesOfWords([node.name.value, ...args], budget));
  }
  if (node.type === "Redirect" && node.operator !== "<" && node.operator !== "<&") {
    const file = node.target?.value ?? "";
    const isDescriptor = node.operator === ">&" && /^(\d+|-)$/.test(file);
    if (!isDescriptor && !among(file, HARMLESS_FILES)) writes.push([{ why: `It writes into ${file}.` }]);
  }
  forEachChild(node, (child) => void writes.push(writesOfNode(child, budget)));
  return writes.flat();
}

/** For a command that is given as a line for the server's shell, as ssh takes it. */
export function writesOfLine(line: string, budget: Budget = newBudget(line.length)): Write[] {
  try {
    spend(budget, costOfParsing(line));
    return writesOfNode(parse(line), budget);
  } catch {
    return [{ why: "The command is too long to be read, or is not valid shell." }];
  }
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
