/** An MCP call as the words that a person and the log are shown. */
import type { Label } from "../gate/intent";
import { counted, sha256 } from "../os/text";
import { isPlaceForSecret } from "../recognise/mcp/arguments";
import { type McpCall, nameSplitsOf } from "../recognise/mcp/call";
import { MASK, maskText } from "../secrets/mask";
import { isPlainValue } from "../secrets/values";

const LONGEST_VALUE = 200;
const MOST_ITEMS = 20;
const DEEPEST = 8;
const REACTION = /^([+-]1|[a-z]{4,8})$/;

/** A file's content and a secret stay out. Any `value` may be that of a secret, whatever stands beside it. */
function hidden(tool: string, keys: readonly string[], value: unknown): unknown {
  if (value === null || typeof value === "boolean") return value;
  if (typeof value === "object") {
    if (keys.length > DEEPEST) return "…";
    if (Array.isArray(value))
      return value.slice(0, MOST_ITEMS).map((item) => hidden(tool, [...keys, keys.at(-1) ?? ""], item));
    const entries = Object.entries(value).slice(0, MOST_ITEMS);
    return Object.fromEntries(entries.map(([key, inner]) => [maskText(key), hidden(tool, [...keys, key], inner)]));
  }
  if (isPlaceForSecret(tool, keys)) return MASK;
  if (typeof value !== "string") return value;
  if (keys.at(-1) === "content" && !REACTION.test(value)) return `(${counted(value.length, "character")})`;
  return keys.at(-1) === "value" && !isPlainValue(value) ? MASK : maskText(value);
}

function sortedEntries({ input }: McpCall): [string, unknown][] {
  return Object.entries(input).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** An approval is tied to this, so it covers these very arguments. */
export function hashOfArguments(call: McpCall): string {
  return sha256(JSON.stringify(sortedEntries(call)));
}

/** A hash stands for whatever is left out, so that two calls never look alike. */
export function labelOf(call: McpCall, cwd: string): Label {
  const entries = sortedEntries(call);
  const word = (key: string, value: unknown): string =>
    `${key}=${typeof value === "string" ? value : JSON.stringify(value)}`;
  const shown = entries.slice(0, MOST_ITEMS).map(([key, value]) => {
    const text = word(maskText(key), hidden(call.name, [key], value));
    return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
  });
  const isWhole = entries.every(([key, value], at) => word(key, value) === shown[at]);
  const rest = isWhole ? [] : [`(in full: ${hashOfArguments(call).slice(0, 16)})`];
  return {
    tool: ["mcp", ...(nameSplitsOf(call).at(-1) ?? []).filter(Boolean)].join("__"),
    args: [...shown, ...rest],
    cwd,
  };
}
