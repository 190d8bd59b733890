/** The process's own terminal, read key by key. */
import { closeSync, constants, openSync } from "node:fs";
import { attempt } from "./errors";
import { bind, IS_MAC } from "./libc";
import { writeAll } from "./output";
import { processInfo } from "./processes";
import { readAll } from "./pty";
import { hasProcFileSystem } from "./quick-files";
import type { Size } from "./types";
import { sizeOf } from "./window";

const c = bind({
  getpgrp: { args: [], returns: "i32" },
  tcgetpgrp: { args: ["i32"], returns: "i32" },
  tcgetattr: { args: ["i32", "ptr"], returns: "i32" },
  tcsetattr: { args: ["i32", "i32", "ptr"], returns: "i32" },
  cfmakeraw: { args: ["ptr"], returns: "void" },
  ttyname: { args: ["i32"], returns: "cstring" },
});

const TCSANOW = 0;
/** The index of `c_oflag` in `struct termios`, counted in 32-bit words. */
const OUTPUT_FLAGS = IS_MAC ? 2 : 1;

export interface Keyboard {
  fd: number;
  /** Some other job has the terminal. */
  inBackground(): boolean;
  /** Switches to raw mode, until `release`. */
  take(): void;
  release(): void;
  size(): Size;
  write(data: string | Uint8Array): void;
  /** Ends when the terminal goes or `signal` aborts. */
  read(receive: (bytes: Buffer) => void, signal?: AbortSignal): Promise<void>;
}

/** macOS cannot wait for input on /dev/tty, only on the device behind it. Undefined if that cannot be learnt. */
function devicePath(): string | undefined {
  if (hasProcFileSystem()) return "/dev/tty";
  // A stream may be another terminal than the process's own, or have been opened as /dev/tty.
  const names = [0, 1, 2].filter((fd) => c.tcgetpgrp(fd) >= 0).map((fd) => c.ttyname(fd));
  const name = names.find((each) => each && each !== "/dev/tty");
  if (name) return name;
  const device = processInfo(process.pid)?.terminal;
  return device && `/dev/${device}`;
}

/** With `sharedOutput` a newline still returns the carriage, for the other programs that write to the terminal. */
export function openKeyboard(sharedOutput = false): Keyboard | undefined {
  const path = devicePath();
  if (path === undefined) return undefined;
  const fd = attempt(() => openSync(path, constants.O_RDWR | constants.O_NOCTTY));
  if (fd === undefined) return undefined;
  const inBackground = (): boolean => ![-1, c.getpgrp()].includes(c.tcgetpgrp(fd));
  let usual: Uint32Array | undefined;
  return {
    fd,
    inBackground,
    take() {
      if (!usual) {
        usual = new Uint32Array(32);
        c.tcgetattr(fd, usual);
      }
      const raw = usual.slice();
      c.cfmakeraw(raw);
      if (sharedOutput) raw[OUTPUT_FLAGS] = usual[OUTPUT_FLAGS] ?? 0;
      c.tcsetattr(fd, TCSANOW, raw);
    },
    release() {
      if (usual && !inBackground()) c.tcsetattr(fd, TCSANOW, usual);
      usual = undefined;
    },
    size: () => sizeOf(fd),
    write: (data) => void writeAll(fd, data),
    async read(receive, signal) {
      const input = openSync(path, constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
      await readAll(input, receive, signal).finally(() => closeSync(input));
    },
  };
}
