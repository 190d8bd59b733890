/** Tells an answer from what a person was typing for the agent when the question came. Pure: time is an argument. */
import { parseAnswer, type TypedAnswer } from "../answers";
import { decode, type Input, PASTE_START } from "./keys";

/** Nobody reads a question and answers it sooner. */
const REACTION_MS = 350;
/** Longer than the gaps within a sentence. */
export const PAUSE_MS = 750;
/** The parts of one sequence come closer together than this; an Escape key and the next key do not. */
const SEQUENCE_MS = 100;
const LONGEST_LINE = 16;
const [CTRL_C, CTRL_D, CTRL_U, CTRL_W] = ["\x03", "\x04", "\x15", "\x17"];

/** Ctrl-], which no agent needs and nobody types by accident. */
export const ASIDE_KEY = "\x1d";

export interface Typing {
  /** Keys count as an answer from this time on. */
  listensAt: number;
  /** The answer so far. */
  line: string;
  /** What came too early to be an answer, and pastes. */
  early: Input[];
  rest: string;
  restAt: number;
}

export function newTyping(): Typing {
  return { listensAt: 0, line: "", early: [], rest: "", restAt: 0 };
}

function inputsOf(typing: Typing, bytes: string, now: number): Input[] {
  const patience = typing.rest.startsWith(PASTE_START) ? PAUSE_MS : SEQUENCE_MS;
  const { inputs, rest } = decode((now - typing.restAt < patience ? typing.rest : "") + bytes);
  typing.rest = rest;
  typing.restAt = now;
  return inputs;
}

export function isPasting({ rest, restAt }: Typing, now: number): boolean {
  return rest.startsWith(PASTE_START) && now - restAt < PAUSE_MS;
}

/** Takes note of input that went to the agent. Whoever has just pressed Enter is no longer typing. */
export function overhear(typing: Typing, bytes: string, now: number): void {
  const last = inputsOf(typing, bytes, now).findLast(({ kind }) => kind === "key" || kind === "paste");
  if (last) typing.listensAt = last.text === "\r" ? now : now + PAUSE_MS;
  if (typing.rest.startsWith(PASTE_START) && typing.rest.length > 2 * PASTE_START.length)
    typing.rest = PASTE_START + typing.rest.slice(-PASTE_START.length);
}

/** What the panel shows behind the question: undefined while keys do not count. */
export function typedSoFar({ listensAt, line }: Typing, now: number): string | undefined {
  return now < listensAt ? undefined : line;
}

export function beginQuestion(typing: Typing, now: number): void {
  typing.listensAt = Math.max(typing.listensAt, now + REACTION_MS);
  typing.line = "";
}

/** The question went while the person may be answering it: the rest of that answer is still no input for the agent. */
export function withdrawQuestion(typing: Typing, now: number): void {
  // Without bytes these only put the keys to come on a line that begins as the answer did.
  if (typing.line) typing.early.push(...["\r", typing.line].map((text): Input => ({ kind: "key", bytes: "", text })));
  typing.listensAt = now + PAUSE_MS;
  typing.line = "";
}

function edited(line: string, key: string): string {
  if (key === "\x7f" || key === "\b") return [...line].slice(0, -1).join("");
  if (key === CTRL_U || key === CTRL_W) return "";
  return /\p{C}/u.test(key) ? line : (line + key).slice(0, LONGEST_LINE);
}

/** Takes input while a question shows. `reports` are the terminal's words to the agent, which should not wait. */
export function hear(
  typing: Typing,
  bytes: string,
  now: number,
  parse = parseAnswer,
): { answer?: TypedAnswer; aside: boolean; reports: string } {
  let answer: TypedAnswer | undefined;
  let aside = false;
  let reports = "";
  for (const input of inputsOf(typing, bytes, now)) {
    if (input.kind === "report") reports += input.bytes;
    else if (input.kind === "noise" || answer || aside) continue;
    else if (input.kind === "key" && input.text === ASIDE_KEY) aside = true;
    else if (input.kind === "paste" || now < typing.listensAt) {
      typing.early.push(input);
      typing.listensAt = now + PAUSE_MS;
    } else if (input.text === CTRL_C || input.text === CTRL_D) answer = { choice: "deny" };
    else if (input.text !== "\r") typing.line = edited(typing.line, input.text);
    else {
      answer = parse(typing.line);
      typing.line = "";
    }
  }
  return { answer, aside, reports };
}

/** A sentence that starts with "no" was more likely meant for the agent than as an answer with a reason. */
function isBareAnswer(line: string): boolean {
  const answer = parseAnswer(line);
  return answer !== undefined && answer.reason === undefined;
}

/** Hands out what was typed for the agent, less every line that may have been a hasty answer. */
export function takeEarly(typing: Typing, pasteMarks: boolean): string {
  const lines: Input[][] = [[]];
  for (const input of typing.early.splice(0)) {
    const answers = input.kind === "paste" ? isBareAnswer(input.text) : [CTRL_C, CTRL_D].includes(input.text);
    if (!answers) lines.at(-1)?.push(input);
    if (input.text === "\r") lines.push([]);
  }
  const textOf = (line: readonly Input[]): string =>
    line.reduce((text, input) => (input.kind === "paste" ? text + input.text : edited(text, input.text)), "");
  return lines
    .filter((line) => !isBareAnswer(textOf(line)))
    .flatMap((line) => line.map((input) => (input.kind === "paste" && !pasteMarks ? input.text : input.bytes)))
    .join("");
}
