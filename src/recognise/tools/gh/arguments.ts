import { cut } from "../words";

/** gh reads its arguments twice: cobra picks the command without knowing its flags, then pflag parses the rest. */

export interface Arguments {
  operands: string[];
  /** In order, without dashes. A switch that stands alone has the value `true`. */
  flags: [name: string, value: string][];
}

/** The next command word and the arguments without it. A lone flag before it is taken to have a value. */
export function takeCommand(args: readonly string[]): { word: string; rest: string[] } | undefined {
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    if (word === "--") break;
    if (word !== "" && !word.startsWith("-")) return { word, rest: args.toSpliced(index, 1) };
    if (/^(--[^=]+|-[^=])$/.test(word) && word !== "--help" && word !== "--version") index++;
  }
  return undefined;
}

/** `valued` names the flags that take a value, short and long, separated by spaces. */
export function parseArguments(args: readonly string[], valued: string): Arguments {
  const takesValue = new Set(valued.split(" "));
  const operands: string[] = [];
  const flags: Arguments["flags"] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (arg === "--") return { operands: operands.concat(args.slice(index + 1)), flags };
    if (arg.startsWith("--")) {
      const [name, value] = cut(arg.slice(2), "=");
      flags.push([name, value ?? (takesValue.has(name) ? (args[++index] ?? "") : "true")]);
    } else if (arg.startsWith("-") && arg !== "-") {
      for (let at = 1; at < arg.length; at++) {
        const name = arg.charAt(at);
        const attached = arg.slice(at + 1);
        if (attached.length > 1 && attached.startsWith("=")) flags.push([name, attached.slice(1)]);
        else if (takesValue.has(name)) flags.push([name, attached || (args[++index] ?? "")]);
        else {
          // An `-h` that the command has not claimed ends parsing with the help text, whatever follows.
          if (name === "h") return { operands, flags: [["help", "true"]] };
          flags.push([name, "true"]);
          continue;
        }
        break;
      }
    } else {
      operands.push(arg);
    }
  }
  return { operands, flags };
}

export function flagValue(args: Arguments, ...names: string[]): string | undefined {
  return args.flags.findLast(([name]) => names.includes(name))?.[1];
}

export function isOn(args: Arguments, ...names: string[]): boolean {
  return /^(1|t|true)$/i.test(flagValue(args, ...names) ?? "");
}
