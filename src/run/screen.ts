/** What the program has done to the terminal, as far as it takes to cover its screen and to bring it back. */
import { CONTROL, CSI, ESC, pattern, STRING, toBytes, unfinished } from "../ask/panel/sequences";

const RECORD_BYTES = 2 * 1024 * 1024;
const BACKDROP_BYTES = 256 * 1024;
const LONGEST_SEQUENCE = 64 * 1024;

const [ORIGIN, WRAP, CURSOR, PASTE] = ["?6", "?7", "?25", "?2004"];
const INSERT = "4";
const ALTERNATE: readonly string[] = ["?1049", "?1047", "?47"];
const MOUSE_AND_FOCUS: readonly string[] = ["?1000", "?1002", "?1003", "?1004", "?1006"];
/** The modes that a question changes. */
const BORROWED: readonly string[] = [ORIGIN, WRAP, INSERT, CURSOR, PASTE];
const ON_AT_FIRST: readonly string[] = [WRAP, CURSOR];

const CHANGE = pattern(String.raw`\e(?:\[([?<>]?)([\d;]*)([hlru])|[c78])`, "g");
const ANY_SEQUENCE = pattern(String.raw`${STRING}|${CONTROL}|\e[ -/]*[0-~]|[\x00\x05\x07]`, "g");
/** What may be sent twice: no query, bell, title or clipboard, and nothing that clears the scrollback. */
const DRAWING = pattern(
  String.raw`^\e(?:\[(?!3J)[\d;:]*[@A-MPSTXZ\x60abdefmrsu]|\[(?:\?[67]|4)[hl]|[78DEM]|[()].|\]8;.*)$`,
  "s",
);
/** Matches a query to the terminal about its cursor, size, colours, modes or model. */
const QUERY = pattern(String.raw`\e\[(?:[?>=]?[\d;]*(?:[cnt]|\$p)|\?u|>\d*q)|\e\][\d;]*;\?|\eP[+$]q`);
const FRESH_START = pattern(String.raw`[\e\n]`);
const LOOKS_AND_SAVES = pattern(String.raw`\e(?:\[[\d;:]*[msu]|[78])`, "g");

const CANCEL = "\x18";
const [BEGIN_FRAME, END_FRAME] = [`${CSI}?2026h`, `${CSI}?2026l`];
const PLAIN = `${CSI}m${ESC}(B\x0f${CSI}r${CSI}?6l${CSI}?7h${CSI}4l`;
const BLANK = `${PLAIN}${CSI}H${CSI}2J`;

export interface Screen {
  /** The modes that are on, named as in their sequences. */
  modes: Set<string>;
  margins: string;
  /** Kitty's keyboard protocol is on. */
  enhancedKeys: boolean;
  cursorSaved: boolean;
  /** The start of a sequence whose end has not come yet. */
  open: string;
  /** The latest output on this one of the two screens. */
  record: Buffer;
  recorded: number;
  /** Replaying the record gives the screen exactly. */
  complete: boolean;
}

export function newScreen(): Screen {
  const drawn = { record: Buffer.allocUnsafe(RECORD_BYTES), recorded: 0, complete: true };
  return { modes: new Set(ON_AT_FIRST), margins: "", enhancedKeys: false, cursorSaved: false, open: "", ...drawn };
}

function onAlternate({ modes }: Screen): boolean {
  return ALTERNATE.some((mode) => modes.has(mode));
}

function record(screen: Screen, bytes: Buffer): void {
  const kept = bytes.subarray(-RECORD_BYTES / 2);
  if (screen.recorded + kept.length > RECORD_BYTES) {
    screen.record.copyWithin(0, screen.recorded - RECORD_BYTES / 2, screen.recorded);
    screen.recorded = RECORD_BYTES / 2;
    screen.complete = false;
  }
  if (kept.length < bytes.length) screen.complete = false;
  screen.recorded += kept.copy(screen.record, screen.recorded);
}

function apply(screen: Screen, [sequence, prefix, parameters = "", final]: RegExpExecArray): void {
  if (final === "h" || final === "l") {
    for (const number of parameters.split(";")) screen.modes[final === "h" ? "add" : "delete"](`${prefix}${number}`);
  } else if (final === "r" && !prefix) screen.margins = sequence;
  else if (final === "u" && (prefix === ">" || prefix === "<")) screen.enhancedKeys = prefix === ">";
  else if (sequence === `${ESC}c`) Object.assign(screen, { modes: new Set(ON_AT_FIRST), margins: "" });
  else if (!final) screen.cursorSaved = sequence === `${ESC}7`;
}

