/** Hides the credentials in a command's arguments before they are shown or stored. */
import { programName } from "../os/paths";
import { isPresent } from "../os/quick-files";
import { MASK, maskWords } from "../secrets/mask";
import { secretStarts } from "../secrets/options";
import { secretPlaces } from "./tables/secrets";
import { hasTable, tableFor } from "./tools/all-tools";
import type { Call, Operation } from "./vocabulary";

/** A line that names more tools than this is no real one. */
const MAX_NAMED_TOOLS = 16;

/** The tool that a word names, maybe with a path, with a version, or by its package: `netlify-cli@26`. */
function toolIn(word: string): string | undefined {
  const name = programName(word).replace(/@.*/s, "");
  return [name, name.replace(/-(cli|tools)$/, "")].find(hasTable);
}

/** The arguments with all that tables mark as secret hidden. A runner has its tool's name among its arguments. */
function maskByTables(tool: string, args: readonly string[]): string[] {
  const named = tool === "git" || tool === "gh" ? [] : args.flatMap((arg, at) => (toolIn(arg) ? [at] : []));
  const masked = [...args];
  for (const at of [-1, ...named.slice(0, MAX_NAMED_TOOLS)]) {
    const name = toolIn(args[at] ?? tool) ?? "";
    const table = tableFor(name);
    const places = table ? secretPlaces({ tool: name, args: args.slice(at + 1), cwd: "/", env: {} }, table) : [];
    for (const [index, start] of places) {
      const word = masked[at + 1 + index];
      if (word !== undefined && start < word.length) masked[at + 1 + index] = word.slice(0, start) + MASK;
    }
  }
  return masked;
}

/** What masking has taken out of a word. */
function hiddenIn(word: string, masked: string): string[] {
  if (word === masked) return [];
  const kept = masked.split(MASK);
  return [word.slice(kept[0]?.length, word.length - (kept.at(-1)?.length ?? 0))].filter(Boolean);
}

/** Hides a value wherever it stands by itself: as a word, after an option's letter, or inside a shell line. */
function without(word: string, secrets: ReadonlySet<string>): string {
  if (secrets.has(word)) return MASK;
  let masked = word;
  for (const secret of secrets) {
    if (!masked.includes(secret)) continue;
    const pieces = masked.split(secret);
    masked = pieces.reduce((before, after) => {
      const standsAlone = /(^|\W|-[a-zA-Z])$/.test(before.slice(-2)) && !/^\w/.test(after);
      return before + (standsAlone ? MASK : secret) + after;
    });
  }
  return masked;
}

/**
 * An alias, a runner or a script may hand the arguments to another command, and only that command's table knows which of
 * them are secret. So whatever is hidden in the commands behind `operations` is hidden here too.
 */
export function maskArguments(
  tool: string,
  args: readonly string[],
  operations: readonly Pick<Operation, "by">[] = [],
): string[] {
  // The arguments of an MCP call are masked as they are turned into words, and are not settings.
  if (tool.startsWith("mcp__")) return [...args];
  const inner = new Map(operations.flatMap(({ by }) => (by && by.args !== args ? [[by.args, by.tool] as const] : [])));
  const secrets = [...inner].flatMap(([words, name]) =>
    maskArguments(name, words).flatMap((masked, index) => hiddenIn(words[index] ?? "", masked)),
  );
  const hidden = new Set(secrets.sort((a, b) => b.length - a.length));
  return maskWords(maskByTables(tool, args)).map((word) => without(word, hidden));
}

/** The words that are secrets by their place in the command, and that are not shown anywhere else in it. */
function secretWords({ tool, args }: Pick<Call, "tool" | "args">): Set<string> {
  const starts = secretStarts(args);
  const masked = maskByTables(tool, args).map((word, index) => (starts[index] === 0 ? MASK : word));
  const hidden = args.filter((word, index) => word !== MASK && masked[index] === MASK);
  return new Set(hidden.filter((secret) => !masked.some((word) => without(word, new Set([secret])) !== word)));
}

/**
 * Where a tool has no such option as `--token`, its grammar takes the value for an operand: a package, a database or a
 * branch. This hides such a word in all that the operation says about itself. `call` is the command that came to the gate.
 */
export function withoutSecretWords(operation: Operation, call: Pick<Call, "tool" | "args">): Operation {
  const command = operation.by ?? call;
  const secrets = command.tool.startsWith("mcp__") ? new Set<string>() : secretWords(command);
  if (secrets.size === 0) return operation;
  const hide = (text: string): string => without(text, secrets);
  const { directory, remote, subject, target, harms, destinations, action, describe } = operation;
  // A directory or a remote that really exists is no secret, and the gate still has to find it.
  const hidePath = (path: string): string => (isPresent(path) ? path : hide(path));
  const hideUrl = (url: string): string => (secrets.has(url) ? MASK : url.startsWith("/") ? hidePath(url) : url);
  return {
    ...operation,
    directory: hidePath(directory),
    remote: remote && { ...remote, urls: remote.urls.map(hideUrl) },
    subject: subject && hide(subject),
    action: action && (() => hide(action() ?? "")),
    destinations: destinations?.map(hide),
    target: target && {
      ...target,
      name: target.name && hide(target.name),
      details: target.details && hide(target.details),
    },
    harms: harms?.map((harm) => ({ ...harm, text: hide(harm.text), details: harm.details?.map(hide) })),
    describe:
      describe &&
      ((...args) => {
        const { harms, lines } = describe(...args);
        return { harms: harms?.map(hide), lines: lines.map(hide) };
      }),
  };
}
