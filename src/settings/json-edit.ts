/**
 * Adding a member to JSON text and taking it out again, so that every other byte stays. jsonc-parser's own `modify`
 * reformats neighbours and drops their comments. The text has one character to a byte, as in os/dotfiles.ts.
 */

import { createScanner, type Node, type ParseError, type ParseOptions, parseTree } from "jsonc-parser";
import { asBytes } from "../os/dotfiles";
import { Fault } from "../os/errors";
import { jsonProblem } from "../policy/parse";

const BOM = "\xEF\xBB\xBF";

/** Undefined if the text has no value, only blanks or comments. */
export function readTree(file: string, text: string, options: ParseOptions = {}): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text.startsWith(BOM) ? `   ${text.slice(BOM.length)}` : text, errors, {
    ...options,
    allowEmptyContent: true,
  });
  const [first] = errors;
  if (!first) return root;
  const line = text.slice(0, first.offset).split("\n").length;
  throw new Fault(`${file} line ${line} is not valid JSON (${jsonProblem(first)})`, "Repair it, then try again.");
}

/** Of two members with one name the last counts, as it does for the agent. */
export function member(object: Node | undefined, name: string): Node | undefined {
  if (object?.type !== "object") return undefined;
  return object.children?.findLast((property) => property.children?.[0]?.value === name)?.children?.[1];
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function beforeBlanks(text: string, offset: number): number {
  return offset > 0 && " \t\r\n".includes(text.charAt(offset - 1)) ? beforeBlanks(text, offset - 1) : offset;
}

/** A line break, and the indentation of the line where `node` starts. */
function newLine(text: string, node: Node): string {
  const line = text.slice(text.lastIndexOf("\n", node.offset) + 1, node.offset);
  return (text.includes("\r\n") ? "\r\n" : "\n") + /^[ \t]*/.exec(line)?.[0];
}

function splice(text: string, from: number, to: number, content = ""): string {
  return text.slice(0, from) + content + text.slice(to);
}

/** Where the comma behind a node is, if there is one. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** As the last element of an array, or with a `name` as the last member of an object. */
export function append(text: string, container: Node, value: unknown, name?: string): string {
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = newLine(text, container);
  const json = `\n${name === undefined ? "" : `"${name}": `}${JSON.stringify(value, null, step)}`;
  const last = container.children?.at(-1);
  const at = beforeBlanks(text, endOf(container) - 1);
  // A list that ends in a comma goes on ending in one.
  const endsInComma = last !== undefined && commaAfter(text, last) !== undefined;
  const end = endsInComma ? "," : last ? "" : outer;
  const added = splice(text, at, at, asBytes(json).replaceAll("\n", outer + step) + end);
  return last && !endsInComma ? splice(added, endOf(last), endOf(last), ",") : added;
}

/** Undoes `append`. */
export function cutOut(text: string, value: Node): string {
  const node = value.parent?.type === "property" ? value.parent : value;
  const container = node.parent as Node;
  const siblings = container.children ?? [];
  const from = beforeBlanks(text, node.offset);
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  // A comment before the node needs the line break that ends it.
  const followsComment = text.slice(text.lastIndexOf("\n", from - 1) + 1, from).includes("//");
  const start = followsComment && !/^,?[ \t]*\r?\n/.test(text.slice(endOf(node))) ? node.offset : from;
  if (comma === undefined) {
    const outer = newLine(text, container);
    const keepsLineBreak = !followsComment || /^[ \t]*\r?\n/.test(text.slice(endOf(node) + outer.length));
    const isAlone = keepsLineBreak && text.startsWith(outer, endOf(node));
    return splice(text, start, endOf(node) + (isAlone ? outer.length : 0));
  }
  const blanked = splice(text, comma, comma + 1, "\0");
  return splice(blanked, start, endOf(node)).replace("\0", "");
}
