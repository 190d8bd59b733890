/** Carries bytes between the person's terminal and the program's, and steps in between while there is a question. */

import { answerRequest } from "../ask/answering";
import { parserFor, type TypedAnswer } from "../ask/answers";
import { notAnAnswer } from "../ask/layout";
import { decode } from "../ask/panel/keys";
import { alert, drawNotice, drawPanel, drawReminder } from "../ask/panel/panel";
import { toBytes } from "../ask/panel/sequences";
import {
  beginQuestion,
  isFinishingAnswer,
  isPasting,
  newTyping,
  noteAgentInput,
  PAUSE_MS,
  readInput,
  TOGGLE_KEY,
  takeTypeAhead,
  typedSoFar,
  withdrawQuestion,
} from "../ask/panel/typing";
import { findRequest, type Request } from "../ask/requests";
import { errorText } from "../os/errors";
import type { Keyboard } from "../os/keyboard";
import type { Pty } from "../os/pty";
import type { Inbox } from "./inbox";
import { newOverlay, SETTLE_MS } from "./overlay";
import { newScreen, resetModes, wantsPasteMarks } from "./screen";

const SOON_MS = 50;
/** A command that stops waiting changes nothing in the queue, so it must be looked for. */
const IDLE_MS = 400;
/** How long the rule that `always` added stays on the screen, unless a key is pressed. */
const NOTICE_MS = 5000;
const LATE = "This command has stopped waiting. After a yes, it runs when it is tried again.";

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
  const overlay = newOverlay(keyboard, pty, screen);
  const typing = newTyping();
  let contents = inbox.contents();
  /** The question that the keys go to. */
  let shown: Request | undefined;
  /** Why the last answer could not be stored. */
  let trouble: string | undefined;
  /** What became of the last answer, and until when that is shown. */
  let notice = { lines: [] as string[], until: 0 };
  /** While this is set, keys wait although no question shows: one has just gone, or the next is about to come. */
  let keysHeldUntil = 0;
  let suspended = false;
  let timer: Timer | undefined;

  function panelFor(request: Request, typed: string | undefined): string {
    const { awaited, questions } = contents;
    const others = new Set([...awaited, ...questions.map(({ id }) => id)]).size - 1;
    const note =
      trouble ??
      (typing.wrongLine ? notAnAnswer(request, typing.wrongLine) : awaited.has(request.id) ? undefined : LATE);
    return drawPanel({ request, others, typed, note, hint: "hides and shows this" }, keyboard.size());
  }

  function draw(): void {
    const now = performance.now();
    const next = suspended ? undefined : contents.questions[0];
    if (shown) overlay.show(panelFor(shown, typedSoFar(typing, now)));
    else if (next) {
      if (isPasting(typing, now) || !overlay.show(panelFor(next, undefined))) return;
      shown = next;
      keysHeldUntil = 0;
      keyboard.write(alert(next));
      beginQuestion(typing, now);
    } else if (now < notice.until && !suspended) overlay.show(drawNotice(notice.lines, keyboard.size()));
    else if (contents.reminds && !suspended) overlay.show(drawReminder(contents.late.length, keyboard.size()));
    else overlay.hide();
  }

  function refresh(): void {
    const now = performance.now();
    contents = inbox.contents();
    const questions = suspended ? [] : contents.questions;
    if (shown && !questions.some(({ id }) => id === shown?.id)) {
      shown = undefined;
      overlay.hide();
      withdrawQuestion(typing, now);
      keysHeldUntil = now + PAUSE_MS;
    }
    draw();
    if (questions.length === 0 && now >= keysHeldUntil) {
      keysHeldUntil = 0;
      pty.write(toBytes(takeTypeAhead(typing, wantsPasteMarks(screen))));
    }
    clearTimeout(timer);
    const isChanging = keysHeldUntil > 0 || (questions.length > 0 && (!shown || now < typing.listensAt));
    const isOpen = !suspended && (shown || contents.waiting > 0 || contents.reminds || now < notice.until);
    if (isChanging || isOpen) timer = setTimeout(refresh, isChanging ? SOON_MS : IDLE_MS);
  }

  function output(bytes: Buffer): void {
    overlay.output(bytes);
    if (overlay.isDue()) draw();
  }

  /** With no question on the screen, keys go to the program. The exception is Ctrl-], while a request is hidden. */
  function passOn(bytes: Buffer, now: number): void {
    const text = bytes.toString("latin1");
    const hasRequests = contents.waiting + contents.late.length > 0;
    const isWatched = (hasRequests || now < notice.until) && !isPasting(typing, now);
    const keys = isWatched ? decode(text).inputs.filter(({ kind }) => kind === "key" || kind === "paste") : [];
    const toggled = hasRequests && keys.find((key) => key.kind === "key" && key.text === TOGGLE_KEY);
    const rest = toggled ? text.replace(toggled.bytes, "") : text;
    pty.write(toBytes(rest));
    noteAgentInput(typing, rest, now);
    if (toggled) inbox.showAgain();
    else if (keys.length > 0 && now < notice.until) notice.until = 0;
    else if (keys.length > 0 && contents.reminds && contents.questions.length === 0) inbox.dismiss();
    else return;
    refresh();
  }

  /** If it cannot be stored, the question comes again. */
  function answer({ id }: Request, given: TypedAnswer): void {
    try {
      answerRequest(id, { ...given, channel: "run" });
      const lines = findRequest(id)?.answer?.notes ?? [];
      notice = { lines, until: lines.length > 0 ? performance.now() + NOTICE_MS : 0 };
      trouble = undefined;
    } catch (error) {
      trouble = `Your answer was not stored: ${errorText(error)}`;
    }
    inbox.reload();
  }

  function listen(bytes: Buffer, now: number): void {
    if (!shown) beginQuestion(typing, now);
    const {
      answer: given,
      toggled,
      reports,
    } = readInput(typing, bytes.toString("latin1"), now, shown && parserFor(shown));
    pty.write(toBytes(reports));
    // The keys stay held for as long as the person goes on with an answer to a question that has gone.
    if (!shown && isFinishingAnswer(typing)) keysHeldUntil = now + PAUSE_MS;
    const asked = shown;
    if (asked && (given || toggled)) {
      shown = undefined;
      overlay.hide();
      if (!given) inbox.dismiss();
      else answer(asked, given);
      if (given && contents.questions.length > 1) keysHeldUntil = now + SETTLE_MS;
    } else if (toggled) inbox.showAgain();
    refresh();
  }

  function input(bytes: Buffer): void {
    (shown || keysHeldUntil > 0 ? listen : passOn)(bytes, performance.now());
  }

  function resize(): void {
    overlay.resize();
    draw();
  }

  function suspend(killed = false): void {
    suspended = true;
    refresh();
    if (killed) keyboard.write(resetModes(screen));
  }

  function resume(): void {
    suspended = false;
    pty.fit();
    refresh();
  }

  return { output, input, resize, refresh, suspend, resume };
}
