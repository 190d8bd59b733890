/**
 * Shell text → the commands that it may start. Every branch is taken, in the order written, and nothing is run. Each
 * step gives its output where that is plain, for `$(which git)` and `echo … | sh`.
 */
import { type Assignment, type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import { isAbsolute, parentOf } from "../../os/paths";
import { canonical, isPresent, shortText } from "../../os/quick-files";
import type { Env, Script } from "../vocabulary";
import { type Budget, costOfParsing, isSpent, newBudget, spend } from "./budget";
import { assign, changeDirectory, environmentOf, runBuiltin, type Shell, variablesWith } from "./builtins";
import { isUnknown, isWhollyUnknown, type ShellCommand, unknown, withPathFront } from "./command";
import { ELEMENT, expandHereDocument, expandText, expandWord, type Scope } from "./expand";
import { guess, maybeStarted } from "./guess";
import { unwrap } from "./wrappers";

type Output = string | undefined;

interface Reader {
  commands: ShellCommand[];
  functions: Map<string, SyntaxNode>;
  /** The program before this command may or may not be a wrapper, and all of its words have been tried already. */
  isBehindGuessedWrapper?: boolean;
  /** A file that a sourced file sources in turn is not read. */
  isInSourcedFile?: boolean;
}

const BYTES_PER_WORD = 16;
const LONGEST_SOURCED_FILE = 100_000;

function scopeOf(shell: Shell, reader: Reader): Scope {
  const substitute = (node: SyntaxNode): Output => walkChildren(node, { ...shell }, reader);
  return { budget: shell.budget, variables: shell.variables, args: shell.args, substitute };
}

function assigned({ name, value, append }: Assignment, scope: Scope): string {
  const before = append ? (scope.variables[name] ?? "") : "";
  spend(scope.budget, before.length);
  if (value.type === "Word") return before + expandText(value, scope);
  return [...(before ? [before] : []), ...value.elements.flatMap((word) => expandWord(word, scope))].join(ELEMENT);
}

function inputOf(redirects: readonly Redirection[], scope: Scope, piped: Output): Output {
  return redirects.reduce((input, redirect) => {
    if (redirect.type === "HereDoc") return expandHereDocument(redirect.body, scope);
    const target = redirect.target && expandText(redirect.target, scope);
    return redirect.type === "HereString" ? target : redirect.operator === "<" ? undefined : input;
  }, piped);
}

/**
 * Takes over the variables of a sourced file that starts no program, such as `.env`, and the PATH of a virtual
 * environment. Gives false for any other file, since only a run could tell what that does.
 */
function source(file: string, shell: Shell): boolean {
  const path = isAbsolute(file) ? file : `${shell.cwd}/${file}`;
  if (isUnknown(file) || !isPresent(path)) return false;
  const directory = parentOf(canonical(path));
  if (path.endsWith("/activate") && isPresent(`${directory}/../pyvenv.cfg`)) {
    shell.variables = withPathFront(shell.variables, directory);
    return true;
  }
  const text = shortText(path, LONGEST_SOURCED_FILE);
  const inner = { ...shell };
  const reader: Reader = { commands: [], functions: new Map(), isInSourcedFile: true };
  if (!text || read(text, inner, reader) === undefined || reader.commands.length + reader.functions.size > 0)
    return false;
  // The variables count as exported, since `set -a` may have made them so.
  Object.assign(shell, inner, { own: shell.own });
  return true;
}

/** `env` is the shell's own unless the command has variables before it or a wrapper around it. */
function start(words: readonly string[], shell: Shell, reader: Reader, input: Output, given?: Env): Output {
  const [program, ...args] = words;
  if (program === undefined) return "";
  spend(
    shell.budget,
    words.reduce((bytes, word) => bytes + BYTES_PER_WORD + word.length, input?.length ?? 0),
    1,
  );
  const env = given ?? environmentOf(shell);
  const inPlace = given ? { ...shell, variables: variablesWith(shell, given), own: [] } : shell;
  const body = reader.functions.get(program);
  if (body) {
    // While it runs, the name is the program's again, which also ends recursion.
    reader.functions.delete(program);
    const inner = { ...inPlace, args };
    const output = walk(body, inner, reader, input);
    reader.functions.set(program, body);
    Object.assign(inPlace, inner, { args: shell.args });
    return output;
  }
  if (program === "eval" || program === "trap") {
    const text = program === "eval" ? args.join(" ") : (args[0] ?? "");
    // In `eval eval eval …` the syntax trees of all levels are in memory at once.
    spend(shell.budget, text.length * BYTES_PER_WORD);
    if (isWhollyUnknown(text)) inPlace.variables = withPathFront(inPlace.variables);
    return read(text, inPlace, reader);
  }
  if (program === "source" || program === ".") {
    if (!reader.isInSourcedFile && source(args[0] ?? "", shell)) return "";
    shell.variables = withPathFront(shell.variables);
  }
  const output = runBuiltin(words, shell, input);
  if (output !== false) return output;

  const started = unwrap(program, args, env, shell.budget, input);
  if (!started) {
    const command = { program, args, cwd: shell.cwd, cwdUnknown: shell.cwdUnknown, env };
    reader.commands.push(command);
    for (const { words } of reader.isBehindGuessedWrapper || isWhollyUnknown(program) ? [] : maybeStarted(command)) {
      start(words, { ...shell }, { ...reader, isBehindGuessedWrapper: true }, input, env);
    }
  }
  // `$SUDO git push`
  if (isWhollyUnknown(program)) start(args, shell, reader, input, given);
  const outputs = (started ?? []).map(({ words, text, directory, env: variables = env }) => {
    const inner: Shell = { ...shell, variables, own: [], args: words };
    if (directory !== undefined) changeDirectory(inner, directory);
    if (text !== undefined) return read(text, inner, { ...reader, isBehindGuessedWrapper: false });
    return start(words, variables === env && directory === undefined ? shell : inner, reader, input, variables);
  });
  return outputs[0];
}

function simpleCommand(node: Command, shell: Shell, reader: Reader, piped: Output): Output {
  const scope = scopeOf(shell, reader);
  const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) =>
    word.type === "Word" ? expandWord(word, scope) : `${word.name}=${assigned(word, scope)}`,
  );
  const input = inputOf(node.redirects, scope, piped);
  const assignments = node.prefix.filter((each) => each.type === "Assignment");
  const target = words.length === 0 ? shell : { ...shell, variables: environmentOf(shell) };
  for (const each of assignments) {
    assign(
      target,
      each.name,
      assigned(each, {
        ...scope,
        variables: target === shell ? shell.variables : variablesWith(shell, target.variables),
      }),
    );
  }
  const output = start(words, shell, reader, input, assignments.length > 0 ? target.variables : undefined);
  // Writing a file may change what a later command does, so it is listed like a program.
  const writes = node.redirects.some(
    (each) =>
      each.type === "Redirect" && ![">&", "<", "<&"].includes(each.operator) && each.target?.value !== "/dev/null",
  );
  if (writes) reader.commands.push({ program: ">", args: [], cwd: shell.cwd, env: {} });
  return writes ? undefined : output;
}

