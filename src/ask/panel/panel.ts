/** The question as a panel across the foot of the window. Pure. */
import { printable } from "../../os/text";
import type { Size } from "../../os/types";
import { contextLines, heightOf, type Line, linesAbove, type Shown, wantsColour, wrap, wrapWords } from "../layout";
import { commandText, questionLine, stillWaitText } from "../question";
import type { Request } from "../requests";
import { CSI, ESC } from "./sequences";

const COLOURS = {
  title: "1;38;5;16;48;5;220",
  body: "38;5;253;48;5;236",
  harm: "1;38;5;231;48;5;124",
  question: "1;38;5;231;48;5;236",
};
const NO_COLOURS: typeof COLOURS = { title: "7", body: "", harm: "1", question: "1" };
/** Kept free after the question, so that the panel does not move while a short answer is typed. */
const ANSWER_COLUMNS = 8;
/** A longer answer, such as a reason, makes the panel grow by up to so many rows. Then only its end is shown. */
const ANSWER_ROWS = 2;

export interface Panel {
  request: Pick<Request, "binary" | "args"> & Shown;
  /** How many more questions wait. */
  others: number;
  /** It is undefined while the panel does not accept keys yet. */
  typed?: string;
  /** What Ctrl-] does. */
  hint?: string;
  /** This text is shown under the title. */
  note?: string;
}

/** The end of what was typed, made safe to print. It takes at most a quarter of the window. */
function visibleAnswer(typed: string, { rows, columns }: Size): string {
  const most = Math.max(Math.floor(Math.min(ANSWER_ROWS, rows / 4) * columns), ANSWER_COLUMNS - 2);
  return Bun.sliceAnsi(printable(typed), -most);
}

/** The whole question, unless it and `behind` are larger than the window. Then its middle is left out. */
function fitted(question: string, behind: string, { rows, columns }: Size): string {
  const characters = [...question];
  let text = question;
  let half = Math.floor((rows * columns) / 2);
  for (; half > 0 && wrap(text + behind, columns).length > rows; half -= Math.ceil(half / 20)) {
    if (2 * half < characters.length)
      text = `${characters.slice(0, half).join("")}…${characters.slice(-half).join("")}`;
  }
  return text;
}

function title({ others, typed, hint }: Panel, columns: number): string {
  const keys = "type an answer, then Enter";
  const waiting = others > 0 ? `(${others} more)  ` : "";
  const left = ` tollgate  ${waiting}${typed === undefined ? "stop typing for a moment to answer" : keys}`;
  const right = hint ? `  Ctrl-] ${hint} ` : "";
  return left.length + right.length <= columns ? left + right.padStart(columns - left.length) : left.slice(0, columns);
}

/** The rows that it takes when nothing is cut. */
export function panelHeight(request: Panel["request"], columns: number): number {
  const body = linesAbove(request, { rows: Number.POSITIVE_INFINITY, columns });
  return heightOf([...body, { text: questionLine(request) + " ".repeat(ANSWER_COLUMNS) }], columns) + 2;
}

/** Leaves the cursor behind the answer. In a small window the question is kept first, then the harm, then the title. */
export function drawPanel(panel: Panel, size: Size): string {
  const { rows, columns } = size;
  const looks = wantsColour() ? COLOURS : NO_COLOURS;
  const typed = visibleAnswer(panel.typed ?? "", size);
  const behind = ` ${typed} `.padEnd(ANSWER_COLUMNS);
  const question = fitted(questionLine(panel.request), behind, size);
  const questionRows = wrap(question + behind, columns).length;
  const room = Math.max(rows - questionRows, 0);
  const harm = contextLines(panel.request).filter(({ isHarm }) => isHarm);
  const heading = [title(panel, columns), ...(panel.note ? wrap(` ${printable(panel.note)}`, columns) : [])].slice(
    0,
    Math.max(room - heightOf(harm, columns), 0),
  );
  const body = linesAbove(panel.request, { rows: room - heading.length, columns });
  const gap: Line[] = heading.length + heightOf(body, columns) < room ? [{ text: "" }] : [];
  const lines = [
    ...heading.map((text) => [looks.title, text]),
    ...[...gap, ...body].flatMap(({ text, isHarm }) =>
      wrap(text, columns).map((row) => [isHarm ? looks.harm : looks.body, row]),
    ),
    ...Array.from({ length: questionRows }, () => [looks.body, ""]),
  ];
  const top = room + questionRows - lines.length + 1;
  // The colour is set first, so that erasing the row paints it.
  const painted = lines.map(([look, text], index) => `${CSI}${top + index}H${CSI}0;${look}m${CSI}2K${text}`);
  return `${painted.join("")}${CSI}${room + 1}H${CSI}0;${looks.question}m${question} ${typed}${CSI}m`;
}

/** Rows at the foot of the window that ask for no answer. */
export function drawNotice(lines: readonly string[], { rows, columns }: Size): string {
  const look = (wantsColour() ? COLOURS : NO_COLOURS).title;
  const shown = lines.flatMap((line) => wrapWords(` ${printable(line)}`, columns)).slice(0, rows);
  const top = rows - shown.length + 1;
  return `${shown.map((text, index) => `${CSI}${top + index}H${CSI}0;${look}m${CSI}2K${text}`).join("")}${CSI}m`;
}

/** For requests whose commands have given up. */
export function drawReminder(count: number, size: Size): string {
  const text = `tollgate  ${stillWaitText(count)}   Ctrl-]: show   any key: later`;
  return drawNotice([text.slice(0, size.columns - 1)], size);
}

/** The bell, and a notification from terminals that know OSC 9. */
export function alert(request: Panel["request"]): string {
  return `\x07${ESC}]9;tollgate: allow ${commandText(request).slice(0, 200)}?\x07`;
}
