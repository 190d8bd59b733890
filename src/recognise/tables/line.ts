/** The one reader of options. It reads a whole call by its table's syntax, or a part of a call for a tool's own code. */
import { among, names, type Parsed } from "../tools/options";
import { complete, cut } from "../tools/words";
import type { Call } from "../vocabulary";
import type { Line, Syntax, Token } from "./format";

type Kind = "valued" | "optional" | "attached" | "lists" | "switches";
const KINDS: readonly Kind[] = ["valued", "optional", "attached", "lists", "switches"];

/** What a tool's own code can say about its options, beyond what a table can. */
export interface Dialect extends Syntax {
  /** `--no-name` gives `name` the value `false`, and `--n` is the same as `-n`. Most tools for Node read them so. */
  loose?: boolean;
  /** The value in `-o=file` is `=file`, as in C's getopt. */
  keepsEquals?: boolean;
  /** How an option starts, if not only with a dash and one more character. */
  optionStart?: RegExp;
  /** A word that ends the options as `--` does. */
  end?: string;
  /** Says how an option that is not listed is read. `next` is the argument that could be its value. */
  unlisted?(option: string, next: string | undefined): Kind | undefined;
}

/** An option as one argument spells it, with the position of its value if that is attached. */
interface Spelled {
  text: string;
  kind: Kind | undefined;
  offset?: number;
  guessed?: boolean;
}

function listedKind(option: string, syntax: Syntax): Kind | undefined {
  const listed = KINDS.find((kind) => among(option, syntax[kind] ?? ""));
  return listed ?? (among(option, syntax.help ?? "") ? "switches" : undefined);
}

function kindOf(option: string, next: string | undefined, syntax: Dialect): Kind | undefined {
  return listedKind(option, syntax) ?? syntax.unlisted?.(option, next) ?? (syntax.complete ? "switches" : undefined);
}

function wholeOption(arg: string, next: string | undefined, syntax: Dialect): Spelled {
  const [typed, value] = cut(arg, "=");
  let text = syntax.style === "go" || (syntax.loose && typed.length === 3) ? typed.replace(/^--/, "-") : typed;
  if (syntax.abbreviations)
    text = complete(text, [...new Set(KINDS.flatMap((kind) => names(syntax[kind] ?? "")))]) ?? text;
  return { text, kind: kindOf(text, next, syntax), offset: value === undefined ? undefined : typed.length + 1 };
}

/** The options in one argument. Only the last of them can have a value. */
function optionsIn(arg: string, next: string | undefined, syntax: Dialect): Spelled[] {
  const isListed = listedKind(syntax.keepsEquals ? arg : cut(arg, "=")[0], syntax) !== undefined;
  if (arg.startsWith("--") || arg === "-" || syntax.style === "go" || isListed) return [wholeOption(arg, next, syntax)];
  const letters: Spelled[] = [];
  for (let at = 1; at < arg.length; at++) {
    const text = `-${arg.charAt(at)}`;
    const kind = kindOf(text, at + 1 === arg.length ? next : undefined, syntax);
    if (kind === undefined) return [...letters, ...unknownOptions(`-${arg.slice(at)}`, at - 1)];
    const isJoined = !syntax.keepsEquals && arg.charAt(at + 1) === "=";
    if (kind !== "switches" || isJoined)
      return [...letters, { text, kind, offset: at + 1 < arg.length ? at + 1 + Number(isJoined) : undefined }];
    letters.push({ text, kind });
  }
  return letters;
}

/** `-abc` may be three letters, a letter with its value, or one long option. `-j4` is taken to have its value. */
function unknownOptions(arg: string, shift: number): Spelled[] {
  const [text, value] = cut(arg, "=");
  if (value !== undefined) return [{ text, kind: undefined, offset: shift + text.length + 1 }];
  const letters = /^-[a-z]{2,}$/i.test(arg) ? [...new Set(arg.slice(1))] : [];
  return [
    ...letters.map((letter) => ({ text: `-${letter}`, kind: undefined, guessed: true })),
    { text, kind: /^-[a-z]\d+$/i.test(arg) ? "switches" : undefined },
  ];
}

/** `end` is the position at which the options have ended. */
function tokensOf(args: readonly string[], given: Dialect, readsRest: boolean): { tokens: Token[]; end: number } {
  const { optionStart = /^-./s } = given;
  const isOption = (arg: string | undefined): boolean => arg !== undefined && optionStart.test(arg);
  const tokens: Token[] = [];
  let syntax = given;
  let end = args.length;
  let wordCount = 0;
  let mayBeValue = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    const doubtful: boolean = mayBeValue && !(given.style === "argparse" && isOption(arg));
    mayBeValue = false;
    const isSeparator = arg === "--" || arg === given.end;
    if (index < end && (isSeparator || (!isOption(arg) && wordCount++ === syntax.endAt))) {
      end = isSeparator ? index + 1 : index;
      if (!readsRest) break;
      syntax = { switches: given.switches };
    }
    if (isSeparator) continue;
    const late = index >= end;
    if (!isOption(arg)) {
      // Tools such as cargo take `+toolchain` before their command.
      tokens.push({ kind: "word", text: arg, index, doubtful: doubtful || /^[-+]/.test(arg), late });
      continue;
    }
    for (const { text, kind, offset, guessed } of optionsIn(arg, args[index + 1], syntax)) {
      const option: Token = { kind: "option", text, index, doubtful, guessed, late };
      tokens.push(option);
      const addValue = (value: string, more?: Partial<Token>): void => {
        tokens.push({ kind: "value", text: value, index, doubtful, late, ...more });
        option.value ??= value;
      };
      if (offset !== undefined) addValue(arg.slice(offset), { offset, doubtful: false });
      // After an unknown option this one may be a value itself, and then the next argument is not its value.
      else if (kind === "valued" && doubtful && isOption(args[index + 1])) mayBeValue = true;
      else if (kind === "valued") addValue(args[++index] ?? "");
      else if (kind === "optional" && index + 1 < args.length && !isOption(args[index + 1]))
        addValue(args[++index] ?? "");
      else mayBeValue = kind === undefined;
      while (kind === "lists" && index + 1 < args.length && !isOption(args[index + 1])) addValue(args[++index] ?? "");
    }
  }
  return { tokens, end };
}

function read(args: readonly string[], syntax: Dialect, readsRest: boolean): Parsed & Pick<Line, "tokens"> {
  const { tokens, end } = tokensOf(args, syntax, readsRest);
  const options: Line["options"] = [];
  const words: string[] = [];
  let name = "";
  for (const { kind, text, value, guessed, late } of tokens) {
    if (late || guessed) continue;
    if (kind === "word") words.push(text);
    if (kind === "option") name = text.replace(/^--?/, "");
    if (kind === "value") options.push([name, text]);
    if (kind === "option" && value === undefined)
      options.push(syntax.loose && name.startsWith("no-") ? [name.slice("no-".length), "false"] : [name, "true"]);
  }
  const rest = args.slice(end);
  return { options, words: words.concat(rest), rest, tokens };
}

/** The tokens go on after `--`, since a table may select a command by words that stand there. */
export function readLine({ tool, args, cwd, env, stdin }: Call, syntax: Syntax = {}): Line {
  const parsed = read(args, syntax, true);
  return { tool, args, cwd, env, stdin, ...parsed, operands: parsed.words };
}

/** Reads some of a call's arguments. An option that is not listed is a switch. */
export function readOptions(args: readonly string[], syntax: Dialect): Parsed & Pick<Line, "tokens"> {
  return read(args, { ...syntax, complete: true }, false);
}
