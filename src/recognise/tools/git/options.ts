import { complete, cut } from "../words";

export interface OptionTable {
  /** Long names, separated by blanks. A trailing `=` marks one that needs a value, `?` one that may have it attached. */
  long: string;
  /** A letter and its long name. */
  short: Readonly<Record<string, string>>;
}

export interface Parsed {
  /** Each option by its full name: its value, true if it has none, false if `--no-` came last. */
  options: Map<string, string | boolean>;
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
  const takesValue = (name: string) => declared.includes(`${name}=`);
  const options: Parsed["options"] = new Map();
  const operands: string[] = [];

  for (let index = 0; index < args.length; index++) {
    const word = args[index] as string;
    if (word === "--" || word === "--end-of-options")
      return { options, operands: operands.concat(args.slice(index + 1)) };
    if (ONLY_PRINTS.test(word)) return undefined;
    if (word.startsWith("--")) {
      const [typed, attached] = cut(word.slice(2), "=");
      const negated = typed.startsWith("no-");
      const name = complete(negated ? typed.slice(3) : typed, names);
      if (name) options.set(name, !negated && (attached ?? (takesValue(name) ? (args[++index] ?? "") : true)));
    } else if (word.startsWith("-") && word !== "-") {
      for (let at = 1; at < word.length; at++) {
        if (word[at] === "h") return undefined;
        const name = table.short[word.charAt(at)];
        if (name && takesValue(name)) {
          options.set(name, word.slice(at + 1) || (args[++index] ?? ""));
          break;
        }
        if (name) options.set(name, true);
        if (declared.includes(`${name}?`)) break;
      }
    } else {
      operands.push(word);
    }
  }
  return { options, operands };
}
