/** Carries bytes between the person's terminal and the program's, and steps in between while there is a question. */

import { alert, drawPanel } from "../ask/panel/panel";
import { toBytes } from "../ask/panel/sequences";
import {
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
import { parserFor } from "../ask/question";
import { answerRequest, type Request } from "../ask/requests";
import { attempt } from "../os/errors";
import type { Keyboard } from "../os/keyboard";
import type { Pty } from "../os/pty";
import { questionsFor } from "./inbox";
import {
  cover,
  follow,
  isAtRest,
  needsRedraw,
  newScreen,
  noteResize,
  tidyUp,
  uncover,
  wantsPasteMarks,
} from "./screen";

const POLL_MS = 50;
/** How long a question waits for the program to finish what it is drawing. */
const SETTLE_MS = 200;
/** Long enough for the program to notice a size before the next one comes. */
const REDRAW_MS = 150;
/** Beyond this the program has to wait; short of it, it works on behind the question. */
const HELD_BYTES = 1024 * 1024;

export interface Relay {
  output(bytes: Buffer): void;
  input(bytes: Buffer): void;
  resize(): void;
  /** Brings the screen up to date with the queue. */
  refresh(): void;
  /** Takes a question away and shows none, until `resume`. */
  suspend(killed?: boolean): void;
  resume(): void;
}

export function newRelay(keyboard: Keyboard, pty: Pty, run: string): Relay {
  const screen = newScreen();
  const typing = newTyping();
  let shown: Request | undefined;
  let others = 0;
  let drawn = "";
  /** Since when a question has been waiting for a good moment. */
  let dueSince: number | undefined;
  /** While this is set, keys wait although no question shows: one has just gone, or the next is about to come. */
  let keysHeldUntil = 0;
  let held: Buffer[] = [];
  let heldBytes = 0;
  let suspended = false;
  let timer: Timer | undefined;

  function pass(bytes: Buffer): void {
    keyboard.write(bytes);
    follow(screen, bytes);
  }

  function draw(): void {
    if (!shown) return;
    const typed = typedSoFar(typing, performance.now());
    const panel = drawPanel({ request: shown, others, typed }, keyboard.size());
    if (panel !== drawn) keyboard.write(panel);
    drawn = panel;
  }

  function show(request: Request): void {
    shown = request;
    drawn = "";
    keysHeldUntil = 0;
    keyboard.write(cover(screen));
    keyboard.write(alert(request));
    beginQuestion(typing, performance.now());
  }

  function hide(): void {
    shown = undefined;
    keyboard.write(uncover(screen));
    const redraw = needsRedraw(screen);
    pty.fit(redraw);
    if (redraw) setTimeout(pty.fit, REDRAW_MS);
    for (const bytes of held) pass(bytes);
    if (heldBytes > HELD_BYTES) pty.hold(false);
    held = [];
    heldBytes = 0;
  }

  function refresh(): void {
    const now = performance.now();
    const waiting = suspended ? [] : questionsFor(run);
    if (shown && !waiting.some(({ id }) => id === shown?.id)) {
      hide();
      withdrawQuestion(typing, now);
      keysHeldUntil = now + PAUSE_MS;
    }
    const next = shown ? undefined : waiting[0];
    dueSince = next && (dueSince ?? now);
    if (next && !isPasting(typing, now) && (isAtRest(screen) || now - (dueSince ?? now) > SETTLE_MS)) {
      dueSince = undefined;
      show(next);
    }
    others = waiting.length - 1;
    draw();
    if (waiting.length === 0 && now >= keysHeldUntil) {
      keysHeldUntil = 0;
      pty.write(toBytes(takeEarly(typing, wantsPasteMarks(screen))));
    }
    clearTimeout(timer);
    if (waiting.length > 0 || keysHeldUntil > 0) timer = setTimeout(refresh, POLL_MS);
  }

  function output(bytes: Buffer): void {
    if (shown) {
      held.push(bytes);
      heldBytes += bytes.length;
      if (heldBytes > HELD_BYTES) pty.hold(true);
      return;
    }
    pass(bytes);
    if (dueSince !== undefined && isAtRest(screen)) refresh();
  }

  function input(bytes: Buffer): void {
    const now = performance.now();
    if (!shown && keysHeldUntil === 0) {
      pty.write(bytes);
      overhear(typing, bytes.toString("latin1"), now);
      return;
    }
    if (!shown) beginQuestion(typing, now);
    const { choice, reports } = hear(typing, bytes.toString("latin1"), now, shown && parserFor(shown));
    pty.write(toBytes(reports));
    const id = shown?.id;
    if (id && choice) {
      hide();
      if (others > 0) keysHeldUntil = now + SETTLE_MS;
      // If it cannot be stored, the question comes again.
      attempt(() => answerRequest(id, { choice, channel: "run" }));
      refresh();
    } else draw();
  }

  function resize(): void {
    noteResize(screen);
    if (!shown) {
      pty.fit();
      return;
    }
    // The program hears of it when the question goes: it may ask for the cursor's place and give up without a reply.
    keyboard.write(Buffer.concat([uncover(screen), cover(screen)]));
    drawn = "";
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
