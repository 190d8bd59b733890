/** The question as a panel across the foot of the window. Pure. */
import type { Size } from "../../os/pty";
import { printable } from "../../os/text";
import { commandText, questionLine } from "../question";
import type { Request } from "../requests";
import { CSI, ESC } from "./sequences";

const TITLE = `${CSI}0;1;38;5;16;48;5;220m`;
const BODY = `${CSI}0;38;5;253;48;5;236m`;
const QUESTION = `${CSI}0;1;38;5;231;48;5;236m`;
/** Kept free after the question, so that the panel does not move while the answer is typed. */
const ANSWER_COLUMNS = 6;

export interface Panel {
  request: Pick<Request, "binary" | "args" | "context">;
  /** How many more questions wait. */
  others: number;
  /** Undefined while keys do not count. */
  typed?: string;
}

function wrap(text: string, columns: number): string[] {
  return Bun.wrapAnsi(text, columns, { hard: true, wordWrap: false, trim: false }).split("\n");
}

/** Whole, unless it is larger than the window: then its middle goes. */
function fitted(question: string, { rows, columns }: Size): string {
  const characters = [...question];
  let text = question;
  let half = Math.floor((rows * columns) / 2);
  for (; half > 0 && wrap(text + " ".repeat(ANSWER_COLUMNS), columns).length > rows; half -= Math.ceil(half / 20)) {
    if (2 * half < characters.length)
      text = `${characters.slice(0, half).join("")}…${characters.slice(-half).join("")}`;
  }
  return text;
}

function title({ others, typed }: Panel): string {
  const keys = "y: once   n: refuse   a: for this session   then Enter";
  const waiting = others > 0 ? `(${others} more)  ` : "";
  return ` tollgate  ${waiting}${typed === undefined ? "stop typing for a moment to answer" : keys}`;
}

/** Ends with the cursor behind the answer. The context gives way to the question, from its end. */
export function drawPanel(panel: Panel, size: Size): string {
  const { rows, columns } = size;
  const question = fitted(questionLine(panel.request), size);
  const questionRows = wrap(question + " ".repeat(ANSWER_COLUMNS), columns).length;
  const context = panel.request.context.flatMap((line) => wrap(printable(line), columns));
  const room = Math.max(rows - questionRows, 0);
  const body = context.length + 3 <= room ? ["", ...context, ""] : context;
  const whole = [TITLE + wrap(title(panel), columns)[0], ...body.map((line) => BODY + line)];
  const above = whole.length <= room ? whole : [...whole.slice(0, Math.max(room - 1, 0)), `${BODY}…`].slice(0, room);
  const top = room - above.length + 1;
  const lines = [...above, ...Array<string>(questionRows).fill(BODY)];
  // The colour is set first, so that erasing the row paints it.
  const painted = lines.map((line, index) => `${CSI}${top + index}H${line.replace("m", `m${CSI}2K`)}`);
  const typed = Bun.sliceAnsi(panel.typed ?? "", 2 - ANSWER_COLUMNS);
  return `${painted.join("")}${CSI}${room + 1}H${QUESTION}${question} ${typed}${CSI}m`;
}

/** The bell, and a notification from terminals that know OSC 9. */
export function alert(request: Panel["request"]): string {
  return `\x07${ESC}]9;tollgate: allow ${commandText(request).slice(0, 200)}?\x07`;
}
