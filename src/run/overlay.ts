/**
 * Keeps a panel in front of a program that goes on writing. Its output is held back meanwhile. Now and then the panel is
 * taken away for an instant to flush that output, so that the terminal keeps the scrollback and replies to queries.
 */
import type { Keyboard } from "../os/keyboard";
import type { Pty } from "../os/pty";
import {
  asksTerminal,
  cover,
  follow,
  isAtRest,
  needsRedraw,
  noteResize,
  redrawBytes,
  type Screen,
  uncover,
} from "./screen";

/** How long a panel waits for the program to finish what it is drawing. */
export const SETTLE_MS = 200;
/** Long enough for the program to notice a size before the next one comes. */
const REDRAW_MS = 150;
/** When so much output is held back, it is flushed at once. */
const HELD_BYTES = 1024 * 1024;
/**
 * Otherwise held output is flushed only at this interval, since a terminal may flicker. A screen that takes long to
 * redraw waits longer.
 */
const FLUSH_MS = 3000;
const BYTES_PER_MS = 50;

export interface Overlay {
  output(bytes: Buffer): void;
  /** Puts `panel` in front, as soon as the program is at rest. Gives whether it is there. */
  show(panel: string): boolean;
  /** Gives the screen back to the program. */
  hide(): void;
  resize(): void;
  /** Whether `show` should be called again without delay. */
  isDue(): boolean;
}

/** A panel begins by moving the cursor to its first row. */
function topOf(panel: string): string {
  return panel.slice(0, panel.indexOf("H"));
}

export function newOverlay(keyboard: Keyboard, pty: Pty, screen: Screen): Overlay {
  /** The panel on the screen. Undefined while the program has the screen. */
  let drawn: string | undefined;
  let isWanted = false;
  /** Since when a panel has been waiting for a good moment. */
  let dueSince: number | undefined;
  let held: Buffer[] = [];
  let heldBytes = 0;
  let flushAt = 0;

  function pass(bytes: Buffer): void {
    keyboard.write(bytes);
    follow(screen, bytes);
  }

  function flush(): void {
    if (drawn !== undefined) keyboard.write(uncover(screen));
    for (const bytes of held) pass(bytes);
    [drawn, held, heldBytes] = [undefined, [], 0];
  }

  function output(bytes: Buffer): void {
    if (drawn === undefined) {
      pass(bytes);
      return;
    }
    // A query may come in two pieces.
    const recent = Buffer.concat([held.at(-1)?.subarray(-32) ?? Buffer.alloc(0), bytes]);
    held.push(bytes);
    heldBytes += bytes.length;
    if (heldBytes > HELD_BYTES || asksTerminal(recent)) flushAt = 0;
  }

  function show(panel: string): boolean {
    const now = performance.now();
    isWanted = true;
    // A panel of another height would leave rows of this one behind.
    if ((held.length > 0 && now >= flushAt) || (drawn && topOf(drawn) !== topOf(panel))) flush();
    if (drawn === undefined) {
      dueSince ??= now;
      if (!isAtRest(screen) && now - dueSince < SETTLE_MS) return false;
      keyboard.write(cover(screen));
      flushAt = now + Math.max(FLUSH_MS, redrawBytes(screen) / BYTES_PER_MS);
      dueSince = undefined;
    }
    if (panel !== drawn) keyboard.write(panel);
    drawn = panel;
    return true;
  }

  function hide(): void {
    if (!isWanted) return;
    isWanted = false;
    dueSince = undefined;
    flush();
    const redraw = needsRedraw(screen);
    pty.fit(redraw);
    if (redraw) setTimeout(pty.fit, REDRAW_MS);
  }

  function resize(): void {
    noteResize(screen);
    // While a panel is shown, the program learns of the new size only when the panel goes, so that it redraws once.
    if (isWanted) flush();
    else pty.fit();
  }

  const isDue = (): boolean => isWanted && (drawn === undefined ? isAtRest(screen) : held.length > 0 && flushAt === 0);
  return { output, show, hide, resize, isDue };
}
