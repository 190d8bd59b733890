/** Carries bytes between the person's terminal and the program's, and steps in between while there is a question. */

import { answerRequest } from "../ask/answering";
import { parserFor, type TypedAnswer } from "../ask/answers";
import { decode } from "../ask/panel/keys";
import { alert, drawPanel, drawReminder } from "../ask/panel/panel";
import { toBytes } from "../ask/panel/sequences";
import {
  ASIDE_KEY,
  beginQuestion,
  hear,
  isPasting,
  newTyping,
  overhear,
  PAUSE_MS,
  takeEarly,
  typedSoFar,
  withdrawQuestion,
} from "../ask/panel/typing";
import type { Request } from "../ask/requests";
import { errorText } from "../os/errors";
import type { Keyboard } from "../os/keyboard";
import type { Pty } from "../os/pty";
import { newCurtain, SETTLE_MS } from "./curtain";
import type { Inbox } from "./inbox";
import { newScreen, tidyUp, wantsPasteMarks } from "./screen";

const SOON_MS = 50;
/** A command that stops waiting changes nothing in the queue, so it must be looked for. */
const IDLE_MS = 400;
const LATE = "It has stopped waiting. After a yes it runs when the agent tries again.";

export interface Relay {
  output(bytes: Buffer): void;
  input(bytes: Buffer): void;
  resize(): void;
  /** Brings the screen up to date with the inbox. */
  refresh(): void;
  /** Takes a question away and shows none, until `resume`. */
  suspend(killed?: boolean): void;
  resume(): void;
}

export function newRelay(keyboard: Keyboard, pty: Pty, inbox: Inbox): Relay {
  const screen = newScreen();
  const curtain = newCurtain(keyboard, pty, screen);
  const typing = newTyping();
  let contents = inbox.contents();
  /** The question that the keys go to. */
  let shown: Request | undefined;
  /** Why the last answer could not be stored. */
  let trouble: string | undefined;
  /** While this is set, keys wait although no question shows: one has just gone, or the next is about to come. */
  let keysHeldUntil = 0;
  let suspended = false;
  let timer: Timer | undefined;

  function panelFor(request: Request, typed: string | undefined): string {
    const { awaited, questions } = contents;
    const others = new Set([...awaited, ...questions.map(({ id }) => id)]).size - 1;
    const note = trouble ?? (awaited.has(request.id) ? undefined : LATE);
    return drawPanel({ request, others, typed, note, hint: "hides and shows this" }, keyboard.size());
  }

  function draw(): void {
    const now = performance.now();
    const next = suspended ? undefined : contents.questions[0];
    if (shown) curtain.show(panelFor(shown, typedSoFar(typing, now)));
    else if (next) {
      if (isPasting(typing, now) || !curtain.show(panelFor(next, undefined))) return;
      shown = next;
      keysHeldUntil = 0;
      keyboard.write(alert(next));
      beginQuestion(typing, now);
    } else if (contents.reminds && !suspended) curtain.show(drawReminder(contents.late.length, keyboard.size()));
    else curtain.open();
  }

  function refresh(): void {
    const now = performance.now();
    contents = inbox.contents();
    const questions = suspended ? [] : contents.questions;
    if (shown && !questions.some(({ id }) => id === shown?.id)) {
      shown = undefined;
      curtain.open();
      withdrawQuestion(typing, now);
      keysHeldUntil = now + PAUSE_MS;
    }
    draw();
    if (questions.length === 0 && now >= keysHeldUntil) {
      keysHeldUntil = 0;
      pty.write(toBytes(takeEarly(typing, wantsPasteMarks(screen))));
    }
    clearTimeout(timer);
    const isChanging = keysHeldUntil > 0 || (questions.length > 0 && (!shown || now < typing.listensAt));
    const isOpen = !suspended && (shown || contents.waiting > 0 || contents.reminds);
    if (isChanging || isOpen) timer = setTimeout(refresh, isChanging ? SOON_MS : IDLE_MS);
  }

  function output(bytes: Buffer): void {
    curtain.output(bytes);
    if (curtain.isDue()) draw();
  }

  /** With no question on the screen, keys are the program's. Only while a request is out of sight is one of them not. */
  function passOn(bytes: Buffer, now: number): void {
    const text = bytes.toString("latin1");
    const hasRequests = contents.waiting + contents.late.length > 0 && !isPasting(typing, now);
    const keys = hasRequests ? decode(text).inputs.filter(({ kind }) => kind === "key" || kind === "paste") : [];
    const aside = keys.find((key) => key.kind === "key" && key.text === ASIDE_KEY);
    const rest = aside ? text.replace(aside.bytes, "") : text;
    pty.write(toBytes(rest));
    overhear(typing, rest, now);
    if (aside) inbox.bringBack();
    else if (keys.length > 0 && contents.reminds && contents.questions.length === 0) inbox.putAside();
    else return;
    refresh();
  }

  /** If it cannot be stored, the question comes again. */
  function answer({ id }: Request, given: TypedAnswer): void {
    try {
      answerRequest(id, { ...given, channel: "run" });
      trouble = undefined;
    } catch (error) {
      trouble = `Your answer was not stored: ${errorText(error)}`;
    }
    inbox.reload();
  }

  function listen(bytes: Buffer, now: number): void {
    if (!shown) beginQuestion(typing, now);
    const { answer: given, aside, reports } = hear(typing, bytes.toString("latin1"), now, shown && parserFor(shown));
    pty.write(toBytes(reports));
    const asked = shown;
    if (asked && (given || aside)) {
      shown = undefined;
      curtain.open();
      if (!given) inbox.putAside();
      else answer(asked, given);
      if (given && contents.questions.length > 1) keysHeldUntil = now + SETTLE_MS;
    } else if (aside) inbox.bringBack();
    refresh();
  }

  function input(bytes: Buffer): void {
    (shown || keysHeldUntil > 0 ? listen : passOn)(bytes, performance.now());
  }

  function resize(): void {
    curtain.resize();
    draw();
  }

  function suspend(killed = false): void {
    suspended = true;
    refresh();
    if (killed) keyboard.write(tidyUp(screen));
  }

  function resume(): void {
    suspended = false;
    pty.fit();
    refresh();
  }

  return { output, input, resize, refresh, suspend, resume };
}