/** Takes note of output that has gone to the terminal. */
export function follow(screen: Screen, bytes: Buffer): void {
  const carried = screen.open;
  let from = 0;
  if (carried || bytes.includes(0x1b)) {
    const text = carried + bytes.toString("latin1");
    for (let change = CHANGE.exec(text); change; change = CHANGE.exec(text)) {
      const before = onAlternate(screen);
      apply(screen, change);
      if (onAlternate(screen) === before) continue;
      from = CHANGE.lastIndex - carried.length;
      screen.recorded = screen.record.write(setModes(screen, [WRAP, INSERT]));
      screen.complete = true;
    }
    const open = unfinished(text);
    screen.open = open.length > LONGEST_SEQUENCE ? open.slice(0, 2) : open;
  } else screen.open = unfinished(bytes.toString("latin1", Math.max(bytes.length - 3, 0)));
  record(screen, bytes.subarray(from));
}

/** A terminal drops its margins when its size changes, and the record was drawn for the old size. */
export function noteResize(screen: Screen): void {
  screen.margins = "";
  screen.complete = false;
}

/** The program is not in the middle of a sequence or a frame, and has no saved cursor to return to. */
export function isAtRest({ open, cursorSaved, modes }: Screen): boolean {
  return !open && !cursorSaved && !modes.has("?2026");
}

export function wantsPasteMarks({ modes }: Screen): boolean {
  return modes.has(PASTE);
}

export function needsRedraw(screen: Screen): boolean {
  return onAlternate(screen) && !screen.complete;
}

/** About how much it takes to cover the screen and to bring it back. */
export function redrawBytes(screen: Screen): number {
  return Math.min(screen.recorded, onAlternate(screen) ? RECORD_BYTES : BACKDROP_BYTES);
}

/** A program that asks its terminal something may give up if the reply is long in coming. */
export function asksTerminal(bytes: Buffer): boolean {
  return bytes.includes(0x1b) && QUERY.test(bytes.toString("latin1"));
}

function replay({ record, recorded, open, complete }: Screen, limit: number): string {
  const text = record.toString("latin1", Math.max(recorded - limit, 0), Math.max(recorded - open.length, 0));
  // A record that has lost its beginning may start within a sequence.
  const start = complete && recorded <= limit ? 0 : Math.max(text.search(FRESH_START), 0);
  return text.slice(start).replace(ANY_SEQUENCE, (sequence) => (DRAWING.test(sequence) ? sequence : ""));
}

function setModes({ modes }: Screen, names: readonly string[]): string {
  return names.map((mode) => `${CSI}${mode}${modes.has(mode) ? "h" : "l"}`).join("");
}

/** Makes the terminal safe to draw on. The main screen is put aside, and a dimmed copy of it takes its place. */
export function cover(screen: Screen): Buffer {
  const dimmedCopy = (): string => replay(screen, BACKDROP_BYTES).replace(LOOKS_AND_SAVES, "");
  const aside = onAlternate(screen) ? "" : `${CSI}?1049h${BLANK}${CSI}2m${dimmedCopy()}`;
  return toBytes(`${screen.open && CANCEL}${BEGIN_FRAME}${aside}${PLAIN}${CSI}?25h${CSI}?2004h${END_FRAME}`);
}

/** Undoes `cover` and whatever was drawn since. */
export function uncover(screen: Screen): Buffer {
  const back = onAlternate(screen)
    ? `${BLANK}${replay(screen, RECORD_BYTES)}${setModes(screen, [WRAP, INSERT, CURSOR, PASTE])}`
    : `${PLAIN}${screen.margins}${setModes(screen, BORROWED)}${CSI}?1049l`;
  return toBytes(`${BEGIN_FRAME}${back}${END_FRAME}${screen.open}`);
}

/** Switches off the terminal modes that a killed program has left on. */
export function resetModes({ modes, enhancedKeys, open }: Screen): string {
  const left = [...MOUSE_AND_FOCUS, PASTE, ...ALTERNATE].filter((mode) => modes.has(mode));
  const keys = enhancedKeys ? `${CSI}<u` : "";
  return `${open && CANCEL}${keys}${left.map((mode) => `${CSI}${mode}l`).join("")}${modes.has(CURSOR) ? "" : `${CSI}?25h`}`;
}
