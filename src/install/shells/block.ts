/** tollgate's marked block in a start-up file. Pure. A text is undefined where there is no file. */
import { Fault } from "../../os/errors";

const BEGIN = "# >>> tollgate >>>";
const END = "# <<< tollgate <<<";
const MARKER = new RegExp(`^(?:\xEF\xBB\xBF)?[ \\t]*(${BEGIN}|${END}).*(?:\\r?\\n)?`, "gm");

/** The first line says what else was added for the block's sake, so that removing it needs no other record. */
const NEW_FILE = " (new file)";
const NEW_LINE = " (after an unfinished line)";

interface Parts {
  before: string;
  block: string;
  after: string;
  note: string;
}

function split(file: string, text: string): Parts | undefined {
  const [begin, end, ...more] = text.matchAll(MARKER);
  if (!begin) return undefined;
  if (begin[1] !== BEGIN || end?.[1] !== END || more.length > 0) {
    const line = text.slice(0, (more[0] ?? begin).index).split("\n").length;
    throw new Fault(
      `${file} line ${line}: tollgate's block is incomplete or repeated`,
      "Delete the lines that tollgate added there, then try again.",
    );
  }
  const [from, to] = [begin.index + begin[0].indexOf(BEGIN), end.index + end[0].length];
  const note = [NEW_FILE, NEW_LINE].find((each) => begin[0].includes(each)) ?? "";
  return { before: text.slice(0, from), block: text.slice(from, to), after: text.slice(to), note };
}

/** The command ends in a comment, which makes a carriage return harmless. */
export function blockLines(command: string, note = ""): string[] {
  return [BEGIN + note, `${command} # keeps the shims first on PATH`, END];
}

/** A block that is there already keeps its place. */
export function withBlock(file: string, text: string | undefined, command: string): string {
  const old = text ?? "";
  const parts = split(file, old);
  const eol = (parts?.block ?? old).includes("\r\n") ? "\r\n" : "\n";
  const unfinished = /[^\n]$/.test(old);
  const { before, after, note } = parts ?? {
    before: unfinished ? old + eol : old,
    after: "",
    note: text === undefined ? NEW_FILE : unfinished ? NEW_LINE : "",
  };
  return before + blockLines(command, note).join(eol) + eol + after;
}

/** Leaves alone a block without `command`: it belongs to another home. */
export function withoutBlock(file: string, text: string, command: string): string | undefined {
  const parts = split(file, text);
  if (!parts?.block.includes(command)) return text;
  const { before, block, after, note } = parts;
  if (note === NEW_FILE && before + after === "") return undefined;
  if (note === NEW_LINE && after === "") return before.replace(block.endsWith("\r\n") ? /\r?\n$/ : /\n$/, "");
  return before + after;
}
