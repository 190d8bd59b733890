/** Settings text → checked values, or an error that names the file, the line, the key and what is allowed. */

import {
  findNodeAtLocation,
  getNodePath,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import * as v from "valibot";
import { attempt, Fault } from "../os/errors";
import { oneOf } from "../os/text";
import type { ProjectConfig } from "./config";
import { type Config, ConfigSchema, ProjectSchema, RuleSchema, WatchSchema } from "./config";
import type { Watching } from "./patterns";
import { idsNamedBy, knownPatterns, watchingOf } from "./patterns";
import { suggestion } from "./suggest";

type ReportProblem = (path: JSONPath, problem: string) => never;

export function jsonProblem({ error }: ParseError): string {
  return printParseErrorCode(error)
    .replace(/\B[A-Z]/g, (letter) => ` ${letter}`)
    .toLowerCase();
}

function keyName(path: JSONPath): string {
  const name = path.map((part) => (typeof part === "number" ? `[${part}]` : `.${part}`)).join("");
  return name.slice(1) || "the file";
}

/** The keys that the object at `path` may have. */
function keysAt(schema: v.GenericSchema, path: JSONPath): string[] {
  const { wrapped, item, entries } = schema as {
    wrapped?: v.GenericSchema;
    item?: v.GenericSchema;
    entries?: v.ObjectEntries;
  };
  if (wrapped) return keysAt(wrapped, path);
  const [first, ...rest] = path;
  if (first === undefined) return Object.keys(entries ?? {}).filter((key) => key !== "$schema");
  const inner = item ?? entries?.[first];
  return inner ? keysAt(inner, rest) : [];
}

function problemOf(issue: v.BaseIssue<unknown>, path: JSONPath, schema: v.GenericSchema): string {
  if (issue.type !== "strict_object") return issue.message;
  if (issue.expected === "Object") return "must be an object in { }";
  if (issue.expected !== "never") return "is missing";
  const keys = keysAt(schema, path.slice(0, -1));
  return `is an unknown key; the keys here are ${oneOf(keys)}${suggestion(String(path.at(-1)), keys)}`;
}

/** JSON would let the later one win, and so silently drop a list of rules. */
function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key = node.type === "object" ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    seen.add(key?.value);
    const inner = repeatedKey(child);
    if (inner) return inner;
  }
  return undefined;
}

/** A stray space, or an invisible character that was pasted with a name, would silently make a rule void. */
function tidied(value: unknown): unknown {
  if (typeof value === "string") return value.replace(/\p{Cf}/gu, "").trim();
  if (Array.isArray(value)) return value.map(tidied);
  if (typeof value !== "object" || value === null) return value;
  // The arguments of `notify.command` are passed on exactly as they were written.
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, key === "notify" ? each : tidied(each)]));
}

function parseSettings<Schema extends v.GenericSchema>(
  schema: Schema,
  file: string,
  text: string,
): [v.InferOutput<Schema>, ReportProblem] {
  const failAt = (offset: number, problem: string): never => {
    throw new Fault(`${file} line ${text.slice(0, offset).split("\n").length}: ${problem}`);
  };
  if (text.includes("\0")) throw new Fault(`${file} is not UTF-8 text: save it again as UTF-8`);
  const errors: ParseError[] = [];
  const parsed = attempt(() => {
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    return { root, value: root ? tidied(getNodeValue(root)) : {}, repeated: root && repeatedKey(root) };
  });
  if (!parsed) throw new Fault(`${file} is nested too deeply to be settings: correct or remove it`);
  const [error] = errors;
  if (error) {
    const near = JSON.stringify(text.slice(error.offset, error.offset + Math.min(error.length, 30)));
    // The phone's topic and token are secrets, and this message goes to agents and the log.
    const place = error.length === 0 ? " at the end" : text.includes("ntfy") ? "" : ` at ${near}`;
    failAt(error.offset, `not valid JSON (${jsonProblem(error)}${place})`);
  }

  const { root, value, repeated } = parsed;
  const complain: ReportProblem = (path, problem) => {
    const node = root && (findNodeAtLocation(root, path) ?? findNodeAtLocation(root, path.slice(0, -1)));
    return failAt(node?.offset ?? 0, `${keyName(path)} ${problem}`);
  };
  if (repeated) failAt(repeated.offset, `${keyName(getNodePath(repeated))} stands twice: merge the two`);
  if (root && root.type !== "object") complain([], "must be an object in { }");
  const result = v.safeParse(schema, value);
  if (result.success) return [result.output, complain];
  // A misspelt key also leaves the right one missing, and the misspelling is what must be corrected.
  const issue = result.issues.find(({ expected }) => expected === "never") ?? result.issues[0];
  const path = (issue.path ?? []).map((step) => step.key as string | number);
  return complain(path, problemOf(issue, path, schema));
}

function checkPattern(glob: string, path: JSONPath, { watch }: Config, complain: ReportProblem): void {
  if (glob === "*" || idsNamedBy(glob, watch).length > 0) return;
  const ids = knownPatterns(watch).map((pattern) => pattern.id);
  const near = glob.endsWith("-*") ? ids.map((id) => id.replace(/-.*/, "-*")) : ids;
  const hint = suggestion(glob, near) || "; `tollgate explain -- <command>` shows a command's pattern";
  complain(path, `${JSON.stringify(glob)} names no known pattern${hint}`);
}

export function parseConfig(file: string, text: string): Config {
  const [config, complain] = parseSettings(ConfigSchema, file, text);
  config.rules.forEach((rule, index) => {
    checkPattern(rule.pattern, ["rules", index, "pattern"], config, complain);
    if (rule.directory && !/^([/~*]|\w:)/.test(rule.directory)) {
      complain(["rules", index, "directory"], "must start with /, ~ or *");
    }
  });
  config.watch.forEach((entry, index) => {
    for (const id of entry.includes ?? []) checkPattern(id, ["watch", index, "includes"], config, complain);
  });
  return config;
}

/** Its rules may name patterns that only a teammate's config defines, so those are not checked. */
export function parseProject(file: string, text: string): ProjectConfig {
  return parseSettings(ProjectSchema, file, text)[0];
}

/** What a text that is no valid config still says about what to watch. */
export function salvageWatching(text: string): Watching {
  const found = attempt(() => parse(text, [], { allowTrailingComma: true })) ?? {};
  const each = <Schema extends v.GenericSchema>(list: unknown, schema: Schema): v.InferOutput<Schema>[] =>
    [attempt(() => tidied(list))].flat().flatMap((item) => (v.is(schema, item) ? [v.parse(schema, item)] : []));
  const rules = each(found.rules, v.object(v.pick(RuleSchema, ["pattern", "agent"]).entries));
  return watchingOf({ watch: each(found.watch, WatchSchema), rules, preset: found.preset });
}
