import { among, last, type Parsed, scanOptions } from "../options";

/** gh reads its arguments twice: cobra picks the command without knowing its flags, then pflag parses the rest. */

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
export function parseArguments(args: readonly string[], valued: string): Parsed {
  const line = scanOptions(args, { takesNext: (name) => among(name, valued), joiner: /^=(?=.)/s });
  // An `-h` that the command has not claimed ends parsing with the help text, whatever follows.
  const wantsHelp = line.options.some(([name, value, isLong]) => name === "h" && value === undefined && !isLong);
  return {
    ...line,
    options: wantsHelp ? [["help", "true"]] : line.options.map(([name, value = "true"]) => [name, value]),
  };
}

export function isOn(args: Parsed, flag: string): boolean {
  return /^(1|t|true)$/i.test(last(args, flag) ?? "");
}