function walkChildren(node: SyntaxNode, shell: Shell, reader: Reader, input?: Output): Output {
  const outputs: Output[] = [];
  forEachChild(node, (child) => void outputs.push(walk(child, shell, reader, input)));
  if (outputs.length === 0 || outputs.includes(undefined)) return undefined;
  spend(
    shell.budget,
    outputs.reduce((bytes, output) => bytes + (output?.length ?? 0), 0),
  );
  return outputs.join("");
}

function walk(node: SyntaxNode, shell: Shell, reader: Reader, input?: Output): Output {
  spend(shell.budget, 0, 1);
  if ("errors" in node && node.errors?.length) throw new SyntaxError();
  switch (node.type) {
    case "Command":
      return simpleCommand(node, shell, reader, input);
    case "Pipeline":
      return node.commands.reduce<Output>(
        (piped, command) => walk(command, node.commands.length > 1 ? { ...shell } : shell, reader, piped),
        input,
      );
    case "Statement":
      return walk(node.command, node.background ? { ...shell } : shell, reader, input);
    case "Subshell":
    case "CommandExpansion":
      return walkChildren(node, { ...shell }, reader, input);
    case "Script":
    case "CompoundList":
    case "BraceGroup":
      return walkChildren(node, shell, reader, input);
    case "Function":
      reader.functions.set(node.name.value, node.body);
      return "";
    case "For":
      for (const value of node.wordlist?.flatMap((word) => expandWord(word, scopeOf(shell, reader))) ?? shell.args) {
        assign(shell, node.name.value, isUnknown(value) ? unknown(`$${node.name.value}`) : value);
        walk(node.body, shell, reader);
      }
      return undefined;
    default:
      // The second round of a loop starts from what the first one left.
      if (node.type === "While") walkChildren(node, shell, reader);
      walkChildren(node, shell, reader, input);
      return undefined;
  }
}

function read(text: string, shell: Shell, reader: Reader): Output {
  try {
    spend(shell.budget, costOfParsing(text));
    return walk(parse(text), shell, reader);
  } catch {
    const tooLarge = isSpent(shell.budget);
    for (const command of guess(text, shell)) reader.commands.push({ ...command, tooLarge });
    return undefined;
  }
}

export function commandsIn(
  { line, args, cwd, env, cwdUnknown }: Script & { cwdUnknown?: boolean },
  budget: Budget = newBudget(line.length),
): ShellCommand[] {
  const reader: Reader = { commands: [], functions: new Map() };
  read(line, { budget, cwd, cwdUnknown, variables: { ...env, PWD: cwd }, own: [], args }, reader);
  return reader.commands;
}

/**
 * Whether the line is nothing but the words of one command. It has no operator, redirection, comment, substitution or
 * continued line.
 */
export function isOneCommand(line: string): boolean {
  const { commands, errors = [] } = parse(line);
  const command = commands[0]?.command;
  if (errors.length > 0 || command?.type !== "Command" || /\$\(|`|\\\n/.test(line)) return false;
  return command.redirects.length === 0 && line.slice(command.pos, command.end) === line.trim();
}
