/** Reads the options of a call by its table's syntax. */
import { among, names } from "../tools/options";
import { complete, cut } from "../tools/words";
import type { Call } from "../vocabulary";
import type { Line, Syntax, Token } from "./format";

type Kind = "valued" | "optional" | "attached" | "lists" | "switches";
const KINDS: readonly Kind[] = ["valued", "optional", "attached", "lists", "switches"];

/** An option as one argument spells it, with the position of its value if that is attached. */
interface Spelled {
  text: string;
  kind: Kind | undefined;
  offset?: number;
  guessed?: boolean;
}

function kindOf(option: string, syntax: Syntax): Kind | undefined {
  const listed = KINDS.find((kind) => among(option, syntax[kind] ?? ""));
  return listed ?? (among(option, syntax.help ?? "") ? "switches" : undefined);
}

function wholeOption(arg: string, syntax: Syntax): Spelled {
  const [typed, value] = cut(arg, "=");
  let text = syntax.style === "go" ? typed.replace(/^--/, "-") : typed;
  if (syntax.abbreviations)
    text = complete(text, [...new Set(KINDS.flatMap((kind) => names(syntax[kind] ?? "")))]) ?? text;
  const kind = kindOf(text, syntax) ?? (syntax.complete ? "switches" : undefined);
  return { text, kind, offset: value === undefined ? undefined : typed.length + 1 };
}

/** The options in one argument. Only the last of them can have a value. */
function optionsIn(arg: string, syntax: Syntax): Spelled[] {
  if (arg.startsWith("--") || syntax.style === "go" || kindOf(cut(arg, "=")[0], syntax))
    return [wholeOption(arg, syntax)];
  const letters: Spelled[] = [];
  for (let at = 1; at < arg.length; at++) {
    const text = `-${arg.charAt(at)}`;
    const kind = kindOf(text, syntax) ?? (syntax.complete ? "switches" : undefined);
    if (kind === undefined) return [...letters, ...unknownOptions(`-${arg.slice(at)}`, at - 1)];
    const isJoined = arg.charAt(at + 1) === "=";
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

function isOption(arg: string | undefined): boolean {
  return arg !== undefined && arg.length > 1 && arg.startsWith("-");
}

/** Reading goes on after `--`, since a command may be selected by words that stand there. */
function tokensOf(args: readonly string[], given: Syntax): { tokens: Token[]; end: number } {
  const tokens: Token[] = [];
  let syntax = given;
  let end = args.length;
  let wordCount = 0;
  let mayBeValue = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    const doubtful: boolean = mayBeValue && !(given.style === "argparse" && isOption(arg));
    mayBeValue = false;
    if (index < end && (arg === "--" || (!isOption(arg) && wordCount++ === syntax.endAt))) {
      end = arg === "--" ? index + 1 : index;
      syntax = { switches: given.switches };
    }
    if (arg === "--") continue;
    const late = index >= end;
    if (!isOption(arg)) {
      // Tools such as cargo take `+toolchain` before their command.
      tokens.push({ kind: "word", text: arg, index, doubtful: doubtful || /^[-+]/.test(arg), late });
      continue;
    }
    for (const { text, kind, offset, guessed } of optionsIn(arg, syntax)) {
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

export function readLine({ tool, args, cwd, env, stdin }: Call, syntax: Syntax = {}): Line {
  const { tokens, end } = tokensOf(args, syntax);
  const options: Line["options"] = [];
  const words: string[] = [];
  let name = "";
  for (const { kind, text, value, guessed, late } of tokens) {
    if (late || guessed) continue;
    if (kind === "word") words.push(text);
    if (kind === "option") name = text.replace(/^--?/, "");
    if (kind === "value" || (kind === "option" && value === undefined))
      options.push([name, kind === "value" ? text : "true"]);
  }
  const rest = args.slice(end);
  const all = words.concat(rest);
  return { tool, args, cwd, env, stdin, options, words: all, operands: all, rest, tokens };
}
