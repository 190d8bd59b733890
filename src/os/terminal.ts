/** The process's own terminal, used in line mode only: its settings are never changed, so there is nothing to restore. */
import { closeSync, constants, openSync, readSync } from "node:fs";
import { attempt, errorCode } from "./errors";
import { bind, IS_MAC } from "./libc";
import { writeAll } from "./output";
import { processInfo } from "./processes";
import type { Terminal } from "./types";
import { sizeOf } from "./window";

const windows =
  process.platform === "win32" ? (require("./windows/console") as typeof import("./windows/console")) : undefined;

const c = bind({
  getpgrp: { args: [], returns: "i32" },
  getsid: { args: ["i32"], returns: "i32" },
  isatty: { args: ["i32"], returns: "i32" },
  tcgetpgrp: { args: ["i32"], returns: "i32" },
  tcgetattr: { args: ["i32", "ptr"], returns: "i32" },
  tcflush: { args: ["i32", "i32"], returns: "i32" },
});

/** The index of `c_lflag` in `struct termios`, counted in 32-bit words. */
const LOCAL_FLAGS = IS_MAC ? 6 : 3;
const ICANON = IS_MAC ? 0x100 : 0x2;
const TCIFLUSH = IS_MAC ? 1 : 0;

export type { Terminal };

export function openTerminal(): Terminal | undefined {
  if (windows) return windows.openConsole();
  const fd = attempt(() => openSync("/dev/tty", constants.O_RDWR | constants.O_NONBLOCK));
  if (fd === undefined) return undefined;
  const line = Buffer.alloc(4096);
  return {
    state() {
      const settings = new Uint32Array(32);
      const foreground = c.tcgetpgrp(fd);
      if (foreground < 0 || c.tcgetattr(fd, settings) !== 0) return "gone";
      return foreground === c.getpgrp() && (settings[LOCAL_FLAGS] ?? 0) & ICANON ? "ours" : "busy";
    },
    size: () => sizeOf(fd),
    write: (text) => void writeAll(fd, text),
    discardInput: () => void c.tcflush(fd, TCIFLUSH),
    read() {
      try {
        return line.toString("utf8", 0, readSync(fd, line));
      } catch (error) {
        return errorCode(error) === "EAGAIN" ? undefined : "";
      }
    },
    close: () => closeSync(fd),
  };
}

export function isTerminal(fd: number): boolean {
  return windows ? windows.isTerminal(fd) : c.isatty(fd) === 1;
}

export function hasTerminalToItself(): boolean {
  const terminal = openTerminal();
  const state = terminal?.state();
  terminal?.close();
  return state === "ours";
}

/** Also where another program of the same job reads the terminal key by key. */
export function isInForeground(): boolean {
  if (windows) return hasTerminalToItself();
  const fd = attempt(() => openSync("/dev/tty", constants.O_RDONLY | constants.O_NONBLOCK));
  if (fd === undefined) return false;
  const foreground = c.tcgetpgrp(fd);
  closeSync(fd);
  return foreground === c.getpgrp();
}

export function leadsItsSession(): boolean {
  return !windows && c.getsid(0) === process.pid;
}

/** The same for all processes that can read a terminal at one time, and are stopped and continued together. */
export function jobName(): string {
  return windows ? (processInfo(process.pid)?.terminal ?? "console") : String(c.getpgrp());
}
