/** Tells an answer from what a person was typing for the agent when the question came. Pure: time is an argument. */
import { parseAnswer, type TypedAnswer } from "../answers";
import { decode, type Input, PASTE_START } from "./keys";
import { toBytes } from "./sequences";

/** Nobody can read a question and answer it in less time than this. */
const REACTION_MS = 350;
/** This is longer than the pauses between the keys of a sentence that is being typed. */
export const PAUSE_MS = 750;
/** The parts of one sequence come closer together than this; an Escape key and the next key do not. */
const SEQUENCE_MS = 100;
/** A reason can be a few sentences. What is typed beyond this is dropped. */
const LONGEST_LINE = 1000;
/** The start of an answer that can only refuse, whatever follows. */
const REFUSAL = /^\s*no?[\s,:]/i;
const [CTRL_C, CTRL_D, CTRL_U, CTRL_W] = ["\x03", "\x04", "\x15", "\x17"];

/** Ctrl-], which no agent needs and nobody types by accident. */
export const TOGGLE_KEY = "\x1d";

export interface Typing {
  /** Keys count as an answer from this time on. */
  listensAt: number;
  /** The answer so far. */
  line: string;
  /** The last line, if it was no answer and nothing has been typed since. */
  wrongLine?: string;
  /** What came too early to be an answer, and pastes. */
  early: Input[];
  /** The start of an escape sequence whose end has not come yet, and when it came. */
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
export function noteAgentInput(typing: Typing, bytes: string, now: number): void {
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
  typing.wrongLine = undefined;
}

/** The question went while the person may be answering it. The rest of that answer must not reach the agent. */
export function withdrawQuestion(typing: Typing, now: number): void {
  // These inputs have no bytes. They only put the keys to come on a line that begins as the answer did.
  if (typing.line) typing.early.push(...["\r", typing.line].map((text): Input => ({ kind: "key", bytes: "", text })));
  typing.listensAt = now + PAUSE_MS;
  typing.line = "";
}

/** Whether the person is still typing an answer to a question that has gone. */
export function isFinishingAnswer({ early }: Typing): boolean {
  return early[early.findLastIndex(({ text }) => text === "\r") + 1]?.bytes === "";
}

function edited(line: string, key: string): string {
  if (key === "\x7f" || key === "\b") return [...line].slice(0, -1).join("");
  if (key === CTRL_U) return "";
  if (key === CTRL_W) return line.replace(/\S*\s*$/, "");
  return /\p{Cc}/u.test(key) ? line : (line + key).slice(0, LONGEST_LINE);
}

/** A pasted text becomes part of one line, so a line break in it never counts as Enter. */
function pastedText({ text }: Input): string {
  return toBytes(text)
    .toString()
    .replace(/\p{Cc}+/gu, " ");
}

/** Takes input while a question shows. `reports` are the terminal's replies to the agent's queries, which should not wait. */
export function readInput(
  typing: Typing,
  bytes: string,
  now: number,
  parse = parseAnswer,
): { answer?: TypedAnswer; toggled: boolean; reports: string } {
  let answer: TypedAnswer | undefined;
  let toggled = false;
  let reports = "";
  for (const input of inputsOf(typing, bytes, now)) {
    if (input.kind === "report") reports += input.bytes;
    else if (input.kind === "noise" || answer || toggled) continue;
    else if (input.kind === "key" && input.text === TOGGLE_KEY) toggled = true;
    else if (input.kind === "paste" && REFUSAL.test(typing.line)) typing.line = edited(typing.line, pastedText(input));
    else if (input.kind === "paste" || now < typing.listensAt) {
      typing.early.push(input);
      typing.listensAt = now + PAUSE_MS;
    } else if (input.text === CTRL_C || input.text === CTRL_D) answer = { choice: "deny" };
    else if (input.text !== "\r") typing.line = edited(typing.line, input.text);
    else {
      answer = parse(typing.line);
      typing.wrongLine = answer ? undefined : typing.line;
      typing.line = "";
    }
  }
  if (typing.line) typing.wrongLine = undefined;
  return { answer, toggled, reports };
}

/** A sentence that starts with "no" was more likely meant for the agent than as an answer with a reason. */
function isBareAnswer(line: string): boolean {
  const answer = parseAnswer(line);
  return answer !== undefined && answer.reason === undefined;
}

/** Hands out what was typed for the agent, less every line that may have been a hasty answer. */
export function takeTypeAhead(typing: Typing, pasteMarks: boolean): string {
  const lines: Input[][] = [[]];
  for (const input of typing.early.splice(0)) {
    const answers = input.kind === "paste" ? isBareAnswer(input.text) : [CTRL_C, CTRL_D].includes(input.text);
    if (!answers) lines.at(-1)?.push(input);
    if (input.text === "\r") lines.push([]);
  }
  const textOf = (line: readonly Input[]): string =>
    line.reduce((text, input) => (input.kind === "paste" ? text + input.text : edited(text, input.text)), "");
  return lines
    .filter((line) => !isBareAnswer(textOf(line)) && !(line[0]?.bytes === "" && parseAnswer(textOf(line))))
    .flatMap((line) => line.map((input) => (input.kind === "paste" && !pasteMarks ? input.text : input.bytes)))
    .join("");
}
