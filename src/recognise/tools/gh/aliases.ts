import type { Call, World } from "../../vocabulary";
import { splitWords } from "../words";
import { groupName } from "./builtins";
import { asMapping, readConfig } from "./config";

const COMMENT_OR_WORD = /#[^\n]*|((?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|[^ \t\r\n])+)/gs;

/** The user's aliases by command path (`land`, `pr land`). Undefined if gh's config cannot be read. */
export function readAliases(call: Call, world: World): Map<string, string> | undefined {
  try {
    const entries = Object.entries(asMapping(readConfig("config.yml", call, world).aliases));
    return new Map(
      entries.map(([name, expansion]) => {
        const words = split(name) ?? [];
        const path = words.map((word, index) => (index === 0 && words.length > 1 ? groupName(word) : word));
        return [path.join(" "), String(expansion)];
      }),
    );
  } catch {
    return undefined;
  }
}

/**
 * gh pastes `$1` and up into the text before it splits it, so one argument can become several words or a comment.
 * Arguments are appended only once no `$` is left. Undefined where gh gives up.
 */
export function expandAlias(expansion: string, args: readonly string[]): string[] | undefined {
  let text = expansion;
  let used = 0;
  for (const arg of args) {
    if (!text.includes("$")) break;
    text = text.replaceAll(`$${++used}`, () => arg);
  }
  return /\$\d/.test(text) ? undefined : split(text)?.concat(args.slice(used));
}

function split(text: string): string[] | undefined {
  return splitWords(text.replace(COMMENT_OR_WORD, "$1"));
}
