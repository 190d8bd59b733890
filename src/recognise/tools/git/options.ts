import { scanOptions } from "../option-scanner";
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
const ONLY_PRINTS = /^(help|git-completion-helper)(-all)?$/;

/**
 * Reads arguments as git's commands do: options anywhere, clustered, abbreviated or negated. Undefined for a request
 * for help. An unknown or ambiguous option is skipped, since a later git may accept it.
 */
export function parseOptions(args: readonly string[], table: OptionTable): Parsed | undefined {
  const declared = table.long.split(/\s+/);
  const names = declared.map((name) => name.replace(/[=?]/, ""));
  const fullName = (typed: string, isLong: boolean): string | undefined =>
    isLong ? complete(typed.replace(/^no-/, ""), names) : table.short[typed];
  const line = scanOptions(args, {
    takesNext: (typed, _, isLong) => !typed.startsWith("no-") && declared.includes(`${fullName(typed, isLong)}=`),
    takesRest: (letter) => ["=", "?"].some((mark) => declared.includes(`${table.short[letter]}${mark}`)),
    end: "--end-of-options",
  });
  const given: Parsed["given"] = [];
  for (const [typed, value, isLong] of line.options) {
    if (isLong ? value === undefined && ONLY_PRINTS.test(typed) : typed === "h") return undefined;
    const name = fullName(typed, isLong);
    if (name) given.push([name, !typed.startsWith("no-") && (value ?? true)]);
  }
  return { options: new Map(given), given, operands: line.words };
}
