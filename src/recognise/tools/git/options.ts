import { readOptions } from "../../tables/line";
import { complete } from "../words";

export interface OptionTable {
  /** Long names, separated by blanks. A trailing `=` marks one that needs a value, `?` one that may have it attached. */
  long: string;
  /** A letter and its long name. */
  short: Readonly<Record<string, string>>;
}

export interface Parsed {
  /** Each option by its full name: its value, true if it has none, false if `--no-` came last. */
  options: Map<string, string | boolean>;
  /** Every mention, in order. */
  given: [name: string, value: string | boolean][];
  operands: string[];
}

/** Shell completion runs `git push --git-completion-helper` on every Tab. */
const ONLY_PRINTS = /^--(help|git-completion-helper)(-all)?$/;

/**
 * Reads arguments as git's commands do: options anywhere, clustered, abbreviated or negated. Undefined for a request
 * for help. An unknown or ambiguous option is skipped, since a later git may accept it.
 */
export function parseOptions(args: readonly string[], table: OptionTable): Parsed | undefined {
  const declared = table.long.split(/\s+/);
  const names = declared.map((name) => name.replace(/[=?]/, ""));
  const fullName = (option: string): string | undefined =>
    option.startsWith("--") ? complete(option.replace(/^--(no-)?/, ""), names) : table.short[option.slice(1)];
  const { tokens, words } = readOptions(args, {
    keepsEquals: true,
    end: "--end-of-options",
    unlisted(option) {
      if (option.startsWith("--no-")) return undefined;
      if (declared.includes(`${fullName(option)}=`)) return "valued";
      return declared.includes(`${fullName(option)}?`) ? "attached" : undefined;
    },
  });
  const given: Parsed["given"] = [];
  for (const { text, value } of tokens.filter(({ kind }) => kind === "option")) {
    if (text === "-h" || (value === undefined && ONLY_PRINTS.test(text))) return undefined;
    const name = fullName(text);
    if (name) given.push([name, !text.startsWith("--no-") && (value ?? true)]);
  }
  return { options: new Map(given), given, operands: words };
}
