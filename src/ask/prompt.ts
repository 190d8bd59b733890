import type { Terminal } from "../os/terminal";
import { printable } from "../os/text";
import type { Size } from "../os/types";
import { parserFor, type TypedAnswer } from "./answers";
import { heightOf, linesAbove, notAnAnswer, painted } from "./layout";
import { questionLine } from "./question";
import type { Question } from "./requests";

const POLL_MS = 50;
const UNKNOWN_SIZE: Size = { rows: Number.POSITIVE_INFINITY, columns: 80 };

export interface Prompt<T> {
  /** Printed once, above the question. A function gives lines that are safe to print. */
  context: readonly string[] | ((size: Size) => string[]);
  question: string;
  /** Printed when a line is no answer, before the question comes again. */
  hint?(line: string): string;
  /** Gets "" at the end of input, too. Undefined asks again. */
  parse(line: string): T | undefined;
}

/** Shows only as much of the context as fits the window, so that the harm at its top does not scroll away. */
export function promptFor(
  request: Question,
  heading: () => string | undefined,
  hints: readonly string[] = [],
): Prompt<TypedAnswer> {
  const question = questionLine(request);
  const context = ({ rows, columns }: Size): string[] => {
    const room =
      rows -
      heightOf(
        [...hints, `${question} always`].map((text) => ({ text })),
        columns,
      );
    const lines = [...linesAbove(request, { rows: room, columns }).map(painted), ...hints];
    const top = heading();
    return top ? [top, ...lines] : lines;
  };
  return { context, question, hint: (line) => notAnAnswer(request, line), parse: parserFor(request) };
}

/**
 * Asks on a terminal until a whole line is an answer. It reads only while the terminal is this process's to read, so it
 * is never stopped for it and takes no other program's keys. Undefined if the terminal goes or `signal` aborts.
 */
export async function promptLine<T>(
  terminal: Terminal,
  prompt: Prompt<T>,
  signal?: AbortSignal,
): Promise<T | undefined> {
  let shown = false;
  let typed = "";
  const ask = (context: Prompt<T>["context"]): void => {
    const lines = typeof context === "function" ? context(terminal.size?.() ?? UNKNOWN_SIZE) : context.map(printable);
    terminal.discardInput();
    terminal.write(`${[...lines, prompt.question].join("\n")} `);
    shown = true;
    typed = "";
  };
  // Half an answer must not reach whoever reads the terminal next.
  const withdraw = (): void => {
    if (!shown || terminal.state() !== "ours") return;
    terminal.discardInput();
    terminal.write("\n");
  };
  // After Ctrl-Z and `fg` the question has long scrolled away.
  const askAgain = (): void => {
    shown = false;
  };
  process.on("SIGCONT", askAgain);
  signal?.addEventListener("abort", withdraw);
  try {
    for (; !signal?.aborted; await Bun.sleep(POLL_MS)) {
      const state = terminal.state();
      if (state === "gone") return undefined;
      if (state === "busy") shown = false;
      else if (!shown) ask(prompt.context);
      const input = shown ? terminal.read() : undefined;
      if (input === undefined) continue;
      typed += input;
      if (input !== "" && !input.endsWith("\n")) continue;
      if (terminal.state() === "gone") return undefined;
      if (input === "") terminal.write("\n");
      const answer = prompt.parse(input === "" ? "" : typed);
      if (answer !== undefined) return answer;
      ask(prompt.hint ? [prompt.hint(typed)] : []);
    }
    return undefined;
  } finally {
    process.off("SIGCONT", askAgain);
    signal?.removeEventListener("abort", withdraw);
  }
}
