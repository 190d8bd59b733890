/** A shell's expansion of one word, as far as it can be known without running anything. */
import type { HereDocBody, ParameterExpansionPart, ParsedScript, SyntaxNode, Word, WordPart } from "unbash";
import type { Env } from "../vocabulary";
import { type Budget, spend } from "./budget";
import { isUnknown, unknown } from "./command";

export interface Scope {
  budget: Budget;
  variables: Env;
  /** `$1` and up. */
  args: readonly string[];
  /** Reads the commands of a substitution, and gives their output if it is known. */
  substitute(node: ParsedScript | SyntaxNode): string | undefined;
}

/** This character separates the elements of `"$@"` or of an array. */
export const ELEMENT = "\0";
/** This character marks where the shell would split an unquoted value into words. */
const BLANK = "\x01";

function lookUp(name: string, { variables, args }: Scope): string | undefined {
  if (name === "@") return args.join(ELEMENT);
  if (name === "*") return args.join(" ");
  return Number(name) > 0 ? (args[Number(name) - 1] ?? "") : variables[name];
}

function parameter(part: ParameterExpansionPart, scope: Scope): string | undefined {
  const { prefix, index, operation } = part;
  const value = prefix || (index && index.text !== "@") ? unknown(part.text) : lookUp(part.parameter, scope);
  if (operation?.type !== "Default") {
    scope.substitute(part);
    return operation ? undefined : value;
  }
  const operand = expandText(operation.operand, scope);
  if (operation.operator.endsWith("+")) return value ? operand : "";
  return value || (operation.operator.endsWith("?") ? undefined : operand);
}

/** An unset variable is unknown and not empty: the shell may have variables that tollgate does not see. */
function expansion(part: WordPart, scope: Scope): string | undefined {
  if (part.type === "SimpleExpansion") return lookUp(part.text.slice(1), scope);
  if (part.type === "ParameterExpansion") return parameter(part, scope);
  const output = scope.substitute(part);
  return part.type === "CommandExpansion" ? output?.trimEnd() : undefined;
}

function expandParts(parts: readonly WordPart[], scope: Scope, quoted: boolean): string {
  const pieces = parts.map((part) => {
    if (part.type === "Literal" || part.type === "SingleQuoted" || part.type === "AnsiCQuoted") return part.value;
    if (part.type === "DoubleQuoted" || part.type === "LocaleString") return expandParts(part.parts, scope, true);
    const value = expansion(part, scope) ?? unknown(part.text);
    spend(scope.budget, 4 * value.length);
    return quoted || isUnknown(value) ? value : value.replace(/\s+/g, BLANK);
  });
  return pieces.join("");
}

function expand(word: Word, scope: Scope, quoted: boolean): string {
  const text = word.parts ? expandParts(word.parts, scope, quoted) : word.value;
  const atHome = word.text === "~" || word.text.startsWith("~/");
  return atHome ? (scope.variables.HOME ?? unknown("~")) + text.slice(1) : text;
}

/** The value of an assignment or of a here-string: one piece of text. */
export function expandText(word: Word, scope: Scope): string {
  return expand(word, scope, true).replaceAll(ELEMENT, " ");
}

export function expandHereDocument({ parts, text }: HereDocBody, scope: Scope): string {
  return parts ? expandParts(parts, scope, true) : text;
}

/** The arguments that a word becomes: none, one or several. */
export function expandWord(word: Word, scope: Scope): string[] {
  const text = expand(word, scope, false);
  if (text === "") return /^["'][^@]*$/.test(word.text) ? [""] : [];
  return text.split(ELEMENT).flatMap((each) => (each.includes(BLANK) ? each.split(BLANK).filter(Boolean) : each));
}
