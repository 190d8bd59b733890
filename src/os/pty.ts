/** A pseudo-terminal. `Bun.Terminal` cannot leave its program a piped stdin. */
import { closeSync, constants, openSync, writeSync } from "node:fs";
import { errorCode, Fault } from "./errors";
import { bind, IS_MAC } from "./libc";
import { isTerminal } from "./terminal";
import { ioctl, windowOf } from "./window";

const c = bind({
  grantpt: { args: ["i32"], returns: "i32" },
  unlockpt: { args: ["i32"], returns: "i32" },
  ptsname: { args: ["i32"], returns: "cstring" },
  tcgetattr: { args: ["i32", "ptr"], returns: "i32" },
  tcsetattr: { args: ["i32", "i32", "ptr"], returns: "i32" },
  setsid: { args: [], returns: "i32" },
  dup2: { args: ["i32", "i32"], returns: "i32" },
});

const [TIOCSWINSZ, TIOCSCTTY] = IS_MAC ? [0x80087467, 0x20007461] : [0x5414, 0x540e];
const FIOCLEX = IS_MAC ? 0x20006601 : 0x5451;
const RETRY_MS = 5;

export interface Pty {
  path: string;
  /** Gives it the size of the terminal that it stands for, or a column less. */
  fit(narrower?: boolean): void;
  write(bytes: Uint8Array): void;
  read(receive: (bytes: Buffer) => void): Promise<void>;
}

/** Reads a terminal until its other side closes, which Linux reports as an error. */
export async function readAll(fd: number, receive: (bytes: Buffer) => void, signal?: AbortSignal): Promise<void> {
  const reader = Bun.file(fd).stream().getReader();
  signal?.addEventListener("abort", () => reader.cancel());
  for (;;) {
    const chunk = (await reader.read().catch(() => undefined))?.value;
    if (!chunk) return;
    receive(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length));
  }
}

/** Never blocks: a program may have to get rid of its output before it reads on. */
function queuedWriter(fd: number): Pty["write"] {
  const queue: Uint8Array[] = [];
  const flush = (): void => {
    try {
      for (let next = queue[0]; next; next = queue[0]) {
        const written = writeSync(fd, next);
        if (written < next.length) queue[0] = next.subarray(written);
        else queue.shift();
      }
    } catch (error) {
      if (errorCode(error) === "EAGAIN") setTimeout(flush, RETRY_MS);
      else queue.length = 0;
    }
  };
  return (bytes) => {
    if (bytes.length > 0 && queue.push(bytes) === 1) flush();
  };
}

function openPrivately(path: string, flags = 0): number {
  const fd = openSync(path, constants.O_RDWR | constants.O_NOCTTY | flags);
  ioctl(fd, FIOCLEX, null);
  return fd;
}

/** A new terminal with the settings and the size of `model`. */
export function openPty(model: number): Pty {
  const master = openPrivately("/dev/ptmx", constants.O_NONBLOCK);
  const path = c.grantpt(master) === 0 && c.unlockpt(master) === 0 && c.ptsname(master);
  if (!path) throw new Fault("no pseudo-terminal could be made: check that /dev/pts is mounted");
  const slave = openPrivately(path);
  const settings = new Uint32Array(32);
  c.tcgetattr(model, settings);
  c.tcsetattr(slave, 0, settings);
  const fit = (narrower = false): void => {
    const window = windowOf(model);
    if (narrower && window[1]) window[1]--;
    ioctl(master, TIOCSWINSZ, window);
  };
  fit();
  return {
    path,
    fit,
    write: queuedWriter(master),
    read: (receive) => readAll(master, receive),
  };
}

/** Makes this process lead a new session on the terminal at `path`. Pipes and files stay as they are. */
export function moveToTerminal(path: string): void {
  c.setsid();
  const fd = openPrivately(path);
  ioctl(fd, TIOCSCTTY, null);
  for (const standard of [0, 1, 2].filter(isTerminal)) c.dup2(fd, standard);
  closeSync(fd);
}
